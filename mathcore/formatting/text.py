"""Values as plain text."""

import itertools
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from mathcore.formatting.matrices import Cell, complex_formula, visible_cells
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.template import Slot, fill_sentence, split
from mathcore.steps import Formula, Grid, Marked, Value, unwrapped

# Marks the parts of a fraction or power, which need brackets on one line unless they are atoms.
_OPEN, _CLOSE = "\ue000", "\ue001"
_PART = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_ATOM = re.compile(r"[\w.∞]*|\w*\([^()]*\)")
_MACROS = get_default_latex_context_db()
_FRACTION = MacroTextSpec("frac", f"{_OPEN}%s{_CLOSE}/{_OPEN}%s{_CLOSE}")
_MACROS.add_context_category("fractions", [_FRACTION], prepend=True)
_TO_TEXT = LatexNodes2Text(_MACROS, strict_latex_spaces=True)


def plain_text(value: Value, digits: int) -> str:
    value = unwrapped(value)
    if isinstance(value, Number):
        return str(round_number(value, digits))
    if isinstance(value, complex):
        return "".join(plain_text(complex_formula(value), digits).split()).replace("-", "−")
    if isinstance(value, Formula):
        return _plain_formula(value, digits)
    if isinstance(value, Grid | Marked):
        return f"[{'; '.join(_plain_row(row, digits) for row in visible_cells(value))}]"
    if isinstance(value, list | tuple):
        return ", ".join(plain_text(item, digits) for item in value)
    return "undefined" if value is None else str(value)


def plain_sentence(template: str, values: Mapping[str, Value], digits: int) -> str:
    return fill_sentence(template, values, str, lambda value: plain_text(value, digits))


def _plain_row(cells: Sequence[Cell], digits: int) -> str:
    texts = ((" | " if cell.after_bar else ", ") + plain_text(cell.value, digits) for cell in cells)
    return "".join(texts).removeprefix(", ")


def _plain_formula(formula: Formula, digits: int) -> str:
    slots = (part for part in split(formula.latex) if isinstance(part, Slot))
    values = {f"slot{index}": slot.fill(formula.values, digits) for index, slot in enumerate(slots)}
    text, count = plain_sentence(_without_latex(formula.latex), values, digits), 1
    while count:
        text, count = _PART.subn(lambda m: m[1] if _ATOM.fullmatch(m[1]) else f"({m[1]})", text)
    return text


@lru_cache(maxsize=1024)
def _without_latex(latex: str) -> str:
    numbers = itertools.count()
    parts = (f"«slot{next(numbers)}»" if isinstance(part, Slot) else part for part in split(latex))
    marked = re.sub(r"\^\{([^{}]*)\}", rf"^{_OPEN}\1{_CLOSE}", "".join(parts))
    return str(_TO_TEXT.latex_to_text(marked)).replace("«", "${").replace("»", "}")
