"""Typed conditions, matched to a table's columns and turned into SQL."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError, quoted
from mathcore.grammar import parse_number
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
    spell_column,
    spell_value,
)
from mathcore.tables.source import Cell, Clause, Column, Source, bound, suggestion
from mathcore.worked import Formula, Notice, Working

_OPERATORS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", " ": ""})
_MOST_SUGGESTIONS = 1000


@dataclass(frozen=True)
class Criterion:
    """One condition as SQL, as a formula, and as typed `parts` that must all hold."""

    clause: Clause
    formula: Formula
    parts: tuple[str, ...]

    @property
    def text(self) -> str:
        return ", ".join(self.parts)


class Reader:
    """Reads the conditions of one question, noting the columns and values that they name."""

    def __init__(self, source: Source, field: str, *conditions: Condition | None) -> None:
        self.source = source
        self.field = field
        # A question about missing values cannot leave out the rows that have them.
        self._kept = {self.column(each) for whole in conditions for each in _tested_missing(whole)}
        self._compared: dict[Column, None] = {}
        self._doubtful: dict[tuple[Column, str], None] = {}

    @property
    def required(self) -> list[Column]:
        """A row that lacks a value in one of these is left out."""
        return [column for column in self._compared if column not in self._kept]

    @property
    def complete(self) -> list[Clause]:
        """The tests that a row is not left out."""
        return self.source.present(self.required)

    def scope(self, left_out: int) -> tuple[str, ...]:
        """Typed tests that keep, for one part of the question, the rows that the whole keeps."""
        needed = [spell_column(column.name) for column in self.required if left_out]
        kept = [spell_column(column.name) for column in self._compared if column in self._kept]
        return (
            *(f"{name} is not missing" for name in needed),
            *(f"({name} is missing or {name} is not missing)" for name in kept),
        )

    def column(self, operand: Operand) -> Column:
        if operand.kind == "absolute":
            raise InputError(self.field, "Write a size as two tests, such as x < -2 or x > 2.")
        return self.source.column(operand.text, self.field)

    def read(self, condition: Condition, nested: bool = False) -> Criterion:
        match condition:
            case Comparison():
                return self._comparison(condition)
            case Membership():
                return self._membership(condition)
            case Missing(subject):
                column = self.column(subject)
                formula = Formula(r"$name \text{ is missing}", name=column.name)
                text = f"{spell_column(column.name)} is missing"
                return Criterion(self.source.sql(column).is_(None), formula, (text,))
            case Not(part):
                inner = self.read(part)
                formula = Formula(r"\text{not } ($inner)", inner=inner.formula)
                return Criterion(sa.not_(inner.clause), formula, (f"not ({inner.text})",))
        parts = [self.read(part, nested=True) for part in condition.parts]
        clauses, formulas = [part.clause for part in parts], [part.formula for part in parts]
        if isinstance(condition, AllOf):
            texts = tuple(text for part in parts for text in part.parts)
            clause, formula = sa.and_(*clauses), Formula.join(",", formulas)
        else:
            texts = (f"({' or '.join(part.text for part in parts)})",)
            clause, formula = sa.or_(*clauses), Formula.join(r"\text{ or }", formulas)
        return Criterion(clause, Formula("($all)", all=formula) if nested else formula, texts)

    def tally(self, tests: Mapping[str, Sequence[Clause]]) -> Working[tuple[dict[str, int], str]]:
        """In one pass, how many rows pass each list of tests; and the SQL.

        `all_rows` and `left_out` are counted too, and values that never occur are reported.
        """
        wanted = {"all_rows": [], **({"complete": self.complete} if self.complete else {})}
        wanted |= {name: [*self.complete, *clauses] for name, clauses in tests.items()}
        for number, (column, value) in enumerate(self._doubtful, 1):
            wanted[f"occurs_{number}"] = [self.source.sql(column) == bound(value)]
        statement = self.source.select(*(_count(each).label(name) for name, each in wanted.items()))
        counts = dict(zip(wanted, self.source.fetch(statement)[0], strict=True))
        counts["left_out"] = counts["all_rows"] - counts.get("complete", counts["all_rows"])
        unseen = [each for n, each in enumerate(self._doubtful, 1) if not counts[f"occurs_{n}"]]
        for column, value in unseen[:5]:
            mend = suggestion(value, self._categories(column))
            yield Notice(f"No row has the value {quoted(value)} in {quoted(column.name)}. {mend}")
        yield from left_out_notice(counts["left_out"], counts["all_rows"], self.required)
        return counts, self.source.written(statement)

    def _named(self, operand: Operand) -> Column | None:
        return None if operand.kind == "quoted" else self.source.find(operand.text)

    def _comparison(self, test: Comparison) -> Criterion:
        left, relation, right = test.left, test.relation, test.right
        backwards = not self._named(left) or (_is_figure(left) and not _is_figure(right))
        if backwards and left.kind != "column" and self._named(right):
            left, relation, right = right, MIRRORED[relation], left
        column = self.column(left)
        may_be_column = column.kind != "text" and not _is_figure(right) and self._named(right)
        if right.kind in ("column", "absolute") or may_be_column:
            other = self.column(right)
            if other.kind != column.kind or (column.kind == "text" and relation not in ("=", "!=")):
                names = f"{quoted(column.name)} and {quoted(other.name)}"
                raise InputError(self.field, f"{names} cannot be compared with {relation}.")
            clause = _OPERATORS[relation](self.source.sql(column), self.source.sql(other))
            clause, label = self._settled(clause, column, other), other.name
            text = f"`{other.name.replace('`', '``')}`"
        else:
            if column.kind == "text" and relation not in ("=", "!="):
                relation, right = "=", self._signed_category(column, relation, right)
            subject, value, label = self._value(column, right)
            clause = self._settled(_OPERATORS[relation](subject, bound(value)), column)
            text = spell_value(label)
        formula = relation_formula(column, relation, label)
        return Criterion(clause, formula, (f"{spell_column(column.name)}{relation}{text}",))

    def _membership(self, test: Membership) -> Criterion:
        column = self.column(test.subject)
        values = [self._value(column, operand) for operand in test.values]
        clause = sa.or_(*(subject == bound(value) for subject, value, _ in values))
        labels = [label for _, _, label in values]
        formula = Formula(r"$name \in \{$all\}", name=column.name, all=Formula.join(",", labels))
        text = f"{spell_column(column.name)} in ({', '.join(map(spell_value, labels))})"
        return Criterion(self._settled(clause, column), formula, (text,))

    def _settled(self, clause: Clause, *columns: Column) -> Clause:
        """The clause, false rather than NULL on any row that is counted."""
        self._compared |= dict.fromkeys(columns)
        return sa.and_(*self.source.present(c for c in columns if c in self._kept), clause)

    def _value(self, column: Column, operand: Operand) -> tuple[sa.ColumnElement[Any], Any, str]:
        """What to compare, the value to compare it with, and that value's text."""
        subject, text = self.source.sql(column), operand.text
        if column.kind == "number":
            return subject, self._number(column, text), text
        if column.kind == "date":
            moment = self._date(column, text)
            if not isinstance(subject.type, sa.DateTime):
                if isinstance(moment, datetime):
                    raise InputError(self.field, f"{quoted(column.name)} holds days, not times.")
            elif not isinstance(moment, datetime):
                subject = sa.func.date(subject)  # a date without a time means the whole day
            return subject, moment, text
        if text not in column.order:
            if operand.kind == "bare" and text.startswith(("<", ">")):
                text = _spelt_alike(text, column.order) or text
            if text not in column.order:
                self._doubtful[column, text] = None
        return subject, text, text

    def _number(self, column: Column, text: str) -> int | float | Decimal:
        try:
            number = parse_number(text, self.field)
        except InputError as error:
            message = f"{quoted(column.name)} holds numbers. {error.message}"
            raise InputError(self.field, message) from None
        stored = self.source.sql(column).type
        if isinstance(stored, sa.Float) or abs(number) >= 2**63:
            return float(number)
        if number.denominator == 1:
            return number.numerator
        exact = isinstance(stored, sa.Numeric)
        return Decimal(number.numerator) / number.denominator if exact else float(number)

    def _date(self, column: Column, text: str) -> date:
        with suppress(ValueError):
            return date.fromisoformat(text)
        with suppress(ValueError):
            if not (moment := datetime.fromisoformat(text)).tzinfo:
                return moment
        cause = f"{quoted(column.name)} holds dates, and {quoted(text)} is not one"
        raise InputError(self.field, f"{cause}. Write year-month-day, such as 2024-01-31.")

    def _signed_category(self, column: Column, relation: str, operand: Operand) -> Operand:
        """The category that `age<=30` spells, since text has no order to compare by."""
        text = relation + operand.text
        known = self._categories(column)
        if category := _spelt_alike(text, known):
            return Operand(category, "quoted")
        probe = self.source.select(bound(1)).where(self.source.sql(column) == bound(text))
        if self.source.fetch(probe.limit(1)):
            return Operand(text, "quoted")
        cause = f"{quoted(column.name)} holds text, and {quoted(text)} is not one of its values"
        mend = f"Test it with =, != or in (a, b). {suggestion(text, known)}"
        raise InputError(self.field, f"{cause}. {mend}")

    def _categories(self, column: Column) -> Sequence[str]:
        if column.order:
            return column.order
        cell = self.source.sql(column)
        statement = self.source.select(cell).where(cell.is_not(None)).distinct()
        return sorted(row[0] for row in self.source.fetch(statement.limit(_MOST_SUGGESTIONS)))


