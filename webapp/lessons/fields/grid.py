"""Editable columns of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from mathcore.errors import InputError, counted
from mathcore.formatting.numbers import exact_text
from mathcore.params import REAL, Domain, Param
from mathcore.reading import parse_number, read_numbers
from mathcore.reading.typed.commas import CommaResolver
from mathcore.reading.typed.splitting import Line
from mathcore.reading.typed.table import TypedTable
from webapp.lessons.fields.base import Field, Query
from webapp.lessons.fields.paste import Paste, left_out, overlaid


@dataclass(frozen=True)
class GridField(Field):
    """In a URL each column is a list, or one value per cell."""

    widget = "grid"
    columns: Mapping[str, str] = field(default_factory=dict)  # name to heading
    start: Query = field(default_factory=dict)  # the cells of columns that the URL leaves out
    domain: Domain = REAL
    max_rows: int = 100

    @property
    def keys(self) -> Sequence[str]:
        return tuple(self.columns)

    @property
    def takes(self) -> str:
        return f"lists of up to {self.max_rows} entries, each {self.domain}"

    @property
    def boxes(self) -> Sequence[str]:
        return self.keys

    def cells(self, query: Query) -> list[tuple[str, ...]]:
        """The rows as typed. Empty ones stay, so that none moves under the cursor, and one ends."""
        columns = [self._column(name, query.get(name, self.start[name])) for name in self.columns]
        rows = list(zip_longest(*columns, fillvalue=""))
        if len(rows) > 2 * self.max_rows:
            rows = list(filter(_is_used, rows))[: self.max_rows + 1]
        return rows if rows and not _is_used(rows[-1]) else [*rows, ("",) * len(columns)]

    def pasted(self, paste: Paste, query: Query) -> tuple[Query, Sequence[str]]:
        """The new columns, and notices. A headed table in the first cell replaces every row."""
        table, left = paste.table(self.name), self.keys.index(paste.box)
        room = len(self.columns) - left
        is_whole = table.headings and table.width >= len(self.columns) and paste.place == left == 0
        table = self._fitted(table, room)
        if table.width > room:
            cause = f"The paste has {counted(table.width, 'column')}"
            raise InputError(self.name, f"{cause}, and there is room for {room} from that cell.")
        if paste.place + len(table.rows) > self.max_rows:
            raise InputError(self.name, f"Too many rows: the limit is {self.max_rows}.")
        rows = overlaid([] if is_whole else self.cells(query), table, paste.place, left)
        columns = zip(self.columns, zip(*rows, strict=True), strict=True)
        # The empty last row keeps a column of one cell from being read as a list.
        spare = [""] * _is_used(rows[-1])
        notices = [*table.notices, *left_out((), table.labels)]
        return {name: [*cells, *spare] for name, cells in columns}, notices

    def _fitted(self, table: TypedTable, room: int) -> TypedTable:
        """Columns go by their headings if those are the grid's, and a long list runs downwards."""
        headings = [heading.casefold() for heading in table.headings]
        if room == len(self.columns) and set(headings) >= set(self.columns):
            places = [headings.index(name) for name in self.columns]
        elif len(table.rows) == 1 and table.width > len(self.columns):
            return TypedTable(table.transposed().rows, notices=table.notices)
        elif table.width == room + 1 and table.is_numbered:
            places = list(range(1, table.width))
        else:
            return table.noting(*left_out(table.headings, ()))
        others = (place for place in range(table.width) if place not in places)
        notices = (f"Left out: column {place + 1} of the paste." for place in others)
        return replace(table, rows=[[row[j] for j in places] for row in table.rows]).noting(
            *notices
        )

    def _column(self, name: str, texts: Sequence[str]) -> Sequence[str]:
        try:
            return list(map(exact_text, read_numbers(texts[0], name))) if len(texts) == 1 else texts
        except InputError:
            return texts

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        notices = [
            f"{heading}: {notice}"
            for name, heading in self.columns.items()
            if len(query.get(name, ())) == 1
            for notice in read_numbers(query[name][0], name, limit=self.max_rows).notices
        ]
        return self.read(query), notices

    def read(self, query: Query) -> dict[str, list[Fraction]]:
        rows = {number: row for number, row in enumerate(self.cells(query), 1) if _is_used(row)}
        if len(rows) > self.max_rows:
            raise InputError(self.name, f"Too many rows: the limit is {self.max_rows}.")
        if not rows:
            raise InputError(self.name, "There are no rows. Fill in at least one.")
        columns = zip(self.columns, zip(*rows.values(), strict=True), strict=True)
        return {name: self._numbers(name, [*rows], cells) for name, cells in columns}

    def _numbers(self, name: str, rows: Sequence[int], cells: Sequence[str]) -> list[Fraction]:
        typed = [Line([cell.strip()], delimited=True) for cell in cells]
        lines, _ = CommaResolver(name, listed=True).settle(typed)
        numbers = []
        for row, line in zip(rows, lines, strict=True):
            try:
                numbers.append(self.parse(line.cells[0]))
            except InputError as error:
                message = f"{self.columns[name]}, row {row}: {error.message}"
                raise InputError(name, message) from None
        return numbers

    def parse(self, text: str) -> Fraction:
        if not text:
            raise InputError(self.name, "This is empty. Fill it in, or clear the whole row.")
        number = parse_number(text, self.name)
        Param(self.name, "", "This", self.domain).check(number)
        return number


def _is_used(row: Sequence[str]) -> bool:
    return bool("".join(row).strip())
