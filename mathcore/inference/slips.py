"""Common slips in hypothesis tests."""

import math
from collections.abc import Iterator
from dataclasses import replace

from mathcore.answer_check import Alternative, Slip
from mathcore.events import read_event
from mathcore.events.slips import N_FOR_DF, event_slips
from mathcore.inference.decision import TestResult


def p_value_slips(result: TestResult, one_more: str = "") -> Iterator[Alternative]:
    """`one_more` explains a degree of freedom too many, whose cause depends on the test."""
    if area := result.area:
        for slip in event_slips(area.distribution, result.degrees, read_event(area.event)):
            yield replace(slip, text=slip.text.replace(N_FOR_DF, one_more), step="p-value")


def t_slips(t: float, df: float) -> Iterator[Slip]:
    """For the t statistic of one sample."""
    n, step = df + 1, "standard-error"
    text = "You divided by n where the standard deviation needs n − 1."
    yield Slip(text, t * math.sqrt(n / df), "summary")
    yield Slip("You used √(n − 1) in the standard error, not √n.", t * math.sqrt(df / n), step)
    yield Slip("You divided by s, not by the standard error s/√n.", t / math.sqrt(n), step)
