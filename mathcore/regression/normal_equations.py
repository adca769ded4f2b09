"""Least squares by the normal equations, in exact fractions, one matrix at a time.

The notation is that of Neter, Wasserman and Kutner, Applied Linear Statistical Models.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import SupportsFloat

from mathcore.errors import InputError, quoted
from mathcore.linalg import Matrix, SingularError
from mathcore.regression.inference import inference_steps
from mathcore.regression.model import Fit
from mathcore.worked import Step, Working

_MOST_ROWS_FOR_J = 100  # J is n by n
X, Y, B, T = r"\mathbf{X}", r"\mathbf{Y}", r"\mathbf{b}", r"^{\mathsf{T}}"
_MEAN_Y = rf"\frac{{1}}{{n}} {Y}{T}"


def least_squares(
    x: Iterable[Iterable[SupportsFloat]],
    y: Iterable[SupportsFloat],
    names: Sequence[str] = (),
    intercept: bool = True,
) -> Working[Fit | InputError]:
    """The fit, or, when the data do not determine one, the reason."""
    predictors, response = Matrix(x, "x"), Matrix.column(y, "y")
    n, count = predictors.shape
    if response.shape[0] != n:
        raise InputError("y", f"There are {response.shape[0]} responses for {n} rows of x.")
    terms = ("intercept",) * intercept + tuple(names or (f"x{k + 1}" for k in range(count)))
    design = Matrix((1, *row) for row in predictors.rows) if intercept else predictors

    ones = "a 1 for the intercept, then " * intercept
    yield from _show("X", X, design, f"Each row is one case: {ones}its predictors.")
    yield from _show("Y", Y, response, "The responses that the model is to explain.")
    transposed = yield from _show(
        "Xᵀ", X + T, design.T, "Turning the rows into columns lets a product add up over the cases."
    )
    cross = yield from _show(
        "XᵀX",
        X + T + X,
        transposed @ design,
        "The sums of squares and products of X’s columns: the left side of the normal equations.",
    )
    moments = yield from _show(
        "XᵀY",
        X + T + Y,
        transposed @ response,
        "Each column of X times the response, summed: the right side of the normal equations.",
    )
    try:
        inverse = cross.inverse()
    except SingularError as error:
        reason = _why_singular(n, terms, error.dependent, cross)
        yield Step("XᵀX has no inverse", "$reason", values={"reason": reason}, outcome="singular")
        return InputError("x", reason)
    why = "Multiplying by the inverse solves the normal equations XᵀXb = XᵀY for b."
    yield from _show("(XᵀX)⁻¹", f"({X}{T}{X})^{{-1}}", inverse, why)
    b = yield from _show(
        "b",
        f"{B} = ({X}{T}{X})^{{-1}} {X}{T}{Y}",
        inverse @ moments,
        "The coefficients. No others give a smaller sum of squared errors.",
    )
    fitted = yield from _show(
        "Ŷ", rf"\hat{{{Y}}} = {X}{B}", design @ b, "What the model predicts for each case."
    )
    residuals = yield from _show(
        "e",
        rf"\mathbf{{e}} = {Y} - \hat{{{Y}}}",
        response - fitted,
        "The residuals: how far each response lies above its fitted value.",
    )
    squares, ssto = yield from _total_variation(response, intercept)
    sse = yield from _split_variation(b, transposed, response, squares, ssto)
    fit = Fit(
        terms, intercept, b.entries(), inverse, fitted.entries(), residuals.entries(), ssto, sse
    )
    yield from inference_steps(fit)
    return fit


def _show(name: str, latex: str, matrix: Matrix, why: str) -> Working[Matrix]:
    rows, columns = matrix.shape
    yield Step(
        f"{name} ({rows} × {columns})",
        why,
        f"{latex} = $matrix",
        {"matrix": matrix},
        method="normal equations in exact fractions",
    )
    return matrix


def _total_variation(y: Matrix, intercept: bool) -> Working[tuple[Fraction, Fraction]]:
    """YᵀY and SSTO."""
    n = y.shape[0]
    row = yield from _show(
        "Yᵀ", Y + T, y.T, "The responses as a row, to start the sums of squares."
    )
    shares = Fraction(1, n) * row
    if intercept:
        why = "Each response divided by the number of cases. These add up to the mean."
        yield from _show("(1/n)Yᵀ", _MEAN_Y, shares, why)
    squares = yield from _show("YᵀY", Y + T + Y, row @ y, "The sum of the squared responses.")
    if not intercept:
        text = "Without an intercept, variation is measured about 0."
        yield Step("SSTO", text, rf"\text{{SSTO}} = {Y}{T}{Y} = $total", {"total": squares[0, 0]})
        return squares[0, 0], squares[0, 0]
    if n <= _MOST_ROWS_FOR_J:
        why = "A square of ones. A row times J has the row’s total in every place."
        ones = yield from _show("J", r"\mathbf{J}", Matrix.ones(n, n), why)
        means = shares @ ones
    else:
        means = sum(shares.entries()) * Matrix.ones(1, n)
    yield from _show("(1/n)YᵀJ", rf"{_MEAN_Y}\mathbf{{J}}", means, "The mean, once for each case.")
    correction = yield from _show(
        "(1/n)YᵀJY",
        rf"{_MEAN_Y}\mathbf{{J}}{Y}",
        means @ y,
        "n times the squared mean: the part of YᵀY that the mean alone accounts for.",
    )
    ssto = yield from _difference(
        "SSTO",
        rf"{Y}{T}{Y} - {_MEAN_Y}\mathbf{{J}}{Y}",
        (squares[0, 0], correction[0, 0]),
        "The total sum of squares: all the variation of the response about its mean.",
    )
    return squares[0, 0], ssto


def _split_variation(
    b: Matrix, transposed: Matrix, y: Matrix, squares: Fraction, ssto: Fraction
) -> Working[Fraction]:
    """SSE."""
    row = yield from _show("bᵀ", B + T, b.T, "The coefficients as a row, to multiply Xᵀ by.")
    fitted = yield from _show(
        "bᵀXᵀ", B + T + X + T, row @ transposed, "The fitted values again, this time as a row."
    )
    explained = yield from _show(
        "bᵀXᵀY", B + T + X + T + Y, fitted @ y, "The part of YᵀY that the model accounts for."
    )
    sse = yield from _difference(
        "SSE",
        f"{Y}{T}{Y} - {B}{T}{X}{T}{Y}",
        (squares, explained[0, 0]),
        "The error sum of squares: the squared residuals, added up.",
    )
    why = "The regression sum of squares: the variation that the predictors explain."
    yield from _difference("SSR", r"\text{SSTO} - \text{SSE}", (ssto, sse), why)
    return sse


def _difference(
    name: str, latex: str, terms: tuple[Fraction, Fraction], why: str
) -> Working[Fraction]:
    first, second = terms
    values = {"first": first, "second": second, "value": first - second}
    formula = rf"\text{{{name}}} = {latex} = $first - $second = $value"
    yield Step(f"{name} (1 × 1)", why, formula, values)
    return first - second


def _why_singular(n: int, terms: Sequence[str], dependent: int, cross: Matrix) -> str:
    if n < len(terms):
        return f"Finding {len(terms)} coefficients takes at least as many rows, not {n}."
    name, earlier = quoted(terms[dependent]), cross.rows[:dependent]
    if not cross[dependent, dependent]:
        return f"{name} is 0 in every row, so its effect cannot be measured."
    weights = Matrix(row[:dependent] for row in earlier).solve(row[dependent] for row in earlier)
    used = [term for term, weight in zip(terms, weights.entries(), strict=False) if weight]
    if used == ["intercept"]:
        return f"{name} is the same in every row, so its effect cannot be told from the intercept."
    others = " and ".join(map(quoted, used))
    return f"{name} can be computed exactly from {others}, so their effects cannot be told apart."
