"""Probability and information over the rows of a table. The database does the counting.

>>> days = from_rows([("sun", "yes"), ("sun", "no"), ("rain", "no")], ["sky", "play"])
>>> ask(days, "play=yes | sky=sun").probability
Fraction(1, 2)
>>> round(ask(days, "H(play)").bits, 4)
0.9183
"""

from mathcore.reading.values.category_order import natural_order
from mathcore.tables.association import Association, chi_square
from mathcore.tables.bayes import BayesResult, reverse
from mathcore.tables.browsing import RowPage, browse, rows_in_play
from mathcore.tables.counts import Counts, distribution
from mathcore.tables.cross_tables import CrossTable, cross_table
from mathcore.tables.entropy import EntropyResult, entropy, information
from mathcore.tables.feature_ranking import Gain, ranking
from mathcore.tables.in_memory import from_rows
from mathcore.tables.moments import GroupStatistics, by_group
from mathcore.tables.naive_bayes import Classification, classify
from mathcore.tables.probability import ProbabilityResult
from mathcore.tables.profiles import Profile, profile
from mathcore.tables.questions import ask, work_out
from mathcore.tables.settings import Exploration, Settings, explore, filtered
from mathcore.tables.source import Column, Source, Summary
from mathcore.tables.summary import summarise
from mathcore.tables.tree import Tree, grow

__all__ = [
    "Association",
    "BayesResult",
    "Classification",
    "Column",
    "Counts",
    "CrossTable",
    "EntropyResult",
    "Exploration",
    "Gain",
    "GroupStatistics",
    "ProbabilityResult",
    "Profile",
    "RowPage",
    "Settings",
    "Source",
    "Summary",
    "Tree",
    "ask",
    "browse",
    "by_group",
    "chi_square",
    "classify",
    "cross_table",
    "distribution",
    "entropy",
    "explore",
    "filtered",
    "from_rows",
    "grow",
    "information",
    "natural_order",
    "profile",
    "ranking",
    "reverse",
    "rows_in_play",
    "summarise",
    "work_out",
]
