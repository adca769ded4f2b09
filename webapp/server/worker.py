"""A process that runs the site for one request at a time, and can drop that request if told."""

import _thread
import contextvars
import faulthandler
import gc
import logging
import os
import pickle
import signal
import socket
import sys
import threading
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from types import FrameType, SimpleNamespace
from typing import Any

import pyarrow as pa
from flask import Flask
from werkzeug.wsgi import LimitedStream

from webapp.server import limits, logs
from webapp.server.messages import NUMBER, Extension, Ready, Reply, Request, pack
from webapp.server.site import Site, whole_reply

_RETRY_SECONDS = 0.02
_RELEASE_MEMORY_AFTER_SECONDS = 0.5
_ORPHAN_SECONDS = 60  # past its deadline, after which a worker that nobody has killed ends itself


class RequestInterrupt(BaseException):
    """Like KeyboardInterrupt, it passes every `except Exception` and runs every `finally`."""


class Interrupter:
    """Interrupts the main thread, once, when the front names the request in hand."""

    def __init__(self, stops: socket.socket) -> None:
        self.in_hand: int | None = None
        self.has_raised = False
        self._unwanted = 0
        # Ctrl+C reaches the whole group of processes too. That is for the front to act on.
        signal.signal(signal.SIGINT, self._raise)
        threading.Thread(target=self._listen, args=[stops], daemon=True).start()
        # DuckDB turns `RequestInterrupt` into an error of its own, which is no fault.
        for handler in logging.getLogger().handlers:
            handler.addFilter(lambda _: not self.has_raised)

    def begin(self, number: int) -> None:
        self.in_hand = number
        self._raise(0, None)  # on a busy machine, the word to stop can come first

    def _listen(self, stops: socket.socket) -> None:
        with suppress(OSError), stops.makefile("rb") as numbers:
            while data := numbers.read(NUMBER.size):
                (self._unwanted,) = NUMBER.unpack(data)
                while self.in_hand == self._unwanted:
                    _interrupt()
                    time.sleep(_RETRY_SECONDS)
        os._exit(0)  # the front has gone

    def _raise(self, _: int, frame: FrameType | None) -> None:
        if self.in_hand == self._unwanted and not _is_importing(frame):
            self.in_hand, self.has_raised = None, True
            raise RequestInterrupt


def _interrupt() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:  # a real signal also ends a wait for a lock or a socket
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _is_importing(frame: FrameType | None) -> bool:
    """A module that was half loaded could spoil later requests."""
    files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
    return any(file.startswith("<frozen importlib") for file in files)


def main(site: Site, channel: socket.socket, stops: socket.socket) -> None:
    app = site.load()
    interrupter = Interrupter(stops)
    site.warm_up(app)
    # A full collection would otherwise search every library's objects, and stall a page.
    gc.collect()
    gc.freeze()
    with suppress(ConnectionError):  # the front has gone
        _Worker(app, channel, interrupter).serve()


class _Worker:
    def __init__(self, app: Flask, channel: socket.socket, interrupter: Interrupter) -> None:
        self._app, self._channel, self._interrupter = app, channel, interrupter
        self._incoming = channel.makefile("rb")
        self._moves: Counter[tuple[str, str]] = Counter()
        app.extensions["visits"] = SimpleNamespace(add=self._moves.update)

    def serve(self) -> None:
        while True:
            self._channel.sendall(pack(Ready(time.process_time())))
            if not (size := self._incoming.read(NUMBER.size)):
                return
            request: Request = pickle.loads(self._incoming.read(*NUMBER.unpack(size)))
            started = time.monotonic()
            self._handle(request)
            if time.monotonic() - started > _RELEASE_MEMORY_AFTER_SECONDS:
                gc.collect()
                pa.default_memory_pool().release_unused()

    def _handle(self, request: Request) -> None:
        self._due = time.monotonic() + _ORPHAN_SECONDS
        self._allow(request.seconds)
        threads = set(threading.enumerate())
        body = LimitedStream(self._incoming, request.body_size)
        environ = request.environ | {"wsgi.input": body, limits.EXTEND: self._extend}
        # In a context of its own, so that no stop can leave a setting of NumPy's or Flask's behind.
        reply = contextvars.copy_context().run(self._attempt, request.number, environ)
        while not body.is_exhausted:
            body.read(2**20)
        if reply:
            self._channel.sendall(pack(reply))
        self._moves.clear()
        if environ["REQUEST_METHOD"] == "POST":
            # An import goes on after its reply, and stays under this request's limits.
            for thread in set(threading.enumerate()) - threads:
                if type(thread) is threading.Thread and thread.is_alive():
                    thread.join()
        faulthandler.cancel_dump_traceback_later()

    def _attempt(self, number: int, environ: dict[str, Any]) -> Reply | None:
        interrupter, reply = self._interrupter, None
        with suppress(RequestInterrupt):
            try:
                interrupter.begin(number)
                reply = replace(whole_reply(self._app, environ), moves=self._moves)
            except Exception as error:
                logs.log_fault("A reply was cut short", error)
            finally:
                interrupter.in_hand = None
        was_stopped, interrupter.has_raised = interrupter.has_raised, False
        return None if was_stopped else reply

    def _allow(self, seconds: float) -> None:
        """This timer needs no interpreter, so it ends even an orphan that is stuck in a library."""
        self._due += seconds
        faulthandler.dump_traceback_later(self._due - time.monotonic(), exit=True)

    def _extend(self, seconds: float) -> None:
        self._allow(seconds)
        self._channel.sendall(pack(Extension(seconds)))
