"""Answers with their working.

An algorithm is one generator, which yields steps and returns its answer. Under `@calculation` a
call of it gives a `Working`. Under `@with_working` a call gives the answer alone, and `.worked`
gives the `Working`. `run` and `answer_of` take either a `Working` or a bare generator.
"""

import inspect
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial, update_wrapper
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Self,
    TypeAlias,
    TypeVar,
    get_args,
    overload,
)

from mathcore.errors import InputError, counted
from mathcore.formatting.reprs import brief, short_repr
from mathcore.params import Domain, Param
from mathcore.steps import Formula, Notice, Step, Table, TailArea, Value

if TYPE_CHECKING:
    from mathcore.formatting.report import FormattedStep, Report

__all__ = [
    "STEPS_WANTED",
    "Calculation",
    "Formula",
    "Notice",
    "Step",
    "Table",
    "TailArea",
    "Value",
    "Worked",
    "Working",
    "answer_of",
    "calculation",
    "run",
    "short_repr",
    "with_working",
]

Answer = TypeVar("Answer")
Answer_co = TypeVar("Answer_co", covariant=True)
Arguments = ParamSpec("Arguments")
Others = ParamSpec("Others")
Calculation: TypeAlias = Generator[Step | Notice, None, Answer]

MAX_STORED_STEPS = 400
# False during a plain call of a `@with_working` function, so that it may skip costly steps.
STEPS_WANTED = ContextVar("steps_wanted", default=True)
_OMISSION = "steps-left-out"
_DIGITS = Param("digits", "", "Digits", Domain(1, 17, whole=True))


@short_repr("answer", "method", "outcome")
@dataclass(frozen=True)
class Worked(Generic[Answer_co]):
    """What one run gave. The steps are as they were yielded: templates, with unrounded values."""

    answer: Answer_co
    steps: tuple[Step, ...]
    notices: tuple[str, ...]
    method: str
    outcome: str


@dataclass
class _Summary:
    """What is remembered of steps and notices, even if the steps themselves are not kept."""

    count: int = 0
    method: str = ""
    outcome: str = ""
    notices: dict[str, None] = field(default_factory=dict)

    def add(self, item: Step | Notice) -> None:
        if isinstance(item, Notice):
            self.notices[item.text] = None
        else:
            self.count += _stands_for(item)
            self.method, self.outcome = item.method or self.method, item.outcome or self.outcome

    def omission(self, kept: Iterable[Step] = ()) -> list[Step]:
        """The step that stands for all that were not kept, if there are any."""
        if not (omitted := self.count - sum(map(_stands_for, kept))):
            return []
        text = "The calculation went on in the same way for $omitted more steps."
        marks: dict[str, Any] = {"method": self.method, "outcome": self.outcome, "key": _OMISSION}
        return [Step("Steps left out", text, values={"omitted": omitted}, **marks)]


def _stands_for(step: Step) -> Any:
    return step.values["omitted"] if step.key == _OMISSION else 1


