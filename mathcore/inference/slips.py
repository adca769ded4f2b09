"""Common slips in hypothesis tests."""

import math
from collections.abc import Iterator
from dataclasses import replace

from mathcore.answer_check import Slip
from mathcore.events import read_event
from mathcore.events.slips import event_slips
from mathcore.worked import TailArea


def p_value_slips(area: TailArea) -> Iterator[Slip]:
    null = area.distribution
    given = {name: value for name, value in null.parameters.items() if name.startswith("df")}
    for slip in event_slips(null, given, read_event(area.event)):
        yield replace(slip, step="The p-value")


def t_slips(statistic: float, df: float) -> Iterator[Slip]:
    """For the t statistic of one sample."""
    n, step = df + 1, "The standard error"
    text = "You divided by n where the standard deviation needs n − 1."
    yield Slip(text, statistic * math.sqrt(n / df), "Summarise")
    yield Slip(
        "You used √(n − 1) in the standard error, not √n.", statistic * math.sqrt(df / n), step
    )
    yield Slip("You divided by s, not by the standard error s/√n.", statistic / math.sqrt(n), step)
