"""Classify one case by naive Bayes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.tables import Source
from mathcore.tables.categories import category_text, display_value
from mathcore.tables.naive_bayes import NUMBERS, SMOOTHING, Classification, classify
from mathcore.tables.probability import as_decimal, fraction
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose
from webapp.lessons.checkable import Entries, one_of
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query, TextField
from webapp.lessons.lesson import Example, attributes
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.examples import example_case
from webapp.pages.tables.value_picker import value_picker


class _CaseField(TextField):
    def reading(self, query: Query) -> tuple[str, Sequence[str]]:
        notice = "No case is given, so this one is an example, from the table’s first rows."
        return self.read(query), [] if self.name in query else [notice]


_CASE = _CaseField("case", "The case", hint="What is known of it, such as colour=red, weight=12.5.")
_SMOOTHING = NumberField.of(SMOOTHING, hint="Added to every count; 1 is Laplace’s rule.")
_BUYING = {"target": "buys_computer"}
_ZERO_COUNT = _BUYING | {"case": "age=31..40, student=no"}
_YOUNG_STUDENT = "age=<=30, income=medium, student=yes, credit_rating=fair"


class NaiveBayes(TablePage[Classification]):
    view = "naive-bayes"
    subtitle = "naive Bayes"
    summary = "Classify a new case by multiplying the chances of its facts."
    purpose = "Naive Bayes predicts a column for a new case, as if its facts were independent."
    synonyms = (
        "naive Bayes classifier, Bayesian classifier, Laplace smoothing, Laplace correction, spam "
        "filter, classification"
    )
    tab = "Naive Bayes"
    topic = Topic.CLASSIFICATION
    position = 100
    outcomes = [one_of("class", "classes", lambda x: x["prediction"] and str(x["prediction"]))]
    checkable = {"posteriors": Entries("posterior", names="classes")}
    customers_examples = (
        Example("A young student", _BUYING | {"case": _YOUNG_STUDENT}),
        Example("A count of zero", _ZERO_COUNT),
        Example("The same, smoothed", _ZERO_COUNT | {"smoothing": "1"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        source, target = self.source(), self.target_field()
        case, name = _CASE, target.text(query)
        if "case" not in query and (column := source.find(name)):
            case = replace(case, default=example_case(source, column))
        picker = value_picker(source, case, query, ["The case has"], name)
        return [Group("", [target, *picker, _SMOOTHING, ChoiceField.of(NUMBERS)])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Classification]:
        return classify(source, *(inputs[k] for k in ("target", "case", "smoothing", "numbers")))

    def data(self, result: Classification) -> Mapping[str, Value]:
        return {
            "prediction": display_value(result.best[0]) if result.best else None,
            "classes": list(map(display_value, result.classes)),
            "counts": list(result.counts.listed().values()),
            "likelihoods": [factor.likelihoods for factor in result.factors],
            **attributes(result, "scores", "posteriors"),
            "denominator": result.counts.total,
            "left_out": result.left_out,
        }

    def blocks(self, result: Classification, inputs: Inputs, query: Query) -> Iterator[Block]:
        best, counts = result.best, result.counts
        (target,), total = counts.names, counts.total
        chances = list(map(as_decimal, result.posteriors))
        if best:
            event, chance = counts.equalities((best[0],)), chances[result.classes.index(best[0])]
            formula = Formula(r"P($event \mid \text{the case}) = $p", event=event, p=chance)
            verdict = "predicts that $target is" if len(best) == 1 else "finds a tie for $target:"
            meaning = Prose(
                f"For a case with $facts, naive Bayes {verdict} $best. Rows counted: $n.",
                facts=[factor.fact for factor in result.factors] or "no known value",
                target=target,
                best=list(map(category_text, best)),
                n=total,
            )
            yield Answer([formula], meaning)
        else:
            why = "Every class is ruled out by a count of 0" if total else "No row is left to count"
            yield Answer([Formula(r"\text{The prediction is undefined}")], Prose(f"{why}."))
        if total:
            classes, title = list(map(category_text, result.classes)), "Each class, given the case"
            heights = {"Probability": chances}
            yield bar_chart(classes, heights, target, name="posteriors", title=title)
            priors = (fraction(n, total) for n in counts.listed().values())
            rows = [["Prior", *priors], *([each.fact, *each.written] for each in result.factors)]
            rows.append(["Score", *map(as_decimal, result.scores)])
            headings = [target, *map(display_value, result.classes)]
            table = Table(headings, rows, ["Probability", *chances])
            yield Listing("factors", "The factors", table, narrow=len(result.classes) <= 2)
