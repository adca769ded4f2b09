"""Lists of columns and rows, as sentences give them."""

from collections.abc import Sequence

from mathcore.errors import quoted


def listed(parts: Sequence[str], word: str = "and", most: int = 6, total: int = 0) -> str:
    """`total` is how many there are, if `parts` holds only the first.

    >>> listed(["a", "b", "c"]), listed(["a", "b", "c", "d"], most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = list(parts[:most])
    if more := (total or len(parts)) - len(shown):
        shown.append(f"{more:,} more")
    return f" {word} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(names: Sequence[str], word: str = "and") -> str:
    """As `listed`, with each name in quotation marks."""
    return listed([quoted(name) for name in names], word)


def numbered(noun: str, count: int) -> list[str]:
    """Names for things that have none: row 1, row 2."""
    return [f"{noun} {place + 1}" for place in range(count)]
