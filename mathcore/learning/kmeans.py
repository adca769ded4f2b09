"""k-means by Lloyd's method: give each point to its nearest centre, move the centres, repeat."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from mathcore.errors import InputError
from mathcore.formatting.numbers import DecimalFraction
from mathcore.formatting.reprs import short_repr
from mathcore.learning.points import SEED, Indices, Scaling, as_points, centred, matching_points
from mathcore.learning.vectors import MOST_EXACT
from mathcore.linalg import Matrix
from mathcore.numerics.arrays import Array, Data, Floats, column_names
from mathcore.numerics.floats import Real
from mathcore.numerics.thinning import sample_rows
from mathcore.numerics.weights import as_shares
from mathcore.params import Domain, Option, Param, as_budget, as_names
from mathcore.worked import Calculation, Formula, Notice, Step, Table, Value, run, with_working

K = Param("k", "k", "Clusters", Domain(1, 30, whole=True), 3, (1, 10))
STARTS = Param("starts", "", "Starts to try", Domain(1, 20, whole=True), 5)
ROUNDS = Param("rounds", "", "Most rounds", Domain(1, 1000, whole=True), 300)
INIT = Option("init", "First centres", {"k-means++": "k-means++", "random": "Rows at random"})

MAX_SAMPLE = 1000
_MOST_LISTED = 12
_ROUND_COST = 300_000  # the work of a round that does not grow with the rows


class Stage(NamedTuple):
    """Centres in the data's own units, and the clusters of the rows in `Clusters.sample`."""

    centres: Floats
    labels: Indices | None = None
    before: Floats | None = None  # where the centres have just come from


@short_repr("centres", "sizes", "labels", "squared_error", "converged")
@dataclass(frozen=True)
class Clusters:
    centres: Floats  # in the data's own units
    labels: Indices  # from 0
    squared_error: float  # in scaled units
    rounds: int
    converged: bool
    sample: Indices  # the rows that each `Stage` describes
    exact_centres: Sequence[Sequence[Real]]  # in fractions, if `exact` could give them
    exact_error: Real
    shares: Floats | None = None  # of the points

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels, minlength=len(self.centres))

    @property
    def weights(self) -> Array:
        """Each cluster's sum of the shares, or without any, its size."""
        return np.bincount(self.labels, self.shares, len(self.centres))


@with_working
def cluster(
    points: Data,
    k: int = 3,
    *,
    centres: Data | None = None,
    init: str = "k-means++",
    starts: int = 5,
    scale: str = "none",
    rounds: int = 300,
    seed: int = 1,
    names: Sequence[str] = (),
    budget: float = math.inf,
    exact: bool = False,
    shares: Data | None = None,
) -> Calculation[Clusters]:
    """The best clustering from several starts, or the one that `centres` lead to.

    Args:
        points: One row for each point.
        k: How many clusters, up to 30.
        centres: The first centres. Their number takes the place of `k`.
        init: How to pick first centres: "k-means++" or "random".
        starts: How many to try, up to 20.
        scale: What to do to each column first: "none", "standard" or "range".
        rounds: The most for each start.
        seed: For the random choices.
        names: Of the columns, if not a data frame's own.
        budget: Stop after reading about so many coordinates.
        exact: For a few points, give the steps in fractions, as a textbook does.
        shares: How much each point counts in the means and the squared error.

    >>> cluster([[0], [2], [10]], centres=[[0], [2]])
    Clusters(centres=[[1], [10]], sizes=[2, 1], labels=[0, 0, 1], squared_error=2, converged=True)
    """
    array, seed = np.ascontiguousarray(as_points(points, "points")), int(SEED.check(seed))
    columns = column_names(points)
    given = None if centres is None else matching_points(centres, "centres", array, columns)
    field = "k" if given is None else "centres"
    k = int(replace(K, name=field).check(k if given is None else len(given)))
    shares = as_shares(shares, len(array))
    scaling = Scaling.fitted(array, scale, as_names(names) or columns, shares)
    is_short = exact and shares is None and array.size <= MOST_EXACT
    typed = Matrix(array, exact=True).array if is_short else None
    array = scaling.apply(array)
    if (different := count_different(array, k)) < k:
        cause = f"{k} clusters need {k} different points, and here are only {different}."
        raise InputError(field, f"{cause} Ask for fewer clusters, or add points.")
    yield from scaling.steps()
    sample, limit = sample_rows(len(array), MAX_SAMPLE, seed), int(ROUNDS.check(rounds))
    search = _Lloyd(array, scaling, sample, limit, as_budget(budget), typed, shares)
    if given is not None:
        return (yield from search.settle(scaling.apply(given), "Start from the centres given."))

    chance, init, tried = np.random.default_rng(seed), INIT.check(init), []
    for _ in range(starts := int(STARTS.check(starts))):
        tried.append(run(search.start(k, init, chance)))
        if search.budget <= 0:
            break
    if len(tried) < starts:
        yield Notice(f"The work budget allowed {len(tried)} of the {starts} starts.")
    errors = [each.answer.squared_error for each in tried]
    best = errors.index(min(errors))
    if len(tried) > 1:
        text = (
            "Where k-means ends depends on where it starts, so it is run $count times. Start $best "
            "ends with the least squared error, and the next steps follow it."
        )
        rows = [[n, each.answer.rounds, errors[n - 1]] for n, each in enumerate(tried, 1)]
        table = Table(["Start", "Rounds", "Squared error"], rows)
        values = {"count": len(tried), "best": best + 1}
        yield Step("Try several starts", text, "", values, table, state=Stage(array[:0]))
    yield from tried[best].steps
    return tried[best].answer


