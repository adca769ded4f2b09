"""The step that splits a multiple-choice column, and what the steps that reshape rows share."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from mathcore.columns.roles import HOLDS
from mathcore.errors import counted, quoted
from mathcore.grammar.column_formulas import BACKTICKED, QUOTED, unquoted
from mathcore.reading.values.category_order import natural_order
from mathcore.tables import queries
from mathcore.tables.preparing.arithmetic import MAX_COST
from mathcore.tables.preparing.formulas import NO, YES, refusal
from mathcore.tables.preparing.view import Part, Report, View, free_name
from mathcore.tables.source import Column
from mathcore.tables.sql import bound
from mathcore.wording import named

MAX_ROWS = 5_000_000  # that a step may multiply a table to
MAX_OPTIONS = 50
_MOST_ANSWERS = 20_000
_SEPARATORS = ";|,/"


def pieces(text: str, separator: str) -> list[str]:
    """The text between matches of a pattern, where no quotation marks or backticks hold them."""
    held = rf'{BACKTICKED}|"(?:[^"]|"")*"'
    cuts = [m.span() for m in re.finditer(f"(?i){held}|({separator})", text) if m[1] is not None]
    ends = [0, *(end for cut in cuts for end in cut), len(text)]
    return [text[a:b].strip() for a, b in zip(ends[::2], ends[1::2], strict=True)]


def split(view: View, text: str) -> tuple[View, Report]:
    """`hobbies at ";"` gives a column of yes and no for each hobby."""
    source = view.source
    typed = re.fullmatch(rf"(?is)(.+?)(?:\s+(?:at|on|by)\s+({QUOTED}|\S))?", text)
    assert typed
    column = source.column(unquoted(typed[1]), "")
    if column.kind != "text":
        raise refusal(f"{quoted(column.name)} holds {HOLDS[column.kind]}. Only text can be split.")
    cell = source.cell(column)
    answers = dict(source.fetch(queries.grouped(source, [cell]).limit(_MOST_ANSWERS + 1)))
    gaps = int(answers.pop(None, 0))
    mark = unquoted(typed[2]) if typed[2] else _separator(column, list(answers))
    if not any(mark and mark in answer for answer in answers):
        raise refusal(f"No value of {quoted(column.name)} has {quoted(mark)} in it.")
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for answer, rows in sorted(answers.items()):
        for piece in filter(str.strip, answer.split(mark)):
            key = piece.strip()
            # A letter or two, as in F and f, is a symbol whose capital may matter.
            is_word = source.letter_case == "ignored" or (len(key) > 2 and not source.letter_case)
            spellings[key.casefold() if is_word else key][piece] += rows
    if not 0 < len(spellings) <= MAX_OPTIONS or len(answers) >= _MOST_ANSWERS:
        cause = f"{quoted(column.name)} has {counted(len(spellings), 'different choice')}"
        raise refusal(f"{cause}, and a split takes from 1 to {MAX_OPTIONS}.")
    options = {each.most_common(1)[0][0].strip(): each for each in spellings.values()}
    old, names = view.part(column), list(source.names)
    padded = bound(mark).concat(sa.type_coerce(old.sql, sa.Text)).concat(bound(mark))
    parts = []
    for option in natural_order(options):
        marked = (
            sa.func.replace(padded, bound(mark + x + mark), bound("")) for x in options[option]
        )
        tests = [sa.func.char_length(each) < sa.func.char_length(padded) for each in marked]
        sql = sa.case((sa.or_(*tests), bound(YES)), (old.sql.is_not(None), bound(NO)))
        names.append(free_name(f"{column.name}_{option}", names))
        cost = checked_cost(old.cost * (2 * len(tests) + 1))
        parts.append(Part(Column(names[-1], "text", (NO, YES)), source.as_text(sql), gaps, cost))
    made = names[len(source.names) :]
    outcome = f"Cuts each value at {quoted(mark)}, and makes columns of yes and no: {named(made)}."
    outcome += f" Rows with no answer have no value in them: {gaps:,}." * bool(gaps)
    return replace(view, parts=(*view.parts, *parts)), Report(outcome, made)


def _separator(column: Column, answers: Sequence[str]) -> str:
    marks = [mark for mark in _SEPARATORS if any(mark in answer for answer in answers)]
    if len(marks) != 1:
        cause = f"has {named(marks)} in it" if marks else f"has none of {' '.join(_SEPARATORS)}"
        raise refusal(
            f'{quoted(column.name)} {cause}. Say what separates its choices, as in at ";".'
        )
    return marks[0]


def checked_cost(cost: int) -> int:
    if cost > MAX_COST:
        raise refusal("With the columns that it builds on, this is too long to work out.")
    return cost
