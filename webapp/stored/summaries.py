"""Counts of a large table's commonest combinations, which answer many questions without its rows.

A summary is made when it is first needed and kept beside the table's file. It can always be made
again, so backups leave it out.
"""

import json
import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
import pyarrow.parquet as pq

from mathcore.tables import Source, Summary, summarise
from webapp.stored.querying import fetch_arrow, selectable
from webapp.stored.store import summary_path


def with_summary(source: Source, file: Path) -> Source:
    known = source.connection.info  # lasts as long as this in-memory database
    if "summary" not in known:
        counts = _saved(file) or _made(source, file)
        known["summary"] = counts and _loaded(source, counts)
    return replace(source, summary=known["summary"])


def _saved(file: Path) -> Any:
    with suppress(OSError, pa.ArrowInvalid):
        return pq.ParquetFile(summary_path(file)).read()
    return None


def _made(source: Source, file: Path) -> Any:
    if not (found := summarise(source)):
        return None
    layout = {"places": json.dumps(found.places), "measures": json.dumps(found.measures)}
    counts = fetch_arrow(source, found.statement).replace_schema_metadata(layout)
    partial = file.with_name(f"{secrets.token_hex(8)}.part")
    with suppress(OSError):  # on a full disk it is only slower
        pq.write_table(counts, partial)
        partial.replace(summary_path(file))
    if not file.exists():  # the table was deleted meanwhile
        summary_path(file).unlink(missing_ok=True)
    return counts


def _loaded(source: Source, counts: Any) -> Summary:
    layout = counts.schema.metadata
    places, measures = (json.loads(layout.get(key, "[]")) for key in (b"places", b"measures"))
    names = [source.columns[place].name for place in places]
    taken = set(map(str.casefold, names))
    for name in counts.column_names[len(places) :]:
        while name in taken:
            name += "_"
        names.append(name)
    counts = counts.rename_columns(names)
    # Outside a transaction, or the table would go when this request's is rolled back.
    source.connection.rollback()
    cast(Any, source.connection.connection).from_arrow(counts).create("summary")
    return Summary(places, selectable("summary", counts.schema), measures)
