"""Reads a file of any format into typed columns, a batch at a time."""

import io
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import InputError, counted, quoted
from mathcore.reading.structure.layout import clean_name, distinct_names, quoted_row
from mathcore.reading.structure.options import PER_COLUMN, AmbiguousFileError, Options, split_list
from mathcore.reading.structure.subtotals import Subtotals, find_subtotals
from mathcore.reading.structure.summary_rows import FOOT_ROWS, find_footer
from webapp.datasets.importing.column_types.arrow_text import Mask, as_mask
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.column_types.conversion import Converter, check_order, ranked
from webapp.datasets.importing.column_types.type_inference import TypeEvidence, TypeInference
from webapp.datasets.importing.formats.delimited_text import TextGrid
from webapp.datasets.importing.formats.exported_csv import ExportedCsvGrid
from webapp.datasets.importing.formats.grid import Batch, Grid
from webapp.datasets.importing.formats.json_rows.grid import JsonGrid
from webapp.datasets.importing.formats.parquet import ParquetGrid
from webapp.datasets.importing.formats.statistical.grid import StatisticalGrid
from webapp.datasets.importing.formats.workbook import WorkbookGrid
from webapp.datasets.importing.subtotals import block_of, may_hold_subtotals
from webapp.db.models.columns import Column, Reading

Kept = TypeVar("Kept")
Progress = Callable[[float, int], None]  # the share of the file, and the rows, read so far

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_STARTS = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed with gzip",
    b"SQLite format": "an SQLite database",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
    b"<?xml": "XML",
    b"**COMPRESSED**": "a file from SAS’s PROC CPORT, which only SAS reads",
    bytes(12) + b"\xc2\xea\x81\x63": "a SAS catalogue, which holds formats and no rows",
    b"\x1c" + bytes(7) + b"ENCRYPTE": "an SPSS file that is locked with a password",
}
_FORMATS = "CSV, TSV, text, JSON, XLSX, ODS, Parquet, or a data file of SPSS, Stata or SAS"


def open_grid(file: BinaryIO, options: Options) -> Grid:
    """The file's format is told by its first bytes, since names often lie."""
    file.seek(0)
    start = file.read(16)
    if start.startswith(_WORKBOOK_STARTS):
        return WorkbookGrid(file, options)
    if start.startswith(b"PAR1\x15"):
        return ParquetGrid(file)
    for signature, what in _OTHER_STARTS.items():
        if start.lower().startswith(signature.lower()):
            raise InputError("file", f"This is {what}. Use {_FORMATS}.")
    grid = StatisticalGrid.of(file, options) or JsonGrid.of(file, options)
    return grid or ExportedCsvGrid.of(file) or TextGrid(file, options)


class _MayHoldSubtotalsError(Exception):
    """Ends a first pass, since such rows must be left out before any type is decided."""


