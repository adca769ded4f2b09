"""The table explorer: six pages that work on any `Dataset`."""

from typing import Any

from webapp.pages.tables.ask import Ask
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.cross import Cross
from webapp.pages.tables.customers import CUSTOMERS
from webapp.pages.tables.distributions import Columns, Joint
from webapp.pages.tables.information import Information
from webapp.pages.tables.rows import Rows

PAGES: tuple[type[TablePage[Any]], ...] = (Ask, Rows, Columns, Cross, Joint, Information)
LESSONS = [page(CUSTOMERS) for page in PAGES]
