"""Three ways to choose a move downhill (Nocedal and Wright, chapters 3 and 4)."""

import math
import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mathcore.numerics.arrays import Floats
from mathcore.optimise.function import Function, Tape
from mathcore.worked import Value

_ENOUGH = 1e-4  # the share of the promised fall that a move must deliver
_HALVINGS = 1200  # enough to cross the range of a float
_CALL_COST = 60  # of an evaluation, apart from its operations


def length(vector: Floats) -> float:
    """Safe from overflow and underflow."""
    return math.hypot(*vector.tolist())


class Point(NamedTuple):
    x: Floats
    value: float
    gradient: Floats
    steepness: float

    @property
    def noise(self) -> float:
        """The change in value that rounding alone could make."""
        return 16 * sys.float_info.epsilon * abs(self.value)


class Move(NamedTuple):
    to: Point
    text: str
    latex: str
    values: dict[str, Value]
    radius: float | None = None


class Surface:
    """A function that counts the work spent on it."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.work = 0

    def _play(self, tape: Tape, x: Floats) -> list[float]:
        self.work += len(tape) + _CALL_COST
        return tape(x.tolist())

    def value(self, x: Floats) -> float:
        return self._play(self.function.value_tape, x)[0]

    def point(self, x: Floats, value: float | None = None) -> Point:
        gradient = self._play(self.function.gradient_tape, x)
        value = self.value(x) if value is None else value
        return Point(x, value, np.array(gradient), math.hypot(*gradient))

    def curvature(self, x: Floats) -> tuple[Floats, Floats]:
        """The Hessian's eigenvalues, least first, and eigenvectors; flat where it is undefined."""
        entries = self._play(self.function.hessian_tape, x)
        self.work += 10 * _CALL_COST
        if not math.isfinite(sum(map(abs, entries))):
            return np.zeros(len(x)), np.eye(len(x))
        return np.linalg.eigh(np.array(entries).reshape(len(x), -1))

    def accept(self, here: Point, x: Floats, fall: float) -> Point | None:
        """The point x if it is lower by `fall`. If rounding hides that, if it is less steep."""
        value = self.value(x)
        is_level = abs(value - here.value) <= here.noise
        if not (is_level or value <= here.value - fall):
            return None
        there = self.point(x, value)
        limit = here.steepness if is_level else math.inf
        return there if there.steepness < limit or value == -math.inf else None

    def backtrack(self, here: Point, direction: Floats, t: float) -> tuple[Point, float] | None:
        """Halve t until the move falls far enough: Armijo's rule."""
        slope, reach = -float(here.gradient @ direction), length(direction)
        least = sys.float_info.epsilon / 4 * min(map(abs, here.x.tolist()))
        for _ in range(_HALVINGS):
            if t * reach <= least:
                break
            if there := self.accept(here, here.x + t * direction, _ENOUGH * t * slope):
                return there, t
            t /= 2
        return None


def gradient_descent(surface: Surface, here: Point, rate: float | None) -> Iterator[Move]:
    latex = r"\mathbf{x}_{$k} = $old - $t \cdot $gradient = $new"
    text = "The gradient points straight uphill, so move against it."
    if rate is None:
        text += " Halving a trial step until the function falls enough gives a step size of $t."
    t = rate or 0.5 / min(here.steepness, 1)
    while True:
        if rate:
            here = surface.point(here.x - rate * here.gradient)
        elif found := surface.backtrack(here, -here.gradient, min(2 * t, 1e300)):
            here, t = found
        else:
            return
        yield Move(here, text, latex, {"t": t})


