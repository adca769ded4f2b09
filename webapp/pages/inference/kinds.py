"""Each test, and the fields that it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mathcore.inference.decision import ALTERNATIVE
from mathcore.inference.samples import LARGEST, MEASUREMENT
from mathcore.params import Domain
from mathcore.worked import Calculation
from webapp.lessons.fields import (
    ChoiceField,
    Field,
    Inputs,
    NumberField,
    NumbersField,
    QuantityField,
    ShareField,
)
from webapp.lessons.fields.typed_data import CountsField, TwoWayField
from webapp.pages.inference import of_counts, of_means
from webapp.pages.inference.findings import Finding
from webapp.pages.inference.samples import SampleInput
from webapp.pages.inference.tallies import TallyInput

_SPREAD, _SIGMA = Domain(0, LARGEST), Domain(0, LARGEST, open_low=True)
_COUNT, _SIZE = Domain(0, 1e15, whole=True), Domain(1, 1e15, whole=True)
_SIDES = ChoiceField.of(ALTERNATIVE)
_VARIANCES = {"unequal": "May differ (Welch)", "equal": "Are equal (pooled)"}


@dataclass(frozen=True)
class Kind:
    title: str
    solve: Callable[[Inputs], Calculation[Finding]]
    figures: Sequence[Field]  # the summary figures
    data: SampleInput | TallyInput  # or else this
    settings: Sequence[Field] = ()


def _null(label: str) -> NumberField:
    return QuantityField("null", f"{label} under H₀", MEASUREMENT, default="0")


def _sigma(suffix: str = "") -> NumberField:
    hint = "Only if it is known; it then replaces the sample’s, for a z test." * (suffix != "1")
    return QuantityField(
        f"sigma{suffix}", f"Population σ{suffix}", _SIGMA, optional=True, hint=hint
    )


def _sample_fields(suffix: str, mean: str, n: str) -> list[Field]:
    of = f" {suffix}" if suffix else ""
    return [
        QuantityField(f"mean{suffix}", f"Mean{of}", MEASUREMENT, default=mean),
        QuantityField(f"sd{suffix}", f"Standard deviation{of}", _SPREAD, default="8"),
        NumberField(f"n{suffix}", f"Size{of}", _SIZE, default=n),
    ]


def _count_fields(suffix: str, successes: str, trials: str) -> list[Field]:
    of = f" {suffix}" if suffix else ""
    whole = NumberField(f"trials{suffix}", f"Trials{of}", _SIZE, default=trials)
    hits = ShareField(
        f"successes{suffix}", f"Successes{of}", _COUNT, default=successes, whole=whole
    )
    return [hits, whole]


KINDS = {
    "one-mean": Kind(
        "One mean (t or z)",
        of_means.one_mean,
        _sample_fields("", "52", "25"),
        of_means.ONE,
        [_sigma(), _null("Mean"), _SIDES],
    ),
    "two-means": Kind(
        "Two means (t or z)",
        of_means.two_means,
        [*_sample_fields("1", "52", "25"), *_sample_fields("2", "48", "30")],
        of_means.TWO,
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
        of_means.paired,
        _sample_fields("", "1.5", "12"),
        of_means.PAIRS,
        [_null("Mean difference"), _SIDES],
    ),
    "one-proportion": Kind(
        "One proportion",
        of_counts.proportions,
        _count_fields("", "60", "100"),
        of_counts.ONE,
        [NumberField("null", "Proportion under H₀", MEASUREMENT, default="0.5"), _SIDES],
    ),
    "two-proportions": Kind(
        "Two proportions",
        of_counts.proportions,
        [*_count_fields("1", "60", "400"), *_count_fields("2", "38", "410")],
        of_counts.TWO,
        [_SIDES],
    ),
    "anova": Kind(
        "Several means (ANOVA)",
        of_means.anova,
        [
            NumbersField("means", "Means", MEASUREMENT, default="21, 25, 24"),
            NumbersField("sds", "Standard deviations", _SPREAD, default="3, 3.5, 2.8"),
            NumbersField("sizes", "Sizes", _SIZE, default="10, 12, 9"),
        ],
        of_means.SEVERAL,
    ),
    "goodness-of-fit": Kind(
        "Goodness of fit (chi-square)",
        of_counts.goodness_of_fit,
        [CountsField("observed", "Observed counts", default="8, 12, 9, 14, 6, 11")],
        of_counts.ONE_WAY,
        [
            NumbersField(
                "expected",
                "Expected shares",
                _SIGMA,
                ratio=True,
                optional=True,
                hint="Probabilities, or a ratio such as 9, 3, 3, 1. If empty, all are equal.",
            ),
            NumberField("estimated", "Parameters estimated", _COUNT, default="0"),
        ],
    ),
    "independence": Kind(
        "Independence (chi-square)",
        of_counts.independence,
        [TwoWayField("observed", "Counts, a row to a line", default="30 14 6\n18 20 12")],
        of_counts.TWO_WAY,
    ),
}
