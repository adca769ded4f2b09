"""What the pages of several variables share: a density, marginals, conditionals and a sample."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from mathcore.events import Region
from mathcore.events.notation import distribution_formula
from mathcore.multivariate.joint import Joint
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart
from webapp.charts.density import density_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import A_PROBABILITY
from webapp.lessons.fields import Group, Inputs, NumbersField, Query, TextField
from webapp.lessons.lesson import Lesson
from webapp.render.links import distribution_link

Kind = TypeVar("Kind", bound=Joint)
_DRAWS_LISTED = 8


def point_fields(given_hint: str) -> Group:
    return Group(
        "Density and conditionals",
        [
            NumbersField("at", "A point", optional=True, hint="One value for each variable."),
            TextField("given", "Given", optional=True, hint=f"Such as {given_hint}."),
        ],
    )


@dataclass(frozen=True)
class Result(Generic[Kind]):
    joint: Kind
    density: float | None
    given: Mapping[int, Fraction]
    conditional: Joint | None
    sample: NDArray[Any]
    rectangle: Sequence[Region] = ()
    chances: Mapping[str, tuple[Formula, float | None]] = field(default_factory=dict)  # by JSON key


class JointPage(Lesson[Result[Kind]]):
    section = "distributions"
    checkable = {
        "probability": A_PROBABILITY,
        "conditional_probability": "conditional probability",
        "pdf": "density or mass",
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
        conditional = (yield from joint.conditioning(given)) if given else None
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
            formulas.append(
                Formula.chain(Formula(self.density_name, at=inputs["at"]), result.density)
            )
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
            yield _marginals(
                "conditionals", "Each of the rest, given your values", conditional, names
            )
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
