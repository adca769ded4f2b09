"""Decides what a comma between two digits is: a separator, a decimal mark or a mark of thousands.

Commas separate where nothing else does. Elsewhere they belong to their numbers, and the cells
settle how, as in a table's column. What they leave open is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.typed.splitting import Line, is_quantity
from mathcore.reading.values.number_forms import MARKS
from mathcore.reading.values.numbers import PLAIN, form_of, forms_in, plain_spelling

_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")
_PADDED_PIECE = re.compile(r",0[0-9]")


@dataclass(frozen=True)
class CommaResolver:
    """`listed` means that lines split items, not rows, and `whole` that the numbers are counts.

    `upright` means that one column is at least as likely as several.
    """

    field: str
    listed: bool
    whole: bool = False
    upright: bool = False

    def settle(self, lines: Sequence[Line]) -> tuple[list[Line], list[str]]:
        """The lines with every number spelt plainly, and the notices on how."""
        notices = []
        if tight := [cell for line in lines for cell in _tight(line)]:
            if self._separate(lines, tight):
                notices += self._separation_notices(lines, tight)
                lines = _separated(lines)
            elif example := next(filter(_has_decimal_comma, tight), ""):
                number = plain_spelling(example, "comma")
                notices.append(f"A comma is read as a decimal mark: {quoted(example)} is {number}.")
        mark, noted = self._mark(lines)
        return _respelt(lines, mark), notices + noted

    def _separate(self, lines: Sequence[Line], tight: Sequence[str]) -> bool:
        odd = next((cell for cell in tight if not self._is_one_number(cell)), "")
        padded = next(filter(_PADDED_PIECE.search, tight), "")
        if odd and padded:
            cause = f"In {quoted(padded)} it is not clear which commas separate numbers."
            raise InputError(self.field, f"{cause} Put a space after each one that does.")
        if odd or padded or any(form_of(cell).unit for cell in tight):
            return bool(odd)
        figures = _widths(lines)
        if sum(figures) == 1:
            return True
        headings = [line for line in lines if line.cells and not line.figures]
        if headings and headings[-1].listed and set(figures) == {1}:
            return True
        separate = None if self.listed else self._separate_in_rows(lines, bool(headings))
        if separate is not None:
            return separate
        is_a_column = self.upright and set(figures) == {1}
        if is_a_column or self._could_be_either(lines, tight):
            example, apart = quoted(tight[0]), tight[0].replace(",", ", ")
            question = f"Is {example} one number? If it is not, put a space after each comma."
            ways = _ways(lines) | {f"Separate: {apart}": _spelt(_separated(lines))}
            raise AmbiguityError.respelling(self.field, question, ways)
        return False

    def _is_one_number(self, cell: str) -> bool:
        forms = forms_in(cell)
        is_fractional = _has_decimal_comma(cell) and not re.search(",0+$", cell)
        return all(form.marks for form in forms) and not (self.whole and is_fractional)

    def _separate_in_rows(self, lines: Sequence[Line], headed: bool) -> bool | None:
        """Rows are all as long, which one reading may show. If both do, spaces settle it."""
        joined, apart = set(_widths(lines)), set(_widths(_separated(lines)))
        if (len(joined) == 1) != (len(apart) == 1):
            return len(apart) == 1
        if joined != {1}:
            return None
        widths = {len(line.cells) for line in lines if line.cells}
        if headed and (len(widths) == 1 or max(widths) < min(apart)):
            return False
        return None if self.upright else True

    def _could_be_either(self, lines: Sequence[Line], tight: Sequence[str]) -> bool:
        if all(re.fullmatch(r"[0-9]{3}(?:,[0-9]{3}){2,}", cell) for cell in tight):
            return len(tight) == sum(len(line.cells) for line in lines)
        cells = [cell for line in lines for cell in line.figures]
        if not any(map(_has_decimal_comma, tight)):
            return False
        # Someone who writes 1.5, or 3, 4, has more likely left out a space.
        is_pointed = any(form.marks == ("point",) for cell in cells for form in forms_in(cell))
        is_listed = any(line.listed for line in lines) and len(tight) * 2 <= len(cells)
        return is_pointed or is_listed

    def _separation_notices(self, lines: Sequence[Line], tight: Sequence[str]) -> list[str]:
        """Said only where each could as well be one number."""
        lines = [line for line in lines if line.figures]
        cells = [cell for line in lines for cell in line.cells]
        are_numbers = all(cell.count(",") == 1 and form_of(cell).marks for cell in cells)
        is_column = self.listed or len(cells) == len(lines)
        if len(tight) < len(cells) or self.whole or not (are_numbers and is_column):
            return []
        spellings = " or ".join(dict.fromkeys(plain_spelling(tight[0], mark) for mark in MARKS))
        cause = f"{quoted(tight[0])} was read as two {'numbers' if self.listed else 'entries'}"
        return [f"{cause}, since a comma separates. For one, write {spellings}."]

    def _mark(self, lines: Sequence[Line]) -> tuple[str, list[str]]:
        """The decimal mark of the numbers that do not show their own."""
        cells = (c for line in lines for c in line.cells if "," in c or "." in c)
        forms = [form for cell in filter(is_quantity, cells) for form in forms_in(cell)]
        doubts = [form for form in forms if form.doubt]
        if not doubts:
            return "point", []
        proven = {form.marks[0] for form in forms if len(form.marks) == 1}
        doubt = max(doubts, key=lambda form: form.doubt == ",")
        if self.whole and not proven:
            is_whole = all(form.body.endswith("000") for form in doubts)
            proven = {"point" if doubt.doubt == "," or is_whole else "comma"}
        if len(proven) == 1:
            mark = proven.pop()
            shown = f"{quoted(doubt.body)} is {doubt.plain(mark)}"
            notice = f"A point is read as marking thousands: {shown}."
            return mark, [notice] * (doubt.doubt == "." and mark == "comma")
        if doubt.doubt == ".":
            return "point", []
        spellings = " or ".join(map(doubt.plain, MARKS))
        question = f"Does the comma of {quoted(doubt.body)} mark thousands or decimals?"
        raise AmbiguityError.respelling(self.field, f"{question} Type {spellings}.", _ways(lines))


def _ways(lines: Sequence[Line]) -> dict[str, str]:
    """The text under each decimal mark, labelled by a number that shows the difference."""
    cells = [cell for line in lines for cell in line.figures if "," in cell]
    pointed, other = (_spelt(_respelt(lines, mark)) for mark in MARKS)
    for cell in cells:
        thousands, decimals = (plain_spelling(cell, mark) for mark in MARKS)
        if thousands != decimals:
            return {f"Thousands: {thousands}": pointed, f"Decimals: {decimals}": other}
    return {f"One number: {plain_spelling(cells[0], 'point')}": pointed}


def _spelt(lines: Sequence[Line]) -> str:
    """Text that splits into these cells again."""
    return "\n".join(("\t" if line.delimited else ", ").join(line.cells) for line in lines)


def _widths(lines: Sequence[Line]) -> list[int]:
    """How many numbers there are on each line that has any."""
    return list(filter(None, (len(line.figures) for line in lines)))


def _tight(line: Line) -> list[str]:
    cells = () if line.delimited else line.cells
    return [cell for cell in cells if _OUTSIDE_BRACKETS.search(cell) and is_quantity(cell)]


def _has_decimal_comma(cell: str) -> bool:
    return any(form.marks == ("comma",) for form in forms_in(cell))


def _separated(lines: Sequence[Line]) -> list[Line]:
    def pieces(line: Line) -> list[str]:
        return [piece for cell in line.cells for piece in _OUTSIDE_BRACKETS.split(cell)]

    return [replace(line, cells=pieces(line)) if _tight(line) else line for line in lines]


def _respelt(lines: Sequence[Line], mark: str) -> list[Line]:
    def plain(cell: str) -> str:
        is_settled = mark == "point" and PLAIN.fullmatch(cell)
        return cell if is_settled or not is_quantity(cell) else plain_spelling(cell, mark)

    return [replace(line, cells=list(map(plain, line.cells))) for line in lines]
