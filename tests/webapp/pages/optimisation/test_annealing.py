import pytest

from mathcore.optimise.annealing import Flights, anneal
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


def test_annealing_repeats_from_its_seed_and_beats_its_rivals():
    homes = dict(zip("abcde", ["Oslo", "Porto", "Riga", "Cork", "Malta"], strict=True))
    problem = Flights(made_up_timetable(), homes, "Vienna")
    races = [anneal(problem, seed=seed) for seed in range(8)]
    totals = [sum(race.searches[key].cost for race in races) for key in races[0].searches]
    assert totals[0] < totals[1] < totals[2]
    assert anneal(problem, seed=3).searches == races[3].searches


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
