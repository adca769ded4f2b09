"""The matrix pages."""

from webapp.pages.matrix.calculator import Calculator
from webapp.pages.matrix.factors import CholeskyPage, LUPage, QRPage
from webapp.pages.matrix.plane import Plane
from webapp.pages.matrix.spectra import Eigenvalues, Properties, SingularValues
from webapp.pages.matrix.systems import Determinant, Inverse, RowReduction, Solve

LESSONS = [
    Determinant(),
    Inverse(),
    Solve(),
    RowReduction(),
    LUPage(),
    QRPage(),
    CholeskyPage(),
    Eigenvalues(),
    SingularValues(),
    Properties(),
    Calculator(),
    Plane(),
]
