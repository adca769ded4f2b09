"""Typed matrices."""

from collections.abc import Sequence
from fractions import Fraction

from mathcore.reading import read_matrix


def parse_rows(text: str, field: str) -> Sequence[Sequence[Fraction]]:
    return read_matrix(text, field).rows