def newton(surface: Surface, here: Point) -> Iterator[Move]:
    latex = r"\mathbf{p} = -H^{-1} \nabla f = $p \qquad \mathbf{x}_{$k} = $old + $t \cdot $p = $new"
    while True:
        bends, axes = surface.curvature(here.x)
        floor = 1e-15 * max(-bends[0], bends[-1]) or here.steepness
        # With no bowl to aim for, a curvature near 0 would fling the point far past any valley.
        least = here.steepness / max(length(here.x), 1) if bends[0] < floor else floor
        direction = axes @ (-(here.gradient @ axes) / np.maximum(np.abs(bends), max(least, floor)))
        if not (found := surface.backtrack(here, direction, 1.0)):
            return
        there, t = found
        text = "Fit a bowl with the same slope and curvature H, and aim for its bottom."
        if bends[0] < floor:
            text = (
                "The surface is no bowl here: its least curvature is $bend. Make each curvature "
                "in H positive, so that the direction leads downhill."
            )
        # Along a straight slope no curvature sets a length, so go on while that helps.
        while 1 <= t < 1e40 and np.abs(bends).min() < floor:
            if not (further := surface.accept(there, here.x + 2 * t * direction, 0)):
                break
            there, t = further, 2 * t
        text += " The whole step is taken." if t == 1 else " The line search scales it by $t."
        here = there
        yield Move(here, text, latex, {"t": t, "p": direction, "bend": float(bends[0])})


def trust_region(surface: Surface, here: Point, radius: float) -> Iterator[Move]:
    latex = (
        r"\mathbf{p} = $p \qquad \rho = \frac{\text{actual fall}}{\text{promised fall}}"
        r" = \frac{$actual}{$promised} = $ratio \qquad \mathbf{x}_{$k} = $new"
    )
    bends, axes = surface.curvature(here.x)
    while radius > sys.float_info.epsilon / 4 * length(here.x) + 1e-150:
        slopes = here.gradient @ axes
        along = lowest_within(slopes, bends, radius)
        surface.work += 30 * _CALL_COST
        promised = -float(along @ (slopes + bends * along / 2))
        if not 0 < promised < math.inf:
            return
        step, used = axes @ along, radius
        there = surface.accept(here, here.x + step, promised / 10)
        actual = here.value - (there.value if there else surface.value(here.x + step))
        ratio = 1.0 if there and abs(actual) <= here.noise else actual / promised
        text = "Trust a quadratic model within $used of here, and go to its lowest point. "
        if not there or ratio < 0.25:
            radius = length(step) / 4
            text += "The model was poor, so " + ("move, but" if there else "stay put and")
            text += " shrink the radius to $radius."
        elif ratio > 0.75 and length(step) > 0.99 * radius:
            radius *= 2
            text += "The model was good right to the edge, so double the radius."
        else:
            text += "The model was good enough, so keep the radius."
        if there:
            here = there
            bends, axes = surface.curvature(here.x)
        values: dict[str, Value] = {"p": step, "used": used, "radius": radius, "promised": promised}
        for name, number in (("actual", actual), ("ratio", ratio)):
            values[name] = None if math.isnan(number) else number
        yield Move(here, text, latex, values, used)


def lowest_within(slopes: Floats, bends: Floats, radius: float) -> Floats:
    """The p that minimises Σ (slope·p + bend·p²/2) with ‖p‖ ≤ radius. `bends` is ascending."""
    if bends[0] > 0 and length(inside := -slopes / bends) <= radius:
        return inside
    raised = bends - min(bends[0], 0)
    # Newton's method on 1/‖p‖ climbs to the right shift from any that is too small.
    shift = max(float((np.abs(slopes) / radius - raised).max()), 1e-300)
    for _ in range(30):
        step: Floats = -slopes / (raised + shift)
        if not (size := length(step)) > radius * (1 + 1e-9):
            break
        shift += (size / radius - 1) / np.sum((step / size) ** 2 / (raised + shift))
    if bends[0] < 0 and size < radius * (1 - 1e-6):
        # There is no slope along the axis that bends down, so slide along it to the edge.
        step[0] = radius * math.sqrt(1 - (length(step[1:]) / radius) ** 2)
    return step
