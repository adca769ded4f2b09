"""Tests of proportions and chi-square tests, from typed counts or from a table."""

from collections.abc import Iterator

from mathcore import inference
from mathcore.inference import TestResult
from mathcore.inference.samples import LARGEST
from mathcore.inference.variants import (
    Variant,
    of_counts,
    of_one_proportion,
    of_two_proportions,
    turned_round,
)
from mathcore.params import Domain
from mathcore.worked import Calculation
from webapp.lessons.checkable import DECISION, INDEPENDENCE, Checkable
from webapp.lessons.fields import Field, Inputs, NumberField, NumbersField, ShareField
from webapp.lessons.fields.typed_data import CountsField, TwoWayField
from webapp.lessons.lesson import Example
from webapp.pages.inference.count_input import CountData, CountInput, Proportions
from webapp.pages.inference.page import SIDES, SIZE, HypothesisTest

_COUNT, _SHARE = Domain(0, 1e15, whole=True), Domain(0, LARGEST, open_low=True)
_CLAIMED = Domain(0, 1, open_low=True, open_high=True)
_HINT = "Probabilities, or a ratio such as 9, 3, 3, 1. If empty, all are equal."


def _count_fields(suffix: str, successes: str, trials: str) -> list[Field]:
    of = f" {suffix}" if suffix else ""
    whole = NumberField(f"trials{suffix}", f"Trials{of}", SIZE, default=trials)
    key, label = f"successes{suffix}", f"Successes{of}"
    return [ShareField(key, label, _COUNT, default=successes, whole=whole), whole]


class OneProportion(HypothesisTest):
    value, label, position = "one-proportion", "One proportion", 40
    title = "One-proportion z test"
    summary = "Test whether a share of successes differs from a stated value."
    synonyms = (
        "one proportion, single proportion, proportion test, one-sample proportion, population "
        "proportion, sample proportion, confidence interval for a proportion, confidence interval "
        "for a percentage, margin of error, poll, voters, survey, Wilson interval, coin is fair, "
        "biased coin, majority, more than half, test a percentage"
    )
    checkable = {
        **HypothesisTest.checkable,
        "successes": Checkable("successes", unless_typed=True),
        "trials": Checkable("trials", unless_typed=True),
    }
    examples = (Example("60 heads in 100 tosses", {}),)
    figures = _count_fields("", "60", "100")
    data = CountInput("passed,count\nyes,60\nno,40", outcomes=True)
    settings = (NumberField("null", "Proportion under H₀", _CLAIMED, default="0.5"), SIDES)

    def test(self, found: Proportions, inputs: Inputs) -> Calculation[TestResult]:
        (sample,) = found.samples.values()
        return inference.one_proportion(*sample, found.hypothesis)

    def variants(self, result: TestResult, found: Proportions, inputs: Inputs) -> Iterator[Variant]:
        (sample,) = found.samples.values()
        return of_one_proportion(result, *sample, found.hypothesis)


class TwoProportions(HypothesisTest):
    checkable = {
        **HypothesisTest.checkable,
        "estimate": Checkable("estimate", symbols=["difference"]),
    }
    value, label, position = "two-proportions", "Two proportions", 50
    title = "Two-proportion z test"
    summary = "Compare the shares of successes in two groups."
    synonyms = (
        "A/B test, split test, conversion rate, two proportions, two-sample proportion, "
        "difference of proportions, compare proportions, compare percentages, two percentages, "
        "two rates, AB test, landing page, click-through, compare rates, success rates, infection "
        "rates, vaccine"
    )
    examples = (
        Example("An A/B test", {}),
        Example(
            "Women and men on the Titanic",
            {
                "table": "titanic",
                "column": "survived",
                "group": "sex",
                "count": "people",
                "success": "Yes",
            },
        ),
    )
    figures = (*_count_fields("1", "60", "400"), *_count_fields("2", "38", "410"))
    data = CountInput("page,yes,no\nnew,60,340\nold,38,372", grouped=True, outcomes=True)
    settings = (SIDES,)
    error_fields = {"first": "successes1", "second": "successes2"}

    def test(self, found: Proportions, inputs: Inputs) -> Calculation[TestResult]:
        first, second = found.samples.values()
        return inference.two_proportions(first, second, found.hypothesis)

    def variants(self, result: TestResult, found: Proportions, inputs: Inputs) -> Iterator[Variant]:
        first, second = found.samples.values()
        yield from of_two_proportions(result, first, second, found.hypothesis)
        yield from turned_round(result, found.hypothesis)


class GoodnessOfFit(HypothesisTest):
    value, label, position = "goodness-of-fit", "Goodness of fit (chi-square)", 70
    title = "Chi-square test of goodness of fit"
    summary = "Test whether counts follow the shares that a theory expects."
    synonyms = (
        "goodness of fit, GOF, chi-square test, observed and expected, expected frequencies, die "
        "is fair, loaded die, Mendel, expected ratio, equally distributed, evenly distributed"
    )
    one_more = " Remember to take 1 from the number of categories."
    examples = (
        Example("Mendel’s peas", {"observed": "315, 108, 101, 32", "expected": "9, 3, 3, 1"}),
    )
    figures = (CountsField("observed", "Observed counts", default="8, 12, 9, 14, 6, 11"),)
    data = CountInput("colour,count\nred,24\ngreen,15\nblue,21")
    settings = (
        NumbersField("expected", "Expected shares", _SHARE, ratio=True, optional=True, hint=_HINT),
        NumberField("estimated", "Parameters estimated", _COUNT, default="0"),
    )

    def test(self, found: CountData, inputs: Inputs) -> Calculation[TestResult]:
        (counts,), _, labels = found.counts
        settings = inputs["estimated"], float(inputs["level"])
        return inference.goodness_of_fit(counts, found.shares, labels, *settings)

    def variants(self, result: TestResult, found: CountData, inputs: Inputs) -> Iterator[Variant]:
        return of_counts(result, found.counts.rows, list(map(float, found.shares)))


class Independence(HypothesisTest):
    outcomes = [DECISION, INDEPENDENCE]
    value, label, position = "independence", "Independence (chi-square)", 80
    title = "Chi-square test of independence"
    summary = "Test whether the rows and columns of a table of counts are related."
    synonyms = (
        "chi-square test, test of independence, test of association, homogeneity, contingency "
        "table, categorical variables, expected counts, related, associated, relationship, "
        "gender, preference, Pearson’s chi-square"
    )
    examples = (
        Example("Two rows, three columns", {}),
        Example(
            "Class on the Titanic",
            {"table": "titanic", "column": "class", "group": "survived", "count": "people"},
        ),
    )
    figures = (TwoWayField("observed", "Counts, a row to a line", default="30 14 6\n18 20 12"),)
    data = CountInput("age,bus,car,bike\nunder 30,30,14,6\nolder,18,20,12", grouped=True)

    def test(self, found: CountData, inputs: Inputs) -> Calculation[TestResult]:
        return inference.independence(*found.counts, float(inputs["level"]))

    def variants(self, result: TestResult, found: CountData, inputs: Inputs) -> Iterator[Variant]:
        return of_counts(result, found.counts.rows)
