"""The values of X for which an inequality holds.

A ratio of polynomials is solved from its exact roots. Roots, powers and logarithms are undone
from the outside in, and sizes are split into cases. Nothing is sampled, so no piece of a solution
can be missed; what these moves cannot reach is refused.
"""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import pairwise, zip_longest
from typing import NamedTuple

from mathcore.algebra import polynomials
from mathcore.algebra.exact import bit_length
from mathcore.algebra.polynomials import ONE, Polynomial, multiply, sign_at, trimmed
from mathcore.errors import InputError
from mathcore.events.constants import Constants
from mathcore.events.inverses import X, abs_preimage, depends_on_x, inverse_of
from mathcore.events.regions import END, EVERYTHING, START, Cut, Region
from mathcore.grammar.tree import Call, Expression, Operation, transform, walk

MAX_DEGREE = 24
_MOST_BITS = 8000  # of a coefficient
_BUDGET = 400_000  # for one event, in units of about a microsecond
_ZERO = Fraction(0)
_UNKNOWN: Polynomial = (_ZERO, Fraction(1))
_ARITHMETIC = ("+", "-", "*", "/", "neg")
_KINKS = ("abs", 1), ("min", 2), ("max", 2)
_SIGNS = (
    "With everything on one side, the sign can change only where that side is 0 or divides by 0. "
    "Find those points, and test the sign between them."
)


class RationalFunction(NamedTuple):
    top: Polynomial
    bottom: Polynomial = ONE


@dataclass
class Derivation:
    """Why each move is allowed, and what it leaves: an expression, and the region it lies in."""

    reasons: list[str] = field(default_factory=list)
    stages: list[tuple[Expression, Region]] = field(default_factory=list)


