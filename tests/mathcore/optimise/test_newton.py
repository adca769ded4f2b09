import math

import numpy as np
import pytest
from scipy import optimize

from mathcore.optimise.newton import newton_root


@pytest.mark.parametrize(
    ("f", "start", "outcome"),
    [
        ("x^2 + 1", 0, "flat"),
        ("x^2 + 1", 0.3, "not-converged"),
        ("atan(x)", 1.5, "diverged"),
        ("cbrt(x)", 1e10, "diverged"),
        ("ln(x)", 5, "undefined"),
        ("1/x", 0, "undefined"),
        ("exp(-x)", 740, "flat"),
        ("x^3 - 2x + 2", 0.01, "cycle"),
        ("tan(x)", math.pi / 2, "undefined"),
        ("x - 10^10^10", 1, "undefined"),
    ],
)
def test_no_root_is_claimed_where_there_is_none(f, start, outcome):
    search = newton_root(f, start)
    assert (search.outcome, search.root) == (outcome, None)


@pytest.mark.parametrize(
    ("f", "start", "root"),
    [
        ("x^3 - 3x^2 + 3x - 1", 2, 1),
        ("x^5 - 5x^4 + 10x^3 - 10x^2 + 5x - 1", 1.01, 1),
        ("x^2 - 1e-40", 1, 1e-20),
        ("1e-30*(x^2 - 9)", 1, 3),
        ("x^2", 1, 0),
        ("sin(x)", 1, 0),
        ("sin(x)", 3, math.pi),
        ("x - 1e200", 1, 1e200),
        ("ln(x) - 100", 1, math.exp(100)),
    ],
)
def test_awkward_roots(f, start, root):
    assert float(newton_root(f, start).root) == pytest.approx(root, rel=1e-11, abs=0)


def test_a_double_root_halves_the_error():
    assert newton_root("(x - 1)^2 * (x + 2)", 3).rate == pytest.approx((1, 0.5), abs=0.01)


def test_random_equations_agree_with_scipy():
    for a, b in np.random.default_rng(1).uniform(0.5, 5, (40, 2)).tolist():
        expected = optimize.brentq(
            lambda x, a=a, b=b: math.exp(x) + a * x**3 - b, -9, 9, xtol=1e-15
        )
        assert newton_root(f"exp(x) + {a}x^3 - {b}", 2).root == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("f", ["exp(x) - 1 - x", "x - sin(x)", "1 - cos(x)", "cosh(x) - 1"])
@pytest.mark.parametrize("start", [1, -0.7, 0.01])
def test_a_repeated_root_at_0_is_found_through_the_rounding(f, start):
    assert newton_root(f, start).root == 0


def test_a_tiny_root_beside_one_at_0_is_kept():
    assert newton_root("sin(x) * (x - 1e-9)", 1).root == pytest.approx(1e-9, rel=1e-12, abs=0)
