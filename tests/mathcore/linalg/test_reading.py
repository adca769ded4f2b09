from fractions import Fraction

import numpy as np
import pytest

from mathcore import InputError, Matrix

A = Matrix([[1, Fraction(1, 2)], [-3, 4]])


@pytest.mark.parametrize(
    "text",
    [
        "1 0.5; -3 4",
        "1, 1/2\r\n-3, 4\r\n",
        "  1   1 / 2 ;\n\n −3   4 ;",
        "[1 .5; -3 4]",
        "A = [1, 0.5; ...\n -3, 4];",
        "[1 -3; 0.5 4]'",
        "[\n1 0.5\n-3 4\n]",
        "[[1, 0.5], [-3, 4]]",
        "np.array([[1., 5e-1],\n\t[-3., 4.]], dtype=np.float64)",
        "np.matrix('1 0.5; -3 4')",
        "[[ 1.   0.5]\n [-3.   4. ]]",
        "[1 0.5]\n[-3 4]",
        "{{1, 1/2}, {-3, 4}}",
        "1\t0,5\r\n-3\t4\r\n",
        "\t1\t50%\t\n\t-3\t4\t\n\t\t\t",
        r"\begin{bmatrix} 1 & \frac{1}{2} \\ -3 & 4 \end{bmatrix}",
        repr(A),
    ],
)
def test_notations(text):
    assert Matrix.parse(text) == A


def test_numpy_s_wrapped_output():
    array = np.arange(60).reshape(2, 30) * 1000.5
    assert Matrix.parse(str(array)) == Matrix.parse(repr(array)) == Matrix(array)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2; 3", "Row 2 has 1 entry"),
        ("1 2; 3 x", "Row 2, column 2: “x” is not a number"),
        ("1,,2", "column 2 is empty"),
        ("1\t\t2", "column 2 is empty"),
        ("[1 2; 3 4", "brackets"),
        ("2*[1 2; 3 4]", "brackets"),
        ("[[1, 2], 3]", "“3” is not inside"),
        ("1 2; sqrt(-2) 1", "Row 2, column 1"),
        ("[]", "no numbers"),
        ("1e999999999", "out of range"),
        ("1 " * 10_001, "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_placed(text, message):
    with pytest.raises(InputError, match=message):
        Matrix.parse(text)
