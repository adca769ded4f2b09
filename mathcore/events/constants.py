"""The numbers of an event: exact where they are rational, and otherwise well beyond a float."""

from decimal import Context
from fractions import Fraction

from mathcore.algebra.exact import exact_value, value_of
from mathcore.grammar.tree import Expression, Number, Operation

_NOISE = Fraction(1, 10**36)  # relative; irrational numbers are held to about 48 digits
_KEPT = Context(prec=30)


class Constants:
    """Remembers whether any number was rounded, since only then can there be noise to remove."""

    def __init__(self, field: str) -> None:
        self.field = field
        self.rounded = False
        self._known: dict[Expression, Fraction] = {}

    def value(self, node: Expression) -> Fraction:
        if isinstance(node, Number):
            return node.value
        if node not in self._known:
            self._known[node] = self._worked_out(node)
        return self._known[node]

    def _worked_out(self, node: Expression) -> Fraction:
        total, part = Fraction(0), value_of(node, self.field)
        if isinstance(part, Fraction):
            return exact_value(Number(part), self.field)
        # Each float is right to its last digit, so what it leaves over gives 16 digits more.
        for _ in range(2):
            total += Fraction(part)
            is_tiny = abs(total) < 1e-250
            part = 0 if is_tiny else value_of(Operation("-", (node, Number(total))), self.field)
            if not part:
                break
        self.rounded |= bool(part) or total.denominator > 2**20
        return total + Fraction(part)

    def sum(self, first: Fraction, second: Fraction) -> Fraction:
        total = first + second
        return Fraction(0) if self.rounded and abs(total) < _NOISE * abs(first) else total

    def cleaned(self, number: Fraction) -> Fraction:
        """The short fraction that only rounding keeps a number from, as with √2 · √2."""
        if not self.rounded:
            return number
        short = number.limit_denominator(10**12)
        return short if abs(short - number) <= _NOISE * abs(number) else number

    def final(self, number: Fraction) -> Fraction:
        """With few enough digits that two routes to one irrational number agree."""
        number = self.cleaned(number)
        if not self.rounded or number.denominator <= 10**12:
            return number
        return Fraction(_KEPT.divide(number.numerator, number.denominator))
