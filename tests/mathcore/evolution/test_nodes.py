from itertools import product

import numpy as np
import pytest

from mathcore.evolution import Settings, UndefinedError
from mathcore.evolution.fitness import Scorer
from mathcore.evolution.interpreter import execute, remembers, visits
from mathcore.evolution.nodes import KINDS, Node, as_lists, branch, constant
from mathcore.evolution.operators import Breeder
from tests.support import program_oracle as oracle

X, STORE, RECALL = Node("input"), Node("store"), Node("recall")
TOTAL = (STORE, Node("add"), RECALL, X)
COLUMN = np.array([[1.0], [2.0], [4.0]])


def on_inputs(kind):
    return (Node(kind), *(Node("input", n) for n in range(KINDS[kind].arity)))


def test_the_oracle_knows_every_kind():
    assert {*oracle.MEANINGS, "store", "recall"} == set(KINDS)


@pytest.mark.parametrize("kind", oracle.MEANINGS)
@pytest.mark.parametrize("row_by_row", [False, True])
def test_each_kind_means_what_it_says(kind, row_by_row):
    program = on_inputs(kind)
    if row_by_row:
        program = (Node("add"), *program, STORE, RECALL)
    assert remembers(program) == row_by_row
    defined = {}
    for row in product([-2.0, -0.5, 0.0, 1.0, 3.0], repeat=KINDS[kind].arity):
        try:
            defined[row] = oracle.MEANINGS[kind](*row)
        except (ValueError, ZeroDivisionError):
            with pytest.raises(UndefinedError):
                execute(program, np.array([row]), [0])
    found = execute(program, np.array(list(defined)), [0]).outputs
    assert found == pytest.approx(list(defined.values()), rel=1e-14)


def test_between_includes_its_ends_and_within_does_not():
    rows = np.array([[1, 1, 3], [3, 1, 3], [3.01, 1, 3], [2, 3, 1]])
    assert execute(on_inputs("between"), rows).outputs.tolist() == [-1, -1, 0, 0]
    rows = np.array([[5, 3, 2], [5, 3, 2.01], [3, 5, -2.01], [1, 1, 0]])
    assert execute(on_inputs("within"), rows).outputs.tolist() == [0, 1, 1, 0]


def test_an_undefined_branch_is_not_hidden_by_a_test_above_it():
    program = (Node("within"), Node("divide"), X, *constant(0), X, X)
    with pytest.raises(UndefinedError):
        execute(program, COLUMN)


@pytest.mark.parametrize(
    ("program", "outputs", "left"),
    [
        ((STORE, X), [1, 2, 4], (4, 7)),
        ((Node("recall", 1),), [7, 7, 7], (0, 7)),
        ((Node("add"), STORE, X, RECALL), [2, 4, 8], (4, 7)),
        ((Node("add"), RECALL, STORE, X), [1, 3, 6], (4, 7)),
        ((Node("add"), Node("store", 1), X, RECALL), [1, 2, 4], (0, 4)),
        (TOTAL, [1, 3, 7], (7, 7)),
    ],
)
def test_store_and_recall(program, outputs, left):
    run = execute(program, COLUMN, [0, 7])
    assert (run.outputs.tolist(), run.slots) == (outputs, left)


@pytest.mark.parametrize(("memory", "recalled"), [("own", [0, 0, 0]), ("shared", [4, 11, 18])])
def test_only_shared_slots_pass_between_programs(memory, recalled):
    settings = Settings(nodes=["store", "recall"], memory=memory, scaled=False)
    scorer = Scorer(COLUMN, np.zeros(3), settings)
    seen = []
    for writer in ((STORE, X), TOTAL, TOTAL):
        scorer.score_member(writer)
        scorer.score_member((X,))
        seen.append(scorer.score_member((RECALL,)).error)
    assert seen == pytest.approx(recalled)


def test_random_programs_agree_with_the_oracle():
    breeder = Breeder(Settings(nodes=[*KINDS], slots=2), columns=2)
    inputs = np.random.default_rng(1).uniform(0.5, 2, (5, 2))
    rows = [dict(zip("ab", row, strict=True)) for row in inputs.tolist()]
    with_memory = 0
    for _ in range(2000):
        program = breeder.tree(3, 15)
        try:
            found = execute(program, inputs, [1, 2]).outputs
        except UndefinedError:
            continue
        assert found == pytest.approx(oracle.outputs(as_lists(program, "ab"), rows, [1, 2]))
        if remembers(program):
            with_memory += 1
            assert visits(program, inputs[0], [1, 2])[-1].value == pytest.approx(found[0])
    assert with_memory > 20


@pytest.mark.parametrize("kind", KINDS)
def test_breeding_uses_just_the_chosen_kinds_and_keeps_trees_whole(kind):
    breeder = Breeder(Settings(nodes=["add", kind], size=9, population=30), columns=1)
    programs = breeder.first_generation()
    for _ in range(200):
        donor = breeder.pick(programs)
        crossover = breeder.cross(breeder.pick(programs), donor)
        assert crossover.after[crossover.added] == donor[branch(donor, crossover.taken.start)]
        mutation = breeder.mutate(crossover.after)
        assert mutation.after != mutation.before
        programs += [crossover.after, mutation.after]
    assert all(branch(each, 0).stop == len(each) <= 9 for each in programs)
    assert {node.kind for each in programs for node in each} == {"input", "constant", "add", kind}
