import pytest
from scipy import stats

TESTS, FIT = "/lessons/hypothesis-tests", "/lessons/fit-distribution"
A, B = [5.1, 4.8, 6.0, 5.5], [4.1, 4.9, 3.8]
WIDE = "a,b\n5.1,4.1\n4.8,4.9\n6.0,3.8\n5.5,"
LONG = "value,kind\n5.1,a\n4.8,a\n6.0,a\n5.5,a\n4.1,b\n4.9,b\n3.8,b\n,b"
FIGURES = {"mean1": 20, "sd1": 3, "n1": 8, "mean2": 17, "sd2": 5, "n2": 11}


@pytest.mark.parametrize(
    ("query", "oracle"),
    [
        ({"data": "5.1 4.8 6.0 5.5", "null": 5}, stats.ttest_1samp(A, 5)),
        ({"test": "two-means", "data": WIDE}, stats.ttest_ind(A, B, equal_var=False)),
        (
            {"test": "two-means", "data": LONG, "group": "kind", "variances": "equal"},
            stats.ttest_ind(A, B),
        ),
        ({"test": "two-means", **FIGURES}, stats.ttest_ind_from_stats(*FIGURES.values(), False)),
        ({"test": "paired", "data": WIDE}, stats.ttest_rel(A[:3], B)),
        ({"test": "anova", "data": LONG, "group": "kind"}, stats.f_oneway(A, B)),
        ({"mean": 103, "sigma": 15, "n": 100, "null": 100}, (2, 2 * stats.norm.sf(2))),
        ({"test": "independence", "observed": "2 3; 4 0; 3 2"}, (3.5466666667, 0.1697661574)),
    ],
)
def test_tests_from_data_and_from_figures(ask, client, query, oracle):
    answer = ask(TESTS, **query)["answer"]
    assert (answer["statistic"], answer["p"]) == pytest.approx(tuple(oracle)[:2])
    assert 'id="chart-p-value"' in client.get(TESTS, query_string=query).text


def test_proportions_from_a_table_match_those_from_counts(ask):
    rows = {"table": "customers", "column": "buys_computer", "success": "yes", "group": "student"}
    counts = {"successes1": 3, "trials1": 7, "successes2": 6, "trials2": 7}
    first, second = (ask(TESTS, test="two-proportions", **query) for query in (rows, counts))
    assert first["answer"] == second["answer"]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"n": 1}, "n"),
        ({"test": "one-proportion", "successes": 11, "trials": 10}, "successes"),
        ({"test": "two-means", "table": "zarthan", "columns": "sales"}, "columns"),
        ({"test": "two-means", "table": "zarthan", "group": "income"}, "group"),
        ({"test": "anova", "sds": "1 2"}, "sds"),
        ({"test": "independence", "observed": "1 2; 3 0.5"}, "observed"),
    ],
)
def test_bad_input(refused, query, field):
    assert list(refused(TESTS, **query)) == [field]


def test_a_fit_says_which_rows_it_left_out(ask):
    result = ask(FIT, data=WIDE, column="b", family="normal")
    assert list(result["answer"]["parameters"].values()) == pytest.approx(stats.norm.fit(B))
    assert any("1 of 4 rows" in notice for notice in result["notices"])
