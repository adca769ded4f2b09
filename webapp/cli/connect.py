"""`workings connect` and `workings disconnect`. Nothing here prints a URL or any part of one."""

import logging
import sys
from dataclasses import replace
from typing import Any

import click

from mathcore.errors import InputError, counted
from webapp.accounts.users import Accounts
from webapp.cli.data_folder import open_store
from webapp.cli.output import printable, site_address
from webapp.datasets.external import discovery
from webapp.datasets.external.registry import (
    DEFAULT_DEADLINE,
    LONGEST_DEADLINE,
    Database,
    Databases,
    checked_url,
)
from webapp.datasets.external.session import DatabaseError
from webapp.datasets.parquet.store import Store
from webapp.db.models.tables import TABLES

# Click would repeat a stray argument, which may be a URL, in its error.
_QUIET_ABOUT_EXTRAS = {"allow_extra_args": True}


@click.command(context_settings=_QUIET_ABOUT_EXTRAS)
@click.argument("url", required=False)
@click.option("--name", help="What this site calls the database.")
@click.option("--table", "tables", multiple=True, metavar="TABLE[=NAME]", help="Expose this one.")
@click.option("--schema", help="Where the tables are.  [default: the URL's own]")
@click.option("--title", help="The table's name on the page.  [default: NAME]")
@click.option("--owner", metavar="ACCOUNT", help="Who may read and share the tables.")
@click.option("--public", is_flag=True, help="Let every visitor read the tables.")
@click.option(
    "--deadline",
    type=click.FloatRange(0.1, LONGEST_DEADLINE),
    help=f"Seconds that a page may wait for it.  [default: {DEFAULT_DEADLINE}]",
)
@click.option("--replace", is_flag=True, help="Change the URL of the database with this name.")
def connect(url: str | None, name: str | None, tables: tuple[str, ...], **options: Any) -> None:
    """Ask questions of tables that stay in another database.

    URL is a SQLAlchemy URL for PostgreSQL, MariaDB, Trino, SQLite or DuckDB. Give - to type it or
    pipe it in, which keeps its password out of the process list and the shell's history. Leave it
    out to use the database that has --name already.

    With no --table, this lists the database's tables. With no arguments, it lists the databases.
    Without --owner or --public, only admins can read a table until they share or publish it.
    """
    _refuse_extras("Give one URL, in quotes, and put --table before each table.")
    if not name and (url or tables):
        raise click.UsageError("Add --name, to say what this site should call the database.")
    if options["title"] and len(tables) != 1:
        raise click.UsageError("--title needs exactly one --table.")
    logging.getLogger("webapp.datasets.external").setLevel(logging.ERROR)  # failures are told below
    with open_store("start" if url else "change" if name else "read") as store:
        try:
            if name:
                _connect(store, _chosen(store, name, url, options), tables, options)
            else:
                _list(store)
        except DatabaseError as error:
            said = f"\nThe driver says: {printable(error.detail)}" * bool(error.detail)
            cause = "took too long" if error.code == 504 else "cannot be read"
            told = f"The database {cause}, and nothing was changed."
            raise click.ClickException(told + (said or f" {error.description}")) from None
        finally:
            logging.getLogger("webapp.datasets.external").setLevel(logging.NOTSET)


def _refuse_extras(mend: str) -> None:
    if click.get_current_context().args:
        raise click.UsageError(f"There are too many arguments. {mend}")


def _chosen(store: Store, name: str, url: str | None, options: dict[str, Any]) -> Database:
    old = Databases(store.instance).find(name)
    if url == "-":
        typed = sys.stdin.isatty()
        url = click.prompt("URL", hide_input=True) if typed else sys.stdin.readline()
    if url is not None:
        new = Database(name, checked_url(url), old.deadline if old else DEFAULT_DEADLINE)
        if old and old.url != new.url and not options["replace"]:
            cause = f"{name} has another URL, and its tables would be read from this one."
            raise InputError("name", f"{cause} Add --replace, or choose another --name.")
    elif old:
        new = old
    else:
        raise InputError("name", f"No database is named {name}. Give its URL too.")
    return replace(new, deadline=options["deadline"] or new.deadline)


def _connect(store: Store, database: Database, tables: tuple[str, ...], options: Any) -> None:
    access: dict[str, Any] = {"public": True} if options["public"] else {}
    if options["owner"]:
        access["owner"] = Accounts(store).named(options["owner"], "owner").id
    # A page's deadline may be too short to look a large table over.
    patient = replace(database, deadline=max(database.deadline, DEFAULT_DEADLINE))
    found = [discovery.survey_table(patient, text, options["schema"]) for text in tables]
    offered = [] if tables else discovery.table_names(patient, options["schema"])
    discovery.connect_tables(store, database, found, access, options["title"])
    click.echo(f"Connected {_line(database)}")
    if not tables:
        click.echo(f"It has {counted(len(offered), 'table')}. Add --table for each one to expose.")
        click.echo("".join(f"  {printable(each)}\n" for each in offered), nl=False)
    for table in found:
        (entry,) = store.entries(TABLES.c.name == table.name)
        who = "private" if entry.owner else "for admins only, until shared or published"
        size = counted(len(table.reading.columns), "column")
        click.echo(printable(f"{table.place}: {size}, {'public' if entry.public else who}"))
        for notice in table.reading.notices:
            click.echo(f"  {printable(notice)}")
        click.echo(f"{site_address()}{entry.path}")
    if found and not (access or Accounts(store).exist()):
        click.echo("There is no admin yet. “workings user add NAME” makes one.")


def _line(database: Database) -> str:
    return f"{database.name}: {database.kind.title}, with a deadline of {database.deadline:g} s"


def _list(store: Store) -> None:
    databases, entries = Databases(store.instance), store.entries(TABLES.c.connection.is_not(None))
    names = sorted({*databases.names(), *(entry.connection or "" for entry in entries)})
    for name in names:
        database = databases.find(name)
        click.echo(_line(database) if database else f"{name}: connect it again, with its URL")
        click.echo("".join(f"  {e.path}\n" for e in entries if e.connection == name), nl=False)
    if not names:
        click.echo("No database is connected.")


@click.command(context_settings=_QUIET_ABOUT_EXTRAS)
@click.argument("name")
def disconnect(name: str) -> None:
    """Take a database's tables off the site, and forget its URL. The database is not touched."""
    _refuse_extras("Give one name.")
    with open_store() as store:
        known = Databases(store.instance).find(name)
        if not (count := discovery.disconnect(store, name)) and not known:
            raise click.ClickException(f"No database is named {name}. See “workings connect”.")
    click.echo(f"Disconnected {name}, and took {counted(count, 'table')} off the site.")
