"""Each wrong number is worked out here by hand, or by SciPy."""

import math

import pytest
from scipy import stats

from mathcore import tables
from mathcore.answer_check import Slip
from mathcore.tables.slips import question_slips
from mathcore.worked import Step
from webapp.lessons import catalogue
from webapp.lessons.checking.check import AnswerCheck
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage

SSE, SSR, F = 56.883566, 53844.716434, 5679.466388
ZARTHAN = "/regression/zarthan"
LINE = {"data": "x,y\n1,2\n2,5\n3,5\n4,9\n5,9", "formula": "y ~ x", "new": "x=6"}
BUYS_GIVEN_STUDENT = "buys_computer=yes | student=yes"
H_BUYS, H_AGE = stats.entropy([9, 5], base=2), stats.entropy([5, 4, 5], base=2)
H_BOTH = stats.entropy([2, 3, 4, 3, 2], base=2)
NUMBERS = {"values": "2 4 4 4 5 5 7 9"}


def det(a):
    return "/matrix/det", {"a": a}


def customers(question):
    return "/tables/customers", {"q": question}


@pytest.mark.parametrize(
    ("page", "wrong", "words"),
    [
        (det("3 1; 2 4"), 14, "ad + bc"),
        (det("0 2 1; 1 1 0; 2 0 3"), 8, "swapped two rows"),
        (det("2 1 3; -1 3 1; 1 0 2"), 12 - 3 - 9, "signs alternate"),
        ((ZARTHAN, {"check": "f_p"}), stats.f.sf(F, 2, 14), "(2, 14)"),
        ((ZARTHAN, {"check": "f"}), SSR / 2 / (SSE / 14), "n − 1 = 14"),
        ((ZARTHAN, {"check": "mse"}), SSE / 15, "n = 15"),
        ((ZARTHAN, {"check": "residual_sd"}), math.sqrt(SSE / 15), "n = 15"),
        ((ZARTHAN, {"check": "standard_errors:income"}), 0.0009681139 * 0.8**0.5, "n = 15"),
        ((ZARTHAN, {"check": "p:income"}), stats.t.sf(9.502065, 12), "one tail"),
        (("/regression", LINE | {"check": "coefficients:x"}), 18 / 36, "swapped the variables"),
        (("/regression", LINE | {"check": "prediction"}), 1.8 * 6, "intercept"),
        (("/regression", LINE | {"check": "r_squared"}), 0.9**0.5, "correlation"),
        (customers(BUYS_GIVEN_STUDENT), 6 / 9, "reversed"),
        (customers(BUYS_GIVEN_STUDENT), 6 / 14, "joint"),
        (customers(BUYS_GIVEN_STUDENT), 9 / 14, "left the condition out"),
        (customers(BUYS_GIVEN_STUDENT), 1 / 7, "opposite"),
        (customers("buys_computer=yes, student=yes"), 6 / 7, "conditional"),
        (customers("id <= 5"), 4 / 14, "< where the question has ≤"),
        (customers("student=yes | 2 < id <= 7"), 3 / 6, "where the question has"),
        (customers("H(buys_computer | age)"), H_BOTH - H_BUYS, "reversed"),
        (customers("H(buys_computer | age)"), H_BOTH, "joint entropy"),
        (customers("H(buys_computer | age)"), H_BUYS + H_AGE - H_BOTH, "gain"),
        (customers("I(buys_computer; age)"), H_BOTH - H_AGE, "remains"),
        (customers("H(buys_computer, age)"), H_BUYS + H_AGE, "independent"),
        (("/lessons/spread", NUMBERS | {"check": "sample_variance"}), 4, "divided by n,"),
        (("/lessons/spread", NUMBERS | {"check": "population_sd"}), (32 / 7) ** 0.5, "by n − 1"),
        (("/lessons/bayes", {"model": "test"}), 0.9, "not the reverse"),
        (("/lessons/bayes", {"model": "test"}), 0.009, "prior times likelihood"),
    ],
)
def test_the_slip_is_named_beside_a_step(ask, page, wrong, words):
    result = ask(page[0], mine=f"{wrong:.3e}", **page[1])
    assert result["verdict"]["correct"] is False
    assert [slip["step"] > 0 for slip in result["slips"] if words in slip["text"]][:1] == [True]


