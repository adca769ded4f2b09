"""Matrices: exact fractions when small, LAPACK when large, and the steps of each method."""

from mathcore.linalg.entries import MAX_EXACT_SIDE, exact
from mathcore.linalg.errors import NotPositiveDefiniteError, SingularError
from mathcore.linalg.matrix import Matrix

# isort: split
from mathcore.linalg import cholesky, eigen, lu, magic, properties, qr, svd, systems

__all__ = [
    "MAX_EXACT_SIDE",
    "Matrix",
    "NotPositiveDefiniteError",
    "SingularError",
    "cholesky",
    "eigen",
    "exact",
    "lu",
    "magic",
    "properties",
    "qr",
    "svd",
    "systems",
]
