"""The arithmetic of Bayes' rule, safe from underflow: products of chances, and their shares."""

import math
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

from mathcore.numerics.floats import SMALLEST_PLAIN, Tiny

_WIDE = Context(40, Emin=MIN_EMIN, Emax=MAX_EMAX)


class Posteriors(NamedTuple):
    """Fractions, or floats that are `Tiny` where need be. There are no shares of a total of 0."""

    products: list[Any]
    total: Any
    shares: list[Any] | None


def posteriors(factors: Sequence[Sequence[Fraction | float]], exact: bool) -> Posteriors:
    """From each hypothesis's prior and likelihoods. They must be fractions to be `exact`.

    >>> posteriors([[0.5, Tiny(-2000)], [0.5, Tiny(-2000), 3.0]], exact=False).shares
    [0.25, 0.75]
    """
    if exact:
        products = [math.prod(row) for row in factors]
        total = sum(products)
        return Posteriors(products, total, [each / total for each in products] if total else None)
    with localcontext(_WIDE):
        # A tiny factor may be beyond even a decimal's exponent, so its logarithm is kept apart.
        logs = [math.fsum(each.log for each in row if isinstance(each, Tiny)) for row in factors]
        rests = [math.prod(map(_decimal, row), start=Decimal(1)) for row in factors]
        pairs = list(zip(rests, logs, strict=True))
        top = max((log for rest, log in pairs if rest), default=0)
        whole = sum((rest * Decimal(log - top).exp() for rest, log in pairs if rest), Decimal(0))
        shares = [_rounded(rest / whole, log - top) for rest, log in pairs] if whole else None
        return Posteriors([_rounded(*pair) for pair in pairs], _rounded(whole, top), shares)


def _decimal(factor: Fraction | float) -> Decimal:
    top, bottom = (1, 1) if isinstance(factor, Tiny) else factor.as_integer_ratio()
    return Decimal(top) / bottom


def _rounded(rest: Decimal, log: float) -> float:
    """The float for `rest` times e to the power `log`."""
    if not rest:
        return 0.0
    value = float(rest * Decimal(log).exp())
    return Tiny(float(rest.ln() + Decimal(log))) if value < SMALLEST_PLAIN else value
