"""Recognises a table that is already tallied: a row for each combination, with its count."""

import math
import re
from collections.abc import Sequence

import sqlalchemy as sa

from mathcore.columns.count_layouts import NO_COUNT
from mathcore.errors import AmbiguityError, quoted
from mathcore.reading.structure.heading_words import heading_key
from mathcore.tables import queries
from mathcore.tables.settings import count_total
from mathcore.tables.source import Column, Source
from mathcore.worked import Calculation, Notice

_MOST_ROWS = 100_000
FREQUENCY_NAME = re.compile(
    r"counts?|freq|frequenc(?:y|ies)|tally|anzahl|häufigkeit|effectifs?|frecuencia"
)
_LIKELY = re.compile(
    rf"(?:.* )?(?:{FREQUENCY_NAME.pattern})(?: .*)?|(?:n|num|number|no|total)(?: .*)?|f|cnt|"
    r"how many|weight|observed|quantity|qty|orders|cases|people|persons|students|pupils|patients|"
    r"customers|users|visitors|visits|passengers|respondents|responses|votes|units|tickets"
)


def check_for_counts(source: Source, rows: int, ask: bool = True) -> Calculation[None]:
    """For a whole table with no count column chosen. Only a name such as `count` is asked about."""
    source = source.with_letter_case("matters")
    numbers = [c for c in source.columns if c.kind == "number" and not (c.identifier or c.unit)]
    named = [
        c
        for each in (FREQUENCY_NAME, _LIKELY)
        for c in numbers
        if each.fullmatch(heading_key(c.name))
    ]
    if not (numbers and 1 < rows <= _MOST_ROWS):
        return
    column = (named or numbers)[0]
    others = [each for each in source.columns if each != column]
    keys = _keys(source, others, rows) if named else _crossed(source, others, rows)
    if not keys:
        return
    bad, total, gaps = count_total(source, column)
    if bad is not None or total <= rows - gaps:
        return
    name = quoted(column.name)
    measures = [each for each in others if each not in keys and not each.identifier]
    if ask and FREQUENCY_NAME.fullmatch(heading_key(column.name)) and len(measures) < 2:
        question = f"Does {name} say how many cases each row stands for? "
        question += f"Set count to {column.name}, or to {quoted(NO_COUNT)}."
        readings = {
            f"Yes: {total:,} cases": column.name,
            f"No: each of the {rows:,} rows counts once": NO_COUNT,
        }
        raise AmbiguityError.respelling("count", question, readings)
    yield Notice(
        f"Each row is counted once, but the table looks already tallied. If {name} says how many "
        f"cases a row stands for ({total:,} in all), choose it as the “Count column”, in the "
        "last section of the form."
    )


def _keys(source: Source, others: Sequence[Column], rows: int) -> Sequence[Column]:
    """The columns whose combinations a column named like a count would be counting."""
    plain = [each for each in others if not each.identifier]
    labels = [each for each in plain if each.kind != "number"]
    if not labels and len(others) <= 2:  # a category with one row looks like an identifier
        labels = [each for each in others if each.kind == "text"] or plain[:1]
    if labels and _each_once(source, labels, rows):
        return labels
    return _crossed(source, plain, rows, "number") if plain != labels else ()


def _crossed(source: Source, columns: Sequence[Column], rows: int, *kinds: str) -> Sequence[Column]:
    """The columns, if they are categories and most of their combinations occur, once each."""
    if len(columns) < 2 or any(c.identifier or not (c.order or c.kind in kinds) for c in columns):
        return ()
    sizes = [len(each.order) or queries.distinct(source, each, rows // 2) for each in columns]
    is_grid = max(sizes) < rows <= math.prod(n + 1 for n in sizes) and math.prod(sizes) <= 2 * rows
    return columns if is_grid and _each_once(source, columns, rows) else ()


def _each_once(source: Source, columns: Sequence[Column], rows: int) -> bool:
    if math.prod(len(each.order) + 1 if each.order else rows for each in columns) < rows:
        return False
    groups = queries.grouped(source, list(map(source.sql, columns))).subquery()
    return bool(source.fetch(sa.select(sa.func.max(groups.c.n)))[0][0] == 1)
