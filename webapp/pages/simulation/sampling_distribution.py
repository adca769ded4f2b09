"""The central limit theorem and confidence-interval coverage, by simulation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mathcore.inference.decision import LEVEL
from mathcore.numerics.arrays import Array
from mathcore.params import Domain
from mathcore.simulation.sampling import Study, study_means
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Line, Mark, Points, segments
from webapp.charts.density import density_chart
from webapp.charts.histogram import histogram_chart
from webapp.lessons.blocks import Answer, Block, Prose, Steps
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import SEED, ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.fields.distribution import FamilyChoice
from webapp.lessons.lesson import Example, Lesson

_FAMILY = FamilyChoice(default="exponential")
_COUNT = Domain(1, 100_000, whole=True)
_METHODS = {"t": "t interval: σ is estimated", "z": "z interval: σ is known"}
_SIZE = NumberField("size", "Sample size", _COUNT, "n", (1, 200), default="30")
_REPEATS = NumberField("repeats", "Number of samples", _COUNT, typical=(10, 5000), default="1000")
_LEVEL = NumberField.of(LEVEL, typical=(0.5, 0.99))
_METHOD = ChoiceField("interval", "Method", _METHODS, default="t")
_MOST_DRAWN = 100


class SamplingDistribution(Lesson[Study]):
    slug = "sampling-distribution"
    title = "Sampling distributions"
    summary = "Watch the central limit theorem work, and count the intervals that miss."
    intro = (
        "Draw many samples from a population, and take the mean of each. As the samples grow, the "
        "means bunch into a bell curve, however skewed the population is. Each sample also gives a "
        "confidence interval: see how many of them hold the true mean."
    )
    topic = Topic.SAMPLING
    position = 20
    synonyms = (
        "central limit theorem, CLT, standard error, coverage, sample mean, distribution of the "
        "sample mean, law of large numbers, repeated sampling, sampling variability, simulate a "
        "confidence interval"
    )
    courses = {Course.PROBABILITY: 60}
    checkable = {
        "sd_of_means": "standard deviation of means",
        "standard_error": "standard error",
        "population_mean": "population mean",
        "mean_of_means": "mean of means",
        "coverage": "coverage",
    }
    examples = (
        Example("Skewed waiting times", {"family": "exponential", "rate": "1", "size": "30"}),
        Example("Two dice", {"family": "discrete-uniform", "low": "1", "high": "6", "size": "2"}),
        Example("Too skewed for n = 10", {"family": "lognormal", "sigma": "1.5", "size": "10"}),
        Example("Cauchy: no bell curve", {"family": "cauchy", "size": "100"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return (
            Group("Population", [_FAMILY.menu, *_FAMILY.parameter_fields(query)]),
            Group("Samples", [_SIZE, _REPEATS, SEED]),
            Group("Confidence intervals", [_LEVEL, _METHOD], folded=True),
        )

    def act(self, action: str, query: Query) -> Query:
        return _FAMILY.switched(action, query) or super().act(action, query)

    def solve(self, inputs: Inputs) -> Calculation[Study]:
        population = yield from _FAMILY.build(inputs)
        size, repeats, seed = inputs["size"], inputs["repeats"], inputs["seed"]
        level, sigma_known = float(inputs["level"]), inputs["interval"] == "z"
        return (yield from study_means(population, size, repeats, seed, level, sigma_known))

    def answer(self, result: Study) -> Mapping[str, Value]:
        return {
            "population_mean": result.population.mean,
            "standard_error": result.limit.sd if result.limit else None,
            "mean_of_means": result.centre,
            "sd_of_means": result.spread,
            "coverage": result.coverage,
            "means": result.means,
        }

    def show(self, result: Study, inputs: Inputs, query: Query) -> Iterator[Block]:
        values = {key: value for key, value in self.answer(result).items() if key != "means"}
        latex = r"\text{SD of the means} = $sd_of_means"
        latex += r" \qquad \text{coverage} = $coverage" * (result.covered is not None)
        text = (
            "The $repeats means of $size values have mean $mean_of_means and standard deviation "
            "$sd_of_means."
        )
        text += " Theory gives $population_mean and $standard_error." * bool(result.limit)
        yield Answer([Formula(latex, **values)], Prose(text, **inputs, **values))
        curves = {"Normal curve": result.limit}
        means = histogram_chart(result.means, "Sample mean", curves=curves, spacing=result.lattice)
        yield replace(means, name="means", title="The sample means")
        yield density_chart(result.population, title="The population")
        if result.margins is not None and result.covered is not None:
            first = (each[:_MOST_DRAWN] for each in (result.means, result.margins, result.covered))
            yield _intervals(result.population.mean or 0, *first)
        yield Steps()


def _intervals(truth: float, means: Array, margins: Array, covered: Array) -> Chart:
    x, low, high = np.arange(1, len(means) + 1), means - margins, means + margins
    marks: list[Mark] = []
    for at, colour, label, width in (
        (covered, Colour.BLUE, "Holds it", 1.2),
        (~covered, Colour.ORANGE, "Misses", 2.5),
    ):
        strokes = segments(x[at], low[at], x[at], high[at])
        marks.append(Line(*strokes, colour=colour, label=label, width=width))
        marks.append(Points(x[at], means[at], colour=colour, radius=2))
    ends = 0, len(means) + 1
    marks.append(Line(ends, [truth] * 2, colour=Colour.INK, label="True mean", width=1))
    held = ["yes" if each else "no" for each in covered]
    rows = zip(x, means, low, high, held, strict=True)
    return Chart(
        name="intervals",
        title=f"The first {len(means)} confidence intervals",
        description=f"{covered.sum()} of these {len(means)} intervals hold the true mean.",
        data=Table(["Sample", "Mean", "From", "To", "Holds the mean"], list(rows)),
        marks=marks,
        x_label="Sample",
        y_label="Interval for the mean",
        x_range=ends,
        whole_x=True,
        traced=True,
        wide=True,
    )
