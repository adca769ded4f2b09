"""Reads a typed question, with advice that suits the table if it cannot be read."""

import re

from mathcore.errors import InputError
from mathcore.grammar import parse_question
from mathcore.grammar.errors import MAX_TEXT_LENGTH
from mathcore.grammar.questions import Condition, Probability, Question, spell_column
from mathcore.tables.source import Source

_AWKWARD = re.compile(r"""(?i)[,;|(){}<>=&"]|^'|\b(?:and|or|not|given)\s""")
_MENDS = [
    (r"(?i)^\s*[hi]\s*\(.*[=<>]", "H and I take whole columns; put a test in the row filter"),
    (r"(?i)^\s*i\s*\([^;]*$", "For a gain, put a semicolon between the sides: I(a; b)"),
    (r"(?i)=[^=<>]*(,|&|\b(and|or)\b)[^=<>]*$", 'Quote a value such as "Paris, TX" or "R and D"'),
]


def read_question(source: Source, text: str, field: str) -> Question:
    return parse_question(text, field, _example(source) + _advice(source, text[:MAX_TEXT_LENGTH]))


def read_event(source: Source, text: str, field: str, wanted: str) -> Condition:
    """A test with no condition. `wanted` starts the error for any other question."""
    question = read_question(source, text, field)
    if not isinstance(question, Probability) or question.given:
        raise InputError(field, f"{wanted}, such as {_example(source)}.")
    return question.event


def _example(source: Source) -> str:
    spelt = (c.spell(c.order[0]) for c in source.columns if c.order and not c.identifier)
    return next(spelt, "column=value")


def _advice(source: Source, text: str) -> str:
    """What to add to the example if this text cannot be read, going by its likeliest fault."""
    typed = text.casefold()
    for name in filter(_AWKWARD.search, source.names):
        if name.casefold() in typed and f"`{name.casefold()}`" not in typed:
            return f". Put the name of a column in backticks: {spell_column(name)}"
    return next((f". {mend}" for pattern, mend in _MENDS if re.search(pattern, text)), "")
