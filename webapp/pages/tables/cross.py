"""Two columns against each other, as counts or probabilities."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from mathcore.tables import Source
from mathcore.tables.categories import Category, category_text, display_value
from mathcore.tables.cross_tables import CELLS, CrossTable, cross_table
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import rows_counted
from webapp.pages.tables.examples import question_about

_TITLES = {
    "counts": "Rows by {down} and {across}",
    "joint": "P({down}, {across})",
    "row": "P({across} | {down})",
    "column": "P({down} | {across})",
}
_MEANINGS = {
    "joint": " Each cell is a share of all the rows.",
    "row": " Each cell is a share of the rows with its value of $down.",
    "column": " Each cell is a share of the rows with its value of $across.",
}
_MOST_NARROW_ROWS = 4
_MOST_SERIES = 6  # the palette's colours


class Cross(TablePage[CrossTable]):
    view = "cross"
    subtitle = "cross-table"
    summary = "Two columns against each other, as counts or as probabilities."
    purpose = "A cross-table sets one column against another, to show how they go together."
    tab = "Cross-table"
    position = 50
    synonyms = (
        "contingency table, crosstab, cross tabulation, pivot table, two-way table, two-way "
        "frequency table, row percentages, column percentages"
    )
    customers_examples = (
        Example("Age and buying", {"down": "age", "across": "buys_computer"}),
        Example("Buying, given age", {"down": "age", "across": "buys_computer", "cells": "row"}),
        Example("Income and study", {"down": "income", "across": "student", "cells": "joint"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        return [Group("", [*self.pair_fields(), ChoiceField.of(CELLS)])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[CrossTable]:
        return cross_table(source, inputs["down"], inputs["across"], inputs["cells"])

    def data(self, result: CrossTable) -> Mapping[str, Value]:
        rows, columns = result.row_totals, result.column_totals
        return {
            **rows_counted(result.counts),
            "down": list(map(display_value, rows)),
            "across": list(map(display_value, columns)),
            "counts": [[result.count(row, column) for column in columns] for row in rows],
            "cells": [[result.value(row, column) for column in columns] for row in rows],
            "row_totals": list(rows.values()),
            "column_totals": list(columns.values()),
        }

    def blocks(self, result: CrossTable, inputs: Inputs, query: Query) -> Iterator[Block]:
        down, across = result.down, result.across
        title = _TITLES[result.shows].format(down=down.name, across=across.name)
        text = "These $n rows are shared out by $down, down the side, and by $across, across the "
        text += f"top.{_MEANINGS.get(result.shows, '')}"
        meaning = Prose(text, n=result.counts.total, down=down.name, across=across.name)
        yield Answer([Formula("n = $n", n=result.counts.total)], meaning)
        columns = [*result.column_totals, None]
        foot, edge = ("Overall" if result.shows == each else "Total" for each in ("row", "column"))
        sides = {row: display_value(row) for row in result.row_totals} | {None: foot}
        *lines, total = (
            [side, *(self._cell(result, row, c) for c in columns)] for row, side in sides.items()
        )
        table = Table([down.name, *map(display_value, result.column_totals), edge], lines, total)
        target = "the rows that it counts" if result.shows == "counts" else "its working"
        note = Prose(f"Across the top is $name. Each cell links to {target}.", name=across.name)
        small = len(columns) <= 3 and len(result.row_totals) <= _MOST_NARROW_ROWS
        yield Listing("cross", title, table, note, narrow=small)
        if result.counts.total:
            yield _chart(result, title, table)
        swapped = self.link_with("Sides swapped", query, down=across.name, across=down.name)
        gain = self.link("Information gain", "", q=question_about("I({}; {})", across, down))
        test = self.link("Chi-square test", "chi-square", down=down.name, across=across.name)
        yield Links("See also", [swapped, gain, test])

    def _cell(self, table: CrossTable, row: Category, column: Category) -> Value:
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
        title = f"{title} (the first {len(series)} values of {table.across.name})"
    heights = {
        f"{table.across.name}: {category_text(column)}": [
            float(table.value(row, column) or 0) for row in table.row_totals
        ]
        for column in series
    }
    axes = table.down.name, "Rows" if table.shows == "counts" else "Probability"
    rows = list(map(category_text, table.row_totals))
    return bar_chart(rows, heights, *axes, name="cross", title=title, data=data, most=len(rows))
