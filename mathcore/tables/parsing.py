"""Reads a typed question, and its values as the numbers, dates and categories of a table."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import sqlalchemy as sa

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.grammar import parse_question, questions
from mathcore.grammar.errors import check_length
from mathcore.grammar.questions import Comparison, Operand, spell_column, spell_value
from mathcore.reading import parse_number
from mathcore.reading.values.numbers import is_spelt_out
from mathcore.tables.preparing import operands
from mathcore.tables.scales import ranks
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import bound

_FIGURE = re.compile(r"[-+−]?(?:\d[\d,.]*|\.\d+)(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"\d,\d{3}")
_MOST_SPELLINGS = 5
_AWKWARD = re.compile(r"""(?i)[,;|(){}<>=&"]|^'|\b(?:and|or|not|given)\s""")
_BEFORE_VALUE = re.compile(r'"[^"]*"|(?:<>|=+|[≠({,;])\s*')
_AFTER_VALUE = re.compile(r"(?i)(?<=\S)(?=\s*(?:$|[,;|&∩∪)}\]])|\s+(?:and|or|given)\b)")
_TESTED = r"(?i)(?<!\w)%s`?\s*(?:[=!]?=|<>|≠|(?:not\s+)?in\s*[({](?:[^()]*[,;])?)\s*$"
_MOST_TRIES = 40  # of places where a value may start, and of where each may end
_MENDS = [
    (r"(?i)^\s*[hi]\s*\(.*[=<>]", "H and I take whole columns; put a test in the row filter"),
    (r"(?i)^\s*i\s*\([^;]*$", "For a gain, put a semicolon between the sides: I(a; b)"),
    (r"(?i)=[^=<>]*(,|&|\b(and|or)\b)[^=<>]*$", 'Quote a value such as "Paris, TX" or "R and D"'),
]


def read_question(source: Source, text: str, field: str) -> questions.Question:
    """Text that makes no sense as typed is read again, with the table's own values in quotes."""
    if not isinstance(text, str):
        raise InputError(field, f"Give this as text, such as {quoted(_example(source))}.")
    check_length(text, field)
    text = text if _makes_sense(source, text) else _with_values_quoted(source, text)
    question = parse_question(text, field, _example(source) + _advice(source, text))
    operands.compute(source, question, field)
    return question


def _makes_sense(source: Source, text: str) -> bool:
    """Whether it parses, and each of its tests names a column."""
    try:
        asked = parse_question(text, "", "")
    except InputError:
        return False
    sides = (asked.event, asked.given) if isinstance(asked, questions.Probability) else ()
    tests = questions.tests_in(*sides)
    pairs = ((t.left, t.right) if isinstance(t, Comparison) else (t.subject,) for t in tests)
    return all(any(source.find(each.text) for each in test) for test in pairs)


def _with_values_quoted(source: Source, text: str) -> str:
    named = [c for c in source.columns if c.kind == "text" and c.name.lower() in text.lower()]
    named.sort(key=lambda column: -len(column.name))  # "home city" before "city"
    place = 0
    for _ in range(_MOST_TRIES):
        if not (found := _BEFORE_VALUE.search(text, place)):
            break
        place = found.end()
        column = next(
            (c for c in named if re.search(_TESTED % re.escape(c.name), text[:place])), None
        )
        value = _leading_value(source, column, text[place:]) if column else ""
        if column and value and not _makes_sense(source, f"{spell_column(column.name)}={value}"):
            text = text[:place] + spell_value(value) + text[place + len(value) :]
    return text


def _leading_value(source: Source, column: Column, text: str) -> str:
    """The longest start of the text that is a value of the column, whatever the filter."""
    starts = [text[: end.start()] for end in _AFTER_VALUE.finditer(text)][:_MOST_TRIES]
    known: Sequence[str] = column.order
    if starts and not known:
        cell = source.cell(column)
        is_typed = sa.func.lower(cell).in_([sa.func.lower(bound(each)) for each in starts])
        statement = sa.select(cell).select_from(source.selectable).where(is_typed).distinct()
        known = [row[0] for row in source.fetch(statement)]
    values = set(map(str.casefold, known))
    return max((each for each in starts if each.casefold() in values), key=len, default="")


def read_event(source: Source, text: str, field: str, wanted: str) -> questions.Condition:
    """A test with no condition. `wanted` starts the error for any other question."""
    question = read_question(source, text, field)
    if not isinstance(question, questions.Probability) or question.given:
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


def is_numeral(operand: Operand) -> bool:
    return operand.kind == "bare" and bool(_FIGURE.fullmatch(operand.text))


def column_first(source: Source, test: Comparison, field: str) -> tuple[Operand, str, Operand, str]:
    """A comparison with its column first, and any second column marked as one; then a notice."""

    def named(operand: Operand) -> Column | None:
        return None if operand.kind == "quoted" else source.find(operand.text)

    if not (first := named(test.left)) or first.kind != "text":
        test = test.of_numbers()
    left, relation, right = test.left, test.relation, test.right
    second, notice = named(right), ""
    # Bare, a name such as 2019 is a number unless the other side leaves it no choice.
    is_number = not first or (is_numeral(left) and not _FIGURE.fullmatch(right.text))
    is_backwards = second and left.kind != "column" and is_number
    if is_backwards:
        left, relation, right, first, second = (
            right,
            questions.MIRRORED[relation],
            left,
            second,
            first,
        )
    if first and second and right.kind == "bare" and relation not in ("=", "!="):
        is_value = right.text.casefold() in map(str.casefold, first.labels)
        if ranks(first) and ranks(second) and not (is_value or is_numeral(right)):
            right = replace(right, kind="column")
    if first and second and first.kind != "text" and right.kind == "bare":
        if not is_numeral(right):
            right = replace(right, kind="column")
        elif first.kind == second.kind == "number" and (is_backwards or left.kind == "bare"):
            notice = _number_or_column(source, first, left, right, field)
    return left, relation, right, notice


