"""Finds the table among a file's rows: titles above it, column names and units."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import TypeAlias

from mathcore.errors import InputError, counted, quoted
from mathcore.reading.structure.options import MAX_COLUMNS, Options
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, column_of, filled_cells, strip_rows
from mathcore.reading.values.date_forms import is_date
from mathcore.reading.values.number_forms import CURRENCY, is_number, number_form
from mathcore.reading.values.periods import is_period

Row: TypeAlias = Sequence[str]

HEAD_ROWS = 100
_LONGEST_PREAMBLE = 50
_MOST_DETAILS = 12  # rows such as “Exported, today” above a table of two columns
_LONGEST_NAME = 200
_UNIT = re.compile(r"[(\[].*[)\]]|[^\d\s]{1,12}[23]?")
_EXCUSE = re.compile(r"(?i)abs(?:ent)?|sick|ill|excused|exempt|pending|late|dn[fs]|tb[acd]|n/?d|x")
_ROW_NAME = re.compile(
    r"(?i)(?:.* )?(?:name|id|student|pupil|subject|participant|respondent|patient|person|player"
    r"|team|item|product|sample|group|case|country|region|city|store|school|class|judge|rater)s?"
)


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date, and so is unlikely to be a name."""
    return is_number(cell) or is_date(cell)


def is_text(cell: str) -> bool:
    return cell not in MISSING_IN_NUMBERS and not is_value(cell)


def is_rule(row: Row) -> bool:
    return bool(re.fullmatch(r"[-=:+ ]*[-=]{3}[-=:+ ]*", "".join(row)[:300]))


def quoted_row(row: Row) -> str:
    return quoted(" ".join(filled_cells(row)))


@dataclass
class Layout:
    names: list[str]  # empty where the file gives none
    skip: int  # rows above the table
    header: bool
    start: int  # the first row of data
    notices: list[str] = field(default_factory=list)


