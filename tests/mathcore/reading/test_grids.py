"""Matrices, two-way tables and points."""

import pytest

from mathcore import InputError
from mathcore.reading import read_matrix, read_points, read_two_way
from tests.support.readings import readings


def floats(found):
    return [list(map(float, row)) for row in found.rows]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,2;3,4", [[1, 2], [3, 4]]),
        ("10,200\n3,400", [[10, 200], [3, 400]]),
        ("1,2 3\n4 5 6", [[1, 2, 3], [4, 5, 6]]),
        ("1,5 2\n3 4,25", [[1.5, 2], [3, 4.25]]),
        ("1,5;2\n3;4,25", [[1.5, 2], [3, 4.25]]),
        ("x;y\n1,5;2,5\n3,5;4,25", [[1.5, 2.5], [3.5, 4.25]]),
        ("1,200.5 3\n2,100 4", [[1200.5, 3], [2100, 4]]),
        ("1,05\n2,5", [[1.05], [2.5]]),
        ("b\n1,5\n2,5", [[1.5], [2.5]]),
        ("x,y\n1,5\n2,5", [[1, 5], [2, 5]]),
        ("x, y\n1,5\n2,5", [[1, 5], [2, 5]]),
        ("1,5\n2\n2,5", [[1.5], [2], [2.5]]),
        ("70%\t30%\n40%\t60%", [[0.7, 0.3], [0.4, 0.6]]),
        ("   sun rain\nsun 0.7 0.3\nrain 0.4 0.6", [[0.7, 0.3], [0.4, 0.6]]),
        ("\t1\t2\n1\t0.7\t0.3\n2\t0.4\t0.6", [[0.7, 0.3], [0.4, 0.6]]),
        ("     [,1] [,2]\n[1,]    1    2\n[2,]    3    4", [[1, 2], [3, 4]]),
        ("\ta\tb\tTotal\nx\t1\t2\t3\ny\t3\t4\t7\nTotal\t4\t6\t10", [[1, 2], [3, 4]]),
        ("1 2 3\n4 5 9\n5 7 12", [[1, 2, 3], [4, 5, 9], [5, 7, 12]]),
        ("2000 2001; 3 4", [[2000, 2001], [3, 4]]),
        ("3 - 1\n2 5", [[3, -1], [2, 5]]),
        ("⎡3 −1⎤\n⎣2 5⎦", [[3, -1], [2, 5]]),
        ("\\[\nA = \\begin{bmatrix}\n3 & -1 \\\\\n2 & 5\n\\end{bmatrix}\n\\]", [[3, -1], [2, 5]]),
        (r"{\displaystyle {\begin{bmatrix}3&-1\\2&5\end{bmatrix}}}", [[3, -1], [2, 5]]),
        ("P(D|A)=0.01, P(D|B)=0.02", [[0.01, 0.02]]),
        ("| 1 2 |\n| 3 4 |", [[1, 2], [3, 4]]),
        ("1 2 | 5\n3 4 | 6", [[1, 2, 5], [3, 4, 6]]),
        ("(1, 2), (3, 4)", [[1, 2], [3, 4]]),
        ("sqrt(4) 1/2; (1 + 2) 2^2", [[2, 0.5], [3, 4]]),
        ("a (kg)\tb\n1 kg\t$2\n3 kg\t$4", [[1, 2], [3, 4]]),
    ],
)
def test_matrices(text, rows):
    assert floats(read_matrix(text)) == rows


def test_a_matrix_asks_what_a_list_does():
    assert list(map(floats, readings(read_matrix, "1,200 3\n2,100 4"))) == [
        [[1200, 3], [2100, 4]],
        [[1.2, 3], [2.1, 4]],
    ]
    assert list(map(floats, readings(read_matrix, "1,2;3,4\n5,6;7,8"))) == [
        [[1.2, 3.4], [5.6, 7.8]],
        [[1, 2], [3, 4], [5, 6], [7, 8]],
    ]


@pytest.mark.parametrize("text", ["1 x\n3 4", "x 1\n3 4", "a 1 x\nb 3 4", "1 2\n3 NA"])
def test_a_stray_word_is_not_a_label(text):
    with pytest.raises(InputError, match=r"Row \d, column \d"):
        read_matrix(text)