class InequalitySolver:
    """Solves the inequalities of one event, which share a limit on the work."""

    def __init__(self, field: str) -> None:
        self.field = field
        self.constants = Constants(field)
        self.moves = Derivation()
        self._spent = 0

    def solve(self, node: Expression, target: Region) -> Region:
        """The x at which the expression has a value in `target`. It starts `moves` afresh."""
        self.moves = Derivation()
        if node == X and not self.constants.rounded:
            return target
        return self._preimage(node, target).moved(self._final)

    def _final(self, cut: Cut) -> Cut:
        if cut.finite and abs(Fraction(cut.at)) > sys.float_info.max:
            raise InputError(self.field, "This puts a bound on X that is beyond 1.7e308.")
        return Cut(self.constants.final(Fraction(cut.at)), cut.above) if cut.finite else cut

    def _spend(self, work: int) -> None:
        self._spent += work
        if self._spent > _BUDGET:
            mend = "Use fewer conditions, lower powers or shorter numbers"
            raise InputError(self.field, f"This is too much to solve exactly. {mend}.")

    def _preimage(self, node: Expression, target: Region) -> Region:
        if node == X:
            return target
        self._spend(30 * sum(1 for _ in walk(node)))
        unknowns = set(self._unknowns(node))
        if unknowns <= {X}:
            return self._rational(node, {X: _UNKNOWN}, target)
        outer = next(each for each in unknowns if each != X)
        inverse = inverse_of(outer, self.constants)
        if len(unknowns) == 1 and (inverse or _signature(outer) == ("abs", 1)):
            if node != outer:
                target = self._rational(node, {outer: _UNKNOWN}, target)
                self.moves.stages.append((outer, target))
            if inverse:
                self._spend(1000 * len(target.bounds))
                reason = inverse.reason
                inner, target = inverse.inner, inverse.preimage(target, self.constants)
            else:
                reason = "A size is a distance from 0, to either side."
                assert isinstance(outer, Call)
                inner, target = outer.operands[0], abs_preimage(target)
            self.moves.reasons.append(reason)
            self.moves.stages.append((inner, target))
            return self._preimage(inner, target)
        for kink in walk(node):
            if isinstance(kink, Call) and _signature(kink) in _KINKS and depends_on_x(kink):
                return self._by_cases(node, kink, target)
        if inverse and unknowns == {X, outer} and (x := self._in_root(inverse.inner, inverse.root)):
            self.moves.reasons.append("Write X in terms of the root, and solve for the root.")
            target = self._rational(node, {outer: _UNKNOWN, X: x}, target) & inverse.image
            self.moves.stages.append((outer, target))
            return self._preimage(outer, target)
        raise InputError(
            self.field,
            "This cannot be solved for X with certainty. An event can hold polynomials, fractions "
            "and sizes of X, or one root, power or logarithm. Solve it first, and type the range "
            "of X, such as 1.2 < X < 3.4.",
        )

    def _unknowns(self, node: Expression) -> Iterator[Expression]:
        """X, and the outermost functions of X, that this is a ratio of polynomials in."""
        if not depends_on_x(node):
            return
        if isinstance(node, Operation) and (node.operator in _ARITHMETIC or self._is_whole(node)):
            for operand in node.operands:
                yield from self._unknowns(operand)
        else:
            yield node

    def _is_whole(self, power: Operation) -> bool:
        exponent = power.operands[-1]
        is_fixed = power.operator == "^" and not depends_on_x(exponent)
        return is_fixed and self.constants.value(exponent).denominator == 1

    def _in_root(self, inner: Expression, degree: int) -> Polynomial:
        """X as a polynomial in the root of aX + b; nothing if `inner` is not of that form."""
        if not 0 < degree <= MAX_DEGREE or set(self._unknowns(inner)) != {X}:
            return ()
        top, bottom = self._ratio(inner, {X: _UNKNOWN}, [])
        if (len(top), len(bottom)) != (2, 1):
            return ()
        return (-top[0] / top[1], *[_ZERO] * (degree - 1), bottom[0] / top[1])

    def _by_cases(self, node: Expression, kink: Call, target: Region) -> Region:
        first, second = kink.operands[0], kink.operands[-1]
        if kink.function == "abs":
            second = Operation("neg", (first,))
        gap = Operation("-", (second, first) if kink.function == "min" else (first, second))
        moves, self.moves = self.moves, Derivation()
        cases = [
            self._preimage(gap, Region.where(relation, _ZERO))
            & self._preimage(_replaced(node, kink, branch), target)
            for relation, branch in ((">=", first), ("<", second))
        ]
        self.moves = moves
        moves.reasons.append("Split the line where a size, minimum or maximum changes its rule.")
        moves.reasons.append("Solve each part, and join the solutions.")
        return Region.union(cases)

    def _rational(
        self, node: Expression, unknowns: Mapping[Expression, Polynomial], target: Region
    ) -> Region:
        divisors: list[Polynomial] = []
        top, bottom = self._ratio(node, unknowns, divisors)
        poles = Region.union(self._signs(each)[0] for each in set(divisors))
        below = self._signs(bottom)

        def beyond(cut: Cut) -> Region:
            if not cut.finite:
                return EVERYTHING if cut == START else Region()
            above = self._signs(self._sum(top, multiply(bottom, (-Fraction(cut.at),))))
            parts = [above[1] & below[1], above[-1] & below[-1]]
            return Region.union(parts if cut.above else [*parts, above[0]])

        if len(top) > 2 or len(bottom) > 1:
            self.moves.reasons.append(_SIGNS)
        elif len(top) == 2:
            self.moves.reasons.append("Move the numbers to one side, and divide by the factor.")
            if top[1] * bottom[0] < 0:
                self.moves.reasons.append("A negative factor turns the inequality round.")
        return Region.union(beyond(low) & ~beyond(high) for low, high in target.intervals) & ~poles

    def _signs(self, polynomial: Polynomial) -> dict[int, Region]:
        """Where it is negative (-1), zero (0) and positive (1)."""
        found: dict[int, list[Region]] = {-1: [], 0: [], 1: []}
        if self.constants.rounded:  # or a double root might split or vanish
            scale = abs(polynomial[-1]) if polynomial else 1
            polynomial = tuple(self.constants.cleaned(each / scale) for each in polynomial)
        if (degree := len(polynomial) - 1) > 1:
            length = max(map(int.bit_length, polynomials.whole_multiple(polynomial)))
            self._spend(degree**2 * (150 + 4 * length) + degree * length**2 // 20)
        self._spend(100)
        zeros = polynomials.roots(polynomial)
        for zero in zeros:
            self.constants.rounded |= bool(sign_at(polynomial, zero))
            found[0].append(Region.where("=", zero))
        reach = 2 * max(map(abs, zeros), default=_ZERO) + 1
        for low, high in pairwise([-reach, *zeros, reach]):
            start = START if low == -reach else Cut(low, True)
            end = END if high == reach else Cut(high, False)
            found[sign_at(polynomial, (low + high) / 2)].append(Region.between(start, end))
        return {sign: Region.union(parts) for sign, parts in found.items()}

    def _ratio(
        self,
        node: Expression,
        unknowns: Mapping[Expression, Polynomial],
        divisors: list[Polynomial],
    ) -> RationalFunction:
        """`divisors` gains what is divided by, since a pole stays one even if it cancels."""
        if node in unknowns:
            return RationalFunction(unknowns[node])
        if not depends_on_x(node):
            return RationalFunction(trimmed([self.constants.value(node)]))
        assert isinstance(node, Operation)
        first, *rest = (self._ratio(each, unknowns, divisors) for each in node.operands)
        second = rest[0] if rest else first
        if node.operator in ("-", "neg"):
            second = RationalFunction(multiply(second.top, (Fraction(-1),)), second.bottom)
        if node.operator == "neg":
            return second
        if node.operator in ("+", "-"):
            top = self._sum(multiply(first.top, second.bottom), multiply(second.top, first.bottom))
            return self._checked(RationalFunction(top, multiply(first.bottom, second.bottom)))
        if node.operator == "^":
            power = int(self.constants.value(node.operands[1]))
            if abs(power) > MAX_DEGREE:
                raise self._too_high()
            factor = self._inverted(first, divisors) if power < 0 else first
            return reduce(self._product, [factor] * abs(power), RationalFunction(ONE))
        is_quotient = node.operator == "/"
        return self._product(first, self._inverted(second, divisors) if is_quotient else second)

    def _inverted(self, ratio: RationalFunction, divisors: list[Polynomial]) -> RationalFunction:
        if not ratio.top:
            raise InputError(self.field, "This divides by zero.")
        divisors.append(ratio.top)
        return RationalFunction(ratio.bottom, ratio.top)

    def _product(self, first: RationalFunction, second: RationalFunction) -> RationalFunction:
        return self._checked(RationalFunction(*map(multiply, first, second)))

    def _sum(self, first: Polynomial, second: Polynomial) -> Polynomial:
        pairs = zip_longest(first, second, fillvalue=_ZERO)
        return trimmed([self.constants.sum(*pair) for pair in pairs])

    def _checked(self, ratio: RationalFunction) -> RationalFunction:
        if max(map(len, ratio)) > MAX_DEGREE + 1:
            raise self._too_high()
        longest = max(map(bit_length, ratio.top + ratio.bottom))
        self._spend(_BUDGET if longest > _MOST_BITS else len(ratio.top) * (20 + longest // 10))
        return ratio

    def _too_high(self) -> InputError:
        return InputError(self.field, f"An event can hold powers of X up to {MAX_DEGREE}.")


def _signature(node: Expression) -> tuple[str, int] | None:
    return (node.function, len(node.operands)) if isinstance(node, Call) else None


def _replaced(tree: Expression, old: Expression, new: Expression) -> Expression:
    return transform(tree, lambda node: new if node == old else node)
