"""The tests of no correlation, and the confidence intervals."""

import math

from mathcore import distributions
from mathcore.correlation.coefficients import (
    Column,
    unexplained,
)
from mathcore.inference import ranks
from mathcore.inference.decision import Hypothesis, TestResult, decide, interval_ends
from mathcore.worked import (
    Calculation,
    Step,
)


def t_test(
    x: Column, y: Column, r: float, n: int, hypothesis: Hypothesis
) -> Calculation[TestResult]:
    u, v = x.direction, y.direction
    if u is None or v is None or abs(r) == 1:
        is_met = hypothesis.alternative != ("less" if r > 0 else "greater")
        text = "The correlation is perfect, so t is infinite and the p-value is $p."
        yield Step("The test statistic", text, values={"p": int(not is_met)}, key="p-value")
        return TestResult("t", r * math.inf, rejected=is_met)
    t = r * math.sqrt((n - 2) / unexplained(u, v))
    yield Step(
        "The test statistic",
        "If there were no correlation, this would follow a t distribution with n − 2 degrees of "
        "freedom. That is exact for normal data, and otherwise near for large samples.",
        r"t = r \sqrt{\frac{n - 2}{1 - r^2}} = $r \times \sqrt{\frac{$n - 2}{1 - $size^2}} = $t",
        {"r": r, "size": abs(r), "n": n, "t": t},
        key="statistic",
    )
    return (yield from decide("t", t, "t", {"df": n - 2}, hypothesis))


def z_test(found: ranks.PairCounts, hypothesis: Hypothesis) -> Calculation[TestResult]:
    z = (found.concordant - found.discordant) / math.sqrt(found.variance)
    yield Step(
        "The test statistic",
        "By chance alone, C − D is nearly normal about 0. Its variance is n(n − 1)(2n + 5)/18, "
        "less an allowance for ties.",
        r"z = \frac{$c - $d}{\sqrt{$variance}} = $z",
        {
            "c": int(found.concordant),
            "d": int(found.discordant),
            "variance": found.variance,
            "z": z,
        },
        key="statistic",
    )
    return (yield from decide("z", z, "normal", {"mu": 0.0, "sigma": 1.0}, hypothesis))


def exact_test(method: str, r: float, n: int, hypothesis: Hypothesis) -> Calculation[float]:
    chances = (ranks.discordance_chances if method == "kendall" else ranks.rank_gap_chances)(n)
    place = round((1 - r) / 2 * (len(chances) - 1))  # they run from r = 1 down to r = −1
    tails = {"greater": float(chances[: place + 1].sum()), "less": float(chances[place:].sum())}
    p = min(tails.get(hypothesis.alternative, 2 * min(tails.values())), 1.0)
    verdict = "at most" if p <= 1 - hypothesis.level else "above"
    yield Step(
        "The p-value",
        "If H₀ were true, all $n! orders of y beside x would be equally likely. The p-value is the "
        f"share of them whose coefficient is at least as extreme. It is {verdict} $alpha, so H₀ is "
        + ("rejected." if verdict == "at most" else "not rejected."),
        "p = $p",
        {"n": n, "p": p, "alpha": 1 - hypothesis.level},
        key="p-value",
    )
    return p


def fisher_interval(
    method: str, r: float, n: int, hypothesis: Hypothesis
) -> Calculation[tuple[float, float] | None]:
    top, less, source = {
        "pearson": (1.0, 3, "Fisher’s"),
        "spearman": (1 + r * r / 2, 3, "Bonett and Wright’s"),
        "kendall": (0.437, 4, "Fieller, Hartley and Pearson’s"),
    }[method]
    if n <= less or abs(r) == 1:
        return None
    z, error = math.atanh(r), math.sqrt(top / (n - less))
    edge, side = hypothesis.critical(distributions.get("normal")(0, 1)), hypothesis.alternative
    reach = math.tanh(z - edge * error), math.tanh(z + edge * error)
    low, high = -1.0 if side == "less" else reach[0], 1.0 if side == "greater" else reach[1]
    sign = {"less": "+", "greater": "-"}.get(side, r"\pm")
    yield Step(
        "The confidence interval",
        f"On the scale z = artanh r, the coefficient is nearly normal, with {source} standard "
        "error. Make a $percent% interval there, and turn its ends back with tanh.",
        rf"\text{{SE}} = \sqrt{{\frac{{$top}}{{$n - {less}}}}} = $error \qquad "
        rf"\tanh($z {sign} $edge \times $error) = $ends",
        {"top": top, "n": n, "error": error, "z": z, "edge": edge, "low": low, "high": high}
        | {"ends": interval_ends(reach, (low, high), side), "percent": 100 * hypothesis.level},
        key="interval",
    )
    return low, high
