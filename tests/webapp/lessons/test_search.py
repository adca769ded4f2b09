import html
import re

import pytest


def hits(client, text):
    page = client.get("/search", query_string={"q": text}).text
    return list(map(html.unescape, re.findall(r'<h2><a href="([^"]+)"', page)))


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("bell curve", "/distributions/normal"),
        ("Z-score", "/distributions/normal"),
        ("OLS", "/regression"),
        ("t-test", "/lessons/hypothesis-tests"),
        ("the t distribution", "/distributions/t"),
        ("eigenvalue", "/matrix/eig"),
        ("poison", "/distributions/poisson"),
        ("hypergeo", "/distributions/hypergeometric"),
        ("poisson homework", "/practice/poisson"),
        ("practice", "/practice"),
        ("Moodle", "/practice#pack"),
        ("upload excel", "/tables"),
    ],
)
def test_the_best_hit(client, text, path):
    assert hits(client, text)[0].partition("?")[0] == path


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("paired t test", "Paired t test"),
        ("ANOVA", "One-way ANOVA"),
        ("A/B test", "Two-proportion z test"),
        ("roman numerals", "Roman numerals"),
        ("t table", "t table"),
        ("z table", "z table"),
        ("moving average", "Moving average"),
        ("false positive", "Bayes’ rule for a test result"),
    ],
)
def test_the_best_hit_is_a_choice_of_a_menu_on_an_example(client, text, title):
    page = client.get(hits(client, text)[0])
    assert (page.status_code, f"<h1>{title}</h1>" in page.text) == (200, True)


def test_a_search_that_finds_nothing_says_so(client):
    assert "No page matches “&lt;zzz&gt;”" in client.get("/search?q=<zzz>").text
