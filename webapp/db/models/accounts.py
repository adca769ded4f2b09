"""What the site's database holds about accounts."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import get_type_hints

from webapp.db.models import sql_table

ROLES = ("member", "teacher", "admin")  # whoever has no account is a "guest"


@dataclass(frozen=True)
class Account:
    id: str  # what its tables have as their owner; never used again
    name: str
    role: str
    password_hash: str = field(repr=False)
    disabled: bool


ACCOUNTS = sql_table("accounts", **get_type_hints(Account))
SIGN_INS = sql_table("sign_ins", digest=str, account=str, expires=datetime)
TOKENS = sql_table("tokens", digest=str, account=str, label=str, created=date, used=date)
ATTEMPTS = sql_table("attempts", attempt=str, counter=str, made=datetime)
