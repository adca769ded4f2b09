"""Numbers as people write them: 1,234.5 and 1.234,5, (12), 12-, $5 and 3 kg."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from webapp.reading.vectors import NO_TEXT, Mask, Texts, as_mask, first, matches, parts

# The patterns serve both Python's `re` and Arrow's RE2.
_EXPONENT = r"(?:[eE](?:-[0-9]+|\+?(?:[0-2]?[0-9]?[0-9]|30[0-8])))?"
WHOLE = r"-?(?:0|[1-9][0-9]{0,17}|[1-8][0-9]{18})"  # what fits 64 bits
PLAIN = rf"{WHOLE}(?:\.[0-9]+)?{_EXPONENT}"
_EITHER_WAY = r"-?[1-9][0-9]{0,2}[.,][0-9]{3}"

_GAP = " \u00a0\u202f\u2009"
_MINUS = r"−–\-"
_CURRENCY = r"(?:US|[RAC])?\$|[€£¥₹₩₽₺]|CHF|EUR|USD|GBP"
_UNIT = rf"[{_GAP}]?(?:{_CURRENCY}|%|‰|°[CF]?|[kcm]?m|[km]?g|ml|ms|lbs?)|[{_GAP}][A-Za-zµ/²³]+"
_DRESSED = (
    rf"(?P<open>\(?)(?P<sign>[+{_MINUS}]?)(?:(?P<before>{_CURRENCY})[{_GAP}]?)?(?P<late>[{_MINUS}]?)"
    rf"(?P<body>[.,]?[0-9](?:[0-9.,'’{_GAP}]*[0-9])?\.?{_EXPONENT})"
    rf"(?P<early>[{_MINUS})]?)(?P<after>{_UNIT})?(?P<close>[{_MINUS})]?)"
)


def _body(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{thousands}'’{_GAP}][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" * (thousands == ",")
    whole = rf"(?:[0-9]+|{grouped}{lakhs})"
    return rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}"


_BODIES = {"point": _body(".", ","), "comma": _body(",", ".")}
_dressed = re.compile(_DRESSED).fullmatch
_any_body = re.compile("|".join(_BODIES.values())).fullmatch


def is_number(cell: str) -> bool:
    found = len(cell) < 100 and _dressed(cell)
    return bool(found and _any_body(found["body"]))


@dataclass
class _Undressed:
    """The values that have a number inside, taken apart."""

    found: Mask
    body: Texts
    negative: Mask
    unit: Texts

    @classmethod
    def of(cls, values: Texts) -> "_Undressed":
        wide = matches(values, ".*[０-９].*")
        if wide.any():
            values = pc.if_else(wide, pc.utf8_normalize(values, "NFKC"), values)
        found, groups = parts(values, _DRESSED)
        signs = [groups[name] for name in ("open", "sign", "late", "early", "close")]
        sign = pc.binary_join_element_wise(*signs, "")
        unit = pc.binary_join_element_wise(groups["before"], groups["after"], "")
        sound = matches(sign, rf"[+{_MINUS}]?|\(\)")
        found[found] = sound
        negative = ~matches(sign, r"\+?")
        unit = pc.utf8_trim_whitespace(unit.filter(sound))
        return cls(found, groups["body"].filter(sound), negative[sound], unit)


@dataclass
class NumberEvidence:
    """What a column's cells have shown so far. Examples are empty until one is met."""

    count: int = 0
    proof: dict[str, str] = field(default_factory=dict)  # a cell that fits only this mark
    doubt: str = ""  # a cell that is a different number under each mark
    code: str = ""  # digits that are likelier a label than an amount: 02134
    fractional: bool = False
    units: set[str] = field(default_factory=set)

    def add_plain(self, values: Texts, count: int, shape: str) -> None:
        self.count += count
        self.units.add("")
        if shape == "whole" or shape in self.proof:
            return
        pointed = values.filter(~matches(values, WHOLE))
        self.fractional |= len(pointed) > 0
        doubtful = matches(pointed, _EITHER_WAY)
        self.doubt = self.doubt or first(pointed, doubtful)
        if example := first(pointed, ~doubtful & as_mask(pc.match_substring(pointed, "."))):
            self.proof["point"] = example

    def add(self, values: Texts, counts: NDArray[Any]) -> Mask:
        """Take in distinct values, and say which of them are numbers."""
        numeric = matches(values, PLAIN)
        if numeric.any():
            whole = matches(values, WHOLE)
            for mask, shape in ((whole, "whole"), (numeric & ~whole, "point")):
                if mask.any():
                    self.add_plain(values.filter(mask), int(counts[mask].sum()), shape)
        rest = ~numeric & matches(values, r"[^0-9０-９]{0,6}[0-9０-９].*")
        if rest.any():
            numeric[rest] = self._add_dressed(values.filter(rest), counts[rest])
        return numeric

    def _add_dressed(self, values: Texts, counts: NDArray[Any]) -> Mask:
        cells = _Undressed.of(values)
        values, counts, body = values.filter(cells.found), counts[cells.found], cells.body
        point, comma = (matches(body, pattern) for pattern in _BODIES.values())
        for mark, mine, other in (("point", point, comma), ("comma", comma, point)):
            if example := first(values, mine & ~other):
                self.proof.setdefault(mark, example)
        doubtful = matches(body, _EITHER_WAY)
        self.count += int(counts[point | comma].sum())
        if "," not in self.doubt:  # a doubtful comma is always asked about, so it is the one kept
            commas = doubtful & matches(body, ".*,.*")
            self.doubt = first(values, commas) or self.doubt or first(values, doubtful)
        self.code = self.code or first(values, matches(values, "0[0-9]+|-?[0-9]{19,}"))
        self.fractional |= bool(((point | comma) & ~matches(body, "[0-9]{1,18}|0[0-9]+")).any())
        if len(self.units) < 3:
            self.units.update(cells.unit.filter(point | comma).unique()[:3].to_pylist())
        cells.found[cells.found] = point | comma
        return cells.found


def to_numbers(values: Texts, mark: str, whole: bool) -> Any:
    """The values as an Arrow array of numbers, with null for any that is not one."""
    easy = matches(values, PLAIN if mark == "point" and not whole else WHOLE)
    spelt = pc.if_else(easy, values, NO_TEXT)
    if not easy.all():
        cells = _Undressed.of(values.filter(~easy))
        body = pc.replace_substring_regex(
            cells.body, f"[{',' if mark == 'point' else '.'}'’{_GAP}]", ""
        )
        body = pc.replace_substring(body, ",", ".")
        body = pc.binary_join_element_wise(pc.if_else(cells.negative, "-", ""), body, "")
        body = pc.if_else(matches(cells.body, _BODIES[mark]), body, NO_TEXT)
        places = np.zeros(len(values), bool)
        places[~easy] = cells.found
        spelt = pc.replace_with_mask(spelt, places, body)
    return cast_plain(spelt, whole)


def cast_plain(values: Texts, whole: bool) -> Any:
    if whole:
        return values.cast(pa.int64())
    numbers = values.cast(pa.float64())
    too_large = pc.is_inf(numbers)
    return pc.if_else(too_large, None, numbers) if too_large.true_count else numbers
