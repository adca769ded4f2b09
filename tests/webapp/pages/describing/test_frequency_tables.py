"""Frequency tables as textbooks print them, in the Numbers box, in the data box and stored."""

import random
import statistics
from itertools import accumulate

import pytest

from tests.support.sites import Guest

PATH = "/lessons/describe.json"
# Each with its n and mean, from Σf and Σfx.
TABLES = [
    ("Class\tCumulative frequency\n0-10\t4\n10-20\t11\n20-30\t20\n30-40\t25", 25, 21),
    ("Class cf\n0-10 4\n10-20 11\n20-30 20\n30-40 25", 25, 21),
    ("Class\tCumulative relative frequency\n0-10\t0.2\n10-20\t0.5\n20-30\t1", None, 18),
    ("Class,Cumulative %\n0-10,20\n10-20,50\n20-30,100", None, 18),
    ("x\tCumulative frequency\n1\t4\n2\t11\n3\t20\n4\t25", 25, 2.6),
    ("Class interval 10-25 25-40 40-55 55-70 70-85 85-100\nNumber of students 2 3 7 6 6 6", 30, 62),
    ("Marks: 0-10, 10-20, 20-30\nNo. of students: 2, 3, 7", 12, 19.166667),
    ("Class 10 – 25 25 – 40 40 – 55\nFrequency 2 3 7", 12, 38.75),
    ("Class\tMidpoint\tFrequency\n0-10\t5\t4\n10-20\t15\t7\n20-30\t25\t9", 20, 17.5),
    ("Class x f\n0-10 5 4\n10-20 15 7\n20-30 25 9", 20, 17.5),
    ("Class interval Class mark Frequency\n0-10 5 4\n10-20 15 7\n20-30 25 9", 20, 17.5),
    ("Class\tClass width\tFrequency\n0-10\t10\t4\n10-20\t10\t7\n20-30\t10\t9", 20, 17.5),
    ("x 1 2 3 Total\nf 4 7 9 20", 20, 2.25),
    ("Score\t1\t2\t3\tTotal\nFrequency\t4\t7\t9\t20", 20, 2.25),
    ("0-10 4\n10-20 7\n20-30 9\nN = 20", 20, 17.5),
    ("0-10 4\n10-20 7\n20-30 9\nΣf = 20", 20, 17.5),
    ("Stem Leaf\n1 2 5 8\n2 0 3 3 7\n3 1 4", 9, 22.555556),
    ("Stem\tLeaf\n1\t2 5 8\n2\t0 3 3 7\n3\t1 4", 9, 22.555556),
    ("Stem\tLeaves\n1\t258\n2\t0337\n3\t14", 9, 22.555556),
    ("1 | 2 5 8\n2 | 0 3 3 7\n3 | 1 4\nKey: 1|2 = 1.2", 9, 2.255556),
    ("1 | 2 5 8\n2 | 0 3 3 7\n3 | 1 4", 9, 22.555556),
    ("Time\tFrequency density\n0-10\t2\n10-15\t6\n15-20\t4\n20-40\t1", 90, 15.833333),
    ("5(3), 6(4), 7(2)", 9, 5.888889),
    ("0: 4\n1: 7\n2: 9\n3: 2", 22, 1.409091),
    ("Score\tTally\tFrequency\n1\t|||\t3\n2\t||||\t4\n3\t||\t2", 9, 1.888889),
    ("Number of goals 0 1 2 3 4\nNumber of matches 4 7 12 5 2", 30, 1.8),
    ("Less than 0 0\nLess than 10 4\nLess than 20 11\nLess than 30 20", 20, 17.5),
    ("More than 0 20\nMore than 10 16\nMore than 20 9\nMore than 30 0", 20, 17.5),
    ("Height\tFrequency\n0 < h ≤ 10\t4\n0 < h ≤ 20\t11\n0 < h ≤ 30\t20", 20, 17.5),
    ("x 80 90 70\nw 2 3 5", None, 78),
    ("Grade\tCredits\n4\t3\n3\t4\n4\t3", None, 3.6),
    ("Homework 85 20%\nMidterm 90 30%\nFinal 70 50%", None, 79),
    ("Time (t mins) Frequency\n0 < t ≤ 10 4\n10 < t ≤ 20 7\n20 < t ≤ 30 9", 20, 17.5),
    ("Score Tally Frequency\n1 ||| 3\n2 0\n3 |||| || 7", 10, 2.4),
    ("Score\tTally\n1\t|||\n2\t|||| |\n3\t|", 10, 1.8),
    ("x f fx\n1 4 4\n2 7 14\n3 9 27\nTotal 20 45", 20, 2.25),
    ("x,f,cf,fx\n1,4,4,4\n2,7,11,14\n3,9,20,27", 20, 2.25),
    ("1 4 4\n2 7 14\n3 9 27", 20, 2.25),
    ("0-10 5 4 20\n10-20 15 7 105\n20-30 25 9 225", 20, 17.5),
    ("0-10 4 4\n10-20 7 11\n20-30 9 20", 20, 17.5),
    ("| Class | Frequency |\n|---|---|\n| 0-10 | 4 |\n| 10-20 | 7 |\n| 20-30 | 9 |", 20, 17.5),
    ("Table 14.3\nMarks Number of students\n0-10 4\n10-20 7\n20-30 9\nFind the mean.", 20, 17.5),
    ("x 1 2 3\nf 4 7 9\nx 4 5\nf 3 2", 25, 2.68),
    ("Class\n0-10 10-20 20-30\nFrequency\n4 7 9", 20, 17.5),
    ("0-10 10-20 20-30\n4 7 9", 20, 17.5),
    ("0-10: 4, 10-20: 7, 20-30: 9", 20, 17.5),
    ("0 to 10 4\n10 to 20 7\n20 to 30 9", 20, 17.5),
    ("[0, 10) 4\n[10, 20) 7\n[20, 30) 9", 20, 17.5),
    ("Class [0, 10) [10, 20) [20, 30)\nf 4 7 9", 20, 17.5),
    ("Marks Below 0 Below 10 Below 20 Below 30\nNo. of students 0 4 11 20", 20, 17.5),
    ("Upper boundary,Cumulative frequency\n0,0\n10,4\n20,11\n30,20", 20, 17.5),
    ("Lower,Upper,Midpoint,Frequency\n0,10,5,4\n10,20,15,7\n20,30,25,9", 20, 17.5),
    ("x -2 -1 0 1\nf 1 2 3 4", 10, 0),
    ("xi 1 2 3\nfi 4 7 9 N = 20", 20, 2.25),
    ("x 1 2 3\nf 4 7 9\nfx 4 14 27", 20, 2.25),
    ("Weight (kg) 50 55 60\nNumber of students 2 5 3", 10, 55.5),
    ("Weight (in kg) Frequency (f)\n50 2\n55 5\n60 3", 10, 55.5),
    ("Frequency,Score\n4,1\n7,2\n9,3", 20, 2.25),
    ("Midpoint Frequency\n5 4\n15 7\n25 9", 20, 17.5),
    ("x;f\n1,5;4\n2,5;6", 10, 2.1),
    ("x 0 1 2\nP(X = x) 0.2 0.3 0.5", None, 1.3),
    (
        "Class\tRelative frequency\tFrequency\n0-10\t0.2\t4\n10-20\t0.35\t7\n20-30\t0.45\t9",
        20,
        17.5,
    ),
    ("Class Frequency Frequency density\n0-10 4 0.4\n10-20 7 0.7\n20-30 9 0.9", 20, 17.5),
    ("Length (cm) 1-5 6-10 11-20\nFrequency density 2 4 1", 40, 8.625),
    ("S. No.\tMarks\tFrequency\n1\t10\t4\n2\t20\t7\n3\t30\t9", 20, 22.5),
    ("Course,Grade,Credits\nMaths,4,3\nArt,3,4\nLaw,4,3", None, 3.6),
    ("Score Weight\n80 0.2\n90 0.3\n70 0.5", None, 78),
    ("Wages\tWorkers\n$1,000-$2,000\t4\n$2,000-$3,000\t6", 10, 2100),
    ("0-10 cm 4\n10-20 cm 7\n20-30 cm 9", 20, 17.5),
    ("20-30 9\n10-20 7\n0-10 4", 20, 17.5),
    ("Class\tMore than cf\n0-10\t20\n10-20\t16\n20-30\t9", 20, 17.5),
    ("Key: 12 | 3 represents 1230 g\n12 | 3 5\n13 |\n14 | 0", 3, 1293.333333),
    ("Stem | Leaf\n-1 | 2\n-0 | 5\n0 | 3 4\n1 | 5", 5, 1),
    ("2.5x3, 3.5x1", 4, 2.75),
    ("Marks\t0-10\t10-20\t20-30\tTotal\nStudents\t4\t7\t9\t20", 20, 17.5),
    ("x\tf\tfx\n1\t4\t\n2\t7\t\n3\t9\t", 20, 2.25),
    ("Class f Class f\n0-10 4 20-30 9\n10-20 7 30-40 2", 22, 420 / 22),
    ("Class f\n0-10 4\n10-20 7\n20-30 9\n20", 20, 17.5),
    ("Class\nFrequency\n0-10\n4\n10-20\n6", 10, 11),
    ("Income f\nRs 100-200 4\nRs 200-300 6", 10, 210),
    ("x P(x)\n1 1/4\n2 1/2\n3 1/4", None, 2),
    ("Shoe size 5 5½ 6\nFrequency 2 4 4", 10, 5.6),
    ("Marks more than\tNo. of students\n0\t20\n10\t16\n20\t9\n30\t0", 20, 17.5),
    ("Marks Tally marks No. of students\n0-10 |||| 4\n10-20 |||| | 6", 10, 11),
    ("0-10 - 4\n10-20 - 6", 10, 11),
]
BOXES = pytest.mark.parametrize("box", ["values", "data"])


