"""The table explorer: pages that work on any `Dataset`."""

from typing import Any

from webapp.pages.tables.ask import Ask
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.bayes import Bayes
from webapp.pages.tables.chi_square import ChiSquare
from webapp.pages.tables.columns import Columns
from webapp.pages.tables.cross import Cross
from webapp.pages.tables.customers import CUSTOMERS
from webapp.pages.tables.groups import ByGroup
from webapp.pages.tables.information import Information
from webapp.pages.tables.joint import Joint
from webapp.pages.tables.naive_bayes import NaiveBayes
from webapp.pages.tables.rows import Rows
from webapp.pages.tables.tree import DecisionTree

PAGES: tuple[type[TablePage[Any]], ...] = (
    Ask,
    Rows,
    Columns,
    ByGroup,
    Cross,
    ChiSquare,
    Joint,
    Information,
    Bayes,
    NaiveBayes,
    DecisionTree,
)
LESSONS = [page(CUSTOMERS) for page in PAGES]
