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
TESTS = "/lessons/hypothesis-tests"
ANOVA = TESTS, {"test": "anova", "source": "data", "data": "A,B,C\n4,7,9\n5,8,10\n6,6,12\n5,7,9"}
TWO_WAY = TESTS, {"test": "independence", "observed": "25 15\n20 40"}
SCREEN = (
    "/lessons/bayes",
    {"model": "test", "prevalence": 0.02, "sensitivity": 0.95, "specificity": 0.9},
)
GAINS = "/tables/customers/information", {"target": "buys_computer"}
RULES = (
    "/lessons/association-rules",
    {"baskets": "tea, jam\ntea, jam\ntea\ntea, jam", "support": 0.5, "confidence": 0.5},
)
PREDICTED = FALLING[0], FALLING[1] | {"new": 4}
DIAGONAL = "/matrix/eig", {"a": "4 1; 2 3"}
SVD = "/matrix/svd", {"a": "3 0; 4 5"}
QR = "/matrix/qr", {"a": "1 1; 1 0; 0 1"}
NEAREST = "/lessons/knn", {"k": 1, "points": "1 1 red\n2 1 red\n5 4 blue\n4 4 ?"}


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
        *each(
            NORMAL, "z = 1.33", "≈0.09", "1 - 0.9082 = 0.0918", "P(X > 72) = 1 - 0.9088 ≈ 0.0912"
        ),
        *each(SIXES, "8C2 (1/6)^2 (5/6)^6", "C(8,2) * (1/6)^2 * (5/6)^6", "P(X = 2) = 0.26"),
        *each(BITS, "0.94 bits", "H(buys_computer) = 0.94 (2 d.p.)"),
        *each(T, "There is not enough evidence to reject H0", "no evidence to reject the null"),
        *each(T, "t(11) = -1.90, p = .084", "t(11) = -1.90, p > .05", "margin of error = 1.97"),
        *each(T, "SE = 0.895", "standard error = 0.895", "t = -1.9 > -2.2 so do not reject H0"),
        *each(DATA, "standard deviation = 13.87", "lower quartile = 17.5", "upper fence = 49.4"),
        *each(ANOVA, "F(2, 9) = 22.8", "SSB = 50.67, SSW = 10", "MSE = 1.11"),
        *each(TWO_WAY, "χ²(1, N = 100) = 8.25", "E = 18 22; 27 33", "not independent"),
        *each(SCREEN, "P(D|+) = 0.162", "P(+) = 0.117", "P(D) = 0.02"),
        *each(MACHINES, "P(D) = 0.029", "P(B) = 0.3"),
        *each(GAINS, "Gain(student) = 0.152", "IG(income) = 0.029", "H(S) = 0.940", "age"),
        *each(RULES, "conf(tea → jam) = 75%", "conf(jam -> tea) = 1", "support(jam, tea) = 0.75"),
        *each(SIXES, "P(X ≤ 1) = 0.605", "P(X≥2) = 1 - P(X≤1) = 0.395"),
        *each(PREDICTED, "Sxy = -1", "SST = 2", "y(4) = 1"),
        *each(CHAIN, "π2 = 0.4, π1 = 0.6", "steady state = (0.6, 0.4)"),
        *each(DIAGONAL, "P = [1 1; 1 -2], D = [5 0; 0 2]", "λ^2 - 7λ + 10", "(λ-5)(λ-2) = 0"),
        *each(SVD, "U = 1/√10 [1 -3; 3 1], Σ = [√45 0; 0 √5], V = 1/√2 [1 -1; 1 1]"),
        *each(QR, "q1 = (1/√2)(1,1,0)"),
        *each(PLAN, "P = 36 when x = 2 and y = 6"),
        *each(POINTS, "{(0,0), (0,2)}, {(8,3), (8,0)}"),
        *each(T, "s/(√(n)) = 0.895", "The p-value is 0.084", "answer = 0.084"),
        *each(T, "p = 0.084 > α = 0.05, so do not reject"),
        *each(("/tables/customers/cross", {"down": "age", "across": "student"}), "Total(>40) = 5"),
        *each(NEAREST, "blue", "class = blue"),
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
        *each(POINTS, "{1,3},{2,4}", "{(0,0), (8,0)}, {(8,3), (0,2)}"),
        *each(POLL, "There is not enough evidence to reject H0", "insufficient evidence to reject"),
        *each(T, "t(12) = -1.90", "SE = 0.084"),
        *each(DATA, "standard deviation = 26.3", "lower quartile = 26.3"),
        *each(TWO_WAY, "independent"),
        *each(SCREEN, "P(+) = 0.162"),
        *each(GAINS, "Gain(income) = 0.247", "income"),
        *each(RULES, "conf(tea → jam) = 100%"),
        *each(SIXES, "P(X ≤ 2) = 0.26"),
        *each(CHAIN, "π2 = 0.6, π1 = 0.4", "steady state = (0.7, 0.3)"),
        *each(DIAGONAL, "P = [1 1; 1 -2], D = [2 0; 0 5]", "λ^2 - 7λ + 12"),
        *each(NEAREST, "red"),
    ],
)
def test_wrong(ask, page, mine):
    assert ask(page[0], mine=mine, **page[1])["verdict"]["correct"] is False


@pytest.mark.parametrize(
    ("page", "mine"),
    [
        *each(DATA, "kurtosis = 26.3", "trimmed mean = 26.3", "mean = 26.3, kurtosis = 2"),
        *each(T, "reject H1", "accept the alternative", "never reject", "the mean is lower"),
        *each(T, "it is false that we reject H0", "we cannot fail to reject", "t(0.025) = -1.90"),
        *each(SCREEN, "P(+|D) = 0.162", "P(D|-) = 0.162"),
        *each(MACHINES, "P(D|B) = 0.310"),
        *each(ANOVA, "sd = 0.816", "a/b = 0.0003"),
        *each(TWO_WAY, "E = 22"),
        *each(ENDLESS, "not unbounded"),
    ],
)
def test_what_is_not_surely_understood_gets_no_verdict(ask, page, mine):
    assert ask(page[0], mine=mine, **page[1])["verdict"]["correct"] is None


def test_a_name_that_the_page_lacks_is_settled_by_picking_a_value(ask):
    query = DATA[1] | {"mine": "middle = 23"}
    verdict = ask(DATA[0], **query)["verdict"]
    assert "“middle”" in verdict["note"]
    assert verdict["candidates"][0] == {"check": "median", "label": "median"}
    assert ask(DATA[0], check="median", **query)["verdict"]["correct"]
    assert ask(DATA[0], check="mean", **query)["verdict"]["correct"] is False


def test_an_interval_of_percentages_without_their_signs_is_told_so(ask):
    assert "Add % signs" in ask(POLL[0], mine="50.2 to 69.1", **POLL[1])["verdict"]["slip"]


@pytest.mark.parametrize("mine", ["x=1.4, y=1", "(3, 0)", "(3.4, 0) + t(-2, 1)"])
def test_a_system_without_a_solution_is_said_to_have_none(client, mine):
    page = client.get(NONE[0], query_string=NONE[1] | {"mine": mine}).text
    verdict = page.partition('class="verdict')[2].partition("</div>")[0]
    assert "This system has no solution." in verdict
    assert "infinitely many" not in verdict


def test_a_convention_is_not_named_for_a_chance_likeness(ask):
    verdict = ask(CHAIN[0], mine="0.7 0.3; 0.45 0.5", check="matrix", **CHAIN[1])["verdict"]
    assert "columns" not in verdict.get("note", "")
