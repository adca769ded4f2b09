"""Finds the families by scanning their package."""

import importlib
import pkgutil
from collections.abc import Iterator

from mathcore.distributions.base import Distribution
from mathcore.errors import InputError, did_you_mean, quoted


def _scan() -> Iterator[type[Distribution]]:
    package = importlib.import_module("mathcore.distributions.families")
    for entry in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{entry.name}")
        for item in vars(module).values():
            is_family = isinstance(item, type) and issubclass(item, Distribution)
            if is_family and item.__module__ == module.__name__:
                yield item


_BY_SLUG = {family.slug: family for family in sorted(_scan(), key=lambda family: family.title)}


def all_families() -> tuple[type[Distribution], ...]:
    """Every family, in order of title.

    >>> all_families()[0].title
    'Bernoulli'
    """
    return tuple(_BY_SLUG.values())


def get(slug: str) -> type[Distribution]:
    """The class of a family.

    Args:
        slug: Its name in a URL.

    >>> get("chi-square")(df=3).mean
    3.0
    """
    if slug not in _BY_SLUG:
        offer = did_you_mean(str(slug), list(_BY_SLUG)) or f"Choose one of: {', '.join(_BY_SLUG)}."
        raise InputError("family", f"There is no distribution called {quoted(str(slug))}. {offer}")
    return _BY_SLUG[slug]
