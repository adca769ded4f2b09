"""A finite Markov chain. Small typed ones are held as fractions, and the rest as floats."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csgraph, csr_array

from mathcore.distributions.inputs import check_sampling
from mathcore.errors import InputError, quoted
from mathcore.linalg import Matrix
from mathcore.linalg.budget import bit_length
from mathcore.linalg.entries import Entry
from mathcore.numerics.arrays import Array, Data, as_array, by_label, check_paired, is_missing
from mathcore.numerics.floats import SMALLEST_PLAIN, from_log
from mathcore.numerics.labelled_tables import square_by_label
from mathcore.params import Domain, Param
from mathcore.prediction import inputs
from mathcore.prediction.inputs import adds_to_one, check_shares, encode, find_label
from mathcore.wording import named
from mathcore.worked import Calculation, Notice, Step, Table, short_repr, with_working

MAX_STATES = 300
MOST_SHOWN = 12  # states in a step, and steps taken one by one
STEPS = Param("n", "n", "Steps ahead", Domain(0, 1e9, whole=True), 3, (0, 30))
WALK = Param("walk", "", "Steps to simulate", Domain(1, 1e6, whole=True), 1000)
_MOST_EXACT_STATES, _MOST_EXACT_BITS, _MOST_FORECAST_BITS = 12, 100, 1000
_MOST_LOGARITHM_WORK = 100**3 * 30  # a billion steps of 100 states

Start = Hashable | Sequence[Fraction | float] | Mapping[Any, Fraction | float]


class Absorption(NamedTuple):
    """For each transient state, the mean steps to reach a closed class, and the chance of each."""

    transient: list[int]
    steps: list[Entry]
    probabilities: list[list[Entry]]


@short_repr("states", "matrix")
class MarkovChain:
    """Row i of the matrix holds the chances of moving from state i to each state.

    A frame’s labels are matched by name. With no labels and no `states`, these are "1", "2"…

    >>> chain = MarkovChain([[0.9, 0.1], [0.5, 0.5]], ["dry", "wet"])
    >>> chain.stationary()
    [Fraction(5, 6), Fraction(1, 6)]
    >>> chain.forecast("wet", 2)
    [Fraction(7, 10), Fraction(3, 10)]
    """

    def __init__(self, matrix: Data, states: Iterable[Hashable] | None = None) -> None:
        matrix, names = square_by_label(matrix, "p", states)
        given = Matrix(matrix, "p")
        size, columns = given.shape
        if size != columns or given.array.dtype == complex:
            need = "A transition matrix is real, with a row and a column for each state"
            raise InputError("p", f"{need}, but this one is {size} × {columns}.")
        check_size(size, "p")
        self.states = inputs.distinct_names(names or None, size, "states")
        rows = given.array.tolist()
        self.chances = np.asarray(given)
        for number, (state, row) in enumerate(zip(self.states, rows, strict=True), 1):
            subject = f"Row {number}" + f" ({quoted(str(state))})" * bool(names)
            if not adds_to_one(row) and all(map(adds_to_one, self.chances.T.tolist())):
                check_shares(row, "p", subject, "The columns do sum to 1, so transpose the matrix.")
            check_shares(row, "p", subject)
        is_short = given.is_exact and size <= _MOST_EXACT_STATES
        is_short = is_short and bit_length(given) <= _MOST_EXACT_BITS
        self.matrix = given if is_short and {*map(sum, rows)} == {1} else given.to_floats()

    @staticmethod
    @with_working
    def from_counts(
        counts: Data, states: Iterable[Hashable] | None = None, final: int = -1
    ) -> Calculation["MarkovChain"]:
        """Each row of moves over its total. A state never left, like `final`, keeps the chain."""
        counts, states = square_by_label(counts, "counts", states)
        moves = as_array(counts, "counts", 2, largest=1e300)
        if moves.shape[0] != moves.shape[1] or (moves < 0).any():
            raise InputError("counts", "Counts make a square table, and none is negative.")
        if moves.sum() < 2**53 and not (moves % 1).any():
            moves = moves.astype(int)
        totals = moves.sum(axis=1)
        table = moves + np.diag(totals == 0)
        if len(table) <= _MOST_EXACT_STATES:
            table = np.frompyfunc(Fraction, 1, 1)(table)
        chain = MarkovChain(table / table.sum(axis=1, keepdims=True), states)
        if stuck := [str(chain.states[at]) for at in np.flatnonzero(totals == 0) if at != final]:
            unseen = f"No move out of {named(stuck, 'or')} was seen"
            yield Notice(f"{unseen}, so the chain stays once it is there.")
        shown = np.sort(np.argsort(-totals, kind="stable")[:MOST_SHOWN])
        cells = np.column_stack([moves[:, shown], totals]).tolist()
        rows = [[chain.states[at], *cells[at]] for at in shown]
        yield Step(
            "Count the moves",
            "Each visit and the one after it make a move. There are $moves, counted here from the "
            "row’s state to the column’s. A count over its row’s total estimates that move’s "
            "chance." + " The table has only the busiest states." * (len(cells) > MOST_SHOWN),
            r"p_{ij} = \frac{\text{moves from } i \text{ to } j}{\text{moves from } i}",
            {"moves": sum(totals.tolist())},
            Table(["From", *chain.names(shown), "All moves"], rows),
        )
        return chain

    @staticmethod
    @with_working
    def from_visits(
        visits: Data, sessions: Data | None = None, times: Data | None = None, endings: bool = False
    ) -> Calculation["MarkovChain"]:
        """From columns of a log. Moves are counted within a session, by `times` or else by row.

        A missing state breaks its session. With `endings`, a session's last move is to "(left)".
        """
        check_paired(visits=visits, sessions=sessions, times=times)
        codes, states = encode(visits, "visits", allow_missing=True)
        check_size(size := len(states) + endings, "state")
        within = np.zeros_like(codes) if sessions is None else encode(sessions, "sessions").codes
        clock = np.zeros_like(codes) if times is None else _checked_times(times)
        for field, column in (("sessions", within), ("times", clock)):
            if column.shape != codes.shape:
                raise InputError(field, f"Give one {field[:-1]} for each visit.")
        order, end = np.lexsort([clock, within]), len(states) if endings else -1
        codes, is_last = codes[order], np.diff(within[order], append=-1) != 0
        following = np.where(is_last, end, np.roll(codes, -1))
        if not len(moves := (codes * size + following)[(codes >= 0) & (following >= 0)]):
            raise InputError("state", "There are no moves: no session has two visits in a row.")
        left = "(left)"
        while left in states:
            left = f"({left})"
        counts = np.bincount(moves, minlength=size * size).reshape(size, size)
        return (yield from MarkovChain.from_counts.worked(counts, [*states, left][:size], end))

    def names(self, places: Iterable[int]) -> list[Any]:
        return [self.states[place] for place in places]

    def opening(self, start: Start) -> Array:
        """The distribution that a state's name, or a probability for each state, stands for."""
        size = len(self.states)
        is_name = isinstance(start, str) or (isinstance(start, tuple) and start in self.states)
        if isinstance(start, Iterable) and not is_name:
            ordered = by_label(start, "start", self.states)
            shares = as_array(ordered, "start", least=0, exact=True).tolist()
            if len(shares) != size:
                raise InputError("start", f"Give a state’s name, or {size} probabilities.")
            check_shares(shares, "start", "The starting distribution")
        else:
            place = find_label(start, self.states, "start", "state")
            shares = [int(each == place) for each in range(size)]
        return Matrix([shares], "start", exact=self.matrix.is_exact).array.ravel()

    def forecast(self, start: Start, steps: int) -> list[Entry]:
        """The chance of each state after so many steps."""
        steps, now = int(STEPS.check(steps)), self.opening(start)
        if self.matrix.is_exact and steps * bit_length(self.matrix) <= _MOST_FORECAST_BITS:
            for _ in range(steps):
                now = now @ self.matrix.array
            return list(now.tolist())
        now = now.astype(float)
        ahead: list[float] = _by_squaring(now, self.chances, steps).tolist()
        if self._may_underflow(ahead, steps) and _affords_logarithms(len(ahead), steps):
            with np.errstate(divide="ignore", invalid="ignore"):
                logs = _by_squaring(np.log(now), np.log(self.chances), steps, logs=True)
            pairs = zip(ahead, logs.tolist(), strict=True)
            return [plain if plain >= SMALLEST_PLAIN else from_log(log) for plain, log in pairs]
        return ahead

    def rounds_to_zero(self, forecast: Sequence[Entry], steps: int) -> bool:
        """Whether a 0 in this forecast may be a chance that was too costly to keep."""
        is_costly = not _affords_logarithms(len(forecast), steps)
        return is_costly and self._may_underflow(forecast, steps)

    def _may_underflow(self, forecast: Sequence[Entry], steps: int) -> bool:
        rarest = float(self.chances[self.chances > 0].min())
        return bool(min(forecast) < SMALLEST_PLAIN and rarest**steps < SMALLEST_PLAIN**0.5)

    def likeliest_next(self, state: Hashable) -> list[Any]:
        """The states most likely to come next: one, unless they tie."""
        row = self.matrix.array[find_label(state, self.states, "state", "state")]
        return self.names(np.flatnonzero(row == row.max()))

    @cached_property
    def closed_classes(self) -> list[list[int]]:
        """The groups of states that all reach one another, and that the chain never leaves."""
        reach = (self.chances > 0) | np.eye(len(self.states), dtype=bool)
        for _ in range(len(reach).bit_length()):
            reach = reach.astype(np.float32) @ reach > 0
        recurrent = (reach == (reach & reach.T)).all(axis=1)
        firsts = sorted(set(reach[recurrent].argmax(axis=1).tolist()))
        return [np.flatnonzero(reach[first]).tolist() for first in firsts]

    def period(self, members: Sequence[int]) -> int:
        """The number that divides the length of every round trip in a closed class."""
        links = self.chances[np.ix_(members, members)] > 0
        depth = csgraph.shortest_path(csr_array(links), unweighted=True, indices=0).astype(int)
        sources, targets = np.nonzero(links)
        return int(np.gcd.reduce(depth[sources] + 1 - depth[targets]))

    @cached_property
    def equilibria(self) -> list[list[Entry]]:
        """The stationary distribution of each closed class."""
        found = np.zeros((len(self.closed_classes), len(self.states)), self.matrix.array.dtype)
        for row, members in zip(found, self.closed_classes, strict=True):
            row[members] = _in_range(_balance, self.matrix.array[members][:, members])
        return list(found.tolist())

    def stationary(self) -> list[Entry] | None:
        """The distribution that a step leaves unchanged; None if there are many."""
        return self.equilibria[0] if len(self.equilibria) == 1 else None

    @cached_property
    def absorption(self) -> Absorption:
        closed = {state for members in self.closed_classes for state in members}
        transient = [state for state in range(len(self.states)) if state not in closed]
        rows = self.matrix.array[transient]
        exits = [rows[:, members].sum(axis=1) for members in self.closed_classes]
        table = np.column_stack([rows[:, transient], *exits, np.ones(len(rows), rows.dtype)])
        solved = _in_range(_escape, table)
        return Absorption(transient, solved[:, -1].tolist(), solved[:, :-1].tolist())

    def long_run(self, start: Start) -> list[Entry]:
        """The expected share of all time that is spent in each state."""
        if only := self.stationary():
            return only
        now, (transient, _, endings) = self.opening(start), self.absorption
        weights = np.array([now[members].sum() for members in self.closed_classes])
        if transient:
            weights = weights + now[transient] @ np.array(endings)
        return list((weights @ np.array(self.equilibria)).tolist())

    def simulate(self, start: Start, steps: int, seed: int | None = None) -> Array:
        """The places in `states` that one random walk passes, from its start."""
        check_sampling(0, seed)
        table = np.vstack([self.chances, self.opening(start).astype(float)]).cumsum(axis=1)
        bounds = (table / table[:, -1:]).tolist()
        draws = np.random.default_rng(seed).random(int(WALK.check(steps)) + 1).tolist()
        state = -1
        return np.array([state := bisect_right(bounds[state], draw) for draw in draws])


