"""Bayes' rule over a few hypotheses, and the same reasoning in natural frequencies."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mathcore.algebra.sums import abridged
from mathcore.answer_check import Alternative, Convention, Slip
from mathcore.errors import InputError
from mathcore.linalg import exact
from mathcore.linalg.entries import Entry
from mathcore.numerics.arrays import Array, Data, as_array, by_label, labels_of
from mathcore.numerics.floats import Tiny, divide
from mathcore.numerics.labelled_tables import column_labels, columns_by_label
from mathcore.numerics.posteriors import posteriors
from mathcore.params import PROBABILITY, Param
from mathcore.prediction.inputs import check_chances, check_shares, distinct_names
from mathcore.worked import Calculation, Step, Table, calculation, short_repr, with_working

MAX_HYPOTHESES, MAX_OBSERVATIONS = 101, 30
PREVALENCE = Param("prevalence", "", "Share who have it", PROBABILITY, 0.01, (0, 0.5))
SENSITIVITY = Param("sensitivity", "", "Sensitivity", PROBABILITY, 0.9, (0.5, 1))
SPECIFICITY = Param("specificity", "", "Specificity", PROBABILITY, 0.91, (0.5, 1))
_IS_POSITIVE = {True: True, False: False, "positive": True, "negative": False}
_MOST_EXACT_BITS, _MOST_TERMS, _LARGEST_CROWD = 20_000, 6, 10**9


class Frequencies(NamedTuple):
    """Of a `crowd` of cases, how many each hypothesis holds for, and gives the evidence in."""

    crowd: int
    holding: list[Entry]
    showing: list[Entry]
    others: list[Entry]
    matching: Entry  # all that give the evidence


@short_repr("hypotheses", "posterior")
@dataclass(frozen=True)
class Belief:
    """`posterior` is None if the evidence is impossible under every hypothesis."""

    hypotheses: tuple[Any, ...]
    prior: list[Entry]
    joint: list[Entry]
    evidence: Entry
    posterior: list[Entry] | None
    asked: int | None = None  # the hypothesis in question, if it is not simply the likeliest

    @property
    def place(self) -> int:
        chances = self.posterior or self.prior
        return chances.index(max(chances)) if self.asked is None else self.asked

    def slips(self, place: int) -> Iterator[Slip]:
        """What the usual mistakes give for the posterior at this `place`."""
        yield Slip("This is the prior, before the evidence is counted.", self.prior[place], "prior")
        text = "This is prior times likelihood. Divide it by the total of those products."
        yield Slip(text, self.joint[place], "divide")
        if all(self.prior):
            chances = [joint / prior for joint, prior in zip(self.joint, self.prior, strict=True)]
            text = "This is the chance of the evidence given the hypothesis, not the reverse."
            yield Slip(text, chances[place], "weigh")
            text = "This ignores the prior, as if the hypotheses were equally common."
            yield Slip(text, chances[place] / (sum(chances) or 1), "weigh")

    def frequencies(self) -> Frequencies:
        """For a round crowd that is large enough to show the smallest group."""
        crowd, least = 1000, min(filter(None, self.joint), default=1)
        while crowd * least < 1 and crowd < _LARGEST_CROWD:
            crowd *= 10

        def times(chance: Entry) -> Entry:
            return divide(chance, 1 / crowd) if isinstance(chance, Tiny) else crowd * chance

        holding, showing = ([times(p) for p in each] for each in (self.prior, self.joint))
        others = [max(all_ - some, 0) for all_, some in zip(holding, showing, strict=True)]
        return Frequencies(crowd, holding, showing, others, times(self.evidence))

    def whole_cases(self, crowd: int) -> Array:
        """Cases with the evidence (row 0) and without, rounded so that they sum to `crowd`."""
        prior, joint = np.array([self.prior, self.joint], float)
        wanted = crowd * np.concatenate([joint, np.maximum(prior - joint, 0)])
        cases: Array = np.floor(wanted).astype(int)
        cases[np.argsort(cases - wanted, kind="stable")[: crowd - cases.sum()]] += 1
        return cases.reshape(2, -1)


@with_working
def posterior(prior: Data, likelihood: Data) -> Calculation[list[Entry] | None]:
    """Each hypothesis's chance, from its `prior` and a `likelihood` (a row to an observation).

    Labels name the hypotheses and pair them up. The answer is in the order of the prior.

    >>> posterior([0.5, 0.5], [0.75, 0.5])
    [Fraction(3, 5), Fraction(2, 5)]
    """
    return (yield from update_belief(prior, likelihood)).posterior


@calculation
def diagnose(
    prevalence: Entry, sensitivity: Entry, specificity: Entry, results: Data = (True,)
) -> Calculation[Belief]:
    """Whether someone has a condition of this `prevalence`, after one or more `results`.

    `sensitivity` and `specificity` are how often the test is right with the condition, and without.
    A result is True or "positive", or else False or "negative".

    >>> diagnose(0.01, 0.9, 0.91).answer.posterior[0]
    Fraction(10, 109)
    """
    given = {PREVALENCE: prevalence, SENSITIVITY: sensitivity, SPECIFICITY: specificity}
    for param, value in given.items():
        param.check(value)
    share, hit, clear = (exact(value, param.name) for param, value in given.items())
    seen = [_IS_POSITIVE.get(x) for x in np.array(results, object).flat if isinstance(x, Hashable)]
    if None in seen or not 1 <= len(seen) <= MAX_OBSERVATIONS:
        words = 'True, False, "positive" or "negative"'
        raise InputError("results", f"Give 1 to {MAX_OBSERVATIONS} results, each {words}.")
    yield Step(
        "Turn the test’s accuracy into likelihoods",
        "The sensitivity is the chance of a positive result for someone who has the condition. "
        "The specificity is the chance of a negative result for someone who does not, so the "
        "rest of those people get a false alarm.",
        r"P(\text{positive} \mid \text{has it}) = $hit "
        r"\qquad P(\text{positive} \mid \text{does not}) = 1 - $clear = $alarm",
        {"hit": hit, "clear": clear, "alarm": 1 - clear},
    )
    rows = [[hit, 1 - clear] if positive else [1 - hit, clear] for positive in seen]
    belief = yield from update_belief([share, 1 - share], rows, ["has it", "does not"])
    return replace(belief, asked=0)


def complement(diagnosis: Belief, results: Sequence[bool]) -> Alternative:
    """The other posterior of a diagnosis. After a negative result, books ask for this one."""
    other = diagnosis.posterior[1] if diagnosis.posterior else None
    text = "That is the chance of not having the condition after {}. The page gives the chance "
    text += "of having it, which is 1 minus yours."
    if not any(results):
        return Convention(text.format("testing negative: the negative predictive value"), other)
    seen = "testing positive: a false alarm" if all(results) else "these results"
    return Slip(text.format(seen), other, "divide")


@calculation
def update_belief(
    prior: Data, likelihood: Data, hypotheses: Iterable[Any] | None = None
) -> Calculation[Belief]:
    """Observations are taken as independent, once the true hypothesis is known."""
    labels = labels_of(prior) if hypotheses is None else list(hypotheses)
    likelihood = _upright(likelihood, labels)
    labels = labels or column_labels(likelihood)
    likelihood = columns_by_label(likelihood, "likelihood", labels)
    start, rows = _checked(by_label(prior, "prior", labels), likelihood)
    names = distinct_names(labels or None, len(start), "hypotheses", "H")
    length = sum(p.denominator.bit_length() for row in (start, *rows) for p in row)
    is_exact = length <= _MOST_EXACT_BITS / len(rows)
    yield Step(
        "Start from the prior",
        "The prior is the chance of each hypothesis H before the evidence E is seen. Exactly one "
        "hypothesis is true, so these sum to 1.",
        table=Table(["Hypothesis", "Prior"], list(zip(names, start, strict=True))),
        method="Bayes’ rule in " + ("exact fractions" if is_exact else "40-digit decimals"),
        state=Belief(names, start, start, 1, start),
        key="prior",
    )
    before: list[Entry] = start if is_exact else posteriors([[p] for p in start], False).products
    for number, row in enumerate(rows, 1):
        # The belief comes from all the evidence so far, so no rounding is carried forward.
        so_far = list(zip(start, *rows[:number], strict=True))
        belief = Belief(names, start, *posteriors(so_far, is_exact))
        products, total, _ = posteriors(list(zip(before, row, strict=True)), is_exact)
        cells = list(zip(names, before, row, products, strict=True))
        yield _weigh_step(cells, total, number if len(rows) > 1 else 0)
        if not belief.posterior:
            text = (
                "Every product is 0: no hypothesis with any chance allows this evidence, so the "
                "posterior is undefined. Check the likelihoods, or add a hypothesis."
            )
            yield Step("The evidence is impossible", text, "P(E) = 0", outcome="undefined")
            break
        yield _divide_step(belief, products, total)
        before = belief.posterior
    return belief


def _upright(table: Any, labels: Sequence[Any]) -> Any:
    """With a column for each hypothesis, where a frame has a row for each."""
    if len(columns := column_labels(table)) == 1 and hasattr(type(table), "columns"):
        return table.T if labels_of(table) else as_array(table, "likelihood", exact=True)
    return table.T if set(columns) != set(labels_of(table)) == set(labels) != set() else table


def _checked(prior: Data, likelihood: Data) -> tuple[list[Fraction], list[list[Fraction]]]:
    start = [exact(p, "prior") for p in as_array(prior, "prior", least=0, exact=True).tolist()]
    if not 2 <= len(start) <= MAX_HYPOTHESES:
        raise InputError("prior", f"Give a prior for each of 2 to {MAX_HYPOTHESES} hypotheses.")
    check_shares(start, "prior", "The prior")
    matrix = np.atleast_2d(as_array(likelihood, "likelihood", (1, 2), exact=True))
    matrix = matrix.T if matrix.shape[1] == 1 else matrix
    if matrix.shape[1] != len(start):
        need = f"Each row needs {len(start)} likelihoods, one for each prior"
        raise InputError("likelihood", f"{need}, not {matrix.shape[1]}.")
    if matrix.shape[0] > MAX_OBSERVATIONS:
        limit = f"There can be up to {MAX_OBSERVATIONS} rows."
        raise InputError("likelihood", f"{limit} Multiply some together.")
    rows = [[exact(p, "likelihood") for p in row] for row in matrix.tolist()]
    for number, row in enumerate(rows, 1):
        check_chances(row, "likelihood", f"Row {number}")
    return start, rows


def _weigh_step(rows: Sequence[Sequence[Any]], total: Entry, number: int) -> Step:
    text = "The last posterior is now the prior. " if number > 1 else ""
    terms = abridged("+", (row[-1] for row in rows), _MOST_TERMS)
    return Step(
        "Weigh observation $number" if number else "Weigh the evidence",
        f"{text}The likelihood is the chance of seeing this if the hypothesis is true. Prior times "
        "likelihood is the chance of both, and these products add up to the chance of seeing it.",
        r"P(E) = \sum_H P(H) \, P(E \mid H) = $terms = $total",
        {"number": number, "terms": terms, "total": total},
        Table(["Hypothesis", "Prior", "Likelihood", "Product"], rows, ["Total", 1, "", total]),
        key="weigh",
    )


def _divide_step(belief: Belief, products: list[Entry], total: Entry) -> Step:
    assert belief.posterior
    place = belief.place if len(products) > 2 else 0
    rows = list(zip(belief.hypotheses, belief.posterior, strict=True))
    return Step(
        "Divide by the total",
        "Only the cases that give this evidence are still possible. Each hypothesis’s share of "
        "them is its posterior. For “$name”:",
        r"P(H \mid E) = \frac{P(H) \, P(E \mid H)}{P(E)} = \frac{$joint}{$total} = $p",
        {"name": rows[place][0], "joint": products[place], "total": total, "p": rows[place][1]},
        Table(["Hypothesis", "Posterior"], rows),
        state=belief,
        key="divide",
    )
