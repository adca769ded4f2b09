"""Which columns of a table are to be described, and which hold their groups and frequencies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mathcore.columns.profiles import MAX_GROUPS, ColumnProfile, Profiles
from mathcore.columns.roles import Picks, Preview, ask_if_several, unused_notice
from mathcore.columns.sample_layouts import NO_GROUP, frequency_columns
from mathcore.descriptive.classes import are_classes
from mathcore.descriptive.column_parts import SOURCES, Part, are_siblings, named_part
from mathcore.errors import InputError, quoted
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

ONCE = "(each row once)"
_ROW_NAMES = ("year", "month", "week", "day", "student", "pupil", "person", "trial", "sample")
_UNSURE = (Part.PERHAPS_FREQUENCY, Part.PERHAPS_WEIGHT)
_SHARES = (Part.WEIGHT, Part.PERHAPS_WEIGHT, Part.RELATIVE)


class Layout(NamedTuple):
    columns: Sequence[str] = ()
    group: str = ""
    frequency: str = ""
    shares: bool = False  # whether the frequencies are weights, which give no sample size

    @property
    def picks(self) -> Picks:
        group, count = ([*filter(None, [name])] for name in (self.group, self.frequency))
        return {"column": [*self.columns], "group": group, "count": count}

    @property
    def label(self) -> str:
        label = named(self.columns) + f" by {quoted(self.group)}" * bool(self.group)
        if self.shares:
            return f"{label}, weighted by {quoted(self.frequency)}"
        return label + f", each as often as {quoted(self.frequency)} says" * bool(self.frequency)


def find_layout(
    table: Profiles, parts: Mapping[str, Part], given: Layout, preview: Preview
) -> Calculation[Layout]:
    """What the reader left open is filled in. It asks if there are several ways to do so.

    `parts` are those of the columns, if they make a frequency table.
    """
    for field, name in ("group", given.group), ("count", given.frequency):
        if [name] == list(given.columns) or (name and given.group == given.frequency):
            cause = f"{quoted(name)} is chosen twice."
            raise InputError(field, f"{cause} Choose a different column for each part.")
    asked = [name for name in given.columns if name not in (given.group, given.frequency)]
    taken, whole = [*asked, given.group], table
    if not (asked or given.frequency or Part.FREQUENCY in parts.values()) and _numbers_rows(table):
        table, parts = table[1:], {}
    counts = [given.frequency] if given.frequency else _counts(table, parts, taken, len(asked))
    values = [name for name in parts if parts[name] is Part.VALUES and name not in taken]
    ways = [
        way._replace(shares=parts.get(count) in _SHARES)
        for count in counts
        for way in _ways(
            table, asked or values * (count not in ("", ONCE, *values)), given.group, count
        )
    ]
    if not ways:
        raise InputError("column", "No column is left to describe. Change the choices.")
    settled = [
        (way.label, {**way.picks, "count": [way.frequency or ONCE] * (len(counts) > 1)})
        for way in ways
    ]
    involved = [name for way in ways for names in way.picks.values() for name in names]
    ask_if_several(
        "column", "What should be described? Choose it under “Columns”.", settled, preview, involved
    )
    way = ways[0]
    used = {name for names in way.picks.values() for name in names}
    rest = [each.heading for each in whole if each.name not in used and not asked]
    if rest or (way.frequency and not given.frequency):
        yield Notice(f"This describes {way.label}. {unused_notice(rest)}".strip())
    if named_part(way.frequency) in (Part.CUMULATIVE, Part.DENSITY):
        yield Notice(f"The numbers in {quoted(way.frequency)} are used as plain frequencies.")
    return way


def _numbers_rows(table: Profiles) -> bool:
    """Whether the first column only counts off years or people, and the rest are measurements."""
    is_series = table[0].is_named(_ROW_NAMES) and table[0].counts_up
    return is_series and any(each.is_number for each in table[1:])


def _counts(
    table: Profiles, parts: Mapping[str, Part], taken: Sequence[str], asked: int
) -> list[str]:
    """The columns that may hold frequencies, with "" if there may be none."""
    free = [each for each in table if each.is_number and each.name not in taken]
    if not free or len(table) < 2:
        return [""]
    if source := next((each for each in SOURCES if each in parts.values()), None):
        names = [each.name for each in free if parts[each.name] is source]
        return names + [""] * (source in _UNSURE or not names) if asked < 2 else [""]
    often, is_sure = frequency_columns(table)
    if len(often) == 1 and often[0] not in taken and is_sure:
        return often
    if len(table) <= 4 and any(map(_holds_classes, table)):
        return [each.name for each in free if named_part(each.name) is not Part.MIDPOINT][:1] or [
            ""
        ]
    is_open = len(often) == 1 and often[0] not in taken and asked < 2
    is_open = is_open and len({len(each.present) for each in table}) == 1
    return [*often, ""] if is_open and not are_siblings(table[0].name, often[0]) else [""]


def _ways(table: Profiles, asked: Sequence[str], group: str, count: str) -> list[Layout]:
    count, is_split = "" if count == ONCE else count, group not in ("", NO_GROUP)
    free = [each for each in table if each.name not in (group, count)]
    split = group if is_split else ""
    if asked:
        texts = [each.name for each in free if each.name in asked and not each.is_number]
        if len(asked) > 1 and texts:
            raise InputError(
                "column", f"{quoted(texts[0])} holds text. Tick it alone, or not at all."
            )
        is_single = is_split or len(asked) == 1
        return [
            Layout(each, split, count) for each in ([[n] for n in asked] if is_single else [asked])
        ]
    numbers = [each for each in free if each.is_number]
    if count:  # scores of 1, 2, 3 do not number the rows, and columns such as fx come later
        order = [each.name for each in table]
        numbers = [c for c in numbers if order.index(c.name) < order.index(count)] or numbers
    else:
        free = [each for each in free if not each.is_identifier] or free
        numbers = [each for each in free if each.is_number]
    classed = [each for each in free if count and _holds_classes(each)]
    texts = [each.name for each in free if each.heading.kind == "text"]
    names = [each.name for each in classed or numbers]
    if len(names) > 1 and not (is_split or count):
        return [Layout(names[:MAX_GROUPS])]
    others = [each for each in free if each.name in texts and each.name not in names]
    if len(names) == 1 == len(others) and not group and others[0].repeats:
        split = others[0].name * (len(others[0].levels) > 1)
    return [Layout([name], split, count) for name in names or texts]


def _holds_classes(column: ColumnProfile) -> bool:
    return column.heading.kind == "text" and are_classes(column.labels)
