"""What is printed as a calculation gives, on a calculator, what is printed as its result."""

import json
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore.formatting.latex import math_mode
from mathcore.formatting.report import FormattedStep
from mathcore.formatting.text import plain_text
from mathcore.formatting.totals import with_marked_totals
from mathcore.linalg import Matrix
from mathcore.worked import Formula, Step, Table
from tests.support.printed import example_addresses, from_html, from_latex, from_text, sums
from webapp.render import mathml

HALF = 0.5 + 1e-9
OFFSET = "1000000.12 1000000.35 1000000.41 1000000.77 1000000.9"
AWKWARD = [
    ("/lessons/spread", f"values={OFFSET}"),
    ("/lessons/spread", "values=1e-9 1.0000001e-9 1.0000003e-9"),
    ("/distributions/normal", "mu=123456789.123&sigma=0.007&event=X<123456789.13"),
    ("/distributions/normal", "mu=0&sigma=1&event=1<X<1.000001"),
    ("/distributions/uniform", "low=1000000.1&high=1000000.4&event=X<1000000.2"),
    ("/distributions/geometric", "p=1/3000001&event=X>1000000"),
    ("/matrix/det", "a=1.0000001 1;1 1.0000003"),
    ("/regression", "data=x,y\n1,9000.011\n2,9000.019\n3,9000.032\n4,9000.04&formula=y~x"),
]


def spellings(formula, digits):
    yield "text", from_text(plain_text(formula, digits))
    yield "latex", from_latex(math_mode(formula, digits))
    yield "html", from_html(mathml.display(formula, digits))


@pytest.fixture(scope="module")
def formulas(app):
    """All that the examples' pages and the awkward ones typeset."""
    found, adding_up = {}, mathml.adding_up

    def noted(formula, digits):
        found[math_mode(formula, 17)] = formula
        return adding_up(formula, digits)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mathml, "adding_up", noted)
        for path, query in [*example_addresses(), *AWKWARD]:
            # A query that no other test asks, so that no cached reply serves it.
            query = re.sub(r"digits=\d+", "", query) + "&digits=13"
            assert app.test_client().get(path, query_string=query).status_code == 200, query
    return [formula for latex, formula in found.items() if re.search(r"=|\\approx", latex)]


@pytest.mark.parametrize("digits", [1, 3, 6, 11, 17])
def test_every_lesson_s_arithmetic(formulas, digits):
    checked = {"text": 0, "latex": 0, "html": 0}
    wrong = []
    for formula in formulas:
        for format_, spelt in spellings(formula, digits):
            for equation, sign, error in sums(spelt):
                if digits > 15 and "Φ" in equation:
                    continue  # which no calculator has to so many digits
                checked[format_] += sign == "="
                if error > HALF and (sign == "=" or (digits <= 6 and error > 1)):
                    wrong.append((format_, equation, error))
    assert not wrong, "\n".join(map(str, wrong))
    assert min(checked.values()) > 300, checked


@given(
    st.floats(-1e9, 1e9).filter(lambda offset: abs(offset) > 1e-9),
    st.floats(1e-3, 10),
    st.floats(1e-7, 1e3),
    st.integers(1, 17),
)
def test_a_small_gap_between_large_numbers(offset, gap, scale, digits):
    a = offset + gap
    latex = r"\frac{$a - $b}{$s} = ($a - $b) / $s = $z"
    formula = Formula(latex, a=a, b=offset, s=scale, z=(a - offset) / scale)
    for _, spelt in spellings(formula, digits):
        found = list(sums(spelt))
        assert len(found) == 2
        for _, sign, error in found:
            assert error <= HALF or (sign == "≈" and (digits > 3 or error < 1)), spelt


