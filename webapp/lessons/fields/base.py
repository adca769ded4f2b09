"""Form fields: each reads its part of the URL into a checked value, and says how it is drawn."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from mathcore.algebra.arithmetic import parse_constant
from mathcore.algebra.expressions import typeset
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.params import REAL, Domain, Option, Param
from mathcore.reading import parse_number, read_numbers
from mathcore.reading.lists import NumberList
from mathcore.reading.numbers import (
    count_of,
    form_of,
    is_spelt_out,
    parse_amount,
    thousands_question,
)
from mathcore.reading.symbols import is_named
from mathcore.worked import Formula

Query: TypeAlias = Mapping[str, Sequence[str]]
Inputs: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Field(ABC):
    """A name missing from the URL takes `default`. Only an `optional` field may be left empty.

    It then takes its default too, or is None if it has none.
    """

    widget: ClassVar[str]  # its macro in templates/parts/fields.html

    name: str
    label: str
    _: KW_ONLY
    hint: str = ""
    default: str = ""
    optional: bool = False
    actions: Mapping[str, str] = field(default_factory=dict)  # labels of `Lesson.act` buttons

    @property
    def keys(self) -> Sequence[str]:
        """The names that this field takes in a URL."""
        return (self.name,)

    def text(self, query: Query) -> str:
        return query[self.name][-1] if self.name in query else self.default

    def read(self, query: Query) -> Any:
        if len(set(query.get(self.name, ()))) > 1:
            raise InputError(self.name, f"{self.label} is given twice. Keep one.")
        if text := self.text(query).strip():
            return self.parse(text)
        if self.optional:
            return self.parse(self.default) if self.default else None
        raise InputError(self.name, f"{self.label} is empty. Fill it in.")

    def doubts(self, query: Query) -> Iterator[str]:
        """Notices about text that was read one way and could have meant another."""
        return iter(())

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        """The value, and notices on what was left out of it or read in one of several ways."""
        return self.read(query), list(self.doubts(query))

    @abstractmethod
    def parse(self, text: str) -> Any: ...


@dataclass(frozen=True)
class TextField(Field):
    """Text for `mathcore` to read, such as an event. With `lines`, a box of that height."""

    widget = "text"
    lines: int = 0

    def parse(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class HiddenField(TextField):
    """State that links set and the form carries along."""

    widget = "hidden"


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
            if self.domain.whole and form_of(text).doubt == ".":
                raise thousands_question(text, self.name)
            return parse_number(text, self.name)
        except AmbiguityError as question:
            # A sample of 1,500 is not one of 1.5.
            readings = (str(choice.changes[self.name]) for choice in question.choices)
            numbers = [parse_number(each, self.name) for each in readings]
            if len(possible := [each for each in numbers if each in self.domain]) == 1:
                return possible[0]
            raise

    def unit(self, query: Query) -> str:
        """What was typed after the number, such as kg."""
        try:
            return parse_amount(self._bare(self.text(query)), self.name).unit
        except InputError:
            return ""

    def arithmetic(self, query: Query) -> Formula | None:
        """What was typed, with its value, if that took working out."""
        text = self._bare(self.text(query)).strip()
        if not text or is_spelt_out(text):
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
        amount = parse_amount(self.text, self.source.name)
        return amount.unit == "%" and bool(amount.value)

    def beside(self, unit: str = "") -> Fraction:
        """Beside a column saved in percent 50% is 50, and elsewhere it is 1/2."""
        return self.source.checked(parse_number(self.text, self.source.name, unit))


@dataclass(frozen=True)
class QuantityField(NumberField):
    """For a number on the scale of the data, such as a mean under H₀. Gives a `Quantity`."""

    def parse(self, text: str) -> Quantity:  # type: ignore[override]
        parse_number(text := self._bare(text), self.name)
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
        count = count_of(self._number(text), self.whole.read(query), self.name, ask=True)
        return int(self.checked(count))


SEED = NumberField("seed", "Seed", Domain(0, 2**32 - 1, whole=True), default="1", optional=True)


@dataclass(frozen=True)
class DataField(Field):
    """Typed or pasted data, in a box that keeps its lines and grows with them."""

    widget = "data"
    _: KW_ONLY
    lines: int = 1

    def parse(self, text: str) -> Any:
        """The text itself, for a lesson that reads it beside a table."""
        return text

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        value = self.read(query)
        return value, getattr(value, "notices", ())


@dataclass(frozen=True)
class NumbersField(DataField):
    """Gives a `NumberList`: a list of exact Fractions, with any heading and labels.

    A `sample` may have missing values. In a `ratio`, colons separate. With `shares`, counts may be
    percentages, which `NumberList.of` turns into counts.
    """

    domain: Domain = REAL
    _: KW_ONLY
    sample: bool = False
    ratio: bool = False
    shares: bool = False

    def parse(self, text: str) -> NumberList:
        numbers = self._numbers(text)
        if not numbers:
            raise InputError(self.name, f"{quoted(text)} holds no numbers.")
        each = Param(self.name, "", "Each number in the list", self.domain)
        for number in () if self.shares and numbers.unit == "%" else numbers:
            each.check(number)
        return numbers

    def _numbers(self, text: str) -> NumberList:
        whole = self.domain.whole
        return read_numbers(text, self.name, sample=self.sample, ratio=self.ratio, whole=whole)


@dataclass(frozen=True)
class ChoiceField(Field):
    """One of `choices`, which maps each value to its label.

    If the choice `reshapes` the form, changing it drops the fields that the old choice brought.
    """

    widget = "select"
    choices: Mapping[str, str] = field(default_factory=dict)
    reshapes: bool = False

    @classmethod
    def of(cls, option: Option, prefix: str = "") -> "ChoiceField":
        return cls(prefix + option.name, option.label, option.choices, default=option.default)

    def parse(self, text: str) -> str:
        if text not in self.choices:
            known = ", ".join(filter(None, self.choices))
            raise InputError(
                self.name, f"{quoted(text)} is not a choice here. Use one of: {known}."
            )
        return text


@dataclass(frozen=True)
class ChoicesField(ChoiceField):
    """Any number of `choices`, as tick boxes; the name is repeated in the URL."""

    widget = "checkboxes"

    def read(self, query: Query) -> list[str]:
        chosen = [self.parse(text) for text in dict.fromkeys(query.get(self.name, ())) if text]
        if not chosen and not self.optional:
            raise InputError(self.name, f"{self.label}: tick at least one.")
        return chosen


@dataclass(frozen=True)
class Group:
    """Fields under a legend. A `folded` group starts closed until one of its fields is used."""

    widget: ClassVar[str] = "group"

    title: str
    fields: Sequence["Field | Builder"]
    folded: bool = False
    side_by_side: bool = False

    def in_use(self, query: Query) -> bool:
        return any(each.text(query) != each.default for each in fields_of([self]))


@dataclass(frozen=True)
class Builder:
    """Simple controls that write the text of the `target` field.

    Their defaults spell what the target says now. Submitted unchanged they leave it alone, so the
    reader can use either, with or without JavaScript. They never stay in a URL.
    """

    widget: ClassVar[str] = "builder"

    target: str
    title: str
    groups: Sequence[Group]
    compose: Callable[[Mapping[str, str]], str]

    @property
    def name(self) -> str:
        """The hidden field that holds what the controls spelt when the page was drawn."""
        return f"built_{self.target}"

    @property
    def keys(self) -> list[str]:
        return [self.name, *(each.name for each in fields_of(self.groups))]

    def spelt(self, query: Query) -> str:
        return self.compose({each.name: each.text(query) for each in fields_of(self.groups)})


def fields_of(groups: Sequence[Group]) -> Iterator[Field]:
    return (each for group in groups for each in group.fields if isinstance(each, Field))


def builders_of(groups: Sequence[Group]) -> Iterator[Builder]:
    return (each for group in groups for each in group.fields if isinstance(each, Builder))
