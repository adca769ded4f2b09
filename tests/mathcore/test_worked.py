import doctest
import inspect
import pickle
import sqlite3
import subprocess
import sys
import weakref
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, product

import pytest

from mathcore import InputError
from mathcore.worked import (
    STEPS_WANTED,
    Calculation,
    Notice,
    Step,
    Working,
    answer_of,
    calculation,
    run,
    with_working,
)


def count_to(limit):
    for number in range(limit):
        yield Step(str(number), "", method="counting")
        yield Notice("Said once.")
    yield Step("end", "", outcome="not-converged")
    return limit


def test_a_long_run_keeps_its_ends_and_says_what_it_left_out():
    worked = run(count_to(99), max_steps=4)
    assert [step.title for step in worked.steps] == ["0", "1", "Steps left out", "98", "end"]
    assert worked.steps[2].values == {"omitted": 96}
    assert (worked.method, worked.outcome) == ("counting", "not-converged")
    assert worked.notices == ("Said once.",)


def test_the_answer_alone_is_the_same_answer():
    assert answer_of(count_to(5)) == run(count_to(5)).answer == 5


@calculation
def counted(limit: int, fails_at: int = -1, error=ZeroDivisionError) -> Calculation[int]:
    """Counts."""
    for number in range(limit):
        if number == fails_at:
            raise error
        yield Step("Count $n", "", values={"n": number}, method="counting" * (number == 450))
        if number % 450 == 0:
            yield Notice(f"Passed {number}.")
    return limit


@with_working
def third(x: float) -> Calculation[float | InputError]:
    """A third.

    >>> third(3)
    1.0
    """
    yield Step("Divide", "A third of $x is $y.", r"\frac{$x}{3} = $y", {"x": x, "y": x / 3})
    return x / 3 if x else InputError("x", "There is nothing to share.")


@dataclass
class Scale:
    by: int

    @with_working
    def times(self, x: int) -> Calculation[int]:
        """A product.

        >>> Scale(2).times(4)
        8
        """
        yield Step("Multiply", "")
        return self.by * x

    @calculation
    def twice(self, x: int) -> Calculation[int]:
        return (yield from self.times.worked((yield from self.times.worked(x))))


def nested(working):
    yield Step("Before", "")
    return (yield from working)


USES = [
    lambda working: working.answer,
    lambda working: working.steps,
    lambda working: next(working, None),
    lambda working: list(islice(working, 500)),
    lambda working: answer_of(nested(working)),
    lambda working: pickle.dumps(working),
    run,
    repr,
]


@pytest.mark.parametrize("limit", [0, 3, 398, 399, 400, 401, 799, 1500])
def test_no_earlier_use_changes_what_a_working_gives(limit):
    bare = counted.__wrapped__
    alone, inside = run(bare(limit)), run(nested(bare(limit)))
    for uses in product(USES, repeat=2):
        working = counted(limit)
        for use in uses:
            use(working)
        assert (run(working), run(nested(working)), working.answer) == (alone, inside, limit)


def test_a_loop_sees_every_step_of_a_long_working_and_few_are_stored():
    working = counted(5000)
    alive = [weakref.ref(step) for step in working if isinstance(step, Step)]
    assert len(alive) == 5000
    assert sum(each() is not None for each in alive) <= 800
    assert repr(working) == "<Working: 5000, in 5,000 steps>"
    assert (working.method, len(working.notices), len(working.steps)) == ("counting", 12, 401)


def test_two_loops_keep_their_own_places():
    working = counted(700)
    assert all(a is b for a, b in zip(working, working, strict=True))


def test_it_runs_once_and_at_the_call_so_a_connection_may_be_closed():
    @calculation
    def total(connection, numbers):
        yield Step("Ask", "")
        return connection.execute("select 40").fetchone()[0] + sum(numbers)

    with closing(sqlite3.connect(":memory:")) as connection:
        working = total(connection, iter([1, 1]))
    assert working.answer == run(working).answer == answer_of(nested(working)) == 42


def test_bad_input_raises_at_the_call():
    with pytest.raises(ZeroDivisionError):
        counted(10, fails_at=5)


@pytest.mark.parametrize(
    ("first", "later"), [(ZeroDivisionError,) * 2, (KeyboardInterrupt, RuntimeError)]
)
def test_a_late_error_is_raised_whenever_the_working_is_asked(first, later):
    working = counted(1000, 900, first)
    with pytest.raises(first):
        run(working)
    for ask in (repr, str, run, answer_of, lambda working: working.answer):
        with pytest.raises(later):
            ask(working)


def test_steps_are_finished_to_the_digits_asked_and_run_keeps_the_templates():
    working = third.worked(2.0)
    assert working.steps[0].text == "A third of 2 is 0.666667."
    assert working.with_digits(2).steps[0].latex == r"\frac{{2}}{3} = {0.67}"
    assert working.steps[0].latex.endswith("{0.666667}")
    assert run(working).steps[0].text == "A third of $x is $y."
    with pytest.raises(InputError, match="digits"):
        working.with_digits(0)


def test_a_returned_error_is_raised_by_a_plain_call_and_is_the_answer_of_the_working():
    with pytest.raises(InputError, match="nothing to share"):
        third(0)
    assert str(third.worked(0)).startswith("Answer: There is nothing to share.\n")


def test_methods_take_both_decorators():
    scale = Scale(3)
    assert scale.times(2) == scale.times.worked(2).answer == Scale.times(scale, 2) == 6
    assert (scale.twice(2).answer, len(scale.twice(2).steps)) == (18, 2)
    assert list(inspect.signature(scale.times.worked).parameters) == ["x"]


def test_the_decorators_keep_names_signatures_and_examples():
    assert (counted.__name__, counted.__doc__, third.__name__) == ("counted", "Counts.", "third")
    assert inspect.signature(counted).return_annotation == Working[int]
    assert str(inspect.signature(Scale(1).times)) == "(x: int) -> int"
    found = doctest.DocTestFinder().find(sys.modules[__name__])
    assert {test.name.rpartition(".")[2] for test in found if test.examples} == {"third", "times"}


def test_functions_methods_and_workings_can_be_pickled():
    def copied(each):
        return pickle.loads(pickle.dumps(each))

    assert [copied(each) for each in (counted, third, third.worked)] == [
        counted,
        third,
        third.worked,
    ]
    assert copied(Scale(3).times)(2) == copied(Scale(3).times.worked)(2).answer == 6
    assert run(copied(counted(900))) == run(counted(900))


def test_importing_the_runner_loads_no_heavy_library():
    script = "import sys, mathcore.worked; print({'numpy', 'pylatexenc'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_only_a_plain_call_may_skip_steps():
    @with_working
    def wanted(fail=False):
        yield Step("Look", "")
        if fail:
            raise InputError("fail", "As asked.")
        return STEPS_WANTED.get()

    assert (wanted(), wanted.worked().answer) == (False, True)
    with pytest.raises(InputError):
        wanted(fail=True)
    assert wanted.worked().answer
