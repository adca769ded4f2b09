"""A table field that turns samples along the rows into columns, and its menus."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from fractions import Fraction

from mathcore.columns.count_layouts import CountLayout
from mathcore.columns.numbers_in_text import MARK_OUT_OF
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.sample_layouts import SampleLayout
from mathcore.columns.sample_lines import LAYOUTS, SampleLines, read_sample_lines, sample_direction
from mathcore.errors import AmbiguityError, InputError
from mathcore.inference import Hypothesis
from mathcore.reading.points import pairs_as_table
from mathcore.worked import Calculation, answer_of
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import DECIMAL
from webapp.datasets.preparing import prepared
from webapp.lessons import reshaping
from webapp.lessons.data_input import ColumnMenu, DataInput
from webapp.lessons.fields import ChoiceField, ChoicesField, Field, Inputs, Query, TextField
from webapp.lessons.fields.counted_table import CountedTable
from webapp.lessons.fields.table import DATA_KEYS, TableField
from webapp.lessons.reshaping import as_written, is_small, table_of, with_merged_cells

LayoutFinder = Callable[[Dataset, Inputs], Calculation[SampleLayout | CountLayout]]
_MOST_CELLS = 2_000_000  # of a larger table, the form does not work out what is picked
LAYOUT = ChoiceField("layout", "Samples run", {"": "As the data show"} | LAYOUTS, optional=True)
_HINT = "It can be left empty if the values are such as yes and no, or 1 and 0."
SUCCESS = TextField("success", "The value that is a success", optional=True, hint=_HINT)


@dataclass(frozen=True)
class SampleTable(CountedTable):
    """Every test has this one field, so that the data stay when the test is changed."""

    of_samples: bool = field(default=False, compare=False)  # and not of counts
    count: int | None = field(default=None, compare=False)  # of samples or of factors; None for any
    outcomes: bool = field(default=False, compare=False)  # whether the counts are of successes

    def _opened(self, query: Query) -> Dataset:
        if self.of_samples:
            has_header = any(query.get("read_header", ()))
            if MARK_OUT_OF.match(self.data(query).strip()) and not has_header:
                query = {**query, "read_header": ["no"]}  # 15/20 is not a heading
            return reshaping.with_marks(with_merged_cells(self._samples(query)), query)
        if self._names_its_columns(query):
            return with_merged_cells(super()._opened(query))
        table = with_merged_cells(self._counts(query))
        if self.outcomes and is_small(table, MAX_GROUPS):
            return reshaping.with_outcomes_across(table, SUCCESS.text(query).strip())
        return table

    def _counts(self, query: Query) -> Dataset:
        # One line of categories over one of their counts, as textbooks print them.
        lines = self.lines(query) if self.count == 1 else None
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

    def _samples(self, query: Query) -> Dataset:
        lines, layout = self.lines(query), LAYOUT.read(query)
        if not lines and layout in ("rows", "list"):
            raise InputError("layout", "These are not lines of numbers. Choose another direction.")
        if not lines or (not layout and self._names_its_columns(query)):
            return super()._opened(query)
        chosen = layout or self._direction(lines)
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

    def _direction(self, lines: SampleLines) -> str:
        return sample_direction(lines, self.count)

    def _turned(self, lines: SampleLines, layout: str, query: Query) -> Dataset:
        return table_of(*lines.turned(layout), query.get(DECIMAL, [""]))

    def lines(self, query: Query) -> SampleLines | None:
        """The data as samples along the rows, if they could be that."""
        return read_sample_lines(self._as_text(query))

    def _as_text(self, query: Query) -> str:
        """What was typed, or the cells of a stored table that is small enough to have been."""
        if not self.text(query):
            return pairs_as_table(self.data(query))
        table = TableField().peek({"table": [self.text(query)]})
        if table is None or not is_small(table, MAX_GROUPS):
            return ""
        return "\n".join(map("\t".join, reshaping.cells_in(table)))

    def _names_its_columns(self, query: Query) -> bool:
        """Whether the link says how to read the table as it stands, or which of its columns."""
        if any(any(query.get(key, ())) for key in DATA_KEYS[1:] if key != DECIMAL):
            return True
        keys = "columns", "column", "group", "count"
        asked = {name for key in keys for name in ColumnMenu.named(query, key)}
        with suppress(InputError):
            names = prepared(super()._opened(query), query).names() if asked else []
            return bool(asked) and asked <= set(names)
        return False


@dataclass(frozen=True)
class GroupsField(ChoicesField):
    """Which of a column's groups to compare. The test checks them against its rows."""

    takes = "any values of the column that splits the rows (repeat the key for each)"

    def parse(self, text: str) -> str:
        return text


def table_fields(data: DataInput, query: Query, find: LayoutFinder, groups: bool) -> list[Field]:
    """The table and its menus, with what `find` picks. With `groups`, then ticks for those."""
    picks: dict[str, list[str]] = {}
    labels: Sequence[str] = ()
    with suppress(InputError):
        table = data.table.peek(query)
        if table and table.rows * len(table.columns) <= _MOST_CELLS:
            if any(query.get("where", ())):
                table = data.table.read(query) or table
            layout = answer_of(find(table, data.asked(table, query)))
            picks = layout.picks
            labels = answer_of(table.labels(layout.group)).labels if groups and layout.group else ()
    asked = [label for label in query.get("groups", ()) if label in labels]
    is_open = 2 < len(labels) <= MAX_GROUPS
    offered = [*asked, *labels[:MAX_GROUPS]] if is_open or "groups" in query else []
    choices = {label: label for label in offered}
    hint = "With none ticked, all are compared."
    ticks = GroupsField("groups", "Groups", choices, optional=True, hint=hint)
    return [*data.fields(query, picks), *[shown_if(is_open, ticks, query)] * groups]


def shown_if(has_use: object, field: Field, query: Query) -> Field:
    """A field that few tables need is out of sight until one does, or the URL gives its key."""
    if not (has_use or ColumnMenu.named(query, field.name)):
        # A copy that draws nothing, so that the reference can still say what the key takes.
        vars(field := copy(field)).update(widget="table", part="")
    return field


def hypothesis_of(inputs: Inputs, null: Fraction | None) -> Hypothesis:
    return Hypothesis(null or 0, inputs.get("alternative", "two-sided"), float(inputs["level"]))
