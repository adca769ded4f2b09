from fractions import Fraction

import pytest

PAGE = "/lessons/bayes"


def test_a_screening_test_in_counts(ask, client):
    # Of 10,000 people, 90 of the 100 who have it test positive, and 891 of the 9,900 others.
    assert ask(PAGE)["exact"]["posterior"][0] == str(Fraction(90, 90 + 891))
    assert "1000 cases, expect 98.1" in client.get(PAGE).text
    mixed = ask(PAGE, model="test", results="+ negative")["answer"]["posterior"][0]
    assert mixed == pytest.approx(9 / (9 + 891 * 0.91))


def test_impossible_evidence_is_an_outcome(ask, client):
    query = {"prior": "1, 0", "likelihood": "0, 1"}
    result = ask(PAGE, **query)
    assert (result["outcome"], result["answer"]["posterior"]) == ("undefined", None)
    assert client.get(PAGE, query_string=query).status_code == 200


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
