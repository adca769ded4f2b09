"""The samples of a test, from a table in any layout: split by group, and paired by subject."""

from collections.abc import Sequence
from itertools import combinations, islice, product

import numpy as np

from mathcore.columns.counts import whole_counts
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.roles import MOST_CHOICES
from mathcore.columns.rows import Categories, RowReader, Rows
from mathcore.columns.sample_layouts import SampleLayout
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.values.spellings import folded
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

Samples = dict[str, Array]
Counted = tuple[Samples, Samples]  # the values; and how often each occurs, where that is not once
MOST_VALUES = 5_000_000
_LARGEST_SD = 1e100  # so that squares and their sums stay within a float


def read_samples(
    read: RowReader, layout: SampleLayout, count: int | None, paired: bool, wanted: Sequence[str]
) -> Calculation[Counted]:
    """The values of `count` samples, or of two or more for None. `wanted` are groups to keep."""
    names, often = layout.columns, "".join(layout.frequencies)
    if layout.group:
        keys = [*filter(None, [layout.group, layout.subject])]
        # Before comes before after in the rows, though not in the alphabet.
        rows = yield from _rows(read, names, keys, often, ordered=not paired)
        if paired and often:  # the rows of two groups need not pair up, though their cases do
            rows = _written_out(rows, often)
        values, groups = rows.values[names[0]], rows.categories[layout.group]
        chosen = yield from pick_groups(groups.labels, layout.group, count, wanted)
        if not paired:
            times = _split(rows.values[often], groups, chosen) if often else {}
            return _split(values, groups, chosen), times
        subjects = rows.categories.get(layout.subject)
        return (yield from _paired_up(values, groups, chosen, subjects)), {}
    if wanted:
        raise InputError("groups", "No column splits the rows into groups. Clear these ticks.")
    if layout.owners:
        return (yield from _paired_by_owners(read, layout)), {}
    if paired:
        rows = yield from _rows(read, names, (), often)
        times = dict.fromkeys(names, rows.values[often]) if often else {}
        return {name: rows.values[name] for name in names}, times
    found, times = {}, {}
    for name, often in product(names, layout.frequencies or [""]):
        rows = yield from _rows(read, [name], (), often, ragged=True)
        label = often if len(layout.frequencies) > 1 else name
        found[label] = rows.values[name]
        times |= {label: rows.values[often]} if often else {}
    return found, times


def pick_groups(
    labels: Sequence[str], name: str, count: int | None, given: Sequence[str]
) -> Calculation[list[str]]:
    """`count` of the groups in the column `name`, or two or more for None. It asks if it must."""
    if unknown := [label for label in given if label not in labels]:
        cause = f"No row that can be used has {quoted(unknown[0])} in {quoted(name)}."
        raise InputError("groups", f"{cause} There are {named(labels)}.")
    if count == 1 and len(labels) > 1:
        raise InputError("where", f"This test takes one of {named(labels)}. Filter the rows.")
    chosen = list(given or labels)
    if 2 <= len(chosen) <= (count or MAX_GROUPS):
        if rest := [label for label in labels if label not in chosen]:
            yield Notice(f"Left out of {quoted(name)}: {named(rest)}.")
        return chosen
    need = f"This test needs {count or f'2 to {MAX_GROUPS}'} groups"
    if given:
        raise InputError("groups", f"{need}, not {len(given)}. Change the ticks.")
    cause = f"{need}, and {quoted(name)} makes {len(labels):,}."
    if not 2 <= len(labels) <= MAX_GROUPS:
        raise InputError("group", f"{cause} Choose another column, or filter the rows.")
    pairs = islice(combinations(labels, 2), MOST_CHOICES)
    choices = [Choice(named(pair), {"groups": pair}) for pair in pairs]
    raise AmbiguityError("group", f"{cause} Which two? Set groups to each.", choices)


