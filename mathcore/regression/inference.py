"""Tests and predictions from a fitted model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import SupportsFloat

from mathcore import distributions
from mathcore.errors import InputError
from mathcore.floats import as_float, square_root
from mathcore.inference.decision import LEVEL
from mathcore.linalg import Matrix
from mathcore.regression.model import Fit
from mathcore.worked import Formula, Notice, Step, Table, Working

_INVERSE = r"(\mathbf{X}^{\mathsf{T}}\mathbf{X})^{-1}"


def inference_steps(fit: Fit) -> Iterator[Step | Notice]:
    yield _anova(fit)
    if fit.covariance is None:
        yield Notice(
            "There are only as many rows as coefficients, so the model passes through every point "
            "and nothing is left to estimate the error. Standard errors and tests are undefined."
        )
        return
    size = len(fit.terms)
    yield Step(
        f"s²{{b}} ({size} × {size})",
        "The estimated variances and covariances of the coefficients. The square roots of the "
        "diagonal are their standard errors.",
        rf"s^2\{{\mathbf{{b}}\}} = \text{{MSE}} \cdot {_INVERSE} = $matrix",
        {"matrix": fit.covariance},
    )
    yield _coefficients(fit)
    if not fit.ssto:
        yield Notice("The response never varies, so R² and the tests are undefined.")
    elif not fit.sse:
        yield Notice("The fit is perfect. F and t would divide by an error of 0, so are undefined.")
    else:
        yield from _tests(fit)


def _anova(fit: Fit) -> Step:
    table = Table(
        ["Source", "Sum of squares", "df", "Mean square", "F", "p"],
        [
            ["Regression", fit.ssr, fit.model_df, fit.msr, fit.f, fit.f_test],
            ["Error", fit.sse, fit.error_df, fit.mse, "", ""],
        ],
        ["Total", fit.ssto, fit.model_df + fit.error_df, "", "", ""],
    )
    return Step(
        "The ANOVA table",
        "A mean square is a sum of squares over its degrees of freedom. Of the $n cases, $p go to "
        "the coefficients, which leaves $df for error. R² is the share of variation explained.",
        r"R^2 = \frac{\text{SSR}}{\text{SSTO}} = \frac{$ssr}{$ssto} = $r2",
        {"n": fit.n, "p": len(fit.terms), "df": fit.error_df}
        | {"ssr": fit.ssr, "ssto": fit.ssto, "r2": fit.r_squared},
        table,
    )


def _coefficients(fit: Fit) -> Step:
    columns = (fit.terms, fit.coefficients, fit.standard_errors, fit.t, fit.t_tests)
    return Step(
        "The coefficient table",
        "A slope is the change in the response for one more unit of its predictor, with the "
        "others held fixed. Its standard error says how much it would vary between samples.",
        table=Table(
            ["Term", "Coefficient", "Standard error", "t", "p"], list(zip(*columns, strict=True))
        ),
    )


def _tests(fit: Fit) -> Iterator[Step]:
    yield Step(
        "The F test: do the predictors explain anything?",
        "If every slope were really 0, F would follow the F distribution on ($df1, $df2) degrees "
        "of freedom. The chance of an F at least this large is then $p.",
        r"F = \frac{\text{MSR}}{\text{MSE}} = \frac{$msr}{$mse} = $f",
        {"df1": fit.model_df, "df2": fit.error_df, "p": fit.f_test}
        | {"msr": fit.msr, "mse": fit.mse, "f": fit.f},
    )
    ratios = [
        Formula(r"t_{$k} = \frac{$b}{$error} = $t", k=k, b=b, error=error, t=t)
        for k, (b, error, t) in enumerate(
            zip(fit.coefficients, fit.standard_errors, fit.t, strict=True), 1 - fit.intercept
        )
    ]
    yield Step(
        "The t tests: is each term needed?",
        "Divide each coefficient by its standard error. If the coefficient were really 0, the "
        "ratio would follow the t distribution on $df degrees of freedom. The chances of one at "
        "least this far from 0 are, in order, $p.",
        "$ratios",
        {"df": fit.error_df, "p": fit.t_tests, "ratios": Formula.join(r"\qquad", ratios)},
    )


@dataclass(frozen=True)
class Prediction:
    value: Fraction
    confidence_interval: tuple[float, float] | None = None  # for the mean of such cases
    prediction_interval: tuple[float, float] | None = None  # for one new case


def predict(
    fit: Fit, case: Sequence[SupportsFloat], level: SupportsFloat = 0.95
) -> Working[Prediction]:
    if len(case) != fit.model_df:
        raise InputError("case", f"Give one value for each of the {fit.model_df} predictors.")
    confidence = LEVEL.check(level)
    row = Matrix([[*[1] * fit.intercept, *case]], "case")
    b = Matrix.column(fit.coefficients)
    value = (row @ b)[0, 0]
    yield Step(
        "The prediction",
        "Write the new case as a row like those of X, and multiply by the coefficients.",
        r"\hat{Y}_h = \mathbf{x}_h^{\mathsf{T}} \mathbf{b} = $row $b = $value",
        {"row": row, "b": b, "value": value},
    )
    if fit.mse is None:
        return Prediction(value)
    leverage = (row @ fit.inverse @ row.T)[0, 0]
    critical = distributions.get("t")(df=fit.error_df).isf((1 - confidence) / 2)
    yield Step(
        "How unusual the new case is",
        "The further a case lies from the middle of the data, the larger its leverage h and the "
        "less sure the prediction. Both intervals also need t*, which holds the middle $level of "
        "the t distribution on $df degrees of freedom.",
        rf"h = \mathbf{{x}}_h^{{\mathsf{{T}}}} {_INVERSE} \mathbf{{x}}_h = $h \qquad t^{{*}} = $t",
        {"h": leverage, "t": critical, "level": confidence, "df": fit.error_df},
    )
    intervals = []
    for title, text, extra in _INTERVALS:
        margin = critical * square_root(fit.mse * (extra + leverage))
        low, high = as_float(value) - margin, as_float(value) + margin
        factor = "(1 + $h)" if extra else "$h"
        yield Step(
            title,
            text,
            rf"\hat{{Y}}_h \pm t^{{*}} \sqrt{{\text{{MSE}} \cdot {factor.replace('$', '')}}} = "
            rf"$value \pm $t \sqrt{{$mse \cdot {factor}}} = $low \text{{ to }} $high",
            {
                "value": value,
                "t": critical,
                "mse": fit.mse,
                "h": leverage,
                "low": low,
                "high": high,
            },
        )
        intervals.append((low, high))
    return Prediction(value, *intervals)


_INTERVALS = (
    ("The confidence interval", "Where the mean response of all such cases is likely to lie.", 0),
    (
        "The prediction interval",
        "Where one new case is likely to lie. It is wider, since a single case also scatters "
        "about the mean.",
        1,
    ),
)
