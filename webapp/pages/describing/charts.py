"""The pictures of one sample."""

import math
from collections.abc import Mapping

import numpy as np

from mathcore.descriptive import plots
from mathcore.descriptive.description import Description
from mathcore.descriptive.frequencies import Frequencies, plain
from mathcore.descriptive.grouped import GroupedDescription
from mathcore.descriptive.histograms import bulk
from mathcore.events import plot_range
from mathcore.formatting.numbers import input_text
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Line, Mark, Points
from webapp.charts.scatter import scatter_chart
from webapp.lessons.blocks import Listing, Prose

MOST_CURVES = 6
_MOST_QUANTILES = 120
_DOTS_HIGH = 25
_SPLITS = {
    2: " Each stem is split over two lines, for the leaves 0–4 and 5–9.",
    5: " Each stem is split over five lines, for the leaves 0–1, 2–3, 4–5, 6–7 and 8–9.",
}


def dot_chart(sample: Frequencies, name: str) -> Chart:
    places, heights, step = plots.dot_stacks(plots.without_stragglers(sample))
    beyond = sample.total - int(heights.sum())
    each = math.ceil(heights.max() / _DOTS_HIGH)
    dots = -(-heights // each)
    text = "A dot for each value." if each == 1 else f"A dot stands for up to {each:,} values."
    text += f" They are rounded to the nearest {input_text(step)}." * bool(step)
    up = np.concatenate([np.arange(1, count + 1) for count in dots.tolist()]) * float(each)
    return Chart(
        name="dots",
        title=f"Dot plot of {name}" + f" (without {beyond:,} far off)" * bool(beyond),
        description=text,
        data=Table([name, "Frequency"], [*zip(places, heights, strict=True)]),
        marks=[Points(places.repeat(dots), up, radius=4.5 if dots.max() < 15 else 3.5)],
        x_label=name,
        y_label="Frequency",
        y_range=(0, each * max(dots.max() + 1, 12)),
        whole_x=not (places % 1).any(),
        whole_y=True,
    )


def cumulative_chart(samples: Mapping[str, Description], name: str, log: bool) -> Chart:
    """A staircase through the values; for classes, the ogive through their boundaries."""
    marks: list[Mark] = []
    rows, ends, is_cut = [], list[float](), False
    log = log and all(each.min > 0 for each in samples.values())
    for number, (label, found) in enumerate(samples.items()):
        colour, label = Colour.series(number), label * (len(samples) > 1)
        if isinstance(found, GroupedDescription):
            x, running = (np.array(a, float) for a in (found.classes.edges, found.classes.running))
            share = running / running[-1]
            ends += x[0], x[-1]
            marks += [Line(x, share, colour=colour, label=label), Points(x, share, colour=colour)]
        else:
            x, share = plots.cumulative_shares(found.frequencies, _MOST_QUANTILES)
            ends += map(float, bulk(found.frequencies))
            is_cut |= ends[-2:] != [x[0], x[-1]] and not log
            stairs = x.repeat(2), np.r_[0, share.repeat(2)[:-1]]
            marks.append(Line(*stairs, colour=colour, label=label))
        rows += [[*[label] * bool(label), *row] for row in zip(x, share, strict=True)]
    return Chart(
        name="cumulative",
        title=f"Cumulative plot of {name}" + " (without its far ends)" * is_cut,
        description="The share of the values that are no greater than each. It is ½ at the median.",
        data=Table([*["Group"] * (len(samples) > 1), name, "Share up to it"], rows),
        marks=marks,
        x_label=name + " (log scale)" * log,
        y_label="Cumulative share",
        x_range=plot_range.with_margin((min(ends), max(ends)), (), False) if is_cut else None,
        y_range=(0, 1.04),
        log_x=log,
    )


def normal_chart(sample: Frequencies, name: str) -> Chart:
    scores, values, line = plots.normal_quantiles(sample, _MOST_QUANTILES)
    ends = scores[[0, -1]], line[[0, -1]]
    some = f" ({len(scores)} of {sample.total:,} values)" * (len(scores) < sample.total)
    return scatter_chart(
        scores,
        values,
        "Normal quantile",
        name,
        title=f"Normal Q-Q plot of {name}{some}",
        over=[Line(*ends, colour=Colour.ORANGE, width=1.5, label="Through the quartiles")],
        name="qq",
        description="The sorted values against normal quantiles. Normal data follow the line.",
    )


def stem_listing(sample: Frequencies, name: str) -> Listing | None:
    if not (found := plots.stem_and_leaf(sample)):
        return None
    stem, leaves = next(row for row in reversed(found.rows) if row[1])
    example = (10 * int(stem.lstrip("−")) + leaves[0]) * found.unit * (-1 if "−" in stem else 1)
    text = "Key: $stem | $leaf means $example." + " Further digits are cut off." * found.cut
    text += _SPLITS.get(found.lines, "")
    text += " Far below: $low." * bool(found.low) + " Far above: $high." * bool(found.high)
    key = {"stem": stem, "leaf": leaves[0], "example": plain(example)}
    note = Prose(text, low=found.low, high=found.high, **key)
    table = Table(["Stem", "Leaves"], [[stem, " ".join(map(str, row))] for stem, row in found.rows])
    return Listing("stems", f"Stem-and-leaf plot of {name}", table, note, narrow=True)