def read_summaries(
    read: RowReader, layout: SampleLayout, count: int | None, wanted: Sequence[str]
) -> Calculation[dict[str, tuple[int, float, float]]]:
    """Each sample's size, mean and standard deviation, from a table that gives only those."""
    rows = yield from read(layout.columns, [*filter(None, [layout.group])], "columns")
    if len(rows) > MAX_GROUPS:
        raise InputError("where", f"This takes up to {MAX_GROUPS} samples. Filter the rows.")
    names = rows.texts(layout.group) if layout.group else [f"row {n}" for n in rows.numbers]
    figures = (rows.values[name].tolist() for name in layout.columns)
    samples = {}
    for name, n, mean, sd in zip(names, *figures, strict=True):
        if n < 1 or n % 1 or n > 1e15 or not 0 <= sd <= _LARGEST_SD or name in samples:
            need = "one row, with a whole size and a standard deviation of at least 0"
            raise InputError("columns", f"{quoted(name)} needs {need}.")
        samples[name] = int(n), mean, sd
    if count == 1 and len(samples) < 2:
        return samples
    chosen = yield from pick_groups([*samples], layout.group or "the table", count, wanted)
    return {name: samples[name] for name in chosen}


def _rows(
    read: RowReader, values: Sequence[str], keys: Sequence[str], often: str, **how: bool
) -> Calculation[Rows]:
    """The complete rows, without those that the column `often` counts as 0."""
    rows = yield from read([*values, *filter(None, [often])], keys, "columns", **how)
    if not often:
        return rows
    if not (times := whole_counts(rows, often, "count")).any():
        raise InputError("count", f"Every count in {quoted(often)} is 0, so there are no cases.")
    return rows.take(times > 0)


def _written_out(rows: Rows, often: str) -> Rows:
    if (times := rows.values[often].astype(int)).sum() > MOST_VALUES:
        cause = f"The frequencies in {quoted(often)} may add up to {MOST_VALUES:,} at most."
        raise InputError("count", f"{cause} For more, put each pair in one row.")
    return rows.take(np.repeat(np.arange(len(rows)), times))


def _paired_by_owners(read: RowReader, layout: SampleLayout) -> Calculation[Samples]:
    """Two lists side by side, each in an order of its own."""
    values, people = [], []
    for name, owner in zip(layout.columns, layout.owners, strict=True):
        rows = yield from read([name], [owner], "columns", ragged=True)
        values.append(rows.values[name])
        people += rows.texts(owner)
    yield Notice(f"Values are paired by {named(layout.owners)}, and not by their rows.")
    _, firsts, codes = np.unique(list(map(folded, people)), return_index=True, return_inverse=True)
    subjects = Categories(codes, tuple(people[place] for place in firsts))
    sides = Categories(np.repeat([0, 1], list(map(len, values))), tuple(layout.columns))
    return (yield from _paired_up(np.concatenate(values), sides, layout.columns, subjects))


def _split(values: Array, groups: Categories, chosen: Sequence[str]) -> Samples:
    return {label: values[groups.codes == groups.labels.index(label)] for label in chosen}


def _paired_up(
    values: Array, groups: Categories, chosen: Sequence[str], subjects: Categories | None
) -> Calculation[Samples]:
    """The values of two groups, in the same order of subjects; without those, in row order."""
    samples = _split(values, groups, chosen)
    if subjects is None:
        if len({len(each) for each in samples.values()}) > 1:
            cause = f"{named(chosen)} have different numbers of values, so they do not pair up."
            raise InputError("subject", f"{cause} Choose a column that says whose each value is.")
        yield Notice(f"The rows of {named(chosen)} are paired in order, first with first.")
        return samples
    owners = _split(subjects.codes, groups, chosen)
    for label, codes in owners.items():
        if (times := np.bincount(codes)).max() > 1:
            cause = f"{quoted(subjects.labels[times.argmax()])} has several values for"
            raise InputError("subject", f"{cause} {quoted(label)}. Keep one, or filter the rows.")
    first, second = owners.values()
    _, *places = np.intersect1d(first, second, assume_unique=True, return_indices=True)
    if not len(places[0]):
        cause = f"No subject has a value for both {named(chosen)}."
        raise InputError("subject", f"{cause} For separate groups, use the test of two means.")
    if len(alone := np.setxor1d(first, second, assume_unique=True)):
        lone = named([subjects.labels[code] for code in alone])
        yield Notice(f"Left out for having only one of {named(chosen)}: {lone}.")
    return {label: samples[label][each] for label, each in zip(chosen, places, strict=True)}
