import html
import random
import re

import pytest

from webapp.lessons import catalogue
from webapp.lessons.search import Entry, Search
from webapp.lessons.search.syllabus import TOPICS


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
        ("projector", "/lessons/k-means"),
        ("QR code", "/lessons/k-means"),
        ("QR", "/matrix/qr"),
        ("embed", "/reference"),
        ("export to latex", "/reference"),
        ("apriori algorithm", "/lessons/association-rules"),
        ("binomial probability", "/distributions/binomial"),
        ("information gain", "/tables/customers/information"),
        ("nromal distrubution", "/distributions/normal"),
        ("k-nearest neighbor", "/lessons/knn"),
        ("diagonalize a matrix", "/matrix/eig"),
        ("eigen values", "/matrix/eig"),
        ("zscore", "/distributions/normal"),
        ("qpois", "/distributions/poisson"),
        ("X ~ N(100, 15)", "/distributions/normal"),
        ("A^-1", "/matrix/inverse"),
        ("x + y + z = 6, 2y + 5z = -4", "/matrix/solve"),
        ("power of a matrix", "/matrix/calculator"),
        ("A shop gets 4 calls an hour on average. How likely are 6?", "/distributions/poisson"),
        ("30% own a dog. Of 12 people, do at least 4 own one?", "/distributions/binomial"),
    ],
)
def test_the_best_hit(client, text, path):
    assert hits(client, text)[0].partition("?")[0] == path


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("paired t test", "Paired t test"),
        ("two sample t test", "Two-sample t or z test"),
        ("2-PropZTest", "Two-proportion z test"),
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


def test_a_common_word_opens_no_example(client):
    assert hits(client, "inverse of a matrix")[0] == "/matrix/inverse"


def test_an_unknown_word_keeps_a_hit_and_is_named(client):
    assert hits(client, text := "false positive zzz")[0] == hits(client, "false positive")[0]
    assert "No page mentions “zzz”" in client.get(f"/search?q={text}").text
    assert "No page" not in client.get("/search?q=false positive").text
    assert hits(client, "positive zzz qqq") == []


def test_a_missing_topic_is_named_with_only_what_is_near(client):
    assert "has no page on “random forests”" in client.get("/search?q=random forest").text
    assert hits(client, "random forest") == ["/tables/customers/tree"]
    assert hits(client, "neural network") == []
    assert "/lessons/k-means" not in hits(client, "median")


@pytest.mark.parametrize(
    "text",
    [
        "expected value of a binomial",
        "median of the exponential distribution",
        "observed vs expected",
        "On a daily basis, demand is normally distributed. How often is it over 40 boxes of fruit?",
    ],
)
def test_a_topic_that_is_only_mentioned_is_not_called_missing(client, text):
    assert hits(client, text)
    assert "has no page" not in client.get("/search", query_string={"q": text}).text


@pytest.mark.parametrize(
    "page", [Entry("/new", "Shape", "", "box plots"), Entry("/new", "Drawing a box plot", "")]
)
def test_a_new_page_fills_a_gap_under_all_of_its_names(page):
    other = Entry("/old", "Means", "")
    assert Search([other]).find("box and whisker").lacking == ["box and whisker"]
    found = Search([other, page]).find("box and whisker")
    assert (list(found.pages), found.lacking) == ([page], [])


def test_every_lesson_is_found_by_its_title(client):
    for lesson in catalogue.lessons_and_choices():
        assert lesson.path in [url.partition("?")[0] for url in hits(client, lesson.title)[:3]]


def test_what_is_near_a_topic_exists(client):
    for name in {name for topic in TOPICS for name in topic.near}:
        assert "has no page" not in client.get("/search", query_string={"q": name}).text
        assert hits(client, name)


def test_any_text_can_be_searched_for(client):
    draw = random.Random(1)
    parts = [*"\"'*^():-+_{}\0\u0301ßİ²中½", " ", " ", "NEAR", "OR", "title:", "mean", "the", "9"]
    for _ in range(100):
        text = "".join(draw.choices(parts, k=draw.randrange(12)))
        assert client.get("/search", query_string={"q": text}).status_code == 200


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("rename table", "Manage your tables"),
        ("delete my table", "Manage your tables"),
        ("slides", "Projector view"),
        ("copy link", "Share, embed or download a result"),
    ],
)
def test_what_the_site_can_do_is_found_too(client, text, title):
    page = client.get("/search", query_string={"q": text}).text
    assert re.findall(r'<h2><a href="[^"]+">(.*?)<', page)[0] == title
    assert client.get(hits(client, text)[0], follow_redirects=True).status_code == 200
