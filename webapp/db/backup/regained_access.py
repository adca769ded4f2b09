"""Who would get back, by a restore, access that they do not have now."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

from webapp.db.backup.contents import contents
from webapp.db.models.accounts import ACCOUNTS, ROLES
from webapp.db.models.tables import SHARES, TABLES


def regained_access(site: sa.Engine, backup: sa.Engine) -> list[str]:
    return [*_accounts(site, backup), *_tables(site, backup)]


def _rows(engine: sa.Engine, table: sa.Table, *names: str) -> list[Any]:
    """None, where the schema is too old to have the table."""
    with engine.connect() as database:
        if not sa.inspect(database).has_table(table.name):
            return []
        columns = table.c[names] if names else table.c
        return list(database.execute(sa.select(*columns).order_by(*columns)))


def _accounts(site: sa.Engine, backup: sa.Engine) -> Iterator[str]:
    present = {each.id: each for each in _rows(site, ACCOUNTS)}
    for old in sorted(_rows(backup, ACCOUNTS), key=lambda each: each.name):
        if old.disabled:
            continue
        if not (now := present.get(old.id)):
            yield f"account {old.name} comes back, as {old.role}"
            continue
        if now.disabled:
            yield f"account {old.name} is enabled again"
        if ROLES.index(old.role) > ROLES.index(now.role):
            yield f"account {old.name} is raised from {now.role} to {old.role}"
        if old.password_hash != now.password_hash:
            yield f"account {old.name} has its earlier password again"


def _tables(site: sa.Engine, backup: sa.Engine) -> Iterator[str]:
    public, was_public = (
        {slug for slug, is_public in _rows(each, TABLES, "slug", "public") if is_public}
        for each in (site, backup)
    )
    shares = sorted({*map(tuple, _rows(backup, SHARES))} - {*map(tuple, _rows(site, SHARES))})
    owners = {table.slug: table.owner for table in contents(site).tables}
    held = contents(backup)
    names = dict(held.accounts)
    for table in held.tables:
        if table.slug in was_public - public:
            yield f"{table} is public again"
        if owners.get(table.slug, table.owner) != table.owner:
            owner = names.get(table.owner, "a guest’s browser") if table.owner else "no owner"
            yield f"{table} goes back to {owner}"
        if readers := [names[key] for slug, key in shares if slug == table.slug and key in names]:
            yield f"{table} is shared again with {', '.join(sorted(readers))}"
