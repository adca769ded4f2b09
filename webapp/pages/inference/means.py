"""Tests of means: t, z and one-way ANOVA."""

from collections.abc import Iterator

from mathcore import InputError, inference
from mathcore.answer_check import Alternative
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.events.slips import N_FOR_DF
from mathcore.inference import TestResult
from mathcore.inference.means import MEAN_DIFFERENCE
from mathcore.inference.samples import LARGEST, MEASUREMENT
from mathcore.inference.slips import t_slips
from mathcore.inference.variants import Variant, of_pairs, of_two_means, turned_round
from mathcore.params import Domain
from mathcore.worked import Calculation
from webapp.lessons.fields import ChoiceField, Inputs, NumberField, NumbersField, QuantityField
from webapp.lessons.lesson import Example
from webapp.pages.inference.conclusions import Conclusion
from webapp.pages.inference.page import SIDES, SIZE, HypothesisTest
from webapp.pages.inference.sample_input import SampleData, SampleInput

# Made up, as are the other data that the tests open with.
_BEFORE_AND_AFTER = "before,after\n72,68\n80,77\n65,66\n90,83\n78,74\n84,84\n69,64\n75,71"
_YIELDS = "none,compost,manure\n20,25,23\n22,27,26\n19,24,22\n23,28,25\n21,23,27\n18,26,24"
_SPREAD, _SIGMA = Domain(0, LARGEST), Domain(0, LARGEST, open_low=True)
_POOLING = {"unequal": "May differ (Welch)", "equal": "Are equal (pooled)"}
_VARIANCES = ChoiceField("variances", "The two variances", _POOLING, default="unequal")


def _null(label: str) -> NumberField:
    return QuantityField("null", f"{label} under H₀", MEASUREMENT, default="0")


def _sigma(n: str = "") -> NumberField:
    hint = "Only if it is known; it then replaces the sample’s, for a z test." * (n != "1")
    return QuantityField(f"sigma{n}", f"Population σ{n}", _SIGMA, optional=True, hint=hint)


def _sample_fields(suffix: str, mean: str, n: str, of: str = "") -> list[NumberField]:
    of = f" {suffix}{of}".rstrip()
    return [
        QuantityField(f"mean{suffix}", f"Mean{of}", MEASUREMENT, default=mean),
        QuantityField(f"sd{suffix}", f"Standard deviation{of}", _SPREAD, default="8"),
        NumberField(f"n{suffix}", f"Size{of}", SIZE, default=n),
    ]


class OneSampleTest(HypothesisTest):
    """Of one sample's mean, whether of measurements or of differences."""

    checkable = {**HypothesisTest.checkable, "sizes": "sample size", "means": "mean"}
    one_more = N_FOR_DF

    def slips(self, key: str, conclusion: Conclusion, inputs: Inputs) -> Iterator[Alternative]:
        yield from super().slips(key, conclusion, inputs)
        if (result := conclusion.result).statistic and result.symbol == "t" and key == "statistic":
            yield from t_slips(result.statistic, result.degrees["df"])


class OneMean(OneSampleTest):
    value, label, position = "one-mean", "One mean (t or z)", 10
    title = "One-sample t or z test"
    summary = "Test whether a mean differs from a stated value."
    synonyms = (
        "one-sample t test, one-sample z test, single sample, one mean, test a mean, population "
        "mean, confidence interval, confidence interval for a mean, t interval, z interval, "
        "margin of error, t statistic, claimed mean, test the claim, t test, z test, null "
        "hypothesis mean, claims, mean differs, average is different, unknown standard deviation, "
        "known standard deviation, interval for a mean, estimate a mean"
    )
    examples = (
        Example("Are the bags light?", {"mean": "496", "sd": "9", "n": "25", "null": "500"}),
    )
    figures = _sample_fields("", "52", "25")
    data = SampleInput(1, "gain\n1.2\n-0.4\n2.1\n0.8\n1.5\n0.3")
    settings = (_sigma(), _null("Mean"), SIDES)

    def test(self, found: SampleData, inputs: Inputs) -> Calculation[TestResult]:
        return inference.one_mean(
            found.samples[0], found.hypothesis, found.on_scale(inputs["sigma"])
        )


