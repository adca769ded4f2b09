"""Splitting a column of values into samples by group, and into pairs by subject."""

from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathcore.columns.layouts import Layout
from mathcore.columns.roles import MOST_CHOICES
from mathcore.columns.rows import Categories, Rows
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.columns.wording import named
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.inference import Sample
from mathcore.inference.samples import LARGEST
from mathcore.worked import Calculation, Notice


def pick_groups(
    labels: Sequence[str], name: str, count: int | None, given: Sequence[str] = ()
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


def summed_up(rows: Rows, layout: Layout) -> dict[str, Sample]:
    """The samples of a table that gives each one's size, mean and standard deviation."""
    if len(rows) > MAX_GROUPS:
        raise InputError("where", f"This takes up to {MAX_GROUPS} samples. Filter the rows.")
    names = rows.texts(layout.group) if layout.group else [f"row {n}" for n in rows.numbers]
    figures = (rows.values[name].tolist() for name in layout.columns)
    samples = {}
    for name, n, mean, sd in zip(names, *figures, strict=True):
        if n < 1 or n % 1 or n > 1e15 or not 0 <= sd <= LARGEST or name in samples:
            need = "one row, with a whole size and a standard deviation of at least 0"
            raise InputError("columns", f"{quoted(name)} needs {need}.")
        samples[name] = Sample(int(n), mean, sd, name)
    return samples


def split(
    values: NDArray[Any], groups: Categories, chosen: Sequence[str]
) -> dict[str, NDArray[Any]]:
    return {label: values[groups.codes == groups.labels.index(label)] for label in chosen}


def paired_up(
    values: NDArray[Any], groups: Categories, chosen: Sequence[str], subjects: Categories | None
) -> Calculation[dict[str, NDArray[Any]]]:
    """The values of two groups, in the same order of subjects; without those, in row order."""
    samples = split(values, groups, chosen)
    if subjects is None:
        if len({len(each) for each in samples.values()}) > 1:
            cause = f"{named(chosen)} have different numbers of values, so they do not pair up."
            raise InputError("subject", f"{cause} Choose a column that says whose each value is.")
        yield Notice(f"The rows of {named(chosen)} are paired in order, first with first.")
        return samples
    owners = split(subjects.codes, groups, chosen)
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
