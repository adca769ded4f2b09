"""The preview of how an upload would be read or a table changed, and the form that alters it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from mathcore.errors import InputError, quoted
from mathcore.reading.structure.options import CHOICES, LABELS, PER_COLUMN, ROLES, TYPES
from mathcore.tables.categories import category_text
from webapp.datasets.importing import AmbiguousFileError, Column, Options, Question
from webapp.datasets.importing.file_import import ImportResult, RowSink, import_file
from webapp.datasets.importing.formats.grid import Grid
from webapp.datasets.importing.replacing.differences import Difference
from webapp.datasets.importing.replacing.recipe import STYLED, Recipe
from webapp.datasets.importing.replacing.recipe_matching import headings_in
from webapp.datasets.parquet.column_changes import ColumnChanges
from webapp.db.models.tables import TableRecord
from webapp.lessons.fields import ChoiceField, Field, TextField

SHOWN_ROWS = 12
_RAW_LINES = 8
_OTHER_COLUMNS = ("sheet", "delimiter", "quotes", "keys")  # a change to one of these may give them
_OTHER_NAMES = ("encoding", "skip", "header", "hidden")  # for the same columns


@dataclass(frozen=True)
class ColumnView:
    number: int
    name: str  # as the file has it
    kind: str
    column: Column | None  # None if it is left out
    cells: Sequence[str | None]


@dataclass
class Preview:
    options: Options
    editing: bool = False  # whether the rows are those of a stored table
    places: Mapping[str, int] = field(default_factory=dict)  # to which its columns move
    errors: dict[str, str] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    used: Mapping[str, str] = field(default_factory=dict)
    sheets: Sequence[str] = ()
    typed: bool = False  # whether the format records its own types
    raw: Sequence[Sequence[str]] = ()
    columns: Sequence[ColumnView] = ()
    kept: Sequence[ColumnView] = ()  # in the order of the table
    differences: Sequence[Difference] = ()
    notices: Sequence[str] = ()
    rows: int = 0
    whole: bool = True  # whether all of the file was looked at

    @classmethod
    def of_file(cls, path: Path, options: Options, table: TableRecord | None) -> "Preview":
        """`table` is the one that the file is to replace."""
        preview = cls(options)

        def opened(grid: Grid) -> None:
            preview.sheets, preview.used, preview.typed = grid.sheets, grid.used, bool(grid.kinds)
            preview.raw = [row[:50] for row in grid.head[:_RAW_LINES]]

        with path.open("rb") as file:
            read = partial(import_file, file, most_batches=1, opened=opened)
            if outcome := preview._try(lambda options, keep: read(options, table, keep), options):
                preview.used = {k: v for k, v in outcome.recipe.found.items() if k not in STYLED}
        return preview

    @classmethod
    def of_edit(
        cls, path: Path, options: Options, table: TableRecord, places: Mapping[str, int]
    ) -> "Preview":
        def read(options: Options, keep: RowSink) -> ImportResult:
            return ColumnChanges(path, table, options, places).run(keep, most_batches=1)

        preview = cls(options, editing=True, places=places, typed=True)
        preview._try(read, options)
        return preview

    def ask(self, questions: Sequence[Question]) -> None:
        self.questions |= {question.option: question for question in questions}

    def _try(
        self, read: Callable[[Options, RowSink], ImportResult], options: Options
    ) -> ImportResult | None:
        tables: list[Any] = []
        try:
            outcome = read(options, lambda each: tables.append(list(each)[0][:SHOWN_ROWS]))  # noqa: RUF015
        except AmbiguousFileError as error:
            self.ask(error.questions)
            return None
        except InputError as error:
            self.errors[error.field] = error.message
            # The columns must still show, or the choice at fault could not be changed.
            if error.field in PER_COLUMN and (bare := options.only([])) != options:
                self._try(read, bare)
                self.differences = ()
            return None
        self._show(outcome, tables[-1])
        return outcome

    def _show(self, outcome: ImportResult, sample: Any) -> None:
        self.ask(outcome.questions)
        self.notices, self.rows = outcome.reading.notices, outcome.reading.rows
        self.whole, self.differences = outcome.whole, outcome.differences
        described = {column.name: column for column in outcome.reading.columns}
        self.columns = [
            ColumnView(number, heading, fate.kind, described[fate.name], _cells(sample, fate.name))
            if fate.is_stored
            else ColumnView(number, heading, fate.kind, None, [])
            for number, (heading, fate) in enumerate(outcome.fates.items(), 1)
        ]
        views = {view.column.name: view for view in self.columns if view.column}
        self.kept = [views[name] for name in described]

    @property
    def query(self) -> dict[str, list[str]]:
        """The options as the form's controls hold them."""
        query = {name: [getattr(self.options, name)] for name in LABELS}
        for view in self.columns:
            chosen = self.options.of_column(view.name) | {"place": self.places.get(view.name, "")}
            query |= {f"{name}-{view.number}": [str(text)] for name, text in chosen.items()}
        return query

    @property
    def carried(self) -> list[ChoiceField]:
        """Answers that were given to questions, where the panel of options is not shown."""
        asked = ("encoding", "keys", *STYLED) if self.typed else ()
        given = [n for n in asked if getattr(self.options, n) and n not in self.questions]
        return [ChoiceField(name, LABELS[name], {"": "Ask", **CHOICES[name]}) for name in given]

    def fields(self) -> Iterator[Field]:
        """A control for each option that applies to this format and is not being asked about."""
        is_text = "delimiter" in self.used or not (self.raw or self.sheets)
        idle = set(LABELS) if self.typed else {"keys", *({"hidden"} - self.used.keys())}
        idle |= set() if is_text else {"encoding", "delimiter", "quotes"}
        idle = idle - {"sheet"} if self.sheets else idle | {"sheet"}
        for name, caption in LABELS.items():
            if name in idle or name in self.questions:
                continue
            found = self.used.get(name, "") if not getattr(self.options, name) else ""
            if name == "skip":
                yield TextField(name, caption, hint=f"Found: {found}" if found else "")
                continue
            choices = {each: each for each in self.sheets} if name == "sheet" else CHOICES[name]
            automatic = f"Found: {choices.get(found, found)}" if found else "Automatic"
            yield ChoiceField(name, caption, {"": automatic, **choices})

    def column_fields(self, view: ColumnView) -> Iterator[Field]:
        number = view.number
        found = "Automatic" if view.name in self.options.type else f"Found: {TYPES[view.kind]}"
        if self.editing:
            found = "As it was" if view.name in self.options.type else TYPES[view.kind]
        yield TextField(f"rename-{number}", "New name")
        yield ChoiceField(f"type-{number}", "Type", {"": found, **TYPES})
        if self.editing and view.column:
            yield TextField(f"place-{number}", f"Move from place {number} to")
        if view.column:
            judged = ROLES["identifier" if view.column.identifier else "data"]
            automatic = "Automatic" if view.column.role else f"Found: {judged}"
            automatic = "As it was" if self.editing else automatic
            yield ChoiceField(f"role-{number}", "Role", {"": automatic, **ROLES})
        values = "More values" if self.editing else "Values"
        yield TextField(f"missing-{number}", f"{values} that mean missing")
        if view.kind == "text":
            yield TextField(f"order-{number}", "Order of categories")


