"""How a form lays its fields out: in groups, and with builders that write a field's text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import parse_qsl, urlencode

from webapp.lessons.fields.base import Field, Query, TextField


@dataclass(frozen=True)
class Group:
    """Fields under a legend. A `folded` group starts closed until one of its fields is used."""

    widget: ClassVar[str] = "group"

    title: str
    fields: Sequence["Field | Builder"]
    folded: bool = False
    side_by_side: bool = False
    button: tuple[str, str] | None = None  # the action and label of one that ends the group

    def in_use(self, query: Query) -> bool:
        return any(each.text(query) != each.default for each in fields_of([self]))


@dataclass(frozen=True)
class Builder:
    """Simple controls that write the text of the `target` field.

    Their defaults show what the target says now, and `compose` gets these with the reader's
    changes. Submitted unchanged they leave it alone, so the reader can use either, with or without
    JavaScript. They never stay in a URL.
    """

    widget: ClassVar[str] = "builder"

    target: str
    title: str
    groups: Sequence[Group]
    compose: Callable[[Mapping[str, str]], str]

    @property
    def name(self) -> str:
        """The hidden field that holds how the controls stood when the page was drawn."""
        return f"built_{self.target}"

    @property
    def keys(self) -> list[str]:
        return [self.name, *(each.name for each in fields_of(self.groups))]

    @property
    def settings(self) -> str:
        return urlencode(
            {each.name: each.default for each in fields_of(self.groups) if each.default}
        )

    @property
    def has_boxes(self) -> bool:
        return any(isinstance(each, TextField) for each in fields_of(self.groups))

    def spelt(self, query: Query) -> str | None:
        """The target's new text, or None if no control was changed."""
        now = {each.name: each.default for each in fields_of(self.groups)}
        drawn = dict(parse_qsl(query[self.name][-1])) if self.name in query else now
        sent = {name: query[name][-1] for name in now if name in query}
        texts = now | {name: text for name, text in sent.items() if text != drawn.get(name, "")}
        return None if texts == now else self.compose(texts)


def fields_of(groups: Sequence[Group]) -> Iterator[Field]:
    return (each for group in groups for each in group.fields if isinstance(each, Field))


def builders_of(groups: Sequence[Group]) -> Iterator[Builder]:
    return (each for group in groups for each in group.fields if isinstance(each, Builder))
