"""Matrices: exact fractions when small, LAPACK when large, and the steps of each method."""

from mathcore.linalg import checked, magic, properties
from mathcore.linalg.cholesky import Cholesky
from mathcore.linalg.eigen import Eigen
from mathcore.linalg.entries import MAX_EXACT_SIDE, exact
from mathcore.linalg.errors import NotPositiveDefiniteError, SingularError
from mathcore.linalg.lu import LU
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.qr import QR
from mathcore.linalg.svd import SVD
from mathcore.linalg.systems import Solution

__all__ = [
    "LU",
    "MAX_EXACT_SIDE",
    "QR",
    "SVD",
    "Cholesky",
    "Eigen",
    "Matrix",
    "NotPositiveDefiniteError",
    "SingularError",
    "Solution",
    "checked",
    "exact",
    "magic",
    "properties",
]
