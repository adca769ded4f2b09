import itertools
import math

import mpmath
import numpy as np
import pytest
from scipy import stats

from mathcore import InputError
from mathcore.multivariate import BivariateNormal, Multinomial, MultivariateNormal
from mathcore.numerics.floats import log_of

INF = math.inf
MEAN, COVARIANCE = [1, -2, 3], np.array([[4, 1, -1], [1, 3, 0.5], [-1, 0.5, 2]])
P = [0.5, 0.2, 0.3]


def test_normal_density_and_conditional():
    normal, points = (
        MultivariateNormal(MEAN, COVARIANCE),
        np.random.default_rng(0).normal(size=(9, 3)),
    )
    assert normal.pdf(points) == pytest.approx(
        stats.multivariate_normal(MEAN, COVARIANCE).pdf(points)
    )
    for x, y, z in points:
        ratio = normal.pdf([x, y, z]) / stats.norm(-2, 3**0.5).pdf(y)
        assert normal.conditional({1: y}).pdf([x, z]) == pytest.approx(ratio)


def test_multinomial_probabilities_and_conditional():
    multinomial, counts = Multinomial(6, P), list(itertools.product(range(7), repeat=3))
    assert multinomial.pdf(counts) == pytest.approx(stats.multinomial(6, P).pmf(counts))
    ratio = multinomial.pdf([3, 2, 1]) / stats.binom(6, 0.2).pmf(2)
    assert multinomial.conditional({1: 2}).pdf([3, 1]) == pytest.approx(ratio)
    assert multinomial.conditional({1: 7}) is None


def test_multinomial_keeps_its_digits_for_a_billion_trials():
    counts = [500_001_000, 249_999_500, 249_999_500]
    with mpmath.workdps(50):
        logs = [
            x * mpmath.log(p) - mpmath.loggamma(x + 1)
            for x, p in zip(counts, (0.5, 0.25, 0.25), strict=True)
        ]
        expected = float(mpmath.exp(mpmath.loggamma(10**9 + 1) + sum(logs)))
    assert Multinomial(10**9, [0.5, 0.25, 0.25]).pdf(counts) == pytest.approx(expected, 1e-12, 0)


@pytest.mark.parametrize("joint", [Multinomial(12, P), MultivariateNormal(MEAN, COVARIANCE)])
def test_samples_have_the_stated_moments(joint):
    sample = joint.sample(100_000, seed=1)
    assert np.array_equal(sample[:5], joint.sample(5, seed=1))
    assert sample.mean(axis=0) == pytest.approx(joint.mean, abs=0.03)
    assert np.cov(sample.T) == pytest.approx(joint.covariance, abs=0.06)
    assert joint.marginal(2).variance == pytest.approx(joint.covariance[2, 2])


@pytest.mark.parametrize("rho", [-0.999999, -0.6, 0, 0.3, 0.9999])
def test_quadrant_probability(rho):
    expected = math.acos(-rho) / (2 * math.pi)
    assert BivariateNormal(rho=rho).rectangle((0, INF), (0, INF)) == pytest.approx(expected, 1e-11)


@pytest.mark.parametrize(
    ("x", "y", "rho"),
    [
        ((-1, 2), (0.5, 1), 0.7),
        ((6, 9), (6, INF), -0.5),
        ((1, 1 + 2**-30), (2, 2 + 2**-30), 0.2),
        ((-3, 3), (-INF, -2.9), 0.99),
        ((40, 41), (40, INF), 0.5),
    ],
)
def test_rectangles_against_mpmath(x, y, rho):
    with mpmath.workdps(30):
        s = mpmath.sqrt(1 - mpmath.mpf(rho) ** 2)

        def integrand(z):
            inside = mpmath.ncdf((rho * z - y[0]) / s) - mpmath.ncdf((rho * z - y[1]) / s)
            return mpmath.npdf(z) * inside

        expected = mpmath.log(
            mpmath.quad(integrand, mpmath.linspace(*x, 25), method="gauss-legendre")
        )
    assert log_of(BivariateNormal(rho=rho).rectangle(x, y)) == pytest.approx(
        float(expected), abs=1e-8
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Multinomial(3, [0.5, 0.49]), "add up to 0.99"),
        (lambda: MultivariateNormal([0, 0], [[1, 2], [2, 1]]), "not positive definite"),
        (lambda: MultivariateNormal([0, 0], [[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: MultivariateNormal([0, 0, 0], [[1, 0], [0, 1]]), "3 × 3"),
        (lambda: BivariateNormal(rho=1), "Correlation"),
        (lambda: BivariateNormal().pdf([1, 2, 3]), "2 values"),
    ],
)
def test_bad_input(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_the_bivariate_page(ask):
    query = {"mu_y": 1, "sigma_x": 2, "rho": 0.5, "event": "X > 0, Y > 1", "given": "X = 4"}
    answer = ask("/distributions/bivariate-normal", **query)["answer"]
    assert answer["probability"] == pytest.approx(1 / 3)
    assert answer["conditional_mean"] == pytest.approx([2])
    assert answer["conditional_covariance"][0] == pytest.approx([0.75])


def test_a_conditional_distribution_shows_its_working():
    working = Multinomial(10, [0.5, 0.3, 0.2]).conditional.worked({0: 4})
    assert (
        repr(working) == "<Working: Multinomial(names=['X2', 'X3'], n=6, p=[0.6, 0.4]), in 1 step>"
    )
