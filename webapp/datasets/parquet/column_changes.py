"""Changes a stored table's columns, and says what that loses."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mathcore.columns.roles import HOLDS
from mathcore.errors import InputError, counted, quoted
from mathcore.reading.structure.layout import clean_name
from mathcore.reading.structure.options import join_list, split_list
from mathcore.reading.values.cells import MISSING_IN_TEXT
from webapp.datasets.importing import Column, Options, Question, Reader, Reading
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.column_types.conversion import check_order, ranked
from webapp.datasets.importing.file_import import MOST_UNFIT, ImportResult, RowSink
from webapp.datasets.importing.formats.grid import Grid, Prepare
from webapp.datasets.importing.missing_markers import (
    as_text,
    value_counts,
    with_missing,
    without_markers,
)
from webapp.datasets.importing.reader import Progress
from webapp.datasets.importing.replacing.differences import Difference, examples
from webapp.datasets.importing.replacing.recipe import STYLED, ColumnRecipe, Recipe
from webapp.datasets.sources import numbers_for
from webapp.db.models.tables import TableRecord

_BATCH_CELLS = 1_000_000


class _OneColumn(Grid):
    """A stored column as cells, for the reader to give another type."""

    def __init__(self, name: str, kind: str, chunks: Sequence[Any]) -> None:
        self.names, self.kinds, self._chunks = [name], [kind], chunks

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        return (prepare([as_text(chunk).fill_null("")]) for chunk in self._chunks)


class ColumnChanges:
    """`options` and `places`, which count from 1, go by the columns' present names."""

    def __init__(
        self, path: Path, table: TableRecord, options: Options, places: Mapping[str, int]
    ) -> None:
        self._path, self._table, self._options = path, table, options
        self._before = {each.name: each for each in table.reading.columns}
        self._kinds = {n: options.type.get(n) or c.kind for n, c in self._before.items()}
        self._kept = [name for name, kind in self._kinds.items() if kind != "skip"]
        if not self._kept:
            raise InputError("type", "Every column is left out. Keep at least one.")
        self._unmoved = list(self._kept)
        moved = sorted((name for name in self._kept if name in places), key=places.__getitem__)
        self._kept = [name for name in self._kept if name not in places]
        for name in moved:
            self._kept.insert(places[name] - 1, name)
        self._names = {n: clean_name(options.rename.get(n, "")) or n for n in self._before}
        ((name, uses),) = Counter(self._names[n].casefold() for n in self._kept).most_common(1)
        if uses > 1:
            raise InputError("rename", f"Two columns would be named {quoted(name)}. Change one.")
        self._markers = {name: split_list(options.missing.get(name, "")) for name in self._before}
        self._blanked: dict[str, Counter[str]] = defaultdict(Counter)
        self._unfit: dict[str, Counter[str]] = defaultdict(Counter)
        self._respelt: dict[str, str] = {}
        self._after = dict(self._before)
        self._questions: list[Question] = []

    def run(
        self,
        keep: RowSink,
        progress: Progress = lambda share, rows: None,
        most_batches: int | None = None,
    ) -> ImportResult:
        size = _BATCH_CELLS // len(self._before)
        rows = min(size * most_batches, self._table.rows) if most_batches else self._table.rows
        with pq.ParquetFile(self._path) as file:

            def batches(names: list[str]) -> Iterator[Any]:
                return islice(file.iter_batches(size, columns=names), most_batches)

            retyped = {}
            for name in self._kept:
                if self._kinds[name] != self._before[name].kind:
                    chunks = [self._marked(name, batch[0]) for batch in batches([name])]
                    retyped[name] = self._retyped(name, chunks)
                    progress(0, 0)
            keep(self._tables(batches(self._kept), retyped, progress))
        whole = rows == self._table.rows
        columns = [self._column(name, whole) for name in self._kept]
        old = Recipe.of(self._table)
        fates = {each.name: self._fate(each) for each in old.columns if each.is_stored}
        return ImportResult(
            Reading(columns, rows, self._table.reading.notices),
            self._recipe(old, fates),
            {name: fates[name] for name in self._before},
            list(self._differences(whole)),
            self._questions,
            whole,
        )

    def _marked(self, name: str, values: Any) -> Any:
        markers = self._markers[name]
        return without_markers(values, markers, self._blanked[name]) if markers else values

    def _retyped(self, name: str, chunks: Sequence[Any]) -> Any:
        """The whole column, since its type may turn on its last cell."""
        styles = Options(decimal=self._options.decimal, dates=self._options.dates)
        options = styles if self._before[name].kind == "text" else Options()
        cells = chunks
        if (codes := self._before[name].codes) and self._kinds[name] == "number":
            cells, options = [numbers_for(chunk, codes) for chunk in chunks], Options()
        reader = Reader(_OneColumn(name, self._kinds[name], cells), options)
        values = reader.run(pa.concat_tables)[0]
        self._questions += reader.questions
        self._after[name] = reader.reading.columns[0].in_role(self._before[name].role)
        before, after = pa.chunked_array(map(as_text, chunks)), as_text(values)
        self._unfit[name].update(value_counts(before.filter(after.is_null()).drop_null()))
        respelt = pa.table([before, after], ["was", "is"]).filter(pc.not_equal(before, after))
        for cell in respelt[:1].to_pylist():
            example = f"{quoted(cell['was'])} becomes {quoted(cell['is'])}"
            self._respelt[name] = f"{counted(len(respelt), 'cell')}: {example}"
        return values

    def _tables(
        self, batches: Iterator[Any], retyped: Mapping[str, Any], progress: Progress
    ) -> Iterator[Any]:
        rows = 0
        for batch in batches:
            columns = {
                name: retyped[name][rows : rows + len(batch)] if name in retyped else batch[name]
                for name in self._kept
            }
            yield pa.table({self._names[n]: self._marked(n, v) for n, v in columns.items()})
            rows += len(batch)
            progress(rows / self._table.rows, rows)

    def _column(self, name: str, whole: bool) -> Column:
        was, column = self._before[name], self._after[name]
        missing = was.missing + self._blanked[name].total() + self._unfit[name].total()
        if column is not was:  # what was said of its old type no longer holds
            kept = [note for note in was.notes if " is read as missing" in note]
            column = replace(column, notes=(*kept, *column.notes), label=was.label)
        column = replace(with_missing(column, self._blanked[name]), missing=missing)
        order = split_list(self._options.order.get(name, ""))
        if whole:
            check_order(name, order, column.categories)
        column = ranked(column, order).in_role(self._options.role.get(name, ""))
        return replace(column, name=self._names[name])

    def _fate(self, old: ColumnRecipe) -> ColumnRecipe:
        name, kind = old.name, self._kinds[old.name]
        chosen = self._options.of_column(name)
        choices = dict(old.choices)
        choices |= {k: text for k, text in chosen.items() if k in ("type", "order", "role")}
        if kind != "text":
            choices.pop("order", "")
        adds = old.adds
        if self._markers[name]:
            choices["missing"] = join_list(
                [*split_list(choices.get("missing", "")), *self._markers[name]]
            )
            spared = MISSING_IN_TEXT & {*self._after[name].categories} - {*self._markers[name]}
            adds |= "missing" not in old.choices and not spared
        if kind != old.kind:
            old = replace(old, units=list(filter(None, [self._after[name].unit])))
        unfit = [*old.unfit, *(text[:100] for text in self._unfit[name])][:MOST_UNFIT]
        return replace(
            old, name=self._names[name], kind=kind, choices=choices, adds=adds, unfit=unfit
        )

    def _recipe(self, old: Recipe, fates: Mapping[str, ColumnRecipe]) -> Recipe:
        taken = {each.name.casefold() for each in fates.values() if each.is_stored}
        columns = [fates[each.name] if each.is_stored else each for each in old.columns]
        for place, each in enumerate(columns):
            if not each.is_stored and each.name.casefold() in taken:
                columns[place] = replace(each, name=f"{each.name} (left out)")
        answers = {name: text for name in STYLED if (text := getattr(self._options, name))}
        return replace(old, chosen={**old.chosen, **answers}, columns=columns)

    def _differences(self, whole: bool) -> Iterator[Difference]:
        for name, was in self._before.items():
            label, kind = quoted(name), self._kinds[name]
            if kind == "skip":
                cells = counted(self._table.rows - was.missing, "cell")
                yield Difference(f"{label} is removed, with its {cells}.", "type")
                continue
            if self._names[name] != name:
                yield Difference(f"{label} is renamed {quoted(self._names[name])}.")
            if kind != was.kind:
                yield Difference(f"{label} will hold {HOLDS[kind]}, not {HOLDS[was.kind]}.")
            if lost := self._blanked[name] + self._unfit[name]:
                cells = counted(lost.total(), "cell")
                yield Difference(f"{label} loses {cells}: {examples(list(lost))}.", "missing")
            if self._markers[name] and whole and not self._blanked[name]:
                text = f"No cell of {label} is {examples(self._markers[name])} now."
                yield Difference(f"{text} In a newer file such a cell will be missing.")
            if name in self._respelt:
                yield Difference(f"{label} loses the spelling of {self._respelt[name]}.", "type")
            if name in self._options.order:
                yield Difference(f"The categories of {label} are put in the order given.")
            if role := self._options.role.get(name):
                yield Difference(f"{label} is taken as {'an ' * (role != 'data')}{role}.")
        if self._kept != self._unmoved:
            names = [self._names[name] for name in self._kept]
            yield Difference(f"The columns are put in a new order: {examples(names)}.")
