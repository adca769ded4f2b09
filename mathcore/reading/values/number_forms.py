"""Numbers as people write them: 1,234.5 and 1.234,5, (12), 12-, $5 and 3 kg."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

# The patterns serve both Python's `re` and Arrow's RE2.
_EXPONENT = r"(?:[eE](?:-[0-9]+|\+?(?:[0-2]?[0-9]?[0-9]|30[0-8])))?"
_WHOLE = re.compile(r"[0-9]{1,18}|[1-8][0-9]{18}")  # what fits 64 bits
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
MARKS = {"point": ".", "comma": ","}
_LONGEST = 400

_GAP = " \u00a0\u202f\u2009"
_MINUS = r"−–\-"
CURRENCY = r"(?:US|[RAC])?\$|[€£¥₹₩₽₺]|CHF|EUR|USD|GBP|INR|Rs\.?|kr\.?|zł|Kč"
# Where a comma only ever marks thousands.
_POINTED_CURRENCIES = ("$", "US$", "£", "¥", "₹", "Rs", "Rs.")
_UNIT = rf"[{_GAP}]?(?:{CURRENCY}|%|‰|°[CF]?|[kcm]?m|[km]?g|ml|ms|lbs?)|[{_GAP}][A-Za-zµ/²³]+"
ANY_NUMBER = (
    rf"(?P<open>\(?)(?P<sign>(?:[+{_MINUS}][{_GAP}]?)?)"
    rf"(?:(?P<before>{CURRENCY})[{_GAP}]*)?(?P<late>[({_MINUS}]?)"
    rf"(?P<body>[.,]?[0-9](?:[0-9.,'’{_GAP}]*[0-9])?\.?{_EXPONENT})"
    rf"(?P<early>[{_MINUS})]?)(?P<after>{_UNIT})?(?P<close>[{_MINUS})]?)"
)


def _body(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{thousands}'’{_GAP}][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" * (thousands == ",")
    whole = rf"(?:[0-9]+|{grouped}{lakhs})"
    return rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+){_EXPONENT}"


_BODIES = {"point": re.compile(_body(".", ",")), "comma": re.compile(_body(",", "."))}
ACCOUNTING_ZERO = rf"^({CURRENCY})[{_GAP}]*-$|^-[{_GAP}]*({CURRENCY})$"
_NO_UNIT = re.compile(r"(?i)[ap]m|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec")
WIDE_DIGIT = "[０-９]"


class NumberForm(NamedTuple):
    """How a number is written. The default is no number."""

    marks: tuple[str, ...] = ()  # the decimal marks under which it is one
    before: str = ""
    body: str = ""
    after: str = ""
    negative: bool = False
    unit: str = ""
    doubt: str = ""  # its point or comma, if that could as well mark thousands
    code: bool = False
    fractional: bool = False

    def plain(self, mark: str = "") -> str:
        """As a program would write it: under this decimal mark, or else under the likelier."""
        mark = mark if mark in self.marks else next(iter(self.marks), "point")
        digits = re.sub(rf"[^0-9eE+\-{MARKS[mark]}]", "", self.body).replace(",", ".")
        return "-" * self.negative + digits


def number_form(cell: str) -> NumberForm:
    return _number_form(cell) if len(cell) < _LONGEST else NumberForm()


@lru_cache(4096)
def _number_form(cell: str) -> NumberForm:
    if not (found := re.fullmatch(ANY_NUMBER, cell)):
        return NumberForm()
    body, signs = found["body"], found.group("open", "sign", "late", "early", "close")
    sign = "".join(map(str.strip, signs))
    marks = tuple(mark for mark, pattern in _BODIES.items() if pattern.fullmatch(body))
    unit = ((found["before"] or "") + (found["after"] or "")).strip()
    if not marks or _NO_UNIT.fullmatch(unit) or not re.fullmatch(rf"[+{_MINUS}]?|\(\)", sign):
        return NumberForm()
    doubt = body[-4] if _EITHER_WAY.fullmatch(body) else ""
    if doubt == "," and found["before"] in _POINTED_CURRENCIES:
        marks, doubt = ("point",), ""
    whole = bool(_WHOLE.fullmatch(body))
    return NumberForm(
        marks,
        *(cell[: found.start("body")], body, cell[found.end("body") :]),
        negative=sign not in ("", "+"),
        unit=unit,
        doubt=doubt,
        code=bool(re.fullmatch(r"0[0-9]+|\+[0-9]{9,}" if whole else "-?[0-9]+", cell)),
        fractional=not whole,
    )


def is_number(cell: str) -> bool:
    return bool(number_form(cell).marks)


def to_float(cell: str, mark: str = "") -> float:
    """A cell's number under this decimal mark, or else under the likelier one. NaN for none."""
    form = number_form(cell)
    return float(form.plain(mark)) if form.marks and mark in ("", *form.marks) else math.nan
