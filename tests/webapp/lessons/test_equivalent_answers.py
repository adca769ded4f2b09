"""What students bring to each lesson. Each answer was worked by hand, or by SciPy."""

import numpy as np
import pytest
from scipy import linalg, stats

TEXTBOOK = "2 1 1; 4 -6 0; -2 7 2"
WEATHER = "/lessons/markov-chain", {}
MEAN = "/lessons/hypothesis-tests", {"mean": 496, "sd": 9, "n": 25, "null": 500}
POLL = "/lessons/hypothesis-tests", {"test": "one-proportion", "successes": 60, "trials": 100}
TWO_MEANS = "/lessons/hypothesis-tests", {"test": "two-means"}
EDGE = "/lessons/linear-programming", {"programme": "max x + y\nx + y <= 4\nx <= 3\ny <= 3"}
FOUR = "/lessons/k-means", {"points": "0 0; 0 2; 8 0; 8 3", "k": 2, "centres": "0 0; 8 0"}
LINE = "/regression", {"data": "x,y\n1,2\n2,5\n3,5\n4,9\n5,9", "formula": "y ~ x"}
ZARTHAN = "/regression/zarthan", {}


def matrix(slug, a, **query):
    return f"/matrix/{slug}", {"a": a, **query}


def asking(page, check):
    return page[0], page[1] | {"check": check}


def written(array):
    return "; ".join(" ".join(f"{x:.4f}" for x in row) for row in np.atleast_2d(array))


EIG = matrix("eig", "2 1; 1 2")
REPEATED = matrix("eig", "2 1 1; 1 2 1; 1 1 2")
TURN = matrix("eig", "1 -2; 1 1")
MANY = matrix("solve", "1 2 -1; 2 4 1", b="3; 9")
ONE = matrix("solve", "2 1; 1 3", b="1; 2")
LU = matrix("lu", TEXTBOOK)
QR = matrix("qr", "3 0; 4 5")
SVD = matrix("svd", "3 0; 4 5")

RIGHT = [
    *((MEAN, text) for text in ("(492.3, 499.7)", "492.28 to 499.72", "496 ± 3.72", "496+/-3.7")),
    *((MEAN, text) for text in ("492.3 < mu < 499.7", "95% CI: [492, 500]", "492,3; 499,7")),
    *((MEAN, text) for text in ("492.3-499.7", "between 492.3 and 499.7", "499.7 > μ > 492.3")),
    ((MEAN[0], MEAN[1] | {"alternative": "less"}), "mu < 499.08"),
    (asking(MEAN, "critical"), "±2.064"),
    (asking(MEAN, "critical"), "2.064"),
    (asking(MEAN, "interval:upper"), "499.7"),
    (MEAN, "p = 0.036, df = 24"),
    (POLL, "50.2% to 69.1%"),
    *((EIG, text) for text in ("1, 3", "3,1", "λ1 = 1, λ2 = 3", "λ = 1 or 3", "2 ± 1", "{1, 3}")),
    *(
        (EIG, text)
        for text in ("(1, 1)", "[-2 2]", "[1 1; -1 1]", "(1,1), (-1,1)", "(1/√2)(1, -1)")
    ),
    *((REPEATED, text) for text in ("1 4 1", "4, 1", "(1,-1,0), (1,1,-2), (3,3,3)", "0.3 0.7 -1")),
    *((TURN, text) for text in ("1 ± 1.414i", "1 - sqrt(2)i, 1 + i√2", "1+1.41j", "(1.414i, 1)")),
    (matrix("eig", "3 1; -1 1"), "(-5, 5)"),
    *(
        (ONE, text)
        for text in ("x=1/5, y=3/5", "y = 0.6, x = 0.2", "(x, y) = (0.2, 0.6)", "x₂=0.6")
    ),
    *((MANY, text) for text in ("0, 2, 1", "x=2, y=1, z=1", "(3.333, 1/3, 1)")),
    (asking(MANY, "null_space"), "4, -2, 0"),
    (matrix("solve", "1 2; 2 4", b="1; 5"), "0.2, 1"),
    (matrix("rref", "1 2 -1 3; 2 4 1 9"), "1 2 0 4; 0 0 1 1"),
    (matrix("rref", "1 2 -1 3; 2 4 1 9"), "(2,-1,0,0), (-6,1,-1,1)"),
    *((matrix("inverse", "2 1; 1 3"), x) for x in ("1/5 [3 -1; -1 2]", "[[.6,-.2],[-.2,.4]]")),
    (matrix("inverse", "2 1; 1 3"), "0.6 -0.2 -0.2 0.4"),
    (SVD, "sqrt(5), 3*sqrt(5)"),
    (SVD, "6.708 0; 0 2.236"),
    *(
        (WEATHER, text)
        for text in ("0.4", "40%, 40%, 20%", "rain=1/5, sun=2/5, cloud=2/5", "0.135")
    ),
    (
        (
            "/lessons/bayes",
            {"prior": ".2 .3 .5", "likelihood": ".05 .03 .01", "hypotheses": "a, b, c"},
        ),
        "10/24, 9/24, 5/24",
    ),
    (("/tables/customers/naive-bayes", {}), "yes: 0.805, no: 0.195"),
    (("/tables/customers/naive-bayes", {}), "0.195"),
    *((EDGE, text) for text in ("(1, 3)", "(3, 1)", "x=2.5, y=1.5", "z = 4 at x = 1, y = 3")),
    *((FOUR, text) for text in ("(8, 1.5), (0, 1)", "0 0 1 1", "2, 2, 1, 1")),
    *((LINE, text) for text in ("0.6, 1.8", "y = 0.6 + 1.8x", "ŷ = 1.8x + 0.6", "b0=0.6, b1=1.8")),
    (ZARTHAN, "y = 3.45 + 0.496 x1 + 0.0092 x2"),
    (ZARTHAN, "0.483 to 0.509"),
    (("/lessons/minimise", {}), "0"),
    (("/lessons/minimise", {}), "(1, 1)"),
    (("/distributions/binomial", {"n": 20, "p": 0.3, "event": "X <= 6"}), "P(X ≤ 6) = 0.608"),
    (("/tables/customers/cross", {"check": "table-cross"}), "4"),
]


