import math
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import pytest

from mathcore.optimise.annealing import Flight, Flights, Network, Rooms, anneal
from mathcore.worked import run


@pytest.mark.parametrize("seed", range(5))
def test_small_flight_problems_agree_with_brute_force(seed):
    chance = Random(seed)
    routes = [ends for home in "AB" for ends in ((home, "Z"), ("Z", home))]
    legs = [
        [Flight(*ends, t, t + 90, chance.randrange(300)) for t in chance.sample(range(900), 4)]
        for ends in routes
    ]
    least = min(
        sum(each.price for each in (a, b, c, d))
        + (abs(a.arrives - c.arrives) + abs(b.departs - d.departs)) / 2
        for a, b, c, d in product(*legs)
    )
    timetable = [flight for leg in legs for flight in leg]
    race = anneal(Flights(timetable, {"a": "A", "b": "B"}, "Z", 0.5), seed=seed)
    assert race.cost == race.least == least


@pytest.mark.parametrize("seed", range(5))
def test_rooms_agree_with_brute_force(seed):
    chance = Random(seed)
    wishes = {name: chance.sample("wxyz", 2) for name in "abcde"}
    least = min(
        sum(w.index(r) if r in w else 3 for w, r in zip(wishes.values(), order, strict=False))
        for order in permutations("wwxyzz")
    )
    race = anneal(Rooms(wishes, {"w": 2, "x": 1, "y": 1, "z": 2}), tries=1000, seed=seed)
    assert race.cost == race.least == least


def crosses(a, b, c, d):
    """By solving for where the two lines meet."""
    (rx, ry), (sx, sy), (qx, qy) = ((q[0] - p[0], q[1] - p[1]) for p, q in ((a, b), (c, d), (a, c)))
    if not (below := rx * sy - ry * sx):
        return False
    return all(0 < Fraction(top, below) < 1 for top in (qx * sy - qy * sx, qx * ry - qy * rx))


def test_crossings_are_counted_exactly():
    links = list(combinations("abcdef", 2))
    network, chance = Network(links), Random(1)
    for _ in range(50):
        plan = network.random(chance)
        at = {name: (x, y) for name, x, y in network.table(plan).rows}
        count = sum(crosses(*(at[name] for name in a + b)) for a, b in combinations(links, 2))
        assert network.counts(plan)[0] == count


@pytest.mark.parametrize(("nodes", "fewest"), [("abcd", 0), ("abcde", 1), ("abcdef", 3)])
def test_complete_networks_reach_their_known_crossing_numbers(nodes, fewest):
    assert anneal(Network(combinations(nodes, 2)), tries=4000).cost == fewest


def test_each_told_try_follows_the_rule():
    steps = run(anneal.worked(Network(combinations("abcdef", 2)), tries=10, seed=2)).steps
    rises = [step.values for step in steps if "p" in step.values]
    assert rises
    for each in rises:
        assert each["p"] == pytest.approx(
            math.exp((each["old"] - each["new"]) / each["temperature"])
        )
        assert each["taken"] == (each["draw"] < each["p"])
