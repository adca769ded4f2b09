"""The working of each coefficient, case by case."""

from collections.abc import Iterator, Sequence

import numpy as np

from mathcore.correlation.coefficients import Column
from mathcore.inference import ranks
from mathcore.numerics.arrays import Array, Floats
from mathcore.worked import Calculation, Formula, Step, Table, Value

_LISTED = 30


def _table(columns: dict[str, tuple[Array, Value]], counts: Floats) -> Table:
    """The first rows of these columns, each under its LaTeX heading and over its total."""
    if (counts != 1).any():
        columns = {**columns, "f": (counts, counts.sum())}
    cells, totals = zip(*columns.values(), strict=True)
    rows: list[Sequence[Value]] = [
        *zip(*(each[:_LISTED].astype(float) for each in cells), strict=True)
    ]
    rows += [["⋮"] * len(columns)] * (len(counts) > _LISTED)
    return Table([*map(Formula, columns)], rows, ["Sum", *totals[1:]])


def pearson_steps(x: Column, y: Column, r: float, symbol: str, total: int) -> Calculation[float]:
    (mean_x, u), (mean_y, v), f = x.centred, y.centred, x.counts / total
    terms = {"S_{xx}": u * u * f, "S_{yy}": v * v * f, "S_{xy}": u * v * f}
    xx, yy, xy = (float(each.sum()) for each in terms.values())
    xy, weight = xy if r else 0.0, "f" * bool((f != 1).any())
    columns: dict[str, tuple[Array, Value]] = {"x": (x.values, ""), "y": (y.values, "")}
    heads = r"(x - \bar{x})^2", r"(y - \bar{y})^2", r"(x - \bar{x})(y - \bar{y})"
    for head, cells, whole in zip(heads, terms.values(), (xx, yy, xy), strict=True):
        columns[f"{weight} {head}"] = cells, whole
    yield Step(
        "Multiply the deviations" + " of the ranks" * (symbol != "r"),
        "Measure x from its mean, $x, and y from its mean, $y. A case adds to the sum of products "
        "if both are on the same side of their means, and takes from it if not.",
        r"S_{xx} = $xx \qquad S_{yy} = $yy \qquad S_{xy} = $xy",
        {"x": mean_x, "y": mean_y, "xx": xx, "yy": yy, "xy": xy}
        | {
            "neighbours": [end for each in (x, y) for end in (each.values.min(), each.values.max())]
        },
        _table(columns, f),
        key="sums",
    )
    yield Step(
        "Scale the sum",
        "Dividing by the two spreads takes out the units, and leaves a number from −1 to 1.",
        symbol + r" = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}} = \frac{$xy}{\sqrt{$xx \times $yy}} = $r",
        {"xx": xx, "yy": yy, "xy": xy, "r": r},
        key="r",
    )
    return xy


def rank_formula(x: Array, y: Array, counts: Floats) -> tuple[float, float]:
    """The sum of the squared differences of rank, and what Spearman's short cut makes of it."""
    a, b = (ranks.mid_ranks(ranks.codes_of(each), counts) for each in (x, y))
    squares, n = float((a - b) ** 2 @ counts), float(counts.sum())
    return squares, 1 - 6 * squares / (n * (n * n - 1))


def ranking_step(x: Column, y: Column, r: float) -> Step:
    a, b, n = x.ranked.values, y.ranked.values, int(x.counts.sum())
    squares, short = rank_formula(x.codes, y.codes, x.counts)
    text = "Rank each column from its least value. Spearman’s coefficient is Pearson’s for these. "
    if len(np.unique(a)) == len(np.unique(b)) == n:
        text += "With no ties there is a short cut, from the differences d between the ranks."
    else:
        text += "Tied values share the mean of their ranks, so this short cut only comes near it."
    columns: dict[str, tuple[Array, Value]] = {"x": (x.values, ""), "y": (y.values, "")}
    columns |= {r"\text{rank of } x": (a, ""), r"\text{rank of } y": (b, "")}
    columns["f d^2" if (x.counts != 1).any() else "d^2"] = (a - b) ** 2 * x.counts, squares
    latex = r"1 - \frac{6 \sum d^2}{n(n^2 - 1)} = 1 - \frac{6 \times $d}{$n \times ($n^2 - 1)} = $r"
    values = {"d": squares, "n": n, "r": short}
    return Step("Rank the values", text, latex, values, _table(columns, x.counts), key="ranks")


def kendall_steps(found: ranks.PairCounts, x: Column, y: Column, r: float) -> Iterator[Step]:
    tied = [ranks.pairs(each) for each in (found.x_ties, found.y_ties)]
    sizes = found.n, found.concordant, found.discordant, ranks.pairs(found.n), *tied
    values = dict(zip(("n", "c", "d", "all", "tx", "ty"), map(int, sizes), strict=True))
    table = None
    if len(x.values) <= _LISTED:
        order = np.lexsort((y.codes, x.codes))
        a, b, f = x.codes[order], y.codes[order], x.counts[order]
        signs = np.triu(np.sign(a[:, None] - a) * np.sign(b[:, None] - b))
        columns: dict[str, tuple[Array, Value]] = {"x": (x.values[order], "")}
        columns["y"] = y.values[order], ""
        columns[r"\text{concordant}"] = (signs > 0) @ f * f, values["c"]
        columns[r"\text{discordant}"] = (signs < 0) @ f * f, values["d"]
        table = _table(columns, f)
    yield Step(
        "Compare every pair",
        "The $n cases make $all pairs. A pair is concordant if x and y both rise from one case to "
        "the other, and discordant if one rises as the other falls. $tx pairs are tied in x, and "
        "$ty in y." + " Each row counts its pairs with the rows below it." * bool(table),
        r"C = $c \qquad D = $d",
        values,
        table,
        key="sums",
    )
    room = r"\sqrt{($all - $tx) \times ($all - $ty)}" if values["tx"] or values["ty"] else "$all"
    text = "Divide the surplus of concordant pairs by the number of pairs that are not tied."
    latex = rf"\tau_b = \frac{{$c - $d}}{{{room}}} = $r"
    yield Step("Scale the surplus", text, latex, {**values, "r": r}, key="r")