@pytest.mark.parametrize(("page", "mine"), RIGHT)
def test_an_equivalent_answer_is_right(ask, page, mine):
    assert ask(page[0], mine=mine, **page[1])["verdict"]["correct"]


def _t_interval(df):
    return written(stats.t.interval(0.95, df, 4, (8**2 / 25 + 8**2 / 30) ** 0.5))


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (LU, "2 1 1; 0 -8 -2; 0 0 1", "without pivoting"),
        (LU, "L = [1 0 0; 2 1 0; -1 -1 1], U = [2 1 1; 0 -8 -2; 0 0 1]", "without pivoting"),
        (LU, "L = [2 0 0; 4 -8 0; -2 8 1], U = [1 1/2 1/2; 0 1 1/4; 0 0 1]", "Crout"),
        (LU, "-2 7 2; 0 8 3; 0 0 1", "order 3, 1, 2"),
        (asking(LU, "U:2,2"), "-8", "without pivoting"),
        (QR, "Q = [-0.6 -0.8; -0.8 0.6], R = [-5 -4; 0 3]", "sign"),
        (asking(QR, "R:1,1"), "-5", "sign"),
        (asking(SVD, "U"), "-0.316 0.949; -0.949 -0.316", "sign"),
        (matrix("cholesky", "4 2; 2 5"), "2 1; 0 2", "upper"),
        (POLL, "0.6 ± 0.096", "Wald"),
        (POLL, "(0.504, 0.696)", "Wald"),
        (TWO_MEANS, _t_interval(24), "smaller n − 1"),
        (TWO_MEANS, "-8.35 to 0.35", "other way round"),
        (WEATHER, "0.7 0.3 0; 0.3 0.4 0.6; 0 0.3 0.4", "columns"),
    ],
)
def test_another_convention_is_right_and_named(ask, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert verdict["correct"]
    assert words in verdict["convention"]


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (matrix("inverse", "2 1; 1 3"), "0.6 0.2; -0.2 0.4", "Row 1, column 2: you have 0.2"),
        (matrix("inverse", "2 1; 1 3"), "1 2 3", "3 numbers"),
        (MEAN, "492.3 to 498.1", "The upper end"),
        (MEAN, "496 ± 3.3", "The margin"),
        (asking(EIG, "values"), "3, 2", "you have 2, but it should be 1"),
        (asking(EIG, "vectors"), "2, 3", "not an eigenvector"),
        (asking(EIG, "vectors"), "0, 0", "not an eigenvector"),
        (asking(EIG, "vectors"), "1 2; 1 2", "not independent"),
        (asking(REPEATED, "values"), "4, 4, 1", "you have 4"),
        (ONE, "x=0.6, y=0.2", "you have 0.6"),
        (MANY, "0, 2, 2", "not one"),
        (MANY, "-20, 12.3, 1", "not one"),
        (asking(MANY, "null_space"), "0, 0, 0", "basis"),
        (LU, "2 1 1; 0 -8 -2; 0 0 7", "Row 3, column 3"),
        (LU, "L = [1 0 0; 2 1 0; -1 -1 1], U = [4 -6 0; 0 4 1; 0 0 1]", "together"),
        (QR, "Q = [-0.6 -0.8; -0.8 0.6], R = [5 4; 0 3]", "together"),
        (asking(QR, "Q"), "3 -4; 4 3", "length 1"),
        (asking(EDGE, "x"), "(4, 0)", "breaks constraint (2)"),
        (asking(EDGE, "x"), "(3, 0)", "gives 3, not 4"),
        (asking(FOUR, "clusters"), "1 2 2 2", "Point 2"),
        (LINE, "y = 1.8 + 0.6x", "intercept"),
    ],
)
def test_what_differs_is_named(ask, client, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert not verdict["correct"]
    assert words in " ".join(verdict["differences"])
    assert words in client.get(page[0], query_string=page[1] | {"mine": mine}).text


@pytest.mark.parametrize("seed", range(8))
def test_what_scipy_finds_is_right_to_four_places(ask, seed):
    rng = np.random.default_rng(seed)
    a = rng.integers(-9, 10, (rng.integers(3, 6), 3))
    u, _, vt = linalg.svd(a, full_matrices=seed % 2)
    q, r = linalg.qr(a, mode="full" if seed % 2 else "economic")
    _, lower, upper = linalg.lu(a)
    for slug, parts in {
        "svd": {"U": u, "V": vt},
        "qr": {"Q": q, "R": r},
        "lu": {"L": lower, "U": upper},
    }.items():
        mine = ", ".join(f"{name} = [{written(each)}]" for name, each in parts.items())
        assert ask(f"/matrix/{slug}", a=written(a), mine=mine)["verdict"]["correct"], slug
    vectors = linalg.eigh(a.T @ a)[1] * rng.uniform(-5, 5, 3)
    for change, is_right in ((0, True), (0.1 * np.eye(3), False)):
        reply = ask("/matrix/eig", a=written(a.T @ a), mine=written(vectors + change))
        assert reply["verdict"]["correct"] is is_right


def test_a_right_list_in_the_wrong_place_is_named(ask):
    verdict = ask(WEATHER[0], mine="0.4, 0.4, 0.2", check="forecast")["verdict"]
    assert "long-run shares" in verdict["slip"]


@pytest.mark.parametrize(
    ("page", "check", "right", "wrong"),
    [
        (MEAN, "step-3", "1.8", "1.9"),
        (MEAN, "step-3@1.8@1", "9/5", "9"),
        (LU, "step-2@[1]", "4 -6 0; 2 1 1; -2 7 2", TEXTBOOK),
        (LU, "answer@[2]@4@2", "-8", "2"),
        (WEATHER, "table-states", "1, 0, 0", "0, 1, 0"),
        (WEATHER, "table-states:2,3", "0.3", "0.7"),
        (WEATHER, "table-states:2,3", "0.7 0.3 0", "0.3 0.7 0"),
        (TURN, "answer@1.41421@1", "1 + 1.414i", "1.414"),
        (ZARTHAN, "residuals:2", "-2.67", "2.67"),
    ],
)
def test_a_value_in_a_step_or_a_table(ask, page, check, right, wrong):
    for mine in (right, wrong):
        assert ask(page[0], mine=mine, check=check, **page[1])["verdict"]["correct"] is (
            mine == right
        )


ODD = [
    "(",
    "[1 2; 3]",
    "1 to",
    "±",
    "x=",
    "x=1, x=2",
    "i^2",
    "inf, inf",
    "1e308 1e308; 1e308 0",
    "[]",
]
ODD += [
    "1, undefined",
    "0 0; 0 0",
    "<b>1</b>, 2",
    "1 " * 20_000,
    "L=1, U=2",
    "Q=[1 2], R=[3]",
    "1/0, 2",
]


@pytest.mark.parametrize("page", [EIG, MANY, QR, SVD, MEAN, EDGE, FOUR, asking(MEAN, "step-2")])
def test_odd_text_is_refused_or_wrong(client, page):
    for mine in ODD:
        reply = client.get(f"{page[0]}.json", query_string=page[1] | {"mine": mine}).json
        assert (
            "mine" in reply["errors"] if "errors" in reply else not reply["verdict"]["correct"]
        ), mine


@pytest.mark.parametrize(
    "check", ["step-99", "step-1:99", "table-none", "answer@[9]", "answer@x@1"]
)
def test_a_place_that_is_not_there_is_refused(refused, check):
    assert list(refused(MEAN[0], mine="1", check=check, **MEAN[1])) == ["mine"]
