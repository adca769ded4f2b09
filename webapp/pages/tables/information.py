"""Which columns say most about a target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mathcore.tables import Bits, Gain, entropy, information, ranking
from mathcore.worked import Table, Value, Working, answer_of
from webapp.blocks import Answer, Block, Listing, Prose, Steps
from webapp.fields import ChoiceField, Group, Inputs, Query
from webapp.pages.tables.base import TablePage, bar_chart, question_about


@dataclass(frozen=True)
class Ranked:
    gains: Sequence[Gain]
    entropy: Bits
    worked: Bits | None  # the gain of `by`, whose steps are shown
    by: str | None


class Information(TablePage[Ranked]):
    view = "information"
    topic = "information gain"
    summary = "Entropy term by term, and the columns ranked by what they tell about a target."
    purpose = (
        "Entropy measures how uncertain a column is; information gain is how much of that goes "
        "once another column is known."
    )

    def form(self, query: Query) -> Sequence[Group]:
        target = ChoiceField("target", "Target", self.choices(), hint="The column to predict.")
        choices = {"": "The best column", **self.choices()}
        return [Group("", [target, ChoiceField("by", "Work through", choices, optional=True)])]

    def solve(self, inputs: Inputs) -> Working[Ranked]:
        source = self.source()
        target = source.column(inputs["target"], "target")
        gains = yield from ranking(source, target)
        by = inputs["by"] or next((gain.column.name for gain in gains), None)
        if by is None:
            return Ranked(gains, (yield from entropy(source, [target])), None, None)
        worked = yield from information(source, [target], [source.column(by, "by")])
        return Ranked(gains, answer_of(entropy(source, [target])), worked, by)

    def answer(self, result: Ranked) -> Mapping[str, Value]:
        return {
            "rows": result.entropy.rows,
            "entropy": result.entropy.bits,
            "columns": [gain.column.name for gain in result.gains],
            "conditional_entropies": [gain.after for gain in result.gains],
            "gains": [gain.bits for gain in result.gains],
            "by": result.by,
            "bits": result.worked.bits if result.worked else None,
        }

    def show(self, result: Ranked, inputs: Inputs, query: Query) -> Iterator[Block]:
        target, gains = result.entropy.counts.columns[0], result.gains
        formulas = [each.equation for each in (result.entropy, result.worked) if each]
        if gains and gains[0].bits:
            text, best = "No column tells more about $target than $best.", gains[0].column.name
        else:
            text, best = "No ranked column by itself tells anything about $target.", ""
        yield Answer(formulas, Prose(text, target=target.name, best=best))
        if gains:
            rows = [
                [
                    self.link(gain.column.name, self.view, target=target.name, by=gain.column.name),
                    self.link(gain.rows, "cross", down=gain.column.name, across=target.name),
                    gain.before,
                    self.link(gain.after, "", q=question_about("H({} | {})", target, gain.column)),
                    self.link(gain.bits, "", q=question_about("I({}; {})", target, gain.column)),
                ]
                for gain in gains
            ]
            bars = [(gain.column.name, gain.bits) for gain in gains]
            title = f"Information gain about {target.name}"
            yield bar_chart("gains", title, bars, ("Column", "Bits"), wide=True)
            yield Listing(
                "ranking",
                "The columns, ranked",
                Table(["Column", "Rows", "Entropy before", "Entropy after", "Gain"], rows),
                Prose("Entropies and gains are in bits. Choose a column to work through it below."),
                highlighted=frozenset(n for n, (name, _) in enumerate(bars) if name == result.by),
            )
        yield Steps(f"The working for {result.by}" if result.by else "The working")
