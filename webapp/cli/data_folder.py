"""What every command does first: find the data folder, say which it is, and open it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import click

from mathcore.errors import InputError
from webapp.cli.output import warn
from webapp.datasets.parquet.store import Store
from webapp.db import full_disk
from webapp.db.backup import snapshots
from webapp.db.backup.contents import contents
from webapp.db.data_folder import SiteError, find_instance, read_secret
from webapp.db.schema import migrate, revision, revisions
from webapp.db.secure_delete import erase_traces
from webapp.db.startup import (
    explain_failures,
    lost_secret_message,
    may_lack_secret,
    open_site,
    open_unmigrated,
)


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
        is_setting = error.field.startswith("WORKINGS_")
        raise click.ClickException(str(error) if is_setting else error.message) from None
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


@contextmanager
def open_store(purpose: Literal["read", "change", "start"] = "change") -> Iterator[Store]:
    """Only "start" may make a new site, and "read" migrates nothing."""
    with data_folder() as instance:
        if purpose == "read":
            with open_unmigrated(instance, warn) as engine:
                found = revision(engine)
                if found != revisions()[-1]:  # a copy is migrated in its stead
                    migrate(engine := snapshots.of_site(engine), instance)
        else:
            engine, found = open_site(instance, warn, purpose == "start"), revisions()[-1]
        try:
            with explain_failures(instance, engine):
                unsigned = not read_secret(instance) and not may_lack_secret(instance, found)
                if unsigned and (held := contents(engine)):
                    warn(lost_secret_message(instance, held))
                store = Store(instance, engine)
                store.clear_partial_files()
                yield store
        finally:
            if purpose != "read":
                erase_traces(engine)
            engine.dispose()
