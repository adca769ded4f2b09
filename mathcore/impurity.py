"""How mixed some counts are: their entropy in bits, and their Gini impurity."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from math import log, log1p

from mathcore.numerics.decimals import as_typed
from mathcore.worked import Formula

_PRECISE = Context(prec=60)
_ROUNDING_NOISE = Decimal("1e-50")
MOST_TERMS = 8  # longer sums are left to their table


@lru_cache(maxsize=4096)  # a ranking of many columns takes tens of thousands
def _size_log_size(size: float) -> Decimal:
    exact = Decimal(str(size))
    return _PRECISE.multiply(exact, _PRECISE.ln(exact))


def bits_of_sizes(
    added: Sequence[Mapping[float, int]], removed: Sequence[Mapping[float, int]]
) -> float:
    """Σ c log₂ c over some groupings of n rows, less that over others, divided by n.

    Entropies and gains all have this form. Sixty digits outlast the cancellation, so a tiny gain
    is accurate and independent columns give exactly 0.
    """
    weights: Counter[float] = Counter()
    for sizes in added:
        weights.update(sizes)
    for sizes in removed:
        weights.subtract(sizes)
    rows = sum(size * times for size, times in added[0].items())
    with localcontext(_PRECISE):
        nats = sum((times * _size_log_size(size) for size, times in weights.items()), Decimal(0))
        bits = 2 * nats / (Decimal(str(rows)) * _size_log_size(2))
    return float(bits) if bits > _ROUNDING_NOISE else 0.0


def entropy_term(count: float, total: float) -> float:
    """−p log₂ p, accurate also where p is nearly 1."""
    return count / total * log1p((total - count) / count) / log(2)


def entropy_sum_formula(counts: Collection[float]) -> list[Formula]:
    """The sum −Σ p log₂ p with its numbers, if it is short enough to read."""
    shares = [Formula(r"\frac{$count}{$total}", count=count, total=sum(counts)) for count in counts]
    terms = [Formula(r"- $p \log_2 $p", p=each) for each in shares]
    return [Formula.join("", terms)] if len(terms) <= MOST_TERMS else []


def gini(counts: Sequence[float]) -> Fraction:
    """The chance that two draws, with replacement, differ.

    >>> print(gini([2, 3, 2]))
    32/49
    """
    exact = [count if isinstance(count, int) else as_typed(count) for count in counts]
    return 1 - Fraction(sum(count**2 for count in exact), sum(exact) ** 2)
