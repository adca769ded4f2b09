"""The rows that close a table: totals, statistics, full marks and notes.

Average is also a grade and Max a name, so a label only suggests. The figures prove.
"""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mathcore.reading.structure.full_marks import FULL_MARKS, is_full_marks, kept_notice
from mathcore.reading.structure.layout import Row, is_text, quoted_row
from mathcore.reading.values.category_order import is_grade
from mathcore.reading.values.cells import column_of, filled_cells, strip_rows
from mathcore.reading.values.number_forms import MARKS, is_number, number_form, to_float

FOOT_ROWS = 12
# These two serve both Python's `re` and Arrow's RE2.
TOTAL_WORD = (
    r"(?:grand |sub-? ?|row |col(?:umn)? )?total(?:s|e|t|es)?|sum(?:me|a)?|[Σ∑]"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|totaal|итого|всего|合计|总计|合計"
)
_PLAIN_MEAN = (
    r"averages?|avg|means?|mittelwert|(?:klassen|noten|gesamt)(?:durch)?schnitt|durchschnitt"
    r"|moyenne|promedio|gemiddelde"
)
MEAN_WORD = rf"{_PLAIN_MEAN}|schnitt|[Ø⌀]"  # Ø is also a diameter

_TOTAL = re.compile(
    rf"(?i)(?:{TOTAL_WORD}|(?-i:[Σ∑]) ?[fxy]{{1,2}}[iᵢ²]?"
    r"|(?:closing|ending) balance|(?:end|schluss)saldo)(?: \(.*\))?:?"
)


def _label(words: str, tail: str = r"marks?|scores?|grades?|values?|results?") -> re.Pattern[str]:
    whose = r"(?:(?:class|group|overall|grand|sample) )?"
    return re.compile(rf"(?i){whose}(?:{words})\.?(?: (?:{tail})| \(.*\))?\.?:?")


def _variances(values: Sequence[float]) -> Any:
    return np.array([np.var(values, ddof=lost) for lost in (0, 1)])


def _modes(values: Sequence[float]) -> list[float]:
    distinct, counts = np.unique(values, return_counts=True)
    return list(distinct[counts == max(counts.max(), 2)])


_MEAN = _label(rf"{_PLAIN_MEAN}|ave|x̄|x-? ?bar|media", r"\w+")
_MEDIAN = _label("medians?")
_STANDARD = r"(?:st(?:an)?d(?:ard)?|st)\.? ?"
_DEVIATION = rf"s|σ|s\.?d|{_STANDARD}(?:dev(?:iation)?)?|standardabweichung|stabw"
# What each label may stand for. A spread is that of a sample or of a population.
_STATISTICS: dict[re.Pattern[str], Callable[[list[float]], Any]] = {
    _MEAN: np.mean,
    _label(MEAN_WORD, r"\w+"): np.mean,
    _MEDIAN: np.median,
    _label(r"max(?:imum)?|highest|largest|höchste[rs]?"): max,
    _label(r"min(?:imum)?|lowest|smallest|niedrigste[rs]?"): min,
    _label("range"): np.ptp,
    _label("n|count|anzahl"): len,
    _label("mode"): _modes,
    _label("var(?:iance)?"): _variances,
    _label(rf"s\.?e|sem|{_STANDARD}err(?:or)?"): lambda x: (_variances(x)[1] / len(x)) ** 0.5,
    _label(_DEVIATION): lambda x: _variances(x) ** 0.5,
}
_NAME_TOO = re.compile(r"(?i)max|min|range|mode|count|anzahl|var|se|sem|st|std")
_LETTERS = ("n", "N", "s", "S")  # nearly always data, unless other statistics stand by
_NOTE = re.compile(r"(?i)```|[#*†©]\s|\(\d+ rows?\b|(?:sources?|notes?|quelle)\b.*:|[-=+_ ]{3,}$")
_SUM = r"(?:[Σ∑] ?[\w()²^]{0,8}|(?:total|sum)(?: of)?(?: \w{1,8})?)"
# Figures that each carry their own label, as in “Σx = 10, Σy = 15”.
_SUMS = re.compile(rf"(?i)(?=.*{_SUM} ?[=:])(?:(?:{_SUM}|n) ?[=:] ?[-−]?[0-9][0-9.,]*+[;\s]*+)++")
_SUMS_UP = re.compile(rf"(?i)(?:^| )(?:{TOTAL_WORD}|{MEAN_WORD})(?:[ :]|$)")


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(cell))


def are_sums(line: str) -> bool:
    return len(line) < 400 and bool(_SUMS.fullmatch(line))


def is_summary(cell: str) -> bool:
    """Whether a label says that its row or column is worked out from the others."""
    return is_total(cell) or bool(_MEAN.fullmatch(cell) or _MEDIAN.fullmatch(cell))


def is_statistic(cell: str) -> bool:
    """As `is_summary`, with labels that may as well be names, such as Max and n."""
    return is_total(cell) or any(label.fullmatch(cell) for label in _STATISTICS)


