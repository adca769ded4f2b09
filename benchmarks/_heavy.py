"""The heaviest requests of several kinds, and the tables that they ask about."""

from pathlib import Path
from random import Random
from urllib.parse import urlencode

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks._orders import orders
from benchmarks.regression import COLUMNS, ROWS, ordinary_columns
from tests.support.commands import run_command
from webapp.practice.topics import TOPICS

_ORDERS = 5_000_000
_chance = Random(1)
_FIT = {
    "test": "goodness-of-fit",
    "observed": " ".join(str(_chance.randrange(5, 99)) for _ in range(256)),
    "expected": " ".join(
        "/".join(str(_chance.randrange(10**47, 10**48)) for _ in range(2)) for _ in range(256)
    ),
}
_PACK = {"topics": list(TOPICS), "students": 200, "each": 2}
_NOISE = "x,y\n" + "\n".join(f"{x},{x * 7919 % 101}" for x in range(500))
_EVOLUTION = {"data": _NOISE, "population": 1000, "generations": 200, "size": 40}

REQUESTS = {
    "large regressions": ["/regression?table=large&formula=y~."],
    "Moodle exports": [f"/practice/moodle.xml?{urlencode(_PACK, doseq=True)}"],
    "tests on long fractions": [f"/lessons/hypothesis-tests?{urlencode(_FIT)}"],
    "trees on a large table": ["/tables/orders/tree?target=returned&depth=4"],
    "long searches and large samples": [
        f"/lessons/genetic-programming?{urlencode(_EVOLUTION)}",
        "/lessons/magic-squares?order=64&last=64",
        "/distributions/gamma?shape=2&rate=1&draws=100000",
    ],
}
ALL = [url for urls in REQUESTS.values() for url in urls]


def store_tables(folder: Path) -> None:
    x, y = ordinary_columns(ROWS)
    large = pa.table({"y": y} | {f"x{k}": x[:, k] for k in range(COLUMNS)})
    for name, table in (("large", large), ("orders", orders(_ORDERS))):
        pq.write_table(table, file := folder / f"{name}.parquet")
        run_command("import", file, "--name", name, "--public", instance=folder / "instance")
