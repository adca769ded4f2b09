"""Lets ordinary pages overtake long calculations.

A worker's threads share one interpreter, so each long calculation slows every page, and enough of
them would take all the threads. Requests therefore start in a wide lane, and one that has used its
allowance moves, at its next step, to a narrow one.
"""

import gc
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from mathcore.worked import Answer, Working
from webapp.connected.gate import THREADS

SERVER_THREADS = 64  # of each worker; all but a few are only waiting for a lane
ALLOWANCE_SECONDS = 0.1  # of processor time
LONG_AT_ONCE = 2  # with only one, a crowd on ordinary pages starves them


class Lane:
    """First come, first served. A semaphore lets newcomers push in, and so starves the rest."""

    def __init__(self, places: int) -> None:
        self._free = places
        self._waiting: deque[threading.Event] = deque()
        self._lock = threading.Lock()

    def enter(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(called := threading.Event())
        called.wait()

    def leave(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1


@dataclass
class _Turn:
    lane: Lane
    started: float


_quick, _slow = Lane(THREADS), Lane(LONG_AT_ONCE)
_turn: ContextVar[_Turn | None] = ContextVar("turn", default=None)


def _excuse_collection(phase: str, _: object) -> None:
    """Collecting other requests' garbage can take a whole allowance, on any page's thread."""
    if turn := _turn.get():
        turn.started += time.thread_time() * (1 if phase == "stop" else -1)


gc.callbacks.append(_excuse_collection)


@contextmanager
def taking_turns() -> Iterator[None]:
    """Around one request."""
    _quick.enter()
    token = _turn.set(turn := _Turn(_quick, time.thread_time()))
    try:
        yield
    finally:
        _turn.reset(token)
        turn.lane.leave()


def paced(working: Working[Answer]) -> Working[Answer]:
    """The same calculation, which gives way to other requests once it has proved long."""
    turn = _turn.get()
    while turn and turn.lane is _quick:
        try:
            yield next(working)
        except StopIteration as finished:
            answer: Answer = finished.value
            return answer
        if time.thread_time() - turn.started > ALLOWANCE_SECONDS:
            _quick.leave()
            _slow.enter()
            turn.lane = _slow
    return (yield from working)
