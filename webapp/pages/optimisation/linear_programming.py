"""The simplex method, walking from corner to corner of the feasible region."""

from collections.abc import Iterator, Mapping

import numpy as np

from mathcore.algebra.expressions import typeset
from mathcore.algebra.sums import signed_sum
from mathcore.equivalence.comparison import Comparison, Variant, numeric
from mathcore.equivalence.spaces import optimum
from mathcore.equivalence.typed import Typed
from mathcore.grammar.questions import RELATION_LATEX
from mathcore.grammar.tree import Name
from mathcore.numerics.floats import as_float
from mathcore.optimise import region
from mathcore.optimise.programme import Constraint, Programme, read_programme
from mathcore.optimise.simplex import RULE, Optimum, linear_programme
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Arrow, Chart, Colour, Label, Line, Mark, Points, Polygons
from webapp.charts.lines import line_chart
from webapp.charts.marks import coordinates
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries, Known, Outcomes
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query, TextField
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.pages.optimisation.charts import trail, xy

_WORKSHOP = "maximise 3x + 5y\nx <= 4\n2y <= 12\n3x + 2y <= 18\nx, y >= 0"
_DIET = (
    "minimise 2oats + 3milk\nprotein: oats + 3milk >= 9\nenergy: 2oats + milk >= 8\n"
    "bulk: oats + milk <= 9"
)
_CYCLING = (
    "maximise 0.75x1 - 20x2 + 0.5x3 - 6x4\n0.25x1 - 8x2 - x3 + 9x4 <= 0\n"
    "0.5x1 - 12x2 - 0.5x3 + 3x4 <= 0\nx3 <= 1"
)
_MOST_LABELS = 8
_MOST_ECHOED = 10
_HINT = (
    "The objective, then one constraint to a line, with <=, >= or =, and a number or a name if "
    "you like. Variables are at least 0, unless you write “x free” or a bound such as x >= -5. Up "
    "to 40 variables and 60 constraints."
)


def _optimal(mine: Typed, known: Known) -> Comparison:
    return optimum(mine, read_programme(known["programme"]), float(known["value"]))


def _other_sign(known: Known) -> Iterator[Variant]:
    yield Variant("Some books give shadow prices the other sign.", -numeric(known["shadow_prices"]))


_OBJECTIVE = [
    f"{best} {name}"
    for best in ("", "max", "min", "maximum", "minimum", "optimal")
    for name in ("", "z", "P", "C", "f", "profit", "cost", "value", "objective")
]
_ENDINGS = Outcomes(
    {
        "infeasible": (
            r"infeasible|not feasible|no (?:feasible )?solution",
            "No point is feasible.",
        ),
        "unbounded": (
            r"unbounded|no (?:finite )?(?:maximum|minimum)",
            "The objective is unbounded.",
        ),
        "optimal": (r"bounded", "The programme has a best value."),
    },
    lambda known: (
        "unbounded" if known["ray"] else "infeasible" if known["x"] is None else "optimal"
    ),
)


class LinearProgramming(Lesson[Optimum]):
    slug = "linear-programming"
    title = "Linear programming"
    summary = "The best plan within linear limits, by simplex tableaux in exact fractions."
    intro = (
        "Each constraint is a straight edge, and together they fence in the plans that are "
        "allowed: the feasible region. If there is a best plan, a corner has it. The simplex "
        "method walks along the edges from corner to better corner, keeping its accounts in a "
        "table called a tableau."
    )
    topic = Topic.OPTIMISATION
    position = 40
    synonyms = (
        "LP, linear program, simplex, tableau, shadow prices, optimisation, maximise profit, "
        "maximise, minimise cost, subject to, constraints, feasible region, objective function, "
        "slack variables, duality, operations research, LPP, graphical method"
    )
    checkable = {
        "value": Checkable("value", symbols=_OBJECTIVE),
        "x": Entries(
            "unknown", whole="optimal point", names="variables", rule=_optimal, symbols=["at"]
        ),
        "shadow_prices": Entries("shadow price", variants=_other_sign),
        "slacks": Entries("slack"),
        "pivots": "pivots",
    }
    outcomes = [_ENDINGS]
    examples = (
        Example("Two products", {"programme": _WORKSHOP}),
        Example("A diet, in two phases", {"programme": _DIET}),
        Example("Infeasible", {"programme": _WORKSHOP + "\nx + y >= 9"}),
        Example("Unbounded", {"programme": "maximise 3x + 5y\nx <= 4"}),
        Example("Breaking a cycle", {"programme": _CYCLING}),
    )
    groups = (
        Group("", [TextField("programme", "Programme", 8, hint=_HINT), ChoiceField.of(RULE)]),
    )

    def solve(self, inputs: Inputs) -> Calculation[Optimum]:
        return linear_programme.worked(inputs["programme"], inputs["rule"])

    def answer(self, result: Optimum) -> Mapping[str, Value]:
        keys = ("x", "value", "shadow_prices", "ranges", "slacks", "ray", "pivots")
        return {"variables": result.programme.variables} | attributes(result, *keys)

    def show(self, result: Optimum, inputs: Inputs, query: Query) -> Iterator[Block]:
        programme = result.programme
        symbols = [typeset(Name(name)) for name in programme.variables]
        rows = list(_as_read(programme, symbols))
        yield Answer(*_headline(result), _echo(rows[: len(programme.constraints) + 1]))
        draw = _region if len(symbols) == 2 else _progress
        yield draw(result, result.pivots)
        read = Table(["Name", "Formula"], rows)
        yield Listing("programme", "The programme as read", read, narrow=True)
        if result.shadow_prices and result.ranges and result.slacks:
            each = enumerate(zip(result.slacks, result.shadow_prices, result.ranges, strict=True))
            cells = [[programme.label(i), slack, price, *ends] for i, (slack, price, ends) in each]
            table = Table(["Constraint", "Slack", "Shadow price", "From", "To"], cells)
            note = Prose(
                "A shadow price is the objective’s change per extra unit on that right-hand side. "
                "It holds at least while that side stays between From and To. A constraint with "
                "slack left over is worth nothing."
            )
            yield Listing("prices", "What each constraint is worth", table, note)
        yield Steps(draw=lambda last: [draw(result, last)])


