"""Form fields: each reads its part of the URL into a checked value, and says how it is drawn."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from itertools import zip_longest
from typing import Any, ClassVar, NamedTuple, TypeAlias

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.grammar import parse_number, parse_numbers
from mathcore.params import REAL, Domain, Option, Param
from webapp.render.numbers import in_full, typed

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
    def of(cls, param: Param, prefix: str = "", **changes: Any) -> "NumberField":
        settings: dict[str, Any] = {
            "default": "" if param.default is None else typed(param.default),
            "symbol": param.symbol,
            "typical": param.typical,
        }
        return cls(prefix + param.name, param.label, domain=param.domain, **settings | changes)

    def parse(self, text: str) -> Fraction | int:
        number = self.checked(parse_number(text, self.name))
        return round(number) if self.domain.whole else number

    def checked(self, number: Fraction) -> Fraction:
        Param(self.name, self.symbol, self.label, self.domain).check(number)
        return number

    def slider(self, query: Query) -> Slider | None:
        """The typical range, stretched to hold whatever was typed."""
        if not self.typical:
            return None
        low, high = self.typical
        try:
            value = float(self.checked(parse_number(self.text(query), self.name)))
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
        return Slider(*map(typed, (low, high, step, value)))


class Quantity(NamedTuple):
    """A typed number, whose value depends on the unit of the column that it is compared with."""

    source: NumberField
    text: str

    def beside(self, unit: str = "") -> Fraction:
        """Beside a column saved in percent 50% is 50, and elsewhere it is 1/2."""
        return self.source.checked(parse_number(self.text, self.source.name, unit))


@dataclass(frozen=True)
class QuantityField(NumberField):
    """For a number on the scale of the data, such as a mean under H₀. Gives a `Quantity`."""

    def parse(self, text: str) -> Quantity:  # type: ignore[override]
        parse_number(text, self.name)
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
        total = self.whole.read(query)
        count = parse_number(text, self.name) * total
        if count.denominator == 1:
            return int(self.checked(count))
        question = (
            f"{text} of {total:,} is {float(count):.10g}, which is not a count. Which was it?"
        )
        counts = sorted({math.floor(count), math.ceil(count)}, key=lambda each: abs(each - count))
        texts = {f"{each:,} ({100 * each / total:.4g}%)": str(each) for each in counts}
        raise AmbiguityError.respelling(self.name, question, texts)


SEED = NumberField("seed", "Seed", Domain(0, 2**32 - 1, whole=True), default="1", optional=True)


@dataclass(frozen=True)
class NumbersField(Field):
    """Gives a list of exact Fractions."""

    widget = "text"
    domain: Domain = REAL

    def parse(self, text: str) -> list[Fraction]:
        numbers = parse_numbers(text, self.name)
        if not numbers:
            raise InputError(self.name, f"{quoted(text)} holds no numbers.")
        each = Param(self.name, "", "Each number in the list", self.domain)
        for number in numbers:
            each.check(number)
        return numbers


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
class GridField(Field):
    """Editable columns of numbers. In a URL each column is a list, or one value per cell."""

    widget = "grid"
    columns: Mapping[str, str] = field(default_factory=dict)  # name to heading
    start: Query = field(default_factory=dict)  # the cells of columns that the URL leaves out
    domain: Domain = REAL
    max_rows: int = 100

    @property
    def keys(self) -> Sequence[str]:
        return tuple(self.columns)

    def cells(self, query: Query) -> list[tuple[str, ...]]:
        """The rows as typed, without the empty ones."""
        columns = [self._column(name, query.get(name, self.start[name])) for name in self.columns]
        rows = zip_longest(*columns, fillvalue="")
        return [row for row in rows if "".join(row).strip()][: self.max_rows + 1]

    def _column(self, name: str, texts: Sequence[str]) -> Sequence[str]:
        try:
            return list(map(in_full, parse_numbers(texts[0], name))) if len(texts) == 1 else texts
        except InputError:
            return texts

    def read(self, query: Query) -> dict[str, list[Fraction]]:
        for name in self.columns:
            if len(query.get(name, ())) == 1:
                parse_numbers(query[name][0], name, self.max_rows)
        rows = self.cells(query)
        if len(rows) > self.max_rows:
            raise InputError(self.name, f"Too many rows: the limit is {self.max_rows}.")
        if not rows:
            raise InputError(self.name, "There are no rows. Fill in at least one.")
        data: dict[str, list[Fraction]] = {name: [] for name in self.columns}
        for number, row in enumerate(rows, 1):
            for (name, heading), text in zip(self.columns.items(), row, strict=True):
                try:
                    data[name].append(self.parse(text))
                except InputError as error:
                    raise InputError(name, f"{heading}, row {number}: {error.message}") from None
        return data

    def parse(self, text: str) -> Fraction:
        if not text.strip():
            raise InputError(self.name, "This is empty. Fill it in, or clear the whole row.")
        number = parse_number(text, self.name)
        Param(self.name, "", "This", self.domain).check(number)
        return number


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
