"""What a test found, in words that name the columns, the groups and the direction."""

import re
from typing import NamedTuple

from mathcore.inference import Hypothesis, TestResult
from mathcore.wording import listed
from mathcore.worked import Value
from webapp.pages.inference.count_input import CountData, Proportions
from webapp.pages.inference.sample_input import SampleData


class Conclusion(NamedTuple):
    """`text` and `claim`, which is H₀, are templates for `values`. `facts` go into the JSON."""

    result: TestResult
    text: str
    claim: str
    values: dict[str, Value]
    facts: dict[str, Value]
    estimate: str = "The estimate"
    found: SampleData | Proportions | CountData | None = None  # what was tested


def conclude(result: TestResult, found: SampleData | Proportions | CountData) -> Conclusion:
    if isinstance(found, Proportions):
        return _proportions(result, found)
    if isinstance(found, CountData):
        return _counts(result, found)
    if len(found.samples) == 1:
        return _one_mean(result, found)
    return _several_means(result, found) if result.estimate is None else _two_means(result, found)


def _comparison(difference: float) -> str:
    return f"$gap {'higher' if difference > 0 else 'lower'} than" if difference else "the same as"


def _against(hypothesis: Hypothesis, what: str = "it is") -> str:
    """The end of the claim, if the test is one-sided."""
    side = {"greater": "higher", "less": "lower"}.get(hypothesis.alternative)
    return f", and H₁ that {what} {side}" if side else ""


def _facts(found: SampleData) -> dict[str, Value]:
    layout, samples = found.layout, found.samples
    return {
        "columns": layout.columns,
        "group": layout.group or None,
        "groups": [each.name for each in samples],
        "sizes": [each.n for each in samples],
        "means": [each.mean for each in samples],
    }


def _in_full(name: str, group: str) -> str:
    """A code such as 7 says little without its column's heading."""
    return f"{group} {name}" if group and not name[:1].isalpha() else name


def _one_mean(result: TestResult, found: SampleData) -> Conclusion:
    (sample,), hypothesis, excess = found.samples, found.hypothesis, result.excess or 0
    of = "mean difference" * found.paired
    what = of or ("mean of $name" if found.layout.columns else "sample’s mean")
    text = f"The {what} is $mean (n = $n), which is {_comparison(excess)} $null."
    claim = f"the true {of or 'mean'} is $null{_against(hypothesis)}"
    values = {"name": sample.name, "mean": sample.mean, "n": f"{sample.n:,}", "gap": abs(excess)}
    values["null"] = float(hypothesis.null)
    return Conclusion(result, text, claim, values, _facts(found), f"The {of or 'mean'}")


def _two_means(result: TestResult, found: SampleData) -> Conclusion:
    group, hypothesis, difference = found.layout.group, found.hypothesis, result.estimate or 0
    names, paired = [_in_full(each.name, group) for each in found.samples], found.paired
    values: dict[str, Value] = {"first": names[0], "second": names[1], "gap": abs(difference)}
    values |= {"null": float(hypothesis.null), "column": "".join(found.layout.columns[:1])}
    for slot, place in zip("ab", (0, 1) if difference >= 0 else (1, 0), strict=True):
        sample = found.samples[place]
        values |= {slot: names[place], f"mean_{slot}": sample.mean, f"n_{slot}": f"{sample.n:,}"}
    of, other = ("$column for", "for $b") if group else ("of", "$b" if paired else "that of $b")
    text = (
        f"The mean {of} $a is {_comparison(abs(difference))} {other}: $mean_a against $mean_b "
        f"({'$n_a pairs' if paired else 'n = $n_a and $n_b'})."
    )
    claim = "the true means are equal" + _against(hypothesis, "the mean for $first is")
    if hypothesis.null:
        claim = "$first minus $second is truly $null" + _against(hypothesis)
    estimate = "The estimate of $first minus $second"
    return Conclusion(result, text, claim, values, _facts(found), estimate)


