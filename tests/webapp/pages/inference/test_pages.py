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
    for key in ("statistic", "p", "estimate", "interval", "successes", "trials"):
        assert first["answer"][key] == second["answer"][key]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"n": 1}, "n"),
        ({"test": "one-proportion", "successes": 11, "trials": 10}, "successes"),
        ({"test": "two-means", "table": "zarthan", "columns": "sales"}, "columns"),
        ({"test": "two-means", "table": "zarthan", "columns": "sales", "group": "income"}, "group"),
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


def test_a_column_of_1_2_3_is_data_when_the_test_needs_it(ask):
    answer = ask(TESTS, test="two-means", data="a,b\n1,4.5\n2,5\n3,9\n4,7")["answer"]
    expected = stats.ttest_ind([1, 2, 3, 4], [4.5, 5, 9, 7], equal_var=False)
    assert answer["p"] == pytest.approx(expected.pvalue)


def test_proportions_that_never_vary_get_no_interval(ask):
    counts = {"successes1": 0, "trials1": 10, "successes2": 10, "trials2": 10}
    answer = ask(TESTS, test="two-proportions", **counts)["answer"]
    assert (answer["rejected"], answer["interval"]) == (True, None)


@pytest.mark.parametrize(
    ("query", "tried"),
    [
        ({"data": "170 165 181 175 168 190 172"}, "normal"),
        ({"data": "170 165 181 175 168 190 172", "family": "poisson"}, "poisson"),
        ({"data": "170 165 181 175 168 190 172", "trials": 200}, "binomial"),
        ({"data": "3 0 2 5 1 2 2"}, "poisson"),
        ({"data": "3 0 2 5 1 2 2", "family": "normal"}, "normal"),
        ({"data": "0 1 1 0 1 1 1"}, "bernoulli"),
    ],
)
def test_whole_numbers_are_fitted_as_what_they_probably_are(ask, query, tried):
    assert tried in [fit["family"] for fit in ask(FIT, **query)["answer"]["fits"]]


def test_a_winner_that_ends_at_the_data_comes_with_a_caution(ask):
    result = ask(FIT, data="2.1 3.4 1.9 5.6 4.4 3.3 2.8 7.9")
    assert result["answer"]["family"] == "pareto"
    assert any("AIC flatters" in notice for notice in result["notices"])


@pytest.mark.parametrize(
    ("slug", "query", "field"),
    [
        ("statistical-tables", {"family": "beta-binomial", "n": "999901:1000000"}, "n"),
        ("statistical-tables", {"family": "f", "df1": "1:60", "df2": "1:70", "probs": 0.05}, "df2"),
        ("match-quantiles", {"family": "beta-binomial", "n": 1e6, "lower": 1, "upper": 9}, "n"),
        (
            "structural-model",
            {"model": "a = Uniform(1, 2)\ny = BetaBinomial(1000000, a, 2)"},
            "model",
        ),
    ],
)
def test_too_much_work_is_refused(refused, slug, query, field):
    assert list(refused(f"/lessons/{slug}", **query)) == [field]


def test_too_many_unknowns_and_an_ambiguous_normal_say_how_to_mend_them(refused):
    unknowns = refused("/lessons/match-quantiles", family="triangle", lower=1, upper=3)
    assert "At most two" in unknowns["mode"]
    assert "variance=4" in refused("/lessons/structural-model", model="x ~ N(0, 4)")["model"]


@pytest.mark.parametrize(("family", "explained"), [("normal", False), ("lognormal", True)])
def test_poor_coverage_is_explained(ask, family, explained):
    steps = ask("/lessons/sampling-distribution", family=family, sigma=1.5, size=10)["steps"]
    assert ("fall well short" in steps[-1]["text"]) == explained


def test_keys_that_the_form_hides_have_their_choices_in_the_reference(client):
    reference = client.get("/reference/lessons/hypothesis-tests").text
    assert "only with some layouts" not in reference
    for choice in ("<code>list</code>", "<code>total</code>", "(the outcomes added up)"):
        assert choice in reference
    form = client.get("/lessons/hypothesis-tests?test=one-proportion&source=data").text
    assert 'name="success"' in form
    assert 'name="out_of"' not in form
