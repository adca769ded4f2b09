"""Fits a table's recipe to a newer file, in which things may have moved."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, BinaryIO, TypeVar

from mathcore.errors import InputError, counted, quoted
from mathcore.reading.structure.layout import clean_name, distinct_names, is_value
from mathcore.reading.structure.options import LABELS, AmbiguousFileError, Options
from mathcore.reading.values.cells import strip_cell
from webapp.datasets.importing.formats.grid import Grid
from webapp.datasets.importing.reader import open_grid
from webapp.datasets.importing.replacing.differences import Difference, examples
from webapp.datasets.importing.replacing.recipe import STYLED, Recipe

Result = TypeVar("Result")

ANSWERED = ("encoding", "quotes", "keys")
_MOST_SHEETS = 12  # that are searched for the table's columns


def with_old_answers(
    attempt: Callable[[Options], Result], options: Options, old: Recipe | None
) -> Result:
    """An old answer, such as the encoding, applies only if this file raises the question too."""
    try:
        return attempt(options)
    except AmbiguousFileError as error:
        asked = error.field
        if not (old and asked in ANSWERED and asked in old.chosen) or getattr(options, asked):
            raise
        answer: dict[str, Any] = {asked: old.chosen[asked]}
        return with_old_answers(attempt, replace(options, **answer), old)


def headings_of(grid: Grid, options: Options) -> list[str]:
    return distinct_names(grid.layout(options).names)


def headings_in(file: BinaryIO, options: Options, old: Recipe | None) -> list[str]:
    return with_old_answers(lambda each: headings_of(open_grid(file, each), each), options, old)


def outline(grid: Grid, skip: int) -> list[str]:
    """Where the rows down to the table's first have values and words."""
    rows = (filter(None, map(strip_cell, row[:20])) for row in grid.head[: skip + 1])
    return ["".join("9" if is_value(cell) else "a" for cell in row) for row in rows]


@dataclass(frozen=True)
class _Fit:
    """One way to find the table in the file."""

    options: Options
    grid: Grid | None = None
    headings: Sequence[str] = ()
    matches: int = 0  # how many of the table's columns it finds
    doubts: Sequence[Difference] = ()


def fit_recipe(file: BinaryIO, old: Recipe, given: Options) -> tuple[Options, list[Difference]]:
    """The options for this file, by column name, and what is unsure about them.

    Those in `given` outrank the recipe's.
    """
    fit = _best_fit(file, old, given)
    used = fit.grid.used if fit.grid else {}
    kept: dict[str, Any] = {name: old.chosen.get(name, "") for name in ("footer", "hidden")}
    # Another delimiter means that another program wrote the file, with its own conventions.
    if used.get("delimiter") == old.found.get("delimiter") and not (fit.grid and fit.grid.kinds):
        kept |= {name: old.chosen.get(name) or old.found.get(name, "") for name in STYLED}
    options = replace(fit.options, **{k: v for k, v in kept.items() if not getattr(given, k)})
    # Until a file can be opened, its columns are expected to be the old ones.
    headings = fit.headings or [each.headings[0] for each in old.columns]
    if given != given.only([]):
        given = given.named(fit.headings or headings_in(file, given, old))
    pairs = old.paired(headings, given.rename)
    before = {heading: each.options(heading) for heading, each in pairs.items()}
    columns = {heading: before.get(heading, {}) | given.of_column(heading) for heading in headings}
    doubts = [each for each in fit.doubts if not getattr(given, each.option, "")]
    return options.with_columns(columns), doubts


