"""Reads a file as a table to be stored, perhaps in place of one whose recipe it follows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import quoted
from mathcore.reading.structure.options import LABELS, split_list
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, MISSING_IN_TEXT
from webapp.datasets.importing import Options, Question, Reader, Reading
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.column_types.conversion import ranked
from webapp.datasets.importing.formats.grid import Grid, WholeGrid
from webapp.datasets.importing.missing_markers import (
    as_text,
    is_marker,
    marker_variants,
    value_counts,
    with_missing,
    without_markers,
)
from webapp.datasets.importing.reader import Progress, open_grid
from webapp.datasets.importing.replacing.differences import Difference, FileEvidence, compare
from webapp.datasets.importing.replacing.recipe import STYLED, ColumnRecipe, Recipe
from webapp.datasets.importing.replacing.recipe_matching import (
    ANSWERED,
    headings_of,
    outline,
    with_old_answers,
)
from webapp.db.models.tables import TableRecord

RowSink = Callable[[Iterator[Any]], object]  # takes the rows as Arrow tables, perhaps twice over
MOST_UNFIT = 50


@dataclass(frozen=True)
class ImportResult:
    """What a file, or a change to a table's columns, comes to."""

    reading: Reading
    recipe: Recipe
    fates: Mapping[str, ColumnRecipe]  # by each column's heading or former name
    differences: Sequence[Difference] = ()  # from the table that it replaces
    questions: Sequence[Question] = ()
    whole: bool = True
    # Columns whose type is not the one that the first batch gave, and a sentence on why.
    surprises: Mapping[str, str] = field(default_factory=dict)


def import_file(
    file: BinaryIO,
    options: Options,
    table: TableRecord | None,
    keep: RowSink,
    progress: Progress = lambda share, rows: None,
    most_batches: int | None = None,
    opened: Callable[[Grid], None] = lambda grid: None,
) -> ImportResult:
    """`options` go by name, and those for columns that the file lacks are passed over."""
    old = Recipe.of(table) if table else None

    def attempt(options: Options) -> ImportResult:
        opened(grid := open_grid(file, options))
        return _Import(grid, options, table, old).outcome(keep, progress, most_batches)

    return with_old_answers(attempt, options, old)


