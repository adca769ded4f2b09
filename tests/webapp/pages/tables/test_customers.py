import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from mathcore.tables import ask as ask_source
from mathcore.tables import from_rows
from webapp.datasets.examples import read_rows

PATH = "/tables/customers"
PROBABILITIES = [
    ("income=high, student=no, credit_rating=excellent, buys_computer=no", 1, 14),
    ("income=high, student=no, credit_rating=excellent, buys_computer=yes", 0, 14),
    ("buys_computer=yes | income=high, student=no, credit_rating=excellent", 0, 1),
    ("buys_computer=yes | student=yes", 6, 7),
    ("P(student=yes given buys_computer=yes)", 6, 9),
    ("buys_computer=yes | age=<=30", 2, 5),
    ("buys_computer=yes | age<=30", 2, 5),
    ("buys_computer = yes | age ≤ 30", 2, 5),
    ("age>40", 5, 14),
    ("age in (<=30, 31..40)", 9, 14),
    ("age!=>40, Income not in (low)", 7, 14),
    ("3 < id <= 10", 7, 14),
    ("income=low or student=yes", 7, 14),
    ("age is missing", 0, 14),
]
BITS = [
    ("H(buys_computer)", 0.9402859587),
    ("H(buys_computer | age)", 0.6935361389),
    ("I(buys_computer; age)", 0.2467498198),
    ("I(student; buys_computer)", 0.1518355014),
    ("I(buys_computer; credit_rating)", 0.0481270304),
    ("I(buys_computer; income)", 0.0292225657),
    ("H(age | age)", 0),
]


@pytest.mark.parametrize(("q", "top", "bottom"), PROBABILITIES)
def test_probabilities(ask, q, top, bottom):
    counts = {"numerator": top, "denominator": bottom, "probability": top / bottom}
    assert ask(PATH, q=q)["answer"] == {
        "rows": 14,
        "cases": 14,
        "missing": "drop",
        "left_out": 0,
        **counts,
    }
    held = ask_source(from_rows(row | {"id": int(row["id"])} for row in read_rows("customers")), q)
    assert (held.numerator, held.denominator) == (top, bottom)


@pytest.mark.parametrize(("q", "bits"), BITS)
def test_entropies(ask, q, bits):
    assert ask(PATH, q=q)["answer"]["bits"] == pytest.approx(bits, abs=1e-10)


def test_a_condition_that_no_row_meets_is_undefined(ask):
    result = ask(PATH, q="buys_computer=yes | income=low, student=no")
    assert (result["answer"]["probability"], result["outcome"]) == (None, "undefined")


def test_an_unseen_value_gives_zero_and_a_suggestion(ask):
    result = ask(PATH, q="income=hgh")
    assert result["answer"]["probability"] == 0
    assert "“high”" in result["notices"][0]


@pytest.mark.parametrize(
    ("q", "words"),
    [
        ("incme=high", "“income”"),
        ("H(studnt)", "“student”"),
        ("age>30", "holds text"),
        ("id=abc", "holds numbers"),
        ("id>1e999", "out of range"),
        ("id=nan", "not a number"),
        ("id=`age`", "cannot be compared"),
        ("|age|>2", "holds text, not numbers"),
        ("| student=yes", "only a condition"),
        ("income=", "ends too soon"),
        ("id=1," * 500 + "id=1", "too long"),
    ],
)
def test_bad_questions(refused, q, words):
    assert words in refused(PATH, q=q)["q"]


@pytest.mark.parametrize(
    "q", ["id in (" + "1," * 990 + "1)", "age in (" + ",".join(map(str, range(520))) + ")"]
)
def test_the_longest_questions_are_answered(ask, q):
    assert ask(PATH, q=q)["answer"]["denominator"] == 14


def test_ranking_leaves_out_the_identifier(ask):
    result = ask(f"{PATH}/information", target="buys_computer")
    assert result["answer"]["columns"] == ["age", "student", "credit_rating", "income"]
    assert "“id”" in result["notices"][0]


