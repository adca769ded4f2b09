"""Tests of means: their summary figures, and how those or a table reach `mathcore.inference`."""

import re
from fractions import Fraction

from mathcore import AmbiguityError, InputError, inference
from mathcore.columns.counts import in_order_of
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.errors import quoted
from mathcore.formatting.numbers import input_text
from mathcore.inference import Hypothesis, Sample
from mathcore.worked import Calculation, Notice
from webapp.lessons.fields import Inputs, Quantity
from webapp.pages.inference import findings
from webapp.pages.inference.findings import Finding
from webapp.pages.inference.samples import Measured, SampleInput

# Made up, as are the other data that the tests open with.
BEFORE_AND_AFTER = "before,after\n72,68\n80,77\n65,66\n90,83\n78,74\n84,84\n69,64\n75,71"
YIELDS = "none,compost,manure\n20,25,23\n22,27,26\n19,24,22\n23,28,25\n21,23,27\n18,26,24"
ONE = SampleInput(1, "gain\n1.2\n-0.4\n2.1\n0.8\n1.5\n0.3")
TWO = SampleInput(2, "old: 52, 47, 58, 49, 55\nnew: 56, 61, 54, 63, 59, 60")
PAIRS = SampleInput(2, BEFORE_AND_AFTER, paired=True)
SEVERAL = SampleInput(None, YIELDS)


def one_mean(inputs: Inputs) -> Calculation[Finding]:
    found = yield from (ONE.read(inputs) if "table" in inputs else _typed(inputs, ""))
    hypothesis, sigma = _hypothesis(inputs, found), _on_scale(inputs["sigma"], found)
    result = yield from inference.one_mean(found.samples[0], hypothesis, sigma)
    return findings.one_mean(result, found, hypothesis)


def two_means(inputs: Inputs) -> Calculation[Finding]:
    if bool(inputs["sigma1"]) != bool(inputs["sigma2"]):
        raise InputError("sigma2" if inputs["sigma1"] else "sigma1", "Give both σs, or neither.")
    found = yield from (TWO.read(inputs) if "table" in inputs else _typed(inputs, "1", "2"))
    (first, second), hypothesis = found.samples, _hypothesis(inputs, found)
    one, two = (_on_scale(inputs[key], found) for key in ("sigma1", "sigma2"))
    pooled, sigmas = inputs["variances"] == "equal", (one, two) if one and two else None
    result = yield from inference.two_means(first, second, hypothesis, pooled, sigmas)
    return findings.two_means(result, found, hypothesis, paired=False)


def paired(inputs: Inputs) -> Calculation[Finding]:
    found = yield from (PAIRS.read(inputs) if "table" in inputs else _typed(inputs, ""))
    hypothesis = _hypothesis(inputs, found)
    if not found.values:
        result = yield from inference.one_mean(found.samples[0], hypothesis, None, r"\mu_d")
        return findings.one_mean(result, found, hypothesis, "mean difference")
    (first, second), names = found.values, [each.name for each in found.samples]
    result = yield from inference.paired(first, second, hypothesis, names)
    return findings.two_means(result, found, hypothesis, paired=True)


def anova(inputs: Inputs) -> Calculation[Finding]:
    found = (yield from SEVERAL.read(inputs)) if "table" in inputs else _typed_lists(inputs)
    return findings.anova(
        (yield from inference.anova(found.samples, float(inputs["level"]))), found
    )


def _hypothesis(inputs: Inputs, found: Measured) -> Hypothesis:
    null = _on_scale(inputs["null"], found) or 0
    return Hypothesis(null, inputs["alternative"], float(inputs["level"]))


def _on_scale(quantity: Quantity | None, found: Measured) -> Fraction | None:
    """50% is 50 beside percentages and 0.5 beside shares. Beside other numbers it is in doubt."""
    if quantity is None:
        return None
    if found.unit.startswith("/") and quantity.text.replace(" ", "").endswith(found.unit):
        return quantity.beside() * int(found.unit[1:])  # 12/20 beside marks out of 20
    are_shares = all(abs(each.mean) <= 1 for each in found.samples)
    if found.unit or not found.values or not quantity.is_percentage or are_shares:
        return quantity.beside(found.unit)
    share, percent = quantity.beside(), quantity.beside("%")
    if any(re.search(r"(?i)%|per ?cent|pct", name) for name in found.layout.columns):
        return percent
    texts = {text: text for text in map(input_text, (percent, share))}
    question = (
        f"The data have no % sign. Is {quoted(quantity.text)} {' or '.join(texts)} on their scale?"
    )
    raise AmbiguityError.respelling(quantity.source.name, question, texts)


def _typed(inputs: Inputs, *suffixes: str) -> Calculation[Measured]:
    figures = [each for each in inputs.values() if isinstance(each, Quantity)]
    bare = [each.beside() for each in figures if not each.is_percentage]
    # 52% with a standard deviation of 8 is 52, but with one of 0.08 it is 0.52.
    unit = "%" if len(bare) < len(figures) and any(abs(each) > 1 for each in bare) else ""
    if unit:
        yield Notice("Some figures have a % sign, so all are read in percent: 50% is 50.")
    samples = []
    for suffix in suffixes:
        n, known = inputs[f"n{suffix}"], inputs.get(f"sigma{suffix}")
        if n < 2 and not known:
            raise InputError(f"n{suffix}", "A standard deviation needs a size of at least 2.")
        mean, sd = (inputs[name + suffix].beside(unit) for name in ("mean", "sd"))
        samples.append(Sample(n, mean, None if known else sd, f"sample {suffix}".strip()))
    return Measured(samples, unit=unit)


def _typed_lists(inputs: Inputs) -> Measured:
    lists = [inputs[name] for name in ("sizes", "means", "sds")]
    count = len(inputs["means"])
    if not 2 <= count <= MAX_GROUPS:
        raise InputError("means", f"Give from 2 to {MAX_GROUPS} means.")
    numbered = [f"group {place + 1}" for place in range(count)]
    names = next((each.labels for each in (inputs["means"], *lists) if each.labels), numbered)
    sizes, means, sds = (
        in_order_of(names, each, each.labels, key)
        for key, each in zip(("sizes", "means", "sds"), lists, strict=True)
    )
    figures = zip(map(int, sizes), means, sds, names, strict=True)
    return Measured([Sample(*each) for each in figures])
