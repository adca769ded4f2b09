"""Keeps slow databases from taking all of a worker's threads."""

import threading
import time
from collections import Counter

THREADS = 8  # of each worker
MOST_FOR_ALL, MOST_FOR_ONE = THREADS - 2, THREADS // 2
QUICK_SECONDS = 2.0


class ConnectionLimiter:
    """A request past the limits waits its turn only while its database is answering quickly.

    A place at a database is held until the driver lets go, which may be long after the request
    has given up. So a server that never answers collects few connections.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests = 0
        self._places: Counter[str] = Counter()
        self._slow: set[str] = set()
        self._patient_until: dict[str, float] = {}

    def enter(self, name: str) -> bool:
        with self._changed:
            if not self._places[name] and name not in self._slow:
                self._patient_until[name] = time.monotonic() + QUICK_SECONDS
            arrived = time.monotonic()
            while self._requests >= MOST_FOR_ALL or self._places[name] >= MOST_FOR_ONE:
                until = min(self._patient_until.get(name, 0), arrived + 5 * QUICK_SECONDS)
                if (patience := until - time.monotonic()) <= 0:
                    self._slow.add(name)
                    return False
                self._changed.wait(patience)
            self._requests += 1
            self._places[name] += 1
            return True

    def leave(self, name: str, quick: bool) -> None:
        """The request is over."""
        with self._changed:
            self._requests -= 1
            if quick:
                self._slow.discard(name)
                self._patient_until[name] = time.monotonic() + QUICK_SECONDS
            else:
                self._slow.add(name)
            self._changed.notify_all()

    def release_connection(self, name: str) -> None:
        """The driver has let go."""
        with self._changed:
            self._places[name] -= 1
            self._changed.notify_all()
