"""A fitted linear model, and the statistics that follow from it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, SupportsFloat

import numpy as np

from mathcore import distributions
from mathcore.errors import InputError
from mathcore.events import tail_area
from mathcore.inference.decision import LEVEL
from mathcore.linalg import Matrix
from mathcore.numerics.arrays import Array, Data
from mathcore.numerics.floats import as_float, square_root
from mathcore.regression.design import Design
from mathcore.regression.solver import Solution
from mathcore.worked import TailArea, Value, Working, short_repr


@short_repr("terms", "coefficients", "r_squared", "n")
@dataclass(frozen=True, eq=False)
class Fit:
    """Results are floats and NumPy arrays; what the data cannot give is None.

    `in_full` gives a result as a fraction where the fit is exact. Results with one value to a row
    are worked out when first asked for, from the arrays that were fitted.
    """

    design: Design
    solution: Solution

    @property
    def terms(self) -> tuple[str, ...]:
        return self.design.terms

    @property
    def intercept(self) -> bool:
        return self.design.intercept

    @property
    def n(self) -> int:
        return self.design.n

    @property
    def model_df(self) -> int:
        return len(self.terms) - self.intercept

    @property
    def error_df(self) -> int:
        return self.n - len(self.terms)

    @cached_property
    def sums(self) -> dict[str, Fraction | None]:
        """The sums of squares and their ratios, before rounding."""
        sse, ssto = self.solution.sse, self.solution.ssto
        msr, mse = _ratio(ssto - sse, self.model_df), _ratio(sse, self.error_df)
        unexplained = _ratio(mse, _ratio(ssto, self.n - self.intercept))
        return {
            "ssto": ssto,
            "sse": sse,
            "ssr": ssto - sse,
            "msr": msr,
            "mse": mse,
            "f": _ratio(msr, mse),
            "r_squared": _ratio(ssto - sse, ssto),
            "adjusted_r_squared": None if unexplained is None else 1 - unexplained,
        }

    def in_full(self, name: str) -> Value:
        """One of `sums`, or the coefficients, as fractions if the fit is exact."""
        if name == "coefficients":
            return list(map(self.solution.held, self.solution.b))
        return self.solution.held(self.sums[name])

    def _rounded(self, name: str) -> float | None:
        return None if (value := self.sums[name]) is None else as_float(value)

    ssto = property(lambda self: self._rounded("ssto"))
    sse = property(lambda self: self._rounded("sse"))
    ssr = property(lambda self: self._rounded("ssr"))
    mse = property(lambda self: self._rounded("mse"))
    f = property(lambda self: self._rounded("f"))
    r_squared = property(lambda self: self._rounded("r_squared"))
    adjusted_r_squared = property(lambda self: self._rounded("adjusted_r_squared"))

    @property
    def residual_sd(self) -> float | None:
        return None if (mse := self.sums["mse"]) is None else square_root(mse)

    @cached_property
    def coefficients(self) -> Array:
        return np.array(list(map(as_float, self.solution.b)))

    @cached_property
    def standard_errors(self) -> Array | None:
        if (mse := self.sums["mse"]) is None:
            return None
        diagonal = self.solution.inverse.diagonal()
        return np.array([square_root(mse * Fraction(each)) for each in diagonal])

    @cached_property
    def covariance(self) -> Array | None:
        with np.errstate(over="ignore"):
            return None if self.mse is None else self.mse * self.solution.inverse.astype(float)

    @cached_property
    def t(self) -> Array | None:
        errors = self.standard_errors
        return None if errors is None or not errors.all() else self.coefficients / errors

    @cached_property
    def t_tests(self) -> list[TailArea | None]:
        if self.t is None:
            return [None] * len(self.terms)
        return [t_tail(t, self.error_df) for t in self.t]

    @property
    def p(self) -> Array | None:
        tests = [test.probability for test in self.t_tests if test]
        return np.array(tests) if tests else None

    @cached_property
    def coefficient_table(self) -> list[tuple[Any, ...]]:
        """A row to a term: its name, coefficient, standard error, t and t test."""
        numbers = (self.coefficients, self.standard_errors, self.t)
        columns = ([None] * len(self.terms) if x is None else x.tolist() for x in numbers)
        return list(zip(self.terms, *columns, self.t_tests, strict=True))

    @cached_property
    def f_test(self) -> TailArea | None:
        return f_tail(self.f, self.model_df, self.error_df)

    @property
    def f_p(self) -> float | None:
        return self.f_test.probability if self.f_test else None

    def confidence_intervals(self, level: SupportsFloat = 0.95) -> Array | None:
        """One row to a coefficient: its lower and upper limit."""
        if self.standard_errors is None:
            return None
        margins = critical_t(level, self.error_df) * self.standard_errors
        return np.column_stack([self.coefficients - margins, self.coefficients + margins])

    @cached_property
    def row_results(self) -> tuple[Matrix, Matrix]:
        """Ŷ and e, in fractions if the fit is exact."""
        response = self.design.response
        if self.solution.exact:
            fitted = Matrix.wrap(self.design.fractions) @ Matrix.wrap(self.solution.b)
            return fitted, Matrix.wrap(response.best) - fitted
        values = self.design.matrix @ self.coefficients if self.sse else response.floats
        return Matrix.wrap(values), Matrix.wrap(response.floats - values)

    @cached_property
    def fitted(self) -> Array:
        return np.asarray(self.row_results[0])[:, 0]

    @cached_property
    def residuals(self) -> Array:
        return np.asarray(self.row_results[1])[:, 0]

    def predict(self, x: Data) -> Array:
        """The fitted values at new rows, with NaN where a row lacks a value.

        A data frame or a mapping is matched by name. A formula's fit takes the original columns,
        and gives the response as the formula has it: for `log(y) ~ x`, the logarithm.
        """
        rows = self.design.new_rows(x, "x").astype(float)
        b = self.coefficients
        return np.asarray(rows @ b[self.intercept :] + b[0] * self.intercept)


def as_fit(given: Any, field: str = "fit") -> Fit:
    """A fit, or the one in a `Working` or an `Analysis`."""
    found = given.answer if isinstance(given, Working) else given
    if isinstance(found := getattr(found, "fit", found), Fit):
        return found
    wanted = InputError(field, "Give what `fit`, `fit_formula` or `analyse` returns.")
    raise found if isinstance(found, InputError) else wanted


def critical_t(level: SupportsFloat, df: int) -> float:
    return float(distributions.get("t")(df=df).isf((1 - LEVEL.check(level)) / 2))


def t_tail(t: float, df: int) -> TailArea:
    return tail_area("t", {"df": df}, f"|X| >= {_typed(abs(t))}")


def f_tail(f: float | None, df1: int, df2: int) -> TailArea | None:
    return None if f is None else tail_area("f", {"df1": df1, "df2": df2}, f"X >= {_typed(f)}")


def _typed(statistic: float) -> str:
    return f"{min(statistic, 1e308):.15g}"


def _ratio(top: Fraction | None, bottom: Fraction | int | None) -> Fraction | None:
    return top / bottom if top is not None and bottom else None
