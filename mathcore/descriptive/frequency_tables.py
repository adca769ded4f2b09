"""A table of frequencies in any textbook layout, rewritten with plain frequencies down a column."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import NamedTuple

from mathcore.columns.sample_lines import LAYOUTS
from mathcore.descriptive.classes import MOST_CLASSES, are_classes, boundaries, class_limits
from mathcore.descriptive.column_parts import SOURCES, Column, Part, column_parts, named_part
from mathcore.descriptive.frequencies import plain
from mathcore.descriptive.stem_plots import read_stem_plot
from mathcore.descriptive.table_text import Grid, check_classes, grids
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.reading.structure.heading_words import word_set
from mathcore.wording import listed, named

READINGS = {
    "frequencies": "Values, then their frequencies",
    "reversed": "Frequencies, then their values",
    "weights": "Values, then their weights",
    "numbered": "Line numbers, then the values",
    "stems": "Stems and leaves",
}
_LONGEST = 20_000
_NUMBER = r"[-−]?\d+(?:\.\d+)?"
_REPEATED = re.compile(rf"({_NUMBER})(?: ?\((\d+)(?: times)?\)| ?[x×] ?({_NUMBER}))?")
_QUARTERS = {"¼": ".25", "½": ".5", "¾": ".75"}
_BOUND = re.compile(r"(?i)\b(?:(?:less|more) than|below|above|up to|at least|at most)\b")
_UPPER_NAMES = word_set("to upper max high end bis under below less")


class Rewritten(NamedTuple):
    columns: Sequence[Column]
    notices: Sequence[str]

    @property
    def cells(self) -> list[Sequence[str]]:
        """Headings and rows."""
        rows = zip_longest(*(each.cells for each in self.columns), fillvalue="")
        return [[each.name for each in self.columns], *rows]


@lru_cache(32)
def read_frequency_table(text: str, layout: str = "") -> Rewritten | None:
    """None if the text is anything else. One of `READINGS` settles what it would ask.

    >>> read_frequency_table("x 1 2 3\\ncf 4 11 20").columns[-1]
    Column(name='Frequency', cells=['4', '7', '9'])
    """
    if layout in LAYOUTS or _is_long(text):
        return None
    if plot := read_stem_plot(text, layout == "stems"):
        return Rewritten(*plot)
    if repeated := _repeated(text, layout):
        return repeated
    for grid in grids(_in_decimals(text)):
        columns = _with_ends_joined(grid.columns)
        is_open = not any(each.name for each in columns) and not columns[0].holds_classes
        if is_open and (settled := _settled(grid, text, layout)):
            return Rewritten(settled, _notices(grid, None))
        if not is_open and (parts := column_parts(columns)):
            return _rewritten(grid._replace(columns=_headed(columns, parts)), parts)
    check_classes(text)
    return None


def in_cells(text: str) -> str | None:
    """A frequency table with tabs between its cells, so that it can be stored as any table is.

    >>> in_cells("Time (s) Frequency\\n0 < t ≤ 10 4\\n10 < t ≤ 20 7").splitlines()[:2]
    ['Time (s)\\tFrequency', '0 < t ≤ 10\\t4']
    """
    if _is_long(text):
        return None
    if _marked_values(text):
        return "\n".join(each[0] for each in _REPEATED.finditer(text))
    for grid in grids(text := _in_decimals(text)):
        is_plain = any(each.name or each.holds_classes for each in grid.columns)
        if is_plain and (parts := column_parts(grid.columns)):
            lines = map("\t".join, Rewritten(_headed(grid.columns, parts), ()).cells)
            return "\n".join([*lines, *(f"Note: {' '.join(x.split())}" for x in grid.left_out)])
    return None


def _is_long(text: str) -> bool:
    return len(text) > _LONGEST or text.count("\n") > 2 * MOST_CLASSES


def _in_decimals(text: str) -> str:
    """With 5½ as 5.5, and with probabilities such as 1/4 as 0.25."""
    text = re.sub(r"(?<=\d) ?[¼½¾]", lambda found: _QUARTERS[found[0][-1]], text)
    if not re.search(r"(?i)\bp\b|probab|relative", text):
        return text
    fraction = r"(?<![\d/.])\d{1,9}/[1-9]\d{0,8}(?![\d/.])"
    return re.sub(fraction, lambda found: input_text(plain(Fraction(found[0]))), text)


def _question(question: str, labels: dict[str, str]) -> AmbiguityError:
    choices = [Choice(label, {"layout": way}) for way, label in labels.items()]
    return AmbiguityError("layout", f"{question} Set layout to {listed([*labels], 'or')}.", choices)


def _marked_values(text: str) -> list[re.Match[str]]:
    """Those that carry their frequency, as 5(3) or 5x3 does, if the text is mostly such."""
    found = [*_REPEATED.finditer(text)]
    marked = [each for each in found if each[2] or each[3]]
    is_mostly = 2 * len(marked) >= max(len(found), 3)
    return marked if is_mostly and not _REPEATED.sub("", text).strip(",;. \t\r\n") else []


def _repeated(text: str, layout: str) -> Rewritten | None:
    if not (marked := _marked_values(text)):
        return None
    pairs = [(each[1], each[2] or each[3]) for each in _REPEATED.finditer(text)]
    sides = [[pair[k] for pair in pairs if pair[1]] for k in (0, 1)]
    may_lead, may_follow = (all(map(str.isdecimal, side)) for side in sides)
    if not (may_lead or may_follow):
        return None
    shown, first, second = marked[0][0], sides[0][0], sides[1][0]
    if marked[0][3] and may_lead and may_follow and not layout:
        ways = {"frequencies": (first, second), "reversed": (second, first)}
        labels = {way: f"The value {x}, with frequency {f}" for way, (x, f) in ways.items()}
        raise _question(f"What does {quoted(shown)} mean?", labels)
    if layout == "reversed" or not may_follow:
        pairs, first, second = [(b, a) if b else (a, b) for a, b in pairs], second, first
    columns = Column("x", [x for x, _ in pairs]), Column("Frequency", [f or "1" for _, f in pairs])
    notice = f"{quoted(shown)} is read as the value {first} with frequency {second}, and so on."
    return Rewritten(columns, [f"{notice} To multiply, write {first}*{second}."])


def _with_ends_joined(columns: Sequence[Column]) -> Sequence[Column]:
    """The first two columns as one of classes, if each row starts where the one before ended."""
    if len(columns) < 3:
        return columns
    first, second, *rest = columns
    low, high = first.numbers, second.numbers
    if not len(low) == len(high) == len(first.cells) or any(map(Fraction.__ge__, low, high)):
        return columns
    gaps = {start - end for start, end in zip(low[1:], high, strict=False)}
    if gaps != {0} and not (second.is_called(_UPPER_NAMES) and len(gaps) == 1 >= max(gaps) > 0):
        return columns
    name = f"{first.name}–{second.name}".strip("–")
    return [Column(name, [*map(_class, low, high)]), *rest]


def _settled(grid: Grid, text: str, layout: str) -> list[Column] | None:
    """Two lines or columns of numbers without headings, headed as the reader says."""
    *labels, first, second = grid.columns
    if len(labels) > 1 or any(each.numbers for each in labels) or not second.numbers:
        parts = column_parts(grid.columns)
        is_worked = {Part.CUMULATIVE, Part.WORKING, Part.TALLY} & {*parts}
        parts = [Part.FREQUENCY if p is Part.PERHAPS_FREQUENCY else p for p in parts]
        if not is_worked or not {Part.FREQUENCY, Part.TALLY} & {*parts}:
            return None
        return [*_rewritten(Grid(_headed(grid.columns, parts)), parts).columns]
    if not first.numbers:
        return None
    if layout not in READINGS:
        parts = column_parts(grid.columns)
        are_marked = not labels and all(":" in line for line in text.strip().splitlines())
        if labels and Part.PERHAPS_WEIGHT in parts:
            layout = "weights"
        elif are_marked and second.holds_counts and first.is_ordered and first.numbers[0] != 1:
            layout = "frequencies"
        elif parts and not labels:
            _ask(grid, parts, are_marked, "|" in text)
    headings = {
        "frequencies": ("x", "Frequency"),
        "reversed": ("Frequency", "x"),
        "weights": ("x", "Weight"),
    }
    if layout == "numbered":
        return [second._replace(name="x")]
    if layout not in headings:
        return None
    columns = [*map(Column, headings[layout], (first.cells, second.cells))]
    return [*(each._replace(name="Name") for each in labels), *columns]


def _ask(grid: Grid, parts: Sequence[Part], are_marked: bool, has_bars: bool) -> None:
    """What two lines or columns are, unless they are one sorted list that was wrapped."""
    first, second = (each.numbers for each in grid.columns)
    pairs = zip(first, second, strict=False)
    read = first + second if grid.is_across else [x for pair in pairs for x in pair]
    if read == sorted(read) and first[0] > 1 and not are_marked:
        return
    ways = ["weights" if Part.PERHAPS_WEIGHT in parts else "frequencies"]
    ways += ["numbered"] * (first == [*range(1, len(first) + 1)]) + ["stems"] * has_bars
    labels = {way: READINGS[way] for way in ways}
    if not are_marked:
        labels |= {"list": LAYOUTS["list"], "rows" if grid.is_across else "columns": "Two samples"}
    noun = "lines" if grid.is_across else "columns"
    raise _question(f"These two {noun} have no headings. What do they hold?", labels)


def _headed(columns: Sequence[Column], parts: Sequence[Part]) -> list[Column]:
    names = {Part.VALUES: "x", Part.RELATIVE: "Share", Part.WORKING: "fx", Part.OTHER: "Name"}
    found = []
    for k, (column, part) in enumerate(zip(columns, parts, strict=True), 1):
        name = "Class" if column.holds_classes else names.get(part, part.name.capitalize())
        found.append(column._replace(name=column.name or name + f" {k}" * (parts.count(part) > 1)))
    return found


def _rewritten(grid: Grid, parts: Sequence[Part]) -> Rewritten:
    columns, at = list(grid.columns), parts.index(Part.VALUES)
    part = next(each for each in SOURCES if each in parts)
    values, source = columns[at], columns[parts.index(part)]
    notices, counts = [], None
    if nested := _nested(values, part):
        labels, rises = nested
        columns[at] = values._replace(cells=labels)
        notices.append(f"The classes run from one bound to the next, as in {quoted(labels[1])}.")
        steps = [b - a if rises else a - b for a, b in pairwise(source.numbers)]
        is_alone = part is Part.CUMULATIVE or Part.CUMULATIVE not in parts
        if is_alone and (part is Part.CUMULATIVE or min(steps, default=-1) >= 0):
            part, counts = Part.CUMULATIVE, _differences(source, values, rises)
    elif part is Part.CUMULATIVE:
        counts = _differences(source, values, source.numbers[0] <= source.numbers[-1])
    elif part is Part.DENSITY:
        counts = _areas(source, values)
    elif part is Part.TALLY:
        counts = [Fraction(_strokes(cell)) for cell in source.cells]
    if counts is None:
        is_single = parts.count(part) == 1 and part is not Part.PERHAPS_FREQUENCY
        return Rewritten(columns, _notices(grid, source.numbers if is_single else None) + notices)
    how = {
        Part.CUMULATIVE: "holds running totals, so the frequencies are their differences",
        Part.DENSITY: "is multiplied by the width of each class, to give the frequencies",
        Part.TALLY: "is counted, to give the frequencies",
    }
    texts = [input_text(plain(each)) for each in counts]
    notices.append(f"{quoted(source.name)} {how[part]}: {listed(texts, most=12)}.")
    if named_part(source.name) is not part:  # or it would still pass for frequencies
        columns[columns.index(source)] = source._replace(name=f"Cumulative ({source.name})")
    columns.append(Column("Frequency", [text + "%" * source.is_percent for text in texts]))
    if nested:  # a running total of 0 only says where the classes start
        first = 0 if nested[1] else len(counts) - 1
        kept = [k for k, count in enumerate(counts) if count or k != first]
        columns = [each._replace(cells=[each.cells[k] for k in kept]) for each in columns]
    return Rewritten(columns, _notices(grid, counts) + notices)


def _notices(grid: Grid, counts: Sequence[Fraction] | None) -> list[str]:
    notices = ["The table runs across, so each line is read as a column."] * grid.is_across
    if grid.left_out:
        notices.append(f"Left out: {named([' '.join(each.split()) for each in grid.left_out])}.")
    totals = Column("", grid.totals).numbers
    if counts and totals and sum(counts) not in totals:
        given, found = (input_text(plain(Fraction(x))) for x in (totals[0], sum(counts)))
        notices.append(f"The frequencies add up to {found}, not {given}. Check them.")
    return notices


def _class(low: Fraction, high: Fraction) -> str:
    return f"{input_text(plain(low))} to {input_text(plain(high))}"


def _nested(values: Column, part: Part) -> tuple[list[str], bool] | None:
    """For classes that each take in the one before, as “less than 10” and “less than 20” do.

    Gives the classes between their bounds, and whether they widen down the table.
    """
    cells = values.cells
    if len(cells) < 2:
        return None
    if values.numbers and (bound := _BOUND.search(values.name)):
        cells = [f"{bound[0]} {cell}" for cell in cells]
    elif values.numbers and part is Part.CUMULATIVE and values.is_called(_UPPER_NAMES):
        cells = [f"under {cell}" for cell in cells]
    if not are_classes(cells):
        return None
    lows, highs, _ = zip(*filter(None, map(class_limits, cells)), strict=True)
    is_below = len(set(lows)) == 1
    bounds = highs if is_below else lows
    if None in bounds or not (is_below or len(set(highs)) == 1):
        return None
    order = sorted(bounds, reverse=not is_below)
    if len(set(bounds)) < len(bounds) or list(bounds) not in (order, order[::-1]):
        return None
    labels = [cells[bounds.index(order[0])], *(_class(*sorted(each)) for each in pairwise(order))]
    widens = list(bounds) == order
    return labels if widens else labels[::-1], widens


def _complete(source: Column, values: Column) -> list[Fraction]:
    if len(source.numbers) < len(values.cells):
        raise InputError("data", f"{quoted(source.name)} has an empty cell. Fill it in.")
    return source.numbers


def _differences(source: Column, values: Column, rises: bool) -> list[Fraction]:
    totals = _complete(source, values)
    others = [Fraction(0), *totals[:-1]] if rises else [*totals[1:], Fraction(0)]
    counts = [total - other for total, other in zip(totals, others, strict=True)]
    if min(counts) < 0:
        label = values.cells[counts.index(min(counts))]
        cause = f"The running totals in {quoted(source.name)} turn back at {quoted(label)}."
        raise InputError("data", f"{cause} Mend them, or head the column Frequency.")
    return counts


def _areas(source: Column, values: Column) -> list[Fraction]:
    limits = [*map(class_limits, values.cells)]
    if not values.holds_classes or any(not each or None in each for each in limits):
        cause = f"{quoted(source.name)} gives frequencies only where each class has a width."
        raise InputError("data", f"{cause} Give each its two ends, as in 10–20.")
    try:
        order, edges = boundaries(values.cells, "rounded")
    except InputError as error:
        raise InputError("data", error.message) from None
    widths = {k: high - low for k, (low, high) in zip(order, pairwise(edges), strict=True)}
    return [density * widths[k] for k, density in enumerate(_complete(source, values))]


def _strokes(tally: str) -> int:
    """Four strokes with more after them are a five, whose cross stroke was lost in copying."""
    groups = [len(re.findall(r"[|/\\Il]", each)) + 5 * each.count("卌") for each in tally.split()]
    struck = [bool(re.search("[\u0334-\u0338]", each)) for each in tally.split()]
    fives = (n == 4 and (struck[k] or k + 1 < len(groups)) for k, n in enumerate(groups))
    return sum(groups) + sum(fives)
