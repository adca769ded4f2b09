"""A lecture hall on loopback: python -m benchmarks.load [SECONDS]

No client pauses between requests, so each stands for many readers.
"""

import itertools
import json
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from select import select
from typing import NamedTuple
from urllib.request import urlopen

import numpy as np
import psutil

from benchmarks import _heavy
from benchmarks._unseen import nudged, uncached
from tests.support.server import Server, serving

CLIENTS, SECONDS = 200, 60
MOST_MB = 3500  # with two workers
HEAVY_CLIENTS, ORDINARY_CLIENTS = 24, (1, 4)

Chooser = Callable[[Random], str]


class Reply(NamedTuple):
    status: int | str
    seconds: float


def client(port: int, choose: Chooser, until: float, leaves: bool) -> list[Reply]:
    """Asks without pause. One that `leaves` does not wait for its last reply."""
    chance, replies = Random(), []
    with closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        while (start := time.monotonic()) < until:
            try:
                connection.request("GET", choose(chance), headers={"Accept-Encoding": "gzip"})
                if leaves and not select([connection.sock], [], [], until - start)[0]:
                    break
                response = connection.getresponse()
                response.read()
                status: int | str = response.status
            except (OSError, HTTPException) as error:
                status = type(error).__name__
                connection.close()
            replies.append(Reply(status, time.monotonic() - start))
    return replies


def crowd(
    server: Server, choose: Chooser, count: int, seconds: float, heavy: Sequence[str] = ()
) -> tuple[list[Reply], list[Reply], int]:
    """The replies to ordinary clients and to heavy ones, and the server's most megabytes."""

    def choose_heavy(chance: Random) -> str:
        return uncached(chance.choice(heavy))

    until, memory, processes = time.monotonic() + seconds, 0, server.processes()
    with ThreadPoolExecutor(count + HEAVY_CLIENTS) as pool:
        kinds = [
            [pool.submit(client, server.port, chooser, until, leaves) for _ in range(size)]
            for chooser, size, leaves in (
                (choose, count, False),
                (choose_heavy, HEAVY_CLIENTS if heavy else 0, True),
            )
        ]
        for turn in itertools.takewhile(lambda _: time.monotonic() < until, itertools.count(1)):
            time.sleep(0.1)
            processes = processes if turn % 20 else server.processes()
            memory = max(memory, sum(map(megabytes, processes)))
    ordinary, slow = ([reply for each in kind for reply in each.result()] for kind in kinds)
    return ordinary, slow, memory


def megabytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss // 10**6
    except psutil.NoSuchProcess:
        return 0


def waits(replies: list[Reply]) -> list[float]:
    """The median, the 95th percentile and the longest, in milliseconds."""
    return np.percentile([reply.seconds * 1e3 for reply in replies], [50, 95, 100]).tolist()


def summary(replies: list[Reply], seconds: float) -> str:
    if not replies:
        return "none finished"
    errors = Counter(reply.status for reply in replies if reply.status != 200)
    middle, most, worst = waits(replies)
    return (
        f"{len(replies) / seconds:.1f} a second, errors: {dict(errors) or 'none'}; "
        f"median {middle:.1f} ms, 95% within {most:.0f} ms, slowest {worst:.0f} ms"
    )


def valid_variants(server: Server) -> list[str]:
    """Each page's opening example, with a number changed where the page accepts that."""
    with urlopen(f"{server.address}/lessons.json") as listing:
        openings = [lesson["examples"][0] for lesson in json.load(listing)]
    chance, found = Random(), []
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for opening in openings:
            connection.request("GET", url := nudged(opening, chance))
            response = connection.getresponse()
            response.read()
            found.append(url if response.status == 200 else opening)
    return found


def slider(chance: Random) -> str:
    return f"/distributions/gamma?shape={chance.uniform(1, 9):.6f}&rate=1&event=X%3E2"


def full_class(server: Server, seconds: float) -> None:
    pages = valid_variants(server)

    def mixed(chance: Random) -> str:
        """Half are repeated, a quarter move a slider, and a quarter are any page, afresh."""
        page = chance.choice(pages)
        return chance.choice([page, page, slider(chance), uncached(page)])

    replies, _, memory = crowd(server, mixed, CLIENTS, seconds)
    middle, _, worst = waits(replies)
    print(f"{CLIENTS} clients: {summary(replies, seconds)}")
    print(f"  The longest wait is {worst / middle:.1f} times the median (aim: 3); {memory} MB")


def beside_heavy(server: Server, count: int, seconds: float) -> None:
    idle, _, memory = crowd(server, slider, count, seconds / 3)
    print(f"{count} on new pages, on an idle site: {summary(idle, seconds / 3)}; {memory} MB")
    for name, urls in (_heavy.REQUESTS | {"all kinds": _heavy.ALL}).items():
        ordinary, slow, memory = crowd(server, slider, count, seconds, urls)
        ratio = waits(ordinary)[1] / waits(idle)[0]
        print(f"{count} beside {HEAVY_CLIENTS} that ask for {name}")
        print(f"  ordinary: {summary(ordinary, seconds)}")
        print(f"  heavy: {summary(slow, seconds)}")
        print(f"  95% within {ratio:.1f} times the idle median (aim: 5)")
        print(f"  {memory} MB at the most (aim: {MOST_MB})", flush=True)


def main(seconds: float = SECONDS) -> None:
    workers = min(os.cpu_count() or 1, 8)
    with tempfile.TemporaryDirectory() as name:
        _heavy.store_tables(folder := Path(name))
        started = time.monotonic()
        with serving(folder, workers) as server:
            print(f"With --workers {workers}, it answers after {time.monotonic() - started:.1f} s")
            while sum(each.cpu_percent(0.2) for each in server.workers()) > 10:
                pass  # the workers for long requests are still starting
            full_class(server, seconds)
            for count in ORDINARY_CLIENTS:
                beside_heavy(server, count, seconds / 5)
            print(*server.log.read_text().splitlines()[2:], sep="\n")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
