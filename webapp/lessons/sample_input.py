"""One column of a table as a sample, where another column may say how often each value occurs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathcore.columns import Role
from mathcore.errors import AmbiguityError, Choice, quoted
from mathcore.worked import Calculation
from webapp.datasets.dataset import Dataset
from webapp.datasets.tallied import holds_shares, weighted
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
    times: NDArray[np.int64] | None = None  # how often each of the values occurs, if not once
    are_shares: bool = False  # whether `counts` and `times` are only in the right proportions
    frequencies: str = ""  # the column that they come from


def read_sample(data: DataInput, inputs: Inputs, shares: bool = False) -> Calculation[Sample]:
    """`data` has the roles `column` and `FREQUENCIES`, which may hold `shares` or not."""
    table: Dataset = inputs["table"]
    try:
        picks = yield from data.choose(inputs)
    except AmbiguityError as question:
        question.choices = [*question.choices, *_as_frequencies(table)]
        raise
    (name,), weights = picks["column"], picks["count"]
    times, are_shares = None, False
    if weights:
        are_shares = shares and holds_shares(table, weights[0])
        table, times = yield from weighted(table, weights[0], are_shares)
    rows = yield from table.select([name], "column")
    times = None if times is None else times[rows.places]
    if name in rows.values:
        return Sample(name, rows.values[name], None, times, are_shares, *weights)
    codes, labels = rows.categories[name]
    counts = np.bincount(codes, times).astype(int).tolist()
    return Sample(name, None, dict(zip(labels, counts, strict=True)), None, are_shares, *weights)


def _as_frequencies(table: Dataset) -> Sequence[Choice]:
    numbers = table.names("number")
    if len(numbers) != 2 or table.values(numbers[1]).dtype.kind != "i":
        return []
    label = f"Each of {quoted(numbers[0])}, as often as {quoted(numbers[1])} says"
    return [Choice(label, {"column": numbers[0], "count": numbers[1]})]
