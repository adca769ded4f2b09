import csv
import html
import io
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

TEXTBOOK = "2 1 1; 4 -6 0; -2 7 2"
TENTHS = "0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9"
PAGES = ["det", "inverse", "solve", "rref", "lu", "qr", "cholesky", "eig", "svd", "properties"]


def spelt(array):
    return ";".join(" ".join(map(repr, row)) for row in np.asarray(array).tolist())


def test_known_answers(ask):
    lu = ask("/matrix/lu", a=TEXTBOOK, b="5, -2, 9")
    assert lu["exact"]["L"] == [["1", "0", "0"], ["1/2", "1", "0"], ["-1/2", "1", "1"]]
    assert lu["answer"]["U"] == [[4, -6, 0], [0, 4, 1], [0, 0, 1]]
    assert lu["steps"][1]["title"] == "Swap rows 1 and 2"
    assert lu["answer"]["x"] == ask("/matrix/solve", a=TEXTBOOK, b="5\n-2\n9")["answer"]["x"]
    assert lu["answer"]["x"] == [1, 1, 2]
    assert ask("/matrix/det", a=TEXTBOOK)["answer"]["det"] == -16
    assert ask("/matrix/det", a=TENTHS)["exact"]["det"] == "0"
    assert ask("/matrix/properties", a=TENTHS)["answer"]["condition"] == "inf"
    assert ask("/matrix/cholesky")["answer"]["L"] == [[2, 0, 0], [1, 2, 0], [1, 1, 2]]
    assert_allclose(ask("/matrix/qr", a="3 0; 4 5")["answer"]["R"], [[5, 4], [0, 3]])
    values = ask("/matrix/svd", a="3 0; 4 5")["answer"]["singular_values"]
    assert_allclose(values, [6.7082039325, 2.2360679775])


@pytest.mark.parametrize(
    ("page", "query", "outcome", "answer"),
    [
        ("inverse", {"a": TENTHS}, "singular", {"inverse": None, "rank": 2}),
        ("cholesky", {"a": "1 2; 2 1"}, "not-positive-definite", {"L": None}),
        ("cholesky", {"a": "1 2; 3 9"}, "not-symmetric", {"L": None}),
        ("solve", {"a": "1 2; 2 4", "b": "1 5"}, "inconsistent", {"x": None}),
        (
            "solve",
            {"a": "1 2", "b": "3"},
            "underdetermined",
            {"x": [3, 0], "null_space": [[-2], [1]]},
        ),
        ("solve", {"a": "1; 1", "b": "1; 2"}, "least-squares", {"x": [1.5]}),
        ("solve", {"a": "2 0; 0 1", "b": "2 4; 1 3"}, "ok", {"x": [[1, 2], [1, 3]]}),
        ("eig", {"a": "3 1; -1 1"}, "defective", {"values": [2, 2]}),
        ("eig", {"a": "0 -1; 1 0"}, "ok", {"values": [{"re": 0, "im": 1}, {"re": 0, "im": -1}]}),
        ("lu", {"a": "1 2; 2 4", "b": "1 2"}, "singular", {"x": None}),
        ("plane", {"a": "2 1; 0 3", "angle": "45"}, "ok", {"turn": 0, "det": 6}),
        ("calculator", {"a": "1 2; 2 4", "expr": "inv(A)"}, "singular", {"result": None}),
        ("calculator", {"expr": "1/0"}, "undefined", {"result": None}),
    ],
)
def test_outcomes(ask, page, query, outcome, answer):
    result = ask(f"/matrix/{page}", **query)
    assert result["outcome"] == outcome
    assert answer.items() <= result["answer"].items()


def test_steps_mark_the_pivot_and_the_bar_and_end_in_a_check(ask, client):
    steps = ask("/matrix/inverse", a="2 1; 4 3")["steps"]
    assert r"{rr|rr} \boxed{1} & 0.5 & 0.5 & 0 \\ 0 & 1 & -2 & 1" in steps[2]["latex"]
    assert steps[-1]["text"] == "Multiplying out gives I exactly."
    page = client.get("/matrix/inverse").text
    assert 'class="pivot"' in page
    assert "class=bar" in page


