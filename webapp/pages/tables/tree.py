"""A decision tree, drawn, with the working of each split."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.reading.points import UNKNOWN
from mathcore.tables import Column, Source
from mathcore.tables.categories import category_text, display_value
from mathcore.tables.probability import fraction
from mathcore.tables.tree import CRITERION, DEPTH, NUMBERS, Node, Tree, grow
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour
from webapp.charts.diagram import Box, Edge, diagram
from webapp.lessons.blocks import Answer, Block, Listing, Prose
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import ChoiceField, ChoicesField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.settings import roles_group


class DecisionTree(TablePage[Tree]):
    view = "tree"
    subtitle = "decision tree"
    summary = "A decision tree, drawn, with the working of each split."
    purpose = (
        "A decision tree predicts a column by asking the most telling question, again and again."
    )
    tab = "Tree"
    topic = Topic.CLASSIFICATION
    position = 110
    synonyms = (
        "ID3, CART, classification tree, best split, tree induction, root node, classifier, C4.5, "
        "attribute to split, play tennis, play golf"
    )
    courses = {Course.DATA_MINING: 40}
    checkable = {"correct": "number classed correctly"}
    customers_examples = (
        Example("Who buys?", {"target": "buys_computer"}),
        Example(
            "Without age",
            {"target": "buys_computer", "columns": ["income", "student", "credit_rating"]},
        ),
        Example("Income, by Gini", {"target": "income", "criterion": "gini", "depth": "2"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        hint = "With none ticked, every column that can serve is tried."
        columns = ChoicesField("columns", "Columns", self.choices(), optional=True, hint=hint)
        options = [ChoiceField.of(CRITERION), ChoiceField.of(NUMBERS), NumberField.of(DEPTH)]
        return [
            Group("", [self.target_field(), *options]),
            Group("Columns to use", [columns], folded=not any(query.get("columns", ()))),
            roles_group(self.source(), query),
        ]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Tree]:
        keys = ("target", "columns", "criterion", "numbers", "depth")
        return grow(source, *(inputs[key] for key in keys))

    def used(self, result: Tree) -> Iterable[Column]:
        return [result.target, *(node.split.column for node in result.nodes if node.split)]

    def data(self, result: Tree) -> Mapping[str, Value]:
        def described(node: Node) -> dict[str, Value]:
            split, threshold = node.split, node.split.threshold if node.split else None
            return {
                "number": node.number,
                "where": node.where,
                "counts": node.counts,
                "prediction": display_value(result.classes[node.majority]),
                "column": split and split.column.name,
                "threshold": None if threshold is None else display_value(threshold),
                "gain": split and split.gain,
                "children": [child.number for child in node.children],
            }

        return {
            "classes": list(map(display_value, result.classes)),
            "nodes": list(map(described, result.nodes)),
            "correct": result.correct,
            "denominator": result.total,
            "left_out": result.left_out,
        }

    def blocks(self, result: Tree, inputs: Inputs, query: Query) -> Iterator[Block]:
        if not result.nodes:
            yield Answer([Formula(r"\text{There is no tree}")], Prose("No row is left to count."))
            return
        right = fraction(result.correct, result.total), result.correct / result.total
        splits = [node.split for node in result.nodes if node.split]
        asked = list(dict.fromkeys(split.column.name for split in splits))
        idle = [column.name for column in result.tried if column.name not in asked]
        numeric = (split.threshold is None for split in splits if split.column.kind != "text")
        ways = sorted({"by their bins or values" if each else "at thresholds" for each in numeric})
        sentences = (
            "The tree predicts $target from $asked." if asked else "No split helps with $target.",
            "Tried but not used: $idle." if idle else "",
            "Leaves: $leaves. It correctly classifies $correct of the $n rows that it was grown "
            "from, and will usually do less well on new ones.",
            f"Numbers are split {' or '.join(ways)}." if ways else "",
        )
        names = {"target": result.target.name, "asked": listed(asked), "idle": listed(idle)}
        sizes = {"leaves": len(result.leaves), "correct": result.correct, "n": result.total}
        meaning = Prose(" ".join(filter(None, sentences)), **names, **sizes)
        yield Answer([Formula.join("=", [Formula(r"\text{accuracy}"), *right])], meaning)
        present = self.present(*result.required) if result.left_out else []
        present += [f"not ({result.target.spell(UNKNOWN)})"] * bool(result.unknown)
        rows = [
            [
                leaf.number,
                display_value(result.classes[leaf.majority]),
                max(leaf.counts),
                self.rows_link(sum(leaf.counts), leaf.where, *present),
                [test.formula for test in leaf.path] or "always",
            ]
            for leaf in result.leaves
        ]
        rules = Table(["Box", "Predicts", "Right", "Rows", "When"], rows)
        yield replace(_drawn(result, rules), wide=True)
        yield Listing("rules", "The tree as rules", rules)


def _drawn(tree: Tree, rules: Table) -> Chart:
    def box(node: Node) -> Box:
        name = category_text(tree.classes[node.majority])
        tally = f"{max(node.counts):,} of {sum(node.counts):,}"
        if node.split:
            question = f"{node.number}: {node.split.column.name}?"
            return Box([question, f"{tally} are {name}"], Colour.MUTED)
        return Box([f"{node.number}: say {name}", tally], Colour.series(node.majority))

    boxes: dict[Hashable, Box] = {node.number: box(node) for node in tree.nodes}
    edges = [
        Edge(n.number, c.number, category_text(c.category)) for n in tree.nodes for c in n.children
    ]
    return diagram(
        boxes,
        edges,
        name="tree",
        title=f"A tree for {tree.target.name}",
        description="Grey boxes ask a question. Coloured leaves predict their commonest class.",
        data=rules,
    )
