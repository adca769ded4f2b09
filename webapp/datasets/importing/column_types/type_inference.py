"""Gathers evidence from every cell, and decides how each column is read or what must be asked."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import counted, quoted
from mathcore.reading.structure.heading_words import word_set
from mathcore.reading.structure.options import CHOICES, Options, Question
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, MISSING_IN_TEXT
from mathcore.reading.values.date_forms import Century
from mathcore.reading.values.number_forms import CURRENCY
from mathcore.reading.values.units import SCALES
from webapp.datasets.importing.column_types.arrow_text import Mask, Texts, as_mask, matches
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.column_types.dates import ORDERS, DateEvidence
from webapp.datasets.importing.column_types.numbers import CodeEvidence, NumberEvidence

_REGIONS = word_set("EU APAC EMEA LATAM APJ APJC JAPAC ANZ ASEAN ASIA DACH CEE MEA MENA LAC EUW")
_REGIONS |= {"OCE", "RoW"}
_SCALED = re.compile(rf"(?:{CURRENCY})?[0-9][0-9.,]{{0,20}} ?(?:K|{'|'.join(SCALES)})")


@dataclass(frozen=True)
class ColumnPlan:
    """How one column's cells become values."""

    kind: str  # a key of options.TYPES
    missing: frozenset[str] = frozenset()
    style: str = ""  # the decimal mark, or the order of day and month
    fine: bool = False  # whether numbers have fractions, or dates have times
    century: Century = field(default_factory=Century)


