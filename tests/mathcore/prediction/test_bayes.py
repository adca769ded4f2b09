import math

import numpy as np
import pytest
from scipy import integrate, stats

from mathcore.prediction import bayes, beta_binomial, posterior
from mathcore.worked import answer_of


@pytest.mark.parametrize("seed", range(10))
def test_updating_in_turn_equals_updating_at_once(seed):
    rng = np.random.default_rng(seed)
    prior, rows = rng.dirichlet(np.ones(2 + seed)), rng.random((1 + 3 * seed, 2 + seed))
    joint = prior * rows.prod(axis=0)
    belief = answer_of(bayes.update_belief(prior, rows))
    assert list(map(float, belief.posterior)) == pytest.approx(joint / joint.sum(), rel=1e-12)
    assert float(belief.evidence) == pytest.approx(joint.sum(), rel=1e-12)
    assert belief.whole_cases(1000).sum() == 1000


def test_a_tiny_posterior_is_not_zero():
    found = posterior([0.5, 0.5], [[1e-200, 1]] * 20)
    assert found[0].log == pytest.approx(-4000 * math.log(10))


@pytest.mark.parametrize(("a", "b", "won", "n"), [(1, 1, 7, 10), (2.5, 4, 0, 9), (3, 2, 40, 41)])
def test_the_beta_posterior_agrees_with_integration(a, b, won, n):
    def area(end, power=0):
        def weight(x):
            return x**power * stats.beta.pdf(x, a, b) * stats.binom.pmf(won, n, x)

        return integrate.quad(weight, 0, end)[0]

    found = beta_binomial(a, b, won, n, level=0.9)
    assert float(found.mean) == pytest.approx(area(1, 1) / area(1))
    assert [area(end) / area(1) for end in found.interval] == pytest.approx([0.05, 0.95])
    assert found.predictive.pdf(10) == pytest.approx(area(1, 10) / area(1), rel=1e-5)
