"""Printed arithmetic that adds up as printed.

A result keeps the digits that were asked for, and its operands get as many more as a calculator
needs to reach it. Where floats hold too few, the equals sign becomes ≈.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.formatting.evaluation import NUMBER, Calculator, calculator
from mathcore.formatting.matrices import MAX_MATRIX_SIDE, alike, is_short_fraction
from mathcore.formatting.neighbours import told_apart
from mathcore.formatting.numbers import Fixed, Number, Printed, round_number
from mathcore.formatting.template import Slot, split
from mathcore.steps import Formula, Grid, Value, unwrapped

_TOKEN = re.compile(r"\\(?:text|mathrm|operatorname)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL)
_OTHER = "?"  # the token that stands for a value that is no number
_UNSEEN = {r"\left", r"\right", r"\,", r"\;", r"\!", r"\ ", r"\displaystyle"}
_ARGUMENTS = {"^": 1, "_": 1, r"\sqrt": 1, r"\frac": 2, r"\tfrac": 2, r"\dfrac": 2, r"\binom": 2}
_EQUALS = {"=", r"\approx"}
_BREAKS = {r"\qquad", r"\quad", ",", ";", r"\\", r"\Rightarrow", "<", ">", r"\le", r"\ge"}
_MOST_DIGITS = 34
CONTEXT = Context(_MOST_DIGITS + 6, Emin=MIN_EMIN, Emax=MAX_EMAX)
_ROUGHLY = r"\approx "
_Operand: TypeAlias = Number | Grid


class _PrintedMatrix(Grid):
    def __init__(self, entries: NDArray[Any]) -> None:
        self._entries = entries

    @property
    def array(self) -> NDArray[Any]:
        return self._entries


class _Claim(NamedTuple):
    """That some operands give a result, or with ± two. Each is named by its token's place."""

    calculate: Calculator
    operands: list[int]
    results: list[int]
    equals: int


def adding_up(formula: Formula, digits: int) -> Formula:
    """The formula with the digits that make its arithmetic true.

    >>> from mathcore.formatting.text import plain_text
    >>> a, b = 394107.0, 394050.11643
    >>> plain_text(Formula("$a - $b = $c", a=a, b=b, c=a - b), 6)
    '394107 - 394050.1164 = 56.8836'
    """
    formula = Formula(formula.latex, **told_apart(formula.values, digits))
    tokens: list[str] = []
    numbers: dict[int, _Operand] = {}
    _flatten(formula, tokens, numbers)
    changes: dict[int, Value] = {}
    if len(numbers) > 1:
        for claim in _claims(tuple(tokens)):
            if tokens[claim.equals] != "=" and isinstance(numbers[claim.results[0]], Grid):
                continue  # a check that claims no more than to be close
            try:
                with localcontext(CONTEXT):
                    changes |= _mended(claim, numbers, digits)
            except (ArithmeticError, TypeError, ValueError):
                continue  # beyond a calculator, as are ∞ − ∞, complex entries and an inverse
    if not changes:
        return formula
    return _rebuilt(formula, (changes.get(place) for place in range(len(tokens))))


@lru_cache(maxsize=4096)
def _template_tokens(latex: str) -> tuple[str | Slot, ...]:
    parts = ([part] if isinstance(part, Slot) else _TOKEN.findall(part) for part in split(latex))
    return tuple(token for part in parts for token in part)


def _flatten(formula: Formula, tokens: list[str], numbers: dict[int, _Operand]) -> None:
    for token in _template_tokens(formula.latex):
        if isinstance(token, str):
            tokens.append(token)
        elif isinstance(value := unwrapped(formula.values[token.name]), Formula):
            tokens.append("{")
            _flatten(value, tokens, numbers)
            tokens.append("}")
        elif isinstance(value, Number) or (
            isinstance(value, Grid) and max(value.array.shape) <= MAX_MATRIX_SIDE
        ):
            numbers[len(tokens)] = (
                _PrintedMatrix(alike(value.array)) if isinstance(value, Grid) else value
            )
            tokens.append(NUMBER)
        else:
            tokens.append(_OTHER)


def _rebuilt(formula: Formula, changes: Iterator[Value]) -> Formula:
    """With a change, or None, for each token of `_flatten`. A name used twice gets two slots."""
    latex, values = "", dict[str, Value]()
    for token in _template_tokens(formula.latex):
        change = next(changes)
        if isinstance(token, str):
            latex += str(change or token).replace("$", "$$")
            continue
        value = formula.values[token.name]
        if isinstance(inner := unwrapped(value), Formula):
            value = _rebuilt(inner, changes)
            next(changes)
        name = f"value{len(values)}"
        latex, values[name] = f"{latex}${{{name}}}", value if change is None else change
    return Formula(latex.replace(r"\approx  ", r"\approx "), **values)


def _seen(tokens: Sequence[str]) -> Iterator[int]:
    """The places of the tokens that bear on what is read: of braces, only those of arguments."""
    owed, groups = 0, []
    for place, token in enumerate(tokens):
        if token in _UNSEEN or token.isspace():
            continue
        if token == "{":
            groups.append(owed)
            is_seen, owed = owed > 0, 0
        elif token == "}":
            before = groups.pop() if groups else 0
            is_seen, owed = before > 0, max(before - 1, 0)
        else:
            is_seen, owed = True, _ARGUMENTS.get(token, max(owed - 1, 0))
        if is_seen:
            yield place


