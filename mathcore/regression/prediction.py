"""What a fitted model says about a new case."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import SupportsFloat

import numpy as np

from mathcore.errors import InputError
from mathcore.inference.decision import LEVEL
from mathcore.linalg.entries import exact
from mathcore.numerics.floats import as_float, square_root
from mathcore.regression.inference import INVERSE
from mathcore.regression.model import Fit, critical_t
from mathcore.worked import Calculation, Step

_LOG_OF_BASE = {"log": 1, "ln": 1, "log2": np.log(2), "log10": np.log(10)}
_INTERVALS = (
    ("The confidence interval", "Where the mean response of all such cases is likely to lie.", 0),
    (
        "The prediction interval",
        "Where one new case is likely to lie. It is wider, since a single case also scatters "
        "about the mean.",
        1,
    ),
)


@dataclass(frozen=True)
class Prediction:
    value: Fraction | float
    confidence_interval: tuple[float, float] | None = None  # for the mean of such cases
    prediction_interval: tuple[float, float] | None = None  # for one new case


def predict(
    fit: Fit, case: Sequence[SupportsFloat], level: SupportsFloat = 0.95
) -> Calculation[Prediction]:
    """`case` is a row of X without the intercept's 1."""
    if len(case) != fit.model_df:
        raise InputError("case", f"Give one value for each of the {fit.model_df} predictors.")
    confidence, solution = LEVEL.check(level), fit.solution
    # A fit in floats read its rows as binary numbers, so a new row is read in the same way.
    row = [exact(each, "case") for each in (*[1] * fit.intercept, *case)]
    row = row if solution.exact else [Fraction(float(each)) for each in row]
    total = sum(map(mul, row, solution.b), Fraction(0))
    value = total if solution.exact else as_float(total)
    left, right = (solution.matrix(np.array(each, dtype=object)) for each in (row, solution.b))
    yield Step(
        "The prediction",
        "Write the new case as a row like those of X, and multiply by the coefficients.",
        r"\hat{Y}_h = \mathbf{x}_h^{\mathsf{T}} \mathbf{b} = $row $b = $value",
        {"row": left.T, "b": right, "value": value},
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
    for title, text, extra in _INTERVALS:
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
