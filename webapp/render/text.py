"""Values as plain text and as HTML."""

from collections.abc import Mapping
from functools import lru_cache

from markupsafe import Markup, escape
from pylatexenc.latex2text import LatexNodes2Text

from mathcore.linalg import Matrix
from mathcore.worked import Formula, TailArea, Value
from webapp.links import Link, shaded, unlinked
from webapp.render import mathml
from webapp.render.matrices import complex_formula
from webapp.render.numbers import Number, shown
from webapp.render.template import Slot, sentence, split

_TO_TEXT = LatexNodes2Text(strict_latex_spaces=True)


def plain(value: Value, digits: int) -> str:
    value = unlinked(value)
    if isinstance(value, Number):
        return str(shown(value, digits))
    if isinstance(value, complex):
        return "".join(plain(complex_formula(value), digits).split()).replace("-", "−")
    if isinstance(value, Formula):
        return plain_prose(_without_latex(value.latex), value.values, digits)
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
    if isinstance(value, Link):
        return Markup('<a href="{}">{}</a>').format(value.url, html(value.label, digits))
    if isinstance(value, Formula | Matrix):
        return mathml.inline(value, digits)
    if isinstance(value, list | tuple):
        return Markup(", ").join(html(item, digits) for item in value)
    return escape(plain(value, digits))


def html_prose(template: str, values: Mapping[str, Value], digits: int) -> Markup:
    return Markup(sentence(template, values, escape, lambda value: html(value, digits)))


@lru_cache(maxsize=1024)
def _without_latex(latex: str) -> str:
    marked = "".join(f"«{part.name}»" if isinstance(part, Slot) else part for part in split(latex))
    return str(_TO_TEXT.latex_to_text(marked)).replace("«", "${").replace("»", "}")
