"""Editable columns of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from mathcore.errors import InputError
from mathcore.formatting.numbers import exact_text
from mathcore.params import REAL, Domain, Param
from mathcore.reading import parse_number, read_numbers
from mathcore.reading.typed.commas import CommaResolver
from mathcore.reading.typed.splitting import Line
from webapp.lessons.fields.base import Field, Query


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

    def cells(self, query: Query) -> list[tuple[str, ...]]:
        """The rows as typed, without the empty ones."""
        columns = [self._column(name, query.get(name, self.start[name])) for name in self.columns]
        rows = zip_longest(*columns, fillvalue="")
        return [row for row in rows if "".join(row).strip()][: self.max_rows + 1]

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
        rows = self.cells(query)
        if len(rows) > self.max_rows:
            raise InputError(self.name, f"Too many rows: the limit is {self.max_rows}.")
        if not rows:
            raise InputError(self.name, "There are no rows. Fill in at least one.")
        columns = zip(self.columns, zip(*rows, strict=True), strict=True)
        return {name: self._numbers(name, cells) for name, cells in columns}

    def _numbers(self, name: str, cells: Sequence[str]) -> list[Fraction]:
        lines = [Line([cell.strip()], delimited=True) for cell in cells]
        numbers = []
        for row, line in enumerate(CommaResolver(name, listed=True).settle(lines)[0], 1):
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
