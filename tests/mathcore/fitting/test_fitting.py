from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from mathcore import InputError, distributions
from mathcore.fitting import fit_distributions, match_probability
from mathcore.worked import answer_of, run

ORACLES = {
    "normal": (stats.norm, {}),
    "lognormal": (stats.lognorm, {"floc": 0}),
    "exponential": (stats.expon, {"floc": 0}),
    "gamma": (stats.gamma, {"floc": 0}),
    "weibull": (stats.weibull_min, {"floc": 0}),
    "inverse-gamma": (stats.invgamma, {"floc": 0}),
    "rayleigh": (stats.rayleigh, {"floc": 0}),
    "pareto": (stats.pareto, {"floc": 0}),
    "beta": (stats.beta, {"floc": 0, "fscale": 1}),
    "gumbel": (stats.gumbel_r, {}),
    "logistic": (stats.logistic, {}),
    "laplace": (stats.laplace, {}),
    "cauchy": (stats.cauchy, {}),
    "uniform": (stats.uniform, {}),
}


@pytest.mark.parametrize("seed", range(3))
def test_each_likelihood_is_as_high_as_scipys(seed):
    data = np.random.default_rng(seed).beta(2 + seed, 5, 80)
    candidates = answer_of(fit_distributions(data)).candidates
    assert {each.distribution.slug for each in candidates} == ORACLES.keys()
    for candidate in candidates:
        oracle, fixed = ORACLES[candidate.distribution.slug]
        theirs = oracle.logpdf(data, *oracle.fit(data, **fixed)).sum()
        assert -1e-9 <= candidate.log_likelihood - theirs < 1e-3
    assert [each.aic for each in candidates] == sorted(each.aic for each in candidates)


@pytest.mark.parametrize(
    ("slug", "parameters"),
    [
        ("gamma", (2, 1e-6)),
        ("weibull", (8, 3)),
        ("cauchy", (1e6, 2)),
        ("negative-binomial", (3, 0.2)),
    ],
)
def test_the_true_family_wins_and_passes_its_test(slug, parameters):
    ranking = answer_of(fit_distributions(distributions.get(slug)(*parameters).sample(4000, 5)))
    assert ranking.examined.distribution.slug == slug
    assert list(ranking.examined.distribution.parameters.values()) == pytest.approx(parameters, 0.1)
    assert ranking.test.p > 0.01


def test_negative_binomial_estimate():
    data = np.random.default_rng(1).negative_binomial(2.5, 0.3, 200)
    best = optimize.minimize_scalar(
        lambda k: -stats.nbinom.logpmf(data, k, k / (k + data.mean())).sum(), bounds=(0.1, 50)
    )
    fitted = answer_of(fit_distributions(data, examine="negative-binomial")).examined
    assert fitted.distribution.k == pytest.approx(best.x, 1e-4)


def test_goodness_of_fit_loses_a_degree_of_freedom_for_each_estimate():
    # Von Bortkiewicz's deaths by horse kick, per corps and year.
    data = np.repeat([0, 1, 2, 3, 4], [109, 65, 22, 3, 1])
    test = answer_of(fit_distributions(data, examine="poisson")).test
    shares = stats.poisson(0.61).pmf([0, 1])
    oracle = stats.chisquare([109, 65, 26], 200 * np.append(shares, 1 - shares.sum()), ddof=1)
    assert (test.statistic, test.p) == pytest.approx(tuple(oracle))


@pytest.mark.parametrize("data", [[1, 2], [3, 3, 3], [1, 2, np.inf]])
def test_data_that_cannot_be_fitted(data):
    with pytest.raises(InputError):
        run(fit_distributions(data))


def match(slug, low, high, probability, **known):
    ends = tuple(None if end is None else Fraction(end) for end in (low, high))
    return run(match_probability(distributions.get(slug), known, ends, Fraction(probability)))


@pytest.mark.parametrize(("low", "high"), [(3, 12), (1000, 1001), (1e-6, 1e-3), (2e8, 3e9)])
@pytest.mark.parametrize(
    ("slug", "oracle"),
    [
        ("normal", stats.norm),
        ("gamma", lambda shape, rate: stats.gamma(shape, scale=1 / rate)),
        ("lognormal", lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu))),
        ("weibull", lambda shape, scale: stats.weibull_min(shape, scale=scale)),
        ("uniform", lambda low, high: stats.uniform(low, high - low)),
        ("pareto", lambda shape, scale: stats.pareto(shape, scale=scale)),
        ("gumbel", stats.gumbel_r),
    ],
)
def test_two_unknowns_leave_equal_tails(slug, oracle, low, high):
    (found,) = match(slug, low, high, "0.9").answer.solutions
    assert oracle(*found.parameters.values()).ppf([0.05, 0.95]) == pytest.approx([low, high], 1e-7)


def test_one_unknown_may_have_two_solutions_or_none():
    rates = [each.rate for each in match("exponential", 1, 2, "0.24").answer.solutions]
    assert rates == pytest.approx([-np.log(0.6), -np.log(0.4)])
    assert len(match("exponential", 1, 2, "0.249999").answer.solutions) == 2
    assert match("exponential", 1, 2, "0.26").outcome == "infeasible"


def test_one_unknown_with_an_open_end():
    (normal,) = match("normal", 500, None, "0.99", sigma=4).answer.solutions
    assert normal.mu == pytest.approx(500 + 4 * stats.norm.ppf(0.99))
    (poisson,) = match("poisson", 1, None, "0.95").answer.solutions
    assert poisson.lam == pytest.approx(-np.log(0.05))


FIT = "/lessons/fit-distribution"
HOURS = np.append(np.random.default_rng(4).weibull(2.2, 300) * 90, 3).round()


def column(name, values):
    return "\n".join([name, *(f"{value:g}" for value in values)])


def test_whole_hours_are_measurements(ask):
    answer = ask(FIT, data=column("hours", HOURS))["answer"]
    shape, _, scale = stats.weibull_min.fit(HOURS, floc=0)
    assert (answer["column"], answer["family"]) == ("hours", "weibull")
    assert answer["parameters"] == pytest.approx({"shape": shape, "scale": scale}, 1e-4)


@pytest.mark.parametrize("data", [HOURS, np.append(HOURS, 0), (HOURS / 3).round()])
def test_densities_meet_masses_as_probabilities_of_rounding(data):
    worked = run(fit_distributions(data))
    fits = {each.distribution.slug: each for each in worked.answer.candidates}
    weibull = fits["weibull"]
    oracle = stats.weibull_min(weibull.distribution.shape, scale=weibull.distribution.scale)
    expected = np.log(oracle.cdf(data + 0.5) - oracle.cdf(data - 0.5)).sum()
    assert weibull.log_likelihood == pytest.approx(expected, 1e-10)
    assert weibull.aic < fits["negative-binomial"].aic
    assert "probability of rounding" in worked.notices[0]


@pytest.mark.parametrize(
    "cells", ["310 2000+ 870 1200 95", "310 2000+ 2000+ 2000+ 95", "7 <5 9 12 8"]
)
def test_a_bound_is_named_and_no_other_column_is_fitted(refused, cells):
    rows = (f"{unit},{cell}" for unit, cell in enumerate(cells.split(), 1))
    (message,) = refused(FIT, data="\n".join(["unit,hours", *rows])).values()
    assert f"“{cells.split()[1]}”" in message


def test_one_of_two_columns_is_asked_for(choices):
    replies = choices(FIT, data="load,life\n1.5,40.5\n2.5,31\n1.1,77\n3.2,12")
    assert [each["answer"]["column"] for each in replies.values()] == ["load", "life"]
