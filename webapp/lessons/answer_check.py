"""Checks the reader's own answer, on any page whose result holds a number."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple, SupportsFloat, TypeAlias

import numpy as np

from mathcore.answer_check import Claim, Slip, Verdict, judge
from mathcore.errors import InputError, quoted
from mathcore.formatting.numbers import Number
from mathcore.linalg import Matrix
from mathcore.numerics.floats import as_float
from mathcore.steps import unwrapped
from mathcore.worked import Step, Value, Worked
from webapp.lessons.checkable import Checkable, Entries
from webapp.lessons.fields import Inputs
from webapp.lessons.lesson import Lesson

_MOST_ITEMS = 16


class AnswerNumber(NamedTuple):
    value: Fraction | float | None
    label: str


Numbers: TypeAlias = dict[str, AnswerNumber]


def numbers_in(lesson: Lesson[Any], answer: Mapping[str, Value], inputs: Inputs) -> Numbers:
    """The numbers of an answer that a reader may check, by their keys, the headline one first."""
    found: Numbers = {}
    undefined = set()
    for key, each in _declared(lesson, inputs).items():
        if key not in answer:
            continue
        value: Any = unwrapped(answer[key])
        if isinstance(each, Entries) and not _is_number(value):
            for name, item in _items(value, answer.get(each.names)):
                if _is_number(item):
                    found[f"{key}:{name}"] = AnswerNumber(item, f"{each.label} ({name})")
            continue
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        if value is None or _is_number(value):
            found[key] = AnswerNumber(value, each.label)
        if value is None and not each.may_be_undefined:
            undefined.add(key)
    # “Undefined” can be checked where it is the result, not where a number just does not apply.
    if all(each.value is None for each in found.values()):
        return found
    return {key: each for key, each in found.items() if key not in undefined}


def _declared(lesson: Lesson[Any], inputs: Inputs) -> dict[str, Checkable]:
    declared = {}
    for key, said in lesson.chosen(inputs).checkable.items():
        each = Checkable(said) if isinstance(said, str) else said
        if not each.unless_typed or inputs.get(key) is None:
            declared[key] = each
    # A link may name any number of the answer, whether or not the page offers it.
    if (asked := inputs["check"]) and asked not in declared:
        declared[asked] = Checkable(asked.replace("_", " "))
    return declared


def _is_number(value: Value) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def _items(value: Any, names: Any) -> Iterator[tuple[Value, Any]]:
    if isinstance(value, Matrix):
        if math.prod(value.shape) <= _MOST_ITEMS:
            for i, row in enumerate(value.rows, 1):
                yield from ((f"{i},{j}", entry) for j, entry in enumerate(row, 1))
    elif isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, list | tuple | np.ndarray):
        items = (unwrapped(item) for item in value[:_MOST_ITEMS])
        real = (z.real if isinstance(z, complex) and not z.imag else z for z in items)
        yield from zip(count(1) if names is None else names, real, strict=False)


@dataclass(frozen=True)
class AnswerCheck:
    """`key` is the number in question; `verdict` is None until the reader types one."""

    choices: Mapping[str, str]  # the label of each key that can be checked
    key: str
    right: SupportsFloat | None
    verdict: Verdict | None
    steps: Sequence[Step]

    @classmethod
    def of(
        cls, lesson: Lesson[Any], worked: Worked[Any], inputs: Inputs, *, strict: bool = False
    ) -> "AnswerCheck | None":
        """If `strict`, a question has said which entry it wants, so no other will do."""
        numbers = numbers_in(lesson, lesson.answer(worked.answer), inputs)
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
            claim = Claim.read(inputs["mine"])
            lists = () if strict else tuple(_lists_meant(lesson, key, inputs))
            entries = (each for each in numbers if each.startswith(lists))
            if fitting := [each for each in entries if claim.fits(numbers[each].value)]:
                verdict = Verdict(True, entry=numbers[_nearest(claim, fitting, numbers, key)].label)
            else:
                suspects = lesson.slips(key, worked.answer, inputs)
                verdict = judge(claim, numbers[key].value, suspects, _others(numbers, key))
        labels = {name: each.label for name, each in numbers.items()}
        # A headline that is picked from a list is offered once, under the name of its entry.
        first, (headline, _) = next(iter(numbers.items()))
        twins = (name for name in numbers if ":" in name and numbers[name].value is headline)
        if (twin := next(twins, key)) not in (key, first) and not isinstance(headline, int):
            labels[first] = labels.pop(twin)
        return cls(labels, key, numbers[key].value, verdict, worked.steps)

    def step_of(self, slip: Slip) -> int | None:
        """The number of the step that a slip belongs beside."""
        keys = [step.key for step in self.steps]
        return keys.index(slip.step) + 1 if slip.step and slip.step in keys else None

    def beside(self, number: int) -> list[Slip]:
        slips = self.verdict.slips if self.verdict else ()
        return [slip for slip in slips if self.step_of(slip) == number]


def _lists_meant(lesson: Lesson[Any], key: str, inputs: Inputs) -> Iterator[str]:
    """How the keys start of the list that `key` comes from, if the reader may mean any entry."""
    source = key.partition(":")[0]
    for name, each in _declared(lesson, inputs).items():
        if not isinstance(each, Entries) or (inputs["check"] and not each.any_order):
            continue
        if source in (name, each.headline):
            yield f"{name}:"


def _nearest(claim: Claim, fitting: Sequence[str], numbers: Numbers, key: str) -> str:
    if key in fitting:
        return key
    typed = claim.value or 0
    return min(fitting, key=lambda each: abs(Fraction(numbers[each].value or 0) - typed))


def _others(numbers: Numbers, key: str) -> Iterator[Slip]:
    for other, (value, label) in numbers.items():
        # Whole numbers, such as counts, match too often by chance.
        if other != key and value is not None and not as_float(value).is_integer():
            yield Slip(f"That is the {label}, not the {numbers[key].label}.", value)
