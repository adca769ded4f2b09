"""Whether what stands before an equals sign, as in σ = 8, names a certain quantity."""

import re
import unicodedata
from collections.abc import Sequence

# A sample's symbols and a population's, which people use for one another.
_ALIKE = [{"mean", "mu", "m", "xbar", "average"}, {"sd", "sigma", "s"}, {"lam", "lambda"}]


def is_named(typed: str, names: Sequence[str]) -> bool:
    r"""`names` may be words or LaTeX.

    >>> is_named("σ", ["sd"]), is_named("x₀", ["x_0"]), is_named("σ²", ["sigma", r"\sigma"])
    (True, True, False)
    """
    wanted = set(map(_spelt, names))
    return any(each in wanted for each in _variants(_spelt(typed)))


def _variants(name: str) -> set[str]:
    stem, number = name.rstrip("0123456789"), name[len(name.rstrip("0123456789")) :]
    return {each + number for each in next((g for g in _ALIKE if stem in g), {stem})}


def _spelt(name: str) -> str:
    name = name.replace("²", "^two").replace("^2", "^two").replace("\u0304", "bar")
    letters = (_greek(letter) or letter for letter in unicodedata.normalize("NFKC", name).lower())
    return re.sub(r"[\W_]", "", "".join(letters))


def _greek(letter: str) -> str:
    kind, _, name = unicodedata.name(letter, "").rpartition(" ")
    return name.lower().replace("lamda", "lambda") if kind == "GREEK SMALL LETTER" else ""
