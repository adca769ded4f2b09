"""Formulas as MathML.

Each template is converted once, with markers in its slots; values are put in afterwards. That is
fast, and users' text never meets the LaTeX converter, which would pass markup through.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from mathcore.formatting.matrices import Cell, complex_formula, visible_cells
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.template import Slot, split
from mathcore.linalg import Matrix
from mathcore.steps import Marked, unwrapped
from mathcore.worked import Formula, Value

_MARKER = re.compile(r"<mtext>@(\d+)@</mtext>")
_RELATIONS = {"=", "≈", "⇒"}
_FUNCTIONS = {"ln", "log", "exp", "sin", "cos", "tan", "arctan", "sinh", "max", "min", "det"}
_ACCENTS = {"¯": "‾", "^": "ˆ"}
_UPRIGHT = set("ΓΔΘΛΞΠΣΦΨΩ")
_OPERANDS = set("∞⋯⋮⋱")
_LONG_LINE = 12  # characters after which a sum or a list may wrap


class _Piece(NamedTuple):
    """A top-level element of a formula. `symbol` is its text if it is an operator."""

    parts: tuple[str | Slot, ...]
    symbol: str


def _polish(parent: Element) -> None:
    """Supply the spacing and shapes that TeX has and browsers' MathML Core lacks."""
    for element in parent:
        element.text = element.text and html.unescape(element.text)
        _polish(element)
        if element.tag == "mi" and element.text in _UPRIGHT:
            element.set("mathvariant", "normal")
        elif element.tag == "mi" and element.text in _FUNCTIONS:
            element.tag, element.attrib = "mo", {"lspace": "0.1em", "rspace": "0.1em"}
        elif element.tag == "mo" and ((element.text or "").isalpha() or element.text in _OPERANDS):
            element.tag = "mi"
        elif element.tag == "mo" and element.text in _ACCENTS:
            element.text, element.attrib = _ACCENTS[element.text], {"stretchy": "false"}
            parent.set("accent", "true")
        elif element.text == "±":
            element.tag = "mo"
        elif element.text == "~":
            element.tag, element.text = "mo", "∼"
        elif element.tag == "mo" and element.text == "|":
            element.attrib.update(lspace="0", rspace="0")
    _space_neighbours(parent)


def _space_neighbours(parent: Element) -> None:
    for before, element in pairwise(parent):
        if before.tag == element.tag == "mi" and len(before.text or "") > 1:
            before.set("style", "margin-right: 0.17em")  # as in "det A"
        opens = before.tag == "mo" and before.text not in (*")]}|!⌋⌉",)
        if element.text == "−" and opens:
            element.attrib.update(form="prefix", lspace="0", rspace="0")


@lru_cache(maxsize=4096)
def _compile(latex: str) -> tuple[_Piece, ...]:
    parts = split(latex)
    marked = "".join(
        rf"\text{{@{index}@}}" if isinstance(part, Slot) else part
        for index, part in enumerate(parts)
    )
    if not marked.strip():
        return ()
    (row,) = convert_to_element(marked, display="block")
    _polish(row)
    pieces = []
    for element in row:
        chunks = _MARKER.split(tostring(element, encoding="unicode", short_empty_elements=False))
        filled = [parts[int(chunk)] if index % 2 else chunk for index, chunk in enumerate(chunks)]
        symbol = element.text if element.tag == "mo" else element.get("width")
        pieces.append(_Piece(tuple(filter(None, filled)), symbol or ""))
    return tuple(pieces)


def _elements(formula: Formula, digits: int) -> Iterator[tuple[str, str]]:
    """The symbol and markup of each top-level element, nested formulas spliced in."""
    for parts, symbol in _compile(formula.latex):
        if len(parts) == 1 and isinstance(parts[0], Slot):
            value = parts[0].fill(formula.values, digits)
            if isinstance(value, Formula):
                yield from _elements(value, digits)
                continue
        markup = (
            _element(part.fill(formula.values, digits), digits) if isinstance(part, Slot) else part
            for part in parts
        )
        yield symbol, "".join(markup)


def _element(value: Value, digits: int) -> str:
    value = unwrapped(value)
    if isinstance(value, Number):
        return _number(value, digits)
    if isinstance(value, complex):
        value = complex_formula(value)
    if isinstance(value, list | tuple):
        value = Formula.join(",", value)
    if isinstance(value, Formula):
        return f"<mrow>{''.join(markup for _, markup in _elements(value, digits))}</mrow>"
    if isinstance(value, Matrix | Marked):
        lines = ("".join(_cell(cell, digits) for cell in row) for row in visible_cells(value))
        rows = "".join(f"<mtr>{line}</mtr>" for line in lines)
        return f'<mrow><mo>[</mo><mtable class="matrix">{rows}</mtable><mo>]</mo></mrow>'
    text = "undefined" if value is None else str(escape(value)).replace(" ", "\u00a0")
    return f"<mtext>{text}</mtext>"


def _cell(cell: Cell, digits: int) -> str:
    entry = _element(cell.value, digits)
    if cell.is_pivot:
        entry = f'<mrow class="pivot">{entry}</mrow>'
    return f"<mtd{' class=bar' * cell.after_bar}>{entry}</mtd>"


def _number(value: Number, digits: int) -> str:
    number = round_number(value, digits)
    sign = "−" * number.negative
    if number.denominator:
        fraction = f"<mfrac><mn>{number.digits}</mn><mn>{number.denominator}</mn></mfrac>"
        return f"<mrow><mo>−</mo>{fraction}</mrow>" if sign else fraction
    if number.exponent:
        power = f"<msup><mn>10</mn><mn>{number.exponent.replace('-', '−')}</mn></msup>"
        return f"<mrow><mn>{sign}{number.digits}</mn><mo>×</mo>{power}</mrow>"
    return f"<mn>{sign}{number.digits}</mn>"


def inline(value: Value, digits: int) -> Markup:
    return Markup(f"<math>{_element(value, digits)}</math>")


def display(formula: Formula, digits: int) -> Markup:
    """A formula cut into lengths that can wrap, since browsers do not break MathML lines."""
    equations, depth = [[""]], 0
    for symbol, markup in _elements(formula, digits):
        lengths = equations[-1]
        depth += (symbol in ("(", "[", "{")) - (symbol in (")", "]", "}"))
        may_wrap = symbol in ("+", "−", "±", ",", "∣") and _width(lengths[-1]) > _LONG_LINE
        if symbol in ("1em", "2em"):
            equations.append([""])
        elif may_wrap and symbol == ",":
            lengths[-1:] = [lengths[-1] + markup, ""]
        elif may_wrap or (symbol in _RELATIONS and not depth):
            # The empty identifier keeps the operator infix, with its usual spacing.
            lengths.append("<mi></mi>" + markup)
        else:
            lengths[-1] += markup
    typeset = (
        "".join(f'<math displaystyle="true">{part}</math>' for part in lengths if part)
        for lengths in equations
    )
    return Markup("".join(f"<span>{equation}</span>" for equation in typeset))


def _width(markup: str) -> int:
    return len(re.sub("<[^>]*>", "", markup))
