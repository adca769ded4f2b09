"""Typed numbers, as exact fractions: in any form that a table's cell has, or as arithmetic."""

import math
import re
import sys
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, strip_cell
from mathcore.reading.values.date_forms import is_date
from mathcore.reading.values.number_forms import CURRENCY, WIDE_DIGIT, NumberForm, number_form
from mathcore.reading.values.units import SCALES, measure_of, same_unit

MAX_NUMBER_LENGTH = 100

PLAIN = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_MINUS = str.maketrans("−–", "--")
_SHARES = {"%": 100, "‰": 1000}
_TIGHT_UNIT = re.compile(r"(?<=[0-9])(?=[A-Za-zµ/²³]+\Z)")
_NAMES = re.compile(r"(?i)sqrt|cbrt|abs|exp|ln|log|a?(?:sin|cos|tan)h?|pi|π|(?<=\d) ?x ?(?=10)|e")
_ARITHMETIC = re.compile(r"[-−–+*/^×·⋅÷√∛!%(){}.,\s0-9⁰¹²³⁴-⁹⁻¼-¾⅐-⅞⁄]*")
_DASHED = re.compile(r"[-−–]?[0-9.,]+(?: ?[-−–] ?[0-9.,]+)+|[0-9.,]+\+|[-−–.,\s]*")
_MONTH = re.compile(r"0[1-9]/[0-9]{2,4}|1[0-2]/20[1-3][0-9]|(?:19|20)[0-9]{2}/0[1-9]")
_COMPLEMENT = re.compile(r"1 ?[-−–] ?0?[.,][0-9]+")
_FRACTION = re.compile(r"([-−]?)(?:([0-9]+) )?([0-9.eE]+)(?: ?/ ?| in | out of )([0-9.eE]+) ?(%)?")
_WITH_COMMA = re.compile(r"(?<![0-9.])[0-9][0-9.]*+(?:,[0-9][0-9.]*+)+")


class Amount(NamedTuple):
    """A number, and the unit that was written with it. 5% is 1/20, with the unit %."""

    value: Fraction
    unit: str = ""

    def scaled(self) -> "Amount":
        """With 1.5 million or 45k multiplied out."""
        currency = "".join(re.findall(f"^(?:{CURRENCY})", self.unit))
        scale = SCALES.get(self.unit.removeprefix(currency).strip())
        return Amount(self.value * scale, currency) if scale else self

    def beside(self, unit: str) -> Fraction:
        """Its value on the scale of a column with this unit, which keeps 50% as 50."""
        return self.value * _SHARES.get(unit, 1) if self.unit == unit else self.value


def parse_number(text: str, field: str, unit: str = "") -> Fraction:
    """The number in `text`. Errors name `field`, and `unit` is that of any column beside it.

    >>> [str(parse_number(text, "x")) for text in ("1/3", "0,5", "5%", "$1,200", "sqrt(9)/2")]
    ['1/3', '1/2', '1/20', '1200', '3/2']
    """
    amount = parse_amount(text, field, unit)
    if unit and amount.unit and not same_unit(amount.unit, unit):
        cause = f"{quoted(text.strip())} is in {amount.unit}, but the column is in {unit}."
        raise InputError(field, f"{cause} Type it in {unit}.")
    return amount.beside(unit)


def parse_amount(text: str, field: str, unit: str = "") -> Amount:
    """A number that stands alone, so that no other can show how it is written."""
    text = strip_cell(text).removeprefix("=").strip()
    if len(text) > MAX_NUMBER_LENGTH or PLAIN.fullmatch(text):
        return cell_amount(text, field)
    form = form_of(text)
    if form.after.endswith(("-", "−", "–")) and not form.unit:
        raise InputError(field, f"{quoted(text)} ends too soon. Put a minus sign first.")
    if re.fullmatch(r"\([0-9.]+\)", text):
        inside = text[1:-1]
        question = f"Is {quoted(text)} negative, as in accounts? Type {inside} or -{inside}."
        raise _question(field, question, inside, f"-{inside}")
    if form.doubt == ",":
        raise thousands_question(text, field)
    amount = cell_amount(text, field)
    amount = amount if amount.unit == unit else amount.scaled()
    if amount.unit not in ("", unit) and not (amount.unit in _SHARES or measure_of(amount.unit)):
        cause = f"{quoted(amount.unit)} is not a known unit."
        raise InputError(field, f"{cause} Type the number alone.")
    return amount


