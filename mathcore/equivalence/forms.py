"""Answers that are not lists of numbers: clusters as sets, and eigenvalues as a polynomial."""

import re

import numpy as np

from mathcore.answer_check import Claim
from mathcore.equivalence.comparison import Comparison, fault, fitting, same_groups
from mathcore.equivalence.typed import read_cells, read_typed
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float

_SET = re.compile(r"\{([^{}]*)\}")
_POINT = re.compile(r"\([^()]*\)")
_LAMBDA = re.compile("λ|lambda")
_HIGHEST_DEGREE = 8


def partition(text: str, points: Array, clusters: Array) -> Comparison | None:
    """Sets of points, each by its number or its coordinates. None if the text is not such sets.

    >>> points = np.array([[0, 0], [9, 9], [1, 0]])
    >>> partition("{1, 3}, {(9, 9)}", points, np.array([2, 1, 2])).correct
    True
    """
    if len(sets := _SET.findall(text)) < 2:
        return None
    labels: dict[int, int] = {}
    for label, members in enumerate(sets, 1):
        for member in re.findall(rf"{_POINT.pattern}|\d{{1,9}}", members):
            places = [int(member) - 1] if member.isdigit() else _places(member, points)
            free = [at for at in places if at not in labels and 0 <= at < len(points)]
            if not free:
                return fault(f"{member} is not one of the points, or is given twice.")
            labels[free[0]] = label
    if len(labels) < len(points):
        return fault(f"Your sets hold {len(labels)} of the {len(points)} points.")
    return same_groups(read_cells([[str(labels[at]) for at in sorted(labels)]]), clusters)


def _places(point: str, points: Array) -> list[int]:
    mine = read_typed(point)
    if mine.values.shape != points.shape[1:]:
        return []
    return list(np.flatnonzero(fitting(mine.values, mine.slack, points).all(axis=1)))


def characteristic_polynomial(text: str, values: Array) -> Comparison | None:
    """Expanded or in factors, with either sign. None if the text is no polynomial in λ.

    >>> characteristic_polynomial("(2 - λ)(5 - λ) = 0", np.array([5, 2])).correct
    True
    """
    sides = [each.strip() for each in text.split("=")]
    own = sides[-2] if len(sides) > 1 and sides[-1] == "0" else sides[-1]
    is_polynomial = _LAMBDA.search(own) and re.search(r"[-+−^²³]", own) and "," not in text
    if not is_polynomial or len(values) > _HIGHEST_DEGREE:
        return None
    own = re.sub(r"(?<=[\d)λ]) ?(?=λ|lambda)", "*", own)
    at = np.arange(len(values) + 2)  # more points than two different polynomials could share
    claims = (Claim.read(f"0 + ({_LAMBDA.sub(f'({x})', own)})") for x in at)
    mine = np.array([as_float(each.value or 0) for each in claims])
    right = np.polyval(np.poly(values), at).real
    # Decimals may have been rounded.
    places = min(map(len, re.findall(r"\.(\d+)", own)), default=9)
    slack = 0.5 * 10.0**-places * np.polyval(np.ones(len(values)), at) + 1e-9 * abs(right).max()
    if any((abs(mine - sign * right) <= slack).all() for sign in (1, -1)):
        return Comparison(note="That is the characteristic polynomial, whose roots they are.")
    return fault("That is not the characteristic polynomial, det(A − λI).")
