"""The cells of a frequency table as it is typed or copied from a book, down or across."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from mathcore.descriptive.classes import are_classes, class_limits
from mathcore.descriptive.column_parts import COUNTED, TALLY, Column, Part, named_part
from mathcore.errors import InputError, counted, quoted
from mathcore.reading.structure.heading_words import heading_key
from mathcore.reading.structure.summary_rows import TOTAL_WORD, is_statistic, is_total
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, strip_cell
from mathcore.reading.values.number_forms import is_number

_LONGEST_CLASS = 7  # words
_SUM = rf"(?:(?:{TOTAL_WORD})(?: ?f ?[iᵢ]?| frequency)?|n)"
_CLOSING = re.compile(rf"(?i)(?:^|[\s,;|(]+)(?:{_SUM}[\s=:,;|]+)+(\d[\d.,]*)[%)|\s]*$")
_FOOT = re.compile(rf"(?i)[\s,;|(]*(?:{_SUM}(?!\w)|[Σ∑])")
_RULE = re.compile(r"[-=_+|:\s]*")
# Words that would pass for a unit, but begin the next cell; and a minus that is no dash.
_OVERRUN = re.compile(
    r"(?i)(?<!or)(?<!and)(?<!&) (?:less|more|fewer|under|over|below|above|up|at|total|sum|[Il]+)$"
    r"|\d [-−]\d|\d [-–]$"
)


class Grid(NamedTuple):
    columns: Sequence[Column]
    is_across: bool = False
    left_out: Sequence[str] = ()  # titles, totals and notes
    totals: Sequence[str] = ()  # the numbers in those that say what the table adds up to


def grids(text: str) -> Iterator[Grid]:
    """The ways in which the text makes a table, the likeliest first.

    >>> next(grids("Marks 0 - 10 10 - 20\\nNo. of pupils 4 7")).columns[0]
    Column(name='Marks', cells=['0 - 10', '10 - 20'])
    """
    lines = [
        line.rstrip()
        for line in re.sub(" {3,}", "  ", text).splitlines()
        if not _RULE.fullmatch(line)
    ]
    marks = "\t;" if "||" in text else "\t;|"  # bars side by side are a tally
    splitters: list[Callable[[str], list[str]]] = [_delimited(m) for m in marks if m in text][:1]
    splitters += [_spaced, *[_delimited(",")] * ("," in text)]
    for split in splitters:
        yield from filter(None, (way(lines, split) for way in (_paired, _across, _down)))


def check_classes(text: str) -> None:
    """Refuses classes that made no table, since their frequencies would pass for the values."""
    rows = [_spaced(line) for line in text.splitlines()]
    for row, below in pairwise(rows):
        classes, numbers = [*filter(_is_class, row)], [*filter(is_number, below)]
        if len(classes) > 1 < len(numbers) != len(classes) and not any(map(_is_class, below)):
            cause = f"There are {len(classes)} classes, and {counted(len(numbers), 'number')} below"
            raise InputError("data", f"{cause} them. Give each class one frequency.")
    rows = [row for row in rows if row and _is_class(row[0])]
    if len({row[0] for row in rows}) == len(rows) > 1 < max(map(len, rows)):
        for row in (row for row in rows if not any(map(is_number, row[1:]))):
            if any(is_number(each[-1]) for each in rows):
                cause = f"{quoted(row[0])} has no frequency."
                raise InputError("data", f"{cause} Give it a number, or 0 if it has no values.")


def _is_class(cell: str) -> bool:
    found = None if is_number(cell) and cell[-1] != "-" else class_limits(cell)
    return found is not None and found.kind != "single"


def _is_datum(cell: str) -> bool:
    return is_number(cell) or _is_class(cell)


def _delimited(mark: str) -> Callable[[str], list[str]]:
    def split(line: str) -> list[str]:
        line = line.strip("| ") if mark == "|" else line.replace("\0", "")
        return [*map(strip_cell, next(csv.reader([line], delimiter=mark), []))]

    return split


def _spaced(line: str) -> list[str]:
    """Cells between spaces, though a class, a tally or a label may have spaces in it."""
    words = []
    for word in re.sub(r"(?<=\D)[:=](?=\d)(?<![<>]=)", " ", line).split():
        is_whole = _is_datum(word.rstrip(",;:.")) or not re.search(r",.", word)
        words += [word] if is_whole else word.split(",")
    cells: list[str] = []
    while words:
        is_plain = all(is_number(word.rstrip(",")) for word in words[:2])
        sizes = () if is_plain else range(min(_LONGEST_CLASS, len(words)), 1, -1)
        size = next((k for k in sizes if _is_one_cell(" ".join(words[:k]).rstrip(",;:"))), 1)
        cells.append(" ".join(words[:size]).rstrip(",;:"))
        del words[:size]
    if cells and _is_datum(cells[-1].removesuffix(".")):
        cells[-1] = cells[-1].removesuffix(".")
    if len(cells) == 3 and cells[1] in ("-", "–", "—") and _is_class(cells[0]):
        del cells[1]
    runs = groupby((cell for cell in cells if cell not in ("", "=", "→", "->")), _is_datum)
    return [cell for is_data, run in runs for cell in (run if is_data else [" ".join(run)])]


def _is_one_cell(words: str) -> bool:
    if not re.search(r"\d", words):
        return False
    has_unit = is_number(words) and not re.search(r"\d\s+\d|^[-–] ", words)
    return (has_unit or _is_class(words)) and not _OVERRUN.search(words)


def _paired(lines: Sequence[str], split: Callable[[str], list[str]]) -> Grid | None:
    """Classes and frequencies in turn: 0-10: 4, 10-20: 7."""
    rows = [*map(split, lines)]
    names = [row[0] for row in rows[:2] if len(row) == 1 and not _is_datum(row[0])]
    rows = rows[2:] if len(names) == 2 else rows
    cells = [cell for row in rows for cell in row]
    if len(cells) % 2 or len(cells) < 4 or {*map(len, rows)} == {2}:
        return None
    if not all(map(is_number, cells[1::2])) or not all(map(_is_class, cells[::2])):
        return None
    return Grid([*map(Column, names if len(names) == 2 else ["", ""], (cells[::2], cells[1::2]))])


def _across(lines: Sequence[str], split: Callable[[str], list[str]]) -> Grid | None:
    """A line to each column. A table that is wrapped repeats its labels."""
    rows: list[tuple[str, list[str]]] = []
    left_out, totals, above = [], [], ""
    for line in lines:
        if closing := _CLOSING.search(line, max(len(line) - 40, 0)):
            left_out.append(closing[0].lstrip(" \t,;|"))
            totals.append(closing[1])
        if not (cells := split(line[: closing.start()] if closing else line)):
            continue
        if not any(map(_is_datum, cells)) and not all(map(TALLY.fullmatch, cells[1:] or ["x"])):
            left_out += [above] * bool(above)
            above = line
            continue
        label = above if _is_datum(cells[0]) else cells.pop(0)
        left_out += [above] * (above not in ("", label))
        label, above = label.strip(" :\t"), ""
        name = label or (rows[-1][0] if rows and len(cells) == 1 else "")  # a cell to a line
        if earlier := [row for each, row in rows if each == name != ""]:
            earlier[0] += cells
        else:
            rows.append((label, cells))
    if len(rows) < 2 or not rows[0][1]:
        return None
    top, width = rows[0][1], len(rows[0][1])
    if is_total(top[-1]):
        width -= 1
        totals += [cell for _, row in rows[1:] for cell in row[width:]]
        left_out.append(" ".join([top[-1], *totals]))
    is_named = any(named_part(name) is not Part.OTHER for name, _ in rows[1:])
    is_wide = are_classes(top[:width]) or (width > 2 == len(rows)) or (is_named and width > 1)
    is_even = all(len(row) in (width, len(top)) for _, row in rows)
    is_data = all(map(_is_datum, top[:width])) and not any(
        _is_class(r[0]) for _, r in rows[1:] if r
    )
    if not (is_wide and is_even and is_data) or re.search(r": *\d", rows[0][0]):
        return None
    columns = [Column(name, row[:width]) for name, row in rows]
    return Grid(columns, True, [*left_out, *[above] * bool(above)], totals)


def _down(lines: Sequence[str], split: Callable[[str], list[str]]) -> Grid | None:
    rows = [*map(split, lines)]
    places = [k for k, row in enumerate(rows) if len(row) > 1 and _is_row(row)]
    while places and (_FOOT.match(lines[places[-1]]) or is_statistic(rows[places[-1]][0])):
        places.pop()
    if places and len(places) > 2 and _heads(rows[places[0]], rows[places[1]]):
        del places[0]
    if not places or places == [0]:
        return None
    start, end = places[0], places[-1] + 1
    body, width = rows[start:end], max(map(len, rows[start:end]))
    if split is _spaced:
        if tallies := [k for row in body for k, cell in enumerate(row) if TALLY.fullmatch(cell)]:
            at = tallies[0]  # a frequency of 0 has no tally
            body = [[*r[:at], "", *r[at:]] if r[at : at + 1] == ["0"] else r for r in body]
        if any(len(row) != width for row in body):
            return None
    outside = [k for k in range(len(rows)) if not start <= k < end]
    sums = [k for k in outside if k == end and len(rows[k]) == 1 and is_number(rows[k][0])]
    if sums and not _is_class(body[0][0]):
        return None
    if (
        any(rows[k] and _is_datum(rows[k][0]) for k in {*outside} - {*sums})
        or min(map(len, body)) < 2
    ):
        return None
    names = _headings(lines[start - 1], rows[start - 1], width) if start else []
    if names:
        outside.remove(start - 1)
    width = max(width, len(names))
    cells = zip(*([*row, *[""] * (width - len(row))] for row in body), strict=True)
    columns = [Column(*each) for each in zip(names or [""] * width, cells, strict=True)]
    half = width // 2
    if half > 1 and names and names[:half] == names[half:]:  # a long table, printed in two halves
        pairs = zip(columns[:half], columns[half:], strict=True)
        columns = [
            Column(a.name, [*a.cells, *b.cells[: len(b.cells) - (not b.cells[-1])]])
            for a, b in pairs
        ]
    feet = " ".join(
        line for k, line in enumerate(lines[end:], end) if _FOOT.match(line) or k in sums
    )
    return Grid(columns, False, [lines[k] for k in outside], re.findall(r"\d+(?:\.\d+)?", feet))


def _is_row(cells: Sequence[str]) -> bool:
    is_tallied = any(map(TALLY.fullmatch, cells[1:]))
    is_lacking = _is_datum(cells[0]) and all(cell in MISSING_IN_NUMBERS for cell in cells[1:])
    return is_tallied or is_lacking or any(map(is_number, cells[1:]))


def _heads(row: Sequence[str], below: Sequence[str]) -> bool:
    """Whether a line with a number in it is a heading or a title all the same."""
    return not _is_datum(row[0]) and _is_datum(below[0])


def _headings(line: str, cells: Sequence[str], width: int) -> list[str]:
    """One for each column, or none if the line is a title."""
    for found in cells, *(re.split(gap, line.strip()) for gap in (r"\s*[\t;|]\s*|\s{2,}", ", *")):
        if len(found) == width or (len(found) > width and "\t" in line):
            return [*found]
    words = re.findall(r"[^\s(]*\([^()]*\)\S*|\S+", line)
    words = [*re.sub(r"\0(?=\()", " ", "\0".join(words)).split("\0")]
    names: list[str] = []
    for others in range(width - 1, 0, -1):
        ends = [" ".join(words[k:]) for k in range(others, len(words))][-6:]
        known = [end for end in ends if named_part(end) is not Part.OTHER]
        counts = [end for end in ends if COUNTED.fullmatch(heading_key(end))]
        if not (ends and (known or counts or names or len(words) < width + 3)):
            return []
        is_counted = counts and (not known or heading_key(counts[-1]).endswith(f"of {known[0]}"))
        names.insert(0, counts[-1] if is_counted else known[0] if known else ends[-1])
        words = words[: -next(k for k in range(1, 8) if " ".join(words[-k:]) == names[0])]
    return [" ".join(words), *names]
