from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore.algebra.expressions import to_formula
from mathcore.formatting import latex, text
from mathcore.formatting.numbers import exact_text, round_number
from mathcore.grammar.expressions import parse_expression
from mathcore.numerics.floats import Tiny
from mathcore.reading import parse_number
from mathcore.worked import Formula, Table
from webapp.charts import Bars, Chart
from webapp.charts.output import chart_file, inline_svg
from webapp.render import html, mathml
from webapp.render.json_and_csv import csv_text

AWKWARD = r"<b>$x_1$ & \end{document} 50% @0@ fill: #0072b2"


@pytest.mark.parametrize(
    ("number", "digits", "expected"),
    [
        (0.5904000000000001, 6, "0.5904"),
        (0.99999999, 6, "1.00000"),
        (-1234567.891, 3, "−1234568"),
        (1.381373e-18, 3, "1.38 × 10⁻¹⁸"),
        (2.5e20, 6, "2.5 × 10²⁰"),
        (-0.0, 6, "0"),
        (float("-inf"), 6, "−∞"),
        (Fraction(-6, 7), 6, "−6/7"),
        (Fraction(2000001, 2), 6, "1000000.5"),
        (Fraction(1, 3001), 3, "0.000333"),
        (Tiny(-1000), 4, "5.076 × 10⁻⁴³⁵"),
    ],
)
def test_rounding(number, digits, expected):
    assert str(round_number(number, digits)) == expected


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(1, 17))
def test_a_shown_number_is_right_to_its_digits(number, digits):
    result = round_number(number, digits)
    value = Fraction(f"{'-' * result.negative}{result.digits}e{result.exponent or 0}")
    error = abs(value - Fraction(repr(number)))
    assert error <= abs(Fraction(repr(number))) * Fraction(6, 10**digits)


@given(st.fractions(-(10**20), 10**20, max_denominator=10**20))
def test_a_number_in_full_reads_back(number):
    assert parse_number(exact_text(number), "x") == number


def test_negative_numbers_get_brackets_only_where_needed():
    formula = Formula("$a - $a + ${a}^2", a=-3)
    assert latex.math_mode(formula, 6).replace("{", "").replace("}", "") == (
        r"-3 - \left(-3\right) + \left(-3\right)^2"
    )


@pytest.mark.parametrize(
    ("typed", "plain"), [("(x+1)/(x-1)", "(x + 1)/(x - 1)"), ("2^(x-1) / 3", "(2^(x - 1))/3")]
)
def test_a_formula_on_one_line_keeps_its_grouping(typed, plain):
    assert text.plain_text(to_formula(parse_expression(typed, "f", "")), 6) == plain


def test_users_text_stays_text_in_formulas_and_prose():
    markup = mathml.inline(Formula("P($name)", name=AWKWARD), 6)
    assert ElementTree.fromstring(markup).find(".//mtext").text.replace("\u00a0", " ") == AWKWARD
    assert (
        ElementTree.fromstring(f"<p>{html.html_sentence('$a', {'a': AWKWARD}, 6)}</p>").text
        == AWKWARD
    )
    escaped = latex.text_mode(AWKWARD, 6)
    assert r"\end{document}" not in escaped
    assert all(f"\\{mark}" in escaped for mark in "$&%_#")


def test_users_text_stays_text_in_charts():
    chart = Chart(
        name="bars",
        title=AWKWARD,
        description="",
        data=Table([], []),
        marks=[Bars([0], [1], label=AWKWARD)],
        x_label=AWKWARD,
        y_label="",
        wide=True,
    )
    for svg in (f"<svg>{inline_svg(chart)[0]}</svg>", chart_file(chart, "svg")):
        assert AWKWARD in ElementTree.fromstring(svg).itertext()
    assert chart_file(chart, "png").startswith(b"\x89PNG")


def test_no_csv_cell_runs_as_a_formula():
    table = Table(["=1+1"], [["@SUM(A1)"], [" -2+3"], [-2.5], ["<=30"]])
    assert csv_text(table).splitlines() == ["'=1+1", "'@SUM(A1)", "' -2+3", "-2.5", "<=30"]
