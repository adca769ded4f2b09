"""Tests of one, two or more means."""

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import numpy as np

from mathcore.errors import InputError
from mathcore.inference import decision
from mathcore.inference.decision import Claim, Hypothesis, TestResult, undefined
from mathcore.inference.samples import Sample, scaled, summary_step
from mathcore.numerics.arrays import Data, as_array, by_label, column_names, in_pairs, labels_of
from mathcore.numerics.decimals import Scaled
from mathcore.numerics.floats import Real
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Formula, Step, Table, calculation

_ERROR = "The standard error"
MEAN_DIFFERENCE = Formula(r"\mu_d")
_MU = Formula(r"\mu")
_SIGMA = Param("sigma", "", "Population σ", Domain(0))


@calculation
def one_mean(
    sample: Sample | Data,
    hypothesis: Claim = 0,
    sigma: Real | None = None,
    parameter: str | Formula = _MU,
) -> Calculation[TestResult]:
    """The t test of a `hypothesis` on the mean of a `sample`, which the steps call `parameter`.

    A number will do for the hypothesis. With the population's `sigma`, it is the z test.

    >>> one_mean([4, 6], 2).answer.statistic
    3.0
    """
    sample, hypothesis = Sample.of(sample, field="sample"), Hypothesis.of(hypothesis)
    yield hypothesis.step("$name", name=parameter)
    yield summary_step([sample])
    if sigma is None:
        symbol, spread, df = "s", sample.spread("sample"), sample.n - 1
        text = "The sample’s s stands in for σ, which gives a t on $df degrees of freedom."
    else:
        symbol, spread, df = r"\sigma", _SIGMA.check(sigma), None
        text = "The population’s σ is known, so the statistic is a z."
    error = spread / math.sqrt(sample.n)
    yield Step(
        _ERROR,
        f"How much the mean varies from sample to sample. {text}",
        rf"\text{{SE}} = \frac{{{symbol}}}{{\sqrt{{n}}}} = "
        rf"\frac{{$spread}}{{\sqrt{{$n}}}} = $error",
        {"spread": spread, "n": sample.n, "error": error, "df": df},
        key="standard-error",
    )
    return (yield from _test(r"\bar{x}", sample.centre, error, df, hypothesis))


@calculation
def paired(
    first: Data,
    second: Data,
    hypothesis: Claim = 0,
    names: Sequence[str] = ("first", "second"),
    counts: Data | None = None,
) -> Calculation[TestResult]:
    """The t test of a `hypothesis` on `first` minus `second`, which the steps give these `names`.

    `counts` says how often each pair occurs.

    >>> paired([7, 9], [3, 3]).answer.statistic
    5.0
    """
    if np.shape(names) != (2,):
        raise InputError("names", "Give two names, such as (“before”, “after”).")
    first, second = in_pairs(first=first, second=second)
    a, b = scaled(first, names[0], "first"), scaled(second, names[1], "second")
    if len(a) != len(b):
        cause = f"Pairs need equal numbers of values, not {len(a)} and {len(b)}."
        raise InputError("second", cause)
    differences = a - b
    if not differences.exact:  # of computed floats, a spread within their rounding is none
        noise = 4 * np.spacing(max(np.abs(each.beyond(0)).max() for each in (a, b)))
        if np.ptp(differences.beyond(0)) <= noise:
            differences = Scaled(np.full(len(a), differences.steps[0]), differences.unit)
    shown = [float(differences[place]) for place in range(min(len(a), 10))]
    yield Step(
        "Take differences",
        "In each pair, take “$first” minus “$second”. What is left is one sample"
        + ("." if counts is None else ", in which each counts as often as its row does."),
        r"d = $shown" + r", \ldots" * (len(a) > 10),
        {"shown": shown, "first": names[0], "second": names[1]},
    )
    sample = Sample.of(differences, "differences", counts=counts)
    sample.spread("first")  # a lone pair is refused under this function's own parameter
    return (yield from one_mean(sample, hypothesis, None, MEAN_DIFFERENCE))


@calculation
def two_means(
    first: Sample | Data,
    second: Sample | Data,
    hypothesis: Claim = 0,
    pooled: bool = False,
    sigmas: Data | None = None,
) -> Calculation[TestResult]:
    """Welch's t test of a `hypothesis` on the mean of `first` minus that of `second`.

    It is Student's if `pooled`, and the z test with the populations' `sigmas` (or one for both).

    >>> two_means([7, 13], [-4, 4]).answer.statistic
    2.0
    """
    first, second = Sample.of(first, "first", "first"), Sample.of(second, "second", "second")
    hypothesis = Hypothesis.of(hypothesis)
    known = as_array(() if sigmas is None else sigmas, "sigmas", (0, 1), least=0)
    if known.size > 2 or (known < 0).any():
        raise InputError("sigmas", "Give each population’s σ, or one for both, at least 0.")
    if not isinstance(pooled, int | np.bool_):
        raise InputError("pooled", "Give True or False.")
    sigmas = np.resize(known, 2).tolist() if known.size else None
    yield hypothesis.step(r"\mu_1 - \mu_2")
    yield summary_step([first, second])
    s1, s2 = sigmas or (first.spread("first"), second.spread("second"))
    n1, n2 = first.n, second.n
    values = {"s1": s1, "s2": s2, "n1": n1, "n2": n2}
    df: float | None = None
    if pooled and not sigmas:
        df = n1 + n2 - 2
        variance = (first.squares + second.squares) / df
        error = math.sqrt(variance * (1 / n1 + 1 / n2))
        yield Step(
            _ERROR,
            "Both populations are taken to have one variance, so the two estimates of it are "
            "pooled. There are $df degrees of freedom.",
            r"s_p^2 = \frac{($n1 - 1) \cdot ${s1}^2 + ($n2 - 1) \cdot ${s2}^2}{$n1 + $n2 - 2} = $v "
            r"\qquad \text{SE} = \sqrt{$v \left(\frac{1}{$n1} + \frac{1}{$n2}\right)} = $error",
            values | {"v": variance, "error": error, "df": df},
        )
    else:
        error = math.hypot(s1 / math.sqrt(n1), s2 / math.sqrt(n2))
        s = r"\sigma" if sigmas else "s"
        yield Step(
            _ERROR,
            "The samples are independent, so the variances of their means add.",
            rf"\text{{SE}} = \sqrt{{\frac{{{s}_1^2}}{{n_1}} + \frac{{{s}_2^2}}{{n_2}}}} = "
            r"\sqrt{\frac{${s1}^2}{$n1} + \frac{${s2}^2}{$n2}} = $error",
            values | {"error": error},
        )
        if not sigmas:
            df = (yield from _welch(first, second, error)) if error else n1 + n2 - 2
    difference = first.centre - second.centre
    return (yield from _test(r"\bar{x}_1 - \bar{x}_2", difference, error, df, hypothesis))


