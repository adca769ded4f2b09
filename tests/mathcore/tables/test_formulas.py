"""Formulas as people type them, their faults, and arithmetic in questions."""

import operator
import random
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore.errors import InputError
from mathcore.tables import ask, browse, filtered, from_rows, prepare

TABLE = from_rows(
    {
        "a": [1, 4, None],
        "b": [0.1, 2.5, 3.0],
        "net pay": [10, 20, 30],
        "a-b": [7, 8, 9],
        "grade": ["A+", "a-b", "B"],
        "age": ["<=30", "31..40", ">40"],
    }
)


def last_column(*steps, table=TABLE):
    return [row[-1] for row in browse(prepare(table, steps)).answer.cells]


@pytest.mark.parametrize(
    "step",
    [
        "y = net pay / 2 + a",
        "y <- df$`net pay` / 2 + df$a",
        "df['y'] = df['net pay'] / 2 + df.a",
        "y = =[@[net pay]]*50% + [@a]",
        "`y` := NET PAY ÷ 2 + A",
        "my y (kg) = 0,5 × [net pay] + a",
        "y = SUM(a; net pay * 0,5)",
        "net pay / 2 + a",
    ],
)
def test_ways_to_write_arithmetic(step):
    assert last_column(step) == [6, 14, None]


@pytest.mark.parametrize(
    "formula",
    [
        'IF(AND(a>1,b<>9),"hi","lo")',
        "ifelse(a > 1 & b != 9, 'hi', 'lo')",
        'np.where((a > 1) & (b > 0), "hi", "lo")',
        "“hi” if 1 < a <= 9 else “lo”",
        'if a >= 2 then "hi" else "lo"',
        'if (a >= 2) "hi" else "lo"',
        'if a is missing then NA else if a between 2 and 4 then "hi" else "lo"',
        "CASE WHEN a NOT IN (1,2,3) THEN 'hi' ELSE 'lo' END",
        'recode(a, 1 = "lo", 4 = "hi")',
        'cut(a, breaks = c(-Inf, 1, Inf), labels = c("lo", "hi"))',
    ],
)
def test_ways_to_write_a_choice(formula):
    assert last_column(f"y = {formula}") == ["lo", "hi", None]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("y = nte pay", "cannot be read"),
        ("y = grde", "Did you mean “grade”"),
        ("y = grade * 2", "“grade” holds text, not numbers"),
        ('y = "net pay" * 2', "in quotes is text"),
        ("y = sqr(a)", "Did you mean “sqrt”"),
        ("y = max(a, 1,000)", "separates two values"),
        ("y = a = 1 or 2", "not a condition"),
        ("y = a == NA", "is missing"),
        ('y = if(a > 1, b, "none")', "text in some rows"),
        ("y = year(a)", "not dates"),
        ("y = cut(a, [3, 2])", "rising order"),
        ("y = round(a, b)", "whole number"),
        ("y =", "ends too soon"),
        ("y = " + "(" * 500 + "a" + ")" * 500, "nests"),
        ("y = " + "sqrt(" * 25 + "a" + ")" * 25, "too long"),
        ("y = a\n" + "y = y * y / (y + 1)\n" * 20, "too long|too deeply"),
        ("y = b mod 1e308 mod a", "too deeply"),
        ("y = a\n" * 41, "40 steps"),
        ("split a", "Only text"),
        ("stack a", "from 2"),
    ],
)
def test_faults_are_named(step, cause):
    with pytest.raises(InputError, match=cause) as caught:
        prepare(TABLE, step)
    assert caught.value.field == "derive"


def test_decimal_arithmetic_is_as_on_paper():
    draw = random.Random(2)
    rows = [[Fraction(draw.randrange(1, 3000), 100) for _ in "xyz"] for _ in range(40)]
    table = from_rows([list(map(float, row)) for row in rows], list("xyz"))
    signs = {"+": operator.add, "-": operator.sub, "*": operator.mul, "mod": operator.mod}
    for first, inner in signs.items():
        for second, outer in (signs | {"/": operator.truediv, "//": operator.floordiv}).items():
            expected = [float(outer(inner(x, y), z)) for x, y, z in rows]
            assert last_column(f"w = (x {first} y) {second} z", table=table) == expected


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("age=<=30", 1),
        ("age=31..40", 1),
        ("grade=A+", 1),
        ("grade=a-b", 1),
        ("a-b > 7", 2),
        ("a - b > 1", 1),
        ("b > 1/2", 2),
        ("b + 0.2 = 0.3", 1),
        ("b + 0.2 > 0.3", 2),
        ("net pay / 10 >= b + 0.9", 1),
        ("sqrt(`net pay` + 6) = 4", 1),
        ("|a - 3| < 2", 1),
    ],
)
def test_arithmetic_leaves_names_and_values_as_they_were(question, rows):
    assert filtered(TABLE, question).count() == rows


def test_a_question_names_the_rows_that_its_arithmetic_loses():
    worked = ask.worked(TABLE, "b / (a - 1) > 0")
    assert (worked.answer.numerator, worked.answer.denominator) == (1, 1)
    assert "division by zero in 1 and a missing value in 1" in worked.notices[0]
    assert ask(TABLE, "H(net pay mod 20)").bits == pytest.approx(0.9182958)


PIECES = (
    "a b grade age `a-b` 0 2 -1 1e308 0.5 'B' NA TRUE 2024-01-31 + - * / ^ % & | ~ = < ( ) ) [ ] ,"
    " , if else in not if( cut( qcut( recode( log( round( max( sd( coalesce( concat("
    " labels= .isna()"
)


@settings(max_examples=250)
@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=7))
def test_any_text_gives_a_column_or_a_message(pieces):
    text = " ".join(pieces)
    text += ")" * (text.count("(") - text.count(")"))
    with suppress(InputError):
        assert len(last_column(f"y = {text}")) == 3
    with suppress(InputError):
        assert filtered(TABLE, f"{text} > 1").count() <= 3
