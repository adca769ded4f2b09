"""Spread of numbers, and impurity of labels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mathcore.answer_check import Alternative
from mathcore.columns import Role
from mathcore.errors import InputError
from mathcore.learning import spread
from mathcore.learning.points import as_points
from mathcore.learning.slips import spread_slips
from mathcore.learning.vectors import LISTED
from mathcore.reading.lists import MAX_LIST_LENGTH
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Line, Points, segments
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Facts, Prose, Steps
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Group, Inputs, NumbersField, QuantityField, Query
from webapp.lessons.fields.typed_data import LabelsField
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.onward import describing, go_on
from webapp.lessons.sample_input import FREQUENCIES, read_sample

_DATA = DataInput(
    [Role("column", "Column", ("number", "text", "date")), FREQUENCIES],
    [
        NumbersField("values", "Numbers", sample=True, optional=True, hint="Up to 1,000."),
        LabelsField("labels", "Labels", optional=True, hint="Up to 1,000, or a count after each."),
    ],
    hint="Up to 500,000 rows.",
    max_rows=500_000,
)
_WEIGHTING = Group(
    "Gaussian weighting",
    [
        QuantityField.of(spread.CENTRE, optional=True, hint="If empty, the mean."),
        QuantityField.of(spread.WIDTH, optional=True, hint="If empty, the standard deviation."),
    ],
)
_OUTLIER = "9 10 11 12 40"
_NUMBER_FACTS = {
    "mean": "Mean",
    "population_variance": "Population variance",
    "population_sd": "Population standard deviation",
    "sample_variance": "Sample variance",
    "sample_sd": "Sample standard deviation",
}


class Result(NamedTuple):
    numbers: spread.Spread | None
    weighting: spread.Weighting | None
    mixture: spread.Impurity | None
    names: tuple[str, str]  # of the numbers and of the labels, if they have any
    are_shares: bool = False
    frequencies: str = ""  # the name of their column


class SpreadLesson(Lesson[Result]):
    slug = "spread"
    title = "Spread and impurity"
    summary = "Mean, variance, Gaussian weights, Gini impurity and entropy, term by term."
    intro = (
        "How varied is a group? For numbers, variance measures how far they stray from their mean. "
        "For labels, Gini impurity and entropy measure how mixed they are. Decision trees choose "
        "their questions by lowering exactly these. Give numbers, labels or both."
    )
    topic = Topic.DESCRIBING
    position = 10
    synonyms = (
        "mean, average, variance, standard deviation, sample variance, population variance, "
        "sample standard deviation, population standard deviation, spread, dispersion, "
        "variability, Gini impurity, Gini index, entropy, Shannon entropy, squared deviations, "
        "sum of squares"
    )
    courses = {Course.DATA_MINING: 10}
    checkable = {
        "mean": "mean",
        "sample_variance": "sample variance",
        "bits": Checkable("number of bits", symbols=["entropy"]),
        **{key: name.lower() for key, name in _NUMBER_FACTS.items()},
        "weighted_mean": "weighted mean",
        "gini": "Gini impurity",
        "entropy": "entropy",
    }
    examples = (
        Example("Numbers and labels", {"values": "2 4 4 4 5 5 7 9", "labels": "A A B B B C C"}),
        Example("An outlier, weighted down", {"values": _OUTLIER, "centre": "11", "width": "3"}),
        Example("Nearly pure", {"labels": "yes yes yes yes yes yes yes no"}),
        Example("Customers’ incomes", {"table": "customers", "column": "income"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", _DATA.fields(query)), _WEIGHTING

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        table, values, tally = inputs["table"], inputs["values"], inputs["labels"]
        field, unit, counts = "values", "", tally and tally.counts
        names = (values.name if values else "", tally.name if tally else "")
        times, are_shares, count = None, False, ""
        if table:
            name, values, counts, times, are_shares, count = yield from read_sample(
                _DATA, inputs, True
            )
            field, unit, names = "column", table.column(name).unit, (name, name)
        if values is None and not counts:
            raise InputError(field, "There is nothing to measure. Give numbers or labels.")
        numbers = weighting = None
        if values is not None:
            as_points(values, field, 1)  # so that an error names this form's field
            numbers = yield from spread.spread.worked(values, times, are_shares)
            bell = (inputs[key] and inputs[key].beside(unit) for key in ("centre", "width"))
            weighting = yield from spread.gaussian_weighting.worked(numbers, *bell)
        mixture = (yield from spread.impurity.worked(counts)) if counts else None
        return Result(numbers, weighting, mixture, names, are_shares, count)

    def answer(self, result: Result) -> Mapping[str, Value]:
        numbers, weighting, mixture = result.numbers, result.weighting, result.mixture
        times = numbers.counts if numbers and numbers.n and numbers.counts is not None else 1
        return {key: getattr(result.numbers, key, None) for key in _NUMBER_FACTS} | {
            "weights": weighting and weighting.weights(MAX_LIST_LENGTH, times),
            "weighted_mean": weighting and weighting.mean,
            "gini": mixture and mixture.gini,
            "entropy": mixture and mixture.entropy,
            **({"bits": mixture.entropy} if mixture else {}),
        }

    def slips(self, key: str, result: Result, inputs: Inputs) -> Iterator[Alternative]:
        return spread_slips(result.numbers, result.mixture, key)

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        values, formulas, text = self.answer(result), [], ""
        charts: dict[str, Chart] = {}
        about: dict[str, Value] = {}
        if result.numbers and result.weighting:
            kind, n = ("population", "") if result.are_shares else ("sample", "$n ")
            formulas.append(
                rf"\text{{mean}} = $mean \qquad \text{{{kind} variance}} = ${kind}_variance"
            )
            text += f"The {n}values of $name" if result.names[0] else "The $n numbers"
            text += " typically lie about $population_sd from their mean. "
            about |= {"n": result.numbers.n, "name": result.names[0]}
            charts["mean"] = charts["variance"] = _deviations(result.numbers)
            charts["weights"] = _bell(result.numbers, result.weighting)
        if result.mixture:
            formulas.append(r"\text{Gini} = $gini \qquad \text{entropy} = $entropy \text{ bits}")
            text += "The commonest of the " + ("labels" if result.are_shares else "$total labels")
            text += " of $column" * bool(result.names[1])
            text += " is “$top”. Two drawn at random, with replacement, differ with chance $gini."
            about |= {"total": result.mixture.counts.total(), "column": result.names[1]}
            about["top"] = result.mixture.counts.most_common(1)[0][0]
            charts["gini"] = charts["entropy"] = _bars(result.mixture)
        yield Answer([Formula(each, **values) for each in formulas], Prose(text, **values, **about))
        yield from (charts[key] for key in ("variance", "weights", "gini") if key in charts)
        if result.numbers:
            names = _NUMBER_FACTS | {"weighted_mean": "Gaussian-weighted mean"}
            yield Facts([(name, values[key]) for key, name in names.items()])
        yield from go_on(inputs, describing(result.names[:1]), count=result.frequencies)
        yield Steps(draw=lambda key: [charts[key]])


def _deviations(found: spread.Spread) -> Chart:
    y, mean, sd = found.values[:LISTED].astype(float), float(found.mean), found.population_sd
    x, ends = np.arange(1, len(y) + 1), [0.5, len(y) + 0.5]
    band = segments(ends[0], [mean - sd, mean + sd], ends[1], [mean - sd, mean + sd])
    return Chart(
        name="deviations",
        title="Deviations from the mean" + f" (the first {LISTED})" * (len(found.values) > LISTED),
        description="Each value, joined to the mean, with one standard deviation either side.",
        data=Table(["i", "Value"], list(zip(x, y, strict=True))),
        marks=[
            Line(ends, [mean, mean], colour=Colour.ORANGE, label="Mean"),
            Line(*band, colour=Colour.MUTED, dashed=True, width=1, label="± one SD"),
            Line(*segments(x, y, x, mean), width=1),
            Points(x, y),
        ],
        x_label="Place in the list",
        y_label="Value",
        whole_x=True,
    )


def _bell(found: spread.Spread, weighting: spread.Weighting) -> Chart:
    x, weights = found.values[:LISTED].astype(float), weighting.weights(LISTED)
    centre, width = weighting.centre, weighting.width
    grid = np.union1d(centre + width * np.linspace(-4, 4, 81), x)
    return Chart(
        name="weights",
        title="Gaussian weights",
        description="The bell curve, with each value at the height of its weight.",
        data=Table(["Value", "Weight"], list(zip(x, weights, strict=True))),
        marks=[
            Line(grid, np.exp(spread.log_gaussian(grid, centre, width)), colour=Colour.MUTED),
            Line([weighting.mean] * 2, [0, 1], colour=Colour.ORANGE, label="Weighted mean"),
            Points(x, weights),
        ],
        x_label="Value",
        y_label="Weight",
    )


def _bars(found: spread.Impurity) -> Chart:
    counts = spread.commonest(found.counts)
    return bar_chart(
        list(counts),
        {"Count": list(counts.values())},
        "Label",
        name="labels",
        title="The labels" if counts == found.counts else "The commonest labels",
        description="How often each label occurs. Level bars mean the greatest impurity.",
    )
