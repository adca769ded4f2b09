"""Labels and plain values in predictions, optimisers, events, fits and joint distributions."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import stats

from mathcore import InputError, events, fitting, optimise, prediction
from mathcore.distributions import Normal, snippets
from mathcore.evolution import evolve
from mathcore.multivariate import BivariateNormal, Multinomial, MultivariateNormal
from mathcore.optimise.annealing import Flights, Network, Rooms, anneal
from mathcore.prediction import Baskets, MarkovChain, SlopeOne

PRIOR, TEST = {"ill": 0.01, "well": 0.99}, {"well": 0.09, "ill": 0.9}
WEATHER = pd.DataFrame([[0.1, 0.9], [0.5, 0.5]], index=["dry", "wet"], columns=["wet", "dry"])
DATA = pd.DataFrame({"a": [1, 2, 4, 8, 16], "b": [3, 1, 4, 1, 5], "c": [1, 2, 3, 4, 6]})


@pytest.mark.parametrize("prior", [PRIOR, pd.Series(PRIOR)])
@pytest.mark.parametrize(
    "likelihood",
    [
        TEST,
        pd.Series(TEST),
        pd.DataFrame([TEST]),
        pl.DataFrame([TEST]),
        pd.DataFrame({"positive": TEST}),
        pd.DataFrame({"positive": TEST, "alive": 1.0}),
        {"well": [0.09, 1], "ill": [0.9, 1]},
        [0.9, 0.09],
    ],
)
def test_hypotheses_are_matched_by_name(prior, likelihood):
    working = prediction.posterior.worked(prior, likelihood)
    assert working.answer == [Fraction(10, 109), Fraction(99, 109)]
    assert [row[0] for row in working.steps[0].table.rows] == ["ill", "well"]


@pytest.mark.parametrize("results", [False, "negative", ["negative"], pd.Series([False])])
def test_a_negative_result(results):
    belief = prediction.diagnose(0.01, 0.9, 0.91, results).answer
    assert belief.posterior[0] == Fraction(10, 10 + 99 * 91)


@pytest.mark.parametrize("states", [None, ["dry", "wet"], ["wet", "dry"]])
def test_states_are_matched_by_name(states):
    counts = (WEATHER * 10).round()
    for chain in (MarkovChain(WEATHER, states), MarkovChain.from_counts(counts, states)):
        for start in ("dry", {"wet": 0, "dry": 1}, pd.Series({"wet": 0, "dry": 1})):
            chances = dict(zip(chain.states, map(float, chain.forecast(start, 1)), strict=True))
            assert chances == pytest.approx({"dry": 0.9, "wet": 0.1})


def test_variables_are_matched_by_name():
    joint = MultivariateNormal(DATA.mean(), DATA[["c", "a", "b"]].cov().iloc[::-1])
    oracle = stats.multivariate_normal(DATA.mean(), DATA.cov())
    assert joint.pdf(DATA[["b", "c", "a"]]) == pytest.approx(oracle.pdf(DATA))
    assert joint.logpdf({"c": 3, "a": 1, "b": 2}) == pytest.approx(oracle.logpdf([1, 2, 3]))
    line = stats.linregress(DATA["a"], DATA["c"])
    for given in ({"a": 3}, pd.Series({"a": 3}), {0: 3}):
        mean = joint.conditional(given).marginal("c").mean
        assert mean == pytest.approx(line.intercept + 3 * line.slope)
    plane = BivariateNormal(0, 5)
    assert plane.pdf({"y": 5, "x": 0}) == pytest.approx(1 / (2 * np.pi))
    votes = Multinomial(10, {"red": 0.5, "blue": 0.3, "green": 0.2})
    assert votes.conditional({"red": 5}).marginal("green").mean == pytest.approx(2)


def test_starts_and_cases_are_matched_by_name():
    found = optimise.minimise("(x^2 - 1)^2 + (y^2 - 4)^2", {"y": -3, "x": 2})
    assert found.x == pytest.approx([1, -2])
    formula = evolve(DATA[["a", "b"]], DATA["a"] - DATA["b"], names=["b", "a"])
    case = {"other": 0, "b": 1, "a": 10}
    for inputs in (case, pd.Series(case), pd.DataFrame([case]), pl.DataFrame([case])):
        assert formula.predict(inputs) == pytest.approx([9])
    with pytest.raises(InputError, match="fitted: a, b"):
        formula.predict(DATA[["a", "c"]])
    model = SlopeOne.from_grid(pd.DataFrame({"t": [1, 2], "j": [1.5, None]}), items=["j", "t"])
    assert model.predict(1) == {"j": 2.5}


def test_plain_values_with_one_meaning_are_taken():
    assert events.probability(Normal(), "X > 1").answer == pytest.approx(stats.norm.sf(1))
    assert BivariateNormal(rho=0.5).probability("X > 0, Y > 0").answer == pytest.approx(1 / 3)
    assert optimise.linear_programme(["max x", "x <= 3"]).value == 3
    assert prediction.analyse_chain(WEATHER, "dry", 1).answer.forecast == pytest.approx([0.9, 0.1])
    (found,) = fitting.match_probability(
        "normal", {"variance": 16}, (500, None), 0.99
    ).answer.solutions
    assert found.mu == pytest.approx(500 + 4 * stats.norm.ppf(0.99))


BACKWARDS = DATA["b"][::-1]
REFUSALS = [
    ("likelihood", lambda: prediction.posterior(PRIOR, {"ill": 0.9, "fine": 0.09})),
    ("results", lambda: prediction.diagnose(0.01, 0.9, 0.91, ["no"])),
    ("results", lambda: prediction.diagnose(0.01, 0.9, 0.91, [True, None])),
    ("p", lambda: MarkovChain(WEATHER, ["dry", "snow"])),
    ("p", lambda: MarkovChain(pd.DataFrame(WEATHER.to_numpy(), columns=[1, 0]))),
    ("start", lambda: MarkovChain(WEATHER).forecast({"wet": 1}, 1)),
    ("start", lambda: prediction.analyse_chain([[0.9, 0.1], [0.5, 0.5]], 0, 2)),
    ("visits", lambda: MarkovChain.from_visits(DATA)),
    ("sessions", lambda: MarkovChain.from_visits(DATA["a"], BACKWARDS)),
    ("items", lambda: Baskets.from_pairs(DATA["a"], BACKWARDS)),
    ("ratings", lambda: SlopeOne(DATA["a"], DATA["c"], BACKWARDS)),
    ("trials", lambda: prediction.beta_binomial(1, 1, DATA["b"], BACKWARDS + 9)),
    ("model", lambda: prediction.recommend(DATA, 0)),
    ("target", lambda: evolve(DATA["a"], BACKWARDS)),
    ("sead", lambda: evolve(DATA["a"], DATA["b"], sead=1)),
    ("f", lambda: optimise.newton_root(lambda x: x * x - 2)),
    ("f", lambda: optimise.minimise(lambda x: x * x, [1])),
    ("programme", lambda: optimise.linear_programme([3, 5])),
    ("b", lambda: optimise.conjugate_gradient(DATA.cov(), DATA.mean()[::-1])),
    ("problem", lambda: anneal(["ab", "bc"])),
    ("links", lambda: Network(DATA)),
    ("wishes", lambda: Rooms([["a"]])),
    ("timetable", lambda: Flights(DATA, {"Ann": "a"}, "b")),
    ("distribution", lambda: events.probability(Normal, "X > 1")),
    ("distribution", lambda: snippets.snippet("normal", "r")),
    ("function", lambda: snippets.snippet(Normal(), "r").expression("ppf", 0.9)),
    ("trials", lambda: fitting.fit_distributions([1, 2, 3], trials="many")),
    ("field", lambda: events.read_event("Z > 1", Normal())),
    ("region", lambda: events.region_probability(Normal(), "X > 1")),
    ("event", lambda: events.tail_area("normal", {}, "X > 2 given X > 1")),
    ("sd", lambda: fitting.match_probability(Normal, {"sd": 4}, (500, 520), 0.9)),
    ("probability", lambda: fitting.match_probability(Normal, {}, (500, 520), 90)),
    ("ends", lambda: fitting.match_probability(Normal, {"sigma": 4}, 500, 0.9)),
    ("covariance", lambda: MultivariateNormal(DATA.mean(), DATA[["a", "b"]].cov())),
    ("index", lambda: BivariateNormal().marginal(2)),
    ("given", lambda: BivariateNormal().conditional([1])),
]


@pytest.mark.parametrize(("field", "call"), REFUSALS)
def test_a_refusal_names_the_input(field, call):
    with pytest.raises(InputError) as caught:
        call()
    assert caught.value.field == field
