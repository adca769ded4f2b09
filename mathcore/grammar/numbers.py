"""Typed numbers and lists of numbers, read as exact fractions."""

import math
import re
import sys
from fractions import Fraction

from mathcore.errors import InputError, quoted

MAX_NUMBER_LENGTH = 100
MAX_LIST_LENGTH = 1000

_SIGNS = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " "})
_DECIMAL = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER = re.compile(rf"(?P<top>{_DECIMAL})(?: */ *(?P<bottom>{_DECIMAL}))? *(?P<percent>%)?")
_AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9][0-9]{0,2}(?P<mark>[,. ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>[0-9]+))?"
)


def parse_number(text: str, field: str, unit: str = "") -> Fraction:
    """One number: a decimal (with a point or a comma), a fraction or a percentage.

    `unit` is that of the column that the number stands beside: there 50% may be 50.

    >>> [str(parse_number(text, "x")) for text in ("1/3", "0,5", "5%", "1e3", "1,000,000")]
    ['1/3', '1/2', '1/20', '1000', '1000000']
    """
    text = without_unit(text, unit)
    match, text = _matched(text, field), text.strip()
    top, bottom = (_exact(part or "1", text, field) for part in match.group("top", "bottom"))
    if not bottom:
        raise InputError(field, f"{quoted(text)} divides by zero.")
    value = top / bottom / (100 if match["percent"] else 1)
    if value and not math.ulp(0) <= abs(value) <= sys.float_info.max:
        raise _out_of_range(text, field)
    return value


def without_unit(text: str, unit: str) -> str:
    """A number typed as its column was saved, on the scale at which the column is kept.

    >>> without_unit("10 %", "%"), without_unit("-$5", "$"), without_unit("10%", "")
    ('10', '-5', '10%')
    """
    return text.replace(unit, "", 1).strip() if unit else text


def last_place(text: str, field: str) -> Fraction | None:
    """What the last digit of a typed number is worth; None for a fraction, which is exact.

    >>> [str(last_place(text, "x")) for text in ("0,50", "8.5%", "1.2e3", "1,000,000", "1/3")]
    ['1/100', '1/1000', '100', '1', 'None']
    """
    parse_number(text, field)  # refuses an exponent too large to work with
    match = _matched(text, field)
    if match["bottom"]:
        return None
    mantissa, _, power = match["top"].lower().partition("e")
    places = len(mantissa.partition(".")[2]) + 2 * bool(match["percent"])
    return Fraction(10) ** (int(power or 0) - places)


def parse_numbers(text: str, field: str, limit: int = MAX_LIST_LENGTH) -> list[Fraction]:
    """A list split by spaces, commas, lines or semicolons; start:stop:step includes its ends.

    >>> [float(x) for x in parse_numbers("0,5; 1:2:0,5", "at")]
    [0.5, 1.0, 1.5, 2.0]
    """
    text = " ".join(text.translate(_SIGNS).split())
    text = re.sub(r" ?([:/]) ?", r"\1", text).replace(" %", "%").strip("[](){}")
    too_long = InputError(field, f"The list is too long: it can hold at most {limit} numbers.")
    items = re.findall(r"[^; ]+" if ";" in text else r"[^, ]+", text)
    if len(items) > limit:
        raise too_long
    numbers: list[Fraction] = []
    for item in items:
        # Among semicolons a comma can only be a decimal mark.
        start, step, count = _range(item.replace(",", "."), field)
        if len(numbers) + count > limit:
            raise too_long
        numbers.extend(start + index * step for index in range(count))
    return numbers


def _matched(text: str, field: str) -> re.Match[str]:
    text = text.translate(_SIGNS).strip()
    if len(text) > MAX_NUMBER_LENGTH:
        raise InputError(field, f"A number can have at most {MAX_NUMBER_LENGTH} characters.")
    if _AMBIGUOUS.fullmatch(text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(field, f"{quoted(text)} is ambiguous. Type {readings}.")
    match = _NUMBER.fullmatch(text) or _NUMBER.fullmatch(_without_commas(text))
    if not match:
        raise InputError(field, f"{quoted(text)} is not a number. Type one like 2.5, 1/3 or 1e-6.")
    return match


def _range(item: str, field: str) -> tuple[Fraction, Fraction, int]:
    """The start, step and length of a list item; a lone number has length 1."""
    parts = item.split(":", 3)
    if len(parts) == 1:
        return parse_number(item, field), Fraction(0), 1
    if len(parts) > 3 or not all(parts):
        raise InputError(field, f"{quoted(item)} is not a range. Write start:stop:step.")
    start, stop, *rest = (parse_number(part, field) for part in parts)
    step = rest[0] if rest else Fraction(1 if stop >= start else -1)
    if not step or (stop - start) / step < 0:
        raise InputError(field, f"{quoted(item)} never reaches its end. Write start:stop:step.")
    return start, step, (stop - start) // step + 1


def _without_commas(text: str) -> str:
    if grouped := _GROUPED.fullmatch(text):
        return f"{grouped['whole'].replace(grouped['mark'], '')}.{grouped['decimals'] or ''}"
    return text.replace(",", ".")


def _exact(decimal: str, text: str, field: str) -> Fraction:
    # Checked first, because 1e999999999 would never finish as a fraction.
    if abs(int(decimal.lower().partition("e")[2] or 0)) > 500:
        raise _out_of_range(text, field)
    return Fraction(decimal)


def _out_of_range(text: str, field: str) -> InputError:
    return InputError(field, f"{quoted(text)} is out of range: sizes go from 5e-324 to 1.7e308.")
