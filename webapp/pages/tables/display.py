"""A table's counts and rows, as a chart, as JSON and as a download."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from werkzeug.utils import cached_property  # Python 3.11's would lock out other requests

from mathcore.tables.categories import MISSING, Key, display_value, label
from mathcore.tables.counts import Counts
from mathcore.tables.profiles import histogram_of, with_empty_bins
from mathcore.worked import Value
from webapp.charts import Chart
from webapp.charts.bars import MOST_BARS, bar_chart
from webapp.charts.histogram import binned_chart
from webapp.lessons.lesson import attributes

MAX_ROWS, MAX_CELLS = 500_000, 3_000_000


class Download(Sequence[Any]):
    """Rows that are fetched only if they are downloaded. `fetch` is told the most to give."""

    def __init__(self, width: int, fetch: Callable[[int], Iterable[Key]]) -> None:
        self._most, self._fetch = min(MAX_ROWS, MAX_CELLS // width), fetch

    def extent(self, rows: float) -> str:
        if rows <= self._most:
            return "The CSV holds all of these rows."
        return f"The CSV holds the first {self._most:,} of these rows, which is its limit."

    @cached_property
    def _rows(self) -> list[Any]:
        return [tuple(map(display_value, row)) for row in self._fetch(self._most)]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        return self._rows[place]


def counts_data(counts: Counts) -> dict[str, Value]:
    listed = counts.listed(None)
    return {
        "columns": counts.names,
        "values": [list(map(display_value, key)) for key in listed],
        "counts": list(listed.values()),
        "probabilities": list(map(counts.share, listed.values())),
        **attributes(counts, "groups", "cut"),
        **rows_counted(counts),
    }


def rows_counted(counts: Counts) -> dict[str, Value]:
    return {"denominator": counts.total, "left_out": counts.left_out}


def counts_chart(counts: Counts, name: str, title: str) -> Chart:
    if bins := histogram_of(counts):
        gaps = counts.cells.get((MISSING,), 0)
        title += f" (and {gaps:,} missing)" * bool(gaps)
        return binned_chart(bins, counts.names[0], upper=True, name=name, title=title)
    is_histogram = len(counts.columns) == 1 and counts.columns[0] in counts.source.binned
    listed = with_empty_bins(counts).listed(None) if is_histogram else counts.listed(MOST_BARS)
    heights = {"Probability": [n / counts.total for n in listed.values()]}
    title += f" (the {len(listed)} commonest of {counts.groups:,})" * (counts.groups > len(listed))
    labels, x_label = list(map(label, listed)), ", ".join(counts.names)
    return bar_chart(labels, heights, x_label, name=name, title=title, most=len(labels))
