"""Exact moments of structural equations that are linear, by the rules of path analysis."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeGuard

from mathcore.algebra.expressions import FUNCTIONS, evaluate
from mathcore.algebra.linear_forms import LinearForm, add_multiple, linear_form
from mathcore.distributions import Distribution
from mathcore.grammar.tree import Call, Expression, Name, names_in, walk
from mathcore.simulation.equations import FIELD, distribution_of

# A form's unknowns are variables, by name, and independent random terms, as distributions.


def read_form(right: Expression, variables: Sequence[str]) -> LinearForm | None:
    """The right side of an equation as a linear form, if it is one."""

    def atom(node: Expression) -> LinearForm | None:
        if _is_constant(node, variables):
            return {"": float(evaluate(node, {}, FIELD))}
        if isinstance(node, Name):
            return {"": 0, node.text: 1}
        if not (_is_random(node) and all(_is_constant(x, variables) for x in node.operands)):
            return None
        values = [float(evaluate(x, {}, FIELD)) for x in node.operands]
        return {"": 0, distribution_of(node, values): 1}

    try:
        return linear_form(right, atom)
    except ZeroDivisionError:
        return None


def random_terms(form: LinearForm) -> dict[Distribution, float]:
    return {key: weight for key, weight in form.items() if not isinstance(key, str) and weight}


def mean(form: LinearForm) -> float | None:
    """Of a form in random terms alone; None if one of them has no finite mean."""
    return _total(form[""], [(w, term.mean) for term, w in random_terms(form).items()])


def covariance(first: LinearForm, second: LinearForm) -> float | None:
    terms = random_terms(first).items()
    return _total(0, [(w * second[term], term.variance) for term, w in terms if second.get(term)])


def _total(constant: float, moments: list[tuple[float, float | None]]) -> float | None:
    total = constant + sum(w * (math.nan if moment is None else moment) for w, moment in moments)
    return total if math.isfinite(total) else None


def _is_random(node: Expression) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function not in FUNCTIONS


def _is_constant(node: Expression, variables: Sequence[str]) -> bool:
    return set(variables).isdisjoint(names_in(node)) and not any(map(_is_random, walk(node)))


def in_random_terms(form: LinearForm | None, known: Mapping[str, LinearForm]) -> LinearForm | None:
    """The form with its causes substituted out, if all of them are `known` in random terms."""
    causes = [key for key in form or () if key and isinstance(key, str)]
    if not form or not all(cause in known for cause in causes):
        return None
    total = {key: weight for key, weight in form.items() if key not in causes}
    for cause in causes:
        total = add_multiple(total, known[cause], form[cause])
    return total
