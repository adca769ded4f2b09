"""The messages between the front and its workers, sent over sockets that only they hold."""

import pickle
import struct
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from webapp.server.caching import CachedReply

NUMBER = struct.Struct("!Q")  # a message's length, or the number of a request to stop


@dataclass(frozen=True)
class Request:
    """Its body follows it."""

    number: int
    environ: dict[str, Any]
    body_size: int
    seconds: float


@dataclass(frozen=True)
class Reply:
    """It carries what must outlast a worker: the entry to cache, and the visit to count."""

    status: int
    headers: list[tuple[str, str]]
    body: bytes
    entry: CachedReply | None = None
    moves: Counter[tuple[str, str]] = field(default_factory=Counter)


@dataclass(frozen=True)
class Extension:
    seconds: float


@dataclass(frozen=True)
class Ready:
    """The worker has nothing in hand. If no reply came first, its request was stopped."""

    processor_seconds: float


def pack(message: Request | Reply | Extension | Ready) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return NUMBER.pack(len(data)) + data
