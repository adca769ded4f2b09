"""Linear regression by least squares."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mathcore.errors import InputError
from mathcore.numerics.arrays import Array, Data, as_array, column_names
from mathcore.regression.analysis import Analysis, analyse
from mathcore.regression.design import INTERCEPT, Design, Values
from mathcore.regression.diagnostics import Diagnostics
from mathcore.regression.frames import Columns
from mathcore.regression.model import Fit
from mathcore.regression.normal_equations import UndeterminedError, fitted, least_squares
from mathcore.regression.prediction import Prediction, predict
from mathcore.worked import answer_of

__all__ = [
    "Analysis",
    "Columns",
    "Diagnostics",
    "Fit",
    "Prediction",
    "UndeterminedError",
    "analyse",
    "design_of",
    "fit",
    "fit_formula",
    "least_squares",
    "predict",
]


def fit(
    x: Iterable[Any], y: Iterable[Any], intercept: bool = True, names: Sequence[str] = ()
) -> Fit:
    """Regress y on the n by p table x. The intercept comes first among the coefficients.

    >>> fit([[5], [6], [4], [3]], [8.25, 10, 6.75, 5]).coefficients
    array([0.075, 1.65 ])
    """
    return _or_raise(fitted(design_of(x, y, intercept, names)))


def fit_formula(formula: str, data: Mapping[str, Iterable[Any]]) -> Fit:
    """Fit a formula to a data frame, or to a mapping from names to columns.

    Rows that lack a value are left out, and the fit's `n` counts the rest.

    >>> fit_formula("y ~ g", {"y": [1, 3, 6, 8], "g": ["a", "a", "b", "b"]})
    <Fit of 4 rows: intercept 2, g[b] 5>
    """
    return _or_raise(answer_of(analyse(Columns(data), formula)).fit)


def _or_raise(result: Fit | UndeterminedError) -> Fit:
    if isinstance(result, InputError):
        raise result
    return result


def design_of(
    x: Iterable[Any], y: Iterable[Any], intercept: bool = True, names: Sequence[str] = ()
) -> Design:
    """A flat x is one predictor, and a data frame's columns give their names."""
    table, responses = _table(x, "x"), _table(y, "y")
    n, count = table.shape
    if responses.shape != (n, 1):
        shape = "{} × {}".format(*responses.shape)
        raise InputError("y", f"This is {shape}. Give one response for each of x’s {n} rows.")
    if not n or not count + intercept:
        raise InputError("x", "There is nothing to fit. Give at least one row and one column.")
    labels = [*map(str, names or column_names(x))] or [f"x{k + 1}" for k in range(count)]
    if len(labels) != count:
        raise InputError("names", f"Give one name for each of x’s {count} columns.")
    columns = [Values.ones(n)] * intercept + [Values.of(column) for column in table.T]
    terms = (*[INTERCEPT] * intercept, *labels)
    return Design(terms, tuple(columns), Values.of(responses[:, 0]), bool(intercept))


def _table(rows: Data, field: str) -> Array:
    table = as_array(rows, field, (1, 2), least=0, largest=1e300, exact=True)
    return table[:, None] if table.ndim == 1 else table
