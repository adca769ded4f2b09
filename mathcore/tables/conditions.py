"""Typed conditions, matched to a table's columns and turned into SQL."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError, quoted, suggestion
from mathcore.grammar import questions, sets
from mathcore.grammar.questions import RELATION_LATEX, Operand, spell_column, spell_value
from mathcore.tables import parsing, scales
from mathcore.tables.categories import MISSING, Bin, Category, category_text
from mathcore.tables.queries import count_tests
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import OPERATORS, Clause, Expression, bound
from mathcore.worked import Calculation, Formula, Notice

_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", " ": ""})
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+|/[0-9]+)?")
_MOST_SUGGESTIONS = 1000
_MOST_DOUBTS = 20
_WORDS_FOR_A_GAP = {"", "?", "missing", "n/a", "na", "nan", "none", "null"}


@dataclass(frozen=True)
class Criterion:
    """One condition as SQL, as a formula, and as typed `parts` that must all hold."""

    clause: Clause
    formula: Formula
    parts: tuple[str, ...]
    columns: frozenset[Column]
    equality: tuple[Any, ...] = ()  # the column and the value, if it only says they are equal

    @property
    def text(self) -> str:
        return ", ".join(self.parts)


class ConditionReader:
    """Reads the conditions of one question, noting the columns and values that they name."""

    def __init__(self, source: Source, field: str, *conditions: questions.Condition | None) -> None:
        self.source = source
        self.field = field
        self._notices: list[str] = []
        # A question about missing values cannot leave out the rows that have them.
        gaps = (
            test.subject
            for test in questions.tests_in(*conditions)
            if isinstance(test, questions.Missing)
        )
        self._kept = {*map(self.column, gaps), *(source.columns if source.keep_missing else ())}
        self._compared: dict[Column, None] = {}
        self._doubtful: dict[tuple[Column, str], Operand] = {}

    @property
    def required(self) -> list[Column]:
        """A row that lacks a value in one of these is left out."""
        return [column for column in self._compared if column not in self._kept]

    @property
    def complete(self) -> list[Clause]:
        """The tests that a row is not left out."""
        return self.source.present(self.required)

    def needs(self, left_out: float) -> list[str]:
        """`complete` as typed tests, if it leaves any row out."""
        return [f"{spell_column(c.name)} is not missing" for c in self.required if left_out]

    def scope(self, left_out: float) -> tuple[str, ...]:
        """Typed tests that keep, for one part of the question, the rows that the whole keeps."""
        kept = [] if self.source.keep_missing else [c for c in self._compared if c in self._kept]
        return (*self.needs(left_out), *map(keep_missing_test, kept))

    def column(self, operand: Operand) -> Column:
        column = self.source.column(operand.text, self.field)
        self._notices += column.notes
        return column

    def read(self, condition: questions.Condition, nested: bool = False) -> Criterion:
        match condition:
            case questions.Comparison():
                return self._comparison(condition)
            case questions.Membership():
                return self._membership(condition)
            case questions.Missing(subject):
                return in_category(self.source, self.column(subject), MISSING)
            case questions.Not(part):
                inner = self.read(part)
                formula = Formula(r"\text{not } ($inner)", inner=inner.formula)
                text = f"not ({inner.text})"
                return Criterion(sa.not_(inner.clause), formula, (text,), inner.columns)
        parts = [self.read(part, nested=True) for part in condition.parts]
        clauses, formulas = [part.clause for part in parts], [part.formula for part in parts]
        if isinstance(condition, questions.AllOf):
            texts = tuple(text for part in parts for text in part.parts)
            clause, formula = sa.and_(*clauses), Formula.join(",", formulas)
        else:
            texts = (f"({' or '.join(part.text for part in parts)})",)
            clause, formula = sa.or_(*clauses), Formula.join(r"\text{ or }", formulas)
        formula = Formula("($all)", all=formula) if nested else formula
        return Criterion(clause, formula, texts, frozenset(c for p in parts for c in p.columns))

    def tally(
        self, tests: Mapping[str, Sequence[Clause]]
    ) -> Calculation[tuple[dict[str, float], str]]:
        """In one pass, how many rows pass each list of tests; and the SQL.

        `all_rows` and `left_out` are counted too, and values that never occur are reported.
        """
        complete = self.complete
        wanted = {"all_rows": [], **({"complete": complete} if complete else {})}
        wanted |= {name: [*complete, *clauses] for name, clauses in tests.items()}
        counts, statements = count_tests(self.source, wanted | self._probes())
        counts["left_out"] = counts["all_rows"] - counts.get("complete", counts["all_rows"])
        yield from self.doubts(counts)
        yield from left_out_notice(counts["left_out"], counts["all_rows"], self.required)
        return counts, "\n\n".join(map(self.source.sql_text, statements))

    def _probes(self) -> dict[str, list[Clause]]:
        doubts = enumerate(list(self._doubtful)[:_MOST_DOUBTS], 1)
        return {f"occurs_{n}": [self.source.compare(c, "=", value)] for n, (c, value) in doubts}

    def doubts(self, counts: Mapping[str, float] | None = None) -> Iterator[Notice]:
        """Notices of how values were read, and of those that never occur."""
        yield from map(Notice, filter(None, dict.fromkeys(self._notices)))
        probes = self._probes()
        counts = counts or count_tests(self.source, probes)[0]
        unseen = [each for n, each in zip(probes, self._doubtful, strict=False) if not counts[n]]
        row = "row that meets the filter" if self.source.filters else "row"
        for column, value in unseen[:5]:
            if not column.order and (alike := parsing.case_variants(self.source, column, value)):
                raise parsing.case_question(
                    column, self._doubtful[column, value], alike, self.field
                )
            mend = suggestion(value, self._categories(column))
            if value.casefold() in _WORDS_FOR_A_GAP and self.source.present([column]):
                mend = f"For the rows that lack a value, write {column.spell(MISSING)}."
            yield Notice(f"No {row} has the value {quoted(value)} in {quoted(column.name)}. {mend}")

    def _comparison(self, test: questions.Comparison) -> Criterion:
        left, relation, right, notice = parsing.column_first(self.source, test, self.field)
        self._notices.append(notice)
        column = self.column(left)
        columns: tuple[Column, ...]
        equality: tuple[Any, ...] = ()
        if right.kind == "column":
            other = self.column(right)
            clause = OPERATORS[relation](*self._pair(column, relation, other))
            columns, label = (column, other), other.name
            text = f"`{other.name.replace('`', '``')}`"
        elif by_order := self._by_order(column, relation, right):
            (clause, label), columns = by_order, (column,)
            text = '"{}"'.format(label.replace('"', '""'))
        else:
            if column.kind == "text" and relation not in ("=", "!="):
                relation, right = "=", self._signed_category(column, relation, right)
            value, label = self.value(column, right)
            clause, columns = self.source.compare(column, relation, value), (column,)
            is_also_a_name = column.kind != "text" and self.source.find(label)
            text = f'"{label}"' if is_also_a_name else spell_value(label)
            equality = (column, value) if relation == "=" else ()
        settled = self._settled(clause, *columns)
        formula, name = relation_formula(column, relation, label), spell_column(column.name)
        if shown := right.kind == "column" and columns[-1].formula:
            formula.values["value"] = shown
        typed = f"{name}{relation}{text}"
        # As a value of its own, a gap differs from every other value.
        if relation == "!=" and self.source.keep_missing:
            settled, typed = ~self._settled(~clause, *columns), f"not ({name}={text})"
        return Criterion(settled, formula, (typed,), frozenset(columns), equality)

    def _pair(self, column: Column, relation: str, other: Column) -> list[Expression]:
        """The cells of two columns, as they can be compared."""
        cells = [self.source.sql(column, other), self.source.sql(other, column)]
        if other.kind == column.kind and (column.kind != "text" or relation in ("=", "!=")):
            return cells
        if not (places := scales.ranks(scales.merged("", [column, other]))):
            names = f"{quoted(column.name)} and {quoted(other.name)}"
            raise InputError(self.field, f"{names} cannot be compared with {relation}.")
        self._notices.append(scales.scale_notice(column.name, places))
        return [scales.ranked(cell, places) for cell in cells]

    def _by_order(
        self, column: Column, relation: str, operand: Operand
    ) -> tuple[Clause, str] | None:
        """`q1 >= Agree` and its value's text, if the categories have an order."""
        if relation in ("=", "!=") or _spelt_alike(relation + operand.text, column.labels):
            return None
        if not (places := scales.ranks(column)):
            return None
        alike = (each for each in places if each.casefold() == operand.text.casefold())
        label = operand.text if operand.text in places else next(alike, operand.text)
        if label in places:
            edge = places[label]
        elif column.codes and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", label):
            places, edge = column.codes, float(label)
        else:
            return None
        self._notices.append(scales.scale_notice(column.name, places))
        met = [bound(each) for each, place in places.items() if OPERATORS[relation](place, edge)]
        cell = self.source.cell(column)
        return (cell.in_(met) if met else cell != cell), label

    def _membership(self, test: questions.Membership) -> Criterion:
        column = self.column(test.subject)
        if column.kind == "number":
            test = sets.of_numbers(test, self.field)
        if column.kind != "text" and len(test.values) == 2 and set(test.brackets) & set("[]"):
            if test.brackets == "[]":
                raise sets.set_or_interval(test, self.field)
            return self.read(test.as_interval(), nested=True)
        values = [self.value(column, operand) for operand in test.values]
        clause = sa.or_(*(self.source.compare(column, "=", value) for value, _ in values))
        labels = [label for _, label in values]
        formula = Formula(r"$name \in \{$all\}", name=_shown(column), all=Formula.join(",", labels))
        text = f"{spell_column(column.name)} in ({', '.join(map(spell_value, labels))})"
        return Criterion(self._settled(clause, column), formula, (text,), frozenset([column]))

    def _settled(self, clause: Clause, *columns: Column) -> Clause:
        """The clause, false rather than NULL on any row that is counted."""
        self._compared |= dict.fromkeys(columns)
        return sa.and_(*self.source.present(c for c in columns if c in self._kept), clause)

    def value(self, column: Column, operand: Operand) -> tuple[Any, str]:
        """The value to compare a column with, and that value's text."""
        text = operand.text
        if column.kind == "number":
            number, notice = parsing.read_number(self.source, column, operand, self.field)
            self._notices.append(notice)
            stored = parsing.as_stored(self.source, column, number)
            return stored, text if _PLAIN_NUMBER.fullmatch(text) else category_text(stored)
        if column.kind == "date":
            return parsing.read_date(self.source, column, text, self.field), text
        if text not in column.order and operand.kind == "bare" and text.startswith(("<", ">")):
            text = _spelt_alike(text, column.order) or text
        coded = (label for label, code in column.codes.items() if category_text(code) == text)
        if text not in column.order and (label := next(coded, None)):
            self._notices.append(scales.scale_notice(column.name, column.codes))
            text = label
        if text not in column.order:
            text = self._in_its_own_case(column, replace(operand, text=text))
        return text, text

    def _in_its_own_case(self, column: Column, operand: Operand) -> str:
        """Where a column's values are not listed, counting shows whether this one occurs."""
        alike = parsing.case_variants(self.source, column, operand.text) if column.order else []
        if alike[1:]:
            raise parsing.case_question(column, operand, alike, self.field)
        if not alike:
            self._doubtful[column, operand.text] = operand
            return operand.text
        names = quoted(operand.text), quoted(alike[0]), quoted(column.name)
        self._notices.append("{} is read as {}, the spelling in {}.".format(*names))
        return alike[0]

    def _signed_category(self, column: Column, relation: str, operand: Operand) -> Operand:
        """The category that `age<=30` spells, since text has no order to compare by."""
        text = relation + operand.text
        known = self._categories(column)
        if category := _spelt_alike(text, known):
            return Operand(category, "quoted")
        probe = self.source.select(bound(1)).where(self.source.sql(column) == bound(text))
        if self.source.fetch(probe.limit(1)):
            return Operand(text, "quoted")
        name, mend = quoted(column.name), suggestion(operand.text, known)
        cause = f"{name} holds text, and {quoted(operand.text)} is not one of its values"
        if any(each.startswith(tuple("<>≤≥")) for each in known):
            cause = f"{name} holds text, and {quoted(text)} is not one of its values"
            mend = f"Test it with =, != or in (a, b). {suggestion(text, known)}"
        elif not scales.ranks(column):
            cause = f"{name} holds text in no known order, so {relation} cannot test it"
            mend = "Test it with =, != or in (a, b), or give its categories an order."
        raise InputError(self.field, f"{cause}. {mend}")

    def _categories(self, column: Column) -> Sequence[str]:
        if column.order:
            return column.order
        cell = self.source.sql(column)
        statement = self.source.select(cell).where(cell.is_not(None)).distinct()
        return sorted(row[0] for row in self.source.fetch(statement.limit(_MOST_SUGGESTIONS)))


