"""Turns a series that runs across a table, with its times for headings, into columns."""

import re
from collections.abc import Callable, Sequence

from mathcore.columns import ColumnHeading
from mathcore.errors import InputError, quoted
from mathcore.reading.structure.summary_rows import is_total
from mathcore.reading.values.number_forms import is_number
from mathcore.reading.values.periods import CYCLES, parse_period, unit_named

MOST_ROWS, MOST_CELLS = 300, 50_000
_FEWEST_TIMES = 3
Cells = Callable[[str], Sequence[str]]  # a column's texts, by its name


def times_across(headings: Sequence[ColumnHeading], rows: int) -> list[str]:
    """The columns that each hold one time, judged by the headings alone. Usually none."""
    names = [each.name for each in headings]
    if all(re.fullmatch(r"column\d+", name) for name in names):
        labelled = headings[0].kind == "text"
        wide = len(names) > max(rows, _FEWEST_TIMES) and (labelled or rows < 4)
        return names[labelled:] if wide else []
    timed = [name for name in names if parse_period(_first_spelling(name)) or is_number(name)]
    enough = len(timed) >= max(_FEWEST_TIMES, len(names) / 2) or len(timed) == 2 > rows
    return timed if enough and not any(each.kind == "date" for each in headings) else []


def transpose(
    headings: Sequence[ColumnHeading], rows: int, cells: Cells
) -> tuple[list[Sequence[str]], str] | None:
    """The new rows, headings first, and a notice. None if the times do not run across."""
    if not (timed := times_across(headings, rows)):
        return None
    others = [each for each in headings if each.name not in timed]
    side = others[0].name if others and headings[0] == others[0] else ""
    if rows * len(timed) > MOST_CELLS:
        raise _too_many(rows)
    columns = [cells(name) for name in timed]
    plain = [f"Row {row + 1}" for row in range(rows)] if rows > 1 else ["Value"] * rows
    labels = _row_names(others, cells) or plain
    times = list(map(_first_spelling, timed))
    unused = [each.name for each in others if each.name != side and each.kind == "number"]
    lost = f" Not used: {', '.join(map(quoted, unused[:6]))}." if unused else ""
    if side and (years := _year_side(side, cells(side), times)):
        grid = [
            (time, label, column[row]) if years == "across" else (label, time, column[row])
            for row, label in enumerate(cells(side))
            for time, column in zip(times, columns, strict=True)
            if column[row]
        ]
        grid.sort(key=lambda row: row[0] if years == "across" else "")
        notice = f"The years and their parts make a grid, which is read as one series.{lost}"
        return [("Year", "Period", "Value"), *grid], notice
    if side and sum(bool(parse_period(cell)) for cell in cells(side)) > max(rows / 2, 1):
        return None  # its times run down too
    if rows > MOST_ROWS:
        raise _too_many(rows)
    notice = f"The times run across the table, so each of its rows is read as a column.{lost}"
    if timed[0].startswith("column"):
        numbered = [f"column{row + 1}" for row in range(rows)]
        return [labels if side else numbered, *columns], notice
    name = side if unit_named(side) else "Time"
    body = [(time, *column) for time, column in zip(times, columns, strict=True)]
    return [(name, *labels), *body], notice


def _too_many(rows: int) -> InputError:
    cause = f"The times run across this table, and its {rows:,} rows are too many series"
    return InputError("where", f"{cause} to choose from. Filter them.")


def _first_spelling(name: str) -> str:
    """The reader calls a second Q1 `Q1_2`."""
    first = re.sub(r"_\d\d?$", "", name)
    is_repeat = parse_period(first) and not first.isdigit()
    return first if is_repeat and not parse_period(name).keys() - {"days"} else name


def _row_names(others: Sequence[ColumnHeading], cells: Cells) -> Sequence[str]:
    """The first column that tells the rows apart, or else all the columns of text together."""
    texts = [cells(each.name) for each in others if each.kind == "text"]
    distinct = (column for column in texts if len(set(column)) == len(column))
    return next(distinct, list(map(" ".join, zip(*texts, strict=True))))


def _year_side(side: str, labels: Sequence[str], times: Sequence[str]) -> str:
    """Whether years run "down" or "across" a grid that has months or the like the other way."""
    labels = [label for label in labels if label and not is_total(label)]

    def years(cells: Sequence[str]) -> bool:
        return all("years" in parse_period(cell) for cell in cells)

    def parts(cells: Sequence[str]) -> bool:
        found = [each for cell in cells for each in list(parse_period(cell).values())[:1]]
        named = len(found) == len(cells) and all(each.year is None for each in found)
        return named or {"1", "4"} <= set(cells) <= set(map(str, range(1, 13)))

    if (years(labels) or unit_named(side) == "years") and parts(times):
        return "down"
    by_name = unit_named(side) in CYCLES and unit_named(side) != "years"
    numbered = any(map(is_number, labels))
    return "across" if years(times) and parts(labels) and (by_name or not numbered) else ""
