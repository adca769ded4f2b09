"""The `workings` command."""

import gc
import sys
from importlib import import_module

import click

_COMMANDS = {
    "backup": ("backup", "backup"),
    "connect": ("connect", "connect"),
    "delete": ("tables", "delete"),
    "disconnect": ("connect", "disconnect"),
    "import": ("import_table", "import_table"),
    "prune": ("tables", "prune"),
    "restore": ("backup", "restore"),
    "secret": ("backup", "secret"),
    "serve": ("serve", "serve"),
    "tables": ("tables", "list_tables"),
    "user": ("user", "user"),
}


class _Commands(click.Group):
    """Loads only the command that is asked for, since loading is most of a short one's time."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        # An unknown name loads them all, so that Click can suggest the nearest.
        for each in [name] if name in _COMMANDS else _COMMANDS:
            module, function = _COMMANDS[each]
            self.add_command(getattr(_loaded(f"{__name__}.{module}"), function))
        return super().get_command(context, name)


def _loaded(module: str) -> object:
    """Modules are never garbage. Searching them, now and at exit, takes a third of a short run."""
    if module not in sys.modules:
        gc.disable()
        try:
            import_module(module)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[module]


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(package_name="workings")
def main() -> None:
    """Probability, regression and data mining in the browser, with every step shown."""
