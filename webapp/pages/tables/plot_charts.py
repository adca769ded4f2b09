"""A plot's panels as charts, on shared axes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mathcore.numerics.arrays import Array
from mathcore.tables import Source
from mathcore.tables.arrays import row_names
from mathcore.tables.plot_lines import Series, as_floats
from mathcore.tables.plots import Panel, Plot
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Line, Mark, Points, Polygons
from webapp.charts.bars import bar_chart
from webapp.charts.boxes import box_chart
from webapp.charts.clouds import Namer, cloud, with_values
from webapp.charts.histogram import binned_chart
from webapp.charts.layout import on_shared_axes
from webapp.charts.scatter import cloud_table
from webapp.charts.scatter_matrix import scatter_matrix
from webapp.charts.stacks import stacked_chart

MOST_DOTS = 2500  # in all the panels together
_MOST_MARKED = 40  # times that each have a dot on their line


def is_dense(plot: Plot) -> bool:
    return sum(len(panel.rows) for panel in plot.panels) > MOST_DOTS


def _has_band(line: Series) -> bool:
    """Whether the values differ within periods, but not so much as to flatten their means."""
    if not (line.least < line.greatest).any():
        return False
    means = np.nanmax(line.heights) - np.nanmin(line.heights)
    return bool(np.nanmax(line.greatest) - np.nanmin(line.least) <= 8 * means)


class Charts:
    def __init__(self, plot: Plot, source: Source, fitted: bool) -> None:
        self.plot, self.source, self.fitted = plot, source, fitted
        measures = plot.plan.measures
        self.names = [each.name for each in measures]
        self.groups = [each.name for each in plot.plan.groups]
        self.log = [each in plot.options.log for each in measures]
        self.spans = [self._span(place) for place in range(len(measures))]

    def all(self) -> list[Chart]:
        plot = self.plot
        draw: Callable[[Panel], Chart] = {
            "histogram": self._histogram,
            "box": self._boxes,
            "scatter": self._scatter,
            "line": self._lines,
            "matrix": self._matrix,
        }.get(plot.plan.kind, self._bars)
        charts = list(map(draw, plot.panels))
        if not plot.plan.panels:
            return [replace(charts[0], name="plot")]
        flat = any(each.horizontal for each in charts)
        shared = on_shared_axes(charts, across=not charts[0].categories)
        return [
            replace(
                chart,
                name=f"plot-{number}",
                title=f"{panel.name} (n = {panel.rows.cases:,})",
                description=f"{chart.title}. {chart.description}",
                horizontal=flat,
            )
            for number, (chart, panel) in enumerate(zip(shared, plot.panels, strict=True), 1)
        ]

    def _span(self, place: int) -> Array:
        values = [panel.rows.values[place] for panel in self.plot.panels]
        ends = np.array([end for each in values for end in (each.min(), each.max())])
        return as_floats(np.sort(ends)[[0, -1]])

    def _axis(self, place: int) -> str:
        return self.names[place] + " (log scale)" * self.log[place]

    def _histogram(self, panel: Panel) -> Chart:
        assert panel.bins
        return binned_chart(panel.bins, self.names[0])

    def _boxes(self, panel: Panel) -> Chart:
        assert panel.boxes
        return box_chart(panel.boxes, self.names[0], ", ".join(self.groups), self.log[0])

    def _bars(self, panel: Panel) -> Chart:
        assert panel.counts is not None
        counts, labels, kind = panel.counts, self.plot.labels, self.plot.plan.kind
        whole = not self.plot.shares
        if kind == "bars":
            return bar_chart(labels[0], {"Rows": counts}, self.groups[0], whole_y=whole)
        if kind != "side-by-side":
            return stacked_chart(counts, labels, self.groups, kind == "mosaic")
        first, second = self.groups
        heights, title = dict(zip(labels[1], counts.T, strict=True)), f"{second} by {first}"
        return bar_chart(
            labels[0], heights, first, f"Rows, by {second}", title=title, whole_y=whole
        )

    def _namer(self, panel: Panel) -> Namer:
        rows = panel.rows

        def names(places: list[int]) -> list[str]:
            assert rows.numbers is not None
            numbers = rows.numbers[places].tolist()
            found = row_names(self.source, numbers)
            return [found[number] for number in numbers]

        return names

    def _colours(self, panel: Panel) -> tuple[Array | None, list[Mark]]:
        """Each row's group, and the legend's entries."""
        if not self.groups:
            return None, []
        legend: list[Mark] = [
            Points([], [], colour=Colour.series(k), label=f"{self.groups[0]}: " * (not k) + label)
            for k, label in enumerate(self.plot.labels[0])
        ]
        return panel.rows.codes[0], legend

    def _counts(self, panel: Panel) -> Array | None:
        """A cloud's key counts rows, which shares do not."""
        return None if self.plot.shares else panel.rows.weights

    def _drawn(self, panel: Panel) -> int:
        return len(panel.rows) if self.plot.shares else panel.rows.cases

    def _scatter(self, panel: Panel) -> Chart:
        rows, (groups, legend) = panel.rows, self._colours(panel)
        x, y = map(as_floats, rows.values)
        dense, spans = is_dense(self.plot), [(low, high) for low, high in self.spans]
        panels = self.plot.panels
        total = sum(map(self._drawn, panels)) * (len(panels) > 1)
        counts = self._counts(panel)
        found = cloud(x, y, groups, counts, dense=dense, log=self.log, spans=spans, total=total)
        marks = [*found.marks, *legend, *found.key]
        for group, line in (panel.lines or {}).items() if self.fitted else ():
            if line:
                across, up = (
                    10**e if log else e for e, log in zip(line.ends, self.log, strict=True)
                )
                colour = (
                    Colour.series(self.plot.labels[0].index(group)) if legend else Colour.ORANGE
                )
                marks.append(Line(across, up, colour=Colour.PAPER, width=4, opacity=0.8))
                marks.append(Line(across, up, colour=colour, label="Fitted" * (not legend)))
        text = f"A scatter plot of {self._drawn(panel):,} rows: "
        text += f"{self.names[1]} against {self.names[0]}."
        if dense:
            text += " A dot is one row, and a darker cell holds more."
            text += " Its colour is that of its largest group." * bool(legend)
        table, is_dated = cloud_table(found, *self.names), self.plot.plan.measures[0].kind == "date"
        if not dense:
            table = self._rows_table(panel)
        elif is_dated:
            days = (found.x * 86400).astype("M8[s]").astype(str).tolist()
            table = replace(
                table, rows=[[a, *b[1:]] for a, b in zip(days, table.rows, strict=True)]
            )
        return Chart(
            name="scatter",
            title=f"{self.names[1]} against {self.names[0]}",
            description=text,
            data=table,
            marks=marks,
            x_label=self._axis(0),
            y_label=self._axis(1),
            whole_x=not (self.log[0] or (x[:1000] % 1).any()),
            whole_y=not (self.log[1] or (y[:1000] % 1).any()),
            log_x=self.log[0],
            log_y=self.log[1],
            dated=is_dated,
            named=found.named(
                with_values(self._namer(panel), dict(zip(self.names, rows.values, strict=True)))
            ),
        )

    def _rows_table(self, panel: Panel) -> Table:
        rows = panel.rows
        assert rows.numbers is not None
        columns = [rows.numbers.tolist()]
        for each in rows.values:
            texts = np.datetime_as_string(each, "auto") if each.dtype.kind == "M" else each
            columns.append(texts.tolist())
        columns += [[labels[k] for k in rows.codes[0].tolist()] for labels in self.plot.labels]
        columns += [] if rows.weights is None else [rows.own(rows.weights).tolist()]
        headings = ["Row", *self.names, *self.groups, "Count"][: len(columns)]
        return Table(headings, list(zip(*columns, strict=True)))

    def _matrix(self, panel: Panel) -> Chart:
        rows, (groups, legend) = panel.rows, self._colours(panel)
        return scatter_matrix(
            dict(zip(self.names, map(as_floats, rows.values), strict=True)),
            {pair: line.r if line else None for pair, line in (panel.lines or {}).items()},
            self._namer(panel),
            groups,
            self._counts(panel),
            spans=self.spans,
            log=self.log,
            legend=legend,
        )

    def _lines(self, panel: Panel) -> Chart:
        plot, drawn = self.plot, panel.series
        assert plot.periods
        assert drawn
        x, times = as_floats(plot.periods.starts), plot.periods.labels
        order: Sequence[str] = plot.labels[0] if self.groups else list(drawn)
        log, marks, named = any(self.log[1:]), list[Mark](), []
        has_band = len(drawn) == 1 and all(map(_has_band, drawn.values()))
        for name, each in drawn.items():
            at = np.flatnonzero(~np.isnan(each.heights) & ((each.heights > 0) | (not log)))
            colour, y = Colour.series(order.index(name)), each.heights[at]
            if has_band:
                outline = np.r_[x[at], x[at][::-1]], np.r_[each.least[at], each.greatest[at][::-1]]
                marks.append(
                    Polygons(*outline, colour=colour, opacity=0.2, label="Least to greatest")
                )
            marks.append(Line(x[at], y, colour=colour, label=name * (len(order) > 1), width=1.5))
            marks += [Points(x[at], y, colour=colour, radius=2.5)] * (len(at) <= _MOST_MARKED)
            for place, height in zip(at.tolist(), y.tolist(), strict=True):
                count = each.counts[place].item()
                rows = f" ({count:,} rows)" * (
                    count > 1 and len(self.names) > 1 and not plot.shares
                )
                named.append((x[place], height, f"{times[place]} · {name}: {height:.6g}{rows}"))
        what = ", ".join(self.names[1:]) or "Rows"
        is_gathered = plot.shares or any(each.counts.max() > 1 for each in drawn.values())
        if self.names[1:] and (is_gathered or plot.options.total):
            what = f"{'Total' if plot.options.total else 'Mean'} {what}"
        per = f", by {plot.periods.name}" * bool(plot.periods.name)
        columns = (["" if y is None else y for y in each.values] for each in drawn.values())
        return Chart(
            name="line",
            title=f"{what} against {self.names[0]}{per}",
            description=f"A line chart of {panel.rows.cases:,} rows, {times[0]} to {times[-1]}.",
            data=Table([self.names[0], *drawn], list(zip(times, *columns, strict=True))),
            marks=marks,
            x_label=self._axis(0),
            y_label=what + " (log scale)" * log,
            y_range=None if self.names[1:] else (0, 1.06 * max(y for _, y, _ in named)),
            whole_x=not (x % 1).any(),
            whole_y=len(self.names) == 1 and not plot.shares,
            log_x=self.log[0],
            log_y=log,
            dated=plot.periods.starts.dtype.kind == "M",
            named=named,
        )
