"""Making, changing and deleting accounts, for the pages and the command alike."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import sqlalchemy as sa

from mathcore.errors import InputError, counted, quoted
from webapp.accounts import passwords
from webapp.db.database import fetch
from webapp.db.models.accounts import ACCOUNTS, ROLES, SIGN_INS, TOKENS, Account
from webapp.db.models.tables import DRAFTS, MEMBER, SHARES, TABLES
from webapp.db.table_store import Change, TableStore

_NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,63}")
_MOST_PARAMETERS = 10_000  # SQLite takes 32,766 in a statement
_ADMINS = sa.select(sa.func.count()).where(ACCOUNTS.c.role == "admin", ~ACCOUNTS.c.disabled)


def normalise_name(text: str) -> str:
    return text.strip().lower()


class Accounts:
    def __init__(self, store: TableStore) -> None:
        self.store = store

    def entries(self, *tests: sa.ColumnElement[bool]) -> list[Account]:
        query = ACCOUNTS.select().where(*tests).order_by(ACCOUNTS.c.name)
        return [Account(**row._asdict()) for row in fetch(self.store.engine, query)]

    def exist(self) -> bool:
        return bool(fetch(self.store.engine, sa.select(ACCOUNTS.c.id).limit(1)))

    def find(self, name: str) -> Account | None:
        name = normalise_name(name)
        found = self.entries(ACCOUNTS.c.name == name) if _NAME.fullmatch(name) else []
        return found[0] if found else None

    def named(self, name: str, field: str = "name") -> Account:
        if account := self.find(name):
            return account
        raise InputError(field, f"No account is named {quoted(name)}. Check the spelling.")

    def add(self, name: str, role: str, password: str) -> Account:
        key, name, role = MEMBER + secrets.token_hex(16), self.free_name(name), _checked_role(role)
        account = Account(key, name, role, passwords.hash_password(password, name), False)
        with self._changing() as change:
            self.free_name(name)  # it may have been taken while the password was hashed
            change.database.execute(ACCOUNTS.insert().values(asdict(account)))
        return account

    def free_name(self, text: str) -> str:
        if not _NAME.fullmatch(name := normalise_name(text)):
            mend = "Use up to 64 of a to z, 0 to 9 and . _ @ + -, starting with a letter or digit."
            raise InputError("name", f"{quoted(text)} cannot be a name. {mend}")
        if self.find(name):
            raise InputError("name", f"The name {name} is in use. Choose another.")
        return name

    def set_role(self, account: Account, role: str) -> None:
        self._update(account, role=_checked_role(role))

    def set_disabled(self, account: Account, disabled: bool) -> None:
        self._update(account, *([SIGN_INS] if disabled else []), disabled=disabled)

    def set_password(self, account: Account, password: str, keep_tokens: bool = False) -> None:
        ended = [SIGN_INS] if keep_tokens else [SIGN_INS, TOKENS]
        self._update(account, *ended, password_hash=passwords.hash_password(password, account.name))

    def delete(self, account: Account, heir: Account | None, with_tables: bool = False) -> None:
        """Its tables go to `heir`, or are deleted if `with_tables` says so."""
        if heir and heir.id == account.id:
            raise InputError("heir", "That is the account being deleted. Name another.")
        owned = TABLES.c.owner == account.id
        with self._changing() as change:
            slugs = change.database.scalars(sa.select(TABLES.c.slug).where(owned)).all()
            if heir:
                change.database.execute(TABLES.update().where(owned).values(owner=heir.id))
            elif slugs and not with_tables:
                cause = f"{account.name} has {counted(len(slugs), 'table')}."
                raise InputError("heir", f"{cause} Name an account to take over, or delete them.")
            else:
                for slug in slugs:
                    self.store.remove(change, slug)
            # Unfinished uploads pass to nobody, and are cleared after a day like any other.
            unfinished = DRAFTS.update().where(DRAFTS.c.owner == account.id)
            change.database.execute(unfinished.values(owner=heir.id if heir else ""))
            _forget(change, account, SIGN_INS, TOKENS, SHARES)
            change.database.execute(ACCOUNTS.delete().where(ACCOUNTS.c.id == account.id))

    def shares(self, slugs: Sequence[str]) -> dict[str, list[Account]]:
        """Those with whom each of the tables is shared."""
        found: dict[str, list[Account]] = {slug: [] for slug in slugs}
        query = sa.select(SHARES.c.slug, ACCOUNTS).join(ACCOUNTS, ACCOUNTS.c.id == SHARES.c.account)
        if len(slugs) <= _MOST_PARAMETERS:
            query = query.where(SHARES.c.slug.in_(slugs))
        for slug, *account in fetch(self.store.engine, query.order_by(ACCOUNTS.c.name)):
            if slug in found:
                found[slug].append(Account(*account))
        return found

    def share(self, slug: str, readers: list[Account], shared: bool = True) -> None:
        keys = {reader.id for reader in readers}
        with self.store.changing() as change:
            held = SHARES.c.slug == slug, SHARES.c.account.in_(keys)
            change.database.execute(SHARES.delete().where(*held))
            if shared and keys:
                rows = [{"slug": slug, "account": key} for key in keys]
                change.database.execute(SHARES.insert(), rows)

    def _update(self, account: Account, *ended: sa.Table, **values: object) -> None:
        with self._changing() as change:
            row = ACCOUNTS.update().where(ACCOUNTS.c.id == account.id)
            change.database.execute(row.values(values))
            _forget(change, account, *ended)

    @contextmanager
    def _changing(self) -> Iterator[Change]:
        """One change at a time, so that two admins cannot remove each other."""
        with self.store.changing() as change:
            had_admin = change.database.scalar(_ADMINS)
            yield change
            if had_admin and not change.database.scalar(_ADMINS):
                raise InputError("role", "This is the last admin. Make another admin first.")


def _forget(change: Change, account: Account, *tables: sa.Table) -> None:
    for table in tables:
        change.database.execute(table.delete().where(table.c.account == account.id))


def _checked_role(role: str) -> str:
    if role not in ROLES:
        raise InputError("role", f"{quoted(role)} is not a role. Use {', '.join(ROLES)}.")
    return role
