"""Questions on a 5-million-row PostgreSQL table, through the JSON URL, beside hand-written SQL."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import sqlalchemy as sa
from scipy.stats import entropy

from tests.databases import servers
from webapp import create_app
from webapp.connected import exposing
from webapp.connected.databases import Database

SMALL, LARGE, ROUNDS = 50_000, 5_000_000, 9
_CREATE = """
CREATE TABLE orders_{rows} AS SELECT id,
  (ARRAY['north', 'south', 'east', 'west'])[1 + floor(random() * 4)] AS region,
  (ARRAY['web', 'shop', 'phone'])[1 + floor(random() * 3)] AS channel,
  CASE WHEN random() < 0.02 THEN NULL WHEN random() < 0.1 THEN 'yes' ELSE 'no' END AS returned,
  18 + floor(random() * 60)::integer AS age,
  round((random() * 200)::numeric, 2)::numeric(8, 2) AS amount,
  random() * 30 AS kg,
  DATE '2024-01-01' + floor(random() * 366)::integer AS day
FROM generate_series(1, {rows}) AS id"""


def _chance(event: str, given: str) -> tuple[Any, ...]:
    """The SQL finds only the two counts. The site also counts all rows, and those left out."""
    sql = (
        f"SELECT count(*) FILTER (WHERE returned = '{event}'), count(returned) "
        f"FROM {{table}} WHERE {given}"
    )
    query = {"q": f"returned={event} | {given.replace(' AND', ',')}"}
    return "", query, lambda a: a["probability"], sql, lambda rows: rows[0][0] / rows[0][1]


# The view, its query and its answer; then the SQL, and the same answer from its rows.
QUESTIONS = {
    "P(a | b)": _chance("yes", "region = 'north'"),
    "P(a | b, c)": _chance("no", "region = 'east' AND channel = 'web'"),
    "P(a | integer > t)": _chance("yes", "age > 40"),
    "P(a | decimal > t)": _chance("yes", "amount > 99.5"),
    "P(a | float > t)": _chance("yes", "kg > 12.5"),
    "P(a | date > t)": _chance("yes", "day > '2024-06-30'"),
    "H(a, b)": (
        "",
        {"q": "H(region, channel)"},
        lambda a: a["bits"],
        "SELECT count(*) FROM {table} GROUP BY region, channel",
        lambda rows: entropy([n for (n,) in rows], base=2),
    ),
    "cross-table": (
        "/cross",
        {"down": "region", "across": "returned"},
        lambda a: max(map(max, a["counts"])),
        "SELECT count(*) FROM {table} GROUP BY region, returned",
        lambda rows: max(rows)[0],
    ),
    "spread by a": (
        "/groups",
        {"by": "region", "of": "kg"},
        lambda a: max(a["sds"]),
        "SELECT stddev(kg), count(kg), avg(kg), min(kg), max(kg) FROM {table} GROUP BY region",
        lambda rows: max(rows)[0],
    ),
}


def _timed(function: Callable[[], float]) -> tuple[float, float]:
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def _compare(client: Any, server: sa.Connection, table: str, question: Any) -> list[float]:
    """Median seconds for the site and for the SQL, and the median ratio of turns side by side."""
    view, query, ours, sql, theirs = question
    ask = partial(client.get, f"/tables/{table}{view}.json", query_string=query)
    turns = []
    for _ in range(ROUNDS):
        found, site = _timed(lambda: ours(ask().json["answer"]))
        known, hand = _timed(lambda: theirs(server.exec_driver_sql(sql.format(table=table)).all()))
        assert abs(found / known - 1) < 1e-9, (query, found, known)
        turns.append((site, hand, site / hand))
    return list(map(median, zip(*turns, strict=True)))


def measure(url: sa.URL, folder: Path) -> None:
    app, database, peaks = create_app(folder), Database("bench", url), []
    for rows in (SMALL, LARGE):
        table = f"orders_{rows}"
        indexed = f"ALTER TABLE {table} ADD PRIMARY KEY (id)"
        servers.execute(url, _CREATE.format(rows=rows), indexed, f"VACUUM ANALYZE {table}")
        found = exposing.surveyed(database, table, None)
        exposing.expose(app.extensions["store"], database, [found], {"public": True})
        print(f"{rows:,} rows, medians of {ROUNDS}." + " The aim is 1.2×." * (rows == LARGE))
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as server:
            for kind, question in QUESTIONS.items():
                site, hand, ratio = _compare(app.test_client(), server, table, question)
                times = f"{site * 1e3:6.0f} ms, by hand {hand * 1e3:5.0f} ms"
                print(f"  {kind:19}{times}: {ratio:.2f}×", flush=True)
        peaks.append(_peak_megabytes())
    print(f"The site's peak memory: {peaks[0]:.0f} MB, then {peaks[1]:.0f} MB at 100× the rows.")


def main() -> None:
    # In a process of its own, since peak memory would otherwise be an earlier benchmark's.
    subprocess.run([sys.executable, "-m", __name__], check=True)


if __name__ == "__main__":
    try:
        with servers.postgresql() as url, tempfile.TemporaryDirectory() as scratch:
            measure(url, Path(scratch))
    except servers.NotInstalledError as error:
        print(f"Skipped, for lack of a PostgreSQL server: {error}.")
