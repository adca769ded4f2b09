"""Where things go on a chart: ranges, ticks and margins, in points from the bottom left."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from mathcore.formatting.numbers import round_number
from mathcore.numerics.arrays import Array
from webapp.charts.marks import Area, Bars, Chart, Label, Mark, Range

FONT_SIZE = 12.5
FONT = FontProperties(family="DejaVu Sans", size=FONT_SIZE)
LINE_HEIGHT = 18
SWATCH_WIDTH = 20
NARROW, WIDE = 400.0, 760.0
TALLEST = 490.0  # that a slide can show whole
LONG_NAME = NARROW / 3  # beside flat bars, a wider name would leave them too little room
_DATE_STEPS = {"s": (1, 5, 15, 30), "m": (1, 5, 15, 30), "h": (1, 3, 6, 12), "D": (1, 2, 7, 14)}
_DATE_STEPS |= {"M": (1, 2, 3, 6)}
_LARGEST = sys.float_info.max / 4


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    if not character.isascii() or character == " ":
        return FONT_SIZE * (0.32 if character == " " else 0.65)
    return float(text_to_path.get_text_width_height_descent(character, FONT, ismath=False)[0])


def text_width(text: str) -> float:
    return sum(map(_character_width, text))


def truncated(text: str, width: float) -> str:
    """Printable text, cut with an ellipsis to fit."""
    text = "".join(character if character.isprintable() else " " for character in text[:200])
    if text_width(text) <= width:
        return text
    while len(text) > 1 and text_width(text + "…") > width:
        text = text[:-1]
    return text + "…"


def tick_values(low: float, high: float, most: int, whole: bool = False) -> list[Decimal]:
    """Evenly spaced round numbers in a range, with at most `most` gaps.

    >>> [str(number) for number in tick_values(-0.1, 1, 4)]
    ['0.0', '0.5', '1.0']
    """
    start, stop = Decimal(repr(float(low))), Decimal(repr(float(high)))
    rough = max((stop - start) / most, Decimal(int(whole)))
    unit = Decimal(1).scaleb(rough.adjusted())
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= rough)
    return [step * index for index in range(math.ceil(start / step), math.floor(stop / step) + 1)]


class Axis(NamedTuple):
    low: float
    high: float
    start: float
    end: float
    ticks: list[tuple[float, str]]
    log: bool = False

    def place(self, values: ArrayLike) -> Array:
        at, low, high = np.asarray(values, dtype=float), self.low, self.high
        with np.errstate(over="ignore", divide="ignore"):
            if self.log:
                at, low, high = np.log(at.clip(0)), math.log(low), math.log(high)
            share = (at - low) / (high - low)
        return np.asarray(self.start + share.clip(-50, 50) * (self.end - self.start)).round(1)


class Layout(NamedTuple):
    width: float
    height: float
    x: Axis
    y: Axis
    legend: list[tuple[Mark, float, float]]
    horizontal: bool = False  # x runs down, and y across
    names_above: bool = False  # bars then reach 0.2 to each side of their x, not 0.4


def lay_out(chart: Chart, titled: bool = False) -> Layout:
    if chart.in_points:
        across, up = (Axis(low, high, 0, high - low, []) for low, high in _ranges(chart))
        legend, lowest = _legend(chart, 0, across.end, 0)
        height = up.end + (LINE_HEIGHT + 4 - lowest) * bool(legend)
        legend = [(mark, x, y + height - 14) for mark, x, y in legend]
        return Layout(across.end, height + LINE_HEIGHT * 1.5 * titled, across, up, legend)
    if chart.horizontal:
        return _lay_out_horizontal(chart, titled)
    width, height = (WIDE, 320.0) if chart.wide else (NARROW, 205.0 if chart.low else 290.0)
    height += LINE_HEIGHT * 1.5 * titled
    x_range, y_range = _ranges(chart)
    if chart.to_scale:
        # The least width that the plot can be left with, over its greatest height.
        y_range = _widened(y_range, (x_range[1] - x_range[0]) * 220 / (width - 110))
    y_ticks = [] if chart.bare else _ticks(y_range, 6, chart.whole_y, chart.log_y)
    left = max((text_width(label) for _, label in y_ticks), default=0) + 30
    right = width - 14
    legend, y = _legend(chart, left, width, height - LINE_HEIGHT * (0.8 + 1.5 * titled))
    bottom = 8 if chart.bare else 44
    if chart.to_scale:
        x_range, y_range = _to_scale(x_range, y_range, (right - left) / (y - 12 - bottom))
    x_ticks = [] if chart.bare else _x_ticks(chart, x_range, right - left)
    overhang = text_width(x_ticks[-1][1]) / 2 if x_ticks and not chart.categories else 0
    right -= 0 if chart.to_scale else max(0, min(overhang, 50) - 14)
    x_axis = Axis(*x_range, left, right, x_ticks, chart.log_x)
    y_axis = Axis(*y_range, bottom, y - 12, y_ticks, chart.log_y)
    return Layout(width, height, x_axis, y_axis, legend)


def _lay_out_horizontal(chart: Chart, titled: bool) -> Layout:
    """Each category has a row, so the chart is as tall as they need."""
    width, (x_range, y_range) = NARROW, _ranges(chart)
    names = [truncated(name, width - 30) for name in chart.categories]
    values = [text for mark in chart.marks if isinstance(mark, Label) for text in mark.texts]
    if chart.category_places:
        names = [truncated(name, width * 0.42) for name in names]
    above = (longest := max(map(text_width, names), default=0)) > LONG_NAME
    above &= not chart.category_places
    left = 30 if above else longest + 30
    right = width - 14 - max(map(text_width, values), default=8)
    series = sum(isinstance(mark, Bars) and bool(mark.label) for mark in chart.marks)
    row = min(max(LINE_HEIGHT + 2, 12 * series), 40) * (1.8 if above else 1)
    top = 44 + max(len(names) * row, 240 if chart.category_places else 120)
    legend, lowest = _legend(chart, 30, width, 0)
    first_line = top + 12 * bool(legend) - lowest
    height = first_line + LINE_HEIGHT * (0.8 + 1.5 * titled)
    down = Axis(x_range[1], x_range[0], 44, top, list(enumerate(names)))
    ticks = _ticks_across(y_range, right - left, chart.whole_y, chart.log_y)
    across = Axis(*y_range, left, right, ticks, chart.log_y)
    for tick, label in ticks[-1:]:
        overhang = float(across.place(tick)) + text_width(label) / 2 + 2 - width
        across = across._replace(end=right - max(overhang, 0))
    if chart.category_places:  # a name that would run into the one before is left off
        ticks = list(zip(chart.category_places, names, strict=True))
        down = down._replace(ticks=_spaced(ticks, (x_range[1] - x_range[0]) * 12 / (top - 44)))
    legend = [(mark, x, y + first_line) for mark, x, y in legend]
    return Layout(width, height, down, across, legend, horizontal=True, names_above=above)


def _spaced(ticks: list[tuple[float, str]], gap: float) -> list[tuple[float, str]]:
    kept = ticks[:1]
    for tick in ticks[1:]:
        kept += [tick] * (tick[0] - kept[-1][0] >= gap)
    return kept


def _legend(
    chart: Chart, left: float, width: float, y: float
) -> tuple[list[tuple[Mark, float, float]], float]:
    """Each entry's place, in lines from `y` down, and the height of the last line."""
    legend, x = [], left
    for mark in (mark for mark in chart.marks if mark.label):
        length = SWATCH_WIDTH + text_width(mark.label) + 12
        if x > left and x + length > width:
            x, y = left, y - LINE_HEIGHT
        legend.append((mark, x, y))
        x += length
    return legend, y


