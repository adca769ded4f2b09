"""Keep accounts, their sign-ins and tokens, failed attempts, and who a table is shared with."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("name", sa.String(64), nullable=False, unique=True),
        sa.Column("role", sa.String(20), nullable=False),
        sa.Column("password_hash", sa.String(300), nullable=False),
        sa.Column("disabled", sa.Boolean, nullable=False),
    )
    op.create_table(
        "sign_ins",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("account", sa.String(64), nullable=False, index=True),
        sa.Column("expires", sa.DateTime, nullable=False),
    )
    op.create_table(
        "tokens",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("account", sa.String(64), nullable=False, index=True),
        sa.Column("label", sa.String(100), nullable=False),
        sa.Column("created", sa.Date, nullable=False),
        sa.Column("used", sa.Date),
    )
    op.create_table(
        "attempts",
        sa.Column("attempt", sa.String(64), primary_key=True),
        sa.Column("counter", sa.String(64), primary_key=True, index=True),
        sa.Column("made", sa.DateTime, nullable=False, index=True),
    )
    op.create_table(
        "shares",
        sa.Column("slug", sa.String(100), primary_key=True),
        sa.Column("account", sa.String(64), primary_key=True, index=True),
    )
