"""The `workings` command."""

import click

from webapp.cli import connect, keeping, serve, tables, user


@click.group(context_settings={"show_default": True})
@click.version_option(package_name="workings")
def main() -> None:
    """Probability, regression and data mining in the browser, with every step shown."""


for command in (
    serve.serve,
    tables.import_table,
    tables.list_tables,
    tables.delete,
    tables.prune,
    connect.connect,
    connect.disconnect,
    keeping.backup,
    keeping.restore,
    user.user,
):
    main.add_command(command)
