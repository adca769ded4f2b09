"""Boxes for typed or pasted data, one for each shape that `mathcore.reading` knows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from mathcore import reading
from mathcore.errors import InputError, quoted
from mathcore.params import REAL, Domain, Param
from mathcore.reading import read_numbers
from mathcore.reading.baskets import BasketList
from mathcore.reading.labels import MAX_LABELS, LabelCounts, NamedLists, read_named_lists
from mathcore.reading.lists import MAX_LIST_LENGTH, NumberList
from mathcore.reading.matrices import NumberGrid
from mathcore.reading.points import MAX_POINTS, PointList
from mathcore.reading.two_way_tables import MAX_COUNT
from mathcore.reading.typed.table import MAX_LENGTH
from webapp.lessons.fields.base import Field, Query

_COUNT = Domain(0, MAX_COUNT, whole=True)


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
    classes: bool = False  # whether the page takes labels such as 10-19 for what was counted
    ratio: bool = False
    shares: bool = False
    most: int = MAX_LIST_LENGTH  # entries, if the calculation takes fewer than can be read

    @property
    def takes(self) -> str:
        return f"a list of up to {self.most} entries, each {self.domain}"

    def parse(self, text: str) -> NumberList:
        numbers = self._numbers(text)
        if not numbers:
            raise InputError(self.name, f"{quoted(text)} holds no numbers.")
        each = Param(self.name, "", "Each number in the list", self.domain)
        for number in () if self.shares and numbers.unit == "%" else numbers:
            each.check(number)
        return numbers

    def _numbers(self, text: str) -> NumberList:
        sample, classes, ratio, whole = self.sample, self.classes, self.ratio, self.domain.whole
        return read_numbers(
            text, self.name, sample=sample, classes=classes, ratio=ratio, whole=whole
        )


@dataclass(frozen=True)
class CountsField(NumbersField):
    """The counts of categories, with their labels if they had any."""

    domain: Domain = _COUNT

    def _numbers(self, text: str) -> NumberList:
        return read_numbers(text, self.name, counts=True)


@dataclass(frozen=True)
class TwoWayField(DataField):
    takes = f"a table of counts, in up to {MAX_LENGTH} characters"
    lines: int = 4

    def parse(self, text: str) -> NumberGrid[int]:
        return reading.read_two_way(text, self.name)


@dataclass(frozen=True)
class PointsField(DataField):
    takes = f"up to {MAX_POINTS} points"
    _: KW_ONLY
    classed: bool = False

    def parse(self, text: str) -> PointList:
        return reading.read_points(text, self.name, classed=self.classed)


class LabelsField(DataField):
    takes = f"up to {MAX_LABELS} labels, perhaps with counts"

    def parse(self, text: str) -> LabelCounts:
        return reading.read_labels(text, self.name)


class NamesField(DataField):
    takes = "a list of names"

    def parse(self, text: str) -> list[str]:
        return reading.read_names(text, self.name)


class BasketsField(DataField):
    takes = "baskets of items, one to a line"

    def parse(self, text: str) -> BasketList:
        return reading.read_baskets(text, self.name)


class NamedListsField(DataField):
    takes = "lines that each have a name, a colon and a list"

    def parse(self, text: str) -> NamedLists:
        return read_named_lists(text, self.name, example=self.default.partition("\n")[0])
