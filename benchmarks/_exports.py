"""Made-up tables of 7 columns that are unlike the orders, for the benchmark of importing."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks._orders import CATEGORIES

_BLOCK = 500_000
_REMARK = "the parcel came late but well packed, and I would order again from this café"


def _text(*parts: object) -> pa.Array:
    spelt = (part if isinstance(part, str) else pa.array(part).cast("string") for part in parts)
    return pc.binary_join_element_wise(*spelt, "")


def _any_of(values: list[str], random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(values).take(random.integers(len(values), size=rows))


def readings(random: np.random.Generator, rows: int) -> dict[str, object]:
    """An instrument's log: a time, and floats with all their digits."""
    times = np.datetime64("2024-01-01", "ms") + random.integers(10**10, size=rows)
    signals = {f"signal{n}": random.normal(0, 10**n, rows) for n in range(4)}
    gappy = pa.array(random.random(rows), mask=random.random(rows) < 0.05)
    return {"time": times, "sensor": random.integers(200, size=rows), **signals, "load": gappy}


def reviews(random: np.random.Generator, rows: int) -> dict[str, object]:
    """Identifiers and free text, in quotation marks."""
    words = [part for _ in range(6) for part in (_any_of(_REMARK.split(), random, rows), " ")]
    return {
        "id": random.integers(10**15, size=rows),
        "order": _text("A-", random.integers(10**9, size=rows)),
        "email": _text("user", random.integers(10**6, size=rows), "@example.org"),
        "day": np.datetime64("2020-01-01") + random.integers(1500, size=rows),
        "region": _any_of(CATEGORIES["region"], random, rows),
        "stars": random.integers(1, 6, rows),
        "comment": _text(*words[:-1]),
    }


def ledger(random: np.random.Generator, rows: int) -> dict[str, object]:
    """A European bank's export: 31.01.2024 09:30, decimal commas and points for thousands."""
    days = (np.datetime64("2020-01-01") + np.arange(1500)).tolist()
    dates = [f"{day:%d.%m.%Y}" for day in days]
    clock = [f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60)]
    digits = [_any_of([f"{n:0{w}}" for n in range(10**w)], random, rows) for w in (3, 2, 2)]
    return {
        "booked": _text(_any_of(dates, random, rows), " ", _any_of(clock, random, rows)),
        "valued": _any_of(dates, random, rows),
        "account": _text("00", random.integers(10**7, 10**8, rows)),
        "channel": _any_of(CATEGORIES["channel"], random, rows),
        "currency": _any_of(["EUR", "CHF"], random, rows),
        "amount": _text(random.integers(-999, 999, rows), ",", digits[1]),
        "balance": _text(random.integers(1, 999, rows), ".", digits[0], ",", digits[2]),
    }


def write_export(
    columns: Callable[[np.random.Generator, int], dict[str, object]], path: Path, rows: int
) -> None:
    style = {"delimiter": ";", "quoting_style": "none"} if columns is ledger else {}
    random = np.random.default_rng(0)
    with path.open("wb") as file:
        for start in range(0, rows, _BLOCK):
            options = pyarrow.csv.WriteOptions(include_header=not start, **style)
            block = pa.table(columns(random, min(_BLOCK, rows - start)))
            pyarrow.csv.write_csv(block, file, options)
