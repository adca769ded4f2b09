from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from mathcore.prediction import association_rules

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
