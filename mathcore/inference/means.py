"""Tests of one, two or more means."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from mathcore.errors import InputError
from mathcore.inference.decision import (
    Hypothesis,
    TestResult,
    decide,
    standardise,
    undefined,
    with_interval,
)
from mathcore.inference.samples import Real, Sample, scaled, summary_step
from mathcore.numerics.arrays import Data
from mathcore.numerics.decimals import Scaled
from mathcore.worked import Calculation, Formula, Step, Table

_ERROR = "The standard error"
_DIFFERENCE = r"\bar{x}_1 - \bar{x}_2"


def one_mean(
    sample: Sample, hypothesis: Hypothesis, sigma: Real | None = None, parameter: str = r"\mu"
) -> Calculation[TestResult]:
    """The t test, or the z test when the population's `sigma` is known."""
    yield hypothesis.step(parameter)
    yield summary_step([sample])
    spread, df = (sample.spread, sample.n - 1) if sigma is None else (float(sigma), None)
    error = spread / math.sqrt(sample.n)
    symbol, text = r"\sigma", "The population’s σ is known, so the statistic is a z."
    if sigma is None:
        symbol, text = (
            "s",
            "The sample’s s stands in for σ, which gives a t on $df degrees of freedom.",
        )
    yield Step(
        _ERROR,
        f"How much the mean varies from sample to sample. {text}",
        rf"\text{{SE}} = \frac{{{symbol}}}{{\sqrt{{n}}}} = "
        rf"\frac{{$spread}}{{\sqrt{{$n}}}} = $error",
        {"spread": spread, "n": sample.n, "error": error, "df": df},
    )
    return (yield from _test(r"\bar{x}", sample.centre, error, df, hypothesis))


def paired(
    first: Data,
    second: Data,
    hypothesis: Hypothesis,
    names: Sequence[str] = ("first", "second"),
) -> Calculation[TestResult]:
    a, b = scaled(first, names[0]), scaled(second, names[1])
    if len(a) != len(b):
        raise InputError("data", f"Pairs need equal numbers of values, not {len(a)} and {len(b)}.")
    differences = _differences(a, b)
    shown = [float(differences[place]) for place in range(min(len(differences), 10))]
    yield Step(
        "Take differences",
        "In each pair, take “$first” minus “$second”. What is left is one sample.",
        r"d = $shown" + r", \ldots" * (len(differences) > 10),
        {"shown": shown, "first": names[0], "second": names[1]},
    )
    return (yield from one_mean(Sample.of(differences, "differences"), hypothesis, None, r"\mu_d"))


def _differences(a: Scaled, b: Scaled) -> Scaled:
    """a − b. Of computed floats, a spread that is no more than their rounding is none."""
    found = a - b
    if found.exact:
        return found
    noise = 4 * np.spacing(max(np.abs(each.beyond(0)).max() for each in (a, b)))
    constant = np.ptp(found.beyond(0)) <= noise
    return Scaled(np.full_like(found.steps, found.steps[0]), found.unit) if constant else found


def two_means(
    first: Sample,
    second: Sample,
    hypothesis: Hypothesis,
    pooled: bool = False,
    sigmas: tuple[Real, Real] | None = None,
) -> Calculation[TestResult]:
    """Welch's t test; Student's if `pooled`; the z test when both `sigmas` are known."""
    yield hypothesis.step(r"\mu_1 - \mu_2")
    yield summary_step([first, second])
    (s1, s2), n1, n2 = map(float, sigmas or (first.spread, second.spread)), first.n, second.n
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
            df = yield from _welch(first, second, error)
    return (yield from _test(_DIFFERENCE, first.centre - second.centre, error, df, hypothesis))


def _welch(first: Sample, second: Sample, error: float) -> Calculation[float]:
    if not error:
        return first.n + second.n - 2
    a, b = ((sample.spread / error) ** 2 / sample.n for sample in (first, second))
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
    result = yield from standardise(name, estimate, error, df, hypothesis)
    return (yield from with_interval(result, float(estimate), error, hypothesis))


def anova(samples: Sequence[Sample], level: float = 0.95) -> Calculation[TestResult]:
    """One-way analysis of variance: do all the groups have one mean?"""
    groups, n = len(samples), sum(sample.n for sample in samples)
    if groups < 2 or n <= groups:
        raise InputError("data", "This needs at least two groups, and more values than groups.")
    yield summary_step(samples)
    centre = sum((sample.n * sample.centre for sample in samples), Fraction(0)) / n
    grand = float(centre)
    between = float(sum(sample.n * (sample.centre - centre) ** 2 for sample in samples))
    within = math.fsum(sample.squares for sample in samples)
    gaps = [Formula(r"$n \cdot ($m - $g)^2", n=s.n, m=s.mean, g=grand) for s in samples]
    yield Step(
        "Variation between the groups",
        "H₀ says that all the groups have one mean. How far is each from the grand mean, $grand?",
        r"\text{SSB} = \sum n_i (\bar{x}_i - \bar{x})^2 = $terms = $total",
        {"terms": Formula.join("+", gaps), "total": between, "grand": grand},
    )
    spreads = [Formula(r"$df \cdot ${s}^2", df=s.n - 1, s=s.sd or 0) for s in samples]
    yield Step(
        "Variation within the groups",
        "How far the values lie from their own group’s mean: the noise.",
        r"\text{SSW} = \sum (n_i - 1) s_i^2 = $terms = $total",
        {"terms": Formula.join("+", spreads), "total": within},
    )
    df1, df2 = groups - 1, n - groups
    if not within / df2:
        return (yield from undefined("F", "No group varies, so there is no noise to compare with."))
    f = between / df1 / (within / df2)
    yield Step(
        "The ANOVA table",
        "Divide each sum of squares by its degrees of freedom. Under H₀ both estimate the same "
        "variance, and their ratio is near 1.",
        r"F = \frac{\text{MSB}}{\text{MSW}} = \frac{$top}{$bottom} = $f",
        {"top": between / df1, "bottom": within / df2, "f": f},
        Table(
            ["Source", "Sum of squares", "df", "Mean square"],
            [["Between", between, df1, between / df1], ["Within", within, df2, within / df2]],
            ["Total", between + within, n - 1, ""],
        ),
    )
    return (
        yield from decide("F", f, "f", {"df1": df1, "df2": df2}, Hypothesis(0, "greater", level))
    )