def _number_or_column(
    source: Source, column: Column, left: Operand, right: Operand, field: str
) -> str:
    """In `2019 > 2020`, both may be columns. In `age > 20` with a column 20, only one is likely."""
    name, number = spell_column(right.text), f'"{right.text}"'
    numbers = [] if is_numeral(left) else [read_number(source, column, right, field)[0]]
    if in_range(source, column, numbers):
        return f"{right.text} is read as a number. For the column of that name, write {name}."
    question = f"Is {right.text} a column or a number? Type {name} for the column, or {number}."
    readings = {f"The column {right.text}": name, f"The number {right.text}": number}
    texts = {label: right.respelt(text) for label, text in readings.items()}
    raise AmbiguityError.respelling(field, question, texts)


def read_number(
    source: Source, column: Column, operand: Operand, field: str
) -> tuple[Fraction, str]:
    """The number, and a notice if the column's own values had to settle how it is read."""
    try:
        with operand.asking(field):
            try:
                number = parse_number(operand.text, field, column.unit)
            except AmbiguityError as question:
                return _only_in_range(source, column, operand.text, question)
    except AmbiguityError:
        raise
    except InputError as error:
        raise InputError(field, f"{quoted(column.name)} holds numbers. {error.message}") from None
    worked_out = f"{quoted(operand.text)} is worked out as {float(number):.12g}."
    return number, "" if is_spelt_out(operand.text) else worked_out


def _only_in_range(
    source: Source, column: Column, text: str, question: AmbiguityError
) -> tuple[Fraction, str]:
    """1,200 is 1200 beside incomes of 800 to 5000, and 1.2 beside heights in metres."""
    field = question.field
    texts = [str(each.changes[field]) for each in question.choices if _GROUPED.search(text)]
    numbers = {each: parse_number(each, field, column.unit) for each in texts}
    near = in_range(source, column, list(numbers.values()))
    if len(near) != 1:
        raise question
    read = next(each for each, number in numbers.items() if number in near)
    cause = f"only that lies among the values of {quoted(column.name)}"
    return near[0], f"{quoted(text)} is read as {read}, since {cause}."


def in_range(source: Source, column: Column, numbers: Sequence[Fraction]) -> list[Fraction]:
    """Those from the column's least value to its greatest, whatever the filter."""
    cell = source.sql(column)
    statement = sa.select(sa.func.min(cell), sa.func.max(cell)).select_from(source.selectable)
    low, high = source.fetch(statement)[0] if numbers else (None, None)
    return [each for each in numbers if low is not None and low <= float(each) <= high]


def as_stored(source: Source, column: Column, number: Fraction) -> int | float | Decimal:
    stored = source.sql(column).type
    if isinstance(stored, sa.Float) or abs(number) >= 2**63:
        return float(number)
    if number.denominator == 1:
        return number.numerator
    exact = isinstance(stored, sa.Numeric)
    return Decimal(number.numerator) / number.denominator if exact else float(number)


def read_date(source: Source, column: Column, text: str, field: str) -> date:
    with suppress(ValueError):
        return date.fromisoformat(text)
    moment = None
    with suppress(ValueError):
        moment = datetime.fromisoformat(text)
    if not moment or moment.tzinfo:
        cause = f"{quoted(column.name)} holds dates, and {quoted(text)} is not one"
        raise InputError(field, f"{cause}. Write year-month-day, such as 2024-01-31.")
    if not isinstance(source.sql(column).type, sa.DateTime):
        raise InputError(field, f"{quoted(column.name)} holds days, not times.")
    return moment


def case_variants(source: Source, column: Column, text: str) -> list[str]:
    """The values of a column that differ from this text only in their capitals."""
    known: Sequence[str] = column.order
    if not known:
        cell = source.sql(column)
        statement = source.select(cell).where(sa.func.lower(cell) == sa.func.lower(bound(text)))
        known = sorted(row[0] for row in source.fetch(statement.distinct().limit(_MOST_SPELLINGS)))
    kept = source.spellings(column).kept
    found = (each for each in known if each != text and each.casefold() == text.casefold())
    return list(dict.fromkeys(kept.get(each, each) for each in found))


def case_question(
    column: Column, operand: Operand, values: Sequence[str], field: str
) -> InputError:
    offered = " or ".join(map(quoted, values[:_MOST_SPELLINGS]))
    question = f"{quoted(column.name)} has no value {quoted(operand.text)}. Did you mean {offered}?"
    texts = {each: operand.respelt(spell_value(each)) for each in values[:_MOST_SPELLINGS]}
    return AmbiguityError.respelling(field, question, texts)
