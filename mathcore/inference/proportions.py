"""Tests of one or two proportions, by the normal approximation, without continuity correction."""

import math
from dataclasses import replace

from mathcore import distributions
from mathcore.errors import InputError
from mathcore.events import tail_area
from mathcore.inference import decision
from mathcore.inference.decision import Claim, Hypothesis, TestResult, standardise
from mathcore.numerics.arrays import as_array, labels_of
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Notice, Step, calculation

_FEW = 5
_TRIALS = Param("trials", "", "The number of trials", Domain(1, whole=True))
_ROUGH = Notice(
    f"Fewer than {_FEW} successes or failures are expected, so the normal approximation is rough."
)


def _share(successes: int, trials: int, field: str) -> float:
    if as_array(successes, field, 0) % 1:
        raise InputError(field, f"Give the count of successes, a whole number, not {successes}.")
    if not 0 <= successes <= trials:
        raise InputError(field, f"Successes must be from 0 to the number of trials, {trials}.")
    return successes / trials


def _counts(sample: tuple[int, int], field: str) -> tuple[int, int]:
    if as_array(sample, field, None).shape != (2,) or labels_of(sample):
        raise InputError(field, "Give this sample as (successes, trials), such as (30, 100).")
    successes, trials = sample
    replace(_TRIALS, name=field).check(trials)
    return successes, trials


@calculation
def one_proportion(successes: int, trials: int, hypothesis: Claim) -> Calculation[TestResult]:
    """The score test of a `hypothesis` on so many `successes` in `trials`, with Wilson's interval.

    >>> one_proportion(12, 16, 0.5).answer.statistic
    2.0
    """
    trials, hypothesis = int(_TRIALS.check(trials)), Hypothesis.of(hypothesis)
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
    if trials * min(null, 1 - null) < _FEW:
        yield _ROUGH
    result = yield from standardise(r"\hat{p}", share, error, None, hypothesis)
    count = {"n": trials, "p": null}
    lower, upper = (tail_area("binomial", count, f"X {side}= {successes}") for side in "<>")
    yield Step(
        "Compare with the exact tails",
        "Under H₀ the count is really binomial. The chance of $x or fewer is $lower, and of $x or "
        "more, $upper.",
        values={"x": successes, "lower": lower, "upper": upper},
    )
    weight = hypothesis.critical(distributions.get("normal")()) ** 2 / trials
    centre = (share + weight / 2) / (1 + weight)
    spread = math.sqrt((share * (1 - share) + weight / 4) / trials) / (1 + weight)
    text = (
        "Wilson’s interval stays reliable for small samples. With w = z²/n for the critical z, its "
        "centre is (p̂ + w/2)/(1 + w), a little nearer to ½ than p̂, and it reaches z times "
        "√((p̂(1 − p̂) + w/4)/n)/(1 + w) from there."
    )
    return (yield from decision.with_interval(result, centre, spread, hypothesis, (0, 1), text))


@calculation
def two_proportions(
    first: tuple[int, int], second: tuple[int, int], hypothesis: Claim = 0
) -> Calculation[TestResult]:
    """The z test of the `hypothesis` that `first` and `second`, each (successes, trials), agree.

    >>> two_proportions((6, 8), (2, 8)).answer.statistic
    2.0
    """
    (x1, n1), (x2, n2) = _counts(first, "first"), _counts(second, "second")
    if (hypothesis := Hypothesis.of(hypothesis)).null:
        raise InputError("null", "This tests only that the proportions are equal. Leave it at 0.")
    p1, p2 = _share(x1, n1, "first"), _share(x2, n2, "second")
    pooled = (x1 + x2) / (n1 + n2)
    error = math.sqrt(pooled * (1 - pooled) * (1 / n1 + 1 / n2))
    yield hypothesis.step("p_1 - p_2")
    yield Step(
        "The estimates and the standard error",
        "H₀ says that there is one proportion, so the samples are pooled to estimate it.",
        r"\hat{p}_1 = \frac{$x1}{$n1} = $p1 \qquad \hat{p}_2 = \frac{$x2}{$n2} = $p2 \qquad "
        r"\hat{p} = \frac{$x1 + $x2}{$n1 + $n2} = $p \qquad \text{SE} = "
        r"\sqrt{$p \cdot (1 - $p) \left(\frac{1}{$n1} + \frac{1}{$n2}\right)} = $error",
        {"x1": x1, "x2": x2, "n1": n1, "n2": n2, "p1": p1, "p2": p2, "p": pooled, "error": error},
    )
    if is_rough := min(n1, n2) * min(pooled, 1 - pooled) < _FEW:
        yield _ROUGH
    result = yield from standardise(r"\hat{p}_1 - \hat{p}_2", p1 - p2, error, None, hypothesis)
    unpooled = math.sqrt(p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2)
    if not unpooled:
        yield Notice("Neither sample varies, so this method gives no confidence interval.")
        return result
    if not is_rough and min(x1, n1 - x1, x2, n2 - x2) < _FEW:
        yield Notice(f"A sample has under {_FEW} successes or failures, so the interval is rough.")
    text = (
        "The interval does not assume H₀, so its standard error uses each sample’s own proportion."
    )
    return (yield from decision.with_interval(result, p1 - p2, unpooled, hypothesis, (-1, 1), text))
