"""A fitted linear model, and the statistics that follow from it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from mathcore.events import tail_area
from mathcore.floats import as_float, square_root
from mathcore.linalg import Matrix
from mathcore.worked import TailArea


@dataclass(frozen=True)
class Fit:
    """Sums of squares and coefficients are exact. What the data cannot give is None."""

    terms: tuple[str, ...]
    intercept: bool
    coefficients: list[Fraction]
    inverse: Matrix  # of XᵀX
    fitted: list[Fraction]
    residuals: list[Fraction]
    ssto: Fraction  # about the mean, or about 0 without an intercept
    sse: Fraction

    @property
    def n(self) -> int:
        return len(self.fitted)

    @property
    def model_df(self) -> int:
        return len(self.terms) - self.intercept

    @property
    def error_df(self) -> int:
        return self.n - len(self.terms)

    @property
    def ssr(self) -> Fraction:
        return self.ssto - self.sse

    @property
    def msr(self) -> Fraction:
        return self.ssr / self.model_df

    @property
    def mse(self) -> Fraction | None:
        return self.sse / self.error_df if self.error_df else None

    @property
    def residual_sd(self) -> float | None:
        return None if self.mse is None else square_root(self.mse)

    @property
    def r_squared(self) -> Fraction | None:
        return self.ssr / self.ssto if self.ssto else None

    @property
    def f(self) -> float | None:
        return as_float(self.msr / self.mse) if self.mse else None

    @cached_property
    def covariance(self) -> Matrix | None:
        return None if self.mse is None else self.mse * self.inverse

    @cached_property
    def standard_errors(self) -> list[float | None]:
        covariance, places = self.covariance, range(len(self.terms))
        return [None if covariance is None else square_root(covariance[k, k]) for k in places]

    @cached_property
    def t(self) -> list[float | None]:
        if not self.mse:
            return [None] * len(self.terms)
        return [
            (-1 if b < 0 else 1) * square_root(b * b / (self.mse * self.inverse[k, k]))
            for k, b in enumerate(self.coefficients)
        ]

    @cached_property
    def f_test(self) -> TailArea | None:
        if self.f is None:
            return None
        degrees = {"df1": self.model_df, "df2": self.error_df}
        return tail_area("f", degrees, f"X >= {self.f:.15g}")

    @cached_property
    def t_tests(self) -> list[TailArea | None]:
        degrees = {"df": self.error_df}
        return [
            None if t is None else tail_area("t", degrees, f"|X| >= {abs(t):.15g}") for t in self.t
        ]
