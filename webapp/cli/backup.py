"""`workings backup`, `workings restore` and `workings secret`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from mathcore.errors import counted
from webapp.cli.data_folder import data_folder
from webapp.cli.output import warn
from webapp.datasets.external.registry import Databases
from webapp.db.backup import archive, create
from webapp.db.backup.contents import contents
from webapp.db.backup.restore import restore as restore_backup
from webapp.db.data_folder import SECRET_FILENAME, SiteError, read_secret, start_lock, write_secret
from webapp.db.database import FILENAME
from webapp.db.models.tables import utc_now
from webapp.db.startup import open_engine, open_unmigrated
from webapp.db.table_store import TableStore

_BACKUP = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=click.Path(), default=".")
@click.option("--replace", is_flag=True, help="Write over FILE, unless it is the better backup.")
@click.option("--skip-damaged", is_flag=True, help="Save the rest, if some of the site is damaged.")
def backup(file: str, replace: bool, skip_damaged: bool) -> None:
    """Check the site, running or not, and copy it to one ZIP file.

    If FILE is a folder, or is left out, the copy is named after the time.
    """
    with data_folder() as instance, open_unmigrated(instance, warn) as engine:
        target = _target(file, instance, replace)
        outcome = create.back_up(TableStore(instance, engine), target, skip_damaged)
        click.echo(f"Copied the site, with {counted(outcome.tables, 'table')}, to {target}")
        for note in outcome.notes:
            warn(note)
        click.echo("Keep it safe: it holds private tables and the site's secret.")
        if Databases(instance).names():
            click.echo("It holds no database's URL. In a new folder, run “workings connect” again.")


def _target(text: str, instance: Path, replace: bool) -> Path:
    target = Path(text)
    if target.is_dir() or text.endswith(("/", "\\")):
        target /= f"workings-{utc_now():%Y%m%d-%H%M%S}.zip"
    if target.is_symlink():
        target = target.resolve()
    if not target.parent.is_dir():
        raise SiteError(f"There is no folder {target.parent}. Make it, or name another file.")
    own = (FILENAME, SECRET_FILENAME, "tables", "uploads", "connections")
    if any(target.resolve().is_relative_to(instance / name) for name in own):
        raise SiteError(f"{target} is part of the site’s own data. Name another file.")
    if target.exists() and not target.is_file():
        raise SiteError(f"{target} is not an ordinary file. Name another.")
    if target.exists() and target.stat().st_size and not archive.is_backup(target):
        cause = f"{target} exists, and is not a backup of a Workings site, so it was kept."
        raise SiteError(f"{cause} Name another file, or delete it if it is a ruined backup.")
    if target.exists() and not replace:
        raise SiteError(f"{target} exists. Name another file, or add --replace.")
    return target


@click.command()
@click.argument("file", type=_BACKUP)
@click.option("--replace", is_flag=True, help="Give up the site's present tables and accounts.")
@click.option("--skip-damaged", is_flag=True, help="Restore the rest, if some of FILE is damaged.")
def restore(file: Path, replace: bool, skip_damaged: bool) -> None:
    """Check a backup, and put it in place of the site's data.

    Without --replace, a site that has data is left alone, and what it would lose is listed.
    """
    with (
        data_folder() as instance,
        open_engine(instance, warn) as engine,
        archive.open_archive(file) as source,
        _kept_only_if_filled(instance),
    ):
        outcome = restore_backup(TableStore(instance, engine), source, replace, skip_damaged)
    click.echo(f"Restored the site, with {counted(outcome.tables, 'table')}.")
    for note in outcome.notes:
        click.echo(note)


@contextmanager
def _kept_only_if_filled(instance: Path) -> Iterator[None]:
    """A restore that fails leaves nothing that could be taken for a site."""
    made = [folder for folder in (instance, *instance.parents) if not folder.exists()]
    instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    locks = set(instance.glob("*.lock"))
    try:
        yield
    except Exception:
        with suppress(OSError):
            if not (instance / SECRET_FILENAME).exists() and not (instance / FILENAME).exists():
                for path in set(instance.glob("*.lock")) - locks:
                    path.unlink()
            for folder in made:
                folder.rmdir()
        raise


@click.command()
@click.option("--from", "source", type=_BACKUP, help="Take it from this backup.")
@click.option("--new", is_flag=True, help="Make one. Guests can no longer open their tables.")
@click.option("--replace", is_flag=True, help="Give up the secret that the site has.")
def secret(source: Path | None, new: bool, replace: bool) -> None:
    """Give the site its lost secret back, or a new one."""
    if bool(source) == new:
        raise click.UsageError("Give either --from FILE or --new.")
    with data_folder() as instance, open_unmigrated(instance, warn) as engine:
        uses, chosen = contents(engine).uses_of_secret, ""
        if source:
            with archive.open_archive(source) as copy:
                if not (chosen := copy.secret):
                    raise SiteError(f"{source} holds no whole {SECRET_FILENAME}. Try another.")
        with start_lock(instance):
            if read_secret(instance) not in ("", chosen) and not replace:
                raise SiteError(f"The site has a secret. {uses} Add --replace to give it up.")
            write_secret(instance, chosen)
    click.echo(f"Took the secret from {source}." if source else f"Made a new secret. {uses}")
    click.echo("If the site is running, restart it.")
