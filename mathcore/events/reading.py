"""A typed event, read as a region of the line and as a formula."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from mathcore.errors import InputError, quoted
from mathcore.events.regions import Bound, Region
from mathcore.grammar import parse_number, parse_question
from mathcore.grammar.questions import (
    MIRRORED,
    RELATION_LATEX,
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Membership,
    Not,
    Operand,
    Probability,
)
from mathcore.worked import Formula

_EXAMPLE = "X <= 6, 4 < X <= 8 or |X| > 2"
_VARIABLE = re.compile(r"(?P<name>[A-Za-z]|χ²|chi2)(?: *(?P<sign>[-−+]) *(?P<shift>.+))?")
_INFINITY = re.compile(r"([-−+]?)(?:inf|infinity|∞)", re.IGNORECASE)


@dataclass(frozen=True)
class Event:
    region: Region
    given: Region | None
    formula: Formula  # P(...), as typed


@lru_cache(maxsize=256)
def read_event(text: str, field: str = "event") -> Event:
    """
    >>> 3 in read_event("|X - 1| >= 2").region
    True
    """
    question = parse_question(text, field, _EXAMPLE)
    if not isinstance(question, Probability):
        raise InputError(field, f"This is not an event. Write something like {_EXAMPLE}.")
    reader = _Reader(field)
    region, formula = reader.condition(question.event)
    if question.given is None:
        return Event(region, None, Formula("P($event)", event=formula))
    given, condition = reader.condition(question.given)
    return Event(region, given, Formula(r"P($event \mid $given)", event=formula, given=condition))


def read_regions(text: str, field: str, names: str) -> list[Region]:
    """A region for each one-letter variable in `names`, from conditions joined by commas."""
    example = f"0 < {names[0]} < 1, {names[-1]} > 2"
    question = parse_question(text, field, example)
    if not isinstance(question, Probability) or question.given:
        raise InputError(field, f"Give a range for each variable, such as {example}.")
    regions = dict.fromkeys(names.lower(), ~Region())
    for part in question.event.parts if isinstance(question.event, AllOf) else [question.event]:
        reader = _Reader(field)
        region = reader.condition(part)[0]
        if (name := reader.names.pop()) not in regions:
            raise InputError(field, f"The variables are {' and '.join(names)}, as in {example}.")
        regions[name] &= region
    return list(regions.values())


@dataclass
class _Reader:
    field: str

    def __post_init__(self) -> None:
        self.names: set[str] = set()

    def condition(self, condition: Condition, nested: bool = False) -> tuple[Region, Formula]:
        match condition:
            case Comparison():
                return self.comparison(condition)
            case Membership(subject, values):
                points = (self.comparison(Comparison(subject, "=", value))[0] for value in values)
                listed = [self.number(value) for value in values]
                formula = Formula(r"$x \in \{$listed\}", x=self.variable(subject)[1], listed=listed)
                return Region.union(points), formula
            case Not(part):
                region, formula = self.condition(part)
                return ~region, Formula(r"\text{not }($part)", part=formula)
            case AllOf() | AnyOf():
                return self.compound(condition, nested)
        raise InputError(self.field, "A random variable is never missing.")

    def compound(self, condition: AllOf | AnyOf, nested: bool) -> tuple[Region, Formula]:
        regions, formulas = zip(*(self.condition(p, True) for p in condition.parts), strict=True)
        if isinstance(condition, AnyOf):
            region, formula = Region.union(regions), Formula.join(r"\text{ or }", formulas)
        else:
            region = ~Region.union(~each for each in regions)
            formula = Formula.join(r"\text{ and }", formulas)
            match condition.parts:
                case (Comparison(right=middle), Comparison(left, relation, right)) if (
                    middle is left and self.is_variable(left)
                ):
                    chain = f"$first {RELATION_LATEX[relation]} $last"
                    return region, Formula(chain, first=formulas[0], last=self.number(right))
        return region, Formula("($inner)", inner=formula) if nested else formula

    def comparison(self, comparison: Comparison) -> tuple[Region, Formula]:
        left, relation, right = comparison.left, comparison.relation, comparison.right
        latex = f"$subject {RELATION_LATEX[relation]} $bound"
        if self.is_variable(right) and not self.is_variable(left):
            latex = f"$bound {RELATION_LATEX[relation]} $subject"
            left, relation, right = right, MIRRORED[relation], left
        (centre, subject), bound = self.variable(left), self.number(right)
        region = Region.where(relation, centre + bound)
        if left.kind == "absolute":
            upper = region & Region.where(">=", centre)
            lower = Region.where(MIRRORED[relation], centre - bound) & Region.where("<=", centre)
            region = Region.union([lower, upper])
        return region, Formula(latex, subject=subject, bound=bound)

    def is_variable(self, operand: Operand) -> bool:
        return bool(_VARIABLE.fullmatch(operand.text))

    def variable(self, operand: Operand) -> tuple[Fraction, Formula]:
        """The c of `X - c`, and how the operand is written."""
        match = _VARIABLE.fullmatch(operand.text)
        if not match:
            cause = f"Compare X with a number: {quoted(operand.text)} is not X"
            raise InputError(self.field, f"{cause}. Write something like {_EXAMPLE}.")
        self.names.add(match["name"].lower())
        if len(self.names) > 1:
            raise InputError(self.field, "Only one variable fits here. Call it X throughout.")
        shift = parse_number(match["shift"] or "0", self.field)
        centre = -shift if match["sign"] == "+" else shift
        latex = "X - $size" if centre > 0 else "X + $size" if centre else "X"
        return centre, Formula(
            f"|{latex}|" if operand.kind == "absolute" else latex, size=abs(centre)
        )

    def number(self, operand: Operand) -> Bound:
        if infinite := _INFINITY.fullmatch(operand.text):
            number: Bound = math.inf if infinite[1] in "+" else -math.inf
        else:
            number = parse_number(operand.text, self.field)
        return -number if operand.kind == "absolute" and number < 0 else number
