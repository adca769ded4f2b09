"""The pages that measure a matrix: eigenvalues, singular values, and its other properties."""

from collections.abc import Iterator, Mapping

from mathcore.algebra.sums import abridged
from mathcore.linalg import SVD, Eigen, Matrix, checked, properties
from mathcore.linalg.checked import Checked
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Facts, Prose
from webapp.lessons.checkable import EIGENVALUES, EIGENVECTORS
from webapp.lessons.curriculum import Course
from webapp.lessons.fields import Group, Inputs
from webapp.pages.matrix import charts, equivalents
from webapp.pages.matrix.factors import SIZE
from webapp.pages.matrix.page import TENTHS, TEXTBOOK, MatrixPage, example

_MOST_NAMED = 8
_NORMS = {1: "1-norm", 2: "2-norm", "inf": "∞-norm", "fro": "Frobenius norm"}


def _numbered(symbol: str, values: list[Value]) -> Formula:
    named = (Formula(symbol + "_{$k} = $value", k=k, value=x) for k, x in enumerate(values, 1))
    return abridged(r"\quad", named, _MOST_NAMED)


class Eigenvalues(MatrixPage[Checked[Eigen]]):
    slug = "eig"
    title = "Eigenvalues and eigenvectors"
    summary = "The directions that a matrix only stretches, real or complex."
    intro = (
        "Most vectors change direction when multiplied by A. An eigenvector does not: it is only "
        "stretched, by a factor called its eigenvalue."
    )
    position = 80
    synonyms = (
        "eig, eigen, eigenspace, eigendecomposition, characteristic polynomial, characteristic "
        "equation, diagonalise, spectral decomposition, spectrum"
    )
    courses = {Course.LINEAR_ALGEBRA: 70}
    checkable = {"values": EIGENVALUES, "vectors": EIGENVECTORS}
    shape = "square"
    examples = (
        example("2 × 2", "2 1; 0.5 1.5"),
        example("Symmetric", "2 -1 0; -1 2 -1; 0 -1 2"),
        example("Complex", "1 -2; 1 1"),
        example("Defective", "3 1; -1 1"),
        example("Magic square", "16 2 3 13; 5 11 10 8; 9 7 6 12; 4 14 15 1"),
    )

    def solve(self, inputs: Inputs) -> Calculation[Checked[Eigen]]:
        return checked.eigenpairs(inputs["a"])

    def answer(self, result: Checked[Eigen]) -> Mapping[str, Value]:
        found = result.result
        pairs = {"values": found.listed(), "vectors": found.vectors}
        return {**pairs, "defective": found.defective, "residual": result.residual}

    def matrices(self, result: Checked[Eigen]) -> Mapping[str, Value]:
        return {"values": Matrix.wrap(result.result.values), "vectors": result.result.vectors}

    def headline(self, result: Checked[Eigen], inputs: Inputs) -> Iterator[Block]:
        found = result.result
        text = "Column i of V is an eigenvector for λᵢ, of length 1. Any multiple of it is one too."
        if found.defective:
            text += " A is defective: it has too few independent eigenvectors to be diagonalised."
        formulas = [_numbered(r"\lambda", found.listed()), Formula("V = $v", v=found.vectors)]
        yield Answer(formulas, Prose(text))
        yield from charts.eigenvectors(inputs["a"], found)
        yield charts.spectrum(found)


class SingularValues(MatrixPage[Checked[SVD]]):
    slug = "svd"
    title = "Singular value decomposition"
    summary = "A = UΣVᵀ: any matrix as a turn, a stretch and another turn."
    intro = (
        "Every matrix, of any shape, turns space, stretches it along perpendicular axes, and turns "
        "it again. The stretches are its singular values, which reveal its rank and its condition."
    )
    position = 90
    synonyms = "SVD, singular values, singular vectors, low-rank approximation"
    courses = {Course.LINEAR_ALGEBRA: 80}
    checkable = {"singular_values": equivalents.SINGULAR_VALUES, **equivalents.SINGULAR_VECTORS}
    examples = (
        example("2 × 2", "3 0; 4 5"),
        example("Tall", "1 2; 3 4; 5 6"),
        example("Rank 2", TENTHS),
    )
    groups = (Group("", [SIZE]),)

    def solve(self, inputs: Inputs) -> Calculation[Checked[SVD]]:
        return checked.singular_factors(inputs["a"], inputs["size"] == "full")

    def answer(self, result: Checked[SVD]) -> Mapping[str, Value]:
        return {**result.result._asdict(), "residual": result.residual}

    def matrices(self, result: Checked[SVD]) -> Mapping[str, Value]:
        found = result.result
        return {"singular_values": Matrix.wrap(found.singular_values), "U": found.U, "V": found.V}

    def headline(self, result: Checked[SVD], inputs: Inputs) -> Iterator[Block]:
        found = result.result
        vectors = Formula(r"U = $U \qquad V = $V", **found._asdict())
        formulas = [_numbered(r"\sigma", found.singular_values.tolist()), vectors]
        text = "A = UΣVᵀ, where Σ has the singular values on its diagonal and zeros elsewhere."
        yield Answer(formulas, Prose(text))
        yield from charts.half_axes(inputs["a"], found)
        yield charts.singular_values(found.singular_values)


class Properties(MatrixPage[properties.Properties]):
    slug = "properties"
    title = "Rank, norms and condition"
    summary = "Trace, rank, four norms and the condition number."
    intro = (
        "A few numbers sum up a matrix. The rank counts its independent columns, a norm measures "
        "its size, and the condition number says how much solving with it can magnify an error."
    )
    synonyms = (
        "rank of a matrix, trace, matrix norm, Frobenius norm, condition number, ill-conditioned"
    )
    position = 100
    checkable = {
        "rank": "rank",
        **{f"norm_{kind}": name for kind, name in _NORMS.items()},
        "trace": "trace",
        "condition": "condition number",
    }
    examples = (
        example("3 × 3", TEXTBOOK),
        example("Rank 2", TENTHS),
        example("Ill-conditioned", "1 1; 1 1.0001"),
    )

    def solve(self, inputs: Inputs) -> Calculation[properties.Properties]:
        return properties.describe(inputs["a"])

    def answer(self, result: properties.Properties) -> Mapping[str, Value]:
        values = dict(vars(result))
        return {f"norm_{kind}": value for kind, value in values.pop("norms").items()} | values

    def headline(self, result: properties.Properties, inputs: Inputs) -> Iterator[Block]:
        a = inputs["a"]
        formula = Formula(r"\operatorname{rank} $a = $rank", a=a, rank=result.rank)
        text = "The rank is full. Solving with A can magnify a relative error $condition times."
        if result.rank < min(a.shape):
            text = "The rank is less than $full, so some rows, and some columns, depend on others."
        yield Answer([formula], Prose(text, condition=result.condition, full=min(a.shape)))
        yield Facts(
            [
                ("Size", "{} × {}".format(*a.shape)),
                ("Symmetric", "yes" if result.symmetric else "no"),
                ("Trace", "undefined: A is not square" if result.trace is None else result.trace),
                ("Condition number", result.condition),
                *((_NORMS[kind], norm) for kind, norm in result.norms.items()),
            ]
        )
        yield charts.singular_values(result.singular_values)
        yield from charts.entries("The entries", {"A": a})
