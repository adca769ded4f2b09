"""Labels, names and baskets."""

import pytest

from mathcore.reading import read_baskets, read_labels, read_names
from tests.support.readings import readings


@pytest.mark.parametrize(
    "text",
    [
        "yes no yes yes no",
        "yes, no, yes, yes, and no",
        "yes, no, Yes, yes, no.",
        "yes\nno\nyes\nyes\nno\n",
        "yes no yes\nyes no",
        "yes\tno\tyes\nyes\tno",
        "['yes', 'no', 'yes', 'yes', 'no']",
        'y <- c("yes", "no", "yes", "yes", "no")',
        "Play: yes no yes yes no",
        "Class\nyes\nno\nyes\nyes\nno",
        "1. yes\n2. no\n3. yes\n4. yes\n5. no",
        "yes no ? yes yes NA no",
        "yes: 3, no: 2",
        "3 yes, 2 no",
        "answer\tcount\nyes\t3\nno\t2\nTotal\t5",
    ],
)
def test_labels(text):
    assert read_labels(text).counts == {"yes": 3, "no": 2}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("strongly agree\nagree\nstrongly agree", {"strongly agree": 2, "agree": 1}),
        ("Group 1, Group 2, Group 1", {"Group 1": 2, "Group 2": 1}),
        ("A\nB\nB", {"A": 1, "B": 2}),
        ("blood\nA\nB\nB", {"A": 1, "B": 2}),
        ("1 2 2\n3 1", {"1": 2, "2": 2, "3": 1}),
        ("[9+, 5-]", {"+": 9, "-": 5}),
        ("HHTH", {"H": 3, "T": 1}),
        ("red, red, blue and red.", {"red": 3, "blue": 1}),
        ("+ + - + -", {"+": 3, "-": 2}),
    ],
)
def test_other_labels(text, counts):
    assert read_labels(text).counts == counts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AA Aa aa Aa", [{"Aa": 4}, {"AA": 1, "Aa": 2, "aa": 1}]),
        ("fruit\nfig\nfig\nplum", [{"fig": 2, "plum": 1}, {"fruit": 1, "fig": 2, "plum": 1}]),
        ("0.75 0.25", [{"class 1": 3, "class 2": 1}, {"p=0.75": 1, "p=0.25": 1}]),
        ("red blue\nblue red", [{"red blue": 1, "blue red": 1}, {"red": 2, "blue": 2}]),
    ],
)
def test_doubtful_labels_are_asked_about(text, expected):
    assert [each.counts for each in readings(read_labels, text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "sun, light rain",
        "sun and light rain",
        "sun\nlight rain",
        "sun\tlight rain",
        '{"sun", "light rain"}',
    ],
)
def test_names(text):
    assert read_names(text) == ["sun", "light rain"]


@pytest.mark.parametrize(
    "text",
    [
        "bread, milk\nbread\ntea, milk, bread",
        "bread,milk\r\nBread\r\n\r\ntea;milk;bread",
        "bread\tmilk\t\nbread\t\t\ntea\tmilk\tbread",
        "bread + milk\nbread\ntea + milk + bread",
        "bread/milk\nbread\ntea/milk/bread",
        "bread and milk\nbread\ntea, milk and bread",
        "bread milk\nbread\ntea milk bread",
        "bread, milk; bread; tea, milk, and bread",
        "T1: bread, milk\nT2: bread\nT3: tea, milk, bread",
        "T1: bread milk\nT2: bread\nT3: tea milk bread",
        "Ann - bread, milk\nBo - bread\nCy - tea, milk, bread",
        "T100 bread, milk\nT200 bread\nT300 tea, milk, bread",
        "T1,bread,milk\nT2,bread\nT3,tea,milk,bread",
        'id,items\n1,"bread, milk"\n2,bread\n3,"tea, milk, bread"',
        "1 bread milk\n2 bread\n3 tea milk bread",
        "1. bread, milk\n2. bread\n3. tea, milk, bread",
        "TID\tItems bought\n10\tbread, milk\n20\tbread\n30\ttea, milk, bread",
        "| TID | Items |\n|---|---|\n| 1 | bread, milk |\n| 2 | bread |\n| 3 | tea, milk, bread |",
        "{bread, milk}\n{bread}\n{tea, milk, bread}",
        "{bread, milk}, {bread}, {tea, milk, bread}",
        "t1 = {bread, milk}\nt2 = {bread}\nt3 = {tea, milk, bread}",
        "Ann: {bread, milk}\nBo: {bread}\nCy: {tea, milk, bread}",
        "(bread, milk)\n(bread)\n(tea, milk, bread)",
        "data = [['bread', 'milk'],\n ['bread'],\n ['tea', 'milk', 'bread']]",
        "order,item\n1,bread\n1,milk\n2,bread\n3,tea\n3,milk\n3,bread",
        "id\ttea\tmilk\tbread\nT1\t0\t1\t1\nT2\t0\t0\t1\nT3\t1\t1\t1",
        "tea,milk,bread\nno,yes,yes\nno,no,yes\nyes,yes,yes",
    ],
)
def test_baskets(text):
    found = list(map(set, read_baskets(text).baskets))
    assert found == [{"bread", "milk"}, {"bread"}, {"tea", "milk", "bread"}]


@pytest.mark.parametrize(
    ("text", "baskets"),
    [
        ("I1 I2 I5\nI2 I4\nI3 I1", [["I1", "I2", "I5"], ["I2", "I4"], ["I3", "I1"]]),
        ("T100 I1,I2\nT200 I2,I4", [["I1", "I2"], ["I2", "I4"]]),
        ("1 3 4\n2 3 5\n1 2", [["1", "3", "4"], ["2", "3", "5"], ["1", "2"]]),
        ("ACD\nBCE", [["A", "C", "D"], ["B", "C", "E"]]),
        ("ice cream, tea\nice cream", [["ice cream", "tea"], ["ice cream"]]),
        ("tea (green), jam\njam, ?", [["tea (green)", "jam"], ["jam"]]),
        ("age=<=30, x\nage=>40, x", [["age=<=30", "x"], ["age=>40", "x"]]),
    ],
)
def test_other_baskets(text, baskets):
    assert read_baskets(text).baskets == baskets


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a, b\nA, b", [[["a", "b"], ["a", "b"]], [["a", "b"], ["A", "b"]]]),
        ("1 7 8\n2 7 9", [[["1", "7", "8"], ["2", "7", "9"]], [["7", "8"], ["7", "9"]]]),
        ("jam, tea\njam tea", [[["jam", "tea"], ["jam tea"]], [["jam", "tea"], ["jam", "tea"]]]),
    ],
)
def test_doubtful_baskets_are_asked_about(text, expected):
    assert [each.baskets for each in readings(read_baskets, text)] == expected