def _headline(result: Optimum) -> tuple[list[Formula], Prose]:
    ending = result.ending()
    if result.x is None or result.value is None:
        return [Formula("$title", title=ending.title)], Prose(ending.text, **ending.values)
    point, z = result.programme.named(result.x), result.programme.spare_letter()
    headline = Formula(z + r" = $value \qquad \text{at }\; $point", value=result.value, point=point)
    word = "greatest" if result.programme.maximise else "least"
    text = f"This is the {word} value of the objective that the constraints allow."
    return [headline], Prose(text if result.outcome == "ok" else ending.text, **ending.values)


def _echo(rows: list[tuple[Value, Value]]) -> list[Formula]:
    (goal, objective), limits = rows[0], [formula for _, formula in rows[1:]]
    if limits[_MOST_ECHOED:]:
        limits[_MOST_ECHOED:] = [f"and {len(limits) - _MOST_ECHOED} more, listed below"]
    aim = Formula(r"$goal \; $objective", goal=goal, objective=objective)
    return [aim, Formula.join(r"\qquad", ["subject to", *limits])] if limits else [aim]


def _as_read(programme: Programme, symbols: list[Formula]) -> Iterator[tuple[Value, Value]]:
    objective = signed_sum([*programme.objective, programme.constant], symbols)
    goal = "Maximise" if programme.maximise else "Minimise"
    yield goal, Formula(programme.spare_letter() + " = $sum", sum=objective)
    for index, each in enumerate(programme.constraints):
        latex, total = f"$sum {RELATION_LATEX[each.relation]} $bound", signed_sum(each[0], symbols)
        yield programme.label(index), Formula(latex, sum=total, bound=each.bound)
    for label, is_free in (("At least 0", False), ("Of either sign", True)):
        if names := [name for name in programme.variables if (name in programme.free) == is_free]:
            yield label, [typeset(Name(name)) for name in names]


def _edges(result: Optimum, box: region.Box) -> Iterator[Mark]:
    lines = {
        index: coordinates([ends[0], ends[-1]])
        for index, each in enumerate(result.programme.constraints)
        if any(each.coefficients) and (ends := region.cut(box, [each._replace(relation="=")]))
    }
    size = np.ptp(coordinates(box), axis=1)
    spots = {index: np.linspace(ends[0], ends[1], 40) for index, ends in lines.items()}
    for index, line in lines.items():
        colour = Colour.PINK if index in result.conflict else Colour.MUTED
        yield Line(*xy(line), colour=colour, width=1.2)
        if len(lines) <= _MOST_LABELS:
            # A name goes where its line is furthest from the others.
            own = spots[index][6:-6]
            others = np.vstack([coordinates(box)[:, 0], *(spots[i] for i in spots if i != index)])
            room = np.linalg.norm((own[:, None] - others) / size, axis=2).min(axis=1)
            name = result.programme.label(index)
            yield Label(*xy(own[room.argmax()]), texts=[name], colour=Colour.INK)


def _region(result: Optimum, last: int) -> Chart:
    programme, corners = result.programme, region.corners(result.programme)
    box = region.window(programme, [*corners, *result.path], with_intercepts=not corners)
    marks: list[Mark] = []
    if inside := region.region(programme, box):
        x, y = xy(inside)
        if len(inside) > 2:
            marks.append(Polygons([x], [y], opacity=0.2, label="Feasible"))
        else:
            marks.append(Line(x, y, width=7, opacity=0.3, label="Feasible"))
    marks += _edges(result, box)
    here, path = result.path[last], coordinates(result.path[: last + 1])
    if any(programme.objective) and result.x is not None:
        level = Constraint(programme.objective, "=", programme.value(here) - programme.constant)
        ends_of_level = xy(region.cut(box, [level]))
        marks.append(Line(*ends_of_level, colour=Colour.GREEN, dashed=True, label="Equally good"))
    marks += trail(path, Colour.ORANGE, "Simplex", 2.6)
    if result.ray and last == result.pivots:
        ray = np.array(result.ray)
        tip = np.array(here) + ray / max(abs(ray) / np.ptp(np.array(box), axis=1)) / 5
        marks.append(Arrow(*xy([here, tip]), colour=Colour.ORANGE, width=2.6))
    marks.append(Points(*xy(path[-1]), colour=Colour.INK, radius=4.5))
    rows = [[*point, programme.value(point)] for point in corners or result.path]
    (left, right), (bottom, top) = coordinates(box).tolist()
    return Chart(
        name="region",
        title="The feasible region" if inside else "The constraints leave no region",
        description="The edge of each constraint, and the corners that the simplex method visits.",
        data=Table([*programme.variables, "Objective"], rows),
        marks=marks,
        x_label=programme.variables[0],
        y_label=programme.variables[1],
        x_range=(left, right),
        y_range=(bottom, top),
    )


def _progress(result: Optimum, last: int) -> Chart:
    values = [as_float(result.programme.value(x)) for x in result.path[: last + 1]]
    return line_chart(
        range(last + 1),
        {"Objective": values},
        "Pivot",
        name="objective",
        title="The objective at each corner",
        description="The objective after each pivot. During phase 1 it may get worse.",
        data=Table(["Iteration", "Objective"], list(enumerate(values))),
    )
