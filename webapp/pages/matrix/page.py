"""What the matrix pages share: a matrix A goes in, and results lead on to the other pages."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from mathcore.linalg import Matrix
from mathcore.reading.matrices import split_system
from mathcore.worked import Table, Value
from webapp.lessons.blocks import Block, Heading, Links, Listing, Steps
from webapp.lessons.fields import Group, Inputs, Query
from webapp.lessons.fields.base import HiddenField
from webapp.lessons.fields.matrix import Shape, matrix_group
from webapp.lessons.lesson import Example, Lesson
from webapp.render.links import Link
from webapp.render.matrices import matrix_table

Result = TypeVar("Result")

TEXTBOOK = "2 1 1; 4 -6 0; -2 7 2"
TENTHS = "0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9"
_TITLES = {"rref": "The reduced form", "values": "Eigenvalues", "vectors": "Eigenvectors"}
_LISTED_SIDE = 10
_ANY = {"rref": "Row reduction", "lu": "LU", "qr": "QR", "svd": "SVD", "properties": "Properties"}
_SQUARE = {"det": "Determinant", "inverse": "Inverse", "eig": "Eigenvalues", "cholesky": "Cholesky"}
_WITH_B = {"solve", "lu", "qr", "cholesky"}
_KEPT_B = HiddenField("kept_b", "b", optional=True)  # takes it through the other pages


def example(title: str, a: str, **others: str) -> Example:
    return Example(title, {"a": a, **others})


class MatrixPage(Lesson[Result]):
    section = "matrix"
    shape: Shape = "any"

    def form(self, query: Query) -> Sequence[Group]:
        first = matrix_group(query, "a", "A", self.shape, default=str(self.examples[0].query["a"]))
        is_kept = _KEPT_B.name in query and self.slug not in _WITH_B
        return [first, *self.groups, *[Group("", [_KEPT_B])] * is_kept]

    @abstractmethod
    def headline(self, result: Result, inputs: Inputs) -> Iterator[Block]:
        """The answer and its pictures."""

    def matrices(self, result: Result) -> Mapping[str, Value]:
        """The results to offer as tables, by their `part`. Only matrices are taken."""
        return self.answer(result)

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        yield from self.headline(result, inputs)
        if inputs["a"] is not None:
            yield Links("Do more with A", self._other_pages(inputs["a"], *self._system(query)))
        yield Steps()
        tables = {k: v for k, v in self.matrices(result).items() if isinstance(v, Matrix)}
        if tables:
            yield Heading("To copy or download")
            yield from (_listing(name, matrix) for name, matrix in tables.items())

    def _system(self, query: Query) -> tuple[str, str]:
        """The texts of A and of any right side."""
        a = query["a"][-1] if "a" in query else str(self.examples[0].query["a"])
        b = query.get("b" if self.slug in _WITH_B else _KEPT_B.name, [""])[-1].strip()
        parts = split_system(a, b) if self.slug == "solve" else None
        return (parts["a"], parts["b"]) if parts else (a, b)

    def _other_pages(self, a: Matrix, text: str, b: str) -> list[Link]:
        pages = (_SQUARE if a.shape[0] == a.shape[1] else {}) | _ANY
        if a.shape == (2, 2):
            pages["plane"] = "Picture"
        links = []
        for slug, label in pages.items():
            right = {"b" if slug in _WITH_B else _KEPT_B.name: b} if b else {}
            links.append(Link(label, f"/matrix/{slug}", {"a": text, **right}))
        ones = "; ".join("1" * a.shape[0])
        links.append(Link("Solve", "/matrix/solve", {"a": text, "b": b or ones}))
        links.append(Link("Calculator", "/matrix/calculator", {"expr": "A' * A", "a": text}))
        return [link for link in links if link.path != self.path]


def right_side(inputs: Inputs) -> Any:
    """The matrix b, if there is one, stood upright if it was typed as one row."""
    b = inputs["b"]
    return b.T if b is not None and b.shape[0] == 1 and inputs["a"].shape[0] != 1 else b


def flattened(x: Matrix | None) -> Value:
    return x.entries() if x is not None and x.shape[1] == 1 else x


def _listing(name: str, matrix: Matrix) -> Listing:
    title = _TITLES.get(name) or (name.replace("_", " ").capitalize() if len(name) > 1 else name)
    table = Table([str(j + 1) for j in range(matrix.shape[1])], matrix.rows)
    listing = Listing(name, title, table, whole=matrix_table(matrix), narrow=matrix.shape[1] <= 4)
    return listing.first(_LISTED_SIDE, _LISTED_SIDE)
