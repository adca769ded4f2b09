"""A simplex tableau. Each row is whole numbers over one denominator, which is exact and quick."""

import math
from collections.abc import Sequence
from fractions import Fraction

from mathcore.algebra.expressions import typeset
from mathcore.algebra.sums import signed_sum
from mathcore.grammar.questions import MIRRORED
from mathcore.grammar.tree import Name
from mathcore.linalg.entries import over_common_denominator
from mathcore.optimise.programme import Programme
from mathcore.worked import Formula, Table, Value

_VALUE, _BELOW = -2, -1  # where a row keeps its right-hand side and its denominator
_MOST_CELLS = 400


def _row(entries: Sequence[Fraction]) -> list[int]:
    numerators, denominator = over_common_denominator(entries)
    return [*numerators, denominator]


class Tableau:
    """Columns: the variables (two for a free one), the slacks, then the artificial variables.

    The last row is the objective, which is always maximised.
    """

    def __init__(self, programme: Programme) -> None:
        self.programme = programme
        self.parts = [
            (index, sign)
            for index, name in enumerate(programme.variables)
            for sign in ((1, -1) if name in programme.free else (1,))
        ]
        constraints = programme.constraints
        self.flips = [
            -1 if each.bound < 0 or (not each.bound and each.relation == ">=") else 1
            for each in constraints
        ]
        relations = [
            each.relation if flip > 0 else MIRRORED[each.relation]
            for each, flip in zip(constraints, self.flips, strict=True)
        ]
        slacks = [(i, 1 if r == "<=" else -1) for i, r in enumerate(relations) if r != "="]
        artificials = [(i, 1) for i, relation in enumerate(relations) if relation != "<="]
        self.real = len(self.parts) + len(slacks)
        self.width = self.in_play = self.real + len(artificials)
        self.basis = [0] * len(constraints)
        self.rows = []
        for each, flip in zip(constraints, self.flips, strict=True):
            *row, bound, below = _row([*each.coefficients, each.bound])
            row = [row[i] * sign * flip for i, sign in self.parts]
            self.rows.append([*row, *[0] * (self.width - len(row)), bound * flip, below])
        for column, (i, sign) in enumerate(slacks + artificials, len(self.parts)):
            self.rows[i][column], self.basis[i] = sign * self.rows[i][_BELOW], column
        self.units = list(self.basis)  # these columns come to hold the inverse of the basis
        self.rows.append([0] * (self.width + 1) + [1])
        self.symbols = self._symbols([i for i, _ in slacks], [i for i, _ in artificials])
        self.work = 0.0

    def _symbols(self, slacks: list[int], artificials: list[int]) -> list[Formula]:
        names, free = self.programme.variables, self.programme.free
        symbols = []
        for index, sign in self.parts:
            x, part = typeset(Name(names[index])), "{$x}^{+}" if sign > 0 else "{$x}^{-}"
            symbols.append(Formula(part, x=x) if names[index] in free else x)
        taken = {name.rstrip("0123456789_") for name in names}
        for rows, letter, greek in ((slacks, "s", r"\sigma"), (artificials, "a", r"\alpha")):
            latex = (greek if letter in taken else letter) + "_{$row}"
            symbols += [Formula(latex, row=row + 1) for row in rows]
        return symbols

    def entry(self, row: int, column: int = _VALUE) -> Fraction:
        return Fraction(self.rows[row][column], self.rows[row][_BELOW])

    def aim(self, gains: Sequence[Fraction], constant: Fraction) -> None:
        """Set the objective, and write it without the basic variables."""
        padding = [Fraction(0)] * (self.width - len(gains))
        self.rows[-1] = _row([*(-gain for gain in gains), *padding, constant])
        for row, column in enumerate(self.basis):
            self._clear(-1, self.rows[row], column)

    def _clear(self, index: int, pivot_row: list[int], column: int) -> None:
        row, pivot = self.rows[index], pivot_row[column]
        if times := row[column]:
            new = [a * pivot - times * b for a, b in zip(row, pivot_row, strict=True)]
            new[_BELOW] = row[_BELOW] * pivot
            common = math.gcd(*new)
            self.rows[index] = [entry // common for entry in new] if common > 1 else new
            size = max(new[_BELOW], abs(times * pivot)).bit_length()
            self.work += len(new) * (1 + size / 150 + (size / 700) ** 2)

    def pivot(self, row: int, column: int) -> None:
        if self.rows[row][column] < 0:
            self.rows[row] = [-entry for entry in self.rows[row]]
        self.rows[row][_BELOW] = self.rows[row][column]
        for other in range(len(self.rows)):
            if other != row:
                self._clear(other, self.rows[row], column)
        self.basis[row] = column

    def entering(self, first: bool) -> int | None:
        """The column that improves the objective fastest, or the `first` that improves it."""
        costs = self.rows[-1]
        improving = [column for column in range(self.real) if costs[column] < 0]
        return min(improving, key=None if first else costs.__getitem__, default=None)

    def steepest(self) -> int:
        """The column that gains most for the distance moved. Floats do, since any gain is valid."""
        improving = [column for column in range(self.real) if self.rows[-1][column] < 0]

        def gain(column: int) -> float:
            try:
                *edge, cost = (row[column] / row[_BELOW] for row in self.rows)
            except OverflowError:
                return 0
            return -cost / math.hypot(1, *edge)

        return max(improving, key=gain)

    def ratios(self, column: int) -> dict[int, Fraction]:
        """How far each row that limits this column's variable lets it rise."""
        rows = enumerate(self.rows[:-1])
        return {i: Fraction(row[_VALUE], row[column]) for i, row in rows if row[column] > 0}

    def _combined(self, amounts: dict[int, Fraction]) -> list[Fraction]:
        values = [Fraction(0)] * len(self.programme.variables)
        for column, amount in amounts.items():
            if column < len(self.parts):
                index, sign = self.parts[column]
                values[index] += amount if sign > 0 else -amount
        return values

    def point(self) -> list[Fraction]:
        return self._combined({basic: self.entry(i) for i, basic in enumerate(self.basis)})

    def edge(self, column: int) -> list[Fraction]:
        """How the point moves for each unit of this column's variable."""
        falls = {basic: -self.entry(i, column) for i, basic in enumerate(self.basis)}
        return self._combined(falls | {column: Fraction(1)})

    def is_free(self, column: int) -> bool:
        names = self.programme.variables
        return column < len(self.parts) and names[self.parts[column][0]] in self.programme.free

    def equations(self) -> Formula:
        if len(self.rows) * self.width > _MOST_CELLS:
            return Formula("")
        rows = [[self.entry(i, j) for j in range(self.width + 1)] for i in range(len(self.basis))]
        sides = (Formula("$a = $b", a=signed_sum(a, self.symbols), b=b) for *a, b in rows)
        return Formula.join(r"\qquad", sides)

    def table(self, goal: Value, pivot: tuple[int, int] | None = None) -> Table | None:
        """With the ratios of the entering column, and the pivot in brackets. None if too large."""
        if len(self.rows) * self.in_play > _MOST_CELLS:
            return None
        heads: list[Value] = ["Basic", *self.symbols[: self.in_play], "Value"]
        names = [*(self.symbols[basic] for basic in self.basis), goal]
        rows: list[list[Value]] = [
            [name, *(self.entry(i, j) for j in (*range(self.in_play), _VALUE))]
            for i, name in enumerate(names)
        ]
        if pivot:
            row, column = pivot
            ratios = self.ratios(column)
            heads.append("Ratio")
            rows = [[*cells, ratios.get(i, "")] for i, cells in enumerate(rows)]
            rows[row][column + 1] = Formula(r"\left[$pivot\right]", pivot=self.entry(row, column))
        return Table(heads, rows[:-1], rows[-1])
