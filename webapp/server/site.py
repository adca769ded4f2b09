"""What the server is told about the site that it serves."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flask import Flask


@dataclass(frozen=True)
class Site:
    """It is pickled for each process, so its functions must be those of a module."""

    create_app: Callable[[], Flask]
    warm_up: Callable[[Flask], None]  # in each worker, before its first request
    clean_up: Callable[[Path, int], None]  # given the data folder, and an ended worker's id
    largest_body: int  # bytes
