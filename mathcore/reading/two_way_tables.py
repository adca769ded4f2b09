"""A two-way table of counts, with or without its labels and totals."""

from dataclasses import replace

import numpy as np

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.matrices import NumberGrid, grid_of, matrix_table
from mathcore.reading.structure.count_columns import NOT_COUNTS, names_rows, spare_columns
from mathcore.reading.structure.derived_columns import Cells
from mathcore.reading.structure.heading_words import names_a_rate
from mathcore.reading.structure.layout import distinct_names
from mathcore.reading.typed.notation import without_percentages
from mathcore.reading.typed.splitting import is_quantity
from mathcore.reading.typed.table import TypedTable, counts_up, is_sum
from mathcore.reading.values.numbers import amount_at
from mathcore.wording import named

MAX_COUNT = 10**15
_EVERYONE = {"", "all", "overall", "both", "combined", "margin", "n", "tot"}


def read_two_way(text: str, field: str = "observed") -> NumberGrid[int]:
    """The rows of counts in `text`, without any totals in the margins. Errors name `field`.

    >>> read_two_way("30 20 50\\n18 32 50\\n48 52 100").rows
    [[30, 20], [18, 32]]
    """
    table = matrix_table(without_percentages(text), field, whole=True)
    if not text.strip().startswith("["):
        table = _without_margins(_crossed(_with_numbered_labels(table, field), field), field)
    if shares := _shares(table):
        raise InputError(field, f"There are percentages in {quoted(shares[0])}. {NOT_COUNTS}")
    grid = grid_of(table, field)
    for i, row in enumerate(grid.rows, 1):
        for j, count in enumerate(row, 1):
            if count.denominator != 1 or not 0 <= count <= MAX_COUNT:
                cause = f"Row {i}, column {j}: {quoted(table.rows[i - 1][j - 1])} is not a count."
                raise InputError(field, f"{cause} Each must be a whole number from 0 to 10¹⁵.")
    rows = [list(map(int, row)) for row in grid.rows]
    return NumberGrid(rows, grid.row_labels, grid.column_labels, grid.notices)


def _question(
    field: str, question: str, label: str, without: TypedTable, whole: TypedTable
) -> AmbiguityError:
    texts = {label: without.spelt(), "They are counts": f"[{'; '.join(map(' '.join, whole.rows))}]"}
    mend = "If they are counts, put the table in square brackets."
    return AmbiguityError.respelling(field, f"{question} {mend}", texts)


def _with_numbered_labels(table: TypedTable, field: str) -> TypedTable:
    """Ratings of 1, 2, 3 along an edge may name the rows or the columns."""
    if table.labels and not table.headings and len(table.rows) > 2 and counts_up(table.rows[0], 2):
        rest = replace(table, rows=table.rows[1:], labels=table.labels[1:], headings=table.rows[0])
        question = "Does the first row name the columns?"
        raise _question(field, question, "They are names", rest, table)
    is_named = False if table.labels else names_rows(_columns(table, field))
    if is_named is False:
        return table
    labels = [f"{table.headings[0]} {cell}" for cell in table.column(0)]
    rest = replace(table.without_columns(0), labels=labels)
    if is_named:
        return rest.noting(f"The column {quoted(table.headings[0])} names the rows.")
    question = f"Does the column {quoted(table.headings[0])} name the rows?"
    raise _question(field, question, "They are names", rest, table)


def _columns(table: TypedTable, field: str) -> dict[str, Cells]:
    """The numbers under each heading, if every column has one of its own."""
    if len(set(table.headings)) < table.width:
        return {}

    def number(cell: str) -> float:
        value = amount_at(cell, "", field).beside("%") if is_quantity(cell) else None
        return np.nan if value is None or abs(value) > MAX_COUNT else float(value)

    columns = (np.array(list(map(number, cells))) for cells in table.transposed().rows)
    return dict(zip(table.headings, columns, strict=True))


def _shares(table: TypedTable) -> list[str]:
    """The headings of the columns that hold percentages."""
    names = table.headings or [f"column {place + 1}" for place in range(table.width)]
    signed = {at for row in table.rows for at, cell in enumerate(row) if cell.endswith("%")}
    return [name for at, name in enumerate(names) if names_a_rate(name) or at in signed]


def _without_spare_columns(table: TypedTable, field: str) -> TypedTable:
    table = replace(table, headings=distinct_names(table.headings))
    if not (columns := _columns(table, field)):
        return table.without_totals()
    sure, doubtful = spare_columns(columns, _shares(table))
    rest = table.without_columns(*map(table.headings.index, sure))
    if doubtful and not _ends_in_sums(table, field):
        question = f"The column {quoted(doubtful)} is the sum of the others. Are those totals?"
        without = rest.without_columns(rest.headings.index(doubtful))
        raise _question(field, question, "They are totals", without, rest)
    return rest.noting(f"Left out, as worked out from the counts: {named(sure)}.") if sure else rest


def _crossed(table: TypedTable, field: str) -> TypedTable:
    """Lines of two labels and a count, as the table that they spell."""
    if table.width != 1 or not table.labels or len(table.texts) != 1:
        return table.without_texts()
    pairs = list(zip(table.labels, table.texts[0][1], strict=True))
    if len(set(pairs)) < len(pairs):
        raise InputError(field, "A pair of labels is there twice. Give each pair one count.")
    counts = dict(zip(pairs, table.column(0), strict=True))
    down, across = (list(dict.fromkeys(side)) for side in zip(*pairs, strict=True))
    rows = [[counts.get((row, column), "0") for column in across] for row in down]
    return TypedTable(rows, across, down, notices=table.notices)


def _without_margins(table: TypedTable, field: str) -> TypedTable:
    """Totals in both margins are no accident. In one alone, and with no label, they may be."""
    if len(table.rows) > 2 and len(table.rows[-1]) == len(table.rows[0]) - 1:
        # A textbook may leave the corner between the totals empty.
        table = replace(table, rows=[*table.rows[:-1], [*table.rows[-1], ""]])
    table = _without_spare_columns(table, field)
    has_row, has_column = (_ends_in_sums(each, field) for each in (table, table.transposed()))
    rest = table.without_columns(table.width - 1) if has_column else table
    rest = replace(rest, rows=rest.rows[:-1], labels=rest.labels[:-1]) if has_row else rest
    if not (has_row or has_column):
        return table
    what = " and the last ".join(["row"] * has_row + ["column"] * has_column)
    names = table.labels[-1:] if has_row else table.headings[-1:]
    is_labelled = bool(names) and names[0].casefold() in _EVERYONE
    if (has_row and has_column) or is_labelled or any("total" in each for each in table.notices):
        return rest.noting(f"Left out: the totals in the last {what}.")
    if names:
        return table
    question = f"The last {what} is the sum of the others. Are those totals?"
    raise _question(field, question, "They are totals", rest, table)


def _ends_in_sums(table: TypedTable, field: str) -> bool:
    if len(table.rows) < 3 or len(set(map(len, table.rows))) > 1:
        return False
    if not table.rows[-1][-1]:
        table = table.without_columns(table.width - 1)
    if not all(is_quantity(cell) for row in table.rows for cell in row):
        return False
    columns = zip(*grid_of(table, field).rows, strict=True)
    return all(is_sum(total, parts) for *parts, total in columns)
