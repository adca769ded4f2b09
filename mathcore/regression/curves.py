"""A model of one numeric column as a curve, or as one curve to a category."""

from typing import NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg.entries import Array
from mathcore.regression.analysis import Analysis
from mathcore.regression.coding import Coding
from mathcore.regression.formula import columns_of
from mathcore.regression.frames import Rows
from mathcore.regression.model import Fit

_POINTS = 120


class Curve(NamedTuple):
    label: str
    rows: Array | slice  # those that it is fitted to
    x: Array
    y: Array


class Curves(NamedTuple):
    name: str
    x: Array
    curves: list[Curve]


def curves(analysis: Analysis, fit: Fit, most: int) -> Curves | None:
    """None where the model has no such picture, or it would take more than `most` curves."""
    factors, rows = analysis.model.factors, analysis.rows
    numeric = columns_of(factor for factor in factors if not factor.categorical)
    grouping = columns_of(factor for factor in factors if factor.categorical)
    levels = rows.levels(grouping[0]) if grouping else [""]
    if len(numeric) != 1 or len(grouping) > 1 or len(levels) > most:
        return None
    name, coding = numeric[0], Coding.of(analysis.model, rows)
    x = np.asarray(rows.numbers[name], dtype=float)
    found = []
    for level in levels:
        members: Array | slice = slice(None)
        categories = {}
        for group in grouping:
            codes, labels = rows.categories[group]
            members = codes == labels.index(level)
            categories[group] = np.full(_POINTS, labels.index(level)), labels
        along = np.linspace(x[members].min(), x[members].max(), _POINTS)
        try:
            columns = coding.predictors(Rows(along, {name: along}, categories, {}), "")
        except InputError:
            return None  # the model has no value somewhere between the rows
        heights = fit.coefficients @ np.array([column.floats for column in columns])
        found.append(Curve(level, members, along, heights))
    return Curves(f"{name}, in days" if name in rows.origins else name, x, found)
