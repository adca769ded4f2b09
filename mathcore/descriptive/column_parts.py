"""The part that each column of a frequency table plays, as its heading and its cells show."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from mathcore.descriptive.classes import are_classes, class_limits
from mathcore.reading.structure.heading_words import (
    are_alternatives,
    heading_key,
    names_percentages,
    word_set,
)
from mathcore.reading.values.cells import MISSING_IN_NUMBERS
from mathcore.reading.values.number_forms import number_form

MOST_COLUMNS = 10
TALLY = re.compile(r"[|/\\Il卌\u0334-\u0338][|/\\Il卌\u0334-\u0338 ]*")


class Part(Enum):
    VALUES = auto()  # numbers, classes or categories
    FREQUENCY = auto()
    WEIGHT = auto()
    RELATIVE = auto()
    CUMULATIVE = auto()
    DENSITY = auto()
    TALLY = auto()
    MIDPOINT = auto()
    WORKING = auto()  # such as fx, the width of a class, or an empty column to fill in
    TOTAL = auto()
    PERHAPS_FREQUENCY = auto()
    PERHAPS_WEIGHT = auto()
    OTHER = auto()


# What may say how often each value occurs, the most direct first.
SOURCES = (
    *(Part.FREQUENCY, Part.WEIGHT, Part.CUMULATIVE, Part.RELATIVE, Part.DENSITY, Part.TALLY),
    *(Part.PERHAPS_FREQUENCY, Part.PERHAPS_WEIGHT),
)
_F = r"(?:f ?[iᵢ]?|freq|frequenc(?:y|ies)|häufigkeit|effectifs?|frecuencia)"
_X = r"[xmdu] ?[iᵢ]?(?: ?[2²])?"
_RUNS = rf"(?:{_F}|c ?f|rel\w*|per ?cent\w*|proportion|probability|count|total|(?:number|no)\b.*)"
_HEADINGS = {
    Part.CUMULATIVE: (
        rf"(?:(?:less|more) than |rel\w* )?(?:c ?r? ?f|cum(?:ul\w*)?(?: {_RUNS})*)"
        rf"|running total|{_F} (?:cumul|acumul)\w*|kumulierte \w+"
    ),
    Part.DENSITY: rf"(?:rel\w* )?{_F} density|f ?d",
    Part.RELATIVE: (
        rf"(?:rel\w*|per ?cent\w*) {_F}|r ?f|p|p x(?: x)?|share|proportion|probability"
        r"|per ?cent(?:age)?"
    ),
    Part.FREQUENCY: rf"(?:absolute |class )?{_F}(?: {_F})?",
    Part.WEIGHT: r"w ?[iᵢ]?|weight(?:s|ing|age)?|credits?(?: hours| points)?|ects|coefficient",
    Part.TALLY: r"tall(?:y|ies)(?: marks?| bars?)?",
    Part.MIDPOINT: r"(?:class )?mid ?(?:points?|values?|interval(?: value)?)?(?: [xm])?|class mark",
    Part.WORKING: (
        rf"(?:{_F}|w) ?(?:x )?{_X}|{_X} ?(?:{_F}|w|p x)|{_F} (?:x )?mid ?point|x ?[2²]"
        r"|(?:class )?width|class size|deviation"
    ),
    Part.TOTAL: r"total|sum",
}
_PEOPLE = r"students|pupils|people|persons|workers|employees|families|households|patients"
COUNTED = re.compile(r"(?:number|no|num) of .+")
_COUNT = re.compile(rf"n|counts?|number|anzahl|how many|{_PEOPLE}|{COUNTED.pattern}")
_FAR_OUT = re.compile(r"[eE][-+]?\d{3}|.{50}")  # too much for exact arithmetic
_SERIALS = word_set("s sl sr id")  # as in S. No.
_GRADES = word_set("x xi xᵢ value score mark grade gpa result rating")
_MEASURES = _GRADES | word_set("age height weight size length wage income salary number no")


class Column(NamedTuple):
    name: str
    cells: Sequence[str]

    @property
    def numbers(self) -> list[Fraction]:
        """Those of its cells that are not missing; none if one of them is no number."""
        forms = [number_form(cell) for cell in self.cells if cell not in MISSING_IN_NUMBERS]
        is_plain = all(form.marks and not _FAR_OUT.search(form.body) for form in forms)
        return [Fraction(form.plain()) for form in forms] if is_plain else []

    @property
    def holds_classes(self) -> bool:
        return not self.numbers and are_classes(self.cells)

    @property
    def holds_counts(self) -> bool:
        numbers = self.numbers
        return any(numbers) and all(x >= 0 and x.denominator == 1 for x in numbers)

    @property
    def is_percent(self) -> bool:
        return names_percentages(self.name) or any("%" in cell for cell in self.cells)

    @property
    def makes_a_whole(self) -> bool:
        numbers, whole = self.numbers, 100 if self.is_percent else 1
        return all(x >= 0 for x in numbers) and abs(float(sum(numbers)) / whole - 1) < 0.02

    @property
    def is_ordered(self) -> bool:
        steps = [b - a for a, b in pairwise(self.numbers)]
        return len(steps) > 1 and (min(steps) > 0 or max(steps) < 0)

    def is_called(self, words: frozenset[str]) -> bool:
        return any({w, w.removesuffix("s")} & words for w in heading_key(self.name).split())


def named_part(heading: str) -> Part:
    """
    >>> named_part("Frequency (f)").name, named_part("c.f.").name, named_part("Height").name
    ('FREQUENCY', 'CUMULATIVE', 'OTHER')
    """
    if heading.strip() == "%":
        return Part.RELATIVE
    if re.match(r"f ?[iᵢ]? ?[(×*·] ?[xmdu]", heading):
        return Part.WORKING
    bare, _, aside = heading[:80].partition("(")
    for key in map(heading_key, (heading[:80], bare, aside * (len(aside) < 5))):
        for part, pattern in _HEADINGS.items():
            if re.fullmatch(pattern, key) and (key != heading_key(aside) or key[0] in "fc"):
                return part
    return Part.OTHER


def column_parts(columns: Sequence[Column]) -> list[Part]:
    """A part for each column, or none at all if this is no table of frequencies or weights.

    >>> table = [Column("", ["0-10", "10-20"]), Column("", ["5", "15"]), Column("", ["4", "7"])]
    >>> [part.name for part in column_parts(table)]
    ['VALUES', 'MIDPOINT', 'FREQUENCY']
    """
    if not 2 <= len(columns) <= MOST_COLUMNS:
        return []
    parts = [*map(_own_part, columns)]
    if (at := _values_place(columns, parts)) is None:
        return []
    values, parts[at] = columns[at], Part.VALUES
    parts = [_checked(*each, values) for each in zip(parts, columns, strict=True)]
    for k in reversed(range(at + 1, len(columns))):
        if parts[k] is Part.OTHER and len(columns) > 2:
            parts[k] = _worked_part(columns[k], values, columns[at + 1 : k], columns[k + 1 :])
    rest = [k for k, part in enumerate(parts) if part is Part.OTHER and columns[k].numbers]
    if Part.FREQUENCY not in parts and Part.WEIGHT not in parts:
        for k in (k for k in rest if k > at):
            parts[k] = _unnamed_part(columns[k], values, parts, len(rest))
    source = next((each for each in SOURCES if each in parts), None)
    has_rivals = any(parts[k] is Part.OTHER for k in rest)
    if source in (Part.WEIGHT, Part.PERHAPS_WEIGHT) and not values.holds_classes:
        return parts if values.numbers and not has_rivals else []
    if len(set(values.cells)) < len(values.cells):  # a row may be a case, or belong to a group
        is_open = source is Part.FREQUENCY and len(parts) == 2 and values.numbers
        return [Part.PERHAPS_FREQUENCY if p is source else p for p in parts] if is_open else []
    if values.holds_classes:
        return parts if source else []
    is_named = source in (Part.FREQUENCY, Part.TALLY)
    return parts if source and (values.numbers or is_named) and not has_rivals else []


def _own_part(column: Column) -> Part:
    filled = [cell for cell in column.cells if cell not in MISSING_IN_NUMBERS]
    part = named_part(column.name)
    if filled and all(map(TALLY.fullmatch, filled)) and (part is Part.TALLY or "|" in filled[0]):
        return Part.TALLY
    if part is Part.TALLY:
        return Part.FREQUENCY if column.numbers else Part.WORKING
    if not filled or heading_key(column.name) in _SERIALS:
        return Part.WORKING
    return part if column.numbers else Part.OTHER


def _values_place(columns: Sequence[Column], parts: Sequence[Part]) -> int | None:
    places = range(len(columns))
    free = [k for k in places if parts[k] is Part.OTHER]
    numbers = [k for k in free if columns[k].numbers]
    is_measure = parts[0] in (Part.WEIGHT, Part.MIDPOINT) or "width" in columns[0].name.lower()
    if is_measure and columns[0].numbers:
        numbers.insert(0, 0)  # what was weighed, or measured for its width
    if numbers and columns[numbers[0]].name.upper() == "M" and columns[-1].name.upper() == "F":
        return None  # males and females
    return next(iter([k for k in places if columns[k].holds_classes] or numbers or free), None)


def _checked(part: Part, column: Column, values: Column) -> Part:
    """A heading may mislead: Weight is more often a mass, and p or Percent may be a measure."""
    is_whole = column.makes_a_whole or sum(column.numbers) == 100
    if part is Part.RELATIVE and not (is_whole or values.holds_classes):
        return part if column.is_called(word_set("relative rel")) else Part.OTHER
    if part is not Part.WEIGHT:
        return part
    if not column.is_percent and (
        re.search(r"\((?!w)", column.name) or any(number_form(c).unit for c in column.cells)
    ):
        return Part.OTHER
    if values.is_called(_GRADES):
        return part
    return Part.PERHAPS_WEIGHT if is_whole else Part.OTHER


def _worked_part(
    column: Column, values: Column, before: Sequence[Column], after: Sequence[Column]
) -> Part:
    """That of a column whose cells follow from those of the others."""
    numbers, x = column.numbers, values.numbers
    if not numbers:
        return Part.OTHER
    if values.holds_classes:
        ends = [each[:2] for each in map(class_limits, values.cells) if each]
        x = [(low + high) / 2 for low, high in ends if low is not None and high is not None]
        if numbers == x and (before or after):
            return Part.MIDPOINT
    for other in (each.numbers for each in before):
        if numbers == [*accumulate(other)]:
            return Part.CUMULATIVE
        if numbers == [a * b for a, b in zip(x, other, strict=False)]:
            return Part.WORKING
    return Part.OTHER


def _unnamed_part(column: Column, values: Column, parts: Sequence[Part], rivals: int) -> Part:
    """That of a column of numbers after the values, where no heading says Frequency."""
    is_count = bool(_COUNT.fullmatch(heading_key(column.name.partition("(")[0])))
    if values.holds_classes:
        if column.is_percent:
            return Part.RELATIVE
        is_spare = not is_count and {Part.DENSITY, Part.RELATIVE} & {*parts}
        return Part.OTHER if is_spare else Part.FREQUENCY
    is_paired = len(column.numbers) == len(values.numbers)
    if rivals > 1 or not is_paired or are_siblings(values.name, column.name):
        return Part.OTHER
    if (column.makes_a_whole and not column.holds_counts) or column.is_percent:
        is_weight = column.makes_a_whole and not values.is_percent
        return Part.PERHAPS_WEIGHT if is_weight or sum(column.numbers) == 100 else Part.OTHER
    if not column.holds_counts or not (values.is_ordered or is_count):
        return Part.OTHER
    is_worked = {Part.CUMULATIVE, Part.WORKING, Part.TALLY, Part.RELATIVE} & {*parts}
    if is_count and values.is_ordered and (is_worked or values.is_called(_MEASURES)):
        return Part.FREQUENCY
    is_plain = len(parts) == 2 and (is_count or values.numbers[0] < values.numbers[1])
    return Part.PERHAPS_FREQUENCY if is_plain or not column.name else Part.OTHER


def are_siblings(first: str, second: str) -> bool:
    """As are A and B, Set 1 and Set 2, or Boys and Girls, which name two samples."""
    if first and are_alternatives([first, second]):
        return True
    ends = first[-1:].lower() + second[-1:].lower()
    return first[:-1] == second[:-1] and ends in ("ab", "12") and not first.startswith("column")
