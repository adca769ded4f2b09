from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from mathcore.prediction import association_rules

PAGE = "/lessons/association-rules"
CLOTHES = [["t-shirt", "shorts"]] * 2 + [["suit", "black shoes"]] * 2
CLOTHES += [["socks", "underwear"]] * 3 + [["t-shirt", "socks"]]


def random_baskets(seed, count, items, share):
    grid = np.random.default_rng(seed).random((count, items)) < share
    return [set(np.flatnonzero(row).tolist()) for row in grid]


def test_known_rules():
    rules = {r.antecedent + r.consequent: r for r in association_rules(CLOTHES, 0.25).rules}
    rule = rules["underwear", "socks"]
    assert (rule.support, rule.confidence, rule.lift) == (Fraction(3, 8), 1, 2)
    assert rules["socks", "underwear"].confidence == Fraction(3, 4)
    rule = rules["t-shirt", "shorts"]
    assert (rule.confidence, rule.lift) == (Fraction(2, 3), Fraction(8, 3))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("items", "share", "size"), [(7, 0.6, 7), (42, 0.25, 3)])
def test_random_baskets_agree_with_brute_force(seed, items, share, size):
    baskets = random_baskets(seed, 30, items, share)
    counts = {
        frozenset(chosen): count
        for k in range(1, size + 1)
        for chosen in {c for basket in baskets for c in combinations(sorted(basket), k)}
        if (count := sum(basket.issuperset(chosen) for basket in baskets)) >= 3
    }
    wanted = {
        (left, whole - left, Fraction(both * 30, counts[left] * counts[whole - left]))
        for whole, both in counts.items()
        for k in range(1, len(whole))
        for left in map(frozenset, combinations(whole, k))
        if 10 * both >= 7 * counts[left]
    }
    found = association_rules(baskets, 0.1, 0.7, size)
    assert {frozenset(items): count for items, count in found.itemsets.items()} == counts
    assert {(frozenset(r[0]), frozenset(r[1]), r.lift) for r in found.rules} == wanted
    assert [r.lift for r in found.rules] == sorted((r.lift for r in found.rules), reverse=True)


def test_a_search_out_of_budget_keeps_only_true_rules():
    baskets = random_baskets(1, 40, 10, 0.7)
    cut, whole = association_rules(baskets, budget=1000), association_rules(baskets)
    assert (cut.complete, whole.complete) == (False, True)
    assert set() < set(cut.rules) < set(whole.rules)


def test_an_explosion_of_sets_is_an_outcome(ask):
    result = ask(PAGE, baskets=",".join(f"i{n}" for n in range(60)))
    assert result["outcome"] == "incomplete"
    assert result["answer"]["rule_count"] > 0


@pytest.mark.parametrize(
    "query",
    [
        {"baskets": "a, b, b\n\na\nb, c\na, b"},
        {"source": "long", "data": "order,item\n1,a\n1,b\n1,b\n2,a\n3,b\n3,c\n4,a\n4,b"},
        {"source": "lists", "data": 'id,items\n1,"a, b"\n2,a\n3,"b,c"\n4,"b, a"'},
        {"source": "lists", "data": "one,two\na,b\na,\nc,b\nb,a", "read_header": "yes"},
        {"source": "attributes", "data": "a,b,c\n1,1,0\n1,0,0\n0,1,1\n1,1,0"},
    ],
)
def test_each_layout_gives_the_same_sets(ask, query):
    answer = ask(PAGE, **query)["answer"]
    counts = {"".join(sorted(each["items"])): each["count"] for each in answer["itemsets"]}
    assert (answer["baskets"], counts) == (4, {"a": 3, "b": 3, "c": 1, "ab": 2, "bc": 1})


def test_rules_of_a_table_are_its_conditional_probabilities(ask):
    rules = ask(PAGE, source="attributes", table="customers")["answer"]["rules"]
    found = {(*rule["antecedent"], *rule["consequent"]): rule["confidence"] for rule in rules}
    assert found["student=yes", "buys_computer=yes"] == 6 / 7


@pytest.mark.parametrize("slug", ["association-rules", "bayes", "markov-chain", "slope-one"])
def test_every_step_of_every_example_opens(client, slug):
    listed = next(each for each in client.get("/lessons.json").json if each["slug"] == slug)
    for url in listed["examples"]:
        count = len(client.get(url.replace("?", ".json?", 1)).json["steps"])
        pages = [client.get(f"{url}&step={step + 1}") for step in range(count)]
        assert {page.status_code for page in pages} == {200}
        assert 'id="chart-step-' in pages[-1].text


def test_a_pruned_set_names_its_rare_part(client):
    assert "pruned, since {milk, butter} is not frequent" in client.get(PAGE).text


def test_a_filter_leaves_out_whole_baskets(ask):
    data = "order,item\np,a\nq,b\nq,\nr,b\nr,c"
    answer = ask(PAGE, source="long", data=data, where="order!=p")["answer"]
    counts = {"".join(each["items"]): each["count"] for each in answer["itemsets"]}
    assert (answer["baskets"], counts) == (2, {"b": 2, "c": 1, "bc": 1})
