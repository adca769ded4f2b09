"""A formula taken apart, so that one part can be changed and the rest left as typed."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from mathcore import InputError
from mathcore.columns import ColumnHeading
from mathcore.regression.formula import Factor, columns_of, read_formula, spell_name

_SIDES = re.compile(r"((?:`[^`]*`|[^~=])*+)[~=]?(.*)", re.DOTALL)


class _Part(NamedTuple):
    """A factor as it is typed."""

    text: str
    columns: Set[str]


@dataclass(frozen=True)
class FormulaParts:
    response: str
    explained: Set[str]  # the response's columns
    terms: Sequence[tuple[_Part, ...]]  # without the intercept
    intercept: bool
    right: str  # as typed

    @classmethod
    def of(cls, text: str, headings: Sequence[ColumnHeading]) -> "FormulaParts":
        sides = _SIDES.match(text)
        assert sides, "It matches any text."
        left, right = sides[1].strip(), sides[2].strip()
        try:
            model = read_formula(text, headings)
        except InputError:
            # What cannot be read is kept whole, for its author to mend.
            return cls(left, set(), [(_Part(right, set()),)] if right else [], True, right)
        words = {each.name for each in headings if each.kind == "text"}
        terms = [tuple(_part(factor, words) for factor in term) for term in model.terms if term]
        return cls(*_part(model.response, words), terms, model.intercept, right)

    def use_of(self, column: str) -> str:
        """The terms that are made of this column alone."""
        return " + ".join(term[0].text for term in self.terms if _is_of(term, column))

    @property
    def crossing(self) -> str:
        """Whether every pair of columns interacts: yes, no or some."""
        if not (crossed := {_key(term) for term in self.terms if term[1:]}):
            return "no"
        return "yes" if crossed == set(map(_key, self._pairs())) else "some"

    def with_use(self, column: str, use: str) -> "FormulaParts":
        """The column's interactions follow its first term, or go with it."""
        new = [_Part(text, {column}) for text in re.split(r" \+ (?=I\()", use) if text]
        places = [at for at, term in enumerate(self.terms) if _is_of(term, column)]
        old = self.terms[places[0]][0] if places else None
        terms = [term for term in self.terms if not _is_of(term, column)]
        if new:
            terms = [tuple(new[0] if part == old else part for part in term) for term in terms]
        else:
            terms = [term for term in terms if all(part.columns != {column} for part in term)]
        at = places[0] if places else len(terms)
        return replace(self, terms=[*terms[:at], *((part,) for part in new), *terms[at:]])

    def with_response(self, response: str, columns: Set[str]) -> "FormulaParts":
        """A column cannot explain itself, so one that becomes the response leaves the right."""
        taken = columns - self.explained
        terms = [term for term in self.terms if not any(part.columns & taken for part in term)]
        return replace(self, response=response, explained=columns, terms=terms)

    def with_pairs(self, crossed: bool) -> "FormulaParts":
        if not crossed:
            return replace(self, terms=[term for term in self.terms if not term[1:]])
        held = set(map(_key, self.terms))
        return replace(
            self, terms=[*self.terms, *(p for p in self._pairs() if _key(p) not in held)]
        )

    def spelt_from(self, old: "FormulaParts") -> str:
        """The formula. Its right side stays as typed if `old` has only been added to."""
        count = len(old.terms)
        texts = [":".join(part.text for part in term) for term in self.terms]
        # A dot means other columns beside another response.
        is_moved = "." in old.right and self.explained != old.explained
        is_kept = (self.intercept, self.terms[:count]) == (old.intercept, old.terms)
        if count and is_kept and not is_moved:
            texts[:count] = [old.right]
        elif not self.intercept:
            texts.insert(0, "0")
        return f"{self.response} ~ {' + '.join(texts) or 1}"

    def _pairs(self) -> list[tuple[_Part, ...]]:
        firsts: dict[frozenset[str], _Part] = {}
        for first, *others in self.terms:
            if first.columns and not others:
                firsts.setdefault(frozenset(first.columns), first)
        return list(combinations(firsts.values(), 2))


def _part(factor: Factor, words: Set[str]) -> _Part:
    columns = columns_of([factor])
    text = spell_name(factor.name) if columns == [factor.name] else factor.name
    if factor.reference:
        text = f"C({text}, ref={spell_name(factor.reference)})"
    elif factor.categorical and factor.name not in words:
        text = f"C({text})"
    return _Part(text, set(columns))


def _is_of(term: Sequence[_Part], column: str) -> bool:
    return len(term) == 1 and term[0].columns == {column}


def _key(term: Sequence[_Part]) -> frozenset[str]:
    return frozenset(part.text for part in term)
