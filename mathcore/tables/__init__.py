"""Probability and information over the rows of a table. The database does the counting."""

from mathcore.tables.browsing import browse
from mathcore.tables.counts import distribution
from mathcore.tables.cross_tables import chi_square, cross_table
from mathcore.tables.feature_ranking import ranking
from mathcore.tables.in_memory import from_rows
from mathcore.tables.moments import by_group
from mathcore.tables.naive_bayes import classify
from mathcore.tables.preaggregation import summarise
from mathcore.tables.preparing.steps import prepare
from mathcore.tables.profiles import profile
from mathcore.tables.questions import ask, reverse, work_out
from mathcore.tables.settings import Settings, explore, filtered
from mathcore.tables.source import Column, Source, Summary
from mathcore.tables.tree import grow

__all__ = [
    "Column",
    "Settings",
    "Source",
    "Summary",
    "ask",
    "browse",
    "by_group",
    "chi_square",
    "classify",
    "cross_table",
    "distribution",
    "explore",
    "filtered",
    "from_rows",
    "grow",
    "prepare",
    "profile",
    "ranking",
    "reverse",
    "summarise",
    "work_out",
]
