"""Exact moments of structural equations that are linear, by the rules of path analysis."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mathcore.algebra.expressions import FUNCTIONS, evaluate
from mathcore.distributions import Distribution
from mathcore.grammar.expressions import Call, Expression, Name, Operation, walk
from mathcore.simulation.equations import FIELD, Equation, family_of


@dataclass(frozen=True)
class Linear:
    """A constant plus multiples of variables (by name) and of independent random terms."""

    constant: float = 0
    weights: Mapping[str | Distribution, float] = field(default_factory=dict)

    def __add__(self, other: "Linear") -> "Linear":
        keys = {**self.weights, **other.weights}
        weights = {key: self.weights.get(key, 0) + other.weights.get(key, 0) for key in keys}
        return Linear(self.constant + other.constant, weights)

    def __mul__(self, factor: float) -> "Linear":
        return Linear(self.constant * factor, {k: w * factor for k, w in self.weights.items()})

    @property
    def noises(self) -> dict[Distribution, float]:
        return {key: w for key, w in self.weights.items() if not isinstance(key, str) and w}

    @property
    def mean(self) -> float | None:
        """Of a form in random terms alone; None if one of them has no finite mean."""
        terms = (w * _or_nan(noise.mean) for noise, w in self.noises.items())
        return _finite(self.constant + sum(terms))

    def covariance(self, other: "Linear") -> float | None:
        shared = self.noises.keys() & other.noises.keys()
        terms = (
            w * other.weights[k] * _or_nan(k.variance)
            for k, w in self.noises.items()
            if k in shared
        )
        return _finite(sum(terms))


def _or_nan(moment: float | None) -> float:
    return math.nan if moment is None else moment


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def linear_form(node: Expression, variables: Sequence[str]) -> Linear | None:
    """The expression as a linear form, if it is one."""
    if _is_constant(node, variables):
        return Linear(float(evaluate(node, {}, FIELD)))
    if isinstance(node, Name):
        return Linear(0, {node.text: 1})
    if isinstance(node, Call):
        if node.function in FUNCTIONS or not all(_is_constant(x, variables) for x in node.operands):
            return None
        return Linear(0, {member(node, [float(evaluate(x, {}, FIELD)) for x in node.operands]): 1})
    assert isinstance(node, Operation)
    match node.operator, *(linear_form(operand, variables) for operand in node.operands):
        case "neg", Linear() as only:
            return only * -1
        case "+" | "-", Linear() as left, Linear() as right:
            return left + right * (1 if node.operator == "+" else -1)
        case "*", Linear() as left, Linear() as right if not (left.weights and right.weights):
            return right * left.constant if right.weights else left * right.constant
        case "/", Linear() as left, Linear() as right if right.constant and not right.weights:
            return left * (1 / right.constant)
    return None


def member(call: Call, values: Sequence[float]) -> Distribution:
    """The distribution that a call names, given its operands' values."""
    given = list(zip(call.keywords, values, strict=True))
    named = {key: value for key, value in given if key}
    return family_of(call)(*(value for key, value in given if not key), **named)


def _is_constant(node: Expression, variables: Sequence[str]) -> bool:
    return not any(
        (isinstance(part, Name) and part.text in variables)
        or (isinstance(part, Call) and part.function not in FUNCTIONS)
        for part in walk(node)
    )


def in_random_terms(
    equations: Sequence[Equation], forms: Mapping[str, Linear | None]
) -> dict[str, Linear]:
    """Each variable that is linear all the way back, with its causes substituted out."""
    reduced: dict[str, Linear] = {}
    for equation in equations:
        form = forms[equation.name]
        if form and all(cause in reduced for cause in equation.causes):
            parts = (reduced[key] * w for key, w in form.weights.items() if isinstance(key, str))
            reduced[equation.name] = sum(parts, Linear(form.constant, dict(form.noises.items())))
    return reduced
