"""Who would get back, by a restore, access that they do not have now."""

from collections.abc import Iterator

import sqlalchemy as sa

from webapp.db.backup.contents import contents, read_rows
from webapp.db.models.accounts import ACCOUNTS, ROLES
from webapp.db.models.tables import SHARES, TABLES


def regained_access(site: sa.Engine, backup: sa.Engine) -> list[str]:
    return [*_accounts(site, backup), *_tables(site, backup)]


def _accounts(site: sa.Engine, backup: sa.Engine) -> Iterator[str]:
    present = {each.id: each for each in read_rows(site, ACCOUNTS)}
    for old in sorted(read_rows(backup, ACCOUNTS), key=lambda each: each.name):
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
        {slug for slug, is_public in read_rows(each, TABLES, "slug", "public") if is_public}
        for each in (site, backup)
    )
    shares = set(read_rows(backup, SHARES)) - set(read_rows(site, SHARES))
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
