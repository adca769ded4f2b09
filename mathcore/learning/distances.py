"""Five ways to say how alike two lists of numbers are."""

import math
from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import InputError
from mathcore.learning.points import centred
from mathcore.learning.vectors import LISTED, as_vector, first_terms, term_table
from mathcore.numerics.arrays import Array, Data, in_pairs
from mathcore.numerics.floats import Real, square_root
from mathcore.worked import Calculation, Step, Table, short_repr, with_working


@short_repr("euclidean", "manhattan", "cosine", "pearson", "tanimoto")
@dataclass(frozen=True)
class Comparison:
    """A measure that is undefined for these lists is None."""

    euclidean: float
    manhattan: Real
    cosine: float | None
    pearson: float | None
    tanimoto: Real | None
    a: Array
    b: Array
    means: tuple[Real, Real]


@with_working
def compare(a: Data, b: Data) -> Calculation[Comparison]:
    """Two distances and three similarities. Each step's `state` is the name of its measure.

    Args:
        a: A list of numbers.
        b: Another, equally long. Dicts are matched by name.

    >>> compare([3, 0], [0, 4])
    Comparison(euclidean=5, manhattan=7, cosine=0, pearson=-1, tanimoto=0)
    """
    a, b = in_pairs(a=a, b=b)
    a, b = as_vector(a, "a"), as_vector(b, "b")
    if len(a) != len(b):
        raise InputError("b", f"a has {len(a)} numbers and b has {len(b)}. Make them equally long.")
    if a.dtype != b.dtype:
        a, b = a.astype(float), b.astype(float)
    gaps, (mean_a, u), (mean_b, v) = a - b, centred(a), centred(b)
    given = ("a_i", a, ""), ("b_i", b, ""), ("a_i - b_i", gaps, "")
    squared, manhattan, sizes = gaps.dot(gaps), abs(gaps).sum(), abs(gaps[:LISTED])
    yield Step(
        "Euclidean distance",
        "The length of the straight line from a to b. Squaring lets one large gap outweigh many "
        "small ones.",
        r"\sqrt{\sum (a_i - b_i)^2} = \sqrt{$terms} = $d",
        {"terms": first_terms(sizes**2), "d": (euclidean := square_root(squared))},
        term_table(*given, ("(a_i - b_i)^2", sizes**2, squared)),
        state="euclidean",
    )
    yield Step(
        "Manhattan distance",
        "The length of the walk from a to b along a grid of streets. Each gap counts at its size.",
        r"\sum |a_i - b_i| = $terms = $d",
        {"terms": first_terms(sizes), "d": manhattan},
        term_table(*given, ("|a_i - b_i|", sizes, manhattan)),
        state="manhattan",
    )
    cosine, (ab, aa, bb), table = _cosine(a, b, "a_i", "b_i")
    yield Step(
        "Cosine similarity",
        "The cosine of the angle between a and b, as arrows from the origin. Doubling a list does "
        "not change it." + " A list of zeros has no direction." * (cosine is None),
        r"\frac{\sum a_i b_i}{\sqrt{\sum a_i^2 \sum b_i^2}} = \frac{$ab}{\sqrt{$aa \times $bb}}"
        " = $s",
        {"ab": ab, "aa": aa, "bb": bb, "s": cosine},
        table,
        state="cosine",
    )
    pearson, (uv, uu, vv), table = _cosine(u, v, r"u_i = a_i - \bar{a}", r"v_i = b_i - \bar{b}")
    constant = " A list that never varies has no correlation." * (pearson is None)
    yield Step(
        "Pearson correlation",
        "Subtract each list’s mean, $a and $b, then take the cosine. So a harsh critic and a kind "
        f"one agree if their marks rise and fall together.{constant}",
        r"\frac{\sum u_i v_i}{\sqrt{\sum u_i^2 \sum v_i^2}} = \frac{$uv}{\sqrt{$uu \times $vv}}"
        " = $s",
        {"a": mean_a, "b": mean_b, "uv": uv, "uu": uu, "vv": vv, "s": pearson},
        table,
        state="pearson",
    )
    tanimoto = ab / (aa + bb - ab) if aa or bb else None
    yield Step(
        "Tanimoto similarity",
        "Reuse the cosine’s three sums. For lists of 0 and 1 this is the number of items that both "
        "have, over the number that either has." + " Here neither has anything." * (not aa + bb),
        r"\frac{\sum a_i b_i}{\sum a_i^2 + \sum b_i^2 - \sum a_i b_i} = \frac{$ab}{$terms} = $s",
        {"ab": ab, "terms": first_terms([aa, bb, -ab]), "s": tanimoto},
        state="tanimoto",
    )
    return Comparison(euclidean, manhattan, cosine, pearson, tanimoto, a, b, (mean_a, mean_b))


def _cosine(x: Array, y: Array, *headings: str) -> tuple[float | None, list[Real], Table]:
    """With its three sums and their table. Each of the two headings starts with its symbol."""
    sums = [x.dot(y), x.dot(x), y.dot(y)]
    xy, xx, yy = map(Fraction, sums)
    cosine = math.copysign(min(square_root(xy**2 / (xx * yy)), 1), xy) if xx and yy else None
    p, q = (heading.split()[0] for heading in headings)
    s, t = x[:LISTED], y[:LISTED]
    products = zip((f"{p} {q}", f"{p}^2", f"{q}^2"), (s * t, s * s, t * t), sums, strict=True)
    return cosine, sums, term_table((headings[0], x, ""), (headings[1], y, ""), *products)
