"""Magic squares: a trial of the decompositions on matrices whose answers are known."""

from collections.abc import Iterator, Mapping

import numpy as np

from mathcore.linalg.magic import FIRST_ORDER, Trial, Trials, try_decompositions
from mathcore.params import Domain
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Points
from webapp.charts.lines import line_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example, Lesson
from webapp.render.matrices import opened

_ORDERS = Domain(FIRST_ORDER, 64, whole=True)
_ORDER = NumberField("order", "Order to show", _ORDERS, "n", (3, 32), default="4")
_LAST = NumberField("last", "Tabulate up to order", _ORDERS, default="32")
_METHODS = ("LU", "QR", "Cholesky", "Eigen", "SVD")
_KINDS = {"Odd": (1, 3), "Twice an odd number": (2,), "Multiple of 4": (0,)}
_PAGES = {"properties": "Rank", "lu": "LU", "qr": "QR", "eig": "Eigenvalues", "svd": "SVD"}


class MagicSquares(Lesson[Trials]):
    slug = "magic-squares"
    title = "Magic squares"
    summary = "Five decompositions, tried on squares whose answers are known."
    intro = (
        "In a magic square every row, column and diagonal has the same sum. That sum is also its "
        "trace and its largest eigenvalue, and its rank follows a pattern, so magic squares make a "
        "good test of matrix arithmetic: here five decompositions run on every order."
    )
    topic = Topic.MATRICES
    position = 60
    checkable = {
        "trace": "trace",
        "largest_eigenvalue": "largest eigenvalue",
        "rank": "rank",
        "condition": "condition number",
    }
    examples = (
        Example("Order 4", {"order": "4"}),
        Example("Odd", {"order": "5"}),
        Example("Twice an odd number", {"order": "6"}),
    )
    groups = (Group("", [_ORDER, _LAST]),)

    def solve(self, inputs: Inputs) -> Calculation[Trials]:
        return try_decompositions(inputs["order"], inputs["last"])

    def answer(self, result: Trials) -> Mapping[str, Value]:
        orders = [trial._asdict() for trial in result.by_order]
        return {"square": result.square, **result.chosen._asdict(), "orders": orders}

    def show(self, result: Trials, inputs: Inputs, query: Query) -> Iterator[Block]:
        text = (
            "Every row, column and diagonal adds up to $trace. The largest eigenvalue is "
            "$largest_eigenvalue, and the rank is $rank."
        )
        yield Answer([Formula("$a", a=result.square)], Prose(text, **result.chosen._asdict()))
        yield from _charts(result.by_order)
        links = [opened(result.square, label, page) for page, label in _PAGES.items()]
        if all(links):
            yield Links("Work through this square", [link for link in links if link])
        columns = ["Order", "Trace", "Largest eigenvalue", "Rank", "Condition", *_METHODS]
        rows = [
            (
                self.link_with(trial.order, query, order=str(trial.order)),
                *trial[1:5],
                *(round(residual, 2) for residual in trial[5:]),
            )
            for trial in result.by_order
        ]
        yield Listing(
            "orders",
            "Every order",
            Table(columns, rows),
            Prose("The last five columns are residuals, in units of n times the rounding error."),
            whole=Table(columns, result.by_order),
            highlighted=frozenset([result.chosen.order - FIRST_ORDER]),
        )
        yield Steps()


def _charts(trials: list[Trial]) -> Iterator[Chart]:
    pairs = [(trial.order, trial.rank) for trial in trials]
    orders, ranks = np.transpose(pairs)
    kinds = {name: np.isin(orders % 4, rests) for name, rests in _KINDS.items()}
    yield Chart(
        name="ranks",
        title="Rank by order",
        description="The ranks fall on three lines: n, n/2 + 2 and 3.",
        data=Table(["Order", "Rank"], pairs),
        marks=[
            Points(orders[some], ranks[some], colour=Colour.series(k), label=name)
            for k, (name, some) in enumerate(kinds.items())
        ],
        x_label="Order",
        y_label="Rank",
        whole_x=True,
        traced=True,
    )
    yield line_chart(
        orders.tolist(),
        {name: [t[5 + k] for t in trials] for k, name in enumerate(_METHODS)},
        "Order",
        "Residual",
        name="residuals",
        title="Error after multiplying back",
        description="Every residual stays within a few rounding errors, even for singular squares.",
    )
