import math
import random
from fractions import Fraction

import mpmath
import pytest
from numpy.testing import assert_allclose

from mathcore import AmbiguityError, InputError
from mathcore.algebra.exact import parse_exact_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(77-32)*5/9", 25),
        ("1-0.95", "1/20"),
        ("1 - 5%", "19/20"),
        ("5% of 200", 10),
        ("8^(1/3)", 2),
        ("sqrt(4/9)", "2/3"),
        ("∛-27", -3),
        ("1.5×10⁻³", "3/2000"),
        ("1.5 x 10^-3", "3/2000"),
        ("1.5x10^-3", "3/2000"),
        ("1½", "3/2"),
        ("1 1/2", "3/2"),
        ("52!/(5!47!)", math.comb(52, 5)),
        ("1000!/998!", 999_000),
        ("3²", 9),
        ("0,5*3", "3/2"),
        ("$1,200/12", 100),
        ("1,200*0.5", 600),
        ("sin 30°", "1/2"),
        ("sin(pi)", 0),
        ("√2^2", 2),
        ("log₂8", 3),
        ("log3(9)", 2),
        (r"\frac{1}{4}", "1/4"),
        ("(-1)^9007199254740993", -1),
    ],
)
def test_rational_values_are_exact(text, value):
    assert parse_exact_number(text, "x") == Fraction(value)


@pytest.mark.parametrize(
    "text",
    [
        *("1/0", "sqrt(-1)", "ln 0", "(-8)^(1/3)", "tan(pi/2)", "1/sin(pi)", "asin(2)", "0^-1"),
        *("10^10^10", "e^-1000", "1e999999999", "99999!", "5!!", "2.5!", "log(8,2)", "77°"),
        *("2 3", "1/3 1/3", "5 kg", "2x", "1e", "1e -6", "1e^-6", "(1,2)", "1:2", "pie", ""),
    ],
)
def test_what_has_no_value_is_refused(text):
    with pytest.raises(InputError) as caught:
        parse_exact_number(text, "x")
    assert caught.value.field == "x"


@pytest.mark.parametrize(
    ("text", "values"), [("6/2(1+2)", [9, 1]), ("1,200*3", [3600, Fraction("3.6")])]
)
def test_two_readings_are_offered(text, values):
    with pytest.raises(AmbiguityError) as caught:
        parse_exact_number(text, "x")
    assert [parse_exact_number(each.changes["x"], "x") for each in caught.value.choices] == values


def random_arithmetic(draw, depth):
    if not depth:
        number = f"{draw.uniform(0.1, 9):.3f}"
        return draw.choice([(number, mpmath.mpf(number)), ("pi", +mpmath.pi), ("e", +mpmath.e)])
    (a, x), (b, y) = random_arithmetic(draw, depth - 1), random_arithmetic(draw, 0)
    name = draw.choice(["sin", "cos", "tan", "atan", "tanh"])
    return draw.choice(
        [
            (f"({a} + {b})", x + y),
            (f"({a} / {b})", x / y),
            (f"(abs({a}) ^ {b})", abs(x) ** y),
            (f"ln(1 + abs({a}))", mpmath.log1p(abs(x))),
            (f"asin(1/(2 + abs({a})))", mpmath.asin(1 / (2 + abs(x)))),
            (f"acos(-1/(2 + abs({a})))", mpmath.acos(-1 / (2 + abs(x)))),
            (f"{name}({a} + 1)", getattr(mpmath, name)(x + 1)),
        ]
    )


def test_irrational_values_are_the_nearest_float():
    draw = random.Random(1)
    with mpmath.workdps(200):
        for _ in range(200):
            text, value = random_arithmetic(draw, 3)
            assert float(parse_exact_number(text, "x")) == float(value), text


def calculated(ask, expression, a="1"):
    return ask("/matrix/calculator", a=a, expr=expression)


def test_the_calculator_keeps_every_digit_of_a_large_power(ask):
    with mpmath.workdps(300):
        n = mpmath.mpf(10) ** 15
        wanted = {
            "(1+1/10^15)^(10^15)": (1 + 1 / n) ** n,
            "(1+1/10^100)^(10^100)": mpmath.e,
            "(1+pi/10^15)^(10^15)": (1 + mpmath.pi / n) ** n,
            "(1+det(A)/10^15)^(10^15)": (1 + 1 / n) ** n,
            "(-A)^9007199254740993": -1,
            "sin(10^22+1)": mpmath.sin(10**22 + 1),
        }
        entries = [[float((1 + k / n) ** n) for k in (1, 2)]]
    for text, value in wanted.items():
        assert calculated(ask, text)["answer"]["result"] == float(value), text
    assert calculated(ask, "(1+A/10^15).^(10^15)", "1 2")["answer"]["result"] == entries


def test_a_large_matrix_power_keeps_its_digits(ask):
    with mpmath.workdps(60):
        wanted = (mpmath.matrix([[3, -4], [4, 3]]) / 5) ** 999_999
    result = calculated(ask, "A^999999", "0.6 -0.8; 0.8 0.6")["answer"]["result"]
    assert_allclose(result, [list(map(float, row)) for row in wanted.tolist()], rtol=3e-16)
    assert calculated(ask, "A^1000000", "1/3 8/9; 1 -1/3")["answer"]["result"] == [[1, 0], [0, 1]]


def test_a_rounded_base_takes_no_huge_power(ask):
    assert calculated(ask, "(norm(A)/sqrt(2))^(10^15)", "1 1")["outcome"] == "undefined"