class TwoMeans(HypothesisTest):
    value, label, position = "two-means", "Two means (t or z)", 20
    title = "Two-sample t or z test"
    summary = "Compare the means of two separate groups."
    synonyms = (
        "two-sample t test, two-sample z test, two samples, Welch, pooled t test, pooled "
        "variance, unpaired, independent t test, independent samples, two means, difference of "
        "means, compare means, compare two groups, two groups, compare averages, unequal "
        "variances, treatment and control, t test, men and women, boys and girls, difference "
        "between averages, significant difference, placebo, control group, confidence interval "
        "for a difference of means"
    )
    examples = (
        Example("Two classes", {}),
        Example("Pooled variances", {"variances": "equal"}),
        Example(
            "Male and female penguins",
            {"table": "penguins", "columns": "body_mass_g", "group": "sex"},
        ),
    )
    figures = (*_sample_fields("1", "52", "25"), *_sample_fields("2", "48", "30"))
    data = SampleInput(2, "old: 52, 47, 58, 49, 55\nnew: 56, 61, 54, 63, 59, 60")
    settings = (_VARIANCES, _sigma("1"), _sigma("2"), _null("Difference"), SIDES)

    def test(self, found: SampleData, inputs: Inputs) -> Calculation[TestResult]:
        if len(lacking := [key for key in ("sigma1", "sigma2") if not inputs[key]]) == 1:
            raise InputError(lacking[0], "Give both σs, or neither.")
        sigmas = [*filter(None, (found.on_scale(inputs[key]) for key in ("sigma1", "sigma2")))]
        (first, second), pooled = found.samples, inputs["variances"] == "equal"
        return inference.two_means(first, second, found.hypothesis, pooled, sigmas)

    def variants(self, result: TestResult, found: SampleData, inputs: Inputs) -> Iterator[Variant]:
        (first, second), pooled = found.samples, inputs["variances"] == "equal"
        yield from of_two_means(result, first, second, found.hypothesis, pooled)
        yield from turned_round(result, found.hypothesis)


class Paired(OneSampleTest):
    value, label, position = "paired", "Paired differences (t)", 30
    title = "Paired t test"
    summary = "Compare two measurements of the same subjects, by their differences."
    synonyms = (
        "paired, matched pairs, before and after, dependent samples, dependent t test, pre and "
        "post, pretest, same subjects, mean of the differences, tested twice, measured twice, "
        "same people, same students, within subjects, twins"
    )
    examples = (Example("Before and after", {"data": _BEFORE_AND_AFTER}),)
    figures = _sample_fields("", "1.5", "12", "(differences)")
    data = SampleInput(2, _BEFORE_AND_AFTER, paired=True)
    settings = (_null("Mean difference"), SIDES)

    def test(self, found: SampleData, inputs: Inputs) -> Calculation[TestResult]:
        if not found.values:
            return inference.one_mean(found.samples[0], found.hypothesis, parameter=MEAN_DIFFERENCE)
        (first, second), names = found.values, [each.name for each in found.samples]
        return inference.paired(first, second, found.hypothesis, names, found.counts.get(names[0]))

    def variants(self, result: TestResult, found: SampleData, inputs: Inputs) -> Iterator[Variant]:
        if found.values:
            first, second = found.samples
            yield from of_pairs(first, second, found.hypothesis)
            yield from turned_round(result, found.hypothesis)


class Anova(HypothesisTest):
    value, label, position = "anova", "Several means (ANOVA)", 60
    title = "One-way ANOVA"
    summary = "Compare the means of several groups at once."
    synonyms = (
        "ANOVA, analysis of variance, F test, F statistic, three groups, four groups, three "
        "means, several means, several groups, multiple groups, more than two groups, between and "
        "within groups, ANOVA table, sum of squares between, mean square"
    )
    examples = (
        Example("Three fertilisers", {"data": _YIELDS}),
        Example(
            "Three species of penguin",
            {"table": "penguins", "columns": "flipper_length_mm", "group": "species"},
        ),
    )
    figures = (
        NumbersField("means", "Means", MEASUREMENT, default="21, 25, 24", most=MAX_GROUPS),
        NumbersField("sds", "Standard deviations", _SPREAD, default="3, 3.5, 2.8", most=MAX_GROUPS),
        NumbersField("sizes", "Sizes", SIZE, default="10, 12, 9", most=MAX_GROUPS),
    )
    data = SampleInput(None, _YIELDS)

    def test(self, found: SampleData, inputs: Inputs) -> Calculation[TestResult]:
        return inference.anova(found.samples, found.hypothesis.level)
