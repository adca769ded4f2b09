import csv

import pytest

PAGE = "/lessons/markov-chain"
LEAVING = "0.7 0.2 0.1; 0.05 0.9 0.05; 0 0 1"


def test_known_forecast_and_absorption(ask):
    result = ask(PAGE, p=LEAVING, n=3)
    assert result["answer"]["forecast"] == [0.366, 0.388, 0.246]
    assert result["exact"]["absorption_steps"] == ["15", "35/2"]


def test_known_stationary_distribution(ask):
    answer = ask(PAGE, p="0.7 0.2 0.1; 0.05 0.9 0.05; 0.1 0 0.9")["answer"]
    assert answer["stationary"] == [0.2, 0.4, 0.4]


@pytest.mark.parametrize(
    ("query", "field", "words"),
    [
        ({"p": "0.5 0.5; 0.49 0.5"}, "p", "Row 2 sums to 0.99"),
        ({"p": "0.9 0.5; 0.1 0.5"}, "p", "transpose"),
        ({"p": "1.5 -0.5; 0 1"}, "p", "between 0 and 1"),
        ({"p": "0.5 0.5"}, "p", "1 × 2"),
        ({"p": LEAVING, "states": "a, b"}, "states", "3 names"),
        ({"p": LEAVING, "states": "a, b, a"}, "states", "twice"),
        ({"p": LEAVING, "start": "4"}, "start", "no state"),
        ({"p": LEAVING, "start": "0.5 0.5"}, "start", "3 probabilities"),
        ({"source": "visits", "data": "s,p\na,x\nb,y", "session": "s"}, "state", "no moves"),
    ],
)
def test_bad_input_is_named(refused, query, field, words):
    assert words in refused(PAGE, **query)[field]


def test_gamblers_ruin_matches_its_formula(ask):
    p = "1 0 0 0 0; 0.6 0 0.4 0 0; 0 0.6 0 0.4 0; 0 0 0.6 0 0.4; 0 0 0 0 1"
    answer = ask(PAGE, p=p, start="3")["answer"]
    assert answer["stationary"] is None
    assert answer["long_run"][-1] == pytest.approx((1 - 1.5**2) / (1 - 1.5**4))


def test_a_log_is_put_in_order_of_time_and_can_end(ask):
    data = "who,at,page\nx,10,b\ny,1,a\nx,9,a\ny,2,a"
    query = {"source": "visits", "data": data, "session": "who", "time": "at"}
    result = ask(PAGE, **query)
    assert result["answer"]["matrix"] == [[0.5, 0.5], [0, 1]]
    assert "“b”" in result["notices"][-1]
    ended = ask(PAGE, **query, ends="leave")["exact"]["matrix"]
    assert ended == [["1/3"] * 3, ["0", "0", "1"], ["0", "0", "1"]]


def test_the_grid_writes_the_matrix_and_leaves_with_its_menu(client):
    grid = "p=1+0;0+1&built_p=1+0;0+1&p_rows=2&p_row1=0.5&p_row1=0.5&p_row2=0&p_row2=1"
    reply = client.get(f"/lessons/markov-chain.json?{grid}", follow_redirects=True)
    assert reply.json["answer"]["matrix"] == [[0.5, 0.5], [0, 1]]
    moved = f"/lessons/markov-chain?{grid}&source=site&was_source=matrix"
    assert client.get(moved, follow_redirects=True).status_code == 200


JOBS = ".61 .2 .1 .05 .04; .13 .57 .2 .05 .05; .1 .1 .63 .1 .07; .02 .08 .2 .6 .1; .3 .1 .1 .15 .35"


@pytest.mark.parametrize("p", [JOBS, ";".join([".2 " * 5] * 5)])
def test_a_diagram_with_too_many_moves_leaves_no_state_looking_absorbing(client, p):
    query = {"p": p, "states": "a, b, c, d, e"}
    listed = client.get(f"{PAGE}.csv", query_string=query | {"part": "diagram"}).text
    _, *arrows = csv.reader(listed.splitlines())
    assert {start for start, _, end in arrows if start != end} == set("abcde")
    page = client.get(PAGE, query_string=query).text
    assert f"The chain: {len(arrows)} of its 25 moves" in page
    for state in "abcde":
        rest = 1 - sum(float(chance) for start, chance, _ in arrows if start == state)
        assert f"other moves: {rest:.3g}<" in page


def test_a_small_chain_is_drawn_whole(client):
    page = client.get(PAGE, query_string={"p": LEAVING}).text
    assert ("<figcaption>The chain</figcaption>" in page, "other moves" in page) == (True, False)