def reply(client, **query):
    return client.get(PATH, query_string=query).json


def pressed(client, found, label):
    (choices,) = found["choices"].values()
    return client.get(next(each["url"] for each in choices if label in each["label"])).json


@BOXES
@pytest.mark.parametrize(("text", "n", "mean"), TABLES)
def test_each_layout(client, box, text, n, mean):
    found = reply(client, **{box: text})["answer"]
    assert (found["n"], found["mean"]) == (n, pytest.approx(mean, abs=1e-6))


@BOXES
@pytest.mark.parametrize(
    ("text", "label", "n", "mean"),
    [
        ("12 3\n15 4\n18 7\n20 2\n25 1", "frequencies", 17, 287 / 17),
        ("12 3\n15 4\n18 7\n20 2\n25 1", "one sample", 10, 10.7),
        ("0 1 2 3 4\n4 7 12 5 2", "frequencies", 30, 1.8),
        ("1: 12\n2: 15\n3: 12", "Line numbers", 3, 13),
        ("1 | 4\n2 | 7\n3 | 1", "Stems", 3, 24),
        ("5x3, 6x4", "value 5", 7, 39 / 7),
        ("5x3, 6x4", "value 3", 11, 39 / 11),
        ("Less than 140 4\nLess than 145 11\nLess than 150 20", "135", 20, 143.75),
        ("Marks Boys Girls\n0-10 4 2\n10-20 7 6", "Girls", 8, 12.5),
        ("Goals 0 1 2 Total\nMatches 4 7 9 20", "as often", 20, 1.25),
        ("Children 0 1 2 3+\nFrequency 4 7 9 2", "3.5", 22, 31 / 22),
    ],
)
def test_two_readings_get_a_button_each(client, box, text, label, n, mean):
    found = pressed(client, reply(client, **{box: text}), label)["answer"]
    assert (found["n"], found["mean"]) == (n, pytest.approx(mean))


