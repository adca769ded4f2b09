"""Drops a worker's request when the front says so, by raising an exception in the midst of it."""

import _thread
import logging
import os
import signal
import socket
import sys
import threading
import time
import traceback
from contextlib import suppress
from types import FrameType

from webapp.server.messages import NUMBER

_RETRY_SECONDS = 0.02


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