AWKWARD = {
    "zero": "0 0; 0 0",
    "one entry": "-7",
    "tiny": "1e-300 2e-300; 2e-300 5e-300",
    "least": "5e-324 0; 0 5e-324",
    "huge": "1e308 1e308; 1e308 1.7e308",
    "mixed": "1e300 1e-300 1; 1e-300 1 1e200; 1 1e200 1e-200",
    "row": "1 2 3",
    "column": "1; 2; 3",
    "floats": spelt(np.random.default_rng(1).standard_normal((40, 40)) * 1e20),
    "flat floats": spelt(np.ones((33, 33))),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_matrices_are_answered_or_refused(client, name):
    a = AWKWARD[name]
    for page in [*PAGES, "plane"]:
        query = {"a": a} | ({"b": ";".join("1" * (a.count(";") + 1))} if page == "solve" else {})
        response = client.get(f"/matrix/{page}", query_string=query)
        may_refuse = name in ("huge", "least", "mixed", "row", "column") or page == "plane"
        assert response.status_code in (200, 400 if may_refuse else 200), page
        assert not re.search(r">[^<]*\b(nan|NaN)\b", response.text), page


def test_a_large_matrix_shows_its_corners_and_downloads_whole(ask, client):
    array = np.random.default_rng(2).integers(-9, 9, (40, 40))
    query = {"a": spelt(array)}
    assert "LAPACK" in ask("/matrix/inverse", **query)["method"]
    assert "⋱" in html.unescape(client.get("/matrix/inverse", query_string=query).text)
    _, *rows = csv.reader(io.StringIO(client.get("/matrix/inverse.csv", query_string=query).text))
    assert_allclose(np.array(rows, dtype=float), np.linalg.inv(array), atol=1e-12)


def test_a_step_s_matrix_links_onward_or_downloads_whole(client):
    page = html.unescape(client.get("/matrix/lu").text)
    link = re.search(r'href="([^"]+)">Open U<', page)[1]
    assert client.get(link.replace("?", ".json?")).json["answer"]["trace"] == 9
    page = html.unescape(client.get("/matrix/calculator?expr=magic(30)").text)
    link = re.search(r'href="([^"]+part=step-1-matrix)"', page)[1]
    _, *rows = csv.reader(io.StringIO(client.get(link).text))
    assert sorted(np.array(rows, dtype=float).flat) == list(range(1, 901))


def test_a_determinant_beyond_floats_keeps_its_digits(ask):
    result = ask("/matrix/det", a=spelt(np.eye(40) * 1e-20))
    assert not result["answer"]["singular"]
    assert re.fullmatch(r"(9\.9{12}\d*e-801|1\.0{12}\d*e-800)", result["exact"]["det"])


A, B = np.array([[2.0, 1], [1, 3]]), np.array([[1.0], [2]])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("inv(A' * A) * A' * b", np.linalg.solve(A, B)),
        ("A \\ b - solve(A, B)", 0 * B),
        ("b^T / A + b.T", B.T @ np.linalg.inv(A) + B.T),
        ("2A^-2 - 3*I", 2 * np.linalg.matrix_power(A, -2) - 3 * np.eye(2)),
        ("A .* A ./ 2 + A.^2 + 1", 1.5 * A * A + 1),
        ("det(A) * trace(A) + rank(A) + b' * b", 32),
        ("A(1:2, 2) * sqrt(4)", 2 * A[:, 1:]),
        ("diag(eig(A))", np.diag(np.linalg.eigvalsh(A)[::-1])),
        ("(A / 4)^5000", np.linalg.matrix_power(A / 4, 5000)),
        ("chol(A) * norm(b)", np.linalg.cholesky(A) * 5**0.5),
    ],
)
def test_calculator(ask, expression, value):
    result = ask("/matrix/calculator", a=spelt(A), b=spelt(B), expr=expression)
    assert_allclose(result["answer"]["result"], value, rtol=1e-11)


