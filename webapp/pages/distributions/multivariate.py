"""The multinomial, multivariate normal and bivariate normal pages."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Generic, TypeVar

import numpy as np

from mathcore import InputError
from mathcore.events import Region, plot_range
from mathcore.events.notation import distribution_formula
from mathcore.events.regions import EVERYTHING
from mathcore.multivariate import BivariateNormal, Multinomial, MultivariateNormal, bivariate
from mathcore.multivariate.joint import Joint
from mathcore.multivariate.multinomial import TRIALS
from mathcore.numerics.arrays import Array
from mathcore.params import PROBABILITY
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Line, Mark, Points, Polygons
from webapp.charts.bars import bar_chart
from webapp.charts.density import density_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import A_PROBABILITY, Entries
from webapp.lessons.fields import Group, Inputs, NumberField, NumbersField, Query, TextField
from webapp.lessons.fields.matrix import MatrixField
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.distributions.family import SUPPORTS
from webapp.pages.distributions.page import SAMPLE
from webapp.render.links import distribution_link

Kind = TypeVar("Kind", bound=Joint, covariant=True)
_MOST_VARIABLES = 20
_list_field = partial(NumbersField, most=_MOST_VARIABLES)
_grid_field = partial(MatrixField, lines=4, size=f"{_MOST_VARIABLES} rows and columns")
_DRAWS_LISTED = 8
_LEVELS = (0.25, 0.5, 0.75, 0.9, 0.99)
_MOST_POINTS = 300


def _point_fields(given_hint: str) -> Group:
    return Group(
        "Density and conditionals",
        [
            _list_field("at", "A point", optional=True, hint="One value for each variable."),
            TextField("given", "Given", optional=True, hint=f"Such as {given_hint}."),
        ],
    )


@dataclass(frozen=True)
class Result(Generic[Kind]):
    joint: Kind
    density: float | None
    given: Mapping[int, Fraction]
    conditional: Joint | None
    sample: Array
    rectangle: Sequence[Region] = ()
    chances: Mapping[str, tuple[Formula, float | None]] = field(default_factory=dict)  # by JSON key


class JointPage(Lesson[Result[Kind]]):
    section = "distributions"
    checkable = {
        "probability": A_PROBABILITY,
        "conditional_probability": "conditional probability",
        "pdf": "density or mass",
        "mean": Entries("mean", listed=False),
        "covariance": Entries("covariance matrix", listed=False),
        "conditional_mean": Entries("conditional mean", listed=False),
        "conditional_covariance": Entries("conditional covariance matrix", listed=False),
    }
    density_name = "f($at)"

    @abstractmethod
    def build(self, inputs: Inputs) -> Kind: ...

    @abstractmethod
    def picture(self, result: Result[Kind], inputs: Inputs) -> Chart: ...

    def solve(self, inputs: Inputs) -> Calculation[Result[Kind]]:
        joint = self.build(inputs)
        density = (yield from joint.density_steps(inputs["at"])) if inputs["at"] else None
        yield from joint.moment_steps()
        given = joint.read_given(inputs["given"]) if inputs["given"] else {}
        conditional = (yield from joint.conditional.worked(given)) if given else None
        sample = joint.sample(inputs["draws"] or 0, inputs["seed"])
        return Result(joint, density, given, conditional, sample)

    def answer(self, result: Result[Kind]) -> Mapping[str, Value]:
        joint, conditional = result.joint, result.conditional
        answer: dict[str, Value] = {"mean": joint.mean, "covariance": joint.covariance}
        answer["marginals"] = [joint.marginal(i).parameters for i in range(len(joint.names))]
        if result.density is not None:
            answer["pdf"] = result.density
        answer |= {key: chance for key, (_, chance) in result.chances.items()}
        if result.given:
            answer["conditional_mean"] = conditional and conditional.mean
            answer["conditional_covariance"] = conditional and conditional.covariance
        return answer | ({"sample": result.sample} if len(result.sample) else {})

    def show(self, result: Result[Kind], inputs: Inputs, query: Query) -> Iterator[Block]:
        joint, conditional = result.joint, result.conditional
        formulas = [Formula.chain(*each) for each in result.chances.values()]
        if result.density is not None:
            density = Formula(self.density_name, at=inputs["at"])
            formulas.append(Formula.chain(density, result.density))
        means = Formula(r"\mathrm{E}(\mathbf{X}) = ($mean)", mean=joint.mean.tolist())
        text = "The variables ($names) have means ($means) and standard deviations ($sds)."
        sds = [joint.marginal(index).sd for index in range(len(joint.names))]
        yield Answer(
            formulas or [means], Prose(text, names=joint.names, sds=sds, means=joint.mean.tolist())
        )
        yield self.picture(result, inputs)
        rest = joint.remaining(result.given) if conditional else [0]
        name = joint.names[rest[0]]
        curves = {"Alone": joint.marginal(rest[0])}
        if conditional:
            curves["Given"] = conditional.marginal(0)
        title = f"{name} alone" + ", and given your values" * bool(conditional)
        yield density_chart(curves, name="marginal", title=title, x_label=name)
        yield _marginals("marginals", "Each variable alone", joint, joint.names)
        if conditional:
            names = [joint.names[index] for index in rest]
            title = "Each of the rest, given your values"
            yield _marginals("conditionals", title, conditional, names)
        yield Steps()
        if len(result.sample):
            rows = result.sample.tolist()
            note = Prose("The first of $n draws from seed $seed.", n=len(rows), seed=inputs["seed"])
            shown, whole = (Table(joint.names, each) for each in (rows[:_DRAWS_LISTED], rows))
            yield Listing("sample", "A random sample", shown, note, whole)


def _marginals(name: str, title: str, joint: Joint, names: Sequence[str]) -> Listing:
    rows = [
        [label, distribution_link(distribution_formula(one), one), one.mean, one.sd]
        for label, one in zip(names, map(joint.marginal, range(len(names))), strict=True)
    ]
    return Listing(name, title, Table(["", "Distribution", "Mean", "Standard deviation"], rows))


def _variables(inputs: Inputs, name: str) -> Sequence[Fraction]:
    values: Sequence[Fraction] = inputs[name]
    if not 2 <= len(values) <= _MOST_VARIABLES:
        raise InputError(name, f"Give from 2 to {_MOST_VARIABLES} values, one for each variable.")
    return values


class MultinomialPage(JointPage[Multinomial]):
    slug = "multinomial"
    title = "Multinomial distribution"
    name = "Multinomial"
    summary = "How many of n trials fall in each of several classes."
    intro = (
        "The counts in several classes after a fixed number of independent trials, such as the "
        "votes for three parties in a small poll. It is the binomial with more than two outcomes."
    )
    synonyms = "multinomial, trinomial, categorical distribution, more than two outcomes"
    position = 50
    density_name = r"P(\mathbf{X} = ($at))"
    tags = {"kind": "discrete", "support": SUPPORTS[2]}
    examples = (
        Example(
            "A poll of 10 voters",
            {"n": "10", "p": "0.5, 0.3, 0.2", "at": "5, 3, 2", "given": "X3 = 5", "draws": "500"},
        ),
        Example("Each face twice in 12 rolls", {"n": "12", "p": "1/6 " * 6, "at": "2 2 2 2 2 2"}),
    )
    groups = (
        Group(
            "Parameters",
            [
                NumberField.of(TRIALS),
                _list_field("p", "Probability of each class", PROBABILITY, default="0.5, 0.3, 0.2"),
            ],
        ),
        _point_fields("X1 = 4, X3 = 2"),
        SAMPLE,
    )

    def build(self, inputs: Inputs) -> Multinomial:
        return Multinomial(inputs["n"], _variables(inputs, "p"))

    def picture(self, result: Result[Multinomial], inputs: Inputs) -> Chart:
        joint = result.joint
        series = {"Expected": joint.mean.tolist()}
        if inputs["at"]:
            series["Your counts"] = list(map(float, inputs["at"]))
        return bar_chart(
            joint.names,
            series,
            "Class",
            "Count",
            most=len(joint.names),
            name="counts",
            title="Counts in each class",
            description="The expected count of each class, and the counts that you gave.",
        )


class MultivariatePage(JointPage[MultivariateNormal]):
    slug = "multivariate-normal"
    title = "Multivariate normal distribution"
    name = "Multivariate normal"
    summary = "Several bell curves that vary together."
    intro = (
        "Several normal variables that vary together, such as one student’s marks in three exams. "
        "A list of means and a covariance matrix fix it completely, and learning some of the "
        "variables leaves the rest normal."
    )
    synonyms = "MVN, multivariate, covariance matrix, Mahalanobis distance"
    position = 40
    tags = {"kind": "continuous", "support": SUPPORTS[0]}
    examples = (
        Example(
            "Marks in three exams",
            {"mean": "60, 65, 70", "covariance": "100 60 40\n60 144 50\n40 50 81"}
            | {"at": "70, 70, 70", "given": "X3 = 85", "draws": "300"},
        ),
        Example(
            "Two opposed variables", {"mean": "0, 0", "covariance": "4 -3\n-3 4", "at": "1, 1"}
        ),
    )
    groups: Sequence[Group] = (
        Group(
            "Parameters",
            [
                _list_field("mean", "Means", default="0, 0"),
                _grid_field("covariance", "Covariance matrix, a row to a line", default="1 0\n0 1"),
            ],
        ),
        _point_fields("X1 = 4, X3 = 2"),
        SAMPLE,
    )

    def build(self, inputs: Inputs) -> MultivariateNormal:
        return MultivariateNormal(_variables(inputs, "mean"), inputs["covariance"])

    def picture(self, result: Result[MultivariateNormal], inputs: Inputs) -> Chart:
        return _contour_chart(result, inputs["at"])


class BivariatePage(MultivariatePage):
    slug = "bivariate-normal"
    title = "Bivariate normal distribution"
    name = "Bivariate normal"
    summary = "Two correlated bell curves, with contours and the probability of a rectangle."
    intro = (
        "Two normal variables with a correlation, such as the heights of a parent and a child. "
        "Seen from above, its contours are ellipses, which lean and narrow as the correlation "
        "grows."
    )
    synonyms = "bivariate, joint normal, two correlated normal variables, 2D normal"
    position = 30
    examples = (
        Example(
            "Both above average",
            {"rho": "0.5", "event": "X > 0, Y > 0", "at": "1, 1", "given": "X = 1", "draws": "200"},
        ),
        Example(
            "Heights of parent and child",
            {"mu_x": "172", "mu_y": "174", "sigma_x": "7", "sigma_y": "7", "rho": "0.45"}
            | {"event": "180 < X < 190, 175 < Y < 185", "given": "X = 185"},
        ),
    )
    groups = (
        Group("Parameters", [NumberField.of(param) for param in bivariate.PARAMS]),
        Group(
            "Probability",
            [TextField("event", "Rectangle", optional=True, hint="Such as 0 < X < 1, Y > 2.")],
        ),
        _point_fields("X = 1, or with a rectangle X > 0"),
        SAMPLE,
    )

    def build(self, inputs: Inputs) -> BivariateNormal:
        return BivariateNormal(*(inputs[param.name] for param in bivariate.PARAMS))

    def solve(self, inputs: Inputs) -> Calculation[Result[MultivariateNormal]]:
        if not inputs["event"]:
            return (yield from super().solve(inputs))
        joint = self.build(inputs)
        asked = joint.read_event(inputs["event"])
        yield from asked.working
        event, given = asked.regions, asked.given
        chance = yield from joint.probability(event, given)
        chances = {"probability": (joint.event_formula(event, given), chance)}
        if not inputs["given"]:
            return replace((yield from super().solve(inputs)), rectangle=event, chances=chances)
        condition = joint.read_condition(inputs["given"])
        is_range = any(each.point is None and each != EVERYTHING for each in condition)
        result = yield from super().solve({**inputs, "given": None} if is_range else inputs)
        given = list(map(Region.__and__, given or condition, condition))
        chance = yield from joint.probability(event, given)
        chances["conditional_probability"] = joint.event_formula(event, given), chance
        return replace(result, rectangle=event, chances=chances)


def _contour_chart(result: Result[MultivariateNormal], point: Sequence[Fraction] | None) -> Chart:
    joint, sample, rectangle = result.joint, result.sample, result.rectangle
    x_range, y_range = (
        plot_range.with_margin(plot_range.central_range(joint.marginal(i)), (), False)
        for i in (0, 1)
    )
    marks: list[Mark] = []
    for across, up in product(*(region.intervals for region in rectangle)) if rectangle else ():
        left, right = np.clip([float(cut.at) for cut in across], *x_range)
        low, high = np.clip([float(cut.at) for cut in up], *y_range)
        corners = [[left, right, right, left]], [[low, low, high, high]]
        label = "Event" * (not marks)
        marks.append(Polygons(*corners, colour=Colour.ORANGE, opacity=0.3, label=label))
    if len(sample):
        x, y = sample[:_MOST_POINTS, :2].T
        label = "Draws" if len(sample) <= _MOST_POINTS else f"First {_MOST_POINTS} draws"
        marks.append(Points(x, y, radius=1.5, colour=Colour.MUTED, opacity=0.6, label=label))
    contours = [joint.contour(level) for level in _LEVELS]
    marks += [Line(x, y, width=1.4) for x, y in contours]
    if point:
        x, y = np.array([point], float).T[:2]
        marks.append(Points(x, y, colour=Colour.INK, label="Your point"))
    x_name, y_name = joint.names[:2]
    rows = [
        [level, x.min(), x.max(), y.min(), y.max()]
        for level, (x, y) in zip(_LEVELS, contours, strict=True)
    ]
    ends = [f"{name} {end}" for name in (x_name, y_name) for end in ("from", "to")]
    return Chart(
        name="contours",
        title=f"Contours of {x_name} and {y_name}",
        description="Ellipses of equal density, holding 25, 50, 75, 90 and 99% of the probability.",
        data=Table(["Probability inside", *ends], rows),
        marks=marks,
        x_label=x_name,
        y_label=y_name,
        x_range=x_range,
        y_range=y_range,
    )