def keep_missing_test(column: Column) -> str:
    """A typed test that always holds, and stops rows being left out for a gap in this column."""
    name = spell_column(column.name)
    return f"({name} is missing or {name} is not missing)"


def in_category(source: Source, column: Column, category: Category) -> Criterion:
    """The condition that a row falls in a category."""
    clause: Clause
    if category is MISSING:
        clause = source.cell(column).is_(None)
    elif isinstance(category, Bin):
        tests = [source.compare(column, *end) for end in category.ends]
        clause = sa.and_(*tests) if tests else source.cell(column).is_not(None)
    else:
        clause = source.compare(column, "=", category)
    formula = relation_formula(column, "=", category)
    return Criterion(clause, formula, (column.spell(category),), frozenset([column]))


def relation_formula(column: Column, relation: str, cell: Category) -> Formula:
    if cell is MISSING:
        return Formula(r"$name \text{ is missing}", name=_shown(column))
    if isinstance(cell, Bin) and cell.ends:
        (sign, edge), *upper = cell.ends
        latex = r"$edge < $name \le $upper" if upper else f"$name {RELATION_LATEX[sign]} $edge"
        edges = {"edge": category_text(edge), "upper": category_text(cell.high)}
        return Formula(latex, name=_shown(column), **edges)
    text = category_text(cell)
    # Without quotes, age = <=30 reads as a slip.
    value = f"“{text}”" if text[:1] in "<>=≤≥" else text
    return Formula(f"$name {RELATION_LATEX[relation]} $value", name=_shown(column), value=value)


def _shown(column: Column) -> Formula | str:
    return column.formula or column.name


def left_out_notice(left_out: float, rows: float, columns: Sequence[Column]) -> Iterator[Notice]:
    if left_out:
        names = " or ".join(quoted(column.name) for column in columns)
        lost = f"{left_out:,} of {rows:,} rows {'is' if left_out == 1 else 'are'} left out"
        yield Notice(f"{lost} for lack of a value in {names}.")


def _spelt_alike(text: str, known: Sequence[str]) -> str | None:
    alike = (each for each in known if each.translate(_SIGNS) == text.translate(_SIGNS))
    return text if text in known else next(alike, None)