def _several_means(result: TestResult, found: SampleData) -> Conclusion:
    names = [_in_full(each.name, found.layout.group) for each in found.samples]
    order = sorted(zip(names, found.samples, strict=True), key=lambda each: each[1].centre)
    (low, lowest), (high, highest) = order[0], order[-1]
    what = "mean $column" if found.layout.group else "mean"
    text = f"Of $names, the {what} is highest for $high ($highest) and lowest for $low ($lowest)."
    facts = _facts(found) | {"highest": highest.name, "lowest": lowest.name}
    if lowest.centre == highest.centre:
        text = f"$names all have the same {what}, $highest."
        facts |= {"highest": None, "lowest": None}
    values = {"names": listed(names, most=10), "column": "".join(found.layout.columns[:1])}
    numbers = {"high": high, "highest": highest.mean, "low": low, "lowest": lowest.mean}
    return Conclusion(result, text, "the true means are all equal", values | numbers, facts)


def _proportions(result: TestResult, found: Proportions) -> Conclusion:
    samples, hypothesis, layout, (_, success, failures, out_of) = found
    column, group = layout.column, layout.group
    what = "$column = $success" if column else "$success" if success else "successes"
    values: dict[str, Value] = {"column": column, "success": success, "out_of": out_of}
    values["failures"] = listed(failures, "or", most=12)
    rest = " The trials are in $out_of." if out_of else " A failure is $failures." * bool(failures)
    for place, (name, (hits, trials)) in enumerate(samples.items(), 1):
        values[f"name{place}"] = f"{group} = {name}" if column else _in_full(name, group)
        values |= {f"of{place}": f"{hits:,} of {trials:,}", f"share{place}": hits / trials}
    excess = result.excess or 0
    values |= {"gap": abs(excess), "null": float(hypothesis.null)}
    facts: dict[str, Value] = {
        "columns": [*filter(None, [column]), *layout.columns] or None,
        "success": success or None,
        "failures": failures,
        "out_of": out_of or None,
        "successes": [hits for hits, _ in samples.values()],
        "trials": [trials for _, trials in samples.values()],
    }
    if len(samples) == 1:
        text = f"The proportion of {what} is $share1 ($of1), which is {_comparison(excess)} $null."
        claim = f"the true proportion is $null{_against(hypothesis)}"
        return Conclusion(result, text + rest, claim, values, facts, "The proportion")
    text = (
        f"The proportion of {what} for $name1 is {_comparison(excess)} for $name2: "
        "$share1 ($of1) against $share2 ($of2)."
    )
    claim = "the true proportions are equal" + _against(hypothesis, "the first is")
    facts |= {"group": group or None, "groups": [*samples]}
    return Conclusion(result, text + rest, claim, values, facts, "The first minus the second")


def _counts(result: TestResult, found: CountData) -> Conclusion:
    """Of goodness of fit to some shares, or without them, of independence."""
    counts, layout, shares = found
    column, group = layout.column, layout.group
    values: dict[str, Value] = {"column": column, "group": group}
    facts: dict[str, Value] = {"columns": layout.names, "categories": counts.column_labels}
    down = [_in_full(label, group) for label in counts.row_labels]
    values |= {"down": listed(down, most=8), "across": listed(counts.column_labels, most=8)}
    used = "The categories are $across." if shares else "The rows are $down; the columns, $across."
    if shares and re.fullmatch(r"(?:category|row|column) ?1", counts.column_labels[0]):
        used = f"There are {len(counts.column_labels)} categories."
    if shares:
        claim = "the categories" + " of $column" * bool(column)
        claim += " are equally likely" if len(set(shares)) == 1 else " follow the expected shares"
        facts["observed"] = counts.rows[0]
    else:
        claim = f"{'$group and $column' if column else 'rows and columns'} are independent"
        facts |= {"groups": counts.row_labels, "observed": counts.rows}
    if not (result.area and (most := result.most_over)):
        text = used + " Every count is just as expected." * bool(result.area)
        return Conclusion(result, text, claim, values, facts)
    *row, label = map(str, most.label if isinstance(most.label, tuple) else [most.label])
    parts = [f"{group} = {name}" if column else _in_full(name, group) for name in row]
    cell = " with ".join([*parts, f"{column} = {label}" if column else label])
    used += " The most over-represented is $cell, with a count of $count against $due expected."
    values |= {"cell": cell, "count": f"{most.observed:,}", "due": float(most.expected)}
    return Conclusion(result, used, claim, values, facts | {"most_over": most.label})
