"""Create and fill the Customers teaching table."""

import sqlalchemy as sa
from alembic import op

from webapp.datasets.examples import read_rows

revision = "0001"
down_revision = None


def upgrade() -> None:
    categories = ("age", "income", "student", "credit_rating", "buys_computer")
    customers = op.create_table(
        "customers",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String(20), nullable=False) for name in categories),
    )
    op.bulk_insert(customers, [row | {"id": int(row["id"])} for row in read_rows("customers")])
