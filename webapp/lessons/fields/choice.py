"""Fields that offer choices: a menu, or tick boxes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mathcore.errors import InputError, quoted
from mathcore.params import Option
from webapp.lessons.fields.base import Field, Query


@dataclass(frozen=True)
class ChoiceField(Field):
    """One of `choices`, which maps each value to its label.

    If the choice `reshapes` the form, changing it drops what the new choice cannot take.
    """

    widget = "select"
    takes = "one of"
    choices: Mapping[str, str] = field(default_factory=dict)
    reshapes: bool = False
    shared: Sequence[str] = ()  # of a `Menu`: keys that going back to a choice leaves as they are

    @classmethod
    def of(cls, option: Option, prefix: str = "") -> "ChoiceField":
        return cls(prefix + option.name, option.label, option.choices, default=option.default)

    def parse(self, text: str) -> str:
        if text not in self.choices:
            mend = f"Use one of: {', '.join(filter(None, self.choices))}."
            raise InputError(self.name, f"{quoted(text)} is not a choice here. {mend}")
        return text


@dataclass(frozen=True)
class ChoicesField(ChoiceField):
    """Any number of `choices`, as tick boxes; the name is repeated in the URL."""

    widget = "checkboxes"
    takes = "any of these (repeat the key for each):"

    def read(self, query: Query) -> list[str]:
        chosen = [self.parse(text) for text in dict.fromkeys(query.get(self.name, ())) if text]
        if not chosen and not self.optional:
            raise InputError(self.name, f"{self.label}: tick at least one.")
        return chosen
