"""Typed structural equations: read, checked and put in causal order."""

import re
from collections.abc import Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from mathcore import distributions
from mathcore.algebra import expressions
from mathcore.algebra.expressions import CONSTANTS, FUNCTIONS, typeset, unknown_name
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


class Equation(NamedTuple):
    name: str
    right: Expression
    causes: tuple[str, ...]

    @property
    def as_read(self) -> Formula:
        return Formula("$left = $right", left=typeset(Name(self.name)), right=typeset(self.right))


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


@cache
def _families() -> dict[str, type[Distribution]]:
    known = distributions.families()
    return {_key(name): each for each in known for name in (each.__name__, each.slug)}


def distribution_of(call: Call, values: Sequence[float]) -> Distribution:
    """The distribution that a call names, given its operands' values."""
    if family := _families().get(_key(call.function)):
        given = list(zip(call.keywords, values, strict=True))
        return family(*(x for key, x in given if not key), **{key: x for key, x in given if key})
    if call.function == "N":
        cause = "Books differ on whether N(μ, ·) takes σ or σ²."
        raise InputError(FIELD, f"{cause} Write Normal(0, 2), or Normal(0, variance=4).")
    known = [each.__name__ for each in distributions.families()]
    raise unknown_name(FIELD, call.function, [*known, *FUNCTIONS])


def read_model(text: str) -> tuple[list[Equation], list[str]]:
    """The equations, causes first, and notices on how they were read.

    They come one to a line, in any order, and `#` starts a comment.
    """
    numbers, spans = zip(*_lines(text), strict=True)
    names = [_defined(text[slice(*span)], n) for n, span in zip(numbers, spans, strict=True)]
    vocabulary = Vocabulary(names, _families_in(text, names))
    reading = ExpressionReader(text, FIELD, _EXAMPLE, vocabulary, spans)
    rights: dict[str, Expression] = {}
    for index, name in enumerate(names):
        with error_context(FIELD, f"Line {numbers[index]}"):
            if name_key(name) in map(name_key, rights):
                raise InputError(FIELD, f"{quoted(name)} already has an equation.")
            rights[name] = reading.sides(index, 2, 2)[0][1]
    notices = reading.notices + expressions.reading_notices(*rights.values())
    if "e" not in rights and any(map(_has_lone_e, rights.values())):
        mend = "For an error term, add a line such as e = Normal(0, 1)."
        notices.append(f"e is read as 2.718…. {mend}")
    causes = {name: _causes(name, rights) for name in rights}
    try:
        order = TopologicalSorter(causes).static_order()
        return [Equation(name, rights[name], causes[name]) for name in order], notices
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
    found = set()
    code = re.sub("#.*", lambda comment: " " * len(comment[0]), plain_characters(text))
    # Every word is matched, so that no search starts again inside a long one.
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
        if _key(name) in _families() and not is_product:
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
