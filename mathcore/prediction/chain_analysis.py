"""The working of a Markov chain: a forecast, the long run, absorption and a simulated walk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathcore.algebra.sums import abridged
from mathcore.linalg import Matrix
from mathcore.linalg.entries import Entry
from mathcore.numerics.arrays import Array, Data
from mathcore.prediction.markov_chain import MOST_SHOWN, MarkovChain, Start
from mathcore.worked import (
    Calculation,
    Formula,
    Notice,
    Step,
    Table,
    Value,
    calculation,
    short_repr,
)

_MOST_TERMS, _WALK_SHOWN, _FEWEST_TRACED, _MOST_TRACED = 6, 20, 20, 60


@short_repr("forecast", "long_run")
@dataclass(frozen=True)
class ChainAnalysis:
    chain: MarkovChain
    opening: list[Entry]
    steps: int
    forecast: list[Entry]
    following: list[Entry]  # the forecast one step ahead
    history: Array  # the forecast at each of the first steps
    long_run: list[Entry]
    periods: list[int]
    walk: Array
    shares: list[float]  # of the walk, in each state

    def likeliest(self, chances: Sequence[Entry]) -> list[Any]:
        """The states that tie for the greatest chance, allowing for a float's rounding."""
        top = max(chances)
        top *= 1 - 1e-13 if isinstance(top, float) else 1
        return [name for name, p in zip(self.chain.states, chances, strict=True) if p >= top]


@calculation
def analyse_chain(
    chain: MarkovChain | Data, start: Start, steps: int, walk: int = 1000, seed: int = 1
) -> Calculation[ChainAnalysis]:
    """Where a `chain` is `steps` after `start`, in the long run, and on a `walk` from this `seed`.

    The chain may be just its matrix. A step's state is its time, and each state's chance then.

    >>> analyse_chain([[0.9, 0.1], [0.5, 0.5]], "2", 2).answer
    ChainAnalysis(forecast=[0.7, 0.3], long_run=[5/6, 1/6])
    """
    chain = chain if isinstance(chain, MarkovChain) else MarkovChain(chain)
    forecast, opening = chain.forecast(start, steps), chain.opening(start)
    yield Step(
        "Write down the chain",
        "Row i of P holds the chances of each next state when the chain is in state i, so every "
        "row sums to 1. Where it goes next depends only on where it is now. The row x holds the "
        "chance of being in each state, in the order $states.",
        r"P = $p \qquad x_0 = $x",
        {"p": chain.matrix, "x": _row(opening), "states": _some(chain.states)},
        method=f"state reduction in {'exact fractions' if chain.matrix.is_exact else 'floats'}",
        state=(0, opening.tolist()),
    )
    if chain.rounds_to_zero(forecast, steps):
        yield Notice("With this many states, a forecast chance below 1e-300 may read as 0.")
    yield from _forecast_steps(chain, opening, steps, forecast)
    periods = list(map(chain.period, chain.closed_classes))
    yield _classes(chain, periods)
    if chain.absorption.transient:
        yield _absorption(chain)
    long_run = chain.long_run(start)
    yield _long_run(chain, long_run)
    path = chain.simulate(start, walk, seed)
    shares = (np.bincount(path[1:], minlength=len(opening)) / walk).tolist()
    begins = " → ".join(map(str, chain.names(path[:_WALK_SHOWN])))
    yield Step(
        "Simulate a walk",
        "At each step, draw the next state at random with the chances in the current state’s row. "
        "With seed $seed the walk begins $path. Its share of time in each state, over $walk "
        "steps, is below. A longer walk comes closer to the stationary distribution of the "
        "closed class that it ends in.",
        r"\text{shares} = $shares",
        {"seed": seed, "walk": walk, "path": begins, "shares": _row(shares)},
        state=("walk", shares),
    )
    history = [opening.astype(float)]
    for _ in range(min(max(steps, _FEWEST_TRACED), _MOST_TRACED)):
        history.append(history[-1] @ chain.chances)
    following = chain.forecast(start, 1)
    found = forecast, following, np.array(history), long_run, periods, path, shares
    return ChainAnalysis(chain, opening.tolist(), steps, *found)


