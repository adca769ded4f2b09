"""The `workings` command."""

import gc
import sys
from importlib import import_module

import click

_COMMANDS = {  # of each module
    "backup": ["backup", "restore", "secret"],
    "connect": ["connect", "disconnect"],
    "import_table": ["import"],
    "serve": ["serve"],
    "tables": ["tables", "delete", "prune"],
    "user": ["user"],
}


class _Commands(click.Group):
    """Loads only the command that is asked for, since loading is most of a short one's time."""

    def list_commands(self, context: click.Context) -> list[str]:
        return sorted(name for names in _COMMANDS.values() for name in names)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        # An unknown name loads them all, so that Click can suggest the nearest.
        for module in [each for each in _COMMANDS if name in _COMMANDS[each]] or _COMMANDS:
            for item in vars(_loaded(f"{__name__}.{module}")).values():
                if isinstance(item, click.Command) and item.name in _COMMANDS[module]:
                    self.add_command(item)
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
