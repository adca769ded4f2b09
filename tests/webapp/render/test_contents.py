from hypothesis import given
from hypothesis import strategies as st

from mathcore.worked import Step
from webapp.render.contents import contents


def steps(titles):
    return [Step(title, "Text.") for title in titles]


def test_rounds_of_like_steps_are_gathered():
    rounds = [f"Round {n}: {verb}" for n in (1, 2, 10) for verb in ("assign", "move")]
    runs = contents(steps(["Start", *rounds, "Stop"]), None, 50)
    assert [list(run.numbers) for run in runs] == [[1], [2, 3, 4, 5, 6, 7], [8]]


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=60), st.integers(0, 60_000), st.data())
def test_the_runs_cover_each_step_once_and_list_the_picked_one(titles, address_length, data):
    picked = data.draw(st.integers(1, len(titles)))
    runs = list(contents(steps(titles), picked, address_length))
    assert [number for run in runs for number in run.numbers] == list(range(1, len(titles) + 1))
    assert picked in [number for run in runs for number, _ in run.listed]


def test_a_long_address_is_not_repeated_for_every_round():
    (run,) = contents(steps(f"Round {n}" for n in range(500)), None, 20_000)
    assert len(run.listed) < 6


def test_only_a_long_working_is_listed(client):
    assert 'id="contents"' in client.get("/regression/zarthan").text
    assert 'id="contents"' not in client.get("/matrix/det?a=1+2;3+4").text
