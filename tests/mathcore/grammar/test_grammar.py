from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore import InputError
from mathcore.algebra.expressions import evaluate
from mathcore.grammar import parse_question
from mathcore.grammar.expressions import parse_expression
from mathcore.reading import parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/3", Fraction(1, 3)),
        ("1e-6", Fraction(1, 10**6)),
        ("0,5", 0.5),
        ("0,125", 0.125),
        ("−2.5", -2.5),
        (" .25 ", 0.25),
        ("12.5 %", 0.125),
        ("1,000,000", 10**6),
        ("1 000", 1000),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1.000", 1),
        ("$1,200.50", 1200.5),
        ("496 g", 496),
        ("1.5 million", 1_500_000),
        ("1/2%", Fraction(1, 200)),
        ("33 1/3 %", Fraction(1, 3)),
        ("=(77-32)*5/9", 25),
        ("1,5/sqrt(4)", 0.75),
        ("3 x 4", 12),
        ("5% of 200", 10),
    ],
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text, "x") == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,000", "ambiguous"),
        ("nan", "not a number"),
        ("inf", "not a number"),
        ("1 2", "not a number"),
        ("1,2,3", "not a number"),
        ("1e999", "out of range"),
        ("1e-400", "out of range"),
        ("1e999999999", "out of range"),
        ("1/0", "divides by zero"),
        ("9" * 5000, "at most 100 characters"),
    ],
)
def test_bad_numbers_name_the_field_and_cause(text, cause):
    with pytest.raises(InputError, match=cause) as error:
        parse_number(text, "sigma")
    assert error.value.field == "sigma"


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e308, max_value=1e308))
def test_every_float_reads_back(number):
    assert float(parse_number(repr(number), "x")) == number


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", -4), ("2^3^2", 512), ("2x^2 + 1", 19), ("8/2/2", 2), ("2^-1", 0.5), ("3(x-1)", 6)],
)
def test_arithmetic_follows_the_usual_precedence(text, value):
    assert evaluate(parse_expression(text, "f", ""), {"x": 3}, "f") == value


@pytest.mark.parametrize("text", ["__import__('os')", "y + 1", "sqrt(1, 2)", "-" * 1999 + "1"])
def test_expressions_that_mean_nothing(text):
    with pytest.raises(InputError):
        evaluate(parse_expression(text, "f", ""), {"x": 3}, "f")


_PIECES = [*"()|,;<>=!'\"`^*/:-", "X", "1", "e", "0.5", " or ", " in ", " given ", "not ", "H("]


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_any_text_parses_or_is_refused_under_its_field(text):
    for read in (parse_question, parse_expression):
        try:
            outcome = read(text, "q", "an example")
        except InputError as error:
            outcome = error.field == "q"
        assert outcome
