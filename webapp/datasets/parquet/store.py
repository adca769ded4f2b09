"""Stores a table: writes its unchanging Parquet file, and then its record.

A table exists once its row is committed, and by then its file is whole on disk.
"""

import json
import math
import re
import secrets
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from mathcore.errors import InputError, quoted
from mathcore.reading.structure.layout import clean_name
from webapp.datasets.importing import AmbiguousFileError
from webapp.datasets.importing.column_types.arrow_text import is_repetitive
from webapp.datasets.importing.file_import import ImportResult, RowSink
from webapp.datasets.importing.reader import Progress
from webapp.datasets.quotas import MB
from webapp.db.data_folder import atomic_file
from webapp.db.models.tables import TABLES, TableRecord, as_description, utc_now
from webapp.db.table_store import Change, TableStore

_LONGEST_TITLE = 100
_LONGEST_STEM = 40
_GROUP_ROWS, _GROUP_BYTES = 400_000, 40 * MB


@dataclass(frozen=True)
class StagedTable:
    """A table that has been read, in a temporary file that vanishes if the process dies."""

    outcome: ImportResult
    parquet: IO[bytes]


class Store(TableStore):
    """Adds the writing of Parquet files."""

    @contextmanager
    def staging(
        self,
        read: Callable[[RowSink, Progress], ImportResult],
        progress: Progress,
        most_mb: float = math.inf,
    ) -> Iterator[StagedTable]:
        def watch(share: float, rows: int) -> None:
            if parquet.tell() > most_mb * MB:
                raise InputError("file", f"Stored, this would pass the quota of {most_mb:,} MB.")
            progress(share, rows)

        with tempfile.TemporaryFile(dir=self.instance) as parquet:
            outcome = read(lambda tables: write_parquet(tables, parquet), watch)
            if outcome.questions:
                raise AmbiguousFileError(*outcome.questions)
            yield StagedTable(outcome, parquet)

    def add(
        self,
        change: Change,
        staged: StagedTable,
        title: str,
        owner: str | None = None,
        name: str | None = None,
        public: bool = False,
    ) -> str:
        """Gives the new table's slug. A private one ends in 96 random bits."""
        slug = name if public and name else f"{name or slugify(title)}-{secrets.token_hex(12)}"
        values = {"slug": slug, "name": name, "title": title, "owner": owner, "public": public}
        change.database.execute(TABLES.insert().values(values | self._contents(change, staged)))
        return slug

    def replace(self, change: Change, staged: StagedTable, old: TableRecord) -> TableRecord:
        """`old` is the table as it was when `staged` was made. Gives its latest owner and title."""
        this = TABLES.c.slug == old.slug
        row = change.database.execute(TABLES.select().where(this)).first()
        if not row or not self._retire(change, old.slug, TABLES.c.connection.is_(None)):
            raise InputError("file", "The table that this was to replace has been deleted.")
        if (latest := TableRecord(**row._asdict())).version != old.version:
            raise InputError("file", "The table was changed meanwhile. Check this, and try again.")
        change.database.execute(TABLES.update().where(this).values(self._contents(change, staged)))
        return latest

    def _contents(self, change: Change, staged: StagedTable) -> dict[str, Any]:
        file, reading = f"{secrets.token_hex(16)}.parquet", staged.outcome.reading
        description = as_description(reading) | staged.outcome.recipe.saved()
        size = add_file(change, staged.parquet, self.folder / file) + len(json.dumps(description))
        row = {"file": file, "size": size, "rows": reading.rows, "description": description}
        return row | {"stored": (now := utc_now()), "used": now.date()}


def add_file(change: Change, source: IO[bytes], path: Path) -> int:
    """Puts `source` at `path`, whole or not at all, and gives its size."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    change.added.append(path)
    source.seek(0)
    with atomic_file(path) as partial, partial.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return path.stat().st_size


def write_parquet(batches: Iterator[Any], file: IO[bytes]) -> None:
    """Each group of rows is written on a second thread while the next is read."""
    tables = _row_groups(batches)
    table = next(tables)
    file.seek(0)
    file.truncate()
    ranged = [each.name for each in table.schema if pa.types.is_primitive(each.type)]
    columns = zip(table.column_names, table.columns, strict=True)
    coded = [name for name, c in columns if pa.types.is_dictionary(c.type) or is_repetitive(c)]
    # Varied floats shrink little, and are scanned much faster as they are.
    bare = {each.name for each in table.schema if each.type == pa.float64()} - set(coded)
    compression = {name: "none" if name in bare else "snappy" for name in table.column_names}
    with (
        pq.ParquetWriter(
            file,
            table.schema,
            use_dictionary=coded,
            compression=compression,
            write_statistics=ranged,
            write_page_checksum=True,  # which a backup checks
            write_batch_size=65536,
            max_rows_per_page=_GROUP_ROWS,  # the default of 20,000 slows a scan by a fifth
        ) as writer,
        ThreadPoolExecutor(1) as thread,
    ):
        writing = thread.submit(writer.write_table, table)
        for table in tables:
            writing.result()
            writing = thread.submit(writer.write_table, table)
        writing.result()


def _row_groups(tables: Iterator[Any]) -> Iterator[Any]:
    """Batches joined to a size at which DuckDB scans them fastest."""
    held: list[Any] = []
    for table in tables:
        held.append(table)
        size = sum(each.get_total_buffer_size() for each in held)
        if sum(map(len, held)) > _GROUP_ROWS or size > _GROUP_BYTES:
            yield pa.concat_tables(held).unify_dictionaries()
            held = []
    if held:
        yield pa.concat_tables(held).unify_dictionaries()


def slugify(title: str) -> str:
    """The readable part of a slug."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9_]+", plain))[:_LONGEST_STEM].strip("-") or "table"


def checked_title(text: str) -> str:
    if not (title := clean_name(text)):
        raise InputError("title", "The name is empty. Give the table a name.")
    if len(title) > _LONGEST_TITLE:
        raise InputError("title", f"{quoted(title)} is too long. Use {_LONGEST_TITLE} characters.")
    return title
