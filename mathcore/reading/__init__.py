"""Data as people type and paste it. A cell means the same in a list, a matrix and a file.

Each reader gives its values with `notices` on what it left out, and names `field` in its errors.
Text with several sensible readings raises `AmbiguityError`, whose `choices` spell each plainly.
"""

from mathcore.reading.baskets import read_baskets
from mathcore.reading.cases import read_cases
from mathcore.reading.labels import read_labels, read_named_lists, read_names
from mathcore.reading.lists import read_numbers
from mathcore.reading.matrices import read_matrix
from mathcore.reading.points import read_points
from mathcore.reading.two_way_tables import read_two_way
from mathcore.reading.values.numbers import parse_number

__all__ = [
    "parse_number",
    "read_baskets",
    "read_cases",
    "read_labels",
    "read_matrix",
    "read_named_lists",
    "read_names",
    "read_numbers",
    "read_points",
    "read_two_way",
]
