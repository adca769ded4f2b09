"""What a password must be, and how it is kept and checked."""

import unicodedata

from werkzeug.security import check_password_hash, generate_password_hash

from mathcore.errors import InputError
from webapp.db.models.accounts import Account

SHORTEST, LONGEST = 10, 200
METHOD = "scrypt"


def hash_password(password: str, name: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        cause = f"The password has {len(password):,} characters."
        raise InputError("password", f"{cause} Use {SHORTEST} to {LONGEST}.")
    if password.lower() == name or len(set(password)) < 4:
        raise InputError("password", "This password is too easy to guess. Try a few words.")
    return generate_password_hash(_normalised(password), METHOD)


def matches(account: Account | None, password: str) -> bool:
    if account is None:
        generate_password_hash(_normalised(password), METHOD)  # an unknown name takes as long
        return False
    is_right = check_password_hash(account.password_hash, _normalised(password))
    return is_right and not account.disabled


def _normalised(password: str) -> str:
    """Keyboards differ on whether é is one character or two."""
    return unicodedata.normalize("NFKC", password[: LONGEST + 1])
