"""Finds the values of a lesson's answer that a reader's name stands for, as in Q1 = 3 or y = 2."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mathcore.equivalence.typed import AXES
from webapp.lessons.checking.notation import SYMBOLS, folded, spellings
from webapp.lessons.checking.targets import Target

_UNKNOWNS = ("x", "least_squares")
_ENDS = {"lower": 0, "upper": -1}


def meanings_of(name: str, targets: Sequence[Target], chosen: Target) -> list[Target]:
    """The likeliest first. Several lists may name their entries alike, as a chain's do."""
    lists = [each for each in (chosen.whole or chosen, *targets) if not each.is_number]
    keyed = [each for each in targets if name not in AXES or each.is_number]
    own, names = folded(name), spellings(name)
    searches = (
        (each for each in keyed if name in (each.key, each.label)),
        (each for each in keyed if own in map(folded, (each.key, each.label))),
        (x for each in lists if each.names for x in each.entries() if folded(x.name) == own),
        _by_symbol(names, targets, lists),
        (each for each in keyed if names & _titles(each)),
        _by_subscript(names, lists),
        _by_number(own, lists),
    )
    found = next(filter(None, map(list, searches)), []) if name else []
    return list({each.key: each for each in found}.values())


def are_in_sequence(names: Sequence[str]) -> bool:
    """
    >>> [are_in_sequence(each.split()) for each in ("a b c", "c₁ c₂", "c2 c1", "s t z")]
    [True, True, False, False]
    """
    names = [folded(name) for name in names]
    steps = {(a[:-1] == b[:-1], ord(b[-1]) - ord(a[-1])) for a, b in pairwise(filter(None, names))}
    return steps == {(True, 1)}


def _titles(target: Target) -> set[str]:
    return set(map(folded, (target.key, target.label, target.said.label)))


def _symbols(target: Target) -> set[str]:
    return set(map(folded, target.said.symbols or SYMBOLS.get(target.key, ())))


def _by_symbol(
    names: set[str], targets: Sequence[Target], lists: Sequence[Target]
) -> Iterator[Target]:
    # Vectors may be numbered in any order, so v₂ is just one of them.
    stems = {re.sub(r"\d+\Z", "", name) for name in names}
    yield from (x for x in targets if _symbols(x) & (stems if x.rules.directions else names))
    for whole in lists:
        if spell := whole.rules.entry_symbols:
            entries = list(whole.entries())
            pairs = zip(entries, spell([entry.name for entry in entries]), strict=False)
            yield from (entry for entry, own in pairs if names.intersection(map(folded, own)))


def _by_subscript(names: set[str], lists: Sequence[Target]) -> Iterator[Target]:
    """A list's name with an entry's, as in π₂, posterior(B), L(2,1) or upper fence."""
    for whole in lists:
        stems = _titles(whole) | _symbols(whole)
        pairs = [(name, stem) for name in names for stem in stems if stem and stem in name]
        entries = list(whole.entries()) if pairs else []
        by_name = {folded(entry.name): entry for entry in entries}
        for name, stem in pairs:
            rest = name.removeprefix(stem).removeprefix("(").removesuffix(")")
            is_place = stem in _symbols(whole) and not any(map(str.isdigit, by_name))
            if name.startswith(stem) and rest in by_name:
                yield by_name[rest]
            elif is_place and whole.names:
                yield from (x for n, x in enumerate(entries, 1) if name == f"{stem}{n}")
            if len(entries) == 2 and (end := name.removesuffix(stem)) in _ENDS:
                yield entries[_ENDS[end]]


def _by_number(name: str, lists: Sequence[Target]) -> Iterator[Target]:
    """As x₂, or as y for the second unknown."""
    if lists and lists[0].key in _UNKNOWNS and not lists[0].names:
        number = str(AXES.index(name) + 1) if name in tuple(AXES) else name.removeprefix("x")
        yield from (entry for entry in lists[0].entries() if entry.name == number)
