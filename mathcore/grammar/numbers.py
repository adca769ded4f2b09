"""Typed numbers and lists of numbers, read as exact fractions."""

from mathcore.reading import read_numbers as parse_numbers
from mathcore.reading.numbers import last_place, parse_number

__all__ = ["last_place", "parse_number", "parse_numbers", "without_unit"]


def without_unit(text: str, unit: str) -> str:
    return text.replace(unit, "", 1).strip() if unit else text
