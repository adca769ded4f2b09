"""Finds the values that a reader's name may stand for, as in Q1 = 3 or y = 2."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from mathcore.equivalence.typed import AXES
from webapp.lessons.checking.targets import Target

_UNKNOWNS = ("x", "least_squares")
_CHI_SQUARE = "χ²", "X²", "chi2", "chi-square", "chi-squared"
# The usual notation for keys that many pages have.
_NOTATION: dict[str, Sequence[str]] = {
    "statistic": ("t", "z", "F", *_CHI_SQUARE),
    "critical": ("t", "z", "F", *_CHI_SQUARE, "crit", "tcrit", "zcrit"),
    "chi_square": _CHI_SQUARE,
    "estimate": ("p̂", "phat", "x̄", "xbar", "d̄"),
    "df": ("dof", "ν"),
    "interval": ("CI",),
    "probability": ("P", "prob"),
    "mean": ("μ", "mu", "E(X)"),
    "variance": ("σ²", "var", "Var(X)"),
    "sd": ("σ", "s", "sigma", "SD(X)"),
    "det": ("det(A)",),
    "inverse": ("A^-1", "inv"),
}
_CHANCE_OF = re.compile(r"(?i)(?:P|Pr|π)\((?:[^=|]*=)?([^|]+)(?:\|.*)?\)")


def meanings_of(name: str, targets: Sequence[Target], chosen: Target) -> list[Target]:
    """The likeliest first. Several lists may name their entries alike, as a chain's do."""
    lists = [each for each in (chosen.whole or chosen, *targets) if not each.is_number]
    searches = (
        _by_key(name, targets, exactly=True),
        _by_key(name, targets, exactly=False),
        _by_entry_name(name, lists),
        _by_symbol(name, targets, lists),
        _by_number(name, lists),
    )
    found = next(filter(None, map(list, searches)), []) if name else []
    return list({each.key: each for each in found}.values())


def _by_key(name: str, targets: Sequence[Target], exactly: bool) -> Iterator[Target]:
    spelling = str if exactly else _folded
    for each in targets:
        is_called = spelling(name) in map(spelling, (each.key, each.label))
        if is_called and (name not in AXES or each.is_number):
            yield each


def _by_entry_name(name: str, lists: Sequence[Target]) -> Iterator[Target]:
    chance = _CHANCE_OF.fullmatch(name)
    wanted = _folded(chance[1] if chance else name)
    entries = (entry for each in lists if each.names for entry in each.entries())
    return (entry for entry in entries if _folded(entry.name) == wanted)


def _by_symbol(name: str, targets: Sequence[Target], lists: Sequence[Target]) -> Iterator[Target]:
    for each in targets:
        symbols = each.said.symbols or _NOTATION.get(each.key, ())
        # Vectors may be numbered in any order, so v₂ is just one of them.
        stem = re.sub(r"\d+\Z", "", _folded(name)) if each.rules.directions else _folded(name)
        if stem in map(_folded, symbols):
            yield each
    for whole in lists:
        if spell := whole.rules.entry_symbols:
            entries = list(whole.entries())
            pairs = zip(entries, spell([entry.name for entry in entries]), strict=False)
            yield from (entry for entry, own in pairs if _folded(name) in map(_folded, own))


def _by_number(name: str, lists: Sequence[Target]) -> Iterator[Target]:
    """As x₂, or as y for the second."""
    numbered = re.fullmatch(r"[xλσ]?([1-9][0-9]*)", _folded(name))
    if lists and not lists[0].names and (numbered or lists[0].key in _UNKNOWNS):
        number = numbered[1] if numbered else str(AXES.find(name) + 1)
        yield from (entry for entry in lists[0].entries() if entry.name == number)


def _folded(name: str) -> str:
    """Bars and hats stay, since p̂ is not p."""
    return re.sub(r"[^\w\u0300-\u036f]|_", "", unicodedata.normalize("NFKC", name)).casefold()
