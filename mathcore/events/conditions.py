"""The tests of an event, each solved for X and written back as it was typed."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain

from mathcore.algebra.expressions import reading_notices, to_formula
from mathcore.algebra.sums import abridged
from mathcore.errors import InputError, quoted
from mathcore.events.inequalities import InequalitySolver
from mathcore.events.inverses import X, depends_on_x
from mathcore.events.notation import interval_formula
from mathcore.events.regions import EVERYTHING, Bound, Region
from mathcore.events.symbols import LETTERS
from mathcore.grammar import sets
from mathcore.grammar.expressions import ExpressionReader
from mathcore.grammar.questions import (
    MIRRORED,
    RELATION_LATEX,
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Membership,
    Missing,
    Not,
    Operand,
    tests_in,
)
from mathcore.grammar.tree import Call, Expression, Name, Operation, names_in, transform, walk
from mathcore.grammar.vocabulary import Vocabulary
from mathcore.worked import Formula, Notice, Step, Value

_INFINITY = re.compile(r"([-−–+]?) ?(?:inf|infinity|∞)", re.IGNORECASE)
_MOST_STEPS = 8
_MOST_LISTED = 12


def numeric_condition(condition: Condition, field: str, discrete: bool | None) -> Condition:
    """With `=<`, lists of numbers and intervals read as they are meant for a random variable."""
    match condition:
        case Comparison():
            return condition.of_numbers()
        case Membership():
            return _set_or_interval(sets.of_numbers(condition, field), field, discrete)
        case Not(part):
            return Not(numeric_condition(part, field, discrete))
        case Missing():
            raise InputError(field, "A random variable is never missing.")
    parts = (numeric_condition(part, field, discrete) for part in condition.parts)
    return type(condition)(tuple(parts))


def _set_or_interval(test: Membership, field: str, discrete: bool | None) -> Condition:
    if len(test.values) != 2 or set(test.brackets) & set("{}"):
        return test
    if test.brackets == "()":  # two single points of a continuous variable have no probability
        return test.as_interval() if discrete is False else test
    if test.brackets == "[]" and discrete:
        raise sets.set_or_interval(test, field)
    return test.as_interval()


class Operands:
    """The operands of some conditions as expressions, which share one way of writing numbers."""

    def __init__(
        self, conditions: list[Condition], field: str, example: str, names: Collection[str]
    ) -> None:
        operands = list(chain(*compared_pairs(conditions)))
        finite = (each for each in operands if not _INFINITY.fullmatch(each.text))
        spans = list(dict.fromkeys(map(_span, finite)))
        reading = ExpressionReader(operands[0].whole, field, example, Vocabulary(names), spans)
        self._expressions = {span: reading.expression(line) for line, span in enumerate(spans)}
        self.notices = reading.notices + reading_notices(*self._expressions.values())

    def __getitem__(self, operand: Operand) -> Expression | float:
        if infinite := _INFINITY.fullmatch(operand.text):
            return math.inf if infinite[1] in "+" else -math.inf
        return self._expressions[_span(operand)]

    def names(self, *conditions: Condition) -> list[str]:
        sides = (self[operand] for operand in chain(*compared_pairs(list(conditions))))
        used = (name for side in sides if not isinstance(side, float) for name in names_in(side))
        return [name for name in dict.fromkeys(used) if name not in ("e", "pi")]


def compared_pairs(conditions: list[Condition]) -> Iterator[tuple[Operand, Operand]]:
    """Each operand, with each that it is compared with."""
    for test in tests_in(*conditions):
        if isinstance(test, Comparison):
            yield from ((test.left, test.right), (test.right, test.left))
        elif isinstance(test, Membership):
            yield from ((test.subject, value) for value in test.values)


def _span(operand: Operand) -> tuple[int, int]:
    margin = operand.kind != "bare"
    return operand.span[0] + margin, operand.span[1] - margin


@dataclass
class ConditionReader:
    """`meanings` gives each name in terms of X. The working calls X by `letter`."""

    sides: Operands
    meanings: Mapping[str, Expression]
    solver: InequalitySolver
    letter: str = "X"
    working: list[Step | Notice] = field(default_factory=list)
    defined: Region = EVERYTHING  # where every side has a value

    def condition(self, condition: Condition, nested: bool = False) -> tuple[Region, Formula]:
        match condition:
            case Comparison():
                return self._comparison(condition)
            case Membership(subject, values):
                points = [self._comparison(Comparison(subject, "=", each))[0] for each in values]
                listed = list(map(self._written, values))
                formula = Formula(r"$x \in \{$listed\}", x=self._written(subject), listed=listed)
                return Region.union(points), formula
            case Not(part):
                region, formula = self.condition(part)
                return ~region, Formula(r"\text{not }($part)", part=formula)
        assert isinstance(condition, AllOf | AnyOf)
        return self._compound(condition, nested)

    def _compound(self, condition: AllOf | AnyOf, nested: bool) -> tuple[Region, Formula]:
        regions, formulas = zip(*(self.condition(p, True) for p in condition.parts), strict=True)
        if isinstance(condition, AnyOf):
            region, formula = Region.union(regions), Formula.join(r"\text{ or }", formulas)
        else:
            region = ~Region.union(~each for each in regions)
            formula = Formula.join(r"\text{ and }", formulas)
            match condition.parts:
                case (Comparison(right=middle), Comparison(left, relation, right)) if (
                    middle.span == left.span
                ):
                    latex = f"$first {RELATION_LATEX[relation]} $last"
                    return region, Formula(latex, first=formulas[0], last=self._written(right))
        return region, Formula("($inner)", inner=formula) if nested else formula

    def _comparison(self, test: Comparison) -> tuple[Region, Formula]:
        latex = f"$left {RELATION_LATEX[test.relation]} $right"
        formula = Formula(latex, left=self._written(test.left), right=self._written(test.right))
        left, relation, right = self._meant(test.left), test.relation, self._meant(test.right)
        if isinstance(left, float) or not depends_on_x(left):
            left, relation, right = right, MIRRORED[relation], left
        if isinstance(left, float) or not depends_on_x(left):
            typed = quoted(f"{test.left.text} {test.relation} {test.right.text}")
            mend = f"Compare {self.letter} with a number."
            raise InputError(self.solver.field, f"{typed} has no variable. {mend}")
        bound: Bound
        if isinstance(right, float):
            bound = right
        elif depends_on_x(right):
            left, bound = Operation("-", (left, right)), Fraction(0)
        else:
            bound = self.solver.constants.value(right)
        target = Region.where(relation, bound)
        if not _is_everywhere(left):
            self.defined &= self.solver.solve(left, EVERYTHING)
        region = self.solver.solve(left, target)
        is_plain = left in (X, Call.of("abs", X)) and self._are_numbers(test)
        if not is_plain and len(self.working) < _MOST_STEPS:
            self.working.append(self._step(test, formula, region))
        return region, formula

    def _step(self, test: Comparison, typed: Formula, region: Region) -> Step:
        lines = []
        if any(self.meanings[name] != X for name in self.sides.names(test)):
            left, right = (self._lettered(self._meant(each)) for each in (test.left, test.right))
            lines.append(Formula(typed.latex, left=left, right=right))
        stages = dict(self.solver.moves.stages) | {X: region}
        lines += [_lying_in(self._lettered(node), part) for node, part in stages.items()]
        reasons = " ".join(dict.fromkeys(self.solver.moves.reasons)) or "Work out the bound."
        values: dict[str, Value] = {"letter": self.letter, "reasons": reasons}
        values["chain"] = Formula.join(r"\;\iff\;", [typed, *lines])
        return Step("Solve for $letter", "$reasons", "$chain", values)

    def _are_numbers(self, test: Comparison) -> bool:
        """Whether one side is a number as it stands, so that there is nothing to work out."""
        return any(
            _INFINITY.fullmatch(each.text)
            or re.fullmatch(r"[-−+$]?[\d.,/ ]+(e[-+]?\d+)?%?", each.text)
            for each in (test.left, test.right)
        )

    def _meant(self, operand: Operand) -> Expression | float:
        def meaning(node: Expression) -> Expression:
            return self.meanings.get(node.text, node) if isinstance(node, Name) else node

        side = self.sides[operand]
        return side if isinstance(side, float) else transform(side, meaning)

    def _written(self, operand: Operand) -> Formula | float:
        def shown(node: Expression) -> Expression:
            if not isinstance(node, Name):
                return node
            is_x = self.meanings.get(node.text) == X
            return Name(self.letter if is_x else LETTERS.get(node.text, node.text))

        side = self.sides[operand]
        return side if isinstance(side, float) else to_formula(transform(side, shown))

    def _lettered(self, node: Expression | float) -> Formula | float:
        if isinstance(node, float):
            return node
        return to_formula(transform(node, lambda each: Name(self.letter) if each == X else each))


def _is_everywhere(node: Expression) -> bool:
    """Whether it plainly has a value at all but a few points."""
    return not any(
        depends_on_x(each)
        and (each.function != "abs" if isinstance(each, Call) else _is_root(each))
        for each in walk(node)
    )


def _is_root(node: Expression) -> bool:
    if not (isinstance(node, Operation) and node.operator == "^"):
        return False
    return getattr(node.operands[1], "value", Fraction(1, 2)).denominator != 1


def _lying_in(subject: Value, region: Region) -> Formula:
    parts = [interval_formula(interval, "$x", x=subject) for interval in region.intervals]
    return abridged(r"\text{ or }", parts or [Formula(r"\text{never}")], _MOST_LISTED)
