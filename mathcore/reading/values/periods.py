"""Periods as people write them: 2023-01, Jan-23, 2023 Q1, 1Q23, 2023-W05, FY2023 and Week 5."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from mathcore.reading.values import date_forms
from mathcore.reading.values.spellings import split_camel_case, unaccented

READINGS = {
    "years": "Years",
    "half-years": "Half-years",
    "quarters": "Quarters",
    "seasons": "Seasons",
    "months": "Months",
    "months-year-first": "Months, with the year first",
    "weeks": "Weeks",
    "days": "Days",
    "days-month-first": "Days, with the month first",
    "weekdays": "Days of the week",
    "minutes": "Times of day",
    "periods": "Numbered periods",
}
# How many make a cycle, which for all but the last two is a year.
CYCLES = {"years": 1, "half-years": 2, "quarters": 4, "seasons": 4, "months": 12, "weeks": 52}
CYCLES |= {"weekdays": 7, "minutes": 1440}
SEASONS = ("Winter", "Spring", "Summer", "Autumn")
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_UNIT_WORDS = {
    "years": "y year yr yyyy jahr annee an ano anio fy fiscal",
    "half-years": "h half hy hj halbjahr s semester semestre",
    "quarters": "q qtr qr quarter quartal trim trimestre",
    "months": "m mo mon mth mnth month mm monat mois mes yyyymm yearmonth ym",
    "weeks": "w wk ww week cw kw woche kalenderwoche semaine semana",
    "days": "d dd day tag jour dia",
    "periods": "p t period periode periodo season term",
}
UNITS = {word: unit for unit, words in _UNIT_WORDS.items() for word in words.split()}
_NAMED = {
    **{name.lower(): ("seasons", at) for at, name in enumerate(SEASONS)},
    "fall": ("seasons", 3),
    **{
        name.lower()[:end]: ("weekdays", at)
        for at, name in enumerate(WEEKDAYS)
        for end in (3, 4, 5, None)
    },
    **{name: ("months", number - 1) for name, number in date_forms.MONTH_NUMBERS.items()},
}
_ORDINALS = {
    word: str(number)
    for words in ("i ii iii iv", "first second third fourth")
    for number, word in enumerate(words.split(), 1)
}
_IDLE = {"st", "nd", "rd", "th", "er", "of", "de", "del", "cy", "to"}
_NAME_WORDS = {"of", "the", "and", "no", "nr", "num", "number", "name", "id", "key", "code"}
_NAME_WORDS |= {"calendar", "financial", "academic", "school", "iso", "order", "report", "time"}
_NAME_WORDS |= {"reporting", "ending", "end", "start", "t", "x"}
_SHORTEST_FIRST = ("days", "weeks", "months", "quarters", "half-years", "years", "periods")
_LONGEST = 40
# Marks of a provisional or estimated figure: 2023*, 2024E, Jan 2024 (p).
_FLAG = re.compile(r"(?:\(\D{1,14}\)|\[\w{1,8}\]|[*†]{1,3}|(?<=\d{4}) ?(?:[aefpr]|est\.?))$")
_TOKEN = re.compile(r"[a-z]+|[0-9]+|[^\s'’./,_=–-]")
_CLOCK = re.compile(r"(\d{1,2})(?::([0-5]\d)(?::00)?)? ?(?:([ap])\.?m\.?)?", re.ASCII)
_YEAR = r"(?P<fiscal>fy |(?:fiscal )?year )?(?P<year>[12]\d{3}|\d\d)(?: (?P<next>\d{4}|\d\d))?"
_PARTS = (
    r"(?P<word>[a-z]+) (?P<number>\d{1,4})",
    r"(?P<number>\d{1,4}) (?P<word>[a-z]+)",
    r"(?P<word>[a-z]+)(?: (?P<last>[a-z]+))?",
)
_FORMS = [
    re.compile(form, re.ASCII)
    for part in _PARTS
    for form in (part, f"{part} {_YEAR}", f"{_YEAR} {part}")
]
_YEAR_ALONE = re.compile(f"{_YEAR}(?P<after> fy)?", re.ASCII)


class Period(NamedTuple):
    unit: str
    year: int | None = None
    part: int = 0  # its place in the cycle, from 0; for a day, its month's
    day: int = 0
    fiscal: str = ""  # "FY" for FY2023, and "/" for 2022/23
    numbered: bool = False  # as Week 5 is, which may count on past the end of a year
    likely: bool = True  # 2023-05 may be a week, but only if something says so


Readings = Iterator[tuple[str, Period]]


@lru_cache(4096)
def parse_period(label: str) -> dict[str, Period]:
    """Every period that a label could stand for, under keys of READINGS.

    >>> parse_period("Q2-23")["quarters"][:3], list(parse_period("Jan-23"))
    (('quarters', 2023, 1), ['months', 'days'])
    """
    if len(label) > _LONGEST:
        return {}
    if (found := date_forms.date_form(label)) and date_forms.named_month(found) != 0:
        return dict(_dates(found))
    text = _FLAG.sub("", unaccented(label).strip()).strip()
    if (clock := _CLOCK.fullmatch(text)) and (clock[2] or clock[3]):
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
        minutes = hour * 60 + int(clock[2] or 0)
        return {"minutes": Period("minutes", None, minutes)} if hour < 24 else {}
    tokens = [token for token in _TOKEN.findall(text) if token not in _IDLE]
    if _ORDINALS.keys() & tokens and not UNITS.keys() & tokens:
        tokens = [part for token in tokens for part in ["q"] * (token in _ORDINALS) + [token]]
    tokens = [_ORDINALS.get(token, token) for token in tokens]
    if not all(token.isascii() and token.isalnum() for token in tokens):
        return {}
    result: dict[str, Period] = {}
    for name, period in (*_worded(tokens), *_digits(tokens)):
        result.setdefault(name, period)
    return result


def is_period(cell: str) -> bool:
    """Whether a cell plainly names a part of a certain year. Q1, May and 10-12 do not."""
    spelt_out = re.search(r"[A-Za-z]|[0-9]{4}", cell) and re.search(r"[0-9]{2}", cell)
    return bool(spelt_out) and any(p.year and p.likely for p in parse_period(cell).values())


def name_words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", unaccented(split_camel_case(name)))


def unit_named(name: str) -> str:
    """The shortest unit of time in a column's name. “Sales per month” is not a name for time."""
    words = [word for word in name_words(name) if word not in _NAME_WORDS]
    if not all(word in UNITS and (len(word) > 1 or word == "q") for word in words):
        return ""
    return next((unit for unit in _SHORTEST_FIRST if unit in map(UNITS.get, words)), "")


