"""What a reader can check of a description, for all the data and for each group."""

from dataclasses import replace

from mathcore.descriptive import Description
from mathcore.descriptive.slips import quartile_lists
from mathcore.worked import Value
from webapp.lessons.checkable import Checkable, Entries, Outcomes
from webapp.pages.describing.report import FIGURES, Report, Summary

_MOST_GROUPS_LISTED = 12
_SYMBOLS = {
    "mean": ("x̄", "xbar", "average", "μ"),
    "median": ("med",),
    "sd": ("s", "stdev", "std"),
    "variance": ("s^2", "var"),
    "population_sd": ("σ", "sigma"),
    "population_variance": ("σ^2",),
}
_QUARTILES = ("Q1", "LQ", "lower quartile"), ("Q2",), ("Q3", "UQ", "upper quartile")
CHECKABLE: dict[str, Checkable] = {
    **{
        key: Checkable(label.lower(), symbols=_SYMBOLS.get(key, ()))
        for key, label in FIGURES.items()
        if key != "n"
    },
    "quartiles": Entries(
        "quartile", entry="quartile Q{}", entry_symbols=lambda _: _QUARTILES, has_slips=True
    ),
    "modes": Entries("mode", any_order=True, symbols=["mode"]),
    "fences": Entries("fence", has_slips=True),
    "outliers": Entries("outlier", any_order=True, symbols=["outlier"]),
    "percentiles": Entries("percentile", has_slips=True),
    "z_scores": Entries("z-score", has_slips=True),
    "percentile_ranks": Entries("percentile rank", has_slips=True),
}
_LISTS = {
    "five_numbers": Entries("number", whole="five-number summary", listed=False, has_slips=True),
    "outer_quartiles": Entries(
        "quartile", whole="lower and upper quartiles", in_menu=False, has_slips=True
    ),
}


def _lack_of(key: str, noun: str) -> Outcomes:
    words = rf"no {noun}s?|{noun}s? ?(?:=|is|are) ?none"
    cases = {
        "none": (words, f"There is no {noun}."),
        "some": ("(?!)", f"There is at least one {noun}."),
    }
    return Outcomes(
        cases, lambda known: None if key not in known else "some" if known[key] else "none"
    )


OUTCOMES = _lack_of("modes", "mode"), _lack_of("outliers", "outlier")


def more_checkable(report: Report) -> dict[str, tuple[Checkable, Value]]:
    """A group's keys are such as `group-2-quartiles`."""
    found: dict[str, tuple[Checkable, Value]] = {}
    if isinstance(whole := report.whole, Description):
        lists = quartile_lists(whole, whole.quartiles)
        found |= {key: (said, lists[key]) for key, said in _LISTS.items()}
        # So that mode = 3 is not taken for a name that the page lacks.
        for key in ("modes", "outliers"):
            if not getattr(whole, key):
                found[key] = Checkable(key[:-1], may_be_undefined=True, in_menu=False), None
    # Groups are compared by their medians, so one of those is the headline if there is no whole.
    figures = {"median": CHECKABLE["median"]} | CHECKABLE | _LISTS
    for n, (sample, part) in enumerate(zip(report.samples.parts, report.parts, strict=True), 1):
        if isinstance(part, Description):
            lists = quartile_lists(part, part.quartiles)
            for key, said in figures.items():
                in_menu = key in ("median", "mean", "sd", "iqr", "five_numbers")
                own = replace(said, group=sample.name, in_menu=in_menu and n <= _MOST_GROUPS_LISTED)
                own = replace(own, symbols=(key, said.label, *said.symbols))
                found[f"group-{n}-{key}"] = own, lists.get(key) or getattr(part, key)
    return found


def subject_of(report: Report, key: str) -> tuple[Summary | None, str]:
    """The description that a key is about, and the key within it."""
    if not key.startswith("group-"):
        return report.whole, key
    _, number, own = key.split("-")
    return report.parts[int(number) - 1], own
