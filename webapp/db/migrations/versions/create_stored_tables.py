"""Record people's own tables, and uploads that await their preview."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "stored_tables",
        sa.Column("slug", sa.String(100), primary_key=True),
        sa.Column("name", sa.String(100), unique=True),
        sa.Column("title", sa.String(200), nullable=False),
        sa.Column("owner", sa.String(64), index=True),
        sa.Column("public", sa.Boolean, nullable=False, index=True),
        sa.Column("file", sa.String(64), nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("rows", sa.BigInteger, nullable=False),
        sa.Column("stored", sa.DateTime, nullable=False),
        sa.Column("used", sa.Date, nullable=False),
        sa.Column("description", sa.JSON, nullable=False),
    )
    op.create_table(
        "drafts",
        sa.Column("token", sa.String(64), primary_key=True),
        sa.Column("owner", sa.String(64), nullable=False, index=True),
        sa.Column("title", sa.String(200), nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("onward", sa.Text, nullable=False),
        sa.Column("replaces", sa.String(100), nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("progress", sa.Float),
        sa.Column("rows", sa.BigInteger, nullable=False),
        sa.Column("failure", sa.JSON(none_as_null=True)),
        sa.Column("result", sa.String(100), nullable=False),
    )
