"""The next step after a plot, on the same rows."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from mathcore.grammar.questions import spell_column
from mathcore.regression.backticks import backticked
from mathcore.tables import Column
from mathcore.tables.bins import spell_rule
from mathcore.tables.categories import category_text
from mathcore.tables.plots import Plot
from mathcore.tables.preparing.steps import KEY
from mathcore.wording import listed
from mathcore.worked import Value
from webapp.pages.tables.base import TablePage
from webapp.render.links import Link

_TESTS, _TREND = "/lessons/hypothesis-tests", "/lessons/trend"
_Query: TypeAlias = dict[str, str | Sequence[str]]


def describe_links(
    page: TablePage[Any], measure: Column, groups: Sequence[Column] = (), sizes: int = 0
) -> Iterator[Link]:
    """To `describe`, and to the test of so many groups. Those lessons take one column, unbinned."""
    rows = page.rows_query()
    if len(groups) != 1 or groups[0] in page.explored.source.binned:
        yield Link(
            f"Describe {measure.name}", "/lessons/describe", {**rows, "column": measure.name}
        )
        return
    rows = {**rows, "group": groups[0].name}
    label = f"Describe {measure.name} by {groups[0].name}"
    yield Link(label, "/lessons/describe", {**rows, "column": measure.name})
    if sizes > 1 and not page.explored.source.are_shares:
        test = {"test": "two-means" if sizes == 2 else "anova", "columns": measure.name}
        yield Link("Test whether the means differ", _TESTS, {**test, **rows})


def next_steps(page: TablePage[Any], plot: Plot) -> list[Link]:
    """Each works on the quantity that is drawn, and leaves out the rows that the chart did."""
    plan, source = plot.plan, page.explored.source
    splits = [*plan.groups, *plan.panels]
    tests = [f"{spell_column(each.name)}>0" for each in plot.positive]
    tests += page.present(*plan.measures) * (len(plan.measures) > 2)
    if not source.keep_missing and (plan.panels or len(plan.groups) > (plan.kind == "box")):
        tests += page.present(*(plan.groups if plan.measures else ()), *plan.panels)
    where = {"where": ", ".join(filter(None, [page.explored.filter, *tests]))} if tests else {}
    return [
        Link(_saying_what_is_pooled(link, splits), link.path, {**link.query, **where})
        for link in _links(page, plot)
        if not (plot.shares and _needs_n(link))
    ]


def _saying_what_is_pooled(link: Link, splits: Sequence[Column]) -> Value:
    """The label, with the chart's colours and panels that the next page does not keep apart."""
    asked = [link.query.get(key) for key in ("group", "column", "down", "across")]
    asked += [*link.query.get("columns", ()), *re.split(" [*+] ", str(link.query.get("formula")))]
    pooled = [c.name for c in splits if c.name not in asked and backticked(c.name) not in asked]
    return f"{link.label}, not split by {listed(pooled)}" if pooled else link.label


def _links(page: TablePage[Any], plot: Plot) -> Iterator[Link]:
    plan, rows = plot.plan, page.rows_query()
    names, groups = ([each.name for each in part] for part in (plan.measures, plan.groups))
    if plan.kind == "box":
        sizes = len({name for panel in plot.panels for name in panel.boxes or ()})
        yield from describe_links(page, plan.measures[0], plan.groups, sizes)
    elif plan.kind == "histogram":
        yield from describe_links(page, plan.measures[0], plan.panels, len(plot.panels))
        yield Link("Fit a distribution", "/lessons/fit-distribution", {**rows, "column": names[0]})
    elif plan.kind == "bars":
        yield page.link("The counts and probabilities", "columns", columns=groups)
        test = {"test": "goodness-of-fit", "column": groups[0]}
        if plan.groups[0].kind == "text":
            yield Link("Test whether they are equally common", _TESTS, {**test, **rows})
    elif not names:
        pair = {"down": groups[0], "across": groups[1]}
        yield _with_bins(page, plot, page.link("Chi-square test", "chi-square", **pair))
        yield _with_bins(page, plot, page.link("Cross-table", "cross", **pair))
    elif plan.kind == "line" or plan.measures[0].kind == "date":
        yield from _trends(page, plot)
    else:
        yield from _associations(page, plot)


def _with_bins(page: TablePage[Any], plot: Plot, link: Link) -> Link:
    """With the edges that are drawn, since other tabs would choose their own."""
    explored = page.explored
    rules = [
        spell_rule(each.column.name, " ".join(map(_edge, each.edges)))
        for each in explored.binnings
        if each.edges
        and each.column in plot.plan.groups
        and each.column not in explored.source.bins
    ]
    bins = "; ".join(filter(None, [explored.settings.bins, *rules]))
    return Link(link.label, link.path, {**link.query, "bins": bins}) if rules else link


def _edge(edge: Any) -> str:
    """As one word, even with a time of day."""
    return category_text(edge).replace(" ", "T")


def _trends(page: TablePage[Any], plot: Plot) -> Iterator[Link]:
    """A trend follows one series through plain time, so other charts have none."""
    (time, *measures), options = plot.plan.measures, plot.options
    if plot.plan.groups or plot.plan.panels or time in options.log:
        return
    asked: _Query = {**page.rows_query(), "time": time.name}
    if plot.periods:
        asked |= {"summary": "total" if options.total or not measures else "mean"}
        asked |= {"period": options.period} if options.period != "auto" else {}
    for each in measures:
        model = {"model": "exponential"} if each in options.log else {}
        yield Link(
            f"Trend and forecast of {each.name}", _TREND, {**asked, **model, "value": each.name}
        )
    if not measures:
        name = _derive(page, asked, "rows", "1")
        yield Link("Trend and forecast of the counts", _TREND, {**asked, "value": name})


def _associations(page: TablePage[Any], plot: Plot) -> Iterator[Link]:
    plan, logs, asked = plot.plan, plot.options.log, page.rows_query()
    asked["columns"] = [
        _derive(page, asked, f"log10_{c.name}", _term(c, True)) if c in logs else c.name
        for c in plan.measures
    ]
    yield Link("Correlation", "/lessons/correlation", asked)
    *terms, response = (_term(each, each in logs) for each in plan.measures)
    splits = [_term(each, False) for each in (*plan.groups, *plan.panels) if each.kind == "text"]
    right = (" * " if plan.kind == "scatter" else " + ").join([*terms, *splits])
    yield Link(
        "Regression", "/regression", {**page.rows_query(), "formula": f"{response} ~ {right}"}
    )


def _derive(page: TablePage[Any], query: _Query, name: str, formula: str) -> str:
    """Adds a step to the query, and gives its column a name that the table does not have."""
    while page.source().find(name):
        name += "_"
    query[KEY] = [*query.get(KEY, ()), f"{spell_column(name)} = {formula}"]
    return name


def _needs_n(link: Link) -> bool:
    return not link.path.endswith(("describe", "columns", "cross", "groups"))


def _term(column: Column, log: bool) -> str:
    return f"log10({backticked(column.name)})" if log else backticked(column.name)
