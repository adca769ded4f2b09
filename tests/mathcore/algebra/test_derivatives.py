import random
from fractions import Fraction

import mpmath
import pytest

from mathcore.algebra.expressions import FUNCTIONS, to_formula
from mathcore.errors import InputError
from mathcore.formatting.text import plain_text
from mathcore.grammar.expressions import parse_expression
from mathcore.grammar.tree import Name, Number, Operation
from mathcore.optimise.function import Function

ORACLE = {name: getattr(mpmath, name, None) for name in FUNCTIONS} | {
    "abs": abs,
    "min": min,
    "max": max,
    "log2": lambda x: mpmath.log(x, 2),
}


def oracle(text):
    return eval(f"lambda x, y: {text.replace('^', '**')}", dict(ORACLE))


@pytest.mark.parametrize(
    ("text", "derivative"),
    [
        ("x^2 - 2", "2x"),
        ("x*x*x + x^3", "6x^2"),
        ("cos(x) - x", "-sin(x) - 1"),
        ("sqrt(x)", "1/(2sqrt(x))"),
        ("1/x", "-(1/x^2)"),
        ("(2x + 1)^5", "10(2x + 1)^4"),
        ("e^x", "e^x"),
        ("x*ln(x) - x", "ln(x)"),
        ("f(x) = x - x", "0"),
    ],
)
def test_derivatives_are_tidy(text, derivative):
    assert Function(text).gradient == [parse_expression(derivative, "", "")]


def check(text, point):
    function, exact = Function(f"{text} + x + y"), oracle(f"{text} + x + y")
    with mpmath.workdps(40):
        expected = [
            float(mpmath.diff(exact, point, orders))
            for orders in ((1, 0), (0, 1), (2, 0), (1, 1), (1, 1), (0, 2))
        ]
    found = function.gradient_tape(point) + function.hessian_tape(point)
    assert found == pytest.approx(expected, rel=1e-8, abs=1e-9), text


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_its_rule(name):
    check(f"{name}(x*y^2{', x^2' * (FUNCTIONS[name].nin - 1)})", [0.7, 0.6])


def test_random_expressions_agree_with_mpmath():
    draw = random.Random(1)
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / (2 + {}^2))", "sin({})", "(-{})"]
    forms += ["({}^3)", "(({}^2 + 1)^0.5)", "((2 + cos({}))^atan({}))", "sqrt(1 + {}^2)"]

    def tree(depth):
        if not depth:
            return draw.choice(["x", "y", "x", "y", "2", "0.5"])
        return draw.choice(forms).format(tree(depth - 1), tree(draw.randrange(depth)))

    for _ in range(80):
        check(tree(4), [draw.uniform(-1, 1), draw.uniform(-1, 1)])


def test_the_root_of_a_square_keeps_its_sign():
    assert Function("(x^2)^0.5").gradient_tape([-3.0]) == [-1.0]


def test_a_derivative_that_swells_is_refused():
    with pytest.raises(InputError, match="too long"):
        Function("sin(x + " * 70 + "x" + ")" * 70)


@pytest.mark.parametrize(
    ("operator", "number", "expected"),
    [("^", -3, "(−3)^x"), ("^", Fraction(1, 3), "(1/3)^x"), ("^", 2, "2^x")],
)
def test_a_number_is_bracketed_where_it_would_mislead(operator, number, expected):
    tree = Operation(operator, (Number(Fraction(number)), Name("x")))
    assert plain_text(to_formula(tree), 6).replace(" ", "") == expected
