"""Counts, means and spreads of a number column, by group."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import sqlalchemy as sa

from mathcore.errors import InputError, quoted
from mathcore.numerics.decimals import as_typed
from mathcore.numerics.floats import as_float, square_root
from mathcore.numerics.weights import weight_of
from mathcore.tables import queries
from mathcore.tables.categories import Key
from mathcore.tables.conditions import left_out_notice
from mathcore.tables.counts import MAX_GROUPS, MAX_LISTED, Counts, Grouping, count_rows
from mathcore.tables.power_sums import HUGE, ORDINARY, MagnitudeBand, Scaling, power_sums, total
from mathcore.tables.quartiles import Quartiles, quartiles
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.sql import Clause, Expression, Statement, integer_literal
from mathcore.worked import Calculation, Formula, Step, short_repr

_MOST_CANCELLATION = 100  # costs two of a float's sixteen digits


@short_repr("n", "mean", "sd")
@dataclass(frozen=True)
class Moments:
    """`squares` adds up the squared distances from the mean; None if they cannot be told."""

    n: float
    centre: Fraction | None
    squares: Fraction | None
    least: Any
    greatest: Any
    are_shares: bool = False  # whether `n` adds up shares

    @property
    def mean(self) -> float | None:
        return None if self.centre is None else float(self.centre)

    @property
    def total(self) -> float | None:
        return None if self.centre is None else as_float(self.centre * as_typed(self.n))

    @property
    def sd(self) -> float | None:
        """Divides by n − 1; or for shares, which describe a whole population, by their sum."""
        below = as_typed(self.n) - (not self.are_shares)
        return None if self.squares is None or below <= 0 else square_root(self.squares / below)


class _Sums(NamedTuple):
    """One group's distances d from a centre, added up. Both are as a `Scaling` measures them."""

    n: int
    d: float
    dd: float
    least: Any
    greatest: Any
    scaling: Scaling

    @property
    def band(self) -> MagnitudeBand:
        return MagnitudeBand.of(self.least, self.greatest)

    def lose_digits(self) -> bool:
        if self.least == self.greatest:
            return False
        if _beyond_floats(self.least) or _beyond_floats(self.greatest):
            return True
        return self.dd >= _MOST_CANCELLATION * (self.dd - self.d / self.n * self.d)

    def moments(self) -> Moments:
        n, d, dd, least, greatest, scaling = self
        if not all(each is not None and math.isfinite(each) for each in (least, greatest, d)):
            return Moments(n, None, None, least, greatest)
        if least == greatest:
            only = Fraction(least) if scaling.places is None else as_typed(least)
            return Moments(n, only, Fraction(0), least, greatest)
        unit, shift = scaling.unit, Fraction(d) / n
        # Different values with no squared distance between them are too close for a float.
        squares = max(Fraction(dd) - shift * Fraction(d), Fraction(0)) * unit**2 if dd else None
        return Moments(n, (Fraction(scaling.centre) + shift) * unit, squares, least, greatest)


@short_repr("counts", "moments")
@dataclass(frozen=True)
class GroupStatistics:
    counts: Counts
    of: Column | None
    moments: Mapping[Key, Moments]
    overall: Moments | None
    quartiles: Mapping[Key, Quartiles] = field(default_factory=dict)
    overall_quartiles: Quartiles | None = None


