"""The correlation of two columns, worked and tested, or of many as a heat map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from mathcore.answer_check import Alternative
from mathcore.columns import Role, Rows
from mathcore.columns.printed_pairs import as_table
from mathcore.correlation import Correlation, correlation, correlation_matrix
from mathcore.correlation.coefficients import METHOD, SYMBOLS
from mathcore.correlation.slips import correlation_slips
from mathcore.errors import InputError
from mathcore.inference.decision import ALTERNATIVE, LEVEL
from mathcore.numerics.arrays import Array
from mathcore.regression.formula import spell_name
from mathcore.worked import Calculation, Formula, Notice, Table, Value
from webapp.charts.clouds import numbered
from webapp.charts.heat_map import heat_map
from webapp.charts.scatter import scatter_chart
from webapp.datasets.dataset import Dataset
from webapp.lessons.blocks import Answer, Block, Facts, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Entries, Interval
from webapp.lessons.curriculum import Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.lessons.sample_input import FREQUENCIES
from webapp.lessons.sample_table import LAYOUT, shown_if
from webapp.pages.describing.paired_table import LAST_ROW, PairedTable, without_sums
from webapp.render.links import Link


@dataclass(frozen=True)
class _RankedTable(PairedTable):
    """To a method that uses only ranks, ordered categories are as good as numbers."""

    def read(self, query: Query) -> Dataset | None:
        return _ranked(super().read(query), query)

    def peek(self, query: Query) -> Dataset | None:
        return _ranked(super().peek(query), query)


def _ranked(table: Dataset | None, query: Query) -> Dataset | None:
    uses_ranks = {*query.get(METHOD.name, ())} & {"spearman", "kendall"}
    return table.with_ranks() if table and uses_ranks else table


_TABLE = partial(_RankedTable, of_samples=True, count=2)
_COLUMNS = Role("columns", "Columns", count=2, most=40, hint="Two are worked and tested.")
_DATA = DataInput([_COLUMNS, FREQUENCIES], resets=["layout", "last_row"], source=_TABLE)
_METHOD = replace(ChoiceField.of(METHOD), reshapes=True)
_QUESTION = Group("", [_METHOD, ChoiceField.of(ALTERNATIVE), NumberField.of(LEVEL)])
_STUDY = "hours,mark\n2,48\n3,55\n5,52\n6,67\n8,71\n9,66\n11,84\n12,79"
_JUDGES = "first judge: 1 2 3 4 5 6 7 8\nsecond judge: 2 1 4 3 7 5 8 6"
_STRONGEST = 10


class Result(NamedTuple):
    names: Sequence[str]
    rows: Rows
    counts: Array | None
    matrix: Sequence[Sequence[float | None]]
    sizes: Sequence[Sequence[int]] = ()
    pair: Correlation | None = None  # if there are just two columns
    where: str = ""  # leaves out a row of sums


class CorrelationLesson(Lesson[Result]):
    slug = "correlation"
    title = "Correlation"
    summary = "Pearson, Spearman and Kendall, with tests, intervals and a heat map."
    intro = (
        "Do two measurements rise and fall together? Pearson’s r measures how near the points lie "
        "to a straight line. Spearman’s and Kendall’s use only their order, so a curve or an "
        "outlier sways them less. None of them shows that one thing causes the other."
    )
    topic = Topic.DESCRIBING
    position = 5
    synonyms = (
        "correlation coefficient, Pearson correlation, product moment, PMCC, Spearman, Spearman's "
        "rho, rank correlation, Kendall, Kendall's tau, concordant, discordant, covariance, "
        "correlation matrix, heat map, scatter plot, scatter diagram, Fisher z, association, "
        "related variables, relationship between two variables"
    )
    checkable = {
        "r": "correlation",
        "p": "p-value",
        "statistic": "statistic",
        "covariance": "covariance",
        "interval": Interval("confidence interval", has_slips=True),
        "matrix": Entries("correlation", whole="correlation matrix", listed=False),
    }
    examples = (
        Example(
            "Old Faithful",
            {"table": "old-faithful", "columns": ["eruption_minutes", "wait_minutes"]},
        ),
        Example("Study and marks", {"data": _STUDY}),
        Example("Two judges’ ranks", {"data": _JUDGES, "method": "spearman"}),
        Example("Pairs in order", {"data": _JUDGES, "method": "kendall"}),
        Example("A matrix", {"table": "zarthan", "columns": ["sales", "population", "income"]}),
        Example(
            "Anscombe’s outlier", {"table": "anscombe", "columns": ["x", "y"], "where": "set=IV"}
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        layout = shown_if(_TABLE().lines(query), LAYOUT, query)
        last_row = shown_if(False, LAST_ROW, query)
        return Group("", [*_DATA.fields(query), layout, last_row]), _QUESTION

    def pasted(self, text: str) -> str:
        return as_table(text, to_store=True)

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        table, method = inputs["table"], inputs["method"]
        picks = yield from _DATA.choose(inputs)
        names, count = picks["columns"], "".join(picks["count"])
        used, gappy = [*names, *picks["count"]], names if len(names) > 2 else ()
        rows = yield from table.complete_rows(used, (), "columns", may_lack=gappy)
        rows, where = yield from without_sums(rows, names, inputs["last_row"])
        counts = rows.values.get(count)
        try:
            if gappy:
                found = yield from correlation_matrix.worked(
                    rows.matrix(names), method, counts=counts
                )
                if np.ptp(found.sizes):
                    yield Notice("Some values are missing. Each pair uses the rows that have both.")
                return Result(names, rows, counts, found.matrix, found.sizes, where=where)
            test = {"alternative": inputs["alternative"], "level": float(inputs["level"])}
            shares = any(each.is_share for each in table.profiles() if each.name == count)
            x, y = (rows.values[name] for name in names)
            pair = yield from correlation.worked(x, y, method, counts=counts, shares=shares, **test)
        except InputError as error:
            raise InputError(
                "count" if error.field == "count" else "columns", error.message
            ) from None
        ones = [1.0 if np.ptp(each) else None for each in (x, y)]
        matrix = [[ones[0], pair.r], [pair.r, ones[1]]]
        return Result(names, rows, counts, matrix, pair=pair, where=where)

    def answer(self, result: Result) -> Mapping[str, Value]:
        answer: dict[str, Value] = {"columns": result.names, "matrix": result.matrix}
        if not result.pair:
            return answer | {"sizes": result.sizes}
        return (
            attributes(result.pair, "r", "p", "interval", "n", "statistic", "covariance") | answer
        )

    def slips(self, key: str, result: Result, inputs: Inputs) -> Iterator[Alternative]:
        if result.pair:
            x, y = (result.rows.values[name] for name in result.names)
            method, level = inputs["method"], float(inputs["level"])
            yield from correlation_slips(key, result.pair, x, y, method, result.counts, level)

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        names, data = result.names, dict(inputs["table"].query)
        if count := [name for name in result.rows.values if name not in names]:
            data["count"] = count
        if result.where:
            tests = filter(None, [*data.get("where", ()), result.where])
            data["where"] = [" and ".join(f"({test})" for test in tests)]
        links = [Link("Describe the columns", "/lessons/describe", {**data, "column": names})]
        if result.pair:
            yield from _pair(result, result.pair, inputs)
            formula = " ~ ".join(map(spell_name, reversed(names)))
            links.insert(0, Link("Fit a line", "/regression", {**data, "formula": formula}))
        else:
            yield from self._matrix(result, inputs["method"], query)
        if not any(inputs["table"].column(name).ordered for name in names):
            yield Links("Go on to", links)
        yield Steps()

    def _matrix(self, result: Result, method: str, query: Query) -> Iterator[Block]:
        names, places = result.names, combinations(range(len(result.names)), 2)
        pairs = [(r, i, j) for i, j in places if (r := result.matrix[i][j]) is not None]
        pairs.sort(key=lambda pair: -abs(pair[0]))
        meaning = Prose("No two of these columns both vary on the same rows.")
        if pairs:
            text = "Of $count columns, $a and $b are the most strongly correlated."
            meaning = Prose(text, count=len(names), a=names[pairs[0][1]], b=names[pairs[0][2]])
        yield Answer(
            [Formula(SYMBOLS[method] + " = $r", r=pairs[0][0] if pairs else None)], meaning
        )
        yield (chart := heat_map(names, result.matrix, METHOD.choices[method]))
        rows = [
            [r, Link(f"{names[i]} and {names[j]}", self.path, both), result.sizes[i][j]]
            for r, i, j in pairs
            if (both := {**self.link_with("", query).query, "columns": [names[i], names[j]]})
        ]
        table = Table([Formula(SYMBOLS[method]), "Columns", "n"], rows)
        note = Prose("Choose a pair for its scatter plot, its test and its working.")
        yield Listing("pairs", "The strongest pairs", table, note).first(_STRONGEST)
        yield Listing("matrix", "The matrix", chart.data)


def _direction(r: float, is_tested: bool, is_rejected: bool, alternative: str) -> str:
    """A tendency is claimed only where the test supports it."""
    way = "higher" if r > 0 else "lower"
    if is_rejected and r and alternative != ("less" if r > 0 else "greater"):
        return f"Where $a is higher, $b tends to be {way}"
    if not is_tested:
        sign = "positive" if r > 0 else "negative" if r else "zero"
        return f"In these rows the correlation of $a and $b is {sign}, and it is not tested"
    way = {"greater": "higher", "less": "lower"}.get(alternative, "either higher or lower")
    return f"These rows do not show that $b tends to be {way} where $a is higher"


def _pair(result: Result, found: Correlation, inputs: Inputs) -> Iterator[Block]:
    (a, b), r, method = result.names, found.r, inputs["method"]
    text = "One of $a and $b never varies, so they have no correlation."
    is_rejected = found.p is not None and found.p <= 1 - inputs["level"]
    if r is not None:
        text = _direction(r, found.p is not None, is_rejected, inputs["alternative"])
        text += " (n = $n)" * bool(found.n) + "."
    level = 100 * inputs["level"]
    values: dict[str, Value] = {"a": a, "b": b, "n": found.n, "level": level, "alpha": 100 - level}
    if found.p is not None:
        verdict = "is rejected" if is_rejected else "is not rejected"
        text += f" At the $alpha% level, the hypothesis of no correlation {verdict}."
    if found.interval:
        text += " The $level% confidence interval is $low to $high."
        values |= {"low": found.interval[0], "high": found.interval[1]}
    latex = SYMBOLS[method] + " = $r" + r" \qquad p = $p" * (found.p is not None)
    yield Answer([Formula(latex, r=r, p=found.p)], Prose(text, **values))
    values_of, names = result.rows.values, numbered(result.rows.numbers)
    yield scatter_chart(values_of[a], values_of[b], a, b, counts=result.counts, names=names)
    facts: list[tuple[Value, Value]] = [("Cases", found.n)] * bool(found.n)
    if method == "pearson" and r is not None:
        facts += [("Covariance", found.covariance), ("Share of variance explained, r²", r * r)]
    if found.test and found.test.p == found.p:
        facts.append((f"Statistic {found.test.symbol}", found.statistic))
        facts += [("Degrees of freedom", each) for each in found.test.degrees.values()]
    yield Facts(facts)
