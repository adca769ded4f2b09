"""The rows of a mark book that describe its tests, and no pupil: full marks and weights."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from mathcore.reading.structure.layout import Layout, Row, find_layout, is_text, quoted_row
from mathcore.reading.structure.options import Options
from mathcore.reading.values.cells import column_of, filled_cells, strip_rows
from mathcore.reading.values.number_forms import is_number, to_float

_MARKS = r"(?:marks?|points?|pts|scores?|grade)"
FULL_MARKS = re.compile(
    rf"(?i)(?:(?:{_MARKS} |marked )?out of|(?:full|perfect) {_MARKS}|total marks"
    rf"|max(?:imum)?\.? {_MARKS}|maximum|(?:{_MARKS} |max(?:imum)?\.? |total )?possible {_MARKS}"
    rf"|(?:(?:total |max )?{_MARKS}|max(?:imum)?\.?|total) (?:possible|available)"
    r"|(?:max\.?|maximale?|mögliche|erreichbare) ?punkt(?:e|zahl)|höchstpunktzahl|barème):?"
)
_MAX = re.compile(r"(?i)max\.?:?")
_WEIGHT = re.compile(r"(?i)(?:weight(?:s|ing|age)?|gewichtung|coefficient)(?: ?\(?%\)?)?:?")
_USUAL_FULL_MARKS = {5, 10, 15, 20, 25, 30, 40, 50, 60, 100, 120, 150, 200}
_PUPIL = re.compile(r"(?i)(?:pupil|student|learner|candidate|schüler|élève)s?(?: name)?")
_MEASURE = re.compile(r"(?i)(?:height|age|length|width|volume|size|bmi|price|cost)\b")
_MOST_ROWS = 3


def is_full_marks(row: Row, data: Sequence[Row] | None = None, names: Row = ()) -> bool:
    """Whether a row holds the full marks or the weights of these; without them, whether it may.

    >>> is_full_marks(["Out of", "100"], [["Ann", "62"], ["Ben", "71"]])
    True
    """
    label, *cells = filled_cells(row) or [""]
    if not any(each.fullmatch(label) for each in (FULL_MARKS, _MAX, _WEIGHT)):
        return False
    places = [place for place, cell in enumerate(row) if is_number(cell)]
    if not places or any(is_text(cell) and cell[0] != "(" for cell in cells):  # (read only)
        return False
    if data is None:
        return True
    shown = [to_float(row[place]) for place in places]
    marks = [[*filter(is_number, column_of(data, place))] for place in places]
    labels = column_of(data, row.index(label))
    if label in labels or max(map(len, marks)) < 2:
        return False
    if _WEIGHT.fullmatch(label):
        if any(map(_MEASURE.match, labels)):
            return False
        is_share = all("%" in row[place] for place in places) and "%" not in "".join(marks[0])
        # A column for the final mark may repeat the whole.
        sums = [sum(part) for part in (shown, shown[:-1]) if len(part) > 1]
        adds_up = any(math.isclose(a, b, rel_tol=0.011) for a in sums for b in (1, 100))
        return is_share or adds_up or any(map(_PUPIL.fullmatch, names))
    within = [to_float(c) <= most for most, cells in zip(shown, marks, strict=True) for c in cells]
    if _MAX.fullmatch(label):  # also a pupil's name
        return len(shown) > 1 and all(within) and set(shown) <= _USUAL_FULL_MARKS
    return sum(within) * 3 >= len(within) * 2  # a few may have bonus points


def kept_notice(row: Row) -> str:
    mend = "If it only describes the others, take it out."
    return f"The row {quoted_row(row)} counts as data. {mend}"


def layout_of(head: Sequence[Row], options: Options, numbered: bool = False) -> Layout:
    """As `find_layout`, without the full marks and weights that stand by the names."""
    layout = find_layout(head, options, numbered)
    if options.footer == "keep":
        return layout
    rows = strip_rows(head)
    top, *under = rows[layout.skip : layout.skip + 2]
    is_over_names = under and any(under[0]) and all(map(is_text, filled_cells(under[0])))
    if is_over_names and is_full_marks(top) and not (layout.header or options.skip):
        return layout_of(head, replace(options, skip=str(layout.skip + 1)), numbered)
    first = [at for at in range(layout.start, len(rows)) if any(rows[at])][:_MOST_ROWS]
    for at in first:
        if not is_full_marks(rows[at], rows[at + 1 :], layout.names):
            if is_full_marks(rows[at]) and not _MAX.fullmatch(filled_cells(rows[at])[0]):
                layout.notices.append(kept_notice(rows[at]))
            break
        layout.start = at + 1
        layout.notices.append(f"Left out: the row {quoted_row(rows[at])}.")
    return layout
