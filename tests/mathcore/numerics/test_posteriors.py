import random
from fractions import Fraction

import mpmath
import pytest

from mathcore.numerics.floats import Tiny, log_of
from mathcore.numerics.posteriors import posteriors


def precisely(factor):
    if isinstance(factor, Tiny):
        return mpmath.exp(factor.log)
    top, bottom = factor.as_integer_ratio()
    return mpmath.mpf(top) / bottom


def test_products_and_shares_keep_their_digits_below_the_range_of_floats():
    rng = random.Random(6)

    def factor():
        tiny = Fraction(rng.randint(1, 99), 10 ** rng.randrange(400))
        return rng.choice([tiny, rng.uniform(0, 9), Tiny(-rng.uniform(700, 720))])

    for _ in range(150):
        rows = [[factor() for _ in range(rng.randint(1, 5))] for _ in range(3)]
        products, total, shares = posteriors(rows, exact=False)
        with mpmath.workdps(60):
            wanted = [mpmath.fprod(map(precisely, row)) for row in rows]
            wanted += [sum(wanted), *(each / sum(wanted) for each in wanted)]
            for found, value in zip([*products, total, *shares], wanted, strict=True):
                assert log_of(found) == pytest.approx(float(mpmath.log(value)), 1e-14, 1e-12)


def test_fractions_stay_exact():
    rows = [[Fraction(1, 100), Fraction(9, 10)], [Fraction(99, 100), Fraction(9, 100)]]
    assert posteriors(rows, exact=True).shares == [Fraction(10, 109), Fraction(99, 109)]


@pytest.mark.parametrize("exact", [True, False])
def test_impossible_evidence_has_no_shares(exact):
    assert posteriors([[Fraction(0)], [Fraction(1), Fraction(0)]], exact) == ([0, 0], 0, None)


def test_factors_beyond_any_exponent_still_compare():
    shares = posteriors([[Tiny(-1e200)], [Tiny(-2e200)], [0.0]], exact=False).shares
    assert (shares[0], shares[1].log, shares[2]) == (1, -1e200, 0)
