"""What each slide of the projector view shows: the answer, then each step, then all results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from webapp.charts import Chart
from webapp.charts.layout import TALLEST, lay_out
from webapp.charts.marks import Label, Mark
from webapp.lessons.blocks import Answer, Block, Code, Links, Steps

RESULTS = "results"  # the `part` that picks the last slide


@dataclass(frozen=True)
class Slide:
    """Slides are numbered like the steps, with the answer as 0 and the results one past the end."""

    number: int
    step_count: int
    pictures: Sequence[Chart] = ()
    blocks: Sequence[Block] = ()

    @property
    def is_last(self) -> bool:
        return self.number > self.step_count

    def query(self, number: int) -> dict[str, str]:
        """The keys that pick a slide of this lesson."""
        if number > self.step_count:
            return {"part": RESULTS}
        return {"step": str(number)} if number else {}


def slide_of(
    blocks: Sequence[Block], step_count: int, step: int | None, part: str, drawn: Sequence[Chart]
) -> Slide:
    """The slide that `step` or `part` picks. `drawn` are that step's own pictures."""
    first = _beside_words([block for block in blocks if isinstance(block, Chart)][:1])
    if part == RESULTS and not step:
        shown = (block for block in blocks if not isinstance(block, Code | Links | Steps))
        return Slide(step_count + 1, step_count, blocks=list(_whole_on_screen(shown)))
    if not step:
        answers = [block for block in blocks if isinstance(block, Answer)]
        return Slide(0, step_count, first, answers)
    # Where steps have pictures, the finished one would give away how they end.
    if any(isinstance(block, Steps) and block.draw for block in blocks):
        return Slide(step, step_count, _beside_words(drawn))
    return Slide(step, step_count, first)


def _beside_words(charts: Sequence[Chart]) -> list[Chart]:
    """The charts in the shape that leaves room for words, and for each other."""
    shaped = (replace(c, wide=False, low=len(charts) > 1 and not c.to_scale) for c in charts)
    return [length for chart in shaped for length in _in_lengths(chart)]


def _whole_on_screen(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _in_lengths(block) if isinstance(block, Chart) else [block]


def _in_lengths(chart: Chart) -> list[Chart]:
    """A chart with too many rows for the screen, as several on the same scale."""
    if not chart.horizontal or (layout := lay_out(chart)).height <= TALLEST:
        return [chart]
    count, plot = len(chart.categories), layout.x.end - layout.x.start
    most = max(1, int(count * (TALLEST - layout.height + plot) / plot))
    each = math.ceil(count / math.ceil(count / most))
    lengths = [range(count)[start : start + each] for start in range(0, count, each)]
    return [
        replace(
            chart,
            name=f"{chart.name}-{number}",
            title=f"{chart.title} ({number} of {len(lengths)})",
            categories=[chart.categories[row] for row in rows],
            marks=[_from_row(mark, rows[0], len(rows)) for mark in chart.marks],
            x_range=(-0.5, len(rows) - 0.5),
            y_range=(layout.y.low, layout.y.high),
        )
        for number, rows in enumerate(lengths, 1)
    ]


def _from_row(mark: Mark, first: int, count: int) -> Mark:
    """Moved up by `first` rows. The plot clips what is then outside it, except for labels."""
    x = np.asarray(mark.x, dtype=float) - first
    if not isinstance(mark, Label):
        return replace(mark, x=x)
    kept = [at for at, row in enumerate(x) if -0.5 < row < count - 0.5]
    return replace(mark, x=x[kept], y=np.asarray(mark.y)[kept], texts=[mark.texts[i] for i in kept])
