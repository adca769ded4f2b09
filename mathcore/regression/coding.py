"""From a formula's terms to the columns of X: arithmetic, dummy variables and their products."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mathcore.algebra.exact import apply_exactly, bit_length
from mathcore.algebra.expressions import ufunc_of
from mathcore.errors import InputError, counted, quoted, suggestion
from mathcore.grammar.tree import Expression, Name, Number, Operation, head_of
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.regression.design import INTERCEPT, MAX_EXACT_ROWS, Design, Values
from mathcore.regression.formula import (
    MAX_COEFFICIENTS,
    MAX_DEGREE,
    Factor,
    Model,
    Term,
    columns_of,
)
from mathcore.regression.model_frame import ModelFrame
from mathcore.wording import named
from mathcore.worked import Calculation, Notice, Step, Table

MAX_CELLS = 60_000_000
_MOST_EXACT_BITS = 2000
_MOST_LEVELS_SHOWN = 12
_MOST_EMPTY_SHOWN = 5


class Part(NamedTuple):
    """A factor's numbers, or with a `level`, the dummy that is 1 in that category."""

    factor: Factor
    level: str | None = None

    @property
    def name(self) -> str:
        return self.factor.name + ("" if self.level is None else f"[{self.level}]")


Column: TypeAlias = tuple[Part, ...]  # of X: the product of its parts
Cell: TypeAlias = tuple[Part, ...]  # a category of each factor of an interaction
Levels: TypeAlias = Mapping[Factor, Sequence[str]]


@dataclass(frozen=True, eq=False)
class Coding:
    """Each column of X is a product of parts. A factor's first level is its baseline."""

    model: Model
    levels: Levels
    columns: Sequence[Column]
    empty: Sequence[Cell]  # those that have no rows

    @classmethod
    def of(cls, model: Model, rows: ModelFrame) -> Calculation["Coding"]:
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
        empty, dropped = _prune(model.terms, columns, levels, rows)
        if dropped:
            cells = "; or where ".join(map(_described, empty[:_MOST_EMPTY_SHOWN]))
            more = len(empty) - _MOST_EMPTY_SHOWN
            cells += f"; or in {counted(more, 'more combination')}" * (more > 0)
            yield Notice(
                f"There is no row where {cells}. So {named([*map(_name, dropped)])} cannot be "
                f"estimated, and the model is fitted without {'them' if dropped[1:] else 'it'}."
            )
        return cls(model, levels, [each for each in columns if each not in dropped], empty)

    def predictors(self, rows: ModelFrame, field: str) -> tuple[Values, ...]:
        parts = dict.fromkeys(part for parts in self.columns for part in parts)
        values, ones = {part: _values(part, rows, field) for part in parts}, Values.ones(len(rows))
        factors = ([values[part] for part in parts] or [ones] for parts in self.columns)
        return tuple(reduce(operator.mul, each) for each in factors)

    def rows(self, cases: ModelFrame) -> Array:
        """New cases as rows of X, without the intercept's 1."""
        for cell in self.empty:
            if np.all([_values(part, cases, "new").floats for part in cell], axis=0).any():
                cause = f"The data have no row where {_described(cell)}, so a model"
                raise InputError("new", f"{cause} with that interaction cannot predict one.")
        columns = [each.best for each in self.predictors(cases, "new")]
        return np.array(columns).T[:, int(self.model.intercept) :]

    def _coded(self, used: ModelFrame, columns: Mapping[str, Any]) -> Array:
        cases, count = used.new_cases(columns)
        kind = object if count == 1 else float  # `predict` works one case in fractions
        rows = np.full((count, len(self.columns) - self.model.intercept), np.nan, kind)
        if len(cases):
            rows[cases.places] = self.rows(cases)
        return rows

    def design(self, rows: ModelFrame) -> Design:
        model, field, terms = self.model, self.model.field, tuple(map(_name, self.columns))
        y, columns = _values(Part(model.response), rows, field), self.predictors(rows, field)
        design = Design(terms, columns, y, model.intercept, model.response.name, (field, field))
        inputs = tuple(columns_of(model.factors))
        return replace(design, inputs=inputs, coded=partial(self._coded, rows))

    def steps(self) -> Iterator[Step]:
        """The dummy coding of each categorical predictor."""
        used = {part for parts in self.columns for part in parts}
        for factor, levels in self.levels.items():
            dummies = [level for level in levels if Part(factor, level) in used]
            text = "X holds only numbers, so a category becomes a column of 1s and 0s. " + (
                "$base is the baseline: it has no column, and the others are set against it."
                if len(dummies) < len(levels)
                else "No other term stands for a baseline here, so every category has a column."
            )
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


def _described(cell: Cell) -> str:
    return " and ".join(f"{factor.name} is {quoted(str(level))}" for factor, level in cell)