def _row(entries: Any) -> Matrix:
    return Matrix.wrap(np.array([entries]))


def _some(names: Sequence[Any]) -> list[Value]:
    more = len(names) - MOST_SHOWN
    return [*names[:MOST_SHOWN], *[f"and {more} more"] * (more > 0)]


def _forecast_steps(
    chain: MarkovChain, now: Array, steps: int, forecast: list[Entry]
) -> Iterator[Step]:
    p = chain.matrix.array
    for time in range(1, min(steps, MOST_SHOWN) + 1):
        before, now = now, now @ p
        target = int(now.argmax())
        ways = np.flatnonzero(before * p[:, target])
        terms = (Formula(r"$x \times $p", x=before[i], p=p[i, target]) for i in ways)
        total = Formula("$terms = $p", terms=abridged("+", terms, _MOST_TERMS), p=now[target])
        values = {"time": time, "before": time - 1, "state": chain.states[target], "sum": total}
        yield Step(
            "Take step $time",
            "Add up every way to arrive: the chance of being in a state, times the chance of "
            "moving on from it. For $state that is $sum. Multiplying by P does all states at once.",
            "x_{$time} = x_{$before} P = $x",
            values | {"x": _row(now)},
            state=(time, now.tolist()),
        )
    if steps > MOST_SHOWN:
        yield Step(
            "Jump to step $time",
            "Squaring P gives the chances two steps ahead, squaring that gives four, and so on. "
            "A few of these powers multiply together to cover any number of steps.",
            "x_{$time} = x_0 P^{$time} = $x",
            {"time": steps, "x": Matrix.wrap(np.array([forecast], object))},
            state=(steps, forecast),
        )


def _classes(chain: MarkovChain, periods: list[int]) -> Step:
    rows: list[list[Value]] = [
        [_some(chain.names(members)), "closed class" if members[1:] else "absorbing", period]
        for members, period in zip(chain.closed_classes[:MOST_SHOWN], periods, strict=False)
    ]
    if passing := chain.absorption.transient:
        rows.append([_some(chain.names(passing)), "transient", ""])
    text = (
        "A closed class is a group of states that all lead to one another and that the chain "
        "never leaves. One such state alone is absorbing. Any other state is transient: sooner or "
        "later it is left for good. Returns to a state come only at multiples of its period."
    )
    return Step("Sort the states", text, table=Table(["States", "Kind", "Period"], rows))


def _absorption(chain: MarkovChain) -> Step:
    transient, times, _ = chain.absorption
    return Step(
        "Find the time to absorption",
        "From a transient state, the mean wait t to reach a closed class is one step, plus the "
        "mean wait from wherever that step leads. Q is the part of P among the transient states "
        "($states). With R, the chances of stepping straight into each closed class, the chances "
        "of ending in each are $endings.",
        r"t = 1 + $q t \quad\Rightarrow\quad t = (I - Q)^{-1} 1 = $t",
        {
            "states": _some(chain.names(transient)),
            "q": chain.matrix[transient, transient],
            "t": _row(times).T,
            "endings": Formula("(I - Q)^{-1} R"),
        },
    )


def _long_run(chain: MarkovChain, long_run: list[Entry]) -> Step:
    text = (
        "A stationary distribution π is one that a step leaves unchanged: as much flows into each "
        "state as flows out. "
    )
    if chain.stationary():
        text += "With one closed class there is only one, and it gives the long-run share of time."
    else:
        text += (
            "Each of the $count closed classes has its own, so the long run depends on the start. "
            "Weight each by the chance of ending in its class."
        )
    return Step(
        "Find the long run",
        text,
        r"\pi P = \pi, \quad \sum_i \pi_i = 1 \quad\Rightarrow\quad \pi = $pi",
        {"pi": _row(long_run), "count": len(chain.closed_classes)},
        state=("long run", long_run),
    )
