"""What the names of an event stand for: X, its standard score, or a number of its distribution."""

import math
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from mathcore.distributions import Distribution
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.events.inverses import X
from mathcore.grammar.tree import Call, Expression, Number, Operation
from mathcore.grammar.vocabulary import GREEK

LETTERS = {
    name: unicodedata.lookup(f"GREEK SMALL LETTER {name}".replace("lambda", "lamda"))
    for name in GREEK
}
_MOMENTS = {name: name for name in ("mean", "sd", "variance", "median")}
_MOMENTS |= {"mu": "mean", "μ": "mean", "sigma": "sd", "σ": "sd"}
_RESPELT = {
    r"\bE ?[(\[] ?X ?[)\]]": "mean",
    r"\b(?:SD|σ) ?[(\[] ?X ?[)\]]": "sd",
    r"\bV(?:ar)? ?[(\[] ?X ?[)\]]": "variance",
    r"(?<=[μσ])(?:_X\b|ₓ)": "",
}
_CHI_SQUARE = r"(?:χ|\bchi[-_ ]?)(?:²|\^?2|sq(?:uared?)?\b)"
_MEAN = r"[a-z][\u0304\u0305]|ȳ|\b[xy][-_ ]?bar\b|\\(?:bar|overline) ?\{?[xy]\}?"
_PROPORTION = r"p\u0302|\bp[-_ ]?hat\b|\\hat ?\{?p\}?"
_STATISTIC = re.compile(
    r"(?i)s|.*(?:mean|average|avg|sum|total|sample|median|variance|sd|std|proportion|[\d₀-₉]).*"
)
_X_SQUARED = r"(?<![\w(])[Xx](?:²|\^?2)(?![\d.])"
_TIMES = re.compile(r"(?<=[\d)]) x (?!and|or|given)(?=[\w(√])|(?<=\d)x(?=\d)")  # 2 x 15
_USUAL_LETTER = {"t": "t", "f": "f", "normal": "z"}


