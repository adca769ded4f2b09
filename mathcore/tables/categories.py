"""What rows are grouped by: a value, a bin of values, or the lack of one."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, TypeAlias

from mathcore.worked import Value

Cell: TypeAlias = str | int | float | Decimal | date | None


@dataclass(frozen=True)
class Bin:
    """The values above `low`, up to and including `high`. None is an open end.

    >>> print(Bin(None, 2.5), Bin(2.5, 4.0), Bin(4.0, None))
    ≤ 2.5 (2.5, 4] > 4
    """

    low: Any
    high: Any

    @property
    def ends(self) -> list[tuple[str, Any]]:
        """The relations that a value in the bin has to its edges."""
        return [end for end in ((">", self.low), ("<=", self.high)) if end[1] is not None]

    def __str__(self) -> str:
        if self.low is None:
            return "any" if self.high is None else f"≤ {category_text(self.high)}"
        if self.high is None:
            return f"> {category_text(self.low)}"
        return f"({category_text(self.low)}, {category_text(self.high)}]"


class Gap(Enum):
    """The category of rows that lack a value, where they are not left out."""

    MISSING = "(missing)"

    def __str__(self) -> str:
        return self.value


MISSING = Gap.MISSING
Category: TypeAlias = Cell | Bin | Gap
Key: TypeAlias = tuple[Category, ...]


def category_text(category: Category) -> str:
    """As text that reads back as the same value."""
    return str(category).removesuffix(".0") if isinstance(category, float) else str(category)


def display_value(category: Category) -> Value:
    """As a value for a step or a table. An empty cell is empty."""
    if category is None:
        return ""
    return str(category) if isinstance(category, date | Bin | Gap) else category


def label(key: Key) -> str:
    return ", ".join(map(category_text, key))
