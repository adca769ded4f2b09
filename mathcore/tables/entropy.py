"""Entropy, conditional entropy and information gain, in bits."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.impurity import MOST_TERMS, bits_of_sizes, entropy_sum_formula, entropy_term
from mathcore.numerics.weights import ratio
from mathcore.tables.categories import Key, label
from mathcore.tables.counts import Counts, count_rows
from mathcore.tables.probability import fraction
from mathcore.tables.source import Column, Source
from mathcore.worked import Calculation, Formula, Step, Table, Value, short_repr


@short_repr("bits")
@dataclass(frozen=True)
class EntropyResult:
    """An entropy or an information gain; None if there is no row to count."""

    bits: float | None
    name: Formula
    counts: Counts
    parts: Sequence[tuple[str, float]]  # an entropy's terms, or a gain's before, after and gain

    @property
    def equation(self) -> Formula:
        if self.bits is None:
            return Formula(r"$name \text{ is undefined}", name=self.name)
        return Formula(r"$name = $bits \text{ bits}", name=self.name, bits=self.bits)

    @property
    def left_out(self) -> float:
        return self.counts.left_out


def entropy_of(counts: Counts, columns: Sequence[Column], given: Sequence[Column]) -> float:
    return bits_of_sizes([counts.sizes_of(given)], [counts.sizes_of([*columns, *given])])


def gain_of(
    counts: Counts, first: Sequence[Column], second: Sequence[Column], given: Sequence[Column]
) -> float:
    added, removed = (given, counts.columns), ([*first, *given], [*second, *given])
    return bits_of_sizes(*([counts.sizes_of(each) for each in side] for side in (added, removed)))


def _listed(columns: Sequence[Column]) -> Formula:
    return Formula.join(",", [column.name for column in columns])


def _name(letter: str, *sides: Sequence[Column], given: Sequence[Column] = ()) -> Formula:
    inside = Formula.join(r";\,", map(_listed, sides))
    if given:
        inside = Formula.join(r"\mid", [inside, _listed(given)])
    return Formula(f"{letter}($inside)", inside=inside)


def weighted_table(
    groups: Counts, within: Mapping[Key, Fraction | float], measure: str, mean: float
) -> tuple[Table, list[float]]:
    """The mean of a measure that is taken within each group, as a table; and its terms."""
    listed = groups.listed()
    weights, own = [ratio(n, groups.total) for n in listed.values()], [within[k] for k in listed]
    terms = [float(weight * each) for weight, each in zip(weights, own, strict=True)]
    figures: dict[Value, Iterable[Value]] = {"Rows": listed.values(), "Weight": weights}
    figures |= {measure.title(): map(float, own), f"Weight × {measure}": terms}
    return groups.table(figures, "Total", groups.total, 1, "", mean), terms


def _equation(name: Formula, *sides: Value, bits: float) -> dict[str, Value]:
    result = Formula(r"$bits \text{ bits}", bits=bits)
    return {"equation": Formula.join("=", [name, *sides, result]), "name": name}


def entropy(
    source: Source, columns: Sequence[Column], given: Sequence[Column] = ()
) -> Calculation[EntropyResult]:
    counts = yield from count_rows(source, [*given, *columns])
    yield from counts.notices()
    return (yield from _entropy_steps(counts, columns, given))


def _entropy_steps(
    counts: Counts, columns: Sequence[Column], given: Sequence[Column]
) -> Calculation[EntropyResult]:
    name = _name("H", columns, given=given)
    if not counts.total:
        return EntropyResult(None, name, counts, ())
    bits, joint = entropy_of(counts, columns, given), counts.margin([*given, *columns])
    if given and joint.cut:
        both, known = entropy_of(counts, joint.columns, ()), entropy_of(counts, given, ())
        rule = Formula.join("-", [_name("H", joint.columns), _name("H", given)])
        text = "There are too many groups to list, so take the difference of two entropies."
        values = _equation(name, rule, Formula.join("-", [both, known]), bits=bits)
        yield Step("Use the chain rule", text, "$equation", values, key="entropy")
        parts = [("Together", both), ("The given alone", known), ("Difference", bits)]
        return EntropyResult(bits, name, counts, parts)

    groups = joint.margin(given or columns)
    yield from groups.notices()
    listed, total = groups.listed(), groups.total
    if given:
        within = yield from _group_entropies(groups, joint.split(given), columns)
        table, terms = weighted_table(groups, within, "entropy", bits)
        products = [
            Formula.join(r"\times", [fraction(n, total), within[k]]) for k, n in listed.items()
        ]
        sums = [Formula.join("+", products)] if len(products) <= MOST_TERMS else []
        text = "Average the groups’ entropies, weighting each by its share of the rows."
    else:
        sizes = listed.values()
        shares, terms = map(groups.share, sizes), [entropy_term(n, total) for n in sizes]
        figures = {"Rows": sizes, Formula("p"): shares, Formula(r"-p \log_2 p"): terms}
        table = groups.table(figures, "Total", total, 1, bits)
        sums = [Formula(r"-\sum p \log_2 p"), *entropy_sum_formula(sizes)]
        text = "Each value adds its probability times its surprise, −log₂ p."
    values = _equation(name, *sums, bits=bits)
    yield Step("Find $name", text, "$equation", values, table, key="entropy")
    return EntropyResult(bits, name, counts, list(zip(map(label, listed), terms, strict=True)))


def _group_entropies(
    groups: Counts, split: Mapping[Key, list[float]], columns: Sequence[Column]
) -> Calculation[dict[Key, float]]:
    listed = groups.listed()
    within = {key: bits_of_sizes([{n: 1}], [Counter(split[key])]) for key, n in listed.items()}
    for key in listed if len(listed) <= MOST_TERMS else ():
        case = groups.equalities(key)
        name = Formula(r"H($subject \mid $case)", subject=_listed(columns), case=case)
        values = _equation(name, *entropy_sum_formula(split[key]), bits=within[key])
        text = "Take the entropy of this group alone, which holds $rows of the rows."
        yield Step("Where $case", text, "$equation", values | {"case": case, "rows": listed[key]})
    return within


def information(
    source: Source, first: Sequence[Column], second: Sequence[Column], given: Sequence[Column] = ()
) -> Calculation[EntropyResult]:
    """How far knowing `second` lowers the entropy of `first`."""
    counts = yield from count_rows(source, [*given, *second, *first])
    yield from counts.notices()
    name = _name("I", first, second, given=given)
    before = yield from _entropy_steps(counts, first, given)
    after = yield from _entropy_steps(counts, first, [*given, *second])
    if before.bits is None or after.bits is None:
        return EntropyResult(None, name, counts, ())
    bits = gain_of(counts, first, second, given)
    rule = Formula.join("-", [before.name, after.name])
    values = _equation(name, rule, Formula.join("-", [before.bits, after.bits]), bits=bits)
    text = "The gain is the uncertainty that was removed."
    yield Step("Subtract", text, "$equation", values, key="gain")
    parts = [("Before", before.bits), ("After", after.bits), ("Gain", bits)]
    return EntropyResult(bits, name, counts, parts)
