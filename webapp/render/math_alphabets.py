"""Bold, script and double-struck letters as characters of their own.

MathML Core, which Chromium follows, ignores every `mathvariant` but "normal". Unicode's
mathematical alphabets take its place: screen readers name their style, and a browser's search
matches them with the plain letters.
"""

import unicodedata
from functools import cache

_BLOCKS = range(0x1D400, 0x1D800), range(0x2102, 0x2135)  # the second fills the gaps of the first
_STYLE_WORDS = {"BOLD", "ITALIC", "SCRIPT", "FRAKTUR", "DOUBLE-STRUCK", "SANS-SERIF", "MONOSPACE"}
_IRREGULAR = {"ℎ": "ITALIC", **dict.fromkeys("ℭℌℑℜℨ", "FRAKTUR")}


@cache
def _alphabets() -> dict[tuple[str, frozenset[str]], str]:
    found: dict[tuple[str, frozenset[str]], str] = {}
    for letter in (chr(code) for block in _BLOCKS for code in block):
        tag, _, plain = unicodedata.decomposition(letter).partition(" ")
        if tag == "<font>":
            words = _IRREGULAR.get(letter, unicodedata.name(letter)).split()
            if style := frozenset(_STYLE_WORDS.intersection(words)):
                found.setdefault((chr(int(plain, 16)), style), letter)
    return found


def styled(text: str, variant: str) -> str:
    """`text` in the alphabet of a `mathvariant`, as far as that has its characters.

    >>> styled("μΣ1", "bold-italic"), styled("RN", "double-struck"), styled("Fa+", "script")
    ('𝝁𝚺𝟏', 'ℝℕ', 'ℱ𝒶+')
    """
    style = frozenset(word for word in _STYLE_WORDS if word.lower() in variant)

    def letter(plain: str) -> str:
        # As in TeX, bold digits and Greek capitals stand upright.
        is_upright = "BOLD" in style and (not plain.isalpha() or "Α" <= plain <= "Ω")
        return _alphabets().get((plain, style - {"ITALIC"} if is_upright else style), plain)

    return "".join(map(letter, text))
