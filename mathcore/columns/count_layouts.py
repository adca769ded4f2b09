"""Where a table holds counts: a row to each case, categories beside their counts, or a grid."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

from mathcore.columns.profiles import ColumnProfile, Profiles, cells_of, each_once
from mathcore.columns.roles import MOST_CHOICES, Picks, Preview, ask_if_several, unused_notice
from mathcore.columns.rows import RowReader, Rows
from mathcore.errors import InputError, quoted
from mathcore.reading.structure import count_columns, heading_words
from mathcore.reading.structure.count_columns import names_rows, spare_columns, trials_column
from mathcore.reading.structure.heading_words import GROUP_NAMES, OUTCOME_NAMES, success_of
from mathcore.reading.structure.identifiers import names_a_label
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

MAX_CELLS = 2500
NO_COUNT = "(each row is a case)"
_EXPECTED_NAMES = ("expected", "exp", "e", "probability", "ratio", "expected count", "claimed")
_COUNT_NAMES = ("count", "counts", "n", "freq", "frequency", "f", "observed", "obs", "o", "cases")


@dataclass(frozen=True)
class CountLayout:
    """Cases fall in the categories of `column`, and of `group`. A row stands for `count` of them.

    Or `columns` are a grid of counts, whose rows `group` names.
    """

    column: str = ""
    group: str = ""
    count: str = ""
    columns: Sequence[str] = ()
    are_samples: bool = False  # whether `columns` hold instead the outcomes of a sample each
    expected: Sequence[str] = ()  # the column of expected counts or shares beside `count`, if any
    rates: Mapping[str, bool] = field(default_factory=dict)  # each with whether it is in percent

    @property
    def picks(self) -> Picks:
        single = {"column": self.column, "group": self.group, "count": self.count}
        picks = {key: [name] * bool(name) for key, name in single.items()}
        return picks | {"columns": [*self.columns]}

    @property
    def names(self) -> list[str]:
        return [name for name in (self.group, self.column, self.count, *self.columns) if name]

    @property
    def label(self) -> str:
        if self.are_samples:
            return f"{named(self.columns)}, as separate samples"
        split = f" by {quoted(self.group)}" if self.group else ""
        if self.columns:
            is_named = not self.group.startswith("column")
            return f"the counts in {named(self.columns)}{split * is_named}"
        if not self.column:
            return f"the counts in {quoted(self.count)}"
        counted = f", counted in {quoted(self.count)}" if self.count else ""
        return f"{quoted(self.column)}{split}{counted}"

    def rows(self, read: RowReader, others: Sequence[str] = ()) -> Calculation[Rows]:
        """The complete rows, with these `others` too, which need not be counts."""
        counts = [name for name in (self.count, *self.columns) if name not in ("", *others)]
        if rate := next((name for name in self.rates if name in counts), ""):
            cause = f"There are percentages in {quoted(rate)}."
            raise InputError("columns", f"{cause} {count_columns.NOT_COUNTS}")
        return read([*counts, *others], [*filter(None, [self.group, self.column])], "column")


def find_count_layout(
    table: Profiles, grouped: bool, outcomes: bool, given: CountLayout, preview: Preview
) -> Calculation[CountLayout]:
    """The layout of one-way counts, or two-way if `grouped`. It asks if there are several.

    With `outcomes` the categories are successes and failures, so it matters which is which.
    """
    search = _Search(table, grouped, outcomes, given)
    ways = list(islice(filter(search.is_testable, search.ways()), MOST_CHOICES))
    if not ways:
        need = "two columns of categories" if grouped else "a column of categories"
        mend = "Choose from the menus, or give counts beside their labels"
        raise InputError("column", f"This test needs {need}, or counts. {mend}.")
    settled = (replace(way, count=way.count or NO_COUNT * bool(way.column)).picks for way in ways)
    labels = (way.label[0].upper() + way.label[1:] for way in ways)
    question = f"What should be counted? Set column{' and group' * grouped}."
    involved = [name for way in ways for name in way.names]
    ask_if_several("column", question, zip(labels, settled, strict=True), preview, involved)
    way = ways[0]
    others = [each for each in table if each.name not in way.names]
    rest = [each.heading for each in others if not each.is_named(_EXPECTED_NAMES)]
    if set(way.names) - set(given.names) and (rest or way.count):
        yield Notice(f"This tests {way.label}. {unused_notice(rest)}".strip())
    expected = [c.name for c in others if way.count and _holds_expected(c)][:1]
    rates = [each for each in table if each.is_share]
    in_percent = {c.name: c.unit == "%" or heading_words.names_percentages(c.name) for c in rates}
    return replace(way, expected=expected, rates=in_percent)


class _Search:
    def __init__(self, table: Profiles, grouped: bool, outcomes: bool, given: CountLayout) -> None:
        self.grouped, self.outcomes, self.given = grouped, outcomes, given
        self.by_name = {each.name: each for each in table}
        self.free = [c for c in table if c.name not in given.names and not _holds_expected(c)]

    def ways(self) -> Iterator[CountLayout]:
        given = self.given
        if given.columns and (samples := self._samples(given.columns)):
            yield from samples
        elif given.columns:
            labels = (each.name for each in self.free if not each.is_number and each.all_differ)
            yield CountLayout(group=given.group or next(labels, ""), columns=given.columns)
        elif given.count:
            yield from self._categories("" if given.count == NO_COUNT else given.count)
        elif counts := [c.name for c in self.free if c.is_named(_COUNT_NAMES) and c.holds_counts]:
            yield from self._grid() or (way for name in counts for way in self._categories(name))
        elif given.column and (given.group or not self.grouped):
            yield from self._unnamed_counts() or self._categories("")
        else:
            yield from self._grid() or self._unnamed_counts() or self._cases()
            if not given.names:
                yield from self._samples([c.name for c in self.free if not c.is_identifier])

    def is_testable(self, way: CountLayout) -> bool:
        """Cases are not worth counting by a column in which all differ, or all are alike."""
        unasked = {way.column, way.group} - {"", *self.given.names} if way.column else ()
        for column in map(self.by_name.__getitem__, unasked):
            is_outcome = self.outcomes and column.name == way.column
            if is_outcome and success_of(column.labels):
                continue
            if (column.all_differ and not way.count) or (len(column.levels) < 2 and not is_outcome):
                return False
        return True

    def _samples(self, names: Sequence[str]) -> list[CountLayout]:
        """Two columns of yes and no, which could be a sample each."""
        columns = [self.by_name[name] for name in names]
        if not (self.outcomes and self.grouped and len(columns) == 2):
            return []
        is_grouping = any(each.is_named((*GROUP_NAMES, *OUTCOME_NAMES)) for each in columns)
        if len(columns[0].cells) < 3 or (is_grouping and not self.given.columns):
            return []
        is_outcomes = success_of([label for each in columns for label in each.labels])
        return [CountLayout(columns=names, are_samples=True)] if is_outcomes else []

    def _grid(self) -> list[CountLayout]:
        """Several columns of counts, with one row or one labelled row to each group."""
        numbers = [each for each in self.free if each.is_number]
        texts = [each for each in self.free if not each.is_number]
        if self.given.column or len(numbers) < 2 or texts[1:] or len(numbers[0].cells) > MAX_CELLS:
            return []
        labels = self.by_name.get(self.given.group) or next(iter(texts), None)
        is_named = False if labels else names_rows(cells_of(numbers))
        if is_named or (not labels and numbers[0].is_identifier and len(numbers) > 2):
            return self._grids(numbers[0], numbers[1:])
        may_be_named = is_named is None and not numbers[0].name.startswith("column")
        ways = self._grids(numbers[0], numbers[1:]) if may_be_named else []
        return ways + self._grids(labels, numbers)

    def _grids(self, labels: ColumnProfile | None, numbers: Profiles) -> list[CountLayout]:
        numbers = [each for each in numbers if not each.is_identifier]
        if len(numbers) < 2:
            return []
        spare = spare_columns(cells_of(numbers), [c.name for c in numbers if c.is_share])
        numbers = [each for each in numbers if each.name not in spare.sure]
        names, rows = [each.name for each in numbers], len(numbers[0].cells)
        says_counts = bool(trials_column(cells_of(numbers)) or success_of(names))
        may_be_added = self.outcomes and rows > 1 and (labels or says_counts)
        is_shaped = (rows > 1) == self.grouped or may_be_added
        if not is_shaped or not all(each.holds_counts or each.is_share for each in numbers):
            return []
        are_codes = sum(each.repeats for each in numbers) > 1 and rows > 4 and not says_counts
        are_cases = not labels or _is_case(labels) or (labels.is_number and labels.is_identifier)
        if (labels and not labels.all_differ) or (are_codes and are_cases):
            return []
        ways = [[name for name in names if name != spare.doubtful], *[names] * bool(spare.doubtful)]
        return [CountLayout(group=labels.name if labels else "", columns=each) for each in ways]

    def _unnamed_counts(self) -> list[CountLayout]:
        """Where no two rows have the same categories, the numbers beside them are their counts."""
        numbers = [each for each in self.free if not each.is_identifier and each.holds_counts]
        numbers = [each for each in numbers if not each.is_share] or numbers
        ways = [way for each in numbers for way in self._categories(each.name) if way.column]
        found = [way for way in ways if self._each_once(way)]
        if self.outcomes:
            found = [way for way in found if len(self.by_name[way.column].levels) == 2]
        return [way for way in found if not self.by_name[way.column].is_number] or [
            way for way in found if self.given.column or self.by_name[way.column].counts_up
        ]

    def _each_once(self, way: CountLayout) -> bool:
        column = self.by_name[way.column]
        if len(column.cells) > MAX_CELLS or (_is_case(column) and self.by_name[way.count].repeats):
            return False
        return each_once(self.by_name[name] for name in (way.column, way.group) if name)

    def _cases(self) -> Iterator[CountLayout]:
        if len(self.by_name) == 1 and not (self.grouped or self.outcomes):
            (only,) = self.free or self.by_name.values()
            if only.holds_counts:
                # A die's faces recur, and counts of them seldom do.
                recurrence = len(only.present) / len(only.levels)
                yield from [CountLayout(count=only.name)] * (recurrence < 4)
                yield from [CountLayout(only.name)] * (recurrence > 1.5)
                return
        yield from self._categories("")

    def _categories(self, count: str) -> Iterator[CountLayout]:
        given = self.given
        free = [each for each in self.free if each.name != count]
        found = [c for c in free if c.repeats and not c.is_identifier and _is_discrete(c)]
        if count:
            found += [each for each in free if not each.is_number and each not in found]
        if len(found) < 1 + self.grouped - bool(given.column) - bool(given.group):
            found = [each for each in free if _is_discrete(each) and (count or not each.is_number)]
        columns = [given.column] if given.column else self._likeliest_outcomes(found)
        if not self.grouped:
            yield from (CountLayout(name, count=count) for name in columns)
            if count and not columns and not self.outcomes:
                yield CountLayout(count=count)
        elif not (self.outcomes or given.column or given.group):
            yield from (CountLayout(b, a, count) for a, b in combinations(columns, 2))
        else:
            for column in columns:
                others = [each for each in found if each.name != column]
                groups = [given.group] if given.group else self._likeliest_groups(others)
                yield from (CountLayout(column, group, count) for group in groups)

    def _likeliest_outcomes(self, found: Profiles) -> list[str]:
        if self.outcomes:
            found = [c for c in found if not c.is_named(GROUP_NAMES)] or found
            found = (
                [each for each in found if each.is_named(OUTCOME_NAMES)]
                or [each for each in found if success_of(each.labels)]
                or [each for each in found if len(each.levels) <= 2]
                or found
            )
        return [each.name for each in found]

    def _likeliest_groups(self, found: Profiles) -> list[str]:
        if self.outcomes:
            found = [each for each in found if each.is_named(GROUP_NAMES)] or found
            found = [each for each in found if len(each.levels) == 2] or found
        return [each.name for each in found]


def _holds_expected(column: ColumnProfile) -> bool:
    return column.is_number and column.is_named(_EXPECTED_NAMES)


def _is_case(labels: ColumnProfile) -> bool:
    """Whether these labels name cases, such as people, and not categories."""
    is_long = labels.is_identifier and len(labels.cells) > 12
    return is_long or names_a_label(labels.name) or labels.heading.is_called(["name"])


def _is_discrete(column: ColumnProfile) -> bool:
    return column.is_whole or not column.is_number
