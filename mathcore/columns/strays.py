"""A column of numbers that a few cells, such as `absent` or `2000+`, have turned into text."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathcore.columns.rows import Categories
from mathcore.columns.wording import listed
from mathcore.errors import quoted
from mathcore.reading.cells import MISSING_IN_NUMBERS
from mathcore.reading.number_forms import CURRENCY, MARKS, NumberForm, is_number, number_form
from mathcore.reading.options import CHOICES, Question, UnsettledError

_CELLS_NAMED = 3
_PLAIN = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,2}|\.[0-9]{4,20})?").fullmatch
_PLAIN_FORMS = {False: number_form("1"), True: number_form("1.5")}


@dataclass(frozen=True)
class Conversion:
    values: NDArray[Any]  # masked where a cell is missing or stray
    unit: str
    strays: str  # names the first cells that are not numbers, with their rows
    count: int  # of such cells
    informative: bool  # whether one holds a digit, so that to drop it may bias the answer


def as_numbers(cells: Categories, rows: NDArray[np.intp], decimal: str = "") -> Conversion:
    """Reads each cell that is written like most of the others. `rows` numbers the cells.

    `decimal` is "point" or "comma", and settles cells such as 1,200 if no other cell does.
    """
    counts = np.bincount(cells.codes + 1, minlength=len(cells.labels) + 1)[1:].tolist()
    forms = [_form(label) for label in cells.labels]
    units: Counter[str] = Counter()
    proofs: Counter[str] = Counter()
    for form, count in zip(forms, counts, strict=True):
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
    places = np.flatnonzero(np.array([*is_stray, False])[cells.codes])
    strays = [cells.labels[code] for code in np.unique(cells.codes[places]).tolist()]
    first = [
        f"{quoted(cells.labels[cells.codes[place]])} in row {rows[place]:,}"
        for place in places[:_CELLS_NAMED]
    ]
    gaps = np.array([*(number is None for number in numbers), True])[cells.codes]
    values = np.array([*(number or 0 for number in numbers), 0])[cells.codes]
    return Conversion(
        np.ma.masked_array(values, gaps),
        max(alike, key=len),
        listed(first, total=len(places)),
        len(places),
        any(re.search(r"\d", label) for label in strays),
    )


def _form(cell: str) -> NumberForm:
    if _PLAIN(cell):  # ten times as fast, for the usual cell
        return _PLAIN_FORMS["." in cell]
    return number_form(cell) if is_number(cell) else NumberForm()


def _unproven_mark(forms: list[NumberForm]) -> str:
    if doubtful := next((form.body for form in forms if form.doubt == ","), ""):
        text = f"Does the comma of {quoted(doubtful)} mark thousands or decimals?"
        raise UnsettledError(Question("decimal", text, [*CHOICES["decimal"]]))
    return "point"


def _value(cell: str, form: NumberForm, mark: str) -> int | float | None:
    if not _PLAIN(cell):
        digits = re.sub(rf"[^0-9eE+\-{MARKS[mark]}]", "", form.body).replace(",", ".")
        cell = "-" * form.negative + digits
    number = float(cell) if form.fractional else int(cell)
    return number if math.isfinite(number) else None
