"""The formulas that choose: conditions, if and else, recoding and bins."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise

import sqlalchemy as sa

from mathcore.errors import AmbiguityError, InputError, counted, quoted
from mathcore.grammar import questions
from mathcore.grammar.column_formulas import Text, constant, items_of
from mathcore.grammar.questions import MIRRORED, Operand
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation
from mathcore.tables.bins import MAX_BINS, binning
from mathcore.tables.categories import Bin, category_text
from mathcore.tables.conditions import ConditionReader
from mathcore.tables.preparing import arithmetic
from mathcore.tables.preparing.arithmetic import Fault, Term, built, exact, number
from mathcore.tables.preparing.formulas import (
    GAP,
    Compiler,
    as_test,
    joined,
    refusal,
    text_term,
    truth,
    whole,
)
from mathcore.tables.source import BinRule, Source
from mathcore.tables.sql import OPERATORS, bound, integer_literal

_TRUTHS = {"true": True, "false": False}


class ChoiceCompiler(Compiler):
    """A test of a missing value is missing too, as in R and SQL."""

    def __init__(self, source: Source, root: Expression, costs: Mapping[str, int]) -> None:
        super().__init__(source, root, costs)
        self.reader = ConditionReader(source, "")
        self.functions |= {
            "if": (2, math.inf, self._if),
            "and": (1, math.inf, partial(self._logic, "and")),
            "or": (1, math.inf, partial(self._logic, "or")),
            "not": (1, 1, self._not),
            "missing": (1, 1, self._missing),
            "present": (1, 1, lambda x: self._not(Call.of("missing", x))),
            "between": (3, 3, self._between),
            "isin": (2, math.inf, self._among),
            "contains": (2, 2, self._contains),
            "coalesce": (2, math.inf, self._coalesce),
            "recode": (2, math.inf, partial(self._recode, True)),
            "switch": (2, math.inf, partial(self._recode, False)),
            "cut": (2, math.inf, self._cut),
            "qcut": (2, 3, self._qcut),
        }

    def name(self, text: str) -> Term:
        if self.source.find(text):
            return super().name(text)
        if text.lower() in _TRUTHS:
            return Term(integer_literal(1) == integer_literal(_TRUTHS[text.lower()]), "test")
        try:
            return super().name(text)
        except InputError as error:
            raise refusal(f'{error.message} If it is text, put it in quotes: "{text}".') from None

    def test(self, node: Expression) -> Term:
        term = self.term(node)
        if found := as_test(term):
            return found
        subject = quoted(node.text) if isinstance(node, Name) else "Part of this"
        raise refusal(f"{subject} is not a condition. Write a whole test, such as x > 0.")

    def operation(self, node: Operation) -> Term:
        sign = node.operator
        if sign == "&":  # a spreadsheet's sign for joining text
            terms = list(map(self.term, node.operands))
            if not any(term.kind == "text" and not as_test(term) for term in terms):
                return self._all("and", terms, node.operands)
            return joined(list(map(self.as_text, terms, node.operands)))
        if sign in ("and", "or"):
            return self._logic(sign, *node.operands)
        if sign == "in":
            return self._among(*node.operands)
        return self._compare(sign, *node.operands) if sign in MIRRORED else super().operation(node)

    def _logic(self, word: str, *nodes: Expression) -> Term:
        return self._all(word, list(map(self.term, nodes)), nodes)

    def _all(self, word: str, terms: Sequence[Term], nodes: Sequence[Expression]) -> Term:
        tests = [as_test(term) or self.test(node) for term, node in zip(terms, nodes, strict=True)]
        join = sa.and_ if word == "and" else sa.or_
        return built(join(*(each.sql for each in tests)), *tests, kind="test")

    def _not(self, node: Expression) -> Term:
        return built(sa.not_((test := self.test(node)).sql), test, kind="test")

    def _missing(self, node: Expression) -> Term:
        term = self.term(node)
        return Term(term.sql.is_(None), "test", cost=term.cost + 1)

    def _between(self, x: Expression, low: Expression, high: Expression) -> Term:
        return self._logic("and", Operation(">=", (x, low)), Operation("<=", (x, high)))

    def _among(self, x: Expression, *values: Expression) -> Term:
        if not (items := items_of(*values)):
            raise refusal("The list is empty.")
        return self._logic("or", *(Operation("=", (x, each)) for each in items))

    def _contains(self, whole_text: Expression, part: Expression) -> Term:
        text, sought = self.text(whole_text), self.text(part)
        shorter = sa.func.char_length(sa.func.replace(text.sql, sought.sql, bound("")))
        return built(shorter < sa.func.char_length(text.sql), text, text, sought, kind="test")

    def _compare(self, relation: str, left: Expression, right: Expression) -> Term:
        if not self.column(left) and self.column(right):
            relation, left, right = MIRRORED[relation], right, left
        column = self.column(left)
        if column and column.kind != "number" and (test := self._as_filter(relation, left, right)):
            return test
        match right:
            case Operation("/", (Number() as points, Number(100))) if column and column.unit == "%":
                right = points  # as in a filter, score > 10% is in the column's own unit
        a, b = self.term(left), self.term(right)
        if "gap" in (a.kind, b.kind):
            raise refusal("Nothing equals a missing value. Write “x is missing” to test for one.")
        if "date" in (a.kind, b.kind):
            a, b = self.seconds(a, left), self.seconds(b, right)
        elif a.kind == b.kind == "text":
            if relation not in ("=", "!="):
                raise refusal(f"Text cannot be compared with {relation}. Use =, != or in (a, b).")
            a = replace(a, sql=self.source.as_text(a.sql))
        else:
            a, b = exact(self.as_number(a, left)), exact(self.as_number(b, right))
        return built(OPERATORS[relation](a.sql, b.sql), a, b, kind="test")

    def _as_filter(self, relation: str, left: Expression, right: Expression) -> Term | None:
        """A column of text or dates against a value, by the rules of a filter."""
        column, other, value = self.column(left), self.column(right), constant(right)
        assert column
        if isinstance(right, Name):
            is_value = not other or (right.text in column.order and other.kind != "text")
            if not is_value and column.codes and other and other.kind == "number":
                return None
            operand = Operand(right.text, "quoted" if is_value else "column")
            is_word = not isinstance(right, Text) and right.text not in column.order
            if is_value and is_word and right.text.lower() in (*_TRUTHS, "na", "null", "missing"):
                return None
        elif (
            value is not None
            and column.kind == "text"
            and (column.codes or relation in ("=", "!="))
        ):
            operand = Operand(category_text(float(value)), "quoted")
            if column.order and operand.text not in column.order and not column.codes:
                return None
        else:
            return None
        try:
            test = questions.Comparison(Operand(column.name, "column"), relation, operand)
            clause = self.reader.read(test).clause
        except AmbiguityError as error:
            raise error if error.field else refusal(error.message) from None
        return Term(clause, "test", cost=1 + sum(self.cost(c) for c in (column, other) if c))

    def _alike(self, nodes: Sequence[Expression]) -> list[Term]:
        """The values that a formula chooses among, as one kind."""
        terms = list(map(self.term, nodes))
        kinds = {each.kind for each in terms} - {"gap"}
        if not kinds:
            raise refusal("This gives no row a value.")
        if "date" in kinds and len(kinds) > 1:
            raise refusal("This gives dates in some rows, and other values in the rest.")
        if kinds == {"date"}:
            return terms
        texts = [node for term, node in zip(terms, nodes, strict=True) if term.kind == "text"]
        if "number" in kinds and all(map(self.is_coded, texts)):
            kinds.discard("text")
        if "text" in kinds and any(each.kind == "number" and not each.is_whole for each in terms):
            raise refusal("This gives text in some rows, and numbers in the rest.")
        convert = self.as_number if "number" in kinds and "text" not in kinds else self.as_text
        pairs = zip(terms, nodes, strict=True)
        return [term if term is GAP else exact(convert(term, node)) for term, node in pairs]

    def _picked(self, sql: sa.ColumnElement[object], values: list[Term], *tests: Term) -> Term:
        given = [each for each in values if each is not GAP]
        widest = max(given, key=lambda each: isinstance(each.sql.type, sa.DateTime))
        if len({type(each.sql.type) for each in given if each.kind == "date"}) > 1:
            raise refusal("This mixes days and times. Put date(…) around the times.")
        return arithmetic.one_of(sa.type_coerce(sql, widest.sql.type), given, *tests)

    def _if(self, *nodes: Expression) -> Term:
        """Tests and values in turn, and perhaps a last value for the other rows."""
        tests = list(map(self.test, nodes[:-1:2]))
        values = self._alike([*nodes[1::2], *nodes[2 * len(tests) :]])
        cases = []
        for test, value in zip(tests, values, strict=False):
            cases += [(test.sql, value.sql), (test.sql.is_(None), GAP.sql)]
        rest = values[-1].sql if len(values) > len(tests) else None
        return self._picked(sa.case(*cases, else_=rest), values, *tests, *tests)

    def _coalesce(self, *nodes: Expression) -> Term:
        values = self._alike(nodes)
        return self._picked(sa.func.coalesce(*(each.sql for each in values)), values)

    def _recode(self, keeps_rest: bool, x: Expression, *nodes: Expression) -> Term:
        """Old and new values in turn, or as old = new; and perhaps a last value for the rest."""
        parts = [
            part
            for node in items_of(*nodes)
            for part in (node.operands if _is_pair(node) else [node])  # type: ignore[union-attr]
        ]
        olds, news = parts[:-1:2], parts[1::2]
        if not olds:
            raise refusal('Give old and new values, as in recode(size, "S" = "small").')
        old = self.term(x)
        known = {label.casefold() for label in old.order}
        for word in (each for each in olds if type(each) is Name and not self.column(each)):
            if word.text.casefold() not in known:
                cause = f"{quoted(word.text)} is not an option, nor a listed value"
                raise refusal(f"{cause}. Put a value in quotes, and the value for the rest last.")
        tests = [self._among(x, each) for each in olds]
        rest = parts[2 * len(olds) :] or [x] * keeps_rest
        if rest == [x] and {self.term(each).kind for each in news} - {old.kind, "gap"}:
            # A new value for every old one can change the kind, as scores for categories do.
            hit = sa.or_(*(each.sql for each in tests))
            others = self.source.select(integer_literal(1)).where(~hit).limit(1)
            rest = rest if self.source.fetch(others) else []
        values = self._alike([*news, *rest])
        cases = [(test.sql, value.sql) for test, value in zip(tests, values, strict=False)]
        if rest:
            cases.append((old.sql.is_not(None), values[-1].sql))
        found = self._picked(sa.case(*cases), values, *tests, old)
        renamed = {
            each.text: new.order[0]
            for group, new in zip(olds, values, strict=False)
            for each in items_of(group)
            if isinstance(each, Name) and new.order
        }
        order = dict.fromkeys([*(renamed.get(label, label) for label in old.order), *found.order])
        unlisted = Fault("a value that is not listed", old.sql.is_not(None))
        faults = found.faults if rest else (*found.faults, unlisted)
        is_emptied = any(each is GAP for each in values)
        return replace(found, order=tuple(order), faults=found.faults if is_emptied else faults)

    def _qcut(self, x: Expression, *q: Expression, **options: Expression) -> Term:
        given = [*q, *filter(None, [options.pop("q", None)])]
        if len(given) != 1:
            raise refusal("Give qcut(…) a column and a number of bins, as in qcut(pay, 4).")
        value = exact(self.number(x))
        return self._binned(value, self._edges(value, "frequency", given[0]), **options)

    def _cut(self, x: Expression, *nodes: Expression, **options: Expression) -> Term:
        """One number is a count of bins, as in R and pandas. Several, or a list, are edges."""
        nodes += tuple(options.pop(key) for key in ("bins", "breaks") if key in options)
        value = exact(self.number(x))
        if len(nodes) == 1 and isinstance(nodes[0], Number):
            return self._binned(value, self._edges(value, "width", nodes[0]), **options)
        return self._binned(value, list(map(_edge, items_of(*nodes))), **options)

    def _edges(self, x: Term, method: str, count: Expression) -> list[float]:
        source, column = self.with_column(x)
        rule = BinRule(method, whole(count, "cut", 2, MAX_BINS))
        found = binning(replace(source, bins={column: rule}, binned={}), column)
        return [-math.inf, *map(float, found.edges if found else ()), math.inf]

    def _binned(
        self,
        x: Term,
        edges: list[float],
        labels: Expression | None = None,
        right: Expression | None = None,
    ) -> Term:
        """The outer bins are open, unless there are labels only for those between the edges."""
        if not 0 < len(edges) <= MAX_BINS + 1 or any(a >= b for a, b in pairwise(edges)):
            raise refusal(f"Give from 1 to {MAX_BINS} edges, in rising order.")
        holds_upper = right is None or truth(right, "right")
        bins = list(pairwise(sorted({-math.inf, *edges, math.inf})))
        names = [_bin_label(*ends, holds_upper) for ends in bins]
        if labels:
            names = [_label(each) for each in items_of(labels)]
            if len(names) not in (len(bins), len(edges) - 1):
                raise refusal(f"{counted(len(bins), 'bin')} cannot have {len(names)} labels.")
            bins = bins if len(names) == len(bins) else list(pairwise(edges))
        above, below = (">", "<=") if holds_upper else (">=", "<")
        cases = []
        for (low, high), name in zip(bins, names, strict=True):
            ends = [(above, low), (below, high)]
            tests = [OPERATORS[r](x.sql, number(end).sql) for r, end in ends if math.isfinite(end)]
            inside = reduce(sa.and_, tests) if tests else x.sql.is_not(None)
            cases.append((inside, text_term(name).sql))
        fault = Fault("a value outside the bins", x.sql.is_not(None))
        order = tuple(dict.fromkeys(names))
        found = built(sa.case(*cases), *[x] * 2 * len(bins), fault=fault, kind="text", order=order)
        return replace(found, ordered=len(order) == len(names))


def _is_pair(node: Expression) -> bool:
    return isinstance(node, Operation) and node.operator == "="


def _edge(node: Expression) -> float:
    match node:
        case Operation("neg", (size,)):
            return -_edge(size)
        case Name(text) if text.lower() in ("inf", "infinity"):
            return math.inf
        case Number(value):
            return float(value)
    raise refusal("The edges of bins are plain numbers, as in cut(age, [18, 65]).")


def _label(node: Expression) -> str:
    return node.text if isinstance(node, Name) else category_text(_edge(node))


def _bin_label(low: float, high: float, holds_upper: bool) -> str:
    ends = [end if math.isfinite(end) else None for end in (low, high)]
    label = str(Bin(*ends))
    return label if holds_upper else label.translate(str.maketrans("(]≤>", "[)<≥"))
