"""Tables with labels, totals, trials or frequencies among their numbers."""

import numpy as np
import pytest
from scipy import stats

from tests.support.answers import sentence

TESTS = "/lessons/hypothesis-tests"


def lines(text):
    return text.replace("|", "\n")


@pytest.fixture
def answer(ask):
    return lambda test, data, **more: ask(TESTS, test=test, data=lines(data), **more)["answer"]


@pytest.mark.parametrize("key", ["data", "observed"])
@pytest.mark.parametrize(
    "text",
    [
        "Year,Pass,Fail|2023,20,15|2024,12,28",
        "Intake,Bus,Car|2023,20,15|2024,12,28",
        "Class,Pass,Fail|1,20,15|2,12,28",
        "Dose (mg),Alive,Dead|0.5,20,15|50,12,28",
        "Sex,Pass,Fail,Entered|M,20,15,35|F,12,28,40",
        "Sex,Pass,Fail,Entered|M,20,15,36|F,12,28,40",
        "Sex,Cohort size,Pass,Fail|M,35,20,15|F,40,12,28",
        "Sex,Passed,Entered|M,20,35|F,12,40",
        "Sex,Yes,No,% yes|M,20,15,57|F,12,28,30",
        "Sex,Yes,%,No,%|M,20,57,15,43|F,12,30,28,70",
        "Sex,Good,Average|M,20,15|F,12,28",
        "Men: 20, 15|Women: 12, 28",
        "\tA\tB|M\t20 (57%)\t15 (43%)|F\t12 (30%)\t28 (70%)",
        "20 15; 12 28",
        "[[20,15],[12,28]]",
        "Group 1 20 15|Group 2 12 28",
        "Agree Disagree|Young men 20 15|Old men 12 28",
    ],
)
def test_only_the_counts_of_a_two_way_table_are_tested(ask, key, text):
    found = ask(TESTS, test="independence", **{key: lines(text)})["answer"]
    assert found["observed"] == [[20, 15], [12, 28]]


@pytest.mark.parametrize("key", ["data", "observed"])
@pytest.mark.parametrize(
    ("text", "without"),
    [
        ("Salt,Small,Large|10,21,15|50,12,28", [[21, 15], [12, 28]]),
        ("Sex,Low,Mid,High|M,10,20,30|F,20,15,35", [[10, 20], [20, 15]]),
    ],
)
def test_a_column_that_may_not_be_counts_is_asked_about(choices, key, text, without):
    first, second = choices(TESTS, test="independence", **{key: lines(text)}).values()
    assert (first["answer"]["observed"], len(second["answer"]["categories"])) == (without, 3)


@pytest.mark.parametrize("key", ["data", "observed"])
@pytest.mark.parametrize("text", ["g,Yes,No|M,40%,60%|F,60%,40%", "g,% a,% b|M,40,60|F,60,40"])
def test_percentages_are_not_counts(refused, key, text):
    assert "percentages" in str(refused(TESTS, test="independence", **{key: lines(text)}))


def test_the_answer_names_rows_and_columns_and_claims_nothing_without_a_statistic(client):
    said = sentence(client, TESTS, test="independence", data=lines("Year,Yes,No|7,0,5|8,0,7"))
    assert "Year 7 and Year 8; the columns, Yes and No" in said
    assert "as expected" not in said


def test_cases_that_all_differ_are_not_offered(refused):
    errors = refused(TESTS, test="independence", data=lines("a,b,c|p,q,r|s,t,u|v,w,x"))
    assert "needs two columns of categories" in errors["column"]


def test_categories_with_digits_are_still_cases(answer):
    found = answer("goodness-of-fit", "age|18-25|26-35|18-25|26-35|18-25|36-45")
    assert found["observed"] == [3, 2, 1]


def test_a_closing_sum_is_asked_about(choices):
    found = choices(TESTS, test="goodness-of-fit", data=lines("18|22|30|30|100")).values()
    assert [sum(each["answer"]["observed"]) for each in found] == [100, 200]


