"""k nearest neighbours: a new point takes the class that most of the rows near it have."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mathcore.algebra.sums import abridged
from mathcore.errors import InputError
from mathcore.formatting.reprs import short_repr
from mathcore.learning.nearest import TIE, nearest
from mathcore.learning.points import SEED, Indices, Scaling, as_points, matching_points, part_of
from mathcore.numerics.arrays import Data, Floats, by_label, check_paired, column_names, labels_of
from mathcore.numerics.weights import as_shares
from mathcore.params import Domain, Option, Param, as_names
from mathcore.worked import Calculation, Formula, Notice, Step, Table, Value, with_working

K = Param("k", "k", "Neighbours", Domain(1, 100, whole=True), 3, (1, 25))
HELD_OUT = Param("held_out", "", "Share of rows held out", Domain(0, 0.9), 0.3)
METRIC = Option("metric", "Distance", {"euclidean": "Euclidean", "manhattan": "Manhattan"})
WEIGHTS = Option("weights", "Votes", {"equal": "One each", "distance": "1 / distance"})

_BUDGET = 4e8  # coordinates compared, for each of: the new points, the test and the regions
_MOST_QUERIES = 4900
_MOST_LISTED = 15
_KS_TRIED = 25


class Stage(NamedTuple):
    """How far the classification of one point has come."""

    joined: Indices  # the rows that the point is being compared with
    winner: int | None = None


@short_repr("classes", "k", "metric", "weights")
@dataclass(frozen=True)
class Classifier:
    """Rows with known classes; `codes` are places in `classes`."""

    points: Floats
    codes: Indices
    classes: Sequence[Any]
    k: int
    metric: str
    weights: str
    scaling: Scaling
    columns: Sequence[str] = ()  # their names, if the points were a data frame
    shares: Floats | None = None  # of the rows, which multiply their votes

    @classmethod
    def of(
        cls,
        points: Data,
        labels: Iterable[Any],
        k: int = 3,
        metric: str = "euclidean",
        weights: str = "equal",
        scale: str = "none",
        names: Sequence[str] = (),
        shares: Data | None = None,
    ) -> "Classifier":
        array, k = as_points(points, "points"), int(K.check(k))
        check_paired(points=points, labels=labels)
        if isinstance(labels, Mapping) and labels_of(points):
            labels = by_label(labels, "labels", labels_of(points))
        if isinstance(labels, Mapping | Set) or not isinstance(labels, Iterable):
            raise InputError("labels", "Give a list of classes, in the order of the rows.")
        given = np.asarray(labels if hasattr(labels, "__array__") else list(labels))
        if given.shape != (len(array),):
            raise InputError("labels", f"Give one class for each of the {len(array)} rows.")
        if k > len(array):
            raise InputError("k", f"Only {len(array)} rows have a class. Lower k, or add rows.")
        try:
            classes, codes = np.unique(given, return_inverse=True)
            usable = all(each is not None and each == each for each in classes.tolist())
        except TypeError:
            usable = False
        if not usable:
            raise InputError("labels", "Every row needs a class: all text, or all numbers.")
        columns = column_names(points)
        rules = METRIC.check(metric), WEIGHTS.check(weights)
        shares = as_shares(shares, len(array))
        scaling = Scaling.fitted(array, scale, as_names(names) or columns, shares)
        return cls(array, codes, classes.tolist(), k, *rules, scaling, columns, shares)

    @property
    def affordable(self) -> int:
        """How many points the budget can classify, even if each must be compared with every row."""
        rows, columns = self.points.shape
        return min(int(_BUDGET / (rows * (columns + 6) + 80_000)), _MOST_QUERIES)

    def neighbours(self, queries: Floats, k: int) -> tuple[Floats, Indices]:
        return nearest(self.scaling.apply(self.points), self.scaling.apply(queries), k, self.metric)

    def ballots(self, distances: Floats, rows: Indices) -> Floats:
        """Each neighbour's vote. By distance, rows right on the point share the whole say."""
        votes = np.ones_like(distances) if self.shares is None else self.shares[rows]
        if self.weights == "equal":
            return votes
        exact = distances == 0
        return votes * np.where(exact[:, :1], exact, 1 / np.where(exact, 1, distances))

    def vote(self, distances: Floats, rows: Indices) -> tuple[Indices, Floats]:
        """The winners, and each class's votes. A tie goes to the class of the nearer row."""
        count, kinds, codes = len(rows), len(self.classes), self.codes[rows]
        cells = codes + kinds * np.arange(count)[:, None]
        votes = np.bincount(cells.ravel(), self.ballots(distances, rows).ravel(), count * kinds)
        support = votes[cells]
        first = (support >= support.max(axis=1, keepdims=True) * (1 - TIE)).argmax(axis=1)
        return codes[np.arange(count), first], votes.reshape(count, kinds).astype(float)

    def regions(self, x: tuple[float, float], y: tuple[float, float]) -> Indices:
        """The winner at the middle of each cell of a square grid, from the bottom row up."""
        side = int(self.affordable**0.5)
        middles = (np.arange(side) + 0.5) / side
        across, up = np.meshgrid(*(low + middles * (high - low) for low, high in (x, y)))
        grid = np.column_stack([across.ravel(), up.ravel()])
        return self.vote(*self.neighbours(grid, self.k))[0].reshape(side, side)


