"""Samples that are written across the page, one to a line: `A: 12.1, 13.4, 11.8`."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile, zip_longest
from typing import NamedTuple

from mathcore.columns.profiles import MAX_GROUPS, SUMMARY_NAMES
from mathcore.columns.ranks import RANK
from mathcore.errors import AmbiguityError, Choice
from mathcore.reading.structure import heading_words
from mathcore.reading.structure.derived_columns import derived_columns
from mathcore.reading.structure.heading_words import GROUP_NAMES, heading_key, names_a_factor
from mathcore.reading.structure.identifiers import names_a_label
from mathcore.reading.structure.summary_rows import is_statistic
from mathcore.reading.typed.notation import named_lists_apart
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, strip_cell
from mathcore.reading.values.number_forms import is_number, to_float
from mathcore.wording import named, numbered

LAYOUTS = {
    "columns": "Down the columns",
    "rows": "Along the rows",
    "list": "All the numbers are one sample",
}
MOST_LINES = 2000
_MARKED = re.compile(r"([^:=<\t]{1,60})(?::|=|<-)(.*)")
_TIE = re.compile(r"(?<![\w.])(=[0-9]{1,4}|[0-9]{1,4}(?:st|nd|rd|th)?=)(?![^\s,;])")
_NEXT_MARKED = re.compile(r";(?=[^;:=\n]{1,60}[:=])")
_BRACKETED = re.compile(r"(?:c|(?:np\.)?array)?[(\[{]+([^()\[\]{}]*)[)\]}]+")
_NUMBERED = re.compile(r"(\D{0,30})\d{1,4}")
# Numbered headings that only count a sample's values: surely, probably and perhaps.
_REPLICATES = {"rep", "r", "replicate", "replication", "repeat", "obs", "observation", "reading"}
_REPEATS = _REPLICATES | {"trial", "run", "measurement", "value"}
_SPECIMENS = {"plot", "plant", "pot", "block", "sample", "specimen", "tube", "dish", "test"}


class SampleLines(NamedTuple):
    """Lines of numbers, each perhaps with a label, under perhaps one line of headings."""

    labels: Sequence[str]  # none, or one for each line
    cells: Sequence[Sequence[str]]
    headings: Sequence[str] = ()
    marked: bool = False  # whether labels are set off, as by a colon
    wrapped: bool = False  # whether each line was printed in several parts

    @property
    def width(self) -> int:
        return max(map(len, self.cells))

    @property
    def is_ragged(self) -> bool:
        return len(set(map(len, self.cells))) > 1

    @property
    def tapers(self) -> bool:
        """Whether it could be named columns of which the last are the shortest."""
        lengths = [len(self.headings), *map(len, self.cells)]
        is_full = lengths[0] == lengths[1] and not self.labels
        return is_full and self.is_ragged and lengths == sorted(lengths, reverse=True)

    @property
    def summaries(self) -> list[str]:
        """The last headings, if such as Mean and SD stand over figures of each line's values."""
        names = self.headings[-self.width :]
        if len(set(names)) < self.width or self.is_ragged:
            return []
        columns = zip(names, zip(*self.cells, strict=True), strict=True)
        values = {name: [to_float(c.replace(",", ".")) for c in cells] for name, cells in columns}
        derived = derived_columns(values)
        # Max is also a name, so it takes one figure that agrees, or numbered headings before it.
        is_plain = bool(derived) or bool(_stem(names[:2]))
        found = takewhile(lambda name: name in derived or is_statistic(name), reversed(names[2:]))
        return [*found][::-1] if is_plain else []

    def without_summaries(self) -> "SampleLines":
        if not (count := len(self.summaries)):
            return self
        cells = [line[:-count] for line in self.cells]
        return self._replace(cells=cells, headings=self.headings[:-count])

    def turned(self, layout: str) -> tuple[list[Sequence[str]], list[str]]:
        """As `_table`, without figures that sum up the lines, and with notices."""
        if layout != "rows":
            notices = ["All the numbers are read as one sample."] * (layout == "list")
            return self._table(layout), notices
        notices = ["The data run along the rows, so each line is read as a column."]
        if self.wrapped:
            notices.append("The labels repeat, so each line carries on from the last of its name.")
        if self.summaries:
            notices.append(f"Left out, as worked out from the values: {named(self.summaries)}.")
        cells = self.without_summaries()._table(layout)
        if self.headings and len(cells[0]) == len(self.cells):
            notices.append("Left out: the first line, which holds no values.")
        return cells, notices

    def _table(self, layout: str) -> list[Sequence[str]]:
        """Headings and rows, with a column for each sample under this one of `LAYOUTS`."""
        if layout == "list":
            return [["values"], *([cell] for line in self.cells for cell in line if cell)]
        if layout == "rows":
            names = self.labels or numbered("row", len(self.cells))
            columns = list(self.cells)
            if self.headings and _are_summary_names(self.labels):
                names, columns = ["sample", *names], [self.headings[-self.width :], *columns]
            return [names, *zip_longest(*columns, fillvalue="")]
        rows = [[*line, *[""] * (self.width - len(line))] for line in self.cells]
        if not self.labels:
            return [self.headings, *rows]
        names = [f"column{n + 1}" for n in range(self.width)]
        return [["name", *names], *([a, *b] for a, b in zip(self.labels, rows, strict=True))]


