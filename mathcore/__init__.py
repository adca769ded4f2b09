"""The mathematics behind Workings. Every calculation can give its steps as well as its answer."""

from mathcore.errors import InputError
from mathcore.linalg import Matrix

__all__ = ["InputError", "Matrix"]
