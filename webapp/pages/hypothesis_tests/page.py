"""The page: choose a test, give data or figures, and see the statistic on its null distribution."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.diagnosis import Slip
from mathcore.events import Region, read_event
from mathcore.inference import TestResult
from mathcore.inference.decision import LEVEL
from mathcore.inference.slips import p_value_slips, t_slips
from mathcore.worked import Formula, TailArea, Value, Working
from webapp.blocks import Answer, Block, Prose, Steps
from webapp.charts import Chart, Colour
from webapp.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lesson import Example, Lesson
from webapp.pages.distribution.plots import Plots, Shade
from webapp.pages.hypothesis_tests.kinds import KINDS

_TITLES = {key: kind.title for key, kind in KINDS.items()}
_TEST = ChoiceField("test", "Test", _TITLES, reshapes=True, default="one-mean")
_SOURCES = {"summary": "Summary figures", "data": "Data in a table"}
_BEFORE_AND_AFTER = "before,after\n72,68\n80,77\n65,66\n90,83\n78,74\n84,84\n69,64\n75,71"
_YIELDS = "none,compost,manure\n20,25,23\n22,27,26\n19,24,22\n23,28,25\n21,23,27\n18,26,24"


class HypothesisTests(Lesson[TestResult]):
    slug = "hypothesis-tests"
    title = "Hypothesis tests"
    summary = "z, t, proportions, ANOVA and chi-square, with their intervals."
    intro = (
        "Could chance alone have given these data? A test boils them down to one statistic, and "
        "asks how rare so extreme a value would be if nothing were going on. Start from raw data, "
        "or from the summary figures that a textbook question gives."
    )
    checked = ("p", "statistic")
    examples = (
        Example("Are the bags light?", {"mean": "496", "sd": "9", "n": "25", "null": "500"}),
        Example("Before and after", {"test": "paired", "data": _BEFORE_AND_AFTER}),
        Example("An A/B test", {"test": "two-proportions"}),
        Example("Three fertilisers", {"test": "anova", "data": _YIELDS}),
        Example(
            "Mendel’s peas",
            {"test": "goodness-of-fit", "observed": "315, 108, 101, 32", "expected": "9, 3, 3, 1"},
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        kind = KINDS.get(_TEST.text(query), KINDS[_TEST.default])
        menus: list[Field] = [_TEST]
        data = Group("The figures", kind.figures)
        if kind.from_table:
            default = "data" if {"table", "data"} & query.keys() else "summary"
            menus.append(ChoiceField("source", "From", _SOURCES, reshapes=True, default=default))
            if menus[-1].text(query) == "data":
                data = Group("", kind.from_table(query))
        return (
            Group("", menus),
            data,
            Group("The question", [*kind.settings, NumberField.of(LEVEL)]),
        )

    def solve(self, inputs: Inputs) -> Working[TestResult]:
        return KINDS[inputs["test"]].solve(inputs)

    def answer(self, result: TestResult) -> Mapping[str, Value]:
        null = result.area.distribution.parameters if result.area else {}
        names = ("statistic", "p", "critical", "rejected", "estimate", "interval")
        degrees = {name: value for name, value in null.items() if name.startswith("df")}
        return {name: getattr(result, name) for name in names} | degrees

    def slips(self, key: str, result: TestResult, inputs: Inputs) -> Iterator[Slip]:
        if result.area and key == "p":
            yield from p_value_slips(result.area)
        elif (
            result.area
            and result.symbol == "t"
            and inputs["test"] != "two-means"
            and key == "statistic"
        ):
            yield from t_slips(result.statistic or 0, result.area.distribution.parameters["df"])

    def show(self, result: TestResult, inputs: Inputs, query: Query) -> Iterator[Block]:
        latex = rf"{result.symbol} = $statistic \qquad p = $p"
        headline = Formula(latex, statistic=result.statistic, p=result.p)
        if not result.area:
            yield Answer([headline], Prose("These data give no statistic; the working says why."))
        else:
            text = (
                f"At the $alpha% level, H₀ is {'rejected' if result.rejected else 'not rejected'}."
            )
            values: dict[str, Value] = {"alpha": 100 * (1 - inputs["level"])}
            if result.interval:
                text += (
                    " The estimate is $estimate, with $level% confidence interval $low to $high."
                )
                values |= {"estimate": result.estimate, "level": 100 * inputs["level"]}
                values |= dict(zip(("low", "high"), result.interval, strict=True))
            yield Answer([headline], Prose(text, **values))
            yield from _charts(result, result.area, inputs.get("alternative") == "less")
        yield Steps()


def _charts(result: TestResult, area: TailArea, lower: bool) -> Iterator[Chart]:
    sides = "<>" if len(result.critical) == 2 else "<" if lower else ">"
    rejecting = Region.union(map(Region.where, sides, result.critical))
    views = (
        ("p-value", "The p-value", Shade(read_event(area.event).region, "As extreme or more")),
        ("critical", "Where H₀ is rejected", Shade(rejecting, "Critical region", Colour.PINK)),
    )
    for name, title, shade in views:
        at = [result.statistic or 0]
        plots = Plots(area.distribution, [shade], at, at_label="Your statistic")
        yield replace(plots.density(), name=name, title=title, x_label="The statistic, under H₀")
        if name == "critical" and plots.off_chart:
            yield from filter(None, [replace(plots, shades=[views[0][2]]).close_up()])
