"""Columns ranked by what they say about a target: information gain, Gini and chi-square."""

from dataclasses import dataclass
from fractions import Fraction

from mathcore.columns.counts import SHARES_REFUSED
from mathcore.errors import InputError, quoted
from mathcore.impurity import MOST_TERMS, gini
from mathcore.numerics.weights import ratio
from mathcore.params import Option
from mathcore.tables.bins import MAX_UNBINNED
from mathcore.tables.conditions import left_out_notice
from mathcore.tables.counts import Counts, count_groups, count_rows
from mathcore.tables.cross_tables import Association, association_of
from mathcore.tables.entropy import entropy_of, gain_of, weighted_table
from mathcore.tables.probability import as_decimal, fraction
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.targets import identifier_notice, known_classes, predictors, unused_notice
from mathcore.worked import Calculation, Formula, Notice, Step, answer_of, short_repr

MAX_RANKED = 300
MEASURE = Option(
    "measure",
    "Rank by",
    {"gain": "Information gain", "gini": "Fall in Gini impurity", "chi-square": "Chi-square"},
)


@short_repr("name", "bits")
@dataclass(frozen=True)
class Gain:
    """`gini` is the fall in impurity. With too many combinations it is None.

    As in C4.5, `bits` and `gini` are what the rows that have the column show, times `known`.
    """

    name: str
    after: float  # the entropy that remains
    bits: float
    gini: Fraction | None
    test: Association
    known: Fraction = Fraction(1)  # the share of the rows with a class that have the column

    def score(self, measure: str) -> float | None:
        return as_decimal({"gain": self.bits, "gini": self.gini}.get(measure, self.test.statistic))


@table_calculation
def ranking(source: Source, target: str, measure: str = "gain") -> Calculation[list[Gain]]:
    """The other columns of `source` by how much they tell about `target`, the most first.

    `measure` is "gain", "gini" or "chi-square".

    >>> from mathcore.tables import from_rows
    >>> ranking(from_rows({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1], "y": [0, 0, 1, 1]}), "y").answer
    [Gain(name='b', bits=1), Gain(name='a', bits=0)]
    """
    MEASURE.check(measure)
    gains, short, classes = [], [], source.column(target, "target")
    source, _ = yield from known_classes(source, classes)
    columns = yield from predictors(source, classes)
    if measure == "chi-square" and source.are_shares:
        raise InputError("count", SHARES_REFUSED)
    if len(columns) > MAX_RANKED:
        yield Notice(f"Only the first {MAX_RANKED} of the {len(columns):,} columns are ranked.")
    for column in columns[:MAX_RANKED]:
        counts = count_groups(source, [column, classes])
        values = counts.margin([column]).groups
        rows = source.memoised("rows", source.count) if source.are_shares else counts.total
        if values > max(MAX_UNBINNED, rows / 2) and not column.settled:
            yield identifier_notice(column)
        elif counts.total:
            gains.append(_measured(counts))
        else:
            yield unused_notice(column, ", since no row in use has a value in it")
        short += [counts] * bool(counts.left_out)
    if len(short) == 1:
        yield from left_out_notice(short[0].left_out, short[0].rows, short[0].columns)
    elif short:
        yield Notice(
            f"Each column is ranked on the rows that have a value in it and in "
            f"{quoted(classes.name)}, which leaves out up to {max(c.left_out for c in short):,} of "
            f"{short[0].rows:,}."
        )
    return sorted(gains, key=lambda gain: -(gain.score(measure) or 0))


def _measured(counts: Counts) -> Gain:
    column, target = counts.columns
    after, bits = entropy_of(counts, [target], [column]), gain_of(counts, [target], [column], ())
    fall = None if counts.cut else answer_of(_gini_steps(counts))
    known, test = _known_share(counts), answer_of(association_of(counts))
    return Gain(column.name, after, bits * float(known), fall and fall * known, test, known)


def _known_share(counts: Counts) -> Fraction:
    return ratio(counts.total, count_groups(counts.source, counts.columns[-1:]).total)


def allowing_for_gaps(counts: Counts, fall: float | None) -> Calculation[float | None]:
    """A column's score, from the `fall` in impurity among the rows in its `counts`."""
    if fall is None or (known := _known_share(counts)) == 1:
        return fall
    rows = count_groups(counts.source, counts.columns[-1:]).total
    yield Step(
        "Allow for the gaps",
        "Only $known of the $rows rows with a class have a value in $name, and it tells nothing "
        "about the others. So its score is that share of the fall.",
        r"\frac{$known}{$rows} \times $fall = $score",
        {"known": counts.total, "rows": rows, "name": counts.names[0]}
        | {"fall": fall, "score": fall * float(known)},
    )
    return fall * float(known)


def gini_fall(source: Source, target: Column, column: Column) -> Calculation[Fraction | None]:
    counts = yield from count_rows(source, [column, target])
    yield from counts.notices()
    if counts.cut:
        text = "There are too many combinations of values. Put the numbers in fewer bins."
        yield Step("Gini impurity is not worked out", text, outcome="undefined")
    return (yield from _gini_steps(counts)) if counts.total and not counts.cut else None


def _gini_steps(counts: Counts) -> Calculation[Fraction]:
    column, target, total = counts.columns[0], counts.columns[-1], counts.total
    classes = list(counts.margin([target]).listed(None).values())
    before = gini(classes)
    squares = [Formula(r"\left($p\right)^2", p=fraction(n, total)) for n in classes[:MOST_TERMS]]
    written = [Formula.join("-", [1, *squares])] * (len(classes) <= MOST_TERMS)
    yield Step(
        "The impurity of $target",
        "Gini impurity is the chance that two rows drawn at random differ in $target.",
        r"G = 1 - \sum p^2 = $value",
        {"target": target.name, "value": Formula.join("=", [*written, float(before)])},
    )
    groups, within = (
        counts.margin([column]),
        {k: gini(n) for k, n in counts.split([column]).items()},
    )
    after = sum((ratio(n, total) * within[key] for key, n in groups.cells.items()), Fraction(0))
    yield Step(
        "The impurity once $name is known",
        "Take each group’s own impurity, and weight it by the group’s share of the rows.",
        r"\Delta G = $before - $after = $fall",
        {"name": column.name, "before": float(before), "after": float(after)}
        | {"fall": float(before - after)},
        weighted_table(groups, within, "impurity", float(after))[0],
    )
    return before - after
