"""What every command does first: find the data folder, say which it is, and open it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from mathcore.errors import InputError
from webapp.datasets.parquet.store import Store
from webapp.db import full_disk
from webapp.db.backup import snapshots
from webapp.db.backup.contents import contents
from webapp.db.data_folder import SiteError, find_instance, read_secret
from webapp.db.database import SETTING, migrate, revision, revisions
from webapp.db.secure_delete import erase_traces
from webapp.db.startup import (
    lost_secret,
    may_lack_secret,
    naming_failures,
    open_site,
    unchanged_database,
)


def warn(text: str) -> None:
    click.echo(text, err=True)


@contextmanager
def data_folder() -> Iterator[Path]:
    """Turns whatever a host may meet into a message."""
    instance = find_instance()
    click.echo(f"Data folder: {instance}")
    try:
        yield instance
    except SiteError as error:
        raise click.ClickException(str(error)) from None
    except InputError as error:
        raise click.ClickException(
            str(error) if error.field == SETTING else error.message
        ) from None
    except BrokenPipeError:
        raise  # the output's reader has left, which Click deals with
    except (OSError, sqlite3.Error) as error:
        raise click.ClickException(_explained(error, instance)) from None


def _explained(error: OSError | sqlite3.Error, instance: Path) -> str:
    if full_disk.is_cause_of(error):
        return "The disk is full. Everything stored before is safe. Make room, and try again."
    path = getattr(error, "filename2", None) or getattr(error, "filename", None)
    cause = f"{path}: {error.strerror}." if path and isinstance(error, OSError) else f"{error}."
    if path and not (Path(path).is_relative_to(instance) or instance.is_relative_to(path)):
        return cause
    mend = "Run this as the site’s own user, or set WORKINGS_INSTANCE to a folder you can write to."
    return f"The data folder cannot be used: {cause}\n{mend}"


def _purpose() -> str:
    """Whether the running command may start a site, only reads one, or changes one."""
    context = click.get_current_context()
    match context.command.name:
        case "import" | "add":
            return "start"
        case "connect" if context.params["url"]:
            return "start"
        case "connect" if not context.params["name"]:
            return "read"
        case "tables" | "list":
            return "read"
        case "prune" if not context.params["delete"]:
            return "read"
    return "change"


@contextmanager
def open_store() -> Iterator[Store]:
    with data_folder() as instance:
        if (purpose := _purpose()) == "read":
            with unchanged_database(instance, warn) as engine:
                found = revision(engine)
                if found != revisions()[-1]:  # a copy is migrated in its stead
                    migrate(engine := snapshots.of_site(engine), instance)
        else:
            engine, found = open_site(instance, warn, purpose == "start"), revisions()[-1]
        try:
            with naming_failures(instance, engine):
                unsigned = not read_secret(instance) and not may_lack_secret(instance, found)
                if unsigned and (held := contents(engine)):
                    warn(lost_secret(instance, held))
                store = Store(instance, engine)
                store.clear_partial_files()
                yield store
        finally:
            if purpose != "read":
                erase_traces(engine)
            engine.dispose()
