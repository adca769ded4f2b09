"""What a fitted formula says of its predictors: slopes, gaps from a baseline, and curves."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mathcore.columns import Categories
from mathcore.errors import InputError
from mathcore.numerics.arrays import Array
from mathcore.regression.analysis import Analysis
from mathcore.regression.coding import Coding, Part
from mathcore.regression.formula import columns_of
from mathcore.regression.model import Fit
from mathcore.regression.model_frame import ModelFrame

_POINTS = 120


class Curve(NamedTuple):
    label: str
    rows: Array | slice  # those that it is fitted to
    x: Array
    y: Array


def simple_effects(coding: Coding, fit: Fit) -> Iterator[tuple[str, float, str, str]]:
    """Each name and coefficient, with a category and its baseline, or "" twice for a slope.

    Only a term whose columns are in no other term has one, since only it can change alone.
    """
    terms = coding.model.terms
    uses = Counter(name for term in terms for name in columns_of(term))
    sizes = dict(zip(coding.columns, fit.coefficients.tolist(), strict=True))
    for factor in (term[0] for term in terms if len(term) == 1):
        if any(uses[name] > 1 for name in columns_of([factor])):
            continue
        baseline, *levels = coding.levels.get(factor, ["", ""])
        if (Part(factor, baseline),) not in sizes:
            for level in levels:
                yield factor.name, sizes[Part(factor, level or None),], level, baseline


def curves(analysis: Analysis, fit: Fit, most: int) -> list[Curve]:
    """A model of one numeric column as a curve, or as one to each of up to `most` categories."""
    factors, rows = analysis.model.factors, analysis.rows
    numeric, grouping = columns_of(factors, False), columns_of(factors, True)
    codes, levels = rows.categories[grouping[0]] if grouping else (None, ("",))
    if len(numeric) != 1 or len(grouping) > 1 or len(levels) > most:
        return []
    x, found = np.asarray(rows.amounts(numeric[0]), float), []
    for code, level in enumerate(levels):
        members = slice(None) if codes is None else codes == code
        along = np.linspace(x[members].min(), x[members].max(), _POINTS)
        coded = dict.fromkeys(grouping, Categories(np.full(_POINTS, code), levels))
        places = np.arange(_POINTS)
        try:
            grid = ModelFrame({numeric[0]: along}, coded, places, places, {}, {})
            columns = analysis.coding.predictors(grid, "")
        except InputError:
            return []  # the model has no value somewhere between the rows
        found.append(Curve(level, members, along, fit.coefficients @ [x.floats for x in columns]))
    return found
