"""The chi-square test of two columns, cell by cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.inference.decision import LEVEL
from mathcore.tables import Association, Column, Source, chi_square
from mathcore.tables.categories import display_value, label
from mathcore.tables.counts import equalities
from mathcore.tables.cross_tables import MAX_CROSS_COLUMNS, MAX_CROSS_ROWS
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.fields import Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.cross import pair_fields

_MOST_DRAWN_CELLS = 12
_MOST_NARROW_COLUMNS = 3


class ChiSquare(TablePage[Association]):
    view = "chi-square"
    subtitle = "chi-square test"
    summary = "Whether two columns are independent, tested cell by cell."
    purpose = "The chi-square test asks whether two columns go together more than chance explains."
    tab = "Chi-square"
    position = 60
    checkable = {
        "chi_square": "χ² statistic",
        "df": "degrees of freedom",
        "p": "p-value",
        "cramers_v": "Cramér’s V",
    }
    customers_examples = (
        Example("Age and buying", {"down": "age", "across": "buys_computer"}),
        Example("Income and study", {"down": "income", "across": "student"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        return [Group("", [*pair_fields(self.choices()), NumberField.of(LEVEL)])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Association]:
        return chi_square(source, inputs["down"], inputs["across"], float(inputs["level"]))

    def used(self, result: Association) -> Iterable[Column]:
        return result.counts.columns

    def data(self, result: Association) -> Mapping[str, Value]:
        return {
            "chi_square": result.result.statistic,
            "df": result.df,
            "p": result.result.p,
            "rejected": result.result.rejected,
            "cramers_v": result.cramers_v,
            "down": list(map(display_value, result.down)),
            "across": list(map(display_value, result.across)),
            "counts": result.observed,
            "expected": result.expected,
            "denominator": result.counts.total,
            "left_out": result.counts.left_out,
        }

    def blocks(self, result: Association, inputs: Inputs, query: Query) -> Iterator[Block]:
        test, (down, across) = result.result, (each.name for each in result.counts.columns)
        if test.statistic is None:
            meaning = Prose("These columns cannot be tested. The working says why.")
            yield Answer([Formula(r"\chi^2 \text{ is undefined}")], meaning)
        else:
            verdict = "is" if test.rejected else "is not enough"
            text = (
                f"With p = $p, there {verdict} evidence in these $n rows that $down and $across "
                "are related. Cramér’s V, from 0 for no relation to 1, is $v."
            )
            latex = r"\chi^2 = $statistic \qquad \text{df} = $df \qquad p = $p"
            values: dict[str, Value] = {
                "p": test.area,
                "n": result.counts.total,
                "v": result.cramers_v,
            }
            if test.rejected:
                i, j = result.greatest_surplus
                text += " Most in excess is $cell, with $seen rows against an expected $due."
                cell = equalities(result.counts.columns, (result.down[i], result.across[j]))
                values |= {
                    "cell": cell,
                    "seen": result.observed[i][j],
                    "due": result.expected[i][j],
                }
            yield Answer(
                [Formula(latex, statistic=test.statistic, df=result.df, p=test.p)],
                Prose(text, down=down, across=across, **values),
            )
            yield from _pictures(result, down, across)
        yield Links("See also", [self.link("The cross-table", "cross", down=down, across=across)])
        yield Steps()


def _pictures(result: Association, down: str, across: str) -> Iterator[Block]:
    grids: dict[str, Sequence[Sequence[float]]]
    grids = {"Observed": result.observed, "Expected if independent": result.expected}
    cells = [label((row, column)) for row in result.down for column in result.across]
    series = {name: [n for row in grid for n in row] for name, grid in grids.items()}
    title = "Observed against expected"
    title += f" (the first {_MOST_DRAWN_CELLS} cells)" * (len(cells) > _MOST_DRAWN_CELLS)
    drawn = {name: heights[:_MOST_DRAWN_CELLS] for name, heights in series.items()}
    chart = bar_chart(cells[:_MOST_DRAWN_CELLS], drawn, "Cell", "Rows", name="cells", title=title)
    yield replace(chart, x_label=f"{down}, {across}")
    for name, grid in grids.items():
        rows = [[display_value(row), *line] for row, line in zip(result.down, grid, strict=True)]
        whole = Table([down, *map(display_value, result.across)], rows)
        width = MAX_CROSS_COLUMNS + 1
        shown = Table(whole.columns[:width], [row[:width] for row in rows[:MAX_CROSS_ROWS]])
        note = Prose("This is one corner of the table. The CSV holds it all.")
        narrow = len(result.across) <= _MOST_NARROW_COLUMNS
        part = name.split()[0].lower()
        yield Listing(part, name, shown, note if shown != whole else None, whole, narrow=narrow)
