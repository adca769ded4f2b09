"""Probability distributions. Each file in `families/` holds one, and is found by being there.

>>> from mathcore import distributions
>>> round(distributions.Gamma(shape=3, scale=2).cdf(2), 10)
0.0803013971
>>> distributions.get("gamma") is distributions.Gamma
True
"""

import importlib
import pkgutil
from collections.abc import Iterator

from mathcore.distributions import pearson, snippets
from mathcore.distributions.base import Distribution
from mathcore.distributions.continuous import Continuous
from mathcore.distributions.discrete import Discrete
from mathcore.errors import InputError, did_you_mean, quoted


def _scan() -> Iterator[type[Distribution]]:
    package = importlib.import_module(f"{__name__}.families")
    for entry in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{entry.name}")
        for item in vars(module).values():
            is_family = isinstance(item, type) and issubclass(item, Distribution)
            if is_family and item.__module__ == module.__name__:
                yield item


_BY_SLUG = {family.slug: family for family in sorted(_scan(), key=lambda family: family.title)}
globals().update({family.__name__: family for family in _BY_SLUG.values()})
__all__ = ["Continuous", "Discrete", "Distribution", "families", "get", "pearson", "snippets"]
__all__ += [family.__name__ for family in _BY_SLUG.values()]


# This takes its name over from the subpackage, which the scan has imported by now.
def families() -> tuple[type[Distribution], ...]:
    """Every family, in order of title.

    >>> families()[0].title
    'Bernoulli'
    """
    return tuple(_BY_SLUG.values())


def get(slug: str) -> type[Distribution]:
    """The class of the family whose name in a URL is `slug`.

    >>> get("chi-square")(df=3).mean
    3.0
    """
    if not isinstance(slug, str) or slug not in _BY_SLUG:
        offer = did_you_mean(str(slug), list(_BY_SLUG)) or f"Choose one of: {', '.join(_BY_SLUG)}."
        raise InputError("family", f"There is no distribution called {quoted(str(slug))}. {offer}")
    return _BY_SLUG[slug]


def __getattr__(name: str) -> type[Distribution]:
    """Tells type checkers what `distributions.Gamma` is; only unknown names arrive here."""
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
