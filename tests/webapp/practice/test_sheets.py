import csv
import io
import re
from html import unescape
from xml.etree import ElementTree

import pytest

from webapp.practice.topics import TOPICS

PACK = {"topics": list(TOPICS), "students": 3, "each": 2, "seed": 5}
# The first question of this sheet asks for P(X < x), to 3 decimal places.
NORMAL = {"seed": 1, "student": 1}


def first_verdict(client, mine):
    page = client.get("/practice/normal", query_string=NORMAL | {"mine1": mine}).text
    return re.search(r'class="verdict.*?</(div|p)>\s*(<details|</li>)', page, re.S)[0]


def test_answers_are_marked_to_the_precision_asked_for(client, ask):
    right = ask("/practice/normal", **NORMAL)["answer"]["questions"][0]["answer"]
    for mine in (f"{right:.3f}", f"{right + 0.0001:.4f}", f"{right:.1%}"):
        assert "Right." in first_verdict(client, mine)
    assert "rounded too far" in first_verdict(client, f"{right:.1f}")
    assert "wrong tail" in first_verdict(client, f"{1 - right:.3f}")
    assert "no common slip" in first_verdict(client, "0.123")


def test_an_unreadable_answer_spoils_only_its_own_question(client):
    response = client.get("/practice/normal?mine1=<b>&mine2=7")
    assert response.status_code == 400
    assert 'id="error-mine1"' in response.text
    assert "<b>" not in response.text
    assert "Not quite" in response.text


def test_checking_returns_to_the_answer_that_changed(client):
    response = client.get("/practice/normal?mine1=1&seen=1&mine2=3&seen=2&mine3=&seen=")
    assert response.location == "/practice/normal?mine1=1&mine2=3#field-mine2"


@pytest.mark.parametrize(
    ("path", "query", "field"),
    [
        ("normal", {"seed": "-1"}, "seed"),
        ("normal", {"student": "Ann"}, "student"),
        ("normal", {"sed": "2"}, "sed"),
        ("mixed", {"topics": "algebra"}, "topics"),
        ("mixed", {"topics": "normal", "each": 6}, "each"),
    ],
)
def test_bad_sheets(refused, path, query, field):
    assert list(refused(f"/practice/{path}", **query)) == [field]


@pytest.mark.parametrize(
    ("name", "query", "words"),
    [
        ("", {"students": 501}, "500"),
        ("sheets", {"topics": ""}, "tick at least one"),
        ("moodle.xml", {"students": 201, "each": 5}, "8,000"),
        ("key", {"students": 200}, "each part"),
        ("answers.csv", {"first": 4}, "only 3"),
    ],
)
def test_bad_packs(client, name, query, words):
    response = client.get(f"/practice/{name}", query_string=PACK | query)
    assert response.status_code == 400
    assert words in response.text


def test_every_link_of_a_pack_works_and_the_parts_of_its_key_cover_the_class(client):
    page = client.get("/practice", query_string=PACK | {"students": 17}).text
    links = [unescape(each) for each in re.findall(r'href="(/practice/[^"]*seed=[^"]*)"', page)]
    pages = {link: client.get(link) for link in links}
    assert {each.status_code for each in pages.values()} == {200}
    key = "".join(each.text for link, each in pages.items() if "/key?" in link)
    assert re.findall(r"Student (\d+), seed 5", key) == [str(n) for n in range(1, 18)]
    assert "Type your student number" in pages[links[-1]].text


def test_paper_csv_and_screen_set_the_same_questions(client, ask):
    text = client.get("/practice/answers.csv", query_string=PACK).data.decode("utf-8-sig")
    rows = [row for row in csv.DictReader(io.StringIO(text)) if row["student"] == "2"]
    paper = unescape(client.get("/practice/sheets", query_string=PACK).text).split("<article")[2]
    link = re.search(r'href="(/practice/mixed[^"]*)"', paper)[1]
    online = client.get(link.replace("?", ".json?")).json["answer"]["questions"]
    assert len(rows) == 16
    for row, question in zip(rows, online, strict=True):
        assert (row["text"], float(row["answer"])) == (question["text"], question["answer"])
        assert abs(float(row["rounded"]) - question["answer"]) <= float(row["tolerance"]) + 1e-12
        assert question["text"].partition("\n")[0].split(". ")[-2] in paper
    assert "Answer:" not in paper
    assert "for practice" in paper
    assert ask("/practice/pack", **PACK)["answer"]["sheets"][1]["questions"] == online


def test_moodle_xml(client, ask, monkeypatch):
    """The elements that Moodle documents for categories and numerical questions."""
    monkeypatch.setenv("WORKINGS_PUBLIC_URL", "https://stats.example")
    data = client.get("/practice/moodle.xml", query_string=PACK).data
    assert data.startswith(b"<?xml version=")
    quiz = ElementTree.fromstring(data)
    assert quiz.tag == "quiz"
    assert [each.get("type") for each in quiz] == ["category", *["numerical"] * 3] * 16
    assert quiz[0].findtext("category/text").startswith("$course$/")
    sheets = ask("/practice/pack", **PACK)["answer"]["sheets"]
    expected = [sheet["questions"][place] for place in range(16) for sheet in sheets]
    elements = quiz.findall("question[@type='numerical']")
    assert len({each.findtext("name/text") for each in elements}) == 48
    for element, question in zip(elements, expected, strict=True):
        assert element.find("questiontext").get("format") == "html"
        wording = unescape(element.findtext("questiontext/text"))
        assert question["text"].partition("\n")[0] in wording
        assert ("\n" in question["text"]) == bool(re.search(r"<table|bmatrix", wording))
        assert 'href="https://stats.example/' in element.findtext("generalfeedback/text")
        right, *others = element.findall("answer")
        assert right.get("fraction") == "100"
        assert float(right.findtext("text")) == pytest.approx(question["answer"], rel=1e-14)
        assert float(right.findtext("tolerance")) == pytest.approx(10 ** -question["places"] / 2)
        marks = [each.get("fraction") for each in others]
        assert marks == sorted(marks, reverse=True)
        assert all(each.findtext("feedback/text") for each in others)
    assert "wrong tail" in data.decode()


def test_a_projected_sheet_invites_each_student_to_their_own(client, monkeypatch):
    monkeypatch.setenv("WORKINGS_PUBLIC_URL", "https://stats.example")
    sheet = client.get("/practice/normal?seed=7&student=3").text
    projected = unescape(re.search(r'href="([^"]+)"[^>]*>Projector view', sheet)[1])
    page = unescape(client.get(f"{projected}&mine1=0.5").text)
    assert 'href="https://stats.example/practice/normal?seed=7&student="' in page
    assert "Leave projector view" in page
