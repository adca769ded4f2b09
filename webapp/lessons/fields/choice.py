"""Fields that offer choices: a menu, or tick boxes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mathcore.errors import InputError, quoted
from mathcore.params import Option
from webapp.lessons.fields.base import Field, Query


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
