"""Numbers that stand together are told apart, and are written in one way."""

import html
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mathcore.formatting import markdown
from mathcore.formatting.latex import math_mode
from mathcore.formatting.text import plain_sentence, plain_text
from mathcore.linalg import Matrix
from mathcore.worked import Formula
from tests.support.printed import from_latex, sums
from webapp.lessons.latex_document import paragraph_template
from webapp.render.html import html_sentence

TESTS = "/lessons/hypothesis-tests"
PAIRED = "before,after\n142.5,138\n151,149.5\n133,135\n160.2,151\n148,141\n155,150"
LARGE = {"test": "one-mean", "mean": "100000.37", "sd": "0.9", "n": "25", "null": "100000"}


def words(client, path, **query):
    page = client.get(path, query_string=query)
    assert page.status_code == 200
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.text)).split())


@given(st.floats(1, 1e9), st.floats(-10, -1), st.integers(6, 12))
def test_every_format_keeps_the_gap_between_two_numbers(low, power, digits):
    high = low * (1 + 10**power)
    ends = {"a": low, "b": high}
    writers = plain_sentence, html_sentence, markdown.sentence, paragraph_template
    texts = [write("$a to $b", ends, digits) for write in writers]
    for value in ([low, high], Formula("$a < $b", **ends)):
        texts += [plain_text(value, digits), math_mode(value, digits)]
    for text in texts:
        a, b = map(Fraction, re.findall(r"[\d.]+", text))
        assert float(b - a) == pytest.approx(high - low, rel=0.11), text


@pytest.mark.parametrize(
    ("numbers", "digits", "expected"),
    [
        ([1 / 3, 2 / 3], 6, "0.333333, 0.666667"),
        ([1 / 3, 1 - 2 / 3], 6, "0.333333, 0.333333"),
        ([100000.37, 0.1073741824], 6, "100000.37, 0.107374"),
        ([12.345], 3, "12.3"),
        ([float("-inf"), 0, 5e-324, 10**400], 6, "−∞, 0, 5 × 10⁻³²⁴, 1 × 10⁴⁰⁰"),
    ],
)
def test_other_numbers_keep_the_digits_asked_for(numbers, digits, expected):
    assert plain_text(numbers, digits) == expected


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize("query", [{"test": "paired", "data": PAIRED}, LARGE])
def test_an_interval_adds_up_as_printed(ask, query, alternative):
    result = ask(TESTS, **query, alternative=alternative)
    errors = [error for *_, error in sums(from_latex(result["steps"][-1]["latex"]))]
    assert len(errors) == 1 + (alternative == "two-sided")
    assert max(errors) <= 0.5


def test_a_large_mean_with_a_small_spread(client):
    low, high = stats.t.interval(0.95, 24, 100000.37, 0.18)
    page = words(client, TESTS, **LARGE)
    assert "mean is 100000.37 (n = 25)" in page
    assert f"= {low:.3f} to {high:.3f}" in page


def test_quantiles_of_a_narrow_distribution(client):
    page = words(client, "/distributions/normal", mu=1250000, sigma=0.02, probs="0.025, 0.975")
    low, high = stats.norm.ppf([0.025, 0.975], 1250000, 0.02)
    assert f"0.025 {low:.4f} 0.975 {high:.4f}" in page
    assert "1250000 to 1250000" not in page


@pytest.mark.parametrize(
    ("path", "query", "label"),
    [
        ("describe", {"values": "100000.1 100000.2 100000.4"}, "Mean"),
        ("spread", {"values": "100000.1 100000.2 100000.4"}, "Mean"),
        ("correlation", {"data": "x,y\n100000.1,1\n100000.2,5\n100000.4,4"}, "x from its mean,"),
    ],
)
def test_a_mean_lies_among_its_values(client, path, query, label):
    assert f"{label} 100000.23" in words(client, f"/lessons/{path}", **query)


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("2/293 1/2", "[2/293, 1/2]"),
        ("2/293 24475/5861", "[0.00682594, 4.17591]"),
        ("1/3 1/2800", "[1/3, 1/2800]"),
        ("301/150 2.07", "[2.00667, 2.07]"),
        ("1/4 1/2", "[0.25, 0.5]"),
    ],
)
def test_a_matrix_is_all_fractions_or_all_decimals(entries, expected):
    row = np.array([[Fraction(each) for each in entries.split()]])
    assert plain_text(Matrix(row, exact=True), 6) == expected


def test_centres_of_decimal_data_are_decimals_and_stay_exact(client, ask):
    query = {"points": "13.1 1\n13.2 1\n13.4 2\n90 9\n91 9", "k": 2}
    page = words(client, "/lessons/k-means", **query)
    assert ("13.2333 1.33333" in page, "397/30" in page) == (True, False)
    assert "397/30" in str(ask("/lessons/k-means", **query)["exact"])
