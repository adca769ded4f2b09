"""`workings import` beside `pandas.read_csv`: python -m benchmarks.importing [--large]"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks._exports import ledger, readings, reviews, write_export
from benchmarks._orders import write_orders

ROWS = 5_000_000
LARGE_ROWS = 50_000_000
ROUNDS = 3

_SCRIPT = """
import time, {module}
start, used = time.perf_counter(), time.process_time()
{call}
print(time.perf_counter() - start, time.process_time() - used)
"""
# Each table's writer, and what pandas must be told. It is not asked to parse dates.
_TABLES = {
    "orders: categories and short numbers": (write_orders, ""),
    "readings: times and floats of 17 digits": (partial(write_export, readings), ""),
    "reviews: identifiers and quoted free text": (partial(write_export, reviews), ""),
    "ledger: 31.01.2024 09:30 and 1.234,56": (
        partial(write_export, ledger),
        "sep=';', decimal=',', thousands='.', dtype={'valued': str, 'account': str}",
    ),
}
_WORKINGS = {
    "module": "pandas, webapp.cli.import_table",  # Arrow loads pandas, wherever it is installed
    "call": "webapp.cli.main('import table.csv --name table --public --replace "
    "--accept-changes'.split(), standalone_mode=False)",
}


class Cost(NamedTuple):
    seconds: float  # after Python has loaded its modules
    processor_seconds: float
    whole_seconds: float
    megabytes: float


def measure(program: dict[str, str], folder: Path) -> Cost:
    """One run, in a process of its own so that its peak memory can be read."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", _SCRIPT.format(**program)],
        cwd=folder,
        env=os.environ | {"WORKINGS_INSTANCE": str(folder / "site")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(output)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(*map(float, output.split()[-2:]), time.perf_counter() - start, peak)


def best(costs: tuple[Cost, ...]) -> Cost:
    return Cost(*map(min, zip(*costs, strict=True)))


def show(name: str, figures: Cost, unit: str = " s") -> None:
    times = zip(figures, ("elapsed", "processor", "with start-up"), strict=False)
    memory = f"{figures.megabytes:.0f} MB" if unit == " s" else f"{figures.megabytes:.2f}× memory"
    print(f"  {name}: {', '.join(f'{value:.2f}{unit} {what}' for value, what in times)}, {memory}")


def ratios(one: Cost, other: Cost) -> Cost:
    return Cost(*(a / b for a, b in zip(one, other, strict=True)))


def main(large: bool = False) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, costs = Path(scratch), []
        print(f"{ROWS:,} rows of 7 columns, best of {ROUNDS}")
        for title, (write, told) in _TABLES.items():
            write(folder / "table.csv", ROWS)
            pandas = {"module": "pandas", "call": f"pandas.read_csv('table.csv', {told})"}
            runs = [(measure(_WORKINGS, folder), measure(pandas, folder)) for _ in range(ROUNDS)]
            ours, theirs = (best(each) for each in zip(*runs, strict=True))
            costs.append(ours)
            print(title)
            show("workings import", ours)
            show("pandas.read_csv", theirs)
            show("import / pandas (the aim is at most 4)", ratios(ours, theirs), "×")
        if large:
            write_orders(folder / "table.csv", LARGE_ROWS)
            print(f"{LARGE_ROWS:,} orders")
            show("workings import", big := measure(_WORKINGS, folder))
            show(f"against {ROWS:,} rows", ratios(big, costs[0]), "×")


if __name__ == "__main__":
    main("--large" in sys.argv)
