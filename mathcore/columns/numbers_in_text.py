"""Numbers in a text column: among cells such as `absent` or `2000+`, or written as `15/20`."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mathcore.columns.rows import Categories
from mathcore.errors import quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.structure.options import CHOICES, AmbiguousFileError, Question
from mathcore.reading.values.cells import MISSING_IN_NUMBERS
from mathcore.reading.values.number_forms import CURRENCY, NumberForm, number_form
from mathcore.wording import listed

MARK_OUT_OF = re.compile(r"(\d{1,4}(?:[.,]\d{1,2})?) ?(?:/|out of) ?(\d{1,4})")
_LEAST_FULL_MARKS = 5  # 3/4 is a fraction
_CELLS_NAMED = 3
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,2}|\.[0-9]{4,20})?").fullmatch
_PLAIN_FORMS = {False: number_form("1"), True: number_form("1.5")}


@dataclass(frozen=True)
class Conversion:
    values: Array  # masked where a cell is missing or stray
    unit: str
    strays: str  # names the first cells that are not numbers, with their rows
    count: int  # of such cells
    informative: bool  # whether one holds a digit, so that to drop it may bias the answer


def as_numbers(cells: Categories, rows: Array, decimal: str = "") -> Conversion:
    """Reads each cell that is written like most of the others. `rows` numbers the cells.

    `decimal` is "point" or "comma", and settles cells such as 1,200 if no other cell does.
    """
    # The short cut saves seconds on a million different cells.
    forms = [_PLAIN_FORMS["." in c] if _PLAIN(c) else number_form(c) for c in cells.labels]
    units: Counter[str] = Counter()
    proofs: Counter[str] = Counter()
    for form, count in zip(forms, cells.counts, strict=True):
        if form.marks:
            units[form.unit] += count
        if len(form.marks) == 1:
            proofs[form.marks[0]] += count
    mark = max(proofs, key=proofs.__getitem__, default="") or decimal or _unproven_mark(forms)
    unit = max(units, key=units.__getitem__, default="")
    # Only a currency goes without saying.
    money = [each for each in units if re.fullmatch(CURRENCY, each)]
    alike = set(units) if len(money) == 1 and units.keys() <= {"", *money} else {unit}
    numbers = [
        _value(label, form, mark) if mark in form.marks and form.unit in alike else None
        for label, form in zip(cells.labels, forms, strict=True)
    ]
    is_stray = [
        number is None and label not in MISSING_IN_NUMBERS
        for number, label in zip(numbers, cells.labels, strict=True)
    ]
    places = np.flatnonzero(cells.by_row(is_stray, False))
    strays = [cells.labels[code] for code in np.unique(cells.codes[places]).tolist()]
    first = [
        f"{quoted(cells.labels[cells.codes[place]])} in row {rows[place]:,}"
        for place in places[:_CELLS_NAMED]
    ]
    gaps = cells.by_row((number is None for number in numbers), True)
    return Conversion(
        np.ma.masked_array(cells.by_row(numbers, 0), gaps),
        max(alike, key=len),
        listed(first, total=len(places)),
        len(places),
        any(re.search(r"\d", label) for label in strays),
    )


def _unproven_mark(forms: list[NumberForm]) -> str:
    if doubtful := next((form.body for form in forms if form.doubt == ","), ""):
        text = f"Does the comma of {quoted(doubtful)} mark thousands or decimals?"
        raise AmbiguousFileError(Question("decimal", text, [*CHOICES["decimal"]]))
    return "point"


def _value(cell: str, form: NumberForm, mark: str) -> int | float | None:
    number = (float if form.fractional else int)(cell if _PLAIN(cell) else form.plain(mark))
    return number if math.isfinite(number) else None


def marks_out_of(labels: Sequence[str]) -> tuple[int, dict[str, str]] | None:
    """What most of these cells are out of, if it is the same for all, and the mark in each.

    >>> marks_out_of(["15/20", "9/20", "absent"])
    (20, {'15/20': '15', '9/20': '9'})
    """
    found = [mark for mark in map(MARK_OUT_OF.fullmatch, labels) if mark]
    wholes = {int(mark[2]) for mark in found}
    if 2 * len(found) <= len(labels) or len(wholes) > 1:
        return None
    whole = wholes.pop()
    fits = all(float(mark[1].replace(",", ".")) <= whole for mark in found)
    marks = {mark[0]: mark[1] for mark in found}
    return (whole, marks) if fits and whole >= _LEAST_FULL_MARKS else None
