"""Simulate a system of causal equations."""

from collections.abc import Iterator, Mapping

import numpy as np

from mathcore.formatting.numbers import round_number
from mathcore.params import Domain
from mathcore.simulation.structural import Moments, Simulation, simulate
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour
from webapp.charts.diagram import Box, Edge, diagram
from webapp.charts.histogram import histogram_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import SEED, Group, Inputs, NumberField, Query, TextField
from webapp.lessons.lesson import Example, Lesson

_PHOTOSYNTHESIS = """nitrogen = Normal(0.035, 1.006)
stomata = Normal(-0.031, 1.017)
photosynthesis = 0.003 + 0.527 * nitrogen + 0.498 * stomata"""
_COMMON_CAUSE = """heat = Normal(20, 6)
ice_cream = 5 * heat + Normal(0, 20)
swimmers = 3 * heat + Normal(0, 15)"""
_NOT_LINEAR = """hours = Uniform(0, 10)
passed = Bernoulli(1 / (1 + exp(4 - hours)))
reward = 50 * passed - 2 * hours"""
_HINT = (
    "Such as y = 0.5 * x + Normal(0, 1), where 1 is σ. Any family works, with its parameters in "
    "order or by name: Gamma(3, scale=2)."
)
_MODEL = TextField("model", "Equations, one to a line", 9, default=_PHOTOSYNTHESIS, hint=_HINT)
_ROWS = NumberField("rows", "Rows", Domain(2, 100_000, whole=True), default="1000")
_DASH = Prose("A dash: the variable is not linear in its random terms, or has no such moment.")
_ROWS_LISTED = 8


class StructuralModel(Lesson[Simulation]):
    slug = "structural-model"
    title = "Structural models"
    summary = "Type what causes what, and get the path diagram and simulated data."
    intro = (
        "Write each variable as its causes plus chance, and see the data that such a world would "
        "produce. Where the equations are linear, theory gives the moments exactly, to set beside "
        "the simulation. The first example is from Shipley, Cause and Correlation in Biology."
    )
    topic = Topic.MODELS
    position = 30
    synonyms = (
        "SEM, structural equations, path analysis, path diagram, DAG, causal, simulate data, "
        "synthetic data, confounding, mediation"
    )
    checkable = {
        "means": Entries("mean", names="variables"),
        "sds": Entries("standard deviation", names="variables"),
    }
    examples = (
        Example("Photosynthesis", {"model": _PHOTOSYNTHESIS}),
        Example("A common cause", {"model": _COMMON_CAUSE}),
        Example("Not linear", {"model": _NOT_LINEAR}),
    )
    groups = (Group("", [_MODEL]), Group("Simulation", [_ROWS, SEED], side_by_side=True))

    def solve(self, inputs: Inputs) -> Calculation[Simulation]:
        return simulate(inputs["model"], inputs["rows"], inputs["seed"])

    def answer(self, result: Simulation) -> Mapping[str, Value]:
        paths = [{"from": a, "to": b, "coefficient": c} for (a, b), c in result.paths.items()]
        moments = {**vars(result.sample), "theory": vars(result.theory)}
        return {"variables": result.variables, "paths": paths, **moments}

    def show(self, result: Simulation, inputs: Inputs, query: Query) -> Iterator[Block]:
        names, sample, theory = result.variables, result.sample, result.theory
        exact = theory.sds[-1] is not None
        source = theory if exact else sample
        latex = r"\mathrm{E}($name) = $mean \qquad \mathrm{SD}($name) = $sd"
        text = "These are exact. The $rows simulated rows give $mean and $sd."
        if not exact:
            latex, text = latex.replace("=", r"\approx"), "Estimated from $rows simulated rows."
        read = Formula.join(r"\qquad", [equation.as_read for equation in result.equations])
        yield Answer(
            [Formula(latex, name=names[-1], mean=source.means[-1], sd=source.sds[-1])],
            Prose(text, rows=inputs["rows"], mean=sample.means[-1], sd=sample.sds[-1]),
            [read],
        )
        yield _path_diagram(result)
        yield histogram_chart(result.data[names[-1]], names[-1], title=f"Simulated {names[-1]}")
        rows = np.column_stack(list(result.data.values())).tolist()
        note = Prose("The first rows from seed $seed. The CSV holds them all.", seed=inputs["seed"])
        first = Table(names, rows[:_ROWS_LISTED])
        yield Listing("data", "The simulated data", first, note, Table(names, rows))
        columns = (sample.means, _known(theory.means), sample.sds, _known(theory.sds))
        headings = ["Variable", "Mean", "In theory", "Standard deviation", "In theory"]
        moments = Table(headings, list(zip(names, *columns, strict=True)))
        yield Listing("moments", "Moments", moments, _DASH if None in theory.sds else None)
        yield Listing("correlations", "Correlations in the data", _correlations(names, sample))
        if any(theory.sds):
            yield Listing("theory", "Correlations in theory", _correlations(names, theory))
        yield Steps()


def _known(values: list[float | None]) -> list[Value]:
    return ["–" if value is None else value for value in values]


def _correlations(names: list[str], moments: Moments) -> Table:
    rows = zip(names, moments.correlations, strict=True)
    return Table(["", *names], [[name, *_known(row)] for name, row in rows])


def _path_diagram(result: Simulation) -> Chart:
    colours = {each.name: Colour.BLUE if each.causes else Colour.GREEN for each in result.equations}
    paths = result.paths.items()
    rows = [[*ends, *_known([weight])] for ends, weight in paths]
    return diagram(
        {name: Box([name], colour) for name, colour in colours.items()},
        [Edge(*ends, "" if w is None else str(round_number(w, 4))) for ends, w in paths],
        name="paths",
        title="The path diagram",
        description="Arrows run from cause to effect, labelled with any coefficient.",
        data=Table(["Cause", "Effect", "Coefficient"], rows),
    )
