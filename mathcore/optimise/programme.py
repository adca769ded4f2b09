"""A linear programme, and how it is read from text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from mathcore.errors import InputError, quoted
from mathcore.grammar.expressions import Expression, Name, Number, Operation, parse_expression
from mathcore.grammar.questions import MIRRORED
from mathcore.optimise.derivatives import bits
from mathcore.optimise.function import in_natural_order
from mathcore.worked import Formula, Value

FIELD = "programme"
MAX_VARIABLES = 40
MAX_CONSTRAINTS = 60
MAX_LENGTH = 40_000
_MAX_BITS = 100

_Terms: TypeAlias = dict[str, Fraction]  # the constant has the name ""

_GOAL = re.compile(r"(max|min)(?:imi[sz]e|imum)?\b:?\s*(?:\w+\s*=)?", re.I)
_SUBJECT_TO = re.compile(r"\b(?:subject to\b|such that\b|s\.t\.|st\b(?=:|\s*$)):?", re.I | re.M)
_RELATION = re.compile(r"(<=|>=|=<|=>|==|[=≤≥<>])")
_SPELLINGS = {"=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "==": "="}
_NAME = re.compile(r"[^\W\d]\w*")
_FREE = re.compile(r"free (\w+)|(\w+) (?:is )?(?:free|unrestricted|urs)", re.I)


class Constraint(NamedTuple):
    coefficients: Sequence[Fraction]
    relation: str  # <= >= =
    bound: Fraction
    name: str = ""

    def room(self, point: Sequence[Fraction]) -> Fraction:
        """How far inside the constraint a point is; negative outside."""
        gap = self.bound - sum(a * x for a, x in zip(self.coefficients, point, strict=True))
        return -gap if self.relation == ">=" else gap


@dataclass(frozen=True)
class Programme:
    """Variables are at least 0 unless they are `free`."""

    variables: Sequence[str]
    maximise: bool
    objective: Sequence[Fraction]
    constraints: Sequence[Constraint]
    free: frozenset[str] = frozenset()
    constant: Fraction = Fraction(0)

    def value(self, point: Sequence[Fraction]) -> Fraction:
        return sum((c * x for c, x in zip(self.objective, point, strict=True)), self.constant)

    def spare_letter(self, letters: str = "zZP") -> str:
        """A name for an objective that no variable has."""
        return next((each for each in letters if each not in self.variables), letters[0])

    def label(self, index: int) -> str:
        return self.constraints[index].name or f"({index + 1})"


def symbol(name: str) -> Formula:
    """A variable's name, with a trailing number as its subscript."""
    if match := re.fullmatch(r"([A-Za-z])(?:_?([0-9]+))?", name):
        return Formula(f"{match[1]}_{{$index}}" if match[2] else match[1], index=match[2])
    return Formula("$name", name=name)


def linear_sum(coefficients: Sequence[Fraction], symbols: Sequence[Value]) -> Formula:
    latex, values = "", dict[str, Value]()
    for index, (coefficient, name) in enumerate(zip(coefficients, symbols, strict=True)):
        if coefficient:
            latex += " - " if coefficient < 0 else " + " if latex else ""
            if abs(coefficient) != 1 or name == "":
                latex += rf"$c{index} \, " if name else f"$c{index} "
            latex += f"$x{index}"
            values |= {f"c{index}": abs(coefficient), f"x{index}": name}
    return Formula(latex or "0", **values)


def read_programme(text: str) -> Programme:
    """
    >>> programme = read_programme("max 3x + 5y; x <= 4, 2(y - 1) <= 10; x, y >= 0")
    >>> [int(constraint.bound) for constraint in programme.constraints]
    [4, 12]
    """
    goal, *lines = _lines(text)
    if not (sense := _GOAL.match(goal)):
        raise InputError(FIELD, "Start with the objective, such as: maximise 3x + 5y.")
    objective = _read_terms(goal[sense.end() :], goal)
    rows, free, signed = [], set[str](), set[str]()
    names = set(objective)
    for line in lines:
        if match := _FREE.fullmatch(line):
            free.add(match[1] or match[2])
            continue
        for label, terms, relation in _relations(line):
            names |= terms.keys()
            name, least, most = _sign_limits(terms, relation)
            if least == 0 and most is None:
                signed.add(name)
                continue
            if (least is not None and least < 0) or (
                least is None and most is not None and most <= 0
            ):
                free.add(name)  # such a bound would make no sense on a non-negative variable
            rows.append((terms, relation, label))
    variables = sorted(names - {""}, key=in_natural_order)
    _check(variables, len(rows), free)

    def spread(terms: _Terms) -> list[Fraction]:
        return [terms.get(name, Fraction(0)) for name in variables]

    constraints = [Constraint(spread(t), relation, -t[""], label) for t, relation, label in rows]
    maximise, unsigned = sense[1].lower() == "max", frozenset(free - signed)
    return Programme(variables, maximise, spread(objective), constraints, unsigned, objective[""])


