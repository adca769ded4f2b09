"""Reads a column as times: numbers, dates, or periods such as months, whatever its type."""

import re
from typing import Any

import numpy as np

from mathcore.columns.rows import Categories
from mathcore.columns.times.period_counts import Times, Years, has_years, with_years, without_years
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.values import periods
from mathcore.reading.values.date_forms import full_year
from mathcore.reading.values.periods import CYCLES, READINGS, UNITS, Period, parse_period
from mathcore.wording import named

FIELD, READING_FIELD = "time", "time_as"
NUMBERS = "numbers"
MOST_LABELS = 50_000
MOST_PARTS = 53  # of a year
_UNITS_BY_SIZE = {2: "half-years", 4: "quarters", 12: "months", 52: "weeks", 53: "weeks"}
_WORDS = {"half-years": "H", "quarters": "Q", "months": "M", "weeks": "W"}
_LEAST_SHARE = 0.75  # of the rows; the rest are then subtotals or slips, and are named
_CLEARLY_SPARSER = 0.75
_DATE_WORDS = {"date", "datum", "fecha", "when"}


class NotTimesError(InputError):
    """The cells are not times under any reading."""


def read_times(cells: Any, name: str = "", reading: str = "", years: Years | None = None) -> Times:
    """The `cells` of the column `name`: numbers, NumPy dates, texts or `Categories`.

    `reading`, such as "months", settles a question. `years` is a column of years beside it.

    >>> times = read_times(["Feb-24", "Jan-24", "Dec-23"])
    >>> times.calendar.unit, times.label(0), np.diff(times.values).tolist()
    ('months', '2024-02', [-1.0, -1.0])
    """
    if not isinstance(cells, Categories):
        kind = (array := np.asarray(cells)).dtype.kind
        if kind == "M":
            return Times(array, names=[name])
        if kind in "iuf":
            return _from_numbers(array.astype(float), name, reading, years)
        cells = Categories.of(None if c is None or c != c else str(c).strip() for c in cells)
    if not isinstance(numbers := without_leading_zeros(cells), Categories):
        return _from_numbers(numbers, name, reading, years)
    if len(cells.labels) > MOST_LABELS:
        cause = f"{_column(name)} has over {MOST_LABELS:,} different texts"
        raise NotTimesError(FIELD, f"{cause}. Write its times as dates, such as 2024-01-31.")
    found = _candidates(cells, name, reading, years)
    if len(found) > 1:
        raise _question(cells, name, found)
    return next(iter(found.values()))


def is_date_name(name: str) -> bool:
    return bool(_DATE_WORDS.intersection(periods.name_words(name)))


def without_leading_zeros(cells: Categories) -> Categories | Array:
    """As numbers, if only a leading zero kept the cells as text: months 01 to 12."""
    if cells.labels and all(re.fullmatch("['’]?[0-9]{1,3}", label) for label in cells.labels):
        return cells.by_row(int(label.lstrip("'’")) for label in cells.labels)
    return cells


def _column(name: str) -> str:
    return quoted(name) if name else "The column of times"


def _from_numbers(numbers: Array, name: str, reading: str, years: Years | None) -> Times:
    plain = Times(numbers, names=[name])
    if reading == NUMBERS:
        return plain
    unit = reading if reading in CYCLES else periods.unit_named(name)
    if unit == "years" and (own := read_years(numbers, name)):
        return Times(own.values, names=[name])
    cells = _period_labels(numbers, unit, years is not None)
    if cells is None or not all(map(parse_period, cells.labels)):
        return plain
    coded = np.nanmax(numbers) > MOST_PARTS or np.nanmax(numbers % 1) > 0  # with their years
    try:
        found = _candidates(cells, name, reading, None if coded else years, whole=True)
    except NotTimesError:
        return plain
    times = next(iter(found.values()))
    if not coded:
        # Weeks 1, 2, 3 are already a count. Only a year or a turn of the year adds anything.
        joined = len(times.names) > 1 and (unit or _density(times) >= _CLEARLY_SPARSER)
        return times if reading or joined or (unit and _turns_a_year(times)) else plain
    words = periods.name_words(name)
    hinted = is_date_name(name) or any(len(word) > 2 and word in UNITS for word in words)
    if len(found) == 1 and (reading or unit or hinted or _turns_a_year(times)):
        return times
    raise _question(cells, name, found, Choice("Plain numbers", {READING_FIELD: NUMBERS}))


def _turns_a_year(times: Times) -> bool:
    """202312 and then 202401 is no count."""
    if not times.calendar or not times.calendar.size:
        return not times.calendar
    ends = np.nanmin(times.values), np.nanmax(times.values)
    first, last = (times.calendar.split(int(end))[0] for end in ends)
    return first < last and _density(times) >= 0.5


