import csv
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4
from xml.etree import ElementTree

import pytest

from webapp.lessons import catalogue

each_lesson = pytest.mark.parametrize("lesson", catalogue.lessons(), ids=lambda each: each.slug)


@each_lesson
def test_examples_in_every_text_format(client, lesson):
    for example in lesson.examples:
        page, data, document = (
            client.get(lesson.path + suffix, query_string=example.query)
            for suffix in ("", ".json", ".tex")
        )
        assert (page.status_code, data.status_code, document.status_code) == (200, 200, 200)
        result = json.loads(data.text, parse_constant=pytest.fail)
        assert result["answer"]
        assert all(step["text"] and "latex" in step for step in result["steps"])
        assert "<figure" in page.text or 'class="answer"' in page.text
        assert not re.search(r">[^<]*\b(nan|NaN)\b", page.text)
        assert not re.search(r"<m[ion][^>]*>\\", page.text), "a LaTeX command was not understood"
        ids = re.findall(r' id="([^"]+)"', page.text)
        assert len(ids) == len(set(ids))
        assert document.text.endswith("\\end{document}\n")


@each_lesson
def test_the_first_chart_and_table_as_files(client, lesson):
    assert ElementTree.fromstring(client.get(f"{lesson.path}.svg").data).tag.endswith("svg")
    assert client.get(f"{lesson.path}.png").data.startswith(b"\x89PNG")
    assert client.get(f"{lesson.path}.pdf").data.startswith(b"%PDF")
    rows = list(csv.reader(io.StringIO(client.get(f"{lesson.path}.csv").text)))
    assert len(rows) > 1
    assert len({len(row) for row in rows}) == 1


def test_the_list_of_lessons_leads_to_them(client):
    listed = client.get("/lessons.json").json
    assert len({entry["slug"] for entry in listed}) == len(catalogue.lessons())
    entry = next(entry for entry in listed if entry["slug"] == "binomial")
    assert entry["title"] in client.get(entry["examples"][-1]).text


def test_a_url_gives_the_same_bytes_whatever_came_before(app):
    urls = ["/distributions/beta", "/distributions/poisson.png", "/regression/zarthan.svg"]
    urls += ["/distributions/cauchy.pdf", "/distributions/binomial?n=7"]

    def fetch(url):
        # A key that pages ignore keeps the cache from answering.
        fresh = f"{url}{'&' if '?' in url else '?'}_={uuid4()}"
        return app.test_client().get(fresh).data

    alone = {url: fetch(url) for url in urls}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fetch, urls[::-1] * 4)) == [alone[url] for url in urls[::-1] * 4]
