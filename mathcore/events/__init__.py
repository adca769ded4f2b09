"""Questions asked of a distribution: events, values, quantiles and samples, with their working."""

from mathcore.events.event_probability import probability, tail_area
from mathcore.events.interval_probability import region_probability
from mathcore.events.parsing import Event, read_event
from mathcore.events.regions import Region

__all__ = ["Event", "Region", "probability", "read_event", "region_probability", "tail_area"]
