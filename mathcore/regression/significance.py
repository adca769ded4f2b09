"""Tests on a fitted model, and between two."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from mathcore.linalg import Matrix
from mathcore.numerics.floats import as_float
from mathcore.regression.model import Fit, f_tail
from mathcore.worked import Calculation, Formula, Notice, Step, Table, TailArea, short_repr

INVERSE = r"(\mathbf{X}^{\mathsf{T}}\mathbf{X})^{-1}"
_MOST_RATIOS = 12


def inference_steps(fit: Fit) -> Iterator[Step | Notice]:
    yield _anova(fit)
    if fit.covariance is None:
        yield Notice(
            "There are only as many rows as coefficients, so the model passes through every point "
            "and nothing is left to estimate the error. Standard errors and tests are undefined."
        )
        return
    size, solution = len(fit.terms), fit.solution
    covariance = solution.inverse * fit.sums["mse"] if solution.exact else fit.covariance
    yield Step(
        f"s²{{b}} ({size} × {size})",
        "The estimated variances and covariances of the coefficients. The square roots of the "
        "diagonal are their standard errors.",
        rf"s^2\{{\mathbf{{b}}\}} = \text{{MSE}} \cdot {INVERSE} = $matrix",
        {"matrix": Matrix.wrap(covariance)},
    )
    yield Step(
        "The coefficient table",
        "A slope is the change in the response for one more unit of its predictor, with the "
        "others held fixed. Its standard error says how much it would vary between samples.",
        table=Table(["Term", "Coefficient", "Standard error", "t", "p"], fit.coefficient_table),
    )
    if not fit.ssto:
        yield Notice("The response never varies, so R² and the tests are undefined.")
    elif not fit.sse:
        how = "" if solution.exact else ", to within the rounding of the data"
        yield Notice(
            f"The fit is perfect{how}. F and t would divide by an error of 0, so are undefined."
        )
    else:
        yield from _tests(fit)


def _anova(fit: Fit) -> Step:
    ssr, sse, ssto, msr, mse = map(fit.in_full, ("ssr", "sse", "ssto", "msr", "mse"))
    table = Table(
        ["Source", "Sum of squares", "df", "Mean square", "F", "p"],
        [
            ["Regression", ssr, fit.model_df, msr, fit.f, fit.f_test],
            ["Error", sse, fit.error_df, mse, "", ""],
        ],
        ["Total", ssto, fit.model_df + fit.error_df, "", "", ""],
    )
    return Step(
        "The ANOVA table",
        "A mean square is a sum of squares over its degrees of freedom. Of the $n cases, $p go to "
        "the coefficients, which leaves $df for error. R² is the share of variation explained; "
        "adjusted R² charges for each term used.",
        r"R^2 = \frac{\text{SSR}}{\text{SSTO}} = \frac{$ssr}{$ssto} = $r2 \qquad "
        r"R^2_{\text{adj}} = 1 - \frac{$mse}{$ssto / $total_df} = $adjusted",
        {"n": fit.n, "p": len(fit.terms), "df": fit.error_df}
        | {"ssr": ssr, "ssto": ssto, "r2": fit.r_squared, "adjusted": fit.adjusted_r_squared}
        | {"mse": mse, "total_df": fit.n - fit.intercept},
        table,
        key="anova",
    )


def _tests(fit: Fit) -> Iterator[Step]:
    if fit.f_test:
        yield Step(
            "The F test: do the predictors explain anything?",
            "If every slope were really 0, F would follow the F distribution on ($df1, $df2) "
            "degrees of freedom. The chance of an F at least this large is then $p.",
            r"F = \frac{\text{MSR}}{\text{MSE}} = \frac{$msr}{$mse} = $f",
            {"df1": fit.model_df, "df2": fit.error_df, "p": fit.f_test}
            | {"msr": fit.in_full("msr"), "mse": fit.in_full("mse"), "f": fit.f},
            key="f-test",
        )
    ratios = [
        Formula(r"t_{$k} = \frac{$b}{$error} = $t", k=k, b=b, error=error, t=t)
        for k, (_, b, error, t, _) in enumerate(fit.coefficient_table, 1 - fit.intercept)
    ]
    rest = " The coefficient table has the rest." * (len(ratios) > _MOST_RATIOS)
    yield Step(
        "The t tests: is each term needed?",
        "Divide each coefficient by its standard error. If the coefficient were really 0, the "
        "ratio would follow the t distribution on $df degrees of freedom. The chances of one at "
        f"least this far from 0 are, in order, $p.{rest}",
        "$ratios",
        {"df": fit.error_df, "p": fit.t_tests[:_MOST_RATIOS]}
        | {"ratios": Formula.join(r"\qquad", ratios[:_MOST_RATIOS])},
        key="t-tests",
    )


@short_repr("f", "df", "test")
@dataclass(frozen=True)
class Comparison:
    """Whether the terms that `larger` adds to `smaller` explain more than chance would."""

    smaller: Fit
    larger: Fit
    df: int
    f: float | None
    test: TailArea | None


def compare(smaller: Fit, larger: Fit) -> Calculation[Comparison]:
    """The F test between nested models that were fitted to the same rows."""
    df, mse = smaller.error_df - larger.error_df, larger.sums["mse"]
    gain = max(smaller.solution.sse - larger.solution.sse, Fraction(0))
    f = as_float(gain / (df * mse)) if mse else None
    test = f_tail(f, df, larger.error_df)
    text = "The larger model always leaves less error. F asks if the drop is more than chance gives"
    if test:
        text += ": on ($df1, $df2) degrees of freedom, one at least this large has chance $p."
    else:
        text += ", but is undefined here, because the larger model leaves no error to measure by."
    yield Step(
        "The F test between the two models",
        text,
        r"F = \frac{(\text{SSE}_{\text{smaller}} - \text{SSE}_{\text{larger}}) / $df1}"
        r"{\text{MSE}_{\text{larger}}} = \frac{($before - $after) / $df1}{$mse} = $f",
        {"df1": df, "df2": larger.error_df, "p": test, "f": f}
        | {"before": smaller.sse, "after": larger.sse, "mse": larger.mse},
    )
    return Comparison(smaller, larger, df, f, test)
