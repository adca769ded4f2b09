"""Works on the next few chunks of a large file on other threads. Arrow releases the GIL."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import pyarrow as pa

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 6  # each holds a chunk and its cells, so this bounds an import's memory


def prefetched(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[tuple[Item, Result]]:
    """Each item with its result, in order. A lone item starts no thread."""
    items = iter(items)
    if len(opening := list(islice(items, 2))) < 2:
        yield from ((item, work(item)) for item in opening)
        return
    count = min(pa.cpu_count(), _MOST_THREADS)
    waiting: deque[tuple[Item, Future[Result]]] = deque()
    with ThreadPoolExecutor(count) as threads:
        for item in chain(opening, items):
            waiting.append((item, threads.submit(work, item)))
            if len(waiting) > count:
                oldest, future = waiting.popleft()
                yield oldest, future.result()
        for item, future in waiting:
            yield item, future.result()