def run(working: Calculation[Answer], max_steps: int = MAX_STORED_STEPS) -> Worked[Answer]:
    """Drain a calculation, and keep its steps as they were yielded.

    Args:
        working: A `Working`, or a generator of steps.
        max_steps: Of more steps than this, the first and the last are kept.

    >>> from mathcore.classics import to_roman
    >>> run(to_roman.worked(6)).steps[1].latex
    '$before - $worth = $left'
    """
    first: list[Step] = []
    last: deque[Step] = deque(maxlen=max_steps // 2)
    items, seen = iter(working), _Summary()
    while True:
        try:
            item = next(items)
        except StopIteration as finished:
            steps = (*first, *seen.omission([*first, *last]), *last)
            outcome = seen.outcome or "ok"
            return Worked(finished.value, steps, tuple(seen.notices), seen.method, outcome)
        seen.add(item)
        if isinstance(item, Step):
            (first if len(first) < max_steps // 2 else last).append(item)


def answer_of(working: Calculation[Answer]) -> Answer:
    """Drain a calculation for its answer alone.

    Args:
        working: A `Working`, or a generator of steps.

    >>> from mathcore.classics import to_roman
    >>> answer_of(to_roman.worked(6))
    'VI'
    """
    return run(working, 0).answer


class Working(Generator[Step | Notice, None, Answer_co]):
    """An answer and the steps to it. Print it, or leave it as the last line of a notebook's cell.

    The calculation runs once, at the call: so bad input raises there, and a connection may be
    closed afterwards. Only one of more than 400 steps pauses, and goes on when more is asked for,
    so that a loop can see every step without all being stored.

    Each loop, `yield from` or `run` starts from the first step, and gets the steps as templates.

    >>> from mathcore.classics import to_roman
    >>> working = to_roman.worked(6)
    >>> working
    <Working: 'VI', in 3 steps>
    >>> working.steps[1].text
    'The largest that fits in 6 is 5. So far the numeral is V.'
    """

    digits = 6  # significant ones; set `Working.digits` to change them for every working
    _answer: Answer_co
    _error: BaseException | None = None
    _later = 0  # how many items have come since the pause

    def __init__(self, steps: Calculation[Answer_co]) -> None:
        self._opening: list[Step | Notice] = []
        self._source: Calculation[Answer_co] | None = None
        items = iter(steps)
        try:
            for _ in range(MAX_STORED_STEPS):
                self._opening.append(next(items))
        except StopIteration as finished:
            self._answer = finished.value
        else:
            self._source, self._dropped = items, _Summary()
            self._recent: deque[Step | Notice] = deque()

    @property
    def answer(self) -> Answer_co:
        """The result, unrounded."""
        while self._advance():
            pass
        return self._answer

    @property
    def steps(self) -> "tuple[FormattedStep, ...]":
        """With their numbers in place. Of more than 400, the first and last 200."""
        return self._report().steps

    @property
    def notices(self) -> tuple[str, ...]:
        """What the reader should know about the answer, such as rows that were left out."""
        return self._worked.notices

    @property
    def method(self) -> str:
        """How the answer was found; empty where there is only one way."""
        return self._worked.method

    @property
    def outcome(self) -> str:
        """The word "ok", or one such as "singular" or "not-converged"."""
        return self._worked.outcome

    def with_digits(self, digits: int) -> "Working[Answer_co]":
        """The same working, shown to so many significant digits."""
        other = Working(self)
        other.digits = int(_DIGITS.check(digits))
        return other

    def __iter__(self) -> Calculation[Answer_co]:
        yield from self._opening
        place = 0
        while place < self._later or self._advance():
            if (behind := self._later - place) <= len(self._recent):
                place += 1
                yield self._recent[-behind]
            else:
                place = self._later - len(self._recent)
                yield from map(Notice, [*self._dropped.notices])
                yield from self._dropped.omission()
        return self._answer

    def send(self, value: None, /) -> Step | Notice:
        return next(self._cursor)

    def throw(self, *error: Any) -> Step | Notice:
        return self._cursor.throw(*error)

    def __repr__(self) -> str:
        count = sum(map(_stands_for, self._worked.steps))
        outcome = "" if self.outcome == "ok" else f" ({self.outcome})"
        return f"<Working: {brief(self.answer)}{outcome}, in {counted(count, 'step')}>"

    def __str__(self) -> str:
        return self._report().text()

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        report = self._report()
        return {"text/markdown": report.markdown(), "text/plain": report.text()}

    def __getstate__(self) -> dict[str, Any]:
        _ = self.answer  # a generator cannot be pickled, so finish it
        return {name: value for name, value in vars(self).items() if name != "_cursor"}

    @cached_property
    def _cursor(self) -> Calculation[Answer_co]:
        return iter(self)

    @cached_property
    def _worked(self) -> Worked[Answer_co]:
        return run(self)

    def _report(self) -> "Report":
        from mathcore.formatting.report import Report  # it loads NumPy and tables of LaTeX

        return Report(self._worked, int(_DIGITS.check(self.digits)))

    def _advance(self) -> bool:
        """Take one more item from a paused calculation, unless it has finished."""
        if self._error:
            raise self._error
        if self._source is None:
            return False
        try:
            self._recent.append(next(self._source))
            self._later += 1
            if len(self._recent) > MAX_STORED_STEPS:
                self._dropped.add(self._recent.popleft())
        except StopIteration as finished:
            self._answer, self._source = finished.value, None
        except BaseException as error:
            # A generator that has raised would next claim to have finished, with None.
            stopped = RuntimeError("This calculation was interrupted. Call it again.")
            self._error = error if isinstance(error, Exception) else stopped
            raise
        return self._source is not None


def calculation(
    algorithm: Callable[Arguments, Calculation[Answer]],
) -> Callable[Arguments, Working[Answer]]:
    """Make a generator function or method return a `Working`.

    Args:
        algorithm: It yields steps and notices, and returns its answer.

    >>> @calculation
    ... def halve(x):
    ...     yield Step("Halve", "Half of $x is $half.", values={"x": x, "half": x / 2})
    ...     return x / 2
    >>> print(halve(3))
    Answer: 1.5
    <BLANKLINE>
    1. Halve
       Half of 3 is 1.5.
    """

    def start(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Working[Answer]:
        return Working(algorithm(*args, **kwargs))

    _describe(start, algorithm, Working.__class_getitem__)  # type: ignore[attr-defined]
    return start


class WithWorking(Generic[Arguments, Answer_co]):
    """A function that returns its answer, and whose `worked` returns a `Working`."""

    __qualname__: str

    def __init__(self, algorithm: Callable[Arguments, Calculation[Answer_co]]) -> None:
        _describe(self, algorithm, lambda answer: answer)
        self._algorithm = algorithm
        self.worked = calculation(algorithm)
        self.worked.__qualname__ += ".worked"  # where pickle will look for it

    def __call__(
        self: "WithWorking[Arguments, Answer | InputError]",
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Answer:
        before = STEPS_WANTED.set(False)
        try:
            answer = answer_of(self._algorithm(*args, **kwargs))
        finally:
            STEPS_WANTED.reset(before)
        if isinstance(answer, InputError):
            raise answer
        return answer

    @overload
    def __get__(self, instance: None, owner: type, /) -> Self: ...
    @overload
    def __get__(
        self: "WithWorking[Concatenate[Any, Others], Answer]", instance: object, owner: type, /
    ) -> "WithWorking[Others, Answer]": ...
    def __get__(self: Any, instance: object, owner: type | None = None, /) -> Any:
        if instance is None:
            return self
        method = partial(self, instance)
        worked = partial(self.worked, instance)
        vars(method).update(worked=worked, __name__=self.__name__, __doc__=self.__doc__)
        return method

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<function {self.__qualname__}, with .worked>"


def with_working(
    algorithm: Callable[Arguments, Calculation[Answer]],
) -> WithWorking[Arguments, Answer]:
    """Make a generator function or method return its answer, and give it `.worked(...)`.

    Args:
        algorithm: It yields steps and notices, and returns its answer. Where there is none, as
            for the inverse of a singular matrix, it may return an `InputError`: a plain call
            raises that, and `.worked` has it as the answer, after the steps that led to it.

    >>> @with_working
    ... def halve(x):
    ...     yield Step("Halve", "Divide by 2.")
    ...     return x / 2
    >>> halve(3), halve.worked(3)
    (1.5, <Working: 1.5, in 1 step>)
    """
    return WithWorking(algorithm)


def _describe(wrapper: Any, algorithm: Callable[..., Any], returned: Callable[[Any], Any]) -> None:
    """Give `help` the algorithm's name, text and parameters, and what the wrapper returns."""
    update_wrapper(wrapper, algorithm)
    signature = inspect.signature(algorithm)
    *_, answer = get_args(signature.return_annotation) or [Any]
    wrapper.__signature__ = signature.replace(return_annotation=returned(answer))
