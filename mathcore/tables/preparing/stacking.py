"""The step that stacks columns from wide to long, for one repeated measure or several."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import sqlalchemy as sa

from mathcore.errors import counted, quoted
from mathcore.grammar.column_formulas import unquoted
from mathcore.tables import queries, scales
from mathcore.tables.preparing.arithmetic import as_float
from mathcore.tables.preparing.deriving import checked_name
from mathcore.tables.preparing.formulas import refusal
from mathcore.tables.preparing.reshaping import MAX_ROWS, checked_cost, pieces
from mathcore.tables.preparing.view import Part, Report, View, free_name
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Expression, bound, integer_literal
from mathcore.wording import named

MAX_STACKED = 200
_TURN = "turn"
_CROSSED = (
    "These rows were stacked before, so each is now paired with every one of these columns. "
    "To keep repeated measures side by side, stack them in one step, as in "
    "stack score_*; bmi_* as year, score, bmi."
)


def stack(view: View, text: str) -> tuple[View, Report]:
    """`jan, feb as month, sales` makes a row for each of those cells. `;` adds a measure."""
    listed, *titles = pieces(text, r"\s(?:as|into)\s")
    lists = [listed] if view.source.find(listed) else pieces(listed, ";")
    measures, turns = _paired([_listed_columns(view.source, each) for each in lists])
    used = [column for columns in measures for column in columns]
    if (rows := queries.count(view.source) * len(turns)) > MAX_ROWS:
        raise refusal(f"This would make {rows:,} rows, and the limit is {MAX_ROWS:,}.")
    kept = [column.name for column in view.source.columns if column not in used]
    names = _new_names(titles, kept, measures)
    notices = [_CROSSED] * any(getattr(key, "name", "") == _TURN for key in view.order)

    view = view.numbered()
    places = [integer_literal(n) for n in range(len(turns))]
    union = sa.union_all(*(sa.select(place.label(_TURN)) for place in places))
    turn = union.subquery(f"turns_{len(view.order)}").c[_TURN]
    if all(re.fullmatch("[1-9][0-9]{0,8}", each) for each in turns):  # such as years
        label = _in_turn(turn, [integer_literal(int(each)) for each in turns])
        key = Part(Column(names[0], "number"), label, cost=len(turns))
    else:
        label = view.base.as_text(_in_turn(turn, list(map(bound, turns))))
        key = Part(Column(names[0], "text", tuple(turns)), label, cost=len(turns))
    values = [_stacked(view, turn, *each) for each in zip(names[1:], measures, strict=True)]
    view = replace(
        view,
        table=view.table.join(turn.table, sa.true()),
        parts=(*(part for part in view.parts if part.column not in used), key, *values),
        order=(*view.order, turn),
    )
    outcome = f"Turns each row into {len(turns)}, which makes {rows:,}. "
    outcome += f"{quoted(names[0])} says which of {named(turns)} a row comes from."
    for name, columns in zip(names[1:], measures, strict=True):
        outcome += f" {quoted(name)} holds the values of {named([c.name for c in columns])}."
    return view.recounted(), Report(outcome, names, notices)


def by_measure(names: Sequence[str]) -> dict[str, list[str]]:
    """Names such as score_2021 and bmi_2021, by what is left without their last part."""
    found: dict[str, list[str]] = {}
    for name in names:
        found.setdefault(re.sub(r"[_. -][^_. -]*$|(?<=\D)\d+$", "", name), []).append(name)
    return found


def _listed_columns(source: Source, text: str) -> list[Column]:
    """`q1..q5` or `q1:q5` is those two and all between them, and `q*` all that start with q."""
    columns: list[Column] = []
    for item in pieces(text, ","):
        if item.count("*") == 1 and not source.find(unquoted(item)):
            pattern = "(?is)" + re.escape(item).replace(r"\*", ".*")
            if matches := [c for c in source.columns if re.fullmatch(pattern, c.name)]:
                columns += matches
                continue
        ends = [item] if source.find(item) else pieces(item, r"\.\.+|:")[:2]
        places = [source.columns.index(source.column(unquoted(end), "")) for end in ends]
        columns += source.columns[min(places) : max(places) + 1]
    if not 2 <= len(columns := list(dict.fromkeys(columns))) <= MAX_STACKED:
        raise refusal(f"Give from 2 to {MAX_STACKED} columns to stack.")
    return columns


def _paired(measures: list[list[Column]]) -> tuple[list[list[Column]], list[str]]:
    """Each measure's columns in the order of the turns, and what the turns are called."""
    turns = _parts(measures[0])[1]
    if not measures[1:]:
        are_years = all(re.fullmatch("(19|20)[0-9][0-9]", each) for each in turns)
        return measures, turns if are_years else [column.name for column in measures[0]]
    used = [column for columns in measures for column in columns]
    if twice := [column.name for column in used if used.count(column) > 1]:
        raise refusal(f"{quoted(twice[0])} is in two lists. Name the columns, or write score_*.")
    if len({len(columns) for columns in measures}) > 1:
        sizes = " and ".join(str(len(columns)) for columns in measures)
        raise refusal(f"Each list needs as many columns as the next, and these have {sizes}.")
    by_turn = [dict(zip(_parts(columns)[1], columns, strict=True)) for columns in measures]
    if all(each.keys() == set(turns) for each in by_turn):
        return [[each[turn] for turn in turns] for each in by_turn], turns
    if sum(map(len, by_turn)) > len(set().union(*by_turn)):
        found = " against ".join(named(list(each)) for each in by_turn)
        raise refusal(f"The lists do not cover the same occasions: {found}.")
    return measures, [str(place) for place in range(1, len(turns) + 1)]


