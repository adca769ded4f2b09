"""The multinomial, multivariate normal and bivariate normal pages."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from mathcore import InputError
from mathcore.events import Region
from mathcore.events.regions import EVERYTHING
from mathcore.multivariate import BivariateNormal, Multinomial, MultivariateNormal, bivariate
from mathcore.multivariate.joint import MAX_VARIABLES_TYPED
from mathcore.multivariate.multinomial import TRIALS
from mathcore.params import PROBABILITY
from mathcore.worked import Calculation
from webapp.charts import Chart
from webapp.charts.bars import bar_chart
from webapp.lessons.fields import Group, Inputs, NumberField, NumbersField, TextField
from webapp.lessons.fields.matrix import MatrixField
from webapp.lessons.lesson import Example
from webapp.pages.distributions.family import SUPPORTS
from webapp.pages.distributions.multivariate.contours import contour_chart
from webapp.pages.distributions.multivariate.page import JointPage, Result, point_fields
from webapp.pages.distributions.page import SAMPLE


def _variables(values: Sequence[Fraction], field: str) -> Sequence[Fraction]:
    if not 2 <= len(values) <= MAX_VARIABLES_TYPED:
        raise InputError(
            field, f"Give from 2 to {MAX_VARIABLES_TYPED} values, one for each variable."
        )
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
                NumbersField(
                    "p", "Probability of each class", PROBABILITY, default="0.5, 0.3, 0.2"
                ),
            ],
        ),
        point_fields("X1 = 4, X3 = 2"),
        SAMPLE,
    )

    def build(self, inputs: Inputs) -> Multinomial:
        return Multinomial(inputs["n"], _variables(inputs["p"], "p"))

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
    groups = (
        Group(
            "Parameters",
            [
                NumbersField("mean", "Means", default="0, 0"),
                MatrixField(
                    "covariance", "Covariance matrix, a row to a line", 4, default="1 0\n0 1"
                ),
            ],
        ),
        point_fields("X1 = 4, X3 = 2"),
        SAMPLE,
    )

    def build(self, inputs: Inputs) -> MultivariateNormal:
        return MultivariateNormal(_variables(inputs["mean"], "mean"), inputs["covariance"])

    def picture(self, result: Result[MultivariateNormal], inputs: Inputs) -> Chart:
        return contour_chart(result.joint, result.sample, inputs["at"])


class BivariatePage(JointPage[BivariateNormal]):
    slug = "bivariate-normal"
    title = "Bivariate normal distribution"
    name = "Bivariate normal"
    summary = "Two correlated bell curves, with contours and the probability of a rectangle."
    intro = (
        "Two normal variables with a correlation, such as the heights of a parent and "
        "a child. Seen "
        "from above, its contours are ellipses, which lean and narrow as the correlation grows."
    )
    position = 30
    tags = {"kind": "continuous", "support": SUPPORTS[0]}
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
        point_fields("X = 1, or with a rectangle X > 0"),
        SAMPLE,
    )

    def build(self, inputs: Inputs) -> BivariateNormal:
        return BivariateNormal(*(inputs[param.name] for param in bivariate.PARAMS))

    def solve(self, inputs: Inputs) -> Calculation[Result[BivariateNormal]]:
        if not inputs["event"]:
            return (yield from super().solve(inputs))
        joint = self.build(inputs)
        asked = joint.read_event(inputs["event"])
        yield from asked.working
        event, given = asked.regions, asked.given
        chance = yield from (
            joint.conditional_steps(event, given) if given else joint.event_steps(*event)
        )
        chances = {"probability": (joint.event_formula(event, given), chance)}
        if not inputs["given"]:
            return replace((yield from super().solve(inputs)), rectangle=event, chances=chances)
        condition = joint.read_condition(inputs["given"]).regions
        is_range = any(each.point is None and each != EVERYTHING for each in condition)
        result = yield from super().solve({**inputs, "given": None} if is_range else inputs)
        given = list(map(Region.__and__, given or condition, condition))
        chance = yield from joint.conditional_steps(event, given)
        chances["conditional_probability"] = joint.event_formula(event, given), chance
        return replace(result, rectangle=event, chances=chances)

    def picture(self, result: Result[BivariateNormal], inputs: Inputs) -> Chart:
        return contour_chart(result.joint, result.sample, inputs["at"], result.rectangle)
