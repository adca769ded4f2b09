"""A formula's LaTeX template as a tree of MathML, with its slots still empty.

Each template is converted once, with markers in its slots. That is fast, and users' text never
meets the LaTeX converter, which would pass markup through.
"""

import html
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from mathcore.formatting.template import Slot, split
from webapp.render.math_alphabets import styled

_MARKER = re.compile(r"@(\d+)@")
_FUNCTIONS = {"ln", "log", "exp", "sin", "cos", "tan", "arctan", "sinh", "max", "min", "det"}
_ACCENTS = {"¯": "‾", "^": "ˆ"}
_UPRIGHT = set("ΓΔΘΛΞΠΣΦΨΩ")
_OPERANDS = set("∞⋯⋮⋱")
# Words keep their own letters, so that they are still spoken, found and copied as words.
_TEXT_STYLES = {
    "bold": "font-weight: bold",
    "italic": "font-style: italic",
    "sans-serif": "font-family: var(--sans)",
    "monospace": "font-family: var(--mono)",
}


class Node(NamedTuple):
    tag: str
    attributes: str
    text: str
    children: tuple["Node | Slot", ...]

    @property
    def is_group(self) -> bool:
        return self.tag == "mrow" and not self.attributes


@lru_cache(maxsize=4096)
def compiled(latex: str) -> tuple[Node | Slot, ...]:
    parts = split(latex)
    marked = "".join(
        rf"\text{{@{index}@}}" if isinstance(part, Slot) else part
        for index, part in enumerate(parts)
    )
    if not marked.strip():
        return ()
    # The converter would set a lone upright letter in italics.
    marked = re.sub(r"\\(?:mathrm|operatorname)\{(\w)\}", r"\\mathrm{{\1}}", marked)
    (row,) = convert_to_element(marked, display="block")
    _polish(row)

    def node(element: Element) -> Node | Slot:
        attributes = "".join(f' {key}="{html.escape(to)}"' for key, to in element.items())
        if marker := _MARKER.fullmatch(element.text or ""):
            slot = parts[int(marker[1])]
            assert isinstance(slot, Slot)
            return Node("mrow", attributes, "", (slot,)) if attributes else slot
        return Node(element.tag, attributes, element.text or "", tuple(map(node, element)))

    return tuple(map(node, row))


def _polish(parent: Element) -> None:
    """Supply the spacing and shapes that TeX has and browsers' MathML Core lacks."""
    for element in parent:
        element.text = element.text and html.unescape(element.text)
        _polish(element)
        _apply_variant(element)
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


def _apply_variant(element: Element) -> None:
    variant = element.get("mathvariant", "normal")
    if variant != "normal":
        del element.attrib["mathvariant"]
        if element.tag == "mtext":
            element.set("style", "; ".join(to for k, to in _TEXT_STYLES.items() if k in variant))
        else:
            element.text = styled(element.text or "", variant)
    elif element.tag == "mrow" and len(element) > 1 and all(map(_is_upright_letter, element)):
        name = "".join(letter.text or "" for letter in element)  # "Var", not "V", "a", "r"
        element.clear()
        element.tag, element.text = "mi", name


def _is_upright_letter(element: Element) -> bool:
    return element.get("mathvariant") == "normal" and (element.text or "").isascii()


def _space_neighbours(parent: Element) -> None:
    for before, element in pairwise(parent):
        if before.tag == "mi" and len(before.text or "") > 1 and element.tag == "mi":
            before.set("style", "margin-right: 0.17em")  # as in "det A"
