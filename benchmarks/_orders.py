"""A made-up table of orders with 7 columns, of any length, for the benchmarks of tables."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

CATEGORIES = {
    "region": ["north", "south", "east", "west", "centre", "islands"],
    "channel": ["shop", "web", "phone"],
    "income": ["low", "medium", "high"],
    "returned": ["no", "yes"],
}
# Too many combinations for one summary.
MANY_CATEGORIES = {
    name: [f"{name}{number}" for number in range(count)]
    for name, count in zip(CATEGORIES, (150, 40, 12, 5), strict=True)
}
_BLOCK = 1_000_000


def orders(rows: int, seed: int = 0, varied: bool = False) -> pa.Table:
    """Four categories, then `age` and `items` (whole numbers) and `amount`.

    Amounts have two decimals. If `varied`, they keep all their digits, and categories are many.
    """
    random = np.random.default_rng(seed)
    columns = {
        name: pa.array(values).take(random.integers(len(values), size=rows))
        for name, values in (MANY_CATEGORIES if varied else CATEGORIES).items()
    }
    columns["age"] = random.integers(18, 90, rows)
    columns["items"] = 1 + random.poisson(2, rows)
    columns["amount"] = np.round(random.lognormal(3.5, 0.8, rows), 14 if varied else 2)
    return pa.table(columns)


def write_orders(path: Path, rows: int, varied: bool = False) -> None:
    with path.open("wb") as file:
        for start in range(0, rows, _BLOCK):
            options = pyarrow.csv.WriteOptions(include_header=not start, quoting_style="none")
            pyarrow.csv.write_csv(orders(min(_BLOCK, rows - start), start, varied), file, options)
