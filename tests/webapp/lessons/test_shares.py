"""Shares as weights in k-means, k nearest neighbours and association rules."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mathcore.prediction import Baskets, association_rules
from tests.webapp.lessons.test_counts import (
    COUNTS,
    QUESTIONS,
    ROWS,
    WRITTEN,
    XY,
    answer,
    differences,
    refusal,
    tally,
)

MEANS, KNN, RULES = (f"/lessons/{each}" for each in ("k-means", "knn", "association-rules"))
SHARES = {"data": tally(f"0.0{n}" for n in COUNTS), "count": "times"}


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_k_means_has_the_centres_of_cases_in_the_same_proportions(client, scale):
    query = XY | {"centres": "5 9; 20 30", "scale": scale}
    found = answer(client, MEANS, query | SHARES)
    whole = answer(client, MEANS, query | {"data": WRITTEN})
    assert not differences(found, {k: float(v) for k, v in whole.items() if "/centres" in k})
    assert found["/squared_error"] == pytest.approx(whole["/squared_error"] / 100)
    assert found["/weights/0"] == pytest.approx(whole["/sizes/0"] / 100)


def test_a_neighbour_votes_by_its_share(client):
    kept = [(row.split(","), n / 100) for row, n in zip(ROWS, COUNTS, strict=True) if n]
    near = cdist([[10, 17]], [list(map(float, row[:2])) for row, _ in kept])[0].argsort()[:5]
    found = answer(client, KNN, QUESTIONS[KNN] | SHARES | {"k": "5"})
    for kind in ("oak", "elm"):
        votes = sum(kept[at][1] for at in near if kept[at][0][3] == kind)
        assert found[f"/votes/{kind}"] == pytest.approx(votes)


def test_rules_are_those_of_baskets_in_the_same_proportions(client):
    found = answer(client, RULES, QUESTIONS[RULES] | SHARES)
    whole = answer(client, RULES, QUESTIONS[RULES] | {"data": WRITTEN})
    assert found["/baskets"] == sum(COUNTS) / 100
    assert found["/rule_count"] == whole["/rule_count"] > 0
    lifts = ([v for k, v in each.items() if k.endswith("/lift")] for each in (found, whole))
    assert sorted(next(lifts)) == pytest.approx(sorted(next(lifts)))


def test_many_items_are_weighed_in_pairs():
    chance = np.random.default_rng(3)
    lists = [chance.choice(45, 12, replace=False).tolist() for _ in range(60)]
    times = chance.integers(1, 5, 60)
    found = association_rules(Baskets.of(lists).weigh(times / 10), 0.1).itemsets
    assert max(map(len, found)) > 1
    for items, weight in found.items():
        assert weight == times[[set(items) <= set(each) for each in lists]].sum() / 10


def test_the_rows_of_a_basket_share_one_weight(client):
    data = "order,item,w\n1,tea,0.5\n1,jam,{}\n2,tea,0.25"
    query = {"source": "long", "basket": "order", "item": "item", "count": "w"}
    assert answer(client, RULES, query | {"data": data.format(0.5)})["/baskets"] == 0.75
    assert "different shares" in refusal(client, RULES, query | {"data": data.format(0.4)})


@pytest.mark.parametrize("path", [MEANS, KNN, RULES])
def test_pages_open_on_shares_and_refuse_extreme_ones(client, path):
    for counts in ([f"{n}%" for n in COUNTS], [0.25] * 9 + [0] * 5):
        query = QUESTIONS[path] | {"data": tally(counts), "count": "times"}
        assert client.get(path, query_string=query).status_code == 200
    for extreme in (1e-170, 1e200):
        query = QUESTIONS[path] | {"data": tally([extreme, *[0.5] * 13]), "count": "times"}
        assert list(client.get(f"{path}.json", query_string=query).json["errors"]) == ["count"]


@pytest.mark.parametrize(
    ("path", "query"),
    [("/regression", {"formula": "y ~ x"}), ("/lessons/trend", {"time": "x", "value": "y"})],
)
def test_a_scatter_shows_its_counts(client, path, query):
    data = "x,y,times\n1,2,1\n2,5,17\n3,6,1\n4,9,1"
    page = client.get(path, query_string=query | {"data": data, "count": "times"})
    assert ">17 rows<" in page.text


@pytest.mark.parametrize("share", [0.2, 1.5])
def test_a_group_of_shares_has_no_other_divisor(owner, share):
    table = owner.store(f"g,x,w\na,1,{share}\nb,9,{share}")
    query = {"by": "g", "of": "x", "count": "w", "check": "sd"}

    def verdict(mine):
        return owner.get(f"{table}/groups.json", query_string=query | {"mine": mine}).json[
            "verdict"
        ]

    assert verdict("4.000")["correct"]  # each value is 4 from the mean
    assert not verdict("3.266")["correct"]  # 4 √(2/3), as if shares of 3 in all were 3 cases
