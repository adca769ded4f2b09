"""A decision tree, grown greedily: one branch for each category, or two sides of a threshold."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.params import Domain, Option, Param
from mathcore.tables import queries
from mathcore.tables.categories import Bin, Category, display_value
from mathcore.tables.conditions import Criterion, in_category, left_out_notice
from mathcore.tables.counts import Grouping, count_groups
from mathcore.tables.probability import fraction
from mathcore.tables.source import Column, Source
from mathcore.tables.splits import MAX_BRANCHES, NO_GAIN, Split, Splitter, impurity
from mathcore.tables.targets import known_classes, predictors
from mathcore.worked import Calculation, Formula, Notice, Step, Table

MAX_NODES = 120
MAX_CLASSES = 20
MAX_PREDICTORS = 40
CRITERION = Option(
    "criterion", "Split by", {"entropy": "Information gain", "gini": "Gini impurity"}
)
NUMBERS = Option("numbers", "Split numbers", {"thresholds": "At thresholds", "bins": "By bins"})
DEPTH = Param("depth", "", "Greatest depth", Domain(1, 10, whole=True), 3)
_MOST_TERMS = 6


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
    def majority(self) -> int:
        """The place of its commonest class; of several, the first."""
        return self.counts.index(max(self.counts))


@dataclass(frozen=True)
class Tree:
    """`nodes` go level by level, and are none if no row is left to count."""

    target: Column
    classes: Sequence[Category]
    nodes: Sequence[Node]
    required: Sequence[Column]  # a row that lacks one of these is left out
    total: int
    left_out: int
    tried: Sequence[Column] = ()
    unknown: int = 0  # those of the rows left out whose class is ?

    @property
    def leaves(self) -> list[Node]:
        """From left to right."""

        def under(node: Node) -> list[Node]:
            return [leaf for child in node.children for leaf in under(child)] or [node]

        return under(self.nodes[0]) if self.nodes else []

    @property
    def correct(self) -> int:
        return sum(max(leaf.counts) for leaf in self.leaves)


def grow(
    source: Source,
    target: str,
    names: Sequence[str] = (),
    criterion: str = CRITERION.default,
    numbers: str = NUMBERS.default,
    depth: int = 3,
) -> Calculation[Tree]:
    """Predict `target` from the named columns, or from all that can serve."""
    CRITERION.check(criterion)
    DEPTH.check(depth)
    thresholds, column = NUMBERS.check(numbers) == "thresholds", source.column(target, "target")
    source, unknown = yield from known_classes(source, column)
    splitters = yield from _splitters(source, column, names, thresholds)
    used = [] if source.keep_missing else [column, *(each.column for each in splitters)]
    required = [each for each in used if source.present([each])]
    counts = count_groups(source, [column], required)
    if counts.groups > MAX_CLASSES:
        cause = f"{quoted(column.name)} has {counts.groups:,} values"
        raise InputError("target", f"{cause}. Choose a target with at most {MAX_CLASSES}.")
    yield from left_out_notice(counts.left_out, counts.rows, required)
    yield from counts.lost_notices()
    sizes, grouping = counts.listed(), Grouping(source, [column])
    classes = [key[0] for key in sizes]
    nodes = [Node(1, list(sizes.values()))] if sizes else []
    tried = [each.column for each in splitters]
    tree = Tree(
        column, classes, nodes, required, counts.total, counts.left_out + unknown, tried, unknown
    )
    yield from grouping.steps()
    yield Step(
        "Start with every row",
        "Each box is split by the column that leaves its branches purest. Rows counted: $total.",
        r"H = -\sum p \log_2 p" if criterion == "entropy" else r"G = 1 - \sum p^2",
        {"total": counts.total},
        Table([column.name, "Rows"], [[display_value(key[0]), n] for key, n in sizes.items()]),
        method=f"greedy splits by {criterion}",
        outcome="" if sizes else "undefined",
    )
    waiting = deque(nodes)
    while waiting:
        node = waiting.popleft()
        if node.depth == depth or max(node.counts) == sum(node.counts):
            continue
        where = [*source.present(required), *(test.clause for test in node.path)]
        found = (each.best(grouping, classes, where, criterion) for each in splitters)
        # Rounding must not decide between equal gains: the earlier column wins.
        splits = sorted(filter(None, found), key=lambda split: -round(split.gain, 13))
        if not splits or splits[0].gain < NO_GAIN:
            text = "No column makes its rows any purer, so it stays a leaf."
            yield Step("Stop at box $number", text, values={"number": node.number})
            continue
        if len(nodes) + len(splits[0].branches) > MAX_NODES:
            yield Notice(
                f"The tree stops growing here, since it may have {MAX_NODES} boxes at most."
            )
            break
        node.split = splits[0]
        for category, tally in node.split.branches.items():
            conditions = _narrowed(node.conditions, node.split.column, category)
            path = [in_category(source, *each) for each in conditions.items()]
            child = Node(len(nodes) + 1, tally, category, node.depth + 1, conditions, path)
            node.children.append(child)
            nodes.append(child)
        waiting.extend(node.children)
        yield from _split_steps(node, splits, classes, criterion)
    return tree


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
    named = [source.column(name, "columns") for name in names]
    columns = (
        [c for c in named if c != target] if named else (yield from predictors(source, target))
    )
    if len(columns) > MAX_PREDICTORS:
        yield Notice(f"Only the first {MAX_PREDICTORS} columns are tried. Tick others to use them.")
    splitters = []
    for column in columns[:MAX_PREDICTORS]:
        splitter = Splitter(source, column, thresholds)
        if not queries.count(source, *source.present([column])):
            yield Notice(f"{quoted(column.name)} is left out, since it has no values.")
        elif splitter.too_wide():
            yield Notice(
                f"{quoted(column.name)} is left out: it would make over {MAX_BRANCHES} branches."
            )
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
    before = float(impurity(np.array(node.counts), criterion))
    place = Formula.join(",", [test.formula for test in node.path])
    values = {"number": node.number, "place": place, "rows": total, "before": before}
    values |= {"name": best.column.name, "gain": best.gain, "after": best.after}
    yield Step(
        "Choose for box $number" + ", where $place" * bool(node.path),
        f"{name} over its $rows rows is $before. Splitting by $name lowers that the most.",
        values=values,
        table=Table(
            ["Column", "Split", f"{name} after", "Gain"],
            [[each.column.name, str(each), each.after, each.gain] for each in splits],
        ),
    )
    own = [float(impurity(np.array(child.counts), criterion)) for child in node.children]
    branches = list(zip(node.children, own, strict=True))
    terms = [Formula.join(r"\times", [fraction(sum(c.counts), total), i]) for c, i in branches]
    written = r"$before - \left($terms\right) = " * (len(terms) <= _MOST_TERMS)
    yield Step(
        "Split box $number by $name",
        "Weight each branch’s impurity by its share of the rows. The gain is the fall.",
        rf"\text{{gain}} = {written}$before - $after = $gain",
        values | {"terms": Formula.join("+", terms)},
        Table(
            ["Box", best.column.name, *map(display_value, classes), "Rows", name],
            [
                [c.number, display_value(c.category), *c.counts, sum(c.counts), i]
                for c, i in branches
            ],
        ),
    )
