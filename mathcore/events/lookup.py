"""Statistical tables, like those at the back of a textbook."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mathcore.distributions import Distribution
from mathcore.distributions.inputs import MAX_MASSES
from mathcore.errors import InputError
from mathcore.events.interval_probability import Function, evaluate, quantile
from mathcore.events.notation import distribution_formula, function_at
from mathcore.events.regions import Region
from mathcore.worked import Calculation, Formula, Step, calculation, short_repr

MAX_CELLS = 5000
MAX_MEMBERS = 2000
MAX_SHEETS = 12
_FOLD = 10


@dataclass(frozen=True)
class Entry:
    """What the cells hold: the `function` at each x, or the x that leaves it a given area."""

    label: str
    argument: str  # "probs" or "at"
    function: Function
    tails: int = 1

    def values(self, member: Distribution, given: Sequence[Fraction]) -> list[float]:
        if self.argument == "at":
            return evaluate(member, self.function, given)
        levels = given if self.function == "cdf" else [1 - area / self.tails for area in given]
        return [quantile(member, level) for level in levels]

    def reading(self, member: Distribution, given: Fraction, cell: float) -> tuple[Formula, Region]:
        """What one cell says, and the region that it speaks of."""
        x, area = (given, cell) if self.argument == "at" else (cell, given / self.tails)
        relation = {"pdf": "=", "cdf": "<=", "sf": ">"}[self.function]
        # Between its steps, a discrete distribution cannot meet an area exactly.
        inexact = member.discrete and self.argument == "probs"
        sign = "=" if not inexact else r"\ge" if self.function == "cdf" else r"\le"
        left = function_at(member, self.function, x)
        return Formula(f"$left {sign} $area", left=left, area=area), Region.where(relation, x)


ENTRIES = {
    "upper": Entry("Critical values, by right tail", "probs", "sf"),
    "two-sided": Entry("Critical values, by both tails", "probs", "sf", tails=2),
    "icdf": Entry("Quantiles, by area to the left", "probs", "cdf"),
    "cdf": Entry("Cumulative probabilities", "at", "cdf"),
    "sf": Entry("Probabilities above x", "at", "sf"),
    "pdf": Entry("Probabilities or densities at x", "at", "pdf"),
}


@dataclass(frozen=True)
class Axis:
    name: str
    values: Sequence[Fraction]


@short_repr()
@dataclass(frozen=True)
class Sheet:
    """`fixed` holds what is the same throughout. Columns named "+" are added to the row's value."""

    fixed: Mapping[str, Fraction]
    rows: Axis
    columns: Axis | None
    cells: list[list[float]]


@short_repr("sheets")
@dataclass(frozen=True)
class Lookup:
    sheets: list[Sheet]
    first: Distribution  # this and the rest describe the first cell
    reading: Formula
    region: Region


@calculation
def tabulate(
    family: type[Distribution],
    parameters: Mapping[str, Sequence[Fraction]],
    options: Mapping[str, str],
    entry: Entry,
    given: Sequence[Fraction],
) -> Calculation[Lookup]:
    """One of `ENTRIES` at each `given` area or x, for every mix of the listed `parameters`."""
    axes = [*(Axis(*item) for item in parameters.items()), Axis(entry.argument, given)]
    shape = [len(axis.values) for axis in axes]
    if math.prod(shape) > MAX_CELLS:
        cause = f"These lists make {math.prod(shape)} cells, and the limit is {MAX_CELLS}."
        raise InputError(axes[int(np.argmax(shape))].name, f"{cause} Shorten one of them.")
    order = _layout(axes, entry)
    if math.prod(shape[index] for index in order[:-2]) > MAX_SHEETS:
        name = axes[max(order[:-2], key=shape.__getitem__)].name
        raise InputError(name, f"Each value here starts a table, and the limit is {MAX_SHEETS}.")

    def members() -> Iterator[Distribution]:
        """One at a time, since each may hold a long table of masses."""
        for values in itertools.product(*parameters.values()):
            yield family(**dict(zip(parameters, values, strict=True)), **options)

    longest = axes[int(np.argmax(shape[:-1]))].name
    if math.prod(shape[:-1]) > MAX_MEMBERS:
        cause = f"These lists make more than {MAX_MEMBERS} distributions."
        raise InputError(longest, f"{cause} Shorten one of them.")
    if sum(member.table_size for member in members()) > MAX_MASSES:
        cause = f"These distributions have more than {MAX_MASSES:,} probabilities to add up."
        raise InputError(longest, f"{cause} Shorten this list, or use smaller counts.")
    cells = np.array([entry.values(member, given) for member in members()], dtype=object)
    first = next(members())
    reading, region = entry.reading(first, given[0], cells[0, 0])
    yield Step(
        "How to read it",
        "Each cell is computed on its own, with no interpolation. The first says that for $name,",
        "$reading",
        {"name": distribution_formula(first), "reading": reading},
    )
    *outer, rows, columns = (axes[index] for index in order)
    grids = cells.reshape(shape).transpose(order).reshape(-1, len(rows.values), len(columns.values))
    settings = itertools.product(*([(axis.name, x) for x in axis.values] for axis in outer))
    sheets = [
        _sheet(dict(fixed), rows, columns, grid.tolist())
        for fixed, grid in zip(settings, grids, strict=True)
    ]
    return Lookup(sheets, first, reading, region)


def _layout(axes: Sequence[Axis], entry: Entry) -> list[int]:
    """The axes in order of sheets, rows and columns, as printed tables have them."""
    argument = len(axes) - 1
    varied = [index for index in range(argument) if len(axes[index].values) > 1]
    if not varied:
        face = [argument, 0]
    elif entry.argument == "at":
        face = [argument, varied[-1]]
    else:
        face = [varied[-1], varied[-2] if len(varied) > 1 else argument]
    return [index for index in range(len(axes)) if index not in face] + face


def _sheet(
    fixed: dict[str, Fraction], rows: Axis, columns: Axis, cells: list[list[float]]
) -> Sheet:
    if len(columns.values) > 1:
        return Sheet(fixed, rows, columns, cells)
    fixed[columns.name] = columns.values[0]
    steps = {b - a for a, b in itertools.pairwise(rows.values)}
    if len(cells) <= 3 * _FOLD or len(steps) > 1:
        return Sheet(fixed, rows, None, cells)
    # One long, evenly spaced column folds into tens, as the z table does.
    step, flat = steps.pop(), [row[0] for row in cells]
    offsets = Axis("+", [step * index for index in range(_FOLD)])
    folded = [flat[start : start + _FOLD] for start in range(0, len(flat), _FOLD)]
    return Sheet(fixed, Axis(rows.name, rows.values[::_FOLD]), offsets, folded)
