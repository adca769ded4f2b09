"""Works on the next few chunks of a large file on other threads. Arrow releases the GIL."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 6  # each holds a chunk and its cells, so this bounds an import's memory


def prefetched(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[tuple[Item, Result]]:
    """Each item with its result, in order."""
    count = min(pa.cpu_count(), _MOST_THREADS)
    with ThreadPoolExecutor(count) as threads:
        started = ((item, threads.submit(work, item)) for item in items)
        waiting = deque(islice(started, count))
        while waiting:
            waiting.extend(islice(started, 1))
            item, future = waiting.popleft()
            yield item, future.result()
