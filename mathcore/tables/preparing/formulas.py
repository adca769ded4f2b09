"""A formula's tree as SQL: columns, arithmetic, functions, dates and text."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial, reduce
from typing import Any

import sqlalchemy as sa

from mathcore.algebra.expressions import reading_notices
from mathcore.columns.roles import HOLDS
from mathcore.errors import InputError, counted, did_you_mean, quoted
from mathcore.grammar import tree
from mathcore.grammar.column_formulas import LIST, Text, constant, items_of
from mathcore.grammar.questions import spell_column
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation
from mathcore.tables import queries, scales, sql
from mathcore.tables.preparing import arithmetic, dates, summaries
from mathcore.tables.preparing.arithmetic import Fault, Term, as_float, built, exact, number
from mathcore.tables.preparing.functions import OPTIONS, SPELLINGS, SUMMARIES
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import bound, integer_literal
from mathcore.wording import listed

YES, NO = "yes", "no"
GAP = Term(sa.null(), "gap")
_GAPS = ("missing", "na", "nan", "null", "none", "na_real_", "na_character_")
_CONSTANTS = {"pi": math.pi, "e": math.e}
_HOLDS = {**HOLDS, "test": "yes or no", "gap": "no value"}
_OPERATORS: dict[str, Callable[[Term, Term], Term]] = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
}
_OF_ONE_NUMBER: dict[str, Callable[[Term], Term]] = {
    "abs": arithmetic.size_of,
    "sqrt": arithmetic.sqrt,
    "exp": arithmetic.exp,
    "ln": arithmetic.ln,
    "log10": lambda x: arithmetic.log(x, number(10)),
    "log2": lambda x: arithmetic.log(x, number(2)),
    "log1p": lambda x: arithmetic.ln(arithmetic.add(x, number(1))),
    "floor": arithmetic.floor,
    "ceiling": arithmetic.ceiling,
    "trunc": arithmetic.truncate,
    "sign": arithmetic.sign,
    "number": lambda x: x,
    **{f: partial(arithmetic.circular, f) for f in ("sin", "cos", "tan", "asin", "acos", "atan")},
}


class NotNumbersError(InputError):
    """A text `column` is used as numbers, which a caller may be able to read it as."""

    column = ""


def refusal(message: str) -> InputError:
    """Whoever reads the formula knows its field."""
    return InputError("", message)


def text_term(text: str) -> Term:
    return Term(bound(text), "text", order=(text,))


class Compiler:
    """Reads one formula. `costs` has the length of the SQL behind each column that was made."""

    def __init__(
        self, source: Source, root: Expression, costs: Mapping[str, int] | None = None
    ) -> None:
        self.source, self.dialect = source, source.connection.dialect.name
        self.notices: list[str] = []
        self._costs = costs or {}
        self._named = list(dict.fromkeys(filter(None, map(self.column, tree.walk(root)))))
        self._scales: list[Mapping[str, float]] = []
        self._numbers: dict[Column, Term] = {}
        self.functions: dict[str, tuple[int, float, Callable[..., Term]]] = {
            **{name: (1, 1, partial(self._of_one_number, name)) for name in _OF_ONE_NUMBER},
            **{name: (1, 1, partial(self._date_part, name)) for name in dates.PARTS},
            **{name: (1, math.inf, partial(self._summary, name)) for name in SUMMARIES},
            "code": (1, 1, self._code),
            "int": (1, 1, self._int),
            "log": (1, 2, self._log),
            "round": (1, 2, self._round),
            "power": (2, 2, self._power),
            "mod": (2, 2, lambda *pair: arithmetic.remainder(*map(self.number, pair))),
            "length": (1, 1, self._length),
            "left": (2, 2, self._left),
            "concat": (1, math.inf, self.concat),
            "paste": (1, math.inf, self._paste),
        }

    def column(self, node: Expression) -> Column | None:
        return self.source.find(node.text) if type(node) is Name else None

    def cost(self, column: Column) -> int:
        return self._costs.get(column.name, 1)

    def term(self, node: Expression) -> Term:
        match node:
            case Number(value):
                return number(value)
            case Text(text):
                return text_term(text)
            case Name(text):
                return self.name(text)
            case Call():
                return self._call(node)
        return self.operation(node)

    def name(self, text: str) -> Term:
        if not self.source.find(text) and text.lower() in (*_GAPS, *_CONSTANTS):
            return GAP if text.lower() in _GAPS else number(_CONSTANTS[text.lower()])
        column = self.source.column(text, "")
        if column.kind != "number":
            cell = self.source.sql(column)
            return Term(cell, column.kind, cost=self.cost(column), order=column.order)
        if not self._numbers:
            self._measure([each for each in self._named if each.kind == "number"])
        return self._numbers[column]

    def _measure(self, columns: Sequence[Column]) -> None:
        """In one pass over all the rows, whatever the filter."""
        cells = list(map(self.source.cell, columns))
        found = self._aggregates(*(each for cell in cells for each in arithmetic.survey(cell)))
        for n, (column, cell) in enumerate(zip(columns, cells, strict=True)):
            term = arithmetic.measured(cell, *found[3 * n : 3 * n + 3])
            self._numbers[column] = replace(term, cost=self.cost(column))
            if column.unit == "%":
                self.notices.append(f"In {quoted(column.name)}, 12% counts as 12, not as 0.12.")
            if term.high > 15.95 and not isinstance(cell.type, sa.Double):
                self.notices.append(f"Arithmetic keeps only 15 digits of {quoted(column.name)}.")

    def _aggregates(self, *wanted: sql.Expression) -> tuple[Any, ...]:
        return self.source.fetch(sa.select(*wanted).select_from(self.source.selectable))[0]

    def number(self, node: Expression) -> Term:
        return self.as_number(self.term(node), node)

    def as_number(self, term: Term, node: Expression) -> Term:
        """Yes is 1 and no is 0."""
        if term.kind == "gap":
            return Term(as_float(sa.null()), places=0)
        if test := as_test(term):
            sql = sa.case((test.sql, integer_literal(1)), (~test.sql, integer_literal(0)))
            return built(as_float(sql), test, test, places=0)
        return self._code(node) if self.is_coded(node) else self.checked(term, "number", node)

    def is_coded(self, node: Expression) -> bool:
        return bool((column := self.column(node)) and column.codes)

    def _code(self, node: Expression) -> Term:
        """The number behind each label, or else its place among ordered categories."""
        if (term := self.term(node)).kind == "number":
            return term
        column = self.column(node) or Column("", "text", term.order, ordered=term.ordered)
        if not (places := column.codes or scales.ranks(column)):
            cause = "code(…) needs categories that have codes or an order"
            raise refusal(f'{cause}. Score these with recode(x, "a" = 1, "b" = 2).')
        # One notice serves a whole battery of questions.
        if places not in self._scales:
            self._scales.append(places)
            self.notices.append(scales.scale_notice(column.name or "The category", places))
        values = list(map(number, places.values()))
        return arithmetic.one_of(scales.ranked(term.sql, places), values, *[term] * len(values))

    def checked(self, term: Term, kind: str, node: Expression) -> Term:
        if term.kind == kind:
            return term
        if isinstance(node, Text) and self.source.find(node.text):
            raise refusal(
                f"{quoted(node.text)} in quotes is text. For a column, write `{node.text}`."
            )
        subject = quoted(node.text) if isinstance(node, Name) else "Part of this"
        column = self.column(node) if kind == "number" else None
        cause = f"{subject} holds {_HOLDS[term.kind]}, not {_HOLDS[kind]}."
        if column and scales.ranks(column):
            cause += f" For its place in the order, write code({spell_column(column.name)})."
        error = NotNumbersError("", cause)
        error.column = column.name if column else ""
        raise error

    def text(self, node: Expression) -> Term:
        return self.as_text(self.term(node), node)

    def as_text(self, term: Term, node: Expression) -> Term:
        """Databases write fractions and dates in different ways, so those are refused."""
        if term.kind == "test":
            sql = sa.case((term.sql, bound(YES)), (~term.sql, bound(NO)))
            return built(sql, term, term, kind="text", order=(NO, YES))
        if term.kind == "number" and term.is_whole:
            return built(sa.cast(arithmetic.stored(term), sa.String), term, kind="text")
        return self.checked(term, "text", node)

    def seconds(self, term: Term, node: Expression) -> Term:
        if not isinstance(node, Text):
            return dates.seconds(self.checked(term, "date", node), self.dialect)
        with suppress(ValueError, TypeError):
            return dates.seconds_at(datetime.fromisoformat(node.text))
        raise refusal(f"{quoted(node.text)} is not a date. Write one such as 2024-01-31.")

    def operation(self, node: Operation) -> Term:
        first, last = node.operands[0], node.operands[-1]
        if node.operator == "neg":
            return arithmetic.negative(self.number(first))
        if node.operator == "^":
            return self._power(first, last)
        if node.operator not in _OPERATORS:
            raise refusal(f"{quoted(node.operator)} has no meaning here. Use + - * / ^.")
        a, b = self.term(first), self.term(last)
        if "date" in (a.kind, b.kind):
            if node.operator != "-" or "number" in (a.kind, b.kind):
                raise refusal("Subtract one date from another, or take a part such as year(…).")
            return dates.days_between(self.seconds(a, first), self.seconds(b, last))
        if node.operator == "+" and a.kind == b.kind == "text" and _has_text(node):
            return joined([a, b])
        return _OPERATORS[node.operator](self.as_number(a, first), self.as_number(b, last))

    def _call(self, node: Call) -> Term:
        name, given = SPELLINGS.get(node.function, node.function), node.operands
        if name == LIST and len(given) == 1:  # square brackets, as in [a + b] / 2
            return self.term(given[0])
        if name == LIST:
            raise refusal("A list of values can only follow “in”, or give the edges of cut(…).")
        if name not in self.functions:
            mend = did_you_mean(name, list(self.functions)) or "To multiply, write *."
            raise refusal(f"{quoted(node.function)} is not a function here. {mend}")
        pairs = list(zip(node.keywords, given, strict=True))
        options = {key: each for key, each in pairs if key}
        if unknown := [key for key in options if key not in OPTIONS.get(name, ())]:
            raise self._unknown_option(node, unknown[0], OPTIONS.get(name, ()))
        fewest, most, function = self.functions[name]
        if not fewest <= (values := 0 if all(node.keywords) else len(given)) <= most:
            wanted = counted(fewest, "value") + " or more" * (most == math.inf)
            wanted += f" or {most}" * (fewest < most < math.inf)
            raise refusal(f"{node.function}(…) takes {wanted}, and here has {values}.")
        if len(options) < sum(map(bool, node.keywords)):
            raise refusal(f"{node.function}(…) is given an option twice. Keep one.")
        return function(*(each for key, each in pairs if not key), **options)

    def _unknown_option(self, node: Call, key: str, known: Sequence[str]) -> InputError:
        cause = f"{node.function}(…) has no option {quoted(key)}."
        cause += f" It has {listed(list(known))}." if known else ""
        if self.source.find(key):
            return refusal(f"{cause} For a test of that column, write ==.")
        mend = did_you_mean(key, self.source.names)
        return refusal(f"{cause} There is no column of that name either. {mend}".strip())

    def _of_one_number(self, name: str, x: Expression) -> Term:
        return _OF_ONE_NUMBER[name](self.number(x))

    def _int(self, x: Expression) -> Term:
        if as_test(term := self.term(x)) is None:
            self.notices.append("int is read as floor, which rounds down. trunc rounds towards 0.")
        return arithmetic.floor(self.as_number(term, x))

    def _log(self, x: Expression, base: Expression | None = None) -> Term:
        if base:
            return arithmetic.log(self.number(x), self.number(base))
        self.notices += reading_notices(Call.of("log", x))
        return arithmetic.ln(self.number(x))

    def _round(self, x: Expression, digits: Expression | None = None) -> Term:
        return arithmetic.rounded(self.number(x), whole(digits, "round", -15, 15) if digits else 0)

    def _power(self, base: Expression, exponent: Expression) -> Term:
        return arithmetic.power(self.number(base), self.number(exponent), constant(exponent))

    def _date_part(self, name: str, day: Expression) -> Term:
        if name == "date" and isinstance(day, Text):
            raise refusal(f"Write the date by itself, as in day - {day.text}.")
        term = self.checked(self.term(day), "date", day)
        if name in ("hour", "minute") and not isinstance(term.sql.type, sa.DateTime):
            raise refusal(f"These are days, not times, so they have no {name}.")
        return dates.part(name, term, self.dialect)

    def _summary(
        self,
        name: str,
        *nodes: Expression,
        skipna: Expression | None = None,
        by: Expression | None = None,
    ) -> Term:
        """Of one value, down the rows; of several, along each row."""
        terms = list(map(self.number, items_of(*nodes)))
        if len(terms) == 1:
            return self._down(name, exact(terms[0]), items_of(by) if by else [])
        if by:
            cause = f"With by, {name}(…) takes one column"
            raise refusal(f"{cause}. For groups of two columns, write by = [a, b].")
        if not terms or name in ("sd", "median"):
            raise refusal(f"{name}(…) takes one column.")
        skips = skipna is not None and truth(skipna, "skipna")
        if skipna is None and self.source.present(self._named):
            text = f"{name}(…) has no value in a row that lacks one of its values"
            self.notices.append(f"{text}. To use the rest, add skipna = true.")
        return arithmetic.along_row(name, terms, skips, self.dialect)

    def _down(self, name: str, x: Term, by: Sequence[Expression]) -> Term:
        groups = list(map(self._group, by))
        keys = list(map(self.finished, groups))
        for cell in (x.sql, *keys):
            self.check_depth(cell)
        if not (found := summaries.figures(self.source, name, x, keys)):
            raise refusal(f"There are too few values for {name}(…).")
        values = counted(sum(n for _, n in found.values()), "value")
        if not by:
            self.notices.append(f"{name}(…) is {found[()][0]:.10g}, from all {values}.")
            return number(found[()][0])
        self.notices.append(
            f"{name}(…) is worked out within {counted(len(found), 'group')}, from {values}."
        )
        figures = [number(figure) for figure, _ in found.values()]
        tests = (map(operator.eq, keys, map(self.source.parameter, key)) for key in found)
        cases = [(sa.and_(*test), each.sql) for test, each in zip(tests, figures, strict=True)]
        term = arithmetic.one_of(sa.case(*cases), figures, *groups * len(found))
        fault = Fault("a group with too few values", sa.and_(*(k.is_not(None) for k in keys)))
        return replace(term, faults=(*term.faults, fault), order=())

    def _group(self, node: Expression) -> Term:
        """In by = "region", the quotes can only hold a name."""
        term = self.term(Name(node.text) if isinstance(node, Text) else node)
        return self.as_text(term, node) if term.kind in ("test", "gap") else term

    def with_column(self, term: Term) -> tuple[Source, Column]:
        """All the rows, and a column of them that holds this number."""
        self.check_depth(term.sql)
        column = Column("", "number")
        computed = {column: exact(term).sql}
        return replace(self.source, computed=computed, filters=(), weight=None, memo={}), column

    def _length(self, node: Expression) -> Term:
        text = self.text(node)
        return built(as_float(sa.func.char_length(text.sql)), text, high=10, places=0)

    def _left(self, node: Expression, length: Expression) -> Term:
        text, ends = self.text(node), map(integer_literal, (1, whole(length, "left", 1, 1000)))
        return built(sa.func.substr(text.sql, *ends, type_=sa.Text), text, kind="text")

    def concat(self, *nodes: Expression) -> Term:
        return joined(list(map(self.text, nodes)))

    def _paste(self, *nodes: Expression, sep: Expression | None = None) -> Term:
        return self.concat(*[each for node in nodes for each in (sep or Text(" "), node)][1:])

    def check_depth(self, cell: sql.Expression) -> None:
        if sql.is_too_deep(cell, self.source.connection.dialect):
            raise refusal("With the columns that it builds on, this nests too deeply for SQLite.")

    def finished(self, term: Term) -> sql.Expression:
        """As a column's cells."""
        if term.kind == "number":
            return arithmetic.stored(term)
        return self.source.as_text(term.sql) if term.kind == "text" else term.sql

    def gaps(self, term: Term) -> dict[str, int]:
        """How many rows have no value, by cause. Those with no cause of their own come under ""."""
        causes = list(dict.fromkeys([*(each.cause for each in term.faults), ""]))
        if sum(term.cost for _ in term.faults) > 20 * arithmetic.MAX_COST:
            raise refusal("This is too long to work out. Make part of it a column first.")
        cases = [(each.rows, integer_literal(causes.index(each.cause))) for each in term.faults]
        last = integer_literal(len(causes) - 1)
        key = sa.case(*cases, else_=last) if cases else last
        source = replace(self.source, filters=(), weight=None)
        found = source.fetch(queries.grouped(source, [key], [term.sql.is_(None)]))
        return {causes[place]: int(rows) for place, rows in sorted(found)}


