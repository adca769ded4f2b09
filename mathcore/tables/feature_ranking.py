"""Columns ranked by what they say about a target: information gain, Gini and chi-square."""

from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import quoted
from mathcore.impurity import gini
from mathcore.inference import TestResult
from mathcore.params import Option
from mathcore.tables.association import association_of
from mathcore.tables.bins import MAX_UNBINNED
from mathcore.tables.categories import display_value
from mathcore.tables.conditions import left_out_notice
from mathcore.tables.counts import MAX_LISTED, Counts, count_groups, count_rows
from mathcore.tables.entropy import entropy_of, gain_of
from mathcore.tables.probability import fraction
from mathcore.tables.source import Column, Source
from mathcore.tables.targets import identifier_notice, known_classes, predictors
from mathcore.worked import Calculation, Formula, Notice, Step, Table, answer_of

MAX_RANKED = 300
MEASURE = Option(
    "measure",
    "Rank by",
    {"gain": "Information gain", "gini": "Fall in Gini impurity", "chi-square": "Chi-square"},
)
_MOST_TERMS = 8


@dataclass(frozen=True)
class Gain:
    """`gini` is the fall in impurity. It and the test are None with too many combinations."""

    column: Column
    before: float
    after: float
    bits: float
    rows: int
    gini: Fraction | None
    test: TestResult
    df: int | None

    def score(self, measure: str) -> float | None:
        score = {"gain": self.bits, "gini": self.gini, "chi-square": self.test.statistic}[measure]
        return None if score is None else float(score)


def ranking(source: Source, target: Column, measure: str = "gain") -> Calculation[list[Gain]]:
    """The other columns by how much they tell about `target`, the most first."""
    MEASURE.check(measure)
    gains, short = [], []
    source, _ = yield from known_classes(source, target)
    columns = yield from predictors(source, target)
    if len(columns) > MAX_RANKED:
        yield Notice(f"Only the first {MAX_RANKED} of the {len(columns):,} columns are ranked.")
    for column in columns[:MAX_RANKED]:
        counts = count_groups(source, [column, target])
        values = counts.margin([column]).groups
        if values > max(MAX_UNBINNED, counts.total / 2) and not column.settled:
            yield identifier_notice(column)
        elif counts.total:
            gains.append(_measured(counts))
        else:
            yield Notice(
                f"{quoted(column.name)} is left out, since no row in use has a value in it."
            )
        short += [counts] * bool(counts.left_out)
    if len(short) == 1:
        yield from left_out_notice(short[0].left_out, short[0].rows, short[0].columns)
    elif short:
        yield Notice(
            f"Each column is ranked on the rows that have a value in it and in "
            f"{quoted(target.name)}, which leaves out up to {max(c.left_out for c in short):,} of "
            f"{short[0].rows:,}."
        )
    return sorted(gains, key=lambda gain: -(gain.score(measure) or 0))


def _measured(counts: Counts) -> Gain:
    column, target = counts.columns
    before, after = entropy_of(counts, [target], ()), entropy_of(counts, [target], [column])
    fall = None if counts.cut else answer_of(_gini_steps(counts))
    test = answer_of(association_of(counts))
    bits = gain_of(counts, [target], [column], ())
    return Gain(column, before, after, bits, counts.total, fall, test.result, test.df)


def gini_fall(source: Source, target: Column, column: Column) -> Calculation[Fraction | None]:
    counts = yield from count_rows(source, [column, target])
    yield from counts.notices()
    if counts.cut:
        text = "There are too many combinations of values. Put the numbers in fewer bins."
        yield Step("Gini impurity is not worked out", text, outcome="undefined")
    return (yield from _gini_steps(counts)) if counts.total and not counts.cut else None


def _gini_steps(counts: Counts) -> Calculation[Fraction]:
    column, target, total = counts.columns[0], counts.columns[-1], counts.total
    classes = list(counts.margin([target]).listed(len(counts.cells)).values())
    before = gini(classes)
    squares = [Formula(r"\left($p\right)^2", p=fraction(n, total)) for n in classes[:_MOST_TERMS]]
    written = [Formula.join("-", [1, *squares])] * (len(classes) <= _MOST_TERMS)
    yield Step(
        "The impurity of $target",
        "Gini impurity is the chance that two rows drawn at random differ in $target.",
        r"G = 1 - \sum p^2 = $value",
        {"target": target.name, "value": Formula.join("=", [*written, float(before)])},
    )
    split: dict[object, list[int]] = {}
    for key, n in counts.listed(len(counts.cells)).items():
        split.setdefault(display_value(key[0]), []).append(n)
    terms = {key: Fraction(sum(each), total) * gini(each) for key, each in split.items()}
    after = sum(terms.values(), Fraction(0))
    rows = [
        [key, sum(each), Fraction(sum(each), total), float(gini(each)), float(terms[key])]
        for key, each in list(split.items())[:MAX_LISTED]
    ]
    yield Step(
        "The impurity once $name is known",
        "Take each group’s own impurity, and weight it by the group’s share of the rows.",
        r"\Delta G = $before - $after = $fall",
        {"name": column.name, "before": float(before), "after": float(after)}
        | {"fall": float(before - after)},
        Table(
            [column.name, "Rows", "Weight", "Impurity", "Weight × impurity"],
            rows,
            ["Total", total, 1, "", float(after)],
        ),
    )
    return before - after
