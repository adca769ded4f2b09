from fractions import Fraction

import numpy as np
import pytest
from scipy.stats.contingency import expected_freq

from mathcore.columns.counts import Counts


@pytest.mark.parametrize("seed", range(20))
def test_the_most_over_represented_cell_has_the_largest_pearson_residual(seed):
    observed = np.random.default_rng(seed).integers(1, 500, (3, 4))
    expected = expected_freq(observed)
    residuals = (observed - expected) / np.sqrt(expected)
    row, column = np.unravel_index(residuals.argmax(), residuals.shape)
    most = Counts(observed.tolist(), "abc", "wxyz").most_over()
    assert (most.row, most.column) == ("abc"[row], "wxyz"[column])
    assert most.expected == pytest.approx(expected[row, column])


def test_a_share_too_small_for_a_float_is_still_the_most_exceeded():
    counts = Counts([[5, 1]], [""], ["usual", "rare"])
    assert counts.most_over([Fraction(1), Fraction(1, 10**400)]).column == "rare"
