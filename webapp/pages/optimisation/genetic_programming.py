"""Evolve a formula to fit a table."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mathcore.columns import RESPONSE_NAMES, Role
from mathcore.evolution import Evolved, Settings, UndefinedError, evolve, search
from mathcore.evolution.nodes import KINDS, MEMORY_KINDS, Program, as_lists, children, node_name
from mathcore.evolution.settings import ARITHMETIC, MEMORY, PARAMS
from mathcore.evolution.steps import Scene, Tree
from mathcore.formatting.numbers import input_text
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Line, Points
from webapp.charts.diagram import Box, Edge, diagram
from webapp.charts.lines import line_chart
from webapp.lessons.blocks import Answer, Block, Facts, Heading, Prose, Steps
from webapp.lessons.curriculum import Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import SEED, ChoiceField, ChoicesField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.lessons.onward import correlating, go_on

_DRAWN_ROWS = 300
_DATA = DataInput(
    [
        Role("inputs", "From", most=search.MAX_INPUTS, hint=f"Up to {search.MAX_INPUTS}."),
        Role("target", "Predict", names=RESPONSE_NAMES),
    ],
    resets=["tolerance"],
    max_rows=search.MAX_ROWS,
    hint=f"Up to {search.MAX_ROWS:,} rows, or {search.MAX_ROWS_WITH_MEMORY:,} with memory.",
)


def _setting(name: str, hint: str = "") -> NumberField:
    param = PARAMS[name]
    limit = f"Up to {param.domain.high:,}." if param.domain.whole else ""
    default = input_text(getattr(Settings, name))
    return NumberField.of(param, default=default, optional=True, hint=f"{limit} {hint}".strip())


_NODES = ChoicesField(
    "nodes",
    "Kinds of node",
    {name: kind.shape for name, kind in KINDS.items()},
    optional=True,
    hint="With none ticked, the first four are used.",
)
_SLOTS = _setting("slots", "For store and recall.")
_SCALINGS = {"fitted": "Fitted to each tree", "none": "None: the tree alone"}
_SETTINGS = (
    Group("", [SEED, _NODES]),
    Group("Memory", [_SLOTS, ChoiceField.of(MEMORY)], folded=True),
    Group(
        "The search",
        [
            _setting("population"),
            _setting("generations", "A fixed budget of work may end the search sooner."),
            _setting("tolerance", "In the target’s units. 0 asks for an exact fit."),
            *map(_setting, ("tournament", "crossover", "mutation", "size", "penalty")),
            ChoiceField("scaling", "Multiplier and offset", _SCALINGS, default="fitted"),
        ],
        folded=True,
    ),
)


def _example(
    title: str, columns: Mapping[str, Iterable[float]], nodes: str, **settings: str
) -> Example:
    *inputs, target = columns
    rows = (",".join(map(input_text, row)) for row in zip(*columns.values(), strict=True))
    data = "\n".join([",".join(columns), *rows])
    query = {"data": data, "target": target, "inputs": inputs, "nodes": nodes.split()}
    return Example(title, query | settings)


_ARITHMETIC = " ".join(ARITHMETIC)
_READINGS = (3, 5, 3, 8, 5, 5, 2, 8, 3, 2, 7, 5)
_CHANGES = {"reading": _READINGS, "change": (3, 2, -2, 5, -3, 0, -3, 6, -5, -1, 5, -2)}
_EXAMPLES = (
    _example(
        "A hidden formula",
        {"t": range(-4, 5), "y": (-27, -2, 7, 6, 1, -2, 3, 22, 61)},
        _ARITHMETIC,
        seed="9",
    ),
    _example(
        "Kepler’s law of the planets",
        {
            "distance": (0.387, 0.723, 1, 1.524, 5.203, 9.537, 19.19, 30.07),
            "years": (0.241, 0.615, 1, 1.881, 11.86, 29.45, 84.02, 164.8),
        },
        f"{_ARITHMETIC} power sqrt",
        tolerance="0.1",
    ),
    _example(
        "A wave on a slope",
        {
            "t": range(13),
            "y": (0, 3.52, 4.73, 3.42, 1.73, 2.12, 5.16, 8.97, 10.97, 10.24, 8.37, 8, 10.39),
        },
        "add subtract multiply sin cos",
        tolerance="0.01",
    ),
    _example(
        "A dip between two limits",
        {"t": range(11), "y": (0, 1, -2, -3, -4, -5, 6, 7, 8, 9, 10)},
        "add subtract multiply between within",
        seed="4",
    ),
    _example(
        "Needs memory: the change since the last row",
        _CHANGES,
        "add subtract multiply store recall",
        scaling="none",
        seed="3",
    ),
    _example("The same without memory", _CHANGES, "add subtract multiply", generations="15"),
    _example(
        "A running total in shared slots",
        {"paid": _READINGS, "total": (3, 8, 11, 19, 24, 29, 31, 39, 42, 44, 51, 56)},
        "add subtract multiply store recall",
        memory="shared",
        seed="2",
    ),
)
_VERDICTS = {
    "fitted": "This fits, and was found in generation $count.",
    "generations": "No fit was close enough in $count generations; this is the best so far.",
    "budget": "The budget of work ran out in generation $count; this is the best so far.",
    "sample": "This fits the rows that were searched, but not all the others.",
}


class GeneticProgramming(Lesson[Evolved]):
    slug = "genetic-programming"
    title = "Genetic programming"
    summary = "Breed formulas, generation by generation, until one fits your data."
    intro = (
        "Regression tunes a formula that you choose; genetic programming looks for the formula. "
        "Each candidate is a tree, with inputs and numbers for leaves and operations above them. "
        "Start with random trees, choose the better ones as parents, swap branches between them, "
        "change a few at random, and repeat. Step through the working to watch them breed."
    )
    topic = Topic.MODELS
    position = 60
    synonyms = (
        "symbolic regression, evolution, evolutionary algorithm, genetic algorithm, crossover, "
        "mutation"
    )
    checkable = {
        "error": "error",
        "r_squared": "R²",
        "error_without_memory": "error without memory",
    }
    examples = _EXAMPLES

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", _DATA.fields(query)), *_SETTINGS

    def solve(self, inputs: Inputs) -> Calculation[Evolved]:
        picks = yield from _DATA.choose(inputs)
        names, (target,) = picks["inputs"], picks["target"]
        settings = Settings(
            nodes=inputs["nodes"] or ARITHMETIC,
            scaled=inputs["scaling"] == "fitted",
            **{name: inputs[name] for name in (*PARAMS, "memory", "seed")},
        )
        rows = yield from inputs["table"].complete_rows([*names, target], field="inputs")
        x, y = rows.matrix(names), rows.matrix([target])[:, 0]
        return (yield from evolve.worked(x, y, settings, names, target))

    def answer(self, result: Evolved) -> Mapping[str, Value]:
        return {
            "target": result.target_name,
            "inputs": result.names,
            "formula": result.text,
            "tree": as_lists(result.program, result.names),
            "nodes": len(result.program),
            **attributes(result, "slots", "error", "r_squared", "error_without_memory", "stopped"),
            "generations": len(result.history),
            "best_errors": [each.best_error for each in result.history],
        }

    def show(self, result: Evolved, inputs: Inputs, query: Query) -> Iterator[Block]:
        yield _answer(result)
        yield _tree(result, Tree("The winning program", result.program), "tree")
        yield from _fit(result, result.program, result.slots)
        yield _progress(result)
        kinds = [KINDS[name] for name in inputs["nodes"] or ARITHMETIC]
        yield Heading("The kinds of node in play")
        yield Facts([(kind.shape, kind.meaning) for kind in kinds])
        seed = str((inputs["seed"] + 1) % 2**32)
        again = self.link_with("Evolve again with the next seed", query, seed=seed)
        yield from go_on(inputs, correlating([*result.names, result.target_name]), after=[again])

        def draw(scene: Scene) -> Iterator[Chart]:
            for number, tree in enumerate(scene.trees, 1):
                yield _tree(result, tree, f"tree-{number}")
            if scene.fitted:
                yield from _fit(result, scene.fitted.whole, scene.fitted.found)

        yield Steps(draw=draw)


def _answer(result: Evolved) -> Answer:
    text = "The search was for $target from $inputs. " + _VERDICTS[result.stopped]
    text += " Its typical error (root mean square) is $error"
    text += "." if result.r_squared is None else ", and R² is $r_squared."
    if not MEMORY_KINDS.isdisjoint(node.kind for node in result.program):
        text += " Read it from left to right, a row at a time, with the slots starting at $slots"
        text += ", as earlier programs left them." if any(result.slots) else "."
    if result.needs_memory:
        text += " Without memory, no formula of these inputs can have an error below $floor."
    values: dict[str, Value] = {"target": result.target_name, "inputs": listed(result.names)}
    values |= {"slots": result.slots, "error": result.error, "r_squared": result.r_squared}
    meaning = Prose(text, **values, count=len(result.history), floor=result.error_without_memory)
    return Answer([Formula("$y = $formula", y=result.target_name, formula=result.formula)], meaning)


def _tree(result: Evolved, tree: Tree, name: str) -> Chart:
    places = range(len(tree.program))
    labels = [node_name(node, result.names) for node in tree.program]
    colours = dict.fromkeys(places, Colour.BLUE)
    colours |= dict.fromkeys(places[tree.going], Colour.ORANGE)
    colours |= dict.fromkeys(places[tree.coming], Colour.GREEN)
    below = [[child.start for child in children(tree.program, place)] for place in places]
    roles = {Colour.BLUE: "", Colour.ORANGE: "goes", Colour.GREEN: "comes"}
    rows = [[n + 1, labels[n], [c + 1 for c in below[n]] or "", roles[colours[n]]] for n in places]
    return diagram(
        {place: Box([labels[place]], colours[place]) for place in places},
        [Edge(place, child) for place in places for child in below[place]],
        name=name,
        title=tree.title,
        description="A tree. Each node works on the values of those below it, from left to right.",
        data=Table(["Number", "Node", "Children", "Change"], rows),
    )


def _fit(result: Evolved, program: Program, slots: tuple[float, ...]) -> Iterator[Chart]:
    """The program against the data; nothing if it is undefined there."""
    try:
        view = replace(result, program=program, slots=slots).view(_DRAWN_ROWS)
    except UndefinedError:
        return
    some = f", {len(view.x)} of the rows" * (len(view.x) < len(result.target))
    points = Points(view.x, view.target, label=f"Data{some}", radius=2.5 if some else 3.5)
    rows = np.column_stack([view.x, view.target, view.outputs]).tolist()
    yield Chart(
        name="fit",
        title="The program against the data",
        description="The data as points, and the program’s output as a line.",
        data=Table([view.label, result.target_name, "Program"], rows),
        marks=[Line(*view.curve, colour=Colour.ORANGE, label="Program"), points],
        x_label=view.label,
        y_label=result.target_name,
    )


def _progress(result: Evolved) -> Chart:
    rows = [
        [number, *(value if math.isfinite(value) else None for value in generation)]
        for number, generation in enumerate(result.history, 1)
    ]
    numbers, best, median, _ = np.array(rows, dtype=float).T
    return line_chart(
        numbers,
        {"Best so far": best, "Median program": median},
        "Generation",
        "Error",
        name="progress",
        title="The error, generation by generation",
        description="The error of the best program so far, and each generation’s median.",
        data=Table(["Generation", "Best error", "Median error", "Mean nodes"], rows),
    )