@short_repr("predicted", "neighbours", "distances")
@dataclass(frozen=True)
class Classification:
    """One row for each new point. `neighbours` are row numbers from 0, nearest first."""

    at: Floats
    winners: Indices
    predicted: list[Any]
    neighbours: Indices
    distances: Floats
    votes: Floats


@short_repr("best_k", "by_k", "baseline")
class Accuracy(NamedTuple):
    """The share of held-out rows classified rightly, with k = 1, 2, 3..."""

    by_k: list[float]
    baseline: float  # of always guessing the commonest class
    tested: int

    @property
    def best_k(self) -> int:
        return self.by_k.index(max(self.by_k)) + 1


@with_working
def classify(
    points: Data,
    labels: Iterable[Any],
    at: Data,
    k: int = 3,
    metric: str = "euclidean",
    weights: str = "equal",
    scale: str = "none",
) -> Calculation[Classification]:
    """The class of each new point. The steps explain the last.

    Args:
        points: One row for each point whose class is known.
        labels: Their classes.
        at: One row for each new point, or one point as a dict of its columns.
        k: How many neighbours vote, up to 100.
        metric: "euclidean" or "manhattan".
        weights: The votes are "equal", or 1 over the "distance".
        scale: What to do to each column first: "none", "standard" or "range".

    >>> classify([[0], [1], [9]], ["low", "low", "high"], at=[[2], [7]], k=1).predicted
    ['low', 'high']
    """
    return explain(Classifier.of(points, labels, k, metric, weights, scale), at)


def explain(
    model: Classifier, at: Data, numbers: Indices | None = None
) -> Calculation[Classification]:
    """Classifies every point, and explains the last. `numbers` are what to call the rows."""
    queries = matching_points(at, "at", model.points, model.columns)
    yield from model.scaling.steps()
    distances, rows = model.neighbours(queries, model.k)
    winners, votes = model.vote(distances, rows)
    numbers = np.arange(1, len(model.points) + 1) if numbers is None else numbers
    yield from _neighbour_steps(model, queries[-1], numbers)
    yield _vote_step(model, rows[-1], votes[-1], int(winners[-1]))
    predicted = [model.classes[code] for code in winners.tolist()]
    return Classification(queries, winners, predicted, rows, distances, votes)


def _neighbour_steps(model: Classifier, point: Floats, numbers: Indices) -> Iterator[Step]:
    k, count = model.k, min(max(model.k + 1, _MOST_LISTED), len(model.points))
    (distances,), (rows,) = model.neighbours(point[None], count)
    listed = [
        [int(numbers[row]), *model.points[row].tolist(), model.classes[model.codes[row]], distance]
        for row, distance in zip(rows.tolist(), distances.tolist(), strict=True)
    ]
    columns = ["Row", *model.scaling.names, "Class", "Distance"]
    text = "Measure how far ($point) is from each of the $n rows, and sort them. Row $row is "
    text += "nearest:" if count == len(model.points) else "nearest; the table lists the first few."
    values: dict[str, Value] = {"point": point.tolist(), "n": len(model.points), "k": k}
    values |= {"row": listed[0][0], "d": listed[0][-1], "sum": _sum(model, point, rows[0])}
    table = Table(columns, listed)
    yield Step("Measure the distances", text, "d = $sum = $d", values, table, state=Stage(rows))

    text = "Only these vote. The furthest of them is $reach away."
    text += " Each vote is multiplied by its row’s share." * (model.shares is not None)
    if k < count and distances[k] <= distances[k - 1] * (1 + TIE):
        text += " Row $next is just as near. Such a tie goes to the row that is listed first."
        values = values | {"next": listed[k][0]}
    ballots = model.ballots(distances[None, :k], rows[None, :k])[0].tolist()
    table = Table([*columns, "Vote"], [[*a, b] for a, b in zip(listed, ballots, strict=False)])
    values = values | {"reach": listed[k - 1][-1]}
    yield Step("Keep the $k nearest", text, "", values, table, state=Stage(rows[:k]))


