"""Data as people type and paste it. A cell means the same in a list, a matrix and a file.

Each reader gives its values with `notices` on what it left out. Text that has more than one
sensible reading raises `AmbiguityError`, whose `choices` spell each reading plainly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mathcore.reading.baskets import read_baskets as read_baskets
    from mathcore.reading.cases import read_cases as read_cases
    from mathcore.reading.counts import read_two_way as read_two_way
    from mathcore.reading.labels import read_labels as read_labels
    from mathcore.reading.labels import read_names as read_names
    from mathcore.reading.lists import read_numbers as read_numbers
    from mathcore.reading.matrices import read_matrix as read_matrix
    from mathcore.reading.numbers import parse_number as parse_number
    from mathcore.reading.points import read_points as read_points
else:
    _MODULES = {
        "parse_number": "numbers",
        "read_baskets": "baskets",
        "read_cases": "cases",
        "read_labels": "labels",
        "read_matrix": "matrices",
        "read_names": "labels",
        "read_numbers": "lists",
        "read_points": "points",
        "read_two_way": "counts",
    }
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        """The readers use other packages, which themselves need this one's rules for cells."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