def count_different(points: Floats, enough: int) -> int:
    seen = set()
    for row in points:
        seen.add(tuple(row.tolist()))
        if len(seen) == enough:
            break
    return len(seen)


@dataclass
class _Lloyd:
    points: Floats
    scaling: Scaling
    sample: Indices
    rounds: int
    budget: float
    typed: Array | None  # the points as fractions, in the data's own units
    shares: Floats | None

    def start(self, k: int, init: str, chance: np.random.Generator) -> Calculation[Clusters]:
        if init == "random":
            rows = chance.choice(len(self.points), k, replace=False)
            return (yield from self.settle(self.points[rows], "Start from rows picked at random."))
        chosen = [int(chance.integers(len(self.points)))]
        text, latex = "k-means++ picks its first centre at random from the points: ($point).", ""
        squares = self._weighted(self._squares(self.points[chosen], self.points))[0]
        values: dict[str, Value] = {}
        while True:
            stage = Stage(self.scaling.undo(self.points[chosen]))
            values = values | {"number": len(chosen), "point": stage.centres[-1].tolist()}
            yield Step("Pick centre $number", text, latex, values, state=stage)
            if len(chosen) == k:
                return (yield from self.settle(self.points[chosen]))
            running = squares.cumsum()
            drawn = running.searchsorted((1 - chance.random(2 + int(math.log(k)))) * running[-1])
            outcomes = self._weighted(self._squares(self.points[drawn], self.points))
            best = np.minimum(outcomes, squares, out=outcomes).sum(axis=1).argmin()
            chosen.append(int(drawn[best]))
            square, total, squares = float(squares[chosen[-1]]), float(running[-1]), outcomes[best]
            values = {"square": square, "total": total, "draws": len(drawn)}
            values["p"] = square / total if total else None
            text = (
                "Let D be a point’s distance from the nearest centre so far. Draw $draws points, "
                "with chances in proportion to D², so that far ones are likelier. Keep the one "
                "that lowers the sum of D² most: ($point). Its chance in each draw was:"
            )
            if self.shares is not None:
                text = f"Each D² below is multiplied by its point’s share. {text}"
            latex = r"\frac{D^2}{\sum D^2} = \frac{$square}{$total} = $p"

    def settle(self, centres: Floats, opening: str = "") -> Calculation[Clusters]:
        if opening:
            stage = Stage(self.scaling.undo(centres))
            table = Table(["Centre", *self.scaling.names], _numbered(stage.centres.tolist()))
            yield Step("Place the centres", opening, table=table, state=stage)
        count, k = len(self.points), len(centres)
        labels, leads = np.full(count, -1, np.intp), np.zeros(count)
        # Column i has point i's share in its cluster's row, so one product sums every cluster.
        members = csc_array(
            (self._weighted(np.ones(count)), labels + 1, np.arange(count + 1)), shape=(k, count)
        )
        for number in range(1, self.rounds + 1):
            moved = self._assign(centres, labels, leads)
            yield self._assign_step(number, centres, labels, moved)
            if not moved:
                break
            members.indices[:], before = labels, centres
            sizes = np.bincount(labels, self.shares, k)
            centres = (members @ self.points) / np.where(sizes, sizes, 1)[:, None]
            for empty in np.flatnonzero(sizes == 0):
                placed = centres[(sizes > 0) | (np.arange(k) < empty)]
                centres[empty] = self.points[self._squares(placed, self.points).min(0).argmax()]
            # A point's lead shrinks by at most its own centre's move plus the largest move.
            shifts = np.sqrt(((centres - before) ** 2).sum(axis=1))
            leads -= ((shifts + shifts.max()) * (1 + 1e-9)).take(labels)
            self.budget -= count * (self.points.shape[1] + 8) + _ROUND_COST
            yield self._recentre_step(number, before, centres, labels, sizes)
            if self.budget <= 0:
                break
        error = self._error(centres, labels)
        exact = self._exactly(centres, labels, error)
        yield self._stop(number, moved, exact[1])
        centres = self.scaling.undo(centres)
        return Clusters(centres, labels, error, number, not moved, self.sample, *exact, self.shares)

    def _exactly(self, centres: Floats, labels: Indices, error: float | None) -> tuple[Any, Any]:
        """The centres in the data's units, and the error: as fractions where they are known."""
        if self.typed is None or len(set(labels.tolist())) < len(centres):
            return self.scaling.undo(centres).tolist(), error
        groups = [centred(self.typed[labels == n]) for n in range(len(centres))]
        kind = DecimalFraction if (self.typed % 1).any() else Fraction  # as the data were typed
        means = [[kind(x) for x in mean] for mean, _ in groups]
        if self.scaling.kind != "none":
            return means, error
        return means, kind(sum((gaps**2).sum() for _, gaps in groups))

    def _weighted(self, values: Floats) -> Floats:
        """The last axis runs over the points."""
        return values if self.shares is None else values * self.shares

    def _squares(self, centres: Floats, points: Floats) -> Floats:
        self.budget -= len(centres) * len(points) * (points.shape[1] + 5)
        return np.asarray(cdist(centres, points, "sqeuclidean"))

    def _assign(self, centres: Floats, labels: Indices, leads: Floats) -> int:
        """Updates the labels, and counts the changes.

        A point's lead is how much nearer its centre is than any other, at the least. While that
        is positive the point cannot change cluster, and is not measured (Hamerly's bound).
        """
        doubtful, moved = np.flatnonzero(leads <= 0), 0
        for start in range(0, len(doubtful), 4096):
            rows = doubtful[start : start + 4096]
            squares = self._squares(centres, self.points.take(rows, axis=0))
            least = squares.min(axis=0)
            best = (squares == least).argmax(axis=0)
            squares[best, np.arange(len(rows))] = np.inf
            leads[rows] = np.sqrt(squares.min(axis=0)) * (1 - 1e-9) - np.sqrt(least)
            moved += int(np.count_nonzero(labels[rows] != best))
            labels[rows] = best
        return moved

    def _error(self, centres: Floats, labels: Indices) -> float:
        gaps = centres.take(labels, axis=0)
        gaps -= self.points
        self.budget -= 3 * gaps.size
        return float(np.einsum("ij,ij->", self._weighted(gaps.T).T, gaps))

    def _assign_step(self, number: int, centres: Floats, labels: Indices, moved: int) -> Step:
        more = " again. Points that change cluster: $moved"
        rest = more if number > 1 else "; a tie goes to the lower number"
        text = f"Give each point to its nearest centre{rest}."
        table = None
        if len(labels) <= _MOST_LISTED:
            parts = self.scaling.undo(self.points).tolist(), cdist(self.points, centres).tolist()
            rows = [[*a, *b, c + 1] for a, b, c in zip(*parts, labels.tolist(), strict=True)]
            distances = [f"To centre {n + 1}" for n in range(len(centres))]
            table = Table([*self.scaling.names, *distances, "Cluster"], rows)
        stage = Stage(self.scaling.undo(centres), labels[self.sample])
        values = {"number": number, "moved": moved}
        return Step("Round $number: assign", text, "", values, table, state=stage)

    def _recentre_step(
        self, number: int, before: Floats, centres: Floats, labels: Indices, sizes: Array
    ) -> Step:
        text, latex = "Move each centre to the mean of its points.", ""
        if self.shares is not None:
            text += " Each point counts by its share, here and in the squared error."
        values: dict[str, Value] = {"number": number}
        error = self._error(centres, labels) if len(labels) <= MAX_SAMPLE else None
        means, values["error"] = self._exactly(centres, labels, error)
        if error is not None:
            text += " That brings the squared error down to $error."
        if not sizes.all():
            text += " A centre with no points jumps to the point furthest from every other centre."
        stage = Stage(self.scaling.undo(centres), labels[self.sample], self.scaling.undo(before))
        if sizes[0] and len(labels) <= _MOST_LISTED:
            terms = self.scaling.undo(self.points[labels == 0]).tolist()
            parts = [Formula("($point)", point=each) for each in terms]
            if self.shares is not None:
                pairs = zip(self.shares[labels == 0].tolist(), parts, strict=True)
                parts = [Formula.join(r"\times", pair) for pair in pairs]
            values |= {"sum": Formula.join("+", parts), "size": sizes[0].item(), "mean": means[0]}
            latex = r"c_1 = \frac{$sum}{$size} = ($mean)"
        rows = [[n, *row] for n, row in zip(sizes.tolist(), means, strict=True)]
        size = "Points" if self.shares is None else "Weight"
        table = Table(["Centre", size, *self.scaling.names], _numbered(rows))
        return Step("Round $number: recentre", text, latex, values, table, state=stage)

    def _stop(self, number: int, moved: int, error: Value) -> Step:
        latex, values = r"\sum \|x - c\|^2 = $error", {"error": error, "n": number}
        if self.shares is not None:
            latex = r"\sum w \|x - c\|^2 = $error"
        if not moved:
            text = (
                "No point changed cluster, so no centre would move. The squared error adds up each "
                "point’s squared distance from its centre"
            ) + ("." if self.shares is None else ", times its share w.")
            return Step("Stop", text, latex, values)
        cause = "the limit on rounds" if number == self.rounds else "the end of the work budget"
        text = f"Points were still changing cluster in round $n, {cause}. This is the best yet."
        return Step("Stop early", text, latex, values, outcome="not-converged")


def _numbered(rows: Sequence[Sequence[Value]]) -> list[list[Value]]:
    return [[number, *row] for number, row in enumerate(rows, 1)]
