"""Simulate a structural model, and set its sample beside its theory."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from mathcore.algebra.expressions import Numbers, evaluate
from mathcore.algebra.linear_forms import LinearForm
from mathcore.descriptive import sample_statistics
from mathcore.distributions import Distribution
from mathcore.distributions.inputs import MAX_MASSES
from mathcore.errors import InputError
from mathcore.grammar.expressions import error_context
from mathcore.grammar.tree import Call
from mathcore.simulation import path_analysis
from mathcore.simulation.equations import FIELD, Equation, read_model
from mathcore.simulation.path_analysis import covariance, distribution_of, mean, random_terms
from mathcore.simulation.sampling import LARGEST
from mathcore.worked import Calculation, Formula, Notice, Step, Value

MAX_RANDOM_TERMS = 60
MAX_VARYING_DRAWS = 50_000


@dataclass(frozen=True)
class Moments:
    """Lists in the order of the equations. What is undefined or not known is None."""

    means: list[float | None]
    sds: list[float | None]
    correlations: list[list[float | None]]


@dataclass(frozen=True)
class Simulation:
    equations: list[Equation]
    paths: dict[tuple[str, str], float | None]  # cause and effect to the coefficient, if linear
    data: dict[str, Numbers]
    sample: Moments
    theory: Moments


def simulate(model: str, rows: int, seed: int) -> Calculation[Simulation]:
    equations, notices = read_model(model)
    yield from map(Notice, notices)
    names = [equation.name for equation in equations]
    yield Step(
        "Put causes before effects",
        "A variable can be drawn only after everything in its equation. One such order is $names.",
        values={"names": names},
        method="simulation",
    )
    drawer = _Drawer(rows, np.random.default_rng(seed))
    forms: dict[str, LinearForm | None] = {}
    for equation in equations:
        earlier_terms = drawer.terms
        with error_context(FIELD, f"In the equation for {equation.name}"):
            values = drawer.draw(equation)
            forms[equation.name] = path_analysis.read_form(equation.right, names)
        how = "Each row gets fresh, independent random terms."
        if drawer.terms == earlier_terms:
            how = "This equation adds no chance of its own."
        yield Step(
            "Draw $name",
            f"{how} The first rows give $first.",
            "$equation",
            {"name": equation.name, "first": values[:4].tolist(), "equation": equation.as_read},
        )
    reduced = path_analysis.in_random_terms(equations, forms)
    yield from _theory_steps([e for e in equations if e.causes and e.name in reduced], reduced)
    paths = {
        (cause, equation.name): form[cause] if (form := forms[equation.name]) else None
        for equation in equations
        for cause in equation.causes
    }
    theory = _theory([reduced.get(name) for name in names])
    return Simulation(equations, paths, drawer.data, _sample(list(drawer.data.values())), theory)


@dataclass
class _Drawer:
    rows: int
    rng: np.random.Generator
    data: dict[str, Numbers] = field(default_factory=dict)
    terms: int = 0
    varying: int = 0
    masses: int = 0

    def draw(self, equation: Equation) -> Numbers:
        values = np.broadcast_to(evaluate(equation.right, self.data, FIELD, self.random), self.rows)
        if bad := int(np.count_nonzero(~(np.abs(values) <= LARGEST))):
            cause = "such as the root or logarithm of a negative number, or a division by 0"
            raise InputError(FIELD, f"{bad} rows are undefined or beyond {LARGEST:g}, {cause}.")
        self.data[equation.name] = values
        return values

    def random(self, call: Call) -> Numbers:
        self.terms += 1
        if self.terms > MAX_RANDOM_TERMS:
            raise InputError(FIELD, f"A model can have at most {MAX_RANDOM_TERMS} random terms.")
        operands = [evaluate(operand, self.data, FIELD, self.random) for operand in call.operands]
        if not any(operand.ndim for operand in operands):
            fixed = self._member(call, list(map(float, operands)))
            return fixed.sample(self.rows, int(self.rng.integers(2**63))).astype(float)
        self.varying += self.rows
        if self.varying > MAX_VARYING_DRAWS:
            limit = f"at most {MAX_VARYING_DRAWS:,} draws in all. Use fewer rows"
            raise InputError(FIELD, f"Parameters that change from row to row allow {limit}.")
        settings = np.column_stack(np.broadcast_arrays(*operands)).tolist()
        members = (self._member(call, row) for row in settings)
        # A formula for the quantile is the quickest way to one draw; a search for it, the slowest.
        if not distribution_of(call, settings[0]).formulas.icdf:
            return np.array([each.sample(1, self.rng)[0] for each in members], dtype=float)
        levels = self.rng.uniform(2.0**-53, 1, self.rows).tolist()
        return np.array([each.icdf(q) for each, q in zip(members, levels, strict=True)])

    def _member(self, call: Call, values: list[float]) -> Distribution:
        chosen = distribution_of(call, values)
        self.masses += chosen.table_size
        if self.masses > MAX_MASSES:
            cause = f"These terms have more than {MAX_MASSES:,} probabilities to add up."
            raise InputError(FIELD, f"{cause} Use fewer rows, or smaller counts.")
        return chosen


def _theory_steps(equations: list[Equation], reduced: dict[str, LinearForm]) -> Iterator[Step]:
    for equation in equations:
        form = reduced[equation.name]
        noises = random_terms(form).items()
        means: list[Value] = [
            Formula(r"($w) \cdot $m" if w < 0 else r"$w \cdot $m", w=w, m=noise.mean)
            for noise, w in noises
        ]
        means = [form[""], *means] if form[""] else means
        variances = [Formula(r"${w}^2 \cdot $v", w=w, v=noise.variance) for noise, w in noises]
        yield Step(
            "What theory says of $name",
            "Substituting its causes leaves a sum of independent random terms, each weighted by "
            "the products of the coefficients along its paths. Their means add, and so do their "
            "variances, with the weights squared.",
            r"\text{mean} = $means = $mean \qquad \text{variance} = $variances = $variance",
            {"name": equation.name, "mean": mean(form), "variance": covariance(form, form)}
            | {"means": Formula.join("+", means or [0])}
            | {"variances": Formula.join("+", variances or [0])},
        )


def _theory(forms: list[LinearForm | None]) -> Moments:
    covariances = [[covariance(a, b) if a and b else None for b in forms] for a in forms]
    sds = [None if (v := row[i]) is None else math.sqrt(v) for i, row in enumerate(covariances)]
    return Moments([mean(form) if form else None for form in forms], sds, _scaled(covariances, sds))


def _sample(columns: list[Numbers]) -> Moments:
    means, sds, _ = map(list, zip(*map(sample_statistics, columns), strict=True))
    sds = [sd if np.ptp(column) else 0.0 for sd, column in zip(sds, columns, strict=True)]
    return Moments(means, sds, _scaled(np.atleast_2d(np.cov(columns)).tolist(), sds))


def _scaled(
    covariances: list[list[float | None]], sds: list[float | None]
) -> list[list[float | None]]:
    """Covariances as correlations."""
    return [
        [
            max(-1.0, min(value / a / b, 1.0)) if a and b and value is not None else None
            for value, b in zip(row, sds, strict=True)
        ]
        for row, a in zip(covariances, sds, strict=True)
    ]
