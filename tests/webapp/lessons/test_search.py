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


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("false positive medical test", "bayes?model=test"),
        ("medical test", "bayes?model=test"),
        ("beta prior", "bayes?model=proportion"),
        ("critical value of t", "statistical-tables?family=t&"),
        ("F critical value", "statistical-tables?family=f&"),
        ("poisson table", "statistical-tables?family=poisson&"),
        ("weibull table", "statistical-tables?family=weibull"),
        ("cuthill mckee", "conjugate-gradient?"),
        ("find the largest number", "algorithm=maximum"),
        ("pooled t test", "variances=equal"),
        ("narrow bowl", "start=-7"),
    ],
)
def test_a_hit_opens_the_example_or_option_that_it_names(client, text, part):
    assert part in (url := hits(client, text)[0])
    assert client.get(url, follow_redirects=True).status_code == 200


def test_extra_words_keep_a_hit_and_the_page_says_so(client):
    assert hits(client, text := "false positive zzz")[0] == hits(client, "false positive")[0]
    assert "No page has every word" in client.get(f"/search?q={text}").text
    assert "No page has every word" not in client.get("/search?q=false positive").text
    assert hits(client, "positive zzz qqq") == []
