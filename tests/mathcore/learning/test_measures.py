import statistics
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from scipy.spatial import distance

from mathcore.learning.distances import compare
from mathcore.learning.spread import gaussian_weighting, impurity, spread


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", [float, Fraction])
def test_measures_agree_with_scipy(seed, kind):
    chance = np.random.default_rng(seed)
    a, b = chance.normal(size=(2, 3 + seed * 11))
    found = compare(list(map(kind, a)), list(map(kind, b)))
    assert found.euclidean == pytest.approx(distance.euclidean(a, b))
    assert found.manhattan == pytest.approx(distance.cityblock(a, b))
    assert found.cosine == pytest.approx(1 - distance.cosine(a, b))
    assert found.pearson == pytest.approx(stats.pearsonr(a, b).statistic)
    assert compare(a > -1, b > 0).tanimoto == pytest.approx(1 - distance.jaccard(a > -1, b > 0))

    numbers = spread(list(map(kind, a + 1e9)))
    assert numbers.mean == pytest.approx(statistics.mean(a + 1e9), rel=1e-15)
    assert numbers.sample_variance == pytest.approx(statistics.variance(a + 1e9), rel=1e-13)
    assert numbers.population_sd == pytest.approx(statistics.pstdev(a + 1e9), rel=1e-13)
    weighted = np.average(a, weights=stats.norm(0.5, 2).pdf(a))
    assert gaussian_weighting(a, 0.5, 2).mean == pytest.approx(weighted)

    labels = chance.integers(4, size=20)
    assert impurity(labels).entropy == pytest.approx(stats.entropy(np.bincount(labels), base=2))
    assert impurity(labels).gini == Fraction(int((labels[:, None] != labels).sum()), 400)
