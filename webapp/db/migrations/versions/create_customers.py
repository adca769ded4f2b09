"""Create and fill the Customers teaching table."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ROWS = """
<=30,high,no,fair,no
<=30,high,no,excellent,no
31..40,high,no,fair,yes
>40,medium,no,fair,yes
>40,low,yes,fair,yes
>40,low,yes,excellent,no
31..40,low,yes,excellent,yes
<=30,medium,no,fair,no
<=30,low,yes,fair,yes
>40,medium,yes,fair,yes
<=30,medium,yes,excellent,yes
31..40,medium,no,excellent,yes
31..40,high,yes,fair,yes
>40,medium,no,excellent,no
"""


def upgrade() -> None:
    categories = ("age", "income", "student", "credit_rating", "buys_computer")
    customers = op.create_table(
        "customers",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String(20), nullable=False) for name in categories),
    )
    rows = [(number, *row.split(",")) for number, row in enumerate(_ROWS.split(), 1)]
    op.execute(customers.insert().values(rows))
