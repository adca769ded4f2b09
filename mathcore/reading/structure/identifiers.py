"""Tells a column that only labels its rows from one that holds data.

Values that happen not to repeat prove nothing, since classroom tables are small. It takes a name
that says so together with values that fit, or values that count the rows. Numbers that are
codes, such as postcodes, are labels even where they repeat.

>>> is_identifier("subject", [1, 2, 3, 4, 5]), is_identifier("dose", [1, 2, 3, 4, 5])
(True, False)
>>> is_identifier("B", [91, 92, 93, 89, 90])
False
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import Any

from mathcore.reading.structure.heading_words import word_set
from mathcore.reading.values.spellings import split_camel_case, unaccented

JUDGED_ROWS = 1000
_LEAST_DISTINCT = 0.95  # a row entered twice does not make data of a key
_MANY_NUMBERS, _MANY_WORDS = 20, 8  # so many rows do not run on, or all differ, by chance
_KEYS = word_set("id ids uid uuid guid identifier pk ssn isbn sku mrn pid sid")
_KEY_NAMES = word_set(
    "subject subj participant respondent rownames rowname rowid rownum recno sno slno srno rollno "
    "userid studentid customerid custid orderid patientid subjectid caseid empid empno seqn"
)
_PANDAS_INDEX = {"unnamed0", "indexlevel0"}
_UNITS = word_set(
    "student pupil child person individual patient volunteer candidate applicant employee worker "
    "customer client member user player athlete runner driver judge rater pair couple twin family "
    "household animal rat mouse dog cow plant tree specimen plot trial case record observation "
    "obs row serial roll invoice ticket transaction account passenger car house school store "
    "schuler proband teilnehmer sujet eleve sujeto alumno estudiante paciente"
)
_COUNTERS = word_set("# no nr nro num number numero nummer index idx i n seq key code ref")
_ITEMS = word_set("sample item unit run order entry line replicate rep batch test question s sl sr")
_NAMES = word_set("name names surname firstname lastname username email title label nom nombre")
_MEASURES = word_set(
    "x y z t time day week month quarter year period hour minute second min sec hr yr age dose "
    "dosage concentration conc level score mark grade rating rank value count frequency freq total "
    "amount quantity qty size length width height depth weight mass volume distance speed load "
    "force pressure temperature temp voltage current ph price cost income salary rate experience "
    "before after pre post control treated treatment placebo group class category type condition "
    "colour color outcome result response lag degree of per mg ml kg cm mm km"
)
# Headings of codes, which may repeat, each with the least number that could be such a code.
_CODES = {
    r"(?:^| )(?:zip|zipcode|post(?:al)? ?code|plz|postleitzahl|code postal|codigo postal"
    r"|pin ?code|area code|fips)(?: code| \d)?$": 100,
    r"(?:^| )(?:(?:tele|cell)?phone|tel|telefon|telefono|mobile?|handy|fax|barcode|ean|upc)"
    r"(?: ?(?:no|nr|number|nummer|\d))?$": 100_000,
    r"[a-z]{3} ?(?:nr|nummer)$": 100,  # Kundennr, Artikel-Nr.
}
_NAMELESS = re.compile(r"column\d+")
_AMOUNT = re.compile(
    r"[-−]?[$€£]?(?!0\d)\d{1,12}(?:[.,]\d{1,20}){0,2}(?: ?[%€kKM]| [a-z]{1,8}|/\d{1,3})?"
)
_NUMBERED = re.compile(r"(\D{0,20})\d{1,20}")


class _Says(Enum):
    """What a heading says of its column."""

    KEY = auto()  # id, student no
    UNIT = auto()  # student, plot: what a row is about, or else a group that was measured
    COUNTER = auto()  # no, index, sample: as often a count or a measurement
    NAME = auto()
    BLANK = auto()
    MEASURE = auto()
    NOTHING = auto()


def names_a_label(name: str) -> bool:
    """Whether this heading is one for labels, such as `subject`, even if they repeat."""
    return _heading(name, ()) in (_Says.KEY, _Says.UNIT)


def mostly_distinct(distinct: int, filled: int) -> bool:
    return distinct >= _LEAST_DISTINCT * filled


def is_identifier(name: str, cells: Sequence[Any], names: Sequence[str] = ()) -> bool:
    """`cells` are the column's first, with None for a gap. `names` are all the table's headings."""
    values = [cell for cell in cells[:JUDGED_ROWS] if cell is not None]
    if len(values) < max(2, len(cells[:JUDGED_ROWS]) / 2):
        return False
    are_whole = all(type(value) in (int, float) and value % 1 == 0 for value in values)
    if are_whole and 0 < _least_code(name) <= min(values):
        return True
    if not mostly_distinct(len(set(values)), len(values)):
        return False
    says, leads = _heading(name, names), not names or names[0] == name
    if len(values) == 2 and says not in (_Says.KEY, _Says.UNIT):
        return False
    if all(type(value) is str for value in values):
        # Marks with one “abs” among them are text, and vary as any marks do.
        if 2 * sum(map(bool, map(_AMOUNT.fullmatch, values))) >= len(values):
            return says in (_Says.KEY, _Says.UNIT) or names_codes(name)
        return _labels_rows(values, says, leads)
    is_key = says is _Says.KEY
    return are_whole and (is_key or (len(names) != 1 and _numbers_rows(values, says, leads)))


def names_codes(name: str) -> bool:
    return bool(_least_code(name))


def _least_code(name: str) -> int:
    heading = " ".join(_words_of(name))
    return next((least for code, least in _CODES.items() if re.search(code, heading)), 0)


def _words_of(name: str) -> list[str]:
    plain = unaccented(split_camel_case(name).replace("°", "o"))
    return re.findall(r"[^\W\d_]+|\d+|#", plain) or [""]


def _heading(name: str, names: Sequence[str]) -> _Says:
    if _NAMELESS.fullmatch(name):
        return _Says.NOTHING if all(map(_NAMELESS.fullmatch, names)) else _Says.BLANK
    words = _words_of(name)
    first, last, whole = words[0], words[-1], "".join(words)
    is_german_number = re.fullmatch(r"[a-z]{4,}(?:nr|nummer)", last)
    if last in _KEYS or first == "id" or is_german_number or whole in _KEY_NAMES | _PANDAS_INDEX:
        return _Says.KEY
    if last in _COUNTERS - {"n", "i", "index"} and len(words) > 1:
        if words[-2] in _UNITS | _KEY_NAMES | _ITEMS:
            return _Says.KEY
        return _Says.MEASURE if words[-2] in _MEASURES else _Says.COUNTER
    if whole in _UNITS or whole.removesuffix("s") in _KEY_NAMES:
        return _Says.UNIT
    if whole in _COUNTERS | _ITEMS or whole.removesuffix("s") in _UNITS:
        return _Says.COUNTER
    if last in _NAMES:
        return _Says.NAME
    if name == "X" and not {"y", "Y"} & set(names):  # as R names its row numbers
        return _Says.NOTHING if len(names) > 2 else _Says.MEASURE
    plural = re.search(r"[^su]s$", last)  # hours, tablets: an amount of something
    in_series = len(whole) == 1 or last.isdecimal() or (len(last) == 1 and len(words) > 1)
    has_unit = re.search(r"[(\[].+[)\]]$|%", name[-40:])
    measured = plural or in_series or has_unit or _MEASURES.intersection(words)
    return _Says.MEASURE if measured else _Says.NOTHING


def _numbers_rows(values: Sequence[int], says: _Says, leads: bool) -> bool:
    rows, low, high = len(values), min(values), max(values)
    if says is _Says.MEASURE or low < 0:
        return False
    rising, span = all(a <= b for a, b in pairwise(values)), high - low + 1
    counts, many = rising and span == rows, rows >= _MANY_NUMBERS
    numbering = low % 100 <= 1 and span <= 1.5 * rows  # in any order, and with a few taken out
    if says is _Says.UNIT:
        codes = low >= 10_000 and len(str(low)) == len(str(high)) and any(v % 10 for v in values)
        return counts or numbering or codes or many or (rising and rows > 3 and leads)
    if low >= 1500 and high <= 2200:  # years
        return False
    if says is _Says.COUNTER:
        return (counts and (leads or low <= 1)) or (numbering and (leads or many))
    if says is _Says.BLANK and leads:
        return counts or numbering or many
    if many:
        return (low <= 1 and span == rows) or (counts and rows >= 5 * _MANY_NUMBERS)
    return counts and low == 1 and (leads or rows >= _MANY_NUMBERS / 2)


def _labels_rows(values: Sequence[str], says: _Says, leads: bool) -> bool:
    if len(values) >= _MANY_WORDS or says not in (_Says.MEASURE, _Says.NOTHING):
        return True
    stems = {found and found[1] for found in map(_NUMBERED.fullmatch, values)}
    numbered = len(stems) == 1 and any(stem and stem[0].isalpha() for stem in stems)  # D1, D2, D3
    lettered = "".join(values).lower() == "abcdefgh"[: len(values)]
    if says is _Says.MEASURE:
        return numbered and leads and len(values) > 4
    return numbered or (leads and (lettered or len(values) > 4))