@dataclass
class TypeEvidence:
    name: str
    named: bool = True  # whether the file gave the name
    kind: str = ""  # if chosen by the reader or by the file's format
    missing: frozenset[str] | None = None  # likewise
    if_empty: str = "text"  # its kind if it has no values
    rows: int = 0
    filled: int = 0
    markers: Counter[str] = field(default_factory=Counter)
    numbers: NumberEvidence = field(default_factory=NumberEvidence)
    dates: DateEvidence = field(default_factory=DateEvidence)
    stray: str = ""  # the first cell that is neither a number nor a date, and its row
    scaled: str = ""  # that cell, if it is one such as 800K
    letter_pairs: int = 0
    regional: bool = False  # whether NA stands beside a region such as APAC
    plain_type: Any = None  # the Arrow type to try the next batch as, before a closer look
    irregular: bool = False  # whether a batch has failed that try

    def __post_init__(self) -> None:
        self.codes = CodeEvidence(self.name)

    @property
    def number_markers(self) -> frozenset[str]:
        return MISSING_IN_NUMBERS if self.missing is None else self.missing

    @property
    def has_words(self) -> bool:
        """Also where they pass for a unit, as in “2023 Total” among years."""
        return bool(self.stray) or self.kind == "text" or self.numbers.units_differ

    def prepare(self, column: Texts) -> Cells:
        """Does the costly part of `add` beforehand, on any thread.

        `plain_type` may change meanwhile. Casts are kept by type, so that only wastes one.
        """
        cells = Cells(column)
        cells.present(self.number_markers)
        cells.plain(self.number_markers, self.plain_type)
        return cells

    def add(self, cells: Cells) -> None:
        values = cells.values
        present = cells.present(self.number_markers)
        if not present.all():
            marked = cells.by_row(pc.if_else(present, None, values)).drop_null()
            self.markers.update(dict(each.values() for each in marked.value_counts().to_pylist()))
        self.filled += (filled := cells.count(present))
        if not (self.kind or self.stray):
            self.codes.add_widths(values, present)
        if cells.plain(self.number_markers, self.plain_type) is None:
            self.irregular |= self.plain_type is not None
            self._examine(cells, present)
            self.plain_type = self._settled_type()
        else:
            (self.dates if self.dates.count else self.numbers).count += filled
        self.rows += len(cells)

    def _settled_type(self) -> Any:
        """The Arrow type that more plainly written cells could not change, if there is one."""
        numbers, dates = self.numbers, self.dates
        if self.irregular or self.stray or bool(numbers.count) == bool(dates.count):
            return None
        if self.kind not in ("", "date" if dates.count else "number"):
            return None
        if dates.count:
            return pa.timestamp("us") if dates.timed else pa.date32()
        if numbers.code or numbers.by_unit.keys() != {""}:
            return None
        if not numbers.fractional:
            return pa.int64()
        codes = self.codes
        watched = not self.kind and (codes.is_numbering or codes.only_in_threes)
        return pa.float64() if numbers.proof.keys() == {"point"} and not watched else None

    def _examine(self, cells: Cells, present: Mask) -> None:
        values = cells.values
        if (pairs := present & (as_mask(pc.binary_length(values)) == 2)).any():
            pairs[pairs] = matches(values.filter(pairs), "[A-Z]{2}")
            self.letter_pairs += cells.count(pairs)
        if "NA" in self.markers and not self.regional:
            self.regional = not cells.present(_REGIONS).all()
        # Once it is plainly words, no later cell can make it anything else.
        if self.kind != "text" and not (self.kind == "" and self.stray and not self._nearly()):
            numeric = self.numbers.add(cells.numbers, present)
            self.numbers.count += cells.count(numeric)
            if not self.kind:
                self.codes.add(cells.numbers, present)
            if (strays := present & ~numeric).any():
                dated = self.dates.add(cells.dates, strays)
                self.dates.count += cells.count(dated)
                strays &= ~dated
            if strays.any() and not self.stray:
                row = pc.index(cells.by_row(pa.array(strays)), True).as_py()
                cell = cells.at(row)
                self.stray = f"{quoted(cell)} in data row {self.rows + row + 1:,}"
                self.scaled = cell if _SCALED.fullmatch(cell) else ""

    def _nearly(self) -> str:
        """The kind that most cells have, if that is number or date."""
        counts = {"number": self.numbers.count, "date": self.dates.count}
        return next((kind for kind, count in counts.items() if count * 2 > self.filled), "")

    def obstacle(self) -> str:
        """Why a column made mostly of numbers or dates cannot safely be read as such."""
        numbers = self.numbers
        if self.stray:
            more = self.filled - numbers.count - self.dates.count - 1
            others = f", nor {'is' if more == 1 else 'are'} {counted(more, 'other cell')}"
            return f"{self.stray} is not a {self._nearly()}{others * (more > 0)}"
        if numbers.count and self.dates.count:
            return "it mixes numbers and dates"
        for evidence in (numbers, self.dates):
            if len(evidence.proof) > 1:
                one, other = map(quoted, evidence.proof.values())
                return f"{one} and {other} are written in different ways"
        if numbers.units_differ:
            return f"its units differ, as in {' and '.join(map(quoted, numbers.by_unit.values()))}"
        plain_code = numbers.code * (len(numbers.code) > 18 or not numbers.fractional)
        code = plain_code or self.codes.proof
        return f"{quoted(code)} looks like a code" if code else ""

    def found_kind(self) -> str:
        if self.kind:
            return self.kind
        if not self.filled:
            return self.if_empty if self.named or self.markers.keys() - {""} else "skip"
        return (not self.obstacle() and self._nearly()) or "text"

    def text_markers(self) -> frozenset[str]:
        if self.missing is not None:
            return self.missing
        # Among other two-letter codes, NA is Namibia or North America. YES and NO fall short.
        among_codes = self.regional or self.letter_pairs > 0.9 * self.filled
        return MISSING_IN_TEXT - {"NA"} if among_codes else MISSING_IN_TEXT

    def notes(self, plan: ColumnPlan, nulls: int) -> list[str]:
        """What the reader should know about how this column was read."""
        notes = []
        for value, count in self.markers.items():
            if value and (value in plan.missing or value in MISSING_IN_TEXT | {"?"}):
                how = "missing" if value in plan.missing else "a value, not as missing"
                notes.append(f"{quoted(value)} is read as {how} ({counted(count, 'cell')}).")
        if plan.kind == "text":
            if not self.kind and (kind := self._nearly()):
                mend = f"Set its type to {kind} to read it as {kind}s."
                if self.scaled or any(map(_SCALED.fullmatch, self.numbers.by_unit.values())):
                    mend = f"Write each number out in full to read it as {kind}s."
                notes.append(f"It is kept as text, since {self.obstacle()}. {mend}")
            elif self.scaled and not self.kind:
                mend = "If these are amounts, write each out in full, as 800000 for 800K."
                notes.append(f"It is kept as text, since {self.stray} is abbreviated. {mend}")
            return notes
        if (lost := nulls - (self.rows - self.filled)) > 0:
            such = f", such as {self.stray}" if self.stray else ""
            notes.append(f"What is not a {plan.kind} is missing: {counted(lost, 'cell')}{such}.")
        if plan.kind == "date":
            notes += ["Times with a zone are moved to UTC."] * self.dates.zoned
            return notes + plan.century.notes(self.dates.short_years)
        if units := self.numbers.units:
            notes.append(f"The unit {', '.join(map(quoted, units))} is dropped from each number.")
        return notes + self.codes.doubts


