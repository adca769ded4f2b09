"""The recursive-descent parser of expressions, from tokens to a tree.

Factors side by side are a product. Where it is unclear how far a divisor, an exponent or an
argument without brackets reaches, the reader is asked, and each answer adds the brackets.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from mathcore.errors import InputError
from mathcore.grammar.errors import syntax_error
from mathcore.grammar.literals import number_of
from mathcore.grammar.tokens import BRACKETS, NO_TOKEN, SUPERSCRIPT, SourceText, Token, apply_edits
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation, is_signed_number
from mathcore.grammar.vocabulary import CIRCULAR, RECIPROCALS, ROOTS, UNARY

MAX_NESTING = 80
_RELATIONS = ("=", "~", "<=", ">=", "<", ">")
_NAMES = ("name", "quoted")
_ONE, _E, _PI = Number(Fraction(1)), Name("e"), Name("pi")
_MINUS_ONE = Operation("neg", (_ONE,))


class Parser:
    def __init__(self, tokens: list[Token], source: SourceText, style: str, example: str) -> None:
        self.tokens, self.source, self.style, self.example = tokens, source, style, example
        self.place = self.nesting = 0
        self.in_bars = self.in_angle = False

    def sides(self, fewest: int, most: int) -> tuple[list[Expression], list[str]]:
        """The sides of a chain such as 1 <= x <= 4, and the relations between them."""
        sides, relations = [self.sum()], []
        while len(sides) < most and (relation := self.accept(*_RELATIONS)):
            relations.append(relation)
            sides.append(self.sum())
        if self.next is not NO_TOKEN or len(sides) < fewest:
            raise self.stuck()
        return sides, relations

    @property
    def next(self) -> Token:
        return self.ahead(0)

    def ahead(self, steps: int) -> Token:
        place = self.place + steps
        return self.tokens[place] if 0 <= place < len(self.tokens) else NO_TOKEN

    def take(self) -> Token:
        self.place += 1
        return self.ahead(-1)

    def accept(self, *signs: str) -> str:
        return self.take().text if self.next.sign in signs else ""

    def stuck(self) -> InputError:
        rest = self.source.text[self.next.start : self.tokens[-1].end] if self.tokens else ""
        return syntax_error(self.source.field, rest * (self.next is not NO_TOKEN), self.example)

    def at_factor(self) -> bool:
        """Whether a factor follows with no sign before it."""
        token, last = self.next, self.ahead(-1)
        if token.kind == "number":
            return last.sign == "!"
        if self.style == "columns" and last.kind in _NAMES:
            return False
        opens = token.sign in (*BRACKETS, "frac") or (token.sign == "|" and not self.in_bars)
        return opens or token.kind in (*_NAMES, "function")

    def reach(self, start: int, short: int, long: int, more: Callable[[], object]) -> InputError:
        """Asks if brackets close here, opened at `short`, or after `more`, opened at `long`."""
        text, here = self.source.text, self.ahead(-1).end
        more()
        end = self.ahead(-1).end
        readings = ([(a, a, "("), (b, b, ")")] for a, b in ((short, here), (long, end)))
        edits = {apply_edits(text[:end], brackets)[start:]: brackets for brackets in readings}
        return self.source.two_readings(text[start:end], edits)

    def sum(self) -> Expression:
        total = self.product()
        while sign := self.accept("+", "-"):
            total = Operation(sign, (total, self.product()))
        return total

    def product(self) -> Expression:
        start, total = self.next.start, self.crossed()
        while sign := self.accept("*", "/", ".*", "./", "\\", "@"):
            if sign in ("/", "./"):
                total = self.quotient(total, sign, start)
            else:
                total = Operation(sign, (total, self.crossed()))
        return total

    def quotient(self, top: Expression, sign: str, start: int) -> Expression:
        slash, first = self.ahead(-1), self.next
        is_fraction = self.ahead(-2).kind == first.kind == "number" and not slash.spaced
        total = Operation(sign, (top, self.signed(self.power)))
        if not self.at_factor():
            return total
        is_apart = self.next.spaced and not first.spaced
        if self.style == "linear" or (is_fraction and (is_apart or self.at_matrix())):
            return Operation("*", (total, self.factors()))
        raise self.reach(start, start, first.start, self.factors)

    def at_matrix(self) -> bool:
        """Whether a matrix comes next, which no number can be divided by."""
        token = self.ahead(self.next.sign == "(")
        return self.style == "matrices" and token.kind == "name" and token.text not in ("e", "pi")

    def crossed(self) -> Expression:
        total = self.signed(self.factors)
        while self.accept(":"):
            total = Operation(":", (total, self.signed(self.factors)))
        return total

    def signed(self, operand: Callable[[], Expression]) -> Expression:
        signs = list(iter(lambda: self.accept("+", "-"), ""))
        value = operand()
        for _ in range(signs.count("-")):
            value = Operation("neg", (value,))
        return value

    def factors(self) -> Expression:
        total = self.power()
        while self.at_factor():
            total = Operation("*", (total, self.power()))
        return total

    def power(self, is_exponent: bool = False) -> Expression:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.source.error(f"This nests more than {MAX_NESTING} brackets or powers.")
        start, value = self.next.start, self.atom()
        while True:
            if self.next.sign == SUPERSCRIPT:
                value = Operation("^", (value, self.bracketed()))
            elif sign := self.accept("^", ".^"):
                value = Operation(sign, (value, self.exponent(value, start)))
            elif not is_exponent and self.accept("'"):
                value = Operation("'", (value,))
            elif self.accept("%"):
                value = Operation("/", (value, Number(Fraction(100))))
            elif self.in_angle and self.accept("°"):
                value = Operation("/", (Operation("*", (value, _PI)), Number(Fraction(180))))
            elif self.ahead(1).sign != "!" and self.ahead(-1).sign != "!" and self.accept("!"):
                value = _factorial(value)
            else:
                break
        self.nesting -= 1
        self.check_trailing_digit(start)
        return value

    def check_trailing_digit(self, start: int) -> None:
        """Copying often turns (x + 1)² into (x + 1)2."""
        last, digit = self.ahead(-1), self.next
        is_typed_bracket = last.sign == ")" and last.end > last.start  # not a superscript's end
        if is_typed_bracket and digit.text.isdecimal() and not digit.spaced:
            typed = self.source.text[start : last.end]
            edits = {typed + sign + digit.text: [(last.end, last.end, sign)] for sign in "^*"}
            raise self.source.two_readings(typed + digit.text, edits)

    def exponent(self, base: Expression, start: int) -> Expression:
        first = self.next
        is_bare = (self.ahead(1) if first.sign in ("+", "-") else first).kind in ("number", *_NAMES)
        value = self.signed(lambda: self.power(is_exponent=True))
        if not is_bare or self.style == "linear":
            return value
        if value in (_ONE, _MINUS_ONE) and self.at_fraction() and self.style != "matrices":
            raise self.reach(start, start, first.start, lambda: (self.take(), self.take()))
        if self.at_factor() and self.may_join_exponent(base, value):
            raise self.reach(start, start, first.start, self.plain_factors)
        return value

    def may_join_exponent(self, base: Expression, exponent: Expression) -> bool:
        """In x^2y the y is a factor, but in e^2x the x may be part of the exponent."""
        token = self.next
        if token.kind == "function" or (self.style == "matrices" and base != _E):
            return False
        if not is_signed_number(exponent):
            return token.kind in _NAMES and token.text != "e" and not token.spaced
        if token.spaced:
            return base == _E and token.kind in _NAMES
        return base in (_E, Name(token.text)) or is_signed_number(base)

    def plain_factors(self) -> None:
        """Passes the factors up to the next space or function."""
        self.power()
        while self.at_factor() and self.next.kind != "function" and not self.next.spaced:
            self.power()

    def at_fraction(self) -> bool:
        slash, bottom = self.next, self.ahead(1)
        return slash.sign == "/" and not slash.spaced and bottom.kind == "number"

    def atom(self) -> Expression:
        token = self.next
        if token.kind == "number":
            return Number(number_of(self.take(), self.source))
        if token.kind in _NAMES:
            self.take()
            if self.style == "matrices" and self.next.sign == "(" and self.has_list():
                return self.call(token.text)
            return Name(token.text)
        if token.kind == "function":
            return self.application()
        if token.sign in BRACKETS:
            return self.bracketed()
        if self.accept("frac"):
            return Operation("/", (self.bracketed(), self.bracketed()))
        if token.sign == "|":
            inner = self.bracketed()
            return Operation("|", (inner,)) if self.style == "matrices" else Call.of("abs", inner)
        raise self.stuck()

    def has_list(self) -> bool:
        """Whether the bracket that comes next holds only numbers, as the part A(1:2, 3) does."""
        for token in self.tokens[self.place + 1 :]:
            if token.kind != "number" and token.sign not in (":", ",", "-"):
                return token.sign == ")"
        return False

    def bracketed(self) -> Expression:
        closing = (BRACKETS | {SUPERSCRIPT: ")", "|": "|"}).get(self.next.sign)
        # Among matrices, [1 -2] would be a row rather than a difference.
        is_row = self.style == "matrices" and closing == "]" and self.ahead(1).kind != "name"
        if not closing or is_row:
            raise self.stuck()
        self.take()
        outside, self.in_bars = self.in_bars, closing == "|"
        inner = self.sum()
        self.in_bars = outside
        if not self.accept(closing):
            raise self.stuck()
        return inner

    def call(self, function: str) -> Call:
        self.take()
        outside, self.in_bars = self.in_bars, False
        keywords, operands = [], list[Expression]()
        while not self.accept(")"):
            if operands and not self.accept(",", ";"):
                raise self.stuck()
            has_keyword = self.next.kind in ("name", "function") and self.ahead(1).sign == "="
            keywords.append(self.source.text[self.next.start : self.next.end] * has_keyword)
            self.place += 2 * has_keyword
            operands.append(self.sum())
        self.in_bars = outside
        return Call(function, tuple(operands), tuple(keywords))

    def application(self) -> Expression:
        token = self.take()
        name, power = token.text, None
        if name == "sqrt" and self.next.sign == "[" and self.ahead(3).sign == "{":
            degree, inner = self.bracketed(), self.bracketed()
            if degree == Number(Fraction(3)):
                return Call.of("cbrt", inner)
            return Operation("^", (inner, Operation("/", (_ONE, degree))))
        if self.next.sign == SUPERSCRIPT or self.accept("^"):
            power = self.bracketed() if self.next.sign == SUPERSCRIPT else self.signed(self.atom)
            if power == _MINUS_ONE:
                if f"a{name}" not in UNARY:
                    raise self.source.error(f"Write 1/{name}(x), or the inverse by its own name.")
                name, power = f"a{name}", None
        outside, self.in_angle = self.in_angle, self.in_angle or name in CIRCULAR
        if self.next.sign == "(":
            call = self.call(name)
        elif self.next.sign in BRACKETS:
            call = Call.of(name, self.bracketed())
        elif name in ("log2", "log10") and self.next.kind != "number" and not self.at_factor():
            call = Call.of("log", Number(Fraction(name[3:])))
        else:
            call = Call.of(name, self.argument(name, token.start))
        self.in_angle = outside
        return Operation("^", (_in_basic_terms(call), power)) if power else _in_basic_terms(call)

    def argument(self, function: str, start: int) -> Expression:
        """What a function applies to when it has no brackets, as in sin 2x cos x."""
        first, is_root = self.next.start, function in ROOTS
        value = self.signed(self.power) if is_root else self.power()
        while self.at_factor() and self.next.kind != "function":
            token = self.next
            is_variable = token.kind in _NAMES and token.text != "e"
            is_factor = is_root or not is_variable
            if (token.spaced and is_factor) or (is_root and token.sign) or token.sign == "|":
                break
            is_multiple = self.ahead(-1).text == "pi" or is_signed_number(value)
            is_angle = function in CIRCULAR and is_multiple
            if is_factor or (token.spaced and not is_angle):
                raise self.reach(start, first, first, self.plain_factors)
            value = Operation("*", (value, self.power()))
        is_fixed = is_signed_number(value) or value == _PI
        is_halved = self.at_fraction() and (function in CIRCULAR or value == _ONE or not is_fixed)
        is_scaled = is_fixed and self.next.sign == "*" and self.ahead(1).kind in _NAMES
        if not is_root and (is_halved or (is_scaled and not self.next.spaced)):
            raise self.reach(start, first, first, lambda: (self.take(), self.power()))
        return value


def _factorial(node: Expression) -> Expression:
    if isinstance(node, Number) and node.value.denominator == 1 and node.value <= 170:
        return Number(Fraction(math.factorial(int(node.value))))
    return Call.of("factorial", node)


def _in_basic_terms(call: Call) -> Expression:
    """With sec as 1/cos, and a logarithm to an unusual base as a quotient."""
    name, operands, keywords = call.function, call.operands, call.keywords
    if name in RECIPROCALS:
        return Operation("/", (_ONE, Call(RECIPROCALS[name], operands, keywords)))
    if name.startswith("log_") and name[4:].isdecimal():
        base = Call.of("ln", Number(Fraction(name[4:])))
        return Operation("/", (Call("ln", operands, keywords), base))
    return call