@pytest.mark.parametrize(
    ("text", "down", "across"),
    [
        ("30 20\n18 32", (), ()),
        ("30 20 50\n18 32 50\n48 52 100", (), ()),
        ("30 20 50\n18 32 50\n48 52", (), ()),
        ("\tYes\tNo\nTreated\t30\t20\nControl\t18\t32", ["Treated", "Control"], ["Yes", "No"]),
        ("Yes\tNo\nTreated\t30\t20\nControl\t18\t32", ["Treated", "Control"], ["Yes", "No"]),
        (",Yes,No\nTreated,30,20\nControl,18,32", ["Treated", "Control"], ["Yes", "No"]),
        (
            "Yes No Total\nA 30 20 50\nNot A 18 32 50\nTotal 48 52 100",
            ["A", "Not A"],
            ["Yes", "No"],
        ),
        ("g Yes No All\nA 30 20 50\nB 18 32 50\nAll 48 52 100", ["A", "B"], ["Yes", "No"]),
        ("A 30 20 50\nB 18 32 50\nTotal 48 52 100", ["A", "B"], ()),
        ("Group 1 30 20\nGroup 2 18 32", ["Group 1", "Group 2"], ()),
        ("10 - 19 30 20\n20 - 29 18 32", ["10-19", "20-29"], ()),
        ("Men: 30, 20; Women: 18, 32", ["Men", "Women"], ()),
        ("2019 2020\nNorth 30 20\nSouth 18 32", ["North", "South"], ["2019", "2020"]),
        ("Area\t2019\t2020\nNorth\t30\t20\nSouth\t18\t32", ["North", "South"], ["2019", "2020"]),
        ("Age\t<30\t30+\n0-9\t30\t20\n10-19\t18\t32", ["0-9", "10-19"], ["<30", "30+"]),
        ("Has it  Has not\nOld 30 20\nYoung 18 32", ["Old", "Young"], ["Has it", "Has not"]),
        ("|  | Y | N |\n|--|--:|--:|\n| A | 30 | 20 |\n| B | 18 | 32 |", ["A", "B"], ["Y", "N"]),
        ("A\t30 (60%)\t20 (40%)\nB\t18 (36%)\t32 (64%)", ["A", "B"], ()),
        ("g,h,n\nA,Y,30\nA,N,20\nB,Y,18\nB,N,32", ["A", "B"], ["Y", "N"]),
        (
            "Count of id\tColumn Labels\nRow Labels\tY\tN\tGrand Total\nA\t30\t20\t50\n"
            "B\t18\t32\t50\nGrand Total\t48\t52\t100",
            ["A", "B"],
            ["Y", "N"],
        ),
    ],
)
def test_two_way_tables(text, down, across):
    found = read_two_way(text)
    assert found.rows == [[30, 20], [18, 32]]
    assert (list(found.row_labels), list(found.column_labels)) == (list(down), list(across))


def test_counts_have_no_decimals():
    assert read_two_way("1,200 1,350\n1,500 2,100").rows == [[1200, 1350], [1500, 2100]]
    with pytest.raises(InputError, match=r"Row 2, column 1: “1.5” is not a count"):
        read_two_way("1 2\n1.5 3")


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("30 20 50\n18 32 50", [[30, 20, 50], [18, 32, 50]]),
        ("30 20\n18 32\n48 52", [[30, 20], [18, 32], [48, 52]]),
        ("Rating\t1\t2\nA\t30\t20\nB\t18\t32", [[1, 2], [30, 20], [18, 32]]),
    ],
)
def test_an_edge_that_may_not_be_counts_is_asked_about(text, whole):
    assert [each.rows for each in readings(read_two_way, text)] == [[[30, 20], [18, 32]], whole]


@pytest.mark.parametrize(
    "text",
    [
        "2 10\n2.5 5\n8 4",
        "2,10\n2.5,5\n8,4",
        "2 10; 2,5 5; 8 4",
        "(2, 10), (2.5, 5) and (8, 4).",
        "(2,10)(2.5,5)(8,4)",
        "(2; 10)\n(2,5; 5)\n(8; 4)",
        "{(2, 10), (2.5, 5), (8, 4)}",
        "[[2, 10], [2.5, 5], [8, 4]]",
        "[2 10; 2.5 5; 8 4]",
        "A1(2, 10), A2(2.5, 5), A3(8, 4)",
        "A = (2, 10)\nB = (2.5, 5)\nC = (8, 4)",
        "x\ty\n2\t10\n2.5\t5\n8 4",
        "Point\tx\ty\nA\t2\t10\nB\t2.5\t5\n8 4",
        "id,x,y\n1,2,10\n2,2.5,5\n3,8,4",
        "1. (2, 10)\n2. (2.5, 5)\n3. (8, 4)",
        "A(2|10), B(2,5|5), C(8|4)",
        "x 2 2.5 8\ny 10 5 4",
        "x\ty\n2\t10\n2.5\t5\n8\t4\nMean\t4.17\t6.33",
    ],
)
def test_points(text):
    assert floats(read_points(text)) == [[2, 10], [2.5, 5], [8, 4]]


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("1 3 a\n4 1 b\n3 2 ?", ["a", "b", None]),
        ("1,3,M\n4,1,L\n3,2", ["M", "L", None]),
        ("1 3 M\n4 1 L\n3 2", ["M", "L", None]),
        ("1 3 0\n4 1 1\n3 2 ?", ["0", "1", None]),
        ("1 3 +\n4 1 -\n3 2 ?", ["+", "-", None]),
        ("1 3 Red\n4 1 red\n3 2 dark blue", ["Red", "Red", "dark blue"]),
        ("(1, 3) a, (4, 1) b, (3, 2)", ["a", "b", None]),
        ("(1, 3): a\n(4, 1): b\n(3, 2): ?", ["a", "b", None]),
        ("(1, 3, a), (4, 1, b), (3, 2, ?)", ["a", "b", None]),
        ("Red: (1,3), (4,1)\n(3, 2)", ["Red", "Red", None]),
        ("1 3 Class 1\n4 1 Class 2\n3 2 ?", ["Class 1", "Class 2", None]),
        ("a 1 3\na 4 1\nb 3 2", ["a", "a", "b"]),
        ("name\tx\ty\tclass\nP\t1\t3\ta\nQ\t4\t1\tb\nR\t3\t2\t", ["a", "b", None]),
    ],
)
def test_classes(text, classes):
    found = read_points(text, classed=True)
    assert (found.rows, found.classes) == ([[1, 3], [4, 1], [3, 2]], classes)


def test_classes_that_differ_only_in_case_are_asked_about():
    found = readings(read_points, "1 3 a\n4 1 A\n3 2", classed=True)
    assert [each.classes for each in found] == [["a", "a", None], ["a", "A", None]]
