"""A matrix input: text in any notation, and a grid of cells that writes that text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, NamedTuple

from mathcore.errors import AmbiguityError, InputError, counted
from mathcore.formatting.numbers import exact_text
from mathcore.linalg import Matrix
from mathcore.linalg.budget import exact_if_fast
from mathcore.reading import parse_number, read_matrix
from mathcore.reading.matrices import MAX_ENTRIES, MAX_SIDE, grid_of, matrix_table
from mathcore.reading.typed.table import TypedTable
from mathcore.reading.values.numbers import amount_at, is_numeric
from webapp.lessons.fields.base import Query, TextField
from webapp.lessons.fields.group import Builder, Group
from webapp.lessons.fields.paste import Paste, left_out, overlaid, resized
from webapp.lessons.fields.typed_data import DataField

MAX_GRID_SIDE = 8
_HINT = "Split rows by lines or semicolons, or paste from a spreadsheet, MATLAB or NumPy."
# A cell that is no number is spelt ⟦1/⟧, or it might be read as a heading or run into the next.
_MARKED_CELL = re.compile(r"⟦([^⟦⟧]*)⟧|([^\s;]+)|[;\n]")
_LONGEST_MARKED = 2 * MAX_ENTRIES  # characters, which keeps it within the limit on entries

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
        if marked := _marked_table(text):
            grid = grid_of(marked, self.name, text)
        else:
            grid = read_matrix(text, self.name, upright=self.upright)
        matrix = exact_if_fast(Matrix(grid.rows, self.name, exact=True))
        return LabelledMatrix(matrix, grid.row_labels, grid.column_labels, grid.notices)

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        found, notices = super().reading(query)
        if self.labelled or found is None:
            return found, notices
        return found.matrix, [*notices, *left_out(found.column_labels, found.row_labels)]


@dataclass(frozen=True)
class MatrixGrid(Builder):
    """The cells that `drawn` spells. If that text has been edited since, the text wins."""

    widget: ClassVar[str] = "matrix_grid"
    choices: ClassVar[list[str]] = [str(size + 1) for size in range(MAX_GRID_SIDE)]

    drawn: str
    cells: list[list[str]]
    table: TypedTable  # with any labels that the text has
    shape: Shape
    leader: "MatrixGrid | None"

    @classmethod
    def of(
        cls, name: str, title: str, text: str, shape: Shape, leader: "MatrixGrid | None"
    ) -> "MatrixGrid":
        keys = ["rows", "columns", *(f"row{number}" for number in cls.choices)]
        controls = Group("", [TextField(f"{name}_{key}", key) for key in keys])
        table = _table(text, upright=shape == "column")
        widths = set(map(len, table.rows))
        fits = len(widths) == 1 and max(len(table.rows), *widths) <= MAX_GRID_SIDE
        cells = [list(row) for row in table.rows if fits]
        if shape == "column" and len(cells) == 1 and leader and len(leader.cells) != 1:
            cells = [[cell] for cell in cells[0]]
        return cls(name, title, [controls], lambda _: text, text, cells, table, shape, leader)

    @property
    def sizes(self) -> list[TextField]:
        rows = TextField(f"{self.target}_rows", "Rows", default=str(len(self.cells)))
        columns = TextField(f"{self.target}_columns", "Columns", default=str(len(self.cells[0])))
        if self.shape == "square" and rows.default == columns.default:
            return [TextField(rows.name, "Size", default=rows.default)]
        return [] if self.shape == "fixed" else [rows, columns]

    def spelt(self, query: Query) -> str | None:
        if not self._is_current(query):
            return None
        height, width = self._size(query)
        if self.leader and self.leader._is_current(query):
            wanted = self.leader._size(query)[0]
            height = wanted if wanted != len(self.leader.cells) else height
        rows = [query.get(f"{self.target}_row{i + 1}", ()) for i in range(height)]
        cells = resized(rows, height, width)
        return None if _filled(cells) == self.cells else self._text(cells)

    def pasted(self, paste: Paste, query: Query) -> tuple[Query, Sequence[str]]:
        """The new text, and notices. A block in the first cell is the whole matrix."""
        top = int(paste.box.removeprefix(f"{self.target}_row")) - 1
        if paste.place >= MAX_GRID_SIDE:
            raise InputError(self.target, f"The grid has up to {MAX_GRID_SIDE} columns.")
        whole = _table(paste.text, upright=True)
        is_block = len(whole.rows) > 1 and all(1 < len(row) == whole.width for row in whole.rows)
        if is_block and top == paste.place == 0:
            return {self.target: [paste.text]}, ()
        table = paste.table(self.target)
        notices = [*table.notices, *left_out(table.headings, table.labels)]
        if self.shape == "column" and len(table.rows) == 1 and TypedTable(self.cells).width == 1:
            table = table.transposed()
        cells = overlaid(self.cells, table, top, paste.place)
        if self.shape == "square" and (side := max(len(cells), len(cells[0]))) <= MAX_GRID_SIDE:
            cells = resized(cells, side, side)
        return {self.target: [self._text(cells)]}, notices

    def led(self, before: "MatrixGrid") -> tuple[Query, Sequence[str]]:
        """The new text and a notice, if a paste has changed the height of the leader `before`."""
        height = len(self.leader.cells) if self.leader and self.leader.name == before.name else 0
        if not self.cells or height in (0, len(before.cells), len(self.cells)):
            return {}, ()
        cut = "; ".join(map(" ".join, self.cells[height:]))
        notice = f"{self.title} now has {counted(height, 'row')}, as {before.title} has. "
        notice += f"Left out: {cut}." if cut else "Its new entries are 0 until you fill them in."
        cells = resized(self.cells, height, len(self.cells[0]))
        return {self.target: [self._text(cells)]}, [notice]

    @property
    def boxes(self) -> list[str]:
        return [f"{self.target}_row{number}" for number in self.choices]

    def _text(self, cells: list[list[str]]) -> str:
        """Labels stay for as long as they fit and every cell is a number."""
        cells = [[_in_one_piece(cell) for cell in row] for row in _filled(cells)]
        if any(_is_bad(cell) for row in cells for cell in row):
            return "; ".join(" ".join(map(_marked, row)) for row in cells)
        old = self.table
        if (old.headings or old.labels) and (len(cells), len(cells[0])) == (
            len(old.rows),
            old.width,
        ):
            return replace(old, rows=cells).spelt()
        if any(re.search(r"[\s,]", cell) for row in cells for cell in row):
            # Tabs keep a doubtful cell in one piece, so that it can be asked about.
            return "\n".join("\t".join(row) + "\t" for row in cells)
        return "; ".join(map(" ".join, cells))

    def _is_current(self, query: Query) -> bool:
        """Whether the cells were sent, and the text is still what they were drawn from."""
        sent = self.boxes[0] in query and query.get(self.name)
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


def _table(text: str, upright: bool) -> TypedTable:
    try:
        return _marked_table(text) or matrix_table(text, "", upright=upright).without_totals()
    except AmbiguityError:
        # Cells that are asked about stay in the grid as they were typed.
        lines = text.splitlines() if "\t" in text else []
        return TypedTable([line.rstrip("\t").split("\t") for line in lines])
    except InputError:
        return TypedTable([])


def _marked_table(text: str) -> TypedTable | None:
    if "⟦" not in text or len(text) > _LONGEST_MARKED:
        return None
    rows: list[list[str]] = [[]]
    for match in _MARKED_CELL.finditer(text):
        if match.lastindex:
            rows[-1].append(match[match.lastindex])
        else:
            rows.append([])
    return TypedTable([row for row in rows if row])


def _marked(cell: str) -> str:
    return f"⟦{cell}⟧" if _is_bad(cell) or re.search(r"[\s,]", cell) else cell


def _is_bad(cell: str) -> bool:
    try:
        amount_at(cell, "Cell", "")
    except InputError as error:
        return not isinstance(error, AmbiguityError)
    return False


def _filled(cells: list[list[str]]) -> list[list[str]]:
    return [[cell.strip() or "0" for cell in row] for row in cells]


def _in_one_piece(cell: str) -> str:
    if is_numeric(cell) and not re.search(r"[\s,]", cell):
        return cell
    try:
        return exact_text(parse_number(cell, ""))
    except InputError:
        return cell
