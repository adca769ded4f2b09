"""The file beside a long stored table that holds its summary.

It is made when it is first needed, and can always be made again, so backups leave it out.
"""

import json
import secrets
import threading
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from mathcore.tables import Source, Summary, summarise
from webapp.datasets.parquet.duckdb_engine import fetch_arrow
from webapp.datasets.sources import selectable
from webapp.db.table_store import summary_path

# Where the file's metadata has the places and measures. The key changes with the file's layout,
# so that a file of an earlier release is made again.
_LAYOUT = b"summary 3"
_GROUP_ROWS = 100_000  # DuckDB gives each row group to one thread


def with_summary(source: Source, file: Path) -> Source:
    known = source.connection.info  # lasts as long as this in-memory database
    path = summary_path(file)
    if "summaries" not in known or (known["summaries"] and not path.exists()):
        with _lock(file):
            schema = _saved_schema(path) or _save(source, file)
        known["summaries"] = (_open(source, path, schema),) if schema else ()
    return replace(source, summaries=known["summaries"])


@lru_cache(64)
def _lock(file: Path) -> threading.Lock:
    """So that a class which opens a new table together waits for one summary to be made."""
    return threading.Lock()


def _saved_schema(path: Path) -> Any:
    """None unless the file is there and readable."""
    with suppress(OSError, pa.ArrowInvalid):
        schema = pq.read_schema(path)
        return schema if _LAYOUT in (schema.metadata or {}) else None
    return None


def _save(source: Source, file: Path) -> Any:
    if not (summaries := summarise(source)):
        return None
    (summary,) = summaries
    groups = fetch_arrow(source, summary.selectable.select())
    # Readers see the SQL, so the columns keep their names, and the sums take others.
    names = [source.columns[place].name for place in summary.places]
    for name in groups.column_names[len(names) :]:
        while name in map(str.casefold, names):
            name += "_"
        names.append(name)
    layout = {_LAYOUT: json.dumps([summary.places, summary.measures])}
    groups = groups.rename_columns(names).replace_schema_metadata(layout)
    path, partial = summary_path(file), file.with_name(f"{secrets.token_hex(8)}.part")
    try:
        with suppress(OSError):  # on a full disk it is only slower
            pq.write_table(groups, partial, _GROUP_ROWS)
            if not _saved_schema(path):  # by another process, whose queries are reading it by now
                partial.replace(path)
    finally:  # also when the request is stopped
        partial.unlink(missing_ok=True)
    if not file.exists():  # the table was deleted meanwhile
        path.unlink(missing_ok=True)
    return _saved_schema(path)


def _open(source: Source, path: Path, schema: Any) -> Summary:
    # Outside a transaction, or the view would go when this request's is rolled back.
    source.connection.rollback()
    cast(Any, source.connection.connection).read_parquet(str(path)).create_view("summary")
    places, measures = json.loads(schema.metadata[_LAYOUT])
    return Summary(places, selectable("summary", schema.remove_metadata()), measures)
