"""Values as plain text."""

import itertools
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db
from pylatexenc.macrospec import MacroSpec

from mathcore.formatting.arithmetic import adding_up
from mathcore.formatting.matrices import Cell, complex_formula, visible_cells
from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.template import Slot, fill_sentence, split
from mathcore.steps import Formula, Grid, Marked, Value, unwrapped

# Marks the parts of a fraction or power, which need brackets on one line unless they are atoms.
_OPEN, _CLOSE = "\ue000", "\ue001"
_PART = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_ATOM = re.compile(r"[\w.∞]*|\w*\([^()]*\)")
_MARKED = f"{_OPEN}%s{_CLOSE}"
# pylatexenc drops, in silence, any command that it does not know.
_COMMANDS = {
    **dict.fromkeys(["frac", "tfrac", "dfrac"], f"{_MARKED}/{_MARKED}"),
    "argumentfrac": f"({_MARKED}/{_MARKED})",
    "binom": "C(%s, %s)",
    "overline": f"not {_MARKED}",
    "part": _MARKED,
    "det": "det",
    "iff": "⇔",
    "ne": "≠",
    "neg": "¬",
    "|": "‖",
}
_SYNTAX, _MACROS = latexwalker.get_default_latex_context_db(), get_default_latex_context_db()
_SYNTAX.add_context_category(
    "ours", [MacroSpec(name, "{" * to.count("%s")) for name, to in _COMMANDS.items()], prepend=True
)
_MACROS.add_context_category("ours", [MacroTextSpec(*c) for c in _COMMANDS.items()], prepend=True)
_TO_TEXT = LatexNodes2Text(_MACROS, strict_latex_spaces=True)
_REWRITES = {
    r"(\\(?:ln|sinh|cosh)(?:\^\{-1\})?) *\\frac": r"\1\\argumentfrac",
    r"(?<!\\)([\^_])\{": r"\1\\part{",
    r"\\sqrt\[(.*?)\]": r"root\1\\part",
    r" *\\, *": " ",
    r"(\\(?!(?:left|right|q?quad|pm) )[a-zA-Z]+) (?!\{)": r"\1{} ",  # TeX would eat the space
}


def plain_text(value: Value, digits: int) -> str:
    value = unwrapped(value)
    if isinstance(value, Number):
        return str(round_number(value, digits))
    if isinstance(value, complex):
        return "".join(plain_text(complex_formula(value), digits).split()).replace("-", "−")
    if isinstance(value, Formula):
        return _plain_formula(adding_up(value, digits), digits)
    if isinstance(value, Grid | Marked):
        return f"[{'; '.join(_plain_row(row, digits) for row in visible_cells(value))}]"
    if isinstance(value, list | tuple):
        return ", ".join(plain_text(item, digits) for item in items_apart(value, digits))
    return "undefined" if value is None else str(value)


def plain_sentence(template: str, values: Mapping[str, Value], digits: int) -> str:
    return fill_sentence(template, values, digits, str, plain_text)


def _plain_row(cells: Sequence[Cell], digits: int) -> str:
    texts = ((" | " if cell.after_bar else ", ") + plain_text(cell.value, digits) for cell in cells)
    return "".join(texts).removeprefix(", ")


def _plain_formula(formula: Formula, digits: int) -> str:
    def filled(slot: Slot) -> str:
        value = slot.fill(formula.values, digits)
        if isinstance(value, Formula):
            return _plain_formula(value, digits)
        return plain_text(value, digits)

    slots = (part for part in split(formula.latex) if isinstance(part, Slot))
    values = {f"slot{index}": filled(slot) for index, slot in enumerate(slots)}
    text, count = plain_sentence(_without_latex(formula.latex), values, digits), 1
    while count:
        text, count = _PART.subn(lambda m: m[1] if _ATOM.fullmatch(m[1]) else f"({m[1]})", text)
    return text


@lru_cache(maxsize=1024)
def _without_latex(latex: str) -> str:
    numbers = itertools.count()
    parts = (f"«slot{next(numbers)}»" if isinstance(part, Slot) else part for part in split(latex))
    marked = "".join(parts)
    for pattern, replacement in _REWRITES.items():
        marked = re.sub(pattern, replacement, marked)
    text = str(_TO_TEXT.latex_to_text(marked, latex_context=_SYNTAX))
    return text.replace("«", "${").replace("»", "}")
