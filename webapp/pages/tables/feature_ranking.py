"""Which columns say most about a target."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from mathcore.answer_check import Alternative, logarithm_conventions
from mathcore.tables import Column, Source
from mathcore.tables.cross_tables import chi_square
from mathcore.tables.entropy import EntropyResult, entropy, information
from mathcore.tables.feature_ranking import MEASURE, Gain, allowing_for_gaps, gini_fall, ranking
from mathcore.tables.probability import as_decimal
from mathcore.tables.settings import Exploration
from mathcore.tables.targets import known_classes
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value, answer_of
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, one_of
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.examples import question_about
from webapp.pages.tables.settings import roles_group, roles_of

_HEADINGS = ("Column", "Rows", "Entropy after", "Gain", "Gini fall", "χ²", "df", "p")
_FORMULAS = {"gini": r"\Delta G($name) = $score", "chi-square": r"\chi^2($name) = $score"}


@dataclass(frozen=True)
class Ranked:
    gains: Sequence[Gain]
    entropy: EntropyResult
    by: str | None  # the column whose steps are shown
    worked: EntropyResult | None  # its information gain
    score: float | None  # and its score by the chosen measure
    bits: float | None = None  # its gain, allowing for its gaps


class Information(TablePage[Ranked]):
    view = "information"
    subtitle = "rank the columns"
    summary = "Columns ranked against a target by information gain, Gini impurity and chi-square."
    purpose = (
        "Entropy measures how uncertain a column is; information gain is how much of that goes "
        "once another column is known. Gini and chi-square are two other ways to score the same."
    )
    tab = "Ranking"
    topic = Topic.CLASSIFICATION
    position = 80
    synonyms = (
        "entropy, information gain, mutual information, conditional entropy, feature selection, "
        "feature importance, attribute selection, information theory"
    )
    courses = {Course.DATA_MINING: 30}
    outcomes = [one_of("best split", "columns", lambda x: next(iter(x["columns"]), None))]
    checkable = {"bits": Checkable("number of bits", may_be_undefined=True), "entropy": "entropy"}
    customers_examples = (
        Example("What predicts buying?", {"target": "buys_computer"}),
        Example("The weakest column", {"target": "buys_computer", "by": "income"}),
        Example("By Gini impurity", {"target": "buys_computer", "measure": "gini"}),
        Example("What predicts income?", {"target": "income"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        choices = {"": "The best column", **self.choices()}
        by = ChoiceField("by", "Work through", choices, optional=True)
        asked = Group("", [self.target_field(), ChoiceField.of(MEASURE), by])
        return [asked, roles_group(self.source(), query)]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Ranked]:
        target, measure = source.column(inputs["target"], "target"), inputs["measure"]
        source, _ = yield from known_classes(source, target)
        gains = yield from ranking(source, target.name, measure)
        by = inputs["by"] if inputs["by"] != target.name else None
        by = by or next((gain.name for gain in gains), None)
        if by is None:
            return Ranked(gains, (yield from entropy(source, [target])), None, None, None)
        column = source.column(by, "by")
        working = information(source, [target], [column])
        worked = (yield from working) if measure == "gain" else answer_of(working)
        allowing = allowing_for_gaps(worked.counts, worked.bits)
        score = bits = (yield from allowing) if measure == "gain" else answer_of(allowing)
        if measure == "gini":
            fall = as_decimal((yield from gini_fall(source, target, column)))
            score = yield from allowing_for_gaps(worked.counts, fall)
        elif measure == "chi-square":
            score = (yield from chi_square(source, by, target.name)).statistic
        return Ranked(gains, answer_of(entropy(source, [target])), by, worked, score, bits)

    def used(self, result: Ranked) -> Iterable[Column]:
        return (result.worked or result.entropy).counts.columns

    def data(self, result: Ranked) -> Mapping[str, Value]:
        gains = result.gains
        return {
            "entropy": result.entropy.bits,
            "columns": [gain.name for gain in gains],
            "denominators": [gain.test.counts.total for gain in gains],
            "known_shares": [float(gain.known) for gain in gains],
            "conditional_entropies": [gain.after for gain in gains],
            "gains": [gain.bits for gain in gains],
            "gini_gains": [gain.gini for gain in gains],
            "chi_squares": [gain.test.statistic for gain in gains],
            "dfs": [gain.test.df for gain in gains],
            "p_values": [gain.test.p for gain in gains],
            "by": result.by,
            "bits": result.bits,
        }

    def slips(self, key: str, result: Exploration[Ranked], inputs: Inputs) -> Iterator[Alternative]:
        if key in ("bits", "entropy") and (bits := self.data(result.answer)[key]):
            yield from logarithm_conventions(cast(float, bits))

    def blocks(self, result: Ranked, inputs: Inputs, query: Query) -> Iterator[Block]:
        target, gains, measure = result.entropy.counts.columns[0], result.gains, inputs["measure"]
        formulas = [each.equation for each in (result.entropy, result.worked) if each]
        if result.by and measure in _FORMULAS:
            formulas = [Formula(_FORMULAS[measure], name=result.by, score=result.score)]
        elif result.worked and result.bits != result.worked.bits:
            formulas.append(Formula(r"\text{gain, allowing for gaps} = $bits", bits=result.bits))
        if gains and gains[0].score(measure):
            text, best = "No column tells more about $target than $best.", gains[0].name
        else:
            text, best = "No ranked column by itself tells anything about $target.", ""
        text += " The columns ranked are $ranked." * bool(gains)
        names = [gain.name for gain in gains]
        yield Answer(formulas, Prose(text, target=target.name, best=best, ranked=listed(names)))
        if gains:
            name, note = MEASURE.choices[measure], "Entropies and gains are in bits. "
            if any(gain.known < 1 for gain in gains):
                note += "Each gain and Gini fall is found on the rows that have the column, and "
                note += "multiplied by their share of all the rows with a class. "
            yield bar_chart(
                names,
                {"Bits" if measure == "gain" else name: [gain.score(measure) for gain in gains]},
                "Column",
                name="gains",
                title=f"{name}, for {target.name}",
                highlighted=[result.by],
                wide=True,
            )
            yield Listing(
                "ranking",
                "The columns, ranked",
                Table(_HEADINGS, [self._row(gain, target, inputs) for gain in gains]),
                Prose(note + "Choose a column to work through it below."),
                highlighted=frozenset(n for n, name in enumerate(names) if name == result.by),
            )
        yield Steps(f"The working for {result.by}" if result.by else "The working")

    def _row(self, gain: Gain, target: Column, inputs: Inputs) -> list[Value]:
        name, test, column = gain.name, gain.test, gain.test.counts.columns[0]
        pair = {"down": name, "across": target.name}
        asked = {"target": target.name, "measure": inputs["measure"], "by": name}
        return [
            self.link(name, self.view, **asked, **roles_of(inputs)),
            self.link(test.counts.total, "cross", **pair),
            self.link(gain.after, "", q=question_about("H({} | {})", target, column)),
            self.link(gain.bits, "", q=question_about("I({}; {})", target, column))
            if gain.known == 1
            else gain.bits,
            as_decimal(gain.gini),
            self.link(test.statistic, "chi-square", **pair),
            test.df,
            test.result.area,
        ]
