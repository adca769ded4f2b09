"""Text as the plain words that the index holds. Pages and queries are read alike."""

import re
import unicodedata

# Notation, read before case and punctuation go.
_NOTATION = {
    r"(?i:\b(which|what|right|correct) (stat\w* |hypothesis )?test\b(?! stat))": "choosing test",
    r"(?i:\btype[ -](1|2|i|ii|one|two)\b)": "type",
    r"(?i:\bhow many (\w+ ){1,5}(survey|sampl|poll))\w*": "sample size",
    r"(?i:\b(data|sample|residuals) (is |are )?normal(ly distributed)?\W*$)": "normality",
    r"(?i:\bpage rank)": "pagerank",
    r"\b\d+(:\d+){2,}": "expected ratio",
    r"(?i:\ba priori\b(?! prob))": "apriori",
    r"\b68\W+95\b": "empirical",
    r"(?i:\b(norm\.?(s\.?)?(dist|inv))\b)": "normal",
    r"\bt ?\*|\bt_?(α|alpha)": "t critical value",
    r"\bz ?\*|\bz_?(α|alpha)": "z critical value",
    r"\b[fg] ?\([xy](, ?y)?\)": "function",
    r"(?<=Samp|Prop)(?=[TZF])|(?<=[TZF])(?=Test|Int)": "",  # a calculator's 2-SampTTest
    r"(?i:\bA/B\b(?!\)))": "ab",
    r"(χ|\b[Cc]hi|\bX(?=[²^]\S* ?(test|stat)))[ -]?(²|\^?2|sq(uared?|r)?\b)|χ": "chi square",
    r"\b[Rr] ?(²|\^?2\b)": "r squared",
    r"\bN ?\(|Φ|\b[Pp]hi ?\(|\bP ?\([^()]*\b[Zz]\b[^()]*\)|^[Zz] ?[=<>]": "standard normal",
    r"\b(B|[Bb]in|[Bb]inom) ?\(|\bn ?= ?\d+\W+(and )?p ?= ?0?\.\d+": "binomial",
    r"\bPoi?s? ?\(": "poisson",
    r"\bExpo? ?\(|~ ?exp\b": "exponential",
    r"\b(U|[Uu]nif) ?[(\[]": "uniform",
    r"\b[Gg]eom? ?\(": "geometric",
    r"\b(NB|NegBin) ?\(": "negative binomial",
    r"(?i:\bP ?\([^()]*(∪|∩| or | and |\bU\b)[^()|]*\))": "probability rules",
    r"(?i:\bPr? ?\([^()]*\|[^()]*\))": "conditional probability",
    r"\bH ?\([^()]*\)": "entropy",
    r"\bL ?L(\^ ?T|ᵀ|')": "cholesky",
    r"\bE ?[(\[]\w[)\]]": "expected value",
    r"\b(\d+|n) ?(C|choose) ?(\d+|[rk])\b|\bC ?\(\w+, ?\w+\)|\bncr\b": "combinations",
    r"\b(\d+|n) ?P ?(\d+|[rk])\b|\bnpr\b": "permutations",
    r"\b(\d+|n)!": "factorial",
    r"(det ?\(|\|)A ?[-−] ?(λ|lambda) ?I|\bA([vx]) ?= ?(λ|lambda) ?[vx]": "eigenvalues",
    r"(?i:\bAx ?= ?b\b)|(\d|\b)x ?[-+−] ?\d* ?y[^=<>≤≥]{0,12}= ?-?\d": "linear system",
    r"\(X('|ᵀ|\^T) ?X\)\S*": "normal equations",
    r"(\bA|\])(\^ ?[({]?-1|⁻¹)": "matrix inverse",
    r"\bA(\^T\b|ᵀ)": "transpose",
    r"\|A\|": "determinant",
    r"\[\[|\b\d ?[x×] ?\d\b(?! (table|contingency|factorial))": "matrix",
    r"[yŷ] ?= ?(m ?x ?\+ ?[bc]|[ab]0? ?\+ ?b1? ?x|ax ?\+ ?b)|\b[a-z]\w* ?~ ?[a-z]\w*(?= ?\+|$)": (
        "regression line"
    ),
    r"\bp ?[<>] ?0?\.0\d": "p value",
    r"\bs\. ?t\.|\bsubject to\b": "subject constraints",
    r"\bs(²|\^2| squared)": "sample variance",
    r"(σ|\bs|sigma) ?(/|over) ?(√|sqrt|root) ?\(?n\b": "standard error",
    r"\b[bβ][01₀₁]\b": "regression coefficients",
    r"\bH_?[0₀o]\b": "null hypothesis",
    r"x̄|\b[Xx][ -]?bar\b": "sample mean",
    r"p̂|\bp[ -]?hat\b": "sample proportion",
    r"σ(²|\^2)": "variance",
    r"σ": "standard deviation",
    r"[μµ]": "mean",
    r"λ": "lambda",
    r"\b(1|one)[ -]?(?=Samp|Prop|samp|prop|way|tail|side|mean)": "one",
    r"\b(2|two)[ -]?(?=Samp|Prop|samp|prop|way|tail|side|mean|group|dice|indep)": "two",
    r"\b3 (?=groups|means)": "three",
}
_PATTERNS = [(re.compile(pattern), f" {words} ") for pattern, words in _NOTATION.items()]
# The shape of a word problem can tell its topic where no word does.
_PROBLEMS = {
    "binomial": [
        r"\d ?%|percent|probability (of |is )?0?\.\d",
        r"\b(exactly|at least|at most|none|fewer than|more than \d+ of)\b",
    ],
    "bell curve": [
        r"\b(mean|average)\D{1,20}\d",
        r"\b(deviation|sd)\b",
        r"\b(probability|percent|percentage|proportion|chance|fraction)\b",
    ],
    "trials": [
        r"\b(probability|chance)\b",
        r"\b\d+ (out of|of the) \d+|\b\d+ times\b|\b\d+ (are|will)\b",
    ],
    "poisson": [
        r"\b(average|rate|mean|probability|chance)\b",
        r"\d (\w+ ){0,3}(per|an?|every|each) (\d+ )?(second|minute|hour|day|week|month|year|page)",
    ],
}
_SHORT_FORMS = {
    "standard deviation": "sd std stdev stddev stdv sigma",
    "deviation": "dev",
    "variance": "var",
    "mean": "avg mu",
    "confidence interval": "ci",
    "confidence": "conf",
    "standard error": "se",
    "degrees freedom": "df dof",
    "distribution": "dist distr distn",
    "probability": "prob probs chance chances",
    "proportion": "prop",
    "sample": "samp",
    "hypothesis": "hyp hypotheses",
    "matrix": "matrices matrixes",
    "equation": "eq eqn eqns",
    "correlation": "corr",
    "regression": "reg linreg",
    "interval": "int",
    "exponential": "exp expo",
    "maximise": "max",
    "t distribution": "tdist",
    "decomposition": "decomp",
    "statistics": "stat stats",
    "practice": "exercise exercises quiz quizzes worksheet worksheets homework",
    "visualise": "geometrically visually",
    "linear": "linearly",
    "uniform": "uniformly",
    "q q": "qq",
    "tailed": "sided",
    # The stemmer would take these for "normal".
    "normalcy": "normality",
    "rescale": "normalise normalize normalisation normalization",
}
_IN_FULL = {short: full for full, shorts in _SHORT_FORMS.items() for short in shorts.split()}
_AMERICAN = re.compile(r"(?<=\w{3}[iy])z(?=e|ing|ation)|(?<=neighbo)r|(?<=colo)r|(?<=cent)er\b")
_BRITISH = {"z": "s", "r": "ur", "er": "re"}
_FILLER_TEXT = """
    a about actually algorithm an and any are as at be been being but by calc calculate calculated
    calculating calculation calculator can check compute computing could definition demo determine
    did do does doing each easy example examples explain explained explanation find finding for
    formula from get getting give had has have he help her his how i if im in interpret into is it
    its just know learn lesson me meaning method much my need not of on online or our page perform
    please problem really run s she should show so solver some someone something step steps such
    suppose technique than that the their them then there these they thing things this those to
    tool tutorial understand use used using versus vs want was way we were what whats when where
    whether which who why will with work worked working works would x y you your
"""
_FILLER = frozenset(_FILLER_TEXT.split())


def words(text: str) -> list[str]:
    """Lower-case British words, with notation and short forms spelt out, and no filler or number.

    >>> words("How do I minimize the std dev of X ~ Bin(10, 0.5)?")
    ['minimise', 'standard', 'deviation', 'binomial']
    """
    topics = [topic for topic, signs in _PROBLEMS.items() if _has_all(signs, text)]
    for pattern, spelt in _PATTERNS:
        text = pattern.sub(spelt, text)
    return prose_words(" ".join([*topics, text]))


def _has_all(patterns: list[str], text: str) -> bool:
    return all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def prose_words(text: str) -> list[str]:
    """As `words`, for text that has no notation worth reading."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    plain = _AMERICAN.sub(lambda match: _BRITISH[match[0]], plain)
    found = re.findall(r"[^\W_]+", re.sub(r"\b(std|st)\W+dev\w*", "sd", plain))
    kept = (word for word in found if word not in _FILLER and not word[0].isdigit())
    return " ".join(_IN_FULL.get(word, word) for word in kept).split()
