import re

import pytest

from webapp.lessons import catalogue
from webapp.lessons.curriculum import Subject


def test_the_home_page_leads_to_every_lesson(client):
    home = client.get("/").text
    assert all(f'href="{lesson.path}"' in home for lesson in catalogue.lessons())


@pytest.mark.parametrize("subject", Subject)
def test_a_subject_lists_its_lessons_and_is_marked_on_their_pages(client, subject):
    index, marked = client.get(subject.path).text, f'aria-current="true">{subject.title}</a>'
    own = [each for each in catalogue.lessons() if catalogue.subject_of(each) is subject]
    assert all(f'href="{lesson.path}"' in index for lesson in own)
    assert marked in index
    assert marked in client.get(own[-1].path).text


def test_a_tab_with_a_topic_is_listed_in_both_subjects(client):
    for path in ("/tables", "/data-mining"):
        assert 'href="/tables/customers/tree"' in client.get(path).text


def test_the_home_page_draws_only_a_few_lessons(client):
    assert client.get("/").text.count("<svg") <= 12


def test_the_gallery_filters(client):
    gallery = client.get("/distributions?kind=discrete&support=bounded at both ends").text
    assert "/distributions/binomial" in gallery
    assert "/distributions/poisson" not in gallery
    assert '/distributions/beta"' not in gallery


@pytest.mark.parametrize("path", ["/", "/nowhere", "/distributions/t.svg", "/healthz"])
def test_only_the_sites_own_script_may_run(client, path):
    headers = client.get(path).headers
    assert "script-src 'self';" in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "path",
    ["/distributions/zipf", "/static/any/__init__.py", "/distributions/t.exe", "/tables/nothing"],
)
def test_missing_pages(client, path):
    response = client.get(path)
    assert response.status_code == 404
    assert "nothing at this address" in response.text


def test_a_missing_json_page_answers_in_json(client):
    assert list(client.get("/distributions/zipf.json").json) == ["errors"]


def test_everything_that_a_page_asks_for_is_served(client):
    for url in [*re.findall(r'"(/static/[^"]+)"', client.get("/").text), "/fonts/maths.ttf"]:
        with client.get(url) as response:
            assert response.status_code == 200


def test_links_keep_a_sub_path(client):
    page = client.get("/regression/zarthan", base_url="http://localhost/tools/stats").text
    links = re.findall(r'(?:href|src|action)="(/[^"]*)"', page)
    assert links
    assert all(link.startswith("/tools/stats/") for link in links)


def test_part_picks_a_chart_or_table(client):
    assert "Cumulative" in client.get("/distributions/t.svg?part=cdf").text
    assert client.get("/distributions/t.csv?probs=0.5&part=quantiles").text.split()[1] == "0.5,0.0"
    assert "pdf" in client.get("/distributions/t.svg?part=other").json["errors"]["part"]


def test_tracking_parameters_change_nothing(ask):
    assert ask("/distributions/t", df=3, utm_source="mail") == ask("/distributions/t", df=3)
