"""Which columns and rows of a table a calculation is about."""

from mathcore.columns.roles import CATEGORY, NUMBER, RESPONSE_NAMES, Heading, Role, choose
from mathcore.columns.rows import Categories, Rows, complete_rows

__all__ = [
    "CATEGORY",
    "NUMBER",
    "RESPONSE_NAMES",
    "Categories",
    "Heading",
    "Role",
    "Rows",
    "choose",
    "complete_rows",
]
