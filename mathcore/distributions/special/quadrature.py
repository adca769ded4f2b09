"""Gauss-Legendre quadrature over panels."""

import numpy as np

from mathcore.distributions.special.arrays import Values


def panels(edges: Values, order: int = 16) -> tuple[Values, Values]:
    """Nodes and weights for an integral from the first edge to the last."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    half_widths = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half_widths * (nodes + 1)).ravel(), (half_widths * weights).ravel()
