"""Conjugate gradient beside steepest descent. `sparse_systems` has the menu's other choices."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mathcore.linalg import Matrix
from mathcore.linalg.entries import floats
from mathcore.optimise.conjugate import TOLERANCE, Solution, conjugate_gradient
from mathcore.optimise.function import natural_key
from mathcore.params import Domain
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Points
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, NumbersField, Query
from webapp.lessons.fields.matrix import matrix_group
from webapp.lessons.lesson import Example
from webapp.lessons.menu import Choice, Menu
from webapp.pages.optimisation.charts import contour_map, convergence, path_table, trail, xy

_UNKNOWN = re.compile(r"[xyz]_?[0-9]*")  # as in y=2, x=1 or x2=2, x1=1
_START = NumbersField("start", "First guess", optional=True, hint="Zeros if left empty.", most=100)
_LIMIT = NumberField(
    "iterations", "Most iterations", Domain(1, 2000, whole=True), default="500", hint="Up to 2000."
)
_TOLERANCE = NumberField.of(TOLERANCE, hint="The residual’s length, as a share of b’s.")


class BothMethods(NamedTuple):
    conjugate: Solution
    steepest: Solution


class ConjugateGradient(Menu):
    slug = "conjugate-gradient"
    title = "Conjugate gradient"
    summary = "Solve Ax = b by rolling down a bowl, and see why it suits sparse matrices."
    intro = (
        "Solving Ax = b is the same as finding the bottom of a bowl. Steepest descent always heads "
        "straight downhill, and zigzags. Conjugate gradient bends each direction so that it spoils "
        "none of the earlier ones, and reaches the bottom in at most one step for each unknown. It "
        "only ever multiplies by A, which is cheap when most entries are 0."
    )
    topic = Topic.OPTIMISATION
    position = 30
    synonyms = "CG, steepest descent, iterative solver, iterative method, Krylov"
    field = ChoiceField(
        "problem",
        "Problem",
        default="system",
        hint="A is symmetric and positive definite. A typed one has up to 100 rows.",
    )


def matrix_a(query: Query) -> Group:
    return matrix_group(query, "a", "Matrix A", "square", default="4 1; 1 3")


class OneSystem(Choice[BothMethods]):
    menu = ConjugateGradient
    value, label, position = "system", "One system Ax = b", 10
    title = "Conjugate gradient beside steepest descent"
    summary = "Solve one system both ways."
    checkable = {
        "x": Entries("unknown", whole="solution", approximate=True),
        "steepest_descent_iterations": "steepest descent iterations",
        "condition": "condition number",
    }
    examples = (
        Example("Two unknowns", {"a": "4 1; 1 3", "b": "1; 2"}),
        Example("A narrow bowl", {"a": "2 3; 3 12", "b": "5; 15", "start": "-7, 2"}),
        Example(
            "Four unknowns", {"a": "2 -1 0 0; -1 2 -1 0; 0 -1 2 -1; 0 0 -1 2", "b": "1; 0; 0; 0"}
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        a = matrix_a(query)
        b = matrix_group(query, "b", "Right side b", "column", default="1; 2", after=a)
        return a, b, Group("Starting and stopping", [_START, _TOLERANCE, _LIMIT], folded=True)

    def solve(self, inputs: Inputs) -> Calculation[BothMethods]:
        start = inputs["start"]
        if start and all(map(_UNKNOWN.fullmatch, start.labels)):
            start = start.in_order(sorted(start.labels, key=natural_key), "start")
        system = inputs["a"], inputs["b"], start
        limits = {key: inputs[key] for key in ("tolerance", "iterations")}
        conjugate = yield from conjugate_gradient.worked(*system, **limits)
        return BothMethods(conjugate, conjugate_gradient(*system, **limits, steepest=True))

    def answer(self, result: BothMethods) -> Mapping[str, Value]:
        solution = result.conjugate
        return {
            "x": solution.x.tolist() if solution.outcome != "not-positive-definite" else None,
            "iterates": [x.tolist() for x in solution.path],
            "residuals": solution.residuals,
            "iterations": solution.iterations,
            "steepest_descent_iterations": result.steepest.iterations,
            "condition": solution.condition,
        }

    def show(self, result: BothMethods, inputs: Inputs, query: Query) -> Iterator[Block]:
        solution = result.conjugate
        yield _headline(result)
        yield from _pictures(result, solution.iterations, result.steepest.iterations)
        if not solution.path and solution.outcome != "not-positive-definite":
            yield Listing("x", "The solution", Table(["Row", "x"], list(enumerate(solution.x, 1))))
        yield Steps(draw=lambda count: _pictures(result, count, count)[:1])


def _headline(both: BothMethods) -> Answer:
    solution, ending, condition = both.conjugate, both.conjugate.ending, both.conjugate.condition
    if solution.outcome == "not-positive-definite":
        return Answer([Formula(r"A \text{ is not positive definite}")], Prose(ending.text))
    text = ending.text
    if both.steepest.outcome == "ok":
        text += " Steepest descent takes $slow."
    elif both.steepest.outcome == "not-converged":
        text += " Steepest descent is still short of it after $slow."
    if condition:
        text += " It slows as the bowl narrows, which the condition number, $condition, measures."
    else:
        text += " A is not positive definite, so the method was not sure to work."
    relation = "=" if solution.outcome == "ok" else r"\approx"
    return Answer(
        [Formula(rf"\mathbf{{x}} {relation} $x", x=Matrix.wrap(solution.x))],
        Prose(text, **ending.values, slow=both.steepest.iterations, condition=condition),
    )


def _pictures(both: BothMethods, last: int, last_steepest: int) -> list[Chart]:
    runs = {
        "Conjugate gradient": (both.conjugate, last + 1),
        "Steepest descent": (both.steepest, last_steepest + 1),
    }
    sizes = {name: run.residuals[:count] for name, (run, count) in runs.items()}
    residuals = convergence("How fast the residual falls", "residual’s length", sizes)
    residuals = replace(residuals, x_range=(0, max(3 * both.conjugate.iterations, 10)))
    if len(both.conjugate.b) != 2:
        return [residuals]
    quick, slow = (floats(np.array(run.path[:count])) for run, count in runs.values())
    whole = floats(np.array(both.conjugate.path))
    # A point beyond the solution keeps the bottom of the bowl away from the edge.
    framed = np.r_[whole, [1.4 * whole[-1] - 0.4 * whole[0]]]
    contours, x_range, y_range = contour_map(both.conjugate.height, framed)
    bowl = Chart(
        name="bowl",
        title="Two ways down the bowl",
        description="Contours of ½xᵀAx − bᵀx, with the path of each method from the first guess.",
        data=path_table(["x₁", "x₂"], quick),
        marks=[
            contours,
            *trail(quick, Colour.BLUE, "Conjugate gradient", 2.6),
            *trail(slow, Colour.ORANGE, "Steepest descent", 1.2),
            Points(*xy(whole[0]), colour=Colour.INK, hollow=True, radius=4),
        ],
        x_label="x₁",
        y_label="x₂",
        x_range=x_range,
        y_range=y_range,
        to_scale=True,
    )
    return [bowl, residuals]
