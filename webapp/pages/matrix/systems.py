"""The pages that eliminate: determinant, inverse, solving and row reduction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from mathcore.answer_check import Slip
from mathcore.linalg import Matrix, SingularError, checked, systems
from mathcore.linalg.checked import Checked
from mathcore.linalg.entries import Entry
from mathcore.linalg.slips import determinant_slips, inverse_slips
from mathcore.linalg.systems import Reduced, Solution
from mathcore.reading.matrices import split_system
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Prose
from webapp.lessons.checkable import Entries
from webapp.lessons.curriculum import Course
from webapp.lessons.fields import Group, Inputs, Query
from webapp.lessons.fields.matrix import MatrixField, matrix_group
from webapp.pages.matrix import charts, equivalents
from webapp.pages.matrix.page import TENTHS, TEXTBOOK, MatrixPage, example, flattened, right_side

_HILBERT = "1 1/2 1/3 1/4; 1/2 1/3 1/4 1/5; 1/3 1/4 1/5 1/6; 1/4 1/5 1/6 1/7"


class Determinant(MatrixPage[Checked[Entry]]):
    slug = "det"
    title = "Determinant"
    summary = "By elimination, with a check by cofactors."
    intro = (
        "The determinant is the factor by which a square matrix scales areas or volumes. It is 0 "
        "exactly when the matrix has no inverse. Row operations find it, in exact fractions."
    )
    synonyms = "det, cofactor expansion, Laplace expansion, minors, singular matrix, Sarrus"
    position = 10
    courses = {Course.LINEAR_ALGEBRA: 30}
    checkable = {"det": "determinant"}
    outcomes = [equivalents.INVERTIBILITY]
    shape = "square"
    examples = (
        example("A volume", "2 1 0; -1 3 1; 1 0 2"),
        example("An area", "3 1; 1 2"),
        example("Needs a swap", "0 2 1; 1 1 0; 2 0 3"),
        example("Exactly 0", TENTHS),
        example("Fractions", _HILBERT),
    )

    def solve(self, inputs: Inputs) -> Calculation[Checked[Entry]]:
        return checked.determinant(inputs["a"])

    def answer(self, result: Checked[Entry]) -> Mapping[str, Value]:
        return {"det": result.result, "singular": not result.result}

    def slips(self, key: str, result: Checked[Entry], inputs: Inputs) -> Iterator[Slip]:
        return determinant_slips(inputs["a"])

    def headline(self, result: Checked[Entry], inputs: Inputs) -> Iterator[Block]:
        a, value = inputs["a"], result.result
        measure = {1: "lengths", 2: "areas"}.get(a.shape[0], "volumes")
        mirrored = " and mirrors them" * (value < 0)
        text = f"A multiplies {measure} by $size{mirrored}. It has an inverse."
        if not value:
            how = "" if a.is_exact else " to working precision"
            text = f"A is singular{how}: it flattens {measure} to nothing, and has no inverse."
        formula = Formula(r"\det $a = $value", a=a, value=value)
        yield Answer([formula], Prose(text, size=abs(value)))
        yield from charts.square(a)
        yield from charts.box(a)


class Inverse(MatrixPage[Checked[Matrix | SingularError]]):
    slug = "inverse"
    title = "Inverse"
    summary = "Gauss–Jordan elimination on [A | I], or the reason there is none."
    intro = (
        "The inverse undoes a square matrix: multiplied together they give I. Gauss–Jordan "
        "elimination finds it, or finds the column that shows there is none."
    )
    synonyms = (
        "invert, inv, invertible, matrix inverse, matrix inversion, Gauss-Jordan, reciprocal of a "
        "matrix"
    )
    position = 20
    courses = {Course.LINEAR_ALGEBRA: 40}
    checkable = {"inverse": Entries("inverse"), "rank": "rank"}
    outcomes = [equivalents.INVERTIBILITY]
    shape = "square"
    examples = (
        example("2 × 2", "2 1; 1 3"),
        example("3 × 3", TEXTBOOK),
        example("Singular", TENTHS),
        example("Hilbert’s matrix", _HILBERT),
    )

    def solve(self, inputs: Inputs) -> Calculation[Checked[Matrix | SingularError]]:
        return checked.inverse(inputs["a"])

    def answer(self, result: Checked[Matrix | SingularError]) -> Mapping[str, Value]:
        if isinstance(result.result, SingularError):
            return {"inverse": None, "rank": result.result.rank}
        return {"inverse": result.result, "residual": result.residual}

    def slips(
        self, key: str, result: Checked[Matrix | SingularError], inputs: Inputs
    ) -> Iterator[Slip]:
        if key.startswith("inverse:") and isinstance(result.result, Matrix):
            yield from inverse_slips(inputs["a"], result.result, equivalents.place_of(key))

    def headline(self, result: Checked[Matrix | SingularError], inputs: Inputs) -> Iterator[Block]:
        a, found = inputs["a"], result.result
        if isinstance(found, SingularError):
            reason = f"{found.message} {found.detail}"
            yield Answer([Formula(r"$a \text{ has no inverse}", a=a)], Prose("$why", why=reason))
            yield from charts.square(a)
            return
        formula = Formula("${a}^{-1} = $inverse", a=a, inverse=found)
        yield Answer([formula], Prose("Multiplying A by this, on either side, gives I."))
        if charts.is_planar(a):
            yield from charts.square(a)
            yield from charts.square(found, "A⁻¹", "undone")
        else:
            yield from charts.entries("A and its inverse", {"A": a, "A⁻¹": found})


class _SystemField(MatrixField):
    """A or b. Both may be typed in A, as an augmented matrix."""

    @classmethod
    def within(cls, group: Group) -> Group:
        grid, text = group.fields
        field = cls(**{each.name: getattr(text, each.name) for each in fields(text) if each.init})
        return replace(group, fields=[grid, field])

    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        parts = split_system(*((query.get(name) or [""])[-1] for name in "ab"))
        if parts is None:
            return super().reading(query)
        matrix, notices = super().reading({self.name: [parts[self.name]]})
        return matrix, [*notices, *["What follows the bar is read as b."] * (self.name == "a")]


class Solve(MatrixPage[Checked[Solution]]):
    slug = "solve"
    title = "Solve Ax = b"
    summary = "One solution, the general solution, or least squares when there is none."
    intro = (
        "Each row of A holds one equation’s coefficients, and b holds the right sides. There may "
        "be one solution, infinitely many or none; when there is none, you get the closest."
    )
    position = 30
    synonyms = (
        "simultaneous equations, linear system, system of equations, linear equations, solve "
        "equations, unknowns, Gaussian elimination, back substitution, augmented matrix, "
        "infinitely many solutions, Gauss elimination, elimination, substitution"
    )
    courses = {Course.LINEAR_ALGEBRA: 20}
    checkable = {
        "x": equivalents.SOLUTION,
        "least_squares": equivalents.LEAST_SQUARES,
        "rank": "rank",
        "null_space": equivalents.NULL_SPACE,
    }
    outcomes = [equivalents.SOLVABILITY]
    examples = (
        example("Three equations", TEXTBOOK, b="5; -2; 9"),
        example("Two lines", "2 1; 1 3", b="1; 2"),
        example("Many solutions", "1 2 -1; 2 4 1", b="3; 9"),
        example("No solution", "1 2; 2 4", b="1; 5"),
        example("Least squares", "1 1; 1 2; 1 3", b="1; 2; 2"),
    )
    card_query = examples[1].query

    def form(self, query: Query) -> Sequence[Group]:
        (a,) = super().form(query)
        return list(map(_SystemField.within, (a, matrix_group(query, "b", "b", "column", after=a))))

    def solve(self, inputs: Inputs) -> Calculation[Checked[Solution]]:
        return checked.solution(inputs["a"], right_side(inputs))

    def answer(self, result: Checked[Solution]) -> Mapping[str, Value]:
        found = result.result
        solved = found.consistent or found.null_space is None
        return {
            "x": flattened(found.x) if solved else None,
            "least_squares": None if found.consistent else flattened(found.x),
            "null_space": found.null_space,
            "rank": len(found.pivot_columns),
            "residual": result.residual,
        }

    def matrices(self, result: Checked[Solution]) -> Mapping[str, Value]:
        found = result.result
        name = "x" if found.consistent else "least_squares"
        return {name: found.x, "null_space": found.null_space}

    def headline(self, result: Checked[Solution], inputs: Inputs) -> Iterator[Block]:
        a, b, found = inputs["a"], right_side(inputs), result.result
        latex = "x = $x" if found.consistent else r"\text{No solution. Closest: } \hat{x} = $x"
        general = Formula(latex, x=systems.general_solution(found))
        formulas = [general, Formula("$a x = $b", a=a, b=b)]
        yield Answer(formulas, Prose(_MEANINGS[found.consistent, found.null_space is None]))
        yield from charts.equations(a, b, found)
        if a.shape[1] > 2 and b.shape[1] == 1 and found.null_space is None:
            about = "unknowns", "The unknowns", "The value of each unknown."
            yield charts.bars(*about, "x", found.x.entries())


_MEANINGS = {
    (True, True): "This is the only solution.",
    (True, False): "There are fewer independent equations than unknowns, so there are infinitely "
    "many solutions: each t can be any number.",
    (False, True): "The equations are inconsistent. This x, the least-squares solution, leaves the "
    "smallest sum of squared errors.",
    (False, False): "The equations are inconsistent: they contradict each other. Every t gives the "
    "same smallest sum of squared errors.",
}


class RowReduction(MatrixPage[Checked[Reduced]]):
    slug = "rref"
    title = "Row reduction"
    summary = "Reduced row echelon form, with the rank and the null space."
    intro = (
        "Row operations bring any matrix to one simplest form, its reduced row echelon form. The "
        "pivots show which columns are independent, and the other columns give the null space."
    )
    position = 40
    synonyms = (
        "RREF, REF, echelon form, Gauss-Jordan, Gaussian elimination, row reduce, row operations, "
        "null space, kernel, nullity, rank of a matrix, pivot columns, linear independence, "
        "linearly dependent, free variables, basis of the null space"
    )
    checkable = {
        "rank": "rank",
        "rref": equivalents.REDUCED_FORM,
        "pivot_columns": Entries("pivot column", listed=False),
        "null_space": equivalents.NULL_SPACE,
    }
    examples = (
        example("3 × 4", "1 2 -1 3; 2 4 1 9; 3 6 2 14"),
        example("Full rank", TEXTBOOK),
        example("Rank 2", TENTHS),
    )

    def solve(self, inputs: Inputs) -> Calculation[Checked[Reduced]]:
        return checked.row_reduction(inputs["a"])

    def answer(self, result: Checked[Reduced]) -> Mapping[str, Value]:
        found = result.result
        return {
            "rref": found.matrix,
            "rank": len(found.pivot_columns),
            "pivot_columns": [column + 1 for column in found.pivot_columns],
            "null_space": found.null_space(),
        }

    def headline(self, result: Checked[Reduced], inputs: Inputs) -> Iterator[Block]:
        a, values = inputs["a"], self.answer(result)
        formulas = [Formula(r"$a \Rightarrow $rref", a=a, **values)]
        rank = len(result.result.pivot_columns)
        where = ("", ", with a pivot in column $pivots", ", with pivots in columns $pivots")
        null = "Only x = 0 solves Ax = 0."
        if values["null_space"] is not None:
            formulas.append(Formula("N = $null_space", **values))
            null = "The solutions of Ax = 0, its null space, are the combinations of N’s columns."
        text = f"The rank is $rank{where[min(rank, 2)]}. {null}"
        yield Answer(formulas, Prose(text, rank=rank, pivots=values["pivot_columns"]))
        yield from charts.entries("Before and after", {"A": a, "Reduced": result.result.matrix})
