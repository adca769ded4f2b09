"""Links from a lesson's result to the next step on the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.sample_layouts import NO_GROUP
from webapp.lessons.blocks import Links
from webapp.lessons.fields import Inputs
from webapp.lessons.fields.counted_table import count_in
from webapp.render.links import Link

_MOST_CORRELATED = 40


def go_on(
    inputs: Inputs, *links: Link | None, count: str = "", after: Sequence[Link] = ()
) -> Iterator[Links]:
    """Gives the links the table's rows, with their filter, steps and `count`; or drops them.

    They come `after` the page's own links, which are left as they are.
    """
    found = [*after]
    if table := inputs.get("table"):
        count = count or count_in({"count": inputs.get("count") or ()})
        rows = {**table.query, **({"count": count} if count else {})}
        found += [replace(link, query={**rows, **link.query}) for link in links if link]
    if found:
        yield Links("Go on", found)


def describing(columns: Sequence[str], group: str = "") -> Link | None:
    if not 0 < len(columns) <= MAX_GROUPS:
        return None
    label = "Describe and plot " + ("each group" if group else "the values")
    return Link(label, "/lessons/describe", {"column": columns, "group": group or NO_GROUP})


def correlating(columns: Sequence[str]) -> Link | None:
    if not 2 <= len(columns) <= _MOST_CORRELATED:
        return None
    return Link("Correlate these columns", "/lessons/correlation", {"columns": columns})


def clustering(columns: Sequence[str]) -> Link:
    return Link("Find clusters in these rows", "/lessons/k-means", {"columns": columns})
