"""The pages that factor a matrix into triangles: LU, QR and Cholesky."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from mathcore.answer_check import Slip
from mathcore.errors import InputError
from mathcore.linalg import LU, QR, Cholesky, checked
from mathcore.linalg.checked import Checked
from mathcore.linalg.slips import lower_slips
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Prose
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Course
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.fields.matrix import matrix_group
from webapp.pages.matrix import charts, equivalents
from webapp.pages.matrix.page import TENTHS, TEXTBOOK, MatrixPage, example, flattened, right_side

Factors = TypeVar("Factors")

_PIVOTING = {"partial": "To get the largest pivot", "needed": "Only when a pivot is 0"}
_SIZES = {"thin": "Thin: only the columns needed", "full": "Full: square and orthogonal"}
SIZE = ChoiceField("size", "Size of the factors", _SIZES, default="thin")


class FactorPage(MatrixPage[Checked[Factors]]):
    """Given a b, it goes on to solve Ax = b with the factors."""

    def form(self, query: Query) -> Sequence[Group]:
        groups = super().form(query)
        b = matrix_group(query, "b", "b", "column", optional=True, after=groups[0])
        return [*groups, replace(b, title="Solve Ax = b with the factors", folded=True)]

    def answer(self, result: Checked[Any]) -> Mapping[str, Value]:
        return {**self.matrices(result), "x": flattened(result.x), "residual": result.residual}

    def matrices(self, result: Checked[Any]) -> Mapping[str, Value]:
        found = result.result
        return {"L": None} if isinstance(found, InputError) else {**found.named, "x": result.x}

    def statement(self, result: Checked[Any], inputs: Inputs, latex: str, text: str) -> Answer:
        formulas = [Formula(latex, **self.matrices(result))]
        if result.x is not None:
            formulas.append(Formula("x = $x", x=result.x))
            if inputs["a"].shape[0] > inputs["a"].shape[1]:
                text += " This x is the least-squares solution of Ax = b."
        elif inputs["b"] is not None:
            text += " A’s columns are not independent, so Ax = b has no single solution."
        return Answer(formulas, Prose(text))


class LUPage(FactorPage[LU]):
    slug = "lu"
    title = "LU decomposition"
    summary = "PA = LU: elimination with its multipliers kept."
    intro = (
        "Elimination turns A into an upper triangle, U. Keeping its multipliers in a lower "
        "triangle, L, records the work, so that any Ax = b then takes only two substitutions."
    )
    position = 50
    synonyms = (
        "LU, PLU, LU factorisation, Gaussian elimination, Doolittle, partial pivoting, lower and "
        "upper triangular, matrix factorisation, matrix decomposition"
    )
    courses = {Course.LINEAR_ALGEBRA: 50}
    checkable = {**equivalents.LU_FACTORS, "x": equivalents.UNKNOWNS}
    examples = (
        example("With pivoting", TEXTBOOK),
        example("Without swaps", TEXTBOOK, pivoting="needed"),
        example("Then solve", TEXTBOOK, b="5; -2; 9"),
        example("Singular", TENTHS),
    )
    groups = (Group("", [ChoiceField("pivoting", "Swap rows", _PIVOTING, default="partial")]),)

    def solve(self, inputs: Inputs) -> Calculation[Checked[LU]]:
        return checked.lu_factors(inputs["a"], right_side(inputs), inputs["pivoting"] == "partial")

    def slips(self, key: str, result: Checked[LU], inputs: Inputs) -> Iterator[Slip]:
        if key.startswith("L:"):
            yield from lower_slips(inputs["a"], equivalents.place_of(key))

    def headline(self, result: Checked[LU], inputs: Inputs) -> Iterator[Block]:
        text = "PA = LU. L is lower triangular, U is upper triangular, and P reorders A’s rows."
        yield self.statement(result, inputs, r"L = $L \qquad U = $U \qquad P = $P", text)
        yield from charts.entries("Two triangles", {"L": result.result.L, "U": result.result.U})


class QRPage(FactorPage[QR]):
    slug = "qr"
    title = "QR decomposition"
    summary = "A = QR by Householder reflections."
    intro = (
        "QR replaces A’s columns by perpendicular ones of length 1, in Q, and records in the "
        "triangle R how to rebuild them. It is the accurate way to do least squares."
    )
    position = 60
    synonyms = "QR, QR factorisation, Householder, orthogonal matrix"
    courses = {Course.LINEAR_ALGEBRA: 60}
    checkable = {**equivalents.QR_FACTORS, "x": equivalents.UNKNOWNS}
    examples = (
        example("2 × 2", "3 0; 4 5"),
        example("3 × 3", "1 -1 4; 2 4 -1; 2 1 1"),
        example("Least squares", "1 1; 1 2; 1 3; 1 4", b="6; 5; 7; 10"),
    )
    groups = (Group("", [SIZE]),)

    def solve(self, inputs: Inputs) -> Calculation[Checked[QR]]:
        return checked.qr_factors(inputs["a"], right_side(inputs), inputs["size"] == "full")

    def more_checkable(
        self, result: Checked[QR], inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        is_named = re.search(r"q_?[\d₁-₉]", inputs["mine"] or "")
        return equivalents.columns_of("q", self.answer(result)["Q"]) if is_named else {}

    def headline(self, result: Checked[QR], inputs: Inputs) -> Iterator[Block]:
        text = (
            "A = QR. Q’s columns are perpendicular and of length 1. R is upper triangular, with "
            "signs chosen so that its diagonal is not negative."
        )
        yield self.statement(result, inputs, r"Q = $Q \qquad R = $R", text)
        yield from charts.orthogonal_columns(inputs["a"], result.result.Q)
        yield from charts.entries("The factors", result.result.named)


class CholeskyPage(FactorPage[Cholesky | InputError]):
    slug = "cholesky"
    title = "Cholesky decomposition"
    summary = "A = LLᵀ: the square root of a positive definite matrix."
    intro = (
        "A symmetric positive definite matrix, such as a covariance matrix, is a triangle times "
        "its own transpose. Trying to find that triangle also tests for being positive definite."
    )
    position = 70
    synonyms = "Cholesky, Cholesky factorisation, positive definite, matrix square root"
    checkable = {"L": equivalents.CHOLESKY_FACTOR, "x": equivalents.UNKNOWNS}
    shape = "square"
    examples = (
        example("3 × 3", "4 2 2; 2 5 3; 2 3 6"),
        example("A covariance matrix", "4 1.8; 1.8 1"),
        example("Not positive definite", "1 2; 2 1"),
    )
    card_query = examples[1].query

    def solve(self, inputs: Inputs) -> Calculation[Checked[Cholesky | InputError]]:
        return checked.cholesky_factor(inputs["a"], right_side(inputs))

    def headline(self, result: Checked[Cholesky | InputError], inputs: Inputs) -> Iterator[Block]:
        found = result.result
        if isinstance(found, InputError):
            none = Formula(r"$a \text{ has no Cholesky factor}", a=inputs["a"])
            yield Answer([none], Prose("$reason", reason=found.message))
            return
        text = "A = LLᵀ, so A is positive definite: xᵀAx is positive for every x but 0."
        yield self.statement(result, inputs, "L = $L", text)
        yield from charts.correlated_circle(found.L)
        yield from charts.entries("A and its factor", {"A": inputs["a"], "L": found.L})
