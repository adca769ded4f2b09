import pytest
from scipy import stats

from mathcore.answer_check import Claim

BINOMIAL = "/distributions/binomial", {"n": 20, "p": 0.3, "event": "X <= 6"}
T_TEST = "/lessons/hypothesis-tests", {"mean": 496, "sd": 9, "n": 25, "null": 500}


def family(slug, event="", **query):
    return f"/distributions/{slug}", {"event": event, **query}


@pytest.mark.parametrize(
    ("typed", "value", "fits"),
    [
        ("0.608", 0.6080098, True),
        ("0,61", 0.6080098, True),
        ("0.6081", 0.6080098, False),
        ("60.8 %", 0.6080098, True),
        ("60%", 0.6080098, False),
        ("6/9", 2 / 3, True),
        ("2/3", 0.667, False),
        ("1", 0.6080098, False),
        ("0", 1.4e-18, False),
        ("1.4e-18", 1.381e-18, True),
        ("1.4 × 10⁻¹⁸", 1.381e-18, True),
        ("1.4 x 10^-18", 1.381e-18, True),
        ("1.3e-18", 1.381e-18, False),
        ("−16", -16, True),
        ("1,000,000", 1_000_000.4, True),
        ("0.13", 0.125, True),
        ("60,8\u202f%", 0.6080098, True),
        ("6.1e–1", 0.6080098, True),
        ("1 234,5", 1234.46, True),
        ("1 234,5", 1234.44, False),
        ("+1", 0.6080098, False),
        ("0e9", 0.6080098, False),
        ("undefined", None, True),
        ("0 / 0", None, True),
        ("0", None, False),
    ],
)
def test_an_answer_is_taken_to_the_precision_typed(typed, value, fits):
    assert Claim.read(typed).fits(value) is fits


@pytest.mark.parametrize(
    ("page", "mine", "words"),
    [
        (("/tables/customers", {"q": "age<=30 | income=low, student=no"}), "0", "undefined"),
        (BINOMIAL, "0.4164", "left 6 out"),
        (BINOMIAL, "0.392", "wrong tail"),
        (BINOMIAL, "0.1916", "exactly 6"),
        (BINOMIAL, "60.80", "percentage"),
        (family("gamma", "X <= 2", shape=3, rate=2), "0.0803", "2 as the scale"),
        (family("gamma", "X <= 2", shape=3, scale=2), "0.7619", "2 as the rate"),
        (family("normal", "X > 130", mu=100, sigma=15), "4.74e-15", "15 as the variance"),
        (family("normal", "|X| > 1.96"), "0.025", "one tail"),
        (family("normal", "X > 1.96"), "0.050", "doubled"),
        (family("normal", "X < 1"), "0.2420", "density"),
        (family("exponential", "X > 5 given X > 2", rate=1), "0.006738", "joint"),
        (family("exponential", "X > 5 given X > 2", rate=1), "1", "reversed"),
        (family("t", df=9, probs=0.975), "2.228", "n − 1"),
        (family("t", df=10, probs=0.975), "1.812", "two tails into one"),
        (family("t", df=10, probs=0.975), "1.96", "normal distribution"),
        (family("f", "X > 9", df1=2, df2=12), f"{stats.f.sf(9, 2, 14):.6f}", "14 degrees"),
        (T_TEST, f"{stats.t.sf(20 / 9, 24):.5f}", "one tail"),
        ((T_TEST[0], T_TEST[1] | {"check": "statistic"}), "-2.268", "n − 1"),
    ],
)
def test_the_slip_is_named(ask, page, mine, words):
    verdict = ask(page[0], mine=mine, **page[1])["verdict"]
    assert verdict["correct"] is False
    assert words in verdict["slip"]


def test_right_and_unexplained_answers(ask, refused):
    path, query = BINOMIAL
    assert ask(path, mine="61%", **query)["verdict"] == {"correct": True, "slip": None}
    assert ask(path, mine="0.7777", **query)["verdict"] == {"correct": False, "slip": None}
    assert "verdict" not in ask(path, **query)
    assert list(refused(path, mine="about half", **query)) == ["mine"]


def test_several_slips_are_all_listed_beside_their_steps(ask, client):
    path, query = family("geometric", "X < 4", p=0.2, counts="trials", mine="0.5904")
    slips = ask(path, **query)["slips"]
    assert [slip["step"] for slip in slips] == [1, 2]
    second_step = client.get(path, query_string=query).text.partition('id="step-2"')[2]
    assert slips[1]["text"] in second_step.partition("</li>")[0]


MACHINES = {"hypotheses": "A, B, C", "prior": ".25 .35 .4", "likelihood": ".05 .04 .02"}
SYSTEM = {"a": "2 0; 0 4", "b": "1; 1"}


@pytest.mark.parametrize(
    ("path", "query", "correct"),
    [
        ("/matrix/eig", {"a": "2 1; 1 2", "mine": "1", "check": "values:1"}, True),
        ("/matrix/eig", {"a": "1 1; 1 0", "mine": "(1 - sqrt(5))/2"}, True),
        ("/matrix/eig", {"a": "2 1; 1 2", "mine": "2"}, False),
        ("/matrix/solve", SYSTEM | {"mine": "0.25"}, True),
        ("/matrix/solve", SYSTEM | {"mine": "0.25", "check": "x:1"}, False),
        ("/lessons/bayes", MACHINES | {"mine": "0.362"}, True),
        ("/lessons/bayes", MACHINES | {"mine": "0.362", "check": "posterior:C"}, False),
        ("/lessons/bayes", MACHINES | {"mine": "0.250"}, False),
    ],
)
def test_any_entry_is_right_unless_its_place_was_said_and_matters(ask, path, query, correct):
    assert ask(path, **query)["verdict"]["correct"] is correct
