"""The chart that fits the chosen columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.descriptive.histograms import WIDTH
from mathcore.errors import InputError, quoted
from mathcore.tables import Column, Source
from mathcore.tables.plot_kinds import CROSSED, KINDS, MOST_MEASURES, Plan, plans
from mathcore.tables.plot_lines import PERIOD, SUMMARY
from mathcore.tables.plots import Panel, Plot, PlotOptions, plot
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Notice, Table, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.fields import (
    ChoiceField,
    ChoicesField,
    Field,
    Group,
    Inputs,
    NumberField,
    Query,
)
from webapp.lessons.lesson import Example, attributes
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.plot_charts import Charts, is_dense
from webapp.pages.tables.plot_links import next_steps
from webapp.render.links import Link

_MENUS = {"x": "Column", "y": "Second column", "z": "Third column"}
_LINE = ChoiceField("line", "Fitted line", {"yes": "Drawn", "no": "Left off"}, default="yes")
_FEW_CATEGORIES = 12


class PlotPage(TablePage[Plot]):
    view = "plot"
    tab = "Plot"
    subtitle = "plot"
    summary = "The chart that fits the columns you pick: histogram, bars, boxes, scatter or line."
    purpose = "Pick one, two or three columns, and get the chart that fits them."
    synonyms = (
        "chart, graph, visualise, scatter plot, scatterplot, scatter matrix, pairs plot, bar "
        "chart, stacked bars, mosaic plot, line chart, time plot, facets, log scale, density plot"
    )
    position = 35
    histograms = True
    customers_examples = (
        Example("Who buys, by age", {"x": "age", "y": "buys_computer"}),
        Example("A mosaic", {"x": "income", "y": "student", "kind": "mosaic"}),
        Example("In panels", {"x": "age", "y": "buys_computer", "facet": "student"}),
    )

    @classmethod
    def suggest(cls, source: Source) -> Sequence[Example]:
        plain = [each for each in source.columns if not each.identifier] or source.columns
        numbers, dates = ([c.name for c in plain if c.kind == k] for k in ("number", "date"))
        few = [each.name for each in plain if 1 < len(each.order) <= _FEW_CATEGORIES]
        choices = {
            "A scatter plot": numbers[:2] if numbers[1:] else [],
            "Box plots": [few[0], numbers[0]] if few and numbers else [],
            "Over time": [dates[0], *numbers[:1]] if dates else [],
            "Two categories": few[:2] if few[1:] else [],
            "One column": (numbers or few or [plain[0].name])[:1],
        }
        picked = ((title, dict(zip(_MENUS, each, strict=False))) for title, each in choices.items())
        return [Example(title, query) for title, query in picked if query]

    def fields(self, query: Query) -> Sequence[Group]:
        def asked(*keys: str) -> list[str]:
            return [text for key in keys for text in query.get(key, ()) if text]

        source, names = self.source(), self.choices()
        chosen = list(dict.fromkeys(filter(None, map(source.find, asked(*_MENUS, "more")))))
        fitting, optional = list(plans(chosen)), {"": "None", **names}
        # What fitted the last columns stays on offer, or changing a column would be an error.
        kinds = {kind: KINDS[kind] for kind in [*fitting, *asked("kind")] if kind in KINDS}
        kind = next((each for each in [*asked("kind"), *fitting] if each in fitting), "")
        numbers = self.choices("number")
        axes = [name for name in [*(c.name for c in chosen), *asked("log")] if name in numbers]
        best = f"{KINDS[fitting[0]]} (fits best)" if fitting else "What fits best"
        main = [
            ChoiceField("x", _MENUS["x"], names),
            *(ChoiceField(key, _MENUS[key], optional, optional=True) for key in "yz"),
            ChoiceField("kind", "Chart", {"": best, **kinds}, optional=True),
            ChoiceField("facet", "A panel for each", optional, optional=True),
        ]
        own: dict[str, list[Field]] = {
            "histogram": [NumberField.of(WIDTH, optional=True)],
            "scatter": [_LINE],
            "line": [ChoiceField.of(PERIOD), ChoiceField.of(SUMMARY)],
        }
        logs = ChoicesField("log", "Log axis for", {name: name for name in axes}, optional=True)
        hint = f"For a scatter matrix of up to {MOST_MEASURES} columns."
        more = ChoicesField("more", "More columns", numbers, optional=True, hint=hint)
        shown = [*own.pop(kind, []), *[logs] * bool(axes)]
        rest = [*[more] * bool(numbers), *(field for each in own.values() for field in each)]
        return [Group("", [*main, *shown]), Group("More columns and options", rest, folded=True)]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Plot]:
        plan = yield from _plan(source, inputs)
        asked = [source.column(name, "log") for name in inputs.get("log", ())]
        log = [each for each in plan.measures if each in asked]
        if plan.kind == "line" and set(log) & set(plan.measures[1:]):  # they share an axis
            log = list(dict.fromkeys([*log, *plan.measures[1:]]))
        if idle := [quoted(each.name) for each in asked if each not in log]:
            yield Notice(f"This chart has no axis of {listed(idle)} that could be logarithmic.")
        if inputs["width"] and plan.kind == "histogram" and log:
            yield Notice("Bins on a log axis grow by a constant factor, so the width is not used.")
        if plan.kind == "histogram" and plan.measures[0] in source.bins:
            yield Notice("This histogram follows “Bin width”. The bars follow “Bins”.")
        options = PlotOptions(log, inputs["width"], inputs["period"], inputs["summary"] == "total")
        return (yield from plot(source, plan, options))

    def used(self, result: Plot) -> Iterable[Column]:
        return [*result.plan.measures, *result.plan.groups, *result.plan.panels]

    def data(self, result: Plot) -> Mapping[str, Value]:
        parts = zip(("axes", "groups", "facets"), result.plan[1:], strict=True)
        return {
            "kind": result.plan.kind,
            **{key: [each.name for each in columns] for key, columns in parts},
            "labels": result.labels,
            "n": result.n,
            "left_out": result.cases - result.n,
            **({"times": result.periods.labels} if result.periods else {}),
            "panels": [_figures(result, panel) for panel in result.panels],
        }

    def blocks(self, result: Plot, inputs: Inputs, query: Query) -> Iterator[Block]:
        plan = result.plan
        names = listed([each.name for each in dict.fromkeys(self.used(result))])
        text = "$kind of $names." if result.panels else "No row is left in which to plot $names."
        text += " The panels share their axes." * (len(result.panels) > 1)
        formulas = [Formula("n = $n", n=result.n)]
        lines = [
            [*filter(None, [panel.name, group]), line.slope, line.intercept, line.r]
            for panel in (result.panels if plan.kind == "scatter" else ())
            for group, line in (panel.lines or {}).items()
            if line
        ]
        is_split = bool(plan.groups or plan.panels)
        if lines and not is_split and lines[0][-1] is not None:
            formulas = [Formula(r"n = $n \qquad r = $r", n=result.n, r=lines[0][-1])]
        yield Answer(formulas, Prose(text, kind=KINDS[plan.kind], names=names))
        if not result.panels:
            return
        yield from Charts(result, self.explored.source, inputs["line"] == "yes").all()
        if others := list(self._other_charts(result, inputs, query)):
            yield Links("Draw instead", others)
        if onward := next_steps(self, result):
            yield Links("Next step", onward)
        if lines and inputs["line"] == "yes":
            splits = [each.name for each in (*plan.panels, *plan.groups)]
            note = "Fitted to the logarithms, to base 10, on a log axis." * bool(result.options.log)
            note += " Dates count days from 1970." * (plan.measures[0].kind == "date")
            table = Table([*splits, "Slope", "Intercept", "r"], lines)
            yield Listing("lines", "The fitted lines", table, Prose(note) if note else None)

    def _other_charts(self, result: Plot, inputs: Inputs, query: Query) -> Iterator[Link]:
        plan, log = result.plan, [each.name for each in result.options.log]
        for kind in plans(_chosen(self.source(), inputs)):
            if kind != plan.kind:
                yield self.link_with(KINDS[kind], query, kind=kind)
        if plan.kind in (*CROSSED, "scatter") and inputs["y"] and _can_swap(result, inputs):
            yield self.link_with("Swap the columns", query, x=inputs["y"], y=inputs["x"])
        if skewed := [each.name for each in result.skewed if each.name not in log]:
            link = self.link_with(f"Log axis for {listed(skewed)}", query)
            yield replace(link, query={**link.query, "log": [*log, *skewed]})
        if plan.kind == "scatter" and plan.groups and not plan.panels and is_dense(result):
            name = plan.groups[0].name
            yield self.link_with(f"A panel for each {name}", query, facet=name)


def _chosen(source: Source, inputs: Inputs) -> list[Column]:
    names = [*(inputs[key] for key in _MENUS), *inputs.get("more", ())]
    return list(dict.fromkeys(source.column(name, "x") for name in names if name))


def _can_swap(result: Plot, inputs: Inputs) -> bool:
    """Whether the first two columns lie on the chart in the order in which they were picked."""
    placed = result.plan.measures or result.plan.groups
    is_dated = any(each.kind == "date" for each in result.plan.measures)
    return [each.name for each in placed] == [inputs["x"], inputs["y"]] and not is_dated


def _plan(source: Source, inputs: Inputs) -> Calculation[Plan]:
    columns, kind = _chosen(source, inputs), inputs["kind"]
    if not (fitting := plans(columns)):
        if len(columns) <= 3:
            raise InputError("z", "No chart fits these three columns. Leave one out.")
        mend = f"A scatter matrix takes 3 to {MOST_MEASURES} of numbers, and one for its colours."
        raise InputError("more", f"No chart fits these {len(columns)} columns. {mend}")
    plan = fitting.get(kind) or next(iter(fitting.values()))
    if kind and kind != plan.kind:
        yield Notice(
            f"“{KINDS[kind]}” does not fit these columns, so “{KINDS[plan.kind]}” is drawn."
        )
    if not inputs["facet"] or (facet := source.column(inputs["facet"], "facet")) in plan.panels:
        return plan
    return plan._replace(panels=[*plan.panels, facet])


def _figures(result: Plot, panel: Panel) -> dict[str, Value]:
    found: dict[str, Value] = {"name": panel.name, "n": panel.rows.cases}
    if panel.bins:
        found |= attributes(panel.bins, "edges", "counts", "below", "above")
    if panel.counts is not None:
        found["counts"] = panel.counts
    if panel.boxes:
        figures = "n", "quartiles", "whiskers", "mean"
        found["boxes"] = [{"name": k, **attributes(b, *figures)} for k, b in panel.boxes.items()]
    if panel.lines:
        names = [each.name for each in result.plan.measures]
        found["lines"] = [
            ({"name": key} if isinstance(key, str) else {"axes": [names[at] for at in key]})
            | {name: getattr(line, name, None) for name in ("slope", "intercept", "r")}
            for key, line in panel.lines.items()
        ]
    if panel.series:
        found["series"] = [
            {"name": name, "counts": each.counts, "values": each.values}
            for name, each in panel.series.items()
        ]
    return found
