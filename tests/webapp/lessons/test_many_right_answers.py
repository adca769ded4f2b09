"""Answers that have many right forms. Each was worked by hand, or by SciPy or NumPy."""

import numpy as np
import pytest
from scipy import linalg, stats

TESTS, DESCRIBE, NMF = "/lessons/hypothesis-tests", "/lessons/describe", "/lessons/nmf"
LINE = "/matrix/solve", {"a": "1 2 0; 0 0 1", "b": "1; 3"}
PLANE = "/matrix/solve", {"a": "1 2 3", "b": "6"}
FOUR = "/matrix/solve", {"a": "1 2 3 4", "b": "1"}
EIG = "/matrix/eig", {"a": "2 1 0; 1 2 0; 0 0 5"}
TEXTBOOK = "2 1 1; 4 -6 0; -2 7 2"


@pytest.fixture
def verdict(ask):
    return lambda page, mine, **more: ask(page[0], mine=mine, **page[1], **more)["verdict"]


def written(array):
    return "; ".join(" ".join(f"{x:.4f}" for x in row) for row in np.atleast_2d(array))


@pytest.mark.parametrize(
    ("page", "mine"),
    [
        (LINE, "x = 1 - 2t, y = t, z = 3"),
        (LINE, "(1,0,3) + t(-2,1,0)"),
        (LINE, "x = [-1; 1; 3] + s*[4; -2; 0], s ∈ ℝ"),
        (LINE, "[1 0 3]ᵀ − λ[2 -1 0]ᵀ"),
        (LINE, "(x, y, z) = (t, (1 - t)/2, 3) for any t"),
        (LINE, "(1-2t, t, 3), where t is any real number"),
        (LINE, "x₁ = 1 − 2x₂, x₂ is free, x₃ = 3"),
        (LINE, "z = 3, x = 1 - 2y"),
        (LINE, "x = 1 - 2y, y = t, z = 3"),
        (LINE, "x = t, y = 0.5 - 1/2t, z = 3"),
        (LINE, "t(2, -1, 0)"),
        (LINE, "x = 1 - 2t, y = t, z = 3 (t arbitrary)"),
        (PLANE, "(6,0,0) + s(-2,1,0) + t(-3,0,1)"),
        (PLANE, "x = s, y = t, z = 2 - 0.333s - 0.667t"),
        (LINE, "<1,0,3> + t<-2,1,0>"),
        *(
            (FOUR, x)
            for x in ("w = 1 - 2x - 3y - 4z", "x = 1 - 2y - 3z - 4w", "w=1, x=0, y=0, z=0")
        ),
        (PLANE, "x1 = 6 - 2x2 - 3x3"),
        (("/matrix/solve", {"a": "1 0; 2 0", "b": "1; 2"}), "x = 1, y free"),
        (("/matrix/solve", {"a": "1 2; 2 4", "b": "1; 5"}), "(2.2, 0) + t(-2, 1)"),
        (("/matrix/rref", {"a": "1 2 3"}), "span{(-2,1,0), (1,1,-1)}"),
        (EIG, "v = t(1, -1, 0), t ≠ 0"),
        (EIG, "(s, s, 0)"),
        (("/matrix/eig", {"a": "0 -1; 1 0"}), "t(1, i)"),
    ],
)
def test_a_general_solution_is_right(verdict, page, mine):
    assert verdict(page, mine)["correct"]


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (LINE, "x = 1 + 2t, y = t, z = 3", "direction (2, 1, 0)"),
        (LINE, "(1,1,3) + t(-2,1,0)", "(1, 1, 3), which is not a solution"),
        (LINE, "(1 - 2t, t)", "all 3 unknowns"),
        (PLANE, "(6,0,0) + s(-2,1,0) + t(4,-2,0)", "not all"),
        (("/matrix/solve", {"a": "2 1; 1 3", "b": "1; 2"}), "(1 - t, t)", "only one"),
        (EIG, "t(1, 2, 0)", "not an eigenvector"),
    ],
)
def test_a_wrong_general_solution_is_explained(verdict, page, mine, words):
    found = verdict(page, mine)
    assert found["correct"] is False
    assert words in " ".join(found["differences"])


@pytest.mark.parametrize("seed", range(5))
def test_any_point_and_basis_make_a_general_solution(verdict, seed):
    rng = np.random.default_rng(seed)
    a, x = rng.integers(-9, 10, (2, 4)), rng.integers(-9, 10, 4)
    page = "/matrix/solve", {"a": written(a), "b": written((a @ x)[:, None])}
    s, t = (linalg.null_space(a) @ rng.uniform(1, 3, (2, 2))).T
    for change in (0, 0.05):
        mine = f"[{written(x)}] + s[{written(s)}] + t[{written(t + change)}]"
        assert verdict(page, mine)["correct"] is (not change)


