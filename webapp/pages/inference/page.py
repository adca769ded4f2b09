"""The menu of tests, and what they share: the form, and the statistic under H₀."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from mathcore import InputError
from mathcore.answer_check import Alternative
from mathcore.columns.sample_layouts import SampleLayout
from mathcore.equivalence.intervals import margin_of
from mathcore.events import Region, read_event
from mathcore.inference import TestResult
from mathcore.inference.decision import ALTERNATIVE, LEVEL
from mathcore.inference.slips import alternatives, as_two_sided
from mathcore.inference.variants import Variant
from mathcore.params import Domain
from mathcore.worked import Calculation, Formula, TailArea, Value, answer_of
from webapp.charts import Chart, Colour
from webapp.charts.density import Shade, density_chart, off_chart, tail_chart
from webapp.lessons.blocks import Answer, Block, Prose, Steps
from webapp.lessons.checkable import DECISION, Checkable, Entries, Interval
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import attributes
from webapp.lessons.menu import Choice, Menu
from webapp.lessons.onward import describing, go_on
from webapp.pages.inference.conclusions import Conclusion, conclude
from webapp.pages.inference.count_input import CountInput
from webapp.pages.inference.sample_input import SampleInput

SIDES = ChoiceField.of(ALTERNATIVE)
SIZE = Domain(1, 1e15, whole=True)
_MARGIN = Checkable("margin of error", symbols=("ME", "MOE", "E"), in_menu=False)
_SOURCES = {"summary": "Summary figures", "data": "Data, typed or in a table"}


class HypothesisTests(Menu):
    slug = "hypothesis-tests"
    title = "Hypothesis tests"
    summary = "z, t, proportions, ANOVA and chi-square, with their intervals."
    intro = (
        "Could chance alone have given these data? A test boils them down to one statistic, and "
        "asks how rare so extreme a value would be if nothing were going on. Start from raw data, "
        "or from the summary figures that a textbook question gives."
    )
    topic = Topic.INFERENCE
    position = 30
    synonyms = (
        "t test, z test, p-value, significance, significance test, significance level, confidence "
        "interval, null hypothesis, alternative hypothesis, test statistic, one-tailed, "
        "two-tailed, reject the null, rejection region, statistical inference, left-tailed, "
        "right-tailed, alpha"
    )
    courses = {Course.PROBABILITY: 70}
    field = ChoiceField("test", "Test", default="one-mean", shared=["level"])


class HypothesisTest(Choice[Conclusion]):
    """A test says what `data` it takes, and how to `test` them."""

    menu = HypothesisTests
    checkable: Mapping[str, str | Checkable] = {
        "p": "p-value",
        "statistic": "statistic",
        "estimate": "estimate",
        "df": "degrees of freedom",
        "df1": "first degrees of freedom",
        "df2": "second degrees of freedom",
        "interval": Interval("confidence interval", has_slips=True),
        "critical": Entries("critical value", any_order=True),
    }
    outcomes = [DECISION]
    data: SampleInput | CountInput
    figures: Sequence[Field] = ()  # which `data` reads in place of a table, if any will do
    settings: Sequence[Field] = ()
    # The field that shows an error, where the library's parameter has another name.
    error_fields: Mapping[str, str] = {
        **dict.fromkeys(("sample", "samples", "first", "second"), "data"),
        "shares": "expected",
        "counts": "observed",
    }
    one_more = ""  # why a reader may count one degree of freedom too many

    def form(self, query: Query) -> Sequence[Group]:
        default = "data" if {"table", "data"} & query.keys() else "summary"
        source = ChoiceField("source", "From", _SOURCES, reshapes=True, default=default)
        question = Group("The question", [*self.settings, NumberField.of(LEVEL)])
        if self.figures and source.text(query) != "data":
            return Group("", [source]), Group("The figures", self.figures), question
        table = Group("", self.data.fields(query))
        return (Group("", [source]), table, question) if self.figures else (table, question)

    @abstractmethod
    def test(self, found: Any, inputs: Inputs) -> Calculation[TestResult]:
        """The `mathcore` calculation for what `data` has read."""

    def solve(self, inputs: Inputs) -> Calculation[Conclusion]:
        found = yield from self.data.read(inputs)
        try:
            return conclude((yield from self.test(found, inputs)), found)._replace(found=found)
        except InputError as error:
            raise InputError(
                self.error_fields.get(error.field, error.field), error.message
            ) from None

    def answer(self, conclusion: Conclusion) -> Mapping[str, Value]:
        result = conclusion.result
        names = "statistic", "p", "critical", "rejected", "estimate", "interval"
        return {**attributes(result, *names), **result.degrees, **conclusion.facts}

    def more_checkable(
        self, conclusion: Conclusion, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        ends = conclusion.result.interval
        # An interval for a proportion has several forms, with different margins.
        if (
            not ends
            or isinstance(self.data, CountInput)
            or inputs.get("alternative") != "two-sided"
        ):
            return {}
        return {"margin": (_MARGIN, margin_of(*ends))}

    def slips(self, key: str, conclusion: Conclusion, inputs: Inputs) -> Iterable[Alternative]:
        def ways(result: TestResult, found: Any) -> Iterator[Alternative]:
            variants = self.variants(result, found, inputs)
            hypothesis = getattr(found, "hypothesis", None)
            return alternatives(key, result, variants, hypothesis, self.one_more)

        if key == "margin":
            return
        found: Any = conclusion.found
        yield from ways(conclusion.result, found)
        if key.startswith("interval:") and found.hypothesis.alternative != "two-sided":
            found = found._replace(hypothesis=replace(found.hypothesis, alternative="two-sided"))
            both = answer_of(self.test(found, inputs))
            yield from as_two_sided(key, both, ways(both, found))

    def variants(self, result: TestResult, found: Any, inputs: Inputs) -> Iterable[Variant]:
        """The test as other books work it, or with a common slip."""
        return ()

    def show(self, conclusion: Conclusion, inputs: Inputs, query: Query) -> Iterator[Block]:
        result, text, claim, values, _, estimate, _ = conclusion
        if result.area:
            decision = "rejected" if result.rejected else "not rejected"
            text += f" H₀ says that {claim}. At the $alpha% level, H₀ is {decision}."
        else:
            text += " These data give no statistic; the working says why."
        if result.interval:
            text += f" {estimate} is $estimate, with $level% confidence interval $from to $to."
            values = values | dict(zip(("from", "to"), result.interval, strict=True))
        level, latex = 100 * inputs["level"], rf"{result.symbol} = $statistic \qquad p = $p"
        meaning = Prose(text, **values, alpha=100 - level, level=level, estimate=result.estimate)
        yield Answer([Formula(latex, statistic=result.statistic, p=result.p)], meaning)
        if result.area:
            yield from _charts(result, result.area, inputs.get("alternative") == "less")
        yield from _onward(conclusion.found, inputs)
        yield Steps()


def _onward(found: Any, inputs: Inputs) -> Iterator[Block]:
    layout = found.layout
    if isinstance(layout, SampleLayout):
        if not layout.is_summary and len(layout.frequencies) < 2:
            link = describing(layout.columns, layout.group)
            yield from go_on(inputs, link, count="".join(layout.frequencies))
    elif layout.column and inputs["table"].column(layout.column).kind != "date":
        yield from go_on(inputs, describing([layout.column], layout.group), count=layout.count)


def _charts(result: TestResult, area: TailArea, lower: bool) -> Iterator[Chart]:
    sides = "<>" if len(result.critical) == 2 else "<" if lower else ">"
    rejecting = Region.union(map(Region.where, sides, result.critical))
    extreme = Shade(read_event(area.event).region, "As extreme or more")
    critical, at = Shade(rejecting, "Critical region", Colour.PINK), [result.statistic or 0]
    views = ("p-value", "The p-value", extreme), ("critical", "Where H₀ is rejected", critical)
    for name, title, shade in views:
        chart = density_chart(area.distribution, [shade], at, points_label="Your statistic")
        yield replace(chart, name=name, title=title, x_label="The statistic, under H₀")
    if off_chart(chart, [critical], at) and (tail := tail_chart(area.distribution, [extreme])):
        yield tail
