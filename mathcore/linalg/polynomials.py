"""Exact characteristic polynomials, as lists of coefficients with the highest power first."""

from fractions import Fraction
from typing import TypeAlias

from mathcore.linalg.matrix import Matrix
from mathcore.worked import Formula

Polynomial: TypeAlias = list[Fraction]


def characteristic(a: Matrix) -> Polynomial:
    """det(λI − A), by the Faddeev–LeVerrier recurrence.

    >>> [int(c) for c in characteristic(Matrix([[2, 1], [1, 3]]))]
    [1, -5, 5]
    """
    identity = Matrix.identity(a.shape[0])
    coefficients, term = [Fraction(1)], identity * 0
    for k in range(1, a.shape[0] + 1):
        term = a @ (term + identity * coefficients[-1])
        coefficients.append(-term.trace() / k)
    return coefficients


def divide(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder, which is empty when it is 0."""
    quotient, rest = [], list(top)
    while len(rest) >= len(bottom):
        quotient.append(rest[0] / bottom[0])
        rest[: len(bottom)] = [r - quotient[-1] * b for r, b in zip(rest, bottom, strict=False)]
        del rest[0]
    while rest and not rest[0]:
        del rest[0]
    return quotient, rest


def multiplicity(polynomial: Polynomial, root: Fraction) -> int:
    quotient, rest = divide(polynomial, [Fraction(1), -root])
    return 0 if rest else 1 + multiplicity(quotient, root)


def without_repeats(polynomial: Polynomial) -> Polynomial:
    """The polynomial with the same roots, each only once."""
    degree = len(polynomial) - 1
    common, rest = polynomial, [c * (degree - k) for k, c in enumerate(polynomial[:-1])]
    while rest:
        common, rest = [c / rest[0] for c in rest], divide(common, rest)[1]
    return divide(polynomial, common)[0]


def at_matrix(polynomial: Polynomial, a: Matrix) -> Matrix:
    identity = Matrix.identity(a.shape[0])
    value = identity * 0
    for coefficient in polynomial:
        value = value @ a + identity * coefficient
    return value


def as_formula(polynomial: Polynomial) -> Formula:
    terms = []
    for index, coefficient in enumerate(polynomial):
        power = len(polynomial) - 1 - index
        sign = "-" if coefficient < 0 else "+" if index else ""
        size = "" if abs(coefficient) == 1 and power else "$size"
        letter = ("", r"\lambda", r"\lambda^{$power}")[min(power, 2)]
        if coefficient:
            terms.append(Formula(f"{sign} {size} {letter}", size=abs(coefficient), power=power))
    return Formula.join("", terms)
