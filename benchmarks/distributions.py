"""Times every family beside scipy.stats: python -m benchmarks.distributions"""

import math
from collections.abc import Callable
from fractions import Fraction
from statistics import geometric_mean
from typing import Any

import numpy as np
from scipy import stats

from benchmarks.timing import best_time
from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.distributions.snippets import snippet

SIZE = 1_000_000
# SciPy finds some discrete CDFs and quantiles one value at a time, and a million take it minutes.
# Those are timed on as many values as fit this budget, and scaled up.
SCIPY_SECONDS = 1.0
COLUMNS = ("one pdf", "one cdf", "one icdf", "pdf", "cdf", "icdf", "sample")


def _first_example(family: type[Distribution]) -> dict[str, float]:
    query = next(iter(family.examples.values()))
    return {param.name: float(Fraction(query[param.name])) for param in family.params}


def _scipy_maker(ours: Distribution) -> Callable[[], Any]:
    """The call that the site itself shows for SciPy, compiled once."""
    code = snippet(ours, "scipy")
    assert code is not None
    call = code.setup[-1].removeprefix("X = ")
    maker: Callable[[], Any] = eval(f"lambda: {call}", {"stats": stats, "math": math})
    return maker


def _time_per_call(function: Callable[[], object], calls: int) -> float:
    return best_time(lambda: [function() for _ in range(calls)], 3) / calls


def _one_value_ratio(ours: Distribution, name: str, their_name: str, at: float) -> float:
    family, parameters, make = type(ours), ours.parameters, _scipy_maker(ours)
    theirs = _time_per_call(lambda: getattr(make(), their_name)(at), 10)
    return theirs / _time_per_call(lambda: getattr(family(**parameters), name)(at), 200)


def _vector_ratio(ours: Callable[[Any], Any], theirs: Callable[[Any], Any], values: Any) -> float:
    trial = best_time(lambda: theirs(values[:500]), 2)
    part = values if trial < 0.002 else values[: int(500 * SCIPY_SECONDS / trial)]
    expected: list[Any] = []
    their_time = best_time(lambda: expected.append(theirs(part)), 3 if trial < 0.0002 else 1)
    np.testing.assert_allclose(ours(values)[: part.size], expected[0], rtol=1e-8, atol=1e-12)
    return their_time * (len(values) / len(part)) / best_time(lambda: ours(values), 2)


def _ratios(family: type[Distribution]) -> list[float]:
    ours = family(**_first_example(family))
    theirs = _scipy_maker(ours)()
    density = "pmf" if family.discrete else "pdf"
    x, q = ours.sample(SIZE, seed=1).astype(float), np.random.default_rng(2).random(SIZE)
    # SciPy gets the same kind of generator, which is faster than its default one.
    their_draws = best_time(lambda: theirs.rvs(SIZE, random_state=np.random.default_rng(3)), 2)
    return [
        _one_value_ratio(ours, "pdf", density, ours.median),
        _one_value_ratio(ours, "cdf", "cdf", ours.median),
        _one_value_ratio(ours, "icdf", "ppf", 0.95),
        _vector_ratio(ours.pdf, getattr(theirs, density), x),
        _vector_ratio(ours.cdf, theirs.cdf, x),
        _vector_ratio(ours.icdf, theirs.ppf, q),
        their_draws / best_time(lambda: ours.sample(SIZE, seed=3), 2),
    ]


def _print_row(label: str, ratios: Any) -> None:
    print(f"{label:20}" + "".join(f"{ratio:10.1f}" for ratio in ratios), flush=True)


def main() -> None:
    print("Times faster than scipy.stats: make one and ask one value; then a million values")
    print(" " * 20 + "".join(f"{column:>10}" for column in COLUMNS))
    rows = []
    for family in distributions.families():
        rows.append(_ratios(family))
        _print_row(family.slug, rows[-1])
    table = np.array(rows)
    _print_row("geometric mean", map(geometric_mean, table.T))
    for label, part, goal in (("One value", table[:, :3], 20), ("A million", table[:, 3:], 2)):
        print(
            f"{label}: geometric mean {geometric_mean(part.ravel()):.1f}x (goal {goal}x), "
            f"median {np.median(part):.1f}x, least {part.min():.1f}x"
        )


if __name__ == "__main__":
    main()