def _parts(columns: Sequence[Column]) -> tuple[str, list[str]]:
    """What the names share, and what tells them apart: score, and 2021 and 2022."""
    words = [re.findall(r"\d+|[^\W\d_]+|[\W_]", column.name) for column in columns]
    start = _shared(words)
    end = _shared([each[start:][::-1] for each in words])
    turns = ["".join(each[start : len(each) - end]) for each in words]
    stem = "".join(words[0][:start] + words[0][len(words[0]) - end :]).strip("_.- ")
    return (stem, turns) if all(turns) else ("", [column.name for column in columns])


def _shared(words: Sequence[Sequence[str]]) -> int:
    """How many first words they all have."""
    return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*words, strict=False))))


def _in_turn(turn: Expression, values: Sequence[Expression]) -> Expression:
    return sa.case(*((integer_literal(n), each) for n, each in enumerate(values)), value=turn)


def _stacked(view: View, turn: Expression, name: str, columns: Sequence[Column]) -> Part:
    parts = list(map(view.part, columns))
    kinds = [(part.column.kind, isinstance(part.sql.type, sa.DateTime)) for part in parts]
    if odd := [c for c, kind in zip(columns, kinds, strict=True) if kind != kinds[0]]:
        pair = f"{quoted(columns[0].name)} and {quoted(odd[0].name)}"
        raise refusal(f"{pair} hold different kinds of value, so they cannot share a column.")
    values = [part.sql for part in parts]
    if columns[0].kind == "number" and not all(isinstance(x.type, sa.Integer) for x in values):
        values = list(map(as_float, values))
    cost = checked_cost(sum(part.cost for part in parts))
    return Part(scales.merged(name, columns), _in_turn(turn, values), cost=cost)


def _new_names(
    titles: Sequence[str], kept: Sequence[str], measures: Sequence[Sequence[Column]]
) -> list[str]:
    if not titles:
        names = [free_name("name", kept)]
        for stem in (_parts(each)[0] if measures[1:] else "" for each in measures):
            names.append(free_name(stem or "value", [*kept, *names]))
        return names
    names = [checked_name(unquoted(each)) for each in pieces(titles[0], ",")]
    if len(names) != len(measures) + 1 or titles[1:]:
        example = "a1, a2; b1, b2 as wave, a, b" if measures[1:] else "jan, feb as month, sales"
        raise refusal(f"Name {counted(len(measures) + 1, 'new column')}, as in stack {example}.")
    for place, name in enumerate(names):
        if free_name(name, [*kept, *names[:place]]) != name:
            raise refusal(f"There is already a column {quoted(name)}. Choose another name.")
    return names
