"""Descriptive statistics of one sample: a list, a frequency table or grouped classes."""

from mathcore.descriptive.description import Description, describe
from mathcore.descriptive.grouped import describe_classes

__all__ = ["Description", "describe", "describe_classes"]