def read_sample_lines(text: str) -> SampleLines | None:
    """The text as lines of several numbers, or None if it is anything else.

    >>> lines = read_sample_lines("Group A: 1, 2, 3\\nGroup B: 4 5")
    >>> lines.labels, lines.cells
    (['Group A', 'Group B'], [['1', '2', '3'], ['4', '5']])
    """
    lines = _NEXT_MARKED.sub("\n", named_lists_apart(text)).splitlines()
    if len(lines) > MOST_LINES:
        return None
    lines = _joined_blocks(lines)
    if not 0 < len(lines) <= MAX_GROUPS + 1:
        return None
    marks = [*filter(None, map(_marked, lines))]
    if len(marks) == len(lines):
        labels = [strip_cell(mark[1]).strip('"') for mark in marks]
        found = SampleLines(labels, [_cells(mark[2].strip()) for mark in marks], marked=True)
    else:
        found = _unmarked(_under_one_heading(list(map(_cells, lines))))
    found = _unwrapped(found._replace(labels=[label.rstrip(": ") for label in found.labels]))
    is_distinct = len(set(found.labels)) == len(found.labels) and all(found.labels)
    is_numbers = found.cells and all(map(_mostly_numbers, found.cells)) and found.width > 1
    return found if is_distinct and is_numbers else None


def sample_direction(lines: SampleLines, count: int | None) -> str:
    """Which of `LAYOUTS` holds `count` samples, or two or more for None. It asks if unsure."""
    down, across = len(lines.cells), lines.width
    if lines.wrapped:
        ways = ["rows"]
    elif (is_turned := _are_summary_names(lines.labels)) or _are_summary_names(lines.headings):
        ways = ["rows" if is_turned else "columns"]
    elif len(lines.headings) >= across or (lines.headings and not lines.labels):  # not a title
        ways = _under_headings(lines.without_summaries(), count)
    elif down == 1:
        ways = ["rows" if lines.labels else "columns"]
    elif count == 1 and not lines.labels:
        ways = ["list"] if lines.is_ragged and across > 2 else ["list", "columns", "rows"]
    elif count == 2 and (down == 2) != (across == 2):
        ways = ["rows" if down == 2 else "columns"]
    elif lines.labels:
        is_plain = down <= across or (count is None and (lines.marked or lines.is_ragged))
        ways = ["rows"] if is_plain else ["columns"] if count else ["rows", "columns"]
    elif across > down and (lines.is_ragged or down == 2):
        ways = ["rows"]
    else:
        is_short = across >= down > 2 or (lines.is_ragged and across > 2)
        ways = ["rows", "columns"] if is_short else ["columns"]
    if len(ways) == 1:
        return ways[0]
    shown = [[label, *line] for label, line in zip_longest(lines.labels, lines.cells, fillvalue="")]
    grid = [["", *map(str, range(1, across + 1))], *shown[:6]]
    raise AmbiguityError(
        "layout",
        f"Which way do the samples run? Set layout to {' or '.join(ways)}.",
        [Choice(LAYOUTS[way], {"layout": way}) for way in ways],
        [[*row, *[""] * (across + 1 - len(row))][:11] for row in grid],
    )


