"""From a formula's terms to the columns of X: arithmetic, dummy variables and their products."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, product

import numpy as np

from mathcore.algebra.exact import rational_values
from mathcore.algebra.expressions import evaluate
from mathcore.errors import InputError, counted, quoted, suggestion
from mathcore.grammar.tree import Expression, Name, Number, Operation
from mathcore.linalg.entries import Array
from mathcore.numerics.floats import as_float
from mathcore.regression.design import INTERCEPT, Design, Values
from mathcore.regression.empty_cells import Cell, Column, Part, described, occurs, prune
from mathcore.regression.formula import (
    MAX_COEFFICIENTS,
    MAX_DEGREE,
    Factor,
    Model,
    Term,
    columns_of,
)
from mathcore.regression.frames import Rows
from mathcore.wording import named
from mathcore.worked import Notice, Step, Table

MAX_CELLS = 60_000_000
_MOST_EXACT_BITS = 2000
_MOST_LEVELS_SHOWN = 12
_MOST_EMPTY_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Coding:
    """Each column of X is a product of parts. A factor's first level is its baseline."""

    model: Model
    levels: Mapping[Factor, Sequence[str]]
    columns: Sequence[Column]
    empty: Sequence[Cell] = ()  # combinations of an interaction's categories that have no rows
    dropped: Sequence[Column] = ()  # the columns that are left out for that reason

    @classmethod
    def of(cls, model: Model, rows: Rows) -> "Coding":
        levels = {f: _levels(f, rows, model.field) for f in model.factors if f.categorical}
        blocks = list(_blocks(model.terms, levels))
        count = sum(math.prod(map(len, block)) for block in blocks)
        if count > MAX_COEFFICIENTS:
            cause = f"This needs {count:,} coefficients, and the limit is {MAX_COEFFICIENTS}"
            raise InputError(model.field, f"{cause}. Use fewer terms or fewer categories.")
        if count * len(rows) > MAX_CELLS:
            cause = f"X would be {len(rows):,} × {count}, and the limit is {MAX_CELLS:,} entries"
            raise InputError(model.field, f"{cause}. Use fewer terms, or filter the rows.")
        columns = [parts for block in blocks for parts in product(*block)]
        empty, dropped = prune(model.terms, columns, levels, rows)
        return cls(model, levels, [each for each in columns if each not in dropped], empty, dropped)

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(map(_name, self.columns))

    def notices(self) -> Iterator[Notice]:
        if self.dropped:
            cells = "; or where ".join(map(described, self.empty[:_MOST_EMPTY_SHOWN]))
            more = len(self.empty) - _MOST_EMPTY_SHOWN
            cells += f"; or in {counted(more, 'more combination')}" * (more > 0)
            terms = named(list(map(_name, self.dropped)))
            yield Notice(
                f"There is no row where {cells}. So {terms} cannot be estimated, and the model is "
                f"fitted without {'them' if self.dropped[1:] else 'it'}."
            )

    def predictors(self, rows: Rows, field: str) -> tuple[Values, ...]:
        for cell in self.empty:
            if occurs(cell, rows):
                cause = f"The data have no row where {described(cell)}"
                raise InputError(
                    field, f"{cause}, so a model with that interaction cannot predict one."
                )
        parts = dict.fromkeys(part for parts in self.columns for part in parts)
        values = {part: _values(part, rows, field) for part in parts}
        return tuple(
            reduce(operator.mul, map(values.__getitem__, parts))
            if parts
            else Values.ones(len(rows))
            for parts in self.columns
        )

    def design(self, rows: Rows) -> Design:
        model, field = self.model, self.model.field
        response = _values(Part(model.response), rows, field)
        columns = self.predictors(rows, field)
        name = model.response.name
        return Design(self.terms, columns, response, model.intercept, name, (field, field))

    def steps(self) -> Iterator[Step]:
        """The dummy coding of each categorical predictor."""
        used = {part for parts in self.columns for part in parts}
        for factor, levels in self.levels.items():
            dummies = [level for level in levels if Part(factor, level) in used]
            text = "X holds only numbers, so a category becomes a column of 1s and 0s. "
            if len(dummies) < len(levels):
                text += (
                    "$base is the baseline: it has no column, and the others are set against it."
                )
            else:
                text += "No other term stands for a baseline here, so every category has a column."
            text += " The table shows the first of $count." * (len(levels) > _MOST_LEVELS_SHOWN)
            shown = levels[:_MOST_LEVELS_SHOWN]
            dummies = [level for level in dummies if level in shown]
            table = Table(
                [factor.name, *(Part(factor, level).name for level in dummies)],
                [[level, *(int(level == dummy) for dummy in dummies)] for level in shown],
            )
            values = {"name": quoted(factor.name), "base": quoted(levels[0]), "count": len(levels)}
            yield Step("Dummy coding of $name", text, values=values, table=table)


