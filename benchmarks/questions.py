"""New questions through the JSON URL, beside pandas and SQLite.

python -m benchmarks.questions [--large]
"""

import math
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from flask.testing import FlaskClient
from scipy.stats import entropy

from benchmarks._orders import CATEGORIES, MANY_CATEGORIES, write_orders
from webapp import create_app

ROWS, LARGE_ROWS = 5_000_000, 50_000_000
ROUNDS = 9


class Question(NamedTuple):
    """One question for each system. `ours` and `pandas` must find the same number."""

    url: str
    query: dict[str, Any]
    ours: Callable[[Any], float]
    pandas: Callable[[pd.DataFrame], float]
    sql: str


def chance(event: tuple[str, str], *given: tuple[str, Any]) -> Question:
    """A number among the conditions is a lower bound."""
    tests = [f"{name}={v}" if isinstance(v, str) else f"{name}>{v}" for name, v in given]
    keys = [name if isinstance(v, str) else f"{name}>{v}" for name, v in given]

    def with_pandas(frame: pd.DataFrame) -> float:
        groups = [name if isinstance(v, str) else frame[name] > v for name, v in given]
        counts = frame.groupby([*groups, event[0]], observed=True).size()
        in_play = counts[tuple(v if isinstance(v, str) else True for _, v in given)]
        return in_play[event[1]] / in_play.sum()

    query = {"q": f"{event[0]}={event[1]} | {', '.join(tests)}"}
    return Question("", query, lambda a: a["probability"], with_pandas, _sql([*keys, event[0]]))


def bits(*names: str) -> Question:
    def with_pandas(frame: pd.DataFrame) -> float:
        return entropy(frame.groupby(list(names), observed=True).size(), base=2)

    return Question(
        "", {"q": f"H({', '.join(names)})"}, lambda a: a["bits"], with_pandas, _sql(names)
    )


def cross(down: str, across: str) -> Question:
    def with_pandas(frame: pd.DataFrame) -> float:
        return frame.groupby([down, across], observed=True).size().max()

    query = {"down": down, "across": across}
    return Question(
        "/cross", query, lambda a: np.max(a["counts"]), with_pandas, _sql([down, across])
    )


def means(*by: str) -> Question:
    def with_pandas(frame: pd.DataFrame) -> float:
        groups = frame.groupby(list(by), observed=True).amount
        return groups.agg(["count", "mean", "std", "min", "max"])["std"].max()

    sums = "count(*), sum(amount), sum(amount * amount), min(amount), max(amount)"
    query = {"by": list(by), "of": "amount", "medians": "no"}
    return Question("/groups", query, lambda a: max(a["sds"]), with_pandas, _sql(by, sums))


def _sql(keys: Any, sums: str = "count(*)") -> str:
    return f"SELECT {', '.join(keys)}, {sums} FROM orders GROUP BY {', '.join(keys)}"


def questions(varied: bool = False) -> dict[str, list[Question]]:
    """No question comes twice."""
    random, categories = np.random.default_rng(1), MANY_CATEGORIES if varied else CATEGORIES

    def columns(count: int) -> Iterator[list[str]]:
        return iter(random.permutation(list(permutations(CATEGORIES, count)))[:ROUNDS].tolist())

    def values(names: list[str]) -> list[tuple[str, str]]:
        return [(name, str(random.choice(categories[name]))) for name in names]

    def above(name: str, bounds: Any) -> list[Question]:
        return [chance(values(c)[0], (name, b)) for c, b in zip(columns(2), bounds, strict=False)]

    kinds = {
        "P(a | b)": [chance(*values(names)) for names in columns(2)],
        "P(a | b, c)": [chance(*values(names)) for names in columns(3)],
        "H(a, b, c)": [bits(*names) for names in columns(3)],
        "H(a, b)": [bits(*names) for names in columns(2)],
        "P(a | age > t)": above("age", range(25, 80, 5)),
        "P(a | amount > t)": above("amount", np.arange(10.5, 100, 8).tolist()),
    }
    if not varied:  # the site would cut these short, and pandas would not
        kinds["cross-table"] = [cross(*names) for names in columns(2)]
        kinds["spread by a, b"] = [means(*names) for names in columns(2)]
    return kinds


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float, float]:
    """The result, then elapsed and processor milliseconds."""
    start, used = time.perf_counter(), time.process_time()
    result = function(*arguments)
    return result, (time.perf_counter() - start) * 1e3, (time.process_time() - used) * 1e3


def ask(client: FlaskClient, question: Question) -> float:
    response = client.get(f"/tables/orders{question.url}.json", query_string=question.query)
    return question.ours(response.json["answer"])


def stored(folder: Path, rows: int, varied: bool = False) -> Callable[[Question], float]:
    write_orders(folder / "orders.csv", rows, varied)
    command = [Path(sys.executable).with_name("workings"), "import", folder / "orders.csv"]
    environment = os.environ | {"WORKINGS_INSTANCE": str(folder / "site")}
    options = ["--name=orders", "--public", "--replace", "--accept-changes"]
    subprocess.run([*command, *options], env=environment, check=True, capture_output=True)
    site = partial(ask, create_app(folder / "site").test_client())
    first = timed(site, bits("items"))[1]
    table = f"{rows:,} rows" + ", with many categories and unrounded amounts" * varied
    print(f"{table}. The first question also makes the summary: {first:.0f} ms")
    return site


def compare(folder: Path, varied: bool = False) -> dict[str, float]:
    site, medians = stored(folder, ROWS, varied), {}
    frame = pd.read_csv(folder / "orders.csv", dtype=dict.fromkeys(CATEGORIES, "category"))
    print(f"  Medians of {ROUNDS}; one question of each kind for SQLite. The aims are 3× and 50×.")
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("orders", database, index=False, chunksize=100_000)
        for kind, asked in questions(varied).items():
            runs = np.array([(timed(site, each), timed(each.pandas, frame)) for each in asked])
            assert all(map(math.isclose, runs[:, 0, 0], runs[:, 1, 0])), kind
            (_, ours, our_work), (_, theirs, their_work) = np.median(runs, axis=0)
            slowest = timed(lambda sql: database.execute(sql).fetchall(), asked[0].sql)[1]
            medians[kind] = our_work
            print(
                f"  {kind:18} {ours:6.1f} ms: {theirs / ours:5.1f}× pandas "
                f"({their_work / our_work:.1f}× in processor time), {slowest / ours:4.0f}× SQLite",
                flush=True,
            )
    return medians


def scale_up(folder: Path, varied: bool, medians: dict[str, float]) -> None:
    site = stored(folder, LARGE_ROWS, varied)
    for kind, asked in questions(varied).items():
        _, ours, work = np.median([timed(site, each) for each in asked], axis=0)
        print(f"  {kind:18} {ours:6.1f} ms: {work / medians[kind]:.1f}× the processor time")


def main(large: bool = False) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for varied in (False, True):
            medians = compare(Path(scratch), varied)
            if large:
                scale_up(Path(scratch), varied, medians)


if __name__ == "__main__":
    main("--large" in sys.argv)
