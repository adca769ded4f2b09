"""`workings serve`."""

import os
import socket

import click
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from webapp import create_app
from webapp.cli.folder import data_folder
from webapp.connected.gate import THREADS

_MOST_DEFAULT_WORKERS = 8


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
    help="Number of processes.",
)
def serve(host: str, port: int, workers: int) -> None:
    """Serve the site, first creating or migrating its database."""
    with data_folder() as instance:
        address = _free_address(host, port)
        create_app(instance)
    server = Granian(
        "webapp:create_app",
        factory=True,
        interface=Interfaces.WSGI,
        address=address,
        port=port,
        workers=workers,
        blocking_threads=THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
    )
    click.echo(f"Workings is at http://{f'[{host}]' if ':' in host else host}:{port}/")
    server.serve()


def _free_address(host: str, port: int) -> str:
    """The host as an IP address. Granian would quietly share a port that another site holds."""
    try:
        family, *_, target = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(target[0]), port), family=family).close()
    except OSError as error:
        cause = f"Cannot listen on {host}:{port}: {error.strerror}."
        raise click.ClickException(f"{cause} Choose another --port or --host.") from None
    return str(target[0])
