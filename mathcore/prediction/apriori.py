"""Apriori (Agrawal and Srikant): frequent sets of items, level by level, and rules among them."""

import math
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, reduce
from itertools import combinations, groupby, islice
from operator import and_
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mathcore.linalg import exact
from mathcore.numerics.weights import ratio
from mathcore.params import PROBABILITY, Domain, Param, as_budget
from mathcore.prediction.baskets import Baskets
from mathcore.worked import Calculation, Notice, Step, Table, Value, short_repr, with_working

SUPPORT = Param("support", "", "Least support", Domain(0, 1, open_low=True), 0.1, (0.01, 1))
CONFIDENCE = Param("confidence", "", "Least confidence", PROBABILITY, 0.6, (0, 1))
SIZE = Param("size", "", "Most items in a set", Domain(1, 20, whole=True), 10)
# A unit of work is one look-up of a set, or one pass over the bits of _BASKETS_A_UNIT baskets.
BUDGET, _BASKETS_A_UNIT = 1_500_000, 4000
_COST_OF_WEIGHING = 10  # beside counting bits
MOST_SPLITS = 150_000
_MOST_ITEMS, _MOST_BITS = 2000, 800_000_000
_FEWEST_FOR_PRODUCT, _MOST_PRODUCT_WORK = 40, 50_000_000
_MOST_LISTED, _MOST_TABLED, _MOST_EXPLAINED = 24, 6, 3

Itemset: TypeAlias = tuple[int, ...]


@short_repr("antecedent", "consequent", "confidence", "lift")
class Rule(NamedTuple):
    """Of all the `baskets`, so many hold `both` sides, the `left` and the `right`."""

    antecedent: tuple[Any, ...]
    consequent: tuple[Any, ...]
    both: int
    left: int
    right: int
    baskets: int

    @property
    def support(self) -> Fraction:
        return ratio(self.both, self.baskets)

    @property
    def confidence(self) -> Fraction:
        return ratio(self.both, self.left)

    @property
    def expected(self) -> Fraction:
        """The confidence there would be if the two sides were unrelated."""
        return ratio(self.right, self.baskets)

    @property
    def lift(self) -> Fraction:
        return self.confidence / self.expected


@dataclass
class Level:
    """The candidates of one size. `listed` has the first few, with no count if pruned."""

    size: int
    needed: int
    counted: int = 0
    pruned: int = 0
    complete: bool = True
    frequent: dict[Itemset, int] = field(default_factory=dict)
    listed: list[tuple[tuple[Any, ...], int | None]] = field(default_factory=list)


@short_repr("baskets", "rules", "complete")
@dataclass(frozen=True)
class Associations:
    """`itemsets` gives each frequent set's count. `rules` are by falling lift, then confidence."""

    baskets: int
    itemsets: dict[tuple[Any, ...], int]
    rules: list[Rule]
    levels: list[Level]
    complete: bool


@with_working
def association_rules(
    baskets: Baskets | Iterable[Iterable[Hashable]],
    support: float | Fraction = 0.1,
    confidence: float | Fraction = 0.6,
    size: int = 10,
    budget: int = BUDGET,
) -> Calculation[Associations]:
    """The rules in `baskets`, each a list of items, that reach this `support` and `confidence`.

    Sets have up to `size` items, and the search stops at a `budget` of work.

    >>> association_rules([["tea", "jam"], ["tea"], ["egg"]], 0.3, 1).rules[0]
    Rule(antecedent=['jam'], consequent=['tea'], confidence=1, lift=1.5)
    """
    baskets = baskets if isinstance(baskets, Baskets) else Baskets.of(baskets)
    SUPPORT.check(support)
    CONFIDENCE.check(confidence)
    size = int(SIZE.check(size))
    least = exact(support, "support")
    needed, total = math.ceil(least * baskets.total), baskets.own(baskets.total)
    is_weighed = baskets.units is not None
    yield Step(
        "Set the bar",
        "The support of a set of items is the share of baskets that hold them all. A set is "
        "frequent if its support reaches $support, which here takes $needed of the $count baskets."
        + " Each basket counts by its share, so every count here is a sum of those."
        * is_weighed,
        (r"$support \times $count" if is_weighed else r"\lceil $support \times $count \rceil")
        + " = $needed",
        {"support": least, "count": total, "needed": baskets.own(needed)},
        method="Apriori",
    )
    as_budget(budget)
    search = _Search(baskets, needed, budget)
    levels = [search.singles()]
    yield _level_step(levels[0], total)
    itemsets = search.named(levels[0])
    while len(levels) < size and len(levels[-1].frequent) > 1 and search.budget > 0:
        level = search.grow(levels[-1])
        if not level.listed:
            break
        levels.append(level)
        yield _level_step(level, total, itemsets)
        itemsets |= search.named(level)
    if len(levels) == size and len(levels[-1].frequent) > size:
        yield Notice(f"Sets of more than {size} items were not tried.")
    rules, split_all = _rules(itemsets, total, exact(confidence, "confidence"), budget)
    yield Step(
        "Split each set into rules",
        "Every way to split a frequent set in two gives a rule: if a basket holds A, it holds B. "
        "Keep those whose confidence reaches $confidence. That leaves $count."
        + " The table has the strongest."
        * (len(rules) > _MOST_TABLED),
        r"\text{confidence} = \frac{\text{baskets with } A \text{ and } B}"
        r"{\text{baskets with } A}",
        {"confidence": confidence, "count": len(rules)},
        _strongest(rules) if rules else None,
        state=rules,
    )
    yield from map(_rule_step, rules[:_MOST_EXPLAINED])
    complete = split_all and search.budget > 0 and all(level.complete for level in levels)
    if not complete:
        text = (
            "The search reached its limit. The sets and rules found are right, but there may be "
            "more. Raise the least support, or lower the most items in a set."
        )
        yield Notice(text)
        yield Step("Stop at the limit", text, outcome="incomplete")
    return Associations(total, itemsets, rules, levels, complete)