def thousands_question(text: str, field: str) -> AmbiguityError:
    """About 1,500 or 1.500. Neither choice has three decimals, so neither is asked about again."""
    form = form_of(text)
    small = form.body.replace(",", ".")
    small = small.rstrip("0").rstrip(".") if small.endswith("0") else f"{small}0"
    ways = [form.before + each + form.after for each in (re.sub("[.,]", "", form.body), small)]
    return _question(field, f"{quoted(text)} is ambiguous. Type {' or '.join(ways)}.", *ways)


def _question(field: str, question: str, *texts: str) -> AmbiguityError:
    return AmbiguityError.respelling(field, question, {text: text for text in texts})


def form_of(cell: str) -> NumberForm:
    """A cell's form as a number. Typed, a known unit needs no space before it."""
    if len(cell) > MAX_NUMBER_LENGTH:
        return NumberForm()
    if re.search(WIDE_DIGIT, cell):
        cell = unicodedata.normalize("NFKC", cell)
    form = number_form(cell)
    if not form.marks and len(parts := _TIGHT_UNIT.split(cell)) == 2:
        is_known = measure_of(parts[1]) or parts[1] in SCALES
        return number_form(" ".join(parts)) if is_known else form
    return NumberForm() if form.unit in ("pi", "e") else form


def forms_in(cell: str) -> list[NumberForm]:
    """The cell's form, or those of the numbers with commas in its arithmetic."""
    form = form_of(cell)
    return [form] if form.marks else [number_form(each) for each in _WITH_COMMA.findall(cell)]


def plain_spelling(cell: str, mark: str) -> str:
    """With a point for decimals and no mark for thousands. `mark` settles only what is in doubt.

    >>> plain_spelling("1,200 kg", "point"), plain_spelling("1,200/0,5", "comma")
    ('1200 kg', '1.200/0.5')
    """
    form = form_of(cell)
    if form.marks:
        return form.before + form.plain(mark).removeprefix("-") + form.after
    return _WITH_COMMA.sub(lambda found: number_form(found[0]).plain(mark) or found[0], cell)


@lru_cache(4096)
def is_numeric(cell: str) -> bool:
    """Whether a cell among others is a number or arithmetic, and not a label such as 18-24."""
    if len(cell) > MAX_NUMBER_LENGTH:
        return not re.search(r"[^-+0-9.,eE]", cell)  # a list split by commas alone, it may be
    if PLAIN.fullmatch(cell) or form_of(cell).marks or _COMPLEMENT.fullmatch(cell):
        return True
    is_label = _DASHED.fullmatch(cell) or is_date(cell) or _MONTH.fullmatch(cell)
    if is_label or not re.search(r"(?i)[\d¼-¾⅐-⅞π]|\bpi\b", cell):
        return False
    return not re.match(r"[eE]\d", cell) and bool(_ARITHMETIC.fullmatch(_NAMES.sub("", cell)))


def is_spelt_out(text: str) -> bool:
    """Whether this is a number or a plain fraction, which takes no working out."""
    is_number = PLAIN.fullmatch(text) or form_of(strip_cell(text)).marks
    return bool(is_number or _FRACTION.fullmatch(text))


def cell_amount(cell: str, field: str) -> Amount:
    """A point is a decimal point here unless it cannot be, so `plain_spelling` comes first."""
    if len(cell) > MAX_NUMBER_LENGTH:
        raise InputError(field, f"A number can have at most {MAX_NUMBER_LENGTH} characters.")
    if PLAIN.fullmatch(cell):
        return Amount(_exact(cell, cell, field))
    if (form := form_of(cell)).marks:
        value = _exact(form.plain(), cell, field)
        return Amount(value / _SHARES.get(form.unit, 1), form.unit)
    from mathcore.algebra.exact import parse_exact_number  # slow to load, and files never need it

    if fraction := _FRACTION.fullmatch(cell):
        sign, whole, top, bottom, percent = fraction.groups("")
        value = parse_exact_number(f"{sign}({whole or 0} + {top}/{bottom})", field)
        return Amount(value / _SHARES.get(percent, 1), percent)
    if is_date(cell):
        mend = "If it is arithmetic, put it in brackets."
        raise InputError(field, f"{quoted(cell)} is a date. {mend}")
    # A word, or numbers side by side, is no attempt at arithmetic.
    is_word = re.fullmatch(r"[\w?.]*|[^0-9()]*", cell) and cell != "e" and not is_numeric(cell)
    if is_word or re.fullmatch(r"-?[0-9.]+(?:(?: |, ?)-?[0-9.]+)+", cell):
        raise InputError(field, f"{quoted(cell)} is not a number. Type one like 2.5, 1/3 or 1e-6.")
    value = parse_exact_number(cell, field)
    is_percentage = "%" in cell and " of " not in cell and value
    if is_percentage and parse_exact_number(cell.replace("%", ""), field) == 100 * value:
        return Amount(value, "%")  # as 10% + 5% is
    return Amount(value)


