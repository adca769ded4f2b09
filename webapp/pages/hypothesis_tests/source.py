"""The table of a test, turned so that samples written along its rows run down its columns."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from mathcore.columns.by_row import LAYOUTS, Lines, direction, read_lines
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.errors import AmbiguityError, InputError
from webapp.connected.dataset import LiveDataset
from webapp.fields import ChoiceField, ChoicesField, Field, Query
from webapp.stored.conversion import DECIMAL
from webapp.stored.data_input import ColumnMenu, Unused
from webapp.stored.dataset import Dataset
from webapp.stored.field import DATA_KEYS, TableField, from_text

MOST_CELLS_FOR_FORM = 2_000_000  # of a larger table, the form does not work out what is picked
LAYOUT = ChoiceField("layout", "Samples run", {"": "As the data show"} | LAYOUTS, optional=True)
_NOTICES = {
    "rows": ["The data run along the rows, so each line is read as a column."],
    "list": ["All the numbers are read as one sample."],
    "columns": [],
}
_READ_AS = {"read_delimiter": ["tab"], "read_header": ["yes"], "read_skip": ["0"]}


@dataclass(frozen=True)
class TestTable(TableField):
    """Every test has this one field, so that the data stay when the test is changed."""

    __test__ = False  # not a test case, whatever its name suggests to pytest

    _: KW_ONLY
    of_samples: bool = field(default=False, compare=False)  # and not of counts
    count: int | None = field(default=None, compare=False)  # of samples or of factors; None for any

    def layout_field(self, query: Query) -> Field:
        """The menu of directions, if the data could be samples along the rows."""
        try:
            shown = LAYOUT.text(query) or self._lines(query)
        except InputError:
            shown = None
        return LAYOUT if shown else Unused(LAYOUT.name, LAYOUT.label, LAYOUT.keys)

    def _opened(self, query: Query) -> Dataset:
        lines = self._lines(query)
        if self.of_samples:
            return self._samples(lines, query)
        # One line of categories over one of their counts, as textbooks print them.
        is_pair = lines and len(lines.labels) == 2 < lines.width and not lines.headings
        if lines and is_pair and self.count == 1 and not self._names_its_columns(query):
            return self._turned(lines, "rows", query)
        return super()._opened(query)

    def _samples(self, lines: Lines | None, query: Query) -> Dataset:
        layout = LAYOUT.read(query)
        if not lines and layout in ("rows", "list"):
            raise InputError("layout", "These are not lines of numbers. Choose another direction.")
        if not lines or (not layout and self._names_its_columns(query)):
            return super()._opened(query)
        chosen = layout or direction(lines, self.count)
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
            "Some lines are short, and spaces do not show which cells are empty. Write NA in "
            "each, or if the last columns are the short ones, set layout to columns."
        )
        texts = {"The last columns are the short ones": "columns"}
        raise AmbiguityError.respelling("layout", question, texts)

    def _turned(self, lines: Lines, layout: str, query: Query) -> Dataset:
        text = io.StringIO()
        csv.writer(text, "excel-tab").writerows(cells := lines.table(layout))
        options = {**_READ_AS, DECIMAL: query.get(DECIMAL, [""])}
        if len(cells[0]) == 1:
            options["read_delimiter"] = ["none"]
        turned = from_text({"data": [text.getvalue()], **options})
        notices = [*_NOTICES[layout], *turned.reading.notices]
        if lines.headings and layout == "rows" and len(cells[0]) == len(lines.cells):
            notices.append("Left out: the first line, which holds no values.")
        return replace(turned, reading=replace(turned.reading, notices=notices))

    def _lines(self, query: Query) -> Lines | None:
        if not self.text(query):
            return read_lines(self.data(query))
        table = TableField().peek({"table": [self.text(query)]})
        if table is None or isinstance(table, LiveDataset) or table.rows > MAX_GROUPS:
            return None
        names, *rows = table.texts(table.names(), table.rows)
        names = ["" if re.fullmatch(r"column\d+", name) else name for name in names]
        return read_lines("\n".join("\t".join(row) for row in (names, *rows)))

    def _names_its_columns(self, query: Query) -> bool:
        """Whether the link says how to read the table as it stands, or which of its columns."""
        if any(any(query.get(key, ())) for key in DATA_KEYS[1:] if key != DECIMAL):
            return True
        named = [
            name
            for key in ("columns", "column", "group", "count")
            for name in ColumnMenu.named(query, key)
        ]
        try:
            return bool(named) and set(named) <= set(super()._opened(query).names())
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
        return Unused("groups", "Groups", ["groups"])
    choices = {label: label for label in [*asked, *labels[:MAX_GROUPS]]}
    hint = "With none ticked, all are compared."
    return GroupsField("groups", "Groups", choices, optional=True, hint=hint)


def for_form(source: TableField, query: Query) -> Dataset | None:
    """The rows to show picks for, unless they cannot be read or are too many to look through."""
    table = source.peek(query)
    if not table or table.rows * len(table.columns) > MOST_CELLS_FOR_FORM:
        return None
    return source.read(query) if any(query.get("where", ())) else table
