"""`workings serve`."""

import os
import socket
import threading
import time
from contextlib import closing
from functools import partial
from http.client import HTTPConnection, HTTPException

import click
from flask import Flask
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server.mp import MPServer

from webapp import create_app
from webapp.cli.data_folder import data_folder
from webapp.datasets.parquet.duckdb_engine import clear_spills
from webapp.datasets.quotas import MB, Quotas
from webapp.lessons import catalogue
from webapp.server.front import Front
from webapp.server.site import Site
from webapp.views.routes import site_search, thumbnail

_MOST_DEFAULT_WORKERS = 8
_MOST_WAITING = 4096  # requests; more get status 503 after ten seconds
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class _Server(MPServer):
    def signal_handler_interrupt(self, *_: object, **__: object) -> None:
        # `make` passes on a signal that the server also got. The second would interrupt the first
        # while it holds a lock, and the server would never stop.
        if not self.interrupt_signal:
            super().signal_handler_interrupt()  # type: ignore[no-untyped-call]


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="WORKINGS_HOST",
    help="Address to listen on. 0.0.0.0 opens the site to other machines.",
)
@click.option("--port", default=8000, envvar="WORKINGS_PORT", type=click.IntRange(1, 65535))
@click.option(
    "--workers",
    default=min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS),
    envvar="WORKINGS_WORKERS",
    type=click.IntRange(1),
    help="Number of processes for ordinary pages. Long requests have more.",
)
def serve(host: str, port: int, workers: int) -> None:
    """Serve the site, first creating or migrating its database."""
    with data_folder() as instance:
        address = _free_address(host, port)
        create_app(instance)
    _share_the_machine(workers)
    server = _Server(
        "workings",
        interface=Interfaces.ASGI,
        address=address,
        port=port,
        workers=1,  # the front, which starts the workers itself
        backpressure=_MOST_WAITING,
        backpressure_timeout=10_000,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )
    line = f"Workings is at http://{f'[{host}]' if ':' in host else host}:{port}/"
    server.on_startup(
        threading.Thread(target=_announce, args=(line, address, port), daemon=True).start
    )
    server.serve(target_loader=partial(Front, site(), workers), wrap_loader=False)


def site() -> Site:
    return Site(
        create_app,
        warm_up,
        clean_up=clear_spills,
        largest_body=(Quotas.from_environment().upload_mb + 5) * MB,
        instant_endpoints={"health", "static", "maths_font"},
        download_endpoints={"tables.download_csv", "tables.download_parquet"},
        # A workbook is read whole before any of it can be previewed.
        deadline_factors={"uploads.show": 4},
    )


def warm_up(app: Flask) -> None:
    """Does the work that would otherwise fall on the first visitors."""
    for name in app.jinja_env.list_templates(["html"]):
        app.jinja_env.get_template(name)
    for lesson in catalogue.lessons():
        with app.test_request_context():
            thumbnail(lesson)
    with app.test_request_context():
        site_search()


def _share_the_machine(workers: int) -> None:
    """Settings that workers read as they start."""
    # BLAS threads spin while they wait for a busy core, which made a small SVD 35 times as costly.
    share = str(max((os.cpu_count() or 1) // workers, 1))
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, share)
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # glibc keeps freed memory for each thread


def _announce(line: str, address: str, port: int) -> None:
    """Prints the line once a worker has answered."""
    while True:
        try:
            with closing(HTTPConnection(_LOOPBACK.get(address, address), port)) as connection:
                connection.request("GET", "/healthz")
                connection.getresponse().read()
        except (OSError, HTTPException):
            time.sleep(0.1)
        else:
            return click.echo(line)


def _free_address(host: str, port: int) -> str:
    """The host as an IP address. Granian would quietly share a port that another site holds."""
    try:
        family, *_, target = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(target[0]), port), family=family).close()
    except OSError as error:
        cause = f"Cannot listen on {host}:{port}: {error.strerror}."
        raise click.ClickException(f"{cause} Choose another --port or --host.") from None
    return str(target[0])
