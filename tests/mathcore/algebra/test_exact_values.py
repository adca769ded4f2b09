"""Linear forms and exact values of random trees, against Python's own arithmetic on fractions."""

import random
from fractions import Fraction

import pytest

from mathcore.algebra.exact import apply_exactly
from mathcore.algebra.linear_forms import linear_form
from mathcore.errors import InputError
from mathcore.grammar.expressions import parse_expression
from mathcore.grammar.tree import Name
from mathcore.regression import fit_formula


def random_text(rng, depth, shapes):
    if not depth:
        return rng.choice(["x", "y", *"012357"])
    parts = (random_text(rng, rng.randrange(depth), shapes) for _ in range(2))
    return rng.choice(shapes).format(*parts)


def oracle(text, x, y):
    code = "".join(f"F({each})" if each.isdigit() else each for each in text).replace("^", "**")
    try:
        return eval(code, {"F": Fraction, "x": x, "y": y})
    except ZeroDivisionError:
        return None


ARITHMETIC = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "(-{})"]


def atom(node):
    return {"": Fraction(0), node.text: Fraction(1)} if isinstance(node, Name) else {"": node.value}


def test_a_linear_form_has_the_value_of_its_expression():
    rng, linear = random.Random(2), 0
    for _ in range(600):
        text = random_text(rng, 4, ARITHMETIC)
        x, y = (Fraction(rng.randint(1, 999), 1009) for _ in "xy")
        try:
            form = linear_form(parse_expression(text, "f", ""), atom)
        except ZeroDivisionError:
            assert oracle(text, x, y) is None
            continue
        if form:
            linear += len(form) > 1
            assert form[""] + form.get("x", 0) * x + form.get("y", 0) * y == oracle(text, x, y)
    assert linear > 150


@pytest.mark.parametrize("text", ["x*y", "2/x", "(x + 1)*(x - 1)", "3 - 2*(x/y)"])
def test_products_of_unknowns_are_not_linear(text):
    assert linear_form(parse_expression(text, "f", ""), atom) is None


def test_a_model_formula_is_exact_in_every_row():
    rng = random.Random(3)
    shapes = [*ARITHMETIC, "({}^3)", "({}^(-2))", "abs({})", "min({}, {})"]
    for _ in range(400):
        text = random_text(rng, 4, shapes)
        columns = {name: [Fraction(rng.randint(-4, 4), 3) for _ in range(3)] for name in "xy"}
        wanted = [oracle(text, *row) for row in zip(*columns.values(), strict=True)]
        try:
            exact = fit_formula(f"I(0*x + {text}) ~ 1", columns).design.response.fractions
        except InputError:
            exact = None
        found = None if exact is None else exact.tolist()
        assert found == (None if None in wanted else wanted)


@pytest.mark.parametrize(
    ("head", "operands", "value"),
    [
        ("sqrt", ["9/4"], Fraction(3, 2)),
        ("cbrt", ["-8"], -2),
        ("^", ["8", "-2/3"], Fraction(1, 4)),
        ("^", ["0", "0"], 1),
        ("sqrt", ["2"], None),
        ("sqrt", ["-1"], None),
        ("^", ["-8", "1/3"], None),
        ("^", ["0", "-1"], None),
        ("^", ["10", "1e10"], None),
        ("ln", ["0"], None),
    ],
)
def test_one_operation_is_exact_or_has_no_value(head, operands, value):
    assert apply_exactly(head, list(map(Fraction, operands))) == value
