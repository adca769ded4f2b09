"""Points, a row to each: plain rows, pairs in brackets, or cells with names and classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.matrices import grid_of
from mathcore.reading.typed.notation import point_lines
from mathcore.reading.typed.splitting import Line, is_quantity, phrases
from mathcore.reading.typed.table import TypedTable, find_table, read_lines
from mathcore.reading.values.cells import MISSING_IN_TEXT
from mathcore.reading.values.spellings import merge_spellings

MAX_POINTS = 500
UNKNOWN = "?"


@dataclass(frozen=True)
class PointList:
    """`classes` has one for each row where they were asked for; it is None where not known."""

    rows: Sequence[Sequence[Fraction]]
    columns: Sequence[str] = ()
    names: Sequence[str] = ()
    classes: Sequence[str | None] = ()
    notices: Sequence[str] = ()


def read_points(text: str, field: str = "points", *, classed: bool = False) -> PointList:
    """Coordinates, with any names of the points and of the axes.

    Args:
        classed: A word or a last number in each row is its class.

    >>> points = read_points("A(1, 3) red, B(4, 1) ?", classed=True)
    >>> points.names, points.rows[1] == [4, 1], points.classes
    (['A', 'B'], True, ['red', None])
    """
    _check_pairs(text.strip(), field)
    lines, notices = read_lines(point_lines(text), field)
    table = _by_rows(find_table(_with_classes(lines) if classed else lines, notices), classed)
    if len(table.rows) > MAX_POINTS:
        raise InputError(field, f"Type at most {MAX_POINTS} points, or paste a table.")
    table, classes = _classed(table, text, field) if classed else (table, [])
    table = _without_row_numbers(table.without_texts(), classes, field)
    grid = grid_of(table, field)
    return PointList(grid.rows, grid.column_labels, grid.row_labels, classes, grid.notices)


def _check_pairs(text: str, field: str) -> None:
    if re.fullmatch(r"(?:-?[0-9]+,-?[1-9][0-9]*(?: +|\Z)){2,}", text):
        question = f"Is {quoted(text.split()[0])} a point? If so, give each point a line."
        texts = {"A point": "\n".join(text.split()), "One number": text.replace(",", ".")}
        raise AmbiguityError.respelling(field, question, texts)


def _with_classes(lines: Sequence[Line]) -> list[Line]:
    """A class such as + or - is a word here, though among numbers it would be none."""
    rows = [phrases(line) for line in lines]
    rows = [
        [*r[:-2], " ".join(r[-2:])] if r[3:] and _is_numbered_class(*r[-2:]) else r for r in rows
    ]
    return [
        Line([*row[:-1], f"\0{row[-1]}"] if row[2:] and _is_sign(row[-1]) else row, delimited=True)
        for row in rows
    ]


def _is_numbered_class(word: str, number: str) -> bool:
    return word.casefold() in ("class", "group", "type", "cluster") and number.isdecimal()


def _is_sign(cell: str) -> bool:
    return cell in ("-", "–", "−", "none", "None", "nil", "unknown")


def _by_rows(table: TypedTable, classed: bool) -> TypedTable:
    """A lone line, and lines such as "x 1 2 3" and "y 4 5 6", hold a point in each column."""
    is_axes = [label.casefold() for label in table.labels] in (["x", "y"], ["x", "y", "z"])
    is_turned = (is_axes or len(table.rows) == 1) and table.width > 2 and not classed
    return table.transposed() if is_turned else table


def _without_row_numbers(
    table: TypedTable, classes: Sequence[str | None], field: str
) -> TypedTable:
    if table.width < 3 or table.labels or not table.is_numbered:
        return table
    rest = replace(table.without_column(0), labels=table.column(0))
    if table.headings:
        return rest.noting(f"Left out: {quoted(table.headings[0])}, which numbers the points.")
    axes = [f"x{place}" for place in range(1, table.width + 1)]
    tags = [[each or UNKNOWN] for each in classes] or [[]] * len(table.rows)
    rows = [[*row, *tag] for row, tag in zip(table.rows, tags, strict=True)]
    texts = {
        label: TypedTable(rows, [*headings, *["class"] * bool(classes)]).spelt()
        for label, headings in (("It numbers them", ["id", *axes[:-1]]), ("It is data", axes))
    }
    question = "Does the first column only number the points? Give the columns headings to say."
    raise AmbiguityError.respelling(field, question, texts)


def _classed(table: TypedTable, text: str, field: str) -> tuple[TypedTable, list[str | None]]:
    """The table without its column of classes, and those."""
    last = table.column(table.width - 1)
    rest = table.without_column(table.width - 1)
    if table.texts:
        cells, table = table.texts[-1][1], replace(table, texts=table.texts[:-1])
    elif table.width > 1 and not all(map(is_quantity, last)):
        cells, table = last, rest
    elif len(set(table.labels)) < len(table.labels):
        cells, table = table.labels, replace(table, labels=())
    elif table.width > 2 or (table.headings[1:] and len(set(last)) < len(last)):
        cells, table = last, rest
    else:
        cells, table = table.labels or [""] * len(table.rows), replace(table, labels=())
    cells = [UNKNOWN if cell in MISSING_IN_TEXT else cell.removeprefix("\0") for cell in cells]

    def respell(classes: list[list[str]]) -> str:
        return "\n".join("\t".join([*a, *b]) for a, b in zip(table.rows, classes, strict=True))

    spelt, notices = merge_spellings([[cell] for cell in cells], text, field, respell)
    return table.noting(*notices), [None if each == UNKNOWN else each for (each,) in spelt]
