"""Pearson's system: four moments choose the distribution."""

from collections.abc import Mapping

from mathcore.distributions import Distribution, pearson
from mathcore.events.notation import distribution_formula
from mathcore.worked import Value
from webapp.lessons.blocks import Prose
from webapp.lessons.fields import Inputs
from webapp.lessons.fields.distribution import Parameters
from webapp.lessons.lesson import Example
from webapp.pages.distributions.page import DistributionPage, Result


class PearsonPage(DistributionPage):
    slug = "pearson"
    title = "Pearson system"
    summary = "The distribution that has a given mean, variance, skewness and kurtosis."
    intro = (
        "Give a mean, a variance, a skewness and a kurtosis, and exactly one member of Karl "
        "Pearson’s system has them. The last two decide its type, which may be a normal, beta, "
        "gamma or t distribution, or the skewed and heavy-tailed type IV."
    )
    synonyms = "Pearson distribution, skewness and kurtosis, kurtosis, four moments, match moments"
    position = 20
    examples = tuple(Example(*example) for example in pearson.EXAMPLES.items())
    tags = {"kind": "continuous"}
    parameters = Parameters(pearson.choose, [[param] for param in pearson.PARAMS])

    def described(self, distribution: Distribution, inputs: Inputs) -> Prose:
        return Prose(
            "Mean $mean, variance $variance, skewness $skewness and plain kurtosis $kurtosis "
            "give the $title distribution, $name.",
            **inputs,
            title=distribution.title,
            name=distribution_formula(distribution),
        )

    def answer(self, result: Result) -> Mapping[str, Value]:
        return {"type": result.summary.distribution.title, **super().answer(result)}
