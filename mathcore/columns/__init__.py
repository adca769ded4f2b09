"""Which columns and rows of a table a calculation is about."""

from mathcore.columns.roles import CATEGORY, NUMBER, RESPONSE_NAMES, ColumnHeading, Role, choose
from mathcore.columns.rows import Categories, Rows, complete_rows

__all__ = [
    "CATEGORY",
    "NUMBER",
    "RESPONSE_NAMES",
    "Categories",
    "ColumnHeading",
    "Role",
    "Rows",
    "choose",
    "complete_rows",
]