class _Import(Reader):
    """A reader that also gathers what a recipe and a comparison need."""

    def __init__(
        self, grid: Grid, options: Options, table: TableRecord | None, old: Recipe | None
    ) -> None:
        headings = headings_of(grid, options)
        self._asked, self._table, self._old = options.only(headings), table, old
        self._pairs = old.paired(headings, options.rename) if old else {}
        # An old order may list categories that this file lacks.
        orders = {h: text for h, text in self._asked.order.items() if not self._kept(h, "order")}
        super().__init__(grid, replace(self._asked, order=orders))
        self._first_kinds: list[str] = []

    def _begin(self) -> None:
        super()._begin()
        has_words = self.grid.has_missing_words or not self.grid.kinds
        for heading, profile in zip(self.found_names, self.profiles, strict=True):
            if self._kept(heading, "missing") and profile.missing and has_words:
                # Among numbers, a first NA cannot be a value.
                if self._pairs[heading].kind != "text":
                    profile.missing |= MISSING_IN_NUMBERS
                elif self._pairs[heading].adds:
                    profile.missing |= MISSING_IN_TEXT

    def _kept(self, heading: str, option: str) -> bool:
        """Whether this choice is the one that the table remembers."""
        before = self._pairs[heading].choices.get(option) if heading in self._pairs else None
        return before is not None and before == self._asked.of_column(heading).get(option)

    def outcome(self, keep: RowSink, progress: Progress, most_batches: int | None) -> ImportResult:
        self.run(lambda tables: keep(self._finished(tables)), progress, most_batches)
        fates = {heading: self._fate(place) for place, heading in enumerate(self.found_names)}
        described = {each.name: each for each in self.reading.columns}
        for heading, fate in fates.items():
            if fate.is_stored:
                column = with_missing(described[fate.name], self._blanked[heading])
                described[fate.name] = ranked(column, split_list(fate.choices.get("order", "")))
        reading = replace(self.reading, columns=[described[n] for n in self._arranged(described)])
        if self._table and self.options.sheet and (sheets := len(self.grid.sheets)) > 1:
            notice = f"Of {sheets} sheets, {quoted(self.options.sheet)} is read."
            reading = replace(reading, notices=[notice, *reading.notices])
        recipe, differences = self._recipe(fates), []
        if self._table and self._old:
            found = self._unfit, self._suspects, self._respelt, self._inference.doubts
            evidence = FileEvidence(fates, self._pairs, *found)
            differences = compare(self._table.reading, self._old, reading, recipe, evidence)
        whole, surprises = not self.cut_short, dict(self._surprises())
        return ImportResult(reading, recipe, fates, differences, self.questions, whole, surprises)

    def _arranged(self, names: Iterable[str]) -> list[str]:
        """The table's columns keep their order, and new ones follow."""
        before = self._table.reading.columns if self._table else ()
        ranks = {column.name: rank for rank, column in enumerate(before)}
        formerly = {heading: each.name for heading, each in self._pairs.items()}
        headings = dict(zip(self.names, self.found_names, strict=True))
        return sorted(names, key=lambda n: ranks.get(formerly.get(headings[n], ""), len(ranks)))

    def _finished(self, tables: Iterator[Any]) -> Iterator[Any]:
        self._blanked: dict[str, Counter[str]] = defaultdict(Counter)
        self._unfit: dict[str, Counter[str]] = defaultdict(Counter)
        self._suspects: dict[str, str] = {}
        self._respelt: dict[str, set[str]] = defaultdict(set)
        self._first_cells: dict[str, str] = {}
        others = self._old.columns if self._old else ()
        markers = {m for each in others for m in split_list(each.choices.get("missing", ""))}
        rows = 0
        for table in tables:
            self._first_kinds = self._first_kinds or [plan.kind for plan in self.plans]
            columns = dict(zip(table.column_names, table.columns, strict=True))
            for place, (heading, name) in enumerate(zip(self.found_names, self.names, strict=True)):
                if (values := columns.get(name)) is None:
                    continue
                plan, own = self.plans[place], split_list(self._asked.missing.get(heading, ""))
                if own and plan.kind != "text":
                    columns[name] = without_markers(values, own, self._blanked[heading], plan.style)
                elif own and heading in self._pairs:
                    self._respelt[heading].update(marker_variants(values, own))
                elif markers and not own and heading not in self._pairs:
                    for value in value_counts(values.filter(is_marker(values, markers))):
                        self._suspects.setdefault(heading, value)
                if plan.kind != self._first_kinds[place] and values.null_count < len(values):
                    row = pc.index(values.is_valid(), True).as_py()
                    cell = quoted(as_text(values)[row].as_py())
                    self._first_cells.setdefault(heading, f"{cell} in data row {rows + row + 1:,}")
            rows += len(table)
            yield pa.table({name: columns[name] for name in self._arranged(columns)})

    def _converted(self, batch: Sequence[Cells]) -> Any:
        table = super()._converted(batch)
        columns = zip(self.found_names, self.names, self.plans, batch, strict=True)
        for heading, name, plan, cells in columns:
            if self._asked.type.get(heading) in ("number", "date") and table[name].null_count:
                present = cells.by_row(pa.array(cells.present(plan.missing)))
                lost = cells.texts.filter(pc.and_(present, table[name].is_null()))
                if len(self._unfit[heading]) <= MOST_UNFIT:
                    self._unfit[heading].update(value_counts(lost))
        return table

    def _fate(self, place: int) -> ColumnRecipe:
        heading, profile = self.found_names[place], self.profiles[place]
        before, kind = self._pairs.get(heading), self.plans[place].kind
        choices = {k: v for k, v in self._asked.of_column(heading).items() if k != "rename"}
        if kind == "text" and not profile.kind and profile.obstacle().endswith("looks like a code"):
            choices["type"] = "text"  # the next file may happen to have no leading zero
        proof = profile.dates.proof if kind == "date" else profile.numbers.proof
        unfit = [*(before.unfit if before else ()), *(t[:100] for t in self._unfit[heading])]
        return ColumnRecipe(
            list(dict.fromkeys([heading, *(before.headings[:3] if before else ())])),
            self.names[place],
            kind,
            choices,
            adds=bool(before and before.adds and self._kept(heading, "missing")),
            style=next(iter(proof)) if len(proof) == 1 and kind != "text" else "",
            units=profile.numbers.units if kind == "number" else [],
            unfit=list(islice(dict.fromkeys(unfit), MOST_UNFIT)),
        )

    def _recipe(self, fates: Mapping[str, ColumnRecipe]) -> Recipe:
        chosen = {name: text for name in LABELS if (text := getattr(self._asked, name))}
        found, columns = dict(self.used), list(fates.values())
        for option, kind in STYLED.items():
            styles = {each.style for each in columns if each.kind == kind} - {""}
            is_answered = option in self._inference.doubts and option in chosen
            if len(styles) == 1 and not self.grid.kinds and not is_answered:
                chosen.pop(option, "")
                found[option] = styles.pop()
        if self._old:
            # A sheet that was only found again has still not been chosen.
            is_other = self._old.found.get("sheet") in {*self.grid.sheets} - {found.get("sheet")}
            if "sheet" not in self._old.chosen and not is_other:
                chosen.pop("sheet", "")
            # This file may happen to have no accent or quotation mark.
            chosen = {k: v for k, v in self._old.chosen.items() if k in ANSWERED} | chosen
            paired, names = list(map(id, self._pairs.values())), {each.name for each in columns}
            waiting = [
                replace(each, absent=True)
                for each in self._old.columns
                if id(each) not in paired and each.name not in names
                if each.options(each.headings[0])
            ]
            columns += waiting[: len(columns) + 100]
            # The table's own download has kinds, and the usual file may follow it.
            if self.grid.kinds and not isinstance(self.grid, WholeGrid):
                return replace(self._old, columns=columns, recovered=False)
        top = [] if self.layout.header else outline(self.grid, self.layout.skip)
        return Recipe(chosen, found, columns, top, sheets=list(self.grid.sheets))

    def _surprises(self) -> Iterator[tuple[str, str]]:
        columns = zip(self.found_names, self.profiles, self._first_kinds, self.plans, strict=True)
        for heading, profile, first, plan in columns:
            if first != plan.kind:
                cell = self._first_cells.get(heading, "a later cell")
                cause = profile.obstacle() if first in ("number", "date") else ""
                yield heading, cause or f"{cell} is {'a ' * (plan.kind != 'text')}{plan.kind}"
