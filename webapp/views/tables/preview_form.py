"""Reads the form of a preview into the options of an import."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mathcore.errors import InputError, quoted
from mathcore.reading.structure.options import LABELS, PER_COLUMN
from webapp.datasets.importing import Options
from webapp.datasets.importing.replacing.recipe import Recipe
from webapp.datasets.importing.replacing.recipe_matching import headings_in

_OTHER_COLUMNS = ("sheet", "delimiter", "quotes")  # a change to one of these may give them
_OTHER_NAMES = ("encoding", "skip", "header", "hidden")  # for the same columns


def options_from(
    form: Mapping[str, str],
    before: Options,
    shown: Sequence[str],
    path: Path | None,
    old: Recipe | None,
) -> Options:
    """The form's controls go by the places of the headings that were `shown`, and options by name.

    So choices wait for their columns while another sheet is looked at. `path` is the uploaded file.
    """
    chosen: dict[str, Any] = {name: form[name] for name in LABELS if name in form}
    options = replace(before, **chosen | {"skip": chosen.get("skip", before.skip).strip()})
    changed = {name for name in LABELS if getattr(options, name) != getattr(before, name)}
    found = shown
    if path and (not shown or changed & {*_OTHER_NAMES, *_OTHER_COLUMNS}):
        with suppress(InputError), path.open("rb") as file:
            found = headings_in(file, options, old)
    headings = shown if shown and changed & {*_OTHER_COLUMNS} else found
    names = {name for option in PER_COLUMN for name in getattr(before, option)}
    columns = {name: before.of_column(name) for name in names}
    for number, heading in enumerate(headings, 1):
        held = before.of_column(shown[number - 1]) if number <= len(shown) else {}
        typed = {o: form.get(f"{o}-{number}", held.get(o, "")).strip() for o in PER_COLUMN}
        own = before.of_column(heading) | {o: t for o, t in typed.items() if t or o in held}
        columns[heading] = {option: text for option, text in own.items() if text}
    options = options.with_columns(columns)
    if old:  # a column that comes into view, or is given an old one's name, is read as that was
        known = old.paired(shown, before.rename)
        for heading, former in old.paired(found, options.rename).items():
            if heading not in known:
                columns[heading] = former.options(heading) | columns.get(heading, {})
    return options.with_columns(columns)


def places_from(form: Mapping[str, str], shown: Sequence[str]) -> dict[str, int]:
    places = {}
    for number, name in enumerate(shown, 1):
        if text := form.get(f"place-{number}", "").strip():
            if not (len(text) < 9 and text.isdecimal() and 0 < int(text) <= len(shown)):
                mend = f"Give a whole number from 1 to {len(shown):,}."
                raise InputError(f"place-{number}", f"{quoted(text)} is not a place. {mend}")
            places[name] = int(text)
    return places
