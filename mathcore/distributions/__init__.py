"""Probability distributions. Each file in `families/` holds one, and is found by being there.

>>> from mathcore import distributions
>>> round(distributions.Gamma(shape=3, scale=2).cdf(2), 10)
0.0803013971
>>> distributions.get("gamma") is distributions.Gamma
True
"""

from mathcore.distributions import pearson, snippets
from mathcore.distributions.base import Distribution
from mathcore.distributions.continuous import Continuous
from mathcore.distributions.discrete import Discrete
from mathcore.distributions.registry import all_families, get

__all__ = ["Continuous", "Discrete", "Distribution", "families", "get", "pearson", "snippets"]
__all__ += [family.__name__ for family in all_families()]

# The function takes this name over from the subpackage, which the registry has imported by now.
families = all_families

globals().update({family.__name__: family for family in all_families()})


def __getattr__(name: str) -> type[Distribution]:
    """Tells type checkers what `distributions.Gamma` is; only unknown names arrive here."""
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
