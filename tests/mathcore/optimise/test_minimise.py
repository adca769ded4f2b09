import numpy as np
import pytest
from scipy import optimize

from mathcore.optimise.descent import lowest_within
from mathcore.optimise.minimise import METHOD, minimise

each_method = pytest.mark.parametrize("method", METHOD.choices)


@each_method
def test_random_convex_functions_agree_with_scipy(method):
    for a, b, c in np.random.default_rng(2).uniform(0.2, 2, (15, 3)).tolist():
        expected = optimize.minimize(
            lambda v, a=a, b=b, c=c: np.exp(a * v[0] - v[1]) + (v[0] - b) ** 2 + c * v[1] ** 2,
            [1, 1],
            tol=1e-10,
        )
        found = minimise(f"exp({a}x - y) + (x - {b})^2 + {c}y^2", [1, 1], method)
        assert found.outcome == "ok"
        assert found.x == pytest.approx(expected.x, abs=1e-5)
        assert (np.diff([point.value for point in found.points]) < 1e-13).all()


@each_method
@pytest.mark.parametrize(
    ("f", "start", "x"),
    [
        ("1e-12*(x - 5)^2", [0], [5]),
        ("1e12*(x^2 - 2)^2", [1], [2**0.5]),
        ("1e9 + (x - 1)^2 + 3(y - 2)^2", [0, 0], [1, 2]),
        ("x - ln(x)", [9], [1]),
        ("x^4", [1], [0]),
        ("(x + y - 2)^2", [0, 0], [1, 1]),
    ],
)
def test_awkward_minima(method, f, start, x):
    found = minimise(f, start, method)
    assert found.outcome == "ok"
    assert found.x == pytest.approx(x, abs=2e-3 if f == "x^4" else 1e-6)


@each_method
@pytest.mark.parametrize(
    ("f", "start"),
    [
        ("x + y^2", [1, 1]),
        ("x^3", [1]),
        ("exp(-x)", [0]),
        ("-x^2", [1]),
        ("ln(x)", [1]),
        ("x", [0]),
    ],
)
def test_no_minimum_is_claimed_where_there_is_none(method, f, start):
    assert minimise(f, start, method).outcome != "ok"


def test_only_the_trust_region_leaves_a_saddle():
    runs = {method: minimise("x^2 + y^4 - 2y^2", [2, 0], method) for method in METHOD.choices}
    assert [run.outcome for run in runs.values()] == ["saddle", "ok", "saddle"]
    assert runs["trust-region"].value == pytest.approx(-1)


def test_a_fixed_step():
    run = minimise("x^2 + 10y^2", [10, 2], "gradient-descent", rate=0.09)
    assert run.path[3] == pytest.approx([10 * 0.82**3, 2 * (-0.8) ** 3])
    assert minimise("x^2 + 10y^2", [10, 2], "gradient-descent", rate=0.11).outcome == "diverged"


def test_the_trust_region_step_beats_every_sampled_point():
    random = np.random.default_rng(3)
    for _ in range(100):
        bends, slopes = np.sort(random.normal(size=3)), random.normal(size=3)
        slopes[0] *= random.integers(2)
        with np.errstate(all="ignore"):
            step = lowest_within(slopes, bends, 1.5)
        others = random.normal(size=(500, 3))
        others *= 1.5 / np.maximum(np.linalg.norm(others, axis=1, keepdims=True), 1.5)
        assert np.linalg.norm(step) <= 1.5 + 1e-6
        assert step @ slopes + step**2 @ bends / 2 <= min(others @ slopes + others**2 @ bends / 2)


@pytest.mark.parametrize("start", [[1, 1], [1, 1.001], [2, 2]])
def test_newton_stays_near_where_a_curvature_vanishes(start):
    found = minimise("sin(x) * cos(y)", start, "newton")
    assert (found.outcome, found.value) == ("ok", pytest.approx(-1))
    assert max(abs(found.x - start)) < 7
