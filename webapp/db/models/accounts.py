"""What the site's database holds about accounts."""

from dataclasses import dataclass, field

import sqlalchemy as sa

ROLES = ("member", "teacher", "admin")  # whoever has no account is a "guest"

_metadata = sa.MetaData()

ACCOUNTS = sa.Table(
    "accounts",
    _metadata,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("name", sa.String),
    sa.Column("role", sa.String),
    sa.Column("password_hash", sa.String),
    sa.Column("disabled", sa.Boolean),
)
SIGN_INS = sa.Table(
    "sign_ins",
    _metadata,
    sa.Column("digest", sa.String, primary_key=True),
    sa.Column("account", sa.String),
    sa.Column("expires", sa.DateTime),
)
TOKENS = sa.Table(
    "tokens",
    _metadata,
    sa.Column("digest", sa.String, primary_key=True),
    sa.Column("account", sa.String),
    sa.Column("label", sa.String),
    sa.Column("created", sa.Date),
    sa.Column("used", sa.Date),
)
ATTEMPTS = sa.Table(
    "attempts",
    _metadata,
    sa.Column("attempt", sa.String, primary_key=True),
    sa.Column("counter", sa.String, primary_key=True),
    sa.Column("made", sa.DateTime),
)


@dataclass(frozen=True)
class Account:
    id: str  # what its tables have as their owner; never used again
    name: str
    role: str
    password_hash: str = field(repr=False)
    disabled: bool
