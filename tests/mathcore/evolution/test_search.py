import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon
from sklearn.metrics import r2_score, root_mean_squared_error

from mathcore import InputError
from mathcore.evolution import Settings, evolve, evolving, search
from mathcore.evolution.fitness import Scorer
from mathcore.evolution.nodes import KINDS
from mathcore.evolution.operators import Breeder
from mathcore.worked import run
from tests.support import program_oracle as oracle

INPUTS = np.random.default_rng(5).uniform(-2, 2, (30, 2))
A, B = INPUTS.T
HARD = A**3 * B - 2 * B * B + A


def test_a_seed_repeats_and_another_differs():
    first, again, other = (evolve(INPUTS, HARD, generations=5, seed=seed) for seed in (3, 3, 4))
    assert (first.program, first.history) == (again.program, again.history)
    assert first.history != other.history


def test_evolution_beats_as_many_random_trees():
    gains = []
    for seed in range(14):
        settings = Settings(population=100, generations=20, seed=seed)
        breeder, scorer = Breeder(settings, 2), Scorer(INPUTS, HARD, settings)
        chance = min(scorer.score_member(breeder.tree(2 + n % 4, 21)).error for n in range(2000))
        gains.append(chance - run(evolving(INPUTS, HARD, settings)).answer.error)
    assert wilcoxon(gains, alternative="greater").pvalue < 0.01


@pytest.mark.parametrize("kind", oracle.MEANINGS)
def test_each_kind_is_found_when_the_data_need_it(kind):
    meaning = np.vectorize(oracle.MEANINGS[kind], otypes=[float])
    inputs = np.abs(INPUTS) if kind in ("power", "sqrt") else INPUTS
    a, b = inputs.T
    operands = {"distance": (a, b, 1, 1), "between": (a, b, 1), "within": (a, b, 1)}
    target = meaning(*operands.get(kind, (a, b)[: KINDS[kind].arity]))
    fit = evolve(inputs, target, nodes=[kind], size=7)
    assert fit.predict(inputs) == pytest.approx(target, abs=1e-8)
    assert kind in {node.kind for node in fit.program}


@pytest.mark.parametrize("scaled", [True, False])
def test_the_reported_error_is_that_of_the_program(scaled):
    fit = evolve(INPUTS, HARD, generations=6, scaled=scaled)
    assert fit.error == pytest.approx(root_mean_squared_error(HARD, fit.predict(INPUTS)))
    assert fit.r_squared == pytest.approx(r2_score(HARD, fit.predict(INPUTS)))


@pytest.mark.parametrize(("unit", "shift"), [(1e-200, 0), (1e90, 0), (1, 1e9)])
def test_units_do_not_matter(unit, shift):
    fit = evolve(INPUTS, 3.7 * A * B * unit + shift)
    assert fit.stopped == "fitted"
    assert (fit.predict([[5, 2]])[0] - shift) / unit == pytest.approx(37, rel=1e-5)


def test_a_constant_target():
    fit = evolve(INPUTS, np.full(30, 0.1))
    assert (len(fit.program), fit.r_squared) == (1, None)
    assert fit.predict([[9, 9]]) == pytest.approx([0.1])


def test_the_budget_ends_a_search_with_its_best_so_far(monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 600_000)
    worked = run(evolving(INPUTS, HARD, Settings(generations=200)))
    assert (worked.answer.stopped, worked.outcome) == ("budget", "not-converged")
    assert len(worked.answer.history) < 10
    assert worked.answer.error < HARD.std()


def test_rows_outside_the_search_count_in_the_verdict():
    x = np.arange(1.0, 20_001)
    assert evolve(x, x * x).stopped == "fitted"
    fit = evolve(x, np.where(x == 777, 0, x * x))
    assert fit.stopped == "sample"
    assert fit.error == pytest.approx(777**2 / np.sqrt(len(x)))


def test_a_winner_undefined_outside_the_search_gives_way():
    x = np.linspace(0.1, 3, 20_000)
    target = 1 / x
    x[776] = 0
    worked = run(evolving(x, target, Settings(generations=3)))
    assert np.isfinite(worked.answer.predict(x)).all()
    assert worked.outcome == "not-converged"
    assert len(worked.notices) == 2


def test_the_births_that_are_told_really_happened():
    steps = run(evolving(INPUTS, HARD, Settings(generations=12))).steps
    titles = [step.title for step in steps]
    assert titles[2:5] == ["Selection", "Crossover", "Mutation"]
    for step in steps[2:]:
        programs = [tree.program for tree in step.state.trees] if step.state else []
        if step.title == "Selection":
            parents, child = programs, programs[0]
        elif step.title == "Crossover":
            first, second, made = step.state.trees
            assert programs[:2] == parents
            child = list(first.program)
            child[first.going] = second.program[second.coming]
            child = tuple(child)
            assert child == made.program
        elif step.title == "Mutation":
            assert programs[0] == child
            child = programs[1]
        elif step.values.get("number", 0) > 3 and step.table:
            assert programs == [child]


@pytest.mark.parametrize(
    ("field", "arguments"),
    [
        ("nodes", {"nodes": ["recall"]}),
        ("nodes", {"nodes": ["integrate"]}),
        ("size", {"nodes": ["distance"], "size": 4}),
        ("population", {"population": 10**6}),
        ("memory", {"memory": "theirs"}),
        ("target", {"target": [1, 2]}),
        ("target", {"target": [np.nan] * 30}),
        ("inputs", {"inputs": np.ones((30, 13))}),
        ("table", {"inputs": [1], "target": [1]}),
        ("table", {"inputs": range(2001), "target": range(2001), "nodes": ["store"]}),
    ],
)
def test_bad_input(field, arguments):
    with pytest.raises(InputError) as caught:
        evolve(**{"inputs": INPUTS, "target": HARD, **arguments})
    assert caught.value.field == field


def test_a_frame_names_the_inputs_and_is_matched_by_name():
    table = pd.DataFrame({"a": [1, 2, 3, 4, 5], "b": [2, 7, 1, 8, 3]})
    fit = evolve(table, (table.a - table.b).rename("gap"), nodes=["subtract"])
    assert (fit.names, fit.target_name) == (["a", "b"], "gap")
    assert fit.predict(pd.DataFrame({"b": [1], "a": [10]})) == pytest.approx([9])