@BOXES
@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("8 5 | 1 | 2 4\n7 3 0 | 2 | 1 5\n2 | 3 | 0 6", {"left": 22.5, "right": 23}),
        ("Boys | Stem | Girls\n8 5 | 1 | 2\n | 2 | 1\n", {"Boys": 16.5, "Girls": 16.5}),
        ("Boys\n12 15 18 20\nGirls\n10 22 25 30 31", {"Boys": 16.25, "Girls": 23.6}),
        ("age,p\n30,5\n40,7\n35,3", {"age": 35, "p": 5}),
        ("Stem length,Leaf count\n12,5\n15,7\n9,3", {"Stem length": 12, "Leaf count": 5}),
        ("Height,Weight\n170,65\n160,55\n180,90", {"Height": 170, "Weight": 70}),
    ],
)
def test_two_samples_stay_apart(client, box, text, means):
    groups = reply(client, **{box: text})["answer"]["groups"]
    assert {each["name"]: each["mean"] for each in groups} == means


@BOXES
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Class cf\n0-10 4\n10-20 11", "their differences: 4 and 7."),
        ("Class fd\n0-10 2\n10-15 6", "to give the frequencies: 20 and 30."),
        ("0-10 4\n10-20 7\nN = 12", "add up to 11, not 12"),
        ("Table 3\nClass f\n0-10 4\n10-20 7\nFind the mean.", "“Table 3” and “Find the mean.”"),
        ("Class x f\n0-10 5 4\n10-20 15 7", "Not used: “x”"),
        ("Class 0-10 10-20 20-30\nf 4 7", "3 classes, and 2 numbers"),
        ("0-10 4\n10-20\n20-30 9", "“10-20” has no frequency"),
        ("Class cf\n0-10 4\n10-20 3\n20-30 9", "turn back at “10-20”"),
        ("1 | 2 5\n2 | 0\nKey: 1|2 = 35", "other digits"),
    ],
)
def test_nothing_is_changed_or_dropped_in_silence(client, box, text, said):
    found = reply(client, **{box: text})
    assert said in " ".join(found.get("notices") or found["errors"].values())


