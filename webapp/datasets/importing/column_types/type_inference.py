"""Decides from the evidence how each column is read, or what must be asked first."""

from collections.abc import Sequence

from mathcore.errors import quoted
from mathcore.reading.structure.options import CHOICES, Options, Question
from webapp.datasets.importing.column_types.dates import ORDERS, DateEvidence
from webapp.datasets.importing.column_types.numbers import NumberEvidence
from webapp.datasets.importing.column_types.type_evidence import ColumnPlan, TypeEvidence


class TypeInference:
    """On a point of doubt a column's own cells come first, then an option, then other columns."""

    def __init__(self, profiles: Sequence[TypeEvidence], options: Options, delimiter: str) -> None:
        self.questions: dict[str, Question] = {}
        self.notices: dict[str, str] = {}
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
            return ColumnPlan(kind, missing, order, timed, profile.dates.century(profile.name))
        return ColumnPlan(kind, profile.text_markers())

    def _style(self, option: str, name: str, evidence: NumberEvidence | DateEvidence) -> str:
        if len(evidence.proof) == 1:
            return next(iter(evidence.proof))
        doubt = next(iter(evidence.proof.values()), evidence.doubt)
        if not doubt:
            return ""
        if chosen := getattr(self._options, option):
            return str(chosen)
        where = f"{quoted(doubt)} in {quoted(name)}"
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
