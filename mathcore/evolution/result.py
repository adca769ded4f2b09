"""What an evolution found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.evolution.interpreter import UndefinedError, execute, remembers
from mathcore.evolution.nodes import Program, as_text, formula
from mathcore.numerics.arrays import Data, Floats, as_array
from mathcore.numerics.labelled_tables import column_labels, columns_by_label
from mathcore.worked import Formula, short_repr

MAX_VALUE = 1e100
_CURVE_POINTS = 241


class Generation(NamedTuple):
    best_error: float  # of the best program so far
    median_error: float
    mean_size: float


class View(NamedTuple):
    """Some rows and the program's outputs, along an axis named `label`."""

    label: str
    x: Floats
    target: Floats
    outputs: Floats
    curve: tuple[Floats, Floats]


@short_repr("text", "error", "stopped")
@dataclass(frozen=True, eq=False)
class Evolved:
    """`error` is the root mean square over all rows, with the slots starting as `slots`."""

    program: Program
    slots: tuple[float, ...]
    error: float
    r_squared: float | None
    error_without_memory: float  # the least that any function of the inputs could have
    needs_memory: bool  # whether that is above the tolerance
    stopped: str  # fitted, generations, budget or sample
    history: Sequence[Generation]
    names: Sequence[str]
    target_name: str
    inputs: Floats
    target: Floats

    @property
    def formula(self) -> Formula:
        return formula(self.program, self.names)

    @property
    def text(self) -> str:
        return as_text(self.program, self.names)

    def predict(self, inputs: Data) -> Floats:
        """The outputs for these rows, in order from the starting slots. Labels are matched."""
        given, names = column_labels(inputs), list(self.names)
        if set(given) >= set(names) and len(set(names)) == len(names):
            inputs = np.atleast_2d(columns_by_label(inputs, "inputs", given))
            inputs = inputs[:, list(map(given.index, names))]
        elif given and getattr(inputs, "ndim", 2) == 2 and names != default_names(len(names)):
            raise InputError("inputs", f"Give the columns that were fitted: {', '.join(names)}.")
        rows = as_columns(inputs)
        if rows.shape[1] != len(self.names):
            raise InputError("inputs", f"Give {len(self.names)} columns, as when it was fitted.")
        return execute(self.program, rows, self.slots).outputs

    def view(self, most: int) -> View:
        """Along the input if there is one; else by row with memory, or against the output."""
        if remembers(self.program):
            outputs = self.predict(self.inputs[:most])
            rows = np.arange(1.0, len(outputs) + 1)
            return View("Row", rows, self.target[:most], outputs, (rows, outputs))
        chosen = np.linspace(0, len(self.target) - 1, min(most, len(self.target))).astype(int)
        inputs, target = self.inputs[chosen], self.target[chosen]
        outputs = self.predict(inputs)
        if len(self.names) > 1:
            ends = np.array([outputs.min(), outputs.max()])
            return View("Program’s output", outputs, target, outputs, (ends, ends))
        x = inputs[:, 0]
        grid = np.union1d(x, np.linspace(x.min(), x.max(), _CURVE_POINTS))
        try:
            curve = self.predict(grid)
        except UndefinedError:
            curve = np.array([self._output_or_gap(each) for each in grid])
        # A pole between two rows would otherwise flatten the rest of the picture.
        low, high = min(target.min(), outputs.min()), max(target.max(), outputs.max())
        curve[(curve < low - (high - low)) | (curve > high + (high - low))] = np.nan
        return View(self.names[0], x, target, outputs, (grid, curve))

    def _output_or_gap(self, x: float) -> float:
        try:
            return float(self.predict([x])[0])
        except UndefinedError:
            return np.nan


def default_names(count: int) -> list[str]:
    return [f"x{n + 1}" for n in range(count)]


def as_columns(values: Data, field: str = "inputs") -> Floats:
    array = as_array(values, field, (1, 2), least=0, largest=MAX_VALUE)
    return array[:, np.newaxis] if array.ndim == 1 else array
