"""Each test: the fields that it needs, and how they reach `mathcore.inference`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mathcore import InputError, inference
from mathcore.grammar.matrices import parse_rows
from mathcore.inference import Hypothesis, Sample, TestResult
from mathcore.inference.decision import ALTERNATIVE
from mathcore.inference.samples import LARGEST, MEASUREMENT
from mathcore.params import Domain
from mathcore.worked import Working
from webapp.fields import ChoiceField, Field, Inputs, NumberField, NumbersField, Query, TextField
from webapp.pages.hypothesis_tests import samples

_SPREAD, _SIGMA = Domain(0, LARGEST), Domain(0, LARGEST, open_low=True)
_COUNT, _SIZE = Domain(0, 1e15, whole=True), Domain(1, 1e15, whole=True)
_SIDES = ChoiceField.of(ALTERNATIVE)
_VARIANCES = {"unequal": "May differ (Welch)", "equal": "Are equal (pooled)"}


@dataclass(frozen=True)
class Kind:
    title: str
    solve: Callable[[Inputs], Working[TestResult]]
    figures: Sequence[Field]  # the summary figures
    from_table: Callable[[Query], list[Field]] | None = None  # or these fields, for raw data
    settings: Sequence[Field] = ()


def _null(label: str, default: str = "0") -> NumberField:
    return NumberField("null", f"{label} under H₀", MEASUREMENT, default=default)


def _sigma(suffix: str = "") -> NumberField:
    hint = "Only if it is known; it then replaces the sample’s, for a z test." * (suffix != "1")
    return NumberField(f"sigma{suffix}", f"Population σ{suffix}", _SIGMA, optional=True, hint=hint)


def _sample_fields(suffix: str, mean: str, n: str) -> list[Field]:
    of = f" {suffix}" if suffix else ""
    return [
        NumberField(f"mean{suffix}", f"Mean{of}", MEASUREMENT, default=mean),
        NumberField(f"sd{suffix}", f"Standard deviation{of}", _SPREAD, default="8"),
        NumberField(f"n{suffix}", f"Size{of}", _SIZE, default=n),
    ]


def _count_fields(suffix: str, successes: str, trials: str) -> list[Field]:
    of = f" {suffix}" if suffix else ""
    return [
        NumberField(f"successes{suffix}", f"Successes{of}", _COUNT, default=successes),
        NumberField(f"trials{suffix}", f"Trials{of}", _SIZE, default=trials),
    ]


def _hypothesis(inputs: Inputs) -> Hypothesis:
    return Hypothesis(float(inputs.get("null", 0)), inputs["alternative"], float(inputs["level"]))


def _samples(inputs: Inputs, *suffixes: str) -> Working[list[Sample]]:
    if "table" in inputs:
        found = yield from samples.measurements(inputs, len(suffixes) or None)
        return [Sample.of(values, name) for name, values in found.items()]
    return [_typed_sample(inputs, suffix) for suffix in suffixes]


def _typed_sample(inputs: Inputs, suffix: str) -> Sample:
    n, mean, sd = (inputs[name + suffix] for name in ("n", "mean", "sd"))
    known = inputs.get(f"sigma{suffix}")
    if n < 2 and not known:
        raise InputError(f"n{suffix}", "A standard deviation needs a size of at least 2.")
    return Sample(n, float(mean), None if known else float(sd), f"sample {suffix}".strip())


def _one_mean(inputs: Inputs) -> Working[TestResult]:
    (sample,) = yield from _samples(inputs, "")
    sigma = float(inputs["sigma"]) if inputs["sigma"] else None
    return (yield from inference.one_mean(sample, _hypothesis(inputs), sigma))


def _two_means(inputs: Inputs) -> Working[TestResult]:
    if bool(inputs["sigma1"]) != bool(inputs["sigma2"]):
        raise InputError("sigma2" if inputs["sigma1"] else "sigma1", "Give both σs, or neither.")
    first, second = yield from _samples(inputs, "1", "2")
    sigmas = (float(inputs["sigma1"]), float(inputs["sigma2"])) if inputs["sigma1"] else None
    pooled = inputs["variances"] == "equal"
    return (yield from inference.two_means(first, second, _hypothesis(inputs), pooled, sigmas))


def _paired(inputs: Inputs) -> Working[TestResult]:
    if "table" not in inputs:
        differences = _typed_sample(inputs, "")
        return (yield from inference.one_mean(differences, _hypothesis(inputs), None, r"\mu_d"))
    (first, a), (second, b) = (yield from samples.complete_rows(inputs, 2)).items()
    return (yield from inference.paired(a, b, _hypothesis(inputs), (first, second)))


def _counts(inputs: Inputs, *suffixes: str) -> Working[list[tuple[int, int]]]:
    if "table" in inputs:
        return (yield from samples.outcomes(inputs, len(suffixes)))
    return [(inputs[f"successes{suffix}"], inputs[f"trials{suffix}"]) for suffix in suffixes]


def _one_proportion(inputs: Inputs) -> Working[TestResult]:
    (counts,) = yield from _counts(inputs, "")
    return (yield from inference.one_proportion(*counts, _hypothesis(inputs)))


def _two_proportions(inputs: Inputs) -> Working[TestResult]:
    first, second = yield from _counts(inputs, "1", "2")
    return (yield from inference.two_proportions(first, second, _hypothesis(inputs)))


def _anova(inputs: Inputs) -> Working[TestResult]:
    if "table" in inputs:
        groups = yield from _samples(inputs)
    else:
        count = len(inputs["means"])
        if not 2 <= count <= samples.MAX_GROUPS:
            raise InputError("means", f"Give from 2 to {samples.MAX_GROUPS} means.")
        for name in ("sds", "sizes"):
            if len(inputs[name]) != count:
                raise InputError(name, f"Give {count} values, one for each mean.")
        figures = enumerate(zip(inputs["sizes"], inputs["means"], inputs["sds"], strict=True), 1)
        groups = [Sample(int(n), float(m), float(sd), f"group {i}") for i, (n, m, sd) in figures]
    return (yield from inference.anova(groups, float(inputs["level"])))


def _goodness_of_fit(inputs: Inputs) -> Working[TestResult]:
    observed, shares = list(map(int, inputs["observed"])), inputs["expected"] or ()
    return inference.goodness_of_fit(
        observed, shares, (), inputs["estimated"], float(inputs["level"])
    )


def _independence(inputs: Inputs) -> Working[TestResult]:
    rows = parse_rows(inputs["observed"], "observed")
    if not all(count in _COUNT for row in rows for count in row):
        raise InputError("observed", f"Each count must be {_COUNT}.")
    return inference.independence(
        [list(map(int, row)) for row in rows], level=float(inputs["level"])
    )


_ALONE, _GROUPED = (partial(samples.measurement_fields, grouped=each) for each in (False, True))
KINDS = {
    "one-mean": Kind(
        "One mean (t or z)",
        _one_mean,
        _sample_fields("", "52", "25"),
        _ALONE,
        [_sigma(), _null("Mean"), _SIDES],
    ),
    "two-means": Kind(
        "Two means (t or z)",
        _two_means,
        [*_sample_fields("1", "52", "25"), *_sample_fields("2", "48", "30")],
        _GROUPED,
        [
            ChoiceField("variances", "The two variances", _VARIANCES, default="unequal"),
            _sigma("1"),
            _sigma("2"),
            _null("Difference"),
            _SIDES,
        ],
    ),
    "paired": Kind(
        "Paired differences (t)",
        _paired,
        _sample_fields("", "1.5", "12"),
        _ALONE,
        [_null("Mean difference"), _SIDES],
    ),
    "one-proportion": Kind(
        "One proportion",
        _one_proportion,
        _count_fields("", "60", "100"),
        partial(samples.outcome_fields, grouped=False),
        [_null("Proportion", "0.5"), _SIDES],
    ),
    "two-proportions": Kind(
        "Two proportions",
        _two_proportions,
        [*_count_fields("1", "60", "400"), *_count_fields("2", "38", "410")],
        partial(samples.outcome_fields, grouped=True),
        [_SIDES],
    ),
    "anova": Kind(
        "Several means (ANOVA)",
        _anova,
        [
            NumbersField("means", "Means", MEASUREMENT, default="21, 25, 24"),
            NumbersField("sds", "Standard deviations", _SPREAD, default="3, 3.5, 2.8"),
            NumbersField("sizes", "Sizes", _SIZE, default="10, 12, 9"),
        ],
        _GROUPED,
    ),
    "goodness-of-fit": Kind(
        "Goodness of fit (chi-square)",
        _goodness_of_fit,
        [
            NumbersField("observed", "Observed counts", _COUNT, default="8, 12, 9, 14, 6, 11"),
            NumbersField(
                "expected",
                "Expected shares",
                _SIGMA,
                optional=True,
                hint="Probabilities, or a ratio such as 9, 3, 3, 1. If empty, all are equal.",
            ),
            NumberField("estimated", "Parameters estimated", _COUNT, default="0"),
        ],
    ),
    "independence": Kind(
        "Independence (chi-square)",
        _independence,
        [TextField("observed", "Counts, a row to a line", 4, default="30 14 6\n18 20 12")],
    ),
}
