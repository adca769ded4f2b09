"""The correlation page, and where it leads."""

import html
import re

import pytest

PATH = "/lessons/correlation"


@pytest.mark.parametrize(
    "text",
    ["x,y\n1,2\n2,1\n3,4\n4,3\n5,5", "x: 1 2 3 4 5\ny: 2 1 4 3 5", "1\t2\n2\t1\n3\t4\n4\t3\n5\t5"],
)
def test_two_lists_down_or_across(client, text):
    assert client.get(f"{PATH}.json", query_string={"data": text}).json["answer"][
        "r"
    ] == pytest.approx(0.8)


def test_the_line_is_fitted_to_the_same_rows(client):
    query = {"data": "arm span,height\n1,2\n2,4\n3,6.5\n4,8\n9,0", "where": "height > 0"}
    page = client.get(PATH, query_string=query).text
    link = html.unescape(re.search(r'href="/regression(\?[^"]+)">Fit a line', page)[1])
    assert client.get(f"/regression.json{link}").json["answer"]["n"] == 4


def test_the_short_cut_for_ranks_is_a_convention(client):
    query = {"data": "x,y\n1,1\n1,2\n1,4\n4,3\n5,5", "method": "spearman", "mine": "0.7"}
    assert client.get(f"{PATH}.json", query_string=query).json["verdict"]["correct"]


@pytest.mark.parametrize(
    ("y", "alternative", "words"),
    [
        ("1 2 4 3 5 6", "two-sided", "Where x is higher, y tends to be higher"),
        ("6 5 3 4 2 1", "less", "Where x is higher, y tends to be lower"),
        ("6 5 3 4 2 1", "greater", "do not show that y tends to be higher"),
        ("3 6 1 5 2 4", "two-sided", "do not show that y tends to be either higher or lower"),
    ],
)
def test_a_direction_is_claimed_only_if_the_test_supports_it(client, y, alternative, words):
    query = {"data": f"x: 1 2 3 4 5 6\ny: {y}", "alternative": alternative}
    assert words in re.sub("<.*?>", "", client.get(PATH, query_string=query).text)


def test_sums_with_a_bare_sigma_are_left_out(client):
    query = {"data": "X\tY\n1\t4\n2\t6\n3\t5\n4\t9\nΣ=10\tΣ=24"}
    found = client.get(f"{PATH}.json", query_string=query).json["answer"]
    assert (found["n"], found["r"]) == (4, pytest.approx(7 / 70**0.5))
