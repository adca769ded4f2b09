"""How spread out numbers are, and how mixed labels are."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from mathcore.descriptive.frequencies import Frequencies
from mathcore.errors import InputError
from mathcore.impurity import bits_of_sizes, entropy_sum_formula, entropy_term, gini
from mathcore.learning.points import SMALLEST, as_points
from mathcore.learning.vectors import LISTED, as_vector, first_terms, term_table
from mathcore.numerics.arrays import Array, Data, Floats, as_array, is_missing, labels_of
from mathcore.numerics.decimals import Scaled, as_typed
from mathcore.numerics.floats import Real, from_log, square_root
from mathcore.params import POSITIVE, REAL, Param
from mathcore.worked import Calculation, Formula, Step, Table, Value, short_repr, with_working

__all__ = ["Impurity", "Spread", "Weighting", "gaussian_weighting", "impurity", "spread"]

CENTRE = Param("centre", "c", "Centre", REAL)
WIDTH = Param("width", r"\sigma", "Width", POSITIVE)


@short_repr("mean", "population_variance", "population_sd", "sample_variance", "sample_sd")
@dataclass(frozen=True)
class Spread:
    mean: Real
    population_variance: Real
    population_sd: float
    sample_variance: Real | None
    sample_sd: float | None
    squares: Real  # of the deviations from the mean, summed
    values: Array
    exact: Scaled  # the values again, before any rounding
    centre: Fraction  # the mean, before any rounding
    n: int | None  # unknown, from shares
    counts: Array | None = None  # how often each value occurs, or its share


@short_repr("mean", "centre", "width", "shares")
@dataclass(frozen=True)
class Weighting:
    centre: float
    width: float
    log_weights: Floats
    shares: Floats
    mean: float

    def weights(self, most: int, counts: Array | int = 1) -> list[float]:
        """Those of the first values, each as often as `counts` says."""
        times = np.broadcast_to(counts, self.shares.shape)[:most].clip(max=most)
        return [from_log(each) for each in self.log_weights[:most].repeat(times)[:most].tolist()]


@short_repr()
@dataclass(frozen=True)
class Impurity:
    counts: Counter[Any]
    gini: Fraction
    entropy: float  # in bits


def _measure(values: Data, counts: Data | None = None, shares: bool = False) -> Spread:
    given = as_array(values, "values", exact=True)
    array, exact = as_vector(given, "values"), Scaled.of(given)
    kind = Fraction if array.dtype == object else float
    if counts is None:
        n, times, centre, squares = len(array), None, exact.mean, kind(exact.squares)
    else:
        tally = Frequencies.of(given, counts, shares)
        size, times = tally.total if tally.are_shares else 1, as_array(counts, "count")
        n, centre, squares = tally.n or 0, tally.mean, kind(tally.squares / size)
        times = times.astype(np.int64) if n else times / times.sum()
    whole, sample = squares / (n or 1), squares / (n - 1) if n > 1 else None
    sd = None if sample is None else square_root(sample)
    figures = kind(centre), whole, square_root(whole), sample, sd, squares
    return Spread(*figures, array, exact, centre, n or None, times)


def log_gaussian(x: Floats, centre: float, width: float) -> Floats:
    return -0.5 * ((x - centre) / width) ** 2


def _weighted(values: Scaled, centre: Real, width: Real, counts: Array | None) -> Weighting:
    shown, width = CENTRE.check(centre), WIDTH.check(width)
    as_points([shown, 1], "centre", 1)
    as_points([width], "width", 1)
    point = as_typed(centre)
    ends = values[int(values.steps.argmin())], values[int(values.steps.argmax())]
    # Beside the nearest value's weight, the others cannot all round to 0.
    near = values[int(np.abs(values.beyond(min(max(point, ends[0]), ends[1]))).argmin())]
    from_near, from_centre = values.beyond(near), values.beyond(point)
    falls = from_near / width * ((from_centre + float(near - point)) / width)
    relative = np.exp(-np.maximum(falls, 0) / 2) * (1 if counts is None else counts)
    shares = relative / relative.sum()
    mean = float(near + Fraction(shares.dot(from_near)))
    return Weighting(shown, width, log_gaussian(from_centre, 0, width), shares, mean)


@with_working
def spread(values: Data, counts: Data | None = None, shares: bool = False) -> Calculation[Spread]:
    """The mean, variances and standard deviations. A step's `state` names what it finds.

    Args:
        values: The numbers. A short list of Fractions gives Fractions.
        counts: How often each occurs. If these are not all whole, they are shares.
        shares: Whether even whole counts are shares, as percentages are.

    >>> spread([2, 4, 4, 4, 5, 5, 7, 9]).population_sd
    2.0
    """
    found = _measure(values, counts, shares)
    x, count, f = found.values, found.n or 1, found.counts
    times, each = (1, "") if f is None else (f[:LISTED], "f_i ")
    what = "frequency" if found.n else "share of the whole"
    facts: dict[str, Value] = {"n": count, "mean": found.mean, "squares": found.squares}
    yield Step(
        "Find the mean",
        "Add the values, and divide by how many there are."
        if f is None
        else f"Multiply each value by its {what}, f. Add these, and divide by the sum of f.",
        r"\bar{x} = \frac{$terms}{$n} = $mean",
        facts | {"terms": first_terms(x if f is None else x * f)},
        state="mean",
    )
    gaps = np.array([found.exact[i] - found.centre for i in range(len(x))[:LISTED]], x.dtype)
    columns: list[Any] = [("x_i", x, found.mean * count), (r"x_i - \bar{x}", gaps, 0)]
    if f is not None:
        columns = [("x_i", x, ""), ("f_i", f, count), (r"x_i - \bar{x}", gaps, "")]
    yield Step(
        "Square the deviations",
        "Deviations from the mean always add up to 0, so square them before adding.",
        rf"\sum {each}(x_i - \bar{{x}})^2 = $terms = $squares",
        facts | {"terms": first_terms(gaps * gaps * times)},
        term_table(*columns, (each + r"(x_i - \bar{x})^2", gaps * gaps * times, found.squares)),
        state="variance",
    )
    yield Step(
        "Population variance",
        "If these values are all that there are, divide by n. The square root, $sd, is the "
        "standard deviation, which has the units of the data.",
        r"\frac{$squares}{$n} = $variance",
        facts | {"variance": found.population_variance, "sd": found.population_sd},
        key="population-variance",
    )
    if not found.n:
        text = "It divides by n − 1, and shares do not say how many cases there were."
        yield Step("There is no sample variance", text, key="sample-variance")
        return found
    yield Step(
        "Sample variance",
        "A sample lies closer to its own mean than to the population’s, and dividing by n − 1 "
        "makes up for that. "
        + ("The standard deviation is $sd." if count > 1 else "It needs at least two values."),
        r"s^2 = \frac{$squares}{$n - 1} = $variance",
        facts | {"variance": found.sample_variance, "sd": found.sample_sd},
        key="sample-variance",
    )
    return found


@with_working
def gaussian_weighting(
    values: Data | Spread, centre: Real | None = None, width: Real | None = None
) -> Calculation[Weighting]:
    """The mean in which a value counts for less the further it is from a centre.

    Args:
        values: The numbers, or their `Spread`.
        centre: Of the bell curve of weights; by default the mean.
        width: Its standard deviation; by default the population's.

    >>> gaussian_weighting([9, 11, 100], centre=10, width=1).mean
    10.0
    """
    found = values if isinstance(values, Spread) else _measure(values)
    width = (max(found.population_sd, SMALLEST) if found.squares else 1) if width is None else width
    result = _weighted(found.exact, found.centre if centre is None else centre, width, found.counts)
    centre = found.mean if centre is None else centre
    x, shares = np.asarray(found.values, float), result.shares
    columns = ("x_i", x, ""), ("w_i", result.weights(LISTED), ""), (r"w_i / \sum w", shares, 1)
    yield Step(
        "Weight by nearness",
        "Give a value at the centre, $centre, a weight of 1, and the rest less, along a bell curve "
        "of width $width. In the weighted mean a far-off value then hardly counts."
        + " Each weight is then multiplied by its value’s f."
        * (found.counts is not None),
        r"w_i = e^{-(x_i - c)^2 / (2 \sigma^2)} \qquad \frac{\sum w_i x_i}{\sum w_i} = $mean",
        {"centre": centre, "width": width, "mean": result.mean},
        term_table(*columns, (r"x_i w_i / \sum w", x * shares, result.mean)),
        state="weights",
    )
    return result


@with_working
def impurity(labels: Iterable[Hashable] | Mapping[Any, int]) -> Calculation[Impurity]:
    """The Gini impurity and the entropy.

    Args:
        labels: The labels themselves, or a mapping from each to its count.

    >>> impurity("AABB")
    Impurity(counts={'A': 2, 'B': 2}, gini=0.5, entropy=1)
    """
    if isinstance(labels, Mapping):
        sizes = as_array(list(labels.values()), "labels", least=0)
        if (sizes < 0).any() or (sizes % 1).any():
            raise InputError("labels", "Each count must be a whole number of at least 0.")
    elif labels is None or len(getattr(labels, "shape", ())) > 1:
        raise InputError("labels", "Give one list of labels, or a dict of their counts.")
    elif labels_of(labels) and np.asarray(labels).dtype.kind in "iuf":
        raise InputError("labels", "Give `.to_dict()` if these are counts, or else `.to_list()`.")
    elif isinstance(labels, np.ndarray) and labels.dtype != object:
        labels = dict(zip(*(each.tolist() for each in np.unique_counts(labels)), strict=True))
    try:
        counts = +Counter(labels)
    except TypeError:
        raise InputError("labels", "Give one list of labels, such as text or numbers.") from None
    if any(map(is_missing, counts)):
        raise InputError("labels", "A label is missing. Leave it out, or name it.")
    if not counts:
        raise InputError("labels", "There are no labels. Give at least one.")
    total, listed = counts.total(), commonest(counts)
    bits = bits_of_sizes([{total: 1}], [Counter(counts.values())])
    found = Impurity(counts, gini(list(counts.values())), bits)
    more = [("⋮",) * 4] * (len(counts) > LISTED)
    shares = [Fraction(count, total) for count in listed.values()]
    squares = [share**2 for share in shares]

    def table(heading: str, terms: Iterable[Value], whole: Value) -> Table:
        rows = zip(listed, listed.values(), shares, terms, strict=True)
        columns = ["Label", "Count", Formula("p"), Formula(heading)]
        return Table(columns, [*rows, *more], ["Sum", total, 1, whole])

    yield Step(
        "Gini impurity",
        "Labels have no mean, so ask how mixed they are. Draw two, putting the first back. Both "
        "are a given label with chance p², and the impurity is the chance that they differ.",
        r"1 - \sum p^2 = 1 - ($terms) = $gini",
        {"terms": first_terms(squares), "gini": found.gini},
        table("p^2", squares, 1 - found.gini),
        state="gini",
        key="gini",
    )
    sums = [] if more else entropy_sum_formula(listed.values())
    yield Step(
        "Entropy",
        "A label with chance p brings −log₂ p bits of surprise, and entropy is the mean surprise. "
        "Like Gini impurity, it is 0 when all labels agree, and greatest for an even mix.",
        r"$sides \text{ bits}",
        {"sides": Formula.join("=", [Formula(r"-\sum p \log_2 p"), *sums, bits])},
        table(r"-p \log_2 p", [entropy_term(count, total) for count in listed.values()], bits),
        state="entropy",
        key="entropy",
    )
    return found


def commonest(counts: Counter[Any]) -> Mapping[Any, int]:
    """The counts to list: all in their own order, or the largest of many."""
    return counts if len(counts) <= LISTED else dict(counts.most_common(LISTED))
