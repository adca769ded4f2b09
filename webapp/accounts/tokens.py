"""The random keys that stand for an account: a browser's sign-in and a script's token.

Only their SHA-256 digests are stored. With 256 random bits, a slow hash would add nothing.
"""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError, quoted
from webapp.db.database import execute, fetch
from webapp.db.full_disk import ignoring_full_disk
from webapp.db.models.accounts import ACCOUNTS, SIGN_INS, TOKENS, Account
from webapp.db.models.tables import utc_now

MOST_TOKENS = 50
_LONGEST_LABEL = 60
_ACTIVE = ACCOUNTS.select().where(~ACCOUNTS.c.disabled)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


class Credentials:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    def sign_in(self, account: Account, lifetime: timedelta) -> str:
        key = secrets.token_urlsafe(32)
        # No row is made if the password changed while it was being checked.
        row = sa.select(sa.literal(_digest(key)), ACCOUNTS.c.id, sa.literal(utc_now() + lifetime))
        unchanged = ACCOUNTS.c.id == account.id, ACCOUNTS.c.password_hash == account.password_hash
        insert = SIGN_INS.insert().from_select([*SIGN_INS.c], row.where(*unchanged))
        execute(self.engine, SIGN_INS.delete().where(SIGN_INS.c.expires < utc_now()), insert)
        return key

    def signed_in(self, key: str) -> Account | None:
        query = _ACTIVE.join(SIGN_INS, SIGN_INS.c.account == ACCOUNTS.c.id)
        valid = SIGN_INS.c.digest == _digest(key), SIGN_INS.c.expires > utc_now()
        return next((Account(*row) for row in fetch(self.engine, query.where(*valid))), None)

    def sign_out(self, key: str) -> None:
        execute(self.engine, SIGN_INS.delete().where(SIGN_INS.c.digest == _digest(key)))

    def tokens(self, account: Account) -> Sequence[Any]:
        query = TOKENS.select().where(TOKENS.c.account == account.id).order_by(TOKENS.c.label)
        return fetch(self.engine, query)

    def make_token(self, account: Account, label: str) -> str:
        label, taken = " ".join(label.split()), [token.label for token in self.tokens(account)]
        if not 0 < len(label) <= _LONGEST_LABEL or not label.isprintable():
            raise InputError("label", f"Say what it is for, in up to {_LONGEST_LABEL} characters.")
        if label in taken:
            raise InputError("label", f"You have a token for {quoted(label)}. Use another label.")
        if len(taken) >= MOST_TOKENS:
            raise InputError("label", f"You may keep {MOST_TOKENS} tokens. Revoke one first.")
        token = f"workings_{secrets.token_urlsafe(32)}"
        values = {"digest": _digest(token), "account": account.id, "label": label}
        execute(self.engine, TOKENS.insert().values(**values, created=utc_now().date()))
        return token

    def bearer(self, token: str) -> Account | None:
        this, today = TOKENS.c.digest == _digest(token), utc_now().date()
        query = _ACTIVE.add_columns(TOKENS.c.used).join(TOKENS, TOKENS.c.account == ACCOUNTS.c.id)
        rows = fetch(self.engine, query.where(this))
        if rows and rows[0].used != today:
            with ignoring_full_disk():
                execute(self.engine, TOKENS.update().where(this).values(used=today))
        return Account(*rows[0][:-1]) if rows else None

    def revoke(self, account: Account, label: str) -> None:
        digests = [token.digest for token in self.tokens(account) if token.label == label]
        execute(self.engine, TOKENS.delete().where(TOKENS.c.digest.in_(digests)))
