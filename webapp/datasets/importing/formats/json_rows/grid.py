"""The chosen table of a JSON file, with nested objects spread into columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import InputError, quoted, suggestion
from mathcore.reading.structure.layout import HEAD_ROWS
from mathcore.reading.structure.options import Options
from mathcore.wording import named
from webapp.datasets.importing.formats.grid import WholeColumn, WholeGrid, refusing
from webapp.datasets.importing.formats.json_rows import parsing, shapes

_TIME_NAME = re.compile(r"(?i)date|timestamp|(?:^|[ _.])(?:time|day|at|created|modified)$")
_DAY_MS, _LAST_MS = 86_400_000, 253_402_300_000_000
_LEAST_MS = 10**11  # 1973 in milliseconds, and the year 5138 in seconds


class JsonGrid(WholeGrid):
    has_missing_words = True

    def __init__(self, values: list[Any], options: Options) -> None:
        self.notices: list[str] = []
        self.names: list[str] = []
        self.columns = []
        self.pointed: dict[int, str] = {}
        found = self._chosen(values[0] if len(values) == 1 else values, options)
        if found.beside:
            self.notices.append(f"Left out: {named(found.beside)}, beside the lists.")
        self._is_named = found.shape != "arrays" or bool(found.names)
        with refusing(
            (UnicodeError, RecursionError), "This JSON has broken text or endless nesting."
        ):
            for name, cells in found.columns():
                self._add(name, cells)
            "".join([*self.names, *self.notices, *self.sheets]).encode()
        if not self.columns:
            raise InputError("file", "The rows of this JSON hold no numbers or text.")
        if not self._is_named:
            count = int(options.skip or 0) + HEAD_ROWS
            tops = (each.values[:count].fill_null("").to_pylist() for each in self.columns)
            self.head = list(zip(*tops, strict=True))

    @classmethod
    def of(cls, file: BinaryIO, options: Options) -> "JsonGrid | None":
        values = parsing.parse(file, options.encoding)
        return cls(values, options) if values else None

    @property
    def kinds(self) -> Sequence[str]:  # type: ignore[override]
        """Bare arrays are like lines of text, whose first may or may not hold the names."""
        return super().kinds if self._is_named else ()

    def _chosen(self, value: Any, options: Options) -> shapes.Found:
        tables = dict(shapes.tables_in(value, options.keys))
        if not tables and isinstance(value, dict) and value and [] not in value.values():
            tables = {"": shapes.Found("objects", [value], 1)}
        if not tables:
            raise InputError("file", _why_no_rows(value))
        if "" in tables:
            return tables[""]
        self.sheets = list(tables)
        if options.sheet and options.sheet not in tables:
            mend = suggestion(options.sheet, self.sheets)
            raise InputError(
                "sheet", f"This JSON has no rows under {quoted(options.sheet)}. {mend}"
            )
        path = options.sheet or max(tables, key=lambda each: tables[each].rows)
        self.used = {"sheet": path}
        if not options.sheet:
            others = [each for each in tables if each != path]
            more = f" The sheet option can choose {named(others, 'or')}." if others else ""
            self.notices.append(f"The rows are read from {quoted(path)}.{more}")
        return tables[path]

    def _add(self, name: str, cells: Sequence[Any]) -> None:
        types, notes, nested = set(map(type, cells)) - {type(None)}, [], []
        if dict in types:
            if not self._is_named:
                raise InputError("file", "This JSON has objects inside arrays that have no names.")
            nested = shapes.members([each if isinstance(each, dict) else {} for each in cells])
            cells = [None if isinstance(each, dict) else each for each in cells]
        if list in types:
            if not all(map(shapes.is_plain, _items(cells))):
                what = f"the column {quoted(name)}, which holds lists of lists or objects"
                self.notices.append(f"Left out: {what}.")
                return
            notes.append("The values of a list are joined by semicolons.")
        if types != {dict}:
            if bytes in types and (cell := _first_pointed(cells)):
                self.pointed[len(self.columns)] = cell
            if types & {list, bool}:
                cells = [None if each is None else shapes.as_text(each) for each in cells]
            shapes.check_size(len(cells), len(self.columns) + 1)
            self.names.append(name)
            self.columns.append(WholeColumn("", pa.array(cells, pa.string()), notes))
        for key, inner in nested:
            self._add(f"{name}.{key}", inner)

    def choose_types(self, types: Mapping[int, str]) -> None:
        for place, (name, column) in enumerate(zip(self.names, self.columns, strict=True)):
            if self._is_named and (chosen := types.get(place, "")) in ("", "date"):
                self.columns[place] = _as_times(column, name, asked=bool(chosen))


def _items(cells: Sequence[Any]) -> Iterator[Any]:
    return (item for each in cells if isinstance(each, list) for item in each)


def _first_pointed(cells: Sequence[Any]) -> str:
    """In a number of JSON, as against its text, a point is always a decimal point."""
    numbers = [each for each in cells if each.__class__ is bytes]
    return next(n for n in numbers if b"." in n).decode() if b"." in b"".join(numbers) else ""


def _as_times(column: WholeColumn, name: str, asked: bool) -> WholeColumn:
    """pandas and JavaScript write a date as the milliseconds since 1970, and others as seconds."""
    texts, whole = column.values, r"^-?[0-9]{1,15}$"
    if column.kind or (pc.max(pc.binary_length(texts)).as_py() or 0) < 9:
        return column
    if not all(
        pc.all(pc.match_substring_regex(t, whole), min_count=0).as_py() for t in (texts[:99], texts)
    ):
        return column
    counts = texts.cast(pa.int64())
    found = counts.drop_null().to_numpy()
    largest, in_days = np.abs(found).max(), not (found % _DAY_MS).any()
    in_ms = largest >= _LEAST_MS
    is_clear = in_ms and largest < 100 * _LEAST_MS and (in_days or _TIME_NAME.search(name))
    if not (asked or is_clear) or largest > _LAST_MS or found.min() < -_LAST_MS / 5:
        return column
    times = counts.cast(pa.timestamp("ms" if in_ms else "s"))
    note = f"Its numbers are read as {'milli' * bool(in_ms)}seconds since 1970, in UTC."
    note += " To keep them, import it as a number." * (not asked)
    values = times.cast(pa.date32()) if in_days else times
    return replace(column, kind="date", values=values, notes=[note])


def _why_no_rows(value: Any) -> str:
    kinds: dict[type, str] = {dict: "an object", list: "an array"}
    items = enumerate(value if isinstance(value, list) else (), 1)
    firsts: dict[str, int] = {}
    for number, each in items:
        if each is not None:
            firsts.setdefault(kinds.get(type(each), "a single value"), number)
    if len(firsts) < 2:
        return "This JSON holds no rows."
    one, other, *_ = (f"row {number:,} is {kind}" for kind, number in firsts.items())
    return f"In this JSON {one}, but {other}. Write every row in one way."