@pytest.mark.parametrize(
    ("latex", "values", "digits", "expected"),
    [
        (
            "$a - $b = $c",
            (394107.35, 394050.46643, 56.88357),
            6,
            "394107.35 - 394050.4664 = 56.8836",
        ),
        ("$a + $b = $c", (1 / 3, 1 / 7, 10 / 21), 6, "0.333333 + 0.142857 = 0.476190"),
        ("$a + $b = $c", (0.1, 0.2, 0.1 + 0.2), 17, "0.1 + 0.2 ≈ 0.30000000000000004"),
        ("$a / $b = $c", (1, Fraction(2, 3), 1.5), 6, "1 / (2/3) = 1.5"),
        ("$a / $b = $c", (1, 2e-5, 50000), 6, "1 / (2 × 10⁻⁵) = 50000"),
        (r"$a \cdot $b = $c", (0, 3, 1), 6, "0 · 3 = 1"),
        ("$a - $b = $c", (float("inf"), 1.5, float("inf")), 6, "∞ - 1.5 = ∞"),
    ],
)
def test_operands_get_only_the_digits_that_they_need(latex, values, digits, expected):
    assert plain_text(Formula(latex, **dict(zip("abc", values, strict=True))), digits) == expected


def test_a_result_keeps_its_digits_where_it_is_also_an_operand():
    formula = Formula(r"m = $m \qquad $m - 1 = $gap", m=1.00012345678, gap=0.00012345678)
    assert plain_text(formula, 3).split() == [
        "m",
        "=",
        "1.00",
        "1.000123",
        "-",
        "1",
        "=",
        "0.000123",
    ]


@pytest.mark.parametrize("digits", [2, 6, 10])
@pytest.mark.parametrize("seed", range(5))
def test_a_product_of_matrices_that_nearly_cancels(seed, digits):
    slopes = np.random.default_rng(seed).uniform(1, 9, 2)
    x, b = np.array([[1.0, 2024], [1, 2025]]), np.array([np.sqrt(slopes) - 2024 * slopes, slopes])
    formula = Formula(r"$x \, $b = $y", x=Matrix(x), b=Matrix(b), y=Matrix(x @ b))
    text = plain_text(formula, digits).replace("−", "-")
    x, b, y = (
        np.array([row.split(", ") for row in matrix.split("; ")])
        for matrix in re.findall(r"\[(.*?)\]", text)
    )
    exact = np.vectorize(Fraction, otypes=[object])
    for value, printed in zip((exact(x) @ exact(b)).flat, y.flat, strict=True):
        assert round(value, len(printed.partition(".")[2])) == Fraction(printed), text


@pytest.mark.parametrize("digits", [2, 3, 6])
@pytest.mark.parametrize("seed", range(20))
def test_a_total_is_marked_just_when_the_printed_cells_miss_it(seed, digits):
    cells = np.random.default_rng(seed).uniform(-3, 9, 6)
    table = Table(["x"], [[cell] for cell in cells], [cells.sum()])
    (total,) = with_marked_totals(table, digits).total
    printed = plain_text(total, digits).replace("−", "-")
    number = printed.removeprefix("≈ ")
    added = sum(Fraction(plain_text(cell, digits).replace("−", "-")) for cell in cells)
    miss = abs(added - Fraction(number)) * 10 ** len(number.partition(".")[2])
    assert (number != printed) == (miss > HALF)


@pytest.mark.parametrize(
    ("cells", "total"),
    [([1.26, 2.26], 1.76), ([1.26, "⋮"], 9.52), ([1.26, float("inf")], float("inf")), ([], 0)],
)
def test_what_is_no_sum_of_the_cells_is_not_marked(cells, total):
    assert with_marked_totals(Table(["x"], [[cell] for cell in cells], [total]), 2).total == [total]


def test_every_format_for_reading_marks_a_total_and_no_format_for_programs_does(client):
    # The deviations print as −1.33, −0.333 and 1.67, which is 0.007 too much.
    query = {"data": "1.0001 2.0001 4.0003", "digits": 3}
    page, tex, data = (
        client.get(f"/lessons/describe{suffix}", query_string=query).text
        for suffix in ("", ".tex", ".json")
    )
    assert re.search(r"<tfoot>.*>≈ 0<", page)
    assert re.search(r"Sum & \S*\\approx\S* 0 &", tex)
    assert "≈ 0" not in str(json.loads(data))
    table = Table(["x"], [[1.26], [2.26]], [3.52])
    step = FormattedStep(Step("Add", "", table=table), 2)
    assert step.table.total == ["≈ 3.5"]
    assert "≈ 3.5" in str(step)
    assert "≈ 3.5" in step._repr_markdown_()
