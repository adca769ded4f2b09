import numpy as np
import pytest
from sklearn.decomposition import NMF

from mathcore.learning.nmf import factorise
from mathcore.worked import run


@pytest.mark.parametrize("seed", range(6))
def test_agrees_with_scikit_learn(seed):
    chance, rank = np.random.default_rng(seed), 1 + seed % 3
    v, w, h = chance.random((14, 9)), chance.random((14, rank)), chance.random((rank, 9))
    found = factorise(v, rank, start=(w, h), rounds=25, tolerance=0)
    # It updates its left factor first, so it is given the transposed problem.
    oracle = NMF(rank, init="custom", solver="mu", max_iter=found.rounds, tol=0)
    left = oracle.fit_transform(v.T, W=h.T.copy(), H=w.T.copy())
    assert found.w @ found.h == pytest.approx((left @ oracle.components_).T)
    assert found.loss == pytest.approx(oracle.reconstruction_err_**2)
    assert found.h.sum(axis=1) == pytest.approx(1)
    assert (np.diff([loss for _, loss in found.losses]) <= 1e-12).all()


def test_the_steps_show_the_four_products():
    v, w, h = np.array([[1.0, 2], [3, 4]]), np.array([[1.0], [2]]), np.array([[1.0, 1]])
    first, second = (step.values for step in run(factorise.worked(v, 1, start=(w, h))).steps[1:3])
    assert (first["top"].rows, first["bottom"].rows) == (((7, 10),), ((5, 5),))
    assert second["top"].array.ravel() == pytest.approx([5.4, 12.2])
    assert second["bottom"].array.ravel() == pytest.approx([5.96, 11.92])


def test_a_seed_repeats_and_finds_planted_features():
    chance = np.random.default_rng(0)
    features = np.kron(np.eye(3), np.full(4, 0.25))
    v = (chance.random((40, 3)) * (chance.random((40, 3)) < 0.6)) @ features
    found = factorise(v, 3, seed=2)
    assert (found.w == factorise(v, 3, seed=2).w).all()
    assert found.h[found.h.argmax(axis=1).argsort()] == pytest.approx(features, abs=0.01)
    shuffled = chance.permuted(v, axis=0)
    assert found.loss < factorise(shuffled, 3).loss / 100


@pytest.mark.parametrize("size", [1e-50, 1, 1e50])
def test_empty_rows_and_any_units(size):
    v = np.array([[0, 0, 0], [1, 0, 2], [2, 0, 4]]) * size
    found = factorise(v, 1)
    assert found.w @ found.h / size == pytest.approx(v / size)


def test_the_budget_is_an_outcome():
    worked = run(factorise.worked(np.random.default_rng(0).random((30, 30)), 5, budget=1e5))
    assert worked.outcome == "not-converged"
    assert worked.answer.loss < worked.answer.losses[0][1]


def test_an_empty_row_shows_products_of_exactly_zero():
    steps = run(factorise.worked([[0, 0], [1, 2], [3, 1]], 1)).steps
    assert steps[4].values["bottom"].rows[0] == (0,)
