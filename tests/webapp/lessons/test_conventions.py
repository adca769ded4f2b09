"""Right answers by other books' methods. Each is worked by hand from a table, or by SciPy."""

import math
import random

import numpy as np
import pytest
from scipy import stats

from mathcore.answer_check import Claim, judge
from tests.support.wrong_answers import headlines, rates
from webapp.lessons import catalogue
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage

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
        (
            ("/tables/customers/information", {"target": "buys_computer", "check": "entropy"}),
            "0.652",
            "nats",
        ),
        (
            ("/tables/customers/chi-square", {"down": "student", "across": "buys_computer"}),
            "1.2444",
            "Yates",
        ),
        (
            ("/tables/customers/groups", {"by": "age", "of": "id", "check": "sd"}),
            "4.031",
            "divided by n,",
        ),
        (("/lessons/distances", {"a": "3 4", "b": "4 3", "check": "cosine"}), "0.04", "distance"),
        (
            (
                "/regression",
                {
                    "data": "x,y\n0,0\n3,1\n6,2\n9,3",
                    "formula": "y ~ x - 1",
                    "new": "x=100",
                    "check": "prediction",
                },
            ),
            "33.00",
            "coefficient",
        ),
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
        (("/tables/customers/bayes", {"q": "student=yes | buys_computer=yes"}), "0.429", "joint"),
        (("/lessons/bayes", {"model": "test", "check": "posterior:does not"}), "0.0891", "times"),
        (family("poisson", lam=3, check="variance"), "12", "E(X²)"),
    ],
)
def test_an_answer_to_another_question_is_a_slip(ask, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert not verdict["correct"]
    assert words in verdict["slip"]


TESTS = "/lessons/hypothesis-tests"
ONE = {"mean": 496, "sd": 9, "n": 25, "null": 500}
TWO = {"test": "two-means", "mean1": 52, "sd1": 4, "n1": 8, "mean2": 46, "sd2": 9, "n2": 15}
SUMMARIES, ERROR = (52, 4, 8, 46, 9, 15), math.sqrt(16 / 8 + 81 / 15)
POOLED, WELCH = (stats.ttest_ind_from_stats(*SUMMARIES, equal_var=x) for x in (True, False))
POLL = {"test": "one-proportion", "successes": 38, "trials": 90, "null": 0.3}
EXACT, WALD = stats.binomtest(38, 90, 0.3), math.sqrt(38 * 52 / 90**3)
AB = {"test": "two-proportions", "successes1": 18, "trials1": 40, "successes2": 9, "trials2": 45}
GRID, CELLS = {"test": "independence", "observed": "18 22\n9 36"}, [[18, 22], [9, 36]]
YATES = stats.chi2_contingency(CELLS)
PAIRS = {"test": "paired", "data": "a,b\n7,3\n9,4\n8,7\n6,1"}
FIT = {"test": "goodness-of-fit", "observed": "10, 20, 33"}


@pytest.mark.parametrize(
    ("query", "key", "value", "words"),
    [
        (ONE, "p", 2 * stats.t.sf(2.22, 24), "rounded to 2"),
        (ONE | {"sigma": 9}, "p", 2 * 0.0132, "four-figure"),
        (ONE | {"n": 48}, "p", 2 * stats.t.sf(4 * 48**0.5 / 9, 40), "40 gives"),
        (TWO, "p", POOLED.pvalue, "pooled"),
        (TWO, "statistic", POOLED.statistic, "pooled"),
        (TWO | {"variances": "equal"}, "p", WELCH.pvalue, "Welch"),
        (TWO, "p", 2 * stats.t.sf(6 / ERROR, 7), "conservative"),
        (TWO, "p", 2 * stats.t.sf(2.21, 7), "conservative"),
        (TWO, "df", 7, "conservative"),
        (TWO, "df", 20, "20 gives"),
        (TWO, "statistic", -6 / ERROR, "other way round"),
        (POLL, "statistic", (38 / 90 - 0.3) / WALD, "p̂"),
        (POLL, "statistic", 10.5 / math.sqrt(90 * 0.21), "continuity"),
        (POLL, "p", EXACT.pvalue, "exact binomial"),
        (POLL | {"alternative": "greater"}, "p", stats.binom.sf(37, 90, 0.3), "exact binomial"),
        (AB, "statistic", 0.25 / math.sqrt(0.45 * 0.55 / 40 + 0.16 / 45), "without pooling"),
        (AB, "p", YATES.pvalue, "continuity"),
        (AB, "p", stats.fisher_exact(CELLS).pvalue, "Fisher"),
        (GRID, "statistic", YATES.statistic, "Yates"),
        (GRID, "p", YATES.pvalue, "Yates"),
        (GRID, "p", stats.fisher_exact(CELLS).pvalue, "Fisher"),
        (FIT, "statistic", stats.power_divergence([10, 20, 33], lambda_=0).statistic, "ratio"),
    ],
)
def test_another_book_s_test_is_right(ask, query, key, value, words):
    verdict = ask(TESTS, check=key, mine=f"{value:.5e}", **query)["verdict"]
    assert verdict["correct"]
    assert words in verdict["convention"]


@pytest.mark.parametrize(
    ("query", "key", "value", "words"),
    [
        (TWO, "statistic", 6 / (4 / 8**0.5 + 9 / 15**0.5), "added the two standard errors"),
        (PAIRS, "p", stats.ttest_ind([7, 9, 8, 6], [3, 4, 7, 1]).pvalue, "separate groups"),
        (FIT, "statistic", 121 / 10 + 1 / 20 + 144 / 33, "divided by the observed"),
    ],
)
def test_a_slip_in_a_test_is_named(ask, query, key, value, words):
    assert words in ask(TESTS, check=key, mine=f"{value:.5e}", **query)["verdict"]["slip"]


@pytest.mark.parametrize(
    ("query", "ends", "words"),
    [
        (POLL, 38 / 90 + np.array([-1, 1]) * 1.96 * WALD, "Wald"),
        (POLL, 38 / 90 + np.array([-1, 1]) * 2 * WALD, "Taking 2"),
        (POLL, EXACT.proportion_ci(), "Clopper"),
        (TWO, 6 + np.array([-1, 1]) * 2.365 * ERROR, "conservative"),
        (ONE | {"n": 48}, 496 + np.array([-1, 1]) * 2.021 * 9 / 48**0.5, "40 gives"),
    ],
)
def test_another_book_s_interval_is_right(app, query, ends, words):
    with app.test_request_context():
        lesson = catalogue.lesson_at(TESTS)
        page = SolvedPage.of(Submission.of(lesson, as_query({k: str(x) for k, x in query.items()})))
    for place, end in zip(("lower", "upper"), ends, strict=True):
        ways = lesson.slips(f"interval:{place}", page.worked.answer, page.submission.inputs)
        assert words in judge(Claim.read(f"{end:.6g}"), 0, ways).convention.text


@pytest.mark.parametrize(
    "query",
    [
        TWO | {"sd1": 0},
        TWO | {"sd1": 0, "sd2": 0},
        TWO | {"mean1": 46},
        TWO | {"mean1": 1e100, "sd1": 1e-100, "sd2": 1e-100},
        TWO | {"sigma1": 2, "sigma2": 3, "n1": 1, "alternative": "less", "level": 0.5},
        POLL | {"successes": 0},
        POLL | {"successes": 90, "alternative": "less", "level": 0.3},
        POLL | {"successes": 10**14, "trials": 10**15},
        AB | {"successes1": 40, "successes2": 0},
        AB | {"successes1": 0, "successes2": 0},
        GRID | {"observed": "0 0 1\n0 900 0"},
        FIT | {"observed": "0, 0, 1", "expected": "1e-90, 1, 1e90"},
        PAIRS | {"data": "a,b\n1,2\n1,2\n1,2"},
    ],
)
def test_a_test_at_its_limits_can_be_checked(client, query):
    for key in ("p", "statistic", "interval:lower"):
        reply = client.get(f"{TESTS}.json", query_string=query | {"check": key, "mine": "12345.6"})
        assert list(reply.json.get("errors", ["mine"])) == ["mine"]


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
