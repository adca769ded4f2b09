"""What every command does first: find the data folder, say which it is, and open it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from alembic.util import CommandError
from sqlalchemy.exc import DatabaseError

from mathcore.errors import InputError
from webapp.database import ServerError, open_database
from webapp.instance import find_instance
from webapp.stored.store import Store


@contextmanager
def data_folder() -> Iterator[Path]:
    instance = find_instance()
    click.echo(f"Data folder: {instance}")
    try:
        yield instance
    except (OSError, DatabaseError) as error:
        mend = "Set WORKINGS_INSTANCE to a folder that you can write to."
        raise click.ClickException(f"The data folder cannot be used: {error}\n{mend}") from None
    except CommandError:
        cause = "A later version of Workings made this data folder."
        raise click.ClickException(f"{cause} Upgrade, or choose another folder.") from None
    except InputError as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def open_store() -> Iterator[Store]:
    with data_folder() as instance:
        store = Store(instance, open_database(instance))
        store.clear_partial_files()
    try:
        yield store
    except InputError as error:
        raise click.ClickException(error.message) from None
    except (OSError, ServerError) as error:
        raise click.ClickException(str(error)) from None
    finally:
        store.engine.dispose()