def amount_at(cell: str, place: str, field: str, text: str = "") -> Amount:
    """A cell's number, or an error that says where it is. Choices respell it within `text`."""
    lead = place and f"{place}: "
    if cell in MISSING_IN_NUMBERS and place:
        cause = f"has no number, only {quoted(cell)}" if cell else "is empty"
        raise InputError(field, f"{place} {cause}. Type 0 if that is what it holds.")
    if not is_numeric(cell) and re.fullmatch(r"[-−–]?[0-9][-−–0-9./ ]+", cell):
        mend = "Give one number, or put arithmetic in brackets."
        raise InputError(field, f"{lead}{quoted(cell)} is a range or a date. {mend}")
    try:
        return cell_amount(cell, field).scaled()
    except InputError as error:
        if isinstance(error, AmbiguityError):
            spaced = " *".join(map(re.escape, cell.replace(" ", "")))
            # Not where it is part of a longer number or of other arithmetic.
            parts = re.split(rf"(?<![\w.^*/×]){spaced}(?![\w^*/×(]|\.[0-9])", text)
            if len(parts) > 1:
                texts = {label: str(changes[field]).join(parts) for label, changes in error.choices}
                raise AmbiguityError.respelling(field, lead + error.message, texts) from None
        raise InputError(field, lead + error.message) from None


def common_unit(amounts: Sequence[Amount], field: str) -> str:
    """The one unit of numbers that belong together. A percentage is a number like any other."""
    units = list(dict.fromkeys(each.unit for each in amounts if each.unit not in ("", "%", "‰")))
    if not units:
        return ""
    bare = any(each.value and not each.unit for each in amounts)
    # A currency goes without saying, and so does a unit that closes the list.
    is_implied = re.fullmatch(CURRENCY, units[0]) or not any(each.unit for each in amounts[:-1])
    if not all(same_unit(unit, units[0]) for unit in units) or (bare and not is_implied):
        listed = ", ".join([*units[:4], *["none"] * bare])
        raise InputError(field, f"The units differ ({listed}). Give every number in one unit.")
    return units[0]


def count_of(share: Fraction, whole: Fraction | int, field: str, *, ask: bool = False) -> Fraction:
    """A percentage of a count. With `ask`, the counts on either side of it are offered."""
    count = share * whole
    if count.denominator == 1:
        return count
    nearest = sorted((math.floor(count), math.ceil(count)), key=lambda each: abs(each - count))
    cause = f"{float(100 * share):g}% of {whole} is {float(count):.10g}, which is not a count."
    message = f"{cause} Type {nearest[0]} or {nearest[1]}."
    texts = {f"{each} ({float(100 * each / whole):.4g}%)": str(each) for each in nearest}
    raise AmbiguityError.respelling(field, message, texts) if ask else InputError(field, message)


def last_place(text: str, field: str) -> Fraction | None:
    """What the last digit of a typed number is worth; None for arithmetic, which is exact.

    >>> [str(last_place(text, "x")) for text in ("0,50", "8.5%", "1.2e3", "1,000,000", "1/3")]
    ['1/100', '1/1000', '100', '1', 'None']
    """
    parse_number(text, field)  # refuses an exponent too large to work with
    text = strip_cell(text).translate(_MINUS)
    form = NumberForm(("point",), body=text) if PLAIN.fullmatch(text) else form_of(text)
    if not form.marks:
        return None
    mantissa, _, power = form.plain().lower().partition("e")
    place = Fraction(10) ** (int(power or 0) - len(mantissa.partition(".")[2]))
    return place * SCALES.get(form.unit, 1) / _SHARES.get(form.unit, 1)


def _exact(decimal: str, text: str, field: str) -> Fraction:
    # Checked first, because 1e999999999 would never finish as a fraction.
    power = abs(int(decimal.lower().partition("e")[2] or 0))
    value = Fraction(decimal) if power <= 500 else None
    if value is None or (power and value and not math.ulp(0) <= abs(value) <= sys.float_info.max):
        raise InputError(field, f"{quoted(text)} is out of range: sizes go from 5e-324 to 1.7e308.")
    return value
