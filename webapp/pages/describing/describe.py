"""The centre, spread and shape of a sample, alone or by group."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mathcore.answer_check import Alternative
from mathcore.columns import ColumnHeading
from mathcore.descriptive import Description, describe, describe_classes
from mathcore.descriptive.categories import Tally, tally
from mathcore.descriptive.classes import HIGH, LIMITS, LOW, are_classes
from mathcore.descriptive.description import PERCENT
from mathcore.descriptive.frequency_tables import in_cells
from mathcore.descriptive.grouped import GroupedDescription
from mathcore.descriptive.histograms import START, WIDTH, Histogram, bin_edges
from mathcore.descriptive.quantiles import QUARTILES
from mathcore.descriptive.slips import description_slips
from mathcore.errors import AmbiguityError, Choice, InputError
from mathcore.worked import Calculation, Notice, Value, answer_of
from webapp.lessons.blocks import Block
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import (
    ChoiceField,
    Group,
    Inputs,
    NumberField,
    NumbersField,
    Query,
    TextField,
)
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.pages.describing import checks
from webapp.pages.describing.percentages import PercentilesField, asked_points
from webapp.pages.describing.report import FIGURES, Report, Summary
from webapp.pages.describing.samples import Sample, read_samples, sample_fields

_QUESTIONS = Group(
    "",
    [
        ChoiceField.of(QUARTILES),
        PercentilesField(
            "percentiles", "Percentiles", PERCENT.domain, optional=True, hint="As 10, 90."
        ),
        NumbersField("at", "z-scores and percentile ranks of", optional=True),
    ],
)
_PICTURES = Group(
    "Bins and axis",
    [
        NumberField.of(WIDTH, optional=True),
        NumberField.of(START, optional=True),
        ChoiceField("scale", "Axis", {"": "Plain", "log": "Logarithmic"}, optional=True),
        TextField("working", "Show the working for the group", optional=True),
    ],
    folded=True,
)
_LIMITS = {"": "As their heading suggests", **LIMITS.choices, "names": "Only named: count them"}
_CLASSES = Group(
    "Grouped classes",
    [
        ChoiceField(LIMITS.name, LIMITS.label, _LIMITS, optional=True),
        NumberField.of(LOW, optional=True),
        NumberField.of(HIGH, optional=True),
    ],
    folded=True,
)
_LISTS = "modes", "quartiles", "fences", "outliers", "percentiles", "z_scores", "percentile_ranks"


class DescribeLesson(Lesson[Report]):
    slug = "describe"
    title = "Describe data"
    summary = "Mean, median, mode, quartiles, outliers and skew, with box plots and histograms."
    intro = (
        "Look at data before you test them. Type a list, a frequency table or grouped classes, or "
        "take columns of a table, alone or by group. Textbooks differ on quartiles, so all four "
        "rules are here."
    )
    topic = Topic.DESCRIBING
    position = 1
    synonyms = (
        "descriptive statistics, summary statistics, mean, average, median, mode, range, quartile, "
        "interquartile range, IQR, five-number summary, outlier, fence, percentile, decile, "
        "percentile rank, z-score, standard score, standard deviation, variance, skewness, "
        "box plot, box and whisker, histogram, dot plot, stem and leaf, stemplot, ogive, "
        "cumulative frequency, normal Q-Q plot, frequency table, frequency distribution, "
        "grouped data, modal class, weighted mean, central tendency, coefficient of variation, "
        "lower quartile, upper quartile"
    )
    checkable = checks.CHECKABLE
    outcomes = checks.OUTCOMES
    examples = (
        Example("Minutes to school", {"values": "12 15 15 18 20 22 22 22 25 28 31 34 35 41 72"}),
        Example("A frequency table", {"data": "goals,frequency\n0,7\n1,12\n2,10\n3,6\n4,2\n7,1"}),
        Example("Grouped classes", {"values": "150-159 4\n160-169 11\n170-179 16\n180-189 7"}),
        Example("Two classes", {"data": "A: 52 61 64 68 70 73 75 81\nB: 38 55 59 66 72 84 88 95"}),
        Example(
            "Penguins by species",
            {"table": "penguins", "column": "body_mass_g", "group": "species"},
        ),
        Example(
            "Old Faithful’s two peaks", {"table": "old-faithful", "column": "eruption_minutes"}
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", sample_fields(query)), _QUESTIONS, _PICTURES, _CLASSES

    def pasted(self, text: str) -> str:
        return in_cells(text) or super().pasted(text)

    def solve(self, inputs: Inputs) -> Calculation[Report]:
        samples = yield from read_samples(inputs)
        first = samples.whole or samples.parts[0]
        worked = next((each for each in samples.parts if each.name == inputs["working"]), first)
        at = yield from asked_points(inputs["at"], first)
        asked = {"percentiles": inputs["percentiles"] or [], "at": at}
        inputs = {**inputs, **asked}
        try:
            found = yield from _summarised(worked, first, inputs, with_steps=True)
            whole, *parts = (
                found if each is worked else each and answer_of(_summarised(each, first, inputs))
                for each in (samples.whole, *samples.parts)
            )
        except InputError as error:
            if error.field in ("classes", "values", "count"):  # name the field that the form has
                in_table = "count" if error.field == "count" else "column"
                error.field = in_table if inputs["table"] else "values"
            raise
        bins = None if isinstance(found, Tally) else _bins(found, inputs)
        return Report(samples, whole, parts, worked.name, found, bins, asked)

    def answer(self, result: Report) -> Mapping[str, Value]:
        pairs = zip(result.samples.parts, result.parts, strict=True)
        groups = [{"name": sample.name, **_figures(found)} for sample, found in pairs]
        return {**_figures(result.whole), "groups": groups}

    def more_checkable(
        self, result: Report, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        return checks.more_checkable(result)

    def slips(self, key: str, result: Report, inputs: Inputs) -> Iterator[Alternative]:
        found, key = checks.subject_of(result, key)
        if isinstance(found, Description):
            yield from description_slips(found, key, *result.asked.values())

    def show(self, result: Report, inputs: Inputs, query: Query) -> Iterator[Block]:
        return result.blocks(self, inputs, query)


def _bins(found: Description, inputs: Inputs) -> Histogram:
    if isinstance(found, GroupedDescription):
        return found.classes.histogram
    log = inputs["scale"] == "log"
    edges = bin_edges(found.frequencies, inputs["width"], inputs["start"], log)
    return Histogram.of(found.frequencies, edges, log)


def _summarised(
    sample: Sample, whole: Sample, inputs: Inputs, with_steps: bool = False
) -> Calculation[Summary]:
    options: dict[str, Any] = {key: inputs[key] for key in ("percentiles", "at")}
    options["shares"] = sample.shares
    if not sample.labels:
        options["quartiles"] = inputs["quartiles"]
        if not with_steps:
            return describe(sample.values, sample.counts, **options)
        return (yield from describe.worked(sample.values, sample.counts, **options))
    assert sample.counts is not None
    if inputs["limits"] == "names" or not are_classes(whole.labels):
        return (yield from tally(sample.labels, sample.counts, sample.shares))
    options |= {"limits": inputs["limits"] or LIMITS.default}
    if not inputs["limits"] and ColumnHeading(whole.name).is_called(
        ["age", "alter", "âge", "edad"]
    ):
        options["limits"] = "floored"
        yield Notice("These are taken as ages, so a class such as 10–19 runs from 10 up to 20.")
    try:
        ends = {"low": inputs["low"], "high": inputs["high"]}
        return (yield from describe_classes.worked(sample.labels, sample.counts, **options, **ends))
    except AmbiguityError as question:
        question.choices = [
            *question.choices,
            Choice("Only count the classes", {"limits": "names"}),
        ]
        raise


def _figures(found: Summary | None) -> dict[str, Value]:
    if isinstance(found, Tally):
        return found._asdict()
    if found is None:
        return {}
    classes = ["modal_classes"] if isinstance(found, GroupedDescription) else ["outlier_count"]
    return attributes(found, *FIGURES, *_LISTS, *classes)
