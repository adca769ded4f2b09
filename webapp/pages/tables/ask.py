"""Ask a table a question, typed or picked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from mathcore.answer_check import Alternative
from mathcore.tables import Column, Source, work_out
from mathcore.tables.browsing import PAGE_SIZE, RowPage, browse
from mathcore.tables.categories import Key, display_value
from mathcore.tables.entropy import EntropyResult
from mathcore.tables.probability import ProbabilityResult, as_decimal, share
from mathcore.tables.settings import Exploration
from mathcore.tables.slips import question_slips
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.checkable import A_PROBABILITY, Checkable
from webapp.lessons.curriculum import Course
from webapp.lessons.fields import Group, Inputs, Query, TextField
from webapp.lessons.lesson import Example, attributes
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import Download, rows_counted
from webapp.pages.tables.value_picker import value_picker
from webapp.render.links import Link

Asked: TypeAlias = ProbabilityResult | EntropyResult | RowPage
_QUESTION = TextField(
    "q",
    "Question",
    optional=True,
    hint="A comma means “and”; a bar means “given”. Also: or, not, !=, <, in (a, b), "
    "is missing, H(a | b) and I(a; b).",
)


class Ask(TablePage[Asked]):
    view = ""
    subtitle = "ask a question"
    summary = "Joint and conditional probabilities, with the rows and the SQL behind them."
    purpose = "Ask how likely something is, and see the rows that are counted to find out."
    tab = "Ask"
    position = 10
    synonyms = (
        "conditional probability, joint probability, SQL, probability from a table, probability "
        "given, AllElectronics, buys computer, customers, query a table"
    )
    courses = {Course.PROBABILITY: 10}
    checkable = {
        "probability": A_PROBABILITY,
        "bits": Checkable("number of bits", may_be_undefined=True),
    }
    customers_examples = (
        Example("Do students buy?", {"q": "buys_computer=yes | student=yes"}),
        Example(
            "Four things at once",
            {"q": "income=high, student=no, credit_rating=excellent, buys_computer=no"},
        ),
        Example("A condition nobody meets", {"q": "buys_computer=yes | income=low, student=no"}),
        Example("Entropy given age", {"q": "H(buys_computer | age)"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        return [Group("", value_picker(self.source(), _QUESTION, query))]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Asked]:
        return work_out(source, inputs["q"]) if inputs["q"] else browse(source)

    def used(self, result: Asked) -> Iterable[Column]:
        if isinstance(result, ProbabilityResult):
            named = result.event.columns.union(result.given.columns if result.given else ())
            return [column for column in result.source.columns if column in named]
        return super().used(result)

    def data(self, result: Asked) -> Mapping[str, Value]:
        if isinstance(result, ProbabilityResult):
            return attributes(result, "probability", "numerator", "denominator", "left_out")
        if isinstance(result, EntropyResult):
            return {"bits": result.bits, **rows_counted(result.counts)}
        return {}

    def slips(self, key: str, result: Exploration[Asked], inputs: Inputs) -> Iterator[Alternative]:
        if key in ("probability", "bits") and not isinstance(result.answer, RowPage):
            yield from question_slips(result.source, inputs["q"], result.answer)

    def blocks(self, result: Asked, inputs: Inputs, query: Query) -> Iterator[Block]:
        if isinstance(result, ProbabilityResult):
            yield from self._chance(result)
        elif isinstance(result, EntropyResult):
            yield from self._bits(result)
        else:
            everything = self.rows_link(result.matching)
            yield Prose("Type a question, or pick values. Rows to ask about: $n.", n=everything)
            rows = [list(map(display_value, row)) for row in result.cells]
            yield Listing("rows", "The first rows", Table(self.source().names, rows))

    def _chance(self, chance: ProbabilityResult) -> Iterator[Block]:
        event, given = chance.event, chance.given
        in_play = self.rows_link(chance.denominator, chance.filter(given))
        if chance.probability is None:
            cause = "meets the condition" if given else "is left to count"
            text = f"No row {cause}, so the probability is undefined. It is not 0."
        elif given:
            text = "The condition, $given, holds in $in_play of the $all $unit, "
            text += "and the event, $event, in $hits of those."
        else:
            text = "The event, $event, holds in $hits of the $in_play $unit."
        meaning = Prose(
            text,
            event=event.formula,
            given=given and given.formula,
            hits=self.rows_link(chance.numerator, chance.filter(given, event)),
            in_play=in_play,
            all=chance.kept,
            unit="cases" if chance.source.weight else "rows",
        )
        yield Answer([Formula.join("=", [chance.name, chance.value])], meaning)

        if chance.denominator:
            yield self._rows(chance, in_play)
        title = f"The event{', with the condition B and without' if given else ' and its opposite'}"
        shares = [[*each, as_decimal(share(*each[1:]))] for each in chance.comparison]
        labels, _, _, heights = zip(*shares, strict=True)
        yield bar_chart(labels, {"Probability": heights}, "Rows", name="probability", title=title)
        table = Table(["", "Rows", "Out of", "Probability"], shares)
        yield Listing("shares", "The counts behind the bars", table, narrow=True)
        if given:
            related = {
                "The other way round": f"{given.text} | {event.text}",
                "Both together": f"{event.text}, {given.text}",
                "Without the condition": event.text,
            }
            links = [self.link(label, "", q=q) for label, q in related.items()]
            rule = self.link("Reverse by Bayes’ rule", "bayes", q=f"{event.text} | {given.text}")
            yield Links("Ask next", [rule, *links])

    def _rows(self, chance: ProbabilityResult, in_play: Link) -> Listing:
        source, names = chance.source, [*chance.source.names, "Event"]

        def marked(most: int) -> list[Key]:
            return [(*row[:-1], "✓" if row[-1] else "") for row in chance.rows_in_play(most)]

        found, whole = marked(PAGE_SIZE), Download(len(names), marked)
        rows = source.narrowed(*chance.among).count() if source.weight else chance.denominator
        note = "Highlighted rows meet the event."
        if len(found) < rows:
            note += f" These are the first $some of $all. {whole.extent(rows)}"
        return Listing(
            "rows",
            "The rows that meet the condition" if chance.given else "The rows",
            Table(names, [list(map(display_value, row)) for row in found]),
            Prose(note, some=len(found), all=replace(in_play, label=rows)),
            Table(names, whole),
            highlighted=frozenset(place for place, row in enumerate(found) if row[-1]),
        )

    def _bits(self, result: EntropyResult) -> Iterator[Block]:
        if result.bits is None:
            yield Answer([result.equation], Prose("No row has a value in every column named."))
            return
        text = "This counts $rows rows by $names. One bit is the uncertainty of a fair coin’s toss."
        meaning = Prose(text, rows=result.counts.total, names=listed(result.counts.names))
        yield Answer([result.equation], meaning)
        terms, bits = zip(*result.parts, strict=True)
        yield bar_chart(terms, {"Bits": bits}, "Term", name="bits", title="Term by term")
        yield self.counts_listing(result.counts, "counts", "The counts")
