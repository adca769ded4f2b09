"""Counts of a large table's commonest combinations, which answer many questions without its rows.

A table's summaries are made when they are first needed, and kept beside it in one Parquet file.
They can always be made again, so backups leave them out.
"""

import json
import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from mathcore.tables import Source, Summary, summarise
from webapp.datasets.parquet.duckdb_engine import fetch_arrow, selectable
from webapp.db.table_store import summary_path

# In the file's metadata: each one's places, measures and column names. The key changes with
# `Summary.SUMS`, so that a file of an earlier release is made again.
_LAYOUT = b"summaries 2"
_PART = "part"  # the column that says which summary a row belongs to


def with_summaries(source: Source, file: Path) -> Source:
    known = source.connection.info  # lasts as long as this in-memory database
    path = summary_path(file)
    if "summaries" not in known or (known["summaries"] and not path.exists()):
        _make_if_lacking(source, file)
        known["summaries"] = tuple(_opened(source, path))
    return replace(source, summaries=known["summaries"])


def _saved(path: Path) -> Any:
    """The file's schema, if it is there and readable."""
    with suppress(OSError, pa.ArrowInvalid):
        schema = pq.read_schema(path)
        return schema if _LAYOUT in (schema.metadata or {}) else None
    return None


@lru_cache(64)
def _making(file: Path) -> threading.Lock:
    """So that a class which opens a new table together waits for its summaries to be made once."""
    return threading.Lock()


def _make_if_lacking(source: Source, file: Path) -> None:
    path = summary_path(file)
    with _making(file):
        if _saved(path) or not (recipes := summarise(source)):
            return
        parts, layout = [], []
        for number, (places, measures, statement) in enumerate(recipes):
            counts = fetch_arrow(source, statement)
            extras = (_apart(source, name) for name in counts.column_names[len(places) :])
            names = [*(source.columns[place].name for place in places), *extras]
            label = pa.repeat(number, len(counts))
            parts.append(counts.rename_columns(names).append_column(_apart(source, _PART), label))
            layout.append((places, measures, names))
        partial = file.with_name(f"{secrets.token_hex(8)}.part")
        try:
            with suppress(OSError):  # on a full disk it is only slower
                _write(parts, json.dumps(layout), partial)
                if not _saved(path):  # by another process, whose queries are reading it by now
                    partial.replace(path)
        finally:  # also when the request is stopped
            partial.unlink(missing_ok=True)
        if not file.exists():  # the table was deleted meanwhile
            path.unlink(missing_ok=True)


def _write(parts: Sequence[Any], layout: str, path: Path) -> None:
    """Each part is a row group of its own, so that a query skips the others unread."""
    whole = pa.concat_tables(parts, promote_options="default")
    with pq.ParquetWriter(path, whole.schema.with_metadata({_LAYOUT: layout})) as writer:
        for part in parts:
            writer.write_table(whole[: len(part)])
            whole = whole[len(part) :]


def _apart(source: Source, name: str) -> str:
    """A name of our own, changed so that it is no column of the table."""
    taken = {column.name.casefold() for column in source.columns}
    while name in taken:
        name += "_"
    return name


def _opened(source: Source, path: Path) -> Iterator[Summary]:
    if not (schema := _saved(path)):
        return
    # Outside a transaction, or the views would go when this request's is rolled back.
    source.connection.rollback()
    rows = cast(Any, source.connection.connection).read_parquet(str(path))
    for number, (places, measures, names) in enumerate(json.loads(schema.metadata[_LAYOUT])):
        view = f"summary_{number + 1}" if number else "summary"
        rows.filter(f"{_apart(source, _PART)} = {number}").create_view(view)
        yield Summary(places, selectable(view, pa.schema(map(schema.field, names))), measures)
