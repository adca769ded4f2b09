import html
import re

import pytest

from webapp.lessons import catalogue
from webapp.lessons.fields.table import KEYS
from webapp.lessons.submission import Submission
from webapp.views.reference import reference_of

# The families' pages differ only in their parameters, so one of each class stands for all.
LESSONS = list({type(each): each for each in catalogue.lessons()}.values())


def words(client, path):
    response = client.get(path)
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())


def keys_by_choice(app, path):
    lesson = next(each for each in catalogue.lessons() if each.path == path)
    with app.test_request_context():
        found = reference_of(lesson).keys
    return {chosen: [name for key in keys for name in key.names] for chosen, keys in found.items()}


def test_the_index_has_every_page_and_every_shared_key(client):
    page = client.get("/reference").text
    linked = set(re.findall(r'href="/reference(/[^"]+)"', page))
    assert linked == {each["url"] for each in client.get("/lessons.json").json}
    shared = {*KEYS, *(each.name for each in Submission(LESSONS[0], {}, ()).fields)}
    assert shared <= set(re.findall(r"<code>(\w+)</code>", page))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path)
def test_it_names_what_the_examples_send_and_get(client, ask, lesson):
    pages = client.get(f"/reference{lesson.path}").text + client.get("/reference").text
    named = set(re.findall(r"<code>(\w+)</code>", pages))
    assert {key for example in lesson.examples for key in example.query} <= named
    assert ask(lesson.path)["answer"].keys() <= named


def test_a_key_has_its_domain_default_and_conventions(client):
    text = words(client, "/reference/distributions/gamma")
    assert re.search(r"rate Rate[^:]*: a number greater than 0\. The default is 1\.", text)
    assert re.search(r"scale Scale[^:]*, in place of rate: a number greater than 0\. mean", text)


def test_a_stated_limit_is_the_one_that_the_page_holds(client, ask, refused):
    text = words(client, "/reference/lessons/k-means")
    most = int(re.search(r" starts [^:]+: a whole number of at least 1 and at most (\d+)", text)[1])
    query = {"points": "0 0; 1 1; 5 5", "k": 2}
    assert ask("/lessons/k-means", starts=most, **query)["outcome"] == "ok"
    assert "starts" in refused("/lessons/k-means", starts=most + 1, **query)


def test_keys_stand_under_the_choices_that_bring_them(app):
    keys = keys_by_choice(app, "/lessons/hypothesis-tests")
    assert {"test", "source", "level"} <= set(keys[()])
    assert keys[("test", "one-proportion"), ("source", "summary")] == ["successes", "trials"]
    assert "variances" in keys[(("test", "two-means"),)]


def test_menus_that_are_independent_are_not_multiplied(app):
    keys = keys_by_choice(app, "/lessons/statistical-tables")
    assert (keys[(("family", "t"),)], keys[(("entries", "cdf"),)]) == (["df"], ["at"])
    assert max(map(len, keys)) == 1


def test_the_parts_that_it_names_download(app, client):
    lesson = next(each for each in catalogue.lessons() if each.path == "/regression/zarthan")
    with app.test_request_context():
        outputs = reference_of(lesson).outputs
    assert "rows" in outputs["tables"]
    for suffix, names in {"svg": outputs["charts"], "csv": outputs["tables"]}.items():
        assert {client.get(f"{lesson.path}.{suffix}?part={n}").status_code for n in names} == {200}


def test_any_table_leads_to_the_reference_of_the_example_table(client):
    assert words(client, "/reference/tables/x/cross") == words(
        client, "/reference/tables/customers/cross"
    )
    assert client.get("/reference/lessons/nothing").status_code == 404


def test_limits_on_typed_data_are_stated_with_separators(client):
    assert "up to 500 points" in words(client, "/reference/lessons/k-means")
    assert "at most 4,294,967,295" in words(client, "/reference/lessons/k-means")
    assert "a matrix of up to 10,000 entries" in words(client, "/reference/matrix/det")
    assert 'href="/reference"' in client.get("/").text.partition("<footer")[2]


@pytest.mark.parametrize(
    ("page", "key", "query"),
    [
        ("bayes", "prior", {"model": "hypotheses"}),
        ("bayes", "trials", {"model": "proportion"}),
        ("least-squares", "x", {}),
        ("hypothesis-tests", "means", {"test": "anova"}),
    ],
)
def test_a_list_has_the_limit_of_its_calculation(client, page, key, query):
    text = words(client, f"/reference/lessons/{page}")
    most = int(re.search(rf" {key} [^:]+: a list of up to (\d+) ", text)[1])
    for size, status in ((most, 200), (most + 1, 400)):
        ones, run = ", ".join(["1"] * size), f"1:{size}"
        lists = {
            "prior": {"prior": ", ".join([f"1/{size}"] * size), "likelihood": ones},
            "trials": {"trials": ones, "successes": ones},
            "x": {"x": run, "y": run},
            "means": {"means": run, "sds": ones, "sizes": ones.replace("1", "5")},
        }
        reply = client.get(f"/lessons/{page}.json", query_string=query | lists[key])
        assert reply.status_code == status


def test_limits_defaults_and_examples_are_true_and_said_once(client):
    text = words(client, "/reference/lessons/hypothesis-tests")
    assert "Proportion under H₀: a number greater than 0 and less than 1." in text
    assert "The default is summary. Beside the key table or data, it is data." in text
    assert "At most 30" not in words(client, "/reference/lessons/k-means")
    for lesson in catalogue.lessons():
        assert len({each.title for each in lesson.examples}) == len(lesson.examples)