def _levels(factor: Factor, rows: ModelFrame, field: str) -> list[str]:
    levels, name = rows.categories[factor.name].labels, quoted(factor.name)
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


def _blocks(terms: Sequence[Term], levels: Levels) -> Iterator[list[list[Part]]]:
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


def _prune(
    terms: Sequence[Term], columns: Sequence[Column], levels: Levels, rows: ModelFrame
) -> tuple[list[Cell], list[Column]]:
    """The empty cells, and the columns that they leave undetermined: those that R shows as NA."""
    empty: list[Cell] = []
    dropped: set[Column] = set()
    for term in terms:
        if len(factors := [factor for factor in term if factor.categorical]) < 2:
            continue
        codes, labels = zip(*(rows.categories[factor.name] for factor in factors), strict=True)
        occurs = np.zeros(list(map(len, labels)), bool)
        occurs[codes] = True
        filled: list[Cell] = []
        for chosen in product(*(levels[factor] for factor in factors)):
            cell = tuple(map(Part, factors, chosen))
            if occurs[tuple(map(tuple.index, labels, chosen))]:
                filled.append(cell)
            elif not any(set(each) <= set(cell) for each in empty):
                empty.append(cell)
        if not occurs.all():
            numeric = set(term) - set(factors)
            within = [c for c in columns if numeric <= {part.factor for part in c} <= set(term)]
            # R takes the first factor's categories fastest, and drops what earlier columns span.
            within.sort(key=lambda c: (len(c), [levels[f].index(x) for f, x in c[::-1] if x]))
            dropped.update(_spanned([each for each in within if each not in dropped], filled))
    return empty, [column for column in columns if column in dropped]


def _spanned(columns: Sequence[Column], cells: Sequence[Cell]) -> list[Column]:
    """The products of dummies that, over these cells, add nothing to the columns before them."""
    basis, spanned = np.zeros((0, len(cells))), []
    sets = list(map(set, cells))
    for column in columns:
        dummies = {part for part in column if part.level is not None}
        rest = np.array([dummies <= cell for cell in sets], dtype=float)
        for _ in range(2):  # twice, to stay orthogonal
            rest -= basis.T @ (basis @ rest)
        if (length := np.linalg.norm(rest)) > 1e-8:
            basis = np.vstack([basis, rest / length])
        elif len(dummies) > 1:
            spanned.append(column)
    return spanned


def _values(part: Part, rows: ModelFrame, field: str) -> Values:
    factor = part.factor
    if part.level is not None:
        codes, labels = rows.categories[factor.name]
        return Values.of((codes == labels.index(part.level)).astype(int))
    columns = {name: Values.of(rows.amounts(name)) for name in columns_of([factor])}
    values = _computed(factor.expression, columns, len(rows), field)
    if (bad := np.flatnonzero(~np.isfinite(values.floats))).size:
        cells = ", ".join(f"{name} is {c.floats[bad[0]]:.6g}" for name, c in columns.items())
        others = f" and {len(bad) - 1:,} more" * (len(bad) > 1)
        cause = f"{quoted(factor.name)} has no finite value in row {rows.numbers[bad[0]]}"
        raise InputError(field, f"{cause} ({cells}){others}. Leave such rows out, or change it.")
    return values


def _computed(node: Expression, columns: Mapping[str, Values], n: int, field: str) -> Values:
    """A product or a whole power keeps the digits that a float would drop."""
    if isinstance(node, Name):
        return columns[node.text]
    if isinstance(node, Number):
        exact = np.full(n, node.value) if n <= MAX_EXACT_ROWS else None
        return Values(np.full(n, as_float(node.value)), exact)
    function = ufunc_of(node, field)
    operands = [_computed(each, columns, n, field) for each in node.operands]
    exact = _exactly(head_of(node), operands)
    first, *others = (replace(each, fractions=None) for each in operands)
    match node:
        case Operation("^", (_, Number(power))) if power in range(2, MAX_DEGREE + 1):
            return replace(first ** int(power), fractions=exact)
        case Operation("*"):
            return replace(first * others[0], fractions=exact)
    if exact is not None:
        return Values(np.array(list(map(as_float, exact))), exact)
    with np.errstate(all="ignore"):
        return Values(function(*(each.floats for each in operands)))


def _exactly(head: str, operands: Sequence[Values]) -> Array | None:
    """One operation in fractions, unless it is irrational or they would grow long."""
    if any(each.fractions is None for each in operands):
        return None
    rows = zip(*(each.best for each in operands), strict=True)
    found = [apply_exactly(head, row, _MOST_EXACT_BITS) for row in rows]
    is_short = all(x is not None and bit_length(x) <= _MOST_EXACT_BITS for x in found)
    return np.array(found) if is_short else None
