"""Reads a text column as numbers when a lesson needs them, and asks about cells in doubt."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mathcore.columns import Categories
from mathcore.columns.numbers_in_text import as_numbers
from mathcore.errors import AmbiguityError, Choice, quoted
from mathcore.reading.values.number_forms import is_number
from webapp.datasets.importing import AmbiguousFileError, Column

PREFIX = "read_"
DECIMAL = f"{PREFIX}decimal"
AS_NUMBERS = "as_numbers"  # the URL key that lists columns whose stray cells are to be missing
_FEW = 12


def reading_question(error: AmbiguousFileError) -> AmbiguityError:
    """All that is unsettled about a table's cells, with the choices for the first."""
    key = PREFIX + error.field
    asked = (
        f"{each.text} Set {PREFIX}{each.option} to {' or '.join(each.answers)}."
        for each in error.questions
    )
    answers = error.questions[0].labelled.items()
    return AmbiguityError(key, " ".join(asked), [Choice(text, {key: to}) for to, text in answers])


def is_convertible(column: Column, rows: int, query: Mapping[str, Sequence[str]]) -> bool:
    """Whether a text column is mostly numbers. Its notes say so, which saves reading it."""
    if column.kind != "text":
        return False
    nearly = any("read it as numbers" in n and "like a code" not in n for n in column.notes)
    # In a short column, two cells of “absent” may be half of it.
    words = [each for each in column.categories[: _FEW + 1] if not is_number(each)]
    numbers = len(column.categories) - len(words)
    nearly |= rows <= _FEW and len(words) == 1 and 3 * numbers > rows and numbers > 1
    return nearly or column.name in query.get(AS_NUMBERS, ())


def read_as_numbers(
    column: Column,
    cells: Categories,
    rows: NDArray[np.intp],
    query: Mapping[str, Sequence[str]],
    field: str,
    ask: bool = False,
) -> tuple[Column, Any]:
    """The column as numbers, and its Arrow array. A word is missing; `2000+` is asked about.

    With `ask`, so is a word.
    """
    decimal = "".join(query.get(DECIMAL, ())[-1:])
    try:
        found = as_numbers(cells, rows, decimal if decimal in ("point", "comma") else "")
    except AmbiguousFileError as error:
        raise reading_question(error) from None
    is_not, it = ("is not a number", "it") if found.count == 1 else ("are not numbers", "them")
    settled = query.get(AS_NUMBERS, ())
    if (found.informative or (ask and found.count)) and column.name not in settled:
        text = (
            f"In {quoted(column.name)}, {found.strays} {is_not} like the rest. Will you correct "
            f"{it}, or read {it} as missing, which may bias the answer? "
            f"For that, set {AS_NUMBERS} to {column.name}."
        )
        choice = Choice(f"Read {it} as missing", {AS_NUMBERS: [*settled, column.name]})
        raise AmbiguityError(field, text, [choice])
    notes = [f"{found.strays} {is_not}, and read as missing."] * bool(found.count)
    notes += [f"The unit {quoted(found.unit)} is dropped from each number."] * bool(found.unit)
    values = pa.chunked_array([pa.array(found.values)])
    return Column(column.name, "number", values.null_count, notes=notes, unit=found.unit), values