def _candidates(
    cells: Categories, name: str, reading: str, years: Years | None, whole: bool = False
) -> dict[str, Times]:
    """The sensible readings of the column. With `whole`, each must suit every label."""
    options = [parse_period(label) for label in cells.labels]
    sizes = np.array(cells.counts, int)
    present = set[str]().union(*options)
    ways = {way: [each.get(way) for each in options] for way in READINGS if way in present}
    covered = {way: sizes @ [each is not None for each in ways[way]] for way in ways}
    least = sizes.sum() * (1 if whole else _LEAST_SHARE)
    fitting = [way for way in ways if covered[way] >= least and (way == reading or not reading)]
    if not fitting:
        nearest = reading or max(ways, key=covered.__getitem__, default="")
        raise _not_times(cells, name, reading, ways.get(nearest))
    if "months" in fitting and len(fitting) > 1:
        fitting = _without_twins(fitting, ways, cells.labels[0])
    unit = periods.unit_named(name)
    fitting = [way for way in fitting if unit and way.startswith(unit)] or fitting
    fitting = [way for way in fitting if covered[way] == max(map(covered.__getitem__, fitting))]
    likely = [way for way in fitting if all(each.likely for each in filter(None, ways[way]))]
    found: dict[str, Times] = {}
    for way in likely or fitting:
        if all(ways[way] != ways[other] for other in found):
            found[way] = _timed(cells, name, ways[way], years)
    if len(found) == 1 or not any(times.calendar for times in found.values()):
        return found
    densities = {way: _density(times) for way, times in found.items()}
    least = _CLEARLY_SPARSER * max(densities.values())
    return {way: times for way, times in found.items() if densities[way] >= least}


def _without_twins(
    fitting: list[str], ways: dict[str, list[Period | None]], label: str
) -> list[str]:
    """Jan-23, Feb-23 are months whether 23 is a year or a day, so one reading is enough."""
    months = next(filter(None, ways["months"]))
    for way in fitting:
        days = [each for each in filter(None, ways[way]) if each.day]
        in_step = days and days[0].part == months.part and days[0].year is None
        if in_step and len({each.day for each in days}) == 1:
            # A day claims less, and is the usual meaning of 23-Jan and of Jan-01.
            as_day = days[0].day == 1 or re.match(r"\d+\W*[^\W\d]", label)
            return [each for each in fitting if each != ("months" if as_day else way)]
    return fitting


