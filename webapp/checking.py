"""Checks the reader's own answer, on any page whose result holds a number."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, SupportsFloat

from mathcore.diagnosis import Claim, Slip, Verdict, judge
from mathcore.errors import InputError, quoted
from mathcore.worked import Step, Value, Worked
from webapp.fields import Inputs
from webapp.lesson import Lesson
from webapp.links import unlinked
from webapp.render.numbers import Number

_FIRST_CHOICES = ("probability", "bits", "det", "icdf")
_LABELS = {
    "icdf": "quantile",
    "cdf": "P(X ≤ x)",
    "sf": "P(X > x)",
    "pdf": "density",
    "p": "p-value",
}
_LABELS |= {"det": "determinant", "sd": "standard deviation", "f_p": "p-value of F"}


def label(key: str) -> str:
    return _LABELS.get(key, key.replace("_", " "))


def numbers_in(lesson: Lesson[Any], answer: Mapping[str, Value]) -> dict[str, SupportsFloat | None]:
    """The single numbers of an answer, the one that the page is about first."""
    found: dict[str, Any] = {}
    first = (*lesson.checked, *_FIRST_CHOICES)
    for key in (*(key for key in first if key in answer), *answer):
        value = unlinked(answer[key])
        value = (
            value[0]
            if isinstance(value, list) and len(value) == 1 and key not in ("at", "probs")
            else value
        )
        if (isinstance(value, Number) and not isinstance(value, bool)) or (
            value is None and key in first
        ):
            found[key] = value
    return found


@dataclass(frozen=True)
class Check:
    """`key` is the number in question, among `choices`; `verdict` is None until one is typed."""

    choices: Sequence[str]
    key: str
    right: SupportsFloat | None
    verdict: Verdict | None
    steps: Sequence[Step]

    @classmethod
    def of(cls, lesson: Lesson[Any], worked: Worked[Any], inputs: Inputs) -> "Check | None":
        numbers = numbers_in(lesson, lesson.answer(worked.answer))
        if not numbers:
            if inputs["mine"]:
                raise InputError("mine", "This result has no single number to check. Clear this.")
            return None
        key = inputs["check"] if inputs["check"] in numbers else next(iter(numbers))
        verdict = None
        if inputs["mine"]:
            if inputs["check"] not in (None, key):
                cause = f"This result has no {quoted(inputs['check'])}"
                raise InputError("mine", f"{cause}. Check one of: {', '.join(numbers)}.")
            suspects = lesson.slips(key, worked.answer, inputs)
            verdict = judge(
                Claim.read(inputs["mine"]), numbers[key], suspects, _others(numbers, key)
            )
        return cls(list(numbers), key, numbers[key], verdict, worked.steps)

    def step_of(self, slip: Slip) -> int | None:
        """The number of the step that a slip belongs beside."""
        numbered = enumerate(self.steps, 1)
        return next(
            (n for n, step in numbered if slip.step and step.title.startswith(slip.step)), None
        )

    def beside(self, number: int) -> list[Slip]:
        return (
            [slip for slip in self.verdict.slips if self.step_of(slip) == number]
            if self.verdict
            else []
        )


def _others(numbers: Mapping[str, SupportsFloat | None], key: str) -> Iterator[Slip]:
    for other, value in numbers.items():
        # Whole numbers, such as counts, match too often by chance.
        if other != key and value is not None and not float(value).is_integer():
            yield Slip(f"That is the {label(other)}, not the {label(key)}.", value)
