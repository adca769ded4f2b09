"""Decides what a comma between two digits is: a separator, a decimal mark or a mark of thousands.

Commas separate where nothing else does. Elsewhere they belong to their numbers, and the cells
settle how, as in a table's column. What they leave open is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.typed.splitting import Line, is_quantity
from mathcore.reading.values.number_forms import NumberForm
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
        figures = [count for line in lines if (count := sum(map(is_quantity, line.cells)))]
        if sum(figures) == 1:
            return True
        headings = [line for line in lines if line.cells and not any(map(is_quantity, line.cells))]
        if headings and headings[-1].listed and set(figures) == {1}:
            return True
        separate = None if self.listed else self._separate_in_rows(lines, bool(headings))
        if separate is not None:
            return separate
        is_a_column = self.upright and set(figures) == {1}
        if is_a_column or self._could_be_either(lines, tight):
            example = quoted(tight[0])
            question = f"Is {example} one number? If it is not, put a space after each comma."
            ways = self._ways(lines) | {f"Separate: {_spaced(tight[0])}": _separated(lines)}
            raise self._question(question, ways)
        return False

    def _is_one_number(self, cell: str) -> bool:
        forms = forms_in(cell)
        is_fractional = _has_decimal_comma(cell) and not re.search(",0+$", cell)
        return all(form.marks for form in forms) and not (self.whole and is_fractional)

    def _separate_in_rows(self, lines: Sequence[Line], headed: bool) -> bool | None:
        """Rows are all as long, which one reading may show. If both do, spaces settle it."""
        joined, apart = (
            {count for line in way if (count := sum(map(is_quantity, line.cells)))}
            for way in (lines, _separated(lines))
        )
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
        cells = [cell for line in lines for cell in line.cells if is_quantity(cell)]
        if not any(map(_has_decimal_comma, tight)):
            return False
        # Someone who writes 1.5, or 3, 4, has more likely left out a space.
        is_pointed = any(form.marks == ("point",) for cell in cells for form in forms_in(cell))
        is_listed = any(line.listed for line in lines) and len(tight) * 2 <= len(cells)
        return is_pointed or is_listed

    def _separation_notices(self, lines: Sequence[Line], tight: Sequence[str]) -> list[str]:
        """Said only where each could as well be one number."""
        lines = [line for line in lines if any(map(is_quantity, line.cells))]
        cells = [cell for line in lines for cell in line.cells]
        if len(tight) < len(cells) or not all(
            c.count(",") == 1 and form_of(c).marks for c in cells
        ):
            return []
        if self.whole or not (self.listed or len(cells) == sum(bool(each.cells) for each in lines)):
            return []
        spellings = " or ".join(
            dict.fromkeys(plain_spelling(tight[0], m) for m in ("point", "comma"))
        )
        cause = f"{quoted(tight[0])} was read as two {'numbers' if self.listed else 'entries'}"
        return [f"{cause}, since a comma separates. For one, write {spellings}."]

    def _mark(self, lines: Sequence[Line]) -> tuple[str, list[str]]:
        """The decimal mark of the numbers that do not show their own."""
        forms = [
            form
            for line in lines
            for cell in line.cells
            if ("," in cell or "." in cell) and is_quantity(cell)
            for form in forms_in(cell)
        ]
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
            return mark, [_reading(doubt, mark)] * (doubt.doubt == "." and mark == "comma")
        if doubt.doubt == ".":
            return "point", []
        spellings = " or ".join(doubt.plain(mark) for mark in ("point", "comma"))
        question = f"Does the comma of {quoted(doubt.body)} mark thousands or decimals?"
        raise self._question(f"{question} Type {spellings}.", self._ways(lines))

    def _ways(self, lines: Sequence[Line]) -> dict[str, list[Line]]:
        """The lines under each decimal mark, labelled by a number that shows the difference."""
        cells = [cell for line in lines for cell in line.cells if "," in cell and is_quantity(cell)]
        for cell in cells:
            if (thousands := plain_spelling(cell, "point")) != (
                decimals := plain_spelling(cell, "comma")
            ):
                return {
                    f"Thousands: {thousands}": _respelt(lines, "point"),
                    f"Decimals: {decimals}": _respelt(lines, "comma"),
                }
        return {f"One number: {plain_spelling(cells[0], 'point')}": _respelt(lines, "point")}

    def _question(self, question: str, ways: dict[str, list[Line]]) -> AmbiguityError:
        texts = {label: _as_text(lines) for label, lines in ways.items()}
        return AmbiguityError.respelling(self.field, question, texts)


def _as_text(lines: Sequence[Line]) -> str:
    """Text that splits into these cells again."""
    return "\n".join(
        "\t".join(line.cells) if line.delimited else ", ".join(line.cells) for line in lines
    )


def _tight(line: Line) -> list[str]:
    if line.delimited:
        return []
    return [cell for cell in line.cells if _OUTSIDE_BRACKETS.search(cell) and is_quantity(cell)]


def _has_decimal_comma(cell: str) -> bool:
    return any(form.marks == ("comma",) for form in forms_in(cell))


def _spaced(cell: str) -> str:
    return cell.replace(",", ", ")


def _separated(lines: Sequence[Line]) -> list[Line]:
    def pieces(line: Line) -> list[str]:
        return [piece for cell in line.cells for piece in _OUTSIDE_BRACKETS.split(cell)]

    return [replace(line, cells=pieces(line)) if _tight(line) else line for line in lines]


def _respelt(lines: Sequence[Line], mark: str) -> list[Line]:
    def plain(cell: str) -> str:
        is_settled = mark == "point" and PLAIN.fullmatch(cell)
        return cell if is_settled or not is_quantity(cell) else plain_spelling(cell, mark)

    return [replace(line, cells=list(map(plain, line.cells))) for line in lines]


def _reading(form: NumberForm, mark: str) -> str:
    return f"A point is read as marking thousands: {quoted(form.body)} is {form.plain(mark)}."
