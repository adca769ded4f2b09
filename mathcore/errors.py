"""The errors that input raises: it cannot be used, or it can be read in more than one way."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class InputError(ValueError):
    """Input that cannot be used. `field` names the parameter; `message` gives cause and mend."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"


class Choice(NamedTuple):
    """One reading of ambiguous input. `changes` maps fields to text that can mean only this."""

    label: str
    changes: Mapping[str, str | Sequence[str]]


class AmbiguityError(InputError):
    """A question about input that has several sensible readings, with a choice for each.

    `rows` is the start of the data in question, headings first, where seeing it helps to answer.
    """

    def __init__(
        self,
        field: str,
        question: str,
        choices: Sequence[Choice],
        rows: Sequence[Sequence[object]] = (),
    ) -> None:
        super().__init__(field, question)
        self.choices = choices
        self.rows = rows

    @property
    def question(self) -> str:
        """The message without its advice on what to type, which buttons make needless."""
        asked, mark, _ = self.message.rpartition("? ")
        return f"{asked}?" if mark else self.message

    @classmethod
    def respelling(cls, field: str, question: str, texts: Mapping[str, str]) -> "AmbiguityError":
        """A question that retyping this field settles. `texts` maps each label to the new text."""
        return cls(field, question, [Choice(label, {field: text}) for label, text in texts.items()])


def quoted(text: str) -> str:
    """Someone's text, cut short enough to repeat in a message."""
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