def _name(column: Column) -> str:
    return ":".join(part.name for part in column) or INTERCEPT


def _levels(factor: Factor, rows: Rows, field: str) -> list[str]:
    levels, name = rows.levels(factor.name), quoted(factor.name)
    if len(levels) > MAX_COEFFICIENTS:
        cause = f"{name} has {len(levels):,} categories, and the limit is {MAX_COEFFICIENTS}"
        raise InputError(field, f"{cause}. Leave it out, or filter the rows.")
    if len(levels) == 1:
        cause = f"{name} is {quoted(levels[0])} in every row used, so there is nothing to compare"
        raise InputError(field, f"{cause}. Leave it out.")
    if factor.reference and factor.reference not in levels:
        mend = suggestion(factor.reference, levels)
        raise InputError(field, f"{name} is never {quoted(factor.reference)}. {mend}")
    return sorted(levels, key=lambda level: level != factor.reference)


def _blocks(
    terms: Sequence[Term], levels: Mapping[Factor, Sequence[str]]
) -> Iterator[list[list[Part]]]:
    """Lists of parts whose products span each term, with nothing that earlier terms span.

    A term spans one piece for each subset of its categorical factors, coded without baselines. Two
    new pieces that differ by one factor merge into one in which that factor keeps its baseline.
    """
    spanned: set[frozenset[Factor]] = set()
    for term in terms:
        coded = [factor for factor in term if factor.categorical]
        numeric = frozenset(term) - set(coded)
        subsets = [each for size in range(len(coded) + 1) for each in combinations(coded, size)]
        pieces = [dict.fromkeys(each, 1) for each in subsets if numeric.union(each) not in spanned]
        spanned.update(map(numeric.union, subsets))
        while pair := _mergeable(pieces):
            short, long = pair
            long.update(dict.fromkeys(long.keys() - short.keys(), 0))
            pieces.remove(short)
        for skipped in pieces:
            yield [
                [Part(f, level) for level in levels[f][skipped[f] :]] if f in skipped else [Part(f)]
                for f in term
                if f in skipped or f in numeric
            ]


def _mergeable(pieces: list[dict[Factor, int]]) -> tuple[dict[Factor, int], ...]:
    for short, long in combinations(pieces, 2):
        extra = [long[factor] for factor in long.keys() - short.keys()]
        if extra == [1] and short.items() <= long.items():
            return short, long
    return ()


def _values(part: Part, rows: Rows, field: str) -> Values:
    factor = part.factor
    if part.level is not None:
        codes, labels = rows.categories[factor.name]
        return Values.of((codes == labels.index(part.level)).astype(int))
    columns = {name: Values.of(rows.numbers[name]) for name in columns_of([factor])}
    if isinstance(factor.expression, Name):
        return columns[factor.name]
    floats = evaluate(factor.expression, {name: c.floats for name, c in columns.items()}, field)
    if (bad := np.flatnonzero(~np.isfinite(floats))).size:
        cells = ", ".join(f"{name} is {c.floats[bad[0]]:.6g}" for name, c in columns.items())
        others = f" and {len(bad) - 1:,} more" * (len(bad) > 1)
        cause = f"{quoted(factor.name)} has no finite value in row {rows.places[bad[0]]}"
        raise InputError(field, f"{cause} ({cells}){others}. Leave such rows out, or change it.")
    fractions = _exactly(factor.expression, columns)
    if long := _multiplied(factor.expression, columns, field):
        return replace(long, fractions=fractions)
    return Values(floats if fractions is None else fractions.astype(float), fractions)


def _multiplied(node: Expression, columns: Mapping[str, Values], field: str) -> Values | None:
    """A product or a whole power, with the digits that a float would drop. Otherwise None."""

    def operand(each: Expression) -> Values:
        if long := _multiplied(each, columns, field):
            return long
        if (fractions := _exactly(each, columns)) is None:
            floats = evaluate(each, {name: c.floats for name, c in columns.items()}, field)
        else:
            floats = np.array(list(map(as_float, fractions)))
        return Values(np.broadcast_to(floats, next(iter(columns.values())).floats.shape))

    match node:
        case Operation("^", (base, Number(power))) if power in range(2, MAX_DEGREE + 1):
            return operand(base) ** int(power)
        case Operation("*", (left, right)):
            return operand(left) * operand(right)
    return None


def _exactly(node: Expression, columns: Mapping[str, Values]) -> Array | None:
    """The value in fractions, unless it is irrational or they would grow long."""
    known = {name: c.fractions.tolist() for name, c in columns.items() if c.fractions is not None}
    rows = max(map(len, known.values()), default=1)
    values = rational_values(node, known, rows, _MOST_EXACT_BITS)
    return None if values is None else np.array(values, dtype=object)
