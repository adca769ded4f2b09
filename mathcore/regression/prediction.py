"""What a fitted model says about a new case."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np

from mathcore.errors import InputError
from mathcore.inference.decision import LEVEL
from mathcore.numerics.arrays import Data
from mathcore.numerics.decimals import as_typed
from mathcore.numerics.floats import as_float, square_root
from mathcore.regression.model import Fit, as_fit, critical_t
from mathcore.regression.significance import INVERSE
from mathcore.worked import Calculation, Step, calculation, short_repr

_LOG_OF_BASE = {"log": 1, "ln": 1, "log2": np.log(2), "log10": np.log(10)}
_INTERVALS = {
    "The confidence interval": "Where the mean response of all such cases is likely to lie.",
    "The prediction interval": "Where one new case is likely to lie. It is wider, since a single "
    "case also scatters about the mean.",
}


@short_repr()
@dataclass(frozen=True)
class Prediction:
    value: Fraction | float
    confidence_interval: tuple[float, float] | None = None  # for the mean of such cases
    prediction_interval: tuple[float, float] | None = None  # for one new case


@calculation
def predict(fit: Fit, case: Data, level: SupportsFloat = 0.95) -> Calculation[Prediction]:
    """What `fit` says of one `case`, with intervals at this `level`.

    The case is read as `Fit.predict` reads a row: by name if it has names.

    >>> from mathcore.regression import fit
    >>> predict(fit([1, 2, 3], [2, 5, 5]), [4]).answer.value
    Fraction(7, 1)
    """
    fit = as_fit(fit)
    rows = fit.design.new_rows(case, "case")
    if len(rows) != 1 or (rows != rows).any():
        raise InputError("case", "Give one case, with one value for each predictor.")
    return predict_row(fit, rows[0].tolist(), level)


def predict_row(fit: Fit, numbers: list[Any], level: SupportsFloat) -> Calculation[Prediction]:
    """The prediction at a row of X, given without the intercept's 1."""
    confidence, solution = LEVEL.check(level), fit.solution
    # A fit in floats read its rows as binary numbers, so a new row is read in the same way.
    given: list[Any] = [1] * fit.intercept + numbers
    row = [as_typed(each) if solution.exact else Fraction(float(each)) for each in given]
    total = solution.b @ row
    value = total if solution.exact else as_float(total)
    yield Step(
        "The prediction",
        "Write the new case as a row like those of X, and multiply by the coefficients.",
        r"\hat{Y}_h = \mathbf{x}_h^{\mathsf{T}} \mathbf{b} = $row $b = $value",
        {"row": solution.matrix(row).T, "b": solution.matrix(solution.b), "value": value},
        key="prediction",
    )
    if (mse := fit.sums["mse"]) is None:
        return Prediction(value)
    leverage = max(solution.leverage(row), Fraction(0))
    critical = critical_t(confidence, fit.error_df)
    values = {"value": value, "t": critical, "mse": fit.mse, "h": solution.held(leverage)}
    yield Step(
        "How unusual the new case is",
        "The further a case lies from the middle of the data, the larger its leverage h and the "
        "less sure the prediction. Both intervals also need t*, which holds the middle $level of "
        "the t distribution on $df degrees of freedom.",
        rf"h = \mathbf{{x}}_h^{{\mathsf{{T}}}} {INVERSE} \mathbf{{x}}_h = $h \qquad t^{{*}} = $t",
        values | {"level": confidence, "df": fit.error_df},
    )
    intervals = []
    for extra, (title, text) in enumerate(_INTERVALS.items()):
        margin = critical * square_root(mse * (extra + leverage))
        low, high = as_float(value) - margin, as_float(value) + margin
        factor = "(1 + $h)" if extra else "$h"
        yield Step(
            title,
            text,
            rf"\hat{{Y}}_h \pm t^{{*}} \sqrt{{\text{{MSE}} \cdot {factor.replace('$', '')}}} = "
            rf"$value \pm $t \sqrt{{$mse \cdot {factor}}} = $low \text{{ to }} $high",
            values | {"low": low, "high": high},
        )
        intervals.append((low, high))
    return Prediction(value, *intervals)


def unlogged(prediction: Prediction, function: str) -> Prediction | None:
    """A prediction of a logarithm in the original units; None if `function` is no logarithm."""
    if function not in _LOG_OF_BASE:
        return None
    intervals = filter(None, (prediction.confidence_interval, prediction.prediction_interval))
    logs = np.concatenate([[as_float(prediction.value)], *intervals])
    with np.errstate(over="ignore"):
        value, *ends = np.exp(logs * _LOG_OF_BASE[function]).tolist()
    return Prediction(value, *zip(ends[::2], ends[1::2], strict=True))
