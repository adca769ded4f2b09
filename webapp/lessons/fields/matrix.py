"""A matrix input: text in any notation, and a grid of cells that writes that text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.numbers import exact_text
from mathcore.linalg import Matrix
from mathcore.linalg.budget import exact_if_fast
from mathcore.reading import parse_number, read_matrix
from mathcore.reading.matrices import MAX_ENTRIES, MAX_SIDE, matrix_table
from mathcore.reading.values.numbers import is_numeric
from webapp.lessons.fields.base import Query, TextField
from webapp.lessons.fields.group import Builder, Group
from webapp.lessons.fields.typed_data import DataField

MAX_GRID_SIDE = 8
_HINT = "Split rows by lines or semicolons, or paste from a spreadsheet, MATLAB or NumPy."

# Which sizes the reader can choose. A "column" keeps as many rows as the grid that leads it.
Shape = Literal["any", "square", "column", "fixed"]


class LabelledMatrix(NamedTuple):
    matrix: Matrix
    row_labels: Sequence[str]
    column_labels: Sequence[str]
    notices: Sequence[str]


@dataclass(frozen=True)
class MatrixField(DataField):
    """Gives a Matrix, which is exact unless fractions would be slow; or a `LabelledMatrix`."""

    lines: int = 1
    labelled: bool = False
    upright: bool = False
    size: str = f"{MAX_ENTRIES} entries, and {MAX_SIDE} rows or columns"  # or a lesson's own limit

    @property
    def takes(self) -> str:
        return f"a matrix of up to {self.size}"

    def parse(self, text: str) -> LabelledMatrix:
        grid = read_matrix(text, self.name, upright=self.upright)
        matrix = exact_if_fast(Matrix(grid.rows, self.name, exact=True))
        return LabelledMatrix(matrix, grid.row_labels, grid.column_labels, grid.notices)

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        found, notices = super().reading(query)
        if self.labelled or found is None:
            return found, notices
        edges = {"headings": found.column_labels, "row labels": found.row_labels}
        unused = (f"the {what}, starting {quoted(each[0])}" for what, each in edges.items() if each)
        return found.matrix, [*notices, *(f"Left out: {what}." for what in unused)]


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
        cells = _cells(text, upright=shape == "column")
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
    labelled: bool = False,
) -> Group:
    """A grid with its text below. Resizing the matrix it comes `after` changes its rows too."""
    label, hint, upright = f"{title} as text", "" if after else hint, shape == "column"
    text = MatrixField(
        name, label, 2, labelled, upright, hint=hint, default=default, optional=optional
    )
    leader = after.fields[0] if after and upright else None
    assert leader is None or isinstance(leader, MatrixGrid)
    grid = MatrixGrid.of(name, title, text.text(query), shape, leader)
    return Group(title, [grid, text])


def _cells(text: str, upright: bool) -> list[list[str]]:
    try:
        cells = list(map(list, matrix_table(text, "", upright=upright).without_totals().rows))
    except AmbiguityError:
        # Cells that are asked about stay in the grid as they were typed.
        cells = [line.rstrip("\t").split("\t") for line in text.splitlines()] * ("\t" in text)
    except InputError:
        return []
    widths = set(map(len, cells))
    return cells if len(widths) == 1 and max(len(cells), *widths) <= MAX_GRID_SIDE else []


def _spelling(cells: list[list[str]]) -> str:
    cells = [[_in_one_piece(cell) for cell in row] for row in cells]
    if any(re.search(r"[\s,]", cell) for row in cells for cell in row):
        # Tabs keep a doubtful cell in one piece, so that its error can name it.
        return "\n".join("\t".join(row) + "\t" for row in cells)
    if all(is_numeric(cell) for row in cells for cell in row):
        return "; ".join(map(" ".join, cells))
    # Between brackets and commas, a word or a lone sign is a slip in its own cell.
    return f"[{'; '.join(map(', '.join, cells))}]"


def _in_one_piece(cell: str) -> str:
    if is_numeric(cell) and not re.search(r"[\s,]", cell):
        return cell
    try:
        return exact_text(parse_number(cell, ""))
    except InputError:
        return cell
