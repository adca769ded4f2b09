import math
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import pytest

from mathcore.optimise.annealing import Flight, Flights, Network, Rooms, anneal
from mathcore.optimise.annealing.search import racing
from mathcore.worked import run
from webapp.pages.optimisation.annealing.problems import made_up_timetable

PAGE = "/lessons/annealing"
TIMETABLE = (
    "from,to,departs,arrives,price\nA,Z,8:00,9:00,100\nA,Z,11:00,12:00,150\nB,Z,10:00,12:30,80\n"
    "Z,A,17:00,18:00,90\nZ,B,9:00,11:00,10\nZ,B,17:20,1:00,70"
)
TRIP = {"data": TIMETABLE, "travellers": "Al: A\nBo: b", "destination": "Z"}


def test_flights_costed_by_hand(ask):
    answer = ask(PAGE, **TRIP)["answer"]
    assert (answer["fares"], answer["minutes_waited"], answer["cost"]) == (390, 50, 440)
    assert answer["plan"][1] == ["Bo", "10:00–12:30", "17:20–01:00 next day", 150, 20]
    assert ask(PAGE, **TRIP, waiting=0)["answer"]["cost"] == 280


def test_the_timetable_can_be_downloaded_and_brought_back(client, ask):
    text = client.get(f"{PAGE}.csv?part=timetable").text
    assert ask(PAGE, data=text)["answer"] == ask(PAGE, problem="flights")["answer"]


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


def test_annealing_repeats_from_its_seed_and_beats_its_rivals():
    homes = dict(zip("abcde", ["Oslo", "Porto", "Riga", "Cork", "Malta"], strict=True))
    problem = Flights(made_up_timetable(), homes, "Vienna")
    races = [anneal(problem, seed=seed) for seed in range(8)]
    totals = [sum(race.searches[key].cost for race in races) for key in races[0].searches]
    assert totals[0] < totals[1] < totals[2]
    assert anneal(problem, seed=3).searches == races[3].searches


def test_each_told_try_follows_the_rule():
    steps = run(racing(Network(combinations("abcdef", 2)), tries=10, seed=2)).steps
    rises = [step.values for step in steps if "p" in step.values]
    assert rises
    for each in rises:
        assert each["p"] == pytest.approx(
            math.exp((each["old"] - each["new"]) / each["temperature"])
        )
        assert each["taken"] == (each["draw"] < each["p"])


@pytest.mark.parametrize(
    "query",
    [
        {"problem": "rooms", "wishes": "<b>$x: only"},
        {"problem": "network", "links": "a - b"},
        TRIP | {"travellers": "Al: A", "where": "price < 120"},
    ],
)
def test_problems_with_nothing_to_choose(client, query):
    page = client.get(PAGE, query_string=query | {"tries": 10, "step": 3})
    assert (page.status_code, "<b>$x" in page.text) == (200, False)


def test_the_budget_cuts_the_tries(ask):
    reply = ask(PAGE, problem="network", tries=50_000)
    assert reply["answer"]["tries"] < 50_000
    assert "work budget" in reply["notices"][0]


@pytest.mark.parametrize(
    ("query", "field", "words"),
    [
        ({"travellers": "Al: Paris"}, "travellers", "no flight from “Paris”"),
        ({"travellers": "Al: Oslo; Al: Riga"}, "travellers", "twice"),
        (TRIP | {"data": TIMETABLE.replace("8:00", "soon")}, "table", "not a time"),
        ({"problem": "rooms", "rooms": "Attic: 2"}, "rooms", "2 places for 10"),
        ({"problem": "rooms", "rooms": "Attic: 20"}, "wishes", "no room “Garden”"),
        ({"problem": "network", "links": "a: a"}, "links", "itself"),
        ({"problem": "network", "links": "a"}, "links", "only one part"),
    ],
)
def test_bad_input(refused, query, field, words):
    assert words in refused(PAGE, **query)[field]


def test_the_best_possible_plan_is_listed_when_annealing_misses_it(client, ask):
    answer = ask(PAGE, tries=10)["answer"]
    *_, fares, waited = client.get(f"{PAGE}.csv?tries=10&part=ideal").text.strip().split(",")
    assert float(fares) + float(waited) == answer["least_cost"] < answer["cost"]