def _cells(table: Any, name: str) -> list[str | None]:
    return [cell if cell is None else category_text(cell)[:200] for cell in table[name].to_pylist()]


def options_from(
    form: Mapping[str, str],
    before: Options,
    shown: Sequence[str],
    path: Path | None,
    old: Recipe | None,
) -> Options:
    """The form's controls go by the places of the headings that were `shown`, and options by name.

    So choices wait for their columns while another sheet is looked at. `path` is the uploaded file.
    """
    chosen: dict[str, Any] = {name: form[name] for name in LABELS if name in form}
    options = replace(before, **chosen | {"skip": chosen.get("skip", before.skip).strip()})
    changed = {name for name in LABELS if getattr(options, name) != getattr(before, name)}
    found = shown
    if path and (not shown or changed & {*_OTHER_NAMES, *_OTHER_COLUMNS}):
        with suppress(InputError), path.open("rb") as file:
            found = headings_in(file, options, old)
    headings = shown if shown and changed & {*_OTHER_COLUMNS} else found
    names = {name for option in PER_COLUMN for name in getattr(before, option)}
    columns = {name: before.of_column(name) for name in names}
    for number, heading in enumerate(headings, 1):
        held = before.of_column(shown[number - 1]) if number <= len(shown) else {}
        typed = {o: form.get(f"{o}-{number}", held.get(o, "")).strip() for o in PER_COLUMN}
        own = before.of_column(heading) | {o: t for o, t in typed.items() if t or o in held}
        columns[heading] = {option: text for option, text in own.items() if text}
    options = options.with_columns(columns)
    if old:  # a column that comes into view, or is given an old one's name, is read as that was
        known = old.paired(shown, before.rename)
        for heading, former in old.paired(found, options.rename).items():
            if heading not in known:
                columns[heading] = former.options(heading) | columns.get(heading, {})
    return options.with_columns(columns)


def places_from(form: Mapping[str, str], shown: Sequence[str]) -> dict[str, int]:
    places = {}
    for number, name in enumerate(shown, 1):
        if text := form.get(f"place-{number}", "").strip():
            if not (len(text) < 9 and text.isdecimal() and 0 < int(text) <= len(shown)):
                mend = f"Give a whole number from 1 to {len(shown):,}."
                raise InputError(f"place-{number}", f"{quoted(text)} is not a place. {mend}")
            places[name] = int(text)
    return places
