"""The data folder, which holds a running site's database and secret."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

SECRET_FILENAME = "secret_key"
TABLES_FOLDER = "tables"


class SiteError(Exception):
    """The data folder or a backup cannot be used. The message gives cause and mend."""


class CorruptionError(SiteError):
    """A database is not a whole one of ours. The message follows its name: “is empty”."""


class LaterVersionError(SiteError):
    def __init__(self) -> None:
        super().__init__("A later version of Workings made this data. Upgrade first.")


def find_instance() -> Path:
    if chosen := os.environ.get("WORKINGS_INSTANCE"):
        return Path(chosen).expanduser().resolve()
    root = Path(__file__).resolve().parents[2]
    if (root / "pyproject.toml").is_file() and (root / "instance").is_dir():
        return root / "instance"
    return user_data_path("workings", appauthor=False)


def start_lock(instance: Path) -> BaseFileLock:
    """Workers start together, and only one may make the secret or the schema."""
    return FileLock(instance / "start.lock")


def table_files(instance: Path) -> set[str]:
    folder = instance / TABLES_FOLDER  # `glob` would take one that it may not read for empty
    paths = folder.iterdir() if folder.exists() else ()
    return {path.name for path in paths if path.suffix == ".parquet"}


def decode_secret(content: bytes) -> str:
    """Empty if this is blank or is not text, as a crash can leave a file."""
    with suppress(UnicodeDecodeError):
        if (text := content.decode()).strip().strip("\0"):
            return text.replace("\r\n", "\n")
    return ""


def read_secret(instance: Path) -> str:
    """Empty if there is none."""
    try:
        return decode_secret((instance / SECRET_FILENAME).read_bytes())
    except FileNotFoundError:
        return ""


def write_secret(instance: Path, secret: str = "") -> None:
    """Stores this secret, or else a new one."""
    write_atomically(instance / SECRET_FILENAME, (secret or secrets.token_hex(32)).encode())


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """A file that only its owner can read, which becomes `path` if the block succeeds."""
    partial = path.with_name(f"{path.name}.part")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        yield partial
        fsync(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    fsync(path.parent)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as partial:
        partial.write_bytes(content)


def fsync(path: Path) -> None:
    """Waits until the disk has a file's content, or the names in a folder."""
    if not path.is_dir():
        with path.open("r+b") as file:
            return os.fsync(file.fileno())
    with suppress(OSError):  # Windows and some network disks cannot do it for a folder
        folder = os.open(path, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
