"""Tables as analysts lay them out, in the learning and prediction lessons."""

import numpy as np
import pytest

GOALS = {0: 20, 1: 32, 2: 25, 3: 15, 4: 6, 5: 2}
MEAN_GOALS = np.average(list(GOALS), weights=list(GOALS.values()))


def table(text):
    return text.replace("|", "\n")


def frequencies(heading):
    return "\n".join([f"Goals,{heading}", *(f"{x},{f}" for x, f in GOALS.items())])


def test_frequencies_weigh_their_values(ask):
    data = frequencies("Frequency")
    assert ask("/lessons/spread", data=data)["answer"]["mean"] == pytest.approx(MEAN_GOALS)
    fit = ask("/lessons/fit-distribution", data=data, family="poisson")["answer"]
    assert (fit["n"], fit["parameters"]["lam"]) == (100, pytest.approx(MEAN_GOALS))


def test_a_column_that_may_be_frequencies_is_offered_as_such(choices):
    found = choices("/lessons/spread", data=frequencies("Matches"))
    means = [reply["answer"]["mean"] for reply in found.values()]
    assert means == pytest.approx([2.5, 100 / 6, MEAN_GOALS])


def test_labels_beside_their_frequencies(ask):
    reply = ask("/lessons/spread", data=table("Pet,Frequency|cat,3|dog,1"))
    assert reply["answer"]["gini"] == 1 - (9 + 1) / 16


@pytest.mark.parametrize(
    "times", ["2024 2023 2022", "Mar-24 Feb-24 Dec-23", "2024-03-01 2024-02-01 2024-01-01"]
)
def test_a_log_with_its_newest_rows_first_runs_forwards(ask, times):
    rows = zip(times.split(), ["Lost", "Late", "Paid"], strict=True)
    data = "\n".join(["Customer,Period,Status", *(f"A,{a},{b}" for a, b in rows)])
    chain = ask("/lessons/markov-chain", source="visits", data=data, start="Paid", n=2)["answer"]
    assert chain["forecast"][chain["states"].index("Lost")] == 1


def test_dates_that_may_order_a_log_are_asked_about(choices):
    data = table("Seen,State|2024-03-01,b|2024-02-01,a")
    found = choices("/lessons/markov-chain", source="visits", data=data)
    assert [reply["answer"]["matrix"] for reply in found.values()] == [
        [[0, 1], [0, 1]],
        [[1, 0], [1, 0]],
    ]


def test_a_pasted_matrix_names_and_orders_its_states(ask):
    p = "\train\tsun\nsun\t10%\t90%\nrain\t50%\t50%"
    chain = ask("/lessons/markov-chain", p=p, start="rain 1, sun 0", n=1)["answer"]
    assert (chain["states"], chain["matrix"][0]) == (["sun", "rain"], [0.9, 0.1])
    assert chain["forecast"] == [0.5, 0.5]


def test_labels_pair_priors_with_likelihoods(ask):
    query = {"prior": "old 20%\nnew 80%", "likelihood": "new 0.01\nold 0.06"}
    belief = ask("/lessons/bayes", **query)["answer"]
    assert (belief["hypotheses"], belief["posterior"]) == (["old", "new"], [0.6, 0.4])


@pytest.mark.parametrize(
    "data",
    [
        "User,X,Y,Z|A,5,3,4|B,4,4,|C,2,1,3",
        "User,X,Y,Z,Average|A,5,3,4,4|B,4,4,,4|C,2,1,3,2",
        "Film,A,B,C|X,5,4,2|Y,3,4,1|Z,4,,3",
        "rating,film,user|5,X,A|3,Y,A|4,Z,A|4,X,B|4,Y,B|2,X,C|1,Y,C|3,Z,C",
    ],
)
def test_ratings_in_any_layout(ask, data):
    # Z is on average level with X and 1.5 above Y, and B gave both 4.
    assert ask("/lessons/slope-one", data=table(data), user="B")["answer"]["rating"] == 4.75


def test_a_total_is_not_one_more_measurement(ask):
    data = table("a,b,Total|1,2,3|2,1,3|8,9,17|9,7,16")
    reply = ask("/lessons/k-means", data=data, k=2)
    assert reply["answer"]["columns"] == ["a", "b"]
    assert "“Total” (the total of" in " ".join(reply["notices"])


@pytest.mark.parametrize(
    "data",
    [
        "Order,Bread,Milk,Beer|1,2,1,0|2,1,3,0|3,1,0,6|4,0,1,0",
        "Order,Product,Qty|1,Bread,2|,Milk,1|2,Bread,1|,Milk,3|3,Bread,1|,Beer,6|4,Milk,1",
        "Invoice,Item|a,Bread|a,Milk|b,bread|b,Milk|c,Bread|c,Beer|d,Milk",
        'TID,Items|T1,"Bread, Milk"|T2,"{Bread, milk}"|T3,"Bread, Beer"|T4,Milk',
    ],
)
def test_baskets_in_any_layout(ask, data):
    found = ask("/lessons/association-rules", data=table(data), support="0.5")["answer"]
    counts = {frozenset(each["items"]): each["count"] for each in found["itemsets"]}
    pair = ["Bread", "Milk"]
    assert counts == {frozenset(pair[:1]): 3, frozenset(pair[1:]): 3, frozenset(pair): 2}


@pytest.mark.parametrize("at", ["55% 30", "age=30, share=55", "age\tshare\n30\t55%", "(55, 30)"])
def test_new_points_stand_beside_their_columns(ask, at):
    data = table("share,age,class|52%,34,a|10%,30,b")
    assert ask("/lessons/knn", data=data, at=at, k=1)["answer"]["distances"] == [5]