@pytest.mark.parametrize("seed", range(30))
def test_a_table_gives_what_its_values_would(client, seed):
    rng = random.Random(seed)
    size, width, start = rng.randint(3, 7), rng.choice([2, 10, 50]), rng.randint(0, 20)
    lows, counts = [start + k * width for k in range(size)], rng.choices(range(1, 30), k=size)
    dash, gap = rng.choice(["-", " – ", " to "]), rng.choice([" ", "\t", ", ", " | "])
    columns = [
        ["Class interval", *(f"{low}{dash}{low + width}" for low in lows)],
        *[["Class mark", *(low + width // 2 for low in lows)]] * rng.randint(0, 1),
        rng.choice([["No. of pupils", *counts], ["Cumulative frequency", *accumulate(counts)]]),
    ]
    lines = rng.choice([columns, zip(*columns, strict=True)])
    found = reply(client, values="\n".join(gap.join(map(str, line)) for line in lines))["answer"]
    values = [low + width / 2 for low, f in zip(lows, counts, strict=True) for _ in range(f)]
    assert found["mean"] == pytest.approx(statistics.mean(values))
    assert found["n"] == len(values)


@pytest.mark.parametrize(("text", "n", "mean"), TABLES)
def test_each_layout_pasted_and_stored(app, text, n, mean):
    guest = Guest(app)
    form = {"paste": text, "onward": "/lessons/describe"}
    page = guest.client.post("/uploads", data=form, follow_redirects=True)
    found = reply(guest, table=page.request.args["table"])["answer"]
    assert (found["n"], found["mean"]) == (n, pytest.approx(mean, abs=1e-6))


@pytest.mark.parametrize("at", ["60", "60%"])
@pytest.mark.parametrize("data", [{"values": "40%, 50%, 60%"}, {"data": "x\n40%\n50%\n60%"}])
def test_percentages_share_one_scale(client, data, at):
    found = reply(client, **data, at=at)
    assert (found["answer"]["mean"], found["answer"]["z_scores"]) == (50, [1])
    assert "as shares" not in " ".join(found["notices"])


def test_percentiles_as_people_write_them(client):
    values = "0 10 20 30 40 50 60 70 80 90 100"
    found = reply(client, values=values, percentiles="90th, P10, 1st, 25%")
    assert found["answer"]["percentiles"] == [90, 10, 1, 25]
    asked = reply(client, values=values, percentiles="0.9")
    assert pressed(client, asked, "Yes")["answer"]["percentiles"] == [90]
    assert pressed(client, asked, "No")["answer"]["percentiles"] == [0.9]


def test_pictures_and_steps_explain_themselves(client):
    def page(values):
        return client.get("/lessons/describe", query_string={"values": values}).text

    assert "≥ 50" in page("1 1 2 2 3 3 4 5 6 8 12 20 45 900")
    assert "split over two lines" in page("11 12 14 16 18 21 23 27 29")
    assert "split over" not in page("3 7")
    assert "compare densities" in page("0-10 5\n10-15 12\n15-20 10\n20-40 14")


def test_two_empty_headings_are_not_two_halves(client):
    assert client.get(PATH, query_string={"data": "f,x\n,\n7,2"}).status_code in (200, 400)
