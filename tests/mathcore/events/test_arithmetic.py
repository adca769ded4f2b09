import math
import operator
from fractions import Fraction

import mpmath
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from mathcore import InputError, distributions
from mathcore.errors import AmbiguityError
from mathcore.events import probability, read_event
from mathcore.worked import run

IQ = distributions.Normal(100, 15)
NORMAL = "/distributions/normal"
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELATIONS |= {"=": operator.eq, "!=": operator.ne}


def solution(text, distribution=None):
    return " ".join(
        f"{'(' if low.above else '['}{low.at}, {high.at}{']' if high.above else ')'}"
        for low, high in read_event(text, "event", distribution).region.intervals
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 - X < 1/4", "(3/4, inf)"),
        ("3X^2 < X", "(0, 1/3)"),
        ("X² ≤ 4", "[-2, 2]"),
        ("X^2 = 4", "[-2, -2] [2, 2]"),
        ("(X-1)(X-2) > 0", "(-inf, 1) (2, inf)"),
        ("(3X - 1)^2 <= 0", "[1/3, 1/3]"),
        ("(X^2 - 1)/(X - 1) <= 2", "(-inf, 1)"),
        ("1/X > 2", "(0, 1/2)"),
        ("1/(1/X) >= 0", "(0, inf)"),
        ("|2X - 1| < 3", "(-1, 2)"),
        ("||X| - 1| < 0.5", "(-3/2, -1/2) (1/2, 3/2)"),
        ("|X| + |X - 1| <= 1", "[0, 1]"),
        ("max(X, 0) <= 0", "(-inf, 0]"),
        ("sqrt(X) < 2", "[0, 4)"),
        ("sqrt(X + 2) > X", "[-2, 2)"),
        ("X^(-1/2) >= 2", "(0, 1/4]"),
        ("ln(X) > 0", "(1, inf)"),
        ("ln(X) <= ln(5)", "(0, 5]"),
        ("log10(X) >= 2", "[100, inf)"),
        ("2^X >= 8", "[3, inf)"),
        ("0.1^X < 0.001", "(3, inf)"),
        ("1 - e^(-X) < 1", "(-inf, inf)"),
        ("sqrt(2)(X + sqrt(2)) >= 2", "[0, inf)"),
        ("sqrt(2)X^2 - 2sqrt(2)X + sqrt(2) <= 0", "[1, 1]"),
        ("X^2 < 2 or X >= sqrt(2) or X < 0", "(-inf, inf)"),
        ("X > 100 + 2 x 15", "(130, inf)"),
        ("1 =< X =< 3", "[1, 3]"),
        ("P[X => 1, X ⩽ 2]", "[1, 2]"),
        ("X ∈ [0, 1)", "[0, 1)"),
        ("X in (1,2,3)", "[1, 1] [2, 2] [3, 3]"),
        ("X in (0,5; 1,5)", "[1/2, 1/2] [3/2, 3/2]"),
        ("X>0,X<0,5", "(0, 1/2)"),
        ("0<X<3,1<X<4", "(1, 3)"),
        ("0 < X + 0,5 < 3", "(-1/2, 5/2)"),
        ("1,000 < X < $1,200.50", "(1000, 2401/2)"),
    ],
)
def test_rational_ends_are_exact(text, expected):
    assert solution(text) == expected


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("X < 18.2/sqrt(45)", lambda: mpmath.mpf("18.2") / mpmath.sqrt(45)),
        ("e^X < 5", lambda: mpmath.log(5)),
        ("X^3 - X < 1", lambda: mpmath.findroot(lambda x: x**3 - x - 1, 1.3)),
        ("1/(1 + e^(-X)) < 0.9", lambda: mpmath.log(9)),
        ("X + 1.41421356237309 < sqrt(2)", lambda: mpmath.sqrt(2) - mpmath.mpf("1.41421356237309")),
    ],
)
def test_other_ends_are_right_to_the_last_digit(text, end):
    with mpmath.workdps(60):
        assert read_event(text).bounds == [float(end())]


def _joined(parts):
    def binary(first, sign, second):
        function = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
        return f"({first[0]} {sign} {second[0]})", lambda x: function[sign](
            first[1](x), second[1](x)
        )

    return (
        st.builds(binary, parts, st.sampled_from("+-*/"), parts)
        | parts.map(lambda part: (f"abs({part[0]})", lambda x: abs(part[1](x))))
        | parts.map(lambda part: (f"({part[0]})^2", lambda x: part[1](x) ** 2))
    )


_LEAVES = st.just(("X", lambda x: x)) | st.integers(1, 4).map(
    lambda n: (str(n), lambda _: Fraction(n))
)
_SIDES = st.recursive(_LEAVES, _joined, max_leaves=4)


@given(_SIDES, st.sampled_from(list(RELATIONS)), _SIDES)
def test_a_solution_holds_just_where_the_inequality_does(left, relation, right):
    try:
        region = read_event(f"X + {left[0]} {relation} {right[0]}").region
    except InputError as error:
        assume("divides by zero" not in error.message and "up to 24" not in error.message)
        raise
    for x in (Fraction(n, 6) for n in range(-36, 37)):
        try:
            holds = RELATIONS[relation](x + left[1](x), right[1](x))
        except ZeroDivisionError:
            holds = False
        assert (x in region) == holds


