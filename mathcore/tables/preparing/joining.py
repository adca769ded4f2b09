"""The step that joins another table, and finds the rows that have no partner or several."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.columns.roles import HOLDS
from mathcore.errors import InputError, counted, quoted
from mathcore.grammar.column_formulas import unquoted
from mathcore.tables import queries
from mathcore.tables.categories import MISSING, Key, display_value, label
from mathcore.tables.preparing.formulas import NO, YES, refusal
from mathcore.tables.preparing.reshaping import MAX_ROWS, pieces
from mathcore.tables.preparing.view import Part, Report, View, free_name
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, Expression, bound, integer_literal
from mathcore.wording import listed, named
from mathcore.worked import Table

Opener = Callable[[str], tuple[Source, str]]  # gives a table, and what to call it
_MOST_LISTED = 200


class _Keys(NamedTuple):
    """Some values of the keys, each with its count of rows; and the totals of all such."""

    first: list[tuple[Key, int]]
    values: int
    rows: int

    def __str__(self) -> str:
        return listed([quoted(label(key)) for key, _ in self.first[:3]], total=self.values)

    def table(self, columns: Sequence[Column]) -> Table:
        rows = [[*map(display_value, key), n] for key, n in self.first]
        return Table([*(column.name for column in columns), "Rows"], rows)


def join(view: View, text: str, tables: Opener, inner: bool = False) -> tuple[View, Report]:
    """`prices on item = code`. Unless `inner`, a row with no partner stays, with gaps."""
    if not (typed := re.fullmatch(r"(?is)(.+?)\s+(?:on|by|using)\s+(.+)", text)):
        raise refusal("Name the table and the column to match, as in join prices on item.")
    partner, name = tables(unquoted(typed[1]))
    other = View.of(partner)
    ours, theirs = _keys(view.source, other.source, name, typed[2])
    left, right = _grouped(view.source, ours, "ours"), _grouped(other.source, theirs, "theirs")
    same = sa.and_(*(a == b for a, b in zip(left.c[:-1], right.c[:-1], strict=True)))
    made = sa.select(sa.func.sum(left.c.n * right.c.n), sa.func.sum(left.c.n))
    pairs, matched = (int(n or 0) for n in view.base.fetch(made.join_from(left, right, same))[0])
    alone = _found(view.base, left, left.outerjoin(right, same), right.c.n.is_(None))
    unused = _found(view.base, right, right.outerjoin(left, same), left.c.n.is_(None))
    repeated = _found(view.base, right, right.join(left, same), right.c.n > integer_literal(1))
    if not pairs:
        cause = f"No row finds a partner in {quoted(name)}"
        raise refusal(f"{cause}. This table has {alone or 'none'}, and that one has {unused}.")
    if pairs > max(MAX_ROWS, matched):
        cause = f"Keys repeat in {quoted(name)}, so this would make {pairs:,} rows"
        raise refusal(f"{cause}, and the limit is {MAX_ROWS:,}.")

    joined, added = _joined(view.numbered(), other.numbered(), name, ours, theirs, inner)
    fate = "left out" if inner else "kept, with gaps"
    notices = [
        f"No partner in {quoted(name)} was found for {alone.rows:,} of the "
        f"{counted(matched + alone.rows, 'row')} ({fate}): {alone}." * bool(alone.rows),
        f"Keys repeat in {quoted(name)}: {repeated}. A row is repeated for each of its partners, "
        f"which adds {counted(pairs - matched, 'row')}." * bool(repeated.rows),
    ]
    outcome = f"Finds a partner for {matched:,} of {counted(matched + alone.rows, 'row')}"
    outcome += f", and adds {named(added)}." if added else "."
    outcome += f" Rows of {quoted(name)} that are not used: {unused.rows:,}." * bool(unused.rows)
    lists = {
        f"Rows with no partner in {name}": alone.table(ours),
        f"Keys that repeat in {name}": repeated.table(theirs),
        f"Rows of {name} that are not used": unused.table(theirs),
    }
    found = {
        title + f" (the first {_MOST_LISTED} keys)" * (len(table.rows) == _MOST_LISTED): table
        for title, table in lists.items()
        if table.rows
    }
    return joined, Report(outcome, added, list(filter(None, notices)), tables=found)


def _keys(ours: Source, theirs: Source, name: str, text: str) -> tuple[list[Column], list[Column]]:
    pairs = []
    for pair in pieces(text, r",|\sand\s"):
        sides = pieces(pair, "==?")
        a = ours.column(unquoted(sides[0]), "")
        try:
            b = theirs.column(unquoted("=".join(sides[1:]) or sides[0]), "")
        except InputError as error:
            raise refusal(f"In {quoted(name)}: {error.message}") from None
        kinds = [
            "times" if isinstance(source.cell(column).type, sa.DateTime) else HOLDS[column.kind]
            for source, column in ((ours, a), (theirs, b))
        ]
        if kinds[0] != kinds[1]:
            cause = f"{quoted(a.name)} holds {kinds[0]}, and {quoted(b.name)} of {quoted(name)}"
            raise refusal(f"{cause} holds {kinds[1]}, so they cannot match.")
        pairs.append((a, b))
    return [a for a, _ in pairs], [b for _, b in pairs]


def _grouped(source: Source, columns: Sequence[Column], name: str) -> sa.Subquery:
    return queries.grouped(source, list(map(source.cell, columns))).subquery(name)


def _found(source: Source, groups: sa.Subquery, both: sa.Join, test: Clause) -> _Keys:
    totals = sa.select(sa.func.count(), sa.func.sum(groups.c.n)).select_from(both).where(test)
    values, rows = source.fetch(totals)[0]
    order = source.nulls_last(groups.c[:-1])
    first = sa.select(*groups.c).select_from(both).where(test).order_by(*order).limit(_MOST_LISTED)
    found = source.fetch(first) if values else []
    keys = [(tuple(MISSING if x is None else x for x in key), int(n)) for *key, n in found]
    return _Keys(keys, values, int(rows or 0))


def _joined(
    view: View, other: View, name: str, ours: list[Column], theirs: list[Column], inner: bool
) -> tuple[View, list[str]]:
    statement = other.statement
    if view.base.connection.dialect.name in ("sqlite", "mariadb"):
        # With a limit they store these rows and index them, and do not compare every pair.
        statement = statement.limit(integer_literal(2**62))
    rows = statement.subquery(f"joined_{len(view.order)}")
    cells: dict[Expression, Expression] = dict(zip(other.source.selectable.c, rows.c, strict=True))
    keys = [cells[other.source.cell(column)] for column in theirs]
    same = sa.and_(*(view.part(a).sql == b for a, b in zip(ours, keys, strict=True)))
    names, parts = list(view.source.names), list(view.parts)
    suffix = re.sub(r"\W+", "_", name)

    def add(column: Column, wanted: str, sql: Expression) -> None:
        names.append(free_name(wanted, names))
        parts.append(Part(replace(column, name=names[-1]), sql))

    for column in (each for each in other.source.columns if each not in theirs):
        is_taken = free_name(column.name, names) != column.name
        # A label of the other table's rows may well be a category of these.
        plain = replace(column, identifier=column.identifier and column.settled)
        add(plain, column.name + f"_{suffix}" * is_taken, cells[other.source.cell(column)])
    if not inner:
        found = sa.case((keys[0].is_(None), bound(NO)), else_=bound(YES))
        add(Column("", "text", (NO, YES)), f"in_{suffix}", view.base.as_text(found))
    order = *view.order, *(cells[key] for key in other.source.row_order)
    table = view.table.join(rows, same, isouter=not inner)
    joined = replace(view, table=table, parts=tuple(parts), order=order)
    return joined.recounted(), names[len(view.parts) :]
