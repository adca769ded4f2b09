"""Formulas over a table's columns, as they are typed for a spreadsheet, R, pandas or SQL.

They add text, conditions, lists and remainders to the expressions of `expression_parser`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import quoted
from mathcore.grammar import literals
from mathcore.grammar.errors import check_length
from mathcore.grammar.expression_parser import Parser
from mathcore.grammar.questions import MIRRORED
from mathcore.grammar.tokens import NO_TOKEN, WORD, SourceText, Token, neighbours, tokenise
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation

QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|‘[^’]*’"""
BACKTICKED = r"`(?:[^`]|``)+`"
LIST = ""  # the function of a list
_MAX_DEPTH = 60
_EXAMPLE = 'b / a, age >= 18 or if(x > 0, "up", "down")'
_FRAME = r"(?:df|data|dat|d)"
_SIGNS = {"&&": "and", "∧": "and", "||": "or", "∨": "or", "!": "not", "¬": "not", "<>": "!="}
_SIGNS |= {"≠": "!=", "%%": "mod", "%/%": "//", "%in%": "in", "∈": "in"}
_KEYWORDS = {"and", "or", "not", "in", "is", "if", "then", "else", "mod", "case", "when", "between"}
# Between the values of these, = and : make pairs; and in the next, = tests a column.
_TAKE_PAIRS = {LIST, "recode", "replace", "switch", "map"}
_TAKE_TESTS = {"if", "ifelse", "if_else", "iif", "where", "ifs", "case_when", "and", "or", "not"}
_MODULE = re.compile(r"^(?:np|numpy|math|pd|pandas|dplyr)\.")


@dataclass(frozen=True)
class Text(Name):
    """What was typed in quotes, or as a date."""


def unquoted(typed: str) -> str:
    is_quoted = re.fullmatch(f"{QUOTED}|{BACKTICKED}", typed)
    return typed[1:-1].replace(typed[-1] * 2, typed[-1]) if is_quoted else typed


def parse_column_formula(
    text: str, field: str, columns: Sequence[str], start: int = 0
) -> tuple[Expression, list[str]]:
    """The tree of the text from `start` on, and notices. Names of `columns` need no backticks.

    >>> parse_column_formula("df$a %% 2 == 0", "f", ["a"]) == parse_column_formula(
    ...     "[@a] mod 2 = 0", "f", ["a"])
    True
    """
    check_length(text, field)
    source = SourceText(text, field)
    tokens = _settled(list(_scan(text, start, columns)))
    # Where semicolons separate, as in a European spreadsheet, a comma is part of its number.
    commas = not any(token.sign == ";" for token in tokens)
    tokens = literals.join_numbers(
        tokens, lambda before: commas and (before.kind == "function" or before.sign in ("in", "if"))
    )
    for before, token, _ in neighbours(tokens):
        if before.sign == "," and not token.spaced and re.fullmatch(r"0\d+", token.text):
            cause = f"The comma before {quoted(token.text)} separates two values here"
            raise source.error(f"{cause}. Write numbers like 1000 or 2.05.")
    (tokens,) = literals.resolve_commas([tokens], source)
    parser = _FormulaParser(tokens, source, "columns", _EXAMPLE)
    parser.columns = columns
    (tree,), _ = parser.sides(1, 1)
    level = [tree]
    for _ in range(_MAX_DEPTH):
        level = [child for node in level for child in getattr(node, "operands", ())]
    if level:
        raise source.error(f"This chains or nests more than {_MAX_DEPTH} operations.")
    return tree, source.notices


def _scan(text: str, start: int, columns: Sequence[str]) -> Iterator[Token]:
    """Text, columns and the signs of logic are picked out first, and `tokenise` takes the rest."""
    typed = text.casefold()
    named = [name for name in columns if name.casefold() in typed and re.search(r"[^\W\d]", name)]
    known = "|".join(map(re.escape, sorted(named, key=len, reverse=True))) or "(?!)"
    pattern = (
        rf"(?<![\w.]){_FRAME}(?:\[\[?(?P<picked>{QUOTED})\]\]?|\$(?P<ticked>{BACKTICKED}))"
        rf"|(?P<quoted>{BACKTICKED})|\[@\[?(?P<cell>[^][]+)\]\]?|\[(?P<boxed>{known})\]"
        rf"|(?:(?<![\w.])|(?<=\.\.))(?:{_FRAME}[$.])?(?P<name>{known})(?![\w(])|(?P<text>{QUOTED})"
        r"|(?<![\w.])(?P<day>\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)(?!\d)"
        r"|(?<=[\w)\]`])\.(?:dt\.|str\.)?(?P<method>(?!e\d|e[-+]\d)[a-z_]+)"
        rf"|(?<![\w.])(?:{_FRAME}\$)?(?P<word>(?![√∛]){WORD})"
        r"|(?P<sign>&&?|\|\||!(?!=)|<>|%%|%/%|%in%|//|\.\.+|[∧∨¬≠∈])"
    )
    for found in re.compile(pattern, re.IGNORECASE).finditer(text, start):
        yield from tokenise(text[start : found.start()], start)
        kind, start = found.lastgroup or "", found.end()
        piece = unquoted(found[kind])
        if kind == "sign":
            piece = _SIGNS.get(piece, piece[:2] if piece[0] == "." else piece)
        elif kind not in ("text", "word", "method"):
            kind = "text" if kind == "day" else "quoted"
        yield Token(kind, piece, *found.span(), text[: found.start()][-1:].isspace())
    yield from tokenise(text[start:], start)


