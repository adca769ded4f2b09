from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from mathcore.optimise.programme import Constraint, Programme
from mathcore.optimise.simplex import RULE, linear_programme


def test_beales_cycle_is_broken():
    text = "max .75a - 20b + .5c - 6d; .25a - 8b - c + 9d <= 0; .5a - 12b - .5c + 3d <= 0; c <= 1"
    best = linear_programme(text)
    assert (best.cycled, best.value) == (True, Fraction(5, 4))


def highs(programme):
    sense = -1 if programme.maximise else 1
    rows = [
        ([sign * a for a in each.coefficients], sign * each.bound)
        for each in programme.constraints
        for sign in {"<=": [1], ">=": [-1], "=": [1, -1]}[each.relation]
    ]
    bounds = [(None if name in programme.free else 0, None) for name in programme.variables]
    costs = [sense * c for c in programme.objective]
    result = linprog(costs, *zip(*rows, strict=True), bounds=bounds, options={"presolve": False})
    outcome = {0: "ok", 2: "infeasible", 3: "unbounded"}[result.status]
    return outcome, sense * result.fun if outcome == "ok" else None


def random_programme(random):
    names = list("wxyz"[: random.integers(1, 5)])

    def numbers(count=None):
        return [Fraction(int(n), 2) for n in random.integers(-3, 6, count or len(names))]

    relations = random.choice(["<=", "<=", ">=", "="], random.integers(1, 5))
    constraints = [Constraint(numbers(), str(relation), *numbers(1)) for relation in relations]
    constraints += constraints[:1] * int(random.random() < 0.3)
    free = frozenset(name for name in names if random.random() < 0.2)
    return Programme(names, bool(random.integers(2)), numbers(), constraints, free)


@pytest.mark.parametrize("rule", RULE.choices)
def test_random_programmes_agree_with_highs(rule):
    random, outcomes = np.random.default_rng(len(rule)), Counter()
    for _ in range(200):
        programme = random_programme(random)
        best, (outcome, value) = linear_programme(programme, rule), highs(programme)
        outcomes[outcome] += 1
        assert best.outcome == outcome
        if outcome == "infeasible":
            few = [programme.constraints[index] for index in best.conflict]
            assert highs(replace(programme, constraints=few))[0] == "infeasible"
        elif outcome == "unbounded":
            far = [x + 1000 * run for x, run in zip(best.x, best.ray, strict=True)]
            assert all(each.room(far) >= 0 for each in programme.constraints)
            assert (programme.value(far) > programme.value(best.x)) == programme.maximise
        else:
            assert float(best.value) == pytest.approx(value)
            check_prices(programme, best)
    assert min(outcomes.values()) > 20


def check_prices(programme, best):
    """Moving a bound to either end of its range changes the optimum at its price."""
    for index, each in enumerate(programme.constraints):
        for end in best.ranges[index]:
            bound = min(max(end, each.bound - 5), each.bound + 5)
            moved = list(programme.constraints)
            moved[index] = each._replace(bound=bound)
            gain = linear_programme(replace(programme, constraints=moved)).value - best.value
            assert gain == best.shadow_prices[index] * (bound - each.bound)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("minimize z = x + 7\nsubject to\nx >= -5", 2),
        ("max: 1/2 x + (1/4)y s.t. 1 <= x <= 4; wood: 2(y - 1) ≤ x", Fraction(11, 4)),
        ("min x + y; x + y >= -3; x, y free", -3),
        ("min x + y; x + y >= -3; free x, y", -3),
        ("min x + y; x + y >= -3", 0),
        ("max x; x <= -2", -2),
        ("min x; x >= -2; x >= 0", 0),
        ("max x1 + x2; x1,x2 <= 3 # each", 6),
        ("max x/1e1; 4 >= x", Fraction(2, 5)),
    ],
)
def test_ways_of_typing(text, value):
    assert linear_programme(text).value == value


def test_an_exponential_walk_is_cut_short(monkeypatch):
    rows = [
        " + ".join([*(f"{2 ** (i - j + 1)}x{j}" for j in range(1, i)), f"x{i} <= {5**i}"])
        for i in range(1, 13)
    ]
    goal = "max " + " + ".join(f"{2 ** (12 - j)}x{j}" for j in range(1, 13))
    assert linear_programme("\n".join([goal, *rows])).value == 5**12
    monkeypatch.setattr("mathcore.optimise.simplex.MAX_PIVOTS", 100)
    best = linear_programme("\n".join([goal, *rows]))
    assert best.outcome == "not-converged"
    assert min(best.slacks) >= 0
    assert 0 < best.value < 5**12


@pytest.mark.parametrize("rule", RULE.choices)
def test_a_dense_two_phase_programme_of_the_largest_size_is_solved(rule):
    chance = np.random.default_rng(5)
    a, costs = chance.uniform(-9, 9, (60, 40)).round(2), chance.uniform(1, 9, 40).round(2)
    b = (a @ chance.uniform(0, 5, 40) + 3).round(2)
    goal, *sums = (" ".join(f"{v:+} x{j}" for j, v in enumerate(row)) for row in [costs, *a])
    rows = [f"{total} <= {bound}" for total, bound in zip(sums, b, strict=True)]
    best = linear_programme("\n".join([f"min {goal}", *rows]), rule)
    assert (best.outcome, best.value) == ("ok", pytest.approx(linprog(costs, a, b).fun))
