"""The chi-square test of two columns, cell by cell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.answer_check import Alternative
from mathcore.inference.decision import LEVEL
from mathcore.inference.slips import alternatives
from mathcore.inference.variants import of_counts
from mathcore.tables import Source
from mathcore.tables.categories import display_value, label
from mathcore.tables.cross_tables import MAX_CROSS_COLUMNS, MAX_CROSS_ROWS, Association, chi_square
from mathcore.tables.settings import Exploration
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.checkable import Entries
from webapp.lessons.fields import Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example, attributes
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import rows_counted

_MOST_DRAWN_CELLS = 12
_MOST_NARROW_COLUMNS = 3


class ChiSquare(TablePage[Association]):
    view = "chi-square"
    subtitle = "chi-square test"
    summary = "Whether two columns are independent, tested cell by cell."
    purpose = "The chi-square test asks whether two columns go together more than chance explains."
    synonyms = "chi-square test on a table, independent columns, expected counts, Cramér’s V"
    tab = "Chi-square"
    position = 60
    checkable = {
        "chi_square": "χ² statistic",
        "df": "degrees of freedom",
        "p": "p-value",
        "cramers_v": "Cramér’s V",
        "expected": Entries("expected counts", listed=False),
    }
    customers_examples = (
        Example("Age and buying", {"down": "age", "across": "buys_computer"}),
        Example("Income and study", {"down": "income", "across": "student"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        return [Group("", [*self.pair_fields(), NumberField.of(LEVEL)])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Association]:
        return chi_square(source, inputs["down"], inputs["across"], float(inputs["level"]))

    def data(self, result: Association) -> Mapping[str, Value]:
        return {
            "chi_square": result.statistic,
            **attributes(result, "df", "p"),
            "rejected": result.result.rejected,
            "cramers_v": result.cramers_v,
            "down": list(map(display_value, result.down)),
            "across": list(map(display_value, result.across)),
            "counts": result.observed,
            "expected": result.expected,
            **rows_counted(result.counts),
        }

    def slips(
        self, key: str, result: Exploration[Association], inputs: Inputs
    ) -> Iterator[Alternative]:
        test, observed = result.answer.result, result.answer.observed
        variants = of_counts(test, observed) if observed else ()
        yield from alternatives("statistic" if key == "chi_square" else key, test, variants)

    def blocks(self, result: Association, inputs: Inputs, query: Query) -> Iterator[Block]:
        down, across = result.counts.names
        if result.statistic is None:
            meaning = Prose("These columns cannot be tested. The working says why.")
            yield Answer([Formula(r"\chi^2 \text{ is undefined}")], meaning)
        else:
            latex = r"\chi^2 = $statistic \qquad \text{df} = $df \qquad p = $p"
            formula = Formula(latex, **attributes(result, "statistic", "df", "p"))
            yield Answer([formula], _meaning(result, down, across))
            yield from _pictures(result, down, across)
        yield Links("See also", [self.link("The cross-table", "cross", down=down, across=across)])


def _meaning(result: Association, down: str, across: str) -> Prose:
    test, counts, (i, j) = result.result, result.counts, result.greatest_surplus
    text = (
        f"With p = $p, there {'is' if test.rejected else 'is not enough'} evidence in these $n "
        "rows that $down and $across are related. Cramér’s V, from 0 for no relation to 1, is $v."
    )
    if test.rejected:
        text += " Most in excess is $cell, with $seen rows against an expected $due."
    cell = counts.equalities((result.down[i], result.across[j]))
    excess = {"cell": cell, "seen": result.observed[i][j], "due": result.expected[i][j]}
    figures = {"p": test.area, "n": counts.total, "v": result.cramers_v}
    return Prose(text, down=down, across=across, **figures, **excess)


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
        table = Table([down, *map(display_value, result.across)], rows)
        narrow = len(result.across) <= _MOST_NARROW_COLUMNS
        listing = Listing(name.split()[0].lower(), name, table, narrow=narrow)
        yield listing.first(MAX_CROSS_ROWS, MAX_CROSS_COLUMNS + 1)
