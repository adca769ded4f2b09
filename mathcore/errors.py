"""The errors that unusable or ambiguous input raises, and the wording that their messages share."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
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


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def did_you_mean(text: str, known: Sequence[str]) -> str:
    """A question that offers up to three of `known`, or "" if none is like the text.

    >>> did_you_mean("heigth", ["Height", "age"])
    'Did you mean “Height”?'
    """
    wanted = text[:100].casefold()  # comparing takes quadratic time
    folded = {each: each[:100].casefold() for each in known}
    keys = list(dict.fromkeys(folded.values()))
    nearest = get_close_matches(wanted, keys) or [key for key in keys if wanted in key][:3]
    near = [each for key in nearest for each in folded if folded[each] == key][:3]
    return f"Did you mean {' or '.join(map(quoted, near))}?" if near else ""


def suggestion(text: str, known: Sequence[str]) -> str:
    """A sentence that offers the nearest of `known`, or else the first few."""
    if not known:
        return "There are none to choose from."
    listed = ", ".join(map(quoted, known[:10])) + ", …" * (len(known) > 10)
    return did_you_mean(text, known) or f"Choose from {listed}."
