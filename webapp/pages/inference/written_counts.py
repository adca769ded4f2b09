"""Counts in the data box that are written as “Summary figures” takes them, and not as a table."""

from functools import lru_cache

from mathcore.columns.vocabulary import OUTCOME_NAMES, bare, names_trials, success_of
from mathcore.errors import AmbiguityError, InputError
from mathcore.reading import read_numbers, read_two_way
from mathcore.reading.counts import TwoWayTable
from webapp.datasets.dataset import Dataset
from webapp.pages.inference.rewriting import cells_in, table_of

_MOST_LINES, _LONGEST = 60, 10_000


def as_written(text: str, table: Dataset | None, two_way: bool, may_ask: bool) -> Dataset | None:
    """The counts in the text, where the `table` that was read from it, if any, has lost some."""
    if len(text) > _LONGEST or text.count("\n") > _MOST_LINES:
        return None
    if (
        table
        and table.rows > 4
        and not table.names("number")
        and any(c.repeats for c in table.sketches()[:1])
    ):
        return None  # a row to each case, in categories such as 18-25
    try:
        found = _counts(text, two_way)
    except InputError as error:
        has_numbers = table and table.names("number")
        if isinstance(error, AmbiguityError) and may_ask and not has_numbers:
            raise
        return None
    if (
        not found
        or len(set(found.row_labels)) < len(found.row_labels)
        or (table and _holds(table, found))
    ):
        return None
    down = found.row_labels or [f"row {n + 1}" for n in range(len(found.rows))]
    across = found.column_labels or [f"column {n + 1}" for n in range(len(found.rows[0]))]
    rows = ([label, *row] for label, row in zip(down, found.rows, strict=True))
    return table_of([["" if two_way else "category", *across], *rows], found.notices)


def with_outcomes_across(table: Dataset, success: str) -> Dataset:
    """A grid with a row to each outcome is turned, so that it has a row to each sample."""
    (corner, *across), *rows = cells = cells_in(table)
    down = [row[0] for row in rows]
    if table.columns[0].kind != "text" or len(across) < 2 or not len(set(down)) == len(down) > 1:
        return table

    def are_outcomes(labels: list[str]) -> bool:
        if success:
            return success.casefold() in map(str.casefold, labels)
        return bool(success_of(labels)) or any(map(names_trials, labels))

    if are_outcomes(across) or not (are_outcomes(down) or bare(corner) in OUTCOME_NAMES):
        return table
    if any(
        each.kind != "number" and not any(cell.endswith("%") for cell in each.categories)
        for each in table.columns[1:]
    ):
        return table
    turned = [list(line) for line in zip(*cells, strict=True)]
    turned[0][0] = ""
    for line, name in zip(turned[1:], table.names()[1:], strict=True):
        line[0] = name
    notices = [
        *table.reading.notices,
        "The outcomes run down the rows, so each column is a sample.",
    ]
    return table_of(turned, notices)


@lru_cache(32)
def _counts(text: str, two_way: bool) -> TwoWayTable | None:
    """One-way counts make one column."""
    if two_way:
        found = read_two_way(text, "data")
        return found if len(found.rows) > 1 < len(found.rows[0]) else None
    numbers = read_numbers(text, "data", counts=True)
    if len(numbers) < 2 or numbers.unit or any(n < 0 or n.denominator > 1 for n in numbers):
        return None
    return TwoWayTable([[int(n)] for n in numbers], numbers.labels, ["count"], numbers.notices)


def _holds(table: Dataset, found: TwoWayTable) -> bool:
    """Whether the table has as many numbers, and each row's label in a cell or a heading."""
    numbers = [each for each in table.headings() if each.kind == "number"]
    if table.rows * len(numbers) < sum(count > 0 for row in found.rows for count in row):
        return False
    names, *rows = cells_in(table)
    if all(row[0].endswith(":") for row in rows):
        return False
    cells = {*names, *(cell for row in rows for cell in row), *(f"{names[0]} {r[0]}" for r in rows)}
    return set(map(bare, found.row_labels)) <= set(map(bare, cells))
