"""k nearest neighbours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mathcore.columns import CATEGORY, Categories, Role
from mathcore.errors import InputError
from mathcore.learning import knn
from mathcore.learning.points import SCALE, Indices, as_points, part_of
from mathcore.numerics.arrays import Floats
from mathcore.numerics.thinning import sample_rows
from mathcore.reading.points import MAX_POINTS, UNKNOWN
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Notice, Table, Value
from webapp.charts import Chart, Colour, Line, Mark, Points, Polygons
from webapp.charts.marks import Range
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries, one_of
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.data_input import UnusedField
from webapp.lessons.fields import SEED, ChoiceField, DataField, Group, Inputs, NumberField, Query
from webapp.lessons.fields.typed_data import PointsField
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.onward import clustering, go_on
from webapp.pages.learning import point_sets
from webapp.pages.learning.point_sets import PointSet

_MAX_CLASSES = 50
_HINT = f"One to a line: x, y and a class, or ? to classify it. Up to {MAX_POINTS}."
_POINTS = PointsField("points", "Points", lines=6, classed=True, optional=True, hint=_HINT)
_CLASS = Role("class", "Class", CATEGORY, names=["class", "label", "species", "target", "outcome"])
_AT = DataField(
    "at",
    "New points to classify",
    optional=True,
    hint="A number for each column, and a line for each point. Rows with no class count too.",
)
_K = NumberField.of(knn.K, hint="At most 100.")
_RULES = Group("The rule", [_K, *map(ChoiceField.of, (SCALE, knn.METRIC, knn.WEIGHTS))])
_TEST = Group("The test", [NumberField.of(knn.HELD_OUT), SEED], folded=True)
_DATA = point_sets.data_input([point_sets.COLUMNS, _CLASS], [_POINTS], "at", "adds", shares=True)
_THREE = point_sets.blobs(4, 20, (3, 6, 1.2, "a"), (6, 3, 1.2, "b"), (8, 6.5, 1.2, "c"))
_APPLICANT = "57 43500"
_LOANS = (
    "age,income,repaid\n23,41000,no\n25,62000,no\n27,35000,no\n29,78000,no\n31,52000,no\n"
    "33,45000,no\n24,70000,no\n48,43000,yes\n52,64000,yes\n55,37000,yes\n58,80000,yes\n"
    "61,55000,yes\n46,72000,yes\n50,48000,yes"
)


class Result(NamedTuple):
    model: knn.Classifier
    names: Sequence[str]
    numbers: Indices
    found: knn.Classification | None
    found_rows: Sequence[Value]  # each new point's row, if it has one
    accuracy: knn.Accuracy | None
    target: str  # the name of the column of classes


class NearestNeighbours(Lesson[Result]):
    slug = "knn"
    title = "k nearest neighbours"
    summary = "Classify a point by the vote of the rows nearest to it."
    intro = (
        "To guess the class of something new, find the k known cases most like it and let them "
        "vote. A small k follows every quirk of the data; a large k smooths the quirks away, and "
        "in the end the real pattern too. Typed examples are made up."
    )
    topic = Topic.CLASSIFICATION
    position = 30
    synonyms = (
        "kNN, nearest neighbours, closest neighbours, classification, classifier, classify a new "
        "point, lazy learning"
    )
    courses = {Course.DATA_MINING: 50}
    outcomes = [one_of("class", "votes", lambda x: x["class"] and str(x["class"]))]
    checkable = {
        "distances": Entries("neighbour’s distance"),
        "accuracy_by_k": "accuracy",
        "best_k": "best k",
        "baseline": "baseline",
    }
    examples = (
        Example("Three classes", {"points": f"{_THREE}\n5.5 5.2 ?", "k": "5"}),
        Example("Six points", {"points": "1 3 a\n1 4 a\n2 4 a\n3 1 b\n4 1 b\n4 2 b\n3 2 ?"}),
        Example("A tied vote", {"points": "1 1 a\n2 3 a\n5 2 b\n6 4 b\n3.2 2.5 ?", "k": "2"}),
        Example("Income swamps age", {"data": _LOANS, "at": _APPLICANT}),
        Example("The same, scaled", {"data": _LOANS, "at": _APPLICANT, "scale": "standard"}),
        Example("Draw your own", {"points": "1 1 a\n9 9 b", "k": "1", "adds": "a"}),
        Example(
            "Which penguin is it?",
            {
                "table": "penguins",
                "columns": ["bill_length_mm", "flipper_length_mm"],
                "class": "species",
                "at": "45 205",
                "k": "5",
                "scale": "standard",
            },
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        fields = _DATA.fields(query)
        fields.insert(1, _class_menu(query, clickable=not _DATA.table.is_given(query)))
        return Group("", [*fields, _AT]), _RULES, _TEST

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        rows, codes, classes, target = yield from _classed_rows(inputs)
        known = codes >= 0
        rules = {key: inputs[key] for key in ("k", "metric", "weights", "scale")}
        rules["shares"] = part_of(rows.shares, np.flatnonzero(known))
        model = knn.Classifier.of(rows.points[known], codes[known], names=rows.names, **rules)
        model = replace(model, classes=[classes[code] for code in model.classes])
        at, numbers, found = rows.points[~known], rows.numbers[~known].tolist(), None
        if inputs["at"]:
            typed = yield from rows.further(inputs["at"], "at")
            at, numbers = np.vstack([at, typed]), numbers + [""] * len(typed)
        if len(at) > (most := model.affordable):
            yield Notice(f"The work budget covers the last {most:,} of {len(at):,} new points.")
            at, numbers = at[-most:], numbers[-most:]
        if len(at):
            found = yield from knn.explain(model, at, rows.numbers[known])
        accuracy = yield from knn.validate.worked(model, inputs["held_out"], inputs["seed"])
        return Result(model, rows.names, rows.numbers[known], found, numbers, accuracy, target)

    def answer(self, result: Result) -> Mapping[str, Value]:
        found, test = result.found, result.accuracy
        return {
            "columns": result.names,
            "class": found and found.predicted[-1],
            "neighbours": found and result.numbers[found.neighbours[-1]],
            "distances": found and found.distances[-1],
            "votes": found and dict(zip(result.model.classes, found.votes[-1], strict=True)),
            "predicted": found.predicted if found else [],
            "accuracy_by_k": test and test.by_k,
            "best_k": test and test.best_k,
            "baseline": test and test.baseline,
        }

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        model, found = result.model, result.found
        last = knn.Stage(found.neighbours[-1], int(found.winners[-1])) if found else None
        yield _headline(result, not inputs["table"])
        # The example's applicant stays in the form when the reader brings other rows.
        is_changed = "".join(query.get("data", ())).split() != _LOANS.split()
        is_leftover = is_changed and query.get("at") == [_APPLICANT]
        picture = partial(_picture, result, holds_new=not is_leftover)
        chart = picture(last, shaded=True)
        is_clickable = not inputs["table"] and len(result.names) == 2
        yield replace(chart, adds_to="points", tag_from="adds") if is_clickable else chart
        if result.accuracy:
            yield _accuracy_chart(result.accuracy, model.k)
        if found and len(found.at) > 1:
            parts = zip(result.found_rows, found.at.tolist(), found.predicted, strict=True)
            whole = Table(["Row", *result.names, "Class"], [[a, *b, c] for a, b, c in parts])
            note = Prose("The download has all $n.", n=len(found.at)) if whole.rows[20:] else None
            shown = replace(whole, rows=whole.rows[-20:])
            yield Listing("predicted", "The new points", shown, note, whole)
        yield from go_on(inputs, clustering(result.names))

        def draw(at: knn.Stage | knn.Accuracy) -> Iterator[Chart]:
            if isinstance(at, knn.Accuracy):
                yield _accuracy_chart(at, model.k)
            else:
                yield picture(at, shaded=False)

        yield Steps(draw=draw)


def _class_menu(query: Query, clickable: bool) -> ChoiceField | UnusedField:
    if not clickable:
        return UnusedField("adds", "", ["adds"])
    try:
        typed = _POINTS.read(query)
    except InputError:
        typed = None
    used = set(filter(None, typed.classes if typed else ()))
    fresh = [letter for letter in "abcdefghijkl" if letter not in used][:2]
    names = sorted({*used, *fresh, *query.get("adds", ())[-1:]} - {UNKNOWN, ""})
    choices = {UNKNOWN: "A point to classify"} | {n: f"A point of class {n}" for n in names}
    return ChoiceField("adds", "A click on the chart adds", choices, default=UNKNOWN, optional=True)


def _classed_rows(inputs: Inputs) -> Calculation[tuple[PointSet, Indices, Sequence[str], str]]:
    """The rows, each one's place among the classes (−1 for none), the classes and their column."""
    if inputs["table"]:
        rows, kept = yield from point_sets.from_table(_DATA, inputs)
        field, [(target, (codes, classes))] = "class", kept.categories.items()
    else:
        typed, field, target = point_sets.required(inputs, "points"), "points", "class"
        rows, (codes, classes) = PointSet.typed(typed), Categories.of(typed.classes)
    if len(classes) > _MAX_CLASSES:
        raise InputError(field, f"There are {len(classes):,} classes. Use at most {_MAX_CLASSES}.")
    if codes.max() < 0:
        raise InputError(field, "No row has a class. Give the known rows one, as in: 1 3 a.")
    as_points(rows.points[codes >= 0], field)
    return rows, codes, classes, target


