"""Finds the value that a reader's name stands for, as in Q1 = 3 or y = 2."""

import re
import unicodedata
from collections.abc import Sequence

from mathcore.equivalence.typed import AXES
from webapp.lessons.check_targets import Target

UNKNOWNS = ("x", "least_squares")


def named(name: str, targets: Sequence[Target], chosen: Target) -> Target | None:
    """By its key, label or symbol, or as an entry: by its name, as x₂, or as y for the second."""
    if not name:
        return None
    for spelling in (str, folded):
        for target in targets:
            names = target.key, target.label, *target.said.symbols
            if spelling(name) in map(spelling, names) and (name not in AXES or target.is_number):
                return target
    lists = [each for each in (chosen.whole or chosen, *targets) if not each.is_number]
    for whole in lists:
        for entry, symbols in zip(whole.entries(), whole.rules.entry_symbols, strict=False):
            if folded(name) in map(folded, symbols):
                return entry
    for entry in (entry for each in lists if each.names for entry in each.entries()):
        if folded(entry.name) == folded(name):
            return entry
    numbered = re.fullmatch(r"[xλσ]?([1-9][0-9]*)", folded(name))
    if not lists or lists[0].names or not (numbered or lists[0].key in UNKNOWNS):
        return None
    number = numbered[1] if numbered else str(AXES.find(name) + 1)
    return next((entry for entry in lists[0].entries() if entry.name == number), None)


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()
