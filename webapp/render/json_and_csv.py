"""Results for programs: JSON and CSV, at full precision."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain, islice
from typing import Any

import numpy as np

from mathcore.formatting import text
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.report import FormattedStep
from mathcore.linalg import Matrix
from mathcore.numerics.floats import Tiny, as_float
from mathcore.reading.structure.layout import is_value
from mathcore.reading.structure.summary_rows import is_summary
from mathcore.reading.values.cells import MISSING_IN_TEXT
from mathcore.steps import unwrapped
from mathcore.worked import Formula, Step, Table, Value, Worked
from webapp.render import csv_dialect

_FULL_PRECISION = 17
_LONGEST_EXACT_BITS = 4000
_WORDS_TRIED = 1000


def json_value(value: Value) -> Any:
    if type(value) in (int, str) or (type(value) is float and math.isfinite(value)):  # the usual
        return value
    value = unwrapped(value)
    if isinstance(value, int | np.integer):
        return value if isinstance(value, int) else int(value)
    if isinstance(value, Number):
        number = as_float(value) if isinstance(value, Fraction) else float(value)
        return number if math.isfinite(number) else None if math.isnan(number) else str(number)
    if isinstance(value, complex):
        return {"re": value.real, "im": value.imag} if value.imag else value.real
    if isinstance(value, Matrix | np.ndarray):
        array = value.array if isinstance(value, Matrix) else value
        is_plain = array.dtype.kind not in "Oc" and np.isfinite(array).all()
        return array.tolist() if is_plain else json_value(array.tolist())
    if isinstance(value, Mapping):
        return {key: json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    return text.plain_text(value, _FULL_PRECISION) if isinstance(value, Formula) else value


def exact_value(value: Value) -> Any:
    """As text, what a JSON number cannot hold; None if there is nothing of the kind."""
    if type(value) in (int, float, str):
        return None
    value = unwrapped(value)
    if isinstance(value, Fraction):
        bits = max(value.numerator.bit_length(), value.denominator.bit_length())
        return str(value) if bits < _LONGEST_EXACT_BITS else None
    if isinstance(value, Decimal) and value.is_finite():
        return f"{value:e}"
    if isinstance(value, Tiny):
        number = round_number(value, _FULL_PRECISION)
        return f"{number.digits}e{number.exponent}"
    if isinstance(value, Matrix):
        return exact_value(value.rows) if value.is_exact else None
    if isinstance(value, list | tuple):
        items = [exact_value(item) for item in value]
        return items if any(items) else None
    return None


def json_result(answer: Mapping[str, Value], worked: Worked[Any], digits: int) -> dict[str, Any]:
    return {
        "answer": json_value(answer),
        "exact": {key: exact for key, value in answer.items() if (exact := exact_value(value))},
        "steps": [_json_step(step, digits) for step in worked.steps],
        "outcome": worked.outcome,
        "method": worked.method,
        "notices": worked.notices,
    }


def _json_step(step: Step, digits: int) -> dict[str, Any]:
    finished = FormattedStep(step, digits)
    result: dict[str, Any] = {part: getattr(finished, part) for part in ("title", "text", "latex")}
    if step.table:
        result["table"] = json_value(vars(step.table))
    if step.code:
        result["code"] = step.code
    return result


def csv_text(table: Table) -> str:
    return _written(_csv_rows(table))


def csv_file(table: Table) -> bytes:
    """A table of data that would be misread as plain CSV is in the dialect of stored tables."""
    names, *rows = _csv_rows(table)
    content = (not table.total and _in_dialect(names, rows)) or _written([names, *rows])
    # Excel reads a file as UTF-8 only if it starts with this mark.
    encoding = "ascii" if content.isascii() else "utf-8-sig"
    return content.removeprefix(csv_dialect.BOM).encode(encoding)


def _csv_rows(table: Table) -> Iterable[list[object]]:
    rows = chain([table.columns], table.rows, [table.total] if table.total else ())
    return (list(map(_csv_cell, row)) for row in rows)


def _written(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def _in_dialect(top: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    """Empty where there is no need, or where a column mixes text and numbers."""
    if not top or {len(row) for row in rows} != {len(top)}:
        return ""
    names = ["" if name is None else str(name) for name in top]
    needed = any(map(_misleads, names)) or any(set(row) <= {"", None} for row in rows)
    texts = []
    for column in zip(*rows, strict=True):
        cells = set(column) - {"", None}
        words = [cell for cell in dict.fromkeys(column) if cell and isinstance(cell, str)]
        if words and len(words) < len(cells):
            return ""
        texts.append(not all(re.fullmatch(csv_dialect.DATE, word) for word in words))
        if texts[-1] and not needed:
            needed = any(map(_misleads, islice(words, _WORDS_TRIED))) or _misleads(words[-1])
            needed |= any(word[0] == "'" or word in MISSING_IN_TEXT for word in words)
    if not needed:
        return ""
    lines = [csv_dialect.BOM + csv_dialect.heading(names)]
    for row in rows:
        spelt = zip(("" if cell is None else str(cell) for cell in row), texts, strict=True)
        lines.append(",".join(csv_dialect.in_quotes(c) if is_text else c for c, is_text in spelt))
    return csv_dialect.END.join(lines) + csv_dialect.closing(names, texts[-1])


def _misleads(word: str) -> bool:
    return word.startswith("'") or is_value(word) or is_summary(word)


def _csv_cell(value: Value) -> object:
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    value = unwrapped(value)
    if isinstance(value, Tiny):
        return exact_value(value)
    if value is None or isinstance(value, Number):
        return json_value(value)
    if isinstance(value, complex):
        return f"{value.real}{value.imag:+}i" if value.imag else value.real
    return csv_dialect.guarded(text.plain_text(value, _FULL_PRECISION))
