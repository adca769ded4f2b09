"""Three short algorithms, each traced and drawn."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, islice
from typing import Any

import numpy as np

from mathcore.classics import divide_and_conquer, increasing_subsequence, roman
from mathcore.classics.divide_and_conquer import Tournament, halves
from mathcore.classics.increasing_subsequence import Subsequence
from mathcore.formatting.numbers import round_number
from mathcore.numerics.floats import Real
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Label, Line, Mark, Points, Polygons
from webapp.charts.diagram import Box, Edge, diagram
from webapp.lessons.blocks import Answer, Block, Prose, Steps
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query, TextField
from webapp.lessons.fields.typed_data import NumbersField
from webapp.lessons.lesson import Example
from webapp.lessons.menu import Choice, Menu

_MOST_LABELS, _MOST_LISTED, _LEVELS = 20, 30, 4


class ClassicAlgorithms(Menu):
    slug = "classic-algorithms"
    title = "Classic algorithms"
    summary = "Links that do not cross, a maximum by halving, and Roman numerals, traced."
    intro = "Every step is traced and drawn."
    topic = Topic.OPTIMISATION
    position = 70
    field = ChoiceField("algorithm", "Algorithm", default="links")


class UncrossedLinks(Choice[Subsequence]):
    menu = ClassicAlgorithms
    value, position = "links", 10
    title = label = "Links that do not cross"
    summary = (
        "To lay the most bridges between two banks with none crossing, build on the answers to "
        "shorter problems."
    )
    synonyms = "longest increasing subsequence, dynamic programming"
    checkable = {"length": "length of the chain"}
    examples = (Example("Ten links", {}),)
    hint = "Where each link ends: for each place in the top row, its partner in the bottom row."
    ends = NumbersField("numbers", "Numbers", default="4 2 6 3 1 5 9 7 10 8", hint=hint)
    groups = (Group("", [ends]),)

    def solve(self, inputs: Inputs) -> Calculation[Subsequence]:
        return increasing_subsequence.longest_increasing.worked(inputs["numbers"])

    def answer(self, result: Subsequence) -> Mapping[str, Value]:
        places = [place + 1 for place in result.places]
        return {"length": len(places), "places": places, "values": result.values}

    def show(self, result: Subsequence, inputs: Inputs, query: Query) -> Iterator[Block]:
        text = "No more can be kept without two crossing or sharing an end. These go to $values"
        text += "." if len(result.places) <= _MOST_LISTED else " and so on."
        headline = Formula(r"\text{most links} = $length", length=len(result.places))
        yield Answer([headline], Prose(text, values=result.values[:_MOST_LISTED]))
        yield _links(result, increasing_subsequence.Progress(len(result.numbers), result.last))
        yield Steps(draw=lambda state: [_links(result, state)])


class Maximum(Choice[Tournament]):
    menu = ClassicAlgorithms
    value, position = "maximum", 20
    title = label = "Maximum by halving"
    summary = "To find a maximum, divide and conquer."
    synonyms = "divide and conquer, recursion, tournament, find the largest number, biggest"
    checkable = {key: key for key in ("maximum", "place", "comparisons", "depth")}
    examples = (Example("Eight numbers", {}),)
    numbers = NumbersField("numbers", "Numbers", default="12 45 7 23 56 9 31 18")
    groups = (Group("", [numbers]),)

    def solve(self, inputs: Inputs) -> Calculation[Tournament]:
        return divide_and_conquer.maximum.worked(inputs["numbers"])

    def answer(self, result: Tournament) -> Mapping[str, Value]:
        counts = {"comparisons": result.comparisons, "depth": result.depth}
        return {"maximum": result.value, "place": result.place + 1, **counts}

    def show(self, result: Tournament, inputs: Inputs, query: Query) -> Iterator[Block]:
        values = self.answer(result)
        text = (
            "It is at place $place. Comparisons: $comparisons, the same as a scan from left to "
            "right. But the halves can be worked at the same time, in $depth rounds in all."
        )
        yield Answer([Formula(r"\text{maximum} = $maximum", **values)], Prose(text, **values))
        end = divide_and_conquer.Progress(range(len(result.numbers)), result.comparisons)
        yield _knockout(result, end)
        yield Steps(draw=lambda state: [_knockout(result, state)])


class RomanNumerals(Choice[roman.Conversion]):
    menu = ClassicAlgorithms
    value, position = "roman", 30
    title = label = "Roman numerals"
    summary = "To write a Roman numeral, be greedy. To read one, add up its symbols."
    synonyms = "greedy algorithm"
    checkable = {"number": "number"}
    examples = (Example("Write 1994", {}), Example("Read MCDXLIX", {"value": "MCDXLIX"}))
    hint = f"From 1 to {roman.LARGEST}, in digits or in Roman letters."
    groups = (Group("", [TextField("value", "A number or a numeral", default="1994", hint=hint)]),)

    def solve(self, inputs: Inputs) -> Calculation[roman.Conversion]:
        if not any(map(str.isdecimal, text := inputs["value"])):
            return roman.read_numeral(text)
        return roman.write_numeral(int(NumberField.of(roman.NUMBER).parse(text)))

    def answer(self, result: roman.Conversion) -> Mapping[str, Value]:
        return {"number": result.number, "numeral": result.numeral}

    def show(self, result: roman.Conversion, inputs: Inputs, query: Query) -> Iterator[Block]:
        text = "From left to right, the symbols are worth $worths."
        meaning = Prose(text, worths=[term.worth for term in result.terms])
        yield Answer([Formula("$numeral = $number", **self.answer(result))], meaning)
        yield _staircase(result, len(result.terms))
        yield Steps(draw=lambda count: [_staircase(result, count)])


def _short(number: Real) -> str:
    return str(round_number(number, 6))


def _links(chains: Subsequence, progress: increasing_subsequence.Progress) -> Chart:
    count, bottom = len(chains.numbers), sorted(set(chains.numbers))
    across = np.linspace(0, 1, count), np.linspace(0, 1, len(bottom))
    feet = dict(zip(bottom, across[1], strict=True))
    kept = set(chains.ending_at(progress.last) if progress.seen else ())

    def lines(places: Sequence[int], **style: Any) -> Iterator[Line]:
        xs = [x for n in places for x in (across[0][n], feet[chains.numbers[n]], np.nan)]
        if places:
            yield Line(xs, [1, 0, np.nan] * len(places), **style)

    passed = [place for place in range(progress.seen) if place not in kept]
    faint = {"colour": Colour.MUTED, "width": 1, "opacity": 1 if count <= 50 else 0.25}
    marks: list[Mark] = [
        *lines(range(progress.seen, count), **faint, dashed=True, label="To come"),
        *lines(passed, **faint, label="Left out"),
        *lines(sorted(kept), colour=Colour.ORANGE, width=2.5, label="In the chain"),
    ]
    if count <= _MOST_LABELS:
        texts = [*map(str, range(1, count + 1)), *map(_short, bottom)]
        xs, on_top = np.concatenate(across), np.arange(len(texts)) < count
        marks.append(Points(xs, on_top * 1.0))
        marks.append(Label(xs, np.where(on_top, 1.01, -0.15), texts=texts, colour=Colour.INK))
    rows = [[n + 1, number, "yes" if n in kept else ""] for n, number in enumerate(chains.numbers)]
    return Chart(
        name="links",
        title="The links",
        description="Links from a top row to a bottom row. The thick ones do not cross.",
        data=Table(["Top", "Bottom", "In the chain"], rows),
        marks=marks,
        x_range=(-0.06, 1.06),
        y_range=(-0.18, 1.16),
        bare=True,
    )


def _knockout(result: Tournament, progress: divide_and_conquer.Progress) -> Chart:
    """The calls around the one in hand; of a long list, only a few levels of them."""
    decided = dict(islice(result.winners.items(), progress.comparisons))
    path = [range(len(result.numbers))]
    while path[-1] != progress.span:
        path += [half for half in halves(path[-1]) if progress.span.start in half]
    boxes, edges, level = {}, [], path[-_LEVELS + 1 :][:1]
    for depth in range(_LEVELS):
        for span in level:
            place = span[0] if len(span) == 1 else decided.get(span)
            lines = ["?" if place is None else _short(result.numbers[place])]
            lines += [f"{span.start + 1} to {span.stop}"] * (len(span) > 1)
            colour = Colour.MUTED if place is None else Colour.BLUE
            boxes[span] = Box(lines, Colour.ORANGE if span == progress.span else colour)
        split = [span for span in level if len(span) > 1 and depth + 1 < _LEVELS]
        edges += [Edge(span, half) for span in split for half in halves(span)]
        level = [half for span in split for half in halves(span)]
    rows = [[span.start + 1, span.stop, box.lines[0]] for span, box in boxes.items()]
    return diagram(
        boxes,
        edges,
        name="halves",
        title="Each stretch of places, with its maximum",
        description="A tree of halves. Each box holds the larger of the two below it.",
        data=Table(["From place", "To place", "Maximum"], rows),
    )


def _staircase(conversion: roman.Conversion, count: int) -> Chart:
    terms = conversion.terms
    totals = [0, *accumulate(term.worth for term in terms)]
    marks: list[Mark] = []
    for n, term in enumerate(terms[:count]):
        x, y = n + np.array([-0.4, 0.4, 0.4, -0.4]), np.repeat(totals[n : n + 2], 2)
        marks.append(Polygons(x, y, colour=Colour.BLUE if term.worth > 0 else Colour.ORANGE))
    tops = np.maximum(totals[:count], totals[1 : count + 1])
    texts = [f"{term.worth:+}".replace("-", "−") for term in terms[:count]]
    if 0 < len(texts) <= _MOST_LABELS // 2:
        marks.append(Label(np.arange(count), tops, texts=texts, colour=Colour.INK))
    rows = [[*term, total] for term, total in zip(terms[:count], totals[1:], strict=False)]
    return Chart(
        name="total",
        title="The running total",
        description="Each symbol is a bar that moves the total up or down.",
        data=Table(["Symbol", "Worth", "Total"], rows),
        marks=marks,
        x_label="Symbol",
        y_label="Total",
        x_range=(-0.6, len(terms) - 0.4),
        y_range=(min(totals), max(totals) * 1.12),
        categories=[term.symbol for term in terms],
    )
