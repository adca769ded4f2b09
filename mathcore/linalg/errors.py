"""Matrices that a method cannot serve. A working has these as its answer; a call raises them."""

from mathcore.errors import InputError


class SingularError(InputError):
    """The columns are not independent. `dependent` is the first that earlier ones make up."""

    dependent: int
    rank: int

    @classmethod
    def of(cls, pivot_columns: tuple[int, ...], columns: int, exact: bool) -> "SingularError":
        rank = len(pivot_columns)
        how = "" if exact else " to working precision"
        error = cls("a", f"The matrix is singular{how}: its rank is {rank}, not {columns}.")
        error.rank = rank
        error.dependent = min(set(range(columns)) - set(pivot_columns), default=columns - 1)
        return error

    @property
    def detail(self) -> str:
        made_of = ("all zeros", "a multiple of column 1", "a combination of the columns before it")
        return f"Column {self.dependent + 1} is {made_of[min(self.dependent, 2)]}."


class NotPositiveDefiniteError(InputError):
    """The matrix has no Cholesky factor."""
