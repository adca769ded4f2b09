"""Each test as other textbooks work it, and as it comes out after a common slip."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mathcore import distributions
from mathcore.answer_check import Alternative, Convention, Rounding, Slip, rounded
from mathcore.distributions import Distribution
from mathcore.events.printed_tables import LARGE_SAMPLE, table_degrees
from mathcore.inference.decision import Hypothesis, TestResult, decide, with_interval
from mathcore.inference.means import two_means
from mathcore.inference.samples import Sample
from mathcore.worked import answer_of

TURNED = "You subtracted the other way round, which changes only the sign."
_Z = distributions.Normal(0, 1)
_MOST_TRIALS = 100_000  # of an exact test, which weighs every outcome


class Variant(NamedTuple):
    """`keys` names the results that it changes, if not all. `p` is that of an exact test."""

    text: str
    result: TestResult
    kind: type[Alternative] = Convention
    keys: tuple[str, ...] = ()
    p: float | None = None


def _retested(
    result: TestResult, hypothesis: Hypothesis, error: float, df: float | None, shrink: float = 0
) -> TestResult:
    """With another standard error, and the estimate moved `shrink` towards the null value."""
    if not error or result.excess is None or result.estimate is None:
        return TestResult(result.symbol)
    excess = math.copysign(max(abs(result.excess) - shrink, 0), result.excess)
    null = ("normal", {}) if df is None else ("t", {"df": df})
    tested = answer_of(decide(result.symbol, excess / error, *null, hypothesis))
    tested = replace(tested, estimate=result.estimate, excess=result.excess)
    return answer_of(with_interval(tested, result.estimate, error, hypothesis))


def _error(result: TestResult, hypothesis: Hypothesis) -> float:
    """The standard error behind the interval of a mean."""
    if not (result.interval and result.critical and result.critical[-1]):
        return 0
    end = result.interval[hypothesis.alternative == "less"]
    return abs((end - (result.estimate or 0)) / result.critical[-1])


def by_tables(result: TestResult, hypothesis: Hypothesis) -> Iterator[Variant]:
    """A t test whose degrees of freedom a table may lack."""
    if result.symbol != "t" or not result.degrees:
        return
    error, keys = _error(result, hypothesis), ("interval", "critical", "df")
    for text, degrees in table_degrees(result.degrees):
        yield Variant(text, _retested(result, hypothesis, error, degrees["df"]), Rounding, keys)
    by_z = _retested(result, hypothesis, error, None)
    if result.degrees["df"] >= LARGE_SAMPLE:
        yield Variant("For a large sample, many books use z in place of t.", by_z, keys=keys)
    else:
        yield Variant("You used z, where Student’s t is needed.", by_z, Slip, keys)


def turned_round(result: TestResult, hypothesis: Hypothesis) -> Iterator[Variant]:
    """A difference may be taken either way, unless the hypotheses have fixed its sign."""
    if result.statistic and result.estimate:
        interval = result.interval and (-result.interval[1], -result.interval[0])
        turned = replace(
            result, statistic=-result.statistic, estimate=-result.estimate, interval=interval
        )
        tested = () if hypothesis.null else ("statistic", "estimate")
        yield Variant(TURNED, turned, keys=(*tested, "interval"))


def of_two_means(
    result: TestResult, first: Sample, second: Sample, hypothesis: Hypothesis, pooled: bool
) -> Iterator[Variant]:
    if result.symbol != "t" or not result.area or min(first.n, second.n) < 2:
        return
    other = answer_of(two_means(first, second, hypothesis, not pooled))
    ways = "pooled the two variances", "kept the two variances apart, as Welch’s test does"
    yield Variant(f"You {ways[pooled]}.", other)
    parts = [(each.sd or 0) / math.sqrt(each.n) for each in (first, second)]
    error, fewer, both = math.hypot(*parts), min(first.n, second.n) - 1, first.n + second.n - 2
    text = f"You took the conservative {fewer} degrees of freedom, the smaller n − 1."
    yield Variant(text, _retested(result, hypothesis, error, fewer))
    text = f"You kept the variances apart, with n₁ + n₂ − 2 = {both} degrees of freedom."
    yield Variant(text, _retested(result, hypothesis, error, both))
    text = "You added the two standard errors. Add their squares, then take the root."
    yield Variant(text, _retested(result, hypothesis, sum(parts), result.degrees["df"]), Slip)


def of_pairs(first: Sample, second: Sample, hypothesis: Hypothesis) -> Iterator[Variant]:
    text = "You treated the pairs as two separate groups. Test their differences."
    for pooled in (False, True):
        result = answer_of(two_means(first, second, hypothesis, pooled))
        yield Variant(text, result, Slip, ("p", "statistic", "df", "interval"))


def of_one_proportion(
    result: TestResult, successes: int, trials: int, hypothesis: Hypothesis
) -> Iterator[Variant]:
    share, null, tested = successes / trials, float(hypothesis.null), ("p", "statistic")
    text = "You put p̂ into the standard error, as Wald’s test and interval do."
    yield Variant(text, _retested(result, hypothesis, _share_error(share, trials), None))
    error = _share_error(null, trials)
    corrected = _retested(result, hypothesis, error, None, 0.5 / trials)
    yield Variant("You made the continuity correction.", corrected, keys=tested)
    text = "You put p₀ into the interval’s standard error, but an interval does not assume H₀."
    yield Variant(text, _retested(result, hypothesis, error, None), Slip, ("interval",))
    extras = {"Wald": 0, "plus-four": 4, "Agresti–Coull": hypothesis.critical(_Z) ** 2}
    for name, added in extras.items():
        centre = (successes + added / 2) / (trials + added)
        spread = _share_error(centre, trials + added)
        found = answer_of(with_interval(result, centre, spread, hypothesis, (0, 1)))
        yield Variant(f"That is the {name} interval.", found, keys=("interval",))
    if trials <= _MOST_TRIALS:
        tail = (1 - hypothesis.level) / len(result.critical or "1")
        failures = trials - successes
        low = distributions.Beta(successes, failures + 1).icdf(tail) if successes else 0
        high = distributions.Beta(successes + 1, failures).isf(tail) if failures else 1
        text = "That is Clopper and Pearson’s exact interval."
        yield Variant(text, replace(result, interval=(low, high)), keys=("interval",))
        count = distributions.Binomial(trials, null)
        yield from _exact("the exact binomial test", result, count, successes, hypothesis)


def of_two_proportions(
    result: TestResult, first: tuple[int, int], second: tuple[int, int], hypothesis: Hypothesis
) -> Iterator[Variant]:
    (x1, n1), (x2, n2), tested = first, second, ("p", "statistic")
    apart = math.hypot(_share_error(x1 / n1, n1), _share_error(x2 / n2, n2))
    text = "You used each sample’s own proportion in the standard error, without pooling."
    yield Variant(text, _retested(result, hypothesis, apart, None), keys=tested)
    pooled = _share_error((x1 + x2) / (n1 + n2), size := 1 / (1 / n1 + 1 / n2))
    corrected = _retested(result, hypothesis, pooled, None, 0.5 / size)
    yield Variant("You made the continuity correction.", corrected, keys=tested)
    text = "You pooled the samples for the interval, but an interval does not assume H₀."
    yield Variant(text, _retested(result, hypothesis, pooled, None), Slip, ("interval",))
    p1, p2 = (x1 + 1) / (n1 + 2), (x2 + 1) / (n2 + 2)
    spread = math.hypot(_share_error(p1, n1 + 2), _share_error(p2, n2 + 2))
    found = answer_of(with_interval(result, p1 - p2, spread, hypothesis, (-1, 1)))
    yield Variant("That is the plus-four interval.", found, keys=("interval",))
    yield from _fisher(result, [[x1, n1 - x1], [x2, n2 - x2]], hypothesis)


def _share_error(share: float, trials: float) -> float:
    return math.sqrt(share * (1 - share) / trials)


def of_counts(
    result: TestResult, observed: Sequence[Sequence[int]], shares: Sequence[float] = ()
) -> Iterator[Variant]:
    """Of a chi-square test: of one row's fit to `shares`, or without them, of independence."""
    if not result.area:
        return
    seen = np.array(observed, float)
    if shares:
        due = seen.sum() * np.array([shares]) / sum(shares)
    else:
        seen = seen[seen.any(axis=1)][:, seen.any(axis=0)]
        due = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()

    def variant(text: str, terms: np.ndarray, kind: type[Alternative] = Convention) -> Variant:
        upper = Hypothesis(0, "greater")
        found = decide(result.symbol, float(terms.sum()), "chi-square", result.degrees, upper)
        return Variant(text, answer_of(found), kind, ("p", "statistic"))

    # A term with nothing to divide by is not finite, and its test is then undefined.
    with np.errstate(all="ignore"):
        gaps, found = abs(seen - due), []
        for places in (2, 1):
            rough = np.vectorize(rounded)(due, places)
            text = f"Expected counts rounded to the nearest {10**-places} give this."
            found.append(variant(text, (seen - rough) ** 2 / rough, Rounding))
        if result.degrees["df"] == 1:
            text = "You made Yates’s continuity correction."
            found += [variant(text, x**2 / due) for x in (np.maximum(gaps - 0.5, 0), gaps - 0.5)]
        logs = np.log(np.where(seen > 0, seen / due, 1))
        found.append(variant("That is the likelihood-ratio test, G.", 2 * seen * logs))
        text = "You divided by the observed counts, not the expected ones."
        found.append(variant(text, gaps**2 / seen, Slip))
    yield from found
    if seen.shape == (2, 2):
        yield from _fisher(result, seen.astype(int).tolist(), Hypothesis())


def _fisher(
    result: TestResult, table: Sequence[Sequence[int]], hypothesis: Hypothesis
) -> Iterator[Variant]:
    (a, b), (c, d) = table
    if result.area and a + b + c + d <= _MOST_TRIALS:
        count = distributions.Hypergeometric(a + c, b + d, a + b)
        yield from _exact("Fisher’s exact test", result, count, a, hypothesis)


def _exact(
    name: str, result: TestResult, count: Distribution, seen: int, hypothesis: Hypothesis
) -> Iterator[Variant]:
    tails = {"less": count.cdf(seen), "greater": count.sf(seen - 1)}
    if hypothesis.alternative in tails:
        yield Variant(f"That is {name}.", result, keys=("p",), p=tails[hypothesis.alternative])
        return
    chances = count.pdf(np.arange(count.support[1] + 1))
    no_likelier = float(chances[chances <= chances[seen] * (1 + 1e-7)].sum())
    for how, p in (("", no_likelier), (", with the smaller tail doubled", 2 * min(tails.values()))):
        yield Variant(f"That is {name}{how}.", result, keys=("p",), p=min(p, 1))