def lay_out_thumbnail(chart: Chart) -> Layout:
    x_range, y_range = _to_scale(*_ranges(chart), 192 / 92) if chart.to_scale else _ranges(chart)
    across, up = Axis(*x_range, 4, 196, [], chart.log_x), Axis(*y_range, 4, 96, [], chart.log_y)
    return Layout(200, 100, across, up, [])


def _to_scale(x: Range, y: Range, aspect: float) -> tuple[Range, Range]:
    return _widened(x, (y[1] - y[0]) * aspect), _widened(y, (x[1] - x[0]) / aspect)


def _widened(span: Range, length: float) -> Range:
    extra = max(length - (span[1] - span[0]), 0) / 2
    return span[0] - extra, span[1] + extra


def _ticks(span: Range, most: int, whole: bool, log: bool) -> list[tuple[float, str]]:
    is_wide = log and span[1] > 6 * span[0]
    values = _log_ticks(*span, most) if is_wide else tick_values(*span, most, whole)
    return [(float(tick), str(round_number(tick, 17))) for tick in values]


def _log_ticks(low: float, high: float, most: int) -> list[Decimal]:
    """Powers of ten, with their doubles and halves if there is room."""
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    for digits in (1, 2, 5), (1, 3), (1,):
        ticks = [Decimal(digit) * Decimal(10) ** power for power in powers for digit in digits]
        if len(ticks := [each for each in ticks if low <= each <= high]) <= most + 1:
            break
    return ticks[:: math.ceil(len(ticks) / (most + 1)) or 1]


