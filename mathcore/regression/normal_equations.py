"""Least squares by the normal equations, one matrix at a time.

The notation is that of Neter, Wasserman and Kutner, Applied Linear Statistical Models.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.linalg import Matrix
from mathcore.numerics.arrays import Data
from mathcore.regression.design import Design, design_of
from mathcore.regression.model import Fit
from mathcore.regression.significance import inference_steps
from mathcore.regression.solver import WANTED_ERROR, WORKING_DIGITS, Solution, solve
from mathcore.wording import listed
from mathcore.worked import (
    STEPS_WANTED,
    Calculation,
    Notice,
    Step,
    Table,
    calculation,
    with_working,
)

_MOST_ROWS_FOR_J = 100  # J is n by n
MOST_NAMED = 8
X, Y, B, T = r"\mathbf{X}", r"\mathbf{Y}", r"\mathbf{b}", r"^{\mathsf{T}}"
F = r"\mathbf{F}"
_BEST = "The coefficients. No others give a smaller sum of squared errors."
_MEAN_Y = rf"\frac{{1}}{{n}} {Y}{T}"


class UndeterminedError(InputError):
    """Data that fix no single fit. X has `rank` independent columns, fewer than its `terms`."""

    n: int
    rank: int
    terms: tuple[str, ...]


@with_working
def fit(
    x: Data, y: Data, intercept: bool = True, names: Sequence[str] = ()
) -> Calculation[Fit | UndeterminedError]:
    """Regress y on x. Collinear columns raise `UndeterminedError`.

    Args:
        x: The predictors: n rows of p, a data frame, or one flat list.
        y: The n responses.
        intercept: Whether to fit one. It comes first among the coefficients.
        names: Of the predictors; by default a data frame's own, or x1, x2…

    >>> fit([[5], [6], [4], [3]], [8.25, 10, 6.75, 5]).coefficients
    array([0.075, 1.65 ])
    """
    return least_squares(design_of(x, y, intercept, names))


def fit_design(design: Design) -> Fit:
    """The fit alone, without the cost of its steps."""
    if (solved := solve(design)).dependences:
        raise _why(design, solved)
    return Fit(design, solved)


@calculation
def least_squares(design: Design) -> Calculation[Fit | UndeterminedError]:
    """The fit of a `design`, or the reason that it has none, with every matrix on the way.

    >>> least_squares(design_of([1, 2, 3], [2, 5, 5])).steps[3].title
    'XᵀX (2 × 2)'
    """
    if not isinstance(design, Design):
        raise InputError("design", "Give what `design_of(x, y)` returns, or call `fit(x, y)`.")
    solved = solve(design)
    if not (solved.dependences or STEPS_WANTED.get()):
        return Fit(design, solved)
    x = Matrix.wrap(design.fractions if solved.exact else design.matrix)
    y = Matrix.wrap(design.response.best if solved.exact else design.response.floats)
    if design.counts is not None:
        return (yield from _with_counts(design, x, y, solved))
    yield from _equations(design, x, y, solved)
    if solved.dependences:
        return (yield from _singular(design, solved, "XᵀX"))
    fit = Fit(design, solved)
    yield from _coefficients(fit)
    yield from _total_variation(fit, y)
    yield from _split_variation(fit)
    yield from inference_steps(fit)
    return fit


def _singular(design: Design, solved: Solution, name: str) -> Calculation[UndeterminedError]:
    error = _why(design, solved)
    values = {"reason": error.message}
    yield Step(f"{name} has no inverse", "$reason", values=values, outcome="singular")
    return error


def _with_counts(
    design: Design, x: Matrix, y: Matrix, solved: Solution
) -> Calculation[Fit | UndeterminedError]:
    """The same equations, with a diagonal matrix F of frequencies inside every sum over cases."""
    yield _show("X", X, x, "The predictors of each row of the table.", _method(solved))
    yield _show("Y", Y, y, "The responses that the model is to explain.")
    why = (
        f"How many cases each row stands for: n = {design.n:,} in all. F has these on its "
        "diagonal, so a product through F adds each row as often as it occurs."
    )
    yield _show("f", r"\mathbf{f}", Matrix.wrap(np.array(design.counts, float)), why)
    xfx, xfy, yfy = X + T + F + X, X + T + F + Y, Y + T + F + Y
    why = "The sums of squares and products over all cases: the left side of the normal equations."
    yield _show("XᵀFX", xfx, solved.matrix(solved.products[:-1, :-1]), why)
    why = "Each column of X times the response, summed over all cases: the right side."
    yield _show("XᵀFY", xfy, solved.matrix(solved.products[:-1, -1]), why)
    if solved.dependences:
        return (yield from _singular(design, solved, "XᵀFX"))
    fit, squares = Fit(design, solved), Fraction(solved.products[-1, -1])
    why = "This is the (XᵀX)⁻¹ of the cases written out, and takes its place from here on."
    yield _show("(XᵀFX)⁻¹", f"({xfx})^{{-1}}", solved.matrix(solved.inverse), why)
    yield _show("b", f"{B} = ({xfx})^{{-1}} {xfy}", solved.matrix(solved.b), _BEST)
    yield from _row_steps(fit)
    about, mean = ("its mean", r"n \bar{y}^2") if fit.intercept else ("0", "0")
    why = f"The total sum of squares: all the variation of the response about {about}."
    yield _difference(fit, "SSTO", f"{yfy} - {mean}", (squares, squares - solved.ssto), why)
    yield from _error_and_regression(fit, f"{yfy} - {B}{T}{xfy}")
    yield from inference_steps(fit)
    return fit


def _method(solved: Solution) -> str:
    return "normal equations in " + ("exact fractions" if solved.exact else "extended precision")


def _show(name: str, latex: str, matrix: Matrix, why: str, method: str = "") -> Step:
    title = "{} ({} × {})".format(name, *matrix.shape)
    return Step(title, why, f"{latex} = $matrix", {"matrix": matrix}, method=method, key=name)


def _equations(design: Design, x: Matrix, y: Matrix, solved: Solution) -> Iterator[Step]:
    ones = "a 1 for the intercept, then " * design.intercept
    yield _show("X", X, x, f"Each row is one case: {ones}its predictors.", _method(solved))
    yield _show("Y", Y, y, "The responses that the model is to explain.")
    why = "Turning the rows into columns lets a product add up over the cases."
    yield _show("Xᵀ", X + T, x.T, why)
    if not solved.exact:
        yield Step(
            "Multiply without losing digits",
            "These numbers are too many or too long for fractions, and ordinary floating point "
            "would round XᵀX too much. So each column is cut into a head H, whose products add up "
            "with no rounding at all, and a tail L some millions of times smaller. Only the "
            "products with L are rounded. XᵀY and YᵀY are found in the same way.",
            rf"{X} = \mathbf{{H}} + \mathbf{{L}} \qquad {X}{T}{X} = "
            + " + ".join(rf"\mathbf{{{a}}}{T}\mathbf{{{b}}}" for a in "HL" for b in "HL"),
        )
    why = "The sums of squares and products of X’s columns: the left side of the normal equations."
    yield _show("XᵀX", X + T + X, solved.matrix(solved.products[:-1, :-1]), why)
    why = "Each column of X times the response, summed: the right side of the normal equations."
    yield _show("XᵀY", X + T + Y, solved.matrix(solved.products[:-1, -1]), why)


def _coefficients(fit: Fit) -> Iterator[Step | Notice]:
    solution = fit.solution
    why = "Multiplying by the inverse solves the normal equations XᵀXb = XᵀY for b."
    yield _show("(XᵀX)⁻¹", f"({X}{T}{X})^{{-1}}", solution.matrix(solution.inverse), why)
    yield _show("b", f"{B} = ({X}{T}{X})^{{-1}} {X}{T}{Y}", solution.matrix(solution.b), _BEST)
    if passes := solution.passes:
        how = "The equations were solved with numbers of $digits digits."
        if solution.by_cholesky:
            how = (
                "These many columns are well apart, so the inverse comes from LAPACK’s Cholesky "
                "factor, and b was then refined with numbers of $digits digits."
            )
        rows = [[k, cuts, float(f"{error:.1e}")] for k, (cuts, error) in enumerate(passes, 1)]
        yield Step(
            "Check the accuracy",
            f"{how} The size of the tails and of the inverse bounds the relative error that "
            "rounding can have left in b. While the bound is above $wanted, the rows are read "
            "again and the tails are cut further.",
            values={"digits": WORKING_DIGITS, "wanted": WANTED_ERROR},
            table=Table(["Reading", "Cuts", "Error bound"], rows),
        )
    yield from _row_steps(fit)


def _row_steps(fit: Fit) -> Iterator[Step]:
    values, residuals = fit.row_results
    yield _show("Ŷ", rf"\hat{{{Y}}} = {X}{B}", values, "What the model predicts for each case.")
    why = "The residuals: how far each response lies above its fitted value."
    yield _show("e", rf"\mathbf{{e}} = {Y} - \hat{{{Y}}}", residuals, why)


def _total_variation(fit: Fit, y: Matrix) -> Iterator[Step]:
    n, products, matrix = fit.n, fit.solution.products, fit.solution.matrix
    squares = Fraction(products[-1, -1])
    yield _show("Yᵀ", Y + T, y.T, "The responses as a row, to start the sums of squares.")
    if fit.intercept:
        why = "Each response divided by the number of cases. These add up to the mean."
        yield _show("(1/n)Yᵀ", _MEAN_Y, y.T / n, why)
    yield _show("YᵀY", Y + T + Y, matrix([squares]), "The sum of the squared responses.")
    if not fit.intercept:
        text = "Without an intercept, variation is measured about 0."
        total = {"total": fit.in_full("ssto")}
        yield Step("SSTO", text, rf"\text{{SSTO}} = {Y}{T}{Y} = $total", total, key="SSTO")
        return
    why = "The mean, once for each case."
    if n <= _MOST_ROWS_FOR_J:
        about_j = "A square of ones. A row times J has the row’s total in every place."
        yield _show("J", r"\mathbf{J}", Matrix.ones(n, n), about_j)
    else:
        why += " J is a square of ones, which only adds the row up, so it is never built."
    mean = Fraction(products[0, -1]) / n
    means = Matrix.wrap(np.broadcast_to(matrix([mean]).array, (1, n)))
    yield _show("(1/n)YᵀJ", rf"{_MEAN_Y}\mathbf{{J}}", means, why)
    latex, correction = rf"{_MEAN_Y}\mathbf{{J}}{Y}", n * mean**2
    why = "n times the squared mean: the part of YᵀY that the mean alone accounts for."
    yield _show("(1/n)YᵀJY", latex, matrix([correction]), why)
    why = "The total sum of squares: all the variation of the response about its mean."
    yield _difference(fit, "SSTO", f"{Y}{T}{Y} - {latex}", (squares, correction), why)


def _split_variation(fit: Fit) -> Iterator[Step]:
    solution = fit.solution
    squares = Fraction(solution.products[-1, -1])
    explained = squares - solution.sse
    yield _show(
        "bᵀ", B + T, solution.matrix(solution.b).T, "The coefficients as a row, to multiply Xᵀ by."
    )
    why = "The fitted values again, this time as a row."
    yield _show("bᵀXᵀ", B + T + X + T, fit.row_results[0].T, why)
    latex, why = B + T + X + T + Y, "The part of YᵀY that the model accounts for."
    yield _show("bᵀXᵀY", latex, solution.matrix([explained]), why)
    yield from _error_and_regression(fit, f"{Y}{T}{Y} - {latex}")


def _error_and_regression(fit: Fit, latex: str) -> Iterator[Step]:
    solution, squares = fit.solution, Fraction(fit.solution.products[-1, -1])
    why = "The error sum of squares: the squared residuals, added up."
    yield _difference(fit, "SSE", latex, (squares, squares - solution.sse), why)
    why = "The regression sum of squares: the variation that the predictors explain."
    yield _difference(fit, "SSR", r"\text{SSTO} - \text{SSE}", (solution.ssto, solution.sse), why)


def _difference(
    fit: Fit, name: str, latex: str, terms: tuple[Fraction, Fraction], why: str
) -> Step:
    first, second = map(fit.solution.held, terms)
    values = {"first": first, "second": second, "is": fit.in_full(name.lower())}
    formula = rf"\text{{{name}}} = {latex} = $first - $second = $is"
    return Step(f"{name} (1 × 1)", why, formula, values, key=name)


def _why(design: Design, solved: Solution) -> UndeterminedError:
    size, found = len(design.terms), solved.dependences
    if design.n < size:
        reason = (
            f"Finding {size} coefficients takes at least as many rows, not {design.n}. "
            "Add rows, or use fewer terms."
        )
    else:
        causes = [_dependence(design, solved, column) for column in [*found][:MOST_NAMED]]
        them = "that term" if len(found) == 1 else f"those {len(found)} terms"
        rank = f"X has rank {size - len(found)} of {size}. Leave out {them} and fit again."
        reason = " ".join([*causes, rank])
        if not solved.exact and "^" in design.terms[min(found)]:
            reason += " Powers stay further apart if a typical value is subtracted first."
    error = UndeterminedError(design.fields[0], reason)
    error.n, error.rank, error.terms = design.n, size - len(found), design.terms
    return error


def _dependence(design: Design, solved: Solution, column: int) -> str:
    name, causes = quoted(design.terms[column]), solved.dependences[column]
    if not causes:
        return f"{name} is 0 in every row, so its effect cannot be measured."
    if design.intercept and causes == [0]:
        return f"{name} is the same in every row, so its effect cannot be told from the intercept."
    others = listed([quoted(design.terms[k]) for k in causes], most=MOST_NAMED)
    how = "exactly" if solved.exact else "to within rounding"
    return f"{name} can be computed {how} from {others}, so their effects cannot be told apart."