def find_footer(
    tail: Sequence[Row], whole: Callable[[], Sequence[Row]], names: Row
) -> tuple[int, list[str]]:
    """How many of the last rows are no data, and a notice for each, and for any that is doubtful.

    `whole` gives every row, where `tail` may not. It is called only to check a row's figures.
    """
    rows = strip_rows(tail)
    foot: list[tuple[int, str]] = []
    for index in range(len(rows) - 1, 0, -1):
        if any(rows[index]):
            if not (what := _foot_kind(rows, index)):
                break
            foot.insert(0, (index, what))
    every = rows
    if any(what != "note" and _label_of(rows[at]) not in _LETTERS for at, what in foot):
        every = strip_rows(whole())
    # Total is a category, or marks subtotals, if it stands further up as well.
    while foot and foot[0][1] == "totals row" and _recurs(every, foot[0][0] - len(rows)):
        del foot[0]
    doubts = []
    while foot and foot[0][1] == "row":
        row, data = rows[foot[0][0]], every[: foot[0][0] - len(rows)]
        if _starts_foot([rows[index] for index, _ in foot], data, names):
            break
        label = _label_of(row)
        if FULL_MARKS.fullmatch(label) or (label not in _LETTERS and is_proven(row, data)):
            doubts.append(kept_notice(row))
        del foot[0]
    notices = [f"Left out: the {what} {quoted_row(rows[index])}." for index, what in foot]
    return (len(rows) - foot[0][0] if foot else 0), doubts + notices


def _label_of(row: Row) -> str:
    return filled_cells(row)[0]


def _foot_kind(rows: Sequence[Row], index: int) -> str:
    label, *figures = filled_cells(rows[index])
    if are_sums(" ".join([label, *figures])):
        return "row of sums"
    if not figures:
        apart = len(rows[index]) > 1 and " " in label and _set_apart(rows, index)
        return "note" if apart or _NOTE.match(label) else ""
    if any(map(is_text, figures)) or _recurs(rows, index):
        return ""
    if is_total(label):
        return "totals row"
    return "row" if is_statistic(label) or is_full_marks(rows[index]) else ""


def _recurs(rows: Sequence[Row], index: int) -> bool:
    """Whether a row's label stands in an earlier row too."""
    label = _label_of(rows[index])
    return label in column_of(rows[:index], rows[index].index(label))


def _starts_foot(foot: Sequence[Row], data: Sequence[Row], names: Row) -> bool:
    """Whether the first of these rows, which is labelled as a statistic or full marks, is one."""
    row, label = foot[0], _label_of(foot[0])
    if not any(map(any, data)):
        return False
    if is_full_marks(row, data, names):
        return True
    if not is_statistic(label):
        return False
    # Among rows that have no label, or after an empty one, a label marks a summary.
    near = column_of(data[1:][-FOOT_ROWS:] or data, row.index(label))
    others = list(filter(is_text, near))
    if not others or not any(data[-1]):
        return True
    if is_grade(label, others):
        return False
    if is_summary(label) and any(is_total(_label_of(each)) for each in foot):
        return True
    proofs = [_agreeing(each, data) if is_proven(each, data) else 0 for each in foot]
    is_code = len(label) == 2 and all(len(other) == 2 for other in others)  # SD after ND
    if not (_NAME_TOO.fullmatch(label) or is_code or label in _LETTERS):
        return any(proofs)
    # One figure may agree by chance, as when Max ties for first place.
    has_company = any(proofs[1:]) and label.lower() not in ("max", "min")
    return has_company or (bool(proofs[0]) and sum(proofs) > 1 and label not in _LETTERS)


def is_proven(row: Row, data: Sequence[Row]) -> bool:
    """Beside a mean may stand figures of another kind. Of any other statistic, all must agree."""
    label, figures = _label_of(row), sum(map(is_number, row))
    needed = figures / 2 if is_summary(label) or _SUMS_UP.search(label) else figures
    return _agreeing(row, data) >= needed > 0


def _agreeing(row: Row, data: Sequence[Row]) -> int:
    """How many of a row's figures are the statistic that it names, as far as they are shown."""
    label = _label_of(row)
    statistic = next((each for name, each in _STATISTICS.items() if name.fullmatch(label)), None)
    if not statistic:
        return 0
    cases = [r for r in data if not (any(map(_SUMS_UP.search, r)) or is_full_marks(r))]
    tables = [data, cases] if len(cases) < len(data) else [data]

    @np.errstate(all="ignore")
    def fits(place: int, mark: str, rows: Sequence[Row]) -> bool:
        shown, *cells = (to_float(cell, mark) for cell in [row[place], *column_of(rows, place)])
        values = [value for value in cells if math.isfinite(value)]
        if math.isnan(shown) or len(values) < 2:
            return False
        rounding = 10.0 ** -len(number_form(row[place]).plain(mark).partition(".")[2])
        return any(abs(each - shown) < 0.999 * rounding for each in np.ravel(statistic(values)))

    places = [place for place, cell in enumerate(row) if is_number(cell)]
    return sum(any(fits(at, mark, rows) for mark in MARKS for rows in tables) for at in places)


def _set_apart(rows: Sequence[Row], index: int) -> bool:
    """Whether an empty row lies between this row and the last one with several cells."""
    before = next((row for row in reversed(rows[:index]) if len(filled_cells(row)) != 1), None)
    return before is not None and not any(before)
