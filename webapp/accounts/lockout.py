"""The limit on wrong passwords, counted in the database so that all workers share it.

Names are counted whether or not they exist. A browser that has signed in to an account has a
count apart, so strangers' failures cannot keep its owner out.
"""

import hmac
import secrets
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

import sqlalchemy as sa
from flask import current_app, request, url_for

from mathcore.errors import InputError
from webapp.accounts import identity, passwords
from webapp.accounts.users import normalise_name
from webapp.db.database import execute, fetch
from webapp.db.models.accounts import ATTEMPTS, Account
from webapp.db.models.tables import utc_now

MINUTES = 15
PER_NAME_AND_ADDRESS = 5
PER_NAME = 50
PER_ADDRESS = 200  # a whole class may share one
_COOKIE = "workings_known"


class TooManyAttemptsError(InputError):
    def __init__(self, field: str) -> None:
        super().__init__(field, f"Too many wrong passwords. Try again in {MINUTES} minutes.")


def authenticate(name: str, password: str, field: str) -> Account | None:
    """The account, if this is its password."""
    accounts = identity.accounts()
    account, attempt = accounts.find(name), secrets.token_hex(16)
    limits = _limits(normalise_name(name), account)
    this, engine = ATTEMPTS.c.attempt == attempt, accounts.store.engine
    if _exceeds(engine, limits, 1):
        raise TooManyAttemptsError(field)
    # Written before the password is checked, so that attempts made together count each other.
    rows = [{"attempt": attempt, "counter": counter, "made": utc_now()} for counter in limits]
    execute(engine, ATTEMPTS.delete().where(~_recent()), ATTEMPTS.insert().values(rows))
    if _exceeds(engine, limits, 0):
        clear(engine, this)
        raise TooManyAttemptsError(field)
    if not passwords.matches(account, password):
        return None
    clear(engine, this | (ATTEMPTS.c.counter == next(iter(limits))))
    return account


def clear(engine: sa.Engine, *tests: sa.ColumnElement[bool]) -> None:
    execute(engine, ATTEMPTS.delete().where(*tests))


def mark_known(account: Account) -> None:
    """The mark grants nothing but its own count, and lapses when the password changes."""
    mark = _hmac("mark", account.password_hash)
    identity.set_cookie(_COOKIE, mark, url_for("account.show"), "Strict")


def _limits(name: str, account: Account | None) -> dict[str, int]:
    """The most failures for each counter. Success empties the first."""
    mark = _hmac("mark", account.password_hash if account else secrets.token_hex())
    if hmac.compare_digest(request.cookies.get(_COOKIE, "").encode(), mark.encode()):
        return {_hmac("known", mark): PER_NAME_AND_ADDRESS}
    address = _network(request.remote_addr or "")
    return {
        _hmac("both", address, name): PER_NAME_AND_ADDRESS,
        _hmac("name", name): PER_NAME,
        _hmac("address", address): PER_ADDRESS,
    }


def _exceeds(engine: sa.Engine, limits: dict[str, int], more: int) -> bool:
    counter = ATTEMPTS.c.counter
    query = sa.select(counter, sa.func.count()).where(counter.in_(limits), _recent())
    counts = fetch(engine, query.group_by(counter))
    return any(count + more > limits[key] for key, count in counts)


def _recent() -> sa.ColumnElement[bool]:
    return ATTEMPTS.c.made > utc_now() - timedelta(minutes=MINUTES)


def _network(text: str) -> str:
    """One IPv6 machine has a whole /64 of addresses to choose from."""
    try:
        address = ip_address(text)
    except ValueError:
        return text
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return text


def _hmac(*parts: str) -> str:
    """People type passwords into the name box, so no name is stored as it came."""
    return hmac.digest(str(current_app.secret_key).encode(), ascii(parts).encode(), "sha256").hex()
