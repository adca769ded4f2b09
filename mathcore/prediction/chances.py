"""Checks on probabilities that are typed in."""

from collections.abc import Sequence
from fractions import Fraction

from mathcore.errors import InputError
from mathcore.numerics.floats import as_float

_ROUNDING = 1e-12  # what thirds and sevenths lose when a program prints them


def check_chances(row: Sequence[Fraction | float], field: str, subject: str) -> None:
    for place, chance in enumerate(row, 1):
        if not 0 <= chance <= 1:
            cause = f"{subject} has {as_float(chance):.16g} in place {place}"
            raise InputError(field, f"{cause}. A probability is between 0 and 1.")


def adds_to_one(row: Sequence[Fraction | float]) -> bool:
    return abs(sum(map(float, row)) - 1) <= _ROUNDING


def check_shares(row: Sequence[Fraction | float], field: str, subject: str, mend: str = "") -> None:
    """A wrong total is named, never rescaled, since it usually means a mistyped entry."""
    check_chances(row, field, subject)
    if not adds_to_one(row):
        mend = mend or "Correct an entry. Fractions such as 1/3 are allowed."
        raise InputError(field, f"{subject} sums to {sum(map(float, row)):.14g}, not 1. {mend}")
