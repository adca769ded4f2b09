"""The correlation of every pair of a table's columns."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from mathcore.correlation.coefficients import (
    LARGEST,
    METHOD,
    Column,
    case_weights,
    coefficient,
)
from mathcore.numerics.arrays import Data, as_array
from mathcore.worked import (
    Calculation,
    Step,
    short_repr,
    with_working,
)


@short_repr("matrix")
@dataclass(frozen=True)
class CorrelationMatrix:
    matrix: list[list[float | None]]
    sizes: list[list[int]]  # how many cases have both values


@with_working
def correlation_matrix(
    rows: Data, method: str = METHOD.default, *, counts: Data | None = None
) -> Calculation[CorrelationMatrix]:
    """The correlation of each pair of columns, from the rows that have both.

    Args:
        rows: A row of numbers for each case, or a data frame. Values may be missing.
        method: "pearson", "spearman" or "kendall" (tau-b).
        counts: How many cases each row stands for, or its share.

    >>> correlation_matrix([[1, 9], [2, 7], [None, 0], [4, 3]]).matrix
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    method = METHOD.check(method)
    cells = as_array(rows, "rows", 2, least=2, largest=LARGEST, allow_missing=True)
    weights, _ = case_weights(counts, len(cells), False)
    columns = [Column(np.ascontiguousarray(each), weights) for each in cells.T]
    known = [~np.isnan(each.values) & (weights > 0) for each in columns]
    matrix: list[list[float | None]] = [[None] * len(columns) for _ in columns]
    sizes = [[0] * len(columns) for _ in columns]
    for i, j in combinations_with_replacement(range(len(columns)), 2):
        kept = known[i] & known[j]
        x, y = (columns[k].take(kept, method != "pearson") for k in (i, j))
        matrix[i][j] = matrix[j][i] = coefficient(x, y, "pearson" if i == j else method)
        sizes[i][j] = sizes[j][i] = int(x.counts.sum())
    text = "Work out $name for each of the $pairs pairs of columns, on the rows that have both."
    values = {"name": METHOD.choices[method], "pairs": math.comb(len(columns), 2)}
    yield Step("Correlate each pair", text, values=values)
    return CorrelationMatrix(matrix, sizes)
