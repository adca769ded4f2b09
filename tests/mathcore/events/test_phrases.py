"""Events as students write them, against SciPy's probabilities of the values that they mean."""

import random
from contextlib import suppress

import pytest
from scipy import stats

from mathcore import InputError, distributions
from mathcore.events import read_event

BINOMIAL, TRIALS = "/distributions/binomial", {"n": 12, "p": 0.35}
NORMAL, WEIGHTS = "/distributions/normal", {"mu": 70, "sigma": 8}
WEIGHT = stats.norm(70, 8)


def chance(values):
    return pytest.approx(stats.binom(12, 0.35).pmf(list(values)).sum())


def probabilities(answers):
    return [each["answer"]["probability"] for each in answers.values()]


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([2, 3], ["X = 2,3", "X=2, 3", "X = 2 or 3", "2 or 3", "P(X = 2; 3)", "exactly 2 or 3"]),
        ([0, 1, 2], ["X=0,1,2", "fewer than 3", "at most two", "X is 2 or less", "not 3+"]),
        ([3, 4, 5], ["X=3-5", "3–5", "from 3 to 5", "between 3 and 5 (inclusive)"]),
        ([3, 4], ["more than 2 but under 5", "strictly between 2 and 5", "Y > 2 and < 5"]),
        ([3], ["3", "exactly 3", "X is 3", "X = 5-2", "P(X = 3) = ?"]),
        (range(3, 13), ["At least 3", "X is at least 3", "3 or more", "3+", "no fewer than 3"]),
        (range(3, 13), [r"P(X \geq 3)", r"\(P\left(X\gt2\right)\)", r"$X \ge \frac{6}{2}$"]),
        (range(3, 13), ["1 - P(X<=2)", "1 − P(X = 0,1,2)", "X != 0, 1, 2"]),
        (range(3, 13), ["X is not between 0 and 2 inclusive", "2|X| > 5"]),
    ],
)
def test_counts_in_words(ask, values, texts):
    for text in texts:
        assert ask(BINOMIAL, **TRIALS, event=text)["answer"]["probability"] == chance(values), text


def test_a_complement_keeps_its_condition(ask):
    answer = ask(BINOMIAL, **TRIALS, event="1 - P(X = 0 | X < 2)")["answer"]
    assert answer["probability"] == pytest.approx(12 * 0.35 / (0.65 + 12 * 0.35))


@pytest.mark.parametrize(
    "text", ["X = 62-78", "between 62 and 78", "within 1 sd", "62 kg < X < 78kg", "62% < X < 78%"]
)
def test_a_range_of_a_continuous_variable(ask, text):
    answer = ask(NORMAL, **WEIGHTS, event=text)["answer"]
    assert answer["probability"] == pytest.approx(WEIGHT.cdf(78) - WEIGHT.cdf(62))


@pytest.mark.parametrize(
    ("text", "readings"),
    [("between 3 and 6", [[3, 4, 5, 6], [4, 5]]), ("X > 50%", [range(7, 13), range(1, 13)])],
)
def test_questions_on_counts(choices, text, readings):
    assert probabilities(choices(BINOMIAL, **TRIALS, event=text)) == list(map(chance, readings))


def test_questions_on_measurements(choices):
    tail = WEIGHT.sf(80)
    assert probabilities(choices(NORMAL, **WEIGHTS, event="60 < X > 80")) == pytest.approx(
        [1 - 2 * tail, 2 * tail, tail]
    )
    assert probabilities(choices(NORMAL, **WEIGHTS, event="80")) == pytest.approx([1 - tail, tail])
    returns = choices(NORMAL, mu=8, sigma=12, event="X < -5%")
    assert probabilities(returns) == pytest.approx(stats.norm(8, 12).cdf([-5, -0.05]))


def test_the_distribution_settles_the_size_of_a_number(ask):
    returns = ask(NORMAL, mu="8%", sigma="12%", event="X < -5%")["answer"]
    assert returns["probability"] == pytest.approx(stats.norm(8, 12).cdf(-5))
    calls = ask("/distributions/poisson", lam=1200, event="X = 1,200")["answer"]
    assert calls["probability"] == pytest.approx(stats.poisson(1200).pmf(1200))
    passes = ask(BINOMIAL, n=100, p=0.99, event="X = 99,100")["answer"]
    assert passes["probability"] == pytest.approx(stats.binom(100, 0.99).sf(98))


@pytest.mark.parametrize("text", ["P(X<x)=0.9", "P(X > k) = 10%", "P(X ≥ c) = 0,1"])
def test_a_given_probability_leads_to_the_quantile(choices, text):
    (found,) = choices(NORMAL, **WEIGHTS, event=text).values()
    assert found["answer"]["icdf"] == pytest.approx([WEIGHT.ppf(0.9)])


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("X = 2.5", "never happens"),
        ("X = 2, X = 3", "No number"),
        ("X = 3-5", "range"),
        ("X > 3 days", "“days” is dropped"),
    ],
)
def test_notices(ask, text, notice):
    assert notice in ask(BINOMIAL, **TRIALS, event=text)["notices"][0]


def test_units_must_agree(refused):
    assert "differ" in refused(NORMAL, event="1.8 m < X < 190 cm")["event"]
    assert "one unit" in refused(NORMAL, mu="1.8 m", sigma=0.07, event="X > 190 cm")["event"]


def test_any_jumble_is_read_or_refused():
    pieces = "X|is|not|at least|between|and|or|more|1|2,5|1,200|5%|-|+|=|<|>|P(|)|kg|to|,|$|\\ge"
    rng = random.Random(1)
    read = 0
    for _ in range(1500):
        text = rng.choice(["", " "]).join(rng.choices(pieces.split("|"), k=rng.randint(1, 5)))
        family = rng.choice([distributions.Binomial(12, 0.35), distributions.Normal(1, 2), None])
        with suppress(InputError):
            read += bool(read_event(text, "event", family).formula)
    assert read > 20
