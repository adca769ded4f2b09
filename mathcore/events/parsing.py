"""Parsing a typed event into a region of the line and a formula."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.distributions import Distribution
from mathcore.distributions.base import check_distribution
from mathcore.errors import AmbiguityError, InputError
from mathcore.events import ambiguities
from mathcore.events.conditions import ConditionReader, Operands, numeric_condition
from mathcore.events.inequalities import InequalitySolver
from mathcore.events.interval_probability import region_probability
from mathcore.events.inverses import X
from mathcore.events.phrases import PhraseReader
from mathcore.events.regions import EVERYTHING, Region
from mathcore.events.symbols import SymbolTable, constant_names, whole_word
from mathcore.grammar import parse_question
from mathcore.grammar.errors import check_length
from mathcore.grammar.literals import ScaleError
from mathcore.grammar.questions import AllOf, Condition, Probability
from mathcore.grammar.tree import Expression, Number
from mathcore.worked import Formula, Notice, Step, short_repr

_EXAMPLE = "X <= 6, 4 < X <= 8 or |X| > 2"
_PAIR = re.compile(r"(?i)(?:\bin|[∈∉])\s*\([^,()]*,[^,()]*\)")
_REMOTE = 1e-6  # a tail this small is not one that anybody asks about by chance


@short_repr("region", "given")
@dataclass(frozen=True)
class Event:
    region: Region
    given: Region | None
    formula: Formula  # P(...), as typed
    working: tuple[Step | Notice, ...] = ()  # how it was read and solved
    unsettled: tuple[str, str] | None = None  # its text and field, if its meaning awaits a family

    @property
    def bounds(self) -> list[float]:
        regions = (self.region, self.given or Region())
        return [float(bound) for region in regions for bound in region.bounds]

    def about(self, distribution: Distribution) -> "Event":
        """The event as this distribution has it, if it was read without one."""
        return read_event(*self.unsettled, distribution) if self.unsettled else self


def read_event(text: str, field: str = "event", distribution: Distribution | None = None) -> Event:
    """The event that a `text` states, in signs, words or LaTeX. Errors name the `field`.

    A `distribution` gives a meaning to Z, μ, σ and the names of its parameters.

    >>> 3 in read_event("|X - 1| >= 2").region, read_event("3X^2 < X").region.bounds[1]
    (True, Fraction(1, 3))
    """
    if not isinstance(field, str):
        raise InputError("field", "This names the text in errors. Pass `distribution=` by name.")
    if not isinstance(text, str):
        raise InputError(field, f"Give the event as text, such as {_EXAMPLE}.")
    check_length(text, field)
    if distribution is None:
        return replace(_read(text, field, None), unsettled=(text, field))
    check_distribution(distribution)
    try:
        event = _read(text, field, distribution)
    except ScaleError as question:
        event = _only_sensible(question, distribution)
    if distribution.slug == "normal":
        _check_scores(event, text, field, distribution)
    notices = map(Notice, ambiguities.impossibility_notices(event.region, distribution))
    return replace(event, working=(*notices, *event.working))


def _read(text: str, field: str, distribution: Distribution | None) -> Event:
    discrete = distribution.discrete if distribution else None
    wording = PhraseReader(text, field, discrete, constant_names(distribution))
    names = SymbolTable(wording.in_signs(), field, distribution)
    conditions = _conditions(names.text, field, _EXAMPLE, discrete)
    sides = Operands(conditions, field, _EXAMPLE, names.known)
    for condition in conditions:
        ambiguities.check_directions(condition, field)
    if distribution:
        ambiguities.check_percentages(conditions, sides, field, distribution)
    meanings = names.meanings(sides.names(*conditions))
    reader = ConditionReader(sides, meanings, InequalitySolver(field))
    regions, formulas = zip(*map(reader.condition, conditions), strict=True)
    notices = [*wording.notices, *sides.notices, *names.notices]
    if distribution and (lost := region_probability(distribution, ~reader.defined)):
        notices.append(
            "This takes a root or a logarithm that does not exist for some values of X, whose "
            f"probability is {lost:.6g}. The comparison counts as false for those."
        )
    if discrete is False and _PAIR.search(text):
        notices.append("Two values in round brackets are read as the interval between them.")
    formula = Formula("P($inside)", inside=Formula.join(r"\mid", formulas))
    given = regions[1] if regions[1:] else None
    return Event(regions[0], given, formula, (*map(Notice, notices), *reader.working))


def _conditions(text: str, field: str, example: str, discrete: bool | None) -> list[Condition]:
    """The event, and then its condition if it has one."""
    question = parse_question(text, field, example)
    if not isinstance(question, Probability):
        raise InputError(field, f"This is not an event. Write something like {example}.")
    parts = filter(None, (question.event, question.given))
    return [numeric_condition(each, field, discrete) for each in parts]


def _is_remote(distribution: Distribution, x: float) -> bool:
    return bool(min(distribution.cdf(x), distribution.sf(math.nextafter(x, -math.inf))) < _REMOTE)


def _only_sensible(question: ScaleError, distribution: Distribution) -> Event:
    """X > 1,200 needs no question if only one of 1200 and 1.2 is near the distribution."""
    field = question.field
    texts = [str(choice.changes[field]) for choice in question.choices]
    events = {each: _read(each, field, distribution) for each in texts}
    shared = set.intersection(*(set(event.bounds) for event in events.values()))
    near = [
        each
        for each, event in events.items()
        if not all(_is_remote(distribution, x) for x in set(event.bounds) - shared)
    ]
    if len(near) != 1:
        raise question
    notice = Notice(
        f"This is read as {near[0]}. Read the other way, it lies far outside the distribution."
    )
    return replace(events[near[0]], working=(notice, *events[near[0]].working))


def _check_scores(event: Event, text: str, field: str, normal: Distribution) -> None:
    """Z < 115 with a mean of 100 is more likely to be about X than about 115 deviations."""
    as_x = re.sub(whole_word("[Zz]"), "X", text)
    if as_x == text or not event.bounds or not all(_is_remote(normal, x) for x in event.bounds):
        return
    if not all(_is_remote(normal, x) for x in read_event(as_x, field, normal).bounds):
        score = re.sub(whole_word("[Zz]"), "((X - mean)/sd)", text)
        question = "Is Z the standard score, or the variable itself? Type (X - mean)/sd or X."
        readings = {"X itself": as_x, "The standard score, (X − mean)/sd": score}
        raise AmbiguityError.respelling(field, question, readings)


@dataclass(frozen=True)
class Ranges:
    """A region for each of several variables, and the same for a condition."""

    regions: list[Region]
    given: list[Region] | None
    working: tuple[Step | Notice, ...]


def read_ranges(
    text: str,
    field: str,
    names: Sequence[str],
    example: str,
    constants: Mapping[str, Fraction] | None = None,
    discrete: bool = False,
) -> Ranges:
    """Tests on one variable each, joined by commas, semicolons or “and”."""
    constants = constants or {}
    conditions = _conditions(re.sub(r";(?![^(]*\))", ", ", text), field, example, discrete)
    sides = Operands(conditions, field, example, [*names, *constants])
    solver = InequalitySolver(field)
    numbers: dict[str, Expression] = {name: Number(value) for name, value in constants.items()}
    working: list[Step | Notice] = list(map(Notice, sides.notices))
    found = [dict.fromkeys(names, EVERYTHING) for _ in conditions]
    for regions, condition in zip(found, conditions, strict=True):
        for part in condition.parts if isinstance(condition, AllOf) else [condition]:
            name, *others = [each for each in sides.names(part) if each not in numbers] or [""]
            if others or name not in names:
                cause = f"Each test must be about one of {', '.join(names)}"
                raise InputError(field, f"{cause}, as in {example}.")
            reader = ConditionReader(sides, numbers | {name: X}, solver, name, working)
            regions[name] &= reader.condition(part)[0]
    event, *given = (list(regions.values()) for regions in found)
    return Ranges(event, given[0] if given else None, tuple(working))
