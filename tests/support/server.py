"""`workings serve` on a free loopback port, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

_WORKINGS = Path(sys.executable).with_name("workings")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {condition.__qualname__}.")
        time.sleep(0.05)
    return found


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, log, is_ready=lambda: True, stop=signal.SIGTERM, **options):
    """A process, from the moment that it is ready until the end of the block."""
    with (
        log.open("ab") as output,
        subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or is_ready(), 240)
            assert process.poll() is None, log.read_text()[-3000:]
            yield process
        finally:
            process.send_signal(stop)
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    port: int
    instance: Path
    log: Path

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}"

    def processes(self):
        command = psutil.Process(self.process.pid)
        return [command, *command.children(recursive=True)]

    def front(self):
        """The process that takes requests, if it is ready to."""
        return next(filter(_listens, psutil.Process(self.process.pid).children()), None)

    def workers(self):
        return self.front().children()


def _listens(process):
    try:
        return any(each.status == psutil.CONN_LISTEN for each in process.net_connections())
    except psutil.NoSuchProcess:
        return False


@contextmanager
def serving(folder, workers=1, program=(_WORKINGS,), **environment):
    """The server on `folder`/instance, once it has said that it is ready."""
    port, instance, log = free_port(), folder / "instance", folder / "workings.log"
    command = [*program, "serve", "--host=127.0.0.1", f"--port={port}", f"--workers={workers}"]
    environment = os.environ | {"WORKINGS_INSTANCE": str(instance)} | environment
    options = {"cwd": folder, "env": environment}
    with running(command, log, lambda: f":{port}/" in log.read_text(), **options) as process:
        yield Server(process, port, instance, log)
