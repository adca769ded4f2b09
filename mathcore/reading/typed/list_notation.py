"""Ways of writing a list that would read as other numbers: 3:45, 1 200, 1 | 2 5 and 5, 10, …"""

import re
from dataclasses import replace
from fractions import Fraction

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.typed.notation import match_all
from mathcore.reading.typed.table import TypedTable
from mathcore.reading.values.numbers import PLAIN
from mathcore.reading.values.units import measure_of

_TIME = re.compile(r"([0-9]{1,3}):([0-5][0-9])")
_STEM = re.compile(r" *([0-9]{1,9}) *\|((?: *[0-9](?![.,0-9]))*| *[0-9]+) *")
_BEFORE_A_WORD = re.compile(
    r"(?<![\w.,])([0-9]{1,3}(?: [0-9]{3}){0,5}(?:[.,][0-9]+)?) ?([^\s\d.,;]+)"
)
_IN_THREES = re.compile(r"-?[0-9]{1,3}(?: [0-9]{3}){0,2}(?:[.,][0-9]+)?")
_DOTS = ("...", "…", "..", "⋯")


def resolve_notation(text: str, field: str) -> str:
    """The text with plain numbers, or a question about what it stands for."""
    lines = [line.strip() for line in text.split("\n") if re.search("[0-9]", line)]
    if len(lines) > 1 and all(re.fullmatch(r"- [0-9.,]+", line) for line in lines):
        question = "Are the dashes minus signs? If they are, close the gap after each."
        ways = {"Minus signs": text.replace("- ", "-"), "Bullets": text.replace("- ", "")}
        raise AmbiguityError.respelling(field, question, ways)
    _check_stems(lines, field)
    _check_times(text, field)
    return _with_spaces_settled(_with_units_settled(text), field)


def _check_stems(lines: list[str], field: str) -> None:
    if len(found := match_all(_STEM, lines)) > 1:
        leaves = [f"{int(each[1] + leaf)}" for each in found for leaf in each[2].replace(" ", "")]
        ways = {f"Yes: {', '.join(leaves[:3])}, …": ", ".join(leaves)} if leaves else {}
        ways["No, they are cells"] = "\n".join(lines).replace("|", "\t")
        question = "Is this a stem-and-leaf plot? If it is, write its numbers out."
        raise AmbiguityError.respelling(field, question, ways)


def _check_times(text: str, field: str) -> None:
    """One 3:45 is a range, but a list of nothing else is likelier to be of times."""
    items = [item for item in re.split(r"[\s,;]+", text) if re.match("[0-9]", item)]
    if len(times := match_all(_TIME, items)) < 2:
        return
    ways = {
        "Times, in the smaller unit": ", ".join(str(60 * int(t[1]) + int(t[2])) for t in times),
        "Times, in the larger unit": ", ".join(f"{int(t[1])} {int(t[2])}/60" for t in times),
    }
    if all(int(t[1]) < int(t[2]) and "0" not in (t[1][0], t[2][0]) for t in times):
        ways["Ranges"] = ", ".join(f"{t[0]}:1" for t in times)
    question = f"Is {quoted(times[0][0])} a time? Give times in one unit, or a range with its step."
    raise AmbiguityError.respelling(field, question, ways)


def _with_units_settled(text: str) -> str:
    """Where every number has its unit, 1 250 € is one of them."""
    found = [each for each in _BEFORE_A_WORD.finditer(text) if measure_of(each[2])]
    for each in reversed(found) if len(found) > 1 else ():
        text = text[: each.start(1)] + each[1].replace(" ", "") + text[each.end(1) :]
    return text


def _with_spaces_settled(text: str, field: str) -> str:
    """In a column or a list such as 1 200 and 980, spaces could mark thousands."""
    gaps = r"[\n;]|,(?![0-9])| and "
    bare = text if "\n" in text else re.sub(r"\A\D*[^\W\d]:? ", "", text)
    items = [item.strip() for item in re.split(gaps, bare) if re.search("[0-9]", item)]
    if re.fullmatch(r"(?:[1-9][0-9]? [0-9]{3}(?: +|\Z)){3,}", bare):  # only spaces split them
        items = re.findall("[0-9]+ [0-9]+", bare)
    spaced = [item for item in items if " " in item]
    if len(items) < 2 or not spaced or not all(map(_IN_THREES.fullmatch, items)):
        return text
    is_column = len(items) == sum(bool(re.search("[0-9]", line)) for line in text.split("\n"))
    joined, apart = (re.sub("(?<=[0-9]) (?=[0-9])", gap, text) for gap in ("", ", "))
    if not is_column:
        start = re.split("[-0-9]", text, maxsplit=1)[0]
        joined = start + "; ".join(item.replace(" ", "") for item in items)
    if any(re.search(" 0|,", item) for item in spaced):
        return joined
    are_short = sum(bool(re.match(r"-?[0-9]{1,2} ", item)) for item in spaced) * 2 > len(spaced)
    if not are_short and ", " not in text:
        return text
    one, two = (spaced[0].replace(" ", gap) for gap in ("", ", "))
    question = f"Is {quoted(spaced[0])} one number? Type {one} or {two}."
    apart = re.sub(r",? *\n", ", ", apart)
    ways = {f"One number: {one}": joined, f"Separate: {two}": apart}
    raise AmbiguityError.respelling(field, question, ways)


def expand_ellipsis(table: TypedTable, field: str, limit: int) -> TypedTable:
    """A column with 5, 10, …, 50 filled in. In a pasted table, dots are a missing value instead."""
    cells = table.column(0)
    dots = [at for at, cell in enumerate(cells) if cell in _DOTS]
    if len(dots) != 1 or table.labels or table.headings:
        return table
    (at,) = dots
    others = cells[:at] + cells[at + 1 :]
    are_plain = all(len(c) < 20 and PLAIN.fullmatch(c) and "e" not in c.lower() for c in others)
    if 1 < at < len(others) and are_plain:
        first, second, *_ = before = list(map(Fraction, cells[:at]))
        step, after = second - first, Fraction(cells[at + 1])
        steps = (after - before[-1]) / step if step else Fraction(0)
        is_even = before == [first + step * place for place in range(at)]
        if is_even and steps.denominator == 1 and 1 < steps <= limit:
            between = [[str(before[-1] + step * place)] for place in range(1, int(steps))]
            filled = replace(table, rows=[*table.rows[:at], *between, *table.rows[at + 1 :]])
            return filled.noting(f"The dots are filled in, in steps of {float(step):g}.")
    raise InputError(field, "The dots do not show what is left out. Write it out, or write NA.")
