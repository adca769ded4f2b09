"""`workings tables`, `workings delete` and `workings prune`."""

from datetime import timedelta

import click

from mathcore.errors import counted
from webapp.cli.data_folder import open_store
from webapp.datasets.parquet.drafts import Drafts
from webapp.datasets.quotas import Quotas, size_text
from webapp.db.models.tables import MEMBER, TABLES, TableEntry, is_member, utc_now


def _line(entry: TableEntry) -> str:
    who = "public" if entry.public else "private" if entry.owner else "unclaimed"
    if not (entry.name or entry.public):
        who = "member" if is_member(entry.owner) else "guest"
    size = f"{counted(entry.rows, 'row')}, {size_text(entry.size)}"
    if entry.connection:
        who, size = who.replace("unclaimed", "admins only"), f"in {entry.connection}"
    return f"{entry.slug}  {who}, {size}, last used {entry.used}"


@click.command("tables")
def list_tables() -> None:
    """List the stored tables."""
    with open_store("read") as store:
        click.echo("\n".join(map(_line, store.entries())) or "No table is stored.")


@click.command()
@click.argument("name")
def delete(name: str) -> None:
    """Delete one table, given its --name or its slug."""
    with open_store() as store:
        found = store.find((TABLES.c.name == name) | (TABLES.c.slug == name))
        if not found:
            raise click.ClickException(f"No table is named {name}. “workings tables” lists them.")
        store.delete(found.slug)
        click.echo(f"Deleted {_line(found)}")


@click.command()
@click.option("--days", default=180, type=click.IntRange(0, 36500), help="Unused for this long.")
@click.option("--delete", is_flag=True, help="Delete them. Without this they are only listed.")
def prune(days: int, delete: bool) -> None:
    """List guests' unused tables and, when told to, delete them."""
    guests = (TABLES.c.name.is_(None), ~TABLES.c.public, ~TABLES.c.owner.startswith(MEMBER))
    idle = (*guests, TABLES.c.used <= utc_now().date() - timedelta(days))
    with open_store("change" if delete else "read") as store:
        unused = store.entries(*idle)
        if delete:
            unused = [entry for entry in unused if store.delete(entry.slug, *idle)]
            Drafts(store, Quotas()).sweep()
        for entry in unused:
            click.echo(_line(entry))
        for path in store.strays(remove=delete):
            click.echo(f"{path}  belongs to no table")
    total = f"{counted(len(unused), 'table')} ({size_text(sum(each.size for each in unused))})"
    click.echo(f"Deleted {total}." if delete else f"Unused: {total}. Add --delete to delete.")
