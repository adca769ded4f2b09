"""The multivariate normal distribution."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np
from scipy import linalg

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.linalg import Matrix
from mathcore.multivariate.joint import Joint
from mathcore.numerics.arrays import Data, Floats, as_array, by_label, labels_of
from mathcore.numerics.floats import from_log
from mathcore.numerics.labelled_tables import square_by_label
from mathcore.worked import Calculation, Step, calculation, with_working

LARGEST = 1e100
_SIGMA = r"\boldsymbol{\Sigma}"
_MU = r"\boldsymbol{\mu}"


class MultivariateNormal(Joint):
    """Normal variables with these means and this positive definite covariance matrix.

    Labels, such as those of `frame.mean()` and `frame.cov()`, name the variables and match them.

    >>> MultivariateNormal([0, 0], [[1, 0.5], [0.5, 1]]).conditional({0: 2}).mean.tolist()
    [1.0]
    """

    def __init__(self, mean: Data, covariance: Data) -> None:
        covariance, self.labels = square_by_label(covariance, "covariance", labels_of(mean))
        self.mean = as_array(by_label(mean, "mean"), "mean", largest=LARGEST).copy()
        self.covariance = as_array(covariance, "covariance", 2, largest=LARGEST).copy()
        size = self.mean.size
        if self.covariance.shape != (size, size):
            raise InputError("covariance", f"For {size} means this must be {size} × {size}.")
        self.factor = _cholesky(self.covariance)

    def marginal(self, index: int | str) -> Distribution:
        index = self.place(index, "index")
        return distributions.get("normal")(self.mean[index], variance=self.covariance[index, index])

    def squared_distance(self, points: Floats) -> Floats:
        """Mahalanobis's, from the mean, for each row."""
        with np.errstate(all="ignore"):
            offsets = (points - self.mean).T
            z = linalg.solve_triangular(self.factor, offsets, lower=True, check_finite=False)
            squares: Floats = np.nan_to_num((z * z).sum(axis=0), nan=np.inf, posinf=np.inf)
        return squares

    def _logpdf(self, points: Floats) -> Floats:
        log_height = -float(np.log(np.diag(self.factor) * math.sqrt(2 * math.pi)).sum())
        return log_height - self.squared_distance(points) / 2

    def _draw(self, rng: np.random.Generator, size: int) -> Floats:
        return self.mean + rng.standard_normal((size, len(self.mean))) @ self.factor.T

    def contour(self, probability: float) -> Floats:
        """For the first two variables, the ellipse of equal density that holds this probability."""
        angles = np.linspace(0, 2 * np.pi, 73)
        radius = math.sqrt(-2 * math.log1p(-probability))
        circle = radius * np.array([np.cos(angles), np.sin(angles)])
        return np.asarray(self.mean[:2, None] + self.factor[:2, :2] @ circle)

    @calculation
    def density_steps(self, point: Sequence[Fraction]) -> Calculation[float]:
        x = np.array(point, dtype=float)
        value, distance = from_log(self.logpdf(x)), self.squared_distance(x[None])[0]
        yield Step(
            "How far the point is from the mean",
            "The Mahalanobis distance counts standard deviations, allowing for the correlations.",
            rf"d^2 = (\mathbf{{x}} - {_MU})^{{\mathsf{{T}}}} {_SIGMA}^{{-1}} (\mathbf{{x}} - {_MU})"
            r" = $row ${covariance}^{-1} $column = $distance",
            {"row": _block((x - self.mean)[None]), "column": _block(x - self.mean)}
            | {"covariance": _block(self.covariance), "distance": distance},
        )
        yield Step(
            "The density",
            "It is highest at the mean, and falls with that distance just as a bell curve does.",
            rf"f(\mathbf{{x}}) = \frac{{e^{{-d^2/2}}}}{{\sqrt{{(2\pi)^k \det {_SIGMA}}}}} = "
            r"\frac{e^{-$distance/2}}{\sqrt{(2\pi)^{$k} \cdot $det}} = $value",
            {"distance": distance, "k": len(x), "value": value}
            | {"det": from_log(2 * float(np.log(np.diag(self.factor)).sum()))},
        )
        return value

    def moment_steps(self) -> Iterator[Step]:
        sds = np.sqrt(np.diag(self.covariance))
        yield Step(
            "The moments",
            "Each variable alone is normal, with its variance on the diagonal of Σ. Dividing each "
            "covariance by the two standard deviations gives the correlations R.",
            rf"{_MU} = $mean \qquad {_SIGMA} = $covariance \qquad \mathbf{{R}} = $correlation",
            {"mean": _block(self.mean), "covariance": _block(self.covariance)}
            | {"correlation": _block(self.covariance / sds / sds[:, None])},
        )

    @with_working
    def conditional(self, given: Mapping[Any, SupportsFloat]) -> Calculation["MultivariateNormal"]:
        given = self._by_place(given)
        rest, known = self.remaining(given), list(given)
        gap = np.array(list(given.values())) - self.mean[known]
        cross, own = self.covariance[np.ix_(rest, known)], self.covariance[np.ix_(known, known)]
        # With the known variables first, Cholesky's last block is the answer, free of cancellation.
        factor, count = _cholesky(self.covariance[np.ix_(known + rest, known + rest)]), len(known)
        with np.errstate(all="ignore"):
            z = linalg.solve_triangular(factor[:count, :count], gap, lower=True)
            mean = self.mean[rest] + factor[count:, :count] @ z
        if not np.abs(mean).max() <= LARGEST:
            raise InputError("given", "These values are too far from their means.")
        covariance = factor[count:, count:] @ factor[count:, count:].T
        values = {"cross": _block(cross), "own": _block(own), "across": _block(cross.T)}
        yield Step(
            "The conditional mean",
            "Call the given variables b and the others a. Their means move in proportion to how "
            "far the given values lie from their own.",
            rf"{_MU}_a + {_SIGMA}_{{ab}} {_SIGMA}_{{bb}}^{{-1}} (\mathbf{{x}}_b - {_MU}_b) = "
            r"$before + $cross ${own}^{-1} $gap = $after",
            values | {"before": _block(self.mean[rest]), "gap": _block(gap), "after": _block(mean)},
        )
        yield Step(
            "The conditional covariance",
            "Knowing some variables removes the variation that they explain, whatever "
            "their values.",
            rf"{_SIGMA}_{{aa}} - {_SIGMA}_{{ab}} {_SIGMA}_{{bb}}^{{-1}} {_SIGMA}_{{ba}} = "
            r"$before - $cross ${own}^{-1} $across = $after",
            values
            | {"before": _block(self.covariance[np.ix_(rest, rest)]), "after": _block(covariance)},
        )
        names = np.take(self.names, rest)
        return MultivariateNormal(dict(zip(names, mean, strict=True)), covariance)


def _block(array: Floats) -> Matrix:
    return Matrix.wrap(array.reshape(len(array), -1))


def _cholesky(covariance: Floats) -> Floats:
    scales = np.sqrt(np.abs(np.diag(covariance)))
    uneven = np.abs(covariance - covariance.T) > 1e-12 * np.outer(scales, scales)
    for i, j in np.argwhere(uneven)[:1] + 1:
        cause = f"row {i}, column {j} differs from row {j}, column {i}"
        raise InputError("covariance", f"This must be symmetric, but {cause}.")
    factor, failed_at = linalg.lapack.dpotrf(covariance, lower=True)
    if failed_at or np.any(np.diag(factor) < 1e-7 * scales):
        raise InputError(
            "covariance",
            "This is not positive definite: some mix of the variables would have a variance of 0 "
            "or less. Raise the variances or weaken the covariances.",
        )
    return np.asarray(factor, dtype=float)
