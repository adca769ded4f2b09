"""A backup's ZIP file: the database, the secret, each table's file, and a manifest of checksums.

Backups of the first release have no manifest, and that release can restore ours.
"""

import hashlib
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import sqlalchemy as sa

from webapp.db import data_folder
from webapp.db.backup import snapshots
from webapp.db.backup.contents import contents
from webapp.db.data_folder import (
    SECRET_FILENAME,
    TABLES_FOLDER,
    CorruptionError,
    LaterVersionError,
    SiteError,
)
from webapp.db.database import FILENAME

MANIFEST = "manifest.json"
_FORMAT = 1
_CHUNK = 1 << 20
_TABLE_MEMBER = re.compile(rf"{TABLES_FOLDER}/([0-9a-f]+\.parquet)")
# RuntimeError is for a password, or an unknown kind of compression.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def write(
    out: IO[bytes], database: bytes, secret: str, files: list[Path], left_out: list[str]
) -> None:
    """`left_out` says in words what was knowingly not saved."""
    members = {FILENAME: database, SECRET_FILENAME: secret.encode()}
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    for path in files:
        with path.open("rb") as file:
            checksums[_member(path.name)] = hashlib.file_digest(file, "sha256").hexdigest()
    manifest = {"format": _FORMAT, "sha256": checksums, "left_out": left_out}
    with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
        for name, content in {MANIFEST: json.dumps(manifest).encode(), **members}.items():
            archive.writestr(name, content)
        for path in files:
            archive.write(path, _member(path.name))


def _member(file: str) -> str:
    return f"{TABLES_FOLDER}/{file}"


class IncompleteBackupError(SiteError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is not a whole backup of a Workings site: {cause}.")


class Archive:
    """A backup whose database has been checked."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._zip = path, archive
        self._checksums: dict[str, str] = {}
        self.left_out: list[str] = []
        self._read_manifest()
        self.database = self._read_database()
        self.contents = contents(self.database)
        members = (_TABLE_MEMBER.fullmatch(name) for name in archive.namelist())
        self.files = {member[1] for member in members if member}
        self.secret, self.secret_fault = self._read_secret()

    def _read_manifest(self) -> None:
        if MANIFEST not in self._zip.namelist():
            return
        try:
            manifest = json.loads(self._read(MANIFEST))
            if manifest["format"] > _FORMAT:
                raise LaterVersionError
            self._checksums = dict(manifest["sha256"])
            self.left_out = list(map(str, manifest["left_out"]))
        except (CorruptionError, ValueError, KeyError, TypeError):
            raise IncompleteBackupError(self.path, f"its {MANIFEST} is damaged") from None

    def _read_database(self) -> sa.Engine:
        names = self._zip.namelist()
        if FILENAME not in names and (deep := [n for n in names if n.endswith(f"/{FILENAME}")]):
            cause = f"its files are inside the folder {deep[0].removesuffix(FILENAME)}"
            mend = "Use the original, or zip what is in that folder, without the folder itself"
            raise IncompleteBackupError(self.path, f"{cause}, as if it was zipped again. {mend}")
        try:
            # The content is judged first, since that names the damage better than a checksum.
            database = snapshots.from_bytes(self._read(FILENAME))
            self._verify(FILENAME)
        except CorruptionError as error:
            raise IncompleteBackupError(self.path, f"its database, {FILENAME}, {error}") from None
        return database

    def _read_secret(self) -> tuple[str, str]:
        try:
            self._verify(SECRET_FILENAME)
            secret = data_folder.decode_secret(self._read(SECRET_FILENAME))
        except CorruptionError as error:
            return "", str(error)
        known = SECRET_FILENAME in self._checksums or not self.contents.needs_secret
        return secret, "" if secret or known else "is empty"

    def _read(self, name: str) -> bytes:
        self._copy(name, out := io.BytesIO())
        return out.getvalue()

    def _copy(self, name: str, out: IO[bytes] | None) -> str:
        """Gives the member's checksum."""
        digest = hashlib.sha256()
        try:
            if self._zip.getinfo(name).header_offset < 0:
                raise zipfile.BadZipFile
            with self._zip.open(name) as member:
                while chunk := member.read(_CHUNK):
                    digest.update(chunk)
                    if out:
                        out.write(chunk)
        except KeyError:
            raise CorruptionError("is missing") from None
        except _ZIP_ERRORS:
            raise CorruptionError("is cut short or corrupt") from None
        return digest.hexdigest()

    def _verify(self, name: str, out: IO[bytes] | None = None) -> None:
        checksum = self._copy(name, out)
        if self._checksums and checksum != self._checksums.get(name):
            raise CorruptionError("does not match its checksum")

    def fault(self, file: str, out: IO[bytes] | None = None) -> str:
        """Reads a table's file, into `out` if given, and says what is wrong with it."""
        try:
            self._verify(_member(file), out)
        except CorruptionError as error:
            return f"its file {error}"
        return ""

    def crc(self, file: str) -> int:
        return self._zip.getinfo(_member(file)).CRC


def is_backup(path: Path) -> bool:
    """Whether the file was written as a backup, however damaged it is now."""
    try:
        with zipfile.ZipFile(path) as archive:
            return FILENAME in archive.namelist()
    except _ZIP_ERRORS:
        with path.open("rb") as file:
            start = file.read(200)  # the database is the first member, or the manifest's first
        return start.startswith(b"PK") and FILENAME.encode() in start


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        archive = zipfile.ZipFile(path)
    except _ZIP_ERRORS:
        raise IncompleteBackupError(path, "it is not a ZIP file, or is cut short") from None
    with archive:
        yield Archive(path, archive)
