"""Judges a list or a matrix against one of a page's, by its rules, conventions and slips."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias, TypeGuard

import numpy as np

from mathcore.answer_check import Alternative, Convention, Rounding, Slip, Verdict
from mathcore.equivalence import comparison, intervals, typed
from mathcore.equivalence.comparison import Comparison, Variant, numeric
from mathcore.equivalence.typed import Typed
from mathcore.numerics.arrays import Array
from webapp.lessons.checkable import Interval, Known
from webapp.lessons.checking.targets import MOST_LISTED, Target

Alternatives: TypeAlias = Callable[[Target], Iterable[Alternative]]
_PERCENTAGES = Slip("Those are percentages. Add % signs, or divide by 100.", None)


class Mark(NamedTuple):
    """`subject` is what the differences are from, if the reader did not choose it."""

    verdict: Verdict
    differences: Sequence[str] = ()
    note: str = ""
    subject: str = ""
    candidates: Sequence[Target] = ()  # what the reader may have meant, if that is not sure


def unsure(note: str, candidates: Sequence[Target] = ()) -> Mark:
    return Mark(Verdict(False, undecided=True), note=note, candidates=candidates)


class Judged(NamedTuple):
    target: Target
    result: Comparison
    mark: Mark


@dataclass(frozen=True)
class ListJudge:
    known: Known
    alternatives: Alternatives

    def judge(self, mine: Typed, target: Target) -> Judged:
        right, rules = numeric(target.value), target.rules
        found = _compare(mine, target, right)
        if found.correct:
            # 12 may be 12.5 rounded, but is likelier to be another rule's 12.
            exact = replace(mine, loose=mine.slack)
            is_rounded = not _compare(exact, target, right).correct
            way = self._shared_way(exact, target) if is_rounded else None
            return Judged(target, found, _by(way) if is_method(way) else as_mark(found))
        if rules.rule:
            found = rules.rule(mine, self.known) or found
        elif rules.any_order:
            found = comparison.any_order(mine, right)
        variants = (
            _compare(mine, target, values)._replace(note=text, is_convention=True)
            for text, values in (() if found.correct else self.variants(target))
        )
        # A few entries may match by chance, so a convention is named only if most do.
        near = (x for x in variants if x.is_comparable and len(x.differences) <= right.size / 3)
        found = comparison.nearest([found, *near])
        way = self._shared_way(mine, target) if found.is_comparable and not found.correct else None
        if isinstance(way, Convention):
            return Judged(target, Comparison(is_convention=True), _by(way))
        if isinstance(way, Slip):
            return Judged(target, found, Mark(Verdict(False, (way,))))
        if not found.correct and isinstance(target.said, Interval) and abs(right).max() <= 1:
            shares = mine.arranged(lambda array: array / 100)
            if _compare(shares, target, right).correct or isinstance(
                self._shared_way(shares, target), Convention
            ):
                return Judged(target, found, Mark(Verdict(False, (_PERCENTAGES,))))
        is_close = not found.correct and comparison.is_close(mine, right)
        return Judged(target, found, as_mark(found, is_close))

    def _shared_way(
        self, mine: Typed, target: Target, entries: Sequence[Target] = ()
    ) -> Alternative | None:
        """One slip or convention that gives every entry as the reader has it."""
        right = numeric(target.value)
        if right.size > MOST_LISTED:
            return None
        ways: dict[tuple[str, int], tuple[Alternative, Array]] = {}
        for entry in entries or target.entries():
            seen: Counter[str] = Counter()  # a slip may lead to several values
            for way in self.alternatives(entry) if entry.is_number else ():
                seen[way.text] += 1
                if way.value is not None:
                    _, values = ways.setdefault((way.text, seen[way.text]), (way, right.copy()))
                    values[entry.place] = numeric(way.value)
        firsts: dict[type[Alternative], tuple[Alternative, Array]] = {}
        for way, values in ways.values():
            if _compare(mine, target, values).correct:
                firsts.setdefault(type(way), (way, values))

        def doubt(found: tuple[Alternative, Array]) -> tuple[bool, float]:
            gaps = np.sort(mine.values, None) - np.sort(found[1], None)
            return isinstance(found[0], Slip), abs(gaps[np.isfinite(gaps)]).sum()

        return min(firsts.values(), key=doubt)[0] if firsts else None

    def variants(self, target: Target) -> Iterable[Variant]:
        rules, known = target.rules, self.known
        if isinstance(rules, Interval) and rules.is_fitted and known["coefficients"] is not None:
            own, df = numeric(target.value), known["n"] - len(known["coefficients"])
            if own.ndim == 1 and df > 0:
                return intervals.from_tables(own, float(known["level"]), df)
        return rules.variants(known) if rules.variants else ()

    def one_way(self, named: Sequence[tuple[Target | None, str]]) -> Convention | None:
        """A convention that gives all these numbers. Each alone may fit others too."""
        entries = [replace(x, place=(at,)) for at, (x, _) in enumerate(named) if x and x.is_number]
        if len(entries) < len(named) or any(each.value is None for each in entries):
            return None
        together = Target("", "", [each.value for each in entries])
        way = self._shared_way(typed.read_cells([[text for _, text in named]]), together, entries)
        return way if isinstance(way, Convention) else None


def _compare(mine: Typed, target: Target, right: Array) -> Comparison:
    if isinstance(target.said, Interval) and right.ndim == 1:
        return comparison.interval(mine, right)
    label = target.rules.label.capitalize() or "Entry"
    return comparison.compare(mine, right, [f"{label} ({name})" for name in target.names])


def is_method(way: Alternative | None) -> TypeGuard[Convention]:
    return isinstance(way, Convention) and not isinstance(way, Rounding)


def _by(way: Convention) -> Mark:
    return Mark(Verdict(True, convention=way))


def as_mark(result: Comparison, is_close: bool = False) -> Mark:
    if result.correct and result.is_convention:
        return Mark(Verdict(True, convention=Convention(result.note, None)))
    verdict = Verdict(result.correct, close=is_close, undecided=result.is_undecided)
    return Mark(verdict, [each.text for each in result.differences], result.note)


def rank(judged: Judged) -> tuple[float, ...]:
    """A right answer, or one that can be explained, or the one with the fewest entries wrong."""
    target, result, mark = judged
    places = [each for each in result.differences if each.place]
    share = len(places) / numeric(target.value).size if places else float(not result.correct)
    is_explained = mark.verdict.slips or mark.verdict.close or mark.verdict.undecided
    return (
        not result.is_comparable,
        not result.correct,
        not (result.correct or is_explained),
        share,
        result.is_convention,
    )
