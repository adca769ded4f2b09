"""Typed or pasted text as a small table, which lists, matrices, points and counts all start from.

Titles, headings, units and closing totals are found by the rules that a file's are.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.structure.full_marks import layout_of
from mathcore.reading.structure.identifiers import is_identifier
from mathcore.reading.structure.layout import HEAD_ROWS, Row, distinct_names, is_rule
from mathcore.reading.structure.options import Options
from mathcore.reading.structure.subtotals import without_subtotals
from mathcore.reading.structure.summary_rows import FOOT_ROWS, find_footer, is_summary
from mathcore.reading.typed.commas import CommaResolver
from mathcore.reading.typed.notation import strip_markup, unnumbered
from mathcore.reading.typed.splitting import Line, is_quantity, is_word, phrases, split_lines
from mathcore.reading.values.numbers import form_of

MAX_LENGTH = 400_000
# What a book or a web page puts after a number.
_FOOTNOTE = re.compile(
    r"(?<=[0-9%])(?:(?:\[[0-9a-z]{1,3}\])+|[†‡]|\*{1,3}(?= *(?:[,;\t\n]|\Z))"
    r"| ?(?:±|\+/-) ?[0-9]+(?:[.,][0-9]+)?)"
)


@dataclass(frozen=True)
class TypedTable:
    """Rows of cells, of which the numbers are spelt plainly. A list's rows may differ in length."""

    rows: Sequence[Sequence[str]]
    headings: Sequence[str] = ()  # one for each column, or none
    labels: Sequence[str] = ()  # one for each row, or none
    texts: Sequence[tuple[str, Sequence[str]]] = ()  # other columns of words, with their headings
    notices: Sequence[str] = ()
    title: str = ""  # headings that do not match the columns, or the heading of the labels
    gaps: int = 0  # empty lines among the rows

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @property
    def is_numbered(self) -> bool:
        """Whether the first column only numbers the rows."""
        cells = [int(cell) if cell.isdecimal() else cell for cell in self.column(0)]
        names = distinct_names(self.headings or [""] * self.width)
        return is_identifier(names[0], cells, names)

    def column(self, place: int) -> list[str]:
        return [row[place] if place < len(row) else "" for row in self.rows]

    def noting(self, *notices: str) -> "TypedTable":
        return replace(self, notices=[*self.notices, *notices])

    def without_columns(self, *places: int) -> "TypedTable":
        rows = (self.headings, *self.rows)
        headings, *rest = ([c for at, c in enumerate(row) if at not in places] for row in rows)
        return replace(self, rows=rest, headings=headings)

    def without_totals(self) -> "TypedTable":
        """Without the last columns, if they are headed Total, Average or the like."""
        if len(self.headings) < 2 or not is_summary(heading := self.headings[-1]):
            return self
        rest = self.without_columns(self.width - 1)
        return rest.noting(f"Left out: the column {quoted(heading)}.").without_totals()

    def without_texts(self) -> "TypedTable":
        names = (heading or next(filter(None, cells)) for heading, cells in self.texts)
        notices = (f"Left out: the column of words {quoted(name)}." for name in names)
        return replace(self, texts=()).noting(*notices)

    def transposed(self) -> "TypedTable":
        rows = [self.column(place) for place in range(self.width)]
        return replace(self, rows=rows, headings=self.labels, labels=self.headings, gaps=0)

    def spelt(self) -> str:
        """Text that reads as these rows, headings and labels again."""
        rows = [self.headings, *self.rows] if self.headings else self.rows
        if self.labels:
            labels = ["", *self.labels] if self.headings else self.labels
            rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
        return "\n".join(map("\t".join, rows))