def test_cross_table(ask):
    answer = ask(f"{PATH}/cross", down="age", across="buys_computer", cells="row")["answer"]
    assert answer["down"] == ["<=30", "31..40", ">40"]
    assert answer["counts"] == [[3, 2], [0, 4], [2, 3]]
    assert answer["cells"] == [[0.6, 0.4], [0, 1], [0.4, 0.6]]


def test_rows_sort_in_category_order_and_page(ask):
    query = {"where": "buys_computer=no", "sort": "income", "order": "desc", "size": 3}
    pages = [ask(f"{PATH}/rows", **query, page=page)["answer"]["data"] for page in (1, 99)]
    assert [[row[0] for row in page] for page in pages] == [[1, 2, 8], [14, 6]]


def test_picked_values_write_the_question(client):
    query = {"q": "", "built_q": "", "pick_0_4": "buys_computer=yes", "pick_1_0": "age=<=30"}
    location = client.get(PATH, query_string=query).location
    assert parse_qs(urlsplit(location).query) == {"q": ["buys_computer=yes | age=<=30"]}
    page = client.get(location).text
    assert '<option value="age=<=30" selected>' in html.unescape(page)
    assert page.count("class=hit") == 2


def test_picking_keeps_text_that_the_picker_cannot_read(client):
    query = {"q": "x", "built_q": "", "pick_0_4": "buys_computer=yes"}
    location = client.get(PATH, query_string=query).location
    assert parse_qs(urlsplit(location).query) == {"q": ["x, buys_computer=yes"]}


def test_chi_square_of_age_and_buying(ask):
    answer = ask(f"{PATH}/chi-square", down="age", across="buys_computer")["answer"]
    assert [answer[key] for key in ("chi_square", "df", "p")] == pytest.approx(
        [3.5466666667, 2, 0.1697661574], abs=1e-10
    )


def test_naive_bayes_for_a_young_student(ask):
    case = "age<=30, income=medium, student=yes, credit_rating=fair"
    answer = ask(f"{PATH}/naive-bayes", target="buys_computer", case=case)["answer"]
    assert (answer["classes"], answer["prediction"]) == (["no", "yes"], "yes")
    assert answer["scores"] == pytest.approx([0.0068571429, 0.0282186949], abs=1e-10)


def test_bayes_rule_reverses_a_question(ask):
    answer = ask(f"{PATH}/bayes", q="student=yes | buys_computer=yes")["answer"]
    assert (answer["likelihood"], answer["probability"]) == (6 / 9, 6 / 7)


def test_the_textbook_tree(ask):
    answer = ask(f"{PATH}/tree", target="buys_computer")["answer"]
    splits = [node["column"] for node in answer["nodes"][:4]]
    assert (splits, answer["correct"]) == (["age", "student", None, "credit_rating"], 14)
    assert answer["nodes"][0]["gain"] == pytest.approx(0.2467498198, abs=1e-10)


def test_the_csv_holds_every_matching_row(client):
    lines = client.get(f"{PATH}/rows.csv?where=student%3Dyes&size=2").text.splitlines()
    assert len(lines) == 1 + 7


def test_settings_follow_the_reader_across_the_tabs(client):
    page = client.get(PATH, query_string={"q": "age>40", "where": "student=yes"}).text
    tabs = re.findall(r'href="([^"]*)"', re.search(r'class="tabs".*?</nav>', page, re.DOTALL)[0])
    assert len(tabs) >= 12
    for tab in tabs:
        answer = client.get(html.unescape(tab).replace("?", ".json?")).json["answer"]
        assert (answer["rows"], answer["cases"]) == (14, 7)
    lesson = re.search(r'href="(/lessons/[^"]*table=customers&amp;where=student%3Dyes)"', page)
    assert client.get(html.unescape(lesson[1])).status_code == 200
