import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from scipy.linalg import null_space

from mathcore import InputError
from mathcore.prediction import MarkovChain, analyse_chain
from mathcore.worked import run


def random_chain(seed, size, density=1.0):
    rng = np.random.default_rng(seed)
    p = rng.random((size, size)) * (rng.random((size, size)) < density)
    p += np.diag(~p.any(axis=1))
    return p / p.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(30))
def test_random_chains_agree_with_linear_algebra(seed):
    size = 2 + seed
    p = random_chain(seed, size, [1, 0.3, 1.5 / size][seed % 3])
    chain = MarkovChain(p)
    assert chain.forecast("1", 37) == pytest.approx(np.linalg.matrix_power(p, 37)[0])
    fixed = null_space(p.T - np.eye(size), 1e-11)
    assert len(chain.closed_classes) == fixed.shape[1]
    assert (chain.stationary() is None) == (fixed.shape[1] > 1)
    lazy = np.linalg.matrix_power((p + np.eye(size)) / 2, 2**22)
    assert chain.long_run("1") == pytest.approx(lazy[0], abs=1e-7)
    if passing := chain.absorption.transient:
        system = np.eye(len(passing)) - p[np.ix_(passing, passing)]
        assert chain.absorption.steps == pytest.approx(
            np.linalg.solve(system, np.ones(len(system)))
        )


def test_a_cycle_has_its_period_and_swings_for_ever():
    chain = MarkovChain(np.roll(np.eye(6), 1, axis=1))
    assert chain.period(chain.closed_classes[0]) == 6
    assert chain.forecast("1", 10**9)[10**9 % 6] == 1


def test_rare_moves_keep_their_digits():
    assert MarkovChain(np.array([[1, 1e-20], [0, 1]])).absorption.steps == [pytest.approx(1e20)]
    assert MarkovChain(np.array([[1, 1e-20], [3e-20, 1]])).stationary() == pytest.approx(
        [0.75, 0.25], rel=1e-15
    )
    tiny = MarkovChain([[0.5, 0.5], [0, 1]]).forecast("1", 10**6)[0]
    assert tiny.log == pytest.approx(-(10**6) * math.log(2), rel=1e-14)


def test_a_walk_repeats_and_follows_the_chain():
    p = random_chain(1, 5, 0.6)
    walk = MarkovChain(p).simulate("1", 50_000, seed=4)
    assert (walk == MarkovChain(p).simulate("1", 50_000, seed=4)).all()
    assert (p[walk[:-1], walk[1:]] > 0).all()
    learnt = MarkovChain.from_visits(walk[:25_000])
    guesses = {state: learnt.likeliest_next(state)[0] for state in learnt.states}
    hits = np.mean([guesses[a] == b for a, b in pairwise(walk[25_000:].tolist())])
    assert hits > np.bincount(walk).max() / len(walk) + 0.05


def test_moves_are_counted_within_interleaved_sessions():
    rng = np.random.default_rng(2)
    visits, sessions = rng.integers(4, size=300), rng.integers(9, size=300)
    moves = Counter(m for s in range(9) for m in pairwise(visits[sessions == s].tolist()))
    chain = MarkovChain.from_visits(visits, sessions)
    for i, a in enumerate(chain.states):
        total = sum(moves[a, b] for b in range(4))
        assert list(chain.matrix.rows[i]) == [Fraction(moves[a, b], total) for b in chain.states]


def test_too_many_states_are_refused():
    with pytest.raises(InputError, match="300 states"):
        MarkovChain.from_visits(range(100_000))


def leaking(size):
    """Each state but the last keeps half its chance, and loses the rest to the last."""
    p = np.eye(size) / 2
    p[:, -1] += 0.5
    return MarkovChain(p)


def test_the_largest_typed_chain_keeps_a_forecast_too_small_for_a_float():
    first, second, *_, last = leaking(100).forecast("1", 5000)
    assert (first.log, second, last) == (pytest.approx(5000 * math.log(0.5)), 0, 1)


def test_a_larger_chain_says_when_a_forecast_may_have_underflowed():
    assert "may read as 0" in run(analyse_chain(leaking(200), "1", 5000)).notices[0]
    assert not run(analyse_chain(leaking(200), "1", 50)).notices
