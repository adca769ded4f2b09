"""Answers from printed tables and hand-worked matrices. Each is worked out here, or by SciPy."""

import numpy as np
import pytest
from scipy import stats

TESTS, NORMAL = "/lessons/hypothesis-tests", "/distributions/normal"
SMALL = TESTS, {"mean": 24.3, "sd": 3.1, "n": 12, "null": 26}
GROUPS = {"test": "two-means", "mean1": 81, "sd1": 6.2, "n1": 10, "mean2": 75, "sd2": 8.1, "n2": 14}
TALL = NORMAL, {"mu": 68, "sigma": 3, "event": "X>72"}
BETWEEN = {"mu": 500, "sigma": 90, "event": "450<X<620"}
INVERSE = "/matrix/inverse", {"a": "4 7; 2 6"}
LU = "/matrix/lu", {"a": "2 1 1; 4 3 3; 8 7 9"}


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (TALL, "0.9082", "wrong tail"),
        (TALL, "0.1836", "doubled"),
        (TALL, "0.0104", "variance"),  # z = 4/√3, read at 2.31
        (TALL, "1.33", "That is z"),
        ((NORMAL, BETWEEN), "0.9082", "forgot to subtract"),
        ((NORMAL, BETWEEN | {"event": "X>620 | X>450"}), "0.0918", "joint"),
        (("/distributions/binomial", {"n": 15, "p": 0.4, "event": "5<=X<=8"}), "0.5018", "left 5"),
        (SMALL, "(22.55, 26.05)", "used z"),
        (SMALL, "0.042", "one tail"),
        (INVERSE, "6 -7;-2 4", "adjugate"),
        (INVERSE, ".6 -.2;-.7 .4", "transpose"),
        (INVERSE, ".6 .7;.2 .4", "minus signs"),
        (INVERSE, "60 -70;-20 40", "multiplied"),
        (INVERSE, ".4 -.7;-.2 .6", "did not swap"),
        (INVERSE, "1/4 1/7;1/2 1/6", "reciprocal"),
        (("/matrix/inverse", LU[1]), "6 -2 0; -12 10 -2; 4 -6 2", "adjugate"),
        (LU, "L=[1 0 0;-2 1 0;-4 -3 1]", "wrong sign"),
        (LU, "L=[1 0 0;-1/4 1 0;-1/2 -2/3 1]", "wrong sign"),
        (LU, "L=[1 0 0;-2 1 0;2 -3 1]", "L⁻¹"),
    ],
)
def test_the_slip_is_named(ask, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert not verdict["correct"]
    assert words in verdict["slip"]


@pytest.mark.parametrize(
    ("page", "mine"),
    [
        (SMALL, "0.04"),
        (TALL, "0.9"),
        (TALL, "0.9079"),
        (INVERSE, "6 -7;-2 5"),
        (LU, "L=[1 0 0;-2 1 0;4 3 1]"),
    ],
)
def test_a_rough_or_partial_match_is_no_diagnosis(ask, page, mine):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert (verdict["correct"], verdict["slip"]) == (False, None)


@pytest.mark.parametrize(
    ("check", "mine"),
    [
        ("step-4@0.9087888@1", "0.9082"),
        ("step-4@0.2892574@1", "0.2877"),
        ("step-2@0.908789@1", "0.9082"),
        ("step-4", "0.9082"),
        ("step-4", "0.2877"),
        ("step-4", "0.6205"),
    ],
)
def test_a_table_entry_is_right_for_a_step(ask, check, mine):
    verdict = ask(NORMAL, check=check, mine=mine, **BETWEEN)["verdict"]
    assert verdict["correct"]
    assert "table" in verdict["convention"]


@pytest.mark.parametrize("side", ["less", "greater"])
@pytest.mark.parametrize(
    ("query", "mine"),
    [
        ({"mean": 52, "sigma": 8, "n": 36, "null": 50}, "(49.39,54.61)"),
        (SMALL[1], "24.3 ± 1.97"),
        ({"test": "one-proportion", "successes": 84, "trials": 200}, "(0.352,0.488)"),
        (GROUPS, "(-0.34,12.34)"),
        ({"test": "paired", "mean": 2, "sd": 3, "n": 9}, "(-0.306, 4.306)"),
    ],
)
def test_the_two_sided_interval_is_right_beside_a_one_sided_test(ask, query, mine, side):
    verdict = ask(TESTS, mine=mine, alternative=side, **query)["verdict"]
    assert verdict["correct"]
    assert "two-sided" in verdict["convention"]


def test_so_is_that_of_a_correlation(ask):
    x, y = np.arange(8), [2, 1, 4, 3, 7, 5, 4, 9]
    data = "x,y\n" + "\n".join(map("{},{}".format, x, y))
    mine = "{:.3f} to {:.3f}".format(*stats.pearsonr(x, y).confidence_interval())
    reply = ask("/lessons/correlation", data=data, alternative="greater", mine=mine)
    assert "two-sided" in reply["verdict"]["convention"]


def test_a_pair_in_brackets_is_a_point(ask):
    programme = "max 3x+5y\nx<=4\n2y<=12\n3x+2y<=18"
    reply = ask("/lessons/linear-programming", programme=programme, mine="(4,3)")
    assert reply["verdict"]["differences"] == ["Your point is feasible, but gives 27, not 36."]
