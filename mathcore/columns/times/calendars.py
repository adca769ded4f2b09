"""Periods as a count that runs on from year to year, and the name of each count."""

from dataclasses import dataclass
from datetime import date, timedelta

from mathcore.reading.values.periods import SEASONS, WEEKDAYS

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LEAP_YEAR, _COMMON_YEAR = date(2000, 1, 1), date(2001, 1, 1)
_CYCLE_NAMES = {"weekdays": "week", "minutes": "day"}
_WEEKS_IN_400_YEARS = 20_871


@dataclass(frozen=True)
class Calendar:
    """`years` is "calendar", "FY" (FY2023), "/" (2022/23), "counted" (Year 1), or "" if unknown."""

    unit: str
    size: int = 0  # periods to a cycle; 0 where they only count on
    years: str = ""
    start: int = 0  # the period that opens a year, where that is not the first
    long_years: frozenset[int] = frozenset()  # have a week 53 that the usual rule lacks

    @property
    def cycle(self) -> str:
        return _CYCLE_NAMES.get(self.unit, "year")

    def opening(self, year: int) -> int:
        """The count of a year's first period."""
        added = sum(each < year for each in self.long_years)
        if self.unit != "weeks" or self.years != "calendar":
            return year * self.size + added
        eras, rest = divmod(year - 1, 400)
        monday = date.fromisocalendar(rest + 1, 1, 1)
        return eras * _WEEKS_IN_400_YEARS + monday.toordinal() // 7 + added

    def label(self, count: int) -> str:
        """
        >>> Calendar("quarters", 4, "calendar").label(2024 * 4 + 1), Calendar("weeks").label(4)
        ('2024 Q2', 'Week 5')
        """
        if not self.size:
            return f"{self.unit[:-1].title()} {count + 1}"
        year, place = self.split(count)
        part = (place + self.start) % self.size if self.start else place
        if not self.years:
            return self._part(part) + (f" ({self.cycle} {year + 1})" if year else "")
        if self.years == "calendar" and self.unit in ("months", "weeks"):
            return f"{year}-{'W' * (self.unit == 'weeks')}{part + 1:02}"
        spellings = {"FY": f"FY{year}", "/": f"{year}/{(year + 1) % 100:02}"}
        spelt = (spellings | {"counted": f"Year {year}"}).get(self.years, year)
        return f"{spelt} {self._part(part)}".strip()

    def split(self, count: int) -> tuple[int, int]:
        """The year, and the place in it."""
        year = count // self.size + 1
        while self.opening(year) > count:
            year -= 1
        return year, count - self.opening(year)

    def _part(self, part: int) -> str:
        if names := {"months": _MONTHS, "seasons": SEASONS, "weekdays": WEEKDAYS}.get(self.unit):
            return names[part]
        if self.unit == "days":
            day = (_LEAP_YEAR if self.size == 366 else _COMMON_YEAR) + timedelta(part)
            return f"{day.day} {_MONTHS[day.month - 1]}"
        if self.unit == "minutes":
            return f"{part // 60:02}:{part % 60:02}"
        prefix = {"half-years": "H", "quarters": "Q", "weeks": "Week "}.get(self.unit)
        return f"{prefix}{part + 1}" if prefix else ""
