"""The frequencies of categories, which have a mode but no mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathcore.descriptive.frequencies import whole_weights
from mathcore.numerics.arrays import Array, Data
from mathcore.worked import Calculation, Step


class Tally(NamedTuple):
    n: int | None  # None if only shares were given
    categories: Sequence[str]
    counts: Array
    shares: Array
    modes: list[str]


def tally(categories: Sequence[str], counts: Data, shares: bool = False) -> Calculation[Tally]:
    weights, shares = whole_weights(counts, len(categories), shares)
    total, top = int(weights.sum()), int(weights.max())
    modes = [categories[place] for place in np.flatnonzero(weights == top).tolist()]
    values = {"modes": modes[:10], "top": top, "n": total, "share": top / total}
    yield Step(
        "Count each category",
        "Categories have no mean or median. The mode is the commonest: $modes.",
        r"\text{share} = " + r"\frac{$top}{$n} = " * (not shares) + "$share",
        values,
        key="modes",
    )
    sizes = weights / total if shares else weights
    return Tally(None if shares else total, categories, sizes, weights / total, modes)
