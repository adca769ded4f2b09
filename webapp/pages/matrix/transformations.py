"""What a 2 × 2 matrix does to the plane."""

from collections.abc import Iterator, Mapping

from mathcore.linalg.transformations import Transformation, transform_plane
from mathcore.params import PROBABILITY
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Prose
from webapp.lessons.checkable import EIGENVALUES, EIGENVECTORS, Entries
from webapp.lessons.curriculum import Course
from webapp.lessons.fields import Group, Inputs, NumberField
from webapp.pages.matrix import charts, equivalents
from webapp.pages.matrix.page import MatrixPage, example

_PROGRESS = NumberField("t", "Share of the way to A", PROBABILITY, typical=(0, 1), default="1")
_ANGLE = NumberField("angle", "Angle of x, in degrees", typical=(0, 360), default="90")


class PlaneTransformation(MatrixPage[Transformation]):
    slug = "plane"
    title = "A matrix moves the plane"
    summary = "See a 2 × 2 matrix, its eigenvectors and its SVD act on the plane."
    intro = (
        "A 2 × 2 matrix moves every point of the plane. Slide from doing nothing to doing A, and "
        "turn the test vector x until Ax lines up with it: then you have found an eigenvector."
    )
    synonyms = (
        "linear transformation, linear map, matrix transformation, rotation, shear, reflection, "
        "visualise a matrix"
    )
    position = 120
    courses = {Course.LINEAR_ALGEBRA: 10}
    checkable = {
        "det": "determinant",
        "image": Entries("image", whole="image"),
        "values": EIGENVALUES,
        "vectors": EIGENVECTORS,
        "singular_values": equivalents.SINGULAR_VALUES,
        "turn": "turn",
    }
    shape = "fixed"
    examples = (
        example("A stretch", "2 1; 0.5 1.5"),
        example("A shear", "1 1; 0 1"),
        example("A rotation", "0.6 -0.8; 0.8 0.6"),
        example("A reflection", "0 1; 1 0"),
        example("A projection", "0.8 0.4; 0.4 0.2"),
    )
    groups = (Group("Explore", [_PROGRESS, _ANGLE]),)

    def solve(self, inputs: Inputs) -> Calculation[Transformation]:
        return transform_plane(inputs["a"], inputs["angle"], inputs["t"])

    def answer(self, result: Transformation) -> Mapping[str, Value]:
        return {
            "det": result.determinant,
            "values": result.eigen.listed(),
            "vectors": result.eigen.vectors,
            **result.svd._asdict(),
            "image": result.image.entries(),
            "turn": result.turn,
        }

    def matrices(self, result: Transformation) -> Mapping[str, Value]:
        return {}

    def headline(self, result: Transformation, inputs: Inputs) -> Iterator[Block]:
        a, (first, second) = result.matrix, result.eigen.listed()
        area, flipped = abs(result.determinant), " and flipped over" * (result.determinant < 0)
        fate = "sent to 0, so it is an eigenvector for the eigenvalue 0"
        if result.turn is not None:
            fate = "turned by $turn°" + ", so it is an eigenvector" * (result.turn % 180 == 0)
        text = f"Areas are multiplied by $area{flipped}. The eigenvalues are $first and $second."
        values = {"first": first, "second": second, "turn": result.turn, "area": area}
        formula = Formula("Ax = $a $x = $image", a=a, x=result.probe, image=result.image)
        yield Answer([formula], Prose(f"{text} x is {fate}.", **values))
        yield from charts.square(a)
        tested = charts.columns(result.probe.beside(result.image), "x", "Ax")
        yield from charts.eigenvectors(a, result.eigen, tested)
        yield from charts.svd_stages(result.svd)
