"""Reads a typed question, with advice that suits the table if it cannot be read."""

import re

from mathcore.grammar import parse_question
from mathcore.grammar.errors import MAX_TEXT_LENGTH
from mathcore.grammar.questions import Question, spell_column
from mathcore.tables.source import Source

_AWKWARD = re.compile(r"""(?i)[,;|(){}<>=&"]|^'|\b(?:and|or|not|given)\s""")
_MENDS = [
    (r"(?i)^\s*[hi]\s*\(.*[=<>]", "H and I take whole columns; put a test in the row filter"),
    (r"(?i)^\s*i\s*\([^;]*$", "For a gain, put a semicolon between the sides: I(a; b)"),
    (r"(?i)=[^=<>]*(,|&|\b(and|or)\b)[^=<>]*$", 'Quote a value such as "Paris, TX" or "R and D"'),
]


def example_test(source: Source) -> str:
    """A test that suits this table, to offer as a model."""
    spelt = (c.spell(c.order[0]) for c in source.columns if c.order and not c.identifier)
    return next(spelt, "column=value")


def read_question(source: Source, text: str, field: str) -> Question:
    return parse_question(
        text, field, f"{example_test(source)}{_backticks(source, text) or _mend(text)}"
    )


def _backticks(source: Source, text: str) -> str:
    """How to write a column that the text names, if the name is itself what cannot be read."""
    typed = text[:MAX_TEXT_LENGTH].casefold()
    for name in (column.name for column in source.columns):
        is_bare = name.casefold() in typed and f"`{name.casefold()}`" not in typed
        if is_bare and _AWKWARD.search(name):
            return f". Put the name of a column in backticks: {spell_column(name)}"
    return ""


def _mend(text: str) -> str:
    """What to add to the model test if this text cannot be read, going by its likeliest fault."""
    return next(
        (f". {mend}" for pattern, mend in _MENDS if re.search(pattern, text[:MAX_TEXT_LENGTH])), ""
    )
