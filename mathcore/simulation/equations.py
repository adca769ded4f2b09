"""Typed structural equations: read, checked and put in causal order."""

import re
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from mathcore import distributions
from mathcore.algebra.expressions import (
    CONSTANTS,
    FUNCTIONS,
    reading_notices,
    typeset,
    unknown_name,
)
from mathcore.distributions import Distribution
from mathcore.errors import InputError, quoted
from mathcore.grammar.errors import check_length
from mathcore.grammar.expressions import ExpressionReader, error_context
from mathcore.grammar.tokens import NO_TOKEN, WORD, SourceText, plain_characters, tokenise
from mathcore.grammar.tree import Call, Expression, Name, Operation, names_in, walk
from mathcore.grammar.vocabulary import Vocabulary, name_key
from mathcore.worked import Formula

FIELD = "model"
MAX_EQUATIONS = 20
_EXAMPLE = "y = 0.5 * x + Normal(0, 1)"


@dataclass(frozen=True)
class Equation:
    name: str
    right: Expression
    causes: tuple[str, ...]

    @property
    def as_read(self) -> Formula:
        return Formula("$left = $right", left=typeset(Name(self.name)), right=typeset(self.right))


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


def read_model(text: str) -> tuple[list[Equation], list[str]]:
    """The equations, causes first, and notices on how they were read.

    They come one to a line, in any order, and `#` starts a comment.
    """
    lines = _lines(text)
    names = [_defined(text[slice(*span)], number) for number, span in lines]
    reading = ExpressionReader(
        text, FIELD, _EXAMPLE, Vocabulary(names, _families_in(text, names)), [s for _, s in lines]
    )
    rights: dict[str, Expression] = {}
    for index, ((number, _), name) in enumerate(zip(lines, names, strict=True)):
        with error_context(FIELD, f"Line {number}"):
            if name_key(name) in map(name_key, rights):
                raise InputError(FIELD, f"{quoted(name)} already has an equation.")
            rights[name] = reading.sides(index, 2, 2)[0][1]
    notices = reading.notices + reading_notices(*rights.values())
    if "e" not in rights and any(map(_has_lone_e, rights.values())):
        notices.append(
            "e is read as 2.718…. For an error term, add a line such as e = Normal(0, 1)."
        )
    equations = {
        name: Equation(name, right, _causes(name, rights)) for name, right in rights.items()
    }
    try:
        order = TopologicalSorter({name: each.causes for name, each in equations.items()})
        return [equations[name] for name in order.static_order()], notices
    except CycleError as error:
        cycle = " → ".join(error.args[1])
        raise InputError(FIELD, f"These form a cycle, so none can come first: {cycle}.") from None


def _lines(text: str) -> list[tuple[int, tuple[int, int]]]:
    """Each equation's line number and place in the text."""
    lines, start = [], 0
    for number, line in enumerate(text.splitlines(keepends=True), 1):
        for part in re.finditer(r"[^;\s][^;]*", line.partition("#")[0].rstrip()):
            lines.append((number, (start + part.start(), start + part.end())))
        start += len(line)
        if len(lines) > MAX_EQUATIONS:
            raise InputError(FIELD, f"A model can have at most {MAX_EQUATIONS} equations.")
    if not lines:
        raise InputError(FIELD, f"There are no equations. Write something like {_EXAMPLE}.")
    return lines


def _defined(equation: str, number: int) -> str:
    check_length(equation, FIELD)
    name, *rest = tokenise(equation) or [NO_TOKEN]
    if name.kind not in ("word", "quoted") or not rest or rest[0].sign not in ("=", "~"):
        mend = f"Put one name, then =, then its causes, as in {_EXAMPLE}."
        raise InputError(FIELD, f"Line {number}: {mend}")
    return name_key(name.text) if re.search("[{₀-₉]", name.text) else name.text


def _families_in(text: str, variables: list[str]) -> set[str]:
    """The words before brackets that name distributions. A variable t leaves t(1 - t) a product."""
    keys = {_key(name) for each in distributions.families() for name in (each.__name__, each.slug)}
    found, code = (
        set(),
        re.sub("#.*", lambda comment: " " * len(comment[0]), plain_characters(text)),
    )
    for call in re.finditer(rf"({WORD})(?:\s*\((?=([^()]*)))?", code):
        if call[2] is None:
            continue
        name = call[1]
        if name == "Exp":
            raise SourceText(text, FIELD).question(
                "Is Exp(…) a distribution or a power of e? Write Exponential(…) or exp(…).",
                {each: [(*call.span(1), each)] for each in ("Exponential", "exp")},
            )
        is_product = name in variables and name in re.findall(WORD, call[2])
        if _key(name) in keys and not is_product:
            found.add(name)
    return found


def _has_lone_e(right: Expression) -> bool:
    nodes = list(walk(right))
    powers = [n for n in nodes if isinstance(n, Operation) and n.operator == "^"]
    return nodes.count(Name("e")) > sum(power.operands[0] == Name("e") for power in powers)


def _causes(name: str, rights: dict[str, Expression]) -> tuple[str, ...]:
    used = names_in(rights[name])
    with error_context(FIELD, f"In the equation for {name}"):
        for cause in used:
            if cause not in rights and cause not in CONSTANTS:
                raise unknown_name(FIELD, cause, list(rights))
    return tuple(cause for cause in used if cause in rights)
