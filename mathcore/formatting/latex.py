"""Values as LaTeX that pdflatex accepts, whatever text they hold."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from unicodedata import normalize

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from mathcore.formatting.arithmetic import adding_up
from mathcore.formatting.matrices import complex_formula, visible_cells
from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.template import Slot, split
from mathcore.steps import Formula, Grid, Marked, Value, unwrapped

_SYMBOLS = {
    **{mark: rf"\textsuperscript{{{normalize('NFKC', mark)}}}" for mark in "⁰¹²³⁴⁵⁶⁷⁸⁹ᵀⁿ"},
    **{mark: rf"\textsubscript{{{normalize('NFKC', mark)}}}" for mark in "₀₁₂₃₄₅₆₇₈₉ᵢⱼₕₖₓ"},
    "⁻": r"\textsuperscript{--}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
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
# The encoder's commands for these need packages that a small TeX lacks, or exist in none.
_UNAVAILABLE = re.compile(
    "[\x7f\u0390\u03d2\u0400-\u052f\U0001d400-\U0001d7ff"
    "ŉƕƞəɛɸʔʞℋℐℒℛℬℰℱℳ⅓-⅞↜↝⇅⇵∟∯-∱∻∾≆≋≌≙≛≸≹⊧⊨⊫⊶⊷⊹⊾⋘⋙⋨⋰⌆⌕♩♭-♯⨏⨖]"
)
# Inside \text the typesetters treat these differently, so they are set outside it.
MATH_SYMBOLS = {mark: f"\\{mark}" for mark in "$%&#_{}"} | {
    "\\": r"\backslash",
    "<": "<",
    ">": ">",
    "|": r"\vert",
    "*": r"\ast",
    "~": r"\sim",
    "^": r"\wedge",
    "`": r"\grave{}",
    "[": r"\lbrack",
    "]": r"\rbrack",
}
# What every typesetter reads as it stands, and what all know by the same command.
_LETTERS = re.compile("[ -~¡-¬®-±´-¸º-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”…‰€]")
_SHARED = re.compile("[ΓΔΘΛΞΠΣΥΦΨΩα-ξπ-ω←-↕⇒⇔∀∂∃∈∉∑−∞∧-∫≈≠≡≤≥⊂⊃⊆⊇]")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")  # TeX joins these pairs into one


@lru_cache(maxsize=4096)
def _escape_character(character: str) -> str:
    """What cannot be typeset is spelt with plainer characters, or else as its code point."""
    if not _UNAVAILABLE.match(character):
        return str(_ENCODER.unicode_to_latex(character))
    if (plainer := normalize("NFKC", character)) != character:
        return escape(plainer.replace("⁄", "/"))
    return rf"\texttt{{<U+{ord(character):04X}>}}"


def escape(text: str) -> str:
    parts = _LIGATURE.split(normalize("NFC", text))
    return "{}".join("".join(map(_escape_character, part)) for part in parts)


def _words(text: str) -> str:
    return rf"\text{{{escape(text)}}}"


def portable_words(text: str) -> str:
    """Text in maths mode, without the commands that only pdflatex has."""
    runs = groupby(normalize("NFC", re.sub(r"\s", " ", text)), _math_symbol)
    pieces = ((symbol, "".join(run)) for symbol, run in runs)
    return "".join(f"{{{s}}}" * len(run) if s else rf"\text{{{run}}}" for s, run in pieces)


def _math_symbol(character: str) -> str:
    """Nothing, if the character can stay in the text."""
    if character in MATH_SYMBOLS or _LETTERS.match(character):
        return MATH_SYMBOLS.get(character, "")
    command, _, argument = _escape_character(character).strip("{}").partition("{")
    if mark := {r"\textsuperscript": "^", r"\textsubscript": "_"}.get(command):
        return f"{{}}{mark}{{{argument.replace('--', '-')}}}"
    if _SHARED.match(character):
        return argument
    plainer = normalize("NFKC", character)
    return portable_words(plainer if plainer != character else f"<U+{ord(character):04X}>")


def math_mode(value: Value, digits: int, words: Callable[[str], str] = _words) -> str:
    """A value in maths mode. `words` typesets any text in it."""
    value = unwrapped(value)
    if isinstance(value, Formula):
        return _formula(adding_up(value, digits), digits, words)
    if isinstance(value, Number):
        number = round_number(value, digits)
        body = number.digits.replace("∞", r"\infty")
        if number.denominator:
            body = rf"\frac{{{body}}}{{{number.denominator}}}"
        power = number.exponent and rf" \times 10^{{{number.exponent}}}"
        return "-" * number.negative + body + power
    if isinstance(value, complex):
        return math_mode(complex_formula(value), digits)
    if isinstance(value, Grid | Marked):
        return _matrix(value, digits)
    if isinstance(value, list | tuple):
        return r",\ ".join(math_mode(item, digits, words) for item in items_apart(value, digits))
    return words("undefined" if value is None else str(value))


def _formula(formula: Formula, digits: int, words: Callable[[str], str]) -> str:
    def filled(slot: Slot) -> str:
        value = slot.fill(formula.values, digits)
        if isinstance(value, Formula):
            return f"{{{_formula(value, digits, words)}}}"
        return f"{{{math_mode(value, digits, words)}}}"

    return "".join(filled(p) if isinstance(p, Slot) else p for p in split(formula.latex))


def _matrix(matrix: Grid | Marked, digits: int) -> str:
    cells = visible_cells(matrix)
    body = r" \\ ".join(
        " & ".join(
            (r"\boxed{%s}" if c.is_pivot else "%s") % math_mode(c.value, digits) for c in row
        )
        for row in cells
    )
    if not any(cell.after_bar for cell in cells[0]):
        return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
    columns = "".join("|" * cell.after_bar + "r" for cell in cells[0])
    return rf"\left[\begin{{array}}{{{columns}}} {body} \end{{array}}\right]"


def text_mode(value: Value, digits: int) -> str:
    """A value in text mode."""
    value = unwrapped(value)
    if value is None or isinstance(value, str):
        return "undefined" if value is None else escape(value)
    if isinstance(value, list | tuple):
        return ", ".join(text_mode(item, digits) for item in items_apart(value, digits))
    return rf"\({math_mode(value, digits)}\)"
