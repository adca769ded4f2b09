"""Record what an upload's preview has shown, and drop the uploads of tables that are deleted."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("drafts", sa.Column("review", sa.JSON, nullable=False, server_default="{}"))
    for column in ("result", "replaces"):
        gone = f"{column} <> '' AND {column} NOT IN (SELECT slug FROM stored_tables)"
        op.execute(f"DELETE FROM drafts WHERE {gone}")
    # Choices about columns went by number, and now go by name. The preview asks for them again.
    op.execute("UPDATE drafts SET options = '{}' WHERE result = ''")
