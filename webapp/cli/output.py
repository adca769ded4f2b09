"""How commands print warnings, users' text and links."""

import os
import re

import click


def printable(text: str) -> str:
    """A file's cells may hold codes that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def site_address() -> str:
    local = f"http://127.0.0.1:{os.environ.get('WORKINGS_PORT', '8000')}"
    return (os.environ.get("WORKINGS_PUBLIC_URL") or local).rstrip("/")


def warn(text: str) -> None:
    click.echo(text, err=True)
