"""Links between pages, as values that can sit in a sentence or a table cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import request

from mathcore.distributions import Distribution
from mathcore.formatting.numbers import input_text
from mathcore.steps import Wrapper
from mathcore.worked import TailArea, Value

QueryText = Mapping[str, str | Sequence[str]]


def address(path: str, query: QueryText) -> str:
    """A path with its query, from the site's root even when that is under a sub-path."""
    encoded = urlencode(query, doseq=True, safe=",:/()")
    return f"{request.script_root}{path}{'?' if encoded else ''}{encoded}"


@dataclass(frozen=True)
class Link(Wrapper):
    label: Value
    path: str
    query: QueryText = field(default_factory=dict)
    fragment: str = ""

    def unwrap(self) -> Value:
        return self.label

    @property
    def url(self) -> str:
        return address(self.path, self.query) + (self.fragment and f"#{self.fragment}")


def distribution_link(label: Value, distribution: Distribution, **query: str) -> Link:
    parameters = {name: input_text(value) for name, value in distribution.parameters.items()}
    path = f"/distributions/{distribution.slug}"
    return Link(label, path, parameters | distribution.choices | query)


def shaded(area: TailArea) -> Link:
    """A p-value, linked to its distribution with that area shaded."""
    return distribution_link(area.probability, area.distribution, event=area.event)
