"""A decision tree, grown greedily: one branch for each category, or two sides of a threshold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
from scipy.special import entr

from mathcore.errors import quoted
from mathcore.params import Domain, Option, Param, as_names
from mathcore.tables import queries
from mathcore.tables.bins import binning, by_frequency
from mathcore.tables.categories import MISSING, Bin, Category, category_text, display_value
from mathcore.tables.conditions import Criterion, in_category
from mathcore.tables.counts import Grouping, category_places
from mathcore.tables.probability import fraction
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.sql import Clause
from mathcore.tables.targets import count_classes, known_classes, predictors, unused_notice
from mathcore.worked import Calculation, Formula, Notice, Step, Table, short_repr

MAX_NODES = 120
MAX_CLASSES = 20
MAX_PREDICTORS = 40
MAX_BRANCHES = 20
MAX_THRESHOLDS = 20_000  # of a column with more values, only quantiles are tried
NO_GAIN = 1e-12
_QUANTILES = 64
CRITERION = Option(
    "criterion", "Split by", {"entropy": "Information gain", "gini": "Gini impurity"}
)
NUMBERS = Option("numbers", "Split numbers", {"thresholds": "At thresholds", "bins": "By bins"})
DEPTH = Param("depth", "", "Greatest depth", Domain(1, 10, whole=True), 3)
_MOST_TERMS = 6


@dataclass(frozen=True)
class Split:
    column: Column
    branches: Mapping[Category, list[int]]  # the rows of each class
    after: float
    gain: float
    threshold: Any = None

    def __str__(self) -> str:
        if self.threshold is None:
            return f"{len(self.branches)} branches"
        return f"at {category_text(self.threshold)}"


def impurity(counts: Any, criterion: str) -> Any:
    """Entropy in bits, or Gini impurity, along the last axis."""
    shares = counts / np.maximum(np.sum(counts, axis=-1, keepdims=True), 1)
    terms = entr(shares) / np.log(2) if criterion == "entropy" else shares * (1 - shares)
    return terms.sum(axis=-1)


class Splitter:
    """A column that the reader gave bins is split by those, even where others take thresholds."""

    def __init__(self, source: Source, column: Column, thresholds: bool) -> None:
        self.source, self.column = source, column
        rule = source.bins.get(column)
        self.ordered = thresholds and column.kind != "text" and not (rule and rule.count)
        self.bins = None if self.ordered else binning(source, column)
        if self.ordered and queries.distinct(source, column, MAX_THRESHOLDS) > MAX_THRESHOLDS:
            self.bins = by_frequency(source, column, _QUANTILES)

    def too_wide(self) -> bool:
        if self.ordered:
            return False
        if self.bins:
            return len(self.bins.bins) > MAX_BRANCHES
        return queries.distinct(self.source, self.column, MAX_BRANCHES) > MAX_BRANCHES

    def best(
        self, target: Grouping, classes: Sequence[Category], where: Sequence[Clause], criterion: str
    ) -> Split | None:
        """None if the column does not vary in these rows."""
        groups = self._tallies(target, classes, where)
        if len(groups) < 2:
            return None
        values, threshold = [each for each in groups if each is not MISSING], None
        if self.ordered and len(values) > 1:
            below = np.cumsum([groups[value] for value in values], axis=0)
            sides = np.stack([below, below[-1] - below])[:, :-1]
            weighted = (sides.sum(axis=-1) * impurity(sides, criterion)).sum(axis=0)
            cut = int(np.argmin(np.round(weighted / below[-1].sum(), 13)))
            threshold = _between(values[cut], values[cut + 1])
            lower, upper = sides[:, cut].tolist()
            gaps = [(each, n) for each, n in groups.items() if each is MISSING]
            groups = dict([(Bin(None, threshold), lower), (Bin(threshold, None), upper), *gaps])
        table = np.array(list(groups.values()))
        after = float(table.sum(axis=1) @ impurity(table, criterion) / table.sum())
        gain = float(impurity(table.sum(axis=0), criterion)) - after
        return Split(self.column, groups, after, gain if gain >= NO_GAIN else 0.0, threshold)

    def _tallies(
        self, target: Grouping, classes: Sequence[Category], where: Sequence[Clause]
    ) -> dict[Category, list[int]]:
        source, bins = self.source, self.bins
        key = bins.sql(source) if bins else source.sql(self.column)
        groups: dict[Category, list[int]] = {}
        for cell, label, n in source.fetch(queries.grouped(source, [key, *target.keys], where)):
            category = MISSING if cell is None else bins.bins[cell] if bins else cell
            tally = groups.setdefault(category, [0] * len(classes))
            tally[classes.index(target.key([label])[0])] = n
        places = category_places(self.column, list(groups))
        return {each: groups[each] for each in sorted(groups, key=places.__getitem__)}


def _between(low: Any, high: Any) -> Any:
    """The midpoint, where there is one that a float can hold."""
    if isinstance(low, Bin):
        return low.high
    if isinstance(low, date):
        return low
    middle = float((Decimal(category_text(low)) + Decimal(category_text(high))) / 2)
    return middle if low <= middle < high and abs(middle) < 2**52 else low


@short_repr("number", "counts", "children")
@dataclass
class Node:
    """`counts` has a number for each class. `conditions` lead here from the root."""

    number: int
    counts: Sequence[int]
    category: Category = None  # of its parent's column
    depth: int = 0
    conditions: Mapping[Column, Category] = field(default_factory=dict)
    path: Sequence[Criterion] = ()  # the same, as tests
    split: Split | None = None
    children: list["Node"] = field(default_factory=list)

    @property
    def where(self) -> str:
        """The typed filter for its rows."""
        return ", ".join(test.text for test in self.path)

    @property
    def majority(self) -> int:
        """The place of its commonest class; of several, the first."""
        return self.counts.index(max(self.counts))


@short_repr("rules", "correct", "total")
@dataclass(frozen=True)
class Tree:
    """`nodes` go level by level, and are none if no row is left to count."""

    target: Column
    classes: Sequence[Category]
    nodes: Sequence[Node]
    required: Sequence[Column]  # a row that lacks one of these is left out
    total: int
    left_out: int
    tried: Sequence[Column]
    unknown: int  # those of the rows left out whose class is ?

    @property
    def leaves(self) -> list[Node]:
        """From left to right."""

        def under(node: Node) -> list[Node]:
            return [leaf for child in node.children for leaf in under(child)] or [node]

        return under(self.nodes[0]) if self.nodes else []

    @property
    def rules(self) -> dict[str, Category]:
        """The class that each leaf predicts, by the tests that lead to it."""
        return {leaf.where: self.classes[leaf.majority] for leaf in self.leaves}

    @property
    def correct(self) -> int:
        return sum(max(leaf.counts) for leaf in self.leaves)


@table_calculation
def grow(
    source: Source,
    target: str,
    names: Sequence[str] = (),
    criterion: str = CRITERION.default,
    numbers: str = NUMBERS.default,
    depth: int = 3,
) -> Calculation[Tree]:
    """A tree that predicts `target` from the columns of `source` with these `names`, or from all.

    It splits by the `criterion` "entropy" or "gini", down to `depth`. `numbers` are split at
    "thresholds" or by "bins".

    >>> from mathcore.tables import from_rows
    >>> grow(from_rows({"kg": [3, 3, 20], "pet": ["cat", "cat", "dog"]}), "pet").answer.rules
    {'kg<=11.5': 'cat', 'kg>11.5': 'dog'}
    """
    CRITERION.check(criterion)
    DEPTH.check(depth)
    thresholds, column = NUMBERS.check(numbers) == "thresholds", source.column(target, "target")
    source, unknown = yield from known_classes(source, column)
    splitters = yield from _splitters(source, column, names, thresholds)
    tried = [each.column for each in splitters]
    required = [c for c in (column, *tried) if source.present([c]) and not source.keep_missing]
    complete = source.present(required)
    counts = yield from count_classes(source, column, MAX_CLASSES, complete, required)
    sizes, grouping = counts.listed(), Grouping(source, [column])
    classes = [key[0] for key in sizes]
    nodes = [Node(1, list(sizes.values()))] if sizes else []
    yield Step(
        "Start with every row",
        "Each box is split by the column that leaves its branches purest. Rows counted: $total.",
        r"H = -\sum p \log_2 p" if criterion == "entropy" else r"G = 1 - \sum p^2",
        {"total": counts.total},
        counts.table({"Rows": sizes.values()}),
        method=f"greedy splits by {criterion}",
        outcome="" if sizes else "undefined",
    )
    for node in nodes:  # which grows at its end, level by level
        if node.depth == depth or max(node.counts) == sum(node.counts):
            continue
        where = [*complete, *(test.clause for test in node.path)]
        found = (each.best(grouping, classes, where, criterion) for each in splitters)
        # Rounding must not decide between equal gains: the earlier column wins.
        splits = sorted(filter(None, found), key=lambda split: -round(split.gain, 13))
        if not splits or splits[0].gain < NO_GAIN:
            text = "No column makes its rows any purer, so it stays a leaf."
            yield Step("Stop at box $number", text, values={"number": node.number})
            continue
        if len(nodes) + len(splits[0].branches) > MAX_NODES:
            cause = f"it may have {MAX_NODES} boxes at most"
            yield Notice(f"The tree stops growing here, since {cause}.")
            break
        node.split = splits[0]
        for category, tally in node.split.branches.items():
            conditions = _narrowed(node.conditions, node.split.column, category)
            path = [in_category(source, *each) for each in conditions.items()]
            child = Node(len(nodes) + 1, tally, category, node.depth + 1, conditions, path)
            node.children.append(child)
            nodes.append(child)
        yield from _split_steps(node, splits, classes, criterion)
    left_out = counts.left_out + unknown
    return Tree(column, classes, nodes, required, counts.total, left_out, tried, unknown)


def _narrowed(
    conditions: Mapping[Column, Category], column: Column, category: Category
) -> dict[Column, Category]:
    """A second threshold on a column tightens the first."""
    if isinstance(category, Bin) and isinstance(wider := conditions.get(column), Bin):
        ends = (category.low, wider.low), (category.high, wider.high)
        category = Bin(*(old if new is None else new for new, old in ends))
    return {**conditions, column: category}


def _splitters(
    source: Source, target: Column, names: Sequence[str], thresholds: bool
) -> Calculation[list[Splitter]]:
    if as_names(names):
        columns = [column for column in source.named(names, "columns") if column != target]
    else:
        columns = yield from predictors(source, target)
    if len(columns) > MAX_PREDICTORS:
        yield Notice(f"Only the first {MAX_PREDICTORS} columns are tried. Tick others to use them.")
    splitters = []
    for column in columns[:MAX_PREDICTORS]:
        splitter = Splitter(source, column, thresholds)
        if not queries.count(source, *source.present([column])):
            yield unused_notice(column, ", since it has no values")
        elif splitter.too_wide():
            yield unused_notice(column, f": it would make over {MAX_BRANCHES} branches")
        else:
            splitters.append(splitter)
    if rough := [quoted(each.column.name) for each in splitters if each.ordered and each.bins]:
        yield Notice(
            f"There are too many values in {', '.join(rough)} to try every threshold, so evenly "
            "spaced quantiles are tried."
        )
    return splitters


def _split_steps(
    node: Node, splits: Sequence[Split], classes: Sequence[Category], criterion: str
) -> Iterator[Step]:
    best, total = splits[0], sum(node.counts)
    name = "Entropy" if criterion == "entropy" else "Gini impurity"
    before = float(impurity(node.counts, criterion))
    place = Formula.join(",", [test.formula for test in node.path])
    values = {"number": node.number, "place": place, "rows": total, "before": before}
    values |= {"name": best.column.name, "gain": best.gain, "after": best.after}
    title = "Choose for box $number" + ", where $place" * bool(node.path)
    text = f"{name} over its $rows rows is $before. Splitting by $name lowers that the most."
    tried = [[each.column.name, str(each), each.after, each.gain] for each in splits]
    yield Step(title, text, "", values, Table(["Column", "Split", f"{name} after", "Gain"], tried))
    rows, terms = [], []
    for child in node.children:
        size, own = sum(child.counts), float(impurity(child.counts, criterion))
        rows.append([child.number, display_value(child.category), *child.counts, size, own])
        terms.append(Formula.join(r"\times", [fraction(size, total), own]))
    written = r"$before - \left($terms\right) = " * (len(terms) <= _MOST_TERMS)
    yield Step(
        "Split box $number by $name",
        "Weight each branch’s impurity by its share of the rows. The gain is the fall.",
        rf"\text{{gain}} = {written}$before - $after = $gain",
        values | {"terms": Formula.join("+", terms)},
        Table(["Box", best.column.name, *map(display_value, classes), "Rows", name], rows),
    )