def _density(times: Times) -> float:
    """The share of the periods from first to last that have a row."""
    counts = np.unique(times.values[times.known]).astype(np.int64)
    unit = times.calendar.unit if times.calendar else "days"
    step = np.gcd.reduce([*np.diff(counts), 7 if unit == "days" else CYCLES.get(unit, 1)])
    return float(len(counts) / (np.ptp(counts) // step + 1)) if len(counts) else 0


def _timed(cells: Categories, name: str, found: list[Period | None], years: Years | None) -> Times:
    read = list(filter(None, found))
    parts, days, own_years = (
        cells.by_row(getattr(each, field, None) for each in found)
        for field in ("part", "day", "year")
    )
    rows, unit, names = ~np.isnan(parts), read[0].unit, [name]
    if any(each.year is not None for each in read):
        years = Years(name, own_years, max(each.fiscal for each in read) or "calendar")
    elif years and has_years(unit, parts[rows]) and not np.isnan(years.values[rows]).all():
        names = [years.name, name]
    else:
        years = None
    part, day = parts[rows].astype(int), days[rows].astype(int)
    if years:
        times = with_years(unit, years._replace(values=years.values[rows]), part, day)
    else:
        times = without_years(unit, part, day, all(each.numbered for each in read))
    values = np.full(len(rows), None, times.values.dtype if times.calendar is None else float)
    values[rows] = times.values
    whole = Times(values, times.calendar)
    known = np.flatnonzero(whole.known)
    if not known.size:
        raise _not_times(cells, name, "", None)
    what = READINGS[times.calendar.unit].lower() if times.calendar else "dates"
    first, last = (known[pick(values[known])] for pick in (np.argmin, np.argmax))
    subject = f"{quoted(names[0])} and {quoted(name)} are" if names[1:] else f"{_column(name)} is"
    span = f"{subject} read as {what}, from {whole.label(first)} to {whole.label(last)}."
    strays = np.unique(cells.codes[~whole.known & (cells.codes >= 0)])
    such = named([cells.labels[code] for code in strays])
    lost = [f"Not read as {what}, and so missing: {such}."] * bool(such)
    return Times(values, times.calendar, [span, *times.notices, *lost], names)


def read_years(cells: Categories | Array, name: str) -> Years | None:
    """A column as the years of another's months or quarters, if its name or its cells say so."""
    style = "calendar"
    if isinstance(cells, Categories):
        found = [parse_period(label).get("years") for label in cells.labels[:1000]]
        if len(found) < len(cells.labels) or not any(found):
            return None
        style = max(each.fiscal for each in filter(None, found)) or style
        values = cells.by_row(each and (each.year or each.part + 1) for each in found)
    else:
        values = cells
    given = values[~np.isnan(values)]
    if not given.size or (given % 1).any() or given.min() < 0 or given.max() > 2200:
        return None
    if given.min() >= 1600:
        return Years(name, values, style)
    if periods.unit_named(name) != "years" or given.max() > 99:
        return None
    # 98, 99, 00 lack their century. 1, 2, 3 may be a study's years.
    if given.max() > 90 and given.min() < 10 and np.diff(np.unique(given)).max() > 30:
        return Years(name, full_year(values))
    return Years(name, values, "counted")


def _not_times(
    cells: Categories, name: str, reading: str, found: list[Period | None] | None
) -> NotTimesError:
    rows = np.flatnonzero(~cells.by_row(map(bool, found or [None] * len(cells.labels)), True))
    what = READINGS[reading].lower() if reading in READINGS else "times"
    such = f", since it holds {quoted(cells.labels[cells.codes[rows[0]]])}" if rows.size else ""
    mend = "Write times such as 2024-01-31, 2024-01, Jan 2024, 2024 Q1 or 2024-W05."
    return NotTimesError(FIELD, f"{_column(name)} cannot be read as {what}{such}. {mend}")


def _question(
    cells: Categories, name: str, found: dict[str, Times], *more: Choice
) -> AmbiguityError:
    row = int(np.logical_and.reduce([times.known for times in found.values()]).argmax())
    cell = quoted(cells.labels[cells.codes[row]])
    choices = [
        Choice(f"{READINGS[way]}: {cell} is {times.label(row)}", {READING_FIELD: way})
        for way, times in found.items()
    ]
    choices += more
    keys = " or ".join(str(choice.changes[READING_FIELD]) for choice in choices)
    where = f" in {quoted(name)}" if name else ""
    text = f"What does {cell}{where} stand for? Set {READING_FIELD} to {keys}."
    return AmbiguityError(READING_FIELD, text, choices)


def _period_labels(numbers: Array, unit: str, has_years: bool) -> Categories | None:
    """Periods that were stored as numbers, spelt out again: 202301, 2023.1, 1.2023, or month 7.

    None if they cannot be periods. `unit` is what the column's name says.
    """
    given, pattern = numbers[known := ~np.isnan(numbers)], ""
    if not given.size or given.min() < 1 or given.max() >= 22_000_000:
        return None
    low, high, whole = given.min(), given.max(), not (given % 1).any()
    if whole and high <= MOST_PARTS:
        if unit not in CYCLES and (unit == "periods" or has_years):
            unit = _UNITS_BY_SIZE.get(int(high), "")
        pattern = _WORDS[unit] + "{:.0f}" if unit in _WORDS else ""
    elif whole and low > 10_000:
        # A spreadsheet's count of days, 42005, is not April 2005.
        pattern = "{:.0f}" if high < 22_000 or high - low > 10_000 or low > 100_000 else ""
    elif not whole and high < 13 and (given.round(4) == given).all():
        pattern = "{:.4f}"
    elif not whole and 1600 < low <= high < 2200 and (given.round(2) == given).all():
        given, pattern = _year_point_part(given)
    if not pattern:
        return None
    codes = np.full(len(numbers), -1)
    distinct, codes[known] = np.unique(given, return_inverse=True)
    labels = map(pattern.format, distinct.tolist())
    return Categories(codes, tuple(labels)) if len(distinct) <= MOST_LABELS else None


def _year_point_part(numbers: Array) -> tuple[Array, str]:
    """2023.1 is October among 2023.09 and 2023.11, and a first month or quarter before 2023.2."""
    years = np.floor(numbers)
    hundredths = np.rint((numbers - years) * 100)
    if hundredths.max() <= 12 and (hundredths != 10).any():
        return numbers, "{:.2f}"
    tenths = hundredths % 10 == 0
    if not np.isin(hundredths[~tenths], (11, 12)).all():
        return numbers, "{:.2f}" if len(np.unique(hundredths)) > 12 else ""
    parts = np.where(tenths, hundredths // 10, hundredths)
    # As a number, 2023.10 became 2023.1. Its neighbours tell which it was.
    padded = np.pad(parts, 1)
    october = (parts == 1) & (np.isin(padded[:-2], (9, 11)) | np.isin(padded[2:], (9, 11)))
    if tenths.all() and not october.any():
        return numbers, "{:.1f}"
    return years + np.where(october, 10, parts) / 100, "{:.2f}"