def _best_fit(file: BinaryIO, old: Recipe, given: Options) -> _Fit:
    bare = Options(**{name: getattr(given, name) for name in LABELS})
    sheet = old.found.get("sheet", "")

    def best(**choices: Any) -> _Fit:
        fits = _fits(file, old, replace(bare, **choices), given)
        return max(fits, key=lambda fit: fit.matches, default=_Fit(bare))

    same = best(sheet=given.sheet or sheet)
    if given.sheet or (same.matches and "sheet" in old.chosen and sheet):
        return same
    if sheet and same.grid and same.matches:
        new = [name for name in same.grid.sheets if name not in (sheet, *old.sheets)]
        rivals = [name for name in new[-_MOST_SHEETS:] if best(sheet=name).matches >= same.matches]
        if not rivals:
            return same
        cause = f"The table was read from the sheet {quoted(sheet)}"
        text = f"{cause}, but {examples(rivals)} would fit as well. Choose the sheet to read."
        return replace(same, doubts=[*same.doubts, Difference(text, "sheet", mend="--sheet NAME")])
    usual = best() if sheet else same
    if not usual.grid or len(sheets := usual.grid.sheets) < 2:
        return usual
    # Only the score is kept of each sheet, since it takes much memory.
    scores = {name: best(sheet=name).matches for name in sheets[:_MOST_SHEETS]}
    likeliest = [name for name, score in scores.items() if score == max(scores.values())]
    fit = best(sheet=likeliest[0]) if any(scores.values()) else same if same.grid else usual
    if len(likeliest) == 1 and len(sheets) <= _MOST_SHEETS:
        return fit
    cause = f"The table was read from {f'the sheet {quoted(sheet)}' if sheet else 'one sheet'}"
    text = f"{cause}, and it is not clear which of {len(sheets)} sheets holds it now."
    return replace(fit, doubts=[*fit.doubts, Difference(text, "sheet", mend="--sheet NAME")])


def _fits(file: BinaryIO, old: Recipe, bare: Options, given: Options) -> Iterator[_Fit]:
    """The ways that work, with those most like the old reading first."""
    for delimiter in _tried("delimiter", old, given, old.found.get("delimiter", "")):
        with suppress(InputError):
            opening = replace(bare, delimiter=delimiter, skip=bare.skip or _skip(old, delimiter))
            grid = with_old_answers(lambda each: open_grid(file, each), opening, old)
            yield from _layouts(grid, old, replace(bare, delimiter=delimiter), given)
            if grid.sheets or grid.kinds:
                return


def _skip(old: Recipe, delimiter: str) -> str:
    """A long preamble is skipped so that the table's top is among the rows that are looked at."""
    return old.chosen.get("skip", "") if delimiter == old.chosen.get("delimiter", "") else ""


def _tried(option: str, old: Recipe, given: Options, *others: str) -> list[str]:
    if text := getattr(given, option):
        return [text]
    return list(dict.fromkeys([old.chosen.get(option, ""), "", *others]))


def _layouts(grid: Grid, old: Recipe, bare: Options, given: Options) -> Iterator[_Fit]:
    known = {name.casefold() for each in old.columns for name in (*each.headings, each.name)}
    counts = [len(known & {clean_name(cell).casefold() for cell in row}) for row in grid.head]
    tops = [str(row) for row, count in enumerate(counts) if count == max(counts) > 0]
    named = old.found.get("header") != "no"
    for skip in _tried("skip", old, given, *tops[:1]):
        for header in _tried("header", old, given, "yes" if named else "no"):
            with suppress(InputError):
                options = replace(bare, skip=skip, header=header)
                if skip != _skip(old, bare.delimiter) and not bare.delimiter:
                    options = replace(options, delimiter=grid.used.get("delimiter", ""))
                yield _scored(grid, old, options, given, tops)


def _scored(grid: Grid, old: Recipe, options: Options, given: Options, tops: list[str]) -> _Fit:
    """`tops` are the rows that hold most of the old headings."""
    layout, headings = grid.layout(options), headings_of(grid, options)
    matches, skip = len(old.paired(headings, given.rename)), old.chosen.get("skip")
    if layout.header:
        moved = skip != options.skip and len(tops) > 1
        matches *= 2  # a name counts for more than a column's number
    else:
        moved = outline(grid, layout.skip) != list(old.top)
        matches -= moved and skip == options.skip
    if not (skip and moved):
        return _Fit(options, grid, headings, matches)
    cause = f"The table used to start after {counted(int(skip), 'row')}, but the file has changed."
    doubt = Difference(f"{cause} It is read from row {layout.skip + 1}.", "skip", mend="--skip N")
    return _Fit(options, grid, headings, matches, [doubt])
