"""Cutting from an evolved program what does nothing for its fit."""

from collections.abc import Iterator

from mathcore.evolution.fitness import Scored, Scorer
from mathcore.evolution.interpreter import execute
from mathcore.evolution.nodes import MEMORY_KINDS, Program, branch, children, constant, grafted

_SLACK = 1e-3  # the share by which the error may grow
_MARGIN = 0.8  # or the share of the tolerance that it may grow to
_PASSES = 2


def pruned(best: Scored, scorer: Scorer) -> Scored:
    """The same fit with its scaling as nodes, as few others as will do, and short constants."""
    allowed = max(best.error * (1 + _SLACK), scorer.exact)
    if best.error <= scorer.goal:
        allowed = min(max(allowed, _MARGIN * scorer.goal), scorer.goal)
    # Scaling goes on being refitted at first, as it can take over the work of some nodes.
    for _ in range(_PASSES):
        best = _pass(best, scorer, allowed, scorer.settings.scaled)
    return _pass(scorer.score(best.whole, best.found), scorer, allowed, False)


def _pass(current: Scored, scorer: Scorer, allowed: float, scaled: bool) -> Scored:
    place = 0
    while place < len(current.program):
        program, cut, slots = current.program, branch(current.program, place), current.found
        simpler = (grafted(program, cut, each) for each in _simpler(program[cut], scorer))
        tried = (scorer.score(each, slots, scaled) for each in simpler)
        current = next((each for each in tried if each.error <= allowed), current)
        place += len(current.program) == len(program)
    return current


def _simpler(part: Program, scorer: Scorer) -> Iterator[Program]:
    if part[0].kind == "constant":
        roundings = (float(f"{part[0].value:.{digits}g}") for digits in (1, 2, 3, 4, 6, 9, 12))
        yield from map(constant, dict.fromkeys(roundings))
        return
    yield from (part[child] for child in children(part, 0))
    if len(part) > 1 and MEMORY_KINDS.isdisjoint(node.kind for node in part):
        yield constant(execute(part, scorer.inputs[:1]).outputs[0])
