"""Slope One (Lemire and Maclachlan): ratings predicted from mean differences between items."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csc_array

from mathcore.algebra.sums import abridged
from mathcore.errors import InputError
from mathcore.linalg.entries import Array
from mathcore.numerics.arrays import as_array
from mathcore.params import Option
from mathcore.prediction.labels import Coded, Codes, encode, find
from mathcore.worked import Calculation, Formula, Notice, Step, Table, Value

SCHEME = Option(
    "scheme",
    "Average the estimates",
    {"weighted": "Weighted by people in common", "plain": "All alike"},
)
MOST_SHOWN = 8
_MOST_EXPLAINED, _LARGEST_RATING = 5, 1e15
_MOST_PLAIN_PAIRS, _MOST_PLAIN_WORK = 5_000_000, 25_000_000


class SlopeOne:
    """Takes three columns: who rated, what they rated, and the rating.

    >>> model = SlopeOne(["Ann", "Ann", "Bo"], ["tea", "jam", "tea"], [1, 1.5, 2])
    >>> model.predict("Bo")
    {'jam': 2.5}
    """

    def __init__(
        self, users: Iterable[Hashable], items: Iterable[Hashable], ratings: ArrayLike
    ) -> None:
        self._hold(encode(users, "users"), encode(items, "items"), ratings)

    @classmethod
    def from_codes(cls, users: Coded, items: Coded, ratings: ArrayLike) -> "SlopeOne":
        model = cls.__new__(cls)
        model._hold(users, items, ratings)
        return model

    def _hold(self, users: Coded, items: Coded, ratings: ArrayLike) -> None:
        """Rows that lack a value are left out, and repeated ratings are averaged."""
        (who, self.users), (what, self.items) = users, items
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

    @cached_property
    def _grids(self) -> tuple[Any, Any]:
        """People by items: the ratings above the lowest, and a 1 wherever there is a rating."""
        shape = len(self.users), len(self.items)
        values = self.scores - self.lowest, np.ones(len(self.scores))
        starts = np.searchsorted(self.what, np.arange(shape[1] + 1))
        scores, rated = (csc_array((each, self.who, starts), shape) for each in values)
        return scores, rated

    def differences(self, rows: ArrayLike, columns: ArrayLike) -> tuple[Array, Array]:
        """For items by place: the mean of row minus column (0 if nobody rated both), and counts."""
        scores, rated = self._grids
        left, right = rated[:, rows].T, rated[:, columns]
        products = left @ right, scores[:, rows].T @ right, left @ scores[:, columns]
        counts, above, below = (each.toarray() for each in products)
        return (above - below) / np.maximum(counts, 1), counts.astype(int)

    def ratings_of(self, person: int) -> tuple[Codes, Array]:
        own = self.who == person
        return self.what[own], self.scores[own]

    def estimates(self, person: int, scheme: str = "weighted") -> tuple[Array, Array]:
        """For every item, a prediction (NaN if there is none) and the comparisons behind it."""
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
        return totals / np.where(weights > 0, weights, np.nan), support.astype(int)

    def predict(self, user: Hashable, scheme: str = "weighted") -> dict[Any, float | None]:
        """The items that this person has not rated, best first; None where nothing links one."""
        person = find(user, self.users, "user", "person")
        ranked = self.ranked(person, scheme)
        return dict(zip((self.items[i] for i in ranked.items), ranked.ratings, strict=True))

    def ranked(self, person: int, scheme: str) -> "Ranked":
        predicted, support = self.estimates(person, scheme)
        unrated = np.ones(len(self.items), bool)
        unrated[self.ratings_of(person)[0]] = False
        order = np.argsort(-predicted, kind="stable")
        order = order[unrated[order]]
        ratings = [None if each != each else each for each in predicted[order].tolist()]
        return Ranked(order.tolist(), ratings, support[order].tolist())


class Ranked(NamedTuple):
    items: list[int]
    ratings: list[float | None]
    support: list[int]


class Explanation(NamedTuple):
    """One prediction, with the estimate and weight that each of the best-linked items gives."""

    item: Any
    rating: float
    sources: list[Any]
    estimates: list[float]
    counts: list[int]


@dataclass(frozen=True)
class Recommendation:
    """`means` and `counts` are the table of differences among the `compared` items."""

    model: SlopeOne
    user: Any
    rated: dict[Any, float]
    ranked: Ranked
    compared: list[Any]
    means: list[list[float | None]]
    counts: list[list[int]]
    explanations: list[Explanation]


def recommend(
    model: SlopeOne, user: Hashable = None, scheme: str = "weighted", item: Hashable = None
) -> Calculation[Recommendation]:
    """By default for the first person with an item left to rate. `item` is explained first."""
    if user is None:
        counts = np.bincount(model.who, minlength=len(model.users))
        person = int(((counts > 0) & (counts < len(model.items))).argmax())
    else:
        person = find(user, model.users, "user", "person")
    ranked, (own, scores) = model.ranked(person, scheme), model.ratings_of(person)
    yield from _notices(model, ranked)
    targets = _targets(model, ranked, item)
    popular = np.argsort(-np.bincount(model.what, minlength=len(model.items)), kind="stable")
    chosen = [*list(targets)[:3], *popular[np.isin(popular, own)][:4], *popular[:MOST_SHOWN]]
    shown = sorted(list(dict.fromkeys(map(int, chosen)))[:MOST_SHOWN])
    names = [model.items[place] for place in shown]
    gaps, shared = model.differences(shown, shown)
    means = np.where(shared > 0, gaps.astype(object), np.array(None)).tolist()
    links, weights = model.differences(list(targets), own) if targets else (gaps, shared)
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
        found = (own, scores, links[row], weights[row])
        step = _predicting(model, target, rating, scheme, *found)
        explanations.append(step.state)
        yield step
    if not targets:
        text = "$user has rated every item, so nothing is left to predict. Choose someone else."
        if ranked.items:
            text = "Nobody has rated both an item that $user has rated and one that $user has not."
        yield Step("No prediction", text, values={"user": model.users[person]}, outcome="undefined")
    rated = dict(zip((model.items[place] for place in own), scores.tolist(), strict=True))
    table = names, means, shared.tolist()
    return Recommendation(model, model.users[person], rated, ranked, *table, explanations)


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
    first = [] if item is None else [find(item, model.items, "item", "item")]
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
    return Step(
        "Compare two items",
        "Take everyone who rated both $first and $second, and average their differences. People "
        "who rate everything high or low then cancel out."
        + " The table has the first few of them."
        * (len(people) > MOST_SHOWN),
        r"d = \frac{$total}{$count} = $mean",
        {
            "first": names[0],
            "second": names[1],
            "total": gaps.sum(),
            "count": len(people),
            "mean": gaps.mean(),
        },
        Table(["Person", *names, "Difference"], list(rows)),
    )


def _predicting(
    model: SlopeOne,
    target: int,
    rating: float,
    scheme: str,
    own: Codes,
    scores: Array,
    gaps: Array,
    counts: Array,
) -> Step:
    linked = int(np.count_nonzero(counts))
    best = np.argsort(-counts, kind="stable")[: min(linked, MOST_SHOWN)]
    names, estimates = [model.items[i] for i in own[best]], (scores + gaps)[best].tolist()
    shared, weighted = counts[best].tolist(), scheme == "weighted"
    terms = [
        Formula(r"$count \times $estimate" if weighted else "$estimate", count=c, estimate=e)
        for c, e in zip(shared, estimates, strict=True)
    ]
    below = int(counts.sum() if weighted else linked)
    rows = zip(names, scores[best], gaps[best], estimates, shared, strict=True)
    return Step(
        "Predict $item",
        "Each item that this person has rated gives an estimate: their rating of it, plus how "
        "much higher $item is usually rated. Average the estimates"
        + ", counting each once for every person who rated both items" * weighted
        + "."
        + " The table has the best supported of the $linked." * (linked > MOST_SHOWN),
        r"\frac{$terms}{$below} = $rating",
        {
            "item": model.items[target],
            "linked": linked,
            "terms": abridged("+", terms, 4),
            "below": below,
            "rating": rating,
        },
        Table(["Rated item", "Rating", "Difference", "Estimate", "People"], list(rows)),
        state=Explanation(model.items[target], rating, names, estimates, shared),
    )
