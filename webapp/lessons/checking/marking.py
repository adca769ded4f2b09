"""Decides which of a page's values a reader's text is meant for, and has `mathcore` judge it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice, product

import numpy as np

from mathcore.answer_check import Alternative, Claim, Convention, Slip, Verdict, judge
from mathcore.equivalence import comparison, intervals, typed
from mathcore.equivalence.comparison import numeric
from mathcore.equivalence.general import General, read_general
from mathcore.equivalence.typed import Part, Typed
from mathcore.errors import AmbiguityError, InputError
from mathcore.numerics.floats import as_float
from webapp.lessons.checkable import Interval, Known
from webapp.lessons.checking.candidates import which_value
from webapp.lessons.checking.labels import Labels, distinct
from webapp.lessons.checking.lists import (
    Alternatives,
    ListJudge,
    Mark,
    as_mark,
    is_method,
    rank,
    unsure,
)
from webapp.lessons.checking.names import are_in_sequence, meanings_of
from webapp.lessons.checking.notation import folded
from webapp.lessons.checking.targets import MOST_LISTED, Target, numbers_among

_CONVERGED = Fraction(1, 10**5)  # how near an iteration must come to a bare 0 or 1
_MOST_READINGS = 8  # of several names that may each mean more than one value
_POINT = re.compile(r"\([^,]+,[^,]+\)")  # (4,3) is no way to write 4.3
_OPEN = "Other answers are right too, so an entry alone cannot tell. Type all the entries together."


@dataclass(frozen=True)
class Marker:
    """`chosen` is what the menu shows. Unless `is_asked`, the reader may mean another target."""

    targets: Sequence[Target]
    chosen: Target
    is_asked: bool
    known: Known
    alternatives: Alternatives
    labels: Labels | None = None

    @property
    def _lists(self) -> ListJudge:
        return ListJudge(self.known, self.alternatives)

    @np.errstate(all="ignore")  # a typed 1e308 may overflow, and then matches nothing
    def mark(self, text: str) -> Mark:
        """Against the figures of one group, or of all the data."""
        groups: dict[str, list[Target]] = {self.chosen.said.group: []}
        for each in self.targets:
            groups.setdefault(each.said.group, []).append(each)
        start, _, rest = text.partition(":")
        is_said = bool(rest) and start.strip() in groups.keys() - {""}
        names = [start.strip()] if is_said else list(groups)[: 1 if self.is_asked else None]
        scopes = (self._within(groups[name]) for name in names)
        return first_right(partial(each._in_group, rest if is_said else text) for each in scopes)

    def _within(self, targets: Sequence[Target]) -> "Marker":
        if not targets or targets[0].said.group == self.chosen.said.group:
            return replace(self, targets=targets or self.targets)
        alike = (each for each in targets if each.said.label == self.chosen.said.label)
        return replace(self, targets=targets, chosen=next(alike, targets[0]))

    def _in_group(self, text: str) -> Mark:
        mark = self._whole_text(text) or self._by_names(text)
        if (group := self.chosen.said.group) and mark.verdict.correct and not mark.verdict.entry:
            return mark._replace(verdict=replace(mark.verdict, entry=f"figures of {group}"))
        return mark

    def _whole_text(self, text: str) -> Mark | None:
        """Sets, polynomials and general solutions, where names and brackets mean something else."""
        lists = [each for each in self.targets if not each.is_number]
        for each in lists:
            if each.rules.own_form and (found := each.rules.own_form(text, self.known)):
                return self._about(each, as_mark(found))
        takers = [each for each in lists if each.rules.general]
        if takers and (mine := read_general(text)):
            own = [each for each in takers if self.is_asked and _is_in(self.chosen, each)]
            return first_right(partial(self._general, mine, each) for each in own or takers)
        return None

    def _general(self, mine: General, target: Target) -> Mark:
        assert target.rules.general
        return self._about(target, as_mark(target.rules.general(mine, self.known)))

    def _by_names(self, text: str) -> Mark:
        """A name that the page knows says what the value is for, whatever the menu shows."""
        keys = {each.key for each in self.targets}
        parts = typed.named_parts(typed.without_degrees(text) if "statistic" in keys else text)
        if len(parts) == 1 and "coefficients" in keys:
            parts = self._terms(parts[0].text) or parts
        if len(parts) == 1:
            return self._single(parts[0])
        meanings = [self._meanings(x.name) or self._labelled(x) for x in parts]
        unknown = [part for part, found in zip(parts, meanings, strict=True) if not found]
        ways = filter(_go_together, islice(product(*filter(None, meanings)), _MOST_READINGS**3))
        known = [part for part in parts if part not in unknown]
        attempts = [partial(self._several, known, way) for way in islice(ways, _MOST_READINGS)]
        names = [part.name for part in parts]
        if not attempts:
            return unsure("Two of those names mean the same here. Check one value at a time.")
        # The reader's own letters for a list's entries, such as a, b, c or w, x, y, z.
        if (unknown or names[0] == "w") and are_in_sequence(names):
            with suppress(InputError):
                mark = self._one(", ".join(part.text for part in parts))
                if mark.verdict.correct or self.is_asked:
                    return mark
        if not known:
            return self._ask(unknown[0])
        mark = first_right(attempts)
        return self._ask(unknown[0]) if unknown and mark.verdict.correct else mark

    def _terms(self, text: str) -> list[Part]:
        """Of a fitted equation, in which x, or x₁ and x₂, may stand for the predictors."""
        parts = typed.equation_parts(text)
        terms = next(each.names for each in self.targets if each.key == "coefficients")
        predictors = [str(each) for each in terms if each != "intercept"]
        letters = {f"x{n}": name for n, name in enumerate(predictors, 1)}
        letters |= {"x": predictors[0]} if len(predictors) == 1 else {}
        own = letters | {folded(name): name for name in predictors}
        return [Part(own.get(folded(name), name), text) for name, text in parts]

    def _single(self, part: Part) -> Mark:
        if not part.name:
            return self._one(part.text)
        if named := self._meanings(part.name):
            mark = first_right(partial(self._titled, each, part.text) for each in named)
            # A usual symbol may mean something else in this page's answer, as s does for a scale.
            shown = (
                self.labels.in_headline(part.name)
                if self.labels and not mark.verdict.correct
                else []
            )
            return first_right(
                [lambda: mark, *(partial(self._titled, x, part.text) for x in shown)]
            )
        # What the reader picked outranks a name that had to be looked for.
        if meant := [self.chosen] * self.is_asked + self._labelled(part):
            return first_right(partial(self._titled, each, part.text) for each in meant)
        return self._ask(part)

    def _labelled(self, part: Part) -> list[Target]:
        """The one value that the page shows under this name, if there surely is one."""
        found = (
            distinct(self.labels.called(part.name), typed.is_list(part.text)) if self.labels else []
        )
        if len(found) != 1:
            return []
        fits = found[0].is_sure or self._is_right(found[0].target, part)
        return [found[0].target] if fits else []

    def _is_right(self, target: Target, part: Part) -> bool:
        with suppress(InputError):
            return self._as(target, part.text).verdict.correct
        return False

    def _ask(self, part: Part) -> Mark:
        return which_value(part, self.targets, self.chosen, self.labels)

    def _meanings(self, name: str) -> list[Target]:
        found = meanings_of(name, self.targets, self.chosen)
        if self.is_asked and any(_is_in(self.chosen, each) for each in found):
            return [self.chosen]
        own = [each for each in found if _is_in(each, self.chosen.whole or self.chosen)]
        return own if self.is_asked and own else found

    def _titled(self, target: Target, text: str) -> Mark:
        # A table's column lists a two-way table's cells row by row.
        text = text.replace(";", " ") if target.called else text
        return self._about(target, self._as(target, text))

    def _as(self, target: Target, text: str) -> Mark:
        marker = replace(self, chosen=target, is_asked=True)
        return marker._whole_text(text) or marker._one(text)

    def _one(self, text: str) -> Mark:
        """1 -2 and 2,6 are one number or two. Either reading will do, if it is right."""
        try:
            single = self._number(Claim.read(text))
        except InputError as error:
            try:
                ways = typed.readings(text)
                mark = self._bounds(text, ways[0]) or self._list(ways)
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
                    is_list = not self.chosen.is_number or _POINT.fullmatch(text.strip())
                    return mark if mark.verdict.correct or is_list else single
        return single

    def _bounds(self, text: str, mine: Typed) -> Mark | None:
        """Such as 0.05 < p < 0.10, which is all that a printed table gives."""
        among = [self.chosen, *(self.targets if re.search(r"(?i)\bp\b", text) else ())]
        p = next((x for x in among if x.is_number and x.label.startswith("p-value")), None)
        found = p and p.value is not None and intervals.between_levels(mine, as_float(p.value))
        return self._about(p, as_mark(found)) if p and found else None

    def _number(self, claim: Claim) -> Mark:
        chosen = self.chosen
        if chosen.said.approximate and claim.value in (0, 1):
            claim = replace(claim, tolerance=claim.tolerance or _CONVERGED)
        meant = list(self._meant())
        if _fits(claim, chosen):
            named = (x.label for x in meant if x.key == chosen.key or x.value is chosen.value)
            # 12 may be 12.5 rounded, but is likelier to be another rule's 12.
            is_rounded = claim.tolerance == Fraction(1, 2) and not claim.equals(chosen.value)
            ways = filter(is_method, self.alternatives(chosen) if is_rounded else ())
            way = next((each for each in ways if claim.equals(each.value)), None)
            entry = next(named, chosen.label if chosen.said.group else None)
            return Mark(Verdict(True, entry=entry, convention=way))
        if best := nearest_fit(claim, meant):
            return Mark(Verdict(True, entry=best.label))
        entries = [each for each in chosen.family() if each.is_number]
        real = [each for each in entries if not isinstance(each.value, complex)]
        if not real:
            return Mark(Verdict(False), note="The right value is complex. Type it as 1 + 2i.")
        real = real if chosen.is_number else sorted(real, key=lambda each: _gap(claim, each))
        verdict = self.judged(claim, real)
        is_open = chosen.rules.is_open
        if is_open and not verdict.correct and any(is_open(self.known, x.place) for x in real):
            return unsure(_OPEN)
        return Mark(verdict)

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
        if whole := entries[0].whole:
            for text, values in self._lists.variants(whole):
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
        found = [min((self._lists.judge(x, each) for x in ways), key=rank) for each in lists]
        best = min(found, key=rank)
        if own and self.is_asked:
            mine = min((x for x in found if _is_in(x.target, own)), key=rank)
            if best.result.correct and not mine.result.correct:
                slip = Slip(f"That is the {best.target.label}, not the {own.label}.", None)
                return Mark(Verdict(False, (slip,)))
            best = mine
        is_plain = best.target is self.chosen and not best.target.rules.remark
        return best.mark if is_plain else self._about(best.target, best.mark)

    def _complex(self, mine: Typed) -> Mark:
        for each in (self.chosen, *self._meant()):
            if each.is_number and comparison.compare(mine, numeric([each.value])).correct:
                return Mark(Verdict(True, entry=each.label))
        return Mark(Verdict(False))

    def _several(self, parts: Sequence[Part], meant: Sequence[Target]) -> Mark:
        """Such as x = 1, y = 2. Parts that make up a list are judged as one."""
        named = [(target, part.text) for target, part in zip(meant, parts, strict=True)]
        left, marks = named, []
        for whole in self.targets:
            keys, texts = [x.key for x in whole.entries()], {x.key: text for x, text in left}
            if keys and texts.keys() >= set(keys):
                mine = typed.read_cells([[texts[key] for key in keys]])
                marks.append((whole, self._lists.judge(mine, whole).mark))
                left = [each for each in left if each[0].key not in keys]
        marks += [(target, self._as(target, text)) for target, text in left]
        if len(marks) == 1:
            return self._about(*marks[0])
        mark = self._together(marks, _rounds(named))
        way = self._lists.one_way(named) if mark.verdict.convention else None
        return Mark(Verdict(True, convention=way)) if way else mark

    def _together(
        self, marks: Sequence[tuple[Target, Mark]], rounds: Sequence[Mapping[str, Typed]]
    ) -> Mark:
        if wrong := [line for target, mark in marks for line in _faults(target, mark)]:
            return Mark(Verdict(False), wrong)
        checks = filter(None, (target.rules.mismatch for target, _ in marks))
        if texts := [text for check in checks for x in rounds if (text := check(x, self.known))]:
            return Mark(Verdict(False), texts[:1])
        if undecided := [mark for _, mark in marks if mark.verdict.undecided]:
            return undecided[0]
        plain = Mark(Verdict(True))
        return next((mark for _, mark in marks if mark.verdict.convention or mark.note), plain)

    def _about(self, target: Target, mark: Mark) -> Mark:
        if (remark := target.rules.remark) not in mark.note:
            mark = mark._replace(note=f"{remark} {mark.note}".strip())
        if mark.verdict.correct:
            return mark._replace(
                verdict=replace(mark.verdict, entry=mark.verdict.entry or target.label)
            )
        return mark._replace(subject=mark.subject or target.label)


def _go_together(meant: Sequence[Target]) -> bool:
    """No number is given twice, and entries that are known by name are of one list."""
    numbers = [each for each in meant if each.is_number]
    wholes = {each.whole.key for each in numbers if each.whole and each.whole.names}
    return len({each.key for each in numbers}) == len(numbers) and len(wholes) < 2


def _rounds(named: Sequence[tuple[Target, str]]) -> list[dict[str, Typed]]:
    """The first part for each list, then the second, as in λ₁, v₁, λ₂, v₂."""
    rounds: list[dict[str, Typed]] = [{} for _ in named]
    seen: Counter[str] = Counter()
    for target, text in named:
        key = target.whole.key if target.whole and target.rules.any_order else target.key
        with suppress(InputError):
            rounds[seen[key]][key] = typed.readings(text)[0]
        seen[key] += 1
    return rounds


def first_right(attempts: Iterable[Callable[[], Mark]]) -> Mark:
    """Or else whatever the first attempt says, which alone may refuse the text."""
    first, *others = attempts
    if not (mark := first()).verdict.correct:
        for attempt in others:
            with suppress(InputError):
                if (other := attempt()).verdict.correct:
                    return other
    return mark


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


def _faults(target: Target, mark: Mark) -> Sequence[str]:
    if mark.verdict.correct or mark.verdict.undecided:
        return ()
    lines = mark.differences or [mark.verdict.slip or mark.note or "This differs from the page’s."]
    return [f"For the {target.label}: {line}" for line in lines]
