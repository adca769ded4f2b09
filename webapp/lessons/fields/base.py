"""What every field does: read its part of the URL into a checked value."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, TypeAlias

from mathcore.errors import InputError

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

    @property
    def takes(self) -> str:
        """What may be given, with its limit, as /reference says it."""
        return "text"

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

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        """The value, and notices on what was left out of it or read in one of several ways."""
        return self.read(query), ()

    @abstractmethod
    def parse(self, text: str) -> Any: ...


@dataclass(frozen=True)
class TextField(Field):
    """Text for `mathcore` to read, such as an event. With `lines`, a box of that height."""

    widget = "text"
    lines: int = 0

    def parse(self, text: str) -> str:
        return text


class HiddenField(TextField):
    """Text that a page has no use for, but hands on to another."""

    widget = "hidden"