def test_a_number_beyond_the_range_of_a_float_can_be_judged(ask):
    response = ask("/matrix/det", a="1e200 0; 0 1e200", mine="7")
    assert response["verdict"] == {"correct": False, "slip": None}


def test_counting_rows_with_missing_values_is_a_slip():

    days = tables.from_rows([("sun",), ("sun",), ("rain",), (None,)], ["sky"])
    slips = question_slips(days, "sky=sun", tables.ask(days, "sky=sun"))
    assert [slip.value for slip in slips if "missing" in slip.text] == [0.5]


@pytest.mark.parametrize(
    ("path", "query", "key", "right"),
    [
        ("/matrix/inverse", {"a": "2 1; 1 3"}, "inverse:1,2", "-1/5"),
        ("/matrix/solve", {"a": "2 1; 1 3", "b": "1; 2"}, "x:2", "3/5"),
        ("/matrix/eig", {"a": "2 1; 1 2"}, "values:1", "3"),
        (ZARTHAN, {}, "coefficients:population", "0.496"),
    ],
)
def test_an_item_of_a_list_can_be_checked(ask, path, query, key, right):
    assert ask(path, check=key, mine=right, **query)["verdict"]["correct"]


@pytest.mark.parametrize(
    "lesson", {type(each): each for each in catalogue.lessons()}.values(), ids=lambda x: x.slug
)
def test_every_number_offered_can_be_diagnosed(app, lesson):
    with app.test_request_context():
        report = SolvedPage.of(Submission.of(lesson, as_query(lesson.examples[0].query)))
        for key in report.check.choices if report.check else ():
            assert "seed" not in key
            assert "_" not in report.check.choices[key].partition(" (")[0]
            inputs = report.submission.inputs | {"mine": "123456.789", "check": key}
            assert not AnswerCheck.of(lesson, report.worked, inputs).verdict.correct


def test_a_slip_that_names_a_step_finds_it_by_key(app):
    lost = set()
    for lesson in {type(each): each for each in catalogue.lessons()}.values():
        for example in lesson.examples:
            with app.test_request_context():
                report = SolvedPage.of(Submission.of(lesson, as_query(example.query)))
                result, inputs = report.worked.answer, report.submission.inputs
                offered = report.check.choices if report.check else ()
                named = {slip.step for key in offered for slip in lesson.slips(key, result, inputs)}
            keys = {"", *(step.key for step in report.worked.steps)}
            lost |= {(lesson.slug, step) for step in named - keys}
    assert not lost


def test_a_key_finds_a_step_before_a_title_does():
    steps = [Step("tail area", ""), Step("Look it up", "", key="tail")]
    check = AnswerCheck({}, "p", 0.5, None, steps)
    assert [check.step_of(Slip("", 0, key)) for key in ("tail", "other", "")] == [2, None, None]


def test_a_link_may_check_a_number_that_the_page_does_not_offer(client, ask):
    assert 'value="denominator"' not in client.get("/tables/customers").text
    reply = ask("/tables/customers", q=BUYS_GIVEN_STUDENT, check="denominator", mine="7")
    assert reply["verdict"]["correct"]


def test_conventions_that_agree_are_one_slip(ask):
    (slip,) = ask("/distributions/exponential", rate=4, event="X>0.5", mine="0.8825")["slips"]
    assert "as the scale or mean" in slip["text"]


def test_a_degree_of_freedom_too_many_is_explained_for_its_test(ask):
    def slip(p, **query):
        return ask("/lessons/hypothesis-tests", mine=f"{p:.5f}", **query)["verdict"]["slip"]

    text = slip(stats.chi2.sf(10, 3), test="goodness-of-fit", observed="10, 20, 30")
    assert ("number of categories" in text, "n − 1" in text) == (True, False)
    text = slip(stats.chi2.sf(20 / 3, 2), test="independence", observed="10 20\n20 10")
    assert text == "You used 2 degrees of freedom, not 1."
    assert "n in place of n − 1" in slip(2 * stats.t.sf(2, 4), mean=1, sd=1, n=4)


def test_a_number_is_offered_for_checking_once(client, ask):
    page = client.get("/lessons/bayes").text
    assert "selected>posterior of “has it”<" in page
    assert ">posterior probability<" not in page
    assert 'value="posterior:has it"' not in page
    assert not ask("/lessons/bayes", check="posterior:has it", mine="0.99")["verdict"]["correct"]