def _year(found: re.Match[str]) -> tuple[int, str] | None:
    """The year and its fiscal style, unless two years are given that do not follow on."""
    year = (
        int(found["year"]) if len(found["year"]) == 4 else date_forms.full_year(int(found["year"]))
    )
    if found["next"]:
        return (year, "/") if str(year + 1).endswith(found["next"]) else None
    return year, "FY" if (found["fiscal"] or "").startswith("f") else ""


def _worded(tokens: list[str]) -> Readings:
    text = " ".join(tokens)
    if (found := _YEAR_ALONE.fullmatch(text)) and (alone := _year(found)):
        fiscal = alone[1] or ("FY" if found["after"] else "")
        if fiscal or len(found["year"]) == 4:
            yield "years", Period("years", alone[0], fiscal=fiscal)
    for found in filter(None, (form.fullmatch(text) for form in _FORMS)):
        parts = found.groupdict()
        year = _year(found) if "year" in parts else (None, "")
        if year and (period := _part(parts, dated="year" in parts)):
            yield period.unit, period._replace(year=year[0], fiscal=year[1])
    if found := re.fullmatch("([0-9]{1,2}) ([a-z]+)", " ".join(sorted(tokens))):
        yield from _day("days", None, date_forms.MONTH_NUMBERS.get(found[2], 0), int(found[1]))


def _part(parts: dict[str, str], dated: bool) -> Period | None:
    word = parts["word"]
    if "number" in parts:
        unit = "quarters" if dated and word == "t" else UNITS.get(word, "")
        part = int(parts["number"]) - 1
        if not dated:
            return Period(unit, None, part, numbered=True) if unit and word != "fy" else None
        unit = "months" if unit == "periods" else unit
        return Period(unit, None, part) if unit != "years" and _within(unit, part) else None
    unit, part = _NAMED.get(word, ("", 0))
    if parts["last"]:  # Jan-Mar
        spanned = unit == "months" and _NAMED.get(parts["last"]) == (unit, part + 2)
        return Period("quarters", None, part // 3) if spanned and not part % 3 else None
    return Period(unit, None, part) if unit and not (dated and unit == "weekdays") else None


def _within(unit: str, part: int) -> bool:
    return 0 <= part < CYCLES.get(unit, 0) + (unit == "weeks")


def _day(name: str, year: int | None, month: int, day: int) -> Readings:
    try:
        date(2000 if year is None else year, month, day)
    except ValueError:
        return
    yield name, Period("days", year, month - 1, day)


def _dates(found: re.Match[bytes]) -> Readings:
    year, day, month = int(found["year"]), int(found["day"]), date_forms.named_month(found)
    year = date_forms.full_year(year) if len(found["year"]) == 2 else year
    month = int(found["month"]) if month is None else month
    if not int(found["hour"] or 0) + int(found["minute"] or 0):
        yield from _day("days", year, month, day)
        if found.re is date_forms.SWAPPABLE:
            month, day = day, month
        yield from _day("days-month-first", year, month, day)


def _digits(tokens: list[str]) -> Readings:
    if not all(token.isdigit() for token in tokens):
        return
    if len(tokens) == 1:
        digits = tokens[0]
        if len(digits) == 8 and _is_year(digits[:4]):
            yield from _day("days", int(digits[:4]), int(digits[4:6]), int(digits[6:]))
        elif len(digits) in (5, 6):
            yield from _digits([digits[:4], digits[4:]])
            yield from _digits([digits[:-4], digits[-4:]])
    elif len(tokens) == 2:
        short, long = sorted(tokens, key=len)
        if len(short) < 3 and _is_year(long):
            for unit in ("months", "quarters", "half-years", "weeks"):
                likely = unit == "months" or (unit != "weeks" and len(short) == 1)
                if _within(unit, int(short) - 1):
                    yield unit, Period(unit, int(long), int(short) - 1, likely=likely)
        elif len(long) < 3:
            first, second = map(int, tokens)
            for name, (month, year) in (("months", tokens), ("months-year-first", tokens[::-1])):
                if len(year) == 2 and _within("months", int(month) - 1):
                    yield name, Period("months", date_forms.full_year(int(year)), int(month) - 1)
            yield from _day("days", None, second, first)
            yield from _day("days-month-first", None, first, second)


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and 1600 <= int(digits) < 2200
