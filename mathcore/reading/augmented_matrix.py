"""A system of equations typed as one augmented matrix, [A | b]."""

import re

from mathcore.errors import AmbiguityError, Choice

_ROW_END = re.compile(r"[\n;\]]")
_RIGHT_SIDE = re.compile(r"\|([^\n;\]]*)")


def split_system(a: str, b: str) -> dict[str, str] | None:
    """The texts of the fields `a` and `b`, if each row of `a` has several entries and one bar.

    >>> split_system("[2 1|5; 1 3|10]", "")
    {'a': '[2 1; 1 3]', 'b': '5\\n10'}
    """
    rows = [row.split("|") for row in _ROW_END.split(a) if row.strip()]
    if not rows or not all(len(row) == 2 and row[0].replace(",", " ").split()[1:] for row in rows):
        return None
    parts = {"a": _RIGHT_SIDE.sub("", a), "b": "\n".join(right.strip() for _, right in rows)}
    if b.strip():
        choices = [
            Choice("What follows the bar", parts),
            Choice("The one given as b", {"a": parts["a"]}),
        ]
        question = "One right side follows the bar, and another is in b. Which is meant? Keep one."
        raise AmbiguityError("a", question, choices)
    return parts
