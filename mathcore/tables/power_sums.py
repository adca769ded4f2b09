"""The SQL that adds up a number column without losing its last digits."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import sqlalchemy as sa

from mathcore.numerics.decimals import ROUNDING, crowded, decimal_places, finest_places
from mathcore.tables import queries
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, Expression, bound, integer_literal

_GLANCE = 1000
_QUICKLY_READ = 200_000  # rows, for which a further pass is not felt


@dataclass(frozen=True)
class MagnitudeBand:
    """Sizes that can be squared, once multiplied by `scale`, which is a power of two.

    PostgreSQL refuses a product that underflows or overflows, so other sizes are read as 0. A group
    is added up in the band of its largest value, beside which what that drops is lost in rounding.
    """

    low: float
    high: float
    scale: float = 1

    @staticmethod
    def of(least: Any, greatest: Any) -> "MagnitudeBand":
        size = max(-least, greatest)
        return HUGE if size > 1e99 else TINY if 0 < size < 1e-61 else ORDINARY

    def kept(self, x: Expression) -> Expression:
        if self is ORDINARY and isinstance(x.type, sa.Integer):
            return x
        inside = sa.func.abs(x).between(_written(self.low), _written(self.high))
        return sa.case((inside, x), else_=integer_literal(0))

    def scaled(self, x: Expression) -> Expression:
        return _times(self.kept(x), self.scale)


TINY = MagnitudeBand(5e-324, 1e-60, 2.0**600)
ORDINARY = MagnitudeBand(1e-100, 1e100)
HUGE = MagnitudeBand(1e60, sys.float_info.max, 2.0**-600)


@dataclass(frozen=True)
class Scaling:
    """How a column is measured: from `centre`, and if it holds decimals, in their last place."""

    places: int | None
    centre: float | Fraction
    band: MagnitudeBand = ORDINARY

    @classmethod
    def of(
        cls,
        source: Source,
        column: Column,
        where: Sequence[Clause] = (),
        band: MagnitudeBand = ORDINARY,
        thorough: bool = False,
    ) -> "Scaling":
        """Unless `thorough`, a long column is checked for decimals only if its spread needs it."""
        cell, where = source.sql(column), [*where, *source.present([column])]
        scan = queries.Scan(source, [cell, *where])
        cells = [row[0] for row in source.fetch(scan.select(cell, where=where).limit(_GLANCE))]
        first = np.array(cells or [0], float)
        first[~((band.low <= np.abs(first)) & (np.abs(first) <= band.high))] = 0
        plain = cls(None, float(first[0]) * band.scale, band)
        if isinstance(cell.type, sa.Integer) or Decimal in map(type, cells):
            return plain
        if (fewest := decimal_places(first)) is None:
            return plain
        if not (thorough or crowded(first) or queries.count(source) <= _QUICKLY_READ):
            return plain
        x = band.kept(source.bare(column))
        ((size,),) = source.fetch(scan.select(sa.func.max(sa.func.abs(x)), where=where))
        finest = finest_places(min(float(size or 0), 1e308))
        for places in dict.fromkeys([min(max(fewest, 0), finest), finest]):
            if abs(places) > 300:
                break
            strays = scan.select(integer_literal(1), where=[*where, _off_the_grid(x, places)])
            if not source.fetch(strays.limit(1)):
                return cls(places, float(round(first[0] * 10.0**places)), band)
        return plain

    @property
    def unit(self) -> Fraction:
        if self.places is None:
            return 1 / Fraction(self.band.scale)
        return Fraction(10) ** -self.places

    def steps(self, x: Expression) -> Expression:
        if self.places is None:
            return self.band.scaled(x)
        steps = _times(self.band.kept(x), float(f"1e{self.places}"))
        return sa.func.round(steps) if self.places else steps

    def sums(self, x: Expression, weight: Expression | None) -> list[Expression]:
        return power_sums(x, self.steps(x) - bound(float(self.centre)), weight)


def _written(number: float) -> Expression:
    return sa.literal_column(repr(number))


def _times(x: Expression, factor: float) -> Expression:
    x = sa.cast(x, sa.Double)
    return x if factor == 1 else x * sa.cast(bound(factor), sa.Double)


def _off_the_grid(x: Expression, places: int) -> Clause:
    steps = _times(x, float(f"1e{places}"))
    return sa.func.abs(sa.func.round(steps) - steps) * bound(1 / ROUNDING) > sa.func.abs(steps)


def total(value: Expression, weight: Expression | None) -> Expression:
    return sa.func.sum(value if weight is None else value * weight, type_=sa.Double)


def power_sums(x: Expression, d: Expression, weight: Expression | None) -> list[Expression]:
    return [total(d, weight), total(d * d, weight), sa.func.min(x), sa.func.max(x)]
