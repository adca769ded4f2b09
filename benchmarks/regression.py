"""A regression on a million rows, beside statsmodels: the fit, its digits, and the whole page."""

import math
import os
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from operator import mul
from pathlib import Path
from unittest.mock import patch

import mpmath
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import statsmodels.api as sm
from click.testing import CliRunner

from mathcore import regression
from webapp import cli, create_app

ROWS, COLUMNS = 1_000_000, 10
_CHECKED_ROWS = 20_000  # few enough for exact arithmetic


def ordinary_columns(rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Correlated, off centre and on unlike scales."""
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, COLUMNS)) + 2 * random.normal(size=(rows, 1))
    x = (x + random.uniform(5, 100, COLUMNS)) * 10.0 ** random.integers(-2, 4, COLUMNS)
    return x, 3 + x @ (random.normal(size=COLUMNS) / x.std(axis=0)) + random.normal(size=rows)


def elapsed(*functions: Callable[[], object], repeats: int = 5) -> list[float]:
    """The least time that each took, taking turns. By the clock, since both use several cores."""
    times = np.empty((repeats, len(functions)))
    for turn, place in np.ndindex(times.shape):
        start = time.perf_counter()
        functions[place]()
        times[turn, place] = time.perf_counter() - start
    return times.min(axis=0).tolist()


def exact_fit(design: np.ndarray, y: np.ndarray) -> list[mpmath.mpf]:
    """The coefficients and then their standard errors, from whole-number sums of products."""
    columns = [[int(Fraction(v) * 2**200) for v in column] for column in [*design.T, y]]
    with mpmath.workdps(80):
        sums = mpmath.matrix([[sum(map(mul, a, b)) for b in columns] for a in columns]) / 2**400
        size = design.shape[1]
        inverse = sums[:size, :size] ** -1
        b = inverse * sums[:size, size]
        mse = (sums[size, size] - (b.T * sums[:size, size])[0]) / (len(y) - size)
        return [*b, *(mpmath.sqrt(mse * inverse[k, k]) for k in range(size))]


def digits(found: np.ndarray, true: list[mpmath.mpf]) -> float:
    errors = (abs(a / float(b) - 1) for a, b in zip(found, true, strict=True))
    return -math.log10(max(1e-16, *errors))


def _report(label: str, ours: float, theirs: float) -> None:
    times = f"{ours * 1000:.0f} ms, statsmodels {theirs * 1000:.0f} ms"
    print(f"{label}: {times}: {theirs / ours:.1f} times as fast")


def main() -> None:
    x, y = ordinary_columns(ROWS)
    design = sm.add_constant(x)
    times = elapsed(
        lambda: regression.fit(x, y).standard_errors, lambda: sm.OLS(y, design).fit().bse
    )
    _report(f"Fit of {ROWS:,} × {COLUMNS} with standard errors", *times)

    some = slice(_CHECKED_ROWS)
    ours, theirs = regression.fit(x[some], y[some]), sm.OLS(y[some], design[some]).fit()
    true = exact_fit(design[some], y[some])
    scores = [
        digits(np.concatenate(pair), true)
        for pair in ((ours.coefficients, ours.standard_errors), (theirs.params, theirs.bse))
    ]
    print(
        "Correct digits on the first {:,} rows: {:.1f}, statsmodels {:.1f}".format(
            _CHECKED_ROWS, *scores
        )
    )

    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, WORKINGS_INSTANCE=folder):
        file = Path(folder, "large.parquet")
        pq.write_table(pa.table({"y": y} | {f"x{k}": x[:, k] for k in range(COLUMNS)}), file)
        command = ["import", str(file), "--name", "large", "--public"]
        stored = CliRunner().invoke(cli.main, command, catch_exceptions=False)
        assert stored.exit_code == 0, stored.output
        client = create_app().test_client()

        def page() -> None:
            reply = client.get("/regression", query_string={"table": "large", "formula": "y ~ ."})
            assert reply.status_code == 200

        times = elapsed(page, lambda: str(sm.OLS(y, design).fit().summary()))
        _report("The whole page on a stored table, against a fit and summary", *times)
