"""Tests of means: t, z and one-way ANOVA."""

import re
from collections.abc import Iterator
from fractions import Fraction

from mathcore import AmbiguityError, InputError, inference
from mathcore.answer_check import Slip
from mathcore.columns.counts import in_order_of
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.errors import quoted
from mathcore.formatting.numbers import input_text
from mathcore.inference import Hypothesis, Sample
from mathcore.inference.samples import LARGEST, MEASUREMENT
from mathcore.inference.slips import t_slips
from mathcore.params import Domain
from mathcore.worked import Calculation, Notice
from webapp.lessons.fields import (
    ChoiceField,
    Field,
    Inputs,
    NumberField,
    NumbersField,
    Quantity,
    QuantityField,
)
from webapp.lessons.lesson import Example
from webapp.pages.inference import findings
from webapp.pages.inference.findings import Finding
from webapp.pages.inference.page import SIDES, SIZE, HypothesisTest
from webapp.pages.inference.sample_input import SampleData, SampleInput

# Made up, as are the other data that the tests open with.
_BEFORE_AND_AFTER = "before,after\n72,68\n80,77\n65,66\n90,83\n78,74\n84,84\n69,64\n75,71"
_YIELDS = "none,compost,manure\n20,25,23\n22,27,26\n19,24,22\n23,28,25\n21,23,27\n18,26,24"
_SPREAD, _SIGMA = Domain(0, LARGEST), Domain(0, LARGEST, open_low=True)
_VARIANCES = {"unequal": "May differ (Welch)", "equal": "Are equal (pooled)"}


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
        NumberField(f"n{suffix}", f"Size{of}", SIZE, default=n),
    ]


class OneSampleTest(HypothesisTest):
    """Of one sample's mean, whether of measurements or of differences."""

    checkable = {**HypothesisTest.checkable, "sizes": "sample size", "means": "mean"}

    def slips(self, key: str, finding: Finding, inputs: Inputs) -> Iterator[Slip]:
        yield from super().slips(key, finding, inputs)
        result = finding.result
        if result.area and result.symbol == "t" and key == "statistic":
            yield from t_slips(result.statistic or 0, result.area.distribution.parameters["df"])


class OneMean(OneSampleTest):
    value, label, position = "one-mean", "One mean (t or z)", 10
    title = "One-sample t or z test"
    summary = "Test whether a mean differs from a stated value."
    synonyms = "one-sample t test, one-sample z test, confidence interval for a mean"
    examples = (
        Example("Are the bags light?", {"mean": "496", "sd": "9", "n": "25", "null": "500"}),
    )
    figures = _sample_fields("", "52", "25")
    data: SampleInput = SampleInput(1, "gain\n1.2\n-0.4\n2.1\n0.8\n1.5\n0.3")
    settings = (_sigma(), _null("Mean"), SIDES)

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        found = yield from (self.data.read(inputs) if "table" in inputs else _typed(inputs, ""))
        hypothesis, sigma = _hypothesis(inputs, found), _on_scale(inputs["sigma"], found)
        result = yield from inference.one_mean(found.samples[0], hypothesis, sigma)
        return findings.one_mean(result, found, hypothesis)


class TwoMeans(HypothesisTest):
    value, label, position = "two-means", "Two means (t or z)", 20
    title = "Two-sample t or z test"
    summary = "Compare the means of two separate groups."
    synonyms = "two-sample t test, Welch, pooled t test, unpaired t test, independent samples"
    examples = (Example("Two classes", {}),)
    figures = (*_sample_fields("1", "52", "25"), *_sample_fields("2", "48", "30"))
    data: SampleInput = SampleInput(2, "old: 52, 47, 58, 49, 55\nnew: 56, 61, 54, 63, 59, 60")
    settings = (
        ChoiceField("variances", "The two variances", _VARIANCES, default="unequal"),
        _sigma("1"),
        _sigma("2"),
        _null("Difference"),
        SIDES,
    )

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        if bool(inputs["sigma1"]) != bool(inputs["sigma2"]):
            raise InputError(
                "sigma2" if inputs["sigma1"] else "sigma1", "Give both σs, or neither."
            )
        found = yield from (
            self.data.read(inputs) if "table" in inputs else _typed(inputs, "1", "2")
        )
        (first, second), hypothesis = found.samples, _hypothesis(inputs, found)
        one, two = (_on_scale(inputs[key], found) for key in ("sigma1", "sigma2"))
        pooled, sigmas = inputs["variances"] == "equal", (one, two) if one and two else None
        result = yield from inference.two_means(first, second, hypothesis, pooled, sigmas)
        return findings.two_means(result, found, hypothesis, paired=False)


