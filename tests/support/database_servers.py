"""Throw-away database servers. Each listens only on a socket in its own temporary folder."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from tests.support.server import running

PASSWORD = "s3cr@t/Pass%word"
USER = "quiet_reader"
_OWNER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # neither runs as root


class NotInstalledError(Exception):
    pass


def _program(name, package):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    places = [os.environ.get("PATH", ""), *map(str, debian), "/usr/sbin"]
    if found := shutil.which(name, path=os.pathsep.join(places)):
        return found
    raise NotInstalledError(f"{name} is not installed (Debian's package is {package})")


@contextmanager
def _folder():
    # Not under pytest's own folder, which only root may enter and is too deep for a socket.
    with tempfile.TemporaryDirectory(prefix="workings-db-") as name:
        if _OWNER:
            shutil.chown(name, _OWNER)
        yield Path(name)


def _prepare(folder, *command):
    done = subprocess.run(command, cwd=folder, user=_OWNER, capture_output=True, text=True)
    assert not done.returncode, done.stdout + done.stderr


def execute(url, *statements):
    """Each statement is committed. Gives the rows of the last."""
    engine = sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        for statement in statements:
            result = connection.execution_options(no_parameters=True).exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def answers(url, query="SELECT 1"):
    try:
        return bool(execute(url, query)[0][0])
    except sa.exc.DBAPIError:
        return False


@contextmanager
def postgresql(**settings):
    """The URL of an empty database, which sorts text as a language does."""
    initdb, postgres = _program("initdb", "postgresql"), _program("postgres", "postgresql")
    with _folder() as folder:
        (folder / "password").write_text(PASSWORD)
        (folder / "password").chmod(0o644)
        sign_in = [f"--username={USER}", "--pwfile=password", "--auth=scram-sha-256"]
        text = ["--encoding=UTF8", "--locale=C"]
        if b"--icu-locale" in subprocess.check_output([initdb, "--help"]):  # from version 15
            text += ["--locale-provider=icu", "--icu-locale=en"]
        _prepare(folder, initdb, "--pgdata=data", "--no-sync", *sign_in, *text)
        settings |= {"listen_addresses": "", "fsync": "off", "timezone": "Asia/Tokyo"}
        options = [f"--{name}={value}" for name, value in settings.items()]
        command = [postgres, "-D", "data", "-k", folder, *options]
        url = sa.URL.create(
            "postgresql+psycopg", USER, PASSWORD, database="postgres", query={"host": str(folder)}
        )
        with running(
            command, folder / "log", lambda: answers(url), signal.SIGINT, cwd=folder, user=_OWNER
        ):
            yield url


@contextmanager
def mariadb():
    """The URL of an empty database, which ignores letter case and accents."""
    install = _program("mariadb-install-db", "mariadb-server")
    server = _program("mariadbd", "mariadb-server")
    with _folder() as folder:
        shared = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        shared += [f"--tmpdir={folder}", "--innodb-flush-log-at-trx-commit=0"]
        _prepare(folder, install, *shared, "--auth-root-authentication-method=normal")
        options = [f"--socket={folder}/socket", "--skip-networking", "--default-time-zone=+09:00"]
        root = sa.URL.create("mariadb+pymysql", "root", query={"unix_socket": f"{folder}/socket"})
        with running(
            [server, *shared, *options],
            folder / "log",
            lambda: answers(root),
            cwd=folder,
            user=_OWNER,
        ):
            execute(
                root,
                "CREATE DATABASE work CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci",
                f"GRANT ALL ON *.* TO {USER}@localhost IDENTIFIED BY '{PASSWORD}'",
            )
            yield root.set(username=USER, password=PASSWORD, database="work")
