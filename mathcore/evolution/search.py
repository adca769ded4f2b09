"""The search: a loop of generations, and the pruning of its winner."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from operator import attrgetter
from typing import Any

import numpy as np

from mathcore.errors import InputError
from mathcore.evolution.fitness import Scored, Scorer, least_error_without_memory, ranking
from mathcore.evolution.interpreter import execute
from mathcore.evolution.nodes import MEMORY_KINDS, Program, branch, children, constant, grafted
from mathcore.evolution.operators import Birth, Breeder
from mathcore.evolution.result import Evolved, Generation, as_columns, default_names
from mathcore.evolution.settings import Settings
from mathcore.evolution.steps import StepWriter
from mathcore.numerics.arrays import Data, Floats, check_paired, column_names
from mathcore.worked import Calculation, Notice, Step, with_working

BUDGET = 15_000_000
MAX_ROWS, MAX_ROWS_WITH_MEMORY, MAX_INPUTS = 100_000, 2_000, 12
SEARCHED_ROWS, SEARCHED_ROWS_WITH_MEMORY = 500, 60
_ALWAYS_FOLLOWED = 3  # later births are shown only when they set a record
_SLACK = 1e-3  # the share by which pruning may raise the error
_MARGIN = 0.8  # or the share of the tolerance that it may raise it to
_PASSES = 2
_ENDINGS = {
    "fitted": "The error is small enough, so the search stops at generation $count.",
    "generations": "The search stops after the $count generations allowed.",
    "budget": "The search has used its budget of work, and stops at generation $count.",
    "sample": "The rows searched are fitted at generation $count, but the other rows are not.",
}


@with_working
def evolve(
    inputs: Data,
    target: Data,
    settings: Settings | None = None,
    names: Sequence[str] = (),
    target_name: str = "",
    **changes: Any,
) -> Calculation[Evolved]:
    """Breed a formula for `target` from `inputs`, which has a row for each case.

    The `changes`, such as seed=2, are to the default `settings` or to those given. The formula
    uses `names` and `target_name`, or else those of a data frame.

    >>> fit = evolve([1, 2, 3, 4, 5], [3, 9, 19, 33, 51], seed=1)
    >>> fit.stopped, fit.predict([10]).round(6).tolist()
    ('fitted', [201.0])
    """
    if not isinstance(settings, Settings | None):
        raise InputError("settings", "Give a Settings, or give each by name, such as seed=2.")
    chosen = asdict(settings or Settings())
    for name in changes.keys() - chosen.keys():
        raise InputError(name, f"There is no such setting. Use any of: {', '.join(chosen)}.")
    settings = Settings(**chosen | changes)
    check_paired(inputs=inputs, target=target)
    rows, wanted = _checked(inputs, target, settings)
    own = column_names(inputs)
    names = own if set(names) == set(own) else list(names)
    names = names or own or default_names(rows.shape[1])
    if len(names) != rows.shape[1]:
        raise InputError("names", f"Give a name for each of the {rows.shape[1]} inputs.")
    target_name = target_name or "".join(column_names(target)) or "y"
    everything = Scorer(rows, wanted, settings)
    searched = yield from _searched(len(rows), settings)
    scorer = Scorer(rows[searched], wanted[searched], settings)
    writer = StepWriter(names, target_name, scorer)
    floor = least_error_without_memory(rows, wanted)
    yield writer.scoring()
    if floor > everything.goal:
        text = (
            "Some rows have the same inputs but a different $target, so no formula of the inputs "
            "alone can have an error below $floor. Only a program that remembers earlier rows, "
            "with store and recall, could do better."
        )
        yield Step("What no formula can do", text, values={"target": target_name, "floor": floor})
    records, history, stopped = yield from _generations(scorer, writer)
    final = yield from _winner(records, scorer, everything, writer)
    if final.error <= everything.goal:
        stopped = "fitted"
    elif stopped == "fitted":
        stopped = "sample"
    yield from writer.trial(final)
    text = _ENDINGS[stopped] + " On all $rows rows, the best program has an error of $error."
    values = {"count": len(history), "rows": len(rows), "error": final.error}
    yield Step("Stop", text, values=values, outcome="" if stopped == "fitted" else "not-converged")
    varies = everything.spread > everything.exact
    share = final.error / everything.spread if varies else 0
    return Evolved(
        program=final.program,
        slots=final.found,
        error=final.error,
        r_squared=1 - share * share if varies else None,
        error_without_memory=floor,
        needs_memory=floor > everything.goal,
        stopped=stopped,
        history=history,
        names=names,
        target_name=target_name,
        inputs=rows,
        target=wanted,
    )


evolving = evolve.worked


def _generations(
    scorer: Scorer, writer: StepWriter
) -> Calculation[tuple[list[Scored], list[Generation], str]]:
    """The programs that set a record, a summary of each generation, and why they ended."""
    settings, breeder = scorer.settings, Breeder(scorer.settings, scorer.inputs.shape[1])
    records: list[Scored] = []
    history: list[Generation] = []
    ranked: list[Scored] = []
    kept = settings.survivors
    for number in range(1, settings.generations + 1):
        births = [breeder.birth(ranked) for _ in ranked[kept:]]
        programs = [birth.child for birth in births] or breeder.first_generation()
        scored = []
        for program in programs:
            scored.append(scorer.score_member(program))
            if scorer.work > BUDGET:
                break
        best = min(scored, key=attrgetter("rank"))
        record = not records or best.rank < records[-1].rank
        if births and (record or number <= _ALWAYS_FOLLOWED):
            followed = scored.index(best) if number > _ALWAYS_FOLLOWED else _fullest(births, scored)
            yield from writer.birth(births[followed], ranked, scored[followed])
        ranked = ranking(ranked[:kept] + scored)
        records += [best] * record
        errors = sorted(each.error for each in ranked)
        size = sum(len(each.program) for each in ranked) / len(ranked)
        history.append(Generation(records[-1].error, errors[len(errors) // 2], size))
        yield writer.generation(number, ranked, record)
        if records[-1].error <= scorer.goal:
            return records, history, "fitted"
        if scorer.work > BUDGET:
            return records, history, "budget"
    return records, history, "generations"


def _fullest(births: Sequence[Birth], scored: Sequence[Scored]) -> int:
    """The best of the children that had two parents and the most done to them."""

    def order(place: int) -> tuple[int, tuple[bool, float, int]]:
        changes = births[place].crossover, births[place].mutation
        idle = sum(not each or each.after == each.before for each in changes)
        return idle - len(set(map(min, births[place].tournaments))), scored[place].rank

    return min(range(len(scored)), key=order)


def _winner(
    records: Sequence[Scored], scorer: Scorer, everything: Scorer, writer: StepWriter
) -> Calculation[Scored]:
    """The latest record that beats the mean on all rows, tidied; failing that, the mean."""
    mean = everything.score(constant(everything.mean), scorer.settings.empty_slots)
    scorer.work = 0
    for best in reversed(records):
        if scorer.work + everything.work > BUDGET / 4:
            break
        if scorer.score(best.whole, best.found).error == math.inf:
            continue
        tidy = _pruned(best, scorer)
        final = everything.score(tidy.program, best.found)
        if final.error <= mean.error * 1.001 + everything.exact:
            if best is not records[-1]:
                yield Notice("The last best program fails on other rows, so an earlier one wins.")
            if final.program != best.program:
                yield writer.pruning(best, final)
            return final
    yield Notice("No program did better on all the rows than guessing the mean, so that is given.")
    return mean


def _pruned(best: Scored, scorer: Scorer) -> Scored:
    """The same fit with its scaling as nodes, as few others as will do, and short constants."""
    allowed = max(best.error * (1 + _SLACK), scorer.exact)
    if best.error <= scorer.goal:
        allowed = min(max(allowed, _MARGIN * scorer.goal), scorer.goal)
    # Scaling goes on being refitted at first, as it can take over the work of some nodes.
    for _ in range(_PASSES):
        best = _prune_once(best, scorer, allowed, scorer.settings.scaled)
    return _prune_once(scorer.score(best.whole, best.found), scorer, allowed, False)


def _prune_once(current: Scored, scorer: Scorer, allowed: float, scaled: bool) -> Scored:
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


def _searched(rows: int, settings: Settings) -> Calculation[Any]:
    """Which rows score the programs. Memory needs them unbroken."""
    most = SEARCHED_ROWS_WITH_MEMORY if settings.has_memory else SEARCHED_ROWS
    if rows <= most:
        yield Notice(
            f"All {rows} rows are used in the search, and none is held out to test it. A formula "
            "can fit them and still predict badly, so try it on new rows."
        )
        return slice(rows)
    which = f"the first {most}" if settings.has_memory else f"a random {most}"
    yield Notice(f"Programs compete on {which} rows. The winner is then measured on all {rows:,}.")
    if settings.has_memory:
        return slice(most)
    return np.sort(np.random.default_rng(settings.seed).choice(rows, most, replace=False))


def _checked(inputs: Data, target: Data, settings: Settings) -> tuple[Floats, Floats]:
    rows, wanted = as_columns(inputs), as_columns(target, "target")
    if wanted.shape != (len(rows), 1):
        raise InputError("target", "Give one target for each row of inputs.")
    if not 1 <= rows.shape[1] <= MAX_INPUTS:
        raise InputError("inputs", f"Choose 1 to {MAX_INPUTS} inputs, not {rows.shape[1]}.")
    most = MAX_ROWS_WITH_MEMORY if settings.has_memory else MAX_ROWS
    if not 2 <= len(rows) <= most:
        needs = "With store or recall, this needs" if settings.has_memory else "This needs"
        raise InputError("table", f"{needs} 2 to {most:,} complete rows, not {len(rows):,}.")
    return rows, np.ascontiguousarray(wanted[:, 0])
