"""Scheduling: which waiting request an idle worker takes next.

No request is known to be long in advance, so all start alike, in the order of their arrival. One
that proves long goes on if there is a place for it. Otherwise it is stopped, and starts afresh
when there is. The places are fewer than the workers, which leaves the rest to ordinary pages.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import IO, Any

from cachetools import LRUCache

from webapp.server.messages import Reply

COSTLY_SECONDS = 0.04  # of processor time, which is several times what most pages take
ALLOWANCE_SECONDS = 0.25  # of processor time, after which a request is long
SUSPECT_SECONDS = 0.025  # the same, for one that looks like a long request
PATIENCE_SECONDS = 1.5  # by the clock, for one that is waiting on something


@dataclass(eq=False)
class Job:
    environ: dict[str, Any]
    kind: Hashable  # equal for requests that look alike
    seconds: float
    is_change: bool = False  # it may store something, so it can be neither dropped nor repeated
    body: IO[bytes] | None = None
    is_costly: bool = False  # the last request of its kind was
    is_suspect: bool = False  # a long request of its kind is running or waiting
    is_long: bool = False
    arrived: float = field(default_factory=time.monotonic)
    outcome: "asyncio.Future[Reply | Exception]" = field(default_factory=asyncio.Future)

    @property
    def is_slow(self) -> bool:
        return self.is_long or self.is_suspect or self.is_costly

    def proves_long(self, elapsed: float, processor: float) -> bool:
        if self.is_long or elapsed > PATIENCE_SECONDS:
            return True
        allowance = SUSPECT_SECONDS if self.is_suspect else ALLOWANCE_SECONDS
        return processor > allowance and not self.is_change

    def finish(self, outcome: Reply | Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)


class Scheduler:
    def __init__(self, ordinary: int) -> None:
        """`ordinary` is the number of workers that are kept from long requests."""
        self.ordinary = ordinary
        self.places = min(ordinary, max(ordinary // 2, 2))
        self.running: set[Job] = set()
        self._costly: LRUCache[Hashable, None] = LRUCache(1000)
        self._new: dict[Job, None] = {}
        self._long: dict[Hashable, dict[Job, None]] = {}

    @property
    def waiting(self) -> list[Job]:
        return [*self._new, *(job for jobs in self._long.values() for job in jobs)]

    @property
    def long_running(self) -> int:
        return sum(job.is_long for job in self.running)

    @property
    def _slow_running(self) -> int:
        return sum(job.is_slow for job in self.running)

    @property
    def is_crowded(self) -> bool:
        """Whether there is more slow work than there are places for."""
        return bool(self._long) or self._slow_running > self.places

    def note_cost(self, job: Job, processor: float) -> None:
        if processor > COSTLY_SECONDS:
            self._costly[job.kind] = None
        elif job.outcome.done():
            self._costly.pop(job.kind, None)

    def add(self, job: Job) -> None:
        (self._long.setdefault(job.kind, {}) if job.is_long else self._new)[job] = None

    def withdraw(self, job: Job) -> None:
        self._new.pop(job, None)
        if (alike := self._long.get(job.kind)) is not None:
            alike.pop(job, None)
            if not alike:
                del self._long[job.kind]

    def has_place(self, workers: int) -> bool:
        """While some workers are being replaced, it is long requests that go short."""
        return self.long_running < max(min(self.places, workers - self.ordinary), 1)

    def take(self, workers: int) -> Job | None:
        """The job for an idle worker, given how many workers have started."""
        is_long_next = self._long and self.has_place(workers)
        job = self._next_long() if is_long_next else self._next_new(workers)
        if job:
            self.withdraw(job)
            self.running.add(job)
        return job

    def _next_long(self) -> Job:
        """The kinds take turns, so many of one kind do not hold up a single one of another."""
        kind = next(iter(self._long))
        self._long[kind] = self._long.pop(kind)
        return next(iter(self._long[kind]))

    def _next_new(self, workers: int) -> Job | None:
        """Those that are likely to be slow leave some workers free, and others go past them."""
        suspect = {*self._long, *(job.kind for job in self.running if job.is_long)}
        # There is always room for one, which must not wait for a long request to end.
        most = max(workers - max(self.ordinary // 2, 1), self.long_running + 1)
        has_room = self._slow_running < most
        changes = Counter(job.kind for job in self.running if job.is_change)
        for job in self._new:
            if job.is_change:
                if changes[job.kind] < max(self.places, 2):
                    return job
                continue
            job.is_suspect, job.is_costly = job.kind in suspect, job.kind in self._costly
            if has_room or not job.is_slow:
                return job
        return None
