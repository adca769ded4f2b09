"""k-means clustering."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mathcore.equivalence.comparison import Comparison, numeric, same_groups
from mathcore.equivalence.forms import partition
from mathcore.learning import kmeans
from mathcore.learning.elbow import Elbow, choose_k
from mathcore.learning.points import SCALE
from mathcore.reading.points import MAX_POINTS
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Notice, Table, Value
from webapp.charts import Arrow, Chart, Colour, Label, Mark, Points
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries, Known
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import SEED, ChoiceField, DataField, Group, Inputs, NumberField, Query
from webapp.lessons.fields.typed_data import PointsField
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.onward import correlating, describing, go_on
from webapp.pages.learning import point_sets
from webapp.pages.learning.point_sets import PointSet

_BUDGET = 1.5e9
_HINT = f"One to a line: x and y. Up to {MAX_POINTS}. A click on the chart adds one."
_POINTS = PointsField("points", "Points", lines=6, optional=True, hint=_HINT)
_DATA = point_sets.data_input([point_sets.COLUMNS], [_POINTS], "centres", shares=True)
_K = NumberField.of(kmeans.K, hint="At most 30.")
_CENTRES = DataField(
    "centres",
    "Your own first centres",
    optional=True,
    hint="Such as 1 3; 1 4. Their number takes the place of k.",
)
_STARTS = NumberField.of(kmeans.STARTS, hint="At most 20.")
_ROUNDS = NumberField.of(kmeans.ROUNDS, hint="At most 1,000. A large table may stop sooner.")
_RULES = Group("The clusters", [_K, ChoiceField.of(SCALE)])
_START = Group(
    "The start", [_CENTRES, ChoiceField.of(kmeans.INIT), _STARTS, _ROUNDS, SEED], folded=True
)
_SIX, _CORNERS = "1 3\n1 4\n2 4\n3 1\n4 1\n4 2", "0 0\n0 2\n8 0\n8 2"
_THREE = point_sets.blobs(2, 20, (2, 6, 0.9, ""), (5.5, 2.5, 1, ""), (8.5, 6.5, 1, ""))
_CLUSTERS = Entries(
    "cluster",
    whole="clusters of the points",
    listed=False,
    rule=lambda mine, known: same_groups(mine, numeric(known["clusters"])),
    is_open=lambda *_: True,
)


class Result(NamedTuple):
    rows: PointSet
    found: kmeans.Clusters
    elbow: Elbow


class KMeans(Lesson[Result]):
    slug = "k-means"
    title = "k-means clustering"
    summary = "Find groups in unlabelled points by assigning and recentring in turn."
    intro = (
        "k-means splits points into k groups without being told what the groups are. It repeats "
        "two moves: give each point to the nearest centre, then move each centre to the mean of "
        "its points. Go one step at a time to watch the centres travel. Typed examples are made up."
    )
    topic = Topic.CLUSTERING
    position = 40
    synonyms = (
        "k-means, clustering, cluster analysis, centroids, elbow, silhouette, Lloyd’s algorithm, "
        "unsupervised learning, segmentation, segment customers, group similar, divide into "
        "groups, find groups, natural groups"
    )
    courses = {Course.DATA_MINING: 60}
    checkable = {
        "squared_error": "squared error",
        "silhouette": "silhouette",
        "best_k": "best k",
        "centres": Entries("centres", listed=False, any_order=True),
        "clusters": _CLUSTERS,
        "sizes": Entries("cluster size", listed=False, any_order=True),
    }
    examples = (
        Example("Three groups", {"points": _THREE, "k": "3"}),
        Example("Six points", {"points": _SIX, "k": "2", "centres": "1 3; 1 4"}),
        Example("A slow start", {"points": _THREE, "centres": "1 7; 2 7; 2 5"}),
        Example("Stuck in a bad answer", {"points": _CORNERS, "k": "2", "centres": "4 0; 4 2"}),
        Example("Draw your own", {"points": "1 1\n9 9", "k": "2"}),
        Example(
            "Old Faithful",
            {
                "table": "old-faithful",
                "columns": ["eruption_minutes", "wait_minutes"],
                "k": "2",
                "scale": "standard",
            },
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", _DATA.fields(query)), _RULES, _START

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        if inputs["table"]:
            rows, _ = yield from point_sets.from_table(_DATA, inputs)
        else:
            rows = PointSet.typed(point_sets.required(inputs, "points"))
        settings = {key: inputs[key] for key in ("k", "init", "starts", "scale", "rounds", "seed")}
        if inputs["centres"]:
            settings["centres"] = yield from rows.further(inputs["centres"], "centres")
            if (k := len(settings["centres"])) != inputs["k"]:
                yield Notice(f"k is {k}, the number of first centres given. Clear them to set k.")
        found = yield from kmeans.cluster.worked(
            rows.points,
            names=rows.names,
            budget=_BUDGET,
            exact=True,
            shares=rows.shares,
            **settings,
        )
        elbow = yield from choose_k.worked(rows.points, found, inputs["scale"], inputs["seed"])
        return Result(rows, found, elbow)

    def more_checkable(
        self, result: Result, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        clusters = result.found.labels + 1

        def as_sets(text: str, _: Known) -> Comparison | None:
            return partition(text, numeric(result.rows.points), numeric(clusters))

        return {"clusters": (replace(_CLUSTERS, own_form=as_sets), clusters)}

    def answer(self, result: Result) -> Mapping[str, Value]:
        found, elbow = result.found, result.elbow
        return {
            "columns": result.rows.names,
            "centres": found.exact_centres,
            "sizes": found.sizes.tolist(),
            **({} if found.shares is None else {"weights": found.weights.tolist()}),
            "clusters": found.labels + 1,
            "rows": result.rows.numbers,
            "squared_error": found.exact_error,
            "rounds": found.rounds,
            "silhouette": elbow.silhouette,
            "squared_error_by_k": elbow.errors,
            "silhouette_by_k": elbow.silhouettes,
            "best_k": elbow.best_k,
        }

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        (rows, found, elbow), k = result, len(result.found.centres)
        ending = "settled in" if found.converged else "had not settled by"
        text = "Grouped by $columns, the $n points form clusters of sizes $sizes"
        text += f", which {ending} round $rounds."
        if elbow.silhouette is not None:
            text += " Their silhouette is $silhouette, where 1 means tight and well apart."
        if elbow.best_k:
            text += " The silhouette favours k = $best_k."
        values = {**self.answer(result), "columns": listed(rows.names), "n": len(rows.points)}
        error = Formula(r"\text{squared error} = $error", error=found.exact_error)
        yield Answer([error], Prose(text, **values))
        chart = _picture(result, kmeans.Stage(found.centres, found.labels[found.sample]))
        yield chart if inputs["table"] or len(rows.names) != 2 else replace(chart, adds_to="points")
        sizes = {"Points": found.sizes} | ({} if rows.shares is None else {"Weight": found.weights})
        parts = enumerate(zip(found.exact_centres, *sizes.values(), strict=True), 1)
        centres = Table(["Cluster", *sizes, *rows.names], [[n, *a, *b] for n, (b, *a) in parts])
        yield Listing("centres", "The centres", centres, narrow=True)
        yield (errors := _against_k("elbow", "Squared error", elbow.errors, k))
        if elbow.best_k:
            yield _against_k("silhouette", "Silhouette", elbow.silhouettes, k)
        yield from go_on(inputs, describing(rows.names), correlating(rows.names))
        yield Steps(draw=lambda at: [errors if isinstance(at, Elbow) else _picture(result, at)])
        members: Any = np.column_stack([rows.numbers, found.labels + 1])
        table = Table(["Row", "Cluster"], members)
        yield Listing("clusters", "Each row’s cluster", table, narrow=True).first(6)


def _picture(result: Result, stage: kmeans.Stage) -> Chart:
    points, names = result.rows.points[result.found.sample], result.rows.names
    total, numbers = len(result.rows.points), [str(n + 1) for n in range(len(stage.centres))]
    marks: list[Mark] = [Points(*point_sets.xy(points), colour=Colour.MUTED, radius=3)]
    if stage.labels is not None:
        marks = [
            point_sets.spokes(hub, points[stage.labels == n], colour=Colour.series(n), opacity=0.3)
            for n, hub in enumerate(stage.centres if len(points) < 150 else ())
        ]
        marks += point_sets.grouped(points, stage.labels, numbers)
    x, y = point_sets.xy(stage.centres)
    marks.append(Points(x, y, colour=Colour.INK, hollow=True, radius=5.5, label="Centre"))
    if stage.before is not None:
        moves = np.stack([stage.before, stage.centres], axis=1)
        marks += [Arrow(*point_sets.xy(move), colour=Colour.INK, width=1.5) for move in moves]
    if stage.labels is None or len(numbers) > 6:
        marks.append(Label(x, y, texts=numbers, colour=Colour.INK))
    labels = [""] * len(points) if stage.labels is None else (stage.labels + 1).tolist()
    rows = [[*row, label] for row, label in zip(points[:, :2].tolist(), labels, strict=True)]
    return point_sets.scatter(
        names,
        point_sets.window(points, stage.centres),
        "The clusters" + f", with {len(points):,} of the {total:,} rows" * (len(points) < total),
        name="points",
        description="The points, coloured by cluster, with a ring at each centre.",
        data=Table([*names[:2], "Cluster"], rows),
        marks=marks,
    )


def _against_k(name: str, measure: str, scores: Sequence[float | None], k: int) -> Chart:
    text = f"{measure} of the best clustering found for each k."
    return point_sets.by_k(measure, scores, k, name=name, title=f"The {name}", description=text)
