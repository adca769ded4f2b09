"""The data folder, which holds a running site's database and secret."""

import os
import secrets
from pathlib import Path

from filelock import BaseFileLock, FileLock
from platformdirs import user_data_path

SECRET_FILENAME = "secret_key"


def find_instance() -> Path:
    if chosen := os.environ.get("WORKINGS_INSTANCE"):
        return Path(chosen).expanduser().resolve()
    root = Path(__file__).resolve().parent.parent
    if (root / "pyproject.toml").is_file() and (root / "instance").is_dir():
        return root / "instance"
    return user_data_path("workings", appauthor=False)


def start_lock(instance: Path) -> BaseFileLock:
    """Workers start together, and only one may make the secret or the schema."""
    return FileLock(instance / "start.lock")


def secret_key(instance: Path) -> str:
    """The site's secret, made on first use and readable by its owner alone."""
    path = instance / SECRET_FILENAME
    with start_lock(instance):
        if not path.exists() or not path.stat().st_size:
            path.touch(0o600)
            path.write_text(secrets.token_hex(32))
        return path.read_text()
