"""What the page shows of a description: its answer, figures, pictures and links onward."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from mathcore.descriptive.categories import Tally
from mathcore.descriptive.description import Description, first_few
from mathcore.descriptive.frequencies import plain
from mathcore.descriptive.grouped import GroupedDescription
from mathcore.descriptive.histograms import Histogram
from mathcore.descriptive.quantiles import QUARTILES, RULE_NAMES, quartiles_of
from mathcore.formatting.numbers import input_text
from mathcore.worked import Formula, Table, Value
from webapp.charts import Chart
from webapp.charts.bars import bar_chart
from webapp.charts.boxes import box_chart
from webapp.charts.histogram import binned_chart
from webapp.lessons.blocks import Answer, Block, Facts, Heading, Links, Listing, Prose, Steps
from webapp.lessons.fields import Inputs, Query
from webapp.lessons.lesson import Lesson
from webapp.pages.describing import charts
from webapp.pages.describing.samples import Samples
from webapp.render.links import Link, QueryText

Summary: TypeAlias = Description | Tally
FIGURES = {
    "n": "Number of values",
    "mean": "Mean",
    "median": "Median",
    "sd": "Standard deviation",
    "variance": "Variance",
    "population_sd": "Population standard deviation",
    "population_variance": "Population variance",
    "min": "Minimum",
    "max": "Maximum",
    "range": "Range",
    "iqr": "Interquartile range",
    "skewness": "Skewness",
    "cv": "Coefficient of variation",
}
_COMPARED = "n", "Mean", "SD", "Min", "Q1", "Median", "Q3", "Max", "IQR", "Outliers"
_MOST_ROWS = 30
_TESTS = "/lessons/hypothesis-tests"


@dataclass(frozen=True)
class Report:
    """`shown` is the whole, or else the part named `name`, whose working was asked for."""

    samples: Samples
    whole: Summary | None
    parts: Sequence[Any]
    name: str
    shown: Summary
    bins: Histogram | None
    asked: Mapping[str, Sequence[Fraction]]  # `percentiles` and `at`

    def blocks(self, page: Lesson[Any], inputs: Inputs, query: Query) -> Iterator[Block]:
        found = self.shown
        if isinstance(found, Tally):
            yield from self._categories(found)
            return
        pictures = self._pictures(found, inputs)
        if self.parts:
            yield from self._comparison(page, inputs, query)
            yield Heading("All the groups together" if found is self.whole else self.name)
        else:
            yield _answer(found, self.name, inputs["quartiles"])
        yield from (pictures[key] for key in ("histogram", "box"))
        yield _facts(found, self.asked)
        if found.n and not isinstance(found, GroupedDescription):
            yield from self._z_scores(found)
            yield from filter(None, [charts.stem_listing(found.frequencies, self._measure)])
            yield from (pictures[key] for key in ("dots", "ogive", "qq"))
            yield _rules(found, page, inputs, query)
        else:
            yield pictures["ogive"]
        if links := self._onward():
            yield Links("Go on to", links)
        title = "The working" + f" for {self.name}" * (found is not self.whole)
        yield Steps(title, lambda key: [pictures.get(key, pictures["histogram"])])

    @property
    def _measure(self) -> str:
        return (self.samples.whole.name if self.samples.whole else self.name) or "x"

    @property
    def _named_parts(self) -> dict[str, Any]:
        return {a.name: b for a, b in zip(self.samples.parts, self.parts, strict=True)}

    def _pictures(self, found: Description, inputs: Inputs) -> dict[str, Chart]:
        name, sample, log = self._measure, found.frequencies, inputs["scale"] == "log"
        assert self.bins
        pictures = {
            "histogram": binned_chart(self.bins, name),
            "box": box_chart({"": found.box}, name, log=log),
            "ogive": charts.cumulative_chart({"": found}, name, log),
        }
        if found.n and not isinstance(found, GroupedDescription):
            pictures["dots"] = charts.dot_chart(sample, name)
            pictures["qq"] = charts.normal_chart(sample, name)
        return pictures

    def _comparison(self, page: Lesson[Any], inputs: Inputs, query: Query) -> Iterator[Block]:
        parts: dict[str, Description] = self._named_parts
        log, group = inputs["scale"] == "log", self.samples.layout.group
        low, high = (end(parts, key=lambda name: parts[name].median) for end in (min, max))
        # Columns may measure different things, and can share an axis only if they are alike.
        spans = [each.range for each in parts.values()]
        overlap = max(each.min for each in parts.values()) - min(
            each.max for each in parts.values()
        )
        are_alike = bool(group) or (max(spans) <= 8 * min(spans) and overlap <= max(spans))
        text = f"These are $count {'groups by $group' if group else 'columns'}."
        medians = (
            Formula(r"\text{median of } $name = $x", name=k, x=v.median) for k, v in parts.items()
        )
        formulas: Sequence[Formula] = [*islice(medians, 4)]
        if isinstance(self.whole, Description):
            formulas = _answer(self.whole, "", "").formulas[:1]
            text = f"Those figures are for all the values of $name. {text}"
        if are_alike and parts[low].median < parts[high].median:
            text += " The median is highest for $high, at $most, and lowest for $low, at $least."
        ends = {"low": low, "high": high, "least": parts[low].median, "most": parts[high].median}
        yield Answer(
            formulas, Prose(text, count=len(parts), group=group, name=self._measure, **ends)
        )
        if are_alike:
            measure, boxes = (
                self._measure if group else "Value",
                {k: v.box for k, v in parts.items()},
            )
            yield box_chart(boxes, measure, group, log, name="boxes")
            if len(parts) <= charts.MOST_CURVES:
                yield replace(charts.cumulative_chart(parts, measure, log), name="curves")
        rows = [
            [page.link_with(name, query, working=name), *_compared(each)]
            for name, each in parts.items()
        ]
        total = ["All", *_compared(self.whole)] if isinstance(self.whole, Description) else None
        note = Prose("Choose a name to see its own pictures and working below.")
        yield Listing(
            "groups", "Side by side", Table([group or "Column", *_COMPARED], rows, total), note
        )

    def _z_scores(self, found: Description) -> Iterator[Listing]:
        """Of a short list, every value's. Of a long one, the outliers', with their rows."""
        everything = (*filter(None, [self.samples.whole]), *self.samples.parts)
        source = next(each for each in everything if each.name == self.name)
        values = np.asarray(source.values, float)
        places = np.flatnonzero(np.ones(len(values)) if source.counts is None else source.counts)
        is_outlier = np.isin(values, found.box.outliers)
        if not (is_short := len(places) <= _MOST_ROWS):
            places = places[is_outlier[places]]
            places = places[np.argsort(-np.abs(values[places] - found.mean))][:_MOST_ROWS]
        if not len(places) or not found.sd:
            return
        numbers = places + 1 if source.rows is None else source.rows[places]
        rows = zip(numbers, values[places], found.z_scores_of(values[places]), strict=True)
        table = Table(["Row" if source.rows is not None else "Place", "Value", "z"], [*rows])
        title = "The z-score of each value" if is_short else "The furthest outliers"
        marked = frozenset(np.flatnonzero(is_outlier[places]).tolist() if is_short else ())
        note = Prose("The marked rows are outliers.") if marked else None
        yield Listing("z-scores", title, table, note, highlighted=marked, narrow=True)

    def _categories(self, found: Tally) -> Iterator[Block]:
        name, size = self._measure, "Frequency" if found.n else "Given"
        text = "$name holds categories, which have no mean or median. There are $count."
        formula = Formula(r"\text{mode} = $modes", modes=found.modes[:6])
        yield Answer([formula], Prose(text, name=name, count=len(found.categories)))
        yield bar_chart(
            found.categories, {size: found.counts}, name, "Frequency" if found.n else "Share"
        )
        columns = {size: found.counts, "Share": found.shares}
        for group, part in self._named_parts.items():
            counts = dict(zip(part.categories, part.counts, strict=True))
            columns[f"{self.samples.layout.group} {group}"] = np.array(
                [counts.get(each, 0) for each in found.categories]
            )
        rows = [*zip(found.categories, *columns.values(), strict=True)]
        yield Listing("categories", "The categories", Table([name, *columns], rows)).first(
            _MOST_ROWS
        )
        yield Steps()

    def _onward(self) -> list[Link]:
        layout, found = self.samples.layout, self.shown
        if isinstance(found, GroupedDescription) or not found.n or found.n < 3:
            return []
        if not (table := self.samples.table):
            assert self.samples.whole
            data: QueryText = {
                "data": "\n".join(["x", *map(input_text, self.samples.whole.values)])
            }
            return [
                Link("Test the mean", _TESTS, {"test": "one-mean", **data}),
                Link("Fit a distribution", "/lessons/fit-distribution", data),
            ]
        data = {
            **table.query,
            **({"count": layout.frequency} if layout.frequency else {}),
        }
        tested = {"columns": layout.columns, **({"group": layout.group} if layout.group else {})}
        if not self.parts:
            return [
                Link("Test the mean", _TESTS, {"test": "one-mean", **data, **tested}),
                Link(
                    "Fit a distribution",
                    "/lessons/fit-distribution",
                    {**data, "column": layout.columns},
                ),
            ]
        test = "two-means" if len(self.parts) == 2 else "anova"
        return [Link("Test whether the means differ", _TESTS, {"test": test, **data, **tested})]


def _answer(found: Description, name: str, rule: str) -> Answer:
    symbol = Formula("s" if found.n else r"\sigma")
    centre = r"\bar{x} = $mean \qquad \text{median} = $median \qquad $symbol = $sd"
    middle = r"Q_1 = $q1 \qquad Q_3 = $q3 \qquad \text{IQR} = $iqr"
    values: dict[str, Value] = {key: getattr(found, key) for key in FIGURES}
    values |= {"q1": found.quartiles[0], "q3": found.quartiles[2], "symbol": symbol, "name": name}
    text = "The $n values" if found.n else "The values"
    text += " of $name" * bool(name) + " run from $min to $max. "
    if isinstance(found, GroupedDescription):
        text += "All these are estimates, since the classes hide the values themselves."
    else:
        values |= {"count": found.outlier_count, "outliers": first_few(found.outliers)}
        some = (
            "None is an outlier.",
            "One is an outlier: $outliers.",
            "$count are outliers: $outliers.",
        )
        text += some[min(found.outlier_count, 2)]
        text += f" The quartiles follow {RULE_NAMES[rule]}." if found.n and rule else ""
    return Answer([Formula(each, **values) for each in (centre, middle)], Prose(text, **values))


def _facts(found: Description, asked: Mapping[str, Sequence[Fraction]]) -> Facts:
    rows: list[tuple[Value, Value]] = [(name, getattr(found, key)) for key, name in FIGURES.items()]
    rows.insert(3, ("Mode", first_few(found.modes) or "none"))
    rows.append(("Five-number summary", [found.min, *found.quartiles, found.max]))
    rows.append(("Fences", found.fences))
    percents = map(input_text, asked["percentiles"])
    rows += zip((f"Percentile {each}" for each in percents), found.percentiles, strict=True)
    points = map(input_text, asked["at"])
    for point, z, rank in zip(points, found.z_scores, found.percentile_ranks, strict=True):
        rows += [(f"z-score of {point}", z), (f"Per cent below {point}", rank)]
    return Facts(rows)


def _compared(found: Description) -> list[Value]:
    outliers = "" if isinstance(found, GroupedDescription) else found.outlier_count
    return [
        found.n,
        found.mean,
        found.sd,
        found.min,
        *found.quartiles,
        found.max,
        found.iqr,
        outliers,
    ]


def _rules(found: Description, page: Lesson[Any], inputs: Inputs, query: Query) -> Listing:
    rows = []
    for rule, label in QUARTILES.choices.items():
        lower, _, upper = quartiles_of(found.frequencies, rule)
        link = page.link_with(label, query, quartiles=rule)
        rows.append([link, *map(plain, (lower, upper, upper - lower))])
    chosen = frozenset([[*QUARTILES.choices].index(inputs["quartiles"])])
    table = Table(["Rule", "Q1", "Q3", "IQR"], rows)
    return Listing("rules", "The quartiles by each rule", table, highlighted=chosen)
