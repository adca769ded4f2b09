"""Tables that are remade before a trend is fitted: turned on their side, or gathered by period."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mathcore.errors import InputError, counted, quoted
from mathcore.tables.plot_kinds import Plan
from mathcore.tables.plot_lines import SUMMARY
from mathcore.tables.plots import PlotOptions, plot
from mathcore.timeseries.wide_tables import times_across, transpose
from mathcore.worked import Value, run
from webapp.datasets.dataset import Dataset
from webapp.datasets.importing import Options, read_bytes


def in_columns(table: Dataset, asked: Sequence[str]) -> Dataset:
    """The table turned, if its times run across and the reader has not asked for such a column."""

    def cells(name: str) -> list[str]:
        codes, labels = table.categories(name, ordered=False)
        return [labels[code] if code >= 0 else "" for code in codes.tolist()]

    across = times_across(table.headings(), table.rows)
    if any(name in across and not name.startswith("column") for name in asked):
        return table
    if not (found := transpose(table.headings(), table.rows, cells)):
        return table
    rows, notice = found
    try:
        return _remade(table, rows, [*table.notices(()), notice])
    except InputError as error:
        raise InputError("table", f"{error.message} Put the times in a column.") from None


def gathered(table: Dataset, times: Sequence[str], value: str, period: str, total: bool) -> Dataset:
    """A row for each point of the line that the Plot tab draws."""
    source = table.source()
    if len(times) != 1 or (time := source.column(times[0], "time")).kind == "text":
        cause = "Rows are gathered only by one column of dates or plain numbers"
        raise InputError(SUMMARY.name, f"{cause}. Choose one, or leave each row a point.")
    plan = Plan("line", [time, source.column(value, "value")])
    worked = run(plot(source, plan, PlotOptions(period=period, total=total)))
    if not (found := worked.answer).periods:
        raise InputError("value", f"No row has both {quoted(time.name)} and {quoted(value)}.")
    (line,) = (found.panels[0].series or {}).values()
    rows = [
        row for row in zip(found.periods.labels, line.values, strict=True) if row[1] is not None
    ]
    each = found.periods.name or "time"
    notice = f"The series has the {'total' if total else 'mean'} of {quoted(value)} for each "
    notice += f"{each}: {counted(len(rows), 'point')} from {counted(found.n, 'row')}."
    notice += f" The first and last may cover only part of a {each}." * (
        total and each in ("week", "month", "year")
    )
    notices = [*table.notices([time.name, value]), *worked.notices, notice]
    return _remade(table, [[time.name, value], *rows], notices)


def _remade(table: Dataset, rows: Iterable[Sequence[Value]], notices: Sequence[str]) -> Dataset:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    options = Options(delimiter="comma", skip="0", header="yes", footer="keep", decimal="point")
    reading, content = read_bytes(text.getvalue().encode(), options)
    return Dataset(table.title, replace(reading, notices=notices), content, table.query)
