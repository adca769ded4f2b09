"""The questions asked of a distribution, as a short program for each tool that has the family."""

from collections.abc import Iterator
from fractions import Fraction

from mathcore.distributions import Distribution
from mathcore.distributions.snippets import Snippet, snippets
from mathcore.events.interval_probability import (
    IntervalProbability,
    interval_probabilities,
    total_probability,
)
from mathcore.events.summary import Questions
from mathcore.numerics.floats import SMALLEST_PLAIN

_MOST_VALUES = 5


def code_snippets(distribution: Distribution, questions: Questions) -> dict[str, str]:
    """One line for the event, then for each x its density and CDF, then each quantile."""
    if not (questions.event or questions.at or questions.probs):
        questions = Questions(at=[Fraction(1)], probs=[Fraction(1, 2)])
    sums = []
    if event := questions.event:
        regions = [event.region & event.given, event.given] if event.given else [event.region]
        sums = [interval_probabilities(distribution, region) for region in regions]
    lines = {
        tool.title: [*tool.setup, *_lines(tool, sums, questions)] for tool in snippets(distribution)
    }
    return {title: "\n".join(each) for title, each in lines.items() if each}


def _lines(
    tool: Snippet, sums: list[list[IntervalProbability]], questions: Questions
) -> Iterator[str]:
    asked: list[tuple[str | None, str]] = []
    # Other tools would take a tiny condition for 0, and divide by it.
    if sums and (len(sums) == 1 or total_probability(sums[-1]) >= SMALLEST_PLAIN):
        parts = [_sum(tool, each) for each in sums]
        if all(parts):
            code = parts[0] if len(parts) == 1 else " / ".join(f"({part})" for part in parts)
            asked.append((code, "the event"))
    height = "P(X = {})" if tool.distribution.discrete else "density at {}"
    for x in map(float, questions.at[:_MOST_VALUES]):
        asked.append((tool.expression("pdf", x), height.format(f"{x:.15g}")))
        asked.append((tool.expression("cdf", x), f"P(X <= {x:.15g})"))
    for q in map(float, questions.probs[:_MOST_VALUES]):
        asked.append((tool.expression("icdf", q), f"{q:.15g} quantile"))
    for code, meaning in asked:
        if code:
            # A spreadsheet takes what follows a tab as the next cell.
            remark = f"\t{meaning}" if tool.tool == "excel" else f"  # {meaning}"
            yield tool.statement(code) + remark


def _sum(tool: Snippet, parts: list[IntervalProbability]) -> str | None:
    summands = []
    for part in parts:
        terms = [tool.expression(term.function, term.x) or "" for term in part.terms]
        if not all(terms):
            return None
        summands.append(" - ".join(terms) or f"{part.probability:g}")
    return " + ".join(summands) or "0"
