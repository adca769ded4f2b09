"""Alembic's entry point. `webapp.db.schema` hands it an open transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
