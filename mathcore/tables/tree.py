"""A decision tree, grown greedily: one branch for each category, or two sides of a threshold.

As in Quinlan's C4.5, a row that lacks what a box asks for goes down every branch in part.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import sqlalchemy as sa

from mathcore.errors import quoted
from mathcore.params import Domain, Option, Param, as_names
from mathcore.tables import queries
from mathcore.tables.categories import Bin, Category, display_value
from mathcore.tables.conditions import Criterion, in_category
from mathcore.tables.counts import Grouping
from mathcore.tables.probability import fraction
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.splits import (
    MAX_BRANCHES,
    Reach,
    Split,
    Splitter,
    added,
    best_splits,
    impurity,
)
from mathcore.tables.sql import Clause
from mathcore.tables.targets import count_classes, known_classes, predictors, unused_notice
from mathcore.worked import Calculation, Formula, Notice, Step, Table, Value, short_repr

MAX_NODES = 120
MAX_CLASSES = 20
MAX_PREDICTORS = 40
CRITERION = Option(
    "criterion", "Split by", {"entropy": "Information gain", "gini": "Gini impurity"}
)
NUMBERS = Option("numbers", "Split numbers", {"thresholds": "At thresholds", "bins": "By bins"})
DEPTH = Param("depth", "", "Greatest depth", Domain(1, 10, whole=True), 3)
_MOST_TERMS = 6
_FEW_ROWS = 10_000


def commonest(counts: Sequence[float]) -> int:
    """The place of the first greatest. Rounding must not decide between parts of rows."""
    least = max(counts) - min(max(counts) * 1e-12, 0.5)
    return next(place for place, n in enumerate(counts) if n >= least)


@short_repr("number", "counts", "children")
@dataclass
class Node:
    """`counts` has a number for each class. `conditions` lead here from the root."""

    number: int
    counts: Sequence[float]
    category: Category = None  # of its parent's column
    depth: int = 0
    conditions: Mapping[Column, Category] = field(default_factory=dict)
    path: Sequence[Criterion] = ()  # the same, as tests
    split: Split | None = None
    children: list["Node"] = field(default_factory=list)
    parts: Mapping[Column, float] = field(default_factory=dict)  # here, of a row that lacks each
    whole: float | None = None  # the rows that meet every condition, if others are here in part

    @property
    def size(self) -> float:
        return added(self.counts)

    @property
    def where(self) -> str:
        """The typed filter for its rows."""
        return ", ".join(test.text for test in self.path)

    @property
    def majority(self) -> int:
        """The place of its commonest class; of several, the first."""
        return commonest(self.counts)


@short_repr("rules", "correct", "total")
@dataclass(frozen=True)
class Tree:
    """`nodes` go level by level, and are none if no row is left to count."""

    target: Column
    classes: Sequence[Category]
    nodes: Sequence[Node]
    required: Sequence[Column]  # a row that lacks one of these is left out
    total: float
    left_out: float
    tried: Sequence[Column]
    unknown: float  # those of the rows left out whose class is ?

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
    def correct(self) -> float:
        """A row with gaps counts by those of its parts that reach a leaf of its class."""
        return added([max(leaf.counts) for leaf in self.leaves])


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
    rows = source.count() if source.weight else queries.count(source)
    splitters = yield from _splitters(source, column, names, thresholds, rows)
    # Few rows are quicker to group here than by a query for each column.
    is_short = source.is_local and rows <= _FEW_ROWS and splitters
    batches = [splitters] if is_short else [[each] for each in splitters]
    tried = [each.column for each in splitters]
    required = [column] if source.present([column]) and not source.keep_missing else []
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
        if node.depth == depth or np.count_nonzero(node.counts) < 2:
            continue
        if round(node.size, 9) < 2 and not source.are_shares:
            text = "It holds only parts of rows, under two in all, so it stays a leaf."
            yield Step("Stop at box $number", text, values={"number": node.number})
            continue
        reach = Reach([*complete, *_leading_to(node, source)], node.parts)
        found = (best_splits(each, grouping, classes, reach, criterion) for each in batches)
        # Rounding must not decide between equal gains: the earlier column wins.
        splits = sorted(chain.from_iterable(found), key=lambda split: -round(split.gain, 13))
        if not splits or not splits[0].gain:
            text = "No column makes its rows any purer, so it stays a leaf."
            yield Step("Stop at box $number", text, values={"number": node.number})
            continue
        if len(nodes) + len(splits[0].branches) > MAX_NODES:
            cause = f"it may have {MAX_NODES} boxes at most"
            yield Notice(f"The tree stops growing here, since {cause}.")
            break
        node.split = split = splits[0]
        for category in split.branches:
            conditions = _narrowed(node.conditions, split.column, category)
            path = [in_category(source, *each) for each in conditions.items()]
            tally, parts = split.counts(category), dict(node.parts)
            if any(split.gaps):
                parts[split.column] = parts.get(split.column, 1) * split.share(category)
            child = Node(len(nodes) + 1, tally, category, node.depth + 1, conditions, path)
            child.parts = parts
            if parts:
                child.whole = queries.count(source, *complete, *(test.clause for test in path))
            node.children.append(child)
            nodes.append(child)
        yield from _split_steps(node, splits, classes, criterion)
    left_out = counts.left_out + unknown
    return Tree(column, classes, nodes, required, counts.total, left_out, tried, unknown)


def _leading_to(node: Node, source: Source) -> Iterator[Clause]:
    for column, test in zip(node.conditions, node.path, strict=True):
        gap = [source.cell(column).is_(None)] if column in node.parts else []
        yield sa.or_(test.clause, *gap)


def _narrowed(
    conditions: Mapping[Column, Category], column: Column, category: Category
) -> dict[Column, Category]:
    """A second threshold on a column tightens the first."""
    if isinstance(category, Bin) and isinstance(wider := conditions.get(column), Bin):
        ends = (category.low, wider.low), (category.high, wider.high)
        category = Bin(*(old if new is None else new for new, old in ends))
    return {**conditions, column: category}


def _splitters(
    source: Source, target: Column, names: Sequence[str], thresholds: bool, rows: float
) -> Calculation[list[Splitter]]:
    if as_names(names):
        columns = [column for column in source.named(names, "columns") if column != target]
    else:
        columns = yield from predictors(source, target)
    if len(columns) > MAX_PREDICTORS:
        yield Notice(f"Only the first {MAX_PREDICTORS} columns are tried. Tick others to use them.")
    splitters, columns = [], columns[:MAX_PREDICTORS]
    tests = {f"has_{place}": source.present([column]) for place, column in enumerate(columns)}
    known = queries.count_tests(source, tests)[0]
    for column, name in zip(columns, tests, strict=True):
        splitter = Splitter(source, column, thresholds, rows)
        if not known[name]:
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
    best, total = splits[0], node.size
    name = "Entropy" if criterion == "entropy" else "Gini impurity"
    before = float(impurity(node.counts, criterion))
    place = Formula.join(",", [test.formula for test in node.path])
    values: dict[str, Value] = {
        "number": node.number,
        "place": place,
        "rows": total,
        "before": before,
    }
    values |= {"name": best.column.name, "gain": best.gain, "after": best.after}
    title = "Choose for box $number" + ", where $place" * bool(node.path)
    text = f"{name} over its $rows rows is $before. Splitting by $name lowers that the most."
    tried: list[list[Value]] = [
        [each.column.name, str(each), each.after, each.gain] for each in splits
    ]
    headings = ["Column", "Split", f"{name} after", "Gain"]
    if any(any(each.gaps) for each in splits):
        text += " Each column is scored on the rows that have it: its gain is the fall among "
        text += "those, times their share of the box."
        headings[2:2] = "Rows with it", f"{name} before"
        for row, each in zip(tried, splits, strict=True):
            row[2:2] = each.known, each.before
    yield Step(title, text, "", values, Table(headings, tried))
    rows: list[list[Value]] = []
    terms = []
    for child in node.children:
        counts = best.branches[child.category]
        size, own = added(counts), float(impurity(counts, criterion))
        rows.append([child.number, display_value(child.category), *counts, size, own])
        terms.append(Formula.join(r"\times", [fraction(size, best.known), own]))
    written = r"$before - \left($terms\right) = " * (len(terms) <= _MOST_TERMS)
    text = "Weight each branch’s impurity by its share of the rows. The gain is the fall."
    latex = rf"\text{{gain}} = {written}$before - $after = $gain"
    if any(best.gaps):
        text = "Of the $rows rows, $known have a value. Among those, weight each branch’s "
        text += "impurity by its share. The gain is the fall, times the share that has a value."
        latex = rf"\text{{fall}} = {written}$before - $after = $fall \qquad "
        latex += r"\text{gain} = \frac{$known}{$rows} \times $fall = $gain"
        values = values | {"known": best.known, "before": best.before}
        values["fall"] = best.before - best.after
    labels = ["Box", best.column.name, *map(display_value, classes), "Rows"]
    values = values | {"terms": Formula.join("+", terms)}
    yield Step("Split box $number by $name", text, latex, values, Table([*labels, name], rows))
    if any(best.gaps):
        rows = [
            [c.number, display_value(c.category), *c.counts, c.size, best.share(c.category)]
            for c in node.children
        ]
        yield Step(
            "Share out the rows that lack $name",
            "The other $gaps go down every branch, each in the part that the branch has of the "
            "rows with a value. The boxes then hold these.",
            values={"name": best.column.name, "gaps": added(best.gaps)},
            table=Table([*labels, "Part"], rows),
        )
