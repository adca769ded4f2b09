"""The steps of an evolution, each with the trees that picture it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mathcore.evolution.fitness import Scored, Scorer
from mathcore.evolution.interpreter import execute, visits
from mathcore.evolution.nodes import Program, branch, formula, node_name
from mathcore.evolution.operators import Birth, Change
from mathcore.worked import Formula, Step, Table, Value

_LEADERS, _ROWS_SHOWN = 3, 6
_BECOMES = r"$before \quad \Rightarrow $after"


class Tree(NamedTuple):
    """A program to draw, with the nodes that are about to go and those that are new."""

    title: str
    program: Program
    going: slice = slice(0)
    coming: slice = slice(0)


class Scene(NamedTuple):
    trees: Sequence[Tree]
    fitted: Scored | None = None  # the program to draw against the data


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


@dataclass(frozen=True)
class StepWriter:
    names: Sequence[str]
    target: str
    scorer: Scorer

    def written(self, program: Program) -> Formula:
        return formula(program, self.names)

    def _row(self, place: int, each: Scored) -> list[Value]:
        return [place + 1, self.written(each.program), _number(each.error), _number(each.score)]

    def scoring(self) -> Step:
        scorer, settings = self.scorer, self.scorer.settings
        text = "A program is a tree that works out $target from $inputs. It is run on $n rows"
        if settings.scaled:
            text += ", and its outputs f get the multiplier m and offset c that fit best"
        text += (
            ". Its score is its typical error, raised a little for each node so that short "
            "formulas win ties. The lowest score ranks first; but a tree with just the same error "
            "as a better one is a copy, and goes to the back to keep variety. Always guessing the "
            "mean has an error of $spread."
        )
        if settings.has_memory:
            text += " Rows go in order, and slots keep their values from one row to the next. " + (
                "All programs use the same slots: each finds them as the one before left them."
                if settings.memory == "shared"
                else "Each program has its own slots, which start at 0."
            )
        guess = "m f_i + c" if settings.scaled else "f_i"
        latex = (
            rf"\text{{error}} = \sqrt{{\frac{{1}}{{$n}} \sum ({guess} - y_i)^2}} \qquad "
            r"\text{score} = \text{error} \times (1 + $penalty \times \text{nodes})"
        )
        values: dict[str, Value] = {"target": self.target, "inputs": ", ".join(self.names)}
        values |= {"n": len(scorer.target), "spread": scorer.spread, "penalty": settings.penalty}
        return Step("Decide what is fit", text, latex, values, method="genetic programming")

    def generation(self, number: int, ranked: Sequence[Scored], record: bool) -> Step:
        best = ranked[0]
        text = (
            "Grow $count trees at random, and rank them."
            if number == 1
            else "Keep the top $kept, and fill the rest of the $count places with children."
        )
        text += " A new best has an error of $error." if record else " None beats the best so far."
        if record and self.scorer.settings.scaled:
            text += " Its multiplier is $multiplier and its offset $offset."
        if record and any(best.found):
            text += " It found $found in the shared slots."
        if undefined := sum(each.error == math.inf for each in ranked):
            text += " Undefined on some row, and so ranked last: $undefined."
        values: dict[str, Value] = {"number": number, "count": len(ranked), "undefined": undefined}
        values |= {"error": _number(best.error), "kept": self.scorer.settings.survivors}
        values |= {"found": best.found, "multiplier": best.multiplier, "offset": best.offset}
        leaders = [self._row(*each) for each in enumerate(ranked[: _LEADERS * record])]
        table = Table(["Rank", "Tree", "Error", "Score"], leaders) if record else None
        scene = Scene([Tree(f"The best of generation {number}", best.program)], best)
        return Step("Generation $number", text, "", values, table, state=scene)

    def birth(self, birth: Birth, parents: Sequence[Scored], child: Scored) -> Iterator[Step]:
        yield self._selection(birth, parents)
        if change := birth.crossover:
            donor = parents[min(birth.tournaments[1])].program
            text = "Cut $old from the first parent, and put $new from the second in its place."
            trees = [
                Tree("First parent: the orange goes", change.before, going=change.cut),
                Tree("Second parent: the green is copied", donor, coming=change.taken),
                Tree("Their child", change.after, coming=change.added),
            ]
            yield self._change("Crossover", text, change, trees, child)
        if change := birth.mutation:
            text = "By chance, $old becomes $new. Mutation can bring in what neither parent had."
            trees = [
                Tree("Before: the orange goes", change.before, going=change.cut),
                Tree("After: the green is new", change.after, coming=change.added),
            ]
            yield self._change("Mutation", text, change, trees, child)

    def _selection(self, birth: Birth, parents: Sequence[Scored]) -> Step:
        rows, trees, levels = [], [], [each.level for each in parents]
        for role, entrants in zip(("First", "Second"), birth.tournaments, strict=False):
            title = f"{role} parent" if birth.crossover else "Parent"
            for order, place in enumerate(sorted(entrants)):
                each = parents[place]
                copy = each.error < math.inf and each.level in levels[:place]
                rows.append(["" if order else title, *self._row(place, each), "a copy" * copy])
            winner = min(entrants)
            trees.append(Tree(f"{title}, ranked {winner + 1}", parents[winner].program))
        text = (
            "Follow one child of the next generation. For each parent, hold a tournament: draw "
            "$size at random and take the best ranked. Weaker programs still win now and then."
        )
        table = Table(["Winner", "Rank", "Tree", "Error", "Score", "Note"], rows)
        return Step("Selection", text, "", {"size": len(entrants)}, table, state=Scene(trees))

    def _change(
        self, title: str, text: str, change: Change, trees: list[Tree], child: Scored
    ) -> Step:
        before, after, start = change.before, change.after, change.cut.start
        parts = {"before": before, "after": after}
        parts |= {"old": before[branch(before, start)], "new": after[branch(after, start)]}
        values: dict[str, Value] = {name: self.written(part) for name, part in parts.items()}
        if after == child.program:
            text += " The child’s error is $error."
        values["error"] = _number(child.error)
        return Step(title, text, _BECOMES, values, state=Scene(trees))

    def pruning(self, best: Scored, final: Scored) -> Step:
        text = "Write in the multiplier and offset. " * (best.whole != best.program)
        text += "Cut out each node that does nothing for the fit, and shorten the constants."
        values = {"before": self.written(best.whole), "after": self.written(final.program)}
        trees = [Tree("As it evolved", best.whole), Tree("Tidied", final.program)]
        return Step("Tidy the winner", text, _BECOMES, values, state=Scene(trees))

    def trial(self, final: Scored) -> Iterator[Step]:
        """The winner on the first few rows, and node by node on the last of them."""
        inputs, slots = self.scorer.inputs[:_ROWS_SHOWN], final.found
        rows: list[list[Value]] = []
        for row, wanted in zip(inputs, self.scorer.target, strict=False):
            before = slots
            outputs, slots = execute(final.program, row[None], before)
            rows.append([*row, *before, *slots, outputs[0], wanted])
        held = [f"Slot {n + 1} {when}" for when in ("before", "after") for n in range(len(slots))]
        scene = Scene([Tree("The winner", final.program)], final)
        text = "Give the program a row at a time, and compare its output with $target."
        table = Table([*self.names, *held, "Output", self.target], rows)
        yield Step("Run the winner", text, values={"target": self.target}, table=table, state=scene)
        seen: list[list[Value]] = [
            [node_name(node, self.names), operands or "", value]
            for node, operands, value in visits(final.program, inputs[-1], before)
        ]
        text = "On the last of those rows, values pass up from the leaves, left branch first."
        yield Step("One row, node by node", text, table=Table(["Node", "Is given", "Gives"], seen))
