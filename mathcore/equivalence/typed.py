"""An answer of several numbers, as readers type it, with the precision of each."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mathcore.answer_check import Claim
from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.reading.matrices import matrix_table
from mathcore.reading.typed.notation import TRANSPOSED, bracket_groups, strip_markup, unbracketed

MAX_LENGTH = 20_000
AXES = "xyzw"
_FIELD = "mine"
_MOST_NAMES = 100
_WHOLE_SLACK = 0.005  # a small whole number in a list is meant exactly, or very nearly
_DECIMAL = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_INFINITY = re.compile(r"(?i)([-+]?) ?(?:∞|inf(?:inity)?)")
_IMAGINARY = re.compile(r"(?<![A-Za-z])[ij](?![A-Za-z])|(?<![A-Za-z])i(?=sqrt)")
_LESS = re.compile(r" ?(?:<=?|≤) ?")
_MORE = re.compile(r" ?(?:>=?|≥) ?")
_SYMBOL = re.compile(r"(?!sqrt|pi\b|inf)[^\W\dπ].*")
_LINKS = r"(?:and|or|at|when|where|with|so|then|for|if|the|my|is|gives|bits?)\b"
_WORD = r"[^\W\d][\w'^ᵀ\u0302\u0304\u0305⁻*.-]{0,40}"
_BRACKETS = r"\((?:[^()]|\([^()]{0,40}\)){0,120}\)|\[[^\[\]]{1,20}\]"
# After an operator comes working, as in 1 - P(X ≤ 3) = 0.35, and after a digit a unit or a term.
_NAME = re.compile(
    rf"(?:\A|(?<=[,;\s]))(?<![-+−*/×=≈] )"
    rf"((?:(?<!\d )(?:(?!{_LINKS}){_WORD} ){{1,5}})?{_WORD}(?: ?(?:{_BRACKETS}))?|\|\w\|)"
    r" ?(?:(?<![<>])[=≈]|:) ?"
)
EQUALS = re.compile(r"(?<![<>])[=≈](?![^()]*\))")
# What starts with a symbol, as s/√n does, names a value. What starts with a number is working.
_FORMULA = re.compile(r"\(?(?!(?:sqrt|ln|log\d*|exp|e|pi|Φ|phi)\b|C\(\d)[^\W\d]")
_DEGREES = re.compile(
    r"(?<!\w)(t|r|F|[χX]\^?[²2]|chi-?squared?|chi2) ?"
    r"\((\d+(?:\.\d+)?)(?:, ?(\d+)|, ?[Nn] ?= ?\d+)?\)(?= ?=)"
)
_TERM = re.compile(rf"([-+]?) ?({_DECIMAL})? ?[*·×]? ?([^\W\d]\w*)? ?")


@dataclass(frozen=True)
class Typed:
    """Numbers in a list or in rows. Each may be off by its `slack` and still round to itself.

    `loose` also lets 492 stand for 492.3, which is too generous where many answers are right.
    `around` is the centre and the margin of an interval that was typed with ±.
    """

    values: Array
    slack: Array
    loose: Array
    around: "Typed | None" = None

    def arranged(self, change: Any) -> "Typed":
        return Typed(change(self.values), change(self.slack), change(self.loose))

    @property
    def T(self) -> "Typed":  # noqa: N802
        return self.arranged(np.transpose)

    @property
    def diagonal(self) -> "Typed":
        """The entries of a diagonal matrix. Anything else stays as it is."""
        rows = self.values
        is_diagonal = rows.ndim == 2 and not rows[~np.eye(len(rows), len(rows.T), dtype=bool)].any()
        return self.arranged(np.diagonal) if is_diagonal else self

    def shaped(self, shape: tuple[int, ...]) -> "Typed | None":
        """A list can fill a matrix row by row, since a pasted one loses its line ends."""
        if self.values.shape == shape:
            return self
        is_flat = self.values.ndim < 2 or min(self.values.shape) == 1
        if not is_flat or self.values.size != math.prod(shape):
            return None
        return self.arranged(lambda array: array.reshape(shape))


class Part(NamedTuple):
    name: str
    text: str


class _Number(NamedTuple):
    value: complex
    slack: float
    is_whole: bool


def named_parts(text: str) -> list[Part]:
    """
    >>> named_parts("x = 1, y=2 and L = [1 0; 2 1]")[1:]
    [Part(name='y', text='2'), Part(name='L', text='[1 0; 2 1]')]
    """
    if len(text) > MAX_LENGTH:
        raise InputError(_FIELD, f"An answer can have at most {MAX_LENGTH:,} characters.")
    text = re.sub(r"\A[\d.]+ ?% ?(?=[A-Za-z][A-Za-z .]*[:=])", "", text.strip())  # 95% CI: …
    if len(tuples := re.split(r"(?<=\)) ?= ?(?=[(\[])", text)) == 2:  # (x, y) = (1, 2)
        names, cells = (re.split(", ?", unbracketed(each)) for each in tuples)
        if len(names) == len(cells) > 1:
            return list(map(Part, names, cells))
    if re.search(r" at [(\[]", text):  # 36 at (2, 6)
        text = re.sub(r"\A(?=[-−\d])", "value = ", re.sub(r" at (?=[(\[])", ", at = ", text))
    text = re.sub(r"(?<=[^\W\d]) is (?=[-−]?\.?\d)", " = ", text)
    text = re.sub(r"(?i)\A(?:the |my )?answer ?[=:] ?|(?<=[<>≤≥] )(?:α|alpha) ?= ?", "", text)
    text = re.sub(r"(?<=[,;] )p ?(?=[<>≤≥])", "p = p ", text)  # t = 2.1, p < 0.05
    before, *pieces = _NAME.split(unbracketed(text))
    if len(pieces) > 2 * _MOST_NAMES:
        raise InputError(_FIELD, f"Name at most {_MOST_NAMES} values, or type them as a list.")
    if not pieces or re.search(r"\d", before):
        left, *right = EQUALS.split(text)
        is_name = right and _FORMULA.match(left)
        return [Part(left.strip(), _last_value(right[-1])) if is_name else Part("", text)]
    names = [re.sub(rf"(?i)\A(?:{_LINKS} )+", "", before + pieces[0])]
    parts = map(Part, names + pieces[2::2], map(_last_value, pieces[1::2]))
    return [part for part in parts if part.text] or [Part("", text)]


def _last_value(text: str) -> str:
    """Without the working of 6/9 = 0.667, or the number that 1.41 < 1.645 is compared with."""
    text = re.sub(rf"[,;]?(?: {_LINKS}){{0,3}}\Z", "", text.strip())
    text = re.split("(?<![<>])[=≈]", text)[-1].strip(", ")
    return re.sub(rf"\A([-−]?{_DECIMAL}) ?[<>≤≥]=? ?[-−]?{_DECIMAL}\Z", r"\1", text)


def without_degrees(text: str) -> str:
    """With a statistic's degrees of freedom as values of their own.

    >>> without_degrees("F(2, 9) = 22.8"), without_degrees("χ²(1, N = 100) = 8.25")
    ('df1 = 2, df2 = 9, F = 22.8', 'df = 1, χ² = 8.25')
    """

    def spelt(found: re.Match[str]) -> str:
        symbol, first, second = found.groups()
        if first.startswith("0"):  # a tail's area, as in t(0.025, 15)
            return found[0]
        return f"df1 = {first}, df2 = {second}, {symbol}" if second else f"df = {first}, {symbol}"

    return _DEGREES.sub(spelt, text)


def equation_parts(text: str) -> list[Part]:
    """The coefficients of a fitted equation's right side, or nothing if it is not one.

    >>> [" ".join(part) for part in equation_parts("3.4 - 0.5 x")]
    ['intercept 3.4', 'x -0.5']
    """
    terms = re.split(r"(?<![0-9.][eE])(?=[-+])", _plain(text))
    found = [_TERM.fullmatch(term.strip()) for term in terms if term.strip()]
    parts = [Part(m[3] or "intercept", m[1] + (m[2] or "1")) for m in found if m and (m[2] or m[3])]
    names = {part.name for part in parts}
    is_equation = len(found) == len(names) > 1 and names.isdisjoint(("i", "j", "e", "pi", "π"))
    return parts if is_equation else []


def readings(text: str) -> list[Typed]:
    """Both ways to read 1,5; 2,5. The size of the right answer tells which is meant."""
    try:
        found = [read_typed(text)]
    except InputError as error:  # a question's choices would respell only a part of the text
        raise InputError(_FIELD, error.message) from None
    if ";" in text and "." not in text and not re.search(r"\D,|,\D|,\d+,", text):
        with suppress(InputError):
            found.append(read_typed(text.replace(",", ".")))
    return found


def is_list(text: str) -> bool:
    with suppress(InputError):
        return readings(text)[0].values.size > 1
    return False


def read_typed(text: str) -> Typed:
    """The interval, list, matrix or lone number in `text`. Its entries may be complex.

    >>> [read_typed(each).values.real.tolist() for each in ("1 < mu < 3", "2 ± 1", "½[2 6]")]
    [[1.0, 3.0], [1.0, 3.0], [1.0, 3.0]]
    """
    text = _plain(text)
    if text.count("±") == 1 and not re.search(r"[,;] ", text):
        return _plus_or_minus(text)
    if ends := _ends(text):
        return read_cells([ends])
    factor, text = _factor(text)
    typed = read_cells(_rows(text))
    size = abs(factor.value)
    extra = 0 if factor.is_whole else factor.slack * abs(typed.values)
    slack, loose = (each * size + extra for each in (typed.slack, typed.loose))
    return Typed(typed.values * factor.value, slack, loose) if factor.value != 1 else typed


def read_cells(rows: Sequence[Sequence[str]]) -> Typed:
    if len({len(row) for row in rows}) != 1:
        raise InputError(_FIELD, "Give every row the same number of entries, as in 1 2; 3 4.")
    numbers = [_number(_plain(cell)) for row in rows for cell in row]
    values, slack, whole = (np.array(each) for each in zip(*numbers, strict=True))
    # Among decimals, a whole number has only lost its trailing zeros.
    fine = min(slack[~whole].max(initial=_WHOLE_SLACK), 0.05)
    tight = np.where(whole, fine, slack)
    typed = Typed(values.astype(complex), tight, np.where(abs(values) < 10, tight, slack))
    shape = (len(rows), -1) if len(rows) > 1 and len(rows[0]) > 1 else (-1,)
    return typed.arranged(lambda array: array.reshape(shape))


def split_cells(text: str) -> list[str]:
    return [cell for row in _rows(text) for cell in row]


def _plain(text: str) -> str:
    text = re.sub(r"(?<=[\d%])–(?=[\d.])", " to ", strip_markup(text).strip())
    return re.sub(r"\+/?-|\\pm", "±", re.sub("[−–]", "-", text)).removesuffix(".")


def _ends(text: str) -> list[str]:
    """Of an interval in words or inequalities, or with one end open."""
    for sign, order in ((_LESS, 1), (_MORE, -1)):
        sides = sign.split(text)[::order]
        if len(sides) == 3:
            return sides[::2]
        if len(sides) == 2 and _SYMBOL.fullmatch(sides[0]):
            return ["-inf", sides[1]]
        if len(sides) == 2 and _SYMBOL.fullmatch(sides[1]):
            return [sides[0], "inf"]
    bare = re.sub(r"(?i)\A(?:from|between) ", "", unbracketed(text))
    if len(ends := re.split(r" to |\.\.+|…", bare)) == 2:
        return ends
    dashed = re.fullmatch(rf"(-?{_DECIMAL}%?)(?: - |-)({_DECIMAL}%?)", bare)
    return list(dashed.groups()) if dashed else []


def _plus_or_minus(text: str) -> Typed:
    centre, _, margin = unbracketed(text).partition("±")
    if centre.count("(") != centre.count(")") or not centre.strip():
        return read_cells([[text.replace("±", sign) for sign in "-+"]])
    if margin.endswith("%") and "%" not in centre and abs(_number(centre).value) > 1:
        centre = f"{centre.strip()}%"  # as in 60 ± 9.6%
    around = read_cells([[centre, margin]])
    ends = around.values[0] + np.array([-1, 1]) * around.values[1]
    return Typed(ends, np.full(2, around.slack.sum()), np.full(2, around.loose.sum()), around)


def _factor(text: str) -> tuple[_Number, str]:
    """A number that multiplies or divides a whole bracket, as in 1/5 [3 -1; -1 2]."""
    groups = [each for each in bracket_groups(text) if re.search(r"[,;]|\d +-?\d", each)]
    if len(groups) == 1:
        before, _, after = (each.strip(" *·×") for each in text.partition(groups[0]))
        if before and not after and not re.fullmatch(r"[A-Za-z.]+", before):
            return _number("-1" if before == "-" else before), groups[0]
        if after.startswith("/") and not before:
            return _number(f"1{after}"), groups[0]
    return _Number(1, 0, True), text


def _rows(text: str) -> list[Sequence[str]]:
    text = re.sub(r",? (?:and|or) ", ", ", text.removeprefix("between "))
    text = re.sub(r"\A[(\[]([^()\[\]]*)[)\]]\Z", r"[\1]", text)  # (1, 2] too
    text = re.sub(r"(?<=[\w)%]) ([-+*/×]) (?=[\w(√.])", r"\1", text)
    text = re.sub(r"(?<=[\d)]) (?=i\b)| ?(±) ?", r"\1", text).replace("|", " ")
    text = re.sub(r"[^\s,;\[\]]*±[^\s,;\[\]]*", _both_signs, text)
    if not re.search(r"[;\s]", text):
        text = text.replace(",", ", ")
    is_bracketed = bracket_groups(bare := TRANSPOSED.sub("", text)) == [bare] or "\\begin" in text
    is_call = re.match(r"(?:np\.)?(?:array|matrix|c)\(", text)
    rows = matrix_table(text if is_bracketed or is_call else f"[{text}]", _FIELD).rows
    if not rows:
        raise InputError(_FIELD, "There are no numbers here. Type a list such as 1, 2, 3.")
    return list(rows)


def _both_signs(cell: re.Match[str]) -> str:
    return ", ".join(cell[0].replace("±", sign) for sign in "+-")


def _number(cell: str) -> _Number:
    cell = cell.strip()
    if infinite := _INFINITY.fullmatch(cell):
        return _Number(-math.inf if infinite[1] == "-" else math.inf, 0, False)
    if _IMAGINARY.search(cell):
        return _complex(cell)
    claim = Claim.read(cell)
    if claim.value is None:
        raise InputError(_FIELD, f"{quoted(cell)} cannot be one of several numbers.")
    is_whole = bool(re.fullmatch(r"[-+]?\d+", cell))
    return _Number(as_float(claim.value), as_float(claim.tolerance), is_whole)


def _complex(cell: str) -> _Number:
    """It is linear in i, so its values at i = 0 and i = 1 give both parts."""
    cell = re.sub(rf"(?<![A-Za-z])([ij])({_DECIMAL})", r"\2\1", cell.replace(" ", ""))

    def at(i: int) -> Fraction:
        text = re.sub(r"(?<=[\d)])(?=@)|(?<=@)(?=[\w(√])", "*", _IMAGINARY.sub("@", cell))
        return Claim.read(f"0 + ({text.replace('@', f'({i})')})").value or Fraction(0)

    real, imaginary = at(0), at(1) - at(0)
    if abs(at(2) - real - 2 * imaginary) > abs(imaginary) / 10**9:
        raise InputError(_FIELD, f"Write {quoted(cell)} in the form 1 + 2i.")
    places = [len(digits) for digits in re.findall(r"\.(\d+)", cell)]
    slack = 0.5 * 10.0 ** -min(places) if places else 0
    return _Number(complex(as_float(real), as_float(imaginary)), slack, False)
