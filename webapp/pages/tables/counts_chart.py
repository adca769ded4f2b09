"""The bar chart of a table's counts."""

from fractions import Fraction
from typing import Any

from mathcore.tables import Counts
from mathcore.tables.categories import label
from webapp.charts import Chart
from webapp.charts.bars import MOST_BARS, bar_chart


def decimal(share: Fraction | None) -> float | None:
    """Decimals are easier than fractions to compare down a column."""
    return None if share is None else float(share)


def counts_chart(counts: Counts, name: str, title: str, **options: Any) -> Chart:
    listed = counts.listed(MOST_BARS)
    return bar_chart(
        list(map(label, listed)),
        {"Probability": [decimal(counts.share(n)) for n in listed.values()]},
        ", ".join(column.name for column in counts.columns),
        name=name,
        title=title + f" (the {len(listed)} commonest)" * (counts.groups > len(listed)),
        **options,
    )
