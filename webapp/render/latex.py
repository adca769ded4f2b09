"""Values as LaTeX that pdflatex accepts, whatever text they hold."""

from collections.abc import Mapping
from functools import lru_cache
from unicodedata import normalize

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from mathcore.linalg import Marked, Matrix
from mathcore.worked import Formula, Value
from webapp.links import unlinked
from webapp.render.matrices import complex_formula, visible_cells
from webapp.render.numbers import Number, shown
from webapp.render.template import Slot, sentence, split

_SYMBOLS = {
    **{mark: rf"\textsuperscript{{{normalize('NFKC', mark)}}}" for mark in "⁰¹²³⁴⁵⁶⁷⁸⁹ᵀⁿ"},
    **{mark: rf"\textsubscript{{{normalize('NFKC', mark)}}}" for mark in "₀₁₂₃₄₅₆₇₈₉ᵢⱼₕₖₓ"},
    "⁻": r"\textsuperscript{--}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break, a bare one would start an optional argument
    "*": "{*}",
    "\n": " ",
    "\r": " ",
}
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[
        UnicodeToLatexConversionRule(RULE_DICT, {ord(key): to for key, to in _SYMBOLS.items()}),
        "defaults",
    ],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


@lru_cache(maxsize=4096)
def _escape_character(character: str) -> str:
    return str(_ENCODER.unicode_to_latex(character))


def escape(text: str) -> str:
    return "".join(map(_escape_character, text))


def maths(value: Value, digits: int) -> str:
    """A value in maths mode."""
    value = unlinked(value)
    if isinstance(value, Formula):
        return "".join(
            f"{{{maths(part.fill(value.values, digits), digits)}}}"
            if isinstance(part, Slot)
            else part
            for part in split(value.latex)
        )
    if isinstance(value, Number):
        number = shown(value, digits)
        body = number.digits.replace("∞", r"\infty")
        if number.denominator:
            body = rf"\frac{{{body}}}{{{number.denominator}}}"
        power = number.exponent and rf" \times 10^{{{number.exponent}}}"
        return "-" * number.negative + body + power
    if isinstance(value, complex):
        return maths(complex_formula(value), digits)
    if isinstance(value, Matrix | Marked):
        return _matrix(value, digits)
    if isinstance(value, list | tuple):
        return r",\ ".join(maths(item, digits) for item in value)
    return rf"\text{{{inline(value, digits)}}}"


def _matrix(matrix: Matrix | Marked, digits: int) -> str:
    cells = visible_cells(matrix)
    body = r" \\ ".join(
        " & ".join((r"\boxed{%s}" if c.is_pivot else "%s") % maths(c.value, digits) for c in row)
        for row in cells
    )
    if not any(cell.after_bar for cell in cells[0]):
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    columns = "".join("|" * cell.after_bar + "r" for cell in cells[0])
    return rf"\left[\begin{{array}}{{{columns}}} {body} \end{{array}}\right]"


def inline(value: Value, digits: int) -> str:
    """A value in text mode."""
    value = unlinked(value)
    if value is None or isinstance(value, str):
        return "undefined" if value is None else escape(value)
    if isinstance(value, list | tuple):
        return ", ".join(inline(item, digits) for item in value)
    return rf"\({maths(value, digits)}\)"


def prose(template: str, values: Mapping[str, Value], digits: int) -> str:
    return sentence(template, values, escape, lambda value: inline(value, digits))
