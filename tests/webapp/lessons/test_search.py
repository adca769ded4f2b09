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


def test_a_search_that_finds_nothing_says_so(client):
    assert "No page matches “&lt;zzz&gt;”" in client.get("/search?q=<zzz>").text
