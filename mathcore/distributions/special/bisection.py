"""A search over all floats, which needs no starting guess and cannot fail to finish."""

import numpy as np

from mathcore.distributions.special.arrays import Kernel, Values

_SIGN = np.uint64(1 << 63)


def _rank(x: Values) -> Values:
    """Each float's place in the order of all floats."""
    bits = x.view(np.uint64)
    return np.where(bits & _SIGN, ~bits, bits | _SIGN)


def _unrank(rank: Values) -> Values:
    return np.where(rank & _SIGN, rank ^ _SIGN, ~rank).view(np.float64)


def bisect_floats(reached: Kernel, targets: Values, low: float, high: float) -> Values:
    """For each target, the smallest float in (low, high] at which `reached(x, target)` holds."""
    goals = np.atleast_1d(targets)
    below, above = _rank(np.full(goals.size, float(low))), _rank(np.full(goals.size, float(high)))
    # A call costs much the same for 1 point as for 100, so few targets get many cuts a round.
    cuts = max(1, min(127, 512 // goals.size))
    multiples = np.arange(1, cuts + 1, dtype=np.uint64)
    repeated = np.repeat(goals, cuts)
    while (above - below).max() > 1:
        stride = np.maximum((above - below) // np.uint64(cuts + 1), np.uint64(1))
        points = np.minimum(below[:, None] + stride[:, None] * multiples, above[:, None])
        holds = reached(_unrank(points.ravel()), repeated).reshape(points.shape)
        above = np.where(holds, points, above[:, None]).min(axis=1)
        below = np.where(points < above[:, None], points, below[:, None]).max(axis=1)
    found = _unrank(above) + 0.0
    return found if isinstance(targets, np.ndarray) else found[0]
