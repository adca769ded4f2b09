"""Two columns against each other, as counts or probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from mathcore.tables import CrossTable, cross_table
from mathcore.tables.counts import CELLS
from mathcore.tables.source import Cell, displayed
from mathcore.worked import Table, Value, Working
from webapp.blocks import Block, Links, Listing, Prose, Steps
from webapp.charts import Bars, Chart, Colour
from webapp.fields import ChoiceField, Group, Inputs, Query
from webapp.links import Link
from webapp.pages.tables.base import TablePage, question_about

_TITLES = {
    "counts": "Rows by {down} and {across}",
    "joint": "P({down}, {across})",
    "row": "P({across} | {down})",
    "column": "P({down} | {across})",
}
_MOST_NARROW_ROWS = 4
_MOST_SERIES = 6  # the palette's colours


class Cross(TablePage[CrossTable]):
    view = "cross"
    topic = "cross-table"
    summary = "Two columns against each other, as counts or as probabilities."
    purpose = "A cross-table sets one column against another, to show how they go together."

    def form(self, query: Query) -> Sequence[Group]:
        down = ChoiceField("down", "Down the side", self.choices())
        across = ChoiceField("across", "Across the top", self.choices())
        return [Group("", [down, across, ChoiceField.of(CELLS)])]

    def solve(self, inputs: Inputs) -> Working[CrossTable]:
        return cross_table(self.source(), inputs["down"], inputs["across"], inputs["cells"])

    def answer(self, result: CrossTable) -> Mapping[str, Value]:
        rows, columns = result.row_totals, result.column_totals
        return {
            "rows": result.counts.rows,
            "left_out": result.counts.left_out,
            "down": list(map(displayed, rows)),
            "across": list(map(displayed, columns)),
            "counts": [[result.count(row, column) for column in columns] for row in rows],
            "cells": [[result.value(row, column) for column in columns] for row in rows],
            "row_totals": list(rows.values()),
            "column_totals": list(columns.values()),
        }

    def show(self, result: CrossTable, inputs: Inputs, query: Query) -> Iterator[Block]:
        down, across = result.down, result.across
        title = _TITLES[result.shows].format(down=down.name, across=across.name)
        columns = [*result.column_totals, None]
        foot, edge = ("Overall" if result.shows == each else "Total" for each in ("row", "column"))
        lines = [
            [
                foot if row is None else displayed(row),
                *(self._cell(result, row, c) for c in columns),
            ]
            for row in [*result.row_totals, None]
        ]
        headings = [down.name, *map(displayed, columns[:-1]), edge]
        table = Table(headings, lines[:-1], lines[-1])
        target = "the rows that it counts" if result.shows == "counts" else "its working"
        note = Prose(f"Across the top is $name. Each cell links to {target}.", name=across.name)
        small = len(columns) <= 3 and len(result.row_totals) <= _MOST_NARROW_ROWS
        yield Listing("cross", title, table, note, narrow=small)
        if result.counts.total:
            yield _chart(result, title, table)
        swapped = {**query, "down": across.name, "across": down.name}
        gain = self.link("Information gain", "", q=question_about("I({}; {})", across, down))
        yield Links("See also", [Link("Sides swapped", self.path, swapped), gain])
        yield Steps()

    def _cell(self, table: CrossTable, row: Cell, column: Cell) -> Value:
        value = table.value(row, column)
        side, top = (
            question_about("{} is not missing", each) if cell is None else each.spell(cell)
            for each, cell in ((table.down, row), (table.across, column))
        )
        if table.shows == "counts":
            tests = ((side, row), (top, column))
            needed = (test for test, cell in tests if cell is not None or table.counts.left_out)
            return self.rows_link(value, *needed)
        shown = float(value) if isinstance(value, Fraction) else value
        if row is None or column is None:
            return shown
        questions = {"row": f"{top} | {side}", "column": f"{side} | {top}"}
        return self.link(shown, "", q=questions.get(table.shows, f"{side}, {top}"))


def _chart(table: CrossTable, title: str, data: Table) -> Chart:
    series = list(table.column_totals)[:_MOST_SERIES]
    if len(series) < len(table.column_totals):
        title = f"{title} (the first {len(series)} columns)"
    width, places = 0.76 / len(series), np.arange(len(table.row_totals))
    return Chart(
        name="cross",
        title=title,
        description="A group of bars for each row of the cross-table, a colour for each column.",
        data=data,
        marks=[
            Bars(
                places + (index - (len(series) - 1) / 2) * width,
                [float(table.value(row, column) or 0) for row in table.row_totals],
                width=width * 0.92,
                colour=Colour.series(index),
                label=f"{table.across.name} = {column}",
            )
            for index, column in enumerate(series)
        ],
        x_label=table.down.name,
        y_label="Rows" if table.shows == "counts" else "Probability",
        x_range=(-0.6, len(places) - 0.4),
        categories=list(map(str, table.row_totals)),
        wide=len(places) > _MOST_NARROW_ROWS,
    )
