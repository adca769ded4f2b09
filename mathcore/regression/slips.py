"""Common slips in regression, most of them in the degrees of freedom."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mathcore.answer_check import Alternative, Rounding, Slip, rounded
from mathcore.numerics.floats import as_float, square_root
from mathcore.regression.analysis import Analysis
from mathcore.regression.model import Fit, f_tail, t_tail

_USING_ERROR_DF = "mse residual_sd adjusted_r_squared f f_p standard_errors t p"


@dataclass(frozen=True, eq=False)
class _Miscounted(Fit):
    """The same fit, with every statistic worked out on the wrong degrees of freedom."""

    df: int

    @property
    def error_df(self) -> int:
        return self.df


def regression_slips(analysis: Analysis, key: str) -> Iterator[Alternative]:
    """`key` names a result of the fit, such as "f_p", or one term's, such as "t:income"."""
    fit, (name, _, term) = analysis.fit, key.partition(":")
    if not isinstance(fit, Fit):
        return
    place = fit.terms.index(term) if term else 0
    yield from _rounded_steps(analysis, fit, name, place)
    if name == "prediction" and fit.intercept:
        value = as_float(analysis.cases[0].prediction.value) - fit.coefficients[0]
        yield Slip("You left the intercept out of the prediction.", value, "prediction")
    if not (fit.error_df and fit.sums["sse"]):
        return
    for df, way in _wrong_counts(fit).items() if name in _USING_ERROR_DF.split() else ():
        text = f"You gave the error {way} = {df} degrees of freedom, not n − p = {fit.error_df}."
        value = getattr(_Miscounted(fit.design, fit.solution, df), name)
        yield Slip(text, value[place] if term and value is not None else value, "anova")
    if name == "f_p" and fit.f is not None:
        yield from _f_test_slips(fit)
    elif name == "p" and fit.t is not None:
        yield from _t_test_slips(fit, abs(fit.t[place]))
    elif fit.model_df:
        yield from _ratio_slips(fit, name, place)


def correlation_of(fit: Fit) -> float | None:
    """The root of R², with the sign of the slope if there is only one."""
    if (explained := fit.sums["r_squared"]) is None or not fit.intercept:
        return None
    is_falling = fit.model_df == 1 and fit.coefficients[1] < 0
    return as_float(square_root(abs(explained))) * (-1 if is_falling else 1)


def sums_of_products(fit: Fit) -> dict[str, float]:
    """Sxx, Sxy and Syy, from which books work a straight line."""
    if not fit.intercept or fit.model_df != 1:
        return {}
    design = fit.design
    x, y = design.columns[1].floats, design.response.floats
    sums = design.n * np.cov(x, y, aweights=design.counts, ddof=0)
    return {"Sxx": float(sums[0, 0]), "Sxy": float(sums[0, 1]), "Syy": float(sums[1, 1])}


def _rounded_steps(analysis: Analysis, fit: Fit, name: str, place: int) -> Iterator[Rounding]:
    for places in (4, 3, 2):
        text = f"rounded to {places} decimals gives this."
        if name == "p" and fit.t is not None and np.isfinite(t := abs(fit.t[place])):
            p = t_tail(rounded(float(t), places), fit.error_df).probability
            yield Rounding(f"The t statistic {text}", p, "t-tests")
        elif name == "f_p" and fit.f is not None:
            if test := f_tail(rounded(float(fit.f), places), fit.model_df, fit.error_df):
                yield Rounding(f"The F statistic {text}", test.probability, "f-test")
        elif name == "prediction":
            short = [rounded(float(b), places) for b in fit.coefficients]
            case = analysis.rows.new_case(analysis.cases[0].values, 0)
            row = [1] * fit.intercept + analysis.coding.rows(case)[0].tolist()
            if np.allclose(short, fit.coefficients, rtol=0.05, atol=0):  # two digits are left
                value = sum(b * float(x) for b, x in zip(short, row, strict=True))
                yield Rounding(f"Each coefficient {text}", value, "prediction")


def _wrong_counts(fit: Fit) -> dict[int, str]:
    counts = {fit.error_df + 1: "n − p + 1", fit.error_df - 1: "n − p − 1", fit.n - 1: "n − 1"}
    return {df: way for df, way in (counts | {fit.n: "n"}).items() if df not in (0, fit.error_df)}


def _f_test_slips(fit: Fit) -> Iterator[Slip]:
    top, bottom = fit.model_df, fit.error_df
    pairs = [*((top, df) for df in _wrong_counts(fit)), (top + 1, bottom), (bottom, top)]
    for pair in pairs:
        if pair != (top, bottom) and (test := f_tail(fit.f, *pair)):
            text = f"You looked F up on {pair} degrees of freedom, not {top, bottom}."
            yield Slip(text, test.probability, "f-test")


def _t_test_slips(fit: Fit, t: float) -> Iterator[Slip]:
    one_tail = t_tail(t, fit.error_df).probability / 2
    yield Slip("You took one tail, but this test has two.", one_tail, "t-tests")
    for df in _wrong_counts(fit):
        text = f"You looked t up on {df} degrees of freedom, not {fit.error_df}."
        yield Slip(text, t_tail(t, df).probability, "t-tests")


def _ratio_slips(fit: Fit, name: str, place: int) -> Iterator[Slip]:
    if (explained := fit.sums["r_squared"]) is None:
        return
    if name == "r_squared":
        yield Slip("That is SSE/SSTO, the share that is not explained.", 1 - explained, "anova")
        text = "That is the size of the correlation, R. Square it."
        yield Slip(text, square_root(abs(explained)), "anova")
    elif name == "f":
        text = "You divided the sums of squares, where F divides the mean squares."
        yield Slip(text, as_float(explained / (1 - explained)), "f-test")
    elif name == "residual_sd":
        yield Slip("That is MSE. Take its square root.", fit.sums["mse"], "anova")
    elif name == "coefficients" and (place, fit.model_df) == (1, 1) and fit.coefficients[1]:
        text = "You swapped the variables, and fitted the predictor to the response."
        yield Slip(text, float(explained) / float(fit.coefficients[1]), "b")
