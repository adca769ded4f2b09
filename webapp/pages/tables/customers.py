"""The Customers teaching table, which the first migration fills."""

import sqlalchemy as sa

from mathcore.tables import Column, Source
from webapp.pages.tables.base import Dataset, views

_COLUMNS = (
    Column("id", "number", identifier=True),
    Column("age", order=("<=30", "31..40", ">40")),
    Column("income", order=("low", "medium", "high")),
    Column("student", order=("no", "yes")),
    Column("credit_rating", order=("fair", "excellent")),
    Column("buys_computer", order=("no", "yes")),
)
_TABLE = sa.Table(
    "customers",
    sa.MetaData(),
    *(sa.Column(c.name, sa.String if c.order else sa.Integer, nullable=False) for c in _COLUMNS),
)

CUSTOMERS = Dataset(
    name="customers",
    title="Customers",
    intro="Fourteen customers of AllElectronics, the shop in Han and Kamber’s Data Mining, and "
    "whether each bought a computer.",
    open=lambda connection: Source(connection, _TABLE, _COLUMNS),
    examples={view: page.customers_examples for view, page in views().items()},
)
