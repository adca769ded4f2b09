"""A field for each shape that `mathcore.reading` knows, besides lists and matrices."""

from dataclasses import KW_ONLY, dataclass

from mathcore import reading
from mathcore.params import Domain
from mathcore.reading.baskets import BasketList
from mathcore.reading.counts import MAX_COUNT, TwoWayTable
from mathcore.reading.labels import Tally
from mathcore.reading.lists import NumberList
from mathcore.reading.named_lists import NamedLists, read_named_lists
from mathcore.reading.points import PointList
from webapp.lessons.fields.base import DataField, NumbersField

_COUNT = Domain(0, MAX_COUNT, whole=True)


@dataclass(frozen=True)
class CountsField(NumbersField):
    """The counts of categories, with their labels if they had any."""

    domain: Domain = _COUNT

    def _numbers(self, text: str) -> NumberList:
        return reading.read_numbers(text, self.name, counts=True)


@dataclass(frozen=True)
class TwoWayField(DataField):
    lines: int = 4

    def parse(self, text: str) -> TwoWayTable:
        return reading.read_two_way(text, self.name)


@dataclass(frozen=True)
class PointsField(DataField):
    _: KW_ONLY
    classed: bool = False

    def parse(self, text: str) -> PointList:
        return reading.read_points(text, self.name, classed=self.classed)


@dataclass(frozen=True)
class LabelsField(DataField):
    def parse(self, text: str) -> Tally:
        return reading.read_labels(text, self.name)


@dataclass(frozen=True)
class NamesField(DataField):
    def parse(self, text: str) -> list[str]:
        return reading.read_names(text, self.name)


@dataclass(frozen=True)
class BasketsField(DataField):
    def parse(self, text: str) -> BasketList:
        return reading.read_baskets(text, self.name)


@dataclass(frozen=True)
class NamedListsField(DataField):
    def parse(self, text: str) -> NamedLists:
        return read_named_lists(text, self.name, example=self.default.partition("\n")[0])
