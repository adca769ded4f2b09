"""What a variable's display format says of its numbers. These packages have no type for dates."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

_DAY = 86_400
_FIRST, _LAST = (
    np.datetime64(day, "s").astype(float) for day in ("0001-01-01", "9999-12-31T23:59:59")
)
_SPSS_START, _START = (
    np.datetime64(day, "s").astype(float) for day in ("1582-10-14", "1960-01-01")
)


@dataclass(frozen=True)
class Calendar:
    seconds: Callable[[Any], Any]  # since 1970, from the stored numbers
    timed: bool = False
    note: str = ""

    def dates(self, numbers: Any) -> Any:
        """An Arrow array, or None if a number is beyond the years 1 to 9999."""
        gaps = np.isnan(numbers)
        seconds = self.seconds(np.where(gaps, 0, numbers).clip(-1e15, 1e15))
        if ((seconds < _FIRST) | (seconds > _LAST)).any():
            return None
        if self.timed:  # a float holds no more than milliseconds of so many seconds
            return pa.array(np.round(seconds * 1000).astype("M8[ms]"), mask=gaps)
        return pa.array((seconds // _DAY).astype("M8[D]"), mask=gaps)


def _months(months: Any) -> Any:
    whole = np.floor(months).clip(-1e6, 1e6).astype(np.int64)
    return (np.datetime64("1960-01") + whole).astype("M8[s]").astype(float)


def _period(name: str, seconds: Callable[[Any], Any]) -> Calendar:
    return Calendar(seconds, note=f"Each {name} is read as its first day.")


_DAYS = Calendar(lambda n: _START + n * _DAY)
_LEAP = "Stata counted leap seconds in these times, so they are up to 27 seconds late."
_CALENDARS = {
    "SPSS": {
        r"[AEJS]?DATE|QYR|MOYR|WKYR": Calendar(lambda n: _SPSS_START + n),
        r"DATETIME|YMDHMS": Calendar(lambda n: _SPSS_START + n, timed=True),
    },
    "Stata": {
        r"%-?t?d.*": _DAYS,
        r"%-?tc.*": Calendar(lambda n: _START + n / 1000, timed=True),
        r"%-?tC.*": Calendar(lambda n: _START + n / 1000, timed=True, note=_LEAP),
        r"%-?tw.*": _period("week", lambda n: _months(n // 52 * 12) + n % 52 // 1 * 7 * _DAY),
        r"%-?tm.*": _period("month", _months),
        r"%-?tq.*": _period("quarter", lambda n: _months(n // 1 * 3)),
        r"%-?th.*": _period("half-year", lambda n: _months(n // 1 * 6)),
    },
    "SAS": {
        r"DATE|(DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQR?)[BCDNPS]?|MONYY|YYMON|(WEEK|WORD)DAT[EX]|"
        r"JULIAN|(E|B|IS)8601DA|NLDATE[A-Z]*|EURDF(DD|DE|MY|WDX|WKX)|YEAR|QTR|MONTH|MONNAME|DAY|"
        r"WEEKDAY|DOWNAME": _DAYS,
        r"DATETIME|(DATE|MDY)AMPM|DT(DATE|MONYY|YEAR|WKDATX|YYQC)|(E|B|IS)8601(D[NTXZ]|LX)|"
        r"NLDATM[A-Z]*|EURDFDT": Calendar(lambda n: _START + n, timed=True),
    },
}
_SECONDS = {"SPSS": r"[DM]?TIME", "SAS": r"TIME(AMPM)?|TOD|HHMM|HOUR|MMSS|(E|B|IS)8601T[MZ]"}
_PADDED = {"SPSS": r"N(\d\d?)(?:\.0)?", "SAS": r"Z(\d\d?)\.?0?", "Stata": r"%0(\d\d?)\.0f"}
_SAS_OWN = r"\$?(|BEST[DX]?|[DEFZ]|CHAR|(COMMA|DOLLAR|EURO|NUM)X?|PERCENTN?|PVALUE|NL[A-Z]+|UPCASE)"


def _is(pattern: str, format_: str) -> bool:
    return bool(re.fullmatch(rf"(?:{pattern})\d*\.?\d*", format_))


def calendar_of(package: str, format_: str) -> Calendar | None:
    return next((each for name, each in _CALENDARS[package].items() if _is(name, format_)), None)


def padded_width(package: str, format_: str) -> int:
    """Of a code that is shown with leading zeros, or else 0."""
    return int(found[1]) if (found := re.fullmatch(_PADDED[package], format_)) else 0


def format_notes(package: str, format_: str) -> list[str]:
    """For a variable that holds no dates."""
    if package in _SECONDS and _is(_SECONDS[package], format_):
        return ["Times and durations are read as seconds."]
    if package == "Stata" and re.match("%-?tb", format_):
        return ["It counts the days of a business calendar, which is not in the file."]
    if package == "SAS" and not _is(_SAS_OWN, format_):
        return [f"Its values are as stored, since the SAS format {format_} is not in the file."]
    return []
