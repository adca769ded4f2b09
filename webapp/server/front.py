"""The process that takes every request. It never calculates, so it is always free to answer."""

import asyncio
import multiprocessing
import os
import re
import threading
from collections.abc import AsyncIterator, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from cachetools import LRUCache
from werkzeug.exceptions import HTTPException

from webapp.server import caching, limits, logs
from webapp.server.asgi import Exchange, Message, Receive, Send
from webapp.server.messages import Reply
from webapp.server.pool import WorkerPool
from webapp.server.scheduling import Job
from webapp.server.site import Site, call, whole_reply

CACHE_BYTES = 64 * 2**20
UPLOADS_AT_ONCE, DOWNLOADS_AT_ONCE = 16, 8
_SMALL_BODY = 250_000  # bytes, which are kept in memory and need no turn
_PIECE = 2**18  # of a download, so that a slow reader is not taken for a silent one
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
# All that a cached reply depends on.
_CACHE_KEY = (
    *("PATH_INFO", "QUERY_STRING", "HTTP_HOST", "HTTP_ACCEPT_ENCODING", "wsgi.url_scheme"),
    *(f"HTTP_X_FORWARDED_{name}" for name in ("PROTO", "HOST", "PREFIX")),
)


class _SpoolError(Exception):
    """Holds the system's error from saving a body. The site has words for a full disk."""


