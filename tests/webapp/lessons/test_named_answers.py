"""Answers with names, working or words, as students write them. Each was worked by hand."""

import pytest

T = "/lessons/hypothesis-tests", {"mean": 24.3, "sd": 3.1, "n": 12, "null": 26}
DIE = "/lessons/hypothesis-tests", {"test": "goodness-of-fit", "observed": "22 17 20 26 22 13"}
POLL = "/lessons/hypothesis-tests", {"test": "one-proportion", "successes": 60, "trials": 100}
DATA = "/lessons/describe", {"values": "12 15 17 19 22 24 28 31 35 60"}
LINE = "/regression", {"data": "x,y\n1,52\n2,58\n4,61\n5,70\n7,74\n8,83", "formula": "y ~ x"}
FALLING = "/regression", {"data": "x,y\n1,3\n2,1\n3,2", "formula": "y ~ x"}
CHAIN = "/lessons/markov-chain", {"p": ".8 .2; .3 .7", "states": "up, down", "n": 2}
SYSTEM = "/matrix/solve", {"a": "2 3; 1 -1", "b": "12; 1"}
NONE = "/matrix/solve", {"a": "1 2; 2 4", "b": "3; 7"}
MANY = "/matrix/solve", {"a": "1 2; 2 4", "b": "3; 6"}
SINGULAR = "/matrix/inverse", {"a": "1 2; 2 4"}
LU = "/matrix/lu", {"a": "2 1 1; 4 3 3; 8 7 9"}
EIG = "/matrix/eig", {"a": "1 -2; -2 4"}
MACHINES = (
    "/lessons/bayes",
    {"hypotheses": "A, B, C", "prior": ".5 .3 .2", "likelihood": ".02 .03 .05"},
)
PLAN = "/lessons/linear-programming", {"programme": "max 3x+5y\nx<=4\n2y<=12\n3x+2y<=18"}
ENDLESS = "/lessons/linear-programming", {"programme": "max 3x+5y\nx<=4"}
POINTS = "/lessons/k-means", {"points": "0 0; 8 0; 8 3; 0 2", "k": 2, "centres": "0 0; 8 0"}
NORMAL = "/distributions/normal", {"mu": 68, "sigma": 3, "event": "X > 72"}
SIXES = "/distributions/binomial", {"n": 8, "p": "1/6", "event": "X = 2"}
BITS = "/tables/customers", {"q": "H(buys_computer)"}


def each(page, *texts):
    return [(page, text) for text in texts]


@pytest.mark.parametrize(
    ("page", "mine"),
    [
        *each(T, "t = -1.90", "t = -1.90, p = 0.084", "0.05 < p < 0.10", "p > 0.05", "x̄ = 24.3"),
        *each(
            T, "fail to reject", "do not reject H0 at the 5% level", "p = 0.084, not significant"
        ),
        *each(T, "t = -1.9, df = 11, p = 0.084, so we cannot reject H0", "t = 2.201"),
        *each(T, "fail to reject H0 at α = 0.05", "p = 0.084 fail to reject"),
        *each(DIE, "χ² = 5.1", "p>0.10"),
        *each(POLL, "z = 2", "p̂ = 0.6", "0.502 < p < 0.691", "reject H0"),
        *each(DATA, "Q1 = 17.5, Q3 = 30.25", "Q3 = 31", "s=13.87", "12, 17.5, 23, 30.25, 60"),
        *each(DATA, "no mode", "x̄ = 26.3, s = 13.87"),
        *each(LINE, "b1 = 4.08, b0 = 47.97", "m=4.08, c=47.97", "m=4.08, b=47.97", "r=0.977"),
        *each(LINE, "a=4.08, b=47.97", "a=47.97, b=4.08", "slope = 4.08"),
        *each(FALLING, "r = -0.5"),
        *each(CHAIN, "[0.7 0.3; 0.45 0.55]", "P² = [.7 .3; .45 .55]", "π = (0.6, 0.4)", "up = 0.6"),
        *each(SYSTEM, "x = 3", "x = (3, 2)", "unique solution, x = 3, y = 2"),
        *each(NONE, "no solution", "The system is inconsistent."),
        *each(MANY, "infinitely many", "infinitely many solutions: x = 3 - 2t, y = t"),
        *each(SINGULAR, "singular", "does not exist", "undefined", "not invertible"),
        *each(EIG, "λ=5, v=(1,-2)", "λ1 = 0, v1 = (2, 1), λ2 = 5, v2 = t(-1, 2)"),
        *each(MACHINES, "P(B|D)=0.310", "B = 0.310"),
        *each(PLAN, "z=36 at (2,6)", "36 at (2, 6)", "z = 36"),
        *each(ENDLESS, "unbounded"),
        *each(POINTS, "{2,3},{1,4}"),
        *each(NORMAL, "≈0.09", "1 - 0.9082 = 0.0918", "P(X > 72) = 1 - 0.9088 ≈ 0.0912"),
        *each(SIXES, "8C2 (1/6)^2 (5/6)^6", "C(8,2) * (1/6)^2 * (5/6)^6", "P(X = 2) = 0.26"),
        *each(BITS, "0.94 bits"),
    ],
)
def test_right(ask, page, mine):
    assert ask(page[0], mine=mine, **page[1])["verdict"]["correct"]


@pytest.mark.parametrize(
    ("page", "mine"),
    [
        *each(
            T, "t = 0.084", "0.01 < p < 0.05", "p < 0.05", "reject H0", "p = 0.2, fail to reject"
        ),
        *each(DATA, "median = 26.3", "sd = 26.3", "mode = 26.3", "range=26.3", "no outliers"),
        *each(T, "p = 0.2 fail to reject"),
        *each(LINE, "slope = 47.97", "intercept=4.08", "m=47.97, c=4.08"),
        *each(FALLING, "r = 0.5"),
        *each(SYSTEM, "x = 2", "x1 = 2", "no solution"),
        *each(NONE, "infinitely many"),
        *each(SINGULAR, "non-singular"),
        *each(MACHINES, "P(B|D)=0.345", "B = 0.345"),
        *each(CHAIN, "π = (0.7, 0.3)"),
        *each(LU, "L=[2 1 1;0 1 1;0 0 2]"),
        *each(EIG, "λ=0, v=(1,-2)"),
        *each(PLAN, "x=36", "unbounded", "z=36 at (4,3)"),
        *each(POINTS, "{1,3},{2,4}"),
    ],
)
def test_wrong(ask, page, mine):
    assert ask(page[0], mine=mine, **page[1])["verdict"]["correct"] is False


def test_a_name_that_the_page_lacks_is_pointed_out(ask):
    verdict = ask(DATA[0], mine="kurtosis = 26.3", **DATA[1])["verdict"]
    assert verdict["entry"] == "mean"
    assert "nothing called “kurtosis”" in verdict["note"]


@pytest.mark.parametrize("mine", ["x=1.4, y=1", "(3, 0)", "(3.4, 0) + t(-2, 1)"])
def test_a_system_without_a_solution_is_said_to_have_none(client, mine):
    page = client.get(NONE[0], query_string=NONE[1] | {"mine": mine}).text
    verdict = page.partition('class="verdict')[2].partition("</div>")[0]
    assert "This system has no solution." in verdict
    assert "infinitely many" not in verdict


def test_a_convention_is_not_named_for_a_chance_likeness(ask):
    verdict = ask(CHAIN[0], mine="0.7 0.3; 0.45 0.5", check="matrix", **CHAIN[1])["verdict"]
    assert "columns" not in verdict.get("note", "")