@dataclass
class SymbolTable:
    """`notices` gains a sentence for each name that is not taken at face value."""

    text: str
    field: str
    distribution: Distribution | None

    def __post_init__(self) -> None:
        self.notices: list[str] = []
        self._slug = self.distribution.slug if self.distribution else ""
        self._parameters = _parameter_names(self.distribution) if self.distribution else {}
        self.constants = constant_names(self.distribution)
        self.text = self.text.replace("µ", "μ")  # the micro sign
        for pattern, name in _RESPELT.items():
            self.text = re.sub(pattern, name, self.text, flags=re.I)
        if "X" in self.text and not re.search(whole_word("x"), times := _TIMES.sub("*", self.text)):
            self.text = times
        self._read_statistics()

    @property
    def known(self) -> set[str]:
        """The names that a longer word, such as np or lnX, may be made of."""
        alone = re.findall(r"(?<![^\W\d])(?<!\d(?=[eE][-+]?\d))[A-Za-z](?![^\W²³])", self.text)
        return {"X", "x", *alone, *self.constants} - {"e"}

    def _read_statistics(self) -> None:
        """Symbols such as X̄ and χ², which are no plain names."""
        if self._slug in ("chi-square", ""):
            self.text = re.sub(_CHI_SQUARE, "X", self.text, flags=re.I)
        if self._slug == "chi-square" and re.search(_X_SQUARED, self.text):
            question = "Is X² the χ² variable itself, or its square? Type X, or (X)^2."
            self._ask(question, _X_SQUARED, {"The χ² variable": "X", "Its square": "(X)^2"})
        if self._slug == "binomial" and re.search(_PROPORTION, self.text, re.I):
            self.text = re.sub(_PROPORTION, "(X/n)", self.text, flags=re.I)
            self.notices.append("p̂ is read as X/n, the share of the trials that succeed.")
        for pattern in (_CHI_SQUARE, _MEAN, _PROPORTION):
            if found := re.search(pattern, self.text, re.I):
                self._ask_if_it_is_x(found[0], f"(?i){pattern}")

    def meanings(self, used: Collection[str]) -> dict[str, Expression]:
        """What each name stands for, in terms of X and numbers."""
        variables = [name for name in used if name not in self.constants]
        variables = variables or sorted(used, key=lambda name: name in _MOMENTS)[:1]
        if not variables:
            raise InputError(self.field, "This does not mention X. Write something like X < 6.")
        letters = {name.lower() for name in variables}
        if len(letters) > 1 and not (self._slug == "normal" and letters == {"x", "z"}):
            names = " and ".join(map(quoted, sorted(variables)[:4]))
            cause = f"Only one variable fits here, but this has {names}"
            raise InputError(
                self.field, f"{cause}. Call it X throughout, and type numbers for the rest."
            )
        return {
            name: self._variable(name) if name in variables else self._constant(name)
            for name in used
        }

    def _variable(self, name: str) -> Expression:
        if name in ("Z", "z") and self.distribution:
            return self._standardised(name, self.distribution)
        is_share = name == "p" and self._slug == "binomial"
        if name in _MOMENTS or _STATISTIC.fullmatch(name) or is_share:
            self._ask_if_it_is_x(name, whole_word(re.escape(name)))
        if name.lower() not in ("x", _USUAL_LETTER.get(self._slug)):
            self.notices.append(f"{quoted(name)} is read as X, the variable of this distribution.")
        return X

    def _standardised(self, name: str, distribution: Distribution) -> Expression:
        mean, sd = distribution.mean, distribution.sd
        if self._slug != "normal":
            readings = {"X itself": "X"}
            if mean is not None and sd and math.isfinite(sd):
                readings["The standard score, (X − mean)/sd"] = "((X - mean)/sd)"
            question = (
                f"{name} usually stands for a standard normal variable, but this distribution is "
                f"not normal. Type {' or '.join(readings.values())}."
            )
            self._ask(question, whole_word(re.escape(name)), readings)
        if (mean, sd) == (0, 1):
            return X
        self.notices.append(
            f"{name} is read as the standard score (X − μ)/σ, with μ = {mean:.12g} and "
            f"σ = {sd:.12g}. For the variable itself, write X."
        )
        return Operation("/", (Operation("-", (X, self._constant("mean"))), self._constant("sd")))

    def _constant(self, name: str) -> Expression:
        assert self.distribution
        moment = getattr(self.distribution, _MOMENTS[name]) if name in _MOMENTS else None
        moment = moment if moment is not None and math.isfinite(moment) else None
        parameter = self._parameters.get(name)
        value = self.distribution.value_of(parameter) if parameter else moment
        if value is None:
            cause = f"This distribution has no finite {_MOMENTS[name]}"
            raise InputError(self.field, f"{cause}. Type a number in place of {quoted(name)}.")
        is_of_logarithm = self._slug == "lognormal" and re.search("ln|log", self.text)
        if moment is not None and not math.isclose(moment, value) and not is_of_logarithm:
            word = _MOMENTS[name]
            readings = {f"The parameter, {value:.6g}": f"({value!r})"}
            readings[f"The {word} of X, {moment:.6g}"] = f"({word})"
            question = (
                f"Is {quoted(name)} the parameter, or the {word} of X? Type {value!r} or {word}."
            )
            self._ask(question, whole_word(re.escape(name)), readings)
        # σ² must be the variance exactly, or a whole-number bound could be missed.
        number, variance = short_fraction(value), self.distribution.variance or math.inf
        is_sd = value == self.distribution.sd and math.isfinite(variance)
        if is_sd and short_fraction(variance).denominator < number.denominator:
            return Call.of("sqrt", Number(short_fraction(variance)))
        return Number(number)

    def _ask_if_it_is_x(self, name: str, pattern: str) -> None:
        question = (
            f"{quoted(name)} may be a statistic, such as a mean or a sum, whose distribution "
            "differs from that of one value. Give the parameters of the statistic itself (a mean "
            "of n values has standard deviation σ/sqrt(n)), and call it X."
        )
        self._ask(question, pattern, {f"The parameters are already those of {name}": "X"})

    def _ask(self, question: str, pattern: str, readings: dict[str, str]) -> None:
        texts = {label: re.sub(pattern, new, self.text) for label, new in readings.items()}
        raise AmbiguityError.respelling(self.field, question, texts)


def whole_word(pattern: str) -> str:
    return rf"(?<![^\W\d]){pattern}(?![^\W²³])"


def constant_names(distribution: Distribution | None) -> set[str]:
    return {*_parameter_names(distribution), *_MOMENTS} if distribution else set()


def _parameter_names(distribution: Distribution) -> dict[str, str]:
    """Each way to type a parameter: its name, its symbol's name, and its symbol."""
    names: dict[str, str] = {}
    for param in distribution.params:
        if (symbol := param.symbol.removeprefix("\\")).isalpha():
            names |= dict.fromkeys((symbol, LETTERS.get(symbol, symbol)), param.name)
    names |= {param.name: param.name for param in distribution.params}
    return {name: parameter for name, parameter in names.items() if name not in ("X", "x")}


def short_fraction(value: float) -> Fraction:
    """The short number that a float stands for: n·p = 7.000000000000001 is 7."""
    for short in (Fraction(f"{value:.12g}"), Fraction(value).limit_denominator(10**6)):
        if abs(short - Fraction(value)) <= 8 * math.ulp(value):
            return short
    return Fraction(repr(value))
