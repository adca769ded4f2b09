"""Decides which of a page's values a reader's text is meant for, and has `mathcore` judge it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mathcore.answer_check import Alternative, Claim, Convention, Slip, Verdict, judge
from mathcore.equivalence import comparison, typed
from mathcore.equivalence.comparison import Comparison, numeric
from mathcore.equivalence.typed import Part, Typed
from mathcore.errors import AmbiguityError, InputError
from mathcore.numerics.floats import as_float
from webapp.lessons.check_targets import MOST_LISTED, Target, numbers_among
from webapp.lessons.checkable import Interval, Known

_CONVERGED = Fraction(1, 10**5)  # how near an iteration must come to a bare 0 or 1
_OPEN = "Other answers are right too, so one entry cannot settle it. Type all the entries together."
_AXES = "xyzw"
_UNKNOWNS = ("x", "least_squares")


class Mark(NamedTuple):
    """`subject` is what the differences are from, if the reader did not choose it."""

    verdict: Verdict
    differences: Sequence[str] = ()
    note: str = ""
    subject: str = ""


@dataclass(frozen=True)
class Marker:
    """`chosen` is what the menu shows. Unless `is_asked`, the reader may mean another target."""

    targets: Sequence[Target]
    chosen: Target
    is_asked: bool
    known: Known
    alternatives: Callable[[Target], Iterable[Alternative]]

    @np.errstate(all="ignore")  # a typed 1e308 may overflow, and then matches nothing
    def mark(self, text: str) -> Mark:
        parts = typed.named_parts(text)
        if len(parts) == 1 and any(each.key == "coefficients" for each in self.targets):
            parts = typed.equation_parts(parts[0].text) or parts
        if len(parts) > 1:
            # Several lists may have the same names, as a chain's states are in each of its own.
            lists = (
                [] if self.is_asked else [x for x in self.targets if x.names or x.key in _UNKNOWNS]
            )
            others = (replace(self, chosen=each)._several(parts) for each in lists)
            mark = self._several(parts)
            return (
                mark
                if mark.verdict.correct
                else next((x for x in others if x.verdict.correct), mark)
            )
        name, text = parts[0]
        named = self._named(name)
        if named and not (self.is_asked and self.chosen.is_number):
            with suppress(InputError):
                mark = replace(self, chosen=named, is_asked=True)._one(text)
                if mark.verdict.correct or not self._one(text).verdict.correct:
                    return self._about(named, mark)
        return self._one(text)

    def _one(self, text: str) -> Mark:
        """1 -2 and 2,6 are one number or two. Either reading will do, if it is right."""
        try:
            single = self._number(Claim.read(text))
        except InputError as error:
            try:
                mark = self._list(typed.readings(text))
            except InputError:
                if re.search(r"[;\[±<>]| to |, ", text):
                    raise
                raise error from None
            if isinstance(error, AmbiguityError) and not mark.verdict.correct:
                raise
            return mark
        if not single.verdict.correct:
            with suppress(InputError):
                if (ways := typed.readings(text))[0].values.size > 1:
                    mark = self._list(ways)
                    return mark if mark.verdict.correct or not self.chosen.is_number else single
        return single

    def _number(self, claim: Claim) -> Mark:
        chosen = self.chosen
        if chosen.said.approximate and claim.value in (0, 1):
            claim = replace(claim, tolerance=claim.tolerance or _CONVERGED)
        meant = list(self._meant())
        if _fits(claim, chosen):
            named = (x.label for x in meant if x.key == chosen.key or x.value is chosen.value)
            return Mark(Verdict(True, entry=next(named, None)))
        if best := nearest_fit(claim, meant):
            return Mark(Verdict(True, entry=best.label))
        entries = [each for each in chosen.family() if each.is_number]
        real = [each for each in entries if not isinstance(each.value, complex)]
        if not real:
            return Mark(Verdict(False), note="The right value is complex. Type it as 1 + 2i.")
        real = real if chosen.is_number else sorted(real, key=lambda each: _gap(claim, each))
        verdict = self.judged(claim, real)
        is_open = chosen.rules.is_open and chosen.rules.is_open(self.known)
        return (
            Mark(Verdict(False), note=_OPEN) if is_open and not verdict.correct else Mark(verdict)
        )

    def judged(self, claim: Claim, entries: Sequence[Target]) -> Verdict:
        """Against the first entry, though another convention's value for any of them will do."""
        return judge(claim, entries[0].value, self._suspects(entries), self._others(entries[0]))

    def _meant(self) -> Iterator[Target]:
        """The entries that a single number may be for, where its place was not said or is free."""
        chosen = self.chosen
        for target in [chosen] if self.is_asked and not chosen.whole else self.targets:
            is_own = _is_in(chosen, target)
            is_free = target is chosen or target.rules.any_order or not self.is_asked
            if is_free and (is_own or target.rules.headline == chosen.key):
                yield from (each for each in target.family() if each.is_number and each.whole)

    def _suspects(self, entries: Sequence[Target]) -> Iterator[Alternative]:
        for each in entries[:MOST_LISTED]:
            yield from self.alternatives(each)
        if (whole := entries[0].whole) and whole.rules.variants:
            for text, values in whole.rules.variants(self.known):
                if values.shape == numeric(whole.value).shape:
                    yield from (Convention(text, values[each.place].real) for each in entries)

    def _others(self, own: Target) -> Iterator[Slip]:
        for other in numbers_among(self.targets).values():
            # Whole numbers, such as counts, match too often by chance.
            value = other.value
            if other.key != own.key and value is not None and not as_float(value).is_integer():
                yield Slip(f"That is the {other.label}, not the {own.label}.", value)

    def _list(self, ways: Sequence[Typed]) -> Mark:
        if ways[0].values.size == 1:
            return self._complex(ways[0])
        own = self.chosen.whole if self.chosen.is_number else self.chosen
        lists = [each for target in self.targets for each in _lists_in(target)]
        lists = [*(_lists_in(own) if own else ()), *lists]
        if not lists:
            raise InputError("mine", f"The {self.chosen.label} is one number. Type just that.")
        found = [(each, comparison.nearest(self._compare(x, each) for x in ways)) for each in lists]
        best, result = min(found, key=lambda pair: _rank(*pair))
        if own and self.is_asked:
            mine = min((x for x in found if _is_in(x[0], own)), key=lambda pair: _rank(*pair))
            if result.correct and not mine[1].correct:
                slip = Slip(f"That is the {best.label}, not the {own.label}.", None)
                return Mark(Verdict(False, (slip,)))
            best, result = mine
        mark = self._explained(ways[0], best, result)
        return mark if best is self.chosen else self._about(best, mark)

    def _complex(self, mine: Typed) -> Mark:
        for each in (self.chosen, *self._meant()):
            if each.is_number and comparison.compare(mine, numeric([each.value])).correct:
                return Mark(Verdict(True, entry=each.label))
        return Mark(Verdict(False))

    def _compare(self, mine: Typed, target: Target) -> Comparison:
        right, rules = numeric(target.value), target.rules
        if isinstance(rules, Interval) and right.ndim == 1:
            found = comparison.interval(mine, right)
        else:
            names = [f"{rules.label.capitalize() or 'Entry'} ({name})" for name in target.names]
            found = comparison.compare(mine, right, names)
        if found.correct:
            return found
        if rules.rule:
            found = rules.rule(mine, self.known) or found
        elif rules.any_order:
            found = comparison.any_order(mine, right)
        variants = rules.variants(self.known) if rules.variants and not found.correct else ()
        return comparison.nearest([found, *(comparison.under(each, mine) for each in variants)])

    def _explained(self, mine: Typed, target: Target, result: Comparison) -> Mark:
        if result.correct and result.is_convention:
            return Mark(Verdict(True, convention=Convention(result.note, None)))
        way = None if result.correct else self._shared_way(mine, target)
        if isinstance(way, Convention):
            return Mark(Verdict(True, convention=way))
        if isinstance(way, Slip):
            return Mark(Verdict(False, (way,)))
        is_close = not result.correct and comparison.is_close(mine, numeric(target.value))
        return Mark(
            Verdict(result.correct, close=is_close),
            [each.text for each in result.differences],
            result.note,
        )

    def _shared_way(self, mine: Typed, target: Target) -> Alternative | None:
        """One slip or convention that gives every entry as the reader has it."""
        right = numeric(target.value)
        if right.size > MOST_LISTED or not (shaped := mine.shaped(right.shape)):
            return None
        ways: dict[str, tuple[Alternative, np.ndarray]] = {}
        for entry in target.entries():
            for way in self.alternatives(entry) if entry.is_number else ():
                if way.value is not None:
                    _, values = ways.setdefault(way.text, (way, right.copy()))
                    values[entry.place] = numeric(way.value)
        fitting = (
            way for way, values in ways.values() if comparison.compare(shaped, values).correct
        )
        return min(fitting, key=lambda way: isinstance(way, Slip), default=None)

    def _several(self, parts: Sequence[Part]) -> Mark:
        """Such as x = 1, y = 2. Parts that make up a list are judged as one."""
        named = [(self._named(name), text) for name, text in parts]
        unknown = [part for part, (target, _) in zip(parts, named, strict=True) if not target]
        if len(unknown) == 1 and self.targets[0].is_number:  # the z of z = 36 at x = 2, y = 6
            named = [(target or self.targets[0], text) for target, text in named]
        elif unknown:
            return self._in_order(parts)
        left = {target.key: (target, text) for target, text in named if target}
        if len(left) < len(parts):
            return self._in_order(parts)
        marks, matrices = [], {}
        for whole in self.targets:
            keys = [each.key for each in whole.entries()]
            if keys and left.keys() >= set(keys):
                mine = typed.read_cells([[left.pop(key)[1] for key in keys]])
                marks.append((whole, self._explained(mine, whole, self._compare(mine, whole))))
        for target, text in left.values():
            marks.append((target, replace(self, chosen=target, is_asked=True)._one(text)))
            if not target.is_number:
                matrices[target.key] = typed.readings(text)[0]
        if len(marks) == 1:
            return self._about(*marks[0])
        if wrong := [line for target, mark in marks for line in _faults(target, mark)]:
            return Mark(Verdict(False), wrong)
        checks = (target.rules.mismatch for target, _ in marks)
        if texts := [text for check in checks if check and (text := check(matrices, self.known))]:
            return Mark(Verdict(False), texts[:1])
        plain = Mark(Verdict(True))
        return next((mark for _, mark in marks if mark.verdict.convention or mark.note), plain)

    def _in_order(self, parts: Sequence[Part]) -> Mark:
        """The reader's names are not the page's, so only their order can count."""
        parts = sorted(parts, key=lambda part: part.name != "intercept")
        return self._one(", ".join(part.text for part in parts))

    def _named(self, name: str) -> Target | None:
        """By its key or label, or as an entry: by its name, as x₂, or as y for the second."""
        if not name:
            return None
        for spelling in (str, _folded):
            for target in self.targets:
                if spelling(name) in map(spelling, (target.key, target.label)) and not (
                    name in _AXES and not target.is_number
                ):
                    return target
        lists = [
            each for each in (self.chosen.whole or self.chosen, *self.targets) if not each.is_number
        ]
        for entry in (entry for each in lists if each.names for entry in each.entries()):
            if _folded(entry.name) == _folded(name):
                return entry
        numbered = re.fullmatch(r"[xλσ]?([1-9][0-9]*)", _folded(name))
        if not lists or lists[0].names or not (numbered or lists[0].key in _UNKNOWNS):
            return None
        number = numbered[1] if numbered else str(_AXES.find(name) + 1)
        return next((entry for entry in lists[0].entries() if entry.name == number), None)

    def _about(self, target: Target, mark: Mark) -> Mark:
        if mark.verdict.correct:
            return mark._replace(
                verdict=replace(mark.verdict, entry=mark.verdict.entry or target.label)
            )
        return mark._replace(subject=mark.subject or target.label)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold()


