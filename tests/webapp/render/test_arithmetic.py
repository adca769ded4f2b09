"""What is printed as a calculation gives, on a calculator, what is printed as its result."""

import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore.formatting.latex import math_mode
from mathcore.formatting.text import plain_text
from mathcore.linalg import Matrix
from mathcore.worked import Formula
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
