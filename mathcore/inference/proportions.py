"""Tests of one or two proportions, by the normal approximation, without continuity correction."""

import math
from collections.abc import Iterator
from dataclasses import replace

from mathcore import distributions
from mathcore.errors import InputError
from mathcore.events import tail_area
from mathcore.inference.decision import Hypothesis, TestResult, standardise, with_interval
from mathcore.worked import Calculation, Notice, Step

_FEW = 5


def _share(successes: int, trials: int, field: str) -> float:
    if not 0 <= successes <= trials or trials < 1:
        raise InputError(field, f"Successes must be from 0 to the number of trials, {trials}.")
    return successes / trials


def one_proportion(successes: int, trials: int, hypothesis: Hypothesis) -> Calculation[TestResult]:
    """The score test, with Wilson's interval, which holds just the values that it would keep."""
    share, null = _share(successes, trials, "successes"), float(hypothesis.null)
    if not 0 < null < 1:
        raise InputError("null", "The claimed proportion must lie strictly between 0 and 1.")
    yield hypothesis.step("p")
    error = math.sqrt(null * (1 - null) / trials)
    yield Step(
        "The estimate and its standard error",
        "The standard error uses the proportion that H₀ claims.",
        r"\hat{p} = \frac{$x}{$n} = $share \qquad "
        r"\text{SE} = \sqrt{\frac{$null \cdot (1 - $null)}{$n}} = $error",
        {"x": successes, "n": trials, "share": share, "null": null, "error": error},
    )
    yield from _warn_if_few(trials * min(null, 1 - null))
    result = yield from standardise(r"\hat{p}", share, error, None, hypothesis)
    yield _exact_tails(successes, trials, null)
    weight = hypothesis.critical(distributions.get("normal")()) ** 2 / trials
    centre = (share + weight / 2) / (1 + weight)
    spread = math.sqrt((share * (1 - share) + weight / 4) / trials) / (1 + weight)
    text = (
        "Wilson’s interval stays reliable for small samples. With w = z²/n for the critical z, its "
        "centre is (p̂ + w/2)/(1 + w), a little nearer to ½ than p̂, and it reaches z times "
        "√((p̂(1 − p̂) + w/4)/n)/(1 + w) from there."
    )
    return (yield from with_interval(result, centre, spread, hypothesis, (0, 1), text))


def _exact_tails(successes: int, trials: int, null: float) -> Step:
    lower, upper = (
        tail_area("binomial", {"n": trials, "p": null}, f"X {relation} {successes}")
        for relation in ("<=", ">=")
    )
    return Step(
        "Compare with the exact tails",
        "Under H₀ the count is really binomial. The chance of $x or fewer is $lower, and of $x or "
        "more, $upper.",
        values={"x": successes, "lower": lower, "upper": upper},
    )


def two_proportions(
    first: tuple[int, int], second: tuple[int, int], hypothesis: Hypothesis
) -> Calculation[TestResult]:
    """Are two proportions equal? Each sample is (successes, trials)."""
    hypothesis = replace(hypothesis, null=0)
    (x1, n1), (x2, n2) = first, second
    p1, p2 = _share(x1, n1, "successes1"), _share(x2, n2, "successes2")
    pooled = (x1 + x2) / (n1 + n2)
    error = math.sqrt(pooled * (1 - pooled) * (1 / n1 + 1 / n2))
    yield hypothesis.step("p_1 - p_2")
    values = {"x1": x1, "x2": x2, "n1": n1, "n2": n2, "p1": p1, "p2": p2, "p": pooled}
    yield Step(
        "The estimates and the standard error",
        "H₀ says that there is one proportion, so the samples are pooled to estimate it.",
        r"\hat{p}_1 = \frac{$x1}{$n1} = $p1 \qquad \hat{p}_2 = \frac{$x2}{$n2} = $p2 \qquad "
        r"\hat{p} = \frac{$x1 + $x2}{$n1 + $n2} = $p \qquad \text{SE} = "
        r"\sqrt{$p \cdot (1 - $p) \left(\frac{1}{$n1} + \frac{1}{$n2}\right)} = $error",
        values | {"error": error},
    )
    yield from _warn_if_few(min(n1, n2) * min(pooled, 1 - pooled))
    result = yield from standardise(r"\hat{p}_1 - \hat{p}_2", p1 - p2, error, None, hypothesis)
    unpooled = math.sqrt(p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2)
    if not unpooled:
        yield Notice("Neither sample varies, so this method gives no confidence interval.")
        return result
    if min(n1, n2) * min(pooled, 1 - pooled) >= _FEW > min(x1, n1 - x1, x2, n2 - x2):
        yield Notice(f"A sample has under {_FEW} successes or failures, so the interval is rough.")
    text = (
        "The interval does not assume H₀, so its standard error uses each sample’s own proportion."
    )
    return (yield from with_interval(result, p1 - p2, unpooled, hypothesis, (-1, 1), text))


def _warn_if_few(expected: float) -> Iterator[Notice]:
    if expected < _FEW:
        yield Notice(
            f"Fewer than {_FEW} successes or failures are expected, so the normal approximation "
            "is rough."
        )