def _sum(model: Classifier, point: Floats, row: int) -> Formula:
    pairs = model.scaling.apply(np.array([point, model.points[row]])).T.tolist()
    term = "($gap)^2" if (is_straight := model.metric == "euclidean") else "|$gap|"
    gaps = (Formula("$a - $b" if b >= 0 else "$a + $b", a=a, b=abs(b)) for a, b in pairs)
    total = abridged("+", (Formula(term, gap=gap) for gap in gaps), 3)
    return Formula(r"\sqrt{$sum}", sum=total) if is_straight else total


def _vote_step(model: Classifier, rows: Indices, votes: Floats, winner: int) -> Step:
    total, text = float(votes.sum()), "Class $winner has the most, so that is the prediction."
    if np.count_nonzero(votes >= votes.max() * (1 - TIE)) > 1:
        text = "The vote is tied. Of the tied classes $winner has the nearest row, so it wins."
    cast = [(model.classes[code], n, n / total) for code, n in enumerate(votes.tolist()) if n]
    table = Table(["Class", "Votes", "Share"], cast, ["Total", total, 1])
    values = {"winner": model.classes[winner]}
    return Step("Count the votes", text, "", values, table, state=Stage(rows, winner))


@with_working
def validate(
    model: Classifier, held_out: float = 0.3, seed: int = 1
) -> Calculation[Accuracy | None]:
    """Hides some rows, and classifies them from the rest with each k. None if none is hidden."""
    rows = len(model.points)
    count = min(round(rows * HELD_OUT.check(held_out)), rows - 1)
    if count > model.affordable:
        count = model.affordable
        yield Notice(f"To stay within the work budget, only {count:,} rows are held out.")
    if not count:
        return None
    order = np.random.default_rng(int(SEED.check(seed))).permutation(rows)
    hidden, kept = order[:count], np.sort(order[count:])
    # The scaling, too, must learn nothing from the hidden rows.
    points, truth = model.points[kept], model.codes[hidden]
    shares, tested = part_of(model.shares, kept), part_of(model.shares, hidden)
    scaling = Scaling.fitted(points, model.scaling.kind, shares=shares)
    trained = replace(model, points=points, codes=model.codes[kept], scaling=scaling, shares=shares)
    most = min(max(_KS_TRIED, model.k), len(kept))
    distances, near = trained.neighbours(model.points[hidden], most)
    winners = (trained.vote(distances[:, :k], near[:, :k])[0] for k in range(1, most + 1))
    by_k = [float(np.average(each == truth, weights=tested)) for each in winners]
    commonest = np.bincount(trained.codes, shares).argmax()
    accuracy = Accuracy(by_k, float(np.average(truth == commonest, weights=tested)), count)
    text = (
        "A row is its own nearest neighbour, so testing on known rows would flatter. Hide $count "
        "rows at random, classify them from the other $kept, and count how many are right. The "
        "best here is k = $best. Always guessing the commonest class scores $baseline."
    )
    values: dict[str, Value] = {"count": count, "kept": len(kept), "best": accuracy.best_k}
    values |= {"baseline": accuracy.baseline, "right": round(max(by_k) * count), "top": max(by_k)}
    values["all"] = count
    if tested is not None:
        text += " Each hidden row counts by its share."
        values |= {"right": max(by_k) * float(tested.sum()), "all": float(tested.sum())}
    latex = r"\text{best accuracy} = \frac{$right}{$all} = $top"
    yield Step("Choose k by testing", text, latex, values, state=accuracy)
    return accuracy
