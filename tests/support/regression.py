"""An oracle for least squares, and tables as text."""

import mpmath
import pytest


def true_fit(x, y, intercept=True):
    """The coefficients and standard errors of these very numbers."""
    with mpmath.workdps(150):
        columns = [[1] * len(y)] * intercept + [*zip(*x, strict=True), y]
        columns = [[mpmath.mpf(value) for value in column] for column in columns]
        sums = mpmath.matrix([[mpmath.fdot(a, b) for b in columns] for a in columns])
        size = len(columns) - 1
        inverse = sums[:size, :size] ** -1
        b = inverse * sums[:size, size]
        mse = (sums[size, size] - (b.T * sums[:size, size])[0]) / (len(y) - size)
        return list(map(float, b)), [float(mpmath.sqrt(mse * inverse[k, k])) for k in range(size)]


def close(expected, tolerance=1e-14):
    return pytest.approx(expected, rel=tolerance, abs=0)


def as_csv(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows)
