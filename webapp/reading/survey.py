"""Gathers evidence about each column, and decides from it how the column is read."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import quoted
from webapp.reading.cells import MISSING_IN_NUMBERS, MISSING_IN_TEXT, Cells
from webapp.reading.dates import ORDERS, DateEvidence
from webapp.reading.numbers import NumberEvidence
from webapp.reading.options import CHOICES, Options, Question, counted
from webapp.reading.vectors import as_mask, matches

_MARKERS = pa.array(sorted(MISSING_IN_NUMBERS))
_DATE_NAME = re.compile(r"(?i)date|datum|fecha|(?:^|[ _])(?:day|dob|on|at)$")


@dataclass(frozen=True)
class Plan:
    """How one column's cells become values."""

    kind: str  # a key of options.TYPES
    missing: frozenset[str] = frozenset()
    style: str = ""  # the decimal mark, or the order of day and month
    fine: bool = False  # whether numbers have fractions, or dates have times


@dataclass
class Survey:
    name: str
    named: bool = True  # whether the file gave the name
    kind: str = ""  # if chosen by the reader or by the file's format
    missing: frozenset[str] | None = None  # likewise
    rows: int = 0
    filled: int = 0
    markers: Counter[str] = field(default_factory=Counter)
    numbers: NumberEvidence = field(default_factory=NumberEvidence)
    dates: DateEvidence = field(default_factory=DateEvidence)
    stray: str = ""  # the first cell that is neither a number nor a date, and its row
    letter_pairs: int = 0
    opening: str = ""

    def add(self, cells: Cells) -> None:
        if cells.shape:
            count = len(cells.values) - pc.equal(cells.values, "").true_count
            if count:
                self.numbers.add_plain(cells.values, count, cells.shape == "whole")
            self.opening = self.opening or cells.values[0].as_py()
            self.filled += count
            self.rows += len(cells.values)
            return
        values, counts = cells.values, cells.counts
        markers = _MARKERS if self.missing is None else pa.array(self.missing)
        marked = as_mask(pc.is_in(values, markers))
        for value, count in zip(values.filter(marked).to_pylist(), counts[marked], strict=True):
            self.markers[value] += int(count)
        self.filled += int(counts[~marked].sum())
        self.letter_pairs += int(counts[~marked & matches(values, "[A-Z]{2}")].sum())
        strays = ~marked
        # Once it is plainly words, no later cell can make it anything else.
        if self.kind != "text" and not (self.kind == "" and self.stray and not self._nearly()):
            for evidence in (self.numbers, self.dates):
                if strays.any():
                    strays[strays] = ~evidence.add(values.filter(strays), counts[strays])
            if strays.any() and not self.stray:
                place = int(strays.argmax())
                row = self.rows + cells.row_of(place) + 1
                self.stray = f"{quoted(values[place].as_py())} in data row {row:,}"
        self.rows += len(cells.index)

    def _nearly(self) -> str:
        """The kind that most cells have, if that is number or date."""
        for kind, evidence in (("number", self.numbers), ("date", self.dates)):
            if max(evidence.fits.values(), default=0) * 2 > self.filled:
                return kind
        return ""

    def obstacle(self) -> str:
        """Why a column made mostly of numbers or dates cannot safely be read as such."""
        numbers, units = self.numbers, self.numbers.units
        if self.stray:
            return f"{self.stray} is not a {self._nearly()}"
        if numbers.fits.total() and self.dates.fits.total():
            return "it mixes numbers and dates"
        for evidence in (numbers, self.dates):
            if len(evidence.proof) > 1:
                one, other = map(quoted, evidence.proof.values())
                return f"{one} and {other} are written in different ways"
        if len(units - {""}) > 1 or units >= {"", "%"}:
            return f"its units differ ({', '.join(sorted(unit or 'none' for unit in units))})"
        if numbers.code and (len(numbers.code) > 18 or not numbers.fractional):
            return f"{quoted(numbers.code)} looks like a code"
        return ""

    def found_kind(self) -> str:
        if self.kind:
            return self.kind
        if not self.filled:
            return "text" if self.named or self.markers.keys() - {""} else "skip"
        return (not self.obstacle() and self._nearly()) or "text"

    def text_markers(self) -> frozenset[str]:
        if self.missing is not None:
            return self.missing
        # Among other two-letter codes, NA is Namibia or North America. YES and NO fall short.
        among_codes = self.letter_pairs > 0.9 * self.filled
        return MISSING_IN_TEXT - {"NA"} if among_codes else MISSING_IN_TEXT

    def notes(self, plan: Plan, nulls: int) -> list[str]:
        """What the reader should know about how this column was read."""
        notes = []
        for value, count in self.markers.items():
            if value and (value in plan.missing or value in MISSING_IN_TEXT | {"?"}):
                how = "missing" if value in plan.missing else "a value, not as missing"
                notes.append(f"{quoted(value)} is read as {how} ({counted(count, 'cell')}).")
        if plan.kind == "text":
            if not self.kind and (kind := self._nearly()):
                mend = f"Set its type to {kind} to read it as {kind}s."
                notes.append(f"It is kept as text, since {self.obstacle()}. {mend}")
            return notes
        if (lost := nulls - (self.rows - self.filled)) > 0:
            such = f", such as {self.stray}" if self.stray else ""
            notes.append(f"What is not a {plan.kind} is missing: {counted(lost, 'cell')}{such}.")
        if plan.kind == "date":
            return notes + ["Times with a zone are moved to UTC."] * self.dates.zoned
        if units := sorted(self.numbers.units - {""}):
            notes.append(f"The unit {', '.join(map(quoted, units))} is dropped from each number.")
        serial = re.fullmatch(r"[2-5]\d{4}|(?:19|20)\d\d[01]\d[0-3]\d", self.opening)
        if serial and not self.kind and _DATE_NAME.search(self.name):
            notes.append(f"If {quoted(self.opening)} stands for a date, set the type to date.")
        return notes