def _chains(tokens: Sequence[str]) -> list[list[tuple[int, list[int]]]]:
    """Each run of equal sides. A side has the place of the sign before it, and its own places."""
    chains: list[list[tuple[int, list[int]]]] = [[(0, [])]]
    depth = 0
    for place in _seen(tokens):
        token = tokens[place]
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token in _EQUALS and not depth:
            chains[-1].append((place, []))
        elif token in _BREAKS and not depth:
            chains.append([(place, [])])
        else:
            chains[-1][-1][1].append(place)
    return chains


@lru_cache(maxsize=4096)
def _claims(tokens: tuple[str, ...]) -> list[_Claim]:
    claims = []
    for chain in _chains(tokens):
        results, equals = list[int](), 0
        for sign, places in reversed(chain):
            side = tuple(tokens[place] for place in places)
            numbers = [place for place in places if tokens[place] == NUMBER]
            if _is_result(side):
                results, equals = numbers, sign
            elif len(results) == 1 + (r"\pm" in side) and (calculate := calculator(side)):
                claims.append(_Claim(calculate, numbers, results, equals))
    return claims


def _is_result(side: tuple[str, ...]) -> bool:
    """Whether it is a number, perhaps with its unit, or the two ends of an interval."""
    return side in ((NUMBER,), (NUMBER, r"\text{ bits}"), (NUMBER, r"\text{ to }", NUMBER))


def _mended(claim: _Claim, numbers: dict[int, _Operand], digits: int) -> dict[int, Value]:
    operands = [numbers[place] for place in claim.operands]
    read = cache(lambda index, length: _each(operands[index], as_printed, length))
    magnitudes = [_most(abs(read(index, digits))) for index in range(len(operands))]
    largest = max(magnitudes, default=Decimal(1))
    results = [
        (sign, _each(result, as_printed, digits), _each(result, last_place, digits, largest))
        for sign, result in zip((-1, 1), (numbers[at] for at in claim.results), strict=False)
    ]

    def miss(lengths: Sequence[int]) -> Any:
        """By how many half units of the result's last place."""
        typed = [read(index, length) for index, length in enumerate(lengths)]
        try:
            return max(_most(2 * abs(claim.calculate(typed, s) - to) / u) for s, to, u in results)
        except (ArithmeticError, ValueError):  # as when a divisor was rounded to 0
            return Decimal("Infinity")

    lengths = [digits] * len(operands)
    if miss(lengths) <= 1:
        return {}
    least = miss([_MOST_DIGITS] * len(operands))
    _, result, unit = results[0]
    if least > 2 and least * _most(unit) > max(largest, _most(abs(result))) / 1000:
        return {}  # no matter of rounding, as in the 0 = 1 of a system without a solution
    if least > 1 and isinstance(result, np.ndarray):
        return {claim.equals: _ROUGHLY}  # an entry is noise, which no digits would reach
    allowed = 1 if least <= 1 else 2 * least
    sizes = [magnitude.adjusted() for magnitude in magnitudes]
    lengths = _shortest(sizes, digits, lambda lengths: miss(lengths) <= allowed)
    changes: dict[int, Value] = {
        place: _printed(operand, length)
        for place, operand, length in zip(claim.operands, operands, lengths, strict=True)
        if length > digits
    }
    return changes | ({claim.equals: _ROUGHLY} if miss(lengths) > 1 else {})


def _shortest(sizes: list[int], digits: int, will_do: Callable[[list[int]], bool]) -> list[int]:
    """Operands of one size get one length. The small ones seldom need what the large ones do."""
    lengths = [digits] * len(sizes)
    while not will_do(lengths):
        lengths = [length + 1 for length in lengths]
    for size in sorted(set(sizes)):
        for length in range(digits, max(lengths)):
            shorter = [length if s == size else n for s, n in zip(sizes, lengths, strict=True)]
            if will_do(shorter):
                lengths = shorter
                break
    return lengths


def _most(values: Any) -> Any:
    return np.asarray(values).max()


def _each(operand: _Operand, function: Callable[..., Any], *arguments: Any) -> Any:
    """The function of a number, or an array of it for a matrix's entries."""
    if not isinstance(operand, Grid):
        return function(operand, *arguments)
    return np.frompyfunc(lambda entry: function(entry, *arguments), 1, 1)(operand.array)


def _printed(operand: _Operand, digits: int) -> Value:
    if not isinstance(operand, Grid):
        return Printed.of(operand, digits)
    # A matrix decides for itself how its short fractions show.
    return _PrintedMatrix(
        _each(operand, lambda x: x if is_short_fraction(x) else Printed.of(x, digits))
    )


def as_printed(number: Number, digits: int) -> Decimal:
    return round_number(number, digits).decimal()


def last_place(result: Number, digits: int, largest_operand: Decimal) -> Decimal:
    """The unit of the last digit that a result claims, counting the zeros that it leaves out."""
    if isinstance(result, Fixed):
        return Decimal(1).scaleb(-result.places)
    shown = round_number(result, digits)
    value = shown.decimal()
    place = (value or min(largest_operand, Decimal(1))).adjusted() - digits + 1
    if not shown.denominator:
        place = min(place, int(value.as_tuple().exponent))
    return Decimal(1).scaleb(place)
