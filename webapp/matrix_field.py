"""A matrix input: text in any notation, and a grid of cells that writes that text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

from mathcore.errors import InputError, quoted
from mathcore.grammar import parse_number
from mathcore.grammar.matrices import is_from_a_spreadsheet, read_cells, split_cells
from mathcore.linalg import Matrix
from mathcore.linalg.budget import affordable
from webapp.fields import Builder, Group, Query, TextField
from webapp.reading import Options, read_bytes
from webapp.render.numbers import in_full

MAX_GRID_SIDE = 8
_HINT = "Split rows by lines or semicolons, or paste from a spreadsheet, MATLAB or NumPy."
_CELL = re.compile(r"[-+−]?[0-9.]+(,[0-9]+)?")
_HEADING = re.compile(r"[^\W\d][\w ()%]*")
_LABEL = re.compile(r"|[^\W\d].*")

# Which sizes the reader can choose. A "column" keeps as many rows as the grid that leads it.
Shape = Literal["any", "square", "column", "fixed"]


@dataclass(frozen=True)
class MatrixField(TextField):
    """Gives a Matrix, which is exact unless fractions would be slow."""

    def parse(self, text: str) -> Matrix:  # type: ignore[override]
        rows = read_cells(_split(text, self.name), self.name)
        return affordable(Matrix(rows, self.name, exact=True))

    def doubts(self, query: Query) -> Iterator[str]:
        text = self.text(query).strip()
        first, *rest = [line.strip(" ") for line in text.splitlines()] or [""]
        is_bare = rest and "," in first and all(map(_CELL.fullmatch, [first, *rest]))
        if is_bare and not _is_a_column(text):
            yield (
                f"{quoted(first)} was read as two entries, since a comma separates. For one column "
                f"of decimals, write {first.replace(',', '.')}, or put a heading above them."
            )


@dataclass(frozen=True)
class MatrixGrid(Builder):
    """The cells that `drawn` spells. If that text has been edited since, the text wins."""

    widget: ClassVar[str] = "matrix_grid"
    choices: ClassVar[list[str]] = [str(size + 1) for size in range(MAX_GRID_SIDE)]

    drawn: str
    cells: list[list[str]]
    shape: Shape
    leader: "MatrixGrid | None"

    @classmethod
    def of(
        cls, name: str, title: str, text: str, shape: Shape, leader: "MatrixGrid | None"
    ) -> "MatrixGrid":
        keys = ["rows", "columns", *(f"row{number}" for number in cls.choices)]
        controls = Group("", [TextField(f"{name}_{key}", key) for key in keys])
        cells = _cells(text)
        if shape == "column" and len(cells) == 1 and leader and len(leader.cells) != 1:
            cells = [[cell] for cell in cells[0]]
        return cls(name, title, [controls], lambda _: text, text, cells, shape, leader)

    @property
    def sizes(self) -> list[TextField]:
        rows = TextField(f"{self.target}_rows", "Rows", default=str(len(self.cells)))
        columns = TextField(f"{self.target}_columns", "Columns", default=str(len(self.cells[0])))
        if self.shape == "square" and rows.default == columns.default:
            return [TextField(rows.name, "Size", default=rows.default)]
        return [] if self.shape == "fixed" else [rows, columns]

    def spelt(self, query: Query) -> str:
        if not self._is_current(query):
            return query.get(self.name, [self.drawn])[-1]
        height, width = self._size(query)
        if self.leader and self.leader._is_current(query):
            wanted = self.leader._size(query)[0]
            height = wanted if wanted != len(self.leader.cells) else height
        rows = [query.get(f"{self.target}_row{i + 1}", ()) for i in range(height)]
        cells = [[cell.strip() or "0" for cell in [*row, *[""] * width][:width]] for row in rows]
        return query[self.name][-1] if cells == self.cells else _spelling(cells)

    def _is_current(self, query: Query) -> bool:
        """Whether the cells were sent, and the text is still what they were drawn from."""
        sent = query.get(self.name)
        return bool(self.cells and sent and sent[-1].splitlines() == self.drawn.splitlines())

    def _size(self, query: Query) -> tuple[int, int]:
        chosen = [
            int(size.text(query) if size.text(query) in self.choices else size.default)
            for size in self.sizes
        ] or [len(self.cells), len(self.cells[0])]
        return chosen[0], chosen[-1]


def matrix_group(
    query: Query,
    name: str,
    title: str,
    shape: Shape = "any",
    *,
    default: str = "",
    optional: bool = False,
    hint: str = _HINT,
    after: Group | None = None,
) -> Group:
    """A grid with its text below. Resizing the matrix it comes `after` changes its rows too."""
    text = MatrixField(
        name, f"{title} as text", 2, hint="" if after else hint, default=default, optional=optional
    )
    leader = after.fields[0] if after and shape == "column" else None
    assert leader is None or isinstance(leader, MatrixGrid)
    grid = MatrixGrid.of(name, title, text.text(query), shape, leader)
    return Group(title, [grid, text])


def _is_a_column(text: str) -> bool:
    """Whether this is one pasted column, though it has no tabs to show it.

    It is if it has a heading, or a number such as 1,05 that nobody would type for two entries.
    """
    first, *rest = [line.strip() for line in text.strip().splitlines()] or [""]
    if not rest or not all(map(_CELL.fullmatch, rest)):
        return False
    return bool(
        re.search(r",0[0-9]", text) if _CELL.fullmatch(first) else _HEADING.fullmatch(first)
    )


def _split(text: str, field: str) -> list[list[str]]:
    """The text of each entry. A spreadsheet's labels are left out, and its formats undone."""
    if _is_a_column(text):
        text = "\n".join(f"{line.strip()}\t" for line in text.splitlines())
    cells = split_cells(text, field)
    if not is_from_a_spreadsheet(text):
        return cells
    if len(cells) > 1 and all(map(_LABEL.fullmatch, cells[0])):
        cells = cells[1:]
    if all(len(row) > 1 and row[0] and _LABEL.fullmatch(row[0]) for row in cells):
        cells = [row[1:] for row in cells]
    plain = "\n".join(map("\t".join, cells))
    if len(set(map(len, cells))) > 1 or re.fullmatch(r"[-+0-9.eE/\t\n]*", plain):
        return cells
    try:
        options = Options(delimiter="tab", skip="0", header="no", footer="keep")
        reading, table = read_bytes(plain.encode(errors="replace"), options)
    except InputError:
        return cells  # read one by one, the cell at fault is named
    is_whole = table.shape == (len(cells), len(cells[0]))
    if not is_whole or any(each.kind != "number" or each.missing for each in reading.columns):
        return cells
    return [
        [str(number).removesuffix(".0") for number in row.values()] for row in table.to_pylist()
    ]


def _cells(text: str) -> list[list[str]]:
    try:
        cells = _split(text.strip(), "")
    except InputError:
        return []
    widths = set(map(len, cells))
    return cells if len(widths) == 1 and max(len(cells), *widths) <= MAX_GRID_SIDE else []


def _spelling(cells: list[list[str]]) -> str:
    cells = [[_without_commas(cell) for cell in row] for row in cells]
    if any(re.search(r"[\s,]", cell) for row in cells for cell in row):
        # Tabs keep a faulty cell in one piece, so that its error can name it.
        return "\n".join("\t".join(row) + "\t" for row in cells)
    return "; ".join(map(" ".join, cells))


def _without_commas(cell: str) -> str:
    try:
        return in_full(parse_number(cell, "")) if re.search(r"[\s,]", cell) else cell
    except InputError:
        return cell
