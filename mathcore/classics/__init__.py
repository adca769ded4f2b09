"""Short algorithms, traced."""

from mathcore.classics.halving import maximum
from mathcore.classics.links import longest_increasing
from mathcore.classics.roman import from_roman, to_roman

__all__ = ["from_roman", "longest_increasing", "maximum", "to_roman"]
