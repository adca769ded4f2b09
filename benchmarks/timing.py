"""Timing by processor time, which other work on the machine disturbs least."""

import time
from collections.abc import Callable


def best_time(function: Callable[[], object], repeats: int) -> float:
    """The least processor time, in seconds, that one of `repeats` calls took."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)
