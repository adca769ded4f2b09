"""Results for programs: JSON and CSV, at full precision."""

import csv
import io
import math
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from mathcore.floats import Tiny, as_float
from mathcore.linalg import Matrix
from mathcore.worked import Formula, Step, Table, Value, Worked
from webapp.links import unlinked
from webapp.render import latex, text
from webapp.render.numbers import Number, shown

_FULL_PRECISION = 17
_LONGEST_EXACT_BITS = 4000
_FORMULA_STARTS = ("=", "+", "-", "@")


def json_value(value: Value) -> Any:
    value = unlinked(value)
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
    return text.plain(value, _FULL_PRECISION) if isinstance(value, Formula) else value


def exact_value(value: Value) -> Any:
    """As text, what a JSON number cannot hold; None if there is nothing of the kind."""
    value = unlinked(value)
    if isinstance(value, Fraction):
        bits = max(value.numerator.bit_length(), value.denominator.bit_length())
        return str(value) if bits < _LONGEST_EXACT_BITS else None
    if isinstance(value, Decimal) and value.is_finite():
        return f"{value:e}"
    if isinstance(value, Tiny):
        number = shown(value, _FULL_PRECISION)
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
    result: dict[str, Any] = {
        "title": text.plain_prose(step.title, step.values, digits),
        "text": text.plain_prose(step.text, step.values, digits),
        "latex": latex.maths(Formula(step.latex, **step.values), digits),
    }
    if step.table:
        result["table"] = json_value(vars(step.table))
    if step.code:
        result["code"] = step.code
    return result


def csv_text(table: Table) -> str:
    out = io.StringIO()
    rows = chain([table.columns], table.rows, [table.total] if table.total else ())
    csv.writer(out).writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def _csv_cell(value: Value) -> object:
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return value
    value = unlinked(value)
    if isinstance(value, Tiny):
        return exact_value(value)
    if value is None or isinstance(value, Number):
        return json_value(value)
    if isinstance(value, complex):
        return f"{value.real}{value.imag:+}i" if value.imag else value.real
    cell = text.plain(value, _FULL_PRECISION)
    # A spreadsheet would run such text as a formula; after an apostrophe it stays text.
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
