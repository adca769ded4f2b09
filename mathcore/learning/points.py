"""Rows of numbers as points: their checks, and putting their columns on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathcore.errors import InputError
from mathcore.params import Domain, Option, Param
from mathcore.worked import Step, Table

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

# Squares, and products of sums of squares, must stay in a float's range.
SMALLEST, LARGEST = 1e-60, 1e60
SEED = Param("seed", "", "Seed", Domain(0, whole=True), 1)
SCALE = Option(
    "scale",
    "Scale the columns",
    {"none": "Leave as they are", "standard": "To mean 0 and SD 1", "range": "To between 0 and 1"},
)


def checked(values: ArrayLike, field: str, dimensions: int) -> Floats:
    """A list (1) or table (2) of finite floats that are safe to square."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(field, "Give numbers only, and equally many in every row.") from None
    if array.ndim != dimensions or not array.size:
        wanted = "a list of numbers" if dimensions == 1 else "rows of numbers"
        raise InputError(field, f"Give {wanted}, with at least one number.")
    size = max(array.max(), -array.min())
    if not size <= LARGEST:
        raise InputError(field, "Numbers must be finite and at most 1e60 in size. Use other units.")
    if 0 < size < SMALLEST:
        raise InputError(field, "Nothing here reaches 1e-60 in size. Use other units.")
    return array


def matching(rows: ArrayLike, points: Floats, field: str) -> Floats:
    """Further points, which must have the same columns."""
    array = checked(rows, field, 2)
    if array.shape[1] != points.shape[1]:
        cause = f"Each point needs {points.shape[1]} numbers, one for each column in use"
        raise InputError(field, f"{cause}, not {array.shape[1]}.")
    return array


def centred(values: NDArray[Any]) -> tuple[Any, NDArray[Any]]:
    """The mean and the deviations from it, of floats or Fractions. Equal values give exactly 0."""
    shifted = values - values[0]
    offset = shifted.sum(axis=0) / len(values)
    shifted -= offset
    return values[0] + offset, shifted


def column_names(names: Sequence[str], points: Floats) -> Sequence[str]:
    return names or [f"Column {number + 1}" for number in range(points.shape[1])]


def sampled(rows: int, most: int, seed: int) -> Indices:
    """All the row numbers, or `most` of them at random, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))


@dataclass(frozen=True)
class Scaling:
    kind: str
    origin: Floats
    unit: Floats

    @classmethod
    def fitted(cls, points: Floats, kind: str) -> "Scaling":
        origin, unit = np.zeros(points.shape[1]), np.ones(points.shape[1])
        if SCALE.check(kind) == "standard":
            origin, deviations = centred(points)
            unit = np.sqrt(np.einsum("ij,ij->j", deviations, deviations) / len(points))
        elif kind == "range":
            origin, unit = points.min(axis=0), np.ptp(points, axis=0)
        return cls(kind, origin, np.where(unit > 1e-80, unit, 1.0))

    def apply(self, points: Floats) -> Floats:
        return points if self.kind == "none" else (points - self.origin) / self.unit

    def undo(self, points: Floats) -> Floats:
        return points if self.kind == "none" else points * self.unit + self.origin

    def steps(self, names: Sequence[str]) -> list[Step]:
        if self.kind == "none":
            return []
        origin, unit = ("mean", "SD") if self.kind == "standard" else ("minimum", "range")
        text = (
            "A column with large numbers would decide every distance alone. So from each column "
            "subtract its $origin, and divide by its $unit. Distances below are in these new units."
        )
        rows = list(zip(names, self.origin.tolist(), self.unit.tolist(), strict=True))
        table = Table(["Column", "Subtract", "Divide by"], rows)
        latex = r"z = \frac{x - $origin}{$unit}"
        return [Step("Scale the columns", text, latex, {"origin": origin, "unit": unit}, table)]
