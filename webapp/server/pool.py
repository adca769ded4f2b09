"""Keeps warm workers, gives each one request at a time, and stops those that pass a limit."""

import asyncio
import logging
import time
from pathlib import Path

from webapp.server import limits
from webapp.server.logs import log_fault
from webapp.server.messages import Extension, Ready, Reply
from webapp.server.process import WorkerProcess
from webapp.server.scheduling import COSTLY_SECONDS, Job, Scheduler
from webapp.server.site import Site

GRACE_SECONDS = 2  # between asking a worker to stop and killing it
EXTRA_WORKERS = 2  # for long changes, which cannot be stopped to wait for a place
_CHECK_SECONDS = 0.015
_ROOM_SECONDS = 0.25  # after an ordinary request, for which slow ones keep to half of the cores
_log = logging.getLogger(__name__)


class WorkerPool:
    def __init__(self, site: Site, ordinary: int, allowed: limits.Limits, instance: Path) -> None:
        self._site = site
        self._scheduler, self._limits, self._instance = Scheduler(ordinary), allowed, instance
        self._workers: set[WorkerProcess] = set()
        self._idle: list[WorkerProcess] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._started: asyncio.Future[None] = asyncio.Future()
        self._has_jobs = asyncio.Event()
        self._is_closed = False
        self._spawn_after = self._last_ordinary = 0.0
        self._watcher = asyncio.create_task(self._watch())

    async def start(self) -> None:
        """Returns once ordinary pages can be served. The other workers start after that."""
        self._spawn()
        await self._started

    async def close(self) -> None:
        self._is_closed = True
        self._watcher.cancel()
        for worker in self._workers:
            worker.kill()
        await asyncio.gather(*self._tasks)

    def submit(self, job: Job) -> None:
        """To abandon the job, cancel its outcome."""
        job.outcome.add_done_callback(lambda _: self._scheduler.withdraw(job))
        self._scheduler.add(job)
        self._has_jobs.set()
        self._dispatch()

    @property
    def _warm(self) -> int:
        return sum(worker.is_warm for worker in self._workers)

    @property
    def _wanted(self) -> int:
        scheduler = self._scheduler
        if not self._started.done():
            return scheduler.ordinary
        extra = min(max(scheduler.long_running - scheduler.places, 0), EXTRA_WORKERS)
        return scheduler.ordinary + scheduler.places + extra

    def _spawn(self) -> None:
        while len(self._workers) < self._wanted and time.monotonic() >= self._spawn_after:
            self._workers.add(worker := WorkerProcess(self._site))
            self._tasks.add(task := asyncio.create_task(self._supervise(worker)))
            task.add_done_callback(self._tasks.discard)

    def _dispatch(self) -> None:
        while self._idle and (job := self._scheduler.take(self._warm)):
            if not job.is_slow:
                self._last_ordinary = time.monotonic()
            self._idle.pop().begin(job)  # the last to finish has the warmest caches

    async def _supervise(self, worker: WorkerProcess) -> None:
        """A worker's whole life."""
        try:
            while message := await worker.receive():
                if isinstance(message, Reply) and worker.job:
                    worker.job.finish(message)
                elif isinstance(message, Extension) and worker.job:
                    worker.job.seconds += message.seconds
                elif isinstance(message, Ready) and not self._take_back(worker):
                    break
        finally:
            self._remove(worker)
            await worker.close()
            await asyncio.to_thread(self._site.clean_up, self._instance, worker.pid)

    def _take_back(self, worker: WorkerProcess) -> bool:
        """Takes back a worker that has nothing in hand. False if it is not to be kept."""
        was_slow = worker.last_cost > COSTLY_SECONDS
        if worker.job:
            self._scheduler.note_cost(worker.job, worker.last_cost)
        self._release(worker)
        worker.limit_cores(False)
        if not self._started.done() and self._warm >= self._scheduler.ordinary:
            self._started.set_result(None)
            self._has_jobs.set()
        # Memory that is never given back would count against later requests.
        is_bloated = was_slow and worker.usage()[1] > max(self._limits.megabytes / 2, 500)
        if is_bloated or self._warm > self._wanted:
            return False
        self._idle.append(worker)
        self._dispatch()
        return True

    def _release(self, worker: WorkerProcess) -> None:
        job, worker.job = worker.job, None
        if not job:
            return
        self._scheduler.running.discard(job)
        if job.outcome.done():
            return
        if worker.told_to_stop is None or self._is_closed:
            _log.warning("A worker ended in the middle of a request")
            job.finish(limits.cut_short())
        else:
            job.is_long = True
            self._scheduler.add(job)

    def _remove(self, worker: WorkerProcess) -> None:
        self._release(worker)
        self._workers.discard(worker)
        if worker in self._idle:
            self._idle.remove(worker)
        if not worker.is_warm:
            self._spawn_after = time.monotonic() + GRACE_SECONDS
            if not self._started.done():
                self._started.set_exception(RuntimeError("A worker could not start."))
        self._has_jobs.set()

    async def _watch(self) -> None:
        while await self._has_jobs.wait():
            await asyncio.sleep(_CHECK_SECONDS)
            try:
                self._check_all()
            except OSError as error:  # the system has no room for another process
                log_fault("A worker could not start", error)
                self._spawn_after = time.monotonic() + GRACE_SECONDS

    def _check_all(self) -> None:
        now, waiting = time.monotonic(), self._scheduler.waiting
        for job in waiting:
            if now - job.arrived > self._limits.wait_seconds:
                job.finish(self._limits.too_busy())
        make_room = self._scheduler.is_crowded and now - self._last_ordinary < _ROOM_SECONDS
        for worker in self._workers:
            worker.limit_cores(make_room and worker.job is not None and worker.job.is_slow)
            if worker.job and now - worker.started > _CHECK_SECONDS:
                self._check(worker, worker.job, now)
        self._dispatch()
        self._spawn()
        if not (waiting or self._scheduler.running or len(self._workers) < self._wanted):
            self._has_jobs.clear()

    def _check(self, worker: WorkerProcess, job: Job, now: float) -> None:
        elapsed, (processor, megabytes) = now - worker.started, worker.usage()
        if megabytes > self._limits.megabytes:
            _refuse(job, self._limits.too_large())
            worker.kill()
        elif worker.told_to_stop is not None:
            if now - worker.told_to_stop > GRACE_SECONDS:
                worker.kill()
        elif elapsed > job.seconds:
            _refuse(job, limits.too_slow(job.seconds))
            worker.stop()
        elif job.proves_long(elapsed, processor):
            job.is_long = job.is_long or job.is_change or self._scheduler.has_place(self._warm)
            if job.outcome.cancelled() or not job.is_long:
                worker.stop()


def _refuse(job: Job, error: limits.LimitError) -> None:
    if not job.outcome.done() or job.is_change:
        _log.warning("A request was stopped: %s", error.name)
    job.finish(error)
