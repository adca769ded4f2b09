"""Runs the `workings` command in this process."""

from click.testing import CliRunner

from webapp.cli import main


def run_command(*arguments, instance=None, fails=False, typed=None):
    """What it printed. Without `instance`, the environment names the data folder."""
    settings = {"WORKINGS_INSTANCE": str(instance)} if instance else {}
    words = list(map(str, arguments))
    result = CliRunner().invoke(main, words, typed, settings, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output