class TypeInference:
    """On a point of doubt a column's own cells come first, then an option, then other columns."""

    def __init__(self, profiles: Sequence[TypeEvidence], options: Options, delimiter: str) -> None:
        self.questions: dict[str, Question] = {}
        self.notices: dict[str, str] = {}
        self.doubts: dict[str, str] = {}  # the first cell that each option decides
        self._options, self._delimiter = options, delimiter
        found = [(profile, profile.found_kind()) for profile in profiles]
        self._proven = {
            "decimal": {way for s, kind in found if kind == "number" for way in s.numbers.proof},
            "dates": {way for s, kind in found if kind == "date" for way in s.dates.proof},
        }
        self.plans = [self._plan(profile, kind) for profile, kind in found]

    def _plan(self, profile: TypeEvidence, kind: str) -> ColumnPlan:
        missing, numbers = profile.number_markers, profile.numbers
        if kind == "number":
            mark = self._style("decimal", profile.name, numbers) or "point"
            return ColumnPlan(kind, missing, mark, numbers.fractional or len(numbers.code) > 18)
        if kind == "date":
            order = self._style("dates", profile.name, profile.dates) or ORDERS[0]
            timed = profile.dates.timed or numbers.fractional
            century = Century.of(profile.name, profile.dates.short_years)
            return ColumnPlan(kind, missing, order, timed, century)
        return ColumnPlan(kind, profile.text_markers())

    def _style(self, option: str, name: str, evidence: NumberEvidence | DateEvidence) -> str:
        if len(evidence.proof) == 1:
            return next(iter(evidence.proof))
        doubt = next(iter(evidence.proof.values()), evidence.doubt)
        if not doubt:
            return ""
        where = f"{quoted(doubt)} in {quoted(name)}"
        self.doubts.setdefault(option, where)
        if chosen := getattr(self._options, option):
            return str(chosen)
        pointed = option == "decimal" and "," not in doubt and not evidence.proof
        if len(self._proven[option]) == 1:
            (style,) = self._proven[option]
            if not (pointed and style == "point"):
                way = CHOICES[option][style].lower()
                self.notices.setdefault(option, f"{where} is read like the other columns ({way}).")
            return style
        # Where commas mark decimals, files have semicolons; without them 1.234 is what it seems.
        if pointed and self._delimiter != "semicolon" and "comma" not in self._proven[option]:
            if self._delimiter != "comma":
                self.notices.setdefault(option, f"The point of {where} is read as a decimal point.")
            return "point"
        sign = "comma" if "," in doubt else "point"
        text = f"Does the {sign} of {where} mark thousands or decimals?"
        if option == "dates":
            text = f"Does {where} start with the day or the month?"
        self.questions.setdefault(option, Question(option, text, [*CHOICES[option]]))
        return ""
