"""Sums written out term by term."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import islice, zip_longest

from mathcore.worked import Formula, Value


def abridged(separator: str, parts: Iterable[Value], most: int) -> Formula:
    """The first `most` parts joined by some LaTeX, and then dots if there are more."""
    first = list(islice(parts, most + 1))
    return Formula.join(separator, first[:most] + [Formula(r"\cdots") for _ in first[most:]])


def signed_sum(
    coefficients: Iterable[Fraction | float],
    symbols: Iterable[Value] = (),
    *,
    times: str = r"\,",
    tidy: bool = True,
    most: int | None = None,
) -> Formula:
    r"""A sum such as 2x − y + 3, in which a negative term is subtracted.

    A coefficient whose symbol is None, or that has none, stands alone; `times` is the LaTeX between
    the others and theirs. A `tidy` sum leaves out terms of 0 and factors of 1. After `most` terms
    come dots.

    >>> signed_sum([2, 0, -1, 3], "xyz").latex
    '$c0 \\, $x0 - $x1 + $c2'
    """
    terms = (term for term in zip_longest(coefficients, symbols) if term[0] != 0 or not tidy)
    latex, values = "", dict[str, Value]()
    for index, (coefficient, symbol) in enumerate(terms):
        if index == most:
            return Formula(latex + r" + \cdots", **values)
        minus, plus = (" - ", " + ") if index else ("-", "")
        latex += minus if coefficient < 0 else plus
        if symbol is None:
            latex += f"$c{index}"
        else:
            latex += f"$c{index} {times} " * (abs(coefficient) != 1 or not tidy) + f"$x{index}"
        values |= {f"c{index}": abs(coefficient), f"x{index}": symbol}
    return Formula(latex or "0", **values)
