import numpy as np

from mathcore.numerics.thinning import thinned


def test_thinning_keeps_outliers_and_counts_every_row():
    x, y = np.random.default_rng(7).normal(size=(2, 50_000))
    x[[11, 22]], y[[11, 33]] = (9, -4), (-9, np.nan)
    kept, counts = thinned(x, y, 40, 30)
    assert {11, x.argmin(), np.nanargmax(y)} <= set(kept)
    assert (counts.sum(), len(kept) <= 1200) == (49_999, True)
