"""Tests of proportions and chi-square tests, from typed counts or from a table."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mathcore import inference
from mathcore.columns.counts import Counts, in_order_of
from mathcore.columns.outcomes import without_trials
from mathcore.columns.samples import pick_groups
from mathcore.columns.wording import listed
from mathcore.errors import quoted
from mathcore.inference import Hypothesis
from mathcore.worked import Calculation, Notice
from webapp.lessons.fields import Inputs
from webapp.pages.inference import findings
from webapp.pages.inference.findings import Finding
from webapp.pages.inference.tallies import Counted, TallyInput

ONE = TallyInput("passed,count\nyes,60\nno,40", outcomes=True)
TWO = TallyInput("page,yes,no\nnew,60,340\nold,38,372", grouped=True, outcomes=True)
ONE_WAY = TallyInput("colour,count\nred,24\ngreen,15\nblue,21")
TWO_WAY = TallyInput("age,bus,car,bike\nunder 30,30,14,6\nolder,18,20,12", grouped=True)


def proportions(inputs: Inputs) -> Calculation[Finding]:
    source, suffixes = (ONE, [""]) if "null" in inputs else (TWO, ["1", "2"])
    found = None
    if "table" in inputs:
        found = yield from source.read(inputs)
        assert found.successes
        figures = found.successes.figures
        samples = dict(zip(found.counts.row_labels, figures, strict=True))
        if source.grouped:
            name, wanted = found.tally.group or "the table", inputs["groups"] or ()
            chosen = yield from pick_groups([*samples], name, 2, wanted)
            samples = {label: samples[label] for label in chosen}
        elif len(figures) > 1:
            yield Notice(f"The {len(figures):,} rows are added together, as one sample.")
            hits, trials = map(sum, zip(*figures, strict=True))
            samples = {"": (hits, trials)}
    else:
        samples = {f"sample {n}": (inputs[f"successes{n}"], inputs[f"trials{n}"]) for n in suffixes}
    hypothesis = Hypothesis(inputs.get("null", 0), inputs["alternative"], float(inputs["level"]))
    first, *others = samples.values()
    if others:
        result = yield from inference.two_proportions(first, others[0], hypothesis)
    else:
        result = yield from inference.one_proportion(*first, hypothesis)
    return findings.proportions(result, samples, hypothesis, found)


def goodness_of_fit(inputs: Inputs) -> Calculation[Finding]:
    expected = inputs["expected"]
    if "table" in inputs:
        found = yield from ONE_WAY.read(inputs)
    else:
        observed = inputs["observed"]
        known = observed.labels or (
            expected.labels if expected and len(expected) == len(observed) else ()
        )
        labels = _or_numbered(known, "category", len(observed))
        found = Counted(Counts([list(map(int, observed))], [""], labels))
    (counts,), labels = found.counts.rows, found.counts.column_labels
    shares = found.shares or [Fraction(1)] * len(labels)
    if expected:
        shares = in_order_of(labels, expected, expected.labels, "expected")
        if found.tally.column and not expected.labels:
            order = listed([quoted(label) for label in labels], most=12)
            yield Notice(f"The expected shares go with the categories in this order: {order}.")
    settings = inputs["estimated"], float(inputs["level"])
    result = yield from inference.goodness_of_fit(counts, shares, labels, *settings)
    return findings.chi_square(result, found, shares)


def independence(inputs: Inputs) -> Calculation[Finding]:
    if "table" in inputs:
        found = yield from TWO_WAY.read(inputs)
    else:
        typed = inputs["observed"]
        down = _or_numbered(typed.row_labels, "row", len(typed.rows))
        across = _or_numbered(typed.column_labels, "column", len(typed.rows[0]))
        found = Counted(Counts(typed.rows, down, across))
    if not found.tally.column:
        found = replace(found, counts=(yield from without_trials(found.counts)))
    counts, level = found.counts, float(inputs["level"])
    labels = counts.row_labels, counts.column_labels
    return findings.chi_square(
        (yield from inference.independence(counts.rows, *labels, level)), found
    )


def _or_numbered(labels: Sequence[str], noun: str, count: int) -> Sequence[str]:
    return labels or [f"{noun} {place + 1}" for place in range(count)]
