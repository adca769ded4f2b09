"""The SQL that adds up a number column without losing its last digits."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import sqlalchemy as sa

from mathcore.decimals import ROUNDING, crowded, decimal_places, finest_places
from mathcore.tables import scans
from mathcore.tables.source import Clause, Column, Expression, Source, bound, figure

_GLANCE = 1000
_QUICKLY_READ = 200_000  # rows, for which a further pass is not felt


@dataclass(frozen=True)
class Ruler:
    """How a column is measured: from `centre`, and if it holds decimals, in their last place."""

    places: int | None
    centre: float

    @classmethod
    def of(
        cls, source: Source, column: Column, where: Sequence[Clause] = (), thorough: bool = False
    ) -> "Ruler":
        """Unless `thorough`, a long column is checked for decimals only if its spread needs it."""
        cell, where = source.sql(column), [*where, *source.present([column])]
        scan = scans.Scan(source, [cell, *where])
        cells = [row[0] for row in source.fetch(scan.select(cell, where=where).limit(_GLANCE))]
        first = np.array(cells or [0], float)
        plain = cls(None, float(first[0]))
        if isinstance(cell.type, sa.Integer) or Decimal in map(type, cells):
            return plain
        if not np.isfinite(first).all() or (fewest := decimal_places(first)) is None:
            return plain
        if not (thorough or crowded(first) or scans.count(source) <= _QUICKLY_READ):
            return plain
        ((size,),) = source.fetch(scan.select(sa.func.max(sa.func.abs(cell)), where=where))
        finest = finest_places(min(float(size or 0), 1e308))
        for places in dict.fromkeys([min(max(fewest, 0), finest), finest]):
            if abs(places) > 300:
                break
            strays = scan.select(figure(1), where=[*where, _off_the_grid(cell, places)])
            if not source.fetch(strays.limit(1)):
                return cls(places, float(round(plain.centre * 10.0**places)))
        return plain

    def steps(self, x: Expression) -> Expression:
        return sa.func.round(_scaled(x, self.places)) if self.places else sa.cast(x, sa.Double)

    def sums(self, x: Expression, weight: Expression | None) -> list[Expression]:
        return power_sums(x, self.steps(x) - bound(self.centre), weight)


def _scaled(x: Expression, places: int) -> Expression:
    return sa.cast(x, sa.Double) * sa.cast(bound(float(f"1e{places}")), sa.Double)


def _off_the_grid(x: Expression, places: int) -> Clause:
    steps = _scaled(x, places)
    return sa.func.abs(sa.func.round(steps) - steps) > sa.func.abs(steps) * bound(ROUNDING)


def total(value: Expression, weight: Expression | None) -> Expression:
    return sa.func.sum(value if weight is None else value * weight, type_=sa.Double)


def power_sums(x: Expression, d: Expression, weight: Expression | None) -> list[Expression]:
    return [total(d, weight), total(d * d, weight), sa.func.min(x), sa.func.max(x)]