def gap_notices(name: str, gaps: Mapping[str, int]) -> list[str]:
    """Only where the formula itself loses rows."""
    if not any(gaps):
        return []
    causes = [f"{cause or 'a missing value'} in {rows:,}" for cause, rows in gaps.items()]
    if len(gaps) == 1:
        causes = list(gaps)
    rows = counted(sum(gaps.values()), "row")
    return [f"{quoted(name)} has no value in {rows}, because of {listed(causes)}."]


def as_test(term: Term) -> Term | None:
    """A test as it is, or a column of yes and no as one."""
    if term.kind == "test":
        return term
    words = {label.lower() for label in term.order}
    if isinstance(term.sql, sa.BindParameter) or not words:
        return None
    if not (words <= {YES, NO} or words <= {"true", "false"}):
        return None
    held = [label for label in term.order if label.lower() in (YES, "true")] or [YES]
    return built(term.sql.in_(list(map(bound, held))), term, kind="test")


def truth(node: Expression, option: str) -> bool:
    word = node.text.lower() if isinstance(node, Name) else ""
    if word not in ("true", "false", "t", "f"):
        raise refusal(f"Write {option} = true or {option} = false.")
    return word[0] == "t"


def whole(node: Expression, function: str, least: int, most: int) -> int:
    value = constant(node)
    if value is None or value.denominator != 1 or not least <= value <= most:
        raise refusal(f"{function}(…) needs a whole number from {least} to {most} here.")
    return int(value)


def _has_text(node: Expression) -> bool:
    return any(isinstance(each, Text) for each in tree.walk(node))


def joined(texts: Sequence[Term]) -> Term:
    cells: list[sql.Expression] = [sa.type_coerce(each.sql, sa.Text) for each in texts]
    return built(reduce(lambda a, b: a.concat(b), cells), *texts, kind="text")
