"""Interactions in which some combination of categories has no rows, and so has no coefficient."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from mathcore.errors import quoted
from mathcore.regression.formula import Factor, Term
from mathcore.regression.frames import Rows

Cell: TypeAlias = tuple[tuple[Factor, str], ...]  # a category of each factor


class Part(NamedTuple):
    """A factor's numbers, or with a `level`, the dummy that is 1 in that category."""

    factor: Factor
    level: str | None = None

    @property
    def name(self) -> str:
        return self.factor.name + ("" if self.level is None else f"[{self.level}]")


Column: TypeAlias = tuple[Part, ...]  # of X: the product of its parts


def described(cell: Cell) -> str:
    return " and ".join(f"{factor.name} is {quoted(level)}" for factor, level in cell)


def occurs(cell: Cell, rows: Rows) -> bool:
    matches = [
        codes == labels.index(level)
        for factor, level in cell
        for codes, labels in [rows.categories[factor.name]]
    ]
    return bool(np.logical_and.reduce(matches).any())


def prune(
    terms: Sequence[Term],
    columns: Sequence[Column],
    levels: Mapping[Factor, Sequence[str]],
    rows: Rows,
) -> tuple[list[Cell], list[Column]]:
    """The empty cells, and the columns that they leave undetermined: those that R shows as NA."""
    empty: list[Cell] = []
    dropped: list[Column] = []
    for term in terms:
        factors = [factor for factor in term if factor.categorical]
        if len(factors) < 2:
            continue
        filled, lacking = _cells(factors, levels, rows)
        if not lacking:
            continue
        empty += [cell for cell in lacking if not any(set(each) <= set(cell) for each in empty)]
        numeric = set(term) - set(factors)
        within = [
            column
            for column in columns
            if numeric <= {part.factor for part in column} <= set(term) and column not in dropped
        ]
        # R takes the first factor's categories fastest, and drops what earlier columns span.
        within.sort(key=lambda column: (len(column), _places(column, levels)[::-1]))
        dropped += _spanned(within, filled)
    return empty, [column for column in columns if column in dropped]


def _cells(
    factors: Sequence[Factor], levels: Mapping[Factor, Sequence[str]], rows: Rows
) -> tuple[list[Cell], list[Cell]]:
    """The combinations of categories that have rows, and those that have none."""
    place = np.zeros(len(rows), int)
    for factor in factors:
        codes, labels = rows.categories[factor.name]
        ranks = {level: rank for rank, level in enumerate(levels[factor])}
        place = place * len(ranks) + np.array([ranks.get(label, 0) for label in labels])[codes]
    cells = list(product(*([(factor, level) for level in levels[factor]] for factor in factors)))
    counted = list(zip(cells, np.bincount(place, minlength=len(cells)), strict=True))
    return [cell for cell, n in counted if n], [cell for cell, n in counted if not n]


def _places(column: Column, levels: Mapping[Factor, Sequence[str]]) -> list[int]:
    return [levels[factor].index(level) for factor, level in column if level is not None]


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