@table_calculation
def by_group(
    source: Source, by: Sequence[str], of: str | None = None, medians: bool = True
) -> Calculation[GroupStatistics]:
    """Groups `source` `by` some columns, with the mean and spread `of` another if one is named.

    With `medians` it finds the quartiles too, for which the database must sort that column.

    >>> from mathcore.tables import from_rows
    >>> by_group(from_rows({"pet": ["cat"] * 3, "kg": [3, 4, 5]}), ["pet"], "kg").answer.moments
    {('cat',): Moments(n=3, mean=4, sd=1)}
    """
    columns = source.named(by, "by")
    if of is None:
        counts = yield from count_rows(source, columns)
        yield from counts.notices()
        return GroupStatistics(counts, None, {}, None)
    if (column := source.column(of, "of")).kind != "number":
        raise InputError("of", f"{quoted(of)} does not hold numbers. Choose one that does.")
    grouping = Grouping(source, columns)
    yield from grouping.steps()
    found, statement = moments(grouping, column)
    where = [*grouping.complete, *source.present([column])]
    cells = {key: each.n for key, each in list(found.items())[:MAX_GROUPS]}
    counts = grouping.counts(cells, len(found) > MAX_GROUPS, where, statement)
    needed = dict.fromkeys([column] if source.keep_missing else [*columns, column])
    yield from left_out_notice(counts.left_out, counts.rows, list(needed))
    yield from counts.lost_notices()
    yield from counts.cut_notice(MAX_LISTED)
    yield Step(
        "Add up each group",
        "The database measures each value of $name from a nearby centre c, and adds up those "
        "distances d and their squares. Squaring the values themselves would lose digits. "
        "Decimals are first scaled to whole numbers, which a computer holds exactly.",
        r"\bar{x} = c + \frac{\sum d}{n} \qquad "
        r"\sum (x - \bar{x})^2 = \sum d^2 - \frac{\left(\sum d\right)^2}{n}",
        {"name": column.name},
        code=counts.sql,
        method="sums in SQL",
        outcome="" if found else "undefined",
    )
    for key in counts.listed(1):
        yield _example(counts.equalities(key), found[key])
    parts = moments(Grouping(source, ()), column, where)[0] if counts.cut else found
    result = GroupStatistics(counts, column, found, pooled(parts.values()))
    if not (medians and result.overall and result.overall.centre is not None):
        return result
    middles, statement = quartiles(grouping, column)
    text = "The database sorts each group’s values of $name, and finds those on either side of "
    text += (
        "position 1 + (n − 1)p, for p = ¼, ½ and ¾. The quartiles are interpolated between them."
    )
    code = source.sql_text(statement)
    yield Step("Find the medians and quartiles", text, values={"name": column.name}, code=code)
    overall = quartiles(Grouping(source, ()), column, where)[0][()]
    return replace(result, quartiles=middles, overall_quartiles=overall)


def _example(group: Formula, each: Moments) -> Step:
    squares = None if each.squares is None else as_float(each.squares)
    in_range = squares not in (None, math.inf) and bool(squares) == bool(each.squares)
    below = "$n" if each.are_shares else "$n - 1"
    root = rf"\sqrt{{\frac{{$squares}}{{{below}}}}} = " * in_range
    spread = rf" \qquad s = {root}$sd" * (each.sd is not None)
    return Step(
        "Where $group",
        "The mean and standard deviation of the largest group. The others go the same way.",
        r"\bar{x} = \frac{$total}{$n} = $mean" + spread,
        {"group": group, "total": each.total, "n": each.n, "mean": each.mean}
        | {"squares": squares, "sd": each.sd},
    )


def pooled(groups: Iterable[Moments]) -> Moments | None:
    if not (parts := list(groups)):
        return None
    n, ends = sum(p.n for p in parts), (min(p.least for p in parts), max(p.greatest for p in parts))
    centres = [(as_typed(part.n), part.centre) for part in parts if part.centre is not None]
    within = [part.squares for part in parts if part.squares is not None]
    if len(centres) < len(parts):
        return Moments(n, None, None, *ends)
    # Rounded to a grid far finer than any float here, so that the fractions stay short.
    grid = 2**1200
    centres = [(size, Fraction(round(centre * grid), grid)) for size, centre in centres]
    mean = sum((size * centre for size, centre in centres), Fraction(0)) / as_typed(n)
    between = sum((size * (centre - mean) ** 2 for size, centre in centres), Fraction(0))
    squares = between + sum(within) if len(within) == len(parts) else None
    return Moments(n, mean, squares, *ends, parts[0].are_shares)


def moments(
    grouping: Grouping, column: Column, where: Sequence[Clause] = ()
) -> tuple[dict[Key, Moments], Statement]:
    """The largest groups first. Those of huge or tiny numbers are added up again, to scale."""
    found, statement = _added_up(grouping, column, where, ORDINARY)
    for band in {each.band for each in found.values()} - {ORDINARY}:
        again = _added_up(grouping, column, where, band)[0]
        found |= {key: each for key, each in again.items() if each.band is band}
    scale = grouping.source.share_scale
    return {grouping.key(k): _unscaled(x.moments(), scale) for k, x in found.items()}, statement


