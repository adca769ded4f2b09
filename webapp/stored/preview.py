"""How an uploaded file would be read, and the form that changes it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from mathcore.errors import InputError
from mathcore.reading.options import CHOICES, LABELS, PER_COLUMN, ROLES, TYPES
from mathcore.tables.categories import plain
from webapp.fields import ChoiceField, Field, TextField
from webapp.reading import Column, Options, Question, Reader, UnsettledError, open_grid

SHOWN_ROWS = 12
_RAW_LINES = 8
# Changing one of these may give other columns, so choices about columns are then dropped.
_SHAPING = ("sheet", "delimiter", "quotes")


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
    errors: dict[str, str] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    used: Mapping[str, str] = field(default_factory=dict)
    sheets: Sequence[str] = ()
    typed: bool = False  # whether the format records its own types
    raw: Sequence[Sequence[str]] = ()
    columns: Sequence[ColumnView] = ()
    notices: Sequence[str] = ()
    rows: int = 0
    whole: bool = True  # whether all of the file was looked at

    @classmethod
    def of(cls, path: Path, options: Options) -> "Preview":
        preview = cls(options)
        try:
            preview._read(path, options)
        except UnsettledError as error:
            preview.ask(error.questions)
        except InputError as error:
            preview.errors[error.field] = error.message
            if error.field in PER_COLUMN:
                # The columns must still show, or the choice at fault could not be changed.
                cleared: dict[str, Any] = {name: {} for name in PER_COLUMN}
                bare = cls.of(path, replace(options, **cleared))
                return replace(bare, options=options, errors=bare.errors | preview.errors)
        return preview

    def ask(self, questions: Sequence[Question]) -> None:
        self.questions |= {question.option: question for question in questions}

    def _read(self, path: Path, options: Options) -> None:
        with path.open("rb") as file:
            grid = open_grid(file, options)
            self.sheets, self.used, self.typed = grid.sheets, grid.used, bool(grid.kinds)
            self.raw = [row[:50] for row in grid.head[:_RAW_LINES]]
            reader = Reader(grid, options)
            self.used = reader.used
            table = reader.run(_first_table, most_batches=1)
        self.ask(reader.questions)
        self.notices, self.rows = reader.reading.notices, reader.reading.rows
        self.whole = not reader.cut_short
        described = {column.name: column for column in reader.reading.columns}
        self.columns = [
            ColumnView(number, found, plan.kind, described.get(name), _cells(table, name))
            for number, (found, name, plan) in enumerate(
                zip(reader.found_names, reader.names, reader.plans, strict=True), 1
            )
        ]

    @property
    def kept(self) -> list[ColumnView]:
        return [view for view in self.columns if view.column]

    @property
    def query(self) -> dict[str, list[str]]:
        """The options as the form's controls hold them."""
        chosen = asdict(self.options)
        each = {f"{name}-{key}": [v] for name in PER_COLUMN for key, v in chosen.pop(name).items()}
        return {name: [value] for name, value in chosen.items()} | each

    def fields(self) -> Iterator[Field]:
        """A control for each option that applies to this format and is not being asked about."""
        if self.typed:
            return
        idle = {"encoding", "delimiter", "quotes"} if self.sheets else {"sheet"}
        idle |= {"hidden"} - self.used.keys()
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
        found = "Automatic" if str(number) in self.options.type else f"Found: {TYPES[view.kind]}"
        yield TextField(f"rename-{number}", "New name")
        yield ChoiceField(f"type-{number}", "Type", {"": found, **TYPES})
        if view.column:
            judged = ROLES["identifier" if view.column.identifier else "data"]
            automatic = "Automatic" if view.column.role else f"Found: {judged}"
            yield ChoiceField(f"role-{number}", "Role", {"": automatic, **ROLES})
        yield TextField(f"missing-{number}", "Values that mean missing")
        if view.kind == "text":
            yield TextField(f"order-{number}", "Order of categories")


def _first_table(tables: Iterator[Any]) -> Any:
    return list(tables)[0][:SHOWN_ROWS]  # noqa: RUF015 (the reader must run to its end)


def _cells(table: Any, name: str) -> list[str | None]:
    cells = table.column(name).to_pylist() if name in table.column_names else []
    return [cell if cell is None else plain(cell)[:200] for cell in cells]


def options_from(form: Mapping[str, str], before: Options) -> Options:
    chosen: dict[str, Any] = {name: form.get(name, "") for name in LABELS}
    chosen["skip"] = chosen["skip"].strip()
    if all(chosen[name] == getattr(before, name) for name in _SHAPING):
        for name in PER_COLUMN:
            given = ((key.removeprefix(f"{name}-"), text.strip()) for key, text in form.items())
            chosen[name] = {key: text for key, text in given if key.isdecimal() and text}
    return Options(**chosen)