def check_size(states: int, field: str) -> None:
    if states > MAX_STATES:
        cause = f"A chain can have up to {MAX_STATES} states, and here are {states:,}."
        raise InputError(field, f"{cause} Group them, or filter the rare ones out.")


def _checked_times(times: Any) -> Array:
    """Text would sort by its letters, which puts 10:00 before 9:00."""
    given = np.asarray(times)
    cells = given.tolist() if given.dtype.kind in "OU" else ()
    if any(isinstance(x, str) or is_missing(x) for x in cells) or (given != given).any():
        raise InputError("times", "Give a number or a date for each visit, and no text.")
    return given


def _in_range(solver: Any, table: Array) -> Array:
    with np.errstate(all="ignore"):
        solved: Array = solver(table)
    if solved.dtype != object and not np.isfinite(solved).all():
        cause = "Some states are reached so rarely that the answer passes 1.8e308."
        raise InputError("p", f"{cause} Round the tiniest probabilities to 0.")
    return solved


def _balance(p: Array) -> Array:
    """Grassmann, Taksar and Heyman's state reduction. It never subtracts, so no digit cancels."""
    for last in range(len(p) - 1, 0, -1):
        p[:last, last] /= p[last, :last].sum()
        p[:last, :last] += p[:last, last, None] * p[last, :last]
    weights = np.full(len(p), Fraction(1), p.dtype)
    for state in range(1, len(p)):
        weights[state] = weights[:state] @ p[:state, state]
        if weights[state] > 1e100:
            weights[: state + 1] /= weights[state]
    return np.asarray(weights / weights.sum())


def _escape(table: Array) -> Array:
    """Turns [Q | R | 1] into (I − Q)⁻¹[R | 1], with each 1 − q found as a sum of the rest."""
    for state in range(size := len(table)):
        row = table[state, state + 1 :] / table[state, state + 1 : -1].sum()
        table[:, state + 1 :] += table[:, state, None] * row
        table[state, state + 1 :] = row
    return table[:, size:]


def _affords_logarithms(states: int, steps: int) -> bool:
    return states**3 * steps.bit_length() <= _MOST_LOGARITHM_WORK


def _by_squaring(now: Array, power: Array, steps: int, logs: bool = False) -> Array:
    for place in range(steps.bit_length()):
        if place and logs:
            power = np.array([_log_product(row, power) for row in power])
        elif place:
            power = power @ power
            power /= power.sum(axis=1, keepdims=True)  # or rounding would double each time
        if steps >> place & 1:
            now = _log_product(now, power) if logs else now @ power
    return now


def _log_product(row: Array, table: Array) -> Array:
    terms = row[:, None] + table
    tops = terms.max(axis=0)
    # The floor spares exp its slow path for results that underflow.
    return np.asarray(tops + np.log(np.exp(np.fmax(terms - tops, -700)).sum(axis=0)))
