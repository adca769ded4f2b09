"""`workings backup` and `workings restore`."""

from pathlib import Path

import click

from mathcore.errors import counted
from webapp.accounts.registry import Accounts
from webapp.cli.folder import open_store
from webapp.connected.databases import Databases
from webapp.instance import secret_key
from webapp.stored import backup as copies
from webapp.stored.records import now


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
@click.option("--replace", is_flag=True, help="Write over FILE if it exists.")
def backup(file: Path, replace: bool) -> None:
    """Copy the site, running or not, to one ZIP file.

    If FILE is a folder, or is left out, the copy is named after the time.
    """
    if file.is_dir():
        file /= f"workings-{now():%Y%m%d-%H%M%S}.zip"
    if file.exists() and not replace:
        raise click.ClickException(f"{file} exists. Name another file, or add --replace.")
    with open_store() as store:
        count = copies.back_up(store, file)
    click.echo(f"Copied the site, with {counted(count, 'table')}, to {file}")
    click.echo("Keep it safe: it holds private tables and the site's secret.")
    if Databases(store.instance).names():
        click.echo("It holds no database's URL. In a new folder, run “workings connect” again.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Give up the site's present tables and accounts.")
def restore(file: Path, replace: bool) -> None:
    """Put a backup in place of the site's data."""
    with open_store() as store:
        if (held := len(store.entries())) and not replace:
            cause = f"This site has {counted(held, 'table')}, which a restore would remove."
            raise click.ClickException(f"{cause} Add --replace, or use an empty data folder.")
        if Accounts(store).exist() and not replace:
            cause = "This site has accounts, which a restore would replace."
            raise click.ClickException(f"{cause} Add --replace, or use an empty data folder.")
        secret = secret_key(store.instance)
        count = copies.restore(store, file)
        click.echo(f"Restored the site, with {counted(count, 'table')}.")
        if secret != secret_key(store.instance):
            click.echo("If it is running, restart it, so that it knows its guests' cookies.")
