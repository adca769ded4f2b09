"""Registered databases. Each URL is kept in a file that only the site's own user can read.

So no credential is in the site's database, in its errors or in a backup.
"""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import sqlalchemy as sa

from mathcore.errors import InputError
from webapp.datasets.external.engines import ENGINES, Engine
from webapp.db.data_folder import write_atomically
from webapp.db.urls import read_url, with_driver

DEFAULT_DEADLINE, LONGEST_DEADLINE = 30, 600
NAME = re.compile(r"[A-Za-z0-9][\w-]{0,59}", re.ASCII)


@dataclass(frozen=True)
class Database:
    name: str
    url: sa.URL = field(repr=False)
    deadline: float = DEFAULT_DEADLINE  # seconds, for all the queries of one request

    @property
    def kind(self) -> Engine:
        return ENGINES[self.url.get_backend_name()]

    def engine(self) -> sa.Engine:
        return _engine(self.url)


@lru_cache(32)
def _engine(url: sa.URL) -> sa.Engine:
    return ENGINES[url.get_backend_name()].create(url)


def checked_url(text: str) -> sa.URL:
    """With its driver chosen and its file's path made absolute. No error repeats the text."""
    url = read_url(text, "url")
    if not (kind := ENGINES.get(url.get_backend_name())):
        raise InputError("url", f"The URL must start with one of: {', '.join(ENGINES)}.")
    url = with_driver(url, kind.driver, "url")
    if kind.in_file:
        file = Path(url.database or "").expanduser().resolve()
        if not file.is_file():
            mend = f"Write {kind.driver}:///relative/path or {kind.driver}:////absolute/path."
            raise InputError("url", f"The URL names no file that exists. {mend}")
        url = sa.URL.create(kind.driver, database=str(file))
    return url


class Databases:
    def __init__(self, instance: Path) -> None:
        self.folder = instance / "connections"

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.json"))

    def find(self, name: str) -> Database | None:
        try:
            kept = json.loads(self._path(name).read_text())
        except FileNotFoundError:
            return None
        return Database(name, sa.make_url(kept["url"]), kept["deadline"])

    def keep(self, database: Database) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        url = database.url.render_as_string(hide_password=False)
        kept = json.dumps({"url": url, "deadline": database.deadline})
        write_atomically(self._path(database.name), kept.encode())

    def forget(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise InputError("name", "Give a database a name of up to 60 letters, digits, - and _.")
        return self.folder / f"{name}.json"