@pytest.mark.parametrize(
    "data",
    [
        "Dose,Rep 1,Rep 2,Rep 3|0,62,71,56|5,68,75,61|10,50,58,48",
        "Light,R1,R2,R3|None,62,71,56|Low,68,75,61|High,50,58,48",
        "Dose,Trial 1,Trial 2,Trial 3,Mean|0,62,71,56,63|5,68,75,61,68|10,50,58,48,52",
        "Dose,A,B,C|0,62,68,50|5,71,75,58|10,56,61,48",
        "Day,Machine 1,Machine 2,Machine 3|1,62,68,50|2,71,75,58|3,56,61,48",
        "Pupil,Art,PE,Maths,Overall,Rank|Ann,62,68,50,60,2|Bo,71,75,58,68,1|Cy,56,61,48,55,3",
        "Good,Poor,Average|62,68,50|71,75,58|56,61,48",
        "Class,Mark|7A,62|,71|,56|7B,68|,75|,61|7C,50|,58|,48",
        "A,B,C|62/80,68/80,50/80|71/80,75/80,58/80|56/80,61/80,48/80",
    ],
)
def test_three_samples_among_other_numbers(answer, data):
    expected = stats.f_oneway([62, 71, 56], [68, 75, 61], [50, 58, 48])
    assert answer("anova", data)["p"] == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(
    "data",
    [
        "Name,Before,Name,After|Ann,62,Cat,61|Ben,71,ben,75|Cat,55,Ann,68|Dan,40,,",
        "ID,Before,ID,After|101,62,103,61|102,71,102,75|103,55,101,68",
        "Wife,Age,Husband,Years|Ann,62,Al,68|Bea,71,Bo,75|Cat,55,Cy,61",
        "Pupil,Ann,Ben,Cat|Before,62,71,55|After,68,75,61",
        "Pupil,Ann,Ben,Cat,Average|Before,62,71,55,62.7|After,68,75,61,68",
    ],
)
def test_each_value_meets_its_partner(answer, data):
    expected = stats.ttest_rel([62, 71, 55], [68, 75, 61])
    assert answer("paired", data)["p"] == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(
    "data",
    [
        "Campaign,Emails,Opened|A,1000,210|B,1200,300",
        "Year,Passed,Sat|2023,210,1000|2024,300,1200",
        "Variante;Besucher;Käufe|A;1000;210|B;1200;300",
        "Variant,Sent,Open rate|A,1000,21%|B,1200,25%",
        ",Class A,Class B|Passed,210,300|Failed,790,900",
        ",A,B|Visitors,1000,1200|Orders,210,300",
    ],
)
def test_trials_are_not_added_to_successes(answer, data):
    found = answer("two-proportions", data)
    assert (found["successes"], found["trials"]) == ([210, 300], [1000, 1200])


def test_a_column_that_may_be_the_trials_is_asked_about(choices):
    query = {"test": "two-proportions", "data": lines("Ad,Shown,Hit|A,100,21|B,120,30")}
    found = choices(TESTS, **query, success="Hit").values()
    assert [each["answer"]["trials"] for each in found] == [[100, 120], [121, 150]]


@pytest.mark.parametrize(
    ("data", "more", "figures"),
    [
        ("Batch,Inspected,Defective|1,100,4|2,120,6|3,80,2", {}, ([12], [300], [])),
        ("Passed|Yes|Y|No|absent|Yes|N", {}, ([3], [5], ["No", "N"])),
        ("Passed|Yes|Y|No|absent|Yes|N", {"success": "no"}, ([2], [5], ["Yes", "Y"])),
        ("Vote|Yes|Maybe|No|Yes", {"success": "Yes"}, ([2], [4], ["Maybe", "No"])),
        ("Roll call|present|absent|present", {"success": "present"}, ([2], [3], ["absent"])),
    ],
)
def test_one_proportion_names_its_failures(answer, data, more, figures):
    found = answer("one-proportion", data, **more)
    assert (found["successes"], found["trials"], found["failures"]) == figures


SCORES = np.repeat([1, 2, 3, 4], [2, 5, 8, 4])


@pytest.mark.parametrize(
    "data",
    [
        "Score,Frequency|1,2|2,5|3,8|4,4",
        "Face,f,fx|1,2,2|2,5,10|3,8,24|4,4,16",
        "x: 1, 2, 3, 4|f: 2, 5, 8, 4",
    ],
)
def test_a_frequency_table_is_weighted(answer, data):
    expected = stats.ttest_1samp(SCORES, 3)
    assert answer("one-mean", data, null="3")["p"] == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(
    ("test", "data"),
    [
        ("one-mean", "Goals,Matches|1,2|2,5|3,8|4,4"),
        ("one-mean", "Frequency,Score|2,1|5,2|8,3|4,4"),
        ("two-means", "Score,Boys,Girls|1,2,1|2,5,3|3,8,9|4,4,7"),
    ],
)
def test_what_may_be_frequencies_are_offered_as_such(choices, test, data):
    first, *_ = choices(TESTS, test=test, data=lines(data)).values()
    assert first["answer"]["means"][0] == pytest.approx(SCORES.mean())


def test_frequencies_are_not_averaged_unasked_nor_without_bound(refused):
    assert "midpoints" in refused(TESTS, data=lines("Age,Frequency|0-9,2|10-19,5"))["columns"]
    assert "add up" in refused(TESTS, data=lines("x,f|1,9000000000000000|2,5"))["count"]


def test_a_column_called_frequency_can_be_the_groups(answer):
    found = answer("two-means", "Gain,Frequency|1,50|2,50|4,60|7,60", group="Frequency")
    assert found["means"] == [1.5, 5.5]


def test_marks_are_read_if_they_share_a_scale(answer, refused):
    found = answer("one-mean", "15/20|12/20|9/20|18/20", null="12/20")
    assert found["p"] == pytest.approx(stats.ttest_1samp([15, 12, 9, 18], 12).pvalue)
    assert "“12/25”" in refused(TESTS, data=lines("Mark|15/20|12/25|18/20"))["columns"]