def _settled(tokens: list[Token]) -> list[Token]:
    """With words as keywords, functions or names, and | and % as what their places make them."""
    done: list[Token] = []
    bars = 0
    for _, token, after in neighbours(tokens):
        last = done[-1] if done else NO_TOKEN
        follows = last.kind in ("number", "name", "quoted", "text", "method")
        follows |= last.sign in (")", "]", "}", "%") or (last.sign == "|" and not bars)
        if token.kind == "word":
            token = _word(token, after, follows)
        elif token.sign == "|":
            token = token._replace(text="or") if follows and not bars else token
            bars += (token.sign == "|") * (-1 if follows else 1)
        elif token.sign == "%" and (after.kind in ("number", "quoted") or after.sign == "("):
            token = token._replace(text="mod")
        elif token.sign == "~" and not follows:
            token = token._replace(text="not")
        elif token.sign == "[" and not follows:
            done.append(token._replace(kind="function", text=LIST, end=token.start))
        done.append(token)
    return done


def _word(token: Token, after: Token, follows: bool) -> Token:
    word, is_called = _MODULE.sub("", token.text.lower()), after.sign == "("
    is_function = is_called and not follows and word in ("and", "or", "mod")
    if word in _KEYWORDS and not is_function:
        return token._replace(kind="sign", text=word)
    if is_called:
        return token._replace(kind="function", text=LIST if word == "c" else word)
    return token._replace(kind="name", text=_MODULE.sub("", token.text))