class Front:
    """An ASGI application. Its own copy of the site serves files, cached replies and refusals."""

    def __init__(self, site: Site, workers: int) -> None:
        self._workers, self._limits = workers, limits.Limits.from_environment()
        self._site, self._app = site, site.load()
        self._routes = self._app.url_map.bind("")
        self._cache = LRUCache[Hashable, caching.CachedReply](CACHE_BYTES, lambda e: e.size)
        self._uploads = asyncio.Semaphore(UPLOADS_AT_ONCE)
        self._downloads = asyncio.Semaphore(DOWNLOADS_AT_ONCE)
        self._page_threads, self._download_thread = ThreadPoolExecutor(8), ThreadPoolExecutor(1)
        threading.Thread(target=_end_with_parent, daemon=True).start()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._lifespan(receive, send)
        try:
            await self._answer(Exchange(scope, receive, send))
        except ConnectionError:
            pass  # the client has left
        except Exception as error:
            # The server would log the message too, which may quote someone's data.
            raise RuntimeError(f"A reply was cut short\n{logs.format_fault(error)}") from None

    async def _lifespan(self, receive: Receive, send: Send) -> None:
        await receive()
        instance = Path(self._app.instance_path)
        self._pool = WorkerPool(self._site, self._workers, self._limits, instance)
        try:
            await self._pool.start()
        except RuntimeError as error:
            await send({"type": "lifespan.startup.failed", "message": str(error)})
            return
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self._pool.close()
        await send({"type": "lifespan.shutdown.complete"})

    async def _answer(self, exchange: Exchange) -> None:
        environ, endpoint = exchange.environ, self._endpoint(exchange.environ)
        try:
            if environ["REQUEST_METHOD"] not in _SAFE_METHODS:
                await self._change(exchange, endpoint)
            elif endpoint in self._site.download_endpoints:
                await self._download(exchange)
            elif entry := self._cache.get(_cache_key(environ)):
                await self._answer_here(exchange, {caching.ENTRY: entry})
            elif endpoint in self._site.instant_endpoints:
                await self._answer_here(exchange, {})
            else:
                await self._calculate(exchange, endpoint)
        except limits.LimitError as error:
            await self._answer_here(exchange, {limits.REFUSAL: error})
        except _SpoolError as error:
            await self._answer_here(exchange, {limits.REFUSAL: error.args[0]})

    def _endpoint(self, environ: dict[str, Any]) -> str:
        try:
            return str(self._routes.match(environ["PATH_INFO"], environ["REQUEST_METHOD"])[0])
        except HTTPException:
            return ""

    async def _answer_here(self, exchange: Exchange, given: dict[str, Any]) -> None:
        # On a thread, since who is asking may be a question for the database.
        reply = self._page_threads.submit(whole_reply, self._app, exchange.environ | given)
        await _send(exchange, await asyncio.wrap_future(reply))

    async def _calculate(self, exchange: Exchange, endpoint: str) -> None:
        environ = exchange.environ
        seconds = self._limits.seconds * self._site.deadline_factors.get(endpoint, 1)
        job = Job(environ, _kind(environ), seconds)
        disconnection = asyncio.create_task(exchange.disconnection())
        disconnection.add_done_callback(lambda _: job.outcome.cancel())
        try:
            reply = await self._run(job)
        finally:
            disconnection.cancel()
        if reply.entry:
            self._cache[_cache_key(environ)] = reply.entry
        if reply.moves:
            self._app.extensions["visits"].add(reply.moves)
        await _send(exchange, reply)

    async def _run(self, job: Job) -> Reply:
        self._pool.submit(job)
        await asyncio.wait([job.outcome])
        if job.outcome.cancelled():
            raise ConnectionResetError
        if isinstance(outcome := job.outcome.result(), Exception):
            raise outcome
        return outcome

    async def _change(self, exchange: Exchange, endpoint: str) -> None:
        """The body is received whole first, so that no worker waits for a slow sender."""
        environ, seconds = exchange.environ, max(self._limits.seconds, limits.CHANGE_SECONDS)
        size = int(environ.get("CONTENT_LENGTH") or -1)
        async with nullcontext() if 0 <= size <= _SMALL_BODY else self._place_in(self._uploads):
            with SpooledTemporaryFile(_SMALL_BODY) as body:
                if size <= self._site.largest_body:  # the site refuses more by its length alone
                    await self._receive(exchange, body)
                reply = await self._run(Job(environ, endpoint, seconds, True, body))
        await _send(exchange, reply)

    async def _receive(self, exchange: Exchange, body: IO[bytes]) -> None:
        environ = exchange.environ
        try:
            async with asyncio.timeout(limits.TRANSFER_SECONDS):
                await exchange.read_into(body, self._site.largest_body)
            body.flush()
        except TimeoutError:
            raise limits.not_received() from None
        except ConnectionError:
            raise
        except OSError as error:
            with suppress(OSError):
                body.close()
            raise _SpoolError(error) from None
        if body.tell() < int(environ.setdefault("CONTENT_LENGTH", str(body.tell()))):
            raise ConnectionResetError

    async def _download(self, exchange: Exchange) -> None:
        """A stored table goes a batch at a time, at its reader's pace, and holds no worker."""
        async with self._place_in(self._downloads):
            opening = self._page_threads.submit(call, self._app, exchange.environ)
            status, headers, chunks = await asyncio.wrap_future(opening)
            disconnection = asyncio.create_task(exchange.disconnection())
            thread = self._download_thread
            try:
                async with asyncio.timeout(limits.TRANSFER_SECONDS):
                    await exchange.start(status, headers)
                    while not disconnection.done():
                        chunk = await asyncio.wrap_future(thread.submit(next, chunks, None))
                        if chunk is None:
                            return await exchange.write(b"")
                        for start in range(0, len(chunk), _PIECE):
                            async with asyncio.timeout(limits.SILENCE_SECONDS):
                                await exchange.write(chunk[start : start + _PIECE], more=True)
            finally:
                disconnection.cancel()
                thread.submit(chunks.close)

    @asynccontextmanager
    async def _place_in(self, places: asyncio.Semaphore) -> AsyncIterator[None]:
        try:
            await asyncio.wait_for(places.acquire(), self._limits.wait_seconds)
        except TimeoutError:
            raise self._limits.too_busy() from None
        try:
            yield
        finally:
            places.release()


async def _send(exchange: Exchange, reply: Reply) -> None:
    await exchange.start(reply.status, reply.headers)
    await exchange.write(reply.body)


def _cache_key(environ: dict[str, Any]) -> Hashable:
    return tuple(map(environ.get, _CACHE_KEY))


def _kind(environ: dict[str, Any]) -> Hashable:
    """Requests look alike if they give the same fields of one page about as much text."""
    query = environ["QUERY_STRING"]
    return hash((environ["PATH_INFO"], re.sub(r"=[^&]*", "", query), len(query).bit_length()))


def _end_with_parent() -> None:
    """If the command itself is killed. The workers then end too."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
