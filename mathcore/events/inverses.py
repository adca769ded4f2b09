"""Undoing one function: the values of u for which |u|, √u, eᵘ or ln u lies in a region."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from mathcore.events.constants import Constants
from mathcore.events.regions import END, EVERYTHING, START, Cut, Region
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation, walk

X = Name("X")
_POSITIVE, _NOT_NEGATIVE = Region.where(">", Fraction(0)), Region.where(">=", Fraction(0))
_BASES: dict[str, Expression] = {
    "ln": Name("e"),
    "log": Name("e"),
    "log2": Number(Fraction(2)),
    "log10": Number(Fraction(10)),
}
_ROOTS = {"sqrt": 2, "cbrt": 3}


@dataclass(frozen=True)
class Inverse:
    """A function of `inner` that takes `domain` to `image`, and only rises or only falls."""

    inner: Expression
    undo: Callable[[Number], Expression]
    reason: str
    domain: Region
    image: Region
    rises: bool = True
    root: int = 0  # its degree, if the function is a root

    def preimage(self, target: Region, constants: Constants) -> Region:
        ends = dict(zip(self.image.cuts, self.domain.cuts[:: 1 if self.rises else -1], strict=True))

        def undone(cut: Cut) -> Cut:
            if cut in ends:
                return ends[cut]
            at = constants.value(self.undo(Number(Fraction(cut.at))))
            return Cut(constants.cleaned(at), cut.above == self.rises)

        parts = (target & self.image).intervals
        return Region.union(Region.between(*sorted(map(undone, part))) for part in parts)


def depends_on_x(node: Expression) -> bool:
    return X in walk(node)


def abs_preimage(target: Region) -> Region:
    """The numbers whose size is in a region."""
    upper = target & _NOT_NEGATIVE
    cuts = (START if cut == END else Cut(-cut.at, not cut.above) for cut in reversed(upper.cuts))
    return Region.union([Region(tuple(cuts)), upper])


def inverse_of(node: Expression, constants: Constants) -> Inverse | None:
    match node:
        case Call(name, (inner,)) if name in _BASES:
            reason = "A logarithm needs a positive number, and keeps the order: undo it by a power."
            return Inverse(inner, lambda t: _power(_BASES[name], t), reason, _POSITIVE, EVERYTHING)
        case Call(name, (inner,)) if name in _ROOTS:
            span = _NOT_NEGATIVE if name == "sqrt" else EVERYTHING
            return _undoing_power(inner, Fraction(1, _ROOTS[name]), span)
        case Call("exp", (inner,)):
            return _undoing_exponential(Name("e"), inner, constants)
        case Operation("^", (base, inner)) if not depends_on_x(base):
            return _undoing_exponential(base, inner, constants)
        case Operation("^", (inner, exponent)) if not depends_on_x(exponent):
            power = constants.value(exponent)
            return _undoing_power(inner, power, _NOT_NEGATIVE if power > 0 else _POSITIVE)
    return None


def _undoing_power(inner: Expression, power: Fraction, span: Region) -> Inverse:
    reason = "Undo the root by raising both sides to a power."
    if span != EVERYTHING:
        reason += " It has no negative value, and a negative number has no such root."
    back, root = Number(1 / power), power.denominator * (power.numerator == 1)
    return Inverse(inner, lambda t: _power(t, back), reason, span, span, power > 0, root)


def _undoing_exponential(base: Expression, inner: Expression, known: Constants) -> Inverse | None:
    size = known.value(base)
    if size <= 0 or size == 1:
        return None

    def logarithm(t: Number) -> Expression:
        return Operation("/", (Call.of("ln", t), Call.of("ln", base)))

    reason = "The power is always positive. Undo it by taking logarithms."
    reason += " Its base is below 1, which turns the inequality round." * (size < 1)
    return Inverse(inner, logarithm, reason, EVERYTHING, _POSITIVE, size > 1)


def _power(base: Expression, exponent: Expression) -> Expression:
    return Operation("^", (base, exponent))