@pytest.mark.parametrize(
    ("page", "check", "mine", "correct"),
    [
        (LINE, "", "7", None),
        (LINE, "", "x = 7, z = 3", None),
        (LINE, "x:3", "7", False),
        (LINE, "", "x = 7, z = 4", False),
        (LINE, "x:3", "3", True),
        (EIG, "step-3", "(5,5,0)", True),
        (("/matrix/eig", {"a": "2 1; 1 2"}), "step-3", "(5,5)", True),
        (EIG, "vectors:3,1", "7", None),
        (EIG, "vectors:1,1", "7", False),
    ],
)
def test_one_entry_is_wrong_only_if_no_right_answer_has_it(verdict, page, check, mine, correct):
    assert verdict(page, mine, check=check)["correct"] is correct


def test_an_entry_that_may_be_right_is_not_shown_as_wrong(client):
    page = client.get(LINE[0], query_string=LINE[1] | {"mine": "7"}).text
    assert "That may be right." in page
    assert "verdict wrong" not in page


def test_factors_at_another_scale_and_order(ask, verdict):
    page = NMF, {"v": "1 2 0\n0 1 3\n1 3 3\n2 5 3", "rank": 2}
    w, h = "[0 1; 1 0; 1 1; 1 2]", "[0 1 3; 1 2 0]"
    assert verdict(page, f"W = {w}, H = {h}")["correct"]
    assert verdict(page, w, check="W")["correct"]
    assert verdict(page, "0 2 6; 1 2 0", check="H")["correct"]
    assert verdict(page, w, check="table-w")["correct"]
    assert "together" in verdict(page, f"W = {w}, H = [0 2 6; 1 2 0]")["differences"][0]
    assert verdict(page, "0 1; 1 0; 1 1; 2 2", check="W")["correct"] is False
    own = np.array(ask(NMF, **page[1])["answer"]["W"])
    assert verdict(page, written(3 * own[:, 0]), check="table-w:column-2")["correct"]


def last_elimination(ask, page):
    steps = ask(page[0], **page[1])["steps"]
    number = max(n for n, step in enumerate(steps, 1) if step["title"].startswith("Clear column"))
    return f"step-{number}"


@pytest.mark.parametrize(
    ("slug", "query", "mine", "correct"),
    [
        ("solve", {"b": "5; -2; 9"}, "1 1/2 1/2 5/2; 0 1 1/4 3/2; 0 0 1 2", True),
        ("solve", {"b": "5; -2; 9"}, "4 -6 0 -2; 0 4 1 6; 0 0 1 2", True),
        ("solve", {"b": "5; -2; 9"}, "2 1 1 5; 0 -8 -2 -12; 0 0 1 3", False),
        ("solve", {"b": "5; -2; 9"}, "2 1 1 5; 0 -8 -2 -12; 0 8 3 14", False),
        ("det", {}, "4 -6 0; 0 4 1; 0 0 1", True),
        ("det", {}, "2 1 1; 0 -8 -2; 0 0 7", None),
        ("det", {}, "2 1 1; 0 -8 -5; 0 0 1", None),
        ("rref", {}, "2 1 1; 0 4 1; 0 0 1", True),
    ],
)
def test_another_echelon_form_in_a_step(ask, verdict, slug, query, mine, correct):
    page = f"/matrix/{slug}", {"a": TEXTBOOK, **query}
    assert verdict(page, mine, check=last_elimination(ask, page))["correct"] is correct


def test_an_echelon_form_is_not_the_reduced_one(verdict):
    page, mine = ("/matrix/rref", {"a": "1 2 -1 3; 2 4 1 9"}), "1 2 -1 3; 0 0 3 3"
    assert "row echelon form" in verdict(page, mine)["convention"]
    assert "row echelon form" in verdict(page, mine, check="rref")["differences"][0]


def test_the_other_posterior_of_a_diagnosis_is_named(verdict):
    rates = {"model": "test", "prevalence": 0.2, "sensitivity": 0.9, "specificity": 0.7}
    page = "/lessons/bayes", rates
    assert "false alarm" in verdict(page, "24/42")["slip"]
    assert "negative predictive value" in verdict(page, "56/58", results="negative")["convention"]


SMALL, LARGE = ({"mean": 496, "sd": 9, "n": n} for n in (25, 48))
TWO = {"test": "two-means", "sd1": 5, "sd2": 12, "n1": 10, "n2": 14}
POOLED = ((9 * 25 + 13 * 144) / 22 * (1 / 10 + 1 / 14)) ** 0.5
APART = (25 / 10 + 144 / 14) ** 0.5
POLL = {"test": "one-proportion", "successes": 12, "trials": 40}
FIT = {"data": "x,y\n1,2\n2,5\n3,5\n4,9\n5,9", "formula": "y ~ x"}


