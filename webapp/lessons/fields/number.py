"""Fields that hold one number."""

import math
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Self

from mathcore.algebra.exact import parse_constant
from mathcore.algebra.expressions import typeset
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.params import REAL, Domain, Param
from mathcore.reading import parse_number
from mathcore.reading.values import numbers
from mathcore.reading.values.spellings import is_named
from mathcore.worked import Formula
from webapp.lessons.fields.base import Field, Query


class Slider(NamedTuple):
    low: str
    high: str
    step: str
    value: str


@dataclass(frozen=True)
class NumberField(Field):
    """Gives an exact Fraction, or an int where the domain is whole numbers."""

    widget = "number"
    domain: Domain = REAL
    symbol: str = ""
    typical: tuple[float, float] | None = None

    @classmethod
    def of(cls, param: Param, prefix: str = "", **changes: Any) -> Self:
        settings: dict[str, Any] = {
            "default": "" if param.default is None else input_text(param.default),
            "symbol": param.symbol,
            "typical": param.typical,
        }
        return cls(prefix + param.name, param.label, domain=param.domain, **settings | changes)

    @property
    def takes(self) -> str:
        return str(self.domain)

    def parse(self, text: str) -> Fraction | int:
        number = self.checked(self._number(text))
        return round(number) if self.domain.whole else number

    def _bare(self, text: str) -> str:
        """Without the field's own name, as in σ = 8. Another name may mean another number."""
        name, sign, value = text.strip().partition("=")
        if not (sign and name.strip()):
            return value or name
        if not is_named(name, [self.name, self.label, self.symbol]):
            cause = f"This box is for {self.label}, not {quoted(name.strip())}."
            raise InputError(self.name, f"{cause} Type the number alone.")
        return value.strip()

    def _number(self, text: str) -> Fraction:
        text = self._bare(text)
        try:
            if self.domain.whole and numbers.form_of(text).doubt == ".":
                raise numbers.thousands_question(text, self.name)
            return numbers.parse_amount(text, self.name).value
        except AmbiguityError as question:
            # A sample of 1,500 is not one of 1.5.
            readings = (str(choice.changes[self.name]) for choice in question.choices)
            values = [parse_number(each, self.name) for each in readings]
            if len(possible := [each for each in values if each in self.domain]) == 1:
                return possible[0]
            raise

    def unit(self, query: Query) -> str:
        """What was typed after the number, such as kg."""
        try:
            return numbers.parse_amount(self._bare(self.text(query)), self.name).unit
        except InputError:
            return ""

    def arithmetic(self, query: Query) -> Formula | None:
        """What was typed, with its value, if that took working out."""
        text = self._bare(self.text(query)).strip()
        if not text or numbers.is_spelt_out(text):
            return None
        left = Formula(self.symbol) if self.symbol else self.label
        typed = typeset(parse_constant(text, self.name))
        return Formula.join("=", [left, typed, float(self._number(text))])

    def checked(self, number: Fraction) -> Fraction:
        Param(self.name, self.symbol, self.label, self.domain).check(number)
        return number

    def slider(self, query: Query) -> Slider | None:
        """The typical range, stretched to hold whatever was typed."""
        if not self.typical:
            return None
        low, high = self.typical
        try:
            value = float(self.checked(self._number(self.text(query))))
        except InputError:
            value = low
        if not low <= value <= high and abs(value) < 1e300:
            # A power of ten, so the range holds still while the thumb moves.
            reach = math.copysign(10 ** math.floor(math.log10(abs(value) or 1) + 1), value)
            low = max(min(low, value if value >= 0 else reach), self.domain.low)
            high = min(max(high, reach if value > high else high), self.domain.high)
        step = 10.0 ** math.floor(math.log10((high - low) / 90))
        step = max(step, 1) if self.domain.whole else step
        low = math.ceil(round(low / step, 6)) * step
        low += step * (low not in self.domain)
        return Slider(*map(input_text, (low, high, step, value)))


class Quantity(NamedTuple):
    """A typed number, whose value depends on the unit of the column that it is compared with."""

    source: NumberField
    text: str

    @property
    def is_percentage(self) -> bool:
        amount = numbers.parse_amount(self.text, self.source.name)
        return amount.unit == "%" and bool(amount.value)

    def beside(self, unit: str = "") -> Fraction:
        """Beside a column saved in percent 50% is 50, and elsewhere it is 1/2."""
        return self.source.checked(parse_number(self.text, self.source.name, unit))


@dataclass(frozen=True)
class QuantityField(NumberField):
    """For a number on the scale of the data, such as a mean under H₀. Gives a `Quantity`."""

    def parse(self, text: str) -> Quantity:  # type: ignore[override]
        numbers.parse_amount(text := self._bare(text), self.name)
        return Quantity(self, text)


@dataclass(frozen=True)
class ShareField(NumberField):
    """A count, which may be typed as a percentage of the field `whole`."""

    _: KW_ONLY
    whole: NumberField

    def read(self, query: Query) -> Any:
        text = self.text(query).strip()
        if not text.endswith("%"):
            return super().read(query)
        count = numbers.count_of(self._number(text), self.whole.read(query), self.name, ask=True)
        return int(self.checked(count))


SEED = NumberField("seed", "Seed", Domain(0, 2**32 - 1, whole=True), default="1", optional=True)
