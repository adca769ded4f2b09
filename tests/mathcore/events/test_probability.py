import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore import InputError, distributions
from mathcore.events import probability, read_event
from mathcore.worked import run

NORMAL = distributions.get("normal")()
BINOMIAL = distributions.get("binomial")(n=8, p=0.3)


def chance(distribution, text):
    return run(probability(distribution, read_event(text))).answer


def normal_between(low, high):
    with mpmath.workdps(60):
        return mpmath.ncdf(-mpmath.mpf(low)) - mpmath.ncdf(-mpmath.mpf(high))


_RELATIONS = {"<": "<", "<=": "<=", ">": ">", ">=": ">=", "=": "==", "!=": "!="}


@st.composite
def comparisons(draw):
    """An event as the site reads it, and as Python does."""
    subject, python = draw(
        st.sampled_from([("X", "x"), ("|X - 3|", "abs(x - 3)"), ("X + 1", "x + 1")])
    )
    relation, bound = draw(st.sampled_from(list(_RELATIONS))), draw(st.integers(-4, 20)) / 2
    if draw(st.booleans()):
        return f"{bound} {relation} {subject}", f"{bound} {_RELATIONS[relation]} {python}"
    return f"{subject} {relation} {bound}", f"{python} {_RELATIONS[relation]} {bound}"


def _combine(parts):
    joined = st.tuples(parts, st.sampled_from(["and", "or"]), parts).map(
        lambda t: tuple(f"({a} {t[1]} {b})" for a, b in zip(t[0], t[2], strict=True))
    )
    return joined | parts.map(lambda pair: tuple(f"(not {text})" for text in pair))


EVENTS = st.recursive(comparisons(), _combine, max_leaves=4)


def by_counting(python):
    p = Fraction(3, 10)
    held = [x for x in range(9) if eval(python, {"x": x})]
    return sum(math.comb(8, x) * p**x * (1 - p) ** (8 - x) for x in held)


@given(EVENTS, EVENTS)
def test_any_event_agrees_with_exact_counting(event, condition):
    assert chance(BINOMIAL, event[0]) == pytest.approx(by_counting(event[1]), rel=1e-11, abs=0)
    conditional = chance(BINOMIAL, f"{event[0]} given {condition[0]}")
    if bottom := by_counting(condition[1]):
        expected = by_counting(f"({event[1]}) and ({condition[1]})") / bottom
        assert conditional == pytest.approx(expected, rel=1e-11, abs=0)
    else:
        assert conditional is None


@pytest.mark.parametrize(
    ("low", "high"),
    [("8", "9"), ("-9", "-8"), ("1", "1.000000001"), ("-1e-20", "1e-20"), ("30", "30.0000001")],
)
def test_narrow_and_far_intervals_keep_their_digits(low, high):
    expected = float(normal_between(low, high))
    assert chance(NORMAL, f"{low} < X < {high}") == pytest.approx(expected, rel=1e-11, abs=0)


def test_a_probability_below_the_smallest_float_keeps_its_logarithm():
    assert chance(NORMAL, "50 < X < 50.01").log == pytest.approx(
        float(mpmath.log(normal_between("50", "50.01"))), rel=1e-13
    )


def test_conditioning_on_a_tail_below_the_smallest_float():
    expected = float(normal_between("50.1", "inf") / normal_between("50", "inf"))
    assert chance(NORMAL, "X > 50.1 | X > 50") == pytest.approx(expected, rel=1e-10)


def test_a_point_of_a_continuous_distribution():
    assert chance(NORMAL, "X = 1") == 0
    assert chance(NORMAL, "X != 1") == 1
    assert run(probability(NORMAL, read_event("X > 0 given X = 1"))).outcome == "undefined"


@pytest.mark.parametrize(
    "text",
    ["X <", "X < nan", "X < 1e999", "3 < 4", "X < Y", "X > 1, Y > 2", "H(X)", "X is missing"],
)
def test_what_is_not_an_event(text):
    with pytest.raises(InputError) as error:
        read_event(text)
    assert error.value.field == "event"
