"""Every family against mpmath, and at the edges of what a float can hold."""

import math
import random
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore import distributions as d
from tests.mathcore.distributions import accuracy, oracle
from tests.mathcore.distributions.cases import (
    FAMILIES,
    FUNCTIONS_OF_X,
    LARGEST,
    SMALLEST,
    extreme_members,
    random_member,
)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("decades", [1, 3, 5])
def test_random_members_against_mpmath(family, decades):
    rng = random.Random(decades)
    assert not list(accuracy.faults(random_member(family, rng, decades), rng))


@pytest.mark.parametrize(
    ("member", "x"),
    [
        (d.Gamma(1e9, 1), 1e9 - 2e5),
        (d.Gamma(4e11, 1), 4e11 + 2e6),
        (d.Gamma(1e-4, 1e-30), 1e-300),
        (d.Gamma(1e-25, 1), 3),
        (d.Poisson(3e8), 3e8 + 1e5),
        (d.Poisson(2e-12), 0),
        (d.Beta(2e10, 6e10), 0.250004),
        (d.Beta(3, 1e22), 1e-21),
        (d.Binomial(1e12, 1e-14), 0),
        (d.Binomial(1e9, 0.5), 1000),
        (d.F(0.01, 0.02), 1e305),
        (d.StudentT(0.2), 1e250),
        (d.StudentT(1e20), 45),
        (d.StudentT(3), 1e-9),
        (d.Hypergeometric(4e8, 5e8, 1e6), 400_000),
        (d.Hypergeometric(3, 1e14, 5), 0),
        (d.BetaBinomial(5000, 900, 1000), 10),
        (d.Weibull(0.002, 1e100), 1e-300),
        (d.Cauchy(0, 1e-200), 1e200),
    ],
    ids=repr,
)
def test_each_careful_path_against_mpmath(member, x):
    assert not list(accuracy.value_faults(member, x))


def _exact_masses():
    for p in map(Fraction, ("1/2", "3/10", "1/6", "9/10")):
        yield d.Geometric(p), [p * (1 - p) ** k for k in range(9)]
        for n in (1, 7, 20):
            steps = range(n)
            yield d.Binomial(n, p), [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in steps]
            yield (
                d.NegativeBinomial(n, p),
                [math.comb(n + k - 1, k) * p**n * (1 - p) ** k for k in steps],
            )
    yield d.DiscreteUniform(0, 9), [Fraction(1, 10)] * 9
    yield d.BetaBinomial(9, 1, 1), [Fraction(1, 10)] * 9
    yield (
        d.Hypergeometric(6, 43, 6),
        [Fraction(math.comb(6, k) * math.comb(43, 6 - k), math.comb(49, 6)) for k in range(6)],
    )


@pytest.mark.parametrize(("member", "masses"), list(_exact_masses()))
def test_quantiles_on_a_step_and_just_past_it(member, masses):
    for k, below in enumerate(accumulate(masses)):
        if 1e-12 < below < 1 - 1e-9:
            assert member.icdf(below) == member.isf(1 - below) == k
            assert member.icdf(below * (1 + 1e-12)) == k + 1


@pytest.mark.parametrize(
    ("member", "k"),
    [
        (d.Geometric(1.4276709e-08), 0),
        (d.Binomial(9, 2.1337641e-09), 1),
        (d.DiscreteUniform(-110170, 274530000), 274529996),
        (d.NegativeBinomial(4344.5, 2.5713261e-06), 1547109523),
    ],
    ids=repr,
)
def test_a_tail_that_rounds_to_nearly_1_leads_back_to_its_step(member, k):
    assert member.icdf(member.cdf(k)) == member.isf(member.sf(k)) == k


@pytest.mark.parametrize(
    ("member", "k"),
    [
        (d.Poisson(510.47), 0),
        (d.Binomial(1623500, 0.27), 437000),
        (d.NegativeBinomial(553930, 0.1), 4938506),
    ],
    ids=repr,
)
def test_steps_of_wide_distributions_and_far_tails(member, k):
    below = float(oracle.values(member.slug, member.parameters, k)["cdf"])
    assert member.icdf([below, below * (1 + 3e-12)]).tolist() == [k, k + 1]


@pytest.mark.parametrize("n", [10_001, 999_999])
@pytest.mark.parametrize("shape", [1, 2.5])
def test_a_long_symmetric_table_has_its_median_on_the_middle_step(n, shape):
    assert d.BetaBinomial(n, shape, shape).median == n // 2


