"""How long exact arithmetic would take, known before starting it."""

import math

from mathcore.linalg.entries import MAX_TAUGHT_SIDE
from mathcore.linalg.matrix import Matrix

MAX_BITS = 8000  # in any number along the way
MAX_WORK = 80_000  # operations on short fractions: a fraction of a second


def bit_length(a: Matrix) -> int:
    """The length of an exact matrix's longest entry, over the common denominator."""
    entries, denominator = a.entries(), 1
    for below in {entry.denominator for entry in entries}:
        if (denominator := math.lcm(denominator, below)).bit_length() > MAX_BITS:
            break
    return denominator.bit_length() + int(max(map(abs, entries)) + 1).bit_length()


def elimination_cost(a: Matrix) -> float:
    """The cost of exact elimination, in which entries grow to the length of a determinant."""
    side = min(a.shape)
    if not a.is_exact:
        return 0
    if side > MAX_TAUGHT_SIDE or (longest := side * bit_length(a)) > MAX_BITS:
        return math.inf
    null_space = a.shape[1] * (a.shape[1] - side)
    return a.array.size * side * (1 + (longest / 600) ** 2) + null_space


def exact_if_fast(a: Matrix) -> Matrix:
    """The matrix as it is, or as floats if fractions would keep a reader waiting."""
    return a if elimination_cost(a) <= MAX_WORK else a.to_floats()
