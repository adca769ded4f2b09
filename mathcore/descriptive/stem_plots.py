"""Reading a stem-and-leaf plot, single or back to back, with its key."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from mathcore.descriptive.column_parts import Column
from mathcore.descriptive.frequencies import plain
from mathcore.errors import InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.wording import named

_LONGEST_LINE = 400
_DECIMAL = r"(\d{1,3}(?:,\d{3})+|\d{1,12}(?:[.,]\d{1,12})?)"
_KEY = re.compile(
    rf"(?i)(\d{{1,6}})\s*[|\t]\s*(\d{{1,6}})(?:\s*[|\t]\s*(\d{{1,6}}))?\s*"
    rf"(?:=|→|means|represents|stands for|is)\D*{_DECIMAL}"
)
_UNIT = re.compile(rf"(?i)leaf unit\W*?{_DECIMAL}")
_HEADING = re.compile(r"(?i)\bstems?(?: \(\w+\))?\W+(?:and\W)?lea(?:f|ves)\b|[|\t] *stems? *[|\t]")
_STEM = re.compile(r"([-−]?)(\d{1,6})[*.•·LH]?")
_LEAVES = re.compile(r"[\d\s,]*")


def read_stem_plot(text: str, is_sure: bool = False) -> tuple[list[Column], list[str]] | None:
    """The one or two samples of a plot, and notices; None if the text need not be one.

    >>> read_stem_plot("1 | 2 5\\n2 | 0\\nKey: 1|2 = 1.2")[0]
    [Column(name='values', cells=['1.2', '1.5', '2'])]
    """
    lines = [line for line in text.replace("│", "|").splitlines() if re.search(r"\w", line)]
    if any(len(line) > _LONGEST_LINE for line in lines):
        return None
    words = [line for line in lines if re.search(r"(?i)[a-z]{2}|=|→|^\W*[a-z]", line)]
    key = next((line for line in words if _KEY.search(line) or _UNIT.search(line)), "")
    is_sure |= bool(key) or any(map(_HEADING.search, words))
    body = [line for line in lines if line not in words]
    if len(body) < 2 or not (is_sure or all(re.search(r"[|\t]", line) for line in body)):
        return None
    has_bars = "|" in body[0] or any(re.search(r"\d \d", line) for line in body)
    if not (rows := _rows(body)) or not (is_sure or (has_bars and _look_like_leaves(rows))):
        return None
    zeros = [row for row in rows if row[1] == "0"]
    if rows[0][1][0] in "-−" and not any(re.fullmatch("[-−]0", row[1]) for row in rows):
        for row in zeros[: len(zeros) // 2]:  # a spreadsheet drops the sign of −0
            row[1] = "-0"
    digits, unit = _scale(key)
    sides = [
        [x * unit for row in rows for x in _values(row[1], row[side], digits)] for side in (0, 2)
    ]
    heading = next((line for line in words if line != key and lines[0] != body[0]), "")
    names = [re.sub(r"(?i)\b(?:stems?|lea(?:f|ves))\b", "", x) for x in re.split(r"[|\t]", heading)]
    names = [name.strip(" ()") for name in names if name.strip(" ()")]
    is_named = all(sides) and len(set(names)) == len(names) == 2
    names = names if is_named else ["left", "right"] if all(sides) else ["values"] * 2
    columns = [
        Column(name, [input_text(plain(x)) for x in side])
        for name, side in zip(names, sides, strict=True)
        if side
    ]
    example = input_text(plain((10**digits + 2) * unit))
    notice = f"This is read as a stem-and-leaf plot, in which 1 | {2:0{digits}} means {example}."
    notice += "" if key else " For another scale, add a line such as “Key: 1 | 2 = 1.2”."
    used = (
        key,
        heading * (is_named or bool(re.fullmatch(r"(?i)(?:\W|stems?|leaf|leaves)*", heading))),
    )
    rest = [" ".join(line.split()) for line in words if line not in used]
    return (columns, [notice, *[f"Left out: {named(rest)}."] * bool(rest)]) if columns else None


def _rows(lines: Sequence[str]) -> list[list[str]]:
    """The left leaves, stem and right leaves of each line; none if a line is no such."""
    mark = next((mark for mark in "|\t" if any(mark in line for line in lines)), None)
    rows = [
        line.split(mark) if mark else re.split(r"[\s,]+", line.strip(), maxsplit=1)
        for line in lines
    ]
    both = [row if len(row) > 1 else ["", *row] for row in rows]
    is_double = max(map(len, rows)) == 3 and all(_STEM.fullmatch(row[1].strip()) for row in both)
    if is_double and (mark == "|" or any(len(row[0].split()) != 1 for row in both)):
        rows = [[*row, ""][:3] for row in both]
    else:
        rows = [["", stem, " ".join(leaves)] for stem, *leaves in rows]
    rows = [[cell.strip() for cell in row] for row in rows]
    fit = (_STEM.fullmatch(stem) and _LEAVES.fullmatch(a + b) for a, stem, b in rows)
    return rows if all(fit) else []


def _look_like_leaves(rows: Sequence[Sequence[str]]) -> bool:
    """Whether bars that have no heading or key are more than the rules of a table."""
    leaves = [cell for left, _, right in rows for cell in (left, right)]
    are_spaced = all(re.fullmatch(r"(?:\d(?:[ ,]+\d)*)?", cell) for cell in leaves)
    is_ragged = len({len(cell) for cell in leaves if cell}) > 1
    return (are_spaced and is_ragged) or any(re.fullmatch(r"0\d\d+", cell) for cell in leaves)


def _scale(key: str) -> tuple[int, Fraction]:
    """The digits of a leaf, and what its last one is worth."""
    if not (found := _KEY.search(key) or _UNIT.search(key)):
        return 1, Fraction(1)
    *cells, meant = filter(None, found.groups())
    value = Fraction(re.sub(r",(?=\d{3}\b)", "", meant).replace(",", "."))
    if not cells:
        return 1, value
    pairs = [(cells[-2], cells[-1]), (cells[1], cells[0])]  # the leaf may be on the left
    for stem, leaf in pairs:
        unit = value / int(stem + leaf) if value and int(stem + leaf) else None
        if unit and unit == Fraction(10) ** round(math.log10(unit)):
            return len(leaf), unit
    cause = (
        f"The key {quoted(key.strip())} gives a number with other digits than its stem and leaf."
    )
    raise InputError("data", f"{cause} Write it as 1 | 2 = 1.2.")


def _values(stem: str, leaves: str, digits: int) -> list[int]:
    sign, whole = _STEM.findall(stem)[0]
    run = re.sub(r"\D", "", leaves)
    if len(run) % digits:
        raise InputError("data", f"By the key, each leaf of stem {stem} must have {digits} digits.")
    starts = range(0, len(run), digits)
    return [int(whole + run[at : at + digits]) * (-1 if sign else 1) for at in starts]
