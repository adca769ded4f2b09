"""The class that a tree gives a case, which may lack any of the values that the tree asks for."""

from collections.abc import Iterator, Mapping, Sequence
from math import fsum
from typing import Any, NamedTuple

from mathcore.errors import InputError, quoted
from mathcore.tables.cases import read_case
from mathcore.tables.categories import MISSING, Category, display_value
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.tree import Node, Tree, commonest
from mathcore.worked import Calculation, Step, Table, Value


class Prediction(NamedTuple):
    best: Category
    probabilities: Sequence[float]  # of the tree's classes


@table_calculation
def predict(source: Source, tree: Tree, case: Any) -> Calculation[Prediction]:
    """The class of a `case`, given as for `classify`, by a `tree` that was grown on `source`.

    >>> from mathcore.tables import from_rows, grow
    >>> pets = from_rows({"kg": [3, 3, 3, 20], "pet": ["cat", "cat", "cat", "dog"]})
    >>> predict(pets, grow(pets, "pet").answer, "kg is missing").answer
    Prediction(best='cat', probabilities=[0.75, 0.25])
    """
    reader, facts = read_case(source, case, tree.target)
    for fact in facts:
        if not (fact.equality or fact.text in (each.spell(MISSING) for each in fact.columns)):
            cause = f"{quoted(fact.text)} does not give one value"
            raise InputError("case", f"{cause}. Write column=value, or leave the column out.")
    yield from reader.doubts()
    values = {
        c: fact.equality[1] if fact.equality else MISSING for fact in facts for c in fact.columns
    }
    reached = list(_leaves(tree.nodes[0], values, 1))
    shares = [[n / leaf.size for n in leaf.counts] for leaf, _ in reached]
    weighted = ([part * p for p in each] for (_, part), each in zip(reached, shares, strict=True))
    chances = list(map(fsum, zip(*weighted, strict=True)))
    rows: list[list[Value]] = [
        [leaf.number, part, *each] for (leaf, part), each in zip(reached, shares, strict=True)
    ]
    yield Step(
        "Send the case down the tree",
        "Where it has no value, or one without a branch, it goes down every branch in that "
        "branch’s share of the rows. Weight each leaf’s shares of the classes by the part that "
        "arrives, and add them.",
        table=Table(
            ["Box", "Part", *map(display_value, tree.classes)], rows, ["Total", 1, *chances]
        ),
    )
    return Prediction(tree.classes[commonest(chances)], chances)


def _leaves(node: Node, values: Mapping[Column, Any], part: float) -> Iterator[tuple[Node, float]]:
    if not (split := node.split):
        yield node, part
        return
    category = split.category_of(values[split.column]) if split.column in values else None
    for child in node.children:
        if category not in split.branches:
            yield from _leaves(child, values, part * split.share(child.category))
        elif category == child.category:
            yield from _leaves(child, values, part)
