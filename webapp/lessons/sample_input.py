"""One column of a table as a sample, where another column may say how often each value occurs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathcore.columns import Role
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.worked import Calculation
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Inputs

FREQUENCIES = Role(
    "count",
    "Frequencies",
    names=["frequency", "frequencies", "freq", "f", "häufigkeit", "effectif", "frecuencia"],
    without="(each row once)",
    only_by_name=True,
)


class Sample(NamedTuple):
    """Has `values` if the column holds numbers, and otherwise the `counts` of its labels."""

    name: str
    values: NDArray[Any] | None = None
    counts: dict[str, int] | None = None


def read_sample(data: DataInput, inputs: Inputs) -> Calculation[Sample]:
    """`data` has the roles `column` and `FREQUENCIES`."""
    table: Dataset = inputs["table"]
    try:
        picks = yield from data.choose(inputs)
    except AmbiguityError as question:
        question.choices = [*question.choices, *_as_frequencies(table)]
        raise
    (name,), weights = picks["column"], picks["count"]
    rows = yield from table.select([name, *weights], "column")
    times = _times(rows.values[weights[0]], weights[0], data.max_rows) if weights else None
    if name in rows.values:
        return Sample(name, rows.values[name] if times is None else rows.values[name].repeat(times))
    codes, labels = rows.categories[name]
    counts = np.bincount(codes, times).astype(int).tolist()
    return Sample(name, counts={label: n for label, n in zip(labels, counts, strict=True) if n})


def _as_frequencies(table: Dataset) -> Sequence[Choice]:
    numbers = table.names("number")
    if len(numbers) != 2 or table.values(numbers[1]).dtype.kind != "i":
        return []
    label = f"Each of {quoted(numbers[0])}, as often as {quoted(numbers[1])} says"
    return [Choice(label, {"column": numbers[0], "count": numbers[1]})]


def _times(cells: NDArray[Any], name: str, most: int) -> NDArray[np.intp]:
    if (cells < 0).any() or (cells % 1).any() or not 0 < cells.sum(dtype=float) <= most:
        cause = f"{quoted(name)} must hold whole numbers that add up to between 1 and {most:,}."
        raise InputError("count", f"{cause} If it holds no frequencies, choose each row once.")
    return cells.astype(np.intp)