def _unscaled(found: Moments, scale: int) -> Moments:
    if not scale:
        return found
    squares = found.squares and found.squares / scale
    return replace(found, n=weight_of(int(found.n), scale), squares=squares, are_shares=True)


def _added_up(
    grouping: Grouping, column: Column, where: Sequence[Clause], band: MagnitudeBand
) -> tuple[dict[Any, _Sums], Statement]:
    """Right for the groups in this band. One pass, unless they lie too far apart for one centre."""
    source, cell = grouping.source, grouping.source.sql(column)
    where = [*where, *grouping.complete]
    statement = _from_summary(grouping, column, where) if band is ORDINARY else None
    where += source.present([column])
    scan = queries.Scan(source, [cell, *grouping.keys, *where])
    rows, keys, weight = scan.labelled(grouping.keys, where, x=source.bare(column))
    x = rows.c.x
    if statement is None:
        scaling = Scaling.of(source, column, where, band)
        statement = _largest(source, keys, weight, *scaling.sums(x, weight))
        found = _fetched(source, statement, len(keys), lambda: scaling)
    else:
        found = _fetched(source, statement, len(keys), lambda c, places: Scaling(places, c))
    if not any(each.band is band and each.lose_digits() for each in found.values()):
        return found, statement

    scaling = next(iter(found.values())).scaling
    ends = [end for each in found.values() for end in (each.least, each.greatest)]
    centre: Expression
    # Numbers that a float would round are subtracted as the database holds them.
    if held := any(map(_beyond_floats, ends)) and int(max(ends)) - int(min(ends)) < 2**63:
        scaling, centre = Scaling(None, 0, ORDINARY if band is HUGE else band), sa.func.min(x)
    else:
        mean = total(scaling.steps(x), weight) / queries.size(weight)
        centre = sa.func.round(mean) if scaling.places else mean
    centres = sa.select(*keys, centre.label("c")).group_by(*keys).subquery("centres")
    pairs = zip(keys, centres.c, strict=False)
    same = (a.is_not_distinct_from(b) if source.keep_missing else a == b for a, b in pairs)
    d = scaling.steps(x - centres.c.c) if held else scaling.steps(x) - centres.c.c
    statement = _largest(source, keys, weight, *power_sums(x, d, weight), sa.func.min(centres.c.c))
    statement = statement.select_from(rows.join(centres, sa.and_(sa.true(), *same)))

    def centred(c: Any) -> Scaling:
        return replace(scaling, centre=as_typed(c) / scaling.unit if held else c)

    return _fetched(source, statement, len(keys), centred), statement


def _fetched(
    source: Source, statement: Statement, keys: int, scaling: Callable[..., Scaling]
) -> dict[Any, _Sums]:
    """`scaling` is given the values that follow a group's sums."""
    end = keys + len(_Sums._fields) - 1
    rows = (row for row in source.fetch(queries.in_units(statement)) if row[keys])
    return {row[:keys]: _Sums._make([*row[keys:end], scaling(*row[end:])]) for row in rows}


def _largest(
    source: Source, keys: Sequence[Expression], weight: Expression | None, *sums: Expression
) -> Statement:
    n = queries.size(weight).label("n")
    ties = source.nulls_last(keys) if source.keep_missing else keys
    return (
        sa.select(*keys, n, *sums).group_by(*keys).order_by(n.desc(), *ties).limit(MAX_GROUPS + 1)
    )


def _from_summary(grouping: Grouping, column: Column, where: Sequence[Clause]) -> Statement | None:
    """The first pass, where a summary holds its sums."""
    source = grouping.source
    if column in source.computed:
        return None
    scan, place = queries.Scan(source, [*grouping.keys, *where]), source.columns.index(column)
    if not (scan.summary and place in scan.summary.measures):
        return None
    held = scan.summary.sums(place)
    rows, keys, _ = scan.labelled(grouping.keys, [*where, held["n"] > integer_literal(0)], **held)
    sums = total(rows.c.d, None), total(rows.c.dd, None)
    ends = sa.func.min(rows.c.least), sa.func.max(rows.c.greatest)
    scaling = sa.func.min(rows.c.centre), sa.func.min(rows.c.places)
    return _largest(source, keys, rows.c.n, *sums, *ends, *scaling)


def _beyond_floats(number: Any) -> bool:
    return isinstance(number, Decimal) or (isinstance(number, int) and abs(number) > 2**53)
