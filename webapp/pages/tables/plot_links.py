"""The next step after a plot, on the same rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from mathcore.grammar.questions import spell_column
from mathcore.regression.backticks import backticked
from mathcore.tables import Column
from mathcore.tables.plots import Plot
from webapp.pages.tables.base import TablePage
from webapp.render.links import Link

_TESTS = "/lessons/hypothesis-tests"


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
    """Each leaves out the rows that a log axis did, and those that lack a colour or a panel."""
    plan, source = plot.plan, page.explored.source
    tests = [f"{spell_column(each.name)}>0" for each in plot.positive]
    if not source.keep_missing and (plan.panels or len(plan.groups) > (plan.kind == "box")):
        tests += page.present(*(plan.groups if plan.measures else ()), *plan.panels)
    links = [each for each in _links(page, plot) if not (plot.shares and _needs_n(each))]
    for number, link in enumerate(links if tests else ()):
        where = ", ".join(filter(None, [page.explored.filter, *tests]))
        links[number] = Link(link.label, link.path, {**link.query, "where": where})
    return links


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
        yield page.link("Chi-square test", "chi-square", **pair)
        yield page.link("Cross-table", "cross", **pair)
    elif plan.kind == "line" or plan.measures[0].kind == "date":
        for name in names[1:]:
            asked = {**rows, "time": names[0], "value": name}
            yield Link(f"Trend and forecast of {name}", "/lessons/trend", asked)
        if not names[1:]:
            yield page.link("The counts", "groups", by=[*names, *groups])
    else:
        yield Link("Correlation", "/lessons/correlation", {**rows, "columns": names})
        *terms, response = (_term(each, each in plot.options.log) for each in plan.measures)
        right = " + ".join(terms)
        if groups and plan.groups[0].kind == "text":
            right += f" {'*' if plan.kind == 'scatter' else '+'} {_term(plan.groups[0], False)}"
        yield Link("Regression", "/regression", {**rows, "formula": f"{response} ~ {right}"})


def _needs_n(link: Link) -> bool:
    return not link.path.endswith(("describe", "columns", "cross", "groups"))


def _term(column: Column, log: bool) -> str:
    return f"log10({backticked(column.name)})" if log else backticked(column.name)