def relation_formula(column: Column, relation: str, cell: Cell) -> Formula:
    text = str(cell)
    # Without quotes, age = <=30 reads as a slip.
    value = f"“{text}”" if text[:1] in "<>=≤≥" else text
    return Formula(f"$name {RELATION_LATEX[relation]} $value", name=column.name, value=value)


def left_out_notice(left_out: int, rows: int, columns: Sequence[Column]) -> Iterator[Notice]:
    if left_out:
        names = " or ".join(quoted(column.name) for column in columns)
        verb = "is" if left_out == 1 else "are"
        yield Notice(
            f"{left_out:,} of {rows:,} rows {verb} left out for lack of a value in {names}."
        )


def _count(clauses: Sequence[Clause]) -> sa.ColumnElement[int]:
    if not clauses:
        return sa.func.count()
    return sa.func.count(sa.case((sa.and_(*clauses), sa.literal_column("1"))))


def _is_figure(operand: Operand) -> bool:
    return operand.kind == "bare" and operand.text.lstrip("+-.")[:1].isdigit()


def _spelt_alike(text: str, known: Sequence[str]) -> str | None:
    alike = (each for each in known if each.translate(_SIGNS) == text.translate(_SIGNS))
    return text if text in known else next(alike, None)


def _tested_missing(condition: Condition | None) -> Iterator[Operand]:
    if isinstance(condition, Missing):
        yield condition.subject
    elif isinstance(condition, Not):
        yield from _tested_missing(condition.part)
    elif isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            yield from _tested_missing(part)
