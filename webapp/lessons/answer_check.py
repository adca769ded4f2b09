"""Checks the reader's own answer, on any page whose result holds a number."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any, SupportsFloat, TypeAlias

import numpy as np

from mathcore.answer_check import Claim, Slip, Verdict, judge
from mathcore.errors import InputError, quoted
from mathcore.formatting.numbers import Number
from mathcore.linalg import Matrix
from mathcore.numerics.floats import as_float
from mathcore.steps import unwrapped
from mathcore.worked import Step, Value, Worked
from webapp.lessons.fields import Inputs
from webapp.lessons.lesson import Lesson

_FIRST_CHOICES = ("probability", "bits", "det", "icdf")
_MOST_ITEMS = 16
_UNORDERED = ("values",)  # books number eigenvalues in any order
# A headline that the page picked from a list, and the input that names the list's entries.
_PICKED_FROM = {"probability": ("posterior", "hypotheses")}
# Numbers that describe the input or the run, and that nobody works out by hand.
_BOOKKEEPING = re.compile(
    r"seed|rows|cases|n|length|left_out|dropped|pages?|rounds|generations|baskets|origin"
    r"|at|probs|periods|groups|numerator|denominator|iterations"
    r"|(\w+_)?residual"
)
_LABELS = {
    "a": "posterior’s a",
    "adjusted_r_squared": "adjusted R²",
    "aic": "AIC",
    "b": "posterior’s b",
    "bits": "number of bits",
    "best": "best guess",
    "cdf": "P(X ≤ x)",
    "chi_square": "χ² statistic",
    "coefficients": "coefficient",
    "condition": "condition number",
    "correct": "number classed correctly",
    "cosine": "cosine similarity",
    "cramers_v": "Cramér’s V",
    "det": "determinant",
    "df": "degrees of freedom",
    "df1": "first degrees of freedom",
    "df2": "second degrees of freedom",
    "euclidean": "Euclidean distance",
    "distances": "neighbour’s distance",
    "evidence": "probability of the evidence",
    "f": "F statistic",
    "f_p": "p-value of F",
    "forecasts": "forecast",
    "gini": "Gini impurity",
    "icdf": "quantile",
    "length": "length of the chain",
    "manhattan": "Manhattan distance",
    "matching": "number of matching rows",
    "norm_1": "1-norm",
    "norm_2": "2-norm",
    "norm_fro": "Frobenius norm",
    "norm_inf": "∞-norm",
    "means": "mean",
    "order": "order of convergence",
    "otherwise": "likelihood otherwise",
    "p": "p-value",
    "parameters": "parameter",
    "pdf": "density or mass",
    "pearson": "Pearson correlation",
    "posteriors": "posterior",
    "r_squared": "R²",
    "sds": "standard deviation",
    "sf": "P(X > x)",
    "shadow_prices": "shadow price",
    "singular_values": "singular value",
    "standard_errors": "standard error",
    "t": "t statistic",
    "tanimoto": "Tanimoto coefficient",
    "values": "eigenvalue",
    "x": "unknown",
}
_WORDS = {"sd": "standard deviation"} | {
    word: word.upper() for word in ("mse", "sse", "ssr", "ssto")
}

Numbers: TypeAlias = dict[str, Fraction | float | None]


def label(key: str) -> str:
    name, _, item = key.partition(":")
    words = _LABELS.get(name) or " ".join(_WORDS.get(word, word) for word in name.split("_"))
    return f"{words} ({item})" if item else words


def numbers_in(lesson: Lesson[Any], answer: Mapping[str, Value], inputs: Inputs) -> Numbers:
    """The numbers of an answer that a reader might work out, the headline one first.

    In `lesson.checked`, "t:terms" offers each item of the list `t`, named by the list `terms`,
    under keys such as "t:income". With nothing after the colon, items are numbered from 1.
    """
    found: dict[str, Any] = {}
    picked_from = (":".join(each) for each in _PICKED_FROM.values())
    first = (*lesson.checked, *_FIRST_CHOICES, *picked_from)
    settings = {key for key, value in inputs.items() if value is not None}
    rest = (key for key in answer if key not in settings and not _BOOKKEEPING.fullmatch(key))
    for entry in (*first, *rest):
        key, itemised, names = entry.partition(":")
        if key not in answer:
            continue
        value = unwrapped(answer[key])
        if itemised and not _is_number(value):
            found |= {f"{key}:{name}": item for name, item in _items(value, answer.get(names))}
        elif itemised or not any(each.startswith(f"{key}:") for each in first):
            found[key] = value[0] if isinstance(value, list) and len(value) == 1 else value
    # “Undefined” can be checked where it is the headline, not where a result just does not apply.
    headline = _FIRST_CHOICES if any(map(_is_number, found.values())) else first
    return {
        key: value
        for key, value in found.items()
        if _is_number(value) or (value is None and key in headline)
    }


def _is_number(value: Value) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def _items(value: Any, names: Any) -> Iterator[tuple[Value, Value]]:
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
class Check:
    """`key` is the number in question, among `choices`; `verdict` is None until one is typed."""

    choices: Sequence[str]
    key: str
    right: SupportsFloat | None
    verdict: Verdict | None
    steps: Sequence[Step]

    @classmethod
    def of(
        cls, lesson: Lesson[Any], worked: Worked[Any], inputs: Inputs, *, strict: bool = False
    ) -> "Check | None":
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
            entries = [] if strict else _entries_allowed(numbers, key, inputs)
            if fitting := [each for each in entries if claim.fits(numbers[each])]:
                verdict = Verdict(True, entry=label(_nearest(claim, fitting, numbers, key)))
            else:
                suspects = lesson.slips(key, worked.answer, inputs)
                verdict = judge(claim, numbers[key], suspects, _others(numbers, key))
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


def _entries_allowed(numbers: Numbers, key: str, inputs: Inputs) -> list[str]:
    """The entries of the list that `key` comes from, if the reader may mean any of them."""
    name = key.partition(":")[0]
    if inputs["check"] and name not in _UNORDERED:
        return []
    if name in _PICKED_FROM and _PICKED_FROM[name][1] in inputs:
        name = _PICKED_FROM[name][0]
    return [each for each in numbers if each.startswith(f"{name}:")]


def _nearest(claim: Claim, fitting: Sequence[str], numbers: Numbers, key: str) -> str:
    if key in fitting:
        return key
    return min(fitting, key=lambda each: abs(Fraction(numbers[each] or 0) - (claim.value or 0)))


def _others(numbers: Numbers, key: str) -> Iterator[Slip]:
    for other, value in numbers.items():
        # Whole numbers, such as counts, match too often by chance.
        if other != key and value is not None and not as_float(value).is_integer():
            yield Slip(f"That is the {label(other)}, not the {label(key)}.", value)