class _FormulaParser(Parser):
    columns: Sequence[str]

    def sum(self) -> Expression:
        """Whatever may stand in brackets."""
        self.nesting += 1
        if self.nesting > _MAX_DEPTH:
            raise self.source.error(f"This nests more than {_MAX_DEPTH // 2} brackets.")
        value = self.either()
        if self.accept("if"):
            value = Call.of("if", self.either(), value, *self.otherwise())
        self.nesting -= 1
        return value

    def otherwise(self) -> list[Expression]:
        return [self.sum()] if self.accept("else") else []

    def either(self) -> Expression:
        value = self.both()
        while self.accept("or"):
            value = Operation("or", (value, self.both()))
        return value

    def both(self) -> Expression:
        value = self.negation()
        while sign := self.accept("and", "&"):
            value = Operation(sign, (value, self.negation()))
        return value

    def negation(self) -> Expression:
        times = len(list(iter(lambda: self.accept("not"), "")))
        return _negated(self.test(), times % 2 == 1)

    def test(self) -> Expression:
        left = super().sum()
        if self.accept("is"):
            negated = bool(self.accept("not"))
            if self.next.text.lower() not in ("missing", "null", "na", "none", "blank", "empty"):
                raise self.stuck()
            self.take()
            return _negated(Call.of("missing", left), negated)
        negated = self.ahead(1).sign in ("in", "between") and bool(self.accept("not"))
        if self.accept("in"):
            listed = self.call(LIST) if self.next.sign in ("(", "{") else self.atom()
            return _negated(Operation("in", (left, listed)), negated)
        if self.accept("between"):
            low = super().sum()
            self.expect("and")
            return _negated(Call.of("between", left, low, super().sum()), negated)
        chain = None
        while relation := self.accept(*MIRRORED):
            link = Operation(relation, (left, right := super().sum()))
            chain, left = Operation("and", (chain, link)) if chain else link, right
        return chain or left

    def expect(self, *signs: str) -> None:
        if not self.accept(*signs):
            raise self.stuck()

    def product(self) -> Expression:
        start, total = self.next.start, self.signed(self.factors)
        while sign := self.accept("*", "/", "//", "mod"):
            if sign == "/":
                total = self.quotient(total, sign, start)
                continue
            pair = total, self.signed(self.factors)
            if sign == "//":
                total = Call.of("floor", Operation("/", pair))
            else:
                total = Call.of(sign, *pair) if sign == "mod" else Operation(sign, pair)
        return total

    def at_factor(self) -> bool:
        """Only as in 2x and (a + b)(a - b), since `if (x) y` is no product."""
        token, last = self.next, self.ahead(-1)
        if token.spaced or not (last.kind == "number" or last.sign == token.sign.replace("(", ")")):
            return False
        return token.sign == "(" or (last.kind == "number" and token.kind in ("name", "function"))

    def atom(self) -> Expression:
        value = self.primary()
        while self.next.kind == "method":
            name = self.take().text.lower()
            value = self.call(name, value) if self.next.sign == "(" else Call.of(name, value)
        return value

    def primary(self) -> Expression:
        if self.next.kind == "text":
            return Text(self.take().text)
        if self.next.kind == "function":
            name = self.take().text
            return self.call(name) if self.next.sign in ("(", "[") else Call.of(name, self.power())
        if self.accept("if"):
            if self.has_list():
                return self.call("if")
            condition = self.either()
            self.accept("then", ":")
            return Call.of("if", condition, self.either(), *self.otherwise())
        if self.accept("case"):
            parts = []
            while self.accept("when"):
                parts.append(self.sum())
                self.expect("then")
                parts.append(self.sum())
            parts += self.otherwise()
            self.place += self.next.text.lower() == "end"
            return Call.of("if", *parts)
        return super().atom()

    def has_list(self) -> bool:
        """Whether the bracket that comes next holds several values."""
        depth = 0
        for token in self.tokens[self.place :]:
            depth += (token.sign in ("(", "[", "{")) - (token.sign in (")", "]", "}"))
            if not depth or (depth == 1 and token.sign in (",", ";")):
                return bool(depth)
        return False

    def call(self, function: str, *first: Expression) -> Call:
        """`first` is the value before the dot of a method."""
        closing = {"(": ")", "[": "]", "{": "}"}[self.take().sign]
        outside, self.in_bars = self.in_bars, False
        keywords, operands = [""] * len(first), list(first)
        pairs = ("~", ":") if function in _TAKE_PAIRS | _TAKE_TESTS else ()
        while not self.accept(closing):
            if len(operands) > len(first):
                self.expect(",", ";", *pairs)
            keyword = self.keyword(function, operands)
            listed = self.column_range(function) or [
                self.call(LIST) if self.next.sign == "{" else self.sum()
            ]
            operands += [Call.of(LIST, *listed)] if keyword and listed[1:] else listed
            keywords += [keyword] * (len(operands) - len(keywords))
        self.in_bars = outside
        return Call(function, tuple(operands), tuple(keywords))

    def keyword(self, function: str, before: Sequence[Expression]) -> str:
        """Takes `word =`, unless that starts a pair, or a test where one is to be expected."""
        word, sign = self.next, self.ahead(1)
        is_assigned = sign.sign == "=" and sign.end - sign.start == 1
        if not is_assigned or word.kind not in ("name", "quoted") or function in _TAKE_PAIRS:
            return ""
        among_tests = all(isinstance(x, Operation) and x.operator in MIRRORED for x in before)
        is_test = function in _TAKE_TESTS or (among_tests and word.text.lower() != "by")
        if word.kind == "quoted" and is_test:
            return ""
        self.place += 2
        return word.text.lower().replace("na.rm", "skipna")

    def column_range(self, function: str) -> list[Expression]:
        """Takes `q1..q5`, `q1:q5` or `q1 to q5`, which is those two and all between them."""
        first, link, last = self.next, self.ahead(1).text.lower(), self.ahead(2)
        links = ("..", "to") if function in _TAKE_PAIRS | _TAKE_TESTS else ("..", "to", ":")
        if first.kind != "quoted" or link not in links:
            return []
        places = {name.casefold(): n for n, name in enumerate(self.columns)}
        places |= {name: n for n, name in enumerate(self.columns)}
        ends = [places.get(end.text, places.get(end.text.casefold(), -1)) for end in (first, last)]
        if min(ends) < 0:
            raise self.source.error("A range needs a column at each end, as in q1..q5.")
        self.place += 3
        names = self.columns[min(ends) : max(ends) + 1]
        return list(map(Name, names))


def _negated(test: Expression, negated: bool) -> Expression:
    return Call.of("not", test) if negated else test


def constant(node: Expression) -> Fraction | None:
    """The value of a plain number, which may have a sign."""
    match node:
        case Number(value):
            return value
        case Operation("neg", (Number(value),)):
            return -value
    return None


def items_of(*nodes: Expression) -> list[Expression]:
    """These values, with those of any list in its place."""
    lists = (n.operands if isinstance(n, Call) and n.function == LIST else [n] for n in nodes)
    return [item for each in lists for item in each]
