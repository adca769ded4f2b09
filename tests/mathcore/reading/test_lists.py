import math

import pytest

from mathcore import AmbiguityError, InputError
from mathcore.reading import read_numbers
from tests.support.readings import readings


def floats(numbers):
    return list(map(float, numbers))


@pytest.mark.parametrize(
    "text",
    [
        "12 15 21",
        "12,15,21",
        "12, 15, 21.",
        "12 , 15 ,21",
        "12; 15; 21;",
        "12，15，21",
        "12, 15 and 21",
        "12, 15, and 21",
        "12,\n15,\n21",
        "12\r\n15\r\n21\r\n",
        "12\n\n15\n\n21",
        "\ufeff12\u00a015\u00a021",
        "12\t15\t21",
        "12\t\n15\t\n21\t",
        "12 15\n21",
        "[12, 15, 21]",
        "{12, 15, 21}",
        "(12; 15; 21)",
        "x = [12 15 21];",
        "x <- c(12, 15, 21)",
        "np.array([12., 15., 21.])",
        "[1] 12 15\n[3] 21",
        '"12","15","21"',
        "['12', '15', '21']",
        "Scores: 12, 15, 21",
        "Scores: 12,15,21",
        "Scores:\n12 15 21",
        "The scores are 12, 15 and 21.",
        "score\t12\t15\t21",
        "score\n12\n15\n21",
        "Test score\n12\n15\n21",
        "Week 1\n12\n15\n21",
        "Weight (kg)\n12\n15\n21",
        "Class 7B\n\nscore\n12\n15\n21",
        "score\n(points)\n12\n15\n21",
        "score\n-----\n12\n15\n21",
        "| score |\n|---|\n| 12 |\n| 15 |\n| 21 |",
        "12 kg\n15 kg\n21 kg",
        "12kg, 15kg, 21kg",
        "12 m 15 m 21 m",
        "12, 15, 21 cm",
        "$12\n$15.00\n21",
        "$ 12 $ 15 $ 21",
        "12,00 €\n15,00 €\n21,00 €",
        "12,0\n15,0\n21,0",
        "1. 12\n2. 15\n3. 21",
        "1) 12\n2) 15\n3) 21",
        "• 12\n• 15\n• 21",
        "Ann 12\nBo 15\nCy 21",
        "Ann Lee\t12\nBo\t15\nCy\t21",
        "name,score\nAnn,12\nBo,15\nCy,21",
        "name;score\nAnn;12,0\nBo;15,0\nCy;21,0",
        "id,score\n1,12\n2,15\n3,21",
        "id\tname\tscore\n1\tAnn\t12\n2\tBo\t15\n3\tCy\t21",
        "Day 1 12\nDay 2 15\nDay 3 21",
        "Day 1: 12, Day 2: 15, Day 3: 21",
        "a=12, b=15, c=21",
        "2024-01-01\t12\n2024-01-02\t15\n2024-01-03\t21",
        "Ann\tBo\tCy\n12\t15\t21",
        "Ann\tBo\tCy\tTotal\n12\t15\t21\t48",
        "12\n15\n21\nTotal 48",
        "12\n15\n21\nTotal\n48",
        "12\n15\n21\n\nAverage: 16",
        "12, 15, 21, mean = 16",
        "name\tscore\nAnn\t12\nBo\t15\nCy\t21\nAverage\t16\nSD\t4.58",
        "\t12\n\t15\n\t21\nSum\t48\nMean\t16",
        "24/2, 3*5, sqrt(441)",
        "2 * 6  30 / 2  (20 + 1)",
        "10 + 2; 15; 21",
        "１２ １５ ２１",
        r"\(12, 15, 21\)",
        "**12**, **15**, **21**",
        "⟨12, 15, 21⟩",
        "<12, 15, 21>",
        "[12 15 21]^T",
        "A(12|15|21)",
        "12[1]\n15[2][a]\n21",
        "12 ± 0.1, 15 ± 0,2, 21±1",
        "n = 3: 12 15 21",
        "n=3\n12\n15\n21",
    ],
)
def test_one_list_in_many_spellings(text):
    assert read_numbers(text) == [12, 15, 21]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("100,200,600", [100, 200, 600]),
        ("1, 200, 399", [1, 200, 399]),
        ("1,2,3\n4,5,6", [1, 2, 3, 4, 5, 6]),
        ("1.5,2.5\n3.5,4", [1.5, 2.5, 3.5, 4]),
        ("-1,-2,3", [-1, -2, 3]),
        ("120 130 140\n150 160", [120, 130, 140, 150, 160]),
        ("1,200,000 1,050,000", [1_200_000, 1_050_000]),
        ("1,000,000", [10**6]),
        ("0,05", [0.05]),
        ("1,200.50\n980.25\n2,100", [1200.5, 980.25, 2100]),
        ("1.200,50\n980,25\n2.100", [1200.5, 980.25, 2100]),
        ("$1,200\n$1,350", [1200, 1350]),
        ("$1,200, $1,350", [1200, 1350]),
        ("-1,96\n-0,5\n0\n1,250", [-1.96, -0.5, 0, 1.25]),
        ("1,5, 2,5, 3,5", [1.5, 2.5, 3.5]),
        ("1,5 2 2,5", [1.5, 2, 2.5]),
        ("12 000\n9 500", [12_000, 9500]),
        ("1 250 €\n980 €\n2 100,50 €", [1250, 980, 2100.5]),
        ("1 250 km, 980 km", [1250, 980]),
        ("Paris 1 250 €\nLyon 980 €", [1250, 980]),
        ("120 130 140 cm", [120, 130, 140]),
        ("12 000 15 000", [12_000, 15_000]),
        ("1\u202f200 1\u202f350", [1200, 1350]),
        ("1\u00a0200\n1\u00a0350", [1200, 1350]),
        ("1 200,5\n980,25", [1200.5, 980.25]),
        ("1'200\n980", [1200, 980]),
        ("1.125\n2.250", [1.125, 2.25]),
        ("12\n(15)\n−21", [12, -15, -21]),
        ("5%, 10 %, 0.2", [0.05, 0.1, 0.2]),
        ("1 1/2\t2 1/4", [1.5, 2.25]),
        ("5 1/2, 6, 6 1/2", [5.5, 6, 6.5]),
        ("5 1/2\n6\n6 1/2", [5.5, 6, 6.5]),
        ("0 1/2 1", [0, 0.5, 1]),
        ("1, - 2", [1, -2]),
        ("2.5 × 10−3, 3.1 × 10−3", [0.0025, 0.0031]),
        ("45k 52k", [45_000, 52_000]),
        ("$1.2 million\n$900 thousand", [1_200_000, 900_000]),
        ("5, 10, …, 25", [5, 10, 15, 20, 25]),
        ("0.3, 1 - 0.3", [0.3, 0.7]),
        ("½ ¼", [0.5, 0.25]),
        ("pi/2, 1.5 x 10^3", [math.pi / 2, 1500]),
        ("0,5; 1,5", [0.5, 1.5]),
        ("-1:1:0.5", [-1, -0.5, 0, 0.5, 1]),
        ("0 : 0.3 : 0.1", [0, 0.1, 0.2, 0.3]),
        ("3:1, 7", [3, 2, 1, 7]),
        ("[1, 1 / 2]", [1, 0.5]),
        ("Poor 5\nGood 20\nAverage 15", [5, 20, 15]),
        ("Ann 5\nBo 20\nMax 15", [5, 20, 15]),
    ],
)
def test_the_cells_settle_how_numbers_are_written(text, values):
    assert floats(read_numbers(text)) == values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,200\n1,350", [[1200, 1350], [1.2, 1.35]]),
        ("pay\n1,200\n980", [[1200, 980], [1.2, 980]]),
        ("1; 1,000", [[1, 1000], [1, 1]]),
        ("1,000", [[1000], [1]]),
        ("1,2, 3, 4", [[1.2, 3, 4], [1, 2, 3, 4]]),
        ("1.5 2,5", [[1.5, 2.5], [1.5, 2, 5]]),
        ("100,200,300\n400,500,600", [[100200300, 400500600], [100, 200, 300, 400, 500, 600]]),
        ("1 200\n980", [[1200, 980], [1, 200, 980]]),
        ("- 1\n- 2", [[-1, -2], [1, 2]]),
        ("10, 20%", [[0.1, 0.2], [10, 20]]),
        ("3:45, 4:30", [[225, 270], [3.75, 4.5], [*range(3, 46), *range(4, 31)]]),
        ("09:30 10:15", [[570, 615], [9.5, 10.25]]),
        ("1 | 2 5\n2 | 0", [[12, 15, 20], [1, 2, 5, 2, 0]]),
        ("p\tq\n1\t5\n4\t6", [[1, 4], [5, 6], [1, 5, 4, 6]]),
        ("p 1 4\nq 5 6", [[1, 4], [5, 6], [1, 4, 5, 6]]),
        ("1 72\n2 85\n3 9", [[1, 2, 3], [72, 85, 9], [1, 72, 2, 85, 3, 9]]),
    ],
)
def test_what_they_leave_open_is_asked(text, expected):
    assert list(map(floats, readings(read_numbers, text))) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,000,2,500", "which commas separate"),
        ("10-20, 20-30", "range or a date"),
        ("2024-01-31, 2024-02-01", "range or a date"),
        ("09:30", "not a range"),
        ("12, absent, 15", "“absent” in place 2"),
        ("12\nNA\n15", "“NA” in place 2"),
        ("12\n15\n\n18\n21", "an empty line"),
        ("1, 2, 4, ..., 64", "dots"),
        ("1.2 m, 95 cm", "units differ"),
        ("12 1O 15", "Number 2: “1O” is not a number"),
        ("one two", "is not a number"),
        ("1/0, 2", "zero"),
        ("0:1e300", "too long"),
        ("0:1:1e-300", "too long"),
        ("1 " * 1001, "too long"),
        ("0:1:0", "never reaches"),
        ("0:1:-1", "never reaches"),
        ("1:", "not a range"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_named(text, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_numbers(text, "at")
    assert error.value.field == "at"
    assert not isinstance(error.value, AmbiguityError)


def test_what_is_left_out_is_named():
    found = read_numbers(
        "Marks\n\nname\tscore\nAnn\t12 kg\nBo\tNA\nCy\t21 kg\nTotal\t33 kg", sample=True
    )
    assert (found, found.name, found.labels, found.unit) == ([12, 21], "score", ["Ann", "Cy"], "kg")
    for part in ("“Marks”", "“NA” in place 2", "“Total 33 kg”", "unit “kg”"):
        assert part in " ".join(found.notices)


def test_a_list_takes_the_column_of_its_own_name():
    assert read_numbers("x\ty\n1\t5\n2\t6\n3\t9", "y") == [5, 6, 9]


def test_a_word_in_a_sample_is_asked_about():
    assert readings(read_numbers, "12, absent, 15", sample=True) == [[12, 15]]


def test_a_frequency_table_can_stand_for_a_sample():
    assert [0, 0, 1, 2, 2, 2] in readings(read_numbers, "goals f\n0 2\n1 1\n2 3", sample=True)


def test_a_pasted_column_may_end_in_its_sum():
    assert readings(read_numbers, "3\n5\n9\n17", sample=True) == [[3, 5, 9], [3, 5, 9, 17]]
    assert read_numbers("3 5 9 17", sample=True) == [3, 5, 9, 17]


def test_percentages_take_the_scale_of_their_column():
    assert read_numbers("40%, 52", unit="%") == [40, 52]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1,200\n1,150\n980", ()),
        ("1.200\n1.150\n980", ()),
        ("1200:1150:980", ()),
        ("red 1,200\ngreen 1,150\nblue 980\nTotal 3,330", ["red", "green", "blue"]),
        ("1200 red, 1150 green, 980 blue", ["red", "green", "blue"]),
        ("red: 1200; green: 1150; blue: 980", ["red", "green", "blue"]),
        ("Face 1 2 3\nCount 1200 1150 980", ["1", "2", "3"]),
        ("x\tf\n0\t1200\n1\t1150\n2+\t980", ["0", "1", "2+"]),
        ("0-9 1200\n10-19 1150\n20-29 980", ["0-9", "10-19", "20-29"]),
        ("\tA\tB\tC\nObserved\t1200\t1150\t980\nExpected\t1110\t1110\t1110", ["A", "B", "C"]),
    ],
)
def test_counts(text, labels):
    found = read_numbers(text, "observed", counts=True)
    assert (found, found.labels) == ([1200, 1150, 980], labels)


def test_a_ratio_is_not_a_range():
    assert read_numbers("9:3:3:1", ratio=True) == [9, 3, 3, 1]
    assert read_numbers("3 : 1", ratio=True) == [3, 1]


def test_a_number_that_is_long_only_with_its_commas_is_read():
    assert read_numbers("1" + ",000" * 30 + "\t5") == [10**90, 5]
