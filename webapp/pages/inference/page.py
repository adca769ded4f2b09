"""The menu of tests, and what they share: the form, and the statistic under H₀."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from mathcore.answer_check import Slip
from mathcore.events import Region, read_event
from mathcore.inference import TestResult
from mathcore.inference.decision import ALTERNATIVE, LEVEL
from mathcore.inference.slips import p_value_slips
from mathcore.params import Domain
from mathcore.worked import Formula, TailArea, Value
from webapp.charts import Chart, Colour
from webapp.charts.density import Shade, density_chart, off_chart, tail_chart
from webapp.lessons.blocks import Answer, Block, Prose, Steps
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lessons.menu import Choice, Menu
from webapp.pages.inference.count_input import CountInput
from webapp.pages.inference.findings import Finding
from webapp.pages.inference.sample_input import SampleInput

SIDES = ChoiceField.of(ALTERNATIVE)
SIZE = Domain(1, 1e15, whole=True)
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
    topic = Topic.PROBABILITY
    position = 30
    synonyms = "t test, z test, p-value, significance, confidence interval, chi-square test"
    courses = {Course.PROBABILITY: 70}
    field = ChoiceField("test", "Test", default="one-mean")


class HypothesisTest(Choice[Finding]):
    menu = HypothesisTests
    checkable: Mapping[str, str | Checkable] = {
        "p": "p-value",
        "statistic": "statistic",
        "estimate": "estimate",
        "df": "degrees of freedom",
        "df1": "first degrees of freedom",
        "df2": "second degrees of freedom",
    }
    figures: Sequence[Field]  # the summary figures
    data: SampleInput | CountInput  # or else this
    settings: Sequence[Field] = ()

    def form(self, query: Query) -> Sequence[Group]:
        default = "data" if {"table", "data"} & query.keys() else "summary"
        source = ChoiceField("source", "From", _SOURCES, reshapes=True, default=default)
        given = Group("The figures", self.figures)
        if source.text(query) == "data":
            given = Group("", self.data.fields(query))
        question = Group("The question", [*self.settings, NumberField.of(LEVEL)])
        return Group("", [source]), given, question

    def answer(self, finding: Finding) -> Mapping[str, Value]:
        result = finding.result
        null = result.area.distribution.parameters if result.area else {}
        names = ("statistic", "p", "critical", "rejected", "estimate", "interval")
        degrees = {name: value for name, value in null.items() if name.startswith("df")}
        return {name: getattr(result, name) for name in names} | degrees | dict(finding.facts)

    def slips(self, key: str, finding: Finding, inputs: Inputs) -> Iterator[Slip]:
        if finding.result.area and key == "p":
            yield from p_value_slips(finding.result.area)

    def show(self, finding: Finding, inputs: Inputs, query: Query) -> Iterator[Block]:
        result = finding.result
        latex = rf"{result.symbol} = $statistic \qquad p = $p"
        headline = Formula(latex, statistic=result.statistic, p=result.p)
        yield Answer([headline], _meaning(finding, inputs["level"]))
        if result.area:
            yield from _charts(result, result.area, inputs.get("alternative") == "less")
        yield Steps()


def _meaning(finding: Finding, level: Fraction) -> Prose:
    """What was found, then the decision."""
    result, values = finding.result, dict(finding.values)
    if not result.area:
        return Prose(
            f"{finding.text} These data give no statistic; the working says why.", **values
        )
    decision = "rejected" if result.rejected else "not rejected"
    text = f"{finding.text} H₀ says that {finding.claim}. At the $alpha% level, H₀ is {decision}."
    values |= {"alpha": 100 * (1 - level), "level": 100 * level, "estimate": result.estimate}
    if result.interval:
        text += f" {finding.estimate} is $estimate, with $level% confidence interval $from to $to."
        values |= dict(zip(("from", "to"), result.interval, strict=True))
    return Prose(text, **values)


def _charts(result: TestResult, area: TailArea, lower: bool) -> Iterator[Chart]:
    sides = "<>" if len(result.critical) == 2 else "<" if lower else ">"
    rejecting = Region.union(map(Region.where, sides, result.critical))
    views = (
        ("p-value", "The p-value", Shade(read_event(area.event).region, "As extreme or more")),
        ("critical", "Where H₀ is rejected", Shade(rejecting, "Critical region", Colour.PINK)),
    )
    at, words = [result.statistic or 0], "The statistic, under H₀"
    for name, title, shade in views:
        chart = density_chart(area.distribution, [shade], at, points_label="Your statistic")
        yield replace(chart, name=name, title=title, x_label=words)
        if name == "critical" and off_chart(chart, [shade], at):
            yield from filter(None, [tail_chart(area.distribution, [views[0][2]])])
