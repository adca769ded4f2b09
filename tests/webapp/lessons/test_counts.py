"""`count` on every page that takes a table: the result is that of the rows written out."""

import re
import tracemalloc
from html import unescape
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from mathcore.regression import analyse
from webapp.lessons import catalogue
from webapp.lessons.fields.group import fields_of
from webapp.lessons.fields.table import TableField
from webapp.lessons.menu import Menu
from webapp.lessons.submission import as_query

CHANCE = np.random.default_rng(17)
HEADINGS = "x,y,z,kind,side,town"
ROWS = [
    f"{x},{x * 1.5 + CHANCE.integers(40) / 10:.1f},{CHANCE.integers(1, 9)},"
    f"{CHANCE.choice(['oak', 'elm'])},{CHANCE.choice(['yes', 'no'])},{'ABC'[x % 3]}"
    for x in CHANCE.integers(2, 30, 14).tolist()
]
ROWS.sort(key=lambda row: row[-1])  # a tally's categories keep the order of its rows
COUNTS = [3, 1, 0, 4, 2, 2, 5, 1, 1, 3, 6, 2, 1, 2]
WRITTEN = "\n".join([HEADINGS, *np.repeat(ROWS, COUNTS)])
TESTS = "/lessons/hypothesis-tests"
XY = {"columns": ["x", "y"]}
# What to ask of each page, by its path and its menu's choice. A new page fails until it is here.
QUESTIONS = {
    "/regression": {"formula": "y ~ x + kind", "versus": "x", "new": "x=9, kind=oak"},
    "/lessons/least-squares": {"x_column": "x", "y_column": "y"},
    "/lessons/trend": {"time": "(row number)", "value": "y"},
    "/lessons/describe": {"column": "y", "group": "kind"},
    "/lessons/correlation": XY,
    "/lessons/spread": {"column": "y"},
    "/lessons/fit-distribution": {"column": "y"},
    "/lessons/distances": XY,
    "/lessons/k-means": XY | {"k": "2"},
    "/lessons/knn": XY | {"class": "kind", "at": "10 17"},
    "/lessons/nmf": {"columns": ["x", "y", "z"]},
    "/lessons/genetic-programming": {"inputs": "x", "target": "y", "generations": "2"},
    "/lessons/association-rules": {"source": "attributes", "columns": ["kind", "side", "town"]},
    "/lessons/markov-chain": {"source": "visits", "state": "town"},
    "one-mean": {"columns": "y"},
    "two-means": {"columns": "y", "group": "kind"},
    "paired": XY,
    "anova": {"columns": "y", "group": "town"},
    "one-proportion": {"column": "side"},
    "two-proportions": {"column": "side", "group": "kind"},
    "goodness-of-fit": {"column": "town"},
    "independence": {"column": "side", "group": "kind"},
}
MEANINGLESS = {"/lessons/slope-one", "/lessons/annealing"}
LAST_STEPS = {"/lessons/association-rules", "/lessons/markov-chain"}
# These list the table's own rows, or name them by number.
BY_ROW = {"rows", "row", "fitted", "residuals", "leverage", "cooks_distance", "neighbours"}


def tally(counts=COUNTS):
    return "\n".join([f"{HEADINGS},times", *map("{},{}".format, ROWS, counts)])


def pages():
    """Each page that takes a table, with the choices of its menus that lead there."""
    for lesson in catalogue.lessons():
        menus = [{}, {"source": "visits"}]
        if isinstance(lesson, Menu):
            menus = [{lesson.field.name: choice} for choice in lesson.field.choices]
        for menu in menus:
            form = lesson.form(as_query({**menu, "data": WRITTEN}))
            if any(isinstance(each, TableField) for each in fields_of(form)):
                yield lesson.path, menu
                if not isinstance(lesson, Menu):
                    break


def flat(value, path=""):
    if isinstance(value, dict):
        parts = ((k, v) for k, v in value.items() if k not in BY_ROW)
    elif isinstance(value, list):
        parts = enumerate(value)
    else:
        return {path: value}
    return {k: v for key, each in parts for k, v in flat(each, f"{path}/{key}").items()}


def answer(client, path, query):
    reply = client.get(f"{path}.json", query_string=query)
    assert reply.status_code == 200, (path, query, reply.json)
    return flat(reply.json["answer"] | {"exact": None})


def differences(found, expected):
    def is_near(a, b):
        return a == b or (isinstance(b, float) and a == pytest.approx(b, rel=1e-7, abs=1e-12))

    return {k: (found.get(k), v) for k, v in expected.items() if not is_near(found.get(k), v)}


def refusal(client, path, query):
    reply = client.get(f"{path}.json", query_string=query)
    assert reply.status_code == 400, (path, query)
    return " ".join(reply.json["errors"].values())


def asked(path, menu):
    return menu | QUESTIONS[menu["test"] if path == TESTS else path]


def test_every_page_gives_the_answer_of_the_rows_written_out(app, client, subtests):
    with app.test_request_context():
        found = list(pages())
    assert len(found) > 20
    for path, menu in found:
        with subtests.test(path=path, **menu):
            counted = {"data": tally(), "count": "times"}
            if path in MEANINGLESS:
                assert "no meaning here" in refusal(client, path, menu | counted)
                continue
            query = asked(path, menu)
            expected = answer(client, path, query | {"data": WRITTEN})
            assert not differences(answer(client, path, query | counted), expected)
            page = client.get(path, query_string=query | counted)
            assert page.status_code == 200
            assert re.search(r'value="times" (selected|checked)', page.text)
            links = map(unescape, re.findall(r'href="([^"]*[?;]data=x,y,z[^"]*)"', page.text))
            onward = {link for link in links if not urlsplit(link).path.startswith(path)}
            assert onward or path in LAST_STEPS
            for link in onward:
                assert parse_qs(urlsplit(link).query).get("count") == ["times"], link
                assert client.get(link).status_code == 200, link


