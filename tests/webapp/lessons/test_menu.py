"""Each choice of a menu is a page of its own."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from markupsafe import escape

from webapp.lessons import catalogue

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