def find_layout(head: Sequence[Row], options: Options, numbered: bool = False) -> Layout:
    """With `numbered`, a row such as “student, 1, 2, 3” is names. Typed grids ask about it."""
    rows = strip_rows(head)
    least = int(options.skip or 0)
    body = [row for row in rows[least:] if any(row)]
    if not body:
        field = "skip" if least else "file"
        raise InputError(field, f"There are no rows{f' after the first {least}' * bool(least)}.")
    if (width := max(map(len, body))) > MAX_COLUMNS:
        raise InputError("file", f"There are {width:,} columns. The limit is {MAX_COLUMNS:,}.")
    several = [row for row in body if len(filled_cells(row)) > 1]
    body = several if len(several) > 1 else body
    lower = body[len(body) // 2 :][:20]
    typed = [index for index in range(width) if _mostly_values(column_of(lower, index))]
    skip = least if options.skip else _preamble(rows, lower, typed)
    skip = next(index for index in range(skip, len(rows)) if any(rows[index]))
    top, below = rows[skip], [row for row in rows[skip + 1 :] if any(row)]
    found = _is_header(top, below, typed) or (numbered and _is_numbered(top, below, typed))
    header = options.header == "yes" if options.header else found
    layout = Layout([], skip, header, skip + header)
    if above := [row for row in rows[:skip] if any(row)]:
        what = f"{counted(len(above), 'row')} above the table, starting {quoted_row(above[0])}"
        layout.notices.append(f"Left out: {what}.")
    if header:
        _name_columns(layout, top, below)
        under = rows[skip + 1] if len(below) > 1 else []
        if len(below) > 2 and below[1][0].startswith('{"ImportId":'):  # as Qualtrics exports
            layout.start += 2
            layout.notices.append("Left out: the two rows of questions and codes under the names.")
        elif is_rule(under) or (not options.header and _is_units(under, typed)):
            layout.start += 1
            layout.notices.append(f"Left out: the row under the names, {quoted_row(under)}.")
        elif not options.header and _is_subheading(top, under, typed):
            layout.start += 1
            groups = accumulate(top[1:], lambda last, name: name or last, initial=top[0])
            layout.names = [clean_name(f"{a} {b}") for a, b in zip(groups, under, strict=True)]
            layout.notices.append("The names are joined from the first two rows.")
    else:
        layout.names = [""] * max(map(len, (top, *below)))
        if len(layout.names) > 1 or not is_value(top[0]):
            layout.notices.append("The first row is read as data, so the columns are numbered.")
    return layout


def _cells_at(row: Row, places: Sequence[int]) -> list[str]:
    return [row[place] for place in places if place < len(row) and row[place]]


def _mostly_values(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if cell not in MISSING_IN_NUMBERS]
    return bool(present) and sum(map(is_value, present)) * 2 >= len(present)


def _preamble(rows: Sequence[Row], lower: Sequence[Row], typed: Sequence[int]) -> int:
    """How many rows of titles, export details or group names stand above the table."""
    usual = sorted(len(filled_cells(row)) for row in lower)[len(lower) // 2]
    rows = rows[:_LONGEST_PREAMBLE]
    top = next((index for index, row in enumerate(rows) if not _is_title(row, usual)), 0)
    widest = 0
    for index in range(top + 1, len(rows) - 1):
        row, before = rows[index], rows[index - 1]
        widest = max(widest, len(set(filled_cells(before))))
        names = set(filled_cells(row))
        if len(names) < usual or is_rule(row):
            continue
        if all(map(is_text, names)):
            # Words above numbers are names. Above other words they need more to show for it.
            fuller, apart = len(names) > widest, not any(before) or before[0].startswith("# ")
            if (fuller or apart) if typed else (fuller and apart) or len(names) >= 2 * widest:
                return index
            if index == top + 1 and _is_caption(before, row, rows[index + 1 :], typed):
                return index
        if usual > 2 or index - top > _MOST_DETAILS:
            break
    return top


def _is_caption(top: Row, row: Row, below: Sequence[Row], typed: Sequence[int]) -> bool:
    """Whether a first row of several cells is a title, and the words under it are the names."""
    cells, names = filled_cells(top), filled_cells(row)
    if not top[0] or not 1 < len(cells) <= len(names) or any(map(_EXCUSE.fullmatch, names)):
        return False
    columns = [filled_cells(column_of(below, place)) for place in range(len(row))]
    if any(name in column for name, column in zip(row, columns, strict=True)):
        return False
    # Categories recur, and their names do not.
    recurring = sum(len(set(column)) < len(column) for column in columns) * 2 > len(names)
    dated = any(re.search(r"\d", cell) for cell in cells[1:])
    worded = " " in cells[0] and not _ROW_NAME.fullmatch(cells[0])
    if len(cells) < len(names):
        return recurring or (dated and worded) or cells[0].endswith(":")
    if typed and _is_units(row, typed):
        return False
    is_detail = cells[0].endswith(":") or (len(cells) == 2 and is_date(cells[1]))
    return len(cells) == 2 and (is_detail or (dated and worded)) and (bool(typed) or recurring)


def _is_title(row: Row, usual: int) -> bool:
    filled = filled_cells(row)
    if not filled or is_rule(row) or filled[0].startswith("```"):
        return True
    corner = len(row) == 2 and not row[0]  # a lone name over the second of two columns
    return len(filled) == 1 < usual and not corner and not is_number(filled[0])


def _is_header(top: Row, below: Sequence[Row], typed: list[int]) -> bool:
    if not below:
        return not any(map(is_value, top))
    # R and pandas number the rows in a first column that has no name.
    if typed and (top[0] or typed != [0]):
        over = [top[index] for index in typed if index < len(top)]
        words = [cell for cell in over if is_text(cell)]
        # One odd cell, such as "about 12", in a row of numbers does not make it names.
        odd = len(words) == 1 < len(over) - 1 and re.search(r"\s\d", words[0])
        return (bool(words) and not odd) or _is_scale(top, below, typed)
    if any(is_period(a) and is_period(b) for a, b in zip(top, below[0], strict=False)):
        return False
    others = [row for row in below if row != top or len(top) == 1]
    recurring = sum(cell in column_of(others, index) for index, cell in enumerate(top) if cell)
    return recurring * 2 < len(filled_cells(top))


def _is_scale(top: Row, below: Sequence[Row], typed: Sequence[int]) -> bool:
    """Whether numbers in the first row are names: years, dates, doses, or 0, 1, 2 after a blank."""
    over, under = _cells_at(top, typed), _cells_at(below[0], typed)
    if len(over) < 2:
        return False
    if all(map(is_date, over)):
        return not any(map(is_date, under))
    if all(number_form(cell).unit for cell in over) and len(set(over)) == len(over):
        # Doses over bare numbers. A sheet may give the first row alone its currency.
        is_money = any(re.fullmatch(CURRENCY, number_form(cell).unit) for cell in over)
        return not is_money and not any(number_form(cell).unit for cell in under)
    are_years = [all(re.fullmatch(r"(?:1[89]|20)\d\d", c) for c in row) for row in (over, under)]
    if are_years[0]:
        return not are_years[1] and all(a < b for a, b in pairwise(over))
    return not top[0] and over == [str(number) for number in range(len(over))]


def _is_numbered(top: Row, below: Sequence[Row], typed: Sequence[int]) -> bool:
    """Whether numbers count up after a cell that heads the labels, as student does s1 and s2."""

    def shape(label: str) -> tuple[bool, ...]:
        return len(label) > 1, label[0].isupper(), label[-1].isdigit()

    over = _cells_at(top, typed)
    first = int(over[:1] != ["0"])
    if len(over) < 2 or over != [str(number) for number in range(first, first + len(over))]:
        return False
    corner, labels = top[0], filled_cells(column_of(below, 0))
    if not corner or 0 in typed or corner in labels:
        return not corner and bool(labels)
    shapes = set(map(shape, labels))
    unlike = len(corner) > 1 and len(labels) > 1 == len(shapes) and shape(corner) not in shapes
    return unlike or bool(_ROW_NAME.fullmatch(corner))


def _is_units(row: Row, typed: Sequence[int]) -> bool:
    over = _cells_at(row, typed)
    if not over or not all(_UNIT.fullmatch(cell) and not is_value(cell) for cell in over):
        return False
    # A row that names a thing and lacks its numbers is data.
    unlabelled = all(cell in over or cell[0] in "([-" for cell in filled_cells(row))
    words = [cell for cell in over if cell not in MISSING_IN_NUMBERS]
    is_set_off = len(row) > 1 or row[0][0] in "(["
    dashes = set(filled_cells(row)) == {"-"}
    return len(words) > 1 or (unlabelled and is_set_off and (bool(words) or dashes))


def _is_subheading(top: Row, row: Row, typed: Sequence[int]) -> bool:
    """Whether a row names the parts of headings that span columns, as in a survey's export."""
    if len(row) != len(top) or row[0] or not top[0] or 0 not in typed:
        return False
    parts = [cell for name, cell in zip(top, row, strict=True) if not name]
    return any(parts) and not any(map(is_value, row))


def _name_columns(layout: Layout, top: Row, below: Sequence[Row]) -> None:
    layout.names = [clean_name(cell) for cell in top]
    if len(below) > 1 and all(len(row) == len(top) + 1 and row[-1] for row in below):
        # R writes row names without a name above them.
        layout.names.insert(0, "")
        layout.notices.append("There is one name too few, so the first column is unnamed.")


def clean_name(cell: str) -> str:
    spaced = " ".join(re.sub(r"[\x00-\x1f]", " ", cell).split())
    spaced = re.sub(r"_+\[", "_[", spaced)  # SQLAlchemy keeps __[ for its own placeholders
    return unicodedata.normalize("NFC", spaced)[:_LONGEST_NAME]


def distinct_names(names: Sequence[str]) -> list[str]:
    """A name for every column, different even without regard to case, as SQL needs."""
    taken: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        base = name = name or f"column{number}"
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{base}_{copy}"
        taken[name.casefold()] = name
    return list(taken.values())