@pytest.mark.parametrize("family", [family for family in FAMILIES if family.discrete])
def test_one_discrete_quantile_agrees_with_a_list_of_them(family):
    rng = random.Random(4)
    for decades in (1, 1, 2, 3, 5):
        member = random_member(family, rng, decades)
        levels = [rng.random() for _ in range(20)]
        levels += member.cdf(member.icdf(levels[:5])).tolist()
        for inverse in (member.icdf, member.isf):
            assert list(map(inverse, levels)) == inverse(levels).tolist(), member


@pytest.mark.parametrize(
    ("member", "x"),
    [
        (d.Binomial(37227000000, 0.40953006), 15248500000),
        (d.Beta(800000000.25, 300000000.125), 0.7277),
        (d.Lognormal(99.5, 0.0011), 1.68e43),
        (d.JohnsonSB(-0.5, 6.0539, -99800, 197.45), -99611.4547),
    ],
    ids=repr,
)
def test_narrow_distributions_far_from_0_keep_their_digits(member, x):
    expected = float(oracle.values(member.slug, member.parameters, x)["sf"])
    assert member.sf(x) == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("member", "value"),
    [
        (d.Binomial(0, 0.4), 0),
        (d.Binomial(6, 0), 0),
        (d.Binomial(6, 1), 6),
        (d.Bernoulli(1), 1),
        (d.Poisson(0), 0),
        (d.Geometric(1, counts="trials"), 1),
        (d.NegativeBinomial(2.5, 1), 0),
        (d.NegativeBinomial(0, 0.5), 0),
        (d.Hypergeometric(0, 0, 0), 0),
        (d.Hypergeometric(3, 4, 7), 3),
        (d.DiscreteUniform(-2, -2), -2),
        (d.BetaBinomial(0, 1, 2), 0),
    ],
    ids=repr,
)
def test_degenerate_members_have_one_value(member, value):
    around = [value - 1, value, value + 1]
    assert member.pdf(around).tolist() == [0, 1, 0]
    assert member.cdf(around).tolist() == [0, 1, 1]
    assert {*member.icdf([0, 0.3, 1]), member.isf(0.3), *member.sample(3), member.peak} == {value}
    assert (member.mean, member.variance, member.skewness) == (value, 0, None)
    assert member.moment_note


@pytest.mark.parametrize(
    ("member", "x", "density"),
    [
        (d.Gamma(0.5, 2), 0, math.inf),
        (d.Gamma(1, 2), 0, 2),
        (d.Gamma(2, 2), 0, 0),
        (d.Beta(3, 1), 1, 3),
        (d.F(2, 7), 0, 1),
        (d.Weibull(1, 4), 0, 0.25),
        (d.Pareto(3, 2), 2, 1.5),
        (d.Triangle(0, 4, 0), 0, 0.5),
        (d.Triangle(0, 4, 0), 4, 0),
        (d.Lognormal(), 0, 0),
    ],
    ids=repr,
)
def test_density_at_an_end_is_its_limit(member, x, density):
    assert member.pdf(x) == member.pdf([x])[0] == pytest.approx(density)


@pytest.mark.parametrize("family", FAMILIES)
def test_extreme_parameters_never_give_nan(family):
    sizes = np.array([0, SMALLEST, 1e-20, 0.5, 1, 1e20, LARGEST, math.inf])
    x = np.concatenate((-sizes[::-1], sizes))
    members = list(extreme_members(family))
    for member in random.Random(1).sample(members, min(len(members), 9)):
        values = [getattr(member, name)(x) for name in FUNCTIONS_OF_X]
        values += [member.icdf([SMALLEST, 0.9]), member.sample(5, seed=1)]
        summary = (member.mean, member.sd, member.skewness, member.excess_kurtosis, member.peak)
        values.append([value or 0 for value in summary])
        assert not np.isnan(np.concatenate(values)).any(), member


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(FAMILIES),
    st.integers(0, 10**6),
    st.lists(st.floats(allow_nan=False), min_size=2, max_size=6),
)
def test_cdf_rises_from_0_to_1(family, seed, points):
    member = random_member(family, random.Random(seed), decades=4)
    x = sorted(points)
    cdf = member.cdf(x)
    assert ((cdf >= 0) & (cdf <= 1)).all()
    assert (np.diff(cdf) >= -1e-13).all()
    assert cdf + member.sf(x) == pytest.approx(1, abs=1e-12)
    assert (member.pdf(x) >= 0).all()
