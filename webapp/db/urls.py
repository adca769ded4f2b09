"""Database URLs, which hold credentials. No message made here repeats any part of one."""

import re

import sqlalchemy as sa

from mathcore.errors import InputError

_ALIASES = {"postgres": "postgresql", "mysql": "mariadb"}
_LONGEST_DETAIL = 300


def read_url(text: str, field: str) -> sa.URL:
    try:
        url = sa.make_url(text.strip())
    except (sa.exc.ArgumentError, ValueError):
        model = "postgresql://user:password@host:5432/database"
        raise InputError(field, f"The URL cannot be read. Write it like {model}.") from None
    # The rest of the password would be taken for the host, which drivers repeat in errors.
    if url.host and "@" in f"{url.host}{url.database}":
        raise InputError(field, "The URL cannot be read. Write an @ in a password as %40.")
    backend, plus, driver = url.drivername.partition("+")
    return url.set(drivername=_ALIASES.get(backend, backend) + plus + driver)


def with_driver(url: sa.URL, drivername: str, field: str) -> sa.URL:
    """With the driver that the site is tested on, whichever the URL names."""
    url = url.set(drivername=drivername)
    try:
        url.get_dialect().import_dbapi()
    except (ImportError, sa.exc.NoSuchModuleError):
        mend = f"Run: pip install 'workings[{url.get_backend_name()}]'"
        raise InputError(field, f"The driver for this database is not installed. {mend}") from None
    return url


def redacted_error(error: BaseException, url: sa.URL) -> str:
    """The driver's own words, on one line, without the user, the password or any URL option."""
    cause = getattr(error, "orig", None) or error
    text = f"{type(cause).__name__}: {cause}"
    options = [value for values in url.normalized_query.values() for value in values]
    # Options can be JSON that holds secrets of its own.
    words = [word for option in options for word in (option, *re.findall(r'"([^"]+)"', option))]
    hidden = {word: rf"(?<!\w){re.escape(word)}(?!\w)" for word in (url.username, *words) if word}
    hidden |= {url.password: re.escape(url.password)} if url.password else {}
    if hidden:
        longest_first = sorted(hidden, key=len, reverse=True)
        text = re.sub("|".join(map(hidden.__getitem__, longest_first)), "***", text)
    return " ".join(text.split())[:_LONGEST_DETAIL]
