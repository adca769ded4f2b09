"""Entropy, conditional entropy and information gain, in bits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.impurity import MOST_TERMS, bits_of_sizes, entropy_sum_formula, entropy_term
from mathcore.tables.categories import Key, display_value, label
from mathcore.tables.counts import Counts, count_rows, equalities
from mathcore.tables.probability import fraction
from mathcore.tables.source import Column, Source
from mathcore.worked import Calculation, Formula, Step, Table, Value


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
    def rows(self) -> int:
        return self.counts.rows

    @property
    def denominator(self) -> int:
        return self.counts.total

    @property
    def left_out(self) -> int:
        return self.counts.left_out


def entropy_of(counts: Counts, columns: Sequence[Column], given: Sequence[Column]) -> float:
    return bits_of_sizes([counts.sizes_of(given)], [counts.sizes_of([*columns, *given])])


def gain_of(
    counts: Counts, first: Sequence[Column], second: Sequence[Column], given: Sequence[Column]
) -> float:
    added, removed = (given, counts.columns), ([*first, *given], [*second, *given])
    return bits_of_sizes(*([counts.sizes_of(each) for each in side] for side in (added, removed)))


def _name(letter: str, *sides: Sequence[Column], given: Sequence[Column] = ()) -> Formula:
    def listed(columns: Sequence[Column]) -> Formula:
        return Formula.join(",", [column.name for column in columns])

    inside = Formula.join(r";\,", map(listed, sides))
    if given:
        inside = Formula.join(r"\mid", [inside, listed(given)])
    return Formula(f"{letter}($inside)", inside=inside)


def _equation(name: Formula, *sides: Value, bits: float) -> dict[str, Value]:
    result = Formula(r"$bits \text{ bits}", bits=bits)
    return {"equation": Formula.join("=", [name, *sides, result]), "name": name}


def entropy(
    source: Source, columns: Sequence[Column], given: Sequence[Column] = ()
) -> Calculation[EntropyResult]:
    counts = yield from count_rows(source, [*given, *columns])
    yield from counts.notices()
    if not counts.total:
        return EntropyResult(None, _name("H", columns, given=given), counts, ())
    return (yield from _entropy_steps(counts, columns, given))


def _entropy_steps(
    counts: Counts, columns: Sequence[Column], given: Sequence[Column]
) -> Calculation[EntropyResult]:
    bits, name = entropy_of(counts, columns, given), _name("H", columns, given=given)
    joint = counts.margin([*given, *columns])
    if not given:
        parts = yield from _plain_steps(joint, name, bits)
    elif not joint.cut:
        parts = yield from _conditional_steps(joint, columns, given, bits)
    else:
        both, known = entropy_of(counts, joint.columns, ()), entropy_of(counts, given, ())
        rule = Formula.join("-", [_name("H", joint.columns), _name("H", given)])
        text = "There are too many groups to list, so take the difference of two entropies."
        values = _equation(name, rule, Formula.join("-", [both, known]), bits=bits)
        yield Step("Use the chain rule", text, "$equation", values)
        parts = [("Together", both), ("The given alone", known), ("Difference", bits)]
    return EntropyResult(bits, name, counts, parts)


def _plain_steps(
    counts: Counts, name: Formula, bits: float
) -> Calculation[list[tuple[str, float]]]:
    listed, total = counts.listed(), counts.total
    yield from counts.notices()
    terms = {key: entropy_term(count, total) for key, count in listed.items()}
    names = [column.name for column in counts.columns]
    table = Table(
        [*names, "Rows", Formula("p"), Formula(r"-p \log_2 p")],
        [
            [*map(display_value, key), n, Fraction(n, total), terms[key]]
            for key, n in listed.items()
        ],
        ["Total", *[""] * (len(names) - 1), total, 1, bits],
    )
    values = _equation(
        name, Formula(r"-\sum p \log_2 p"), *entropy_sum_formula(listed.values()), bits=bits
    )
    text = "Each value adds its probability times its surprise, −log₂ p."
    yield Step("Find $name", text, "$equation", values, table)
    return [(label(key), term) for key, term in terms.items()]


def _conditional_steps(
    joint: Counts, columns: Sequence[Column], given: Sequence[Column], bits: float
) -> Calculation[list[tuple[str, float]]]:
    groups, total = joint.margin(given), joint.total
    yield from groups.notices()
    listed = groups.listed()
    split: dict[Key, list[int]] = {key: [] for key in listed}
    for key, count in joint.listed(len(joint.cells)).items():
        split.get(joint.project(key, groups.columns), []).append(count)
    within = {
        key: bits_of_sizes([{listed[key]: 1}], [Counter(each)]) for key, each in split.items()
    }
    short = len(listed) <= MOST_TERMS
    subject = Formula.join(",", [column.name for column in columns])
    for key in listed if short else ():
        case = equalities(groups.columns, key)
        name = Formula(r"H($subject \mid $case)", subject=subject, case=case)
        values = _equation(name, *entropy_sum_formula(split[key]), bits=within[key])
        values |= {"case": case, "rows": listed[key]}
        text = "Take the entropy of this group alone, which holds $rows of the rows."
        yield Step("Where $case", text, "$equation", values)

    terms = {key: count / total * within[key] for key, count in listed.items()}
    names = [column.name for column in groups.columns]
    table = Table(
        [*names, "Rows", "Weight", "Entropy", "Weight × entropy"],
        [
            [*map(display_value, key), count, Fraction(count, total), within[key], terms[key]]
            for key, count in listed.items()
        ],
        ["Total", *[""] * (len(names) - 1), total, 1, "", bits],
    )
    products = (Formula.join(r"\times", [fraction(n, total), within[k]]) for k, n in listed.items())
    sums = [Formula.join("+", products)] if short else []
    values = _equation(_name("H", columns, given=given), *sums, bits=bits)
    text = "Average the groups’ entropies, weighting each by its share of the rows."
    yield Step("Find $name", text, "$equation", values, table)
    return [(label(key), term) for key, term in terms.items()]


def information(
    source: Source, first: Sequence[Column], second: Sequence[Column], given: Sequence[Column] = ()
) -> Calculation[EntropyResult]:
    """How far knowing `second` lowers the entropy of `first`."""
    counts = yield from count_rows(source, [*given, *second, *first])
    yield from counts.notices()
    name = _name("I", first, second, given=given)
    if not counts.total:
        return EntropyResult(None, name, counts, ())
    before = yield from _entropy_steps(counts, first, given)
    after = yield from _entropy_steps(counts, first, [*given, *second])
    assert before.bits is not None
    assert after.bits is not None
    bits = gain_of(counts, first, second, given)
    rule = Formula.join("-", [before.name, after.name])
    values = _equation(name, rule, Formula.join("-", [before.bits, after.bits]), bits=bits)
    yield Step("Subtract", "The gain is the uncertainty that was removed.", "$equation", values)
    return EntropyResult(
        bits, name, counts, [("Before", before.bits), ("After", after.bits), ("Gain", bits)]
    )
