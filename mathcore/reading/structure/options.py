"""The choices that say how a file is read. Each one left empty is worked out from the file."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from mathcore.errors import InputError, quoted, suggestion

MAX_COLUMNS = 1000
MAX_SKIP = 1000

CHOICES: Mapping[str, Mapping[str, str]] = {
    "encoding": {
        "windows-1252": "Western European (Windows-1252)",
        "windows-1250": "Central European (Windows-1250)",
        "windows-1251": "Cyrillic (Windows-1251)",
        "windows-1253": "Greek (Windows-1253)",
        "windows-1254": "Turkish (Windows-1254)",
        "windows-1255": "Hebrew (Windows-1255)",
        "windows-1256": "Arabic (Windows-1256)",
        "windows-1257": "Baltic (Windows-1257)",
        "windows-1258": "Vietnamese (Windows-1258)",
        "windows-874": "Thai (Windows-874)",
        "iso-8859-2": "Central European (ISO 8859-2)",
        "iso-8859-15": "Western European (ISO 8859-15)",
        "macintosh": "Western European (Mac Roman)",
        "shift_jis": "Japanese (Shift JIS)",
        "gb18030": "Chinese, simplified (GB 18030)",
        "big5": "Chinese, traditional (Big5)",
        "euc-kr": "Korean (EUC-KR)",
        "utf-16le": "UTF-16, little-endian",
        "utf-16be": "UTF-16, big-endian",
        "utf-8": "UTF-8",
    },
    "delimiter": {
        "comma": "Commas",
        "semicolon": "Semicolons",
        "tab": "Tabs",
        "bar": "Bars (|)",
        "space": "Spaces",
        "aligned": "Columns at fixed positions",
        "none": "Nothing: one value to a line",
        "list": "Any gap: one list of values",
    },
    "quotes": {"double": 'Doubled: ""', "backslash": 'After a backslash: \\"'},
    "keys": {"columns": "Columns", "rows": "Rows"},
    "header": {"yes": "Column names", "no": "Data"},
    "footer": {"keep": "Keep every row", "last": "Leave out the last row"},
    "hidden": {"keep": "Keep them", "skip": "Leave them out"},
    "decimal": {
        "point": "Commas mark thousands: 1,234.5",
        "comma": "Commas mark decimals: 1.234,5",
    },
    "dates": {"day-first": "Day first: 31/01/2024", "month-first": "Month first: 01/31/2024"},
}
TYPES = {"number": "Number", "text": "Text", "date": "Date", "skip": "Leave out"}
ROLES = {"data": "Data", "identifier": "Identifier"}
LABELS = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "delimiter": "Cells are separated by",
    "quotes": "Quotation marks inside a cell",
    "keys": "The outer keys of a JSON object name",
    "skip": "Rows above the table",
    "header": "The first row holds",
    "footer": "Subtotals, totals and notes",
    "hidden": "Hidden rows",
    "decimal": "Numbers, where in doubt",
    "dates": "Dates, where in doubt",
}
PER_COLUMN = ("type", "missing", "rename", "order", "role")


@dataclass(frozen=True)
class Options:
    """Text as typed. The mappings go from a column's name in the file, or its number from 1.

    A name outranks a number, so among the headings `id,1,2` the first column is `#1`.
    """

    sheet: str = ""
    encoding: str = ""
    delimiter: str = ""
    quotes: str = ""
    keys: str = ""
    skip: str = ""
    header: str = ""
    footer: str = ""
    hidden: str = ""
    decimal: str = ""
    dates: str = ""
    type: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, str] = field(default_factory=dict)  # lists, split by commas
    rename: Mapping[str, str] = field(default_factory=dict)
    order: Mapping[str, str] = field(default_factory=dict)  # lists, split by commas
    role: Mapping[str, str] = field(default_factory=dict)  # keys of ROLES

    def __post_init__(self) -> None:
        chosen = [(name, getattr(self, name), known) for name, known in CHOICES.items()]
        chosen += [("type", value, TYPES) for value in self.type.values()]
        chosen += [("role", value, ROLES) for value in self.role.values()]
        for name, value, known in chosen:
            if value and value not in known:
                mend = f"Use one of: {', '.join(known)}."
                raise InputError(name, f"{quoted(value)} is not a choice here. {mend}")
        if self.skip and not (self.skip[:9].isdecimal() and int(self.skip[:9]) <= MAX_SKIP):
            raise InputError("skip", f"Give a whole number of rows from 0 to {MAX_SKIP}.")

    def by_position(self, option: str, names: Sequence[str]) -> dict[int, str]:
        """A per-column option, keyed by position from 0."""
        places = {f"{sign}{index + 1}": index for index in range(len(names)) for sign in ("", "#")}
        places |= {name: index for index, name in enumerate(names)}
        given: Mapping[str, str] = getattr(self, option)
        for key in given.keys() - places.keys():
            raise InputError(option, f"No column is named {quoted(key)}. {suggestion(key, names)}")
        return {places[key]: value for key, value in given.items()}

    def named(self, names: Sequence[str]) -> "Options":
        """With each column given by its name."""
        keyed: dict[str, Any] = {
            option: {names[at]: text for at, text in self.by_position(option, names).items()}
            for option in PER_COLUMN
        }
        return replace(self, **keyed)

    def of_column(self, name: str) -> dict[str, str]:
        given = {option: getattr(self, option) for option in PER_COLUMN}
        return {option: texts[name] for option, texts in given.items() if name in texts}

    def with_columns(self, columns: Mapping[str, Mapping[str, str]]) -> "Options":
        """With these choices, by column and then by option, in place of all that it has."""
        keyed: dict[str, Any] = {
            option: {name: each[option] for name, each in columns.items() if option in each}
            for option in PER_COLUMN
        }
        return replace(self, **keyed)

    def only(self, names: Iterable[str]) -> "Options":
        """Without the choices about any other column."""
        return self.with_columns({name: self.of_column(name) for name in names})


def split_list(text: str) -> list[str]:
    """The values in a list that has commas between them."""
    cells = next(csv.reader([" ".join(text[:100_000].splitlines())], skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def join_list(values: Iterable[str]) -> str:
    """What `split_list` reads as these values. A lone comma is the empty list."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(dict.fromkeys(values))
    return line.getvalue() or ","


def assignments(option: str, texts: Sequence[str]) -> dict[str, str]:
    """Texts such as `zip=text`, as a mapping."""
    for text in texts:
        if "=" not in text:
            raise InputError(option, f"{quoted(text)} should have the form COLUMN=VALUE.")
    return {name.strip(): value.strip() for name, _, value in (t.partition("=") for t in texts)}


@dataclass(frozen=True)
class Question:
    """Something that the file does not settle. `option` settles it, with one of `answers`."""

    option: str
    text: str
    answers: Sequence[str]

    @property
    def labelled(self) -> dict[str, str]:
        return {answer: CHOICES[self.option][answer] for answer in self.answers}


class AmbiguousFileError(InputError):
    def __init__(self, *questions: Question) -> None:
        super().__init__(questions[0].option, " ".join(question.text for question in questions))
        self.questions = questions