def _marked(line: str) -> re.Match[str] | None:
    """The label and the rest. The sign of a tie, as in 2= and 2=, ends no label."""
    found, ties = _MARKED.fullmatch(line), list(_TIE.finditer(line))
    is_tie = found and ties[1:] and ties[0].start() <= found.end(1)
    return None if is_tie else found


def _under_one_heading(rows: list[list[str]]) -> list[list[str]]:
    """Joins the lines of headings that stand over each part of a wrapped table."""
    tops = [
        row for row in rows if row[1:] and row[0] == rows[0][0] and not any(map(_is_datum, row))
    ]
    rest = [row for row in rows if row not in tops]
    if len(tops) < 2 or tops[0] != rows[0] or tops[0] == tops[1]:
        return rows
    return [[rows[0][0], *(cell for top in tops for cell in top[1:])], *rest]


def _unwrapped(lines: SampleLines) -> SampleLines:
    """Lines x, y, x, y as two, where they are not rather the cases of groups that take turns."""
    names = list(dict.fromkeys(lines.labels))
    count, down = len(names), len(lines.labels)
    if not 1 < count < down or list(lines.labels) != names * (down // count):
        return lines
    parts = [lines.cells[at : at + count] for at in range(0, down, count)]
    joined = [[cell for part in parts for cell in part[at]] for at in range(count)]
    is_even = all(len(set(map(len, part))) == 1 for part in parts[:-1])
    is_plain = lines.marked or {name.casefold() for name in names} <= set("xyz")
    is_wide = lines.width >= (3 if is_plain else max(down, 4))
    if not (is_even and is_wide) or 0 < len(lines.headings) <= lines.width + 1:
        return lines
    return lines._replace(labels=names, cells=joined, wrapped=True)


def _are_summary_names(names: Sequence[str]) -> bool:
    """Whether these name a size, a mean and a standard deviation."""
    return all(any(heading_key(name) in each for name in names) for each in SUMMARY_NAMES)


def _under_headings(lines: SampleLines, count: int | None) -> list[str]:
    """Headings name the samples, unless they only number the values: Rep 1, Rep 2."""
    corner, *names = ["", *lines.headings][-lines.width - 1 :]
    down, across = len(lines.cells), lines.width
    if not lines.labels:
        return ["columns"]
    if count == down and _are_times(lines.labels) and not _are_times(names):
        return ["rows"]
    stem, key = _stem(names), heading_key(corner)
    if names_a_label(corner) or key == "name":
        # The corner may as well be about the headings: Pupil, Ann, Ben.
        rows_differ = _stem(lines.labels) not in (None, key, key[:1], "")
        is_open = across > down and stem is None and (down == count or rows_differ)
        return ["rows", "columns"] if is_open else ["columns"]
    if stem in _REPLICATES and (across > 2 or count in (None, down)):
        return ["rows"]
    if across < 3:
        return ["columns"]
    only_number = stem is not None and stem not in GROUP_NAMES
    is_factor = names_a_factor(corner)
    names_groups = key in GROUP_NAMES or (stem in _REPEATS and is_factor)
    if only_number and (names_groups or down == count or (across > down and not stem)):
        return ["rows"]
    may_be_groups = across > down or stem in _REPEATS or (stem in _SPECIMENS and is_factor)
    is_open = names_groups or down == count or (only_number and may_be_groups)
    return ["rows", "columns"] if is_open else ["columns"]


def _stem(names: Sequence[str]) -> str | None:
    """The word that these names share before their numbers, or None if there is no such."""
    stems = {found and heading_key(found[1]) for found in map(_NUMBERED.fullmatch, names)}
    return stems.pop() if len(stems) == 1 else None


def _are_times(names: Sequence[str]) -> bool:
    words = {word for name in names for word in heading_key(name).split()}
    return not any(map(words.isdisjoint, (heading_words.BEFORE, heading_words.AFTER)))


def _joined_blocks(lines: Sequence[str]) -> list[str]:
    """The lines that are not empty. Names with their numbers beneath become `name: numbers`."""
    filled = [line.rstrip() for line in lines if strip_cell(line)]
    blocks: list[tuple[str, list[str]]] = []
    for before, line in pairwise(["", *lines]):
        cells = _cells(line.strip())
        if cells and blocks and all(map(_is_datum, cells)):
            blocks[-1][1].extend(cells)
        elif cells:
            # A lone word inside a column of numbers is a stray cell, and not a name.
            is_apart = not strip_cell(before) or line.rstrip().endswith(":") or _cells(before)[1:]
            if not is_apart or re.search(r"[\t,;]", line.strip()) or is_number(cells[0]):
                return filled
            blocks.append((line.strip().rstrip(":"), []))
    if len(blocks) < 2 or not all(cells and ":" not in name for name, cells in blocks):
        return filled
    return [f"{name}: " + "\t".join(cells) for name, cells in blocks]


def _cells(line: str) -> list[str]:
    if bracketed := _BRACKETED.fullmatch(line):
        line = bracketed[1]
    if mark := next((mark for mark in "\t;|" if mark in line.strip(" |")), ""):
        cells = line.strip("| ").split(mark)
    elif re.search(r"[^\d\s],\S", line) or not (re.search(r"\s", line) or is_number(line)):
        cells = next(csv.reader([line.replace("\0", "")]), [])
    elif all(is_number(cell) and cell[-1].isalpha() for cell in line.strip(" .").split(", ")):
        cells = line.strip(" .").split(", ")  # 5 kg, 6 kg
    else:
        cells = re.split(r",?\s+(?:and\s+(?=[-\d]))?", line.strip().rstrip(",."))
        if len(cells) == 2 and not is_number(cells[1]):  # A 12,15,11
            cells[1:] = cells[1].split(",")
    cells = list(map(strip_cell, cells))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unmarked(rows: list[list[str]]) -> SampleLines:
    headings: Sequence[str] = ()
    top = [cell for cell in rows[0] if cell]
    counting = [str(n + 1) for n in range(len(top))]
    is_labelled = top == counting and all(row and not _is_datum(row[0]) for row in rows[1:])
    # Temperature, 1, 2, 3 over a level and its replicates.
    is_cornered = len(top) > 3 and names_a_factor(top[0]) and top[1:] == counting[:-1]
    if len(rows) > 1 and (not any(map(is_number, top)) or is_labelled or is_cornered):
        headings, *rows = rows
    if _heads_labels(headings, rows):
        labels = [f"{headings[0]} {row[0]}" if is_number(row[0]) else row[0] for row in rows]
        return SampleLines(labels, [row[1:] for row in rows], headings)
    words = [list(takewhile(lambda cell: not _is_datum(cell), row)) for row in rows]
    ends = list(map(len, words))
    if len(rows) > 1 and len(set(map(tuple, words))) == 1 and _counts_lines(rows, ends[0]):
        ends = [ends[0] + 1] * len(rows)  # Group 1, Group 2
    labels = [" ".join(row[:end]) for row, end in zip(rows, ends, strict=True)]
    cells = [row[end:] for row, end in zip(rows, ends, strict=True)]
    return SampleLines(labels if any(labels) else [], cells, headings)


def _heads_labels(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first column holds labels, even if numbers, as in `Dose, Rep 1, Rep 2`."""
    if len(headings) < 3 or not all(rows) or len(headings) != max(map(len, rows)):
        return False
    stem = _stem(headings[1:3])
    is_apart = stem is not None and _stem(headings[:2]) is None
    may_repeat = stem in _SPECIMENS or stem == ""
    return is_apart and (stem in _REPEATS or (may_repeat and names_a_factor(headings[0])))


def _counts_lines(rows: Sequence[Sequence[str]], place: int) -> bool:
    """Whether the cells here are 1, 2, 3 and label the lines: after a word, or before far more."""
    if [row[place : place + 1] for row in rows] != [[str(n + 1)] for n in range(len(rows))]:
        return False
    rest = [cell for row in rows for cell in row[place + 1 :]]
    return bool(place) or all(re.match(r"[1-9]\d", cell) for cell in rest)


def _is_figure(cell: str) -> bool:
    """A number, or a rank such as 1st or 2=. T2 may as well be a label."""
    return is_number(cell) or bool(RANK.fullmatch(cell) and not cell.startswith("T"))


def _is_datum(cell: str) -> bool:
    # “None” is as often the name of a treatment as a missing value.
    return _is_figure(cell) or (cell in MISSING_IN_NUMBERS and cell.casefold() != "none")


def _mostly_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell not in MISSING_IN_NUMBERS]
    return 2 * sum(map(_is_figure, filled)) > len(filled)