@pytest.mark.parametrize(
    "text", ["e^X > X + 2", "sin(X) > 0.5", "X^25 > 1", "1/(X - X) > 0", "X^X < 2", "X < 5 cats"]
)
def test_what_cannot_be_solved_is_refused(refused, text):
    assert list(refused(NORMAL, event=text)) == ["event"]


def test_the_solving_is_a_step(ask):
    step = ask(NORMAL, event="1 - e^(-2X) < 1/2")["steps"][0]
    assert "logarithms" in step["text"]
    assert f"{math.log(2) / 2:.6f}" in step["latex"]


def test_values_without_a_root_are_named(ask):
    assert "probability is 0.5" in ask(NORMAL, event="sqrt(X) < 2")["notices"][0]
    assert not ask("/distributions/exponential", event="sqrt(X) < 2").get("notices")


@pytest.mark.parametrize(
    "text", ["Z > 2", "X > mu + 2 sigma", "X > μ + 2σ", "X > E(X) + 2 SD(X)", "IQ > 130", "z>2"]
)
def test_names_take_their_values_from_the_distribution(ask, text):
    chance = ask(NORMAL, mu=100, sigma=15, event=text)["answer"]["probability"]
    assert chance == pytest.approx(stats.norm.sf(2), rel=1e-13)


def test_an_event_read_alone_is_standardised_when_it_meets_its_distribution():
    worked = run(probability(IQ, read_event("Z < 1.5")))
    assert worked.answer == pytest.approx(stats.norm.cdf(1.5), rel=1e-13)
    assert "standard score" in worked.notices[0]


def test_moments_do_not_miss_a_whole_number_by_rounding():
    binomial = distributions.Binomial(100, 0.07)  # 100 * 0.07 > 7 in floats
    assert {solution(text, binomial) for text in ("X >= mu", "X >= np", "p̂ >= 7%")} == {"[7, inf)"}
    assert solution("X >= sigma^2", distributions.Poisson(5)) == "[5, inf)"


@pytest.mark.parametrize(
    ("slug", "text"),
    [("t", "T > 2"), ("f", "F > 2"), ("chi-square", "χ² > 2"), ("normal", "Z > 2")],
)
def test_a_family_has_its_own_letter(ask, slug, text):
    own, plain = (ask(f"/distributions/{slug}", event=event) for event in (text, "X > 2"))
    assert (own["answer"], own.get("notices")) == (plain["answer"], plain.get("notices"))


@pytest.mark.parametrize("name", ["X̄", "xbar", "mean", "average", "S", "p̂", "χ²"])
def test_a_statistic_is_not_taken_for_x(name):
    with pytest.raises(AmbiguityError) as question:
        read_event(f"{name} > 105", "event", IQ)
    assert [choice.changes for choice in question.value.choices] == [{"event": "X > 105"}]


@pytest.mark.parametrize(
    ("slug", "query", "expected"),
    [
        ("normal", {"mu": 100, "sigma": 15, "event": "Z < 115"}, [stats.norm.cdf(1), 1]),
        ("exponential", {"rate": 1, "event": "Z > 1"}, [math.exp(-1), math.exp(-2)]),
        ("exponential", {"mean": 1000, "event": "X > 1,200"}, [math.exp(-1.2), math.exp(-0.0012)]),
        ("uniform", {"low": 0, "high": 4, "event": "1/2X < 1"}, [1 / 2, 7 / 8]),
        ("chi-square", {"df": 2, "event": "X² > 4"}, [math.exp(-2), math.exp(-1)]),
        ("lognormal", {"mu": 0, "sigma": 1, "event": "X > mu"}, [1, stats.norm.sf(0.5)]),
        ("discrete-uniform", {"low": 1, "high": 6, "event": "X in [1, 3]"}, [1 / 2, 1 / 3]),
        ("discrete-uniform", {"low": 1, "high": 6, "event": "X in (1,2, 3)"}, [1 / 2, 1 / 6]),
    ],
)
def test_two_sensible_readings_get_a_question(choices, slug, query, expected):
    answers = choices(f"/distributions/{slug}", **query).values()
    assert [each["answer"]["probability"] for each in answers] == pytest.approx(expected)


def test_the_distribution_settles_a_comma_and_says_so(ask):
    pay = ask(NORMAL, mu=50_000, sigma=2500, event="45,000 < X < 52,500")
    assert pay["answer"]["probability"] == pytest.approx(stats.norm.cdf(1) - stats.norm.cdf(-2))
    assert "45000 < X < 52500" in pay["notices"][0]
    score = ask(NORMAL, event="X < 1,645")["answer"]["probability"]
    assert score == pytest.approx(stats.norm.cdf(1.645))


def test_two_values_are_an_interval_only_for_a_continuous_variable():
    assert solution("X in (1, 2)", IQ) == "(1, 2)"
    assert solution("X in (1, 2)", distributions.Poisson(1)) == "[1, 1] [2, 2]"
