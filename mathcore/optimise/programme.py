"""A linear programme, and how it is read from text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from mathcore.algebra.exact import bit_length, exact_value
from mathcore.algebra.expressions import typeset
from mathcore.algebra.linear_forms import LinearForm, add_multiple, linear_form
from mathcore.errors import InputError, quoted
from mathcore.grammar.expressions import ExpressionReader, error_context
from mathcore.grammar.questions import MIRRORED
from mathcore.grammar.tokens import SourceText
from mathcore.grammar.tree import Expression, Name, names_in
from mathcore.grammar.vocabulary import Vocabulary
from mathcore.optimise.function import natural_key
from mathcore.optimise.statements import Statements
from mathcore.steps import Formula

FIELD = "programme"
MAX_VARIABLES = 40
MAX_CONSTRAINTS = 60
MAX_LENGTH = 40_000
_MAX_BITS = 100

_NO_CONSTRAINT = (
    "This is not a constraint. Write one like x + 2y <= 10. Whole-number variables are not "
    "supported."
)
_LINEAR = Vocabulary(style="linear")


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
    notices: Sequence[str] = field(default=(), compare=False)  # on how its text was read

    def value(self, point: Sequence[Fraction]) -> Fraction:
        return sum((c * x for c, x in zip(self.objective, point, strict=True)), self.constant)

    def spare_letter(self, letters: str = "zZP") -> str:
        """A name for an objective that no variable has."""
        return next((each for each in letters if each not in self.variables), letters[0])

    def named(self, point: Sequence[Fraction]) -> Formula:
        """Each variable with its value."""
        pairs = zip(self.variables, point, strict=True)
        each = (Formula("$name = $x", name=typeset(Name(name)), x=x) for name, x in pairs)
        return Formula.join(r",\;", each)

    def label(self, index: int) -> str:
        return self.constraints[index].name or f"({index + 1})"


def read_programme(text: str) -> Programme:
    """An objective, and then constraints.

    >>> programme = read_programme("max 3x + 5y; x <= 4, 2(y - 1) <= 10; x, y >= 0")
    >>> [int(constraint.bound) for constraint in programme.constraints]
    [4, 12]
    """
    if not isinstance(text, str):
        raise InputError(FIELD, 'Give text or a list of lines, such as "max 3x + y; x + y <= 4".')
    if len(text) > MAX_LENGTH:
        raise InputError(FIELD, f"This is too long: the limit is {MAX_LENGTH} characters.")
    source = SourceText(text, FIELD)
    statements = Statements(source)
    spans = [(line.start, line.end) for line in statements.lines]
    reading = ExpressionReader(text, FIELD, "3x + 2y <= 10", _LINEAR, spans, statements.text)
    with error_context(FIELD, "In the objective"):
        objective = _terms(reading.expression())
    comparisons, called_free = _comparisons(statements, reading)
    rows = [each for each in comparisons if not each.is_sign]
    signed = {each.limits[0] for each in comparisons if each.is_sign}
    names = {name for each in (objective, *(row.terms for row in comparisons)) for name in each}
    variables = sorted(names - {""}, key=natural_key)
    _check(variables, len(rows), called_free)
    free = (called_free | _freed(rows, signed | called_free, source)) - signed
    for name in variables:
        if name not in objective and sum(name in each.terms for each in comparisons) == 1:
            notice = f"{quoted(name)} is read as a variable, though it is used only once."
            source.notices.append(notice)

    def spread(terms: LinearForm) -> list[Fraction]:
        return [terms.get(name, Fraction(0)) for name in variables]

    return Programme(
        variables,
        statements.maximise,
        spread(objective),
        [Constraint(spread(row.terms), row.relation, -row.terms[""], row.label) for row in rows],
        frozenset(free),
        objective[""],
        (*reading.notices, *source.notices),
    )


class _Comparison(NamedTuple):
    """Terms that are compared with 0. `is_bound` if it was typed as a variable and a number."""

    terms: LinearForm
    relation: str
    label: str
    typed: str
    is_bound: bool

    @property
    def is_sign(self) -> bool:
        """Whether it only says what holds anyway, as x >= 0 does."""
        _, least, most = self.limits
        return least == 0 and most is None

    @property
    def limits(self) -> tuple[str, Fraction | None, Fraction | None]:
        """If it limits one variable alone: its name, least value and greatest value."""
        terms = self.terms
        names = [name for name, coefficient in terms.items() if name and coefficient]
        if len(names) != 1:
            return "", None, None
        bound = -terms[""] / terms[names[0]]
        relation = self.relation if terms[names[0]] > 0 else MIRRORED[self.relation]
        return names[0], None if relation == "<=" else bound, None if relation == ">=" else bound


def _comparisons(
    statements: Statements, reading: ExpressionReader
) -> tuple[list[_Comparison], set[str]]:
    """The comparisons, and the variables called free. In x, y >= 0 the names share a statement."""
    comparisons: list[_Comparison] = []
    free: set[str] = set()
    listed: list[Expression] = []
    for index, line in enumerate(statements.lines[1:], 1):
        typed = statements.of(line)
        with error_context(FIELD, f"In {quoted(typed)}"):
            sides, relations = reading.sides(index, most=MAX_CONSTRAINTS)
            if line.kind == "listed" and index + 1 < len(statements.lines):
                listed += sides
                continue
            if line.kind == "free":
                free.update(name for each in (*listed, *sides) for name in names_in(each))
            elif not relations or "~" in relations:
                raise InputError(FIELD, _NO_CONSTRAINT)
            elif listed and not isinstance(sides[0], Name):
                stray = quoted(names_in(listed[0])[0])
                raise InputError(FIELD, f"{stray} before it is not a constraint.")
            else:
                for first in (*listed, sides[0]):
                    comparisons += _compared([first, *sides[1:]], relations, line.label, typed)
        listed = []
    return comparisons, free


def _compared(
    sides: list[Expression], relations: list[str], label: str, typed: str
) -> Iterator[_Comparison]:
    for pair, relation in zip(pairwise(sides), relations, strict=True):
        if relation in ("<", ">"):
            cause = f"A strict {relation} leaves no best point on the edge"
            raise InputError(FIELD, f"{cause}. Use {relation}= instead.")
        left, right = map(_terms, pair)
        if len(left) == 1:
            left, right, relation = right, left, MIRRORED[relation]
        is_bound = len(right) == 1 and any(isinstance(side, Name) for side in pair)
        yield _Comparison(_short(add_multiple(left, right, -1)), relation, label, typed, is_bound)


def _freed(rows: list[_Comparison], settled: set[str], source: SourceText) -> set[str]:
    """The variables with a bound that would make no sense if they were at least 0."""
    free: set[str] = set()
    for row in sorted(rows, key=lambda each: not each.is_bound):
        name, least, most = row.limits
        allows_negative = least < 0 if least is not None else most is not None and most <= 0
        if not allows_negative or name in settled | free:
            continue
        if row.is_bound:
            free.add(name)
            source.notices.append(f"{quoted(row.typed)} lets {name} be negative.")
        elif row.terms[name] < 0:
            kept = f"{name} is still at least 0, whatever {quoted(row.typed)} allows"
            source.notices.append(f"{kept}. To let it be negative, add “{name} free”.")
        else:
            end, spelt = len(source.text), name if len(name) == 1 else f"`{name}`"
            raise source.question(
                f"Given {quoted(row.typed)}, can {name} be negative? Add “{name} free” or "
                f"“{name} >= 0”.",
                {
                    f"{name} can be negative": [(end, end, f"\n{spelt} free")],
                    f"{name} is at least 0": [(end, end, f"\n{spelt} >= 0")],
                },
            )
    return free


def _check(variables: list[str], rows: int, free: set[str]) -> None:
    if not 1 <= len(variables) <= MAX_VARIABLES or rows > MAX_CONSTRAINTS:
        limits = f"from 1 to {MAX_VARIABLES} variables and at most {MAX_CONSTRAINTS} constraints"
        raise InputError(FIELD, f"Use {limits}. This has {len(variables)} and {rows}.")
    if unknown := sorted(free - set(variables)):
        raise InputError(FIELD, f"{quoted(unknown[0])} is called free, but is used nowhere.")


def _terms(node: Expression) -> LinearForm:
    try:
        terms = linear_form(node, _atom)
    except ZeroDivisionError:
        raise InputError(FIELD, "This divides by zero.") from None
    if terms is None:
        mend = "Only add up numbers times variables, like 3x + 2y"
        raise InputError(FIELD, f"This is not linear. {mend}.")
    return _short(terms)


def _atom(node: Expression) -> LinearForm | None:
    if isinstance(node, Name):
        return {"": Fraction(0), node.text: Fraction(1)}
    return None if names_in(node) else _short({"": exact_value(node, FIELD)})


def _short(terms: LinearForm) -> LinearForm:
    if max(map(bit_length, terms.values())) > _MAX_BITS:
        raise InputError(FIELD, "A number here needs more than 30 digits. Round or rescale it.")
    return terms
