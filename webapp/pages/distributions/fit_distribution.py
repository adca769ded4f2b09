"""Which distribution fits these data?"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mathcore import distributions
from mathcore.answer_check import Alternative
from mathcore.columns import Role
from mathcore.events.notation import distribution_formula
from mathcore.fitting import Candidate, Ranking, estimators, fit_distributions
from mathcore.fitting.data_kinds import BOTH, KIND, check_uncensored
from mathcore.fitting.likelihood import TRIALS, plotting_positions
from mathcore.inference.slips import alternatives
from mathcore.worked import Calculation, Formula, Table, Value, answer_of
from webapp.charts import Chart
from webapp.charts.histogram import histogram_chart
from webapp.charts.scatter import scatter_chart
from webapp.datasets.dataset import Dataset
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.curriculum import Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.fields.distribution import FAMILIES
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.onward import describing, go_on
from webapp.lessons.sample_input import FREQUENCIES, read_sample
from webapp.render.links import Link, distribution_link

_DATA = DataInput([Role("column", "Column"), FREQUENCIES], max_rows=1_000_000, resets=["family"])
_SLUGS = {*estimators.CONTINUOUS, *estimators.DISCRETE, "binomial"}
_FITTED = {"": "The best fit"} | {slug: title for slug, title in FAMILIES.items() if slug in _SLUGS}
_SETTINGS = Group(
    "The fit",
    [
        ChoiceField.of(KIND),
        NumberField.of(TRIALS, optional=True, hint="If known, a binomial is tried too."),
        ChoiceField("family", "Draw and test", _FITTED, optional=True),
    ],
)


def _simulated(title: str, name: str, slug: str, parameters: Sequence[float], n: int) -> Example:
    values = distributions.get(slug)(*parameters).sample(n, seed=3)
    return Example(title, {"data": "\n".join([name, *(f"{value:.3g}" for value in values)])})


class FitDistribution(Lesson[Ranking]):
    slug = "fit-distribution"
    title = "Fit a distribution"
    summary = "Maximum-likelihood fits to your data, ranked, drawn and tested."
    intro = (
        "Paste a column of numbers. Every family that could have produced them is fitted by "
        "maximum likelihood and ranked. The best of a bad lot may still fit badly, so look at the "
        "pictures and the test too. The first two examples are simulated."
    )
    topic = Topic.FITTING
    position = 40
    synonyms = (
        "MLE, maximum likelihood, AIC, Q-Q plot, distribution fitting, which distribution, best "
        "distribution, estimate parameters, log likelihood"
    )
    checkable = {
        "log_likelihood": "log likelihood",
        "aic": "AIC",
        "chi_square": "χ² statistic",
        "df": "degrees of freedom",
        "p": "p-value",
        "parameters": Entries("parameter"),
    }
    examples = (
        _simulated("Repair times", "hours", "gamma", (3, 0.8), 120),
        _simulated("Calls in an hour", "calls", "negative-binomial", (4, 0.45), 150),
        Example(
            "Adélie penguins’ weights",
            {"table": "penguins", "column": "body_mass_g", "where": "species=Adelie"},
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", _DATA.fields(query)), _SETTINGS

    def solve(self, inputs: Inputs) -> Calculation[Ranking]:
        table: Dataset = inputs["table"]
        if not inputs["column"]:
            for column, heading in zip(table.columns, table.headings(), strict=True):
                if heading.kind == "text":
                    check_uncensored(column.name, column.categories)
        sample = yield from read_sample(_DATA, inputs)
        settings = inputs["kind"], inputs["family"] or "", inputs["trials"]
        values = np.asarray(sample.values, float)
        return (yield from fit_distributions(values, *settings, sample.name, sample.times))

    def answer(self, result: Ranking) -> Mapping[str, Value]:
        def fit(candidate: Candidate) -> dict[str, Value]:
            fitted = candidate.distribution
            scores = {"log_likelihood": candidate.log_likelihood, "aic": candidate.aic}
            return {"family": fitted.slug, "parameters": fitted.parameters, **scores}

        test = result.test
        return fit(result.examined) | {
            "column": result.name,
            "kind": result.kind,
            "n": result.n,
            "fits": list(map(fit, result.candidates)),
            "chi_square": test and test.statistic,
            "df": test and test.area and test.area.distribution.parameters["df"],
            "p": test and test.p,
        }

    def slips(self, key: str, result: Ranking, inputs: Inputs) -> Iterator[Alternative]:
        if result.test:
            yield from alternatives(key, result.test)

    def show(self, result: Ranking, inputs: Inputs, query: Query) -> Iterator[Block]:
        fitted, best = result.examined.distribution, result.candidates[0]
        place = result.candidates.index(result.examined)
        text = "For the $n values of $name, the $family distribution ranks $place of $count by AIC"
        text += ", with $parameters."
        if result.test:
            verdict = "it fits badly" if result.test.rejected else "the data are consistent with it"
            text += f" Its chi-square test gives p = $p, so {verdict}."
        parameters = [
            Formula("$label $value", label=f"{p.label.lower()} ", value=fitted.parameters[p.name])
            for p in fitted.params
        ]
        meaning = Prose(
            text,
            n=result.n,
            name=result.name,
            family=fitted.title,
            place=place + 1,
            count=len(result.candidates),
            parameters=parameters,
            p=result.test and result.test.area,
        )
        yield Answer([Formula(r"X \sim $name", name=distribution_formula(fitted))], meaning)
        curves, title = {fitted.title: fitted}, "The data and the fit"
        yield histogram_chart(
            result.data,
            result.name,
            curves=curves,
            spacing=fitted.discrete,
            times=result.counts,
            title=title,
        )
        yield _quantile_plot(result)
        same = {**query, "kind": BOTH} if result.kind == BOTH else query
        rows = []
        for each in result.candidates:
            fit = each.distribution
            link = Link(fit.title, self.path, {**same, "family": fit.slug})
            scores = each.log_likelihood, each.aic, each.aic - best.aic
            rows.append([link, distribution_formula(fit), *scores])
        table = Table(["Family", "Fit", "Log-likelihood", "AIC", "Above the best"], rows)
        yield Listing("fits", "The families, best first", table, highlighted=frozenset([place]))
        onward = distribution_link("Ask questions of the fitted distribution", fitted)
        count = "".join(answer_of(_DATA.choose(inputs))["count"])
        yield from go_on(inputs, describing([result.name]), count=count, after=[onward])
        yield Steps()


def _quantile_plot(result: Ranking) -> Chart:
    points = plotting_positions(result.data, result.examined.distribution, result.counts)
    expected, observed = np.array(points.rows, dtype=float).T
    return scatter_chart(
        expected,
        observed,
        "Quantile of the fit",
        result.name,
        diagonal="Perfect fit",
        name="qq",
        title="Q-Q plot" + f" ({len(observed)} of the values)" * (len(observed) < result.n),
        description="The sorted data against the fit’s quantiles. A good fit follows the diagonal.",
        data=points,
    )
