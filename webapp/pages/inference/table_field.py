"""The table field of a test, which turns samples along the rows to run down the columns."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from mathcore.columns.numbers_in_text import MARK_OUT_OF
from mathcore.columns.profiles import MAX_GROUPS, ColumnProfile
from mathcore.columns.sample_lines import LAYOUTS, SampleLines, read_sample_lines, sample_direction
from mathcore.errors import AmbiguityError, InputError
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import DECIMAL
from webapp.lessons.data_input import ColumnMenu, UnusedField
from webapp.lessons.fields import ChoiceField, ChoicesField, Field, Query
from webapp.lessons.fields.table import DATA_KEYS, TableField
from webapp.pages.inference.reshaping import (
    as_written,
    cells_in,
    is_small,
    table_of,
    with_marks,
    with_merged_cells,
    with_outcomes_across,
)

MOST_CELLS_FOR_FORM = 2_000_000  # of a larger table, the form does not work out what is picked
LAYOUT = ChoiceField("layout", "Samples run", {"": "As the data show"} | LAYOUTS, optional=True)


@dataclass(frozen=True)
class TestTable(TableField):
    """Every test has this one field, so that the data stay when the test is changed."""

    __test__ = False  # not a test case, whatever its name suggests to pytest

    _: KW_ONLY
    of_samples: bool = field(default=False, compare=False)  # and not of counts
    count: int | None = field(default=None, compare=False)  # of samples or of factors; None for any
    outcomes: bool = field(default=False, compare=False)  # whether the counts are of successes

    def layout_field(self, query: Query) -> Field:
        """The menu of directions, if the data could be samples along the rows."""
        try:
            shown = LAYOUT.text(query) or self._lines(query)
        except InputError:
            shown = None
        return LAYOUT if shown else UnusedField(LAYOUT.name, LAYOUT.label, LAYOUT.keys)

    def _opened(self, query: Query) -> Dataset:
        if self.of_samples:
            if MARK_OUT_OF.match(self.data(query).strip()) and not any(
                query.get("read_header", ())
            ):
                query = {**query, "read_header": ["no"]}  # 15/20 is not a heading
            return with_marks(with_merged_cells(self._samples(self._lines(query), query)), query)
        if self._names_its_columns(query):
            return with_merged_cells(super()._opened(query))
        table = with_merged_cells(self._counts(query))
        if self.outcomes and is_small(table, MAX_GROUPS):
            return with_outcomes_across(table, "".join(query.get("success", ())[-1:]).strip())
        return table

    def _counts(self, query: Query) -> Dataset:
        # One line of categories over one of their counts, as textbooks print them.
        lines = self._lines(query) if self.count == 1 else None
        if lines and len(lines.labels) == 2 < lines.width and not lines.headings:
            return self._turned(lines, "rows", query)
        text, is_typed = self._as_text(query), not self.text(query)
        try:
            table = super()._opened(query)
        except InputError:
            if written := as_written(text, None, self.count == 2, is_typed):
                return written
            raise
        return as_written(text, table, self.count == 2, is_typed) or table

    def _samples(self, lines: SampleLines | None, query: Query) -> Dataset:
        layout = LAYOUT.read(query)
        if not lines and layout in ("rows", "list"):
            raise InputError("layout", "These are not lines of numbers. Choose another direction.")
        if not lines or (not layout and self._names_its_columns(query)):
            return super()._opened(query)
        chosen = layout or sample_direction(lines, self.count)
        if chosen != "columns" or lines.marked:
            return self._turned(lines, chosen, query)
        try:
            return super()._opened(query)
        except InputError as error:
            if isinstance(error, AmbiguityError) or not lines.tapers:
                raise
        if layout:
            return self._turned(lines, layout, query)
        question = (
            "Some lines are short, and spaces do not show which cells are empty. You can write NA "
            "in each gap. Or are the last columns the short ones? If so, set layout to columns."
        )
        texts = {"The last columns are the short ones": "columns"}
        raise AmbiguityError.respelling("layout", question, texts)

    def _turned(self, lines: SampleLines, layout: str, query: Query) -> Dataset:
        return table_of(*lines.turned(layout), query.get(DECIMAL, [""]))

    def _lines(self, query: Query) -> SampleLines | None:
        return read_sample_lines(self._as_text(query))

    def _as_text(self, query: Query) -> str:
        """What was typed, or the cells of a stored table that is small enough to have been."""
        if not self.text(query):
            return self.data(query)
        table = TableField().peek({"table": [self.text(query)]})
        if table is None or not is_small(table, MAX_GROUPS):
            return ""
        return "\n".join(map("\t".join, cells_in(table)))

    def _names_its_columns(self, query: Query) -> bool:
        """Whether the link says how to read the table as it stands, or which of its columns."""
        if any(any(query.get(key, ())) for key in DATA_KEYS[1:] if key != DECIMAL):
            return True
        asked = [
            name
            for key in ("columns", "column", "group", "count")
            for name in ColumnMenu.named(query, key)
        ]
        try:
            return bool(asked) and set(asked) <= set(super()._opened(query).names())
        except InputError:
            return False


@dataclass(frozen=True)
class GroupsField(ChoicesField):
    """Which of a column's groups to compare. The test checks them against its rows."""

    def parse(self, text: str) -> str:
        return text


def groups_field(query: Query, labels: Sequence[str]) -> Field:
    asked = [label for label in query.get("groups", ()) if label in labels]
    if not any(query.get("groups", ())) and not 2 < len(labels) <= MAX_GROUPS:
        return UnusedField("groups", "Groups", ["groups"])
    choices = {label: label for label in [*asked, *labels[:MAX_GROUPS]]}
    hint = "With none ticked, all are compared."
    return GroupsField("groups", "Groups", choices, optional=True, hint=hint)


def sketches_of(table: Dataset) -> list[ColumnProfile]:
    return [replace(each, unit=table.column(each.name).unit) for each in table.sketches()]


def for_form(source: TableField, query: Query) -> Dataset | None:
    """The rows to show picks for, unless they cannot be read or are too many to look through."""
    table = source.peek(query)
    if not table or table.rows * len(table.columns) > MOST_CELLS_FOR_FORM:
        return None
    return source.read(query) if any(query.get("where", ())) else table