def nearest_fit(claim: Claim, targets: Iterable[Target]) -> Target | None:
    fitting = (each for each in targets if _fits(claim, each))
    return min(fitting, key=lambda each: _gap(claim, each), default=None)


def _fits(claim: Claim, target: Target) -> bool:
    if not target.is_number or isinstance(target.value, complex):
        return False
    if (
        target.whole
        and claim.value in (0, 1)
        and not target.whole.names
        and _gap(claim, target) < 1e-3
    ):
        # An entry that is computed as 1e-17, beside others near 1, is 0.
        scale = np.nanmax(abs(numeric(target.whole.value)))
        noise = Fraction(comparison.NOISE * scale) if np.isfinite(scale) else Fraction(0)
        claim = replace(claim, tolerance=max(claim.tolerance, noise))
    return claim.fits(target.value)


def _gap(claim: Claim, target: Target) -> float:
    return abs(as_float(target.value) - as_float(claim.value or 0))


def _is_in(target: Target | None, whole: Target) -> bool:
    return target is not None and (target.key == whole.key or _is_in(target.whole, whole))


def _lists_in(target: Target) -> Iterator[Target]:
    if not target.is_number:
        yield target
        if isinstance(target.said, Interval):
            yield from (each for each in target.entries(100) if not each.is_number)


def _rank(target: Target, result: Comparison) -> tuple[bool, float]:
    """The nearest is the one with the smallest share of its entries wrong."""
    places = [each for each in result.differences if each.place]
    share = len(places) / numeric(target.value).size if places else float(not result.correct)
    return not result.is_comparable, share


def _faults(target: Target, mark: Mark) -> Sequence[str]:
    if mark.verdict.correct:
        return ()
    lines = mark.differences or [mark.verdict.slip or mark.note or "This differs from the page’s."]
    return [f"For the {target.label}: {line}" for line in lines]
