"""A filter keeps every row that meets it, even one that lacks a value which it names."""

from dataclasses import replace

import sqlalchemy as sa

from mathcore.grammar import questions
from mathcore.tables.categories import MISSING
from mathcore.tables.conditions import ConditionReader, Criterion
from mathcore.tables.source import Source
from mathcore.tables.sql import Clause


def read_filter(source: Source, event: questions.Condition) -> tuple[ConditionReader, Criterion]:
    if not _has_alternatives(event):
        reader = ConditionReader(source, "where", event)
        return reader, reader.read(event)
    lenient = _AlternativesReader(source, "where", event)
    criterion = lenient.read(event)
    lenient.met = criterion.clause
    return lenient, criterion


def _has_alternatives(condition: questions.Condition, negated: bool = False) -> bool:
    """Without any, a row that lacks a value cannot meet the condition."""
    if isinstance(condition, questions.Not):
        return _has_alternatives(condition.part, not negated)
    if not isinstance(condition, questions.AllOf | questions.AnyOf):
        return False
    is_choice = isinstance(condition, questions.AnyOf) != negated
    return is_choice or any(_has_alternatives(part, negated) for part in condition.parts)


class _AlternativesReader(ConditionReader):
    """As in SQL, a gap meets neither a test nor its opposite."""

    met: Clause
    _negated = False

    @property
    def complete(self) -> list[Clause]:
        present = super().complete
        return [sa.or_(sa.and_(*present), self.met)] if present else []

    def needs(self, left_out: float) -> list[str]:
        return []  # each test says what it needs

    def read(self, condition: questions.Condition, nested: bool = False) -> Criterion:
        turns = isinstance(condition, questions.Not)
        self._negated ^= turns
        found = super().read(condition, nested)
        self._negated ^= turns
        gappy = [c for c in self.required if c in found.columns and self.source.present([c])]
        if not (gappy and isinstance(condition, questions.Comparison | questions.Membership)):
            return found
        present = sa.and_(*self.source.present(gappy))
        if not self._negated:
            return replace(found, clause=sa.and_(present, found.clause))
        text = " or ".join([found.text, *(column.spell(MISSING) for column in gappy)])
        return replace(found, clause=sa.or_(~present, found.clause), parts=(f"({text})",))
