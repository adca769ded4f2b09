"""Judging a reader's list, interval or matrix by what it means, with room for their rounding."""

from mathcore.equivalence.typed import read_typed

__all__ = ["read_typed"]
