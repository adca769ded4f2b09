"""Other textbooks' rules for descriptive statistics, and the common slips."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from mathcore.answer_check import Alternative, Convention, Slip
from mathcore.descriptive import quantiles
from mathcore.descriptive.description import Description, fences
from mathcore.descriptive.grouped import GroupedDescription
from mathcore.descriptive.quantiles import QUARTERS, RULE_NAMES
from mathcore.numerics.decimals import as_typed


def description_slips(
    found: Description, key: str, percents: Sequence[Fraction] = (), points: Sequence[Fraction] = ()
) -> Iterator[Alternative]:
    """For a key such as `iqr`, or such as `quartiles:3` for an entry of a list."""
    name, _, number = key.partition(":")
    place, sample = int(number) - 1 if number.isdigit() else 0, found.frequencies
    if name in ("quartiles", "median", "iqr", "fences", "five_numbers", "outer_quartiles"):
        step = "median" if name == "median" else "quartiles"
        for text, quartiles in _other_quartiles(found):
            figures: dict[str, Sequence[Any]] = {
                "quartiles": quartiles,
                "fences": fences(quartiles),
            }
            figures |= {"iqr": [quartiles[2] - quartiles[0]], "median": quartiles[1:]}
            figures |= quartile_lists(found, quartiles)
            yield Convention(text, figures[name][place], step)
    if name == "percentiles" and not isinstance(found, GroupedDescription):
        for rule in "interpolated", "halves", "n-plus-one":
            at = quantiles.position(sample, percents[place] / 100, rule)
            text = f"You took {quantiles.PERCENTILE_RULES[rule]}."
            yield Convention(text, quantiles.value_at(sample, at), "percentiles")
    if name == "percentile_ranks":
        below, up_to = (100 * sample.below(points[place], each) for each in (False, True))
        yield Convention("You counted the values equal to it too.", up_to / sample.total)
        text = "You counted half of the values equal to it."
        yield Convention(text, (below + up_to) / 2 / sample.total)
    if name == "z_scores" and found.population_sd:
        z = float(points[place] - sample.mean) / found.population_sd
        yield Convention("You took the data as a population, and used σ.", z, "z-scores")
    if name == "mean" and sample.counts.max() > 1:
        text = "That is the mean of the different values. Count each as often as it occurs."
        yield Slip(text, sample.values.mean(), "mean")
    yield from _spread_slips(found, name)
    yield from _skewness_conventions(found) if name == "skewness" else ()


def quartile_lists(found: Description, quartiles: Sequence[Any]) -> dict[str, list[Any]]:
    """The other lists in which readers give their quartiles."""
    return {
        "five_numbers": [found.min, *quartiles, found.max],
        "outer_quartiles": [*quartiles[::2]],
    }


def _other_quartiles(found: Description) -> Iterator[tuple[str, list[Fraction]]]:
    if not isinstance(found, GroupedDescription):
        rules: dict[tuple[Fraction, ...], list[str]] = {}
        for rule, name in RULE_NAMES.items():
            rules.setdefault(tuple(quantiles.quartiles_of(found.frequencies, rule)), []).append(
                name
            )
        for quartiles, names in rules.items():
            yield f"Your quartiles follow {'; or, just as well, '.join(names)}.", list(quartiles)
    elif found.n:
        text = "You took shares of n + 1, where this page takes shares of n."
        yield text, [found.classes.quantile(share, of=1)[0] for share in QUARTERS]


def _spread_slips(found: Description, name: str) -> Iterator[Alternative]:
    if name in ("sd", "variance"):
        text = "Dividing by n gives this. It is right for a population; a sample takes n − 1."
        yield Convention(text, getattr(found, f"population_{name}"), "sd")
    elif name in ("population_sd", "population_variance"):
        text = "You divided by n − 1, where a population needs n."
        yield Slip(text, getattr(found, name.removeprefix("population_")), "sd")
    if name.endswith("sd"):
        variance = getattr(found, name.replace("sd", "variance"))
        yield Slip("That is the variance. Take its square root.", variance, "sd")
    elif name.endswith("variance"):
        text = "That is the sum of squares, before dividing."
        yield Slip(text, found.frequencies.squares, "squares")
    elif name == "iqr":
        yield Slip("That is half of it: the semi-interquartile range.", found.iqr / 2, "iqr")


def _skewness_conventions(found: Description) -> Iterator[Convention]:
    if not (found.sd and found.population_skewness is not None):
        return
    lower, median, upper = map(as_typed, found.quartiles)
    ratio, plain = found.population_sd / found.sd, found.population_skewness
    ways = {
        "the mean of z³ with σ, as SciPy gives it": plain,
        "the mean of z³ with s, as R’s e1071 gives it": plain * ratio**3,
        "Pearson’s 3 (mean − median) / s": 3 * (found.mean - found.median) / found.sd,
        "Pearson’s 3 (mean − median) / σ": 3 * (found.mean - found.median) / found.population_sd,
    }
    if len(found.modes) == 1:
        ways["Pearson’s (mean − mode) / s"] = (found.mean - found.modes[0]) / found.sd
    if upper > lower:
        ways["Bowley’s, from the quartiles"] = float((upper + lower - 2 * median) / (upper - lower))
    for way, value in ways.items():
        yield Convention(f"That is another measure of skewness: {way}.", value, "skewness")
