"""Gauss-Legendre quadrature over panels."""

import numpy as np

from mathcore.distributions.special.arrays import Values

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)


def panels(edges: Values) -> tuple[Values, Values]:
    """Nodes and weights for an integral from the first edge to the last."""
    half_widths = np.diff(edges)[:, None] / 2
    nodes = edges[:-1, None] + half_widths * (_NODES + 1)
    return nodes.ravel(), (half_widths * _WEIGHTS).ravel()
