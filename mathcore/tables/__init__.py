"""Probability and information over the rows of a table. The database does the counting.

>>> days = from_rows([("sun", "yes"), ("sun", "no"), ("rain", "no")], ["sky", "play"])
>>> ask(days, "play=yes | sky=sun").probability
Fraction(1, 2)
>>> round(ask(days, "H(play)").bits, 4)
0.9183
"""

from mathcore.tables.bits import Bits, Gain, entropy, information, ranking
from mathcore.tables.browsing import Page, browse, rows_in_play
from mathcore.tables.counts import Counts, CrossTable, cross_table, distribution
from mathcore.tables.memory import from_rows
from mathcore.tables.order import natural_order
from mathcore.tables.probability import Chance
from mathcore.tables.questions import ask, work_out
from mathcore.tables.source import Column, Source

__all__ = [
    "Bits",
    "Chance",
    "Column",
    "Counts",
    "CrossTable",
    "Gain",
    "Page",
    "Source",
    "ask",
    "browse",
    "cross_table",
    "distribution",
    "entropy",
    "from_rows",
    "information",
    "natural_order",
    "ranking",
    "rows_in_play",
    "work_out",
]
