"""Right answers by other books' methods. Each is worked by hand from a table, or by SciPy."""

import math
import random

import pytest
from scipy import stats

from mathcore.answer_check import Claim, judge
from tests.support.wrong_answers import headlines, rates
from webapp.lessons import catalogue

BINOMIAL = "/distributions/binomial", {"n": 20, "p": 0.3, "event": "X <= 6"}
IQ = {"mu": 100, "sigma": 15}


def family(slug, event="", **query):
    return f"/distributions/{slug}", {"event": event, **query}


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (family("normal", "X < 110", **IQ), "0.7486", "z rounded to two"),
        (family("normal", "X < 110", **IQ), "0.7454", "z cut"),
        (family("normal", "90 < X < 120", **IQ), "0.6568", "z rounded to two"),
        (family("normal", "X > 120 given X > 110", **IQ), f"{918 / 2514:.4f}", "four-figure"),
        (family("normal", "X < 0.675"), "0.75015", "interpolate"),
        (family("normal", at=110, check="sf", **IQ), "0.2514", "four-figure"),
        (family("normal", probs=0.95, **IQ), "124.75", "z = 1.65"),
        (family("normal", probs=0.95, **IQ), "124.675", "z = 1.645"),
        (family("normal", probs=0.975, **IQ), "130", "2 for 1.96"),
        (family("t", df=47, probs=0.975), "2.021", "40 gives"),
        (family("t", df=47, probs=0.975), "2.009", "50 gives"),
        (family("t", df=47, probs=0.975), "1.96", "large sample"),
        (family("chi-square", df=43, probs=0.95), "55.758", "40 gives"),
        (family("poisson", "X = 3", lam=2), "0.1804000", "four"),
        (BINOMIAL, "0.5964", "with continuity correction"),
        (BINOMIAL, "0.5948", "four-figure"),
        (BINOMIAL, "0.5000", "without continuity correction"),
        (BINOMIAL, "0.60", "cut the later digits"),
        (family("binomial", "X = 0", n=100, p=0.02), "0.1353", "Poisson"),
        (family("geometric", "X <= 3", p=0.2), "0.488", "trials"),
        (family("negative-binomial", "X = 5", k=3, p=0.4), "0.13824", "trials"),
        (("/tables/customers", {"q": "H(buys_computer)"}), "0.6518", "nats"),
        (("/tables/customers", {"q": "H(buys_computer)"}), "0.2831", "base 10"),
        (("/tables/customers", {"q": "I(buys_computer; age)"}), "0.246", "each entropy"),
        (("/lessons/spread", {"labels": "a a b"}), f"{stats.entropy([2, 1]):.3f}", "nats"),
    ],
)
def test_a_convention_is_right_and_named(ask, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert (verdict["correct"], verdict["slip"]) == (True, None)
    assert words in verdict["convention"]


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (BINOMIAL, f"{stats.poisson.cdf(6, 6):.5f}", "too rough"),
        (family("geometric", "X = 3", p=0.2, counts="trials"), "0.1024", "failures"),
        (family("t", df=9, probs=0.975), "1.960", "Student’s t is needed"),
        (family("normal", probs=0.9, **IQ), "1.282", "That is z"),
        (family("poisson", lam=3, check="variance"), "12", "E(X²)"),
    ],
)
def test_an_answer_to_another_question_is_a_slip(ask, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert not verdict["correct"]
    assert words in verdict["slip"]


@pytest.mark.parametrize(
    ("mine", "flag"), [("0.4", "needs_digits"), ("0.2", "needs_digits"), ("0.6082", "close")]
)
def test_no_slip_is_named_on_too_little_evidence(ask, client, mine, flag):
    path, query = BINOMIAL
    assert ask(path, mine=mine, **query)["verdict"] == {"correct": False, "slip": None, flag: True}
    words = {"close": "Very close", "needs_digits": "too few digits"}[flag]
    assert words in client.get(path, query_string=query | {"mine": mine}).text


@pytest.fixture(scope="module")
def cases(app):
    paths = "normal", "binomial", "poisson", "t", "gamma", "bayes", "hypothesis-tests"
    return list(headlines(app, [each for each in catalogue.lessons() if each.slug in paths]))


def test_a_random_wrong_answer_is_seldom_diagnosed_or_called_right(cases):
    for digits, rate in rates(cases, 10).items():
        assert rate["slip"] <= {1: 0.03, 2: 0.04, 3: 0.015, 4: 0.005}[digits]
        assert rate["right"] <= 0.03


def test_a_right_answer_cut_short_or_a_digit_out_is_never_a_slip(cases):
    rng = random.Random(0)
    for right, ways in cases:
        for digits in (1, 2, 3, 4):
            power = math.floor(math.log10(abs(right))) + 1 - digits
            typed = [math.trunc(right / 10**power + 1e-9)]
            typed += [round(right / 10**power) + rng.choice((-1, 1))] * (digits > 2)
            for each in typed:
                assert not judge(Claim.read(f"{each}e{power}"), right, ways).slips, (right, each)
