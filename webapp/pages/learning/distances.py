"""Distances and similarities between two lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mathcore.answer_check import Alternative
from mathcore.columns import Role
from mathcore.learning.distances import Comparison, compare
from mathcore.learning.slips import distance_slips
from mathcore.learning.vectors import LISTED
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Arrow, Chart, Colour, Label, Line, Mark, Points, segments
from webapp.charts.scatter import scatter_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import Group, Inputs, NumbersField, Query
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.lessons.onward import correlating, go_on
from webapp.pages.learning import point_sets

_LISTS = [
    NumbersField("a", "List a", optional=True),
    NumbersField("b", "List b", optional=True, hint="As many numbers as a, up to 1,000."),
]
_DATA = point_sets.data_input([Role("columns", "Columns", count=2, hint="Tick two.")], _LISTS)
_MEASURES = {
    "euclidean": ("Euclidean distance", "0", "size matters, and large gaps most"),
    "manhattan": ("Manhattan distance", "0", "one odd entry should not decide"),
    "cosine": ("Cosine similarity", "1", "only proportions matter"),
    "pearson": ("Pearson correlation", "1", "only rising and falling together matters"),
    "tanimoto": ("Tanimoto similarity", "1", "the lists mark what is present"),
}


class Result(NamedTuple):
    names: Sequence[str]
    found: Comparison


class Distances(Lesson[Result]):
    slug = "distances"
    title = "Distance and similarity"
    summary = "Euclidean, Manhattan, cosine, Pearson and Tanimoto, term by term."
    intro = (
        "Finding neighbours, clusters or people with your taste all starts from one question: how "
        "alike are two lists of numbers? A distance is small when they are alike, and a similarity "
        "is large. The measures can disagree, because each ignores something different."
    )
    topic = Topic.CLUSTERING
    position = 20
    synonyms = (
        "distance, similarity, Euclidean, Manhattan, city block, cosine similarity, Pearson "
        "correlation, Jaccard, Tanimoto, distance between two points, dissimilarity"
    )
    courses = {Course.DATA_MINING: 20}
    checkable = {
        "euclidean": "Euclidean distance",
        "manhattan": "Manhattan distance",
        "cosine": "cosine similarity",
        "pearson": "Pearson correlation",
        "tanimoto": "Tanimoto coefficient",
    }
    examples = (
        Example("Two points", {"a": "1 4", "b": "5 1"}),
        Example("A harsh and a kind critic", {"a": "1 3 2 1 3", "b": "3 5 4 3 5"}),
        Example("A short and a long text", {"a": "2 0 1 3", "b": "20 0 10 30"}),
        Example("Two baskets", {"a": "1 1 0 1 0 0", "b": "1 0 0 1 1 0"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return [Group("", _DATA.fields(query))]

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        if inputs["table"]:
            found, _ = yield from point_sets.from_table(_DATA, inputs)
            (a, b), names = found.points.T, found.names
        else:
            first, second = point_sets.required(inputs, "a"), point_sets.required(inputs, "b")
            a, b = first, second.in_order(first.labels, "b")
            names = [first.name or "a", second.name or "b"]
        return Result(names, (yield from compare.worked(a, b)))

    def answer(self, result: Result) -> Mapping[str, Value]:
        return attributes(result.found, *_MEASURES) | {"columns": result.names}

    def slips(self, key: str, result: Result, inputs: Inputs) -> Iterator[Alternative]:
        return distance_slips(result.found, key)

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        values, found = self.answer(result), result.found
        text = (
            "Along a grid of streets $a and $b are $manhattan apart. Their cosine similarity is "
            "$cosine, their correlation $pearson and their Tanimoto similarity $tanimoto."
        )
        distance = Formula(r"\text{Euclidean distance} = $d", d=found.euclidean)
        yield Answer([distance], Prose(text, a=result.names[0], b=result.names[1], **values))
        yield _picture(found, "")
        yield _pairs(found)
        rows = [[name, values[key], *rest] for key, (name, *rest) in _MEASURES.items()]
        table = Table(["Measure", "Value", "If identical", "Use it when"], rows)
        yield Listing("measures", "The five measures", table)
        yield from go_on(inputs, correlating(result.names))
        yield Steps(draw=lambda key: [_pairs(found) if key == "pearson" else _picture(found, key)])


def _first(found: Comparison, most: int) -> tuple[np.ndarray, np.ndarray, Table, str]:
    a, b = found.a[:most].astype(float), found.b[:most].astype(float)
    table = Table(["i", "a", "b"], list(zip(range(1, len(a) + 1), a, b, strict=True)))
    return a, b, table, f" (the first {most})" * (len(found.a) > most)


def _picture(found: Comparison, measure: str) -> Chart:
    """Two numbers each make points in a plane; longer lists are drawn as profiles."""
    a, b, table, some = _first(found, LISTED)
    x, is_planar = np.arange(1, len(a) + 1), len(a) == 2
    if is_planar:
        marks = list(_in_a_plane(a, b, measure))
    else:
        gaps = segments(x, a, x, b)
        marks = [Line(*gaps, colour=Colour.MUTED, dashed=True, width=1, label="Gap")]
        for name, y, colour in (("a", a, Colour.BLUE), ("b", b, Colour.ORANGE)):
            marks += [Line(x, y, colour=colour, label=name), Points(x, y, colour=colour)]
    return Chart(
        name="lists",
        title="The lists as points" if is_planar else f"The lists, entry by entry{some}",
        description="The two lists, and the gaps between them.",
        data=table,
        marks=marks,
        x_label="First entry" if is_planar else "Entry",
        y_label="Second entry" if is_planar else "Value",
        to_scale=is_planar,
        whole_x=not is_planar,
    )


def _in_a_plane(a: np.ndarray, b: np.ndarray, measure: str) -> Iterator[Mark]:
    x, y = np.transpose([a, b])
    if measure in ("", "euclidean"):
        yield Line(x, y, label="Euclidean")
    if measure in ("", "manhattan"):
        yield Line(x[[0, 1, 1]], y[[0, 0, 1]], colour=Colour.ORANGE, dashed=True, label="Manhattan")
    if measure not in ("euclidean", "manhattan"):
        for end, label in ((a, "Directions"), (b, "")):
            yield Arrow([0, end[0]], [0, end[1]], colour=Colour.GREEN, width=1.5, label=label)
    yield Points(x, y, colour=Colour.INK)
    yield Label(x, y, texts="ab", colour=Colour.INK)


def _pairs(found: Comparison) -> Chart:
    a, b, table, some = _first(found, 300)
    means = [float(each) for each in found.means]
    return scatter_chart(
        a,
        b,
        "a",
        "b",
        over=[Points(means[:1], means[1:], hollow=True, colour=Colour.INK, label="Means")],
        name="pairs",
        title=f"b against a{some}",
        description="One point for each entry. Points on a rising line have a correlation of 1.",
        data=table,
    )
