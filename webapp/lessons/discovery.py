"""Finds what a package defines, so that no file has to list it."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType
from typing import Any


def modules(package: str) -> Iterator[ModuleType]:
    """Every module below a package, imported."""
    path = importlib.import_module(package).__path__
    for entry in pkgutil.walk_packages(path, f"{package}."):
        yield importlib.import_module(entry.name)


def subclasses(package: str, base: type[Any]) -> list[type[Any]]:
    """The classes that extend `base` and are defined, not merely imported, below a package."""
    return [
        item
        for module in modules(package)
        for item in vars(module).values()
        if isinstance(item, type) and item.__module__ == module.__name__ and base in item.mro()[1:]
    ]
