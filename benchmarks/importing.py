"""`workings import` beside `pandas.read_csv`: python -m benchmarks.importing [--large]"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks._orders import write_orders

ROWS = 5_000_000
LARGE_ROWS = 50_000_000
ROUNDS = 3

_SCRIPT = """
import time, {module}
start = time.perf_counter()
{call}
print(time.perf_counter() - start)
"""
_PANDAS = {"module": "pandas", "call": "pandas.read_csv('orders.csv')"}
_WORKINGS = {
    "module": "webapp.cli",
    "call": "webapp.cli.main('import orders.csv --name orders --public --replace'.split(), "
    "standalone_mode=False)",
}


class Cost(NamedTuple):
    seconds: float  # after Python has loaded its modules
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
    return Cost(float(output.split()[-1]), time.perf_counter() - start, peak)


def main(large: bool = False) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_orders(folder / "orders.csv", ROWS)
        runs = [(measure(_WORKINGS, folder), measure(_PANDAS, folder)) for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*runs, strict=True))
        print(f"{ROWS:,} rows of 7 columns, best of {ROUNDS}")
        for name, cost in (("workings import", ours), ("pandas.read_csv", theirs)):
            times = f"{cost.seconds:.2f} s ({cost.whole_seconds:.2f} s with start-up)"
            print(f"  {name}: {times}, {cost.megabytes:.0f} MB")
        ratio, whole = ours.seconds / theirs.seconds, ours.whole_seconds / theirs.whole_seconds
        print(f"  import takes {ratio:.2f} times as long ({whole:.2f} with start-up); the aim is 3")
        if large:
            write_orders(folder / "orders.csv", LARGE_ROWS)
            big = measure(_WORKINGS, folder)
            print(f"{LARGE_ROWS:,} rows: {big.seconds:.1f} s, {big.megabytes:.0f} MB")
            growth = big.seconds / ours.seconds
            print(f"  {LARGE_ROWS // ROWS} times the rows take {growth:.1f} times as long")


if __name__ == "__main__":
    main("--large" in sys.argv)