class Reader:
    """One reading of one grid. Afterwards `reading` and `questions` say how it went."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options = grid, options
        self.layout = grid.layout(options)
        self.found_names = names = distinct_names(self.layout.names)
        chosen = {option: options.by_position(option, names) for option in PER_COLUMN}
        renamed = [clean_name(chosen["rename"].get(at, "")) or n for at, n in enumerate(names)]
        self.names, self._chosen = distinct_names(renamed), chosen
        grid.choose_types(chosen["type"])
        # None until the table has been searched for them.
        self._subtotals = Subtotals() if grid.kinds or options.footer == "keep" else None
        self._begin()

    def _begin(self) -> None:
        kinds, missing = self.grid.kinds, self._chosen["missing"]
        self.profiles = list(map(TypeEvidence, self.names, map(bool, self.layout.names)))
        for place, profile in enumerate(self.profiles):
            profile.kind = self._chosen["type"].get(place) or (kinds[place] if kinds else "")
            profile.if_empty = "number" if kinds else "text"
            if place in missing or (kinds and not self.grid.has_missing_words):
                profile.missing = frozenset(["", *split_list(missing.get(place, ""))])
        self._converters: list[Converter] = []
        self._paused = False  # whether a decision changed after converting began

    def run(
        self,
        keep: Callable[[Iterator[Any]], Kept],
        progress: Progress = lambda share, rows: None,
        most_batches: int | None = None,
    ) -> Kept:
        """Hands `keep` the rows as Arrow tables.

        Types are decided on every cell. The first batch usually foretells them, so converting
        starts at once; if a later cell changes a decision, `keep` is called again from the top.
        """
        self._progress, self._most_batches = progress, most_batches
        try:
            kept = keep(self._first_pass())
        except _MayHoldSubtotalsError:
            self._subtotals = find_subtotals(map(block_of, self._batches()), len(self.names))
            self._begin()
            kept = keep(self._first_pass())
        if self._paused:
            self._converters = list(map(Converter, self.plans))
            kept = keep(map(self._converted, self._batches()))
        self.reading, self.questions = self._describe(), list(self._inference.questions.values())
        return kept

    def _first_pass(self) -> Iterator[Any]:
        delimiter = "comma" if self.grid.kinds else self.grid.used.get("delimiter", "")
        with closing(self._batches()) as batches:
            for batch in batches:
                for place, cell in self.grid.pointed.items():
                    self.profiles[place].numbers.proof.setdefault("point", cell)
                for profile, cells in zip(self.profiles, batch, strict=True):
                    profile.add(cells)
                # Free text that has shown no subtotal's label so far is not searched again.
                varied = {at for at, each in enumerate(self._converters) if each.varied}
                worded = {at for at, each in enumerate(self.profiles) if each.has_words} - varied
                if self._subtotals is None and may_hold_subtotals(batch, sorted(worded)):
                    raise _MayHoldSubtotalsError
                self._inference = TypeInference(self.profiles, self.options, delimiter)
                self.plans = self._inference.plans
                self._converters = self._converters or list(map(Converter, self.plans))
                self._paused |= [converter.plan for converter in self._converters] != self.plans
                if not self._paused:
                    yield self._converted(batch)
        if not self._converters:
            mend = "If that row is data, set the header option to no."
            raise InputError("header", f"There are column names but no rows under them. {mend}")

    def _stored(self) -> dict[int, str]:
        return {at: name for at, name in enumerate(self.names) if self.plans[at].kind != "skip"}

    def _converted(self, batch: Sequence[Cells]) -> Any:
        columns = {
            name: self._converters[at].convert(batch[at], self.profiles[at].plain_type)
            for at, name in self._stored().items()
        }
        if not columns:
            raise InputError("type", "Every column is left out. Keep at least one.")
        return pa.table(columns)

    def _batches(self) -> Generator[list[Cells]]:
        self._rows = passed = 0
        self._dropped: Counter[str] = Counter()
        unwanted = {} if self.grid.kinds else {"empty row": [""] * len(self.names)}
        if unwanted and self.layout.header and len(self.names) > 1:
            unwanted["repeated header row"] = self.layout.names  # as in files joined end to end
        self._foot: list[str] = []
        self.cut_short = False
        for number, batch in enumerate(self._without_footer()):
            if self._most_batches and number >= self._most_batches and self._rows:
                self.cut_short = True
                return
            for what, row in unwanted.items():
                if (found := _rows_like(batch, row)) is not None:
                    self._dropped[what] += int(found.sum())
                    batch = self._without(batch, found)
            if self._subtotals and self._subtotals.rows:
                rows = np.arange(passed, passed := passed + len(batch[0]))
                batch = self._without(batch, np.isin(rows, self._subtotals.rows))
            if len(batch[0]):
                self._rows += len(batch[0])
                yield batch
            self._progress(self.grid.done, self._rows)

    def _prepared(self, batch: Batch) -> list[Cells]:
        return list(map(TypeEvidence.prepare, self.profiles, batch))

    def _without(self, batch: Sequence[Cells], rows: Mask) -> list[Cells]:
        return self._prepared([cells.texts.filter(~rows) for cells in batch])

    def _without_footer(self) -> Iterator[list[Cells]]:
        held: list[Cells] = []
        for batch in self.grid.batches(self.layout.start, len(self.names), self._prepared):
            if held and len(batch[0]) < 2 * FOOT_ROWS:
                pairs = zip(held, batch, strict=True)
                batch = self._prepared([pa.concat_arrays([a.texts, b.texts]) for a, b in pairs])
            elif held:
                yield held
            held = batch
        if held and self.options.footer != "keep" and not self.grid.kinds:
            texts = [cells.texts for cells in held]
            filled = [as_mask(pc.not_equal(pc.utf8_trim_whitespace(each), "")) for each in texts]
            end = int(np.flatnonzero(np.any(filled, axis=0)).max(initial=-1)) + 1
            rows = _rows_of(texts, end, max(end - FOOT_ROWS, 0))
            count, self._foot = find_footer(rows, partial(_rows_of, texts, end), self.names)
            if self.options.footer == "last" and rows:
                count, self._foot = 1, [f"Left out: the last row, {quoted_row(rows[-1])}."]
            if end - count < len(held[0]):
                held = self._prepared([column[: end - count] for column in texts])
        if held:
            yield held

    def _column(self, place: int, names: Sequence[str]) -> Column:
        profile, converter = self.profiles[place], self._converters[place]
        order = split_list(self._chosen["order"].get(place, ""))
        if not self.cut_short:
            check_order(profile.name, order, converter.seen)
        notes = profile.notes(converter.plan, converter.nulls)
        notes += self.grid.notes.get(place, ())
        if isinstance(self.grid, WorkbookGrid) and profile.markers[""] == self._rows:
            notes.append("It is empty. If it holds formulas, save the workbook again.")
        unit = max(profile.numbers.units, default="") * (converter.plan.kind == "number")
        order = order or list(self.grid.orders[place] if place in self.grid.rankings else ())
        stored = () if order else self.grid.orders.get(place, ())
        column = ranked(converter.column(profile.name, names, notes, stored, unit), order)
        codes = self.grid.codes.get(place, {})
        is_coded = codes.keys() >= {*column.categories}
        codes = {label: codes[label] for label in column.categories if is_coded}
        column = replace(column, label=self.grid.labels.get(place, ""), codes=codes)
        return column.in_role(self._chosen["role"].get(place, ""))

    def _describe(self) -> Reading:
        stored = self._stored()
        columns = [self._column(place, [*stored.values()]) for place in stored]
        notices = [*self.grid.notices, *self.layout.notices]
        notices += (f"Left out: {counted(n, what)}." for what, n in sorted(self._dropped.items()))
        notices += self._subtotals.notices if self._subtotals else ()
        numbers = [each for each in self._converters if each.plan.kind == "number"]
        may_end_in_total = not (self.options.footer or self.grid.kinds) and self._rows > 3
        is_sum = numbers and all(each.ends_in_total for each in numbers) and len(columns) > 1
        is_mean = len(numbers) == len(columns) > 1 and all(each.ends_in_mean for each in numbers)
        if may_end_in_total and (is_sum or is_mean):
            mend = "It counts as data, unless the footer option leaves it out."
            what = "sum" if is_sum else "mean"
            notices.append(f"The last row equals the {what} of the rows above it. {mend}")
        for given, name in zip(self.layout.names, self.found_names, strict=True):
            if given and given != name:
                notices.append(f"A second column named {quoted(given)} is called {quoted(name)}.")
        notices += (*self._foot, *self._inference.notices.values())
        return Reading(columns, self._rows, tuple(notices))

    @property
    def used(self) -> Mapping[str, str]:
        """The options that apply to this format, as chosen or as found."""
        if self.grid.kinds:
            return self.grid.used
        header = "yes" if self.layout.header else "no"
        return {**self.grid.used, "skip": str(self.layout.skip), "header": header}


def _rows_of(batch: Batch, end: int, start: int = 0) -> list[tuple[str, ...]]:
    return list(zip(*(column[start:end].to_pylist() for column in batch), strict=True))


def _rows_like(batch: Sequence[Cells], row: Sequence[str]) -> Any:
    """Which rows are the same as this one, or None if there are none."""
    found: Any = np.True_
    for cells, text in zip(batch, row, strict=True):
        same = pc.equal(cells.values, text)
        if not same.true_count:
            return None
        found = found & as_mask(cells.by_row(same))
    return found if found.any() else None


def read_bytes(data: bytes, options: Options | None = None) -> tuple[Reading, Any]:
    """A small file or a paste as an Arrow table, or AmbiguousFileError if it is in doubt."""
    options = options or Options()
    reader = Reader(open_grid(io.BytesIO(data), options), options)
    table = reader.run(pa.concat_tables)
    if reader.questions:
        raise AmbiguousFileError(*reader.questions)
    return reader.reading, table
