"""Values as plain text and as HTML."""

import itertools
import re
from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup, escape
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from mathcore.linalg import Matrix
from mathcore.worked import Formula, TailArea, Value
from webapp.render import mathml
from webapp.render.links import Link, shaded, unlinked
from webapp.render.matrices import complex_formula
from webapp.render.numbers import Number, shown
from webapp.render.template import Slot, sentence, split

# Marks the parts of a fraction or power, which need brackets on one line unless they are atoms.
_OPEN, _CLOSE = "\ue000", "\ue001"
_PART = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_ATOM = re.compile(r"[\w.∞]*|\w*\([^()]*\)")
_MACROS = get_default_latex_context_db()
_FRACTION = MacroTextSpec("frac", f"{_OPEN}%s{_CLOSE}/{_OPEN}%s{_CLOSE}")
_MACROS.add_context_category("fractions", [_FRACTION], prepend=True)
_TO_TEXT = LatexNodes2Text(_MACROS, strict_latex_spaces=True)


def plain(value: Value, digits: int) -> str:
    value = unlinked(value)
    if isinstance(value, Number):
        return str(shown(value, digits))
    if isinstance(value, complex):
        return "".join(plain(complex_formula(value), digits).split()).replace("-", "−")
    if isinstance(value, Formula):
        return _plain_formula(value, digits)
    if isinstance(value, Matrix):
        return f"[{'; '.join(plain(row, digits) for row in value.rows)}]"
    if isinstance(value, list | tuple):
        return ", ".join(plain(item, digits) for item in value)
    return "undefined" if value is None else str(value)


def plain_prose(template: str, values: Mapping[str, Value], digits: int) -> str:
    return sentence(template, values, str, lambda value: plain(value, digits))


def html(value: Value, digits: int) -> Markup:
    if isinstance(value, TailArea):
        value = shaded(value)
    if isinstance(value, Link) and isinstance(value.label, Formula):
        # Browsers leave MathML out of a link's name.
        link = Markup('<a href="{}" aria-label="{}">{}</a>')
        return link.format(value.url, plain(value, digits), html(value.label, digits))
    if isinstance(value, Link):
        return Markup('<a href="{}">{}</a>').format(value.url, html(value.label, digits))
    if isinstance(value, Formula | Matrix):
        return mathml.inline(value, digits)
    if isinstance(value, list | tuple):
        return Markup(", ").join(html(item, digits) for item in value)
    return escape(plain(value, digits))


def html_prose(template: str, values: Mapping[str, Value], digits: int) -> Markup:
    return Markup(sentence(template, values, escape, lambda value: html(value, digits)))


def _plain_formula(formula: Formula, digits: int) -> str:
    slots = (part for part in split(formula.latex) if isinstance(part, Slot))
    values = {f"slot{index}": slot.fill(formula.values, digits) for index, slot in enumerate(slots)}
    text, count = plain_prose(_without_latex(formula.latex), values, digits), 1
    while count:
        text, count = _PART.subn(lambda m: m[1] if _ATOM.fullmatch(m[1]) else f"({m[1]})", text)
    return text


@lru_cache(maxsize=1024)
def _without_latex(latex: str) -> str:
    numbers = itertools.count()
    parts = (f"«slot{next(numbers)}»" if isinstance(part, Slot) else part for part in split(latex))
    marked = re.sub(r"\^\{([^{}]*)\}", rf"^{_OPEN}\1{_CLOSE}", "".join(parts))
    return str(_TO_TEXT.latex_to_text(marked)).replace("«", "${").replace("»", "}")
