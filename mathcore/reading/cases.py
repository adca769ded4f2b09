"""New cases for a table's columns: `a=1, b=x`, values in the columns' order, or a headed paste."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import InputError, counted, quoted
from mathcore.formatting.reprs import short_repr
from mathcore.reading.lists import read_numbers
from mathcore.reading.typed.commas import CommaResolver
from mathcore.reading.typed.notation import point_lines, strip_markup
from mathcore.reading.typed.splitting import Line, is_word, phrases
from mathcore.reading.typed.table import check_length, read_lines
from mathcore.reading.values.numbers import parse_number

MAX_CASES = 100
_HIDDEN_SEMICOLON = "\ue000"  # stands for one inside quotation marks, which ends no case


@short_repr()
@dataclass(frozen=True)
class Cases:
    """Each case gives a Fraction for every number column, and text for the others."""

    rows: Sequence[Mapping[str, Fraction | str]]
    notices: Sequence[str] = ()


def read_cases(
    text: str,
    names: Sequence[str],
    units: Mapping[str, str],
    field: str = "new",
    limit: int = MAX_CASES,
) -> Cases:
    """Up to `limit` cases, on lines of `text` or between semicolons. Errors name `field`.

    Args:
        names: The columns, each of which needs a value.
        units: The unit, or "", of each column of numbers. The other columns hold text.

    >>> read_cases("rate=5%, size=big; 7 small", ["rate", "size"], {"rate": "%"}).rows
    [{'rate': Fraction(5, 1), 'size': 'big'}, {'rate': Fraction(7, 1), 'size': 'small'}]
    """
    check_length(text, field)
    keys = _keys(names)
    text = strip_markup(text)
    text = re.sub(r'"[^"\n]*"', lambda found: found[0].replace(";", _HIDDEN_SEMICOLON), text)
    is_named = any(found["key"] for found in keys.finditer(text))
    if len(names) == 1 and names[0] in units and not is_named:
        numbers = read_numbers(text, field, limit=limit, unit=units[names[0]], heading=names[0])
        return Cases([{names[0]: number} for number in numbers], numbers.notices)
    if is_named or len(names) == 1:
        parts = [part.strip() for part in re.split(r"[;\n]", text) if part.strip()]
        rows = [_named(part, names, keys, field) for part in parts]
        table = [Line(cells, delimited=True) for cells in (list(names), *rows)]
        lines, notices = CommaResolver(field, listed=False).settle(table)
    else:
        lines, notices = read_lines(point_lines(text), field)
    rows = _in_order([line for line in lines if any(line.cells)], names, units, field)
    if len(rows) > limit:
        raise InputError(field, f"There are {len(rows)} cases; the limit is {limit}.")
    cases = [{n: _value(row[at], n, units, field) for at, n in enumerate(names)} for row in rows]
    return Cases(cases, notices)


def _keys(names: Sequence[str]) -> re.Pattern[str]:
    """Finds each name that an equals sign follows, and passes over quoted values."""
    known = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    key = rf"`(?:[^`\n]|``)++`|{known}|[^\W\d][\w.]*+"
    return re.compile(rf'"[^"\n]*"|(?<![\w`])(?P<key>{key}) *+(?:==?|:(?= ))', re.I)


def _named(text: str, names: Sequence[str], keys: re.Pattern[str], field: str) -> list[str]:
    """Other columns are passed over, so that a case outlives a change of formula."""
    found = [each for each in keys.finditer(text) if each["key"]]
    if not found:
        return [text.strip('"')] if len(names) == 1 else phrases(read_lines(text, field)[0][0])
    given: dict[str, str] = {}
    for each, end in zip(found, [*(later.start() for later in found[1:]), None], strict=True):
        name = each["key"].removeprefix("`").removesuffix("`").replace("``", "`")
        value = re.sub(r"(?:[\s,&]|\band)*+\Z", "", text[each.end() : end][:500]).strip()
        value = value[1:-1] if re.fullmatch(r"\".*\"|'.*'", value) else value
        if given.setdefault(name.casefold(), value) != value:
            raise InputError(field, f"{quoted(name)} is given twice in a case. Keep one.")
    if lacking := [name for name in names if name.casefold() not in given]:
        raise InputError(field, f"{quoted(text)} gives no value for {quoted(lacking[0])}.")
    return [given[name.casefold()] for name in names]


def _in_order(
    lines: Sequence[Line], names: Sequence[str], units: Mapping[str, str], field: str
) -> list[list[str]]:
    """Each case's cells in the order of `names`, which a row of headings may show."""
    places, width = list(range(len(names))), len(names)
    wanted = [name.casefold() for name in names]
    rows: list[list[str]] = []
    for line in lines:
        cells = line.cells if len(line.cells) == width else phrases(line)
        headings = [cell.casefold() for cell in line.cells]
        if set(wanted) <= set(headings):
            places, width = [headings.index(name) for name in wanted], len(headings)
            continue
        if " ".join(wanted) == " ".join(headings):
            continue
        if len(cells) == width + 1 and is_word(cells[0]) and all(name in units for name in names):
            cells = cells[1:]  # the case's own name
        if len(cells) < width and line.delimited and max(places) < len(cells):
            cells = [*cells, *[""] * width][:width]
        if len(cells) != width:
            cause = f"Case {len(rows) + 1} has {counted(len(cells), 'value')}"
            listed = ", ".join(names[:10])
            raise InputError(field, f"{cause}, but needs {width}. Give each of: {listed}.")
        rows.append([cells[place] for place in places])
    return rows


def _value(cell: str, name: str, units: Mapping[str, str], field: str) -> Fraction | str:
    if name not in units:
        return cell.replace(_HIDDEN_SEMICOLON, ";")
    try:
        return parse_number(cell, field, units[name])
    except InputError as error:
        raise InputError(field, f"For {quoted(name)}: {error.message}") from None
