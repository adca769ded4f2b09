"""Whether what stands before an equals sign, as in σ = 8, names a certain quantity."""

import re
import unicodedata
from collections.abc import Sequence

# A sample's symbols and a population's, which people use for one another.
_ALIKE = {"sigma": "sd", "s": "sd", "lam": "lambda"}
_ALIKE |= dict.fromkeys(("mu", "m", "xbar", "average"), "mean")


def is_named(typed: str, names: Sequence[str]) -> bool:
    r"""`names` may be words or LaTeX.

    >>> is_named("σ", ["sd"]), is_named("x₀", ["x_0"]), is_named("σ²", ["sigma", r"\sigma"])
    (True, True, False)
    """
    return _spelt(typed) in map(_spelt, names)


def _spelt(name: str) -> str:
    name = name.replace("²", "^two").replace("^2", "^two").replace("\u0304", "bar")
    letters = (_greek(letter) or letter for letter in unicodedata.normalize("NFKC", name).lower())
    name = re.sub(r"[\W_]", "", "".join(letters))
    stem = name.rstrip("0123456789")
    return _ALIKE.get(stem, stem) + name.removeprefix(stem)


def _greek(letter: str) -> str:
    kind, _, name = unicodedata.name(letter, "").rpartition(" ")
    return name.lower().replace("lamda", "lambda") if kind == "GREEK SMALL LETTER" else ""
