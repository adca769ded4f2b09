"""Short algorithms, traced."""

from mathcore.classics.divide_and_conquer import maximum
from mathcore.classics.increasing_subsequence import longest_increasing
from mathcore.classics.roman import from_roman, to_roman

__all__ = ["from_roman", "longest_increasing", "maximum", "to_roman"]
