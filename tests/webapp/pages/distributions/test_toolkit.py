import pytest
from scipy import stats

from mathcore import distributions
from mathcore.events import read_event
from mathcore.events.snippets import code_snippets
from mathcore.events.summary import Questions, summarise
from mathcore.reading import read_numbers
from mathcore.worked import answer_of

TABLES = "/lessons/statistical-tables"


def test_the_normal_approximation_with_and_without_correction(ask):
    query = {"n": 20, "p": 0.3, "event": "X <= 6", "vs_family": "normal-approximation"}
    answer = ask("/distributions/binomial", **query)["answer"]
    assert answer["vs_probability"] == pytest.approx(0.5)
    assert answer["vs_probability_corrected"] == pytest.approx(0.5963749160)


def test_any_second_curve(ask, refused):
    query = {"df": 3, "event": "|X| > 2", "vs_family": "normal"}
    answer = ask("/distributions/t", vs_variance=4, **query)["answer"]
    assert answer["vs_probability"] == pytest.approx(2 * stats.norm.sf(1))
    assert list(refused("/distributions/t", vs_sigma=0, **query)) == ["vs_sigma"]


def test_changing_a_menu_drops_the_old_choices_fields(client):
    query = {"df": 3, "vs_family": "gamma", "was_vs_family": "normal", "vs_sigma": 2}
    response = client.get("/distributions/t", query_string=query)
    assert response.location == "/distributions/t?df=3&vs_family=gamma"


@pytest.mark.parametrize("family", distributions.families(), ids=lambda family: family.slug)
def test_the_python_programs_print_the_pages_numbers(family):
    query = dict(list(family.examples.values())[-1])
    event = read_event(f"X < -1 or {query.pop('event').partition('given')[0]} given X != 0")
    questions = Questions(
        event, *(read_numbers(query.pop(key), key)[:3] for key in ("at", "probs"))
    )
    options = {each.name: query.pop(each.name) for each in family.options if each.name in query}
    member = family(**{key: read_numbers(text, key)[0] for key, text in query.items()}, **options)
    summary = answer_of(summarise(member, questions))
    pairs = zip(summary.values["pdf"], summary.values["cdf"], strict=True)
    expected = [
        summary.probability,
        *(value for pair in pairs for value in pair),
        *summary.quantiles,
    ]
    sources = [code for tool, code in code_snippets(member, questions).items() if "Python" in tool]
    assert len(sources) == 2
    for source in sources:
        printed = []
        exec(source, {"print": printed.append})
        assert printed == pytest.approx(expected, rel=1e-8)


def test_the_pearson_page_has_the_moments_asked_for(ask):
    moments = {"mean": 3, "variance": 2, "skewness": -0.5, "kurtosis": 4}
    answer = ask("/distributions/pearson", **moments)["answer"]
    assert "IV" in answer["type"]
    found = [answer["mean"], answer["variance"], answer["skewness"], answer["excess_kurtosis"] + 3]
    assert found == pytest.approx(list(moments.values()))


def test_the_t_table(ask, client):
    query = {"family": "t", "df": "1, 5, 10", "probs": "0.05, 0.01", "entries": "two-sided"}
    (table,) = ask(TABLES, **query)["answer"]["tables"]
    assert [row[0] for row in table["cells"]] == pytest.approx(
        [12.7062047362, 2.5705818356, 2.228138852]
    )
    assert (
        r"\(5\) & \(2.5706\) & \(4.0321\)" in client.get(f"{TABLES}.tex", query_string=query).text
    )


def test_the_z_table_folds_into_tens(ask):
    (table,) = ask(TABLES, family="normal", entries="cdf", at="0:3.49:0.01")["answer"]["tables"]
    assert table["rows"]["values"][19] + table["columns"]["values"][6] == pytest.approx(1.96)
    assert table["cells"][19][6] == pytest.approx(0.9750021049)


def test_the_f_table_has_a_sheet_for_each_area(ask, refused):
    tables = ask(TABLES, family="f", df1="1:4", df2="10, 20", probs="0.05, 0.01")["answer"][
        "tables"
    ]
    assert tables[0]["cells"][1][2] == pytest.approx(3.0983912121)
    assert tables[1]["cells"][0][3] == pytest.approx(stats.f.isf(0.01, 4, 10))
    assert list(refused(TABLES, family="f", df1="1:999", df2="1:99")) == ["df1"]


@pytest.mark.parametrize(
    ("slug", "query", "shown"),
    [
        ("binomial", {"n": 50, "p": "0.9999999", "event": "X = 49"}, "(1 - 0.9999999)"),
        ("normal", {"mu": "1000000.5", "sigma": "0.1", "event": "X < 1000000.6"}, "- 1000000.5"),
        ("normal", {"mu": 100, "sigma": 15, "event": "X > 130"}, r"= 1 - \Phi(2) = 0.0227501"),
        ("normal", {"event": "1 < X < 1.00000001"}, r"\int_1^1.00000001 f(x)"),
        ("poisson", {"lam": 4, "event": "X < 3", "vs_family": "normal-approximation"}, "Second"),
    ],
)
def test_the_numbers_in_a_step_give_the_value_beside_them(ask, slug, query, shown):
    latex = " ".join(step["latex"] for step in ask(f"/distributions/{slug}", **query)["steps"])
    assert shown in latex.replace("{", "").replace("}", "")


def test_a_distributions_name_says_which_convention_it_uses(ask):
    query = {"lam": 9, "event": "X < 3", "vs_family": "normal-approximation"}
    steps = ask("/distributions/poisson", **query)["steps"]
    assert any("Normal(9, σ = 3)" in step["text"] for step in steps)


@pytest.mark.parametrize("event", ["9 < X < 4", "5 <= X <= 5", "X < 8 or X > 3", "3 < X <= 7"])
def test_bounds_that_meet_or_cross_can_still_be_dragged(client, event):
    page = client.get("/distributions/binomial", query_string={"event": event}).text
    assert all(f'data-for="field-event_{bound}"' in page for bound in "ab")
