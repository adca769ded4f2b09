"""Runs this suite on a Trino coordinator and one worker, both on loopback, and stops them.

python -m tests.support.trino_cluster CONDA_PREFIX [PYTEST_ARGUMENT...]
"""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.database_servers import answers
from tests.support.paths import ROOT
from tests.support.server import free_port, running

HOST = "127.0.0.1"
_JVM = [
    "-Xmx1500M",
    "-XX:MaxDirectMemorySize=300M",
    "-XX:ReservedCodeCacheSize=200M",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:TieredStopAtLevel=1",  # a server this short-lived never repays the optimising compiler
    "-Djdk.attach.allowAttachSelf=true",
    "-Djava.net.preferIPv4Stack=true",
    "-Dfile.encoding=UTF-8",
]
_CATALOGS = {"memory": {"memory.max-data-per-node": "200MB"}, "tpch": {}}


def _write(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))


def _node(prefix, folder, config, is_ready):
    etc = folder / "etc"
    node = {"node.environment": "workings", "node.id": folder.name, "node.data-dir": folder}
    _write(etc / "node.properties", node | {"node.bind-ip": HOST, "node.internal-address": HOST})
    _write(etc / "config.properties", config)
    for name, settings in _CATALOGS.items():
        _write(etc / "catalog" / f"{name}.properties", {"connector.name": name, **settings})
    (etc / "jvm.config").write_text("\n".join(_JVM))
    # `run` replaces the launcher with Java, so the process that we stop is the server.
    command = [sys.executable, prefix / "opt/trino-server/bin/launcher.py", "run", "--etc-dir", etc]
    path = {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    return running(
        command, folder / "log", is_ready, signal.SIGKILL, cwd=folder, env=os.environ | path
    )


@contextmanager
def trino(prefix):
    """The URL of an empty schema. The coordinator leaves all the scanning to the worker."""
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(tempfile.TemporaryDirectory())), free_port()
        url = f"trino://workings@{HOST}:{port}/memory/default"
        shared = {"discovery.uri": f"http://{HOST}:{port}", "query.max-memory": "1GB"}
        leads = {"coordinator": "true", "node-scheduler.include-coordinator": "false"}
        config = shared | leads | {"http-server.http.port": port}
        stack.enter_context(_node(prefix, folder / "coordinator", config, lambda: _listens(port)))
        config = shared | {"coordinator": "false", "http-server.http.port": free_port()}
        scan = "SELECT count(*) FROM tpch.tiny.nation"
        stack.enter_context(_node(prefix, folder / "worker", config, lambda: answers(url, scan)))
        yield url


def _listens(port):
    with socket.socket() as caller:
        return caller.connect_ex((HOST, port)) == 0


def main(prefix, *arguments):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    print("Starting a Trino coordinator and a worker…", flush=True)
    with trino(Path(prefix).resolve()) as url:
        command = [
            sys.executable,
            "-m",
            "pytest",
            ROOT / "tests/webapp/datasets/external",
            *arguments,
        ]
        command += ["--verbose", "-k", "trino"]
        return subprocess.call(command, env=os.environ | {"WORKINGS_TEST_TRINO": url})


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
