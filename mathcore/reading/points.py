"""Points, a row to each: plain rows, pairs in brackets, or cells with names and classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.cells import MISSING_IN_TEXT
from mathcore.reading.matrices import grid_of
from mathcore.reading.notation import point_lines
from mathcore.reading.sheet import Sheet, read_lines, sheet_of
from mathcore.reading.spellings import unified
from mathcore.reading.splitting import Line, is_figure, phrases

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
    """If they are `classed`, a word or a last number in each row is its class.

    >>> points = read_points("A(1, 3) red, B(4, 1) ?", classed=True)
    >>> points.names, points.rows[1] == [4, 1], points.classes
    (['A', 'B'], True, ['red', None])
    """
    _check_pairs(text.strip(), field)
    lines, notices = read_lines(point_lines(text), field)
    sheet = _by_rows(sheet_of(_with_classes(lines) if classed else lines, notices), classed)
    if len(sheet.rows) > MAX_POINTS:
        raise InputError(field, f"Type at most {MAX_POINTS} points, or paste a table.")
    sheet, classes = _classed(sheet, text, field) if classed else (sheet, [])
    sheet = _without_row_numbers(sheet.without_texts(), classes, field)
    grid = grid_of(sheet, field)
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


def _by_rows(sheet: Sheet, classed: bool) -> Sheet:
    """A lone line, and lines such as "x 1 2 3" and "y 4 5 6", hold a point in each column."""
    is_axes = [label.casefold() for label in sheet.labels] in (["x", "y"], ["x", "y", "z"])
    return (
        sheet.transposed()
        if (is_axes or len(sheet.rows) == 1) and sheet.width > 2 and not classed
        else sheet
    )


def _without_row_numbers(sheet: Sheet, classes: Sequence[str | None], field: str) -> Sheet:
    if sheet.width < 3 or sheet.labels or not sheet.is_numbered:
        return sheet
    rest = replace(sheet.without_column(0), labels=sheet.column(0))
    if sheet.headings:
        return rest.noting(f"Left out: {quoted(sheet.headings[0])}, which numbers the points.")
    axes = [f"x{place}" for place in range(1, sheet.width + 1)]
    tags = [[each or UNKNOWN] for each in classes] or [[]] * len(sheet.rows)
    rows = [[*row, *tag] for row, tag in zip(sheet.rows, tags, strict=True)]
    texts = {
        label: Sheet(rows, [*headings, *["class"] * bool(classes)]).spelt()
        for label, headings in (("It numbers them", ["id", *axes[:-1]]), ("It is data", axes))
    }
    question = "Does the first column only number the points? Give the columns headings to say."
    raise AmbiguityError.respelling(field, question, texts)


def _classed(sheet: Sheet, text: str, field: str) -> tuple[Sheet, list[str | None]]:
    """The sheet without its column of classes, and those."""
    last = sheet.column(sheet.width - 1)
    rest = sheet.without_column(sheet.width - 1)
    if sheet.texts:
        cells, sheet = sheet.texts[-1][1], replace(sheet, texts=sheet.texts[:-1])
    elif sheet.width > 1 and not all(map(is_figure, last)):
        cells, sheet = last, rest
    elif len(set(sheet.labels)) < len(sheet.labels):
        cells, sheet = sheet.labels, replace(sheet, labels=())
    elif sheet.width > 2 or (sheet.headings[1:] and len(set(last)) < len(last)):
        cells, sheet = last, rest
    else:
        cells, sheet = sheet.labels or [""] * len(sheet.rows), replace(sheet, labels=())
    cells = [UNKNOWN if cell in MISSING_IN_TEXT else cell.removeprefix("\0") for cell in cells]

    def respell(classes: list[list[str]]) -> str:
        return "\n".join("\t".join([*a, *b]) for a, b in zip(sheet.rows, classes, strict=True))

    spelt, notices = unified([[cell] for cell in cells], text, field, respell)
    return sheet.noting(*notices), [None if each == UNKNOWN else each for (each,) in spelt]
