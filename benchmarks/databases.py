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
from typing import Any, NamedTuple

import sqlalchemy as sa
from scipy.stats import entropy

from tests.support import database_servers
from webapp import create_app
from webapp.datasets.external import discovery
from webapp.datasets.external.registry import Database

SMALL, LARGE, ROUNDS = 50_000, 5_000_000, 5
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


class Question(NamedTuple):
    """`ours` takes a number from the site's answer, and `theirs` the same from the rows of `sql`.

    `sql` finds all that the answer reports. `least` finds only its headline figure.
    """

    view: str
    query: dict[str, str]
    ours: Callable[[Any], float]
    sql: str
    theirs: Callable[[Any], float]
    least: str = ""


def _chance(event: str, given: str) -> Question:
    names = [test.split()[0] for test in given.split(" AND ")]
    complete = " AND ".join(f"{name} IS NOT NULL" for name in names)
    hit = f"returned = '{event}'"
    return Question(
        "",
        {"q": f"returned={event} | {given.replace(' AND', ',')}"},
        lambda answer: answer["probability"],
        f"SELECT count(*) FILTER (WHERE {given} AND {hit}), count(returned) FILTER (WHERE {given}),"
        f" count(returned) FILTER (WHERE {complete}), count(*) FROM {{table}}",
        lambda rows: rows[0][0] / rows[0][1],
        f"SELECT count(*) FILTER (WHERE {hit}), count(returned) FROM {{table}} WHERE {given}",
    )


QUESTIONS = {
    "P(a | b)": _chance("yes", "region = 'north'"),
    "P(a | b, c)": _chance("no", "region = 'east' AND channel = 'web'"),
    "P(a | integer > t)": _chance("yes", "age > 40"),
    "P(a | decimal > t)": _chance("yes", "amount > 99.5"),
    "P(a | float > t)": _chance("yes", "kg > 12.5"),
    "P(a | date > t)": _chance("yes", "day > '2024-06-30'"),
    "H(a, b)": Question(
        "",
        {"q": "H(region, channel)"},
        lambda answer: answer["bits"],
        "SELECT count(*) FROM {table} GROUP BY region, channel",
        lambda rows: entropy([n for (n,) in rows], base=2),
    ),
    "cross-table": Question(
        "/cross",
        {"down": "region", "across": "returned"},
        lambda answer: max(map(max, answer["counts"])),
        "SELECT count(*) FROM {table} GROUP BY region, returned",
        lambda rows: max(rows)[0],
    ),
    "spread by a": Question(
        "/groups",
        {"by": "region", "of": "kg"},
        lambda answer: max(answer["sds"]),
        "SELECT stddev(kg), count(kg), avg(kg), min(kg), max(kg), count(*)"
        " FROM {table} GROUP BY region",
        lambda rows: max(rows)[0],
    ),
}


def _timed(function: Callable[[], float]) -> tuple[float, float]:
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def _compare(client: Any, server: sa.Connection, table: str, question: Question) -> str:
    """The ratios are medians over turns taken side by side."""
    ask = partial(client.get, f"/tables/{table}{question.view}.json", query_string=question.query)

    def by_hand(sql: str) -> Any:
        return server.exec_driver_sql(sql.format(table=table)).all()

    turns = []
    for _ in range(ROUNDS):
        found, site = _timed(lambda: question.ours(ask().json["answer"]))
        known, hand = _timed(lambda: question.theirs(by_hand(question.sql)))
        assert abs(found / known - 1) < 1e-9, (question.query, found, known)
        least = _timed(lambda: by_hand(question.least))[1] if question.least else hand
        turns.append((site * 1e3, hand * 1e3, site / hand, site / least))
    site, hand, ratio, least = map(median, zip(*turns, strict=True))
    bare = f" ({least:.2f}× a query for the two counts alone)" * bool(question.least)
    return f"{site:5.0f} ms, by hand {hand:4.0f} ms: {ratio:.2f}×{bare}"


def measure(url: sa.URL, folder: Path) -> None:
    app, database, peaks = create_app(folder), Database("bench", url), []
    for rows in (SMALL, LARGE):
        table = f"orders_{rows}"
        indexed = f"ALTER TABLE {table} ADD PRIMARY KEY (id)"
        database_servers.execute(url, _CREATE.format(rows=rows), indexed, f"VACUUM ANALYZE {table}")
        found = discovery.survey_table(database, table, None)
        discovery.connect_tables(app.extensions["store"], database, [found], {"public": True})
        print(f"{rows:,} rows, medians of {ROUNDS}." + " The aim is 1.2×." * (rows == LARGE))
        with sa.create_engine(url, poolclass=sa.NullPool).connect() as server:
            for kind, question in QUESTIONS.items():
                print(f"  {kind:19}{_compare(app.test_client(), server, table, question)}")
        peaks.append(_peak_megabytes())
    print(f"The site's peak memory: {peaks[0]:.0f} MB, then {peaks[1]:.0f} MB at 100× the rows.")


def main() -> None:
    # In a process of its own, since peak memory would otherwise be an earlier benchmark's.
    subprocess.run([sys.executable, "-m", __name__], check=True)


if __name__ == "__main__":
    try:
        with database_servers.postgresql() as url, tempfile.TemporaryDirectory() as scratch:
            measure(url, Path(scratch))
    except database_servers.NotInstalledError as error:
        print(f"Skipped, for lack of a PostgreSQL server: {error}.")