@dataclass
class Verdict:
    plans: list[Plan] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    notices: dict[str, str] = field(default_factory=dict)


def decide(surveys: Sequence[Survey], options: Options, delimiter: str) -> Verdict:
    """A plan for each column. A column's own cells outrank an option, which outranks the rest."""
    verdict = Verdict()
    kinds = [survey.found_kind() for survey in surveys]
    pairs = list(zip(surveys, kinds, strict=True))
    marks = {mark for each, kind in pairs if kind == "number" for mark in each.numbers.proof}
    orders = {order for each, kind in pairs if kind == "date" for order in each.dates.proof}
    for survey, kind in pairs:
        missing = MISSING_IN_NUMBERS if survey.missing is None else survey.missing
        if kind == "number":
            mark = _style(survey.numbers, options.decimal, marks)
            mark = mark or _doubtful_mark(survey, delimiter, verdict)
            fine = survey.numbers.fractional or len(survey.numbers.code) > 18
            verdict.plans.append(Plan(kind, missing, mark, fine))
        elif kind == "date":
            order = _style(survey.dates, options.dates, orders)
            order = order or _doubtful_order(survey, verdict)
            timed = survey.dates.timed or survey.numbers.fractional
            verdict.plans.append(Plan(kind, missing, order, timed))
        else:
            verdict.plans.append(Plan(kind, survey.text_markers()))
    return verdict


def _style(evidence: NumberEvidence | DateEvidence, chosen: str, elsewhere: set[str]) -> str:
    if len(evidence.proof) == 1:
        return next(iter(evidence.proof))
    if evidence.proof:
        return chosen or evidence.fits.most_common()[0][0]
    if not evidence.doubt:
        return ""
    return chosen or (next(iter(elsewhere)) if len(elsewhere) == 1 else "")


def _doubtful_mark(survey: Survey, delimiter: str, verdict: Verdict) -> str:
    doubt = survey.numbers.doubt
    where = f"{quoted(doubt)} in {quoted(survey.name)}"
    if "," in doubt or (doubt and delimiter == "semicolon"):
        sign = "comma" if "," in doubt else "point"
        text = f"Does the {sign} of {where} mark thousands or decimals?"
        verdict.questions.setdefault("decimal", Question("decimal", text, [*CHOICES["decimal"]]))
    elif doubt and delimiter != "comma":
        verdict.notices.setdefault("decimal", f"The point of {where} is read as a decimal point.")
    return "point"


def _doubtful_order(survey: Survey, verdict: Verdict) -> str:
    if doubt := survey.dates.doubt:
        text = f"Does {quoted(doubt)} in {quoted(survey.name)} start with the day or the month?"
        verdict.questions.setdefault("dates", Question("dates", text, ORDERS))
    return ORDERS[0]