def _x_ticks(chart: Chart, span: Range, room: float) -> list[tuple[float, str]]:
    if chart.category_places:
        return list(zip(chart.category_places, chart.categories, strict=True))
    if names := chart.categories:
        every = math.ceil(len(names) * min(max(map(text_width, names)) + 4, 32) / room)
        each = room * every / len(names) - 4
        return [(float(index), truncated(name, each)) for index, name in enumerate(names)][::every]
    if chart.dated:
        return _date_ticks(span, room)
    return _ticks_across(span, room, chart.whole_x, chart.log_x)


def _date_ticks(span: Range, room: float) -> list[tuple[float, str]]:
    """At the shortest step of the calendar whose labels fit."""
    ends = (np.array(span) * 86400).astype("M8[s]")
    for unit, steps in _DATE_STEPS.items():
        first, last = ends.astype(f"M8[{unit}]").astype(int).tolist()
        is_clock = unit in "smh"
        shown = unit if unit != "h" else "m"
        # Within one day the time is enough, and otherwise the year can go.
        cut = (11 if int(span[0]) == int(span[1]) else 5) * is_clock
        width = text_width(str(ends[0].astype(f"M8[{shown}]"))[cut:]) + 14
        for step in (each for each in steps if (last - first + 1) / each * width <= room):
            ticks = np.arange(first + step - first % step, last + 1, step).astype(f"M8[{unit}]")
            days = ticks.astype("M8[s]").astype(float) / 86400
            texts = (str(each)[cut:].replace("T", " ") for each in ticks.astype(f"M8[{shown}]"))
            return list(zip(days.tolist(), texts, strict=True))
    first, last = (ends.astype("M8[Y]").astype(int) + 1970).tolist()
    years = [int(year) for year in tick_values(first + 1, last, int(room / 50), whole=True)]
    starts = (np.array(years) - 1970).astype("M8[Y]").astype("M8[D]").astype(float)
    return list(zip(starts.tolist(), map(str, years), strict=True))


def _ticks_across(span: Range, room: float, whole: bool, log: bool) -> list[tuple[float, str]]:
    for most in range(int(room / 36), 0, -1):
        ticks = _ticks(span, most, whole, log)
        places = Axis(*span, 0, room, [], log).place([tick for tick, _ in ticks])
        widths = np.array([text_width(label) for _, label in ticks])
        if (widths + 16).sum() <= room and all(
            np.diff(places) > (widths[1:] + widths[:-1]) / 2 + 4
        ):
            break
    return ticks


def on_shared_axes(charts: Sequence[Chart], across: bool = True) -> list[Chart]:
    """Each with ranges that hold them all: of y, and unless told otherwise, of x."""
    ends = np.array(list(map(_ranges, charts)))
    x, y = zip(ends[:, :, 0].min(0).tolist(), ends[:, :, 1].max(0).tolist(), strict=True)
    return [replace(each, x_range=x if across else each.x_range, y_range=y) for each in charts]


def _ranges(chart: Chart) -> tuple[Range, Range]:
    xs, ys, grounded = [], [], False
    for mark in chart.marks:
        x = np.asarray(mark.x, dtype=float)
        half = np.asarray(mark.width) / 2 if isinstance(mark, Bars) else 0
        xs += [x - half, x + half]
        ys.append(np.asarray(mark.y, dtype=float))
        grounded |= isinstance(mark, Area | Bars)
    x_range = chart.x_range or (_log_span(xs) if chart.log_x else _span(xs, False))
    y_range = chart.y_range or (_log_span(ys) if chart.log_y else _span(ys, grounded))
    return _usable(x_range), _usable(y_range)


def _log_span(arrays: list[Array]) -> Range:
    low, high = np.clip(_span([np.log10(each[each > 0]) for each in arrays], False), -300, 300)
    return 10**low, 10**high


def _span(arrays: list[Array], include_zero: bool) -> Range:
    values = np.concatenate([[0.0] * include_zero, *arrays], axis=None)
    values = np.clip(values[np.isfinite(values)], -_LARGEST, _LARGEST)
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    margin = (high - low) * 0.06
    return (low if include_zero and low == 0 else low - margin), high + margin


def _usable(span: Range) -> Range:
    """A range that is finite and has some width."""
    low, high = (min(max(float(end), -_LARGEST), _LARGEST) for end in span)
    if low < high:
        return low, high
    margin = max(abs(low) / 10, 1e-300) if low else 1
    return low - margin, low + margin
