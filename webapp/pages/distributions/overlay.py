"""A second curve laid over the first: an approximation to it, or any other distribution."""

from dataclasses import dataclass, replace

from mathcore import InputError
from mathcore.distributions import Distribution
from mathcore.events import Event
from mathcore.events.comparison import compare, needs_correction
from mathcore.events.notation import distribution_formula
from mathcore.worked import Calculation, Table
from webapp.lessons.blocks import Listing
from webapp.lessons.fields import Group, Inputs, Query
from webapp.lessons.fields.distribution import FAMILIES, FamilyChoice

SECOND = FamilyChoice("Distribution", "", "vs_")
_APPROXIMATION = "-approximation"


@dataclass(frozen=True)
class Second:
    distribution: Distribution
    probabilities: dict[str, float | None]  # of the event, by key in the answer

    def listing(self, exact: float | None) -> Listing:
        labels = distribution_formula(self.distribution), "The same, with continuity correction"
        rows = [
            ("This distribution", exact),
            *zip(labels, self.probabilities.values(), strict=False),
        ]
        return Listing(
            "comparison", "The event under both curves", Table(["", "Probability"], rows)
        )


def _approximations(first: Distribution) -> dict[str, tuple[str, Distribution]]:
    found = first.approximations().items()
    return {other.slug + _APPROXIMATION: (label, other) for label, other in found}


def second_curve(query: Query, first: Distribution | None) -> Group:
    offered = {key: label for key, (label, _) in (_approximations(first) if first else {}).items()}
    # A choice survives parameters that are briefly bad; `solve_second` explains if it cannot hold.
    chosen = SECOND.menu.text(query)
    if (slug := chosen.removesuffix(_APPROXIMATION)) != chosen and slug in FAMILIES:
        offered.setdefault(chosen, f"{FAMILIES[slug]} approximation")
    menu = replace(SECOND.menu, choices={"": "None", **offered, **FAMILIES}, optional=True)
    return Group("A second curve", [menu, *SECOND.parameter_fields(query)], folded=True)


def solve_second(
    first: Distribution, event: Event | None, inputs: Inputs
) -> Calculation[Second | None]:
    chosen = inputs[SECOND.menu.name]
    if not chosen:
        return None
    if chosen in FAMILIES:
        second = yield from SECOND.build(inputs)
    elif chosen in (approximations := _approximations(first)):
        second = approximations[chosen][1]
    else:
        message = "With these parameters there is no such approximation. Choose another curve."
        raise InputError(SECOND.menu.name, message)
    if not event:
        return Second(second, {})
    found = yield from compare(first, second, event)
    corrected = (
        {"vs_probability_corrected": found.corrected} if needs_correction(first, second) else {}
    )
    return Second(second, {"vs_probability": found.probability, **corrected})
