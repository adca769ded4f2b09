"""Simulate a structural model, and set its sample beside its theory."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from mathcore.algebra.expressions import evaluate
from mathcore.algebra.linear_forms import LinearForm
from mathcore.descriptive.moments import sample_statistics
from mathcore.distributions import Distribution
from mathcore.distributions.inputs import MAX_MASSES
from mathcore.errors import InputError
from mathcore.grammar.expressions import error_context
from mathcore.grammar.tree import Call
from mathcore.inference.samples import LARGEST
from mathcore.numerics.arrays import Array
from mathcore.simulation import path_analysis
from mathcore.simulation.equations import FIELD, Equation, distribution_of, read_model
from mathcore.simulation.path_analysis import covariance, mean
from mathcore.simulation.sampling import whole
from mathcore.worked import Calculation, Formula, Notice, Step, Value, calculation, short_repr

Figures = list[float | None]
MAX_RANDOM_TERMS = 60
MAX_VARYING_DRAWS = 50_000


@short_repr()
@dataclass(frozen=True)
class Moments:
    """Lists in the order of the equations. What is undefined or not known is None."""

    means: Figures
    sds: Figures
    correlations: list[Figures]


@short_repr("variables", "sample", "theory")
@dataclass(frozen=True)
class Simulation:
    equations: list[Equation]
    paths: dict[tuple[str, str], float | None]  # cause and effect to the coefficient, if linear
    data: dict[str, Array]
    sample: Moments
    theory: Moments

    @property
    def variables(self) -> list[str]:
        return list(self.data)


@calculation
def simulate(model: str | Sequence[str], rows: int, seed: int) -> Calculation[Simulation]:
    """So many `rows` drawn with a `seed` from a `model`, which has an equation to a line.

    >>> simulate("x = Normal(0, 1); y = 3x + Normal(0, 4)", 100, seed=1).answer.theory.sds
    [1.0, 5.0]
    """
    lines = model if isinstance(model, list | tuple) else [model]
    if not all(isinstance(line, str) for line in lines):
        raise InputError(FIELD, "Give the equations as text, such as “x = Normal(0, 1); y = 3x”.")
    equations, notices = read_model("\n".join(map(str, lines)))
    yield from map(Notice, notices)
    names = [equation.name for equation in equations]
    yield Step(
        "Put causes before effects",
        "A variable can be drawn only after everything in its equation. One such order is $names.",
        values={"names": names},
        method="simulation",
    )
    drawer = _Drawer(whole(rows, "rows", 2), np.random.default_rng(whole(seed, "seed", 0)))
    paths: dict[tuple[str, str], float | None] = {}
    reduced: dict[str, LinearForm] = {}  # the variables that are linear all the way back
    for equation in equations:
        name, earlier_terms = equation.name, drawer.terms
        with error_context(FIELD, f"In the equation for {name}"):
            values = drawer.draw(equation)
            form = path_analysis.read_form(equation.right, names)
        paths |= {(cause, name): form[cause] if form else None for cause in equation.causes}
        if form := path_analysis.in_random_terms(form, reduced):
            reduced[name] = form
        how = "Each row gets fresh, independent random terms."
        if drawer.terms == earlier_terms:
            how = "This equation adds no chance of its own."
        yield Step(
            "Draw $name",
            f"{how} The first rows give $first.",
            "$equation",
            {"name": name, "first": values[:4].tolist(), "equation": equation.as_read},
        )
    for name in (each.name for each in equations if each.causes and each.name in reduced):
        yield _theory_step(name, reduced[name])
    theory = _theory([reduced.get(name) for name in names])
    return Simulation(equations, paths, drawer.data, _sample(list(drawer.data.values())), theory)


@dataclass
class _Drawer:
    rows: int
    rng: np.random.Generator
    data: dict[str, Array] = field(default_factory=dict)
    terms: int = 0
    varying: int = 0
    masses: int = 0

    def draw(self, equation: Equation) -> Array:
        values = np.broadcast_to(evaluate(equation.right, self.data, FIELD, self.random), self.rows)
        if bad := int(np.count_nonzero(~(np.abs(values) <= LARGEST))):
            cause = "such as the root or logarithm of a negative number, or a division by 0"
            raise InputError(FIELD, f"{bad} rows are undefined or beyond {LARGEST:g}, {cause}.")
        self.data[equation.name] = values
        return values

    def random(self, call: Call) -> Array:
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


def _theory_step(name: str, form: LinearForm) -> Step:
    noises = path_analysis.random_terms(form).items()
    means: list[Value] = [form[""]] if form[""] else []
    for noise, w in noises:
        means.append(Formula(r"($w) \cdot $m" if w < 0 else r"$w \cdot $m", w=w, m=noise.mean))
    variances = [Formula(r"${w}^2 \cdot $v", w=w, v=noise.variance) for noise, w in noises]
    return Step(
        "What theory says of $name",
        "Substituting its causes leaves a sum of independent random terms, each weighted by the "
        "products of the coefficients along its paths. Their means add, and so do their "
        "variances, with the weights squared.",
        r"\text{mean} = $means = $mean \qquad \text{variance} = $terms = $variance",
        {"name": name, "mean": mean(form), "variance": covariance(form, form)}
        | {"means": Formula.join("+", means or [0]), "terms": Formula.join("+", variances or [0])},
    )


def _theory(forms: list[LinearForm | None]) -> Moments:
    covariances = [[covariance(a, b) if a and b else None for b in forms] for a in forms]
    sds = [None if (v := row[i]) is None else math.sqrt(v) for i, row in enumerate(covariances)]
    return _moments([mean(form) if form else None for form in forms], sds, covariances)


def _sample(columns: list[Array]) -> Moments:
    means, sds, _ = map(list, zip(*map(sample_statistics, columns), strict=True))
    sds = [sd if np.ptp(column) else 0.0 for sd, column in zip(sds, columns, strict=True)]
    return _moments(means, sds, np.atleast_2d(np.cov(columns)).tolist())


def _moments(means: Figures, sds: Figures, covariances: list[Figures]) -> Moments:
    def correlation(value: float | None, a: float | None, b: float | None) -> float | None:
        return max(-1.0, min(value / a / b, 1.0)) if a and b and value is not None else None

    rows = zip(covariances, sds, strict=True)
    return Moments(means, sds, [list(map(correlation, row, repeat(a), sds)) for row, a in rows])
