"""Who the visitor is, and the one check on which tables they may use."""

import sqlalchemy as sa
from flask import Flask, Response, abort, current_app, g, request

from webapp.accounts import identity
from webapp.accounts.permissions import Permission, can
from webapp.datasets.parquet.store import Store
from webapp.db.full_disk import ignoring_full_disk
from webapp.db.models.tables import SHARES, TABLES, TableEntry, TableRecord, utc_now

_NO_SUCH_TABLE = (
    "There is no such table, or it is private. It may have been deleted or made private, or may "
    "no longer be shared with you. Pasted or uploaded data opens only in the browser that sent it, "
    "or once you sign in as its owner or as someone it is shared with. If someone gave you this "
    "link, ask them to share the table, or to make a link that carries the data."
)


def register(app: Flask) -> None:
    app.after_request(_forbid_caching)


def store() -> Store:
    found: Store = current_app.extensions["store"]
    return found


def visitor() -> str | None:
    """The owner that is asking: an account, or a guest's cookie. Such a page may not be cached."""
    if account := identity.account():
        return account.id
    if owner := identity.guest():
        g.personal = True
    return owner


def enrol() -> str:
    """The visitor, who is given a cookie now if they had none."""
    if account := identity.account():
        return account.id
    return identity.keep_guest()


def may_manage(entry: TableEntry) -> bool:
    return can(Permission.MANAGE_ALL_TABLES) or (_owns(entry) and can(Permission.KEEP_TABLES))


def may_change(entry: TableEntry) -> bool:
    """To change a public table's name or rows is to publish."""
    return may_manage(entry) and (not entry.public or can(Permission.PUBLISH))


def _owns(entry: TableEntry) -> bool:
    return entry.owner is not None and entry.owner == visitor()


def is_framed() -> bool:
    """Whether the embed view is asked for, which is the same for every visitor."""
    return request.method == "GET" and request.args.getlist("view")[-1:] == ["embed"]


def _may_read(entry: TableEntry) -> bool:
    if is_framed():
        return entry.public
    return (
        entry.public
        or _owns(entry)
        or can(Permission.READ_ALL_TABLES)
        or bool(shared_tables(TABLES.c.slug == entry.slug))
    )


def table(slug: str, manage: bool = False) -> TableRecord:
    """The table, if this visitor may read it, or with `manage` change it. Otherwise 404."""
    opened: dict[str, TableRecord] = g.setdefault("tables", {})
    record = opened.get(slug) or store().find(TABLES.c.slug == slug)
    if not record or not (may_manage if manage else _may_read)(record):
        abort(404, _NO_SUCH_TABLE)
    if slug not in opened and record.used != (today := utc_now().date()):
        with ignoring_full_disk():
            store().update(slug, used=today)
        if not record.public and _owns(record):
            enrol()  # so the cookie lasts for as long as it is used
    opened[slug] = record
    return record


def changeable(slug: str) -> TableRecord:
    """The table, if this visitor may rename it or replace its rows."""
    record = table(slug, manage=True)
    if not may_change(record):
        abort(403, "Only a teacher changes a public table. Make it private first.")
    return record


def own_tables() -> list[TableEntry]:
    owner = visitor()
    return store().entries(TABLES.c.owner == owner) if owner else []


def shared_tables(*tests: sa.ColumnElement[bool]) -> list[TableEntry]:
    """Other people's private tables that this visitor may read."""
    if not (account := identity.account()):
        return []
    slugs = sa.select(SHARES.c.slug).where(SHARES.c.account == account.id)
    shared: sa.ColumnElement[bool] = TABLES.c.slug.in_(slugs)
    if can(Permission.READ_ALL_TABLES):  # an outside table starts as the admins'
        shared |= TABLES.c.owner.is_(None) & TABLES.c.connection.is_not(None)
    others = TABLES.c.owner.is_distinct_from(account.id)
    return store().entries(shared, ~TABLES.c.public, others, *tests)


def public_tables() -> list[TableEntry]:
    return sorted(store().entries(TABLES.c.public), key=lambda entry: entry.title.casefold())


def _forbid_caching(response: Response) -> Response:
    if g.get("personal") or response.status_code == 404:
        response.headers["Cache-Control"] = "private, no-store"
    return response
