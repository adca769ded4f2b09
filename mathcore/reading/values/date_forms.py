"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 2:30 PM and 31 Jan 2024."""

import re
from collections.abc import Collection
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

from mathcore.reading.values.spellings import split_camel_case, unaccented

_MONTHS = (
    "january february march april may june july august september october november december",
    "januar februar marz april mai juni juli august september oktober november dezember",
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
MONTH_NUMBERS = {
    name[:end]: number
    for names in _MONTHS
    for number, name in enumerate(names.split(), 1)
    for end in (3, 4, None)
    if name[:end] != "jui"  # June or July
} | {"janner": 1, "maerz": 3, "mrz": 3, "juill": 7, "setiembre": 9}
_DOUBTFUL_YEARS = range(30, 69)  # spreadsheets put these in the 1900s, and POSIX in the 2000s
_BIRTH = re.compile(
    r"(?i)birth|geb(?:urt|oren|oorte)|naissance|nacimiento|nascita|nascimento"
    r"|(?<![a-z])(?:born|d\.?o\.?b|geb|bday|bdate)(?![a-z])"
)
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9])(?:\.(?P<fraction>[0-9]+))?)?"
    "(?:(?: |\u202f)?(?P<half>[AaPp])[Mm])?"
    r"(?: ?(?:Z|UTC|GMT)?(?:(?P<side>[+-])(?P<zone>[0-9]{1,2}):?(?P<zone_minutes>[0-9]{2})?)?)?)?"
)
_DAY, _MONTH = "(?P<day>[0-9]{1,2})", "(?P<month>[0-9]{1,2})"
_NAME = r"(?P<month>(?:[A-Za-z]|ä|é|û){3,10})\.?"
_YEAR = "(?P<year>[0-9]{4}|[0-9]{2})"
_FORMS = (
    f"(?P<year>[0-9]{{4}})[/.-]{_MONTH}[/.-]{_DAY}",
    f"{_DAY}[/-]{_MONTH}[/-]{_YEAR}",
    rf"{_DAY}\. ?{_MONTH}\. ?(?P<year>[0-9]{{4}})",
    r"(?P<day>[0-9]{2})\.(?P<month>[0-9]{2})\.(?P<year>[0-9]{2})",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[ /-]{_NAME},?[ /-]{_YEAR}",
    f"{_DAY} de {_NAME} del? (?P<year>[0-9]{{4}})",
    f"{_DAY}(?P<month>[A-Za-z]{{3}})(?P<year>[0-9]{{4}})",
    f"(?:[A-Z][a-z]{{2,5}}day, )?{_NAME} {_DAY}(?:st|nd|rd|th)?,? (?P<year>[0-9]{{4}})",
)
_PATTERNS = [re.compile((form + _TIME).encode()) for form in _FORMS]
SWAPPABLE = _PATTERNS[1]  # the one form whose day and month stand in either order
ANY_FORM = re.sub(r"\?P<\w+>", "?:", f"(?:{'|'.join(_FORMS)}){_TIME}")


def date_form(cell: str) -> re.Match[bytes] | None:
    spelt = cell.encode(errors="replace")
    return next(filter(None, (pattern.fullmatch(spelt) for pattern in _PATTERNS)), None)


def named_month(found: re.Match[bytes]) -> int | None:
    """The number of a month in letters, or 0 for any other word."""
    name = unaccented(found["month"].decode())
    return None if name.isdigit() else MONTH_NUMBERS.get(name, 0)


class Century(NamedTuple):
    """How a column's two-digit years are read."""

    turn: int = 50  # the least that is in the 1900s
    latest: date = date.max  # a date after this one is a hundred years earlier

    @classmethod
    def of(cls, name: str, years: Collection[int]) -> "Century":
        """From the column's name and its two-digit years."""
        if years and _BIRTH.search(split_camel_case(name)):
            return cls(_birth_turn(years, date.today().year % 100), date.today())
        return cls(_century_turn(years)) if years else cls()

    def notes(self, years: Collection[int]) -> list[str]:
        doubtful = range(min(self.turn, _DOUBTFUL_YEARS.start), _DOUBTFUL_YEARS.stop)
        full = sorted(full_year(year, self.turn) for year in years if year in doubtful)
        ends = [f"{year % 100} is read as {year}" for year in sorted({*full[:1], *full[-1:]})]
        mend = "For another century, write four digits."
        return [f"The year {', and '.join(ends)}. {mend}"] if ends else []


def _birth_turn(years: Collection[int], this_year: int) -> int:
    """Years that have yet to come are in the 1900s, and so are all if all lead up to those.

    >>> [full_year(20, _birth_turn(years, 26)) for years in ({20, 24, 31}, {20, 55}, {20, 24})]
    [1920, 2020, 2020]
    """
    ranked = sorted(years)
    run = all(later - earlier <= 10 for earlier, later in pairwise(ranked))
    return ranked[0] if run and ranked[0] > 0 and this_year < ranked[-1] < 70 else this_year + 1


def _century_turn(years: Collection[int]) -> int:
    """The least two-digit year of the 1900s. Years are past unless they lead on from the present.

    >>> [full_year(55, _century_turn(years)) for years in ([55, 62, 80, 5], [25, 35, 45, 55])]
    [1955, 2055]
    """
    start, stop = _DOUBTFUL_YEARS.start, _DOUBTFUL_YEARS.stop
    if max(years, default=0) < start + 10:
        return stop
    reached = max((year for year in years if start - 10 <= year < start), default=0)
    for year in sorted(year for year in years if year >= start):
        if year - reached > 10:
            break
        reached = year
    # Years that go right round the century are those of people of all ages.
    return reached + 1 if start <= reached < stop else start


def full_year(year: Any, turn: int = 50) -> Any:
    """From two digits, or an array of them. Those from `turn` on are in the 1900s."""
    return year + 1900 + 100 * (year < turn)


def is_date(cell: str) -> bool:
    return bool((found := date_form(cell)) and named_month(found) != 0)
