"""Roman numerals, written and read."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from mathcore.errors import InputError, quoted
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Notice, Step, Table, short_repr, with_working

LARGEST = 3999
NUMBER = Param("value", "n", "The number", Domain(1, LARGEST, whole=True))
_LETTERS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_PAIRS = {"CM": 900, "CD": 400, "XC": 90, "XL": 40, "IX": 9, "IV": 4}
_SYMBOLS = dict(sorted((_LETTERS | _PAIRS).items(), key=lambda item: -item[1]))
_LONGEST = 30


class Term(NamedTuple):
    symbol: str
    worth: int  # negative for a letter that is taken away


@short_repr("number", "numeral")
@dataclass(frozen=True)
class Conversion:
    terms: Sequence[Term]

    @property
    def number(self) -> int:
        return sum(term.worth for term in self.terms)

    @property
    def numeral(self) -> str:
        return "".join(term.symbol for term in self.terms)


@with_working
def to_roman(number: int) -> Calculation[str]:
    """The standard numeral for a number.

    Args:
        number: A whole number from 1 to 3999.

    >>> to_roman(1994)
    'MCMXCIV'
    """
    return (yield from write_numeral(number)).numeral


@with_working
def from_roman(numeral: str) -> Calculation[int]:
    """The number that a numeral stands for.

    Args:
        numeral: In either case. One that only adds, such as a clock's IIII, is taken too.

    >>> from_roman("mcmxciv")
    1994
    """
    if not isinstance(numeral, str):
        raise InputError("numeral", "Give the numeral as text, such as “XIV”.")
    return (yield from read_numeral(numeral)).number


def write_numeral(number: int) -> Calculation[Conversion]:
    """Each step's state is the number of terms so far."""
    left = int(NUMBER.check(number))
    terms: list[Term] = []
    text = "Again and again, write the largest of these that fits in what is left, and take it off."
    yield Step("Be greedy", text, table=_worths(_SYMBOLS), method="greedy", state=0)
    for symbol, worth in _SYMBOLS.items():
        while worth <= left:
            terms.append(Term(symbol, worth))
            values = {"symbol": symbol, "worth": worth, "before": left, "left": left - worth}
            yield Step(
                "Write $symbol",
                "The largest that fits in $before is $worth. So far the numeral is $numeral.",
                "$before - $worth = $left",
                {**values, "numeral": Conversion(terms).numeral},
                state=len(terms),
            )
            left -= worth
    return Conversion(terms)


def read_numeral(numeral: str) -> Calculation[Conversion]:
    """Takes standard numerals, and those that only add, such as a clock's IIII."""
    letters = unicodedata.normalize("NFKC", numeral).strip().upper()
    if not 0 < len(letters) <= _LONGEST or not set(letters) <= set(_LETTERS):
        mend = f"Use up to {_LONGEST} of the letters {', '.join(_LETTERS)}."
        raise InputError("value", f"{quoted(numeral)} is not a Roman numeral. {mend}")
    terms: list[Term] = []
    text = "Read from the left. Add each letter, unless the next is worth more: then take it away."
    yield Step("Look one ahead", text, table=_worths(_LETTERS), method="one pass", state=0)
    for letter, following in zip_longest(letters, letters[1:], fillvalue=""):
        worth, before = _LETTERS[letter], Conversion(terms).number
        taken = worth < _LETTERS.get(following, 0)
        terms.append(Term(letter, -worth if taken else worth))
        reason = f"The next letter, $next, is worth {'more' if taken else 'no more'}."
        values = {"letter": letter, "next": following, "worth": worth, "before": before}
        yield Step(
            "Take away $letter" if taken else "Add $letter",
            reason if following else "The last letter is always added.",
            f"$before {'-' if taken else '+'} $worth = $total",
            {**values, "total": before + terms[-1].worth},
            state=len(terms),
        )
    number = Conversion(terms).number
    if number > LARGEST:
        raise InputError("value", f"This comes to {number}. Roman numerals stop at {LARGEST}.")
    if letters != (standard := to_roman(number)):
        mend = f"{number} is written {standard}."
        if any(term.worth < 0 for term in terms):
            cause = f"{letters} is not a standard numeral, so its meaning is in doubt."
            raise InputError("value", f"{cause} Letter by letter it gives {number}, but {mend}")
        yield Notice(f"{letters} can be read by adding, but in the standard form {mend}")
    return Conversion(terms)


def _worths(symbols: dict[str, int]) -> Table:
    return Table(["Symbol", *symbols], [["Worth", *symbols.values()]])