def _check(variables: list[str], rows: int, free: set[str]) -> None:
    if not 1 <= len(variables) <= MAX_VARIABLES or rows > MAX_CONSTRAINTS:
        limits = f"from 1 to {MAX_VARIABLES} variables and at most {MAX_CONSTRAINTS} constraints"
        raise InputError(FIELD, f"Use {limits}. This has {len(variables)} and {rows}.")
    if unknown := sorted(free - set(variables)):
        raise InputError(FIELD, f"{quoted(unknown[0])} is called free, but is used nowhere.")


def _lines(text: str) -> list[str]:
    """One statement each. Names listed before a statement share it, as in x, y >= 0."""
    if len(text) > MAX_LENGTH:
        raise InputError(FIELD, f"This is too long: the limit is {MAX_LENGTH} characters.")
    text = _SUBJECT_TO.sub("\n", re.sub(r"#.*", "", text))
    if number := re.search(r"\b[0-9]{1,20},[0-9]{1,20}", text):
        mend = "Write numbers like 1000 or 2.5, and put each constraint on its own line"
        raise InputError(FIELD, f"The comma in {quoted(number[0])} is ambiguous. {mend}.")
    lines: list[str] = []
    for line in re.split(r"[;\n]", text):
        waiting: list[str] = []
        line = re.sub(r"\Afree (.*)", r"\1 free", " ".join(line.split()), flags=re.I)
        for part in filter(None, map(str.strip, line.split(","))):
            if _NAME.fullmatch(part):
                waiting.append(part)
            elif shared := re.fullmatch(r"\w+( ?[<>=≤≥].*| [A-Za-z ]+)", part):
                lines += [*(name + shared[1] for name in waiting), part]
                waiting = []
            else:
                lines.append(part)
        lines += waiting
    if sum(map(len, lines)) > 2 * MAX_LENGTH or len(lines) > 400:
        raise InputError(FIELD, f"Use at most {MAX_CONSTRAINTS} constraints.")
    if len(lines) > 1 and _GOAL.fullmatch(lines[0]):
        lines[:2] = [f"{lines[0]} {lines[1]}"]
    return lines or [""]


def _relations(line: str) -> Iterator[tuple[str, _Terms, str]]:
    """Each comparison of a line, as terms that are compared with 0."""
    label, _, rest = line.rpartition(":")
    parts = _RELATION.split(rest)
    if len(parts) == 1:
        mend = "Write one like x + 2y <= 10. Whole-number variables are not supported"
        raise InputError(FIELD, f"{quoted(line)} is not a constraint. {mend}.")
    sides = [_read_terms(side, line) for side in parts[::2]]
    for (left, right), typed in zip(pairwise(sides), parts[1::2], strict=True):
        if typed in ("<", ">"):
            cause = f"In {quoted(line)}, a strict {typed} leaves no best point on the edge"
            raise InputError(FIELD, f"{cause}. Use {typed}= instead.")
        relation = _SPELLINGS.get(typed, typed)
        if len(left) == 1:
            left, right, relation = right, left, MIRRORED[relation]
        yield label.strip(), _combined(left, right, -1), relation


def _sign_limits(terms: _Terms, relation: str) -> tuple[str, Fraction | None, Fraction | None]:
    """If the constraint bounds one variable alone: its name, least value and greatest value."""
    names = [name for name, coefficient in terms.items() if name and coefficient]
    if len(names) != 1:
        return "", None, None
    bound = -terms[""] / terms[names[0]]
    relation = relation if terms[names[0]] > 0 else MIRRORED[relation]
    return names[0], None if relation == "<=" else bound, None if relation == ">=" else bound


def _read_terms(text: str, line: str) -> _Terms:
    # In a linear sum, 1/2 x and (1/2)x can only mean half of x.
    text = re.sub(r"(/ ?[0-9.]+(?![0-9.]|[eE][-+]?[0-9])|\)) ?(?=[^\W\d])", r"\1*", text)
    try:
        return _terms(parse_expression(text, FIELD, "3x + 2y"))
    except InputError as error:
        raise InputError(FIELD, f"In {quoted(line)}: {error.message}") from None


def _terms(node: Expression) -> _Terms:
    zero: _Terms = {"": Fraction(0)}
    match node:
        case Number(value):
            return _combined(zero, {"": value}, 1)
        case Name(name):
            return zero | {name: Fraction(1)}
        case Operation("neg", (operand,)):
            return _combined(zero, _terms(operand), -1)
        case Operation("+" | "-" as sign, (first, second)):
            return _combined(_terms(first), _terms(second), 1 if sign == "+" else -1)
        case Operation("*" | "/" as sign, (first, second)):
            left, right = _terms(first), _terms(second)
            if sign == "/" and right == zero:
                raise InputError(FIELD, "This divides by zero.")
            if len(right) == 1:
                return _combined(zero, left, right[""] if sign == "*" else 1 / right[""])
            if len(left) == 1 and sign == "*":
                return _combined(zero, right, left[""])
    raise InputError(
        FIELD, "This is not linear. Only add up numbers times variables, like 3x + 2y."
    )


def _combined(base: _Terms, other: _Terms, times: Fraction | int) -> _Terms:
    changed = {name: base.get(name, 0) + times * value for name, value in other.items()}
    if max(map(bits, changed.values())) > _MAX_BITS:
        raise InputError(FIELD, "A number here needs more than 30 digits. Round or rescale it.")
    return base | changed
