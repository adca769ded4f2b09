import random
from fractions import Fraction

import mpmath
import numpy as np

from mathcore.algebra.polynomials import divide, multiply, roots, square_free


def product(factors):
    total = np.array([Fraction(1)])
    for factor in factors:
        total = np.convolve(total, np.array(list(map(Fraction, factor))))
    return tuple(total)


def test_roots_are_those_of_the_factors():
    rng = random.Random(4)
    for _ in range(40):
        rational = [Fraction(rng.randint(-4, 4), rng.randint(1, 3)) for _ in range(3)]
        prime, distinct = rng.choice([2, 3, 5, 7]), {(-each, 1) for each in rational}
        others = [(-prime, 0, 1), (1, 0, 1), (-3,)]
        polynomial = product([*distinct, *distinct, (-rational[0], 1), *others])
        assert square_free(polynomial) == product([*distinct, *others])
        found = roots(polynomial)
        low, high = (each for each in found if each not in rational)
        assert found == sorted({*rational, low, high})
        with mpmath.workdps(60):
            for root in (-low, high):
                assert (
                    abs(mpmath.mpf(root.numerator) / root.denominator - mpmath.sqrt(prime)) < 1e-46
                )


def test_division_undoes_multiplication():
    rng = random.Random(5)
    for _ in range(100):
        first, second, rest = (
            tuple(Fraction(rng.choice([-5, -1, 2, 7]), rng.randint(1, 4)) for _ in range(size))
            for size in (rng.randint(1, 4), 4, rng.randint(0, 3))
        )
        whole = product([first, second])
        assert multiply(first, second) == whole
        top = (*(a + b for a, b in zip(whole, rest, strict=False)), *whole[len(rest) :])
        assert divide(top, second) == (first, rest)
