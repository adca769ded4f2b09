import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, stats

from mathcore.prediction import bayes, beta_binomial, posterior
from mathcore.worked import answer_of

PAGE = "/lessons/bayes"


def test_a_screening_test_in_counts(ask, client):
    # Of 10,000 people, 90 of the 100 who have it test positive, and 891 of the 9,900 others.
    assert ask(PAGE)["exact"]["posterior"][0] == str(Fraction(90, 90 + 891))
    assert "1000 cases, expect 98.1" in client.get(PAGE).text
    mixed = ask(PAGE, model="test", results="+ negative")["answer"]["posterior"][0]
    assert mixed == pytest.approx(9 / (9 + 891 * 0.91))


@pytest.mark.parametrize("seed", range(10))
def test_updating_in_turn_equals_updating_at_once(seed):
    rng = np.random.default_rng(seed)
    prior, rows = rng.dirichlet(np.ones(2 + seed)), rng.random((1 + 3 * seed, 2 + seed))
    joint = prior * rows.prod(axis=0)
    belief = answer_of(bayes.update(prior, rows))
    assert list(map(float, belief.posterior)) == pytest.approx(joint / joint.sum(), rel=1e-12)
    assert float(belief.evidence) == pytest.approx(joint.sum(), rel=1e-12)
    assert belief.whole_cases(1000).sum() == 1000


def test_a_tiny_posterior_is_not_zero():
    found = posterior([0.5, 0.5], [[1e-200, 1]] * 20)
    assert found[0].log == pytest.approx(-4000 * math.log(10))


def test_impossible_evidence_is_an_outcome(ask, client):
    query = {"prior": "1, 0", "likelihood": "0, 1"}
    result = ask(PAGE, **query)
    assert (result["outcome"], result["answer"]["posterior"]) == ("undefined", None)
    assert client.get(PAGE, query_string=query).status_code == 200


@pytest.mark.parametrize(("a", "b", "won", "n"), [(1, 1, 7, 10), (2.5, 4, 0, 9), (3, 2, 40, 41)])
def test_the_beta_posterior_agrees_with_integration(a, b, won, n):
    def area(end, power=0):
        def weight(x):
            return x**power * stats.beta.pdf(x, a, b) * stats.binom.pmf(won, n, x)

        return integrate.quad(weight, 0, end)[0]

    found = beta_binomial(a, b, won, n, level=0.9)
    assert float(found.mean) == pytest.approx(area(1, 1) / area(1))
    assert [area(end) / area(1) for end in found.interval] == pytest.approx([0.05, 0.95])
    assert found.predictive.pdf(10) == pytest.approx(area(1, 10) / area(1), rel=1e-5)


def test_batches_add_up(ask):
    answer = ask(PAGE, model="proportion", a=2, b=2, successes="7 13", trials="10 20")["answer"]
    assert (answer["a"], answer["b"]) == (22, 12)


@pytest.mark.parametrize(
    ("query", "field", "words"),
    [
        ({"prior": "0.5, 0.4"}, "prior", "sums to 0.9"),
        ({"likelihood": "0.1 0.2 0.3"}, "likelihood", "needs 2"),
        ({"likelihood": "0.1 2"}, "likelihood", "between 0 and 1"),
        ({"model": "test", "results": "maybe"}, "results", "positive or negative"),
        ({"model": "proportion", "successes": 11}, "successes", "cannot come from 10"),
        ({"model": "proportion", "successes": "1 2"}, "trials", "as many"),
    ],
)
def test_bad_input_is_named(refused, query, field, words):
    assert words in refused(PAGE, **query)[field]


@pytest.mark.parametrize(("mine", "words"), [("0.900", "reverse"), ("0.00900", "Divide")])
def test_a_common_slip_is_recognised(ask, mine, words):
    assert words in ask(PAGE, model="test", mine=mine)["verdict"]["slip"]
