"""Addresses that no cache has met, made from the site's own examples."""

import re
import secrets
from random import Random
from urllib.parse import parse_qsl, urlencode, urlsplit

_NUMBER = re.compile(r"(?<![\w.^])\d+(\.\d+)?(?![\w.])")
_NOT_DATA = ("formula", "table")


def uncached(url: str, suffix: str = "") -> str:
    """The same question, with a key that the page ignores and the reply cache does not."""
    path, _, query = url.partition("?")
    return f"{path}{suffix}?{query}&_={secrets.token_hex(8)}"


def nudged(url: str, chance: Random) -> str:
    """The address with one of its numbers changed a little, if it has any."""
    parts = urlsplit(url)
    query = parse_qsl(parts.query, keep_blank_values=True)
    numbers = [
        (place, match)
        for place, (key, text) in enumerate(query)
        if key not in _NOT_DATA
        for match in _NUMBER.finditer(text)
    ]
    if not numbers:
        return url
    place, match = chance.choice(numbers)
    new = f"{match[0]}{chance.randrange(1, 1000):03}" if match[1] else str(int(match[0]) + 1)
    key, text = query[place]
    query[place] = key, text[: match.start()] + new + text[match.end() :]
    return f"{parts.path}?{urlencode(query)}"
