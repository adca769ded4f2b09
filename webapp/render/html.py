"""Values as HTML."""

from collections.abc import Mapping

from markupsafe import Markup, escape

from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.template import fill_sentence
from mathcore.formatting.text import plain_text
from mathcore.linalg import Matrix
from mathcore.worked import Formula, TailArea, Value
from webapp.render import mathml
from webapp.render.links import Link, shaded


def html(value: Value, digits: int) -> Markup:
    if isinstance(value, TailArea):
        value = shaded(value)
    if isinstance(value, Link) and isinstance(value.label, Formula):
        # Browsers leave MathML out of a link's name.
        link = Markup('<a href="{}" aria-label="{}">{}</a>')
        return link.format(value.url, plain_text(value, digits), html(value.label, digits))
    if isinstance(value, Link):
        return Markup('<a href="{}">{}</a>').format(value.url, html(value.label, digits))
    if isinstance(value, Formula | Matrix):
        return mathml.inline(value, digits)
    if isinstance(value, list | tuple):
        return Markup(", ").join(html(item, digits) for item in items_apart(value, digits))
    if isinstance(value, Number):
        shown = round_number(value, digits)
        return Markup(f'<span class="scientific">{shown}</span>' if shown.exponent else str(shown))
    return escape(plain_text(value, digits))


def html_sentence(template: str, values: Mapping[str, Value], digits: int) -> Markup:
    return Markup(fill_sentence(template, values, digits, escape, html))
