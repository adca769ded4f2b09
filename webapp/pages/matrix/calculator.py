"""The matrix calculator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.linalg import Matrix
from mathcore.linalg.calculator import EXAMPLE, Evaluation, calculate
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Prose
from webapp.lessons.checkable import Entries
from webapp.lessons.fields import Group, Inputs, Query, TextField
from webapp.lessons.fields.matrix import matrix_group
from webapp.pages.matrix import charts
from webapp.pages.matrix.page import MatrixPage, example

_DESIGN = "1 1; 1 2; 1 3; 1 4"
_EXPRESSION = TextField(
    "expr",
    "Expression",
    hint="Use + - * / ^, ' to transpose, \\ to solve, .* ./ .^ entry by entry, A(1:2, 3) for a "
    "part, I, and inv, det, trace, rank, norm, cond, rref, chol, eig, svd, diag, eye, ones, magic.",
)


class Calculator(MatrixPage[Evaluation]):
    slug = "calculator"
    title = "Matrix calculator"
    summary = "Any expression in A, B and C, with each intermediate result."
    intro = (
        "Type an expression as you would in MATLAB. It is worked from the inside out, in exact "
        "fractions where it can be, and every matrix along the way is shown."
    )
    synonyms = (
        "matrix multiplication, multiply matrices, matrix product, matrix times, add matrices, "
        "matrix addition, subtract matrices, transpose, matrix power, square a matrix, matrix "
        "arithmetic, matrix operations, matrix, matmul, scalar multiple"
    )
    position = 110
    checkable = {"result": Entries("result", whole="result")}
    examples = (
        example("Least squares", _DESIGN, b="6; 5; 7; 10", expr=EXAMPLE),
        example("A product", "1 2; 3 4", b="0 1; 1 0", expr="A * B"),
        example("AB is not BA", "1 2; 3 4", b="0 1; 1 0", expr="A*B - B*A"),
        example("Fibonacci numbers", "1 1; 1 0", expr="A^30"),
        example("Cayley–Hamilton", "2 1; 1 3", expr="A^2 - trace(A)*A + det(A)*I"),
    )

    def form(self, query: Query) -> Sequence[Group]:
        default = str(self.examples[0].query["a"])
        a = matrix_group(query, "a", "A", default=default, optional=True)
        b, c = (matrix_group(query, n, n.upper(), optional=True, after=a) for n in "bc")
        return [Group("", [_EXPRESSION]), a, b, replace(c, folded=True)]

    def solve(self, inputs: Inputs) -> Calculation[Evaluation]:
        return calculate(inputs["expr"], {name: inputs[name] for name in "abc"})

    def answer(self, result: Evaluation) -> Mapping[str, Value]:
        return {"result": result.value}

    def headline(self, result: Evaluation, inputs: Inputs) -> Iterator[Block]:
        if result.value is None:
            none = Formula(r"$formula \text{ has no value}", formula=result.formula)
            yield Answer([none], Prose("$reason", reason=result.reason))
            return
        formula = Formula("$formula = $value", formula=result.formula, value=result.value)
        if not isinstance(result.value, Matrix):
            yield Answer([formula], Prose("The result is a single number."))
            return
        rows, columns = result.value.shape
        yield Answer([formula], Prose("The result is $m × $n.", m=rows, n=columns))
        given = {name.upper(): inputs[name] for name in "abc" if inputs[name] is not None}
        yield from charts.entries("The entries", given | {"Result": result.value})
