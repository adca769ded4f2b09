"""Let a table be one that stays in another database."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("stored_tables", sa.Column("connection", sa.String(100)))
