"""A small table that travels in a link, where it takes the place of a stored table's name.

It holds each column's cells as they were read, with its type, order and notes. Nothing is worked
out again, so it gives the same results as the table that it came from.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import InputError
from mathcore.reading.structure.options import MAX_COLUMNS, ROLES
from webapp.datasets.dataset import Dataset
from webapp.datasets.importing import Column, Reading

MARK = "~"  # starts no stored table's name
TITLE = "The table in this link"
MAX_CELLS = 100_000
_MAX_BYTES = 4_000_000  # once it is decompressed
_KINDS = {
    "int64": "number",
    "double": "number",
    "date32[day]": "date",
    "timestamp[us]": "date",
    "string": "text",
}


def is_linked(name: str) -> bool:
    return name.startswith(MARK)


def pack(table: Dataset, names: Sequence[str]) -> str:
    """The name under which these columns open, with no table stored."""
    columns = [_packed(each, table.cells(each)) for each in table.columns if each.name in names]
    text = json.dumps(columns, ensure_ascii=False, separators=(",", ":"))
    return MARK + urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def _packed(column: Column, cells: Any) -> list[Any]:
    texts = cells.cast(pa.string()).to_pylist()
    type_ = "string" if column.kind == "text" else str(cells.type)
    facts = [column.categories, column.identifier, column.notes, column.unit, column.role]
    return [column.name, type_, *facts, texts, *filter(None, [column.label])]


@lru_cache(8)
def unpack(name: str) -> Dataset:
    """Anyone can write such a name, so all that it says is checked."""
    try:
        stream = zlib.decompressobj()
        text = stream.decompress(urlsafe_b64decode(name.removeprefix(MARK) + "=="), _MAX_BYTES)
        packed = json.loads(text)
        json.dumps(packed, ensure_ascii=False).encode()  # refuses half a surrogate pair
        columns, arrays = zip(*(_unpacked(*each) for each in packed[:MAX_COLUMNS]), strict=True)
        table = pa.table(list(arrays), [each.name for each in columns])
        is_whole = stream.eof and len(set(table.column_names)) == len(packed)
        if not (is_whole and 0 < len(table) * len(packed) <= MAX_CELLS):
            raise ValueError
    except (ValueError, TypeError, KeyError, RecursionError, zlib.error, pa.ArrowException):
        cause = "The table in this link is cut short or changed, as some mail and chat programs do."
        raise InputError("table", f"{cause} Ask for the whole link again.") from None
    return Dataset(TITLE, Reading(columns, len(table), ()), table, {"table": [name]})


def _unpacked(
    name: str,
    type_: str,
    order: list[str],
    identifier: bool,
    notes: list[str],
    unit: str,
    role: str,
    texts: list[str | None],
    label: str = "",
) -> tuple[Column, Any]:
    kind = _KINDS[type_]
    cells = pa.chunked_array([pa.array(texts, pa.string()).cast(pa.type_for_alias(type_))])
    values = set(cells.drop_null().to_pylist())  # which also refuses a date beyond the calendar
    is_sound = (
        name
        and all(isinstance(each, str) for each in (name, unit, label, *order, *notes))
        and role in ("", *ROLES)
        and (type_ != "double" or pc.all(pc.is_finite(cells), min_count=0).as_py())
        and (not order or sorted(order) == sorted(values))
    )
    if not is_sound:
        raise ValueError
    facts = tuple(order), bool(identifier), tuple(notes), unit, role, label
    return Column(name, kind, cells.null_count, *facts), cells
