"""Answers with their working.

An algorithm is a generator that yields steps and returns its answer. `run` drains it into a
`Worked`; `answer_of` drains the same generator and keeps nothing.

"""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from mathcore.steps import Formula, Notice, Step, Table, TailArea, Value

__all__ = [
    "MAX_STORED_STEPS",
    "Calculation",
    "Formula",
    "Notice",
    "Step",
    "Table",
    "TailArea",
    "Value",
    "Worked",
    "answer_of",
    "run",
]

Answer = TypeVar("Answer")

MAX_STORED_STEPS = 400


Calculation: TypeAlias = Generator[Step | Notice, None, Answer]


@dataclass(frozen=True)
class Worked(Generic[Answer]):
    answer: Answer
    steps: tuple[Step, ...]
    notices: tuple[str, ...]
    method: str
    outcome: str


def run(working: Calculation[Answer], max_steps: int = MAX_STORED_STEPS) -> Worked[Answer]:
    """Drain a calculation. Of a very long one, keep the first and last steps."""
    first: list[Step] = []
    last: deque[Step] = deque(maxlen=max_steps // 2)
    notices: dict[str, None] = {}
    count, method, outcome = 0, "", "ok"
    while True:
        try:
            item = next(working)
        except StopIteration as finished:
            answer: Answer = finished.value
            break
        if isinstance(item, Notice):
            notices[item.text] = None
            continue
        count += 1
        method, outcome = item.method or method, item.outcome or outcome
        (first if len(first) < max_steps // 2 else last).append(item)
    if omitted := count - len(first) - len(last):
        text = "The calculation went on in the same way for $omitted more steps."
        first.append(Step("Steps left out", text, values={"omitted": omitted}))
    return Worked(answer, (*first, *last), tuple(notices), method, outcome)


def answer_of(working: Calculation[Answer]) -> Answer:
    """Drain a calculation for its answer alone."""
    return run(working, max_steps=0).answer
