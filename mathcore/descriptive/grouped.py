"""Estimates from grouped classes, whose values are taken to be spread evenly through each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from mathcore.descriptive import description
from mathcore.descriptive.classes import HIGH, LIMITS, LOW, MOST_CLASSES, boundaries
from mathcore.descriptive.description import Description
from mathcore.descriptive.frequencies import Frequencies, plain, whole_weights
from mathcore.descriptive.histograms import Histogram
from mathcore.descriptive.quantiles import QUARTERS, side_by_side
from mathcore.errors import InputError
from mathcore.numerics.arrays import Data
from mathcore.params import as_names
from mathcore.worked import Calculation, Formula, Step, Table, short_repr, with_working


def _formula(latex: str, **numbers: Fraction) -> Formula:
    return Formula(latex, **{name: plain(each) for name, each in numbers.items()})


@dataclass(frozen=True)
class Classes:
    labels: Sequence[str]
    edges: Sequence[Fraction]
    counts: Sequence[Fraction]  # or shares that add up to 1

    @property
    def running(self) -> list[Fraction]:
        return [Fraction(0), *accumulate(self.counts)]

    @property
    def midpoints(self) -> list[Fraction]:
        return [(low + high) / 2 for low, high in pairwise(self.edges)]

    @property
    def densities(self) -> list[Fraction]:
        return [f / (b - a) for f, (a, b) in zip(self.counts, pairwise(self.edges), strict=True)]

    @property
    def is_even(self) -> bool:
        return len({high - low for low, high in pairwise(self.edges)}) == 1

    @property
    def histogram(self) -> Histogram:
        return Histogram([*map(plain, self.edges)], np.array([*map(plain, self.counts)]))

    def quantile(self, share: Fraction, of: int = 0) -> tuple[Fraction, Formula]:
        """The point with this share below it, and its working. `of` is added to n."""
        running = self.running
        wanted = min(share * (running[-1] + of), running[-1])
        k = next(k for k, f in enumerate(self.counts) if f and running[k + 1] >= wanted)
        low, width, f = self.edges[k], self.edges[k + 1] - self.edges[k], self.counts[k]
        value = low + (wanted - running[k]) / f * width
        figures = {"low": low, "wanted": wanted, "before": running[k], "f": f, "w": width}
        latex = r"$low + \frac{$wanted - $before}{$f} \times $w = $value"
        return value, _formula(latex, **figures, value=value)

    def share_below(self, point: Fraction) -> float:
        edges, running = np.array(self.edges, float), np.array(self.running, float)
        return float(np.interp(float(point), edges, running / running[-1]))

    @property
    def modal(self) -> list[int]:
        """The places of the classes that are most crowded for their width."""
        densities = self.densities
        return [k for k, each in enumerate(densities) if each == max(densities)]

    def mode(self, k: int) -> tuple[Fraction, Formula]:
        low, width = self.edges[k], self.edges[k + 1] - self.edges[k]
        heights = self.counts if self.is_even else self.densities
        before, own, after = [Fraction(0), *heights, Fraction(0)][k : k + 3]
        rise, fall = own - before, own - after
        if not rise + fall:
            return self.midpoints[k], _formula("$value", value=self.midpoints[k])
        value = low + rise / (rise + fall) * width
        figures = {"low": low, "own": own, "before": before, "after": after, "w": width}
        share = r"\frac{$own - $before}{($own - $before) + ($own - $after)}"
        return value, _formula(rf"$low + {share} \times $w = $value", **figures, value=value)


@short_repr("n", "mean", "sd", "quartiles", "modal_classes")
@dataclass(frozen=True, kw_only=True)
class GroupedDescription(Description):
    """Estimates. The classes do not show whether there are outliers, so none is listed."""

    classes: Classes
    modal_classes: list[str]


@with_working
def describe_classes(
    classes: Sequence[str],
    counts: Data,
    *,
    percentiles: Data = (),
    at: Data = (),
    shares: bool = False,
    limits: str = LIMITS.default,
    low: float | None = None,
    high: float | None = None,
) -> Calculation[GroupedDescription]:
    """As `describe`, estimated from how many values fall in each class.

    Args:
        classes: Each as text, such as "10-19", "[10, 20)", "under 10" or "60+".
        counts: Their frequencies. Counts that are not all whole are taken as shares.
        percentiles: Those to estimate, from 0 to 100.
        at: Numbers whose z-scores and percentile ranks to estimate.
        shares: Whether even whole counts are shares, such as percentages.
        limits: "rounded" takes 10-19 as 9.5 to 19.5. "floored" takes it as 10 to 20, as for ages.
        low: Where the first class starts, if it is open.
        high: Where the last class ends, if it is open.

    >>> found = describe_classes(["0-10", "10-20", "20-30"], [2, 5, 3])
    >>> found.mean, found.median, found.modal_classes
    (16, 16, ['10-20'])
    """
    labels = as_names(classes)
    if not 1 <= len(labels) <= MOST_CLASSES:
        raise InputError("classes", f"Give from 1 to {MOST_CLASSES} classes.")
    ends = (None if x is None else end.check(x) for end, x in ((LOW, low), (HIGH, high)))
    weights, shares = whole_weights(counts, len(labels), shares)
    order, edges = boundaries(labels, limits, *ends)
    scale = int(weights.sum()) if shares else 1
    sizes = [Fraction(int(weights[k]), scale) for k in order]
    table = Classes([labels[k] for k in order], edges, sizes)
    sample = Frequencies.of(table.midpoints, weights[order], shares)
    percents, points = description.asked_for(percentiles, at)
    quartiles = [table.quantile(share)[0] for share in QUARTERS]
    span = [table.quantile(Fraction(share))[0] for share in (0, 1)]
    found = GroupedDescription(
        **description.shared_figures(sample, quartiles, span, points),
        modes=[plain(table.mode(k)[0]) for k in table.modal],
        outliers=[],
        outlier_count=0,
        percentiles=[plain(table.quantile(each / 100)[0]) for each in percents],
        percentile_ranks=[100 * table.share_below(each) for each in points],
        box=description.box_of(sample, quartiles, span, np.empty(0)),
        classes=table,
        modal_classes=[table.labels[k] for k in table.modal],
    )
    yield from _steps(found, percents)
    yield from description.closing_steps(found, points)
    return found


def _steps(found: GroupedDescription, percents: Sequence[Fraction]) -> Iterator[Step]:
    table = found.classes
    columns = [table.edges[:-1], table.edges[1:], table.midpoints, table.counts, table.running[1:]]
    headings = ["Class", "From", "To", "Midpoint", "Frequency", "Running total"]
    if not table.is_even:
        columns.append(table.densities)
        headings.append("Density")
    rows = [[name, *map(plain, row)] for name, *row in zip(table.labels, *columns, strict=True)]
    yield Step(
        "Find the boundaries and midpoints",
        "Each class ends where the next begins. Its midpoint x stands for all the values in it.",
        table=Table(headings, rows),
        key="boundaries",
        state="histogram",
    )

    def estimates(title: str, text: str, key: str, shares: dict[Formula, Fraction]) -> Step:
        parts = [Formula.join("=", [name, table.quantile(p)[1]]) for name, p in shares.items()]
        return Step(title, text, "$found", {"found": side_by_side(parts)}, key=key, state="ogive")

    text = (
        "Find the class in which the running total reaches half of all. From its lower boundary, "
        "go as far through its width as is needed to take in the values that are still lacking."
    )
    yield estimates("Estimate the median", text, "median", {Formula(r"\text{median}"): QUARTERS[1]})
    text = "Do the same for a quarter of all, and for three quarters."
    quarters = {Formula("Q_1"): QUARTERS[0], Formula("Q_3"): QUARTERS[2]}
    yield estimates("Estimate the quartiles", text, "quartiles", quarters)
    yield description.range_step(found)
    if percents:
        named = {Formula("P_{$k}", k=plain(k)): k / 100 for k in percents}
        text = "Do the same for each share that was asked for."
        yield estimates("Estimate the percentiles", text, "percentiles", named)
    modes = [Formula(r"\text{mode} = $found", found=table.mode(k)[1]) for k in table.modal]
    height = "frequency" if table.is_even else "density"
    text = "The widths differ, so compare densities: each frequency divided by its width. "
    yield Step(
        "Estimate the mode",
        text
        * (not table.is_even)
        + f"The modal class has the greatest {height}: $classes. The mode divides it in the ratio "
        f"by which its {height} passes that of the class before and that of the class after.",
        "$found",
        {"classes": found.modal_classes, "found": side_by_side(modes[:3])},
        key="modes",
        state="histogram",
    )