class _Search:
    """Sets are tuples of places in `kept`, the frequent items from the commonest down."""

    def __init__(self, baskets: Baskets, needed: int, budget: int) -> None:
        self.baskets, self.needed, self.budget = baskets, needed, budget
        grid, units = baskets.grid, baskets.units
        self.counts = np.diff(grid.indptr) if units is None else grid.T @ units
        self.order = np.argsort(-self.counts, kind="stable")[: np.count_nonzero(self.counts)]
        self.frequent = int(np.count_nonzero(self.counts >= needed))
        self.kept = self.order[: min(self.frequent, _MOST_ITEMS, _MOST_BITS // baskets.count)]
        self.labels = [baskets.items[item] for item in self.kept]
        self.bits = cache(lambda place: baskets.bits(int(self.kept[place])))

    def names(self, itemset: Itemset) -> tuple[Any, ...]:
        return tuple(map(self.labels.__getitem__, itemset))

    def named(self, level: Level) -> dict[tuple[Any, ...], int]:
        return {self.names(each): self.baskets.own(n) for each, n in level.frequent.items()}

    def singles(self) -> Level:
        own = self.baskets.own
        level = Level(
            1, own(self.needed), len(self.order), complete=len(self.kept) == self.frequent
        )
        level.frequent = {(place,): n for place, n in enumerate(self.counts[self.kept].tolist())}
        first = self.order[:_MOST_LISTED]
        level.listed = [
            ((self.baskets.items[item],), own(int(self.counts[item]))) for item in first
        ]
        return level

    def grow(self, last: Level) -> Level:
        level = Level(last.size + 1, self.baskets.own(self.needed))
        if level.size == 2 and len(self.kept) >= _FEWEST_FOR_PRODUCT and self._pairs(level):
            return level
        for candidate, count in self._candidates(last):
            level.counted += count is not None
            level.pruned += count is None
            if count and count >= self.needed:
                level.frequent[candidate] = count
            if len(level.listed) < _MOST_LISTED:
                level.listed.append((self.names(candidate), count and self.baskets.own(count)))
            if self.budget <= 0:
                level.complete = False
                break
        return level

    def _candidates(self, last: Level) -> Iterator[tuple[Itemset, int | None]]:
        """Joins the sets that differ only in their last item, and counts those not pruned."""
        known, bits, cost = last.frequent, self.bits, 1 + self.baskets.count // _BASKETS_A_UNIT
        cost *= 1 if self.baskets.units is None else _COST_OF_WEIGHING
        for _, group in groupby(known, lambda itemset: itemset[:-1]):
            siblings = list(group)
            for place, first in enumerate(siblings[:-1], 1):
                holders = None
                rests = [first[:skip] + first[skip + 1 :] for skip in range(last.size - 1)]
                for second in siblings[place:]:
                    self.budget -= last.size + 4
                    end = second[-1:]
                    if not all(rest + end in known for rest in rests):
                        yield first + end, None
                        continue
                    if holders is None:
                        holders = reduce(and_, map(bits, first))
                        self.budget -= cost * last.size // 2
                    self.budget -= cost
                    yield first + end, self.baskets.size(holders & bits(end[0]))

    def _pairs(self, level: Level) -> bool:
        """Counts all pairs by one sparse product, unless the baskets are too full for that."""
        grid = self.baskets.grid[:, self.kept]
        if (work := int((np.bincount(grid.indices) ** 2).sum())) > _MOST_PRODUCT_WORK:
            return False
        units = self.baskets.units
        counts = (grid.T @ (grid if units is None else grid * units[:, None])).toarray()
        pairs = np.argwhere(np.triu(counts >= self.needed, 1))
        affordable = pairs[: self.budget // 10]
        self.budget -= 10 * len(affordable) + work // 100
        level.complete, level.counted = len(affordable) == len(pairs), math.comb(len(counts), 2)
        found = counts[affordable[:, 0], affordable[:, 1]].tolist()
        level.frequent = dict(zip(map(tuple, affordable.tolist()), found, strict=True))
        first = islice(combinations(range(len(counts)), 2), _MOST_LISTED)
        level.listed = [(self.names(pair), self.baskets.own(int(counts[pair]))) for pair in first]
        return True


def _rules(
    itemsets: dict[tuple[Any, ...], int], baskets: int, least: Fraction, budget: int
) -> tuple[list[Rule], bool]:
    """The confident rules, and whether every set was split."""
    rules, splits = [], MOST_SPLITS * max(budget // BUDGET, 1)
    top, bottom = least.as_integer_ratio()
    for itemset, both in itemsets.items():
        if (splits := splits - (2 ** len(itemset) - 2)) < 0:
            break
        for size in range(1, len(itemset)):
            # Complements come in the opposite order to the combinations themselves.
            rights = reversed(list(combinations(itemset, len(itemset) - size)))
            for left, right in zip(combinations(itemset, size), rights, strict=True):
                if both * bottom >= top * itemsets[left]:
                    rules.append(Rule(left, right, both, itemsets[left], itemsets[right], baskets))
    rules.sort(key=lambda r: (-r.both / (r.left * r.right), -r.both / r.left, -r.both))
    return rules, splits >= 0


def _level_step(level: Level, baskets: int, smaller: Container[tuple[Any, ...]] = ()) -> Step:
    def rare(items: Sequence[Any]) -> str:
        parts = combinations(items, len(items) - 1)
        return ", ".join(map(str, next(part for part in parts if part not in smaller)))

    def row(items: Sequence[Any], count: int | None) -> list[Value]:
        if count is None:
            return [items, "", "", f"pruned, since {{{rare(items)}}} is not frequent"]
        verdict = "frequent" if count >= level.needed else "too rare"
        return [items, count, ratio(count, baskets), verdict]

    text = {
        1: "Count the baskets that hold each item. Adding an item to a set can only lower its "
        "count, so no set with a rare item in it needs to be tried.",
        2: "Pair up the frequent items, and count the baskets that hold both.",
    }.get(
        level.size,
        "Join frequent sets of $smaller that differ only in their last item. If any other "
        "$smaller items of a candidate are not frequent, it cannot be, so it is pruned without "
        "counting. Pruned: $pruned.",
    )
    text += " Counted: $counted. Frequent: $frequent."
    text += " The table has the first few." * (level.counted + level.pruned > len(level.listed))
    values = {"smaller": level.size - 1, "frequent": len(level.frequent)}
    return Step(
        "Level $size: " + {1: "single items", 2: "pairs"}.get(level.size, "sets of $size"),
        text,
        values=values | {"size": level.size, "pruned": level.pruned, "counted": level.counted},
        table=Table(["Items", "Baskets", "Support", "Verdict"], [row(*e) for e in level.listed]),
        state=level,
    )


def _strongest(rules: list[Rule]) -> Table:
    rows = [[r.antecedent, r.consequent, r.confidence] for r in rules[:_MOST_TABLED]]
    return Table(["A", "B", "Confidence"], rows)


def _rule_step(rule: Rule) -> Step:
    shares = {"support": rule.support, "confidence": rule.confidence, "lift": rule.lift}
    return Step(
        "Measure $antecedent → $consequent",
        "Of $baskets baskets, $left hold the left side, $right the right side and $both both. Lift "
        "compares the confidence with the right side’s share of all baskets: above 1 the two go "
        "together, at 1 they are unrelated, and below 1 they avoid each other.",
        r"\text{support} = \frac{$both}{$baskets} \qquad \text{confidence} = \frac{$both}{$left} "
        r"\qquad \text{lift} = \frac{$both / $left}{$right / $baskets} = $lift",
        rule._asdict() | shares,
        state=rule,
    )
