"""The steps that split a multiple-choice column, and that stack columns from wide to long."""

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
from mathcore.tables.in_memory import MAX_CATEGORIES
from mathcore.tables.preparing.arithmetic import MAX_COST, as_float
from mathcore.tables.preparing.deriving import checked_name
from mathcore.tables.preparing.formulas import NO, YES, refusal
from mathcore.tables.preparing.view import Part, Report, View, free_name
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import bound, integer_literal
from mathcore.wording import named

MAX_ROWS = 5_000_000  # that a step may multiply a table to
MAX_OPTIONS = 50
MAX_STACKED = 200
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
        cost = _checked_cost(old.cost * (2 * len(tests) + 1))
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


def _checked_cost(cost: int) -> int:
    if cost > MAX_COST:
        raise refusal("With the columns that it builds on, this is too long to work out.")
    return cost


def _listed_columns(source: Source, text: str) -> list[Column]:
    """`q1..q5` or `q1:q5` is those two and all between them."""
    columns: list[Column] = []
    for item in pieces(text, ","):
        ends = [item] if source.find(item) else pieces(item, r"\.\.+|:")[:2]
        places = [source.columns.index(source.column(unquoted(end), "")) for end in ends]
        columns += source.columns[min(places) : max(places) + 1]
    return list(dict.fromkeys(columns))


def stack(view: View, text: str) -> tuple[View, Report]:
    """`jan, feb as month, sales` makes a row for each of those cells."""
    listed, *titles = pieces(text, r"\s(?:as|into)\s")
    columns = _listed_columns(view.source, listed)
    if not 2 <= len(columns) <= MAX_STACKED:
        raise refusal(f"Give from 2 to {MAX_STACKED} columns to stack.")
    cells = list(map(view.source.cell, columns))
    kinds = [(c.kind, isinstance(x.type, sa.DateTime)) for c, x in zip(columns, cells, strict=True)]
    if odd := [c for c, kind in zip(columns, kinds, strict=True) if kind != kinds[0]]:
        pair = f"{quoted(columns[0].name)} and {quoted(odd[0].name)}"
        raise refusal(f"{pair} hold different kinds of value, so they cannot share a column.")
    if (rows := queries.count(view.source) * len(columns)) > MAX_ROWS:
        raise refusal(f"This would make {rows:,} rows, and the limit is {MAX_ROWS:,}.")
    kept = [name for name in view.source.names if name not in {c.name for c in columns}]
    names = _stack_names(titles, kept)

    view = view.numbered()
    places = [integer_literal(n) for n in range(len(columns))]
    turns = sa.union_all(*(sa.select(place.label("turn")) for place in places))
    turn = turns.subquery(f"turns_{len(view.order)}").c.turn
    stacked = list(map(view.part, columns))
    values = [part.sql for part in stacked]
    if columns[0].kind == "number" and not all(isinstance(x.type, sa.Integer) for x in values):
        values = list(map(as_float, values))
    value = sa.case(*zip(places, values, strict=True), value=turn)
    headings = tuple(column.name for column in columns)
    if all(re.fullmatch("[1-9][0-9]{0,8}", each) for each in headings):  # such as years
        key = Column(names[0], "number")
        labels = [integer_literal(int(each)) for each in headings]
    else:
        key, labels = Column(names[0], "text", headings), list(map(bound, headings))
    label = sa.case(*zip(places, labels, strict=True), value=turn)
    made = [
        Part(key, view.base.as_text(label) if key.kind == "text" else label, cost=len(places)),
        Part(_merged(names[1], columns), value, cost=_checked_cost(sum(p.cost for p in stacked))),
    ]
    view = replace(
        view,
        table=view.table.join(turn.table, sa.true()),
        parts=(*(part for part in view.parts if part.column not in columns), *made),
        order=(*view.order, turn),
    )
    outcome = (
        f"Turns each row into {len(columns)}, which makes {rows:,}. {quoted(names[0])} says which "
        f"of {named(headings)} a row comes from, and {quoted(names[1])} holds its value."
    )
    return view.recounted(), Report(outcome, names)


def _stack_names(titles: Sequence[str], kept: Sequence[str]) -> list[str]:
    if not titles:
        return [free_name("name", kept), free_name("value", kept)]
    names = [checked_name(unquoted(each)) for each in pieces(titles[0], ",")]
    if len(names) != 2 or titles[1:]:
        raise refusal("Name the two new columns, as in stack jan, feb as month, sales.")
    for place, name in enumerate(names):
        if free_name(name, [*kept, *names[:place]]) != name:
            raise refusal(f"There is already a column {quoted(name)}. Choose another name.")
    return names


def _merged(name: str, columns: Sequence[Column]) -> Column:
    """The column that holds the values of all these."""
    units = {column.unit for column in columns}
    merged = Column(name, columns[0].kind, unit=units.pop() if len(units) == 1 else "")
    if not all(column.labels for column in columns):
        return merged
    values = tuple(dict.fromkeys(label for column in columns for label in column.labels))
    if values not in (column.labels for column in columns):
        values = tuple(natural_order(values))
    return replace(merged, order=values if len(values) <= MAX_CATEGORIES else (), values=values)
