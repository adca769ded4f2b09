"""Matrices, exact where the entries are."""

from mathcore.linalg.matrix import Matrix, SingularError

__all__ = ["Matrix", "SingularError"]
