"""Questions asked of a distribution: events, values, quantiles and samples, with their working."""

from mathcore.events.measure import evaluate, measure
from mathcore.events.parsing import Event, read_event
from mathcore.events.probability import probability, tail_area
from mathcore.events.regions import Region

__all__ = ["Event", "Region", "evaluate", "measure", "probability", "read_event", "tail_area"]