@pytest.mark.parametrize(
    ("page", "centre", "margin", "words"),
    [
        ((TESTS, SMALL), 496, 2.064 * 1.8, "2.064"),
        ((TESTS, LARGE), 496, 1.96 * 9 / 48**0.5, "z in place of t"),
        ((TESTS, LARGE), 496, 2.021 * 9 / 48**0.5, "and 40 gives"),
        ((TESTS, LARGE | {"level": 0.99}), 496, 2.575 * 9 / 48**0.5, "2.575"),
        ((TESTS, LARGE | {"level": 0.9, "sigma": 9}), 496, 1.65 * 9 / 48**0.5, "1.65"),
        ((TESTS, TWO), 4, stats.t.isf(0.025, 22) * POOLED, "pooled"),
        ((TESTS, TWO), -4, 2.074 * POOLED, "other way round"),
        ((TESTS, TWO), 4, 2.262 * APART, "conservative"),
        ((TESTS, TWO | {"variances": "equal"}), 4, 2.101 * APART, "Welch"),
        ((TESTS, POLL), 0.3, 1.96 * (0.21 / 40) ** 0.5, "Wald"),
        ((TESTS, POLL), 14 / 44, 1.96 * (14 * 30 / 44**3) ** 0.5, "plus-four"),
        (("/regression", FIT), 1.8, 3.18 * 0.12**0.5, "3.18"),
    ],
)
def test_an_interval_by_another_convention(verdict, page, centre, margin, words):
    ends = f"({centre - margin:.4f}, {centre + margin:.4f})"
    for mine in (ends, f"{centre:.4f} ± {margin:.4f}"):
        assert words in verdict(page, mine)["convention"]


def test_the_other_intervals_of_a_proportion(verdict):
    exact = written(stats.binomtest(12, 40).proportion_ci())
    assert "Clopper" in verdict((TESTS, POLL), exact)["convention"]
    assert "Wald" in verdict((TESTS, POLL | {"successes": 1}), "0 to 0.0734")["convention"]
    assert verdict((TESTS, POLL), "p > 0.181", alternative="greater")["correct"]
    assert "Wald" in verdict((TESTS, POLL), "0.442", check="interval:upper")["convention"]


def test_z_for_t_in_a_small_sample_is_a_slip(verdict):
    assert "Student’s t is needed" in verdict((TESTS, SMALL), "496 ± 3.528")["slip"]


def test_a_difference_shows_the_digits_that_differ(verdict):
    differences = verdict((TESTS, SMALL), "492.2851 to 499")["differences"]
    assert "492.2851, but it should be 492.285." in differences[0]


VALUES = "11 23 34 47 59 72 90 118 140 175"
GROUPS = {"data": f"A: 5 6 8 9 15\nB: {VALUES}"}
STACKED = {"data": "g,x\na,5\na,6\na,9\n" + "\n".join(f"b,{x}" for x in VALUES.split())}


@pytest.mark.parametrize("query", [{"values": VALUES}, GROUPS, STACKED | {"group": "g"}])
@pytest.mark.parametrize(
    ("rule", "q1", "q3", "words"),
    [
        ("halves", 37.25, 111, "QUARTILE.INC"),
        ("interpolated", 34, 118, "two halves"),
        ("interpolated", 31.25, 123.5, "(n + 1)p"),
    ],
)
def test_quartiles_together_name_their_rule(verdict, query, rule, q1, q3, words):
    for mine in (
        f"{q1}, 65.5, {q3}",
        f"{q1}, {q3}",
        f"11, {q1}, 65.5, {q3}, 175",
        f"Q3 = {q3}, Q1 = {q1}",
        f"min = 11, Q1 = {q1}, median = 65.5, Q3 = {q3}, max = 175",
    ):
        assert words in verdict((DESCRIBE, query), mine, quartiles=rule)["convention"], mine


def test_a_group_is_checked_by_its_name_or_from_its_table(verdict):
    page = DESCRIBE, GROUPS
    assert "Tukey" in verdict(page, "A: 5, 6, 8, 9, 15", quartiles="halves")["convention"]
    assert verdict(page, "mean = 76.9")["entry"] == "mean of B"
    assert verdict(page, "65.5")["entry"] == "median of B"
    assert verdict(page, "max = 175, min = 11")["correct"]
    assert not verdict(page, "B: 5, 6, 8, 9, 15")["correct"]
    assert "TI-84" in verdict(page, "5, 5.5, 8, 12, 15", check="table-groups")["convention"]
    assert "TI-84" in verdict(page, "34", check="table-groups:2,6")["convention"]
    assert not verdict(page, "11, 34, 65.5, 123.5, 175")["correct"]


def test_hinges_are_named_though_they_round_to_the_page_s_quartiles(verdict):
    page = DESCRIBE, {"values": "10 12 13 20 30 31 40"}
    assert "TI-84" in verdict(page, "12, 20, 31")["convention"]
    assert "TI-84" in verdict(page, "Q1 = 12")["convention"]
    page = DESCRIBE, {"values": "1 3 4 7 9 12 20", "quartiles": "halves"}
    assert verdict(page, "3.5, 7, 10.5")["convention"]
