"""Files that have no name until they are whole, and so vanish if the process dies."""

import io
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO


def nameless_file(folder: Path) -> IO[bytes]:
    # TemporaryFile adds O_EXCL, which forbids naming the file later. O_TMPFILE is Linux's alone.
    with suppress(AttributeError, OSError):
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    return tempfile.TemporaryFile(dir=folder)


def save_as(file: IO[bytes], path: Path) -> None:
    """Gives the file this name if the system can, and otherwise copies it. Waits for the disk."""
    file.flush()
    file.seek(0)
    if not _linked(file, path):
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy, 1 << 22)
    with path.open("r+b") as saved:
        os.fsync(saved.fileno())


def _linked(file: IO[bytes], path: Path) -> bool:
    # Asking a spooled upload for its descriptor moves it to disk, and loses it if that is full.
    if isinstance(file, io.BufferedRandom):
        with suppress(OSError, NotImplementedError):
            # With a descriptor Python calls linkat, which follows the link to the file itself.
            os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())
            return True
    return False
