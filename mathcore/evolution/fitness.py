"""How well programs fit, and how much work finding out has taken."""

import math
import sys
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dnrm2

from mathcore.evolution.interpreter import UndefinedError, execute, remembers
from mathcore.evolution.nodes import MEMORY_KINDS, Node, Program, constant, cost
from mathcore.evolution.settings import Settings
from mathcore.numerics.arrays import Floats

_ROUNDING = 1e-9  # variation below this share of a quantity is taken for rounding error


class Scored(NamedTuple):
    """A program after its run. `error` is infinite if it is undefined on some row."""

    rank: tuple[bool, float, int]  # lower is better: misses the goal, score, nodes
    program: Program
    error: float
    found: tuple[float, ...]  # the slots before its first row
    left: tuple[float, ...]  # and after its last
    multiplier: float = 1
    offset: float = 0

    @property
    def score(self) -> float:
        return self.rank[1]

    @property
    def level(self) -> float:
        return _level(self.error)

    @property
    def whole(self) -> Program:
        """The tree with its multiplier and offset as nodes."""
        if not self.multiplier:
            return constant(self.offset)
        program = self.program
        if self.multiplier != 1:
            program = (Node("multiply"), *constant(self.multiplier), *program)
        if self.offset:
            sign = Node("add" if self.offset > 0 else "subtract")
            program = (sign, *program, *constant(abs(self.offset)))
        return program


def _level(error: float) -> float:
    """Rounded, so that equal formulas tie whatever the order of their arithmetic."""
    return float(f"{error:.9g}")


def ranking(generation: Iterable[Scored]) -> list[Scored]:
    """Best first. Copies go behind all the originals, or one fair guess would soon fill the ranks.

    A copy is a program with the same error as a better one: nearly always the same formula.
    """
    originals: dict[float, Scored] = {}
    copies = []
    for each in sorted(generation, key=attrgetter("rank")):
        if each.error < math.inf and each.level not in originals:
            originals[each.level] = each
        else:
            copies.append(each)
    return [*originals.values(), *copies]


def root_mean_square(values: Floats) -> float:
    return float(dnrm2(values)) / math.sqrt(len(values))


def least_error_without_memory(inputs: Floats, target: Floats) -> float:
    """Any function of the inputs gives equal rows one output, and their mean is the best one."""
    order = np.lexsort(inputs.T)
    rows, values = inputs[order], target[order]
    groups = np.cumsum(np.r_[False, (rows[1:] != rows[:-1]).any(axis=1)])
    means = np.bincount(groups, values) / np.bincount(groups)
    return root_mean_square(values - means[groups])


class Scorer:
    """Scores programs on some rows. A unit of `work` is about one addition of two numbers."""

    def __init__(self, inputs: Floats, target: Floats, settings: Settings) -> None:
        self.inputs, self.target, self.settings = np.asfortranarray(inputs), target, settings
        self.mean = float(target.mean())
        self.centred = target - self.mean
        self.spread = root_mean_square(self.centred)
        self.exact = _ROUNDING * self.spread + 4 * sys.float_info.epsilon * abs(self.mean)
        self.goal = max(settings.tolerance, self.exact)
        self.slots = settings.empty_slots
        self.work = 0
        self._known: dict[tuple[Program, tuple[float, ...]], Scored] = {}

    def score_member(self, program: Program) -> Scored:
        """Run a member of the population. Shared slots stay as it leaves them, for the next."""
        self.work += 130 + 3 * len(program)
        shares = self.settings.memory == "shared" and any(n.kind in MEMORY_KINDS for n in program)
        key = program, self.slots if shares else self.settings.empty_slots
        if (scored := self._known.get(key)) is None:
            scored = self._known[key] = self.score(*key, scaled=self.settings.scaled)
        if shares:
            self.slots = scored.left
        return scored

    def score(self, program: Program, slots: tuple[float, ...], scaled: bool = False) -> Scored:
        rows, size = len(self.target), len(program)
        by_row = slots and remembers(program)
        running = rows * (cost(program) + 2) if by_row else rows * cost(program) // 50
        self.work += 200 + 22 * size + running
        try:
            outputs, left = execute(program, self.inputs, slots)
            with np.errstate(all="raise", under="ignore"):
                multiplier, offset = self._line(outputs) if scaled else (1, 0)
                error = root_mean_square(multiplier * outputs + offset - self.target)
        except (UndefinedError, FloatingPointError):
            return Scored((True, math.inf, size), program, math.inf, slots, slots)
        level = _level(error) if error > self.exact else 0
        rank = error > self.goal, level * (1 + self.settings.penalty * size), size
        return Scored(rank, program, error, slots, left, multiplier, offset)

    def _line(self, outputs: Floats) -> tuple[float, float]:
        """The least-squares multiplier and offset that take the outputs to the target."""
        mean = outputs.sum() / len(outputs)
        centred = outputs - mean
        length = np.float64(dnrm2(centred))
        if length <= 1e-12 * abs(mean) * math.sqrt(len(outputs)):
            return 0, self.mean
        multiplier = (centred / length) @ self.centred / length
        return float(multiplier), float(self.mean - multiplier * mean)
