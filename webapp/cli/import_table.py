"""`workings import`."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import click

from mathcore.errors import InputError, counted
from mathcore.reading.structure.options import CHOICES, LABELS, PER_COLUMN, assignments
from webapp.accounts.users import Accounts
from webapp.cli.data_folder import open_store
from webapp.cli.output import printable, site_address
from webapp.datasets.examples import EXAMPLES
from webapp.datasets.importing import AmbiguousFileError, Options, Reading
from webapp.datasets.importing.file_import import import_file
from webapp.datasets.importing.reader import Progress
from webapp.datasets.importing.replacing.differences import Difference
from webapp.datasets.importing.replacing.recipe import Recipe
from webapp.datasets.importing.replacing.recipe_matching import fit_recipe, headings_in
from webapp.datasets.parquet.store import Store, checked_title
from webapp.db.models.tables import TABLES, TableRecord

_COLUMN_OPTIONS = {
    "type": ("COLUMN=TYPE", "Read a column as number, text or date, or skip it."),
    "missing": ("COLUMN=A,B", "The values that mean missing in a column."),
    "rename": ("COLUMN=NAME", "A new name for a column."),
    "order": ("COLUMN=A,B", "The order of a column's categories."),
    "role": ("COLUMN=ROLE", "Take a column as data, or as an identifier."),
}
_QUIET_SECONDS = 1.0


def _reader_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, (shape, text) in reversed(_COLUMN_OPTIONS.items()):
        command = click.option(f"--{name}", multiple=True, metavar=shape, help=text)(command)
    for name, label in reversed(LABELS.items()):
        kind = click.Choice(CHOICES[name], case_sensitive=False) if name in CHOICES else str
        short = "NAME" if name == "encoding" else None
        command = click.option(f"--{name}", type=kind, metavar=short, help=f"{label}.")(command)
    return command


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", required=True, help="The table's name in its address.")
@click.option("--title", help="Its name on the page.  [default: NAME]")
@click.option("--public", is_flag=True, help="Let every visitor read it.")
@click.option("--owner", metavar="ACCOUNT", help="The account that it belongs to.")
@click.option("--replace", is_flag=True, help="Replace the rows of the table with this name.")
@click.option("--accept-changes", is_flag=True, help="Replace them however the file differs.")
@_reader_options
def import_table(
    file: Path,
    name: str,
    title: str | None,
    public: bool,
    owner: str | None,
    replace: bool,
    accept_changes: bool,
    **chosen: Any,
) -> None:
    """Store FILE as a table, and print its link.

    FILE may be CSV, TSV, space-aligned text, JSON, XLSX, ODS, Parquet, or a data file of SPSS,
    Stata or SAS. Without --owner, a private table belongs to whoever claims it at its link. A
    COLUMN is a name in the file, or a number from 1, as 2 or #2. With --replace the file is read
    as the table was, but for the options given now.
    """
    with open_store("start") as store:
        accounts = Accounts(store)
        holder = accounts.named(owner).id if owner else None
        old = _existing(store, name, public, replace, holder)
        with _naming_options(), file.open("rb") as source, _progress() as progress:
            shown = checked_title(title or name)
            per_column = {option: assignments(option, chosen.pop(option)) for option in PER_COLUMN}
            settings: dict[str, Any] = {key: text or "" for key, text in chosen.items()}
            settings |= per_column
            given = Options(**settings)
            options, doubts = _options(source, given, old)
            with store.staging(partial(import_file, source, options, old), progress) as staged:
                reading, found = staged.outcome.reading, [*doubts, *staged.outcome.differences]
                _check(found, given.named(list(staged.outcome.fates)), accept_changes)
                with store.changing() as change:
                    # Asked again, since another import may have finished meanwhile.
                    _existing(store, name, public, replace and bool(old), holder)
                    if old:
                        slug = old.slug
                        store.replace(change, staged, old)
                    else:
                        slug = store.add(change, staged, shown, holder, name=name, public=public)
        if old and title:
            store.update(slug, title=shown)
        if old and holder:
            store.update(slug, TABLES.c.owner.is_(None), owner=holder)
        reader = "signed-in member who" if accounts.exist() else "browser that"
    _report(reading)
    if not (public or holder or (old and old.owner)):
        click.echo(f"It is private, and belongs to the first {reader} claims it at this link:")
    click.echo(f"{site_address()}/tables/{slug}")


def _options(
    file: BinaryIO, given: Options, old: TableRecord | None
) -> tuple[Options, list[Difference]]:
    if old:
        return fit_recipe(file, Recipe.of(old), given)
    by_column = given != given.only([])
    return given.named(headings_in(file, given, None)) if by_column else given, []


def _is_settled(difference: Difference, given: Options) -> bool:
    if difference.heading:
        return difference.option in given.of_column(difference.heading)
    return not difference.option or bool(getattr(given, difference.option, ""))


def _check(differences: Sequence[Difference], given: Options, accepted: bool) -> None:
    unsettled = [each for each in differences if not (accepted or _is_settled(each, given))]
    for each in differences:
        if each not in unsettled:
            click.echo(printable(each.text))
    if unsettled:
        lines = ["Nothing was replaced, since the file differs from the table."]
        lines += [f"  {each.text}{f' Add {each.mend}.' * bool(each.mend)}" for each in unsettled]
        lines.append("To replace it in spite of these differences, add --accept-changes.")
        raise click.ClickException("\n".join(map(printable, lines)))


def _existing(
    store: Store, name: str, public: bool, replace: bool, owner: str | None
) -> TableRecord | None:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        mend = "Give --name up to 60 letters, digits, - and _; --title takes any text."
        raise click.ClickException(f"“{name}” cannot be part of an address. {mend}")
    old = store.find((TABLES.c.name == name) | (TABLES.c.slug == name))
    if name in EXAMPLES or (old and old.name != name):
        raise click.ClickException(f"The name {name} is in use by the site. Choose another --name.")
    if old and old.connection:
        raise click.ClickException(f"{name} is a table of another database. Choose another --name.")
    if old and not replace:
        raise click.ClickException(f"The name {name} is in use. Add --replace, or change --name.")
    if old and owner and old.owner not in (None, owner):
        cause = f"{name} belongs to someone else, and --replace does not change that."
        raise click.ClickException(f"{cause} Drop --owner, or choose another --name.")
    if old and public and not old.public:
        cause = f"{name} is private, and --replace does not change that."
        raise click.ClickException(f"{cause} Run “workings delete {name}” first, or drop --public.")
    if old and old.public and not public:
        cause = f"{name} is public, so everyone would see the new rows."
        raise click.ClickException(f"{cause} Add --public, or choose another --name.")
    return old


@contextmanager
def _naming_options() -> Iterator[None]:
    try:
        yield
    except AmbiguousFileError as error:
        lines = []
        for question in error.questions:
            ways = [f"  --{question.option} {a}  ({b})" for a, b in question.labelled.items()]
            lines += [f"{question.text} Add one of:", *ways]
        raise click.ClickException("\n".join(lines)) from None
    except InputError as error:
        option = f" (See --{error.field}.)" if error.field != "file" else ""
        raise click.ClickException(error.message + option) from None


@contextmanager
def _progress() -> Iterator[Progress]:
    """One line that rewrites itself on a terminal; a line every second or so in a log."""
    live = sys.stderr.isatty()
    due = time.monotonic() + _QUIET_SECONDS * (not live)

    def show(share: float, rows: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (0.1 if live else _QUIET_SECONDS)
            line = f"Reading: {share:4.0%}, {counted(rows, 'row')}"
            click.echo(f"\r{line:60}" if live else line, err=True, nl=not live)

    try:
        yield show
    finally:
        if live:
            click.echo(f"\r{'':60}\r", err=True, nl=False)


def _report(reading: Reading) -> None:
    columns = counted(len(reading.columns), "column")
    click.echo(f"Stored {counted(reading.rows, 'row')} of {columns}:")
    for column in reading.columns:
        gaps = f", {column.missing:,} missing" if column.missing else ""
        name = printable(f"{column.name} ({column.label})") if column.label else column.name
        click.echo(f"  {name}: {column.kind}{', identifier' * column.identifier}{gaps}")
    if any(column.identifier and not column.role for column in reading.columns):
        click.echo("An identifier only labels the rows. If one holds data, add --role COLUMN=data.")
    for notice in reading.all_notices:
        click.echo(printable(notice))
