"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 2:30 PM and 31 Jan 2024."""

import re

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(_MONTHS, 1) for end in (3, 4, 9)}
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9])(?:\.(?P<fraction>[0-9]+))?)?"
    "(?:(?: |\u202f)?(?P<half>[AaPp])[Mm])?"
    r"(?: ?(?:Z|UTC|GMT)?(?:(?P<side>[+-])(?P<zone>[0-9]{1,2}):?(?P<zone_minutes>[0-9]{2})?)?)?)?"
)
_DAY, _MONTH = "(?P<day>[0-9]{1,2})", "(?P<month>[0-9]{1,2})"
_NAME, _YEAR = r"(?P<month>[A-Za-z]{3,9})\.?", "(?P<year>[0-9]{4}|[0-9]{2})"
SWAPPABLE = f"{_DAY}[/-]{_MONTH}[/-]{_YEAR}"
_FORMS = (
    f"(?P<year>[0-9]{{4}})[/.-]{_MONTH}[/.-]{_DAY}",
    SWAPPABLE,
    rf"{_DAY}\. ?{_MONTH}\. ?(?P<year>[0-9]{{4}})",
    r"(?P<day>[0-9]{2})\.(?P<month>[0-9]{2})\.(?P<year>[0-9]{2})",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[ /-]{_NAME},?[ /-]{_YEAR}",
    f"{_DAY}(?P<month>[A-Za-z]{{3}})(?P<year>[0-9]{{4}})",
    f"(?:[A-Z][a-z]{{2,5}}day, )?{_NAME} {_DAY}(?:st|nd|rd|th)?,? (?P<year>[0-9]{{4}})",
)
PATTERNS = {form: re.compile((form + _TIME).encode()) for form in _FORMS}
ANY_FORM = re.sub(r"\?P<\w+>", "?:", f"(?:{'|'.join(_FORMS)}){_TIME}")


def date_form(cell: str) -> re.Match[bytes] | None:
    spelt = cell.encode(errors="replace")
    return next(filter(None, (pattern.fullmatch(spelt) for pattern in PATTERNS.values())), None)


def named_month(found: re.Match[bytes]) -> int | None:
    """The number of a month in letters, or 0 for any other word."""
    name = found["month"].decode().lower()
    return None if name.isdigit() else _MONTH_NUMBERS.get(name, 0)


def is_date(cell: str) -> bool:
    return bool((found := date_form(cell)) and named_month(found) != 0)
