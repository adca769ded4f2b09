"""One request and its reply in ASGI, which, unlike WSGI, says when the client has left."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from webapp.server.limits import SILENCE_SECONDS

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Exchange:
    def __init__(self, scope: Message, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self.environ = _environ(scope)

    async def read_into(self, body: IO[bytes], most: int) -> None:
        """Reads to the end of the body, or until it has passed `most` bytes."""
        while body.tell() <= most:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ConnectionResetError
            await asyncio.to_thread(body.write, message.get("body", b""))
            if not message.get("more_body"):
                break

    async def disconnection(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def start(self, status: int, headers: list[tuple[str, str]]) -> None:
        pairs = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        await self._send({"type": "http.response.start", "status": status, "headers": pairs})

    async def write(self, chunk: bytes, more: bool = False) -> None:
        await self._send({"type": "http.response.body", "body": chunk, "more_body": more})


def _environ(scope: Message) -> dict[str, Any]:
    """The request as WSGI describes it, with an empty body."""
    environ: dict[str, Any] = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(),
    }
    for name, value in scope["headers"]:
        # Transfer-Encoding has been undone, and X_Forwarded_For must not pass for a proxy's header.
        if name == b"transfer-encoding" or b"_" in name:
            continue
        key, text = name.decode("latin-1").upper().replace("-", "_"), value.decode("latin-1")
        key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
        joint = "; " if key == "HTTP_COOKIE" else ","
        environ[key] = f"{environ[key]}{joint}{text}" if key in environ else text
    return environ
