"""One event under a second distribution, such as an approximation to the first."""

from dataclasses import dataclass
from fractions import Fraction

from mathcore.distributions import Distribution
from mathcore.events.interval_probability import conditional_probability
from mathcore.events.notation import distribution_formula, region_formula
from mathcore.events.parsing import Event
from mathcore.events.regions import Cut, Region
from mathcore.worked import Calculation, Step, calculation, short_repr


@short_repr()
@dataclass(frozen=True)
class Comparison:
    probability: float | None
    corrected: float | None = None  # for continuity, where a curve stands in for bars


def needs_correction(first: Distribution, second: Distribution) -> bool:
    return first.discrete and not second.discrete


def continuity_corrected(region: Region) -> Region:
    """The stretch of the line under the bars of a region's whole numbers."""
    return region.moved(Cut.whole).moved(lambda cut: Cut(cut.at + Fraction(1, 2), cut.above))


@calculation
def compare(first: Distribution, second: Distribution, event: Event) -> Calculation[Comparison]:
    """The probability under `second` of an `event` that was asked of `first`."""
    event = event.about(first)
    plain = conditional_probability(second, event.region, event.given)
    yield Step(
        "The same event under the second curve",
        "Keep the bounds as they are, and use $name in place of the first distribution.",
        r"\text{Second curve: } $event = $value",
        {"name": distribution_formula(second), "event": event.formula, "value": plain},
    )
    if not needs_correction(first, second):
        return Comparison(plain)
    region = continuity_corrected(event.region)
    given = event.given and continuity_corrected(event.given)
    corrected = conditional_probability(second, region, given)
    values = {"region": region_formula(second, region), "value": corrected}
    yield Step(
        "With the continuity correction",
        "The bar of a whole number reaches half a unit to each side of it. Move each bound by a "
        "half, so that the area under the curve covers the same bars.",
        r"\text{Second curve: } P($region" + r" \mid $given" * bool(given) + ") = $value",
        values | {"given": given and region_formula(second, given)},
    )
    return Comparison(plain, corrected)
