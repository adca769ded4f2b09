"""Where a table holds the samples of a test: a column to each, or values beside their groups."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from mathcore.columns import ColumnHeading, profiles
from mathcore.columns.profiles import MAX_GROUPS, ColumnProfile, Profiles, cells_of, each_once
from mathcore.columns.roles import MOST_CHOICES, Picks, Preview, ask_if_several, unused_notice
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.structure import heading_words
from mathcore.reading.structure.count_columns import names_rows
from mathcore.reading.structure.derived_columns import derived_columns
from mathcore.reading.structure.heading_words import AFTER, BEFORE, CODE_NAMES, GROUP_NAMES
from mathcore.reading.structure.identifiers import names_a_label
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

NO_GROUP, ROW_ORDER = "(no groups)", "(row order)"
NO_FREQUENCIES = "(each row is one value)"
_BLOCK_NAMES = ("block", "rep", "replicate", "replication", "trial", "run", "pair")
_ROW_NAMES = (*_BLOCK_NAMES, "day", "week", "month", "year", "time", "period", "round")
# Average may be a sample beside Poor and Good, so its values must show what it is.
_SUMMARY_NAMES = ("total", "sum", "mean", "avg", "sd", "difference", "diff", "change", "rank")
_LEVEL_NAMES = ("none", "low", "small", "light", "short", "cold", "slow", "old", "young", "left")
_FREQUENCY = re.compile(r"f|freq|frequenc(?:y|ies)(?: f)?|tally|häufigkeit|effectifs?|frecuencia")
_COUNT = re.compile(r"n|counts?|anzahl|how many|(?:number|no) of .*|students|pupils|people")
_VALUE_NAMES = ("score", "mark", "marks", "rating", "value", "goals", "stars", "size", "x")


class SampleLayout(NamedTuple):
    """Each of `columns` is a sample; or `group` splits the one column, and `subject` pairs it."""

    columns: Sequence[str] = ()
    group: str = ""
    subject: str = ""
    is_summary: bool = False  # or `columns` hold the size, mean and standard deviation of each row
    frequencies: Sequence[str] = ()  # how often each row occurs; several make a sample each
    owners: Sequence[str] = ()  # of two paired `columns`, if each has its own list of subjects

    @property
    def picks(self) -> Picks:
        picks = {"columns": self.columns, "group": [self.group], "subject": [self.subject]}
        picks["count"] = self.frequencies
        return {key: [*filter(None, names)] for key, names in picks.items()}

    @property
    def label(self) -> str:
        split = f" by {quoted(self.group)}" if self.group else ""
        often = f", with the frequencies in {named(self.frequencies)}" * bool(self.frequencies)
        return named(self.columns) + split + often


def find_sample_layout(
    table: Profiles, count: int | None, paired: bool, given: SampleLayout, preview: Preview
) -> Calculation[SampleLayout]:
    """The layout of `count` samples, or of two or more for None. It asks if there are several."""
    numbers = [each for each in table if each.is_number]
    found = [[c.name for c in numbers if c.is_named(names)] for names in profiles.SUMMARY_NAMES]
    figures = [names[0] for names in found] if all(len(names) == 1 for names in found) else []
    if figures and not paired and set(given.columns) in (set(), set(figures)):
        yield Notice(f"Each row sums up a sample, with its figures in {named(figures)}.")
        texts = (each.name for each in table if not each.is_number or each.is_named(GROUP_NAMES))
        group = "" if given.group == NO_GROUP else given.group or next(texts, "")
        return SampleLayout(figures, group, is_summary=True)
    given = given._replace(columns=[name for name in given.columns if name != given.group])
    ways, may_be_weighted = _ways(table, count, paired, given)
    if not ways:
        amount = "two" if count else f"from 2 to {MAX_GROUPS}"
        need = f"{amount} columns of numbers, or one and a column of groups"
        if count == 1 or given.group not in ("", NO_GROUP):
            need = "one column of numbers"
        mend = "Give each sample a column, or a line such as A: 12, 15, 11"
        mend = "Change the ticks" if given.columns else mend
        raise InputError("columns", f"This test needs {need}. {mend}.")
    once = [NO_FREQUENCIES] * may_be_weighted
    settled = (way.picks | {"subject": [], "count": [*way.frequencies] or once} for way in ways)
    choices = zip((way.label for way in ways), settled, strict=True)
    involved = [name for w in ways for name in (w.group, *w.columns, *w.frequencies) if name]
    keys = "columns" if count == 1 else "columns, and group if one column holds all the values"
    ask_if_several("columns", f"Which should be tested? Set {keys}.", choices, preview, involved)
    way = ways[0]
    if way.subject and not given.subject:
        yield Notice(f"Rows are paired by {quoted(way.subject)}.")
    if paired and not (way.group or way.frequencies or given.subject == ROW_ORDER):
        way = way._replace(owners=_owner_columns(table, way.columns))
    used = {*way.owners, *way.columns, *way.frequencies, way.group, way.subject}
    rest = [each.heading for each in table if each.name not in used and not given.columns]
    if rest or way.frequencies:
        yield Notice(f"This tests {way.label}. {unused_notice(rest)}".strip())
    return way


def _ways(
    table: Profiles, count: int | None, paired: bool, given: SampleLayout
) -> tuple[list[SampleLayout], bool]:
    """The layouts that suit, and whether the table could be one of frequencies."""

    def search(columns: Profiles, samples: int | None) -> list[SampleLayout]:
        return list(islice(_Search(columns, samples, paired, given).ways(), MOST_CHOICES))

    often, is_sure = frequency_columns(table)
    if given.frequencies:
        often, is_sure = [name for name in given.frequencies if name != NO_FREQUENCIES], True
    if not often or set(often) & {*given.columns, given.group, given.subject}:
        return search(table, count), False
    # Scores of 1, 2, 3 do not number the rows of a frequency table.
    rest = [c for c in table if c.name not in often]
    rest = [replace(c, heading=ColumnHeading(c.name)) if _may_be_values(c) else c for c in rest]
    if is_sure and not (given.frequencies or given.columns):  # such as fx follow the frequencies
        rest = rest[: [each.name for each in table].index(often[0])]
    if is_sure and not any(each.is_number for each in rest):
        question = (
            f"{quoted(often[0])} seems to count cases, and no numbers beside it say of what. For "
            "classes such as 10–19, give their midpoints. Or are the frequencies themselves to be "
            f"tested? If so, set columns to {often[0]}."
        )
        raise AmbiguityError.respelling("columns", question, {"Test the frequencies": often[0]})
    if len(often) == 1:
        weighted = search(rest, count)
    else:
        weighted = search(rest, 1) if not paired and count in (None, len(often)) else []
    ways = [way._replace(frequencies=often) for way in weighted]
    return (ways if is_sure else [*ways, *search(table, count)]), bool(ways)


def frequency_columns(table: Profiles) -> tuple[list[str], bool]:
    """The columns that may say how often each value occurs, and whether they surely do."""
    values = list(filter(_may_be_values, table))
    for place, column in enumerate(table[:5]):  # a table of frequencies is narrow
        key = heading_words.heading_key(column.name)
        if not ((is_sure := bool(_FREQUENCY.fullmatch(key))) or _COUNT.fullmatch(key)):
            continue
        # F is also the last of the samples A to F.
        if key == "f" and table[place - 1].is_named(["e", "m"]):
            continue
        beside = [c for c in table[:place] or table[1:2] if c in values or not c.is_number]
        has_values = is_sure or any(each.is_number for each in beside)
        if beside and has_values and column.holds_counts and each_once(beside, 1000):
            return [column.name], is_sure and place > 0
    first, *rest = table
    is_scale = first.is_named(_VALUE_NAMES) or (len(rest) == 1 and not first.is_identifier)
    fits = is_scale and first in values and first.rises and all(c.holds_counts for c in rest)
    return [each.name for each in rest if fits], False


def _owner_columns(table: Profiles, names: Sequence[str]) -> list[str]:
    """In `Name, Before, Name, After`, the two columns of names, if they list the same people."""
    order = [each.name for each in table]
    owners = [next(filter(_may_own, reversed(table[: order.index(n)])), None) for n in names]
    first, second = owners
    if not first or not second or first is second:
        return []
    one, two = (set(each.levels if each.is_number else each.labels) for each in (first, second))
    return [first.name, second.name] if 2 * len(one & two) >= min(len(one), len(two)) else []


def _may_own(column: ColumnProfile) -> bool:
    if column.is_identifier:
        return True
    if column.is_number:  # the second of two columns with one heading
        return column.name.endswith("_2") and column.is_whole and column.all_differ
    return column.heading.kind == "text" and not column.repeats


def _may_be_values(column: ColumnProfile) -> bool:
    counts_rows = _is_key(column) or column.is_named((*_ROW_NAMES, "sample", "hour", "minute"))
    return column.is_number and not counts_rows


class _Search:
    def __init__(
        self, table: Profiles, count: int | None, paired: bool, given: SampleLayout
    ) -> None:
        self.table, self.count, self.paired, self.given = table, count, paired, given
        self.by_name = {each.name: each for each in table}
        self.numbers = [each for each in table if each.is_number]
        # A sample called Low may well hold 1, 2, 3.
        self.measured = [c for c in self.numbers if c.is_named(_LEVEL_NAMES) or not c.is_identifier]

    def ways(self) -> Iterator[SampleLayout]:
        given = self.given
        if given.group not in ("", NO_GROUP):
            yield from self._long([self.by_name[given.group]])
        elif len(given.columns) > 1 or (given.columns and self.count == 1):
            if len(given.columns) == (self.count or min(len(given.columns), MAX_GROUPS)):
                yield SampleLayout(given.columns)
        elif self.count == 1:
            yield from (SampleLayout([each.name]) for each in self._values(1))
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

    def _values(self, least: int, without: Sequence[str] = ()) -> list[ColumnProfile]:
        """The columns of measurements. Less likely ones are added only to make up `least`."""
        numbers = [each for each in self.numbers if each.name not in without]
        measured = [each for each in self.measured if each.name not in without]
        plain = [each for each in measured if not self._is_label(each)]
        if least > 1 and len(raw := self._raw(plain)) >= least:
            return raw
        unnamed = [each for each in numbers if each in measured or not _is_key(each)]
        enough = (each for each in (plain, measured, unnamed) if len(each) >= least)
        return next(enough, numbers if len(self.table) == 1 else [])

    def _raw(self, columns: Profiles) -> list[ColumnProfile]:
        """Without those that are worked out from the others, or that name the rows."""
        if len(columns) > MAX_GROUPS:
            return list(columns)
        derived = derived_columns(cells_of(columns))
        raw = [
            each
            for each in columns
            if (each.name not in derived or each.heading.is_called((*BEFORE, *AFTER)))
            and not each.is_named(_SUMMARY_NAMES)
        ]
        leads = bool(raw) and raw[0] is self.table[0] and raw[0].rises
        return raw[1:] if leads and names_rows(cells_of(raw)) else raw

    def _is_label(self, column: ColumnProfile) -> bool:
        if len(self.measured) < 2:
            return False
        twin = self.by_name.get(column.name.removesuffix("_2"), column)  # a heading used twice
        if twin is not column and twin.is_identifier:
            return True
        if column.is_named(_ROW_NAMES) and column.counts_up:
            return True
        if self.paired and names_a_label(column.name) and column.is_whole and column.all_differ:
            return column is self.table[0]
        return self._code_evidence(column) > 1 or self._is_subject(column)

    def _is_subject(self, column: ColumnProfile) -> bool:
        is_named = names_a_label(column.name) or column.is_named(_BLOCK_NAMES)
        return is_named and (not column.is_number or column.is_patterned)

    def _code_evidence(self, column: ColumnProfile) -> int:
        """How many signs there are that numbers only stand for groups. Two settle it."""
        is_named = column.is_named(CODE_NAMES)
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

    def _groups(self) -> list[ColumnProfile]:
        """The columns that could split the values, keeping only the likeliest."""
        if self.given.group == NO_GROUP:
            return []
        found = [
            each
            for each in self.table
            if each.name not in (*self.given.columns, self.given.subject)
            and not each.is_identifier
            and (self._code_evidence(each) if each.is_number else each.repeats)
            and len(each.levels) > 1
        ]
        found = [each for each in found if not self._is_subject(each)] or found
        found = [each for each in found if each.is_named(GROUP_NAMES)] * (not self.paired) or found
        return [each for each in found if len(each.levels) == self.count] or found

    def _wide(self) -> Iterator[SampleLayout]:
        values = self._values(2)
        if not self.count:
            if 2 <= len(values) <= MAX_GROUPS:
                yield SampleLayout([each.name for each in values])
            return
        timed = [[c for c in values if c.heading.is_called(names)] for names in (BEFORE, AFTER)]
        if all(len(each) == 1 for each in timed) and timed[0] != timed[1]:
            values = [each for each in values if [each] in timed]
        yield from (SampleLayout([a.name, b.name]) for a, b in combinations(values, 2))

    def _long(self, groups: Profiles) -> Iterator[SampleLayout]:
        if len(self.given.columns) > 1:
            return
        for group in groups:
            subject = self._subject(group) if self.paired else ""
            values = self.given.columns or [c.name for c in self._values(1, [group.name, subject])]
            yield from (SampleLayout([name], group.name, subject) for name in values)

    def _subject(self, group: ColumnProfile) -> str:
        """A column that has each of its values once in each group."""
        if self.given.subject:
            return "" if self.given.subject == ROW_ORDER else self.given.subject
        others = [c for c in self.table if c is not group and c.name not in self.given.columns]
        found = [each for each in others if self._is_subject(each)]  # even if a row is there twice
        found += [each for each in others[:MAX_GROUPS] if _pairs_up(each, group)]
        found.sort(key=lambda each: (not _pairs_up(each, group), not names_a_label(each.name)))
        names = (each.name for each in found if not each.all_differ)
        with_values = (n for n in names if self.given.columns or self._values(1, [group.name, n]))
        return next(with_values, "")


def _is_key(column: ColumnProfile) -> bool:
    return names_a_label(column.name) or column.is_named(("", "no", "nr", "number", "index"))


def _unlike(codes: ColumnProfile, other: ColumnProfile) -> bool:
    if not len(other.levels):
        return False
    finer = not other.is_whole or len(other.levels) >= 3 * len(codes.levels)
    return bool(finer or other.levels[0] > 2 * codes.levels[-1])


def _pairs_up(subject: ColumnProfile, group: ColumnProfile) -> bool:
    known = ~np.isnan(subject.cells + group.cells)
    people = np.unique(subject.cells[known], return_inverse=True)[1]
    times = np.unique(group.cells[known], return_inverse=True)[1]
    if not len(people) or 3 * (people.max() + 1) > 2 * len(people):
        return False
    return len(np.unique(people * (times.max() + 1) + times)) == len(people)
