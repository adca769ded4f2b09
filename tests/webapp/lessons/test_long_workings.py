import re

from mathcore.worked import Step, Table
from webapp.render.abridge import abridged

SLOW_DESCENT = {
    "f": "(1 - x)^2 + 100(y - x^2)^2",
    "start": "-1.2, 1",
    "method": "gradient-descent",
    "rate": "0.001",
    "iterations": "5000",
}


def test_a_long_working_shows_its_ends_and_links_to_the_rest(client, ask):
    count = len(ask("/lessons/minimise", **SLOW_DESCENT)["steps"])
    page = client.get("/lessons/minimise", query_string=SLOW_DESCENT).text
    numbers = [int(number) for number in re.findall(r'<li value="(\d+)"', page)]
    assert (numbers[0], numbers[-1]) == (1, count)
    assert len(numbers) < count / 2
    assert len(page) < 500_000
    link, skipped = re.search(r'href="([^"#]+)[^>]*>Go on from step (\d+)', page).groups()
    assert f"Step {skipped} of {count}" in client.get(link.replace("&amp;", "&")).text


def test_the_first_step_the_last_and_those_wanted_are_shown_however_large():
    large = Step("", "", table=Table(["x"], [[1]] * 10_000))
    steps = list(enumerate([large] * 9, 1))
    assert [number for number, _ in abridged(steps, {4})] == [1, 4, 9]
    assert abridged(steps[:1]) == steps[:1]


def test_a_charts_long_table_is_thinned_on_the_page_and_whole_in_its_file(client):
    page = client.get("/lessons/minimise", query_string=SLOW_DESCENT).text
    count = int(re.search(r"The CSV file has all ([\d,]+)", page)[1].replace(",", ""))
    lines = client.get("/lessons/minimise.csv", query_string=SLOW_DESCENT | {"part": "path"}).text
    assert len(lines.splitlines()) == count + 1 > 5000
