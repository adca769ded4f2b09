"""`workings user`."""

import sys

import click

from mathcore.errors import InputError
from webapp.accounts import lockout
from webapp.accounts.users import Accounts
from webapp.cli.data_folder import open_store
from webapp.db.models.accounts import ROLES

_name = click.argument("name")
_from_stdin = click.option(
    "--password-stdin", is_flag=True, help="Read the password from the first line of input."
)


@click.group()
def user() -> None:
    """Make and manage accounts. Start with: workings user add NAME"""


def _password(from_stdin: bool) -> str:
    if from_stdin or not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))


@user.command()
@_name
@click.option("--role", type=click.Choice(ROLES), help="[default: admin if first, else member]")
@_from_stdin
def add(name: str, role: str | None, password_stdin: bool) -> None:
    """Make an account, asking for its password."""
    with open_store("start") as store:
        accounts = Accounts(store)
        role = role or ("member" if accounts.exist() else "admin")
        account = accounts.add(accounts.free_name(name), role, _password(password_stdin))
    click.echo(f"Added {account.name} as {role}. Sign in under Account, at the top of any page.")


@user.command("list")
def list_accounts() -> None:
    """List the accounts."""
    with open_store("read") as store:
        entries = Accounts(store).entries()
    lines = (f"{each.name}  {each.role}{', disabled' * each.disabled}" for each in entries)
    click.echo("\n".join(lines) or "There is no account. “workings user add NAME” makes an admin.")


@user.command()
@_name
@_from_stdin
def password(name: str, password_stdin: bool) -> None:
    """Set a password, ending the account's sessions and tokens."""
    with open_store() as store:
        accounts = Accounts(store)
        accounts.set_password(accounts.named(name), _password(password_stdin))
    click.echo(f"{name} has a new password, and is signed out everywhere.")


@user.command()
@_name
@click.argument("role", type=click.Choice(ROLES))
def role(name: str, role: str) -> None:
    """Change an account's role."""
    with open_store() as store:
        accounts = Accounts(store)
        accounts.set_role(accounts.named(name), role)
    click.echo(f"The role of {name} is now {role}.")


@user.command()
@_name
def disable(name: str) -> None:
    """Shut an account out, keeping its tables."""
    _set_disabled(name, True)


@user.command()
@_name
def enable(name: str) -> None:
    """Let a disabled account in again."""
    _set_disabled(name, False)


def _set_disabled(name: str, disabled: bool) -> None:
    with open_store() as store:
        accounts = Accounts(store)
        accounts.set_disabled(accounts.named(name), disabled)
    click.echo(f"{name} is {'disabled' if disabled else 'enabled'}.")


@user.command()
def unlock() -> None:
    """Forget all wrong passwords, so that nobody has to wait."""
    with open_store() as store:
        lockout.clear(store.engine)
    click.echo("Everyone may try to sign in again.")


@user.command()
@_name
@click.option("--tables-to", metavar="NAME", help="The account that takes over its tables.")
@click.option("--delete-tables", is_flag=True, help="Delete its tables too.")
def delete(name: str, tables_to: str | None, delete_tables: bool) -> None:
    """Delete an account. If it has tables, say what becomes of them."""
    if tables_to and delete_tables:
        raise click.UsageError("Give --tables-to or --delete-tables, not both.")
    with open_store() as store:
        accounts = Accounts(store)
        heir = accounts.named(tables_to) if tables_to else None
        try:
            accounts.delete(accounts.named(name), heir, delete_tables)
        except InputError as error:
            options = " (See --tables-to and --delete-tables.)" * (error.field == "heir")
            raise click.ClickException(error.message + options) from None
    click.echo(f"Deleted {name}.")
