"""Typed structural equations: read, checked and put in causal order."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.errors import InputError, quoted
from mathcore.expressions import CONSTANTS, FUNCTIONS, unknown_name
from mathcore.grammar.expressions import Call, Expression, Name, parse_statement, walk

FIELD = "model"
MAX_EQUATIONS = 20
_EXAMPLE = "y = 0.5 * x + Normal(0, 1)"


@dataclass(frozen=True)
class Equation:
    name: str
    right: Expression
    causes: tuple[str, ...]


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Reports any bad input as the model's, saying where it is."""
    try:
        yield
    except InputError as error:
        raise InputError(FIELD, f"{subject}: {error.message}") from None


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def family_of(call: Call) -> type[Distribution]:
    families = {family.__name__: family for family in distributions.families()}
    for name, family in families.items():
        if _key(call.function) in (_key(name), _key(family.slug)):
            return family
    if call.function == "N":
        cause = "Books differ on whether N(μ, ·) takes σ or σ²."
        raise InputError(FIELD, f"{cause} Write Normal(0, 2), or Normal(0, variance=4).")
    raise unknown_name(FIELD, call.function, [*families, *FUNCTIONS])


def read_model(text: str) -> list[Equation]:
    """One equation to a line, in any order; `#` starts a comment. Causes come first in the list."""
    rights: dict[str, Expression] = {}
    for number, line in enumerate(text.splitlines(), 1):
        for part in filter(str.strip, line.partition("#")[0].split(";")):
            with about(f"Line {number}"):
                name, right = _equation(part)
                if name in rights:
                    raise InputError(FIELD, f"{quoted(name)} already has an equation.")
            rights[name] = right
            if len(rights) > MAX_EQUATIONS:
                raise InputError(FIELD, f"A model can have at most {MAX_EQUATIONS} equations.")
    if not rights:
        raise InputError(FIELD, f"There are no equations. Write something like {_EXAMPLE}.")
    equations = {
        name: Equation(name, right, _causes(name, rights)) for name, right in rights.items()
    }
    try:
        order = TopologicalSorter({name: each.causes for name, each in equations.items()})
        return [equations[name] for name in order.static_order()]
    except CycleError as error:
        cycle = " → ".join(error.args[1])
        raise InputError(FIELD, f"These form a cycle, so none can come first: {cycle}.") from None


def _equation(text: str) -> tuple[str, Expression]:
    statement = parse_statement(text, FIELD, _EXAMPLE)
    if not isinstance(statement.left, Name) or statement.relation not in ("=", "~"):
        raise InputError(FIELD, f"Put one name, then =, then its causes, as in {_EXAMPLE}.")
    return statement.left.text, statement.right


def _causes(name: str, rights: dict[str, Expression]) -> tuple[str, ...]:
    used = [node.text for node in walk(rights[name]) if isinstance(node, Name)]
    with about(f"In the equation for {name}"):
        for cause in used:
            if cause not in rights and cause not in CONSTANTS:
                raise unknown_name(FIELD, cause, list(rights))
    return tuple(dict.fromkeys(cause for cause in used if cause in rights))
