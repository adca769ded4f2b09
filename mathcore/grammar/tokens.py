"""Typed mathematics cut into numbers, words and signs, with one spelling for each sign."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from mathcore.errors import AmbiguityError, InputError, quoted

Edit: TypeAlias = tuple[int, int, str]  # the text from here to there is replaced by this

BRACKETS = {"(": ")", "[": "]", "{": "}"}
SUPERSCRIPT = "⁽"  # opens a superscript, which ) closes
CURRENCIES = "$€£¥₹"
DECIMAL = r"(?:[0-9]+(?:\.(?![*/^])[0-9]*)?|\.[0-9]+)"

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵏᵐⁿᵗˣʸᶻ"
_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_LETTER = rf"[^\W{_SUPERSCRIPTS}{_FRACTIONS}ᵀπ]"
WORD = rf"(?![\d₀-₉]){_LETTER}(?:{_LETTER}|(?<=_)\{{\w{{1,20}}\}}|\.(?={_LETTER}))*"
_TOKEN = re.compile(
    rf"(?P<space>\s+|\\[,;:! ]|\\(?:q?quad|displaystyle)\b|&)"
    rf"|(?P<unseen>[\u200b-\u200d\u2060-\u2062\ufeff]|\\(?:left|right|[bB]igg?[lr]?)(?![a-z])"
    rf"|(?<![^\W\d])\\?[{CURRENCIES}]|[{CURRENCIES}](?![^\W\d]))"
    rf"|(?P<number>{DECIMAL}(?:[eE][+-]?[0-9]+)?)"
    rf"|(?P<fraction>[{_FRACTIONS}])"
    rf"|(?P<raised>[{_SUPERSCRIPTS}][{_SUPERSCRIPTS}ᐟ˙]*)"
    r"|`(?P<quoted>(?:[^`]|``)+)`"
    r"|\\(?:mathrm|mathit|text|operatorname)\{(?P<upright>\w{1,40})\}"
    r"|(?P<command>\\[a-zA-Z]+(?:(?<=log)_\{?[0-9e]+\}?|_\{?[0-9]+\}?)?)"
    rf"|(?P<word>{WORD})"
    r"|(?P<sign>\.[*/^]|\*\*|[<>=!]=|=[<>]|\\[%{}]|.)",
    re.S,
)
# Letters pasted from an equation editor, and from a wide keyboard, are the plain ones.
_PLAIN = {
    code: letter
    for code in (*range(0x1D400, 0x1D800), *range(0xFF01, 0xFF5F), *map(ord, "ℎℯⅇ"))
    if len(letter := unicodedata.normalize("NFKC", chr(code))) == 1
} | dict.fromkeys(map(ord, "−–—‐‑‒"), "-")
_SPELLINGS = {
    spelling: sign
    for sign, spellings in {
        "*": r"× · ⋅ ∙ • ∗ ✕ \cdot \times \ast",
        "/": r"÷ ∕ ⁄ ᐟ \div",
        "^": "** ˆ",
        "'": "’ ′ ᵀ",
        "|": r"∣ \vert \lvert \rvert",
        "=": "==",
        "~": r"∼ \sim",
        "<=": r"=< ≤ ⩽ ≦ \le \leq \leqslant",
        ">=": r"=> ≥ ⩾ ≧ \ge \geq \geqslant",
        "%": r"\%",
        "{": r"\{",
        "}": r"\}",
        "frac": r"\frac \dfrac \tfrac",
    }.items()
    for spelling in spellings.split()
}
_SYMBOLS = {"π": ("word", "pi"), "√": ("function", "sqrt"), "∛": ("function", "cbrt")}


class Token(NamedTuple):
    """A `word` or `quoted` name becomes a `name` or a `function` once its meaning is known."""

    kind: str  # number, sign, word, quoted, name, function
    text: str
    start: int
    end: int
    spaced: bool = False  # whether a space comes before it
    value: Fraction | None = None  # of a number that is no plain decimal

    @property
    def sign(self) -> str:
        return self.text if self.kind == "sign" else ""


NO_TOKEN = Token("end", "", 0, 0, True)


class SourceText:
    """The whole text of a field, so that the answer to a question can respell it."""

    def __init__(self, text: str, field: str) -> None:
        self.text, self.field = text, field
        self.notices: list[str] = []

    def error(self, message: str) -> InputError:
        return InputError(self.field, message)

    def question(self, question: str, readings: Mapping[str, Iterable[Edit]]) -> AmbiguityError:
        texts = {label: apply_edits(self.text, edits) for label, edits in readings.items()}
        return AmbiguityError.respelling(self.field, question, texts)

    def two_readings(self, typed: str, readings: Mapping[str, Iterable[Edit]]) -> AmbiguityError:
        """The question about some text, where each reading's label is how to type it."""
        cause = f"{quoted(typed)} can be read in two ways"
        return self.question(f"{cause}. Type {' or '.join(readings)}.", readings)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def plain_characters(text: str) -> str:
    """The text, of the same length, with ordinary letters and minus signs."""
    return text if text.isascii() else text.translate(_PLAIN)


def neighbours(tokens: list[Token], ahead: int = 1) -> Iterator[list[Token]]:
    """Each token, between the one before it and so many after."""
    padded = [NO_TOKEN, *tokens, *[NO_TOKEN] * ahead]
    return (padded[place : place + ahead + 2] for place in range(len(tokens)))


def tokenise(text: str, offset: int = 0, backslash_divides: bool = False) -> list[Token]:
    """
    >>> [token.text for token in tokenise("2x² − π")]
    ['2', 'x', '⁽', '2', ')', '-', 'pi']
    """
    tokens: list[Token] = []
    spaced = False
    for match in _TOKEN.finditer(plain_characters(text)):
        kind, piece = match.lastgroup or "", match[0]
        start, end = offset + match.start(), offset + match.end()
        if backslash_divides and piece == "\\ ":
            tokens.append(Token("sign", "\\", start, start + 1, spaced))
            continue
        if kind in ("space", "unseen"):
            spaced |= kind == "space"
            continue
        if kind == "raised":
            lowered = unicodedata.normalize("NFKC", piece.replace("˙", "."))
            tokens.append(Token("sign", SUPERSCRIPT, start, start))
            tokens += [*tokenise(lowered, start), Token("sign", ")", end, end)]
        elif kind == "fraction":
            value = Fraction(unicodedata.numeric(piece)).limit_denominator(10)
            tokens.append(Token("number", piece, start, end, spaced, value))
        elif kind == "quoted":
            name = text[slice(*match.span(kind))].replace("``", "`")
            tokens.append(Token(kind, name, start, end, spaced))
        elif piece in _SPELLINGS:
            tokens.append(Token("sign", _SPELLINGS[piece], start, end, spaced))
        elif piece in _SYMBOLS:
            tokens.append(Token(*_SYMBOLS[piece], start, end, spaced))
        elif kind == "command":
            is_latex = piece in (r"\pi", r"\sqrt") and not text.startswith("(", match.end())
            if backslash_divides and tokens and not is_latex:
                tokens.append(Token("sign", "\\", start, start + 1, spaced))
                start, spaced = start + 1, False
            tokens.append(Token("word", piece[1:], start, end, spaced))
        else:
            tokens.append(Token(kind.replace("upright", "word"), match[kind], start, end, spaced))
        spaced = False
    return tokens
