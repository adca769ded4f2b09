"""The multinomial distribution."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.distributions.shared_params import COUNT
from mathcore.errors import InputError
from mathcore.linalg import Matrix
from mathcore.multivariate.joint import Joint
from mathcore.numerics.arrays import Array, Data, Floats, as_array, by_label, labels_of
from mathcore.numerics.floats import from_log
from mathcore.params import Param
from mathcore.worked import Calculation, Formula, Step, calculation, short_repr, with_working

TRIALS = Param("n", "n", "Number of trials", COUNT, 10, (1, 100))


@short_repr("names", "n", "p")
class Multinomial(Joint):
    """The counts in several classes, of probabilities `p`, after `n` independent trials.

    >>> round(float(Multinomial(3, [1 / 3] * 3).pdf([1, 1, 1])), 12)
    0.222222222222
    """

    def __init__(self, n: SupportsFloat, p: Data) -> None:
        self.n, self.p = TRIALS.check(n), as_array(by_label(p, "p"), "p").copy()
        self.labels = labels_of(p)
        if self.p.min() < 0 or self.p.max() > 1:
            raise InputError("p", "Give a list of probabilities, each from 0 to 1.")
        if abs((total := math.fsum(self.p)) - 1) > 1e-12:
            mend = "They must add up to 1; fractions such as 1/3 are allowed."
            raise InputError("p", f"The probabilities add up to {total:.15g}. {mend}")
        self.mean = self.n * self.p
        self.covariance = self.n * (np.diag(self.p) - np.outer(self.p, self.p))

    def marginal(self, index: int | str) -> Distribution:
        index = self.place(index, "index")
        return distributions.get("binomial")(self.n, self.p[index])

    def _logpdf(self, points: Floats) -> Floats:
        # Independent Poisson counts, given their total: unlike factorials, these never cancel.
        poisson = distributions.get("poisson")
        logs = sum(poisson(mean).logpdf(x) for mean, x in zip(self.mean, points.T, strict=True))
        return np.where(
            points.sum(axis=1) == self.n, logs - poisson(self.n).logpdf(self.n), -np.inf
        )

    def _draw(self, rng: np.random.Generator, size: int) -> Array:
        return rng.multinomial(int(self.n), self.p, size)

    @calculation
    def density_steps(self, point: Sequence[Fraction]) -> Calculation[float]:
        value = from_log(self.logpdf(list(map(float, point))))
        if sum(point) != self.n or any(x < 0 or x.denominator > 1 for x in point):
            text = (
                "The counts must be whole numbers from 0 up that add up to $n, and $point are not."
            )
            yield Step("These counts cannot happen", text, values={"n": self.n, "point": point})
            return value
        powers = (Formula("${p}^{$x}", p=p, x=x) for p, x in zip(self.p, point, strict=True))
        yield Step(
            "The probability of these counts",
            "Count the orders in which they can happen, and multiply by the chance of one order.",
            r"\frac{n!}{x_1! \cdots x_k!} p_1^{x_1} \cdots p_k^{x_k} = "
            r"\frac{$n!}{$orders} \cdot $powers = $value",
            {"orders": Formula.join(r"\cdot", (Formula("$x!", x=x) for x in point))}
            | {"n": self.n, "powers": Formula.join(r"\cdot", powers), "value": value},
        )
        return value

    def moment_steps(self) -> Iterator[Step]:
        yield Step(
            "The means and covariances",
            "Each count alone is binomial, with mean np and variance np(1 − p). One count can rise "
            "only if others fall, so the covariances, −n times the two probabilities, "
            "are negative.",
            r"\mathrm{E}(\mathbf{X}) = $mean \qquad \mathrm{Cov}(\mathbf{X}) = $covariance",
            {"mean": Matrix.wrap(self.mean[:, None]), "covariance": Matrix.wrap(self.covariance)},
        )

    @with_working
    def conditional(self, given: Mapping[Any, SupportsFloat]) -> Calculation["Multinomial | None"]:
        rest, names = self.remaining(counts := self._by_place(given)), self.names
        used, share = sum(counts.values()), math.fsum(self.p[rest])
        possible = all(self.marginal(names[at]).logpdf(x) > -np.inf for at, x in counts.items())
        if not possible or used > self.n or (used < self.n and not share):
            text = "The given counts cannot happen, so nothing can be conditional on them."
            yield Step("There is no conditional distribution", text, outcome="undefined")
            return None
        p = (self.p[rest] / share if share else np.full(len(rest), 1 / len(rest))).tolist()
        yield Step(
            "The conditional distribution",
            "The given counts use up $used trials. The others are shared among the remaining "
            "classes, whose probabilities are divided by their total, $share.",
            r"n = $n - $used = $left \qquad p = $p",
            {"n": self.n, "used": used, "left": self.n - used, "share": share, "p": p},
        )
        return Multinomial(self.n - used, dict(zip(np.take(names, rest), p, strict=True)))
