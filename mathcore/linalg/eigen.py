"""Eigenvalues and eigenvectors. LAPACK finds them; for a small exact matrix, fractions confirm."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from mathcore.algebra.polynomials import Polynomial, divide, square_free
from mathcore.algebra.sums import signed_sum
from mathcore.linalg.budget import bit_length
from mathcore.linalg.entries import Entry, check_overflow, floats, over_common_denominator
from mathcore.linalg.lapack import is_symmetric, without_noise
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.svd import MOST_TIDIED, leading_phases
from mathcore.linalg.systems import row_reduce
from mathcore.numerics.arrays import Array
from mathcore.worked import Calculation, Formula, Notice, Step, answer_of, short_repr

_MOST_CONFIRMED = 10  # rows
_MOST_BITS = 1024  # in an entry over the common denominator, times the rows


@short_repr("values", "vectors", "defective")
@dataclass(frozen=True)
class Eigen:
    """`vectors` are unit columns, by falling magnitude of their `values`. Unpacks as that pair.

    A `defective` matrix has too few independent eigenvectors, so some columns repeat. It is None
    where only rounded numbers were there to judge by.
    """

    values: Array
    vectors: Matrix
    defective: bool | None
    rational: tuple[Fraction, ...] = ()

    def __iter__(self) -> Iterator[Array | Matrix]:
        return iter((self.values, self.vectors))

    def listed(self) -> list[Entry]:
        """The eigenvalues: Fractions where they are known to be, and complex only if they are."""
        known = {float(root): root for root in self.rational}
        return [z if z.imag else known.get(z.real, z.real) for z in self.values.tolist()]


def decompose(a: Matrix) -> Calculation[Eigen]:
    size, array = a.square_size("eigenvalues"), floats(a.array)
    symmetric = is_symmetric(a.array)
    text = "A only stretches an eigenvector v, by its eigenvalue λ, so A − λI must be singular."
    if symmetric:
        text += " A is symmetric, so each λ is real and the eigenvectors can be perpendicular."
    latex = r"A = $a \qquad Av = \lambda v"
    yield Step("Set up", text, latex, {"a": a}, method="LAPACK in floating point")
    values, vectors = np.linalg.eigh(array) if symmetric else np.linalg.eig(array)
    check_overflow(values)
    defective = False if symmetric else None
    roots: tuple[Fraction, ...] = ()
    if a.is_exact and size <= _MOST_CONFIRMED and size * bit_length(a) <= _MOST_BITS:
        values, vectors, defective, roots = yield from _confirm(a, values, vectors, symmetric)
    order = np.lexsort((-values.imag, -values.real, -abs(values)))
    values, vectors = values[order], vectors.take(order, axis=1)
    if size <= MOST_TIDIED:
        vectors = without_noise(vectors * leading_phases(vectors), 1 / 4)
        if defective is None and np.linalg.svdvals(vectors)[-1] < 1e-7:
            yield Notice(_NEARLY_DEFECTIVE)
    values.flags.writeable = False
    result = Eigen(values, Matrix.wrap(check_overflow(vectors)), defective, roots)
    text = "They are listed by falling size. Each column of V is an eigenvector of length 1."
    if values.dtype == complex:
        text += " A complex eigenvalue means that A turns a plane as well as stretching it."
    found = {"values": Matrix.wrap(values).T, "vectors": result.vectors}
    yield Step("The eigenvalues and vectors", text, r"\lambda = $values \qquad V = $vectors", found)
    if defective:
        text = (
            "A repeated eigenvalue has fewer independent eigenvectors than repeats, so columns of "
            "V coincide and A cannot be diagonalised."
        )
        yield Step("The matrix is defective", text, outcome="defective")
    return result


_NEARLY_DEFECTIVE = (
    "Some eigenvectors are parallel or nearly so. The matrix may be defective, and its repeated "
    "eigenvalues may be right to only a few digits."
)


def _confirm(
    a: Matrix, values: Array, vectors: Array, symmetric: bool
) -> Calculation[tuple[Array, Array, bool, tuple[Fraction, ...]]]:
    """Mend what LAPACK cannot see: it splits a triple root into three that agree to 5 digits."""
    polynomial, identity = _characteristic(a), Matrix.identity(len(values))
    powers = [Formula(r"\lambda^{$k}", k=k) for k in range(len(values), 1, -1)]
    yield Step(
        "The characteristic polynomial",
        "The eigenvalues are its roots. LAPACK finds them by the QR algorithm, which is more "
        "accurate than solving this equation.",
        r"\det(\lambda I - A) = $polynomial = 0",
        {"polynomial": signed_sum(polynomial[::-1], [*powers, Formula(r"\lambda")], times="")},
    )
    distinct = square_free(polynomial)
    # A has enough eigenvectors just when it is a root of this, too.
    defective = len(distinct) < len(polynomial) and any(
        reduce(lambda total, c: total @ a + identity * c, distinct[::-1], a * 0).entries()
    )
    guesses = np.roots(floats(np.array(distinct[::-1]))) if defective else values
    # A rational eigenvalue is a whole number over the entries' common denominator.
    denominator = over_common_denominator(a.entries())[1]
    candidates = {Fraction(round(Fraction(z.real) * denominator), denominator) for z in guesses}
    values, vectors = values.astype(complex), vectors.astype(complex)
    unsettled, roots = list(range(len(values))), []
    for root in sorted(candidates, key=lambda root: (-abs(root), -root)):
        if count := _multiplicity(polynomial, root):
            unsettled.sort(key=lambda index: abs(values[index] - float(root)))
            places, unsettled = unsettled[:count], unsettled[count:]
            basis = yield from _eigenspace(a, root, count)
            basis = np.linalg.qr(basis)[0] if symmetric else basis / np.linalg.norm(basis, axis=0)
            values[places] = float(root)
            vectors[:, places] = basis[:, np.minimum(range(count), basis.shape[1] - 1)]
            roots.append(root)
    if defective and len(unsettled) > len(distinct) - 1 - len(roots):
        yield Notice(_NEARLY_DEFECTIVE)
    values = without_noise(values, abs(values))
    if not values.imag.any() and not vectors.imag.any():
        values, vectors = values.real, vectors.real
    return values, vectors, defective, tuple(roots)


def _characteristic(a: Matrix) -> Polynomial:
    """det(λI − A), by the Faddeev–LeVerrier recurrence."""
    coefficients, term, identity = [Fraction(1)], a * 0, Matrix.identity(a.shape[0])
    for k in range(1, a.shape[0] + 1):
        term = a @ (term + identity * coefficients[0])
        coefficients.insert(0, -term.trace() / k)
    return tuple(coefficients)


def _multiplicity(polynomial: Polynomial, root: Fraction) -> int:
    quotient, rest = divide(polynomial, (-root, Fraction(1)))
    return 0 if rest else 1 + _multiplicity(quotient, root)


def _eigenspace(a: Matrix, root: Fraction, count: int) -> Calculation[Array]:
    less = a - Matrix.identity(a.shape[0]) * root
    reduced = answer_of(row_reduce(less))
    basis = reduced.null_space()
    assert basis is not None  # the root makes A − λI singular
    whole = Matrix(over_common_denominator(column)[0] for column in basis.T).T
    vectors = Formula.join(",", (whole[:, k] for k in range(whole.shape[1])))
    repeated = " It is a root $count times over." * (count > 1)
    yield Step(
        "λ = $root, exactly",
        f"This makes the polynomial exactly 0.{repeated} Row reduction solves (A − λI)v = 0, and "
        "any multiple of a solution is one too.",
        r"A - \lambda I = $less \Rightarrow $reduced \qquad v = $vectors",
        {"root": root, "count": count, "less": less, "reduced": reduced.matrix, "vectors": vectors},
    )
    return floats(whole.array / abs(whole.array).max(0))
