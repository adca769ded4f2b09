"""A lecture hall on loopback: python -m benchmarks.load [SECONDS]

No client pauses between requests, so each stands for many readers.
"""

import json
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np

from benchmarks._unseen import nudged, uncached
from tests.server import Server, serving

CLIENTS, SECONDS = 200, 60
HEAVY_CLIENTS = (0, 4, 24)
_NOISE = "x,y\n" + "\n".join(f"{x},{x * 7919 % 101}" for x in range(500))
_EVOLUTION = {"data": _NOISE, "population": 1000, "generations": 200, "size": 40}
HEAVIEST = (
    f"/lessons/genetic-programming?{urlencode(_EVOLUTION)}",
    "/lessons/magic-squares?order=64&last=64",
    "/distributions/gamma?shape=2&rate=1&draws=100000",
)

Chooser = Callable[[Random], str]


class Reply(NamedTuple):
    status: int | str
    seconds: float


def client(port: int, choose: Chooser, until: float) -> list[Reply]:
    chance, replies = Random(), []
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        while (start := time.monotonic()) < until:
            try:
                connection.request("GET", choose(chance), headers={"Accept-Encoding": "gzip"})
                response = connection.getresponse()
                response.read()
                status: int | str = response.status
            except (OSError, HTTPException) as error:
                status = type(error).__name__
                connection.close()
            replies.append(Reply(status, time.monotonic() - start))
    return replies


def crowd(
    server: Server, sizes: dict[Chooser, int], seconds: float
) -> tuple[list[list[Reply]], list[int]]:
    """The replies to each kind of client, and the workers' megabytes at even intervals."""
    until, memory = time.monotonic() + seconds, []
    with ThreadPoolExecutor(sum(sizes.values())) as pool:
        kinds = [
            [pool.submit(client, server.port, choose, until) for _ in range(count)]
            for choose, count in sizes.items()
        ]
        for left in np.linspace(seconds, 0, 13):
            time.sleep(max(until - left - time.monotonic(), 0))
            memory.append(sum(each.memory_info().rss for each in server.workers()) // 10**6)
    return [[reply for each in kind for reply in each.result()] for kind in kinds], memory


def cpu_seconds(server: Server) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in server.workers())


def summary(replies: list[Reply], seconds: float) -> str:
    errors = Counter(reply.status for reply in replies if reply.status != 200)
    middle, most, worst = np.percentile([reply.seconds * 1e3 for reply in replies], [50, 95, 100])
    return (
        f"{len(replies) / seconds:.1f} a second, errors: {dict(errors) or 'none'}; "
        f"median {middle:.0f} ms, 95% within {most:.0f} ms, slowest {worst:.0f} ms"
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


def main(seconds: float = SECONDS) -> None:
    workers = min(os.cpu_count() or 1, 8)
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), workers) as server:
        pages = valid_variants(server)

        def slider(chance: Random) -> str:
            return f"/distributions/gamma?shape={chance.uniform(1, 9):.6f}&rate=1&event=X%3E2"

        def mixed(chance: Random) -> str:
            """Half are repeated, a quarter move a slider, and a quarter are any page, afresh."""
            page = chance.choice(pages)
            return chance.choice([page, page, slider(chance), uncached(page)])

        def heavy(chance: Random) -> str:
            return uncached(chance.choice(HEAVIEST))

        used = cpu_seconds(server)
        (replies,), memory = crowd(server, {mixed: CLIENTS}, seconds)
        each = (cpu_seconds(server) - used) / len(replies) * 1e3
        print(f"{CLIENTS} clients, {seconds:g} s, {workers} workers: {summary(replies, seconds)}")
        print(f"  {each:.1f} ms of the workers' processor time for each")
        print(f"  MB in all, every {seconds / 12:.2g} s: {' '.join(map(str, memory))}", flush=True)
        for count in HEAVY_CLIENTS:
            (ordinary, slow), _ = crowd(server, {slider: 4, heavy: count}, seconds / 4)
            print(f"4 clients on new pages, beside {count} that send the heaviest input")
            print(f"  ordinary: {summary(ordinary, seconds / 4)}", flush=True)
            if slow:
                print(f"  heavy: {summary(slow, seconds / 4)}")
        print(*server.log.read_text().splitlines()[2:], sep="\n", end="")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