WEIGHTED = [
    *((path, {}) for path in ("/regression", "/lessons/spread", "/lessons/fit-distribution")),
    *((TESTS, {"test": test}) for test in ("one-mean", "two-means", "paired", "anova")),
]


@pytest.mark.parametrize(("path", "menu"), WEIGHTED)
def test_billions_of_cases_cost_no_memory(client, path, menu):
    query = asked(path, menu) | {"data": tally([n * 10**9 for n in COUNTS]), "count": "times"}
    assert client.get(path, query_string=query).status_code == 200
    tracemalloc.start()
    answer(client, path, query)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_other_methods_state_their_limit(client):
    query = XY | {"data": tally([10**9] * 14), "count": "times"}
    assert "up to 200,000 cases" in refusal(client, "/lessons/k-means", query)


@pytest.mark.parametrize("spelling", ["{}%", "0.0{}"])
def test_shares_are_refused_where_n_matters(client, spelling):
    counted = {"data": tally(map(spelling.format, COUNTS)), "count": "times"}
    for path, menu in [*WEIGHTED, (TESTS, {"test": "independence"})]:
        if path != "/lessons/spread":
            assert "how many cases" in refusal(client, path, asked(path, menu) | counted)


@pytest.mark.parametrize("spelling", ["{}%", "0.0{}"])
@pytest.mark.parametrize("column", ["y", "town"])
def test_spread_of_shares(client, spelling, column):
    query = {"column": column, "data": tally(map(spelling.format, COUNTS)), "count": "times"}
    found = answer(client, "/lessons/spread", query)
    whole = answer(client, "/lessons/spread", {"column": column, "data": WRITTEN})
    keys = "/mean", "/population_variance", "/weighted_mean", "/gini", "/entropy"
    assert not differences(found, {key: whole[key] for key in keys})
    assert found["/sample_variance"] is None
    assert client.get("/lessons/spread", query_string=query).status_code == 200


@pytest.mark.parametrize(
    ("counts", "changes", "words"),
    [
        ([-1, *COUNTS[1:]], {}, "-1 in row 1 of “times”"),
        ([0] * 14, {}, "Every count in “times” is 0"),
        (COUNTS, {"count": "kind"}, "“kind” holds text"),
        (COUNTS, {"count": "tmes"}, "times"),
        (COUNTS, {"columns": ["x", "times"]}, "chosen for “Frequencies” too"),
    ],
)
def test_a_bad_count_is_named(client, counts, changes, words):
    query = XY | {"data": tally(counts), "count": "times"} | changes
    assert words in refusal(client, "/lessons/k-means", query)


def test_counts_go_with_gaps_filters_and_new_columns(client):
    more = {"where": "z > 1", "derive": "r = sqrt(x)", "formula": "log(y) ~ r"}
    gappy = tally() + "\n5,,3,oak,no,A,7\n5,9,3,oak,no,A,"
    found = answer(client, "/regression", more | {"data": gappy, "count": "times"})
    expected = answer(client, "/regression", more | {"data": WRITTEN})
    kept = {key: value for key, value in expected.items() if "dropped" not in key}
    assert not differences(found, kept)


def test_a_trend_with_several_cases_at_a_time(client):
    query = {"time": "x", "value": "y"}
    found = answer(client, "/lessons/trend", query | {"data": tally(), "count": "times"})
    assert not differences(found, answer(client, "/lessons/trend", query | {"data": WRITTEN}))


def test_an_unused_column_of_frequencies_is_pointed_out(client):
    query = {"data": tally().replace("times", "Freq"), "formula": "y ~ x"}
    assert "Each row counts once. If “Freq”" in client.get("/regression", query_string=query).text
    for change in ({"count": "(each row is a case)"}, {"formula": "Freq ~ x"}):
        page = client.get("/regression", query_string=query | change)
        assert page.status_code == 200
        assert "Each row counts once" not in page.text


def test_the_explorer_hands_its_count_to_the_lessons(client):
    page = client.get("/tables/zarthan/columns", query_string={"count": "sales"})
    (link,) = re.findall(r'href="(/regression\?[^"]*)"', page.text)
    assert "count=sales" in link
    assert client.get(unescape(link)).status_code == 200


@pytest.mark.parametrize("seed", range(3))
def test_a_long_weighted_fit_keeps_its_digits(seed):
    chance = np.random.default_rng(seed)
    x, counts = 1000 + chance.random(600), chance.integers(1, 50, 600)
    data = {"x": x, "y": x**2 + chance.normal(size=600)}
    found = analyse(data, "y ~ x + I(x^2)", counts=counts).answer.fit
    expected = analyse({k: v.repeat(counts) for k, v in data.items()}, "y ~ x + I(x^2)").answer.fit
    assert found.coefficients == pytest.approx(expected.coefficients, rel=1e-12)
    assert found.standard_errors == pytest.approx(expected.standard_errors, rel=1e-12)