def _headline(result: Result, clickable: bool) -> Answer:
    found, k = result.found, result.model.k
    if not found:
        how = "add a line such as “3 2 ?”" if clickable else "type it under “New points”"
        return Answer([], Prose(f"There is no point to classify yet: {how}."))
    votes, values = found.votes[-1], {"point": found.at[-1].tolist(), "name": found.predicted[-1]}
    tie = " That is a tie, which the nearest row settles." * (list(votes).count(votes.max()) > 1)
    shading = " The shading shows what any other point would get." * (len(result.names) == 2)
    text = (
        "Of the $total votes cast by its $k nearest rows in $columns, $most say that its $target "
        f"is $name.{tie}{shading}"
    )
    about = {"columns": listed(result.names), "target": result.target}
    meaning = Prose(text, total=votes.sum(), k=k, most=votes.max(), **values, **about)
    return Answer([Formula(r"($point) \to $name", **values)], meaning)


def _picture(result: Result, stage: knn.Stage | None, shaded: bool, holds_new: bool) -> Chart:
    model, found = result.model, result.found
    drawn = sample_rows(len(model.points), 600, 1)
    drawn = np.union1d(drawn, stage.joined) if stage else drawn
    points, codes = model.points[drawn], model.codes[drawn]
    at: Floats = found.at[-50:] if found else points[:0]
    held = at if holds_new else at[:-1]
    ranges = point_sets.window(points, held, may_scale=model.scaling.kind == "none")
    shaded &= len(result.names) == 2
    marks = list(_regions(model, *ranges)) if shaded else []
    if stage:
        marks.append(point_sets.spokes(at[-1], model.points[stage.joined], colour=Colour.INK))
    marks += point_sets.grouped(points, codes, model.classes)
    marks.append(Points(*point_sets.xy(at), colour=Colour.INK, hollow=True, radius=6, label="New"))
    if found and stage and stage.winner is not None:
        for code in np.unique(winners := found.winners[-50:]):
            marks.append(Points(*point_sets.xy(at[winners == code]), colour=Colour.series(code)))
    rows = [[*row, model.classes[code]] for row, code in zip(points[:, :2], codes, strict=True)]
    some = f", with {len(points)} of the {len(model.points):,} rows"
    some *= len(points) < len(model.points)
    return point_sets.scatter(
        result.names,
        ranges,
        ("Decision regions" if shaded else "The neighbours") + some,
        name="regions",
        description="The rows by class. Lines join the last new point to its neighbours.",
        data=Table([*result.names[:2], "Class"], rows),
        marks=marks,
    )


def _regions(model: knn.Classifier, x: Range, y: Range) -> Iterator[Mark]:
    """Each run of like cells in a row of the grid is one rectangle."""
    grid = model.regions(x, y)
    across, up = (np.linspace(*span, len(grid) + 1) for span in (x, y))
    for code in np.unique(grid):
        row, column = np.nonzero(np.diff(grid == code, axis=1, prepend=False, append=False))
        left, right = across[column[::2]], across[column[1::2]]
        low, high = up[row[::2]], up[row[::2] + 1]
        corners = np.transpose([left, right, right, left]), np.transpose([low, low, high, high])
        yield Polygons(*corners, colour=Colour.series(code), opacity=0.16)


def _accuracy_chart(test: knn.Accuracy, k: int) -> Chart:
    level = [0, len(test.by_k)], [test.baseline] * 2
    return point_sets.by_k(
        "Accuracy",
        test.by_k,
        k,
        Line(*level, colour=Colour.MUTED, dashed=True, label="Commonest class"),
        y_label="Share right",
        name="accuracy",
        title=f"Accuracy on the held-out rows ({test.tested:,})",
        description=f"Accuracy against k. It is highest at k = {test.best_k}.",
        y_range=(0, 1.03),
    )
