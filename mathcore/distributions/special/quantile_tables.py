"""Quantiles for very long vectors, from a table of a few thousand exact ones.

Each function takes `exact`, the quantile function, and falls back on it wherever the table
cannot be shown to be right.
"""

import numpy as np
from scipy import special

from mathcore.distributions.special.arrays import Kernel, Values, in_blocks, patch

WORTH_A_TABLE = 50_000

_BUCKETS = 4096
_REACH = 8.0  # of the log-odds of q; one value in 1,500 lies beyond it
_INTERVALS = 8192
_WIDTH = 2 * _REACH / _INTERVALS
_TOLERANCE = 2e-13


def stepped_quantiles(exact: Kernel, q: Values) -> Values:
    """A step function with the same value at both edges of a bucket has it throughout."""
    edges = exact(np.arange(1, _BUCKETS) / _BUCKETS)
    flat = np.where(edges[:-1] == edges[1:], edges[1:], np.nan)
    table = np.concatenate(([np.nan], flat, [np.nan]))
    found = in_blocks(lambda q: table.take((q * _BUCKETS).astype(np.intp)), q)
    return patch(found, found != found, exact, q)


def smooth_quantiles(exact: Kernel, q: Values) -> Values:
    """Cubics in the log-odds of q, each checked against the exact value at its middle."""
    at_halves = exact(special.expit(np.arange(-2, 2 * _INTERVALS + 3) * (_WIDTH / 2) - _REACH))
    knots, middles = at_halves[::2], at_halves[3:-2:2]
    before, start, end, after = knots[:-3], knots[1:-2], knots[2:-1], knots[3:]
    square = (before + end) / 2 - start
    cube = (after - before) / 6 - (end - start) / 2
    line = end - start - square - cube
    error = start + line / 2 + square / 4 + cube / 8 - middles
    constant = np.where(abs(error) <= _TOLERANCE * abs(middles), start, np.nan)
    constant[[0, -1]] = np.nan  # these two also receive whatever lies beyond them

    def interpolate(q: Values) -> Values:
        place = np.clip((np.log(q / (1 - q)) + _REACH) / _WIDTH, 0, _INTERVALS - 1)
        index = place.astype(np.intp)
        t = place - index
        rise = line.take(index) + t * (square.take(index) + t * cube.take(index))
        return constant.take(index) + t * rise

    found = in_blocks(interpolate, q)
    return patch(found, found != found, exact, q)
