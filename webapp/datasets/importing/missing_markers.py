"""Missing values that are matched by what they stand for, so that -999 also marks -999.0."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import counted, quoted
from mathcore.reading.values.number_forms import is_number, number_form
from webapp.datasets.importing import Column
from webapp.datasets.importing.column_types.missing_codes import note_start


def _value(marker: str, type_: Any, mark: str) -> Any:
    """The marker as a value of this Arrow type, or None if it is none."""
    with suppress(pa.ArrowException, ArithmeticError):
        if pa.types.is_temporal(type_):
            return pa.scalar(marker).cast(type_).as_py()
        if not pa.types.is_primitive(type_):
            return marker
        if is_number(marker) and not (form := number_form(marker)).unit and not form.code:
            number = Decimal(form.plain(mark))
            if pa.types.is_floating(type_):
                return float(number)
            return int(number) if abs(number) < 2**63 and number == int(number) else None
    return None


def is_marker(values: Any, markers: Iterable[str], mark: str = "point") -> Any:
    """Which of an Arrow column's values are markers. `mark` is the decimal mark."""
    type_ = values.type if pa.types.is_primitive(values.type) else pa.string()
    wanted = pa.array([_value(marker, type_, mark) for marker in markers], type_)
    return pc.is_in(values, wanted.drop_null())


def without_markers(
    values: Any, markers: Iterable[str], tally: Counter[str], mark: str = "point"
) -> Any:
    """The values with their markers made missing, and counted in `tally`."""
    if not len(found := values.filter(chosen := is_marker(values, markers, mark))):
        return values
    tally.update(value_counts(found))
    if pa.types.is_dictionary(values.type):
        return pc.if_else(chosen, None, values.cast(pa.string())).dictionary_encode()
    return pc.if_else(chosen, None, values)


def marker_variants(values: Any, markers: Iterable[str]) -> list[str]:
    """Texts that are a marker but for their decimal mark or closing zeros. 099 is not 99."""
    patterns = []
    for marker in markers:
        if found := re.fullmatch(r"(-?[0-9]+)(?:[.,]([0-9]+))?", marker):
            decimals = (found[2] or "").rstrip("0")
            patterns.append(found[1] + (f"[.,]{decimals}0*" if decimals else "(?:[.,]0+)?"))
    if not patterns:
        return []
    texts, pattern = as_text(values), f"^(?:{'|'.join(patterns)})$"
    return list(value_counts(texts.filter(pc.match_substring_regex(texts, pattern))))


def as_text(values: Any) -> Any:
    text = values.cast(pa.string())
    if pa.types.is_timestamp(values.type):
        return pc.replace_substring_regex(text, r"\.0+$", "")
    return text


def value_counts(values: Any) -> dict[str, int]:
    counts = as_text(values).value_counts()
    return dict(zip(counts.field(0).to_pylist(), counts.field(1).to_pylist(), strict=True))


def with_missing(column: Column, tally: Counter[str]) -> Column:
    """The column's description, once these values have been made missing."""
    notes = [f"{quoted(v)} is read as missing ({counted(n, 'cell')})." for v, n in tally.items()]
    categories = [each for each in column.categories if each not in tally]
    missing = column.missing + tally.total()
    settled = tuple(map(note_start, tally))
    notes = [*(note for note in column.notes if not note.startswith(settled)), *notes]
    codes = {label: code for label, code in column.codes.items() if label not in tally}
    return replace(column, missing=missing, categories=categories, notes=tuple(notes), codes=codes)
