"""Tells which columns are worked out from the others in their row: a total, mean, share or rank."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathcore.wording import named

Cells: TypeAlias = NDArray[np.float64]

_ROWS_JUDGED, _MOST_COLUMNS = 200, 60
_ENOUGH_ROWS = 4  # for agreement to be no accident, where the heading says nothing
_SUMMARY = re.compile(
    r"(?i)\b(?:totals?|tot|sum|overall|all|combined|aggregate|average|avg|mean"
    r"|gesamt\w*|summe|suma|mittelwert|durchschnitt|moyenne|promedio|media)\b"
)
_WEIGHTED = re.compile(r"(?i)\b(?:overall|weighted)\b")
_SHARE = re.compile(r"(?i)%|\b(?:per ?cent(?:age)?|pct|rate|share|proportion|prozent|anteil)\b")
_RANK = re.compile(r"(?i)\b(?:rank(?:ing)?|position|pos|place|rang|platz)\b")


class Derivation(NamedTuple):
    kind: str  # "total", "mean", "percentage" or "rank"
    sources: Sequence[str]

    def __str__(self) -> str:
        link = "by" if self.kind == "rank" else "from" if self.kind == "percentage" else "of"
        return f"the {self.kind} {link} {named(self.sources)}"


@np.errstate(all="ignore")
def derived_columns(columns: Mapping[str, ArrayLike]) -> dict[str, Derivation]:
    """Of number columns in the table's order, with NaN for a gap, those worked out from others.

    It takes a heading that says so together with values that agree, or else exact agreement
    with the columns to its left on enough rows.

    >>> marks = {"Art": [6, 8], "Maths": [7, 4], "Total": [13, 12], "Rank": [1, 2]}
    >>> {name: found.kind for name, found in derived_columns(marks).items()}
    {'Total': 'total', 'Rank': 'rank'}
    """
    if len(columns) > _MOST_COLUMNS:
        return {}
    table = {name: np.asarray(cells, float)[:_ROWS_JUDGED] for name, cells in columns.items()}
    found: dict[str, Derivation] = {}
    # Ranks and shares go first, since one may stand between a total and its parts.
    for judge in (_rank, _percentage, _total_or_mean):
        for name in table:
            skipped = () if judge is not _total_or_mean else found
            rest = {key: cells for key, cells in table.items() if key not in skipped}
            if name not in found and (derivation := judge(name, rest)):
                found[name] = derivation
    return {name: found[name] for name in table if name in found}


def _total_or_mean(name: str, table: Mapping[str, Cells]) -> Derivation | None:
    cells, words = table[name], name.replace("_", " ")
    is_named = bool(_SUMMARY.search(words))
    rounding = _rounding(cells)
    for run in _runs(name, table, both_sides=is_named):
        parts = np.array([table[each] for each in run])
        total, mean = np.nansum(parts, 0), np.nansum(parts, 0) / (~np.isnan(parts)).sum(0)
        # Whole numbers add up exactly, and a mean that is not named must show its decimals.
        if _agree(cells, total, 2 * rounding * (is_named and rounding < 0.5)):
            kind = "total"
        elif _agree(cells, mean, rounding * (is_named or rounding < 0.5)):
            kind = "mean"
        else:
            continue
        if is_named or _vary_freely(parts[:, ~np.isnan(cells)]):
            return Derivation(kind, run)
    for run in _runs(name, table, both_sides=False) if _WEIGHTED.search(words) else ():
        parts = np.array([table[each] for each in run])
        if _agree(cells, np.clip(cells, np.fmin.reduce(parts), np.fmax.reduce(parts)), 0):
            return Derivation("mean", run)
    return None


def _percentage(name: str, table: Mapping[str, Cells]) -> Derivation | None:
    others = {key: each for key, each in table.items() if not _SHARE.search(key.replace("_", " "))}
    if name in others:
        return None
    cells, rounding = table[name], _rounding(table[name])
    for sources, share in _shares(cells, others):
        if any(_agree(cells, scale * share, rounding) for scale in (100, 1)):
            return Derivation("percentage", sources)
    return None


def _shares(cells: Cells, table: Mapping[str, Cells]) -> Iterator[tuple[list[str], Cells]]:
    """A part of another column, of its row, of its own column, or of some full marks."""
    for part, whole in permutations(table, 2):
        yield [part, whole], table[part] / table[whole]
    total = np.nansum([*table.values()], 0)
    for part in table if len(table) > 1 else ():
        yield [*table], table[part] / total
    for sources, marks in [*(([key], each) for key, each in table.items()), ([*table], total)]:
        if sources and len(np.unique(cells[~np.isnan(cells)])) > 1:
            yield sources, marks / np.nansum(marks)
            yield sources, marks / np.round(100 * np.nansum(marks) / np.nansum(cells))


def _rank(name: str, table: Mapping[str, Cells]) -> Derivation | None:
    cells = table[name]
    known = ~np.isnan(cells)
    if not _RANK.search(name.replace("_", " ")) or len(np.unique(cells[known])) < 2:
        return None
    if np.any(cells[known] % 0.5) or cells[known].min() < 1:
        return None
    singles = ([each] for each in reversed([*table]) if each != name)
    for sources in (*singles, *_runs(name, table, both_sides=True)):
        scores = np.nansum([table[each] for each in sources], 0)[known]
        for sign in (1, -1):
            ordered = sign * scores[np.lexsort((sign * scores, cells[known]))]
            is_tied = np.diff(np.sort(cells[known])) == 0
            steps = np.diff(ordered)
            if steps.any() and np.all(steps >= 0) and np.allclose(steps[is_tied], 0):
                return Derivation("rank", sources)
    return None


def _runs(name: str, table: Mapping[str, Cells], both_sides: bool) -> Iterator[list[str]]:
    """Two or more columns in a row that end just before this one, or start just after it."""
    names = [*table]
    place = names.index(name)
    yield from (names[start:place] for start in range(place - 1))
    if both_sides:
        yield from (names[place + 1 : end] for end in range(len(names), place + 2, -1))


def _rounding(cells: Cells) -> float:
    """Half a unit in the last decimal place that the column shows."""
    shown = (n for n in range(7) if np.allclose(cells, cells.round(n), 0, 1e-9, equal_nan=True))
    return 0.5 * 10.0 ** -next(shown, 7)


def _agree(cells: Cells, worked: Cells, rounding: float) -> bool:
    known = ~np.isnan(cells)
    gaps = np.abs(cells - worked)[known]
    return bool(cells[known].any() and np.all(gaps <= rounding + 1e-12 * np.abs(cells[known])))


def _vary_freely(parts: Cells) -> bool:
    """Whether there are enough rows, and not such as 1 2 3, 2 4 6, which add up by themselves."""
    rows = np.unique(np.nan_to_num(parts).T, axis=0)
    centred = rows - rows.mean(0)
    is_enough = len(rows) >= _ENOUGH_ROWS and np.isfinite(centred).all()
    return bool(is_enough and np.linalg.matrix_rank(centred) > 1)
