"""Finds the tables in a JSON value, however their rows and columns are laid out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from mathcore.errors import InputError, quoted
from mathcore.reading.structure.options import (
    CHOICES,
    MAX_COLUMNS,
    AmbiguousFileError,
    Question,
)

Column = tuple[str, Sequence[Any]]

MAX_CELLS = 30_000_000  # with those that a row lacks
_NAMES_KEYS = ("columns", "fields", "headers", "header", "cols", "colnames")
_ROWS_KEYS = ("data", "rows", "values", "records")
_MOST_DEPTH, _MOST_MEMBERS = 6, 100  # of a wrapper that is searched
_SAMPLE = 200


@dataclass(frozen=True)
class Found:
    """A table as it stands in the file. Only the one that is chosen is made into columns."""

    shape: str  # a key of _COLUMNS
    value: Any
    rows: int
    names: Sequence[str] = ()
    index: Sequence[Any] = ()
    beside: Sequence[str] = ()  # members of its object that are not part of it

    def columns(self) -> list[Column]:
        """The names are empty where the file gives none."""
        index = [("index", self.index)] if self.index and not _only_counts(self.index) else []
        return [*index, *_COLUMNS[self.shape](self)]


def is_plain(value: Any) -> bool:
    return not isinstance(value, dict | list)


def as_text(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list):
        return "; ".join(as_text(each) for each in value if each is not None)
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("file", f"This JSON would make more than {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise InputError("file", f"This JSON would make more than {MAX_CELLS:,} cells.")


def members(objects: Sequence[Mapping[str, Any]]) -> list[Column]:
    """A column for each key that any of them has."""
    keys = dict.fromkeys(chain.from_iterable(objects))
    check_size(len(objects), len(keys))
    return [(key, [each.get(key) for each in objects]) for key in keys]


def tables_in(value: Any, keys: str, path: str = "", depth: int = 0) -> Iterator[tuple[str, Found]]:
    """Each with its path. `keys` is the option of that name."""
    if isinstance(value, list):
        found = _in_list(value, is_top=not depth)
        parts: Any = ((str(number), each) for number, each in enumerate(value, 1))
    elif isinstance(value, dict):
        found, parts = _in_object(value, keys), value.items()
    else:
        return
    if found:
        yield path, found
    elif depth < _MOST_DEPTH and (isinstance(value, dict) or len(value) <= 3):
        for key, part in islice(parts, _MOST_MEMBERS):
            yield from tables_in(part, keys, f"{path}.{key}" if depth else key, depth + 1)


def _in_list(items: list[Any], is_top: bool) -> Found | None:
    types = set(map(type, items)) - {type(None)}
    if types == {dict}:
        return Found("objects", items, len(items))
    if types == {list}:
        return Found("arrays", items, len(items))
    is_column = is_top and types and not types & {dict, list}
    return Found("lists", {"column1": items}, len(items)) if is_column else None


def _in_object(value: dict[str, Any], keys: str) -> Found | None:
    if found := _named_arrays(value) or _with_schema(value):
        return found
    parts = list(value.values())
    lists = {key: each for key, each in value.items() if isinstance(each, list)}
    if lists and 2 * len(lists) >= len(parts) and all(len(each) > 0 for each in lists.values()):
        flat = [each for each in lists.values() if all(map(is_plain, each))]
        if len(flat) == len(lists) and not any(isinstance(each, dict) for each in parts):
            beside = [key for key in value if key not in lists]
            return Found("lists", lists, max(map(len, flat)), beside=beside)
    if not parts or not all(isinstance(each, dict) for each in parts):
        return None
    plain = list(map(is_plain, parts[0].values()))
    is_alike = set(parts[0]).intersection(*parts[1:_SAMPLE])
    if not (is_alike and (any(plain) if len(parts) > 1 else all(plain))):
        return None
    inner = list(dict.fromkeys(chain.from_iterable(parts)))
    if (keys or _outer_keys(value, inner)) == "rows":
        return Found("objects", parts, len(parts), index=list(value))
    return Found("keyed", value, len(inner), index=inner)


def _named_arrays(value: dict[str, Any]) -> Found | None:
    """Names in one member and rows in another, as in pandas' `split`."""

    def first_list(*keys: str) -> list[Any]:
        return next((value[key] for key in keys if isinstance(value.get(key), list)), [])

    names, rows, index = first_list(*_NAMES_KEYS), first_list(*_ROWS_KEYS), first_list("index")
    if not (names and rows and all(isinstance(each, list) for each in rows)):
        return None
    names = [each.get("name", "") if isinstance(each, dict) else each for each in names]
    return Found(
        "arrays", rows, len(rows), list(map(as_text, names)), index * (len(index) == len(rows))
    )


def _with_schema(value: dict[str, Any]) -> Found | None:
    """pandas' `table`, whose schema would pass for a second table."""
    if not (isinstance(value.get("schema"), dict) and isinstance(value.get("data"), list)):
        return None
    rows = value["data"]
    if not (rows and all(isinstance(row, dict) for row in rows)):
        return None
    if _only_counts([row.get("index") for row in rows]):
        rows = [{key: cell for key, cell in row.items() if key != "index"} for row in rows]
    return Found("objects", rows, len(rows))


def _only_counts(keys: Sequence[Any]) -> bool:
    return all(as_text(key) == str(number) for number, key in enumerate(keys))


def _outer_keys(value: dict[str, dict[str, Any]], inner: Sequence[str]) -> str:
    """Rows are numbered or dated, and a column's cells are all of one type."""
    outer = list(value)
    grid = [[type(value[a].get(b)) for b in inner[:_SAMPLE]] for a in outer[:_SAMPLE]]
    mixed_within, mixed_across = (
        any(len(set(line) - {type(None)}) > 1 for line in lines)
        for lines in (grid, zip(*grid, strict=True))
    )
    signs = [
        (mixed_within, mixed_across),
        (_only_counts(outer), _only_counts(inner)),
        (len(outer) > MAX_COLUMNS, len(inner) > MAX_COLUMNS),
        tuple(all(key[:1].isdigit() for key in each) for each in (outer, inner)),
    ]
    for as_rows, as_columns in signs:
        if as_rows != as_columns:
            return "rows" if as_rows else "columns"
    text = f"Does {quoted(outer[0])}, a key of the outer object, name a column or a row?"
    raise AmbiguousFileError(Question("keys", text, [*CHOICES["keys"]]))


def _of_arrays(found: Found) -> list[Column]:
    rows = [row or () for row in found.value]
    check_size(len(rows), width := max(map(len, rows)))
    if found.names and width > len(found.names):
        number = next(n for n, row in enumerate(rows, 1) if len(row) > len(found.names))
        raise InputError(
            "file", f"Row {number:,} of this JSON has more cells than there are names."
        )
    check_size(len(rows), len(found.names))
    columns = [*zip_longest(*rows), *[[None] * len(rows)] * (len(found.names) - width)]
    return list(zip_longest(found.names, columns, fillvalue=""))


def _of_lists(found: Found) -> list[Column]:
    check_size(found.rows, len(found.value))
    return [(name, each + [None] * (found.rows - len(each))) for name, each in found.value.items()]


def _of_keyed(found: Found) -> list[Column]:
    check_size(found.rows, len(found.value))
    return [(name, list(map(cells.get, found.index))) for name, cells in found.value.items()]


_COLUMNS = {
    "objects": lambda found: members([each or {} for each in found.value]),
    "arrays": _of_arrays,
    "lists": _of_lists,
    "keyed": _of_keyed,
}
