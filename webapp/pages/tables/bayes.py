"""A question reversed by Bayes' rule."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from mathcore.answer_check import Alternative
from mathcore.tables import Source
from mathcore.tables.probability import as_decimal
from mathcore.tables.questions import BayesResult, reverse
from mathcore.tables.settings import Exploration
from mathcore.tables.slips import conditional_slips
from mathcore.worked import Calculation, Formula, Value
from webapp.charts import Chart, Colour
from webapp.charts.bars import bar_chart
from webapp.charts.diagram import Box, Edge, diagram
from webapp.lessons.blocks import Answer, Block, Links, Prose
from webapp.lessons.checkable import A_PROBABILITY
from webapp.lessons.fields import Group, Inputs, Query, TextField
from webapp.lessons.lesson import Example, attributes
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.value_picker import value_picker

_QUESTION = TextField("q", "Question to reverse", hint="Write A | B, to find P(B | A) from it.")


class Bayes(TablePage[BayesResult]):
    view = "bayes"
    subtitle = "Bayes’ rule"
    summary = "A conditional probability turned round: prior, likelihood, evidence and posterior."
    purpose = (
        "P(A | B) and P(B | A) are different questions. Bayes’ rule leads from one to the other."
    )
    synonyms = "Bayes theorem from a table"
    tab = "Bayes’ rule"
    position = 90
    checkable = {
        "probability": A_PROBABILITY,
        "prior": "prior",
        "likelihood": "likelihood",
        "otherwise": "likelihood otherwise",
        "evidence": "probability of the evidence",
    }
    customers_examples = (
        Example("From buyers to students", {"q": "student=yes | buys_computer=yes"}),
        Example("Were buyers young?", {"q": "buys_computer=yes | age<=30"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        return [Group("", value_picker(self.source(), _QUESTION, query))]

    def work(self, source: Source, inputs: Inputs) -> Calculation[BayesResult]:
        return reverse(source, inputs["q"])

    def data(self, result: BayesResult) -> Mapping[str, Value]:
        counts = attributes(result.backward, "probability", "numerator", "denominator", "left_out")
        forward = {"prior": result.prior, "likelihood": result.forward.probability}
        return counts | forward | attributes(result, "otherwise", "evidence")

    def slips(
        self, key: str, result: Exploration[BayesResult], inputs: Inputs
    ) -> Iterator[Alternative]:
        if key == "probability":
            yield from conditional_slips(result.answer.backward)

    def blocks(self, result: BayesResult, inputs: Inputs, query: Query) -> Iterator[Block]:
        forward, backward = result.forward, result.backward
        a, b = forward.event, backward.event
        yield Answer(
            [Formula.join("=", [each.name, each.value]) for each in (backward, forward)],
            Prose(
                "The same $both rows are a share of the $a that meet A, which is $event, and of "
                "the $b that meet B, which is $given.",
                both=self.rows_link(forward.numerator, forward.filter(a, b)),
                a=self.rows_link(backward.denominator, forward.filter(a)),
                b=self.rows_link(forward.denominator, forward.filter(b)),
                event=a.formula,
                given=b.formula,
            ),
        )
        yield _paths(result)
        labels, title = ["Prior, P(B)", "Posterior, P(B | A)"], "B before and after A is known"
        heights = [as_decimal(result.prior), as_decimal(backward.probability)]
        yield bar_chart(labels, {"Probability": heights}, "", name="belief", title=title)
        yield Links("Ask next", [self.link("Reverse it back", self.view, q=f"{b.text} | {a.text}")])


def _paths(result: BayesResult) -> Chart:
    forward = result.forward
    n, both, n_b = forward.kept, forward.numerator, forward.denominator
    sides = {"B": (n_b, both), "not B": (n - n_b, result.backward.denominator - both)}
    boxes: dict[Hashable, Box] = {"": Box(["All rows", f"{n:,}"], Colour.MUTED)}
    edges = []

    def branch(start: str, name: str, part: float, whole: float, colour: Colour) -> None:
        boxes[start + name] = Box([name, f"{part:,}"], colour)
        edges.append(Edge(start, start + name, f"{part}/{whole}" if whole else ""))

    for side, (size, hits) in sides.items():
        branch("", side, size, n, Colour.BLUE)
        branch(side, "A", hits, size, Colour.ORANGE)
        branch(side, "not A", size - hits, size, Colour.MUTED)
    return diagram(
        boxes,
        edges,
        name="paths",
        title="The two ways for A to happen",
        description="The rows are split by B, and then by A. The posterior is the share of the "
        "rows that end in A which came by way of B.",
    )
