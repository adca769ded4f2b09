"""Five ways to say how alike two lists of numbers are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.learning.points import centred
from mathcore.learning.terms import LISTED, Real, Vector, as_vector, first_terms, root, term_table
from mathcore.numerics.arrays import Data
from mathcore.worked import Calculation, Formula, Step, Table, short_repr, with_working


class Products(NamedTuple):
    """Σab, Σa² and Σb²."""

    ab: Real
    aa: Real
    bb: Real

    @classmethod
    def of(cls, a: Vector, b: Vector) -> "Products":
        return cls(a.dot(b), a.dot(a), b.dot(b))

    @property
    def cosine(self) -> float | None:
        if not (self.aa and self.bb):
            return None
        if isinstance(self.ab, float):
            return min(max(float(self.ab / math.sqrt(self.aa * self.bb)), -1.0), 1.0)
        return math.copysign(root(self.ab**2 / (self.aa * self.bb)), self.ab)


@short_repr("euclidean", "manhattan", "cosine", "pearson", "tanimoto")
@dataclass(frozen=True)
class Comparison:
    """A measure that is undefined for these lists is None."""

    a: Vector
    b: Vector
    manhattan: Real
    squared: Real
    products: Products
    means: tuple[Real, Real]
    deviations: Products

    @property
    def euclidean(self) -> float:
        return root(self.squared)

    @property
    def cosine(self) -> float | None:
        return self.products.cosine

    @property
    def pearson(self) -> float | None:
        return self.deviations.cosine

    @property
    def tanimoto(self) -> Real | None:
        ab, aa, bb = self.products
        return ab / (aa + bb - ab) if aa or bb else None


@with_working
def compare(a: Data, b: Data) -> Calculation[Comparison]:
    """Two distances and three similarities. Each step's `state` is the name of its measure.

    Args:
        a: A list of numbers.
        b: Another, equally long.

    >>> compare([3, 0], [0, 4])
    Comparison(euclidean=5, manhattan=7, cosine=0, pearson=-1, tanimoto=0)
    """
    a, b = as_vector(a, "a"), as_vector(b, "b")
    if len(a) != len(b):
        raise InputError("b", f"a has {len(a)} numbers and b has {len(b)}. Make them equally long.")
    if a.dtype != b.dtype:
        a, b = a.astype(float), b.astype(float)
    gaps, (mean_a, from_a), (mean_b, from_b) = a - b, centred(a), centred(b)
    sums = np.abs(gaps, out=gaps).sum(), gaps.dot(gaps), Products.of(a, b)
    found = Comparison(a, b, *sums, (mean_a, mean_b), Products.of(from_a, from_b))
    yield from _distance_steps(found)
    yield from _similarity_steps(found)
    return found


def _distance_steps(found: Comparison) -> Iterator[Step]:
    a, b, count = found.a[:LISTED], found.b[:LISTED], len(found.a)
    given, gaps = (("a_i", a, ""), ("b_i", b, ""), ("a_i - b_i", a - b, "")), a - b
    yield Step(
        "Euclidean distance",
        "The length of the straight line from a to b. Squaring lets one large gap outweigh many "
        "small ones.",
        r"\sqrt{\sum (a_i - b_i)^2} = \sqrt{$terms} = $d",
        {"terms": first_terms(gaps * gaps), "d": found.euclidean},
        term_table(count, *given, ("(a_i - b_i)^2", gaps * gaps, found.squared)),
        state="euclidean",
    )
    yield Step(
        "Manhattan distance",
        "The length of the walk from a to b along a grid of streets. Each gap counts at its size.",
        r"\sum |a_i - b_i| = $terms = $d",
        {"terms": first_terms(abs(gaps)), "d": found.manhattan},
        term_table(count, *given, ("|a_i - b_i|", abs(gaps), found.manhattan)),
        state="manhattan",
    )


def _similarity_steps(found: Comparison) -> Iterator[Step]:
    a, b, (mean_a, mean_b) = found.a[:LISTED], found.b[:LISTED], found.means

    def table(names: str, x: Vector, y: Vector, sums: Products, *headings: str) -> Table:
        p, q = names[0], names[1]
        given = ((heading, terms, "") for heading, terms in zip(headings, (x, y), strict=True))
        products = (f"{p}_i {q}_i", f"{p}_i^2", f"{q}_i^2"), (x * y, x * x, y * y), sums
        return term_table(len(found.a), *given, *zip(*products, strict=True))

    def ratio(sums: Products) -> Formula:
        return Formula(r"\frac{$ab}{\sqrt{$aa \times $bb}}", **sums._asdict())

    yield Step(
        "Cosine similarity",
        "The cosine of the angle between a and b, as arrows from the origin. Doubling a list does "
        "not change it." + " A list of zeros has no direction." * (found.cosine is None),
        r"\frac{\sum a_i b_i}{\sqrt{\sum a_i^2 \sum b_i^2}} = $ratio = $s",
        {"ratio": ratio(found.products), "s": found.cosine},
        table("ab", a, b, found.products, "a_i", "b_i"),
        state="cosine",
    )
    headings = r"u_i = a_i - \bar{a}", r"v_i = b_i - \bar{b}"
    yield Step(
        "Pearson correlation",
        "Subtract each list’s mean, $a and $b, then take the cosine. So a harsh critic and a kind "
        "one agree if their marks rise and fall together."
        + " A list that never varies has no correlation."
        * (found.pearson is None),
        r"\frac{\sum u_i v_i}{\sqrt{\sum u_i^2 \sum v_i^2}} = $ratio = $s",
        {"a": mean_a, "b": mean_b, "ratio": ratio(found.deviations), "s": found.pearson},
        table("uv", a - mean_a, b - mean_b, found.deviations, *headings),
        state="pearson",
    )
    ab, aa, bb = found.products
    yield Step(
        "Tanimoto similarity",
        "Reuse the cosine’s three sums. For lists of 0 and 1 this is the number of items that both "
        "have, over the number that either has."
        + " Here neither has anything."
        * (found.tanimoto is None),
        r"\frac{\sum a_i b_i}{\sum a_i^2 + \sum b_i^2 - \sum a_i b_i} = \frac{$ab}{$terms} = $s",
        {"ab": ab, "terms": first_terms(np.array([aa, bb, -ab])), "s": found.tanimoto},
        state="tanimoto",
    )
