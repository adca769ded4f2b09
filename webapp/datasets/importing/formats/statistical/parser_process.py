"""Parses an SPSS, Stata or SAS file in a process of its own.

ReadStat is written in C, and a damaged file can crash it, hold it up or make it take all memory.
This runs as a script: the file comes on standard input, and the arguments are its format, the
most columns, and perhaps an encoding. Out come a line of JSON and then each column's bytes.
"""

import io
import json
import sys
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np

MAX_CELLS = 50_000_000
MAX_TEXT_BYTES = 800_000_000
TOO_LARGE, TOO_WIDE, UNDECODABLE = 3, 4, 5  # exit statuses; any other failure means damage
_LEAST_MEMORY, _MOST_MEMORY = 600_000_000, 3_000_000_000


def _allow(memory: int, seconds: int) -> None:
    with suppress(ImportError, ValueError):  # Windows and macOS set no such limits
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds}
        for kind, limit in (limits | {resource.RLIMIT_AS: min(memory, _MOST_MEMORY)}).items():
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def _parse(content: bytes, format_: str, most_columns: int, raw: bool) -> tuple[Any, Any]:
    # The public readers of .por and .xpt files cannot be asked for the missing codes.
    from pyreadstat._readstat_parser import parser_entry_point

    def read(**settings: Any) -> Any:
        settings |= {"user_missing": True, "disable_datetime_conversion": True}
        settings |= {"output_format": "dict", "encoding": "ISO-8859-1" if raw else None}
        return parser_entry_point(io.BytesIO(content), format_, **settings)

    _allow(_LEAST_MEMORY + 4 * len(content), seconds := 4 + len(content) // 1_000_000)
    about = read(metadataonly=True)[1]
    if about.number_columns > most_columns:
        sys.exit(TOO_WIDE)
    most_rows = MAX_CELLS // about.number_columns
    if (about.number_rows or 0) > most_rows:
        sys.exit(TOO_LARGE)
    cells = (about.number_rows or most_rows) * about.number_columns
    _allow(_LEAST_MEMORY + 20 * len(content) + 100 * cells, seconds + cells // 500_000)
    columns, found = read(row_limit=0 if about.number_rows else most_rows + 1)
    (rows,) = set(map(len, columns.values()))
    if rows > most_rows:
        sys.exit(TOO_LARGE)
    if rows != (about.number_rows or rows):
        raise EOFError
    return columns, found


def _decoded(value: Any, encoding: str) -> Any:
    """Latin-1 kept each byte as it was. ReadStat's own conversion can drop a last letter."""
    if isinstance(value, str):
        return value.encode("latin-1").decode(encoding)
    if isinstance(value, dict):
        return {key: _decoded(each, encoding) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_decoded(each, encoding) for each in value]
    return value


def _variable(name: str, values: list[Any], about: Any, encoding: str) -> tuple[Any, bytes]:
    type_, tags = about.readstat_variable_types[name], Counter[str]()
    if type_ == "string":
        text = "\0".join([each or "" for each in values])
        data = (_decoded(text, encoding) if encoding else text).encode()
    else:
        if name in about.missing_user_values:
            tags.update(each for each in values if isinstance(each, str))
            values = [None if isinstance(each, str) else each for each in values]
        data = np.array(values, np.float64).tobytes()
    facts = {
        "name": name or "",
        "label": about.column_names_to_labels[name] or "",
        "type": type_,
        "format": about.original_variable_types[name] or "",
        "value_labels": list(about.variable_value_labels.get(name, {}).items()),
        "missing": [(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, ())],
        "tags": sorted(tags.items()),
        "size": len(data),
    }
    return _decoded(facts, encoding) if encoding else facts, data


def main(format_: str, most_columns: str, encoding: str) -> int:
    try:
        columns, about = _parse(sys.stdin.buffer.read(), format_, int(most_columns), bool(encoding))
        found = [_variable(name, columns.pop(name), about, encoding) for name in list(columns)]
    except MemoryError:
        return TOO_LARGE
    except Exception as error:
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "charset" in str(error):
            return UNDECODABLE
        raise
    if sum(facts["size"] for facts, _ in found if facts["type"] == "string") > MAX_TEXT_BYTES:
        return TOO_LARGE
    heading = json.dumps([facts for facts, _ in found]).encode() + b"\n"
    sys.stdout.buffer.writelines([heading, *(data for _, data in found)])
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
