"""How a form lays its fields out: in groups, and with builders that write a field's text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from webapp.lessons.fields.base import Field, Query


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
