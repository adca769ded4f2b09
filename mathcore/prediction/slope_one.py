"""Slope One (Lemire and Maclachlan): ratings predicted from mean differences between items."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array

from mathcore.algebra.sums import abridged
from mathcore.columns import Categories
from mathcore.errors import InputError
from mathcore.numerics.arrays import Array, Data, as_array, check_paired, column_names
from mathcore.params import Option
from mathcore.prediction.inputs import encode, find_label
from mathcore.worked import (
    Calculation,
    Formula,
    Notice,
    Step,
    Table,
    Value,
    calculation,
    short_repr,
)

SCHEME = Option(
    "scheme",
    "Average the estimates",
    {"weighted": "Weighted by people in common", "plain": "All alike"},
)
MOST_SHOWN = 8
_MOST_EXPLAINED, _LARGEST_RATING = 5, 1e15
_MOST_PLAIN_PAIRS, _MOST_PLAIN_WORK = 5_000_000, 25_000_000


class Ranked(NamedTuple):
    items: list[int]
    ratings: list[float | None]
    support: list[int]


@short_repr("users", "items")
class SlopeOne:
    """Takes three columns: who rated, what they rated, and the rating.

    >>> model = SlopeOne(["Ann", "Ann", "Bo"], ["tea", "jam", "tea"], [1, 1.5, 2])
    >>> model.predict("Bo")
    {'jam': 2.5}
    """

    def __init__(self, users: Any, items: Any, ratings: Data) -> None:
        """Rows that lack a rating are left out, and repeated ratings are averaged."""
        check_paired(users=users, items=items, ratings=ratings)
        (who, self.users), (what, self.items) = encode(users, "users"), encode(items, "items")
        scores = as_array(ratings, "rating", least=0, largest=_LARGEST_RATING, allow_missing=True)
        if not who.shape == what.shape == scores.shape:
            raise InputError("rating", "Give one person and one item for each rating.")
        kept = (who >= 0) & (what >= 0) & ~np.isnan(scores)
        if not kept.any():
            raise InputError("rating", "Give at least one rating.")
        cells, places = np.unique(what[kept] * len(self.users) + who[kept], return_inverse=True)
        self.missing, self.repeats = len(kept) - len(places), len(places) - len(cells)
        self.scores = np.bincount(places, scores[kept]) / np.bincount(places)
        self.what, self.who = np.divmod(cells, len(self.users))
        self.lowest, self.highest = float(self.scores.min()), float(self.scores.max())

    @classmethod
    def from_grid(cls, grid: Any, users: Any = None, items: Any = None) -> "SlopeOne":
        """From a row for each person and a column for each item, with gaps.

        Names that are not given are those of a frame's index and columns, or else count from 1.
        """
        cells = as_array(grid, "rating", 2, least=0, largest=_LARGEST_RATING, allow_missing=True)
        check_paired(grid=grid, users=users)
        if names := column_names(grid):
            users = getattr(grid, "index", None) if users is None else users
            items = names if items is None or set(items := list(items)) == set(names) else items
        rated, sides = np.nonzero(~np.isnan(cells)), []
        given = {"users": users, "items": items}.items()
        for (field, side), count, places in zip(given, cells.shape, rated, strict=True):
            codes, labels = encode(map(str, range(1, count + 1)) if side is None else side, field)
            if len(codes) != count:
                raise InputError(field, f"Give {count} names, not {len(codes)}.")
            sides.append(Categories(codes[places], labels))
        return cls(sides[0], sides[1], cells[rated])

    @cached_property
    def _grids(self) -> list[Any]:
        """People by items: the ratings above the lowest, and a 1 wherever there is a rating."""
        shape = len(self.users), len(self.items)
        values = self.scores - self.lowest, np.ones(len(self.scores))
        starts = np.searchsorted(self.what, np.arange(shape[1] + 1))
        return [csc_array((each, self.who, starts), shape) for each in values]

    def differences(self, rows: Data, columns: Data) -> tuple[Array, Array]:
        """For items by place: the mean of row minus column (0 if nobody rated both), and counts."""
        scores, rated = self._grids
        left, right = rated[:, rows].T, rated[:, columns]
        products = left @ right, scores[:, rows].T @ right, left @ scores[:, columns]
        counts, above, below = (each.toarray() for each in products)
        return (above - below) / np.maximum(counts, 1), counts.astype(int)

    def ratings_of(self, person: int) -> tuple[Array, Array]:
        own = self.who == person
        return self.what[own], self.scores[own]

    def ranked(self, person: int, scheme: str) -> Ranked:
        """The items that someone has not rated, best first, with the comparisons behind each."""
        items, scores = self.ratings_of(person)
        mine = np.full(len(self.items), np.nan)
        mine[items] = scores
        # The weighted sum over pairs of items, regrouped by rater, takes one pass and no table.
        gaps = mine[self.what] - self.scores
        shared = ~np.isnan(gaps)
        common = np.bincount(self.who, shared)[self.who]
        lead = np.bincount(self.who, np.where(shared, gaps, 0))[self.who]
        totals = np.bincount(self.what, common * self.scores + lead, len(mine))
        weights = support = np.bincount(self.what, common, len(mine))
        if SCHEME.check(scheme) == "plain":
            if len(mine) * len(items) > _MOST_PLAIN_PAIRS or support.sum() > _MOST_PLAIN_WORK:
                cause = "There are too many pairs of items to average all alike."
                raise InputError("scheme", f"{cause} Use the weighted average, or fewer items.")
            means, counts = self.differences(np.arange(len(mine)), items)
            totals, weights = ((means + scores) * (counts > 0)).sum(1), (counts > 0).sum(1)
        predicted = totals / np.where(weights > 0, weights, np.nan)
        order = np.argsort(-predicted, kind="stable")
        order = order[np.isnan(mine[order])]
        ratings = [None if each != each else each for each in predicted[order].tolist()]
        return Ranked(order.tolist(), ratings, support[order].astype(int).tolist())

    def predict(self, user: Hashable, scheme: str = "weighted") -> dict[Any, float | None]:
        """The items that this person has not rated, best first; None where nothing links one."""
        items, ratings, _ = self.ranked(find_label(user, self.users, "user", "person"), scheme)
        return {self.items[item]: rating for item, rating in zip(items, ratings, strict=True)}


@short_repr("item", "rating")
class Explanation(NamedTuple):
    """One prediction, with the estimate that each of the best-linked items gives."""

    item: Any
    rating: float
    sources: list[Any]
    estimates: list[float]


@short_repr("user", "explanations")
@dataclass(frozen=True)
class Recommendation:
    """`means` and `counts` are the table of differences among the `compared` items."""

    model: SlopeOne
    user: Any
    ranked: Ranked
    compared: list[Any]
    means: list[list[float | None]]
    counts: list[list[int]]
    explanations: list[Explanation]


@calculation
def recommend(
    model: SlopeOne, user: Hashable = None, scheme: str = "weighted", item: Hashable = None
) -> Calculation[Recommendation]:
    """Work out a `model`'s best predictions for a `user`: by default, the first with a gap.

    The `scheme` is "weighted" or "plain". The prediction for `item` is explained first.

    >>> recommend(SlopeOne.from_grid([[1, 1.5], [2, None]])).answer
    Recommendation(user='2', explanations=[Explanation(item='2', rating=2.5)])
    """
    if not isinstance(model, SlopeOne):
        raise InputError("model", "Give SlopeOne(users, items, ratings) or SlopeOne.from_grid(…).")
    if user is None:
        counts = np.bincount(model.who, minlength=len(model.users))
        person = int(((counts > 0) & (counts < len(model.items))).argmax())
    else:
        person = find_label(user, model.users, "user", "person")
    ranked, (own, scores) = model.ranked(person, scheme), model.ratings_of(person)
    yield from _notices(model, ranked)
    user, targets = model.users[person], _targets(model, ranked, item)
    popular = np.argsort(-np.bincount(model.what, minlength=len(model.items)), kind="stable")
    chosen = [*list(targets)[:3], *popular[np.isin(popular, own)][:4], *popular[:MOST_SHOWN]]
    shown = sorted(list(dict.fromkeys(map(int, chosen)))[:MOST_SHOWN])
    names = [model.items[place] for place in shown]
    gaps, shared = model.differences(shown, shown)
    means = np.where(shared > 0, gaps.astype(object), np.array(None)).tolist()
    links, weights = model.differences(list(targets), own) if targets else (gaps, shared)
    rated = [model.items[place] for place in own]
    if targets:
        yield _one_pair(model, next(iter(targets)), int(own[weights[0].argmax()]))
    yield Step(
        "Do the same for every pair",
        "Each cell is how much higher the row’s item is rated than the column’s, on average, by "
        "the people who rated both. Swapping the two items only changes the sign."
        + " The table shows a few of the $count items."
        * (len(shown) < len(model.items)),
        values={"count": len(model.items)},
        table=pair_table(names, means),
        method=f"{scheme} Slope One",
    )
    explanations = []
    for row, (target, rating) in enumerate(targets.items()):
        sources = zip(rated, scores, links[row], weights[row].tolist(), strict=True)
        step = _prediction_step(model.items[target], rating, scheme == "weighted", sources)
        explanations.append(step.state)
        yield step
    if not targets:
        text = "$user has rated every item, so nothing is left to predict. Choose someone else."
        if ranked.items:
            text = "Nobody has rated both an item that $user has rated and one that $user has not."
        yield Step("No prediction", text, values={"user": user}, outcome="undefined")
    return Recommendation(model, user, ranked, names, means, shared.tolist(), explanations)


def pair_table(names: Sequence[Any], cells: Sequence[Sequence[Value]]) -> Table:
    return Table(["Item", *names], [[name, *row] for name, row in zip(names, cells, strict=True)])


def _notices(model: SlopeOne, ranked: Ranked) -> Iterable[Notice]:
    if model.missing:
        yield Notice(f"Rows left out for lack of a person, item or rating: {model.missing:,}.")
    if model.repeats:
        yield Notice(f"Repeated ratings of one item by one person, averaged: {model.repeats:,}.")
    if any(not model.lowest <= r <= model.highest for r in ranked.ratings if r is not None):
        scale = f"{model.lowest:g} to {model.highest:g}"
        yield Notice(f"Some predictions fall outside the ratings given, {scale}. None is clipped.")


def _targets(model: SlopeOne, ranked: Ranked, item: Hashable) -> dict[int, float]:
    """The predictions to explain."""
    known = {i: r for i, r in zip(ranked.items, ranked.ratings, strict=True) if r is not None}
    first = [] if item is None else [find_label(item, model.items, "item", "item")]
    if first and first[0] not in known:
        cause = "This person has rated that item, or nobody links it to one that they have rated."
        raise InputError("item", f"{cause} Choose another, or leave this empty.")
    return {place: known[place] for place in [*first, *known][:_MOST_EXPLAINED]}


def _one_pair(model: SlopeOne, target: int, other: int) -> Step:
    first, second = model.what == target, model.what == other
    people, left, right = np.intersect1d(model.who[first], model.who[second], True, True)
    upper, lower = model.scores[first][left], model.scores[second][right]
    names, gaps = [model.items[target], model.items[other]], upper - lower
    rows = zip((model.users[i] for i in people[:MOST_SHOWN]), upper, lower, gaps, strict=False)
    sums = {"total": gaps.sum(), "count": len(people), "mean": gaps.mean()}
    return Step(
        "Compare two items",
        "Take everyone who rated both $first and $second, and average their differences. People "
        "who rate everything high or low then cancel out."
        + " The table has the first few of them."
        * (len(people) > MOST_SHOWN),
        r"d = \frac{$total}{$count} = $mean",
        {"first": names[0], "second": names[1], **sums},
        Table(["Person", *names, "Difference"], list(rows)),
    )


def _prediction_step(item: Any, rating: float, weighted: bool, sources: Iterable[Any]) -> Step:
    """Each source is a rated item, its rating, its difference and the people behind that."""
    linked = [(name, own, gap, own + gap, count) for name, own, gap, count in sources if count]
    rows = sorted(linked, key=lambda row: -row[-1])[:MOST_SHOWN]
    term = r"$count \times $estimate" if weighted else "$estimate"
    terms = abridged("+", (Formula(term, count=n, estimate=x) for *_, x, n in rows), 4)
    below = sum(row[-1] for row in linked) if weighted else len(linked)
    return Step(
        "Predict $item",
        "Each item that this person has rated gives an estimate: their rating of it, plus how "
        "much higher $item is usually rated. Average the estimates"
        + (", counting each once for every person who rated both items." if weighted else ".")
        + " The table has the best supported of the $linked." * (len(linked) > MOST_SHOWN),
        r"\frac{$terms}{$below} = $rating",
        {"item": item, "linked": len(linked), "terms": terms, "below": below, "rating": rating},
        Table(["Rated item", "Rating", "Difference", "Estimate", "People"], rows),
        state=Explanation(item, rating, [row[0] for row in rows], [row[3] for row in rows]),
    )
