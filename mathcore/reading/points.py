"""Points, a row to each: plain rows, pairs in brackets, or cells with names and classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.reprs import short_repr
from mathcore.reading.matrices import grid_of
from mathcore.reading.typed.notation import point_lines
from mathcore.reading.typed.splitting import Line, is_quantity, phrases
from mathcore.reading.typed.table import MAX_LENGTH, TypedTable, find_table, read_lines
from mathcore.reading.values.cells import MISSING_IN_TEXT
from mathcore.reading.values.number_forms import is_number
from mathcore.reading.values.spellings import merge_spellings

MAX_POINTS = 500
UNKNOWN = "?"
_CLASS_WORDS = ("class", "group", "type", "cluster")
_PAIR = re.compile(r"(?:\b(?P<name>[A-Z]\w{0,20}) ?=? ?)?\((?P<inside>[^()\t]{3,80})\)")
_PAIR_NAMES = re.compile(r"\s*\(([^\W\d][^(),\t\n]{0,60}), ?([^\W\d][^(),\t\n]{0,60})\) ?[:=]?")
_SIGNS = ("-", "–", "−", "none", "None", "nil", "unknown")


@short_repr()
@dataclass(frozen=True)
class PointList:
    """`classes` has one for each row where they were asked for; it is None where not known."""

    rows: Sequence[Sequence[Fraction]]
    columns: Sequence[str] = ()
    names: Sequence[str] = ()
    classes: Sequence[str | None] = ()
    notices: Sequence[str] = ()


def read_points(text: str, field: str = "points", *, classed: bool = False) -> PointList:
    """The coordinates in `text`, with any names of the points and axes. Errors name `field`.

    Args:
        classed: A word or a last number in each row is its class.

    >>> points = read_points("A(1, 3) red, B(4, 1) ?", classed=True)
    >>> points.names, points.rows[1] == [4, 1], points.classes
    (['A', 'B'], True, ['red', None])
    """
    if re.fullmatch(r"(?:-?[0-9]+,-?[1-9][0-9]*(?: +|\Z)){2,}", bare := text.strip()):
        question = f"Is {quoted(bare.split()[0])} a point? If so, give each point a line."
        texts = {"A point": "\n".join(bare.split()), "One number": bare.replace(",", ".")}
        raise AmbiguityError.respelling(field, question, texts)
    lines, notices = read_lines(point_lines(text), field)
    table = find_table(list(map(_with_class, lines)) if classed else lines, notices)
    # A lone line, and lines such as "x 1 2 3" and "y 4 5 6", hold a point in each column.
    is_axes = [label.casefold() for label in table.labels] in (["x", "y"], ["x", "y", "z"])
    if (is_axes or len(table.rows) == 1) and table.width > 2 and not classed:
        table = table.transposed()
    if len(table.rows) > MAX_POINTS:
        raise InputError(field, f"Type at most {MAX_POINTS} points, or paste a table.")
    table, classes = _classed(table, text, field) if classed else (table, [])
    table = _without_row_numbers(table.without_texts(), classes, field)
    grid = grid_of(table, field)
    return PointList(grid.rows, grid.column_labels, grid.row_labels, classes, grid.notices)


def pairs_as_table(text: str) -> str:
    """Pairs in brackets as two columns under headings. Any other text is left as it is.

    >>> pairs_as_table("(age, mass): (1, 2), (2, 4) and (3, 5)").split()
    ['age', 'mass', '1', '2', '2', '4', '3', '5']
    """
    if len(text) > MAX_LENGTH or "(" not in text[:200]:
        return text
    heading = _PAIR_NAMES.match(text)
    body = text[heading.end() :] if heading else text
    pairs = list(_PAIR.finditer(body))
    if len(pairs) < 2 or not re.fullmatch(r"(?:[\s,;.{}\[\]]|and)*", _PAIR.sub("", body)):
        return text
    rows = [[pair["name"] or "", *_coordinates(pair["inside"])] for pair in pairs]
    if not all(len(row) == 3 and all(map(is_number, row[1:])) for row in rows):
        return text
    names = ["point", *(name.strip() for name in (heading.groups() if heading else "xy"))]
    start = 0 if any(row[0] for row in rows) else 1
    return "\n".join("\t".join(row[start:]) for row in (names, *rows))


def _coordinates(inside: str) -> list[str]:
    gap = next((gap for gap in (";", "|", ", ") if gap in inside), ",")
    return [cell.strip() for cell in inside.split(gap)]


def _with_class(line: Line) -> Line:
    """A class such as + or - is a word here, though among numbers it would be none."""
    row = phrases(line)
    if row[3:] and row[-2].casefold() in _CLASS_WORDS and row[-1].isdecimal():
        row = [*row[:-2], " ".join(row[-2:])]
    if row[2:] and row[-1] in _SIGNS:
        row = [*row[:-1], f"\0{row[-1]}"]
    return Line(row, delimited=True)


def _without_row_numbers(
    table: TypedTable, classes: Sequence[str | None], field: str
) -> TypedTable:
    if table.width < 3 or table.labels or not table.is_numbered:
        return table
    rest = replace(table.without_columns(0), labels=table.column(0))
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
    rest = table.without_columns(table.width - 1)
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