class Paired(OneSampleTest):
    value, label, position = "paired", "Paired differences (t)", 30
    title = "Paired t test"
    summary = "Compare two measurements of the same subjects, by their differences."
    synonyms = "paired, matched pairs, before and after, dependent samples"
    examples = (Example("Before and after", {"data": _BEFORE_AND_AFTER}),)
    figures = _sample_fields("", "1.5", "12")
    data: SampleInput = SampleInput(2, _BEFORE_AND_AFTER, paired=True)
    settings = (_null("Mean difference"), SIDES)

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        found = yield from (self.data.read(inputs) if "table" in inputs else _typed(inputs, ""))
        hypothesis = _hypothesis(inputs, found)
        if not found.values:
            result = yield from inference.one_mean(found.samples[0], hypothesis, None, r"\mu_d")
            return findings.one_mean(result, found, hypothesis, "mean difference")
        (first, second), names = found.values, [each.name for each in found.samples]
        result = yield from inference.paired(first, second, hypothesis, names)
        return findings.two_means(result, found, hypothesis, paired=True)


class Anova(HypothesisTest):
    value, label, position = "anova", "Several means (ANOVA)", 60
    title = "One-way ANOVA"
    summary = "Compare the means of several groups at once."
    synonyms = "ANOVA, analysis of variance, F test"
    examples = (Example("Three fertilisers", {"data": _YIELDS}),)
    figures = (
        NumbersField("means", "Means", MEASUREMENT, default="21, 25, 24"),
        NumbersField("sds", "Standard deviations", _SPREAD, default="3, 3.5, 2.8"),
        NumbersField("sizes", "Sizes", SIZE, default="10, 12, 9"),
    )
    data: SampleInput = SampleInput(None, _YIELDS)

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        found = (yield from self.data.read(inputs)) if "table" in inputs else _typed_lists(inputs)
        return findings.anova(
            (yield from inference.anova(found.samples, float(inputs["level"]))), found
        )


def _hypothesis(inputs: Inputs, found: SampleData) -> Hypothesis:
    null = _on_scale(inputs["null"], found) or 0
    return Hypothesis(null, inputs["alternative"], float(inputs["level"]))


def _on_scale(quantity: Quantity | None, found: SampleData) -> Fraction | None:
    """50% is 50 beside percentages and 0.5 beside shares. Beside other numbers it is in doubt."""
    if quantity is None:
        return None
    if found.unit.startswith("/") and quantity.text.replace(" ", "").endswith(found.unit):
        return quantity.beside() * int(found.unit[1:])  # 12/20 beside marks out of 20
    are_shares = all(abs(each.mean) <= 1 for each in found.samples)
    if found.unit or not found.values or not quantity.is_percentage or are_shares:
        return quantity.beside(found.unit)
    share, percent = quantity.beside(), quantity.beside("%")
    if any(re.search(r"(?i)%|per ?cent|pct", name) for name in found.layout.columns):
        return percent
    texts = {text: text for text in map(input_text, (percent, share))}
    question = (
        f"The data have no % sign. Is {quoted(quantity.text)} {' or '.join(texts)} on their scale?"
    )
    raise AmbiguityError.respelling(quantity.source.name, question, texts)


def _typed(inputs: Inputs, *suffixes: str) -> Calculation[SampleData]:
    figures = [each for each in inputs.values() if isinstance(each, Quantity)]
    bare = [each.beside() for each in figures if not each.is_percentage]
    # 52% with a standard deviation of 8 is 52, but with one of 0.08 it is 0.52.
    unit = "%" if len(bare) < len(figures) and any(abs(each) > 1 for each in bare) else ""
    if unit:
        yield Notice("Some figures have a % sign, so all are read in percent: 50% is 50.")
    samples = []
    for suffix in suffixes:
        n, known = inputs[f"n{suffix}"], inputs.get(f"sigma{suffix}")
        if n < 2 and not known:
            raise InputError(f"n{suffix}", "A standard deviation needs a size of at least 2.")
        mean, sd = (inputs[name + suffix].beside(unit) for name in ("mean", "sd"))
        samples.append(Sample(n, mean, None if known else sd, f"sample {suffix}".strip()))
    return SampleData(samples, unit=unit)


def _typed_lists(inputs: Inputs) -> SampleData:
    lists = [inputs[name] for name in ("sizes", "means", "sds")]
    count = len(inputs["means"])
    if not 2 <= count <= MAX_GROUPS:
        raise InputError("means", f"Give from 2 to {MAX_GROUPS} means.")
    numbered = [f"group {place + 1}" for place in range(count)]
    names = next((each.labels for each in (inputs["means"], *lists) if each.labels), numbered)
    sizes, means, sds = (
        in_order_of(names, each, each.labels, key)
        for key, each in zip(("sizes", "means", "sds"), lists, strict=True)
    )
    figures = zip(map(int, sizes), means, sds, names, strict=True)
    return SampleData([Sample(*each) for each in figures])
