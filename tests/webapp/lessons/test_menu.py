"""Each choice of a menu is a page of its own."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from markupsafe import escape

from webapp.lessons import catalogue
from webapp.lessons.fields import fields_of

CHOICES = [choice for lesson in catalogue.lessons() for choice in lesson.listed_choices]
TESTS = "/lessons/hypothesis-tests"


def heading(page):
    return re.search("<h1>(.*)</h1>", page.text)[1]


@pytest.mark.parametrize("choice", CHOICES, ids=lambda each: each.slug)
def test_a_choice_is_listed_and_opens_under_its_own_title(app, client, choice):
    with app.test_request_context():
        url = choice.card_link.url
    assert f'href="{escape(url)}"' in client.get(f"/{choice.section}").text
    page = client.get(url)
    assert (page.status_code, heading(page)) == (200, escape(choice.title))
    assert f"<title>{escape(choice.title)} · {escape(choice.menu.title)} · " in page.text


def test_a_bare_address_opens_the_first_example_and_a_bare_query_the_default(ask):
    assert ask("/lessons/bayes") == ask("/lessons/bayes", model="test")
    assert ask("/lessons/bayes", prior="1/2, 1/2")["answer"]["probability"] == pytest.approx(0.6)


def test_an_unknown_choice_is_refused_under_the_title_of_the_menu(client, refused):
    assert "Use one of: one-mean, two-means" in refused(TESTS, test="psychic")["test"]
    assert heading(client.get(f"{TESTS}?test=psychic")) == "Hypothesis tests"


def test_a_choice_without_examples_is_titled_but_not_listed(client):
    assert heading(client.get("/lessons/statistical-tables?family=gamma")) == "Gamma table"
    assert "Gamma table" not in client.get("/search?q=gamma").text


def test_switching_keeps_the_shared_fields_and_drops_the_rest(client):
    moved = client.get(f"{TESTS}?test=two-means&was_test=one-mean&mean=7&level=0.9")
    assert parse_qs(urlsplit(moved.location).query) == {"test": ["two-means"], "level": ["0.9"]}


def test_only_rival_hypotheses_take_any_posterior_for_the_headline(ask):
    assert ask("/lessons/bayes", prior="1/2, 1/2", mine="0.4")["verdict"]["correct"]
    other = 1 - ask("/lessons/bayes", model="test")["answer"]["probability"]
    assert not ask("/lessons/bayes", model="test", mine=f"{other:.4f}")["verdict"]["correct"]


def switched(client, path, **query):
    return parse_qs(urlsplit(client.get(path, query_string=query).location).query)


@pytest.mark.parametrize("unchanged", [{}, {"was_source": "data", "was_table": ""}])
def test_data_and_their_columns_go_to_the_next_choice(client, unchanged):
    """Without JavaScript, a form also sends what its other menus were."""
    data = {"source": "data", "data": "a,b,c\n1,5,2\n4,1,3\n2,2,9", "columns": ["a", "c"]}
    form = data | unchanged | {"table": "", "was_test": "two-means"}
    kept = switched(client, TESTS, test="anova", **form)
    assert (kept["data"], kept["columns"]) == ([data["data"]], ["a", "c"])
    kept = switched(client, TESTS, test="one-mean", **form)
    assert (kept["data"], "columns" in kept) == ([data["data"]], False)


def test_a_list_is_kept_only_if_it_was_typed_and_suits_the_new_choice(client):
    def numbers(text):
        query = {"algorithm": "maximum", "was_algorithm": "links", "numbers": text}
        return switched(client, "/lessons/classic-algorithms", **query).get("numbers")

    links = catalogue.lesson_at("/lessons/classic-algorithms").form({})
    untouched = next(each.default for each in fields_of(links) if each.name == "numbers")
    assert [numbers(text) for text in ("3 1 2", untouched, "three")] == [["3 1 2"], None, None]


def test_cells_that_were_edited_go_to_the_next_choice(client):
    grid = {"a": "4 1; 1 3", "built_a": "4 1; 1 3", "a_row1": ["9", "1"], "a_row2": ["1", "3"]}
    menu = catalogue.lesson_at(path := "/lessons/conjugate-gradient").field.name
    kept = switched(client, path, **grid, **{menu: "own", f"was_{menu}": "system"})
    assert kept == {menu: ["own"], "a": ["9 1; 1 3"]}


def test_a_number_that_would_change_its_meaning_is_not_kept(client):
    assert "null" not in switched(client, TESTS, test="two-means", was_test="one-mean", null=50)


def test_a_card_folds_away_all_but_six_of_many_choices(client, monkeypatch):
    menu = catalogue.lesson_at(TESTS)
    monkeypatch.setattr(menu, "listed_choices", (list(menu.listed_choices) * 20)[:20])
    card = client.get("/lessons?twenty").text.partition(f'href="{TESTS}"')[2].partition("</li>")[0]
    shown, _, folded = card.partition("<details><summary>14 more")
    assert (shown.count("<a "), folded.count("<a ")) == (6, 14)


def test_a_choice_opens_on_the_whole_of_its_example(client):
    left = {"mean1": "70", "sd1": "8", "null": "0", "source": "summary", "level": "0.9"}
    kept = switched(client, TESTS, test="one-mean", was_test="two-means", **left)
    assert (kept["mean"], kept["null"], kept["level"]) == (["496"], ["500"], ["0.9"])
    kept = switched(client, TESTS, test="one-mean", was_test="paired", n="40", sd="3")
    assert (kept["n"], kept["sd"]) == (["25"], ["9"])


def test_no_example_is_mixed_into_the_data_that_a_reader_brings(client):
    assert "null" not in switched(client, TESTS, test="one-mean", was_test="anova", data="x\n1\n2")


def test_a_table_takes_neither_another_s_example_nor_its_parameter(client):
    path, z = "/lessons/statistical-tables", {"entries": "cdf", "at": "0:3.49:0.01"}
    assert switched(client, path, family="binomial", was_family="normal", **z)["at"] == ["0:10"]
    assert "n" not in switched(client, path, family="hypergeometric", was_family="binomial", n=7)


@pytest.mark.parametrize(("mu", "sigma", "ends"), [(0, 1, [-3, 3]), (100, 15, [55, 145])])
def test_a_cumulative_table_spans_its_distribution(client, mu, sigma, ends):
    query = f"family=normal&entries=cdf&mu={mu}&sigma={sigma}"
    rows = client.get(f"/lessons/statistical-tables.csv?{query}").text.split()[1:]
    assert [float(rows[end].split(",")[0]) for end in (0, -1)] == ends


def test_every_family_has_a_cumulative_table(ask):
    for family in catalogue.lesson_at(path := "/lessons/statistical-tables").field.choices:
        assert len(ask(path, family=family, entries="cdf")["answer"]["tables"][0]["cells"]) > 1
