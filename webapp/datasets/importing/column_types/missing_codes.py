"""Numbers such as 999 and -99 that lie apart from the rest, and so may stand for no answer."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import counted

_NINES = [10**digits - 1 for digits in range(1, 8)]
_CODES = {*_NINES, *(-n for n in _NINES), 98, 998, 9998, -1, -8, -98}
_FEWEST_OTHERS = 20


@dataclass
class MissingCodes:
    """`low` and `high` bound the `others`, which are not among the `counts` of possible codes."""

    counts: Counter[int] = field(default_factory=Counter)
    others: int = 0
    low: float = math.inf
    high: float = -math.inf

    def add(self, numbers: Any) -> None:
        ends = pc.min_max(numbers).as_py()
        if _CODES & {*ends.values()}:
            is_code = pc.is_in(numbers, pa.array(_CODES, numbers.type))
            for each in numbers.filter(is_code).value_counts().to_pylist():
                self.counts[int(each["values"])] += each["counts"]
            numbers = numbers.filter(pc.invert(is_code))
            ends = pc.min_max(numbers).as_py()
        if ends["min"] is not None:
            self.others += len(numbers) - numbers.null_count
            self.low, self.high = min(self.low, ends["min"]), max(self.high, ends["max"])

    def notes(self, name: str) -> list[str]:
        if self.others < _FEWEST_OTHERS or self.low == self.high:
            return []
        found = sorted(code for code, n in self.counts.items() if n > 1 and self._is_apart(code))
        if not found:
            return []
        from mathcore.grammar.questions import spell_column  # it loads the parsers

        x = spell_column(name)
        return [
            f"{note_start(str(code))} ({counted(self.counts[code], 'cell')}), since it lies apart "
            "from the other values. If so, list it among the values that mean missing, in the "
            "preview or under “Change the columns”, or add the step "
            f"{x} = if({x} = {code}, missing, {x})."
            for code in found
        ]

    def _is_apart(self, code: int) -> bool:
        if code > 0:
            return code > 1.5 * self.high
        return (
            self.low >= 1 if code == -1 else self.low >= 0 or code < 10 * min(self.low, -self.high)
        )


def note_start(code: str) -> str:
    return f"{code} may be a code for no answer"
