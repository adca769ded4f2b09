"""What each slide of the projector view shows: the answer, then each step, then all results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webapp.charts import Chart
from webapp.lessons.blocks import Answer, Block, Code, Links, Steps

RESULTS = "results"  # the `part` that picks the last slide


@dataclass(frozen=True)
class Slide:
    """Slides are numbered like the steps, with the answer as 0 and the results one past the end.

    `borrowed` pictures are the lesson's and not the step's, so they give way to wide mathematics.
    """

    number: int
    step_count: int
    pictures: Sequence[Chart] = ()
    blocks: Sequence[Block] = ()
    borrowed: bool = False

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
    charts = [_narrow(block) for block in blocks if isinstance(block, Chart)]
    if part == RESULTS and not step:
        shown = (block for block in blocks if not isinstance(block, Code | Links | Steps))
        return Slide(step_count + 1, step_count, blocks=list(shown))
    if not step:
        answers = [block for block in blocks if isinstance(block, Answer)]
        return Slide(0, step_count, charts[:1], answers)
    # Where steps have pictures, the finished one would give away how they end.
    if any(isinstance(block, Steps) and block.draw for block in blocks):
        return Slide(step, step_count, [_narrow(chart) for chart in drawn])
    return Slide(step, step_count, charts[:1], borrowed=True)


def _narrow(chart: Chart) -> Chart:
    """The chart in the shape that leaves room for words beside it."""
    return replace(chart, wide=False)
