"""Pairs as books print them, typed and as a stored paste."""

import html
import re

import pytest
from scipy import stats

PATH = "/lessons/correlation"
FOUR = [1, 2, 3, 4], [2, 4, 5, 4]
EIGHT = [1, 2, 3, 4, 5, 6, 7, 8], [2, 4, 5, 4, 7, 8, 6, 9]
TIED = [1, 2.5, 2.5, 4, 5], [2, 1, 4, 3, 5]
DOWN = "x\ty\n1\t2\n2\t4\n3\t5\n4\t4\n"


@pytest.fixture(params=["typed", "stored"])
def ask(request, client):
    def reply(text, **query):
        source = {"data": text}
        if request.param == "stored":
            form, origin = {"paste": text, "onward": PATH}, {"Origin": "http://localhost"}
            sent = client.post("/uploads", data=form, headers=origin)
            source = {"table": client.get(sent.location).location.split("table=")[1]}
        return client.get(f"{PATH}.json", query_string=source | query).json

    return reply


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("(1, 2), (2, 4), (3, 5), (4, 4)", FOUR),
        ("The points are A(1,2), B(2,4), C(3,5) and D(4,4).", FOUR),
        ("x: 1 2 3 4 y: 2 4 5 4", FOUR),
        ("1,2 2,4 3,5 4,4", FOUR),
        ("x = [1, 2, 3, 4]; y = [2, 4, 5, 4]", FOUR),
        ("x: 1/2 1 3/2 2\ny: 0·2 0·4 0·5 0·4", FOUR),
        ("Table 3.1 Marks\nx 1 2 3 4\ny 2 4 5 4\nFind r.", FOUR),
        ("x & 1 & 2 & 3 & 4 \\\\\ny & 2 & 4 & 5 & 4", FOUR),
        (f"{DOWN}Σx = 10\tΣy = 15", FOUR),
        ("x,y\n1,2\n2,4\n3,5\n4,4\nn = 4, Σx = 10, Σy = 15", FOUR),
        ("x 1 2 3 4 Σx=10\ny 2 4 5 4 Σy=15", FOUR),
        ("x y xy x²\n1 2 2 1\n2 4 8 4\n3 5 15 9\n4 4 16 16", FOUR),
        ("x 1 2 3 4 5\ny 2 4 5 4 7\nx 6 7 8\ny 8 6 9", EIGHT),
        ("Pupil A B C D\nx 1 2 3 4\ny 2 4 5 4\nPupil E F G H\nx 5 6 7 8\ny 7 8 6 9", EIGHT),
        ("x y x y\n1 2 5 7\n2 4 6 8\n3 5 7 6\n4 4 8 9", EIGHT),
        ("X: 1 2 3 4\n5 6 7 8\nY: 2 4 5 4\n7 8 6 9", EIGHT),
        ("Entry A B C D E\nJudge X 1 2= 2= 4 5\nJudge Y 2 1 4 3 5", TIED),
        ("a,b\n1st,2\n=2nd,1\n=2nd,4\n4th,3\n5th,5", TIED),
    ],
)
def test_the_pairs_are_found(ask, text, pairs):
    answer = ask(text)["answer"]
    assert answer["n"] == len(pairs[0])
    assert answer["r"] == pytest.approx(stats.pearsonr(*pairs).statistic)


def test_a_last_row_of_sums_is_asked_about(ask):
    text = f"{DOWN}10\t15"
    assert len(ask(text)["choices"]["last_row"]) == 2
    assert ask(text, last_row="total")["answer"]["n"] == 4
    assert ask(text, last_row="data")["answer"]["n"] == 5


def test_the_question_about_sums_is_on_the_page(client):
    page = client.get(PATH, query_string={"data": f"{DOWN}10\t15"}).text
    assert "last_row=total" in page


@pytest.mark.parametrize("where", ["", "x > 0"])
def test_the_line_is_fitted_without_the_sums(client, where):
    query = {"data": f"{DOWN}10\t15", "last_row": "total", "where": where}
    page = client.get(PATH, query_string=query).text
    link = html.unescape(re.search(r'href="/regression(\?[^"]+)">Fit a line', page)[1])
    assert client.get(f"/regression.json{link}").json["answer"]["n"] == 4


def test_lists_of_different_lengths_are_asked_about(ask):
    text = "x: 1 2 3 4 5\ny: 2 4 5 4"
    assert "layout" in ask(text)["choices"]
    assert ask(text, layout="rows")["answer"]["n"] == 4


def test_a_name_loses_its_colon(ask):
    assert ask("Judge 1: 1 2 3 4\nJudge 2: 2 4 5 4")["answer"]["columns"] == ["Judge 1", "Judge 2"]


def test_a_question_as_a_heading_stays_one(ask):
    text = "Age in years,How happy are you?\n1,2\n2,4\n3,5\n4,4"
    assert ask(text)["answer"]["columns"] == ["Age in years", "How happy are you?"]


def test_what_is_left_out_is_named(client):
    text = "Table 3.1 Marks\nx 1 2 3 4\ny 2 4 5 4\nΣx = 10, Σy = 15\nFind r."
    notices = " ".join(client.get(f"{PATH}.json", query_string={"data": text}).json["notices"])
    assert all(each in notices for each in ("Table 3.1", "Σx = 10", "Find r."))


def test_other_pages_take_pairs_too(client):
    query = {"data": "(1, 2), (2, 4), (3, 5), (4, 4)", "formula": "y ~ x"}
    assert client.get("/regression.json", query_string=query).json["answer"]["n"] == 4
