"""A builder's control changes only the part of the text that it stands for."""

import html
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

DATA = "y,a,b,g\n1,2,3,p\n3,1,4,q\n4,7,1,p\n9,3,5,q\n2,2,9,p\n6,5,2,q\n5,8,6,p\n8,9,7,q"
Y, A, B, G = "pick_response", "pick_1", "pick_2", "pick_3"


def touched(client, path, key, text, changes, retyped=None, **query):
    """The text after the whole builder is sent with these changes, as it is without JavaScript."""
    page = client.get(path, query_string=query | {key: text}).text
    builder = page.partition(f'id="built_{key}"')[2].partition("</details>")[0]
    boxes = re.findall(r'<input [^>]*?name="(\w+)"[^>]*? value="(.*?)"', builder)
    lists = re.findall(r'(?s)<select [^>]*?name="(\w+)".*?value="([^"]*)" selected', builder)
    sent = {name: html.unescape(value) for name, value in boxes + lists}
    assert changes.keys() <= sent.keys()
    moved = client.get(path, query_string=query | sent | changes | {key: retyped or text})
    return parse_qs(urlsplit(moved.location).query)[key][0]


@pytest.mark.parametrize(
    ("formula", "changes", "wanted"),
    [
        ("sqrt(y) ~ sqrt(a)", {}, "sqrt(y) ~ sqrt(a)"),
        ("sqrt(y) ~ sqrt(a)", {B: "b"}, "sqrt(y) ~ sqrt(a) + b"),
        ("sqrt(y) ~ sqrt(a)", {"pick_intercept": "no"}, "sqrt(y) ~ 0 + sqrt(a)"),
        ("sqrt(y) ~ sqrt(a)", {Y: "log(y)"}, "log(y) ~ sqrt(a)"),
        ("sqrt(y) ~ sqrt(a) + b", {A: "log(a)"}, "sqrt(y) ~ log(a) + b"),
        ("y ~ a*b", {G: "g"}, "y ~ a*b + g"),
        ("y ~ a*b", {A: "log(a)"}, "y ~ log(a) + b + log(a):b"),
        ("y ~ a*b + g", {A: ""}, "y ~ b + g"),
        ("y ~ a*b + g", {"pick_pairs": "no"}, "y ~ a + b + g"),
        ("y ~ a*b + g", {"pick_pairs": "yes"}, "y ~ a*b + g + a:g + b:g"),
        ("y ~ poly(a, 4) - 1", {B: "b"}, "y ~ poly(a, 4) - 1 + b"),
        ("y ~ I(a/b) + b + C(g, ref=q)", {B: ""}, "y ~ I(a/b) + C(g, ref=q)"),
        ("y ~ a + exp(b)", {Y: "a"}, "a ~ exp(b)"),
        ("y ~ .", {B: ""}, "y ~ a + g"),
        ("y ~ 1", {A: "a + I(a^2)"}, "y ~ a + I(a^2)"),
        ("y ~ a", {A: ""}, "y ~ 1"),
        ("y ~ sqrt(aa)", {B: "b"}, "y ~ sqrt(aa) + b"),
    ],
)
def test_a_column_picker(client, formula, changes, wanted):
    assert touched(client, "/regression", "formula", formula, changes, data=DATA) == wanted


@pytest.mark.parametrize(("changes", "added"), [({}, ""), ({G: "g"}, " + g")])
def test_pickers_drawn_for_an_older_formula_do_not_undo_the_typing(client, changes, added):
    found = touched(client, "/regression", "formula", "y ~ a", changes, "y ~ sqrt(b)", data=DATA)
    assert found == "y ~ sqrt(b)" + added


@pytest.mark.parametrize(
    ("event", "changes", "wanted"),
    [
        ("X > sqrt(2)", {"event_shape": "X <= {a}"}, "X <= sqrt(2)"),
        ("μ - σ < X < 1/3", {"event_b": "2"}, "μ - σ < X < 2"),
        ("X > 2 | X > 1", {"event_a": "3"}, "X > 3 | X > 1"),
        ("P(X > 2 given X > 1)", {"event_shape": "X < {a}"}, "X < 2 | X > 1"),
        ("|X| > 2", {"event_b": "3"}, "X < -2 or X > 3"),
        ("X < 0 or 1 < X < 2", {"event_a": "5"}, "X < 0 or 1 < X < 2"),
    ],
)
def test_the_event_builder(client, event, changes, wanted):
    assert touched(client, "/distributions/normal", "event", event, changes) == wanted


@pytest.mark.parametrize(
    ("question", "changes", "wanted"),
    [
        ("income!=low", {"pick_1_2": "student=yes"}, "income!=low | student=yes"),
        ("income!=low, student=no", {"pick_0_1": "income=high"}, "income=high, student=no"),
        (
            "income=low or student=no",
            {"pick_0_4": "buys_computer=yes"},
            "(income=low or student=no), buys_computer=yes",
        ),
        ("student=no | income in (low, high)", {"pick_1_1": ""}, "student=no"),
        ("| student=no", {"pick_0_1": "income=low"}, "income=low | student=no"),
        ("incme=low | age=1", {"pick_0_2": "student=no"}, "incme=low, student=no | age=1"),
        ("H(income)", {"pick_1_2": "yes"}, "H(income | student)"),
        ("H(income | age)", {"pick_0_2": "yes", "pick_1_0": ""}, "H(income, student)"),
        ("H(income|age)", {"pick_0_1": ""}, "H(income|age)"),
        (
            "I(income; age | student)",
            {"pick_1_4": "yes"},
            "I(income; age, buys_computer | student)",
        ),
        ("H(inco", {"pick_1_2": "yes"}, "H(inco"),
    ],
)
def test_the_value_picker(client, question, changes, wanted):
    assert touched(client, "/tables/customers", "q", question, changes) == wanted


@pytest.mark.parametrize(
    ("drawn", "changes", "retyped"),
    [
        ("student=no", {"pick_0_1": "income=low"}, "H(age)"),
        ("student=no", {"pick_0_2": ""}, "I(student; age)"),
        ("H(age)", {"pick_0_1": "yes"}, "income=low"),
    ],
)
def test_lists_drawn_for_another_kind_of_question_leave_it_alone(client, drawn, changes, retyped):
    assert touched(client, "/tables/customers", "q", drawn, changes, retyped) == retyped


def test_a_filter_keeps_what_follows_a_bar(client):
    typed, picked = "income=low | income=high", {"pick_0_2": "student=no"}
    assert (
        touched(client, "/tables/customers/rows", "where", typed, picked) == f"{typed}, student=no"
    )


def test_going_back_to_a_test_with_a_newer_table_recalls_all_but_the_old_columns(client):
    left = {"test": "one-mean", "source": "data", "data": "p\n1\n2", "columns": "p", "null": "7"}
    query = {"test": "one-mean", "was_test": "anova", "data": DATA, "recall": urlencode(left)}
    moved = client.get("/lessons/hypothesis-tests", query_string=query).location
    kept = parse_qs(urlsplit(moved).query)
    assert (kept["data"], kept["null"], "columns" in kept) == ([DATA], ["7"], False)
