"""The ways in which books and readers spell one name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

_CHI_SQUARE = "χ²", "X²", "chi2", "chi-square", "chi-squared"
_STATISTICS = "t", "z", "F", *_CHI_SQUARE
_OBSERVED = "{}", "{} stat", "{} statistic", "{} value", "{} obs", "{} calc", "{}0", "test {}"
_CRITICAL = "{}", "{} crit", "{} critical", "critical {}", "{}*"
# The usual symbols for keys that many pages have.
SYMBOLS: dict[str, Sequence[str]] = {
    "statistic": ["test statistic", *(x.format(each) for x in _OBSERVED for each in _STATISTICS)],
    "critical": ["crit", "CV", *(x.format(each) for x in _CRITICAL for each in _STATISTICS)],
    "chi_square": _CHI_SQUARE,
    "estimate": ("p̂", "x̄", "d̄"),
    "interval": ("CI",),
    "probability": ("P", "prob"),
    "icdf": ("x",),
    "mean": ("μ", "mu", "E(X)"),
    "variance": ("σ²", "var", "Var(X)"),
    "sd": ("σ", "s", "sigma", "SD(X)"),
    "residual_sd": ("s", "RSE", "residual standard error"),
    "r": ("ρ", "rho", "correlation coefficient"),
    "det": ("det(A)", "|A|"),
    "inverse": ("A^-1", "inv", "inv(A)"),
}
_SYNONYMS = (
    ("standard deviation", "sd", "s.d.", "std", "stdev", "std dev", "sample standard deviation"),
    ("standard error", "SE", "s.e.", "SEM", "std error"),
    ("degrees of freedom", "df", "d.f.", "dof", "ν"),
    ("covariance", "cov", "cov(x,y)"),
    ("r²", "r squared", "coefficient of determination"),
    ("x̄", "xbar", "sample mean"),
    ("p̂", "phat", "sample proportion", "pooled p", "pooled p̂", "pooled proportion"),
    ("expected", "E", "expected counts", "expected frequencies", "expected values"),
    ("SSTO", "SST", "TSS", "total sum of squares"),
    ("SSE", "SSW", "SS within", "SS error", "WCSS", "squared error"),
    ("SSB", "SSTr", "SS between"),
    ("MSE", "MSW", "MS within", "MS error", "mean square(within)"),
    ("MSB", "MSTr", "MS between", "mean square(between)"),
    ("entropy", "H", "H(S)", "H(D)", "Info(D)", "entropy(S)"),
    ("gain", "IG", "information gain", "info gain"),
    ("confidence", "conf"),
    ("support", "sup", "supp"),
    ("stationary distribution", "steady state", "steady state vector", "equilibrium"),
)
_SIGNS = {"->": "→", "=>": "→", "⇒": "→", "<=": "≤", ">=": "≥", "−": "-", "∣": "|", "pr(": "p("}
_SIGNS |= {"[": "(", "]": ")", "\u0305": "\u0304"}
_ITEMS = re.compile(r"(?<=[(→|])[^\W\d]\w*(?:,[^\W\d]\w*)+(?=[)→|])")


def folded(name: str) -> str:
    """Without what cannot change the sense. Hats, signs and brackets stay: p̂ is not p.

    >>> folded("P(X <= 2)"), folded("conf({milk, bread} -> beer)"), folded("p-value")
    ('p(x≤2)', 'conf(bread,milk→beer)', 'pvalue')
    """
    name = unicodedata.normalize("NFKC", name).casefold()
    for typed, sign in _SIGNS.items():
        name = name.replace(typed, sign)
    name = re.sub(r"(?<=[^\W\d])-(?=[^\W\d]{2})|[\s_^{}“”\"]|\.(?!\d)", "", name)
    return _ITEMS.sub(lambda items: ",".join(sorted(items[0].split(","))), name)


def spellings(name: str) -> set[str]:
    """A name and its synonyms, folded. What is in its brackets stays."""
    own = folded(name)
    head, bracket, rest = own.partition("(")
    return {
        own,
        *_synonyms().get(own, ()),
        *(x + bracket + rest for x in _synonyms().get(head, ())),
    }


@cache
def _synonyms() -> dict[str, list[str]]:
    return {folded(name): list(map(folded, group)) for group in _SYNONYMS for name in group}
