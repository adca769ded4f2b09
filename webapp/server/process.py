"""The front's handle on one worker process."""

import asyncio
import multiprocessing
import os
import pickle
import socket
import time
from contextlib import suppress
from typing import IO

import psutil

from webapp.server import worker
from webapp.server.messages import NUMBER, Extension, Ready, Reply, Request, pack
from webapp.server.scheduling import Job
from webapp.server.site import Site

_CHUNK = 2**20


class WorkerProcess:
    def __init__(self, site: Site) -> None:
        self.job: Job | None = None
        self.is_warm = self._is_limited = False
        self.started = 0.0  # when its job did
        self.last_cost = 0.0  # the processor seconds of the job that it has just finished
        self.told_to_stop: float | None = None
        self._number, self._processor_seconds = 0, 0.0
        self._sending: asyncio.Task[None] | None = None
        self._writer: asyncio.StreamWriter | None = None
        (self._channel, channel), (self._stops, stops) = _socket_pair(), _socket_pair()
        with channel, stops:
            spawn = multiprocessing.get_context("spawn").Process
            self._child = spawn(target=worker.main, args=(site, channel, stops), daemon=True)
            self._child.start()
        self._usage = psutil.Process(self._child.pid)
        self.pid = self._usage.pid

    async def receive(self) -> Reply | Extension | Ready | None:
        """None once the process has ended."""
        try:
            if not self._writer:
                self._reader, self._writer = await asyncio.open_connection(sock=self._channel)
            (size,) = NUMBER.unpack(await self._reader.readexactly(NUMBER.size))
            message: Reply | Extension | Ready = pickle.loads(await self._reader.readexactly(size))
        except (EOFError, OSError):
            return None
        if isinstance(message, Ready):
            self.last_cost = message.processor_seconds - self._processor_seconds
            self.is_warm, self._processor_seconds = True, message.processor_seconds
        return message

    def begin(self, job: Job) -> None:
        assert self._writer
        self.job, self.started, self.told_to_stop = job, time.monotonic(), None
        self._number += 1
        size = job.body.seek(0, os.SEEK_END) if job.body else 0
        self._writer.write(pack(Request(self._number, job.environ, size, job.seconds)))
        if job.body and size:
            self._sending = asyncio.create_task(_send(job.body, self._writer))

    def usage(self) -> tuple[float, float]:
        """The processor seconds that its job has had, and the megabytes that it holds."""
        try:
            used = sum(self._usage.cpu_times()[:2]) - self._processor_seconds
            return used, self._usage.memory_info().rss / 1e6
        except psutil.Error:  # it has just ended
            return 0, 0

    def limit_cores(self, limited: bool) -> None:
        """Keeps it to half of the cores, or frees it. A lower priority could not be undone."""
        if limited == self._is_limited or not hasattr(psutil.Process, "cpu_affinity"):  # macOS
            return
        self._is_limited = limited
        with suppress(psutil.Error, OSError):
            cores = psutil.Process().cpu_affinity()
            # Linux sets it for each thread, and Windows for the whole process.
            ids = [each.id for each in self._usage.threads()] if psutil.LINUX else [self.pid]
            for each in ids:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(each).cpu_affinity(cores[len(cores) // 2 * limited :])

    def stop(self) -> None:
        """Asks it to drop its job, which saves the seconds that a new worker takes to start."""
        if self.told_to_stop is None:
            self.told_to_stop = time.monotonic()
            with suppress(OSError):
                self._stops.sendall(NUMBER.pack(self._number))

    def kill(self) -> None:
        self._child.kill()

    async def close(self) -> None:
        self.kill()
        if self._sending:
            self._sending.cancel()
        (self._writer or self._channel).close()
        self._stops.close()
        await asyncio.to_thread(self._child.join)


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for end in pair:
        if end.family == socket.AF_INET:  # on Windows, where TCP would hold back a short message
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return pair


async def _send(body: IO[bytes], writer: asyncio.StreamWriter) -> None:
    body.seek(0)
    with suppress(OSError, ValueError):  # the worker has ended, or the body has been closed
        while chunk := await asyncio.to_thread(body.read, _CHUNK):
            writer.write(chunk)
            await writer.drain()
