"""What slips and conventions make of each number of a hypothesis test."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mathcore.answer_check import Alternative, Convention, Rounding, Slip, rounded
from mathcore.events import Region, read_event
from mathcore.events.interval_probability import region_probability
from mathcore.events.printed_tables import table_critical_values, table_probabilities
from mathcore.events.regions import Cut
from mathcore.events.slips import N_FOR_DF, event_slips
from mathcore.inference.decision import Hypothesis, TestResult
from mathcore.inference.variants import TURNED, Variant, by_tables

TWO_SIDED = "Yours is the two-sided interval, where the page’s is one-sided like its test."
_OTHER_END = {"interval:lower": "interval:upper", "interval:upper": "interval:lower"}


def alternatives(
    key: str,
    result: TestResult,
    variants: Iterable[Variant] = (),
    hypothesis: Hypothesis | None = None,
    one_more: str = "",
) -> Iterator[Alternative]:
    """`key` names a result, such as "p", or one end of it, such as "interval:lower".

    `one_more` explains a degree of freedom too many, whose cause depends on the test.
    """
    variants, hypothesis = list(variants), hypothesis or Hypothesis()
    yield from _ways(key, result, variants, hypothesis, one_more)
    if key in _OTHER_END and any(way.text == TURNED for way in variants):
        others = [way for way in variants if way.text != TURNED]
        for each in _ways(_OTHER_END[key], result, others, hypothesis, one_more):
            if isinstance(each, Convention) and each.value is not None:
                yield Convention(f"{each.text} {TURNED}", -float(each.value))


def _ways(
    key: str, result: TestResult, variants: Iterable[Variant], hypothesis: Hypothesis, one_more: str
) -> Iterator[Alternative]:
    if not (area := result.area):
        return
    name = key.partition(":")[0]
    yield from _from_tables(key, result)
    if key == "p":
        for each in event_slips(area.distribution, result.degrees, read_event(area.event)):
            yield replace(each, text=each.text.replace(N_FOR_DF, one_more), step="p-value")
    for way in (*variants, *by_tables(result, hypothesis)):
        if way.keys and name not in way.keys:
            continue
        yield way.kind(way.text, _value(key, way.result) if way.p is None else way.p)
        if way.kind is Slip or way.p is not None:
            continue
        for each in _from_tables(key, way.result):
            yield Convention(f"{way.text} {each.text}", each.value)
        for row in by_tables(way.result, hypothesis) if way.kind is Convention else ():
            if row.kind is not Slip and (value := _value(key, row.result)) is not None:
                yield Convention(f"{way.text} {row.text}", value)
                for each in _from_tables(key, row.result) if name == "interval" else ():
                    yield Convention(f"{way.text} {row.text} {each.text}", each.value)


def as_two_sided(
    key: str, result: TestResult, ways: Iterable[Alternative]
) -> Iterator[Alternative]:
    """The interval of `result`, a two-sided test, and its other `ways`, beside a one-sided test."""
    yield Convention(TWO_SIDED, _value(key, result))
    for way in ways:
        yield replace(way, text=f"{TWO_SIDED} {way.text}")


def _value(key: str, result: TestResult) -> float | None:
    name, _, place = key.partition(":")
    if name in ("interval", "critical"):
        ends = getattr(result, name) or ()
        places = ("lower", "upper") if name == "interval" else ("1", "2")
        return dict(zip(places, ends, strict=False)).get(place or places[0])
    numbers = {"p": result.p, "statistic": result.statistic, "estimate": result.estimate}
    return (numbers | result.degrees).get(key)


def _from_tables(key: str, result: TestResult) -> Iterator[Convention]:
    """The p-value of a rounded statistic, or the interval from a rounded critical value."""
    if not (area := result.area):
        return
    if key == "p":
        region = read_event(area.event).region
        yield from table_probabilities(area.distribution, region)
        for places in (2, 3):
            p = region_probability(area.distribution, _to_places(region, places))
            yield Rounding(f"The statistic rounded to {places} decimals gives this.", p, "p-value")
    elif key.startswith("interval") and (edge := abs(result.critical[-1])):
        end, centre = _value(key, result), result.estimate
        if end is None or centre is None:
            return
        for text, used in table_critical_values(edge):
            yield Rounding(text, centre + (end - centre) * used / edge)


def _to_places(region: Region, places: int) -> Region:
    return region.moved(lambda cut: Cut(rounded(float(cut.at), places), cut.above))


def t_slips(t: float, df: float) -> Iterator[Slip]:
    """For the t statistic of one sample."""
    n, step = df + 1, "standard-error"
    text = "You divided by n where the standard deviation needs n − 1."
    yield Slip(text, t * math.sqrt(n / df), "summary")
    yield Slip("You used √(n − 1) in the standard error, not √n.", t * math.sqrt(df / n), step)
    yield Slip("You divided by s, not by the standard error s/√n.", t / math.sqrt(n), step)
