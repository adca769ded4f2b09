import pytest

PATH = "/regression/zarthan"
ORDER = (
    "X; Y; Xᵀ; XᵀX; XᵀY; (XᵀX)⁻¹; b; Ŷ; e; Yᵀ; (1/n)Yᵀ; YᵀY; J; (1/n)YᵀJ; (1/n)YᵀJY; SSTO; bᵀ; "
    "bᵀXᵀ; bᵀXᵀY; SSE; SSR; The ANOVA table; s²{b}; The coefficient table"
)


@pytest.mark.parametrize(
    ("key", "expected", "tolerance"),
    [
        ("coefficients", [3.4526127899, 0.4960049761, 0.0091990809], 1e-8),
        ("standard_errors", [2.4306504934, 0.0060544412, 0.0009681139], 1e-7),
        ("t", [1.420448, 81.924155, 9.502065], 1e-6),
        ("p", [0.180935, 7.296818e-18, 6.201181e-7], 3e-6),
        ("n", 15, 0),
        ("ssr", 53844.716434, 1e-10),
        ("sse", 56.883566, 1e-8),
        ("ssto", 53901.6, 0),
        ("mse", 4.740297, 1e-7),
        ("residual_sd", 4.740297**0.5, 1e-7),
        ("r_squared", 0.9989446776, 1e-10),
        ("f", 5679.466388, 1e-9),
        ("f_p", 1.381373e-18, 1e-6),
        ("prediction", 135.571410, 1e-8),
        ("confidence_interval", [134.083480, 137.059340], 1e-8),
        ("prediction_interval", [130.599771, 140.543049], 1e-8),
    ],
)
def test_known_answers(ask, key, expected, tolerance):
    assert ask(PATH)["answer"][key] == pytest.approx(expected, rel=tolerance, abs=0)


def test_every_matrix_comes_in_order_with_its_numbers(ask):
    steps = {step["title"].split(" (")[0]: step["latex"] for step in ask(PATH, digits=9)["steps"]}
    assert list(steps)[:24] == ORDER.split("; ")
    assert (
        r"15 & 3626 & 44428 \\ 3626 & 1067614 & 11419181 \\ 44428 & 11419181 & 139063428"
        in steps["XᵀX"]
    )
    assert r"2259 \\ 647107 \\ 7096619" in steps["XᵀY"]
    assert "394107" in steps["YᵀY"]
    for entry in ("1.24634842", "0.000212966418", "-0.000415671254", "7.73290303", "1.97718513"):
        assert entry in steps["(XᵀX)⁻¹"]


def test_columns_as_lists_or_as_cells(ask):
    data = {"sales": "1 3 2 7", "population": "1 2 3 4", "income": "5 3 8 1"}
    cells = {name: [*text.split(), ""] for name, text in data.items()}
    assert ask(PATH, **data)["answer"] == ask(PATH, **cells)["answer"]


@pytest.mark.parametrize(
    ("population", "income", "words"),
    [
        ("1 2 3 4", "2 4 6 8", "“income” can be computed exactly from “population”"),
        ("5 5 5 5", "1 2 4 8", "“population” is the same in every row"),
        ("1 2 3 4", "0 0 0 0", "“income” is 0 in every row"),
    ],
)
def test_data_that_fix_no_fit_are_explained(ask, client, population, income, words):
    query = {"sales": "1 3 2 7", "population": population, "income": income}
    assert ask(PATH, **query)["outcome"] == "singular"
    assert words in client.get(PATH, query_string=query).text


@pytest.mark.parametrize("sales", ["4 4 4 4", "1 2 3 4"])
def test_a_fit_without_error_has_no_tests(ask, client, sales):
    query = {"sales": sales, "population": "1 2 3 4", "income": "5 3 8 1"}
    result = ask(PATH, **query)
    assert (result["answer"]["f"], result["answer"]["sse"]) == (None, 0)
    assert result["notices"][0] in client.get(PATH, query_string=query).text


@pytest.mark.parametrize("sales", ["1 2", ["1", "x"], "nan", "1:1000", "1e999"])
def test_bad_cells(refused, sales):
    assert list(refused(PATH, sales=sales)) == ["sales"]
