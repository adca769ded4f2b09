"""An event in words, in LaTeX or with units, respelt in the signs that the grammar reads."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.grammar.literals import ScaleError
from mathcore.reading.values.units import SCALES, measure_of, same_unit

_BRACED = r"\{([^{}]*)\}"
_LATEX = {
    r"\A\$\$?([^$]*)\$\$?\Z": r"\1",
    r"\\[()[\]]|\\(?:left|right|displaystyle|[bB]igg?[lr]?)(?![a-z])": "",
    r"\\[,;:! ]|\\q?quad\b": " ",
    r"\\(?:mathbb|mathrm|operatorname)\{(Pr?)\}|\\(Pr)\b": r"\1\2",
    rf"\\(?:text|mathrm){_BRACED}": r" \1 ",
    r"\{,\}": ",",
    rf"(\\sqrt|\^){_BRACED}": r"\1(\2)",
    rf"\\[dt]?frac{_BRACED}{_BRACED}": r"((\1)/(\2))",
    r"\\([{}%$]|(?:mu|sigma|lambda)\b)": r"\1",
} | {
    rf"\\(?:{commands})(?![a-z])": sign
    for commands, sign in {
        "geq?|geqslant": ">=",
        "leq?|leqslant": "<=",
        "gt": ">",
        "lt": "<",
        "neq?": "!=",
        "mid|[lr]?vert": "|",
        "cup|lor": "∪",
        "cap|land": "∩",
        "in": "∈",
        "notin": "∉",
        "infty": "∞",
    }.items()
}
_COUNTS = "zero|none one two three four five six seven eight nine ten"
_MORE, _LESS = "more|greater|larger|bigger|higher", "less|fewer|smaller|lower"
_PHRASES = {
    ">=": f"at least|not? (?:{_LESS}) than|(?:{_MORE}) than or equal to",
    "<=": f"at most|not? (?:{_MORE}) than|(?:{_LESS}) than or equal to|up to(?: and including)?",
    ">": f"(?:{_MORE}) than|above|over|exceeds",
    "<": f"(?:{_LESS}) than|below|under",
    "!=": "not equal to|other than",
    "=": "exactly|equal to|equals",
}
_NUMBER = r"[-−]?[$€£]?(?:\d++(?:[.,/]\d++)*+|\.\d++)%?"
_VALUE = r"[^\s<>=|]+?"
_LEAD = r"(?P<lead>(?:\A|\b(?:and|or|given)\b|\bpr? ?[(\[])[ (]*+(?:not\b[ (]*+)?+)"
_SUBJECT = (
    r"(?:(?!strictly|from)(?P<subject>[^\W\d]\w*+) ?"
    r"(?:(?P<negated>!=|≠|(?:is )?not\b)|==?|is\b|lies\b|(?=[a-z])) ?)??"
)
_END = r"(?=[ )\]]*+(?:\Z|\|[^|]*\Z|(?:and|or|given)\b))"
_UNIT = re.compile(
    r"(?<![^\W\d])(?<![\d.])(\d[\d.]*+) ?(°?[^\W\d][\w/]*+|°|€)"
    r"(?= ?(?:\Z|[-–)\]<>=≤≥|,]|(?:and|or|to|given)\b))"
)
_GROUPED = re.compile(r"(?<=\d),(?=\d{3}\b)")


def units_in(text: str, names: Collection[str] = ()) -> list[str]:
    """The known units that follow its numbers. A word that may be a variable is none.

    >>> units_in("60 kg < X < 75kg"), units_in("2h > 3")
    (['kg'], [])
    """
    words = re.findall(r"[^\W\d]+", _UNIT.sub(r"\1", text))
    return [
        unit
        for unit in dict.fromkeys(match[2] for match in _UNIT.finditer(text))
        if (measure_of(unit) or unit in SCALES) and unit not in (*names, *words)
        if words or len(unit) > 1
    ]


@dataclass
class PhraseReader:
    """`names` are those of the distribution's numbers. `discrete` is None without a family."""

    text: str
    field: str
    discrete: bool | None
    names: Collection[str]

    def __post_init__(self) -> None:
        self.notices: list[str] = []

    def in_signs(self) -> str:
        """
        >>> PhraseReader("1 - P(at least two but under 5)", "event", True, ()).in_signs()
        'not (X >= 2 and X < 5)'
        """
        self.text = self.text.strip()
        for pattern, sign in _LATEX.items():
            self.text = re.sub(pattern, sign, self.text)
        self.text = " ".join(self.text.split()).rstrip("=? ")
        self._check_not_given()
        for count, word in enumerate(_COUNTS.split()):
            self._replace(rf"\b(?:{word})\b", str(count))
        self._replace(r"\bbut\b", "and")
        self._drop_units()
        self._read_ranges()
        for sign, phrases in _PHRASES.items():
            self._replace(rf"(?:\bis |(?<![<>!=])= ?)?\b(?:{phrases})\b", sign)
        self._replace(rf"\bis not(?= {_NUMBER})", "!=")
        self._replace(rf"\bis(?= {_NUMBER})", "=")
        self._replace(rf"{_LEAD}(?=[<>=≤≥≠⩽⩾]|!=)", rf"\g<lead>{self._variable()} ")
        self._clauses(
            rf"(?P<values>{_NUMBER}(?:(?:,? (?:or|and) | ?[,;] ?){_NUMBER})*)", self._listed
        )
        return self._without_complement()

    def _replace(self, pattern: str, new: str) -> None:
        self.text = re.sub(pattern, new, self.text, flags=re.I)

    def _variable(self) -> str:
        """The letter that a clause leaves out, as the second of `Z > 1 and < 2` does."""
        letter = re.search(r"(?<![\w.])([A-Za-z]) ?(?:[<>=≤≥]|is\b)", self.text)
        return letter[1] if letter and letter[1] not in self.names else "X"

    def _clauses(self, body: str, spell: Callable[[str, re.Match[str]], str]) -> None:
        """Respells each whole clause with this body. `spell` gets its subject, and may give ""."""

        def respelt(match: re.Match[str]) -> str:
            test = spell(match["subject"] or self._variable(), match)
            return _clause(match, test) if test else match[0]

        self.text = re.sub(_LEAD + _SUBJECT + body + _END, respelt, self.text, flags=re.I)

    def _check_not_given(self) -> None:
        """P(X < x) = 0.9 asks for a quantile."""
        given = re.fullmatch(r"(?i)pr? ?[(\[](.*)[)\]] ?= ?([\d.,]+ ?%?)", self.text)
        if not given:
            return
        message = (
            "This gives the probability. To find the x that has it on its left, type it in "
            "“Probabilities, for quantiles”. To find a probability, leave out what follows P(…)."
        )
        tail = re.fullmatch(r"[XxTF] ?(<=|≤|<|>=|≥|>) ?(?:[^\W\d]\w?|\?)", given[1].strip())
        if not tail or (self.discrete and tail[1] not in ("<=", "≤")):
            raise InputError(self.field, message)
        area = given[2].replace(",", ".").replace(" ", "")
        level = area if tail[1][0] in "<≤" else f"(1-{area})"
        choice = Choice("Find that quantile", {self.field: "", "probs": level})
        raise AmbiguityError(self.field, message, [choice])

    def _drop_units(self) -> None:
        found = units_in(self.text, self.names)
        units = [unit for unit in found if unit not in SCALES]
        if not all(same_unit(unit, units[0]) for unit in units):
            cause = f"The units differ ({', '.join(units[:4])})"
            raise InputError(self.field, f"{cause}. Give every number in that of the parameters.")
        if units:
            self.notices.append(
                f"The unit {quoted(units[0])} is dropped, so the parameters must be in it too."
            )
        new = {unit: f"*{SCALES[unit]}" if unit in SCALES else "" for unit in found}
        self.text = _UNIT.sub(lambda m: m[1] + new[m[2]] if m[2] in new else m[0], self.text)

    def _read_ranges(self) -> None:
        self._clauses(
            rf"(?P<strict>strictly )?between (?P<low>{_VALUE}) and (?P<high>{_VALUE})"
            r"(?:,? (?P<bracket>\()?(?P<ends>in|ex)clusive(?(bracket)\)))?",
            self._between,
        )
        self._clauses(
            rf"(?:from )?(?P<low>{_NUMBER})(?: to |\.\.\.?)(?P<high>{_NUMBER})(?: inclusive)?",
            lambda x, match: f"{match['low']} <= {x} <= {match['high']}",
        )
        plain = r"\d++(?:[.,]\d++)?"
        self._clauses(rf"(?P<low>{plain}) ?[-−–] ?(?P<high>{plain})", self._dashed)
        self._clauses(
            rf"(?P<low>{_NUMBER})(?: ?\+| (?:or|and) (?:{_MORE}|above|over|up))",
            lambda x, match: f"{x} >= {match['low']}",
        )
        self._clauses(
            rf"(?P<high>{_NUMBER}) (?:or|and) (?:{_LESS}|below|under)",
            lambda x, match: f"{x} <= {match['high']}",
        )
        self._clauses(
            rf"within (?P<count>{_NUMBER}) ?(?:sds?|σ|standard deviations?)(?: of the mean)?",
            lambda x, match: f"mean - {match['count']} sd <= {x} <= mean + {match['count']} sd",
        )

    def _between(self, x: str, match: re.Match[str]) -> str:
        closed, opened = (
            f"{match['low']} {sign} {x} {sign} {match['high']}" for sign in ("<=", "<")
        )
        ends = "ex" if match["strict"] else (match["ends"] or "").lower()
        if self.discrete and not ends:
            question = f"Do the ends count as between? Type {closed} or {opened}."
            readings = {"Both ends count": closed, "Neither counts": opened}
            raise AmbiguityError.respelling(self.field, question, _texts(match, readings))
        return opened if ends == "ex" else closed

    def _dashed(self, x: str, match: re.Match[str]) -> str:
        """X = 3-5 is a range, but X = 5-3 is a difference."""
        low, high = match["low"], match["high"]
        if all(float(low.replace(",", m)) >= float(high.replace(",", m)) for m in ("", ".")):
            return ""
        self.notices.append(f"The dash is read as a range, from {low} to {high} with both ends.")
        return f"{low} <= {x} <= {high}"

    def _listed(self, x: str, match: re.Match[str]) -> str:
        """One value or several. A discrete variable has no use for a decimal comma."""
        typed = match["values"]
        if not match["subject"] and re.search("(?i)and|or", match["lead"]):
            return ""
        values = re.split(r"(?i),? (?:or|and) | ?; ?|, | ,", typed)
        if self.discrete and re.search(r"\d,\d", typed):
            pieces = re.findall(_NUMBER, typed.replace(",", " "))
            if _GROUPED.search(typed):
                tests = _one_of(x, [_GROUPED.sub("", each) for each in values]), _one_of(x, pieces)
                question = f"Does a comma here mark thousands? Type {' or '.join(tests)}."
                raise ScaleError.respelling(
                    self.field, question, _texts(match, {t: t for t in tests})
                )
            self.notices.append(f"{quoted(typed)} is read as {len(pieces)} separate values.")
            values = pieces
        if len(values) == 1 and match["subject"]:
            return ""
        if len(values) == 1 and self.discrete is False:
            tests = f"{x} < {typed}", f"{x} > {typed}"
            question = f"Which side of {typed} is wanted? Type {' or '.join(tests)}."
            raise AmbiguityError.respelling(
                self.field, question, _texts(match, {t: t for t in tests})
            )
        return _one_of(x, values)

    def _without_complement(self) -> str:
        """1 - P(A | B) is P(not A | B)."""
        inside = re.fullmatch(r"(?i)1 ?[-−–] ?pr? ?[(\[]((?:(?!\bpr? ?\().)*)[)\]]", self.text)
        if not inside:
            return self.text
        bar = r"\||" if inside[1].count("|") == 1 else ""
        event, *given = re.split(rf"(?i){bar}\bgiven\b", inside[1])
        return " given ".join([f"not ({event})", *given])


def _one_of(x: str, values: list[str]) -> str:
    return f"{x} in {{{'; '.join(values)}}}" if values[1:] else f"{x} = {values[0]}"


def _clause(match: re.Match[str], test: str) -> str:
    return match["lead"] + (f"not ({test})" if match["negated"] else test)


def _texts(match: re.Match[str], tests: Mapping[str, str]) -> dict[str, str]:
    """The whole event, with each of these tests in the place of a clause."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    return {label: before + _clause(match, test) + after for label, test in tests.items()}