def _welch(first: Sample, second: Sample, error: float) -> Calculation[float]:
    a, b = (((sample.sd or 0) / error) ** 2 / sample.n for sample in (first, second))
    df = 1 / (a * a / (first.n - 1) + b * b / (second.n - 1))
    yield Step(
        "Welch’s degrees of freedom",
        "The variances are not taken to be equal. With w as each sample’s share of SE², the "
        "statistic is close to a t with these degrees of freedom, which need not be whole.",
        r"\text{df} = 1 / \left(\frac{w_1^2}{n_1 - 1} + \frac{w_2^2}{n_2 - 1}\right) = "
        r"1 / \left(\frac{${a}^2}{$n1 - 1} + \frac{${b}^2}{$n2 - 1}\right) = $df",
        {"a": a, "b": b, "n1": first.n, "n2": second.n, "df": df},
    )
    return df


def _test(
    name: str, estimate: Fraction, error: float, df: float | None, hypothesis: Hypothesis
) -> Calculation[TestResult]:
    result = yield from decision.standardise(name, estimate, error, df, hypothesis)
    return (yield from decision.with_interval(result, float(estimate), error, hypothesis))


@calculation
def anova(
    samples: Iterable[Sample | Data] | Mapping[str, Sample | Data], level: float = 0.95
) -> Calculation[TestResult]:
    """One-way analysis of variance, at a confidence `level`: do all the `samples` have one mean?

    They come as a list, or as a mapping from each group's name to its sample.

    >>> anova([[1, 2, 3], [3, 4, 5], [5, 6, 7]]).answer.statistic
    12.0
    """
    names, samples = labels_of(samples), by_label(samples, "samples")
    is_table = column_names(samples) or getattr(samples, "ndim", 1) > 1
    if is_table or not isinstance(samples, Iterable):
        raise InputError("samples", "Give a list or dict of samples: a table could run either way.")
    groups = [
        Sample.of(each, names[place] if names else f"group {place + 1}", "samples")
        for place, each in enumerate(samples)
    ]
    n = sum(each.n for each in groups)
    df1, df2 = len(groups) - 1, n - len(groups)
    if df1 < 1 or df2 < 1:
        raise InputError("samples", "This needs at least two groups, and more values than groups.")
    yield summary_step(groups)
    centre = sum(each.n * each.centre for each in groups) / n
    grand, within = float(centre), math.fsum(each.squares for each in groups)
    between = float(sum(each.n * (each.centre - centre) ** 2 for each in groups))
    gaps = [Formula(r"$n \cdot ($m - $g)^2", n=s.n, m=s.mean, g=grand) for s in groups]
    yield Step(
        "Variation between the groups",
        "H₀ says that all the groups have one mean. How far is each from the grand mean, $grand?",
        r"\text{SSB} = \sum n_i (\bar{x}_i - \bar{x})^2 = $terms = $total",
        {"terms": Formula.join("+", gaps), "total": between, "grand": grand},
    )
    spreads = [Formula(r"$df \cdot ${s}^2", df=s.n - 1, s=s.sd or 0) for s in groups]
    yield Step(
        "Variation within the groups",
        "How far the values lie from their own group’s mean: the noise.",
        r"\text{SSW} = \sum (n_i - 1) s_i^2 = $terms = $total",
        {"terms": Formula.join("+", spreads), "total": within},
    )
    msb, msw = between / df1, within / df2
    if not msw:
        return (yield from undefined("F", "No group varies, so there is no noise to compare with."))
    yield Step(
        "The ANOVA table",
        "Divide each sum of squares by its degrees of freedom. Under H₀ both estimate the same "
        "variance, and their ratio is near 1.",
        r"F = \frac{\text{MSB}}{\text{MSW}} = \frac{$msb}{$msw} = $f",
        {"msb": msb, "msw": msw, "f": msb / msw},
        Table(
            ["Source", "Sum of squares", "df", "Mean square"],
            [["Between", between, df1, msb], ["Within", within, df2, msw]],
            ["Total", between + within, n - 1, ""],
        ),
    )
    return (yield from decision.decide_upper("F", msb / msw, "f", level, df1=df1, df2=df2))
