"""The identities that hold for every distribution."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from mathcore.distributions.special.quantile_tables import WORTH_A_TABLE
from tests.mathcore.distributions.cases import FUNCTIONS_OF_X, MEMBERS

pytestmark = pytest.mark.parametrize("member", MEMBERS, ids=repr)
PROBABILITIES = np.array([1e-4, 0.013, 0.21, 0.47, 0.83, 0.991])


def test_tails_add_up_and_match_their_logarithms(member):
    x = member.icdf(PROBABILITIES)
    assert member.cdf(x) + member.sf(x) == pytest.approx(1, abs=1e-13)
    for name in ("pdf", "cdf", "sf"):
        logs = getattr(member, "log" + name)(x)
        assert np.exp(logs) == pytest.approx(getattr(member, name)(x), rel=1e-12, abs=0)


def test_density_is_the_slope_of_the_cdf(member):
    x = member.icdf(PROBABILITIES)
    if member.discrete:
        assert member.cdf(x) - member.cdf(x - 1) == pytest.approx(member.pdf(x), rel=1e-9)
        assert not member.pdf(x + 0.5).any()
        assert member.cdf(x + 0.5).tolist() == member.cdf(x).tolist()
    else:
        step = 1e-8 / member.pdf(x)
        slope = (member.cdf(x + step) - member.cdf(x - step)) / (2 * step)
        assert slope == pytest.approx(member.pdf(x), rel=1e-4)


def test_quantiles_undo_the_tails(member):
    low, high = member.icdf(PROBABILITIES), member.isf(PROBABILITIES)
    if not member.discrete:
        assert member.cdf(low) == pytest.approx(PROBABILITIES, rel=1e-9)
        assert member.sf(high) == pytest.approx(PROBABILITIES, rel=1e-9)
        return
    assert (member.cdf(low - 1) < PROBABILITIES).all()
    assert (member.cdf(low) >= PROBABILITIES).all()
    assert (member.sf(high - 1) > PROBABILITIES).all()
    assert (member.sf(high) <= PROBABILITIES).all()
    assert member.icdf(member.cdf(low)).tolist() == low.tolist()
    assert member.isf(member.sf(high)).tolist() == high.tolist()


def test_ends_of_the_support(member):
    low, high = member.support
    assert member.icdf([0, 1]).tolist() == member.isf([1, 0]).tolist() == [low, high]
    outside = [-math.inf, low - 1, high + 1, math.inf]
    assert member.cdf(outside).tolist() == [0, 0, 1, 1]
    assert member.logsf(outside).tolist() == [0, 0, -math.inf, -math.inf]
    assert not member.pdf(outside).any()
    if member.slug != "pearson":  # the index says of a family what is true of its default
        assert list(map(math.isinf, type(member)().support)) == [math.isinf(low), math.isinf(high)]


def test_a_number_gives_a_float_and_a_list_an_array(member):
    x = member.icdf(PROBABILITIES)
    for name in (*FUNCTIONS_OF_X, "icdf", "isf"):
        function, at = getattr(member, name), PROBABILITIES if name[0] == "i" else x
        singles = [function(value) for value in at.tolist()]
        assert {type(value) for value in singles} == {float}
        assert function(at.tolist()) == pytest.approx(singles, rel=1e-12)
        assert function(at.reshape(2, 3)).shape == (2, 3)
        assert function([]).shape == (0,)


def test_long_vectors_give_the_same_values(member):
    q = np.random.default_rng(1).random(WORTH_A_TABLE)
    q[:5] = 1e-30, 1e-5, 0.5, 0.25, 1 - 1e-12
    x = member.icdf(q)
    assert x[:60] == pytest.approx(member.icdf(q[:60]), rel=1e-11, abs=0)
    assert member.pdf(x)[:60] == pytest.approx(member.pdf(x[:60]), rel=1e-12, abs=0)
    assert member.sf(x[:20_000])[:60] == pytest.approx(member.sf(x[:60]), rel=1e-12, abs=0)


def _expectation(member, function):
    if member.discrete:
        k = np.arange(member.support[0], member.isf(1e-40) + 1)
        return member.pdf(k) @ function(k)
    cuts = np.unique([*member.support, member.median, member.peak or member.median])
    pieces = integrate.tanhsinh(lambda x: member.pdf(x) * function(x), cuts[:-1], cuts[1:])
    return pieces.integral.sum()


def test_moments_match_sums_and_integrals(member):
    mean, sd = member.mean, member.sd
    moments = (mean, member.variance, member.skewness, member.excess_kurtosis)
    exist = [moment is not None and math.isfinite(moment) for moment in moments]
    assert bool(member.moment_note) != all(exist)
    if exist[0]:
        assert _expectation(member, lambda x: x) == pytest.approx(mean, rel=1e-7, abs=1e-9)
    if exist[1]:
        assert sd * sd == pytest.approx(member.variance)
    for order, expected, less in ((2, 1, 0), (3, moments[2], 0), (4, moments[3], 3)):
        if exist[order - 1]:
            found = _expectation(member, lambda x, order=order: ((x - mean) / sd) ** order)
            assert found - less == pytest.approx(expected, rel=1e-6, abs=1e-6)


def test_nothing_is_higher_than_the_peak(member):
    grid = member.icdf(np.linspace(0.0001, 0.9999, 999))
    heights = member.pdf(np.unique(grid))
    if member.peak is None:
        assert np.isclose(heights, heights.max(), rtol=1e-9).sum() > 1
    else:
        assert member.pdf(member.peak) >= heights.max() * (1 - 1e-12)


def test_samples_repeat_and_fit(member):
    draws = member.sample(4000, seed=7)
    assert draws.tolist() == member.sample(4000, seed=7).tolist()
    assert draws.dtype.kind == ("i" if member.discrete else "f")
    assert member.sample(0).shape == (0,)
    # Spreading each draw evenly over its step makes a discrete sample uniform too.
    levels = member.cdf(draws)
    if member.discrete:
        levels -= np.random.default_rng(8).random(draws.size) * member.pdf(draws)
    assert stats.kstest(levels, "uniform").pvalue > 1e-4


def test_approximations_have_the_same_mean(member):
    for approximation in member.approximations().values():
        assert approximation.mean == pytest.approx(member.mean)
