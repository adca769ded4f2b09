"""Linear regression by least squares."""

from collections.abc import Iterable
from typing import SupportsFloat

from mathcore.errors import InputError
from mathcore.regression.inference import Prediction, predict
from mathcore.regression.model import Fit
from mathcore.regression.normal_equations import least_squares
from mathcore.worked import answer_of

__all__ = ["Fit", "Prediction", "fit", "least_squares", "predict"]


def fit(
    x: Iterable[Iterable[SupportsFloat]], y: Iterable[SupportsFloat], intercept: bool = True
) -> Fit:
    """Regress y on the n by p table x. The intercept comes first among the coefficients.

    >>> [float(b) for b in fit([[5], [6], [4], [3]], [8.25, 10, 6.75, 5]).coefficients]
    [0.075, 1.65]
    """
    result = answer_of(least_squares(x, y, intercept=intercept))
    if isinstance(result, InputError):
        raise result
    return result
