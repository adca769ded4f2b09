"""Determinants, inverses, row reduction and systems of equations."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mathcore.linalg import lapack
from mathcore.linalg.elimination import eliminate, uses_fractions
from mathcore.linalg.entries import Entry, floats
from mathcore.linalg.errors import SingularError
from mathcore.linalg.lapack import PackedLU, lapack_step
from mathcore.linalg.matrix import Matrix
from mathcore.numerics.arrays import Array
from mathcore.steps import Marked
from mathcore.worked import Calculation, Formula, Step, answer_of, short_repr

_GAUSS_JORDAN = "Gauss–Jordan elimination in exact fractions"
_BY_LU = "It factors the matrix as PA = LU, with partial pivoting."


class Reduced(NamedTuple):
    matrix: Matrix
    pivot_columns: tuple[int, ...]

    def null_space(self, unknowns: int | None = None) -> Matrix | None:
        """As columns, the solutions of Ax = 0 that set one free unknown to 1 and the rest to 0."""
        unknowns = unknowns or self.matrix.shape[1]
        if not (free := sorted(set(range(unknowns)) - set(self.pivot_columns))):
            return None
        basis = np.zeros((unknowns, len(free)), self.matrix.array.dtype)
        basis[free, range(len(free))] = 1
        basis[list(self.pivot_columns)] -= self.matrix.array[: len(self.pivot_columns), free]
        return Matrix(basis, exact=self.matrix.is_exact)


@short_repr("x", "consistent", "null_space")
@dataclass(frozen=True)
class Solution:
    """`x` solves Ax = b if the system is `consistent`, and else comes closest by least squares.

    Adding any combination of the columns of `null_space` to it does equally well.
    """

    x: Matrix
    consistent: bool
    pivot_columns: tuple[int, ...]
    null_space: Matrix | None = None

    def unique(self) -> Matrix | SingularError:
        if self.null_space is None:
            return self.x
        error = SingularError.of(self.pivot_columns, self.x.shape[0], self.x.is_exact)
        count = "infinitely many solutions" if self.consistent else "no solution"
        error.message += f" The system has {count}; `solutions` says more."
        return error


def determinant(a: Matrix) -> Calculation[Entry]:
    size = a.square_size("a determinant")
    if not uses_fractions(a):
        yield lapack_step(_BY_LU)
        factors = PackedLU.of(floats(a.array))
        if factors is None:
            text = "The matrix is singular to working precision: its determinant is 0 to rounding."
            yield Step("A pivot is lost in rounding", text, r"\det A \approx 0")
            return 0.0
        value = factors.determinant()
        text = (
            "The determinant is the product of U’s diagonal, with a change of sign for each swap."
        )
        yield Step("Multiply the pivots", text, r"\det A = $value", {"value": value})
        return value
    text = (
        "Row operations will make A triangular. Taking a multiple of one row from another leaves "
        "the determinant alone, and a swap only changes its sign."
    )
    yield Step("Start from A", text, "A = $a", {"a": a}, method="elimination in exact fractions")
    echelon = yield from eliminate(a)
    diagonal = [echelon.matrix[k, k] for k in range(size)]
    value = (-1) ** echelon.swaps * math.prod(diagonal)
    text = "A triangular matrix’s determinant is the product of its diagonal."
    if echelon.swaps:
        count = "was one" if echelon.swaps == 1 else "were $swaps"
        text += f" Each swap changed the sign, and there {count}."
        diagonal.insert(0, Formula("(-1)^{$swaps}", swaps=echelon.swaps))
    values = {"product": Formula.join(r"\times", diagonal), "value": value, "swaps": echelon.swaps}
    yield Step("Multiply the diagonal", text, r"\det A = $product = $value", values, key="diagonal")
    return value


def first_row_minors(a: Matrix) -> list[Entry]:
    columns = range(a.shape[1])
    return [a[1:, [k for k in columns if k != j]].det() for j in columns]


def invert(a: Matrix) -> Calculation[Matrix | SingularError]:
    size = a.square_size("an inverse")
    if uses_fractions(a):
        text = "The row operations that turn A into I will turn I into the inverse."
        reduced = yield from _reduce_beside(a, Matrix.identity(size), "Write I beside A", text)
        if len(reduced.pivot_columns) == size:
            inverse = reduced.matrix[:, size:]
            text = "The left half is now I, so the right half is the inverse."
            yield Step("Read off the inverse", text, "A^{-1} = $inverse", {"inverse": inverse})
            return inverse
    else:
        yield lapack_step(f"{_BY_LU} Then it inverts the triangular factors.")
        if factors := PackedLU.of(floats(a.array)):
            return Matrix.wrap(factors.inverse())
        reduced = answer_of(row_reduce(a))
    error = SingularError.of(reduced.pivot_columns, size, uses_fractions(a))
    values = {"reason": error.message, "why": error.detail}
    yield Step("There is no inverse", "$reason $why", values=values, outcome="singular")
    return error


def row_reduce(a: Matrix) -> Calculation[Reduced]:
    if not uses_fractions(a):
        yield lapack_step("The SVD finds the rank and a basis of the rows, which is then reduced.")
        array, pivot_columns = lapack.rref(floats(a.array))
        return Reduced(Matrix.wrap(array), pivot_columns)
    text = "From left to right, each column that can gets a pivot of 1, with zeros above and below."
    yield Step("Start from A", text, "A = $a", {"a": a}, method=_GAUSS_JORDAN)
    echelon = yield from eliminate(a, reduce=True)
    return Reduced(echelon.matrix, echelon.pivot_columns)


def solve(a: Matrix, b: Matrix) -> Calculation[Solution]:
    if b.shape[0] != a.shape[0]:
        raise a.mismatch(b, "b needs one row for each row of A")
    if uses_fractions(a) and b.is_exact:
        solution = yield from _solve_exactly(a, b)
    else:
        solution = yield from _solve_in_floats(floats(a.array), floats(b.array))
    rank, unknowns = len(solution.pivot_columns), solution.x.shape[0]
    title, text, outcome = _CONCLUSIONS[solution.consistent, rank == unknowns]
    values = {"x": general_solution(solution), "rank": rank, "free": unknowns - rank}
    latex = "x = $x" if solution.consistent else r"\hat{x} = $x"
    yield Step(title, text, latex, values, outcome=outcome)
    return solution


def _reduce_beside(a: Matrix, b: Matrix, title: str, text: str) -> Calculation[Reduced]:
    joined, bar = a.beside(b), a.shape[1]
    yield Step(title, text, "$joined", {"joined": Marked(joined, bar=bar)}, method=_GAUSS_JORDAN)
    echelon = yield from eliminate(joined, bar, reduce=True)
    return Reduced(echelon.matrix, echelon.pivot_columns)


def _solve_exactly(a: Matrix, b: Matrix) -> Calculation[Solution]:
    unknowns = a.shape[1]
    text = "Each row is one equation. Row operations change the equations but not their solutions."
    reduced = yield from _reduce_beside(a, b, "Write b beside A", text)
    rank = len(reduced.pivot_columns)
    clashes = np.argwhere(reduced.matrix.array[rank:, unknowns:] != 0)
    if len(clashes):
        row, column = clashes[0] + (rank, unknowns)
        yield Step(
            "The equations contradict each other",
            "Row $row now says that 0 equals $value, so no x satisfies every equation.",
            values={"row": int(row) + 1, "value": reduced.matrix[row, column]},
        )
        text = "The x that leaves the least sum of squared errors solves AᵀAx = Aᵀb."
        reduced = yield from _reduce_beside(a.T @ a, a.T @ b, "Come as close as possible", text)
    x = np.full((unknowns, b.shape[1]), Fraction(0))
    x[list(reduced.pivot_columns)] = reduced.matrix.array[:rank, unknowns:]
    null_space = reduced.null_space(unknowns)
    return Solution(Matrix.wrap(x), not len(clashes), reduced.pivot_columns, null_space)


def _solve_in_floats(a: Array, b: Array) -> Calculation[Solution]:
    rows, unknowns = a.shape
    every_column = tuple(range(unknowns))
    if rows == unknowns and (factors := PackedLU.of(a)):
        yield lapack_step(f"{_BY_LU} Then it substitutes forwards and backwards.")
        return Solution(Matrix.wrap(factors.solve(b)), True, every_column)
    yield lapack_step("The SVD finds the rank and the x of least squares.")
    if rows > unknowns:
        x, rank = lapack.least_squares(a, b)
        if rank == unknowns:
            return Solution(Matrix.wrap(x), lapack.satisfies(a, x, b), every_column)
    reduced = answer_of(row_reduce(Matrix.wrap(a)))
    pivots = list(reduced.pivot_columns)
    x = np.zeros((unknowns, b.shape[1]), np.result_type(a, b))
    # Scaling the equations changes the x of least squares, but not an x that solves them.
    scales = lapack.scale_exponents(a, 1)
    level, right = lapack.ldexp(a, scales), lapack.ldexp(b, scales)
    if pivots:
        x[pivots] = lapack.least_squares(level[:, pivots], right)[0]
    consistent = lapack.satisfies(level, x, right)
    if pivots and not consistent:
        x[pivots] = lapack.least_squares(a[:, pivots], b)[0]
    return Solution(Matrix.wrap(x), consistent, reduced.pivot_columns, reduced.null_space())


def general_solution(solution: Solution) -> Formula:
    """x, plus any multiple of each direction in which it is free."""
    if solution.null_space is None:
        return Formula("$x", x=solution.x)
    count = solution.null_space.shape[1]
    if count > 6 or solution.x.shape[1] > 1:
        return Formula(r"$x + $basis \, T", x=solution.x, basis=solution.null_space)
    term = "t_{$k} $v" if count > 1 else "t $v"
    terms = [Formula(term, k=k + 1, v=solution.null_space[:, k]) for k in range(count)]
    return Formula.join("+", [solution.x, *terms])


_CONCLUSIONS = {
    (True, True): ("Read off x", "Every unknown has a pivot, so this is the only solution.", ""),
    (True, False): (
        "Read off the general solution",
        "The rank is $rank, which leaves $free of the unknowns free to take any value t. Setting "
        "those to 0 gives one solution, and each adds a direction in which x can move.",
        "underdetermined",
    ),
    (False, True): (
        "Read off the least-squares solution",
        "No x solves every equation. This one makes the sum of squared errors smallest.",
        "least-squares",
    ),
    (False, False): (
        "There is no solution",
        "b is not a combination of A’s columns, whose rank is only $rank. For any t, this comes "
        "as close as possible.",
        "inconsistent",
    ),
}
