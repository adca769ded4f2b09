"""The sparse half of the conjugate gradient lesson: patterns, fill-in and a reused factor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from mathcore.optimise import sparse_systems as sparse
from mathcore.optimise.sparse_systems import FactorReuse
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Mark, Polygons
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.fields import SEED, ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example
from webapp.lessons.menu import Choice
from webapp.pages.optimisation.charts import convergence
from webapp.pages.optimisation.conjugate_gradient import ConjugateGradient, matrix_a

_MOST_CELLS = 64  # along a side of a pattern
_WAYS = {
    "plain": "Conjugate gradient alone",
    "reused": "Reusing the first factor",
    "refactored": "Factorising every matrix",
}
_SIZE = NumberField.of(sparse.SIZE, hint="Up to 2500 for the plate, and 500 for the others.")
_SEQUENCE = Group(
    "A sequence of systems",
    [
        ChoiceField.of(sparse.ORDERING),
        NumberField.of(sparse.SYSTEMS, hint="Up to 20."),
        NumberField.of(sparse.DRIFT, hint="The most that an entry changes, as a share of itself."),
        SEED,
    ],
)
_EXAMPLES = {
    "grid": (
        Example("Reusing a factor", {"size": "1600", "drift": "0.002"}),
        Example("Fill-in", {}),
    ),
    "arrow": (Example("The worst fill-in", {"size": "30"}),),
}


class SparseSystems(Choice[FactorReuse]):
    menu = ConjugateGradient
    summary = "Factorise one sparse matrix, and let the factor guide the systems that follow."
    synonyms = "sparse, fill-in, preconditioner"
    checkable = {
        "x": Entries("unknown"),
        "entries": "entries",
        "factor_entries": "factor entries",
        "fill_in": "fill in",
    }

    def __init__(self, value: str, name: str, position: int) -> None:
        self.value, self.position, self.examples = value, position, _EXAMPLES.get(value, ())
        self.label, self.title = f"Sparse: {name.lower()}", f"Sparse systems: {name.lower()}"
        super().__init__()

    @classmethod
    def instances(cls) -> Iterable[Self]:
        matrices = {**sparse.PATTERN.choices, "own": "Your own matrix"}
        return (cls(*each, position) for position, each in enumerate(matrices.items(), 20))

    def form(self, query: Query) -> Sequence[Group]:
        return matrix_a(query) if self.value == "own" else Group("", [_SIZE]), _SEQUENCE

    def solve(self, inputs: Inputs) -> Calculation[FactorReuse]:
        if (a := inputs.get("a")) is None:
            a = sparse.example_matrix(self.value, inputs["size"], inputs["seed"])
        settings = (inputs[key] for key in ("ordering", "systems", "drift", "seed"))
        return sparse.reuse_factor(a, *settings)

    def answer(self, result: FactorReuse) -> Mapping[str, Value]:
        return {
            "entries": result.a.nnz,
            "factor_entries": result.factor.entries,
            "fill_in": result.factor.fill_in,
            "plain_iterations": [run.iterations for run in result.plain],
            "reused_iterations": [run.iterations for run in result.reused],
            "multiplications": result.work,
            "x": result.reused[-1].x,
        }

    def show(self, result: FactorReuse, inputs: Inputs, query: Query) -> Iterator[Block]:
        factor, size, work = result.factor, result.a.shape[0], result.work
        plain, reused = ([run.iterations for run in runs] for runs in (result.plain, result.reused))
        text = (
            "One factorisation of the first matrix guides conjugate gradient through $count "
            "systems. The price is fill-in: $fill entries of the factor where A has zeros. "
            "Another order of elimination changes that."
        )
        headline = Formula(r"$a \text{ iterations instead of } $b", a=sum(reused), b=sum(plain))
        yield Answer([headline], Prose(text, count=len(reused), fill=factor.fill_in))
        yield _pattern("matrix", "Where A is not 0", size, {"Entry of A": result.a})
        layers = {"Entry of A": factor.kept, "Fill-in": factor.fill}
        yield _pattern("factor", "Its factor L, in the order of elimination", size, layers)
        yield bar_chart(
            range(1, len(plain) + 1),
            {"Alone": plain, "With the factor": reused},
            "System",
            "Iterations",
            colours=[Colour.ORANGE, Colour.BLUE],
            name="iterations",
            title="Iterations for each system",
            description="Iterations with and without the first factor, as the matrix drifts.",
        )
        yield Listing(
            "work",
            "What the whole sequence costs",
            Table(["Way", "Multiplications"], [[_WAYS[way], count] for way, count in work.items()]),
            Prose("The counts are estimates. Reuse pays when factorising costs many iterations."),
            highlighted=frozenset({list(work).index(min(work, key=work.__getitem__))}),
            narrow=True,
        )
        yield Steps(draw=lambda number: [_residuals(result, number)])


def _residuals(result: FactorReuse, number: int) -> Chart:
    runs = {"With the factor": result.reused[number], "Alone": result.plain[number]}
    sizes = {name: run.residuals for name, run in runs.items()}
    return convergence(f"System {number + 1}", "residual’s length", sizes)


def _pattern(name: str, title: str, size: int, layers: Mapping[str, Any]) -> Chart:
    block = -(-size // _MOST_CELLS)
    side = -(-size // block)
    marks: list[Mark] = [
        Polygons([[0, side, side, 0]], [[0, 0, -side, -side]], colour=Colour.GRID, opacity=0.5)
    ]
    for label, matrix in layers.items():
        rows, columns = matrix.nonzero()
        down, across = np.divmod(np.unique(rows // block * side + columns // block), side)
        x, y = across[:, None] + [0, 0.9, 0.9, 0], -down[:, None] - [0, 0, 0.9, 0.9]
        colour = Colour.ORANGE if label == "Fill-in" else Colour.BLUE
        marks.append(Polygons(x, y, colour=colour, label=label))
    return Chart(
        name=name,
        title=title if block == 1 else f"{title} ({block} rows to a square)",
        description=f"A {size} × {size} matrix, with a square for each "
        + ("entry that is not 0." if block == 1 else f"{block} × {block} block that is not all 0."),
        data=Table(["Kind", "Entries"], [[label, each.nnz] for label, each in layers.items()]),
        marks=marks,
        x_range=(0, side),
        y_range=(-side, 0),
        to_scale=True,
        bare=True,
    )
