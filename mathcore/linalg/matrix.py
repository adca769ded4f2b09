"""An immutable matrix. Each method with steps gives them through `.worked(...)`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from numbers import Number, Real
from operator import mul
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from mathcore import linalg  # its methods' modules import this one, so they are looked up late
from mathcore.errors import InputError
from mathcore.linalg import entries as held
from mathcore.linalg.entries import Entry
from mathcore.linalg.errors import NotPositiveDefiniteError, SingularError
from mathcore.numerics.arrays import Array
from mathcore.params import Domain, Param
from mathcore.steps import Grid
from mathcore.worked import Calculation, with_working

Rows: TypeAlias = "Matrix | Array | Iterable[Iterable[Entry]]"
Vector: TypeAlias = "Matrix | Array | Iterable[Entry]"
Span: TypeAlias = slice | Sequence[int]

_SIZE = Param("size", "n", "A matrix’s size", Domain(1, whole=True))


class Matrix(Grid):
    """Whole numbers, Fractions and short lists of floats are held exactly. NumPy's floats and
    large matrices are held as floats.

    Args:
        rows: Lists of numbers, an array or a data frame.
        field: The parameter to name in an error.
        exact: Insists on fractions, or on floats.

    >>> a = Matrix([[2, 1], [1, 3]])
    >>> (a.T @ a).inverse().det()
    Fraction(1, 25)
    >>> a.solve([1, 2])
    Matrix([[1/5], [3/5]])
    >>> [step.title for step in a.det.worked().steps]
    ['Start from A', 'Clear column 1', 'Multiply the diagonal']
    """

    __slots__ = ("_array",)
    __array_ufunc__ = None  # so that `numpy_number * matrix` stays a Matrix
    _array: Array

    def __init__(self, rows: Rows, field: str = "rows", *, exact: bool | None = None) -> None:
        if isinstance(rows, Matrix):
            exact = rows.is_exact if exact is None else exact
            rows = rows._array
        self._array = held.to_array(rows, field, exact)
        self._array.flags.writeable = False

    @classmethod
    def wrap(cls, array: Array) -> "Matrix":
        """A view of an array, with no copy and no look at its entries. Do not change it later."""
        if not (array.dtype in (float, complex, object) and array.ndim in (1, 2) and array.size):
            return cls(array, "a")
        matrix = cls.__new__(cls)
        matrix._array = array[:, None] if array.ndim == 1 else array.view()
        matrix._array.flags.writeable = False
        return matrix

    @classmethod
    def parse(cls, text: str, field: str = "text") -> "Matrix":
        """Typed rows, or MATLAB or NumPy notation."""
        from mathcore.reading import read_matrix

        return cls(read_matrix(text, field).rows, field)

    @classmethod
    def column(
        cls, entries: Vector, field: str = "entries", *, exact: bool | None = None
    ) -> "Matrix":
        flat = entries.ravel() if isinstance(entries, np.ndarray) else entries
        return cls.wrap(held.to_array(flat, field, exact, 1))

    @classmethod
    def diagonal(cls, entries: Vector) -> "Matrix":
        column = cls.column(entries)
        return cls(np.diag(column.array[:, 0]), exact=column.is_exact and None)

    @classmethod
    def identity(cls, size: int) -> "Matrix":
        return cls(np.eye(int(_SIZE.check(size)), dtype=int))

    @classmethod
    def ones(cls, rows: int, columns: int) -> "Matrix":
        shape = int(_SIZE.check(rows)), int(_SIZE.check(columns))
        return cls.wrap(np.full(shape, Fraction(1) if held.is_short(shape) else 1.0))

    @classmethod
    def zeros(cls, rows: int, columns: int) -> "Matrix":
        return cls.ones(rows, columns) * 0

    @classmethod
    def random(cls, rows: int, columns: int | None = None, seed: int | None = None) -> "Matrix":
        """Entries drawn uniformly between 0 and 1."""
        shape = [int(_SIZE.check(size)) for size in (rows, rows if columns is None else columns)]
        return cls.wrap(np.random.default_rng(seed).random(shape))

    @classmethod
    def magic(cls, order: int) -> "Matrix":
        return linalg.magic.build(order).answer

    @property
    def array(self) -> Array:
        """The entries as they are held, read-only."""
        return self._array.view()

    @property
    def is_exact(self) -> bool:
        return bool(self._array.dtype == object)

    @property
    def rows(self) -> tuple[tuple[Entry, ...], ...]:
        return tuple(map(tuple, self._array.tolist()))

    @property
    def shape(self) -> tuple[int, int]:
        return self._array.shape[0], self._array.shape[1]

    @property
    def T(self) -> "Matrix":  # noqa: N802
        return Matrix.wrap(self._array.T)

    @property
    def H(self) -> "Matrix":  # noqa: N802
        """The conjugate transpose."""
        return Matrix.wrap(self._array.conj().T) if self._array.dtype == complex else self.T

    def entries(self) -> list[Entry]:
        """All entries, row by row."""
        return self._array.ravel().tolist()

    def to_floats(self) -> "Matrix":
        return Matrix.wrap(held.floats(self._array))

    def to_numpy(self) -> Array:
        """A new, writable array of floats."""
        return np.array(self)

    def beside(self, other: Vector) -> "Matrix":
        """The augmented matrix [self | other]."""
        other = as_matrix(other)
        if self.shape[0] != other.shape[0]:
            raise self.mismatch(other, "Both sides need the same number of rows")
        return Matrix.wrap(np.hstack(self._alike(other)))

    @overload
    def __getitem__(self, position: tuple[int, int]) -> Entry: ...
    @overload
    def __getitem__(self, position: tuple[int | Span, int | Span] | int | Span) -> "Matrix": ...
    def __getitem__(self, position: Any) -> Any:
        """An entry, or the submatrix that slices or lists of rows and columns pick."""
        rows, columns = position if isinstance(position, tuple) else (position, slice(None))
        if isinstance(rows, int | np.integer) and isinstance(columns, int | np.integer):
            return self._array.item(int(rows), int(columns))
        picks: Any = [[at] if isinstance(at, int | np.integer) else at for at in (rows, columns)]
        return Matrix.wrap(self._array[picks[0], :][:, picks[1]])

    def __iter__(self) -> Iterator[tuple[Entry, ...]]:
        return iter(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and np.array_equal(self._array, other._array)

    def __hash__(self) -> int:
        return hash(self.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix.wrap, (self._array,)

    def __repr__(self) -> str:
        if self._array.size > 1000:
            return "<Matrix {} × {}>".format(*self.shape)
        return f"Matrix([{', '.join('[' + ', '.join(map(str, row)) + ']' for row in self)}])"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        source = self.array if dtype == np.dtype(object) else held.floats(self.array)
        return np.array(source, dtype=dtype, copy=copy)

    def __add__(self, other: Any) -> "Matrix":
        return self._each(np.add, other)

    def __sub__(self, other: Any) -> "Matrix":
        return self._each(np.subtract, other)

    def __rsub__(self, other: Any) -> "Matrix":
        return self._each(lambda mine, theirs: theirs - mine, other)

    def __neg__(self) -> "Matrix":
        return Matrix.wrap(-self._array)

    def __mul__(self, other: Any) -> "Matrix":
        """Entry by entry, as in NumPy. The matrix product is `@`."""
        return self._each(np.multiply, other)

    def __truediv__(self, other: Any) -> "Matrix":
        return self._each(np.divide, other)

    def __rtruediv__(self, other: Any) -> "Matrix":
        return self._each(lambda mine, theirs: theirs / mine, other)

    __radd__, __rmul__ = __add__, __mul__

    def __matmul__(self, other: Vector) -> "Matrix":
        right = as_matrix(other)
        if self.shape[1] != right.shape[0]:
            rule = "A product needs as many columns on the left as rows on the right"
            raise self.mismatch(right, rule)
        if not (self.is_exact and right.is_exact):
            with np.errstate(all="ignore"):
                return Matrix.wrap(held.check_overflow(np.matmul(*self._alike(right))))
        # Whole numbers multiply many times faster than fractions do.
        columns = [held.over_common_denominator(column) for column in right.T]
        product = [
            [Fraction(sum(map(mul, row, column)), below * under) for column, under in columns]
            for row, below in map(held.over_common_denominator, self)
        ]
        return Matrix.wrap(np.array(product, dtype=object))

    def __rmatmul__(self, other: Vector) -> "Matrix":
        return (self.T @ as_matrix(other, flip=True)).T

    def power(self, exponent: int) -> "Matrix":
        """The matrix multiplied by itself, also written `**`. A negative power is the inverse's."""
        result = Matrix.identity(self.square_size("a power"))
        number = Param("exponent", "k", "A matrix’s power", Domain(whole=True)).check(exponent)
        base = self.inverse() if number < 0 else self
        for bit in f"{abs(int(exponent)):b}":
            result = result @ result @ base if bit == "1" else result @ result
        return result

    __pow__ = power

    def trace(self) -> Entry:
        self.square_size("a trace")
        return sum(self._array.diagonal().tolist())

    @with_working
    def norm(self, kind: int | float | str = "fro") -> Calculation[Entry]:
        """`kind` is "fro" (Frobenius), 1, 2 or infinity."""
        return linalg.properties.norm(self, kind)

    @with_working
    def rank(self) -> Calculation[int]:
        """The number of independent columns."""
        return linalg.properties.rank(self)

    @with_working
    def cond(self) -> Calculation[float]:
        """The largest singular value over the smallest; infinite if the rank is not full."""
        return linalg.properties.condition(self)

    @with_working
    def det(self) -> Calculation[Entry]:
        """The determinant: a Fraction, if the matrix is exact."""
        value = yield from linalg.systems.determinant(self)
        return value if isinstance(value, Fraction | complex) else float(value)

    @with_working
    def inverse(self) -> Calculation["Matrix | SingularError"]:
        """Raises `SingularError` if there is none."""
        return linalg.systems.invert(self)

    @with_working
    def solve(self, b: Vector) -> Calculation["Matrix | SingularError"]:
        """The one x with Ax = b; for a tall matrix, the x of least squares."""
        return (yield from linalg.systems.solve(self, as_matrix(b))).unique()

    @with_working
    def solutions(self, b: Vector) -> Calculation["linalg.Solution"]:
        """Everything about Ax = b, even when there is no solution or there are many."""
        return linalg.systems.solve(self, as_matrix(b))

    @with_working
    def rref(self) -> Calculation["Matrix"]:
        """The reduced row echelon form."""
        return (yield from linalg.systems.row_reduce(self)).matrix

    @with_working
    def lu(self) -> Calculation["linalg.LU"]:
        """L, U and P with PA = LU, by partial pivoting."""
        return linalg.lu.decompose(self)

    @with_working
    def qr(self, full: bool = False) -> Calculation["linalg.QR"]:
        """Q and R with A = QR. Q is square if `full`, and else has no more columns than A."""
        return linalg.qr.decompose(self, full)

    @with_working
    def cholesky(self) -> Calculation["linalg.Cholesky | NotPositiveDefiniteError"]:
        """L with A = LLᵀ. Raises `NotPositiveDefiniteError` if there is none."""
        return linalg.cholesky.decompose(self)

    @with_working
    def eig(self) -> Calculation["linalg.Eigen"]:
        """The eigenvalues, by falling magnitude, and their vectors as columns."""
        return linalg.eigen.decompose(self)

    @with_working
    def svd(self, full: bool = False) -> Calculation["linalg.SVD"]:
        """U, s and V with A = U diag(s) Vᵀ. U and V are square if `full`."""
        return linalg.svd.decompose(self, full)

    def square_size(self, purpose: str) -> int:
        rows, columns = self.shape
        if rows != columns:
            cause = f"Only a square matrix has {purpose}, and this one is {rows} × {columns}"
            raise InputError("a", f"{cause}. Give it as many rows as columns.")
        return rows

    def mismatch(self, other: "Matrix", rule: str) -> InputError:
        sizes = " and ".join("{} × {}".format(*matrix.shape) for matrix in (self, other))
        return InputError("b", f"{rule}, but these are {sizes}.")

    def _alike(self, other: "Matrix") -> tuple[Array, Array]:
        if self.is_exact and other.is_exact:
            return self._array, other._array
        return held.floats(self._array), held.floats(other._array)

    def _each(self, operation: Callable[[Array, Array], Array], other: Any) -> "Matrix":
        if isinstance(other, Number):
            right = Matrix([[other]], "b", exact=None if isinstance(other, Real) else False)
        elif (right := as_matrix(other)).shape != self.shape:
            raise self.mismatch(right, "Working entry by entry needs two matrices of one size")
        try:
            with np.errstate(all="raise", under="ignore"):
                return Matrix.wrap(operation(*self._alike(right)))
        except (ZeroDivisionError, FloatingPointError) as error:
            if "overflow" in str(error):
                raise held.overflow() from None
            raise InputError("b", "This divides by zero.") from None


def as_matrix(value: "Vector | ArrayLike", flip: bool = False, field: str = "b") -> Matrix:
    """A matrix as it is, or transposed by `flip`. A flat list is a column either way."""
    if isinstance(value, Matrix):
        return value.T if flip else value
    array = held.to_array(value, field, None, (1, 2))
    return Matrix.wrap(array.T if flip else array)
