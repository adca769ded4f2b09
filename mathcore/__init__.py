"""The mathematics behind Workings. Every calculation can give its steps as well as its answer."""

from typing import TYPE_CHECKING

from mathcore.errors import AmbiguityError, InputError
from mathcore.worked import Working

__all__ = ["AmbiguityError", "InputError", "Matrix", "Working"]

if TYPE_CHECKING:
    from mathcore.linalg import Matrix
else:

    def __getattr__(name: str) -> type:
        """`Matrix` loads SciPy, which a program that needs no matrices should not wait for."""
        if name != "Matrix":
            raise AttributeError(f"module 'mathcore' has no attribute {name!r}")
        from mathcore.linalg import Matrix

        return Matrix
