"""The JSON of `describe` and of the Columns tab on a stored table, beside pandas in memory.

python -m benchmarks.describing
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from flask.testing import FlaskClient

from benchmarks.questions import timed
from webapp import create_app

ROWS, COLUMNS, ROUNDS = 200_000, 20, 9


def measurements() -> pd.DataFrame:
    """In turn: unrounded floats, skewed amounts in cents, ages, and one-place marks with gaps."""
    random = np.random.default_rng(0)
    kinds: list[Callable[[], Any]] = [
        lambda: random.normal(50, 10, ROWS),
        lambda: random.lognormal(10, 1, ROWS).round(2),
        lambda: random.integers(18, 90, ROWS),
        lambda: np.where(random.random(ROWS) < 0.02, np.nan, random.normal(60, 9, ROWS).round(1)),
    ]
    return pd.DataFrame({f"v{n}": kinds[n % len(kinds)]() for n in range(COLUMNS)})


def stored(folder: Path, frame: pd.DataFrame) -> FlaskClient:
    """The test client has no reply cache, so each request does all its work."""
    frame.to_parquet(folder / "wide.parquet")
    command = [Path(sys.executable).with_name("workings"), "import", folder / "wide.parquet"]
    environment = os.environ | {"WORKINGS_INSTANCE": str(folder / "site")}
    options = ["--name=wide", "--public"]
    subprocess.run([*command, *options], env=environment, check=True, capture_output=True)
    return create_app(folder / "site").test_client()


def quartiles(client: FlaskClient, path: str, query: dict[str, Any]) -> list[Any]:
    answer = client.get(path, query_string=query).get_json()["answer"]
    return [each["quartiles"] for each in answer.get("profiles") or answer["groups"] or [answer]]


def main() -> None:
    frame = measurements()
    names, lesson = list(frame), "/lessons/describe.json"
    cases = {
        "describe, all columns": (lesson, {"table": "wide", "column": names}, frame),
        "describe, one column": (lesson, {"table": "wide", "column": "v1"}, frame[["v1"]]),
        "the Columns tab": ("/tables/wide/columns.json", {"columns": ""}, frame),
    }
    print(
        f"{ROWS:,} rows of {COLUMNS} columns. Medians of {ROUNDS}, with processor time in brackets."
    )
    with tempfile.TemporaryDirectory() as scratch:
        client = stored(Path(scratch), frame)
        for title, (path, query, part) in cases.items():
            ours = partial(quartiles, client, path, query)
            assert np.allclose(ours(), part.describe().loc[["25%", "50%", "75%"]].T), title
            runs = [(timed(ours)[1:], timed(part.describe)[1:]) for _ in range(ROUNDS)]
            (took, work), (theirs, their_work) = np.median(runs, axis=0)
            print(
                f"  {title:22} {took:6.1f} ms ({work:.1f}); pandas {theirs:6.1f} ms "
                f"({their_work:.1f}): {took / theirs:.2f}× as long ({work / their_work:.2f}×)",
                flush=True,
            )


if __name__ == "__main__":
    main()
