"""A decision tree, drawn, with the working of each split."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mathcore.reading.points import UNKNOWN
from mathcore.tables import Column, Source
from mathcore.tables.categories import category_text, display_value
from mathcore.tables.conditions import relation_formula
from mathcore.tables.probability import fraction
from mathcore.tables.tree import CRITERION, DEPTH, NUMBERS, Node, Tree, grow
from mathcore.tables.tree_prediction import Prediction, predict
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour
from webapp.charts.diagram import Box, Edge, diagram
from webapp.lessons.blocks import Answer, Block, Listing, Prose
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import (
    ChoiceField,
    ChoicesField,
    Group,
    Inputs,
    NumberField,
    Query,
    TextField,
)
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.settings import roles_group

_HINT = "Such as colour=red, weight=12.5. Leave out what is not known."
_CASE = TextField("case", "A case to classify", optional=True, hint=_HINT)


@dataclass(frozen=True)
class Grown(Tree):
    prediction: Prediction | None = None


class DecisionTree(TablePage[Grown]):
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
            Group("", [self.target_field(), *options, _CASE]),
            Group("Columns to use", [columns], folded=not any(query.get("columns", ()))),
            roles_group(self.source(), query),
        ]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Grown]:
        keys = ("target", "columns", "criterion", "numbers", "depth")
        tree = yield from grow(source, *(inputs[key] for key in keys))
        is_asked = inputs["case"] and tree.nodes
        found = (yield from predict(source, tree, inputs["case"])) if is_asked else None
        return Grown(**vars(tree), prediction=found)

    def used(self, result: Tree) -> Iterable[Column]:
        return [result.target, *(node.split.column for node in result.nodes if node.split)]

    def data(self, result: Grown) -> Mapping[str, Value]:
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

        case: dict[str, Value] = {}
        if found := result.prediction:
            case = {"prediction": display_value(found.best), "probabilities": found.probabilities}
        return case | {
            "classes": list(map(display_value, result.classes)),
            "nodes": list(map(described, result.nodes)),
            "correct": result.correct,
            "denominator": result.total,
            "left_out": result.left_out,
        }

    def blocks(self, result: Grown, inputs: Inputs, query: Query) -> Iterator[Block]:
        if not result.nodes:
            yield Answer([Formula(r"\text{There is no tree}")], Prose("No row is left to count."))
            return
        right = fraction(result.correct, result.total), result.correct / result.total
        splits = [node.split for node in result.nodes if node.split]
        asked = list(dict.fromkeys(split.column.name for split in splits))
        idle = [column.name for column in result.tried if column.name not in asked]
        numeric = (split.threshold is None for split in splits if split.column.kind != "text")
        ways = sorted({"by their bins or values" if each else "at thresholds" for each in numeric})
        has_parts = any(node.parts for node in result.nodes)
        score = "It correctly classifies $correct of the $n rows that it was grown from"
        if has_parts:
            score = "It sends $correct of the $n rows that it was grown from to a leaf of their "
            score += "own class, counting parts of rows"
        sentences = (
            "The tree predicts $target from $asked." if asked else "No split helps with $target.",
            "Tried but not used: $idle." if idle else "",
            f"Leaves: $leaves. {score}, and will usually do less well on new ones.",
            f"Numbers are split {' or '.join(ways)}." if ways else "",
            "A row that lacks what a box asks for is shared among its branches, so some counts "
            "are not whole." * has_parts,
        )
        names = {"target": result.target.name, "asked": listed(asked), "idle": listed(idle)}
        sizes = {"leaves": len(result.leaves), "correct": result.correct, "n": result.total}
        meaning = Prose(" ".join(filter(None, sentences)), **names, **sizes)
        measure = r"\text{share in the right leaf}" if has_parts else r"\text{accuracy}"
        formulas = [Formula.join("=", [Formula(measure), *right])]
        if found := result.prediction:
            event = relation_formula(result.target, "=", found.best)
            latex = r"P($event \mid \text{the case}) = $p"
            formulas.insert(0, Formula(latex, event=event, p=max(found.probabilities)))
        yield Answer(formulas, meaning)
        present = self.present(*result.required) if result.left_out else []
        present += [f"not ({result.target.spell(UNKNOWN)})"] * bool(result.unknown)
        rows = [
            [
                leaf.number,
                display_value(result.classes[leaf.majority]),
                max(leaf.counts),
                *[leaf.size] * has_parts,
                self.rows_link(leaf.whole if leaf.parts else leaf.size, leaf.where, *present),
                [test.formula for test in leaf.path] or "always",
            ]
            for leaf in result.leaves
        ]
        rules = Table(
            ["Box", "Predicts", "Right", "Rows", *["Whole rows"] * has_parts, "When"], rows
        )
        yield replace(_drawn(result, rules), wide=True)
        yield Listing("rules", "The tree as rules", rules)


def _drawn(tree: Tree, rules: Table) -> Chart:
    def box(node: Node) -> Box:
        name = category_text(tree.classes[node.majority])
        tally = " of ".join(
            f"{n:.2g}" if n < 1 else f"{round(n, 1):,}".removesuffix(".0")
            for n in (max(node.counts), node.size)
        )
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
