"""Where a table holds the samples of a test: a column to each, or values beside their groups."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from mathcore.columns.roles import MOST_CHOICES, Preview, ask_if_several, unused
from mathcore.columns.sketch import FIGURE_NAMES, GROUP_NAMES, MAX_GROUPS, Sketch
from mathcore.columns.wording import named
from mathcore.errors import Choice, InputError, quoted
from mathcore.identifiers import names_a_label
from mathcore.worked import Notice, Working

NO_GROUP, ROW_ORDER = "(no groups)", "(row order)"
_CODE_NAMES = GROUP_NAMES | {
    *(
        "sex",
        "gender",
        "class",
        "type",
        "category",
        "method",
        "dose",
        "level",
        "sample",
        "code",
        "g",
    ),
    *("time", "phase", "period", "session", "visit", "diet", "drug", "machine", "brand", "site"),
}
_BLOCK_NAMES = ("block", "rep", "replicate", "replication", "trial", "run", "pair")
_ROW_NAMES = (*_BLOCK_NAMES, "day", "week", "month", "year", "time", "period", "round")
_SUMMARY_NAMES = ("total", "sum", "mean", "average", "avg", "difference", "diff", "change")
_BEFORE, _AFTER = ("before", "pre", "pretest", "baseline"), ("after", "post", "posttest")
_LEVEL_NAMES = ("none", "low", "small", "light", "short", "cold", "slow", "old", "young", "left")


class Layout(NamedTuple):
    """Each of `columns` is a sample; or `group` splits the one column, and `subject` pairs it."""

    columns: Sequence[str] = ()
    group: str = ""
    subject: str = ""
    is_summary: bool = False  # or `columns` hold the size, mean and standard deviation of each row

    @property
    def label(self) -> str:
        split = f" by {quoted(self.group)}" if self.group else ""
        return named(self.columns) + split


def find_layout(
    table: Sequence[Sketch],
    count: int | None,
    paired: bool = False,
    given: Layout | None = None,
    preview: Preview = lambda names: (),
) -> Working[Layout]:
    """The layout of `count` samples, or of two or more for None. It asks if there are several.

    >>> from mathcore.columns.sketch import sketches
    >>> from mathcore.worked import answer_of
    >>> answer_of(find_layout(sketches({"group": [1, 1, 2, 2], "kg": [7, 5, 8, 9]}), 2))
    Layout(columns=['kg'], group='group', subject='', is_summary=False)
    """
    given = given or Layout()
    figures = _summary_columns(table)
    if figures and not paired and set(given.columns) in (set(), set(figures)):
        yield Notice(f"Each row sums up a sample, with its figures in {named(figures)}.")
        texts = (each.name for each in table if not each.is_number or each.is_named(GROUP_NAMES))
        group = "" if given.group == NO_GROUP else given.group or next(texts, "")
        return Layout(figures, group, is_summary=True)
    given = given._replace(columns=[name for name in given.columns if name != given.group])
    ways = list(islice(_Search(table, count, paired, given).ways(), MOST_CHOICES))
    if not ways:
        raise _shortage(count, given)
    choices = [Choice(way.label, _changes(way)) for way in ways]
    involved = [name for way in ways for name in (way.group, *way.columns) if name]
    keys = "columns" if count == 1 else "columns, and group if one column holds all the values"
    ask_if_several("columns", f"Which should be tested? Set {keys}.", choices, preview, involved)
    way = ways[0]
    if way.subject and not given.subject:
        yield Notice(f"Rows are paired by {quoted(way.subject)}.")
    used = {*way.columns, way.group, way.subject}
    if not given.columns and (rest := [each.heading for each in table if each.name not in used]):
        yield Notice(f"This tests {way.label}. {unused(rest)}")
    return way


def _summary_columns(table: Sequence[Sketch]) -> list[str]:
    """The columns of size, mean and standard deviation, if each row sums up a sample."""
    found = [[c.name for c in table if c.is_number and c.is_named(names)] for names in FIGURE_NAMES]
    return [names[0] for names in found] if all(len(names) == 1 for names in found) else []


def _changes(way: Layout) -> dict[str, str | Sequence[str]]:
    return {"columns": way.columns} | ({"group": way.group} if way.group else {})


def _shortage(count: int | None, given: Layout) -> InputError:
    if count == 1 or given.group not in ("", NO_GROUP):
        need = "one column of numbers"
    else:
        amount = "two" if count else f"from 2 to {MAX_GROUPS}"
        need = f"{amount} columns of numbers, or one and a column of groups"
    if given.columns:
        return InputError("columns", f"This test needs {need}. Change the ticks.")
    mend = "Give each sample a column, or a line such as A: 12, 15, 11"
    return InputError("columns", f"This test needs {need}. {mend}.")


class _Search:
    def __init__(
        self, table: Sequence[Sketch], count: int | None, paired: bool, given: Layout
    ) -> None:
        self.table, self.count, self.paired, self.given = table, count, paired, given
        self.by_name = {each.name: each for each in table}
        self.numbers = [each for each in table if each.is_number]
        # A sample called Low may well hold 1, 2, 3.
        self.measured = [
            each
            for each in self.numbers
            if each.is_named(_LEVEL_NAMES) or not each.heading.identifier
        ]

    def ways(self) -> Iterator[Layout]:
        given = self.given
        if given.group not in ("", NO_GROUP):
            yield from self._long([self.by_name[given.group]])
        elif len(given.columns) > 1 or (given.columns and self.count == 1):
            if len(given.columns) == (self.count or min(len(given.columns), MAX_GROUPS)):
                yield Layout(given.columns)
        elif self.count == 1:
            yield from (Layout([each.name]) for each in self._values(1))
        elif given.columns:
            yield from self._long(self._groups())
        else:
            wide = list(islice(self._wide(), MOST_CHOICES))
            long = list(islice(self._long(self._groups()), MOST_CHOICES))
            if long and len(self._values(1)) < 2:  # codes and identifiers are not needed after all
                wide = []
            if self.paired and wide:  # a column such as sex does not pair anything
                long = [way for way in long if way.subject]
                wide = [] if long else wide
            yield from (*long[: MOST_CHOICES - min(len(wide), 2)], *wide)

    def _values(self, least: int, without: Sequence[str] = ()) -> list[Sketch]:
        """The columns of measurements. Less likely ones are added only to make up `least`."""
        numbers = [each for each in self.numbers if each.name not in without]
        measured = [each for each in self.measured if each.name not in without]
        plain = [each for each in measured if not self._is_label(each)]
        raw = [each for each in plain if not each.is_named(_SUMMARY_NAMES)]
        if least > 1 and len(raw) >= least:
            return raw
        unnamed = [each for each in numbers if each in measured or not _is_key(each)]
        enough = (each for each in (plain, measured, unnamed) if len(each) >= least)
        return next(enough, numbers if len(self.table) == 1 else [])

    def _is_label(self, column: Sketch) -> bool:
        if len(self.measured) < 2:
            return False
        if column.is_named(_ROW_NAMES) and column.counts_up:
            return True
        if self.paired and names_a_label(column.name) and column.is_whole and column.all_differ:
            return column is self.table[0]
        return self._code_evidence(column) > 1 or self._is_subject(column)

    def _is_subject(self, column: Sketch) -> bool:
        is_named = names_a_label(column.name) or column.is_named(_BLOCK_NAMES)
        return is_named and (not column.is_number or column.is_patterned)

    def _code_evidence(self, column: Sketch) -> int:
        """How many signs there are that numbers only stand for groups. Two settle it."""
        is_named = column.is_named(_CODE_NAMES)
        if len(self.measured) > MAX_GROUPS and not is_named:
            return 0
        if not (column.is_whole and column.repeats and len(column.levels) > 1):
            return 0
        # Beside “control”, “treatment” is a sample.
        is_named &= not any(each.is_named(("control", "placebo")) for each in self.measured)
        siblings = [each for each in self.measured if each.name[:-1] == column.name[:-1]]
        if len(siblings) > 1 and len(column.name) > 1 and not column.name.startswith("column"):
            return 0  # Group 1 beside Group 2 is a sample
        levels = column.levels
        is_coded = levels[0] in (0, 1) and levels[-1] - levels[0] == len(levels) - 1
        if not (is_coded or column.is_patterned or (is_named and len(levels) <= 5)):
            return 0
        stands_out = any(_unlike(column, other) for other in self.measured if other is not column)
        is_plain = is_named and is_coded and column.is_named(GROUP_NAMES)
        return is_plain + is_named + column.is_patterned + stands_out

    def _groups(self) -> list[Sketch]:
        """The columns that could split the values, keeping only the likeliest."""
        if self.given.group == NO_GROUP:
            return []
        found = [
            each
            for each in self.table
            if each.name not in (*self.given.columns, self.given.subject)
            and not each.heading.identifier
            and (self._code_evidence(each) if each.is_number else each.repeats)
            and len(each.levels) > 1
        ]
        found = [each for each in found if not self._is_subject(each)] or found
        found = [each for each in found if each.is_named(GROUP_NAMES)] * (not self.paired) or found
        return [each for each in found if len(each.levels) == self.count] or found

    def _wide(self) -> Iterator[Layout]:
        values = self._values(2)
        if not self.count:
            if 2 <= len(values) <= MAX_GROUPS:
                yield Layout([each.name for each in values])
            return
        timed = [[c for c in values if c.heading.is_called(names)] for names in (_BEFORE, _AFTER)]
        if all(len(each) == 1 for each in timed) and timed[0] != timed[1]:
            values = [each for each in values if [each] in timed]
        yield from (Layout(pair) for pair in map(list, combinations([c.name for c in values], 2)))

    def _long(self, groups: Sequence[Sketch]) -> Iterator[Layout]:
        if len(self.given.columns) > 1:
            return
        for group in groups:
            subject = self._subject(group) if self.paired else ""
            values = self.given.columns or [c.name for c in self._values(1, [group.name, subject])]
            yield from (Layout([name], group.name, subject) for name in values)

    def _subject(self, group: Sketch) -> str:
        """A column that has each of its values once in each group."""
        if self.given.subject:
            return "" if self.given.subject == ROW_ORDER else self.given.subject
        others = [c for c in self.table if c is not group and c.name not in self.given.columns]
        found = [each for each in others if self._is_subject(each)]  # even if a row is there twice
        found += [each for each in others[:MAX_GROUPS] if _pairs_up(each, group)]
        found.sort(key=lambda each: (not _pairs_up(each, group), not names_a_label(each.name)))
        leaves_values = (
            c for c in found if self.given.columns or self._values(1, [group.name, c.name])
        )
        return next((each.name for each in leaves_values if not each.all_differ), "")


def _is_key(column: Sketch) -> bool:
    return names_a_label(column.name) or column.is_named(("", "no", "nr", "number", "index"))


def _unlike(codes: Sketch, other: Sketch) -> bool:
    if not len(other.levels):
        return False
    finer = not other.is_whole or len(other.levels) >= 3 * len(codes.levels)
    return bool(finer or other.levels[0] > 2 * codes.levels[-1])


def _pairs_up(subject: Sketch, group: Sketch) -> bool:
    known = ~np.isnan(subject.cells + group.cells)
    people = np.unique(subject.cells[known], return_inverse=True)[1]
    times = np.unique(group.cells[known], return_inverse=True)[1]
    if not len(people) or 3 * (people.max() + 1) > 2 * len(people):
        return False
    return len(np.unique(people * (times.max() + 1) + times)) == len(people)
