"""Rows of numbers as points: their checks, and putting their columns on one scale."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Data, Floats, as_array, by_label, column_names, labels_of
from mathcore.params import Domain, Option, Param
from mathcore.worked import Step, Table

Indices: TypeAlias = NDArray[np.intp]

# Squares, and products of sums of squares, must stay in a float's range.
SMALLEST, LARGEST = 1e-60, 1e60
SEED = Param("seed", "", "Seed", Domain(0, whole=True), 1)
SCALE = Option(
    "scale",
    "Scale the columns",
    {"none": "Leave as they are", "standard": "To mean 0 and SD 1", "range": "To between 0 and 1"},
)


def as_points(values: Data, field: str, dimensions: int = 2) -> Floats:
    """Finite floats that are safe to square."""
    array = as_array(values, field, dimensions)
    size = max(array.max(), -array.min())
    if size > LARGEST:
        raise InputError(field, "Numbers must be finite and at most 1e60 in size. Use other units.")
    if 0 < size < SMALLEST:
        raise InputError(field, "Nothing here reaches 1e-60 in size. Use other units.")
    return array


def matching_points(rows: Data, field: str, points: Floats, columns: Sequence[str]) -> Floats:
    """Further points. Where both they and the first have named `columns`, names are matched."""
    is_labelled = labels_of(rows) and not hasattr(type(rows), "columns")
    if is_labelled and np.isscalar(by_label(rows, field)[0]):
        rows = [by_label(rows, field, columns)]  # one point, as a dict or a series
    array, given = as_points(rows, field), column_names(rows)
    if array.shape[1] != points.shape[1]:
        cause = f"Each point needs {points.shape[1]} numbers, one for each column in use"
        raise InputError(field, f"{cause}, not {array.shape[1]}.")
    if not (given and columns) or given == list(columns):
        return array
    if sorted(set(given)) != sorted(columns):
        raise InputError(field, f"Give the points’ own columns: {', '.join(map(quoted, columns))}.")
    return array[:, [given.index(name) for name in columns]]


def centred(values: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
    """The mean and the deviations from it, of floats or Fractions. Equal values give exactly 0."""
    shifted = values - values[0]
    offset = shifted.sum(axis=0) / len(values)
    shifted -= offset
    return values[0] + offset, shifted


def part_of(shares: Floats | None, rows: Indices) -> Floats | None:
    return None if shares is None else shares[rows]


def headings(names: Sequence[str], points: Floats) -> Sequence[str]:
    if names and len(names) != points.shape[1]:
        raise InputError("names", f"Give one name for each of the {points.shape[1]} columns.")
    return names or [f"Column {number + 1}" for number in range(points.shape[1])]


class Scaling(NamedTuple):
    kind: str
    origin: Floats
    unit: Floats
    names: Sequence[str]  # of the columns

    @classmethod
    def fitted(
        cls, points: Floats, kind: str, names: Sequence[str] = (), shares: Floats | None = None
    ) -> "Scaling":
        origin, unit = np.zeros(points.shape[1]), np.ones(points.shape[1])
        if SCALE.check(kind) == "standard":
            origin, deviations = centred(points)
            unit = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / len(points))
            if shares is not None:
                shift = np.average(deviations, 0, shares)
                origin, unit = (
                    origin + shift,
                    np.average((deviations - shift) ** 2, 0, shares) ** 0.5,
                )
        elif kind == "range":
            origin, unit = points.min(axis=0), np.ptp(points, axis=0)
        return cls(kind, origin, np.where(unit > 1e-80, unit, 1.0), headings(names, points))

    def apply(self, points: Floats) -> Floats:
        return points if self.kind == "none" else (points - self.origin) / self.unit

    def undo(self, points: Floats) -> Floats:
        return points if self.kind == "none" else points * self.unit + self.origin

    def steps(self) -> list[Step]:
        if self.kind == "none":
            return []
        origin, unit = ("mean", "SD") if self.kind == "standard" else ("minimum", "range")
        text = (
            "A column with large numbers would decide every distance alone. So from each column "
            "subtract its $origin, and divide by its $unit. Distances below are in these new units."
        )
        rows = list(zip(self.names, self.origin.tolist(), self.unit.tolist(), strict=True))
        table = Table(["Column", "Subtract", "Divide by"], rows)
        latex = r"z = \frac{x - $origin}{$unit}"
        return [Step("Scale the columns", text, latex, {"origin": origin, "unit": unit}, table)]
