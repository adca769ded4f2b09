"""Which columns of a table are to be described, and which hold their groups and frequencies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathcore.columns.profiles import MAX_GROUPS, ColumnProfile, Profiles
from mathcore.columns.roles import Picks, Preview, ask_if_several, unused_notice
from mathcore.columns.sample_layouts import NO_GROUP, frequency_columns
from mathcore.descriptive.classes import MOST_CLASSES, are_classes
from mathcore.errors import InputError, quoted
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

ONCE = "(each row once)"
_SHARE_NAMES = ("p", "share", "proportion", "probability", "relative frequency", "rel freq")
_UPPER_NAMES = ("to", "upper", "max", "high", "end", "bis", "under")


class Layout(NamedTuple):
    columns: Sequence[str] = ()
    group: str = ""
    frequency: str = ""
    upper: str = ""  # the ends of the classes whose starts the one column holds

    @property
    def picks(self) -> Picks:
        group, count = ([*filter(None, [name])] for name in (self.group, self.frequency))
        return {
            "column": [*self.columns, *filter(None, [self.upper])],
            "group": group,
            "count": count,
        }

    @property
    def label(self) -> str:
        label = named(self.columns) + f" to {quoted(self.upper)}" * bool(self.upper)
        label += f" by {quoted(self.group)}" * bool(self.group)
        return label + f", each as often as {quoted(self.frequency)} says" * bool(self.frequency)


def find_layout(table: Profiles, given: Layout, preview: Preview) -> Calculation[Layout]:
    """What the reader left open is filled in. It asks if there are several ways to do so."""
    for field, name in ("group", given.group), ("count", given.frequency):
        if [name] == list(given.columns) or (name and given.group == given.frequency):
            cause = f"{quoted(name)} is chosen twice."
            raise InputError(field, f"{cause} Choose a different column for each part.")
    asked = [name for name in given.columns if name not in (given.group, given.frequency)]
    counts = (
        [given.frequency] if given.frequency else _counts(table, [*asked, given.group], len(asked))
    )
    ways = [way for count in counts for way in _ways(table, asked, given.group, count)]
    if not ways:
        raise InputError("column", "No column is left to describe. Change the choices.")
    settled = [
        (way.label, {**way.picks, "count": [way.frequency or ONCE] * (len(counts) > 1)})
        for way in ways
    ]
    involved = [name for way in ways for names in way.picks.values() for name in names]
    ask_if_several("column", "What should be described? Set column.", settled, preview, involved)
    way = ways[0]
    used = {name for names in way.picks.values() for name in names}
    rest = [each.heading for each in table if each.name not in used and not asked]
    if rest or way.upper or (way.frequency and not given.frequency):
        yield Notice(f"This describes {way.label}. {unused_notice(rest)}".strip())
    return way


def _counts(table: Profiles, taken: Sequence[str], asked: int) -> list[str]:
    """The columns that may hold frequencies, with "" if there may be none."""
    free = [each for each in table if each.is_number and each.name not in taken]
    if not free or len(table) < 2:
        return [""]
    if len(table) <= 4 and (any(map(_holds_classes, table)) or _class_ends(table)):
        return [each.name for each in free if each not in _class_ends(table)][:1] or [""]
    often, is_sure = frequency_columns(table)
    if len(often) == 1 and often[0] not in taken:
        if is_sure:
            return often
        if asked < 2 and not _are_siblings(table[0].name, often[0]):
            return [*often, ""]
    last = table[-1]
    if (
        len(table) == 2
        and last in free
        and table[0].all_differ
        and last.present.min(initial=0) >= 0
    ):
        total = last.present.sum()
        if abs(total - 1) < 0.02 or (last.is_share and abs(total - 100) < 2):
            return [last.name, *[""] * (not last.is_named(_SHARE_NAMES) and not last.is_share)]
    return [""]


def _ways(table: Profiles, asked: Sequence[str], group: str, count: str) -> list[Layout]:
    count, is_split = "" if count == ONCE else count, group not in ("", NO_GROUP)
    free = [each for each in table if each.name not in (group, count)]
    split = group if is_split else ""
    ends = [each.name for each in _class_ends(table)] if count else []
    if ends and list(asked) in ([], ends):
        return [Layout(ends[:1], split, count, ends[1])]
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


def _are_siblings(first: str, second: str) -> bool:
    """As are A and B, or Set 1 and Set 2, which name two samples."""
    ends = first[-1:].lower() + second[-1:].lower()
    return first[:-1] == second[:-1] and ends in ("ab", "12") and not first.startswith("column")


def _holds_classes(column: ColumnProfile) -> bool:
    return column.heading.kind == "text" and are_classes(column.labels)


def _class_ends(table: Profiles) -> Profiles:
    """The first two of three columns, if each row starts where the one before it ended."""
    if len(table) != 3 or not all(each.is_number for each in table):
        return []
    low, high = table[0].cells, table[1].cells
    if not 2 <= len(low) <= MOST_CLASSES or not (low < high).all():
        return []
    gaps = low[1:] - high[:-1]
    follows = not gaps.any() or (table[1].heading.is_called(_UPPER_NAMES) and np.ptp(gaps) < 1e-9)
    return table[:2] if follows and 0 <= gaps[0] <= 1 else []