def test_the_calculator_shows_each_intermediate_once(ask):
    result = ask("/matrix/calculator")
    sizes = [step["title"][-7:] for step in result["steps"]]
    assert sizes == ["(4 × 2)", "(2 × 4)", "(2 × 2)", "(2 × 2)", "(2 × 4)", "(4 × 1)", "(2 × 1)"]
    assert result["exact"]["result"] == [["7/2"], ["7/5"]]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("A^(10^10)", "whole number from"),
        ("ones(1000, 1) * ones(1, 1000)", "too large"),
        ("eye(1e9)", "whole number from"),
        ("A" + "*A" * 100, "operations"),
        ("AD", "not known"),
        ("C", "empty"),
        ("b * A", "2 × 1 and 2 × 2"),
        ("open(A)", "not a function"),
        ("A(3, 1)", "from 1 to 2"),
    ],
    ids=lambda text: text[:12],
)
def test_calculator_refusals(refused, expression, message):
    assert message in refused("/matrix/calculator", a="2 1; 1 3", b="1; 2", expr=expression)["expr"]


@pytest.mark.parametrize("tower", ["10^10^10", "(A^1000)^1000"])
def test_a_tower_of_powers_ends(ask, tower):
    assert ask("/matrix/calculator", a="2 1; 1 3", expr=tower)["outcome"] == "undefined"


@pytest.mark.parametrize(
    "paste",
    [
        "1000\t0,5\r\n0\t4\r\n",
        "1.000\t0,5\n0\t4",
        "$1,000.00\t$0.50\n$0.00\t$4.00",
        "\tx\ty\nfirst\t1000\t1/2\nsecond\t0\t4",
    ],
)
def test_spreadsheet_pastes(ask, paste):
    assert ask("/matrix/calculator", a=paste, expr="A")["answer"]["result"] == [[1000, 0.5], [0, 4]]


def test_errors_name_their_field(refused):
    assert "square" in refused("/matrix/det", a="1 2 3; 4 5 6")["a"]
    assert "one row for each" in refused("/matrix/solve", a="1 2; 3 4", b="1; 2; 3")["b"]
    assert "Row 1, column 2" in refused("/matrix/lu", a="1 <b>")["a"]


def test_magic_squares(ask):
    orders = ask("/lessons/magic-squares")["answer"]["orders"]
    assert [row["order"] for row in orders] == list(range(3, 33))
    for row in orders:
        n = row["order"]
        assert row["trace"] == n * (n * n + 1) / 2 == pytest.approx(row["largest_eigenvalue"])
        assert row["rank"] == (n if n % 2 else n // 2 + 2 if n % 4 else 3)
        assert (row["condition"] == "inf") == (n % 2 == 0)
        assert all(value < 10 for key, value in row.items() if key.endswith("residual"))


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Preis\r\n0,5\r\n2\r\n-1,25", [0.5, 2, -1.25]),
        ("0,5\n1,05", [0.5, 1.05]),
        ("0,5\t\n1,5\t", [0.5, 1.5]),
        ("b\n1\n2", [1, 2]),
    ],
)
def test_a_lone_column_from_a_spreadsheet_keeps_its_decimal_commas(ask, text, column):
    reply = ask("/matrix/calculator", a=text, expr="A'")
    assert reply["answer"]["result"] == [column]
    assert ("Left out: the headings" in "".join(reply["notices"])) == text[0].isalpha()


def test_commas_that_could_be_decimal_marks_separate_with_a_notice(ask, refused):
    reply = ask("/matrix/det", a="0,5\n1,5")
    assert reply["answer"]["det"] == -5
    assert "“0,5” was read as two entries" in reply["notices"][0]
    assert not ask("/matrix/det", a="0, 5\n1, 5")["notices"]
    assert "thousands or decimals" in refused("/matrix/rref", a="1,000\n2,500")["a"]
