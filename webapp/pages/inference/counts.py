"""Tests of proportions and chi-square tests, from typed counts or from a table."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mathcore import inference
from mathcore.columns.counts import Counts, in_order_of
from mathcore.columns.outcomes import without_trials
from mathcore.columns.samples import pick_groups
from mathcore.errors import quoted
from mathcore.inference import Hypothesis
from mathcore.inference.samples import LARGEST, MEASUREMENT
from mathcore.params import Domain
from mathcore.wording import listed
from mathcore.worked import Calculation, Notice
from webapp.lessons.checkable import Checkable
from webapp.lessons.fields import Field, Inputs, NumberField, NumbersField, ShareField
from webapp.lessons.fields.typed_data import CountsField, TwoWayField
from webapp.lessons.lesson import Example
from webapp.pages.inference import findings
from webapp.pages.inference.count_input import CountData, CountInput
from webapp.pages.inference.findings import Finding
from webapp.pages.inference.page import SIDES, SIZE, HypothesisTest

_COUNT = Domain(0, 1e15, whole=True)


def _count_fields(suffix: str, successes: str, trials: str) -> list[Field]:
    of = f" {suffix}" if suffix else ""
    whole = NumberField(f"trials{suffix}", f"Trials{of}", SIZE, default=trials)
    hits = ShareField(
        f"successes{suffix}", f"Successes{of}", _COUNT, default=successes, whole=whole
    )
    return [hits, whole]


class ProportionTest(HypothesisTest):
    data: CountInput

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        found = None
        if "table" in inputs:
            found = yield from self.data.read(inputs)
            assert found.successes
            figures = found.successes.figures
            samples = dict(zip(found.counts.row_labels, figures, strict=True))
            if self.data.grouped:
                name, wanted = found.tally.group or "the table", inputs["groups"] or ()
                chosen = yield from pick_groups([*samples], name, 2, wanted)
                samples = {label: samples[label] for label in chosen}
            elif len(figures) > 1:
                yield Notice(f"The {len(figures):,} rows are added together, as one sample.")
                hits, trials = map(sum, zip(*figures, strict=True))
                samples = {"": (hits, trials)}
        else:
            suffixes = "12" if self.data.grouped else [""]
            samples = {
                f"sample {n}": (inputs[f"successes{n}"], inputs[f"trials{n}"]) for n in suffixes
            }
        hypothesis = Hypothesis(
            inputs.get("null", 0), inputs["alternative"], float(inputs["level"])
        )
        first, *others = samples.values()
        if others:
            result = yield from inference.two_proportions(first, others[0], hypothesis)
        else:
            result = yield from inference.one_proportion(*first, hypothesis)
        return findings.proportions(result, samples, hypothesis, found)


class OneProportion(ProportionTest):
    value, label, position = "one-proportion", "One proportion", 40
    title = "One-proportion z test"
    summary = "Test whether a share of successes differs from a stated value."
    synonyms = "confidence interval for a proportion, poll"
    checkable = {
        **HypothesisTest.checkable,
        "successes": Checkable("successes", unless_typed=True),
        "trials": Checkable("trials", unless_typed=True),
    }
    examples = (Example("60 heads in 100 tosses", {}),)
    figures = _count_fields("", "60", "100")
    data = CountInput("passed,count\nyes,60\nno,40", outcomes=True)
    settings = (NumberField("null", "Proportion under H₀", MEASUREMENT, default="0.5"), SIDES)


class TwoProportions(ProportionTest):
    value, label, position = "two-proportions", "Two proportions", 50
    title = "Two-proportion z test"
    summary = "Compare the shares of successes in two groups."
    synonyms = "A/B test, conversion rate"
    examples = (Example("An A/B test", {}),)
    figures = (*_count_fields("1", "60", "400"), *_count_fields("2", "38", "410"))
    data = CountInput("page,yes,no\nnew,60,340\nold,38,372", grouped=True, outcomes=True)
    settings = (SIDES,)


class GoodnessOfFit(HypothesisTest):
    value, label, position = "goodness-of-fit", "Goodness of fit (chi-square)", 70
    title = "Chi-square test of goodness of fit"
    summary = "Test whether counts follow the shares that a theory expects."
    synonyms = "goodness of fit"
    examples = (
        Example("Mendel’s peas", {"observed": "315, 108, 101, 32", "expected": "9, 3, 3, 1"}),
    )
    figures = (CountsField("observed", "Observed counts", default="8, 12, 9, 14, 6, 11"),)
    data: CountInput = CountInput("colour,count\nred,24\ngreen,15\nblue,21")
    settings = (
        NumbersField(
            "expected",
            "Expected shares",
            Domain(0, LARGEST, open_low=True),
            ratio=True,
            optional=True,
            hint="Probabilities, or a ratio such as 9, 3, 3, 1. If empty, all are equal.",
        ),
        NumberField("estimated", "Parameters estimated", _COUNT, default="0"),
    )

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        expected = inputs["expected"]
        if "table" in inputs:
            found = yield from self.data.read(inputs)
        else:
            observed = inputs["observed"]
            known = observed.labels or (
                expected.labels if expected and len(expected) == len(observed) else ()
            )
            labels = _or_numbered(known, "category", len(observed))
            found = CountData(Counts([list(map(int, observed))], [""], labels))
        (counts,), labels = found.counts.rows, found.counts.column_labels
        shares = found.shares or [Fraction(1)] * len(labels)
        if expected:
            shares = in_order_of(labels, expected, expected.labels, "expected")
            if found.tally.column and not expected.labels:
                order = listed([quoted(label) for label in labels], most=12)
                yield Notice(f"The expected shares go with the categories in this order: {order}.")
        settings = inputs["estimated"], float(inputs["level"])
        result = yield from inference.goodness_of_fit(counts, shares, labels, *settings)
        return findings.chi_square(result, found, shares)


class Independence(HypothesisTest):
    value, label, position = "independence", "Independence (chi-square)", 80
    title = "Chi-square test of independence"
    summary = "Test whether the rows and columns of a table of counts are related."
    synonyms = "test of association, homogeneity"
    examples = (Example("Two rows, three columns", {}),)
    figures = (TwoWayField("observed", "Counts, a row to a line", default="30 14 6\n18 20 12"),)
    data: CountInput = CountInput(
        "age,bus,car,bike\nunder 30,30,14,6\nolder,18,20,12", grouped=True
    )

    def solve(self, inputs: Inputs) -> Calculation[Finding]:
        if "table" in inputs:
            found = yield from self.data.read(inputs)
        else:
            typed = inputs["observed"]
            down = _or_numbered(typed.row_labels, "row", len(typed.rows))
            across = _or_numbered(typed.column_labels, "column", len(typed.rows[0]))
            found = CountData(Counts(typed.rows, down, across))
        if not found.tally.column:
            found = replace(found, counts=(yield from without_trials(found.counts)))
        counts, level = found.counts, float(inputs["level"])
        labels = counts.row_labels, counts.column_labels
        return findings.chi_square(
            (yield from inference.independence(counts.rows, *labels, level)), found
        )


def _or_numbered(labels: Sequence[str], noun: str, count: int) -> Sequence[str]:
    return labels or [f"{noun} {place + 1}" for place in range(count)]
