"""Whose turn is next.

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

from webapp.server.messages import Reply


@dataclass(eq=False)
class Job:
    environ: dict[str, Any]
    kind: Hashable  # equal for requests that look alike
    seconds: float
    is_change: bool = False  # it may store something, so it can be neither dropped nor repeated
    body: IO[bytes] | None = None
    is_long: bool = False
    arrived: float = field(default_factory=time.monotonic)
    outcome: "asyncio.Future[Reply | Exception]" = field(default_factory=asyncio.Future)

    def finish(self, outcome: Reply | Exception) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)


class Schedule:
    def __init__(self, ordinary: int) -> None:
        """`ordinary` is the number of workers that are kept from long requests."""
        self.ordinary = ordinary
        self.places = min(ordinary, max(ordinary // 2, 2))
        self.running: set[Job] = set()
        self._new: dict[Job, None] = {}
        self._long: dict[Hashable, dict[Job, None]] = {}

    @property
    def waiting(self) -> list[Job]:
        return [*self._new, *(job for jobs in self._long.values() for job in jobs)]

    @property
    def long_running(self) -> int:
        return sum(job.is_long for job in self.running)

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
        job = self._next_long() if self._long and self.has_place(workers) else self._next_new()
        if job:
            self.withdraw(job)
            self.running.add(job)
        return job

    def _next_long(self) -> Job:
        """The kinds take turns, so many of one kind do not hold up a single one of another."""
        kind = next(iter(self._long))
        self._long[kind] = self._long.pop(kind)
        return next(iter(self._long[kind]))

    def _next_new(self) -> Job | None:
        """Those that look like a long request are tried a few at a time, and others go past."""
        suspect = {*self._long, *(job.kind for job in self.running if job.is_long)}
        on_trial = sum(job.kind in suspect and not job.is_long for job in self.running)
        changes = Counter(job.kind for job in self.running if job.is_change)
        for job in self._new:
            if job.is_change:
                if changes[job.kind] < max(self.places, 2):
                    return job
            elif job.kind not in suspect or on_trial < max(self.ordinary // 2, 1):
                return job
        return None