def check_length(text: str, field: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(field, f"This is too large: the limit is {MAX_LENGTH:,} characters.")


def read_lines(
    text: str, field: str, *, listed: bool = False, whole: bool = False, upright: bool = False
) -> tuple[list[Line], list[str]]:
    """The cells of each line, and notices. In a list, semicolons split items; elsewhere, rows."""
    check_length(text, field)
    footnote = _FOOTNOTE.search(text := strip_markup(text))
    text = _FOOTNOTE.sub("", text)
    texts, notices = unnumbered([line for line in text.split("\n") if "```" not in line])
    if footnote:
        notices.append(f"Left out: what follows a number, such as {quoted(footnote[0].strip())}.")
    lines = split_lines(_without_semicolons(texts, field, listed), listed=listed)
    lines, noted = CommaResolver(field, listed, whole, upright and ";" not in text).settle(lines)
    return lines, notices + noted


def _without_semicolons(lines: Sequence[str], field: str, listed: bool) -> list[str]:
    """Semicolons end rows, unless they split each of several lines alike, as in a European file."""
    parts = [line.strip(" ").rstrip(";").split(";") for line in lines if line.strip()]
    as_rows = [part for line in lines for part in line.rstrip("; ").split(";")]
    if len(parts) < 2 or len(set(map(len, parts))) > 1 or len(parts[0]) < 2:
        return as_rows
    as_cells = ["\t".join(each) for each in parts]
    cells = [cell.strip() for each in parts for cell in each]
    if any(re.search(r"[0-9],? +[-0-9]|,-", cell) and not form_of(cell).marks for cell in cells):
        return as_rows
    if listed or not all(re.fullmatch(r"-?[0-9]+,[1-9][0-9]*", cell) for cell in cells):
        return as_cells
    question = f"Is {quoted(cells[0])} one number, or a row of two? For two, put a space between."
    texts = {"One number": "\n".join(as_cells), "A row of two": "\n".join(as_rows)}
    raise AmbiguityError.respelling(field, question, texts)


def find_table(lines: Sequence[Line], notices: Sequence[str]) -> TypedTable:
    rows = _trimmed([phrases(line) for line in lines if not is_rule(line.cells)])
    filled = [row for row in rows if any(row)]
    if not any(map(is_word, (cell for row in filled for cell in row))) and not _has_corner(filled):
        return TypedTable(filled, notices=notices, gaps=_gaps(rows))
    rows = _with_labelled_totals(rows)
    count, foot = find_footer(_masked(rows[-FOOT_ROWS:]), lambda: rows, filled[0])
    body = _with_whole_labels(_trimmed(rows[: len(rows) - count]))
    headings, start, noted = _heading(body)
    data, inner = without_subtotals(body[start:])
    rows = _trimmed_ends(data)
    table = _labelled([row for row in rows if any(row)], headings)
    return replace(table, notices=[*notices, *noted, *inner, *foot], gaps=_gaps(rows))


def _trimmed_ends(rows: Sequence[Row]) -> list[list[str]]:
    used = [at for at, row in enumerate(rows) if any(row)]
    return [list(row) for row in rows[used[0] : used[-1] + 1]] if used else []


def _trimmed(rows: Sequence[Row]) -> list[list[str]]:
    """Without the empty rows at either end, and the empty columns at either side."""
    used = {place for row in rows for place, cell in enumerate(row) if cell}
    first, last = min(used, default=0), max(used, default=0)
    return [row[first : last + 1] for row in _trimmed_ends(rows)]


def _gaps(rows: Sequence[Row]) -> int:
    """Empty lines, unless there is one after every row."""
    empty = sum(not any(row) for row in rows)
    return 0 if empty >= len(rows) - empty - 1 > 1 or len(rows) - empty < 3 else empty


def _has_corner(rows: Sequence[Row]) -> bool:
    """Whether the first row starts with an empty cell, above labels and before headings."""
    is_headed = len(rows) > 2 and len(rows[0]) > 1 and not rows[0][0] and all(rows[0][1:])
    return is_headed and all(row[0] for row in rows[1:])


def _with_whole_labels(rows: list[list[str]]) -> list[list[str]]:
    """Joins labels such as "Group 1", and gives headings the empty corner that spaces lose."""
    labelled = [row for row in rows if len(row) > 2 and is_word(row[0]) and row[1].isdecimal()]
    labelled = [row for row in labelled if not is_summary(row[0])]
    stems, numbers = [row[0] for row in labelled], [int(row[1]) for row in labelled]
    if len(stems) > 1 == len(set(stems)) and all(b == a + 1 for a, b in pairwise(numbers)):
        rows = [[f"{r[0]} {r[1]}", *r[2:]] if r[2:] and r[0] == stems[0] else r for r in rows]
    top, *below = (row for row in rows if any(row))
    if below and all(len(row) == 1 for row in below[:3]) and is_word(top[0]):
        return [[" ".join(top)], *rows[1:]]
    if below and is_word(below[0][0]) and len(top) == len(below[0]) - 1 > 1 and top[0]:
        is_heading = not is_word(top[0]) or not any(map(is_quantity, top))
        if is_heading and all(len(row) == len(below[0]) for row in below):
            return [["", *top], *rows[1:]]
    return rows


def _masked(rows: Sequence[Row]) -> list[list[str]]:
    """The rows with a plain number for any arithmetic, which a file would not have."""
    return [["1" if is_quantity(c) and not form_of(c).marks else c for c in row] for row in rows]


def _heading(rows: Sequence[Row]) -> tuple[list[str], int, list[str]]:
    """The headings, the place of the first row of data, and notices on the rows between."""
    filled = [row for row in rows if any(row)]
    if len(filled) < 2:
        return [], 0, []
    options = Options(header="yes" * _has_corner(filled))
    layout = layout_of(_masked([row[:HEAD_ROWS] for row in rows[:HEAD_ROWS]]), options)
    top, under = rows[layout.skip], next(filter(any, rows[layout.start :]), [])
    notices = [notice for notice in layout.notices if notice.startswith(("Left out", "The row"))]
    above = map("".join, rows[: layout.skip])
    if any(re.search("[0-9]", line) and not re.search(r"[^\W\d]", line) for line in above):
        return [], 0, []  # figures with no word are no title
    if not layout.header or _is_data(top, under):
        return [], layout.skip if layout.header else layout.start, notices
    return list(top), layout.start, notices


def _is_data(top: Row, under: Row) -> bool:
    """Whether a first row is like the next but for a stray word, which is then named."""
    if not top[0] or not any(map(is_quantity, top)):
        return False
    strays = [c for c in top[1:] if is_word(c) and not (is_summary(c) or re.search("[0-9]", c))]
    if is_quantity(top[0]) or len(top) != len(under):
        return is_quantity(top[0])
    if is_word(under[0]):
        return bool(strays)
    return all(map(is_quantity, top[1:])) and not (counts_up(top[1:], 2) or len(top[1]) == 4)


def _with_labelled_totals(rows: Sequence[Row]) -> list[list[str]]:
    """Puts a Total that has a line to itself beside the number on the next."""
    joined: list[list[str]] = []
    for row in rows:
        if len(joined) > 2 and len(joined[-1]) == len(row) == 1 and is_summary(joined[-1][0]):
            joined[-1] += row
        else:
            joined.append(list(row))
    return joined


def _labelled(rows: list[list[str]], headings: list[str]) -> TypedTable:
    """Takes the columns of words out from among the numbers."""
    named = [row for row in rows if row[1:] and is_word(row[0])]
    if len(rows) > len(named) > 1:
        figures = {sum(map(is_quantity, row)) for row in rows}
        bare = [row for row in rows if row not in named[:1] and not is_word(row[0])]
        if len(figures) == 1 and all(len(row) < max(map(len, named)) for row in bare):
            rows = [row if is_word(row[0]) else ["", *row] for row in rows]
    table = TypedTable(rows)
    width = table.width
    if width > 1 and len(headings) == width - 1 and _is_text(table.column(0), "", first=True):
        headings = ["", *headings]
    title, headings = ("", headings) if len(headings) == width else (" ".join(headings), [])
    names = headings or [""] * width
    worded = [j for j in range(width) if _is_text(table.column(j), names[j], first=not j)]
    if len(headings) > 1 and not headings[0]:
        worded = sorted({0, *worded})
    if len(worded) == width:
        worded = []
    kept = [place for place in range(width) if place not in worded]
    return TypedTable(
        [[row[place] for place in kept if place < len(row)] for row in rows],
        headings and [headings[place] for place in kept],
        table.column(0) if 0 in worded else (),
        [(names[place], table.column(place)) for place in worded if place],
        title=title or (names[0] if 0 in worded else ""),
    )


def _is_text(cells: Sequence[str], heading: str, first: bool) -> bool:
    words, has_figures = list(filter(is_word, cells)), any(map(is_quantity, cells))
    if first and any(re.search(r"[0-9]", word) for word in words) and len(cells) > 2:
        return all(re.search(r"[0-9]", cell) for cell in cells) or not has_figures
    return bool(words) and not has_figures and (first or bool(heading or words[1:]))


def counts_up(cells: Sequence[str], least: int = 3) -> bool:
    """Whether cells number their rows, from 0 or from 1."""
    starts = (0, 1) if len(cells) >= least else ()
    return any(list(cells) == [str(at + start) for at in range(len(cells))] for start in starts)


def is_sum(total: Fraction, parts: Sequence[Fraction]) -> bool:
    return len(parts) > 1 and total == sum(parts) != 0
