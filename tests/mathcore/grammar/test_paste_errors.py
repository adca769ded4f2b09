"""Mathematics as it arrives from a book or a PDF."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.special import lambertw

from mathcore import AmbiguityError
from mathcore.algebra.exact import parse_exact_number

A, B = np.array([[1, 2], [3, 5]]), np.array([[0, 1], [4, 2]])
CALCULATOR, MATRICES = "/matrix/calculator", {"a": "1 2; 3 5", "b": "0 1; 4 2"}
WELLS = "(x^2-1)^2 + (y^2-4)^2"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0·35", "0.35"),
        ("1·05", "1.05"),
        ("0·5·0·3", "0.15"),
        ("2·3·4", "24"),
        ("2 · 5", "10"),
        ("3·10^2", "300"),
        ("2.5 × 10−3", "0.0025"),
        ("2,5·10-3", "0.0025"),
        ("2.5 x 10-3", "0.0025"),
        ("2.5 × 10 − 3", "22"),
        ("2*10-3", "17"),
        ("2 × 100", "200"),
    ],
)
def test_one_reading(text, value):
    assert parse_exact_number(text, "x") == Fraction(value)


@pytest.mark.parametrize(
    ("text", "values"),
    [("2·5", ["2.5", "10"]), ("2.5 × 103", ["2500", "257.5"]), ("2×10-3", ["0.002", "17"])],
)
def test_two_readings(text, values):
    with pytest.raises(AmbiguityError) as asked:
        parse_exact_number(text, "x")
    found = [parse_exact_number(choice.changes["x"], "x") for choice in asked.value.choices]
    assert found == list(map(Fraction, values))


def test_the_small_reading_of_a_comma_has_no_closing_zeros(choices):
    roots = choices("/lessons/newton-root", f="x - 25,000", start=1)
    assert {label: each["answer"]["root"] for label, each in roots.items()} == {
        "25000": 25000,
        "25": 25,
    }


def test_a_lowered_power_of_e(choices):
    roots = choices("/lessons/newton-root", f="e−x − x", start=1).values()
    assert [each["answer"]["root"] for each in roots] == pytest.approx([lambertw(1).real, np.e / 2])


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("A-1", [np.linalg.inv(A), A - 1]),
        ("(AB)−1", [np.linalg.inv(A @ B), A @ B - 1]),
        ("A2B", [A @ A @ B]),
        ("tA", [A.T]),
    ],
)
def test_lowered_marks_on_matrices(choices, text, readings):
    answers = choices(CALCULATOR, expr=text, **MATRICES).values()
    np.testing.assert_allclose([each["answer"]["result"] for each in answers], readings)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("A - 1", A - 1),
        ("det(A)-1", -2),
        ("AT", A.T),
        ("1/2A", A / 2),
        ("1/2(A+B)", (A + B) / 2),
        ("C = A + B", A + B),
        ("AB - BA =", A @ B - B @ A),
    ],
)
def test_the_calculator_reads_an_exercise(ask, text, value):
    np.testing.assert_allclose(ask(CALCULATOR, expr=text, **MATRICES)["answer"]["result"], value)


def test_a_function_of_each_entry_says_so(ask):
    assert "entry by entry" in ask(CALCULATOR, expr="exp(A)", **MATRICES)["notices"][0]


@pytest.mark.parametrize("text", ["min (x-2)^2", "minimise f(x) = (x-2)^2", "Min: (x-2)^2"])
def test_a_verb_before_the_function(ask, text):
    assert ask("/lessons/minimise", f=text, start=0)["answer"]["x"] == pytest.approx([2])


def test_a_start_goes_by_its_names(ask, choices):
    for start in ("y=-3, x=2", "y0=-3, x0=2"):
        assert ask("/lessons/minimise", f=WELLS, start=start)["answer"]["path"][0] == [2, -3]
    answers = choices("/lessons/minimise", f=f"f(y,x) = {WELLS}", start="-3, 2").values()
    assert [each["answer"]["path"][0] for each in answers] == [[2, -3], [-3, 2]]
    guess = ask("/lessons/conjugate-gradient", a="4 1; 1 3", b="1; 2", start="x2=5, x1=7")
    assert guess["answer"]["iterates"][0] == [7, 5]


@pytest.mark.parametrize("text", ["2 1 | 5\n1 3 | 10", "[2, 1 | 5; 1, 3 | 10]"])
def test_an_augmented_matrix(ask, choices, text):
    assert ask("/matrix/solve", a=text, b="")["answer"]["x"] == [1, 3]
    answers = choices("/matrix/solve", a=text, b="3; 4").values()
    assert [each["answer"]["x"] for each in answers] == [[1, 3], [1, 1]]
