"""Lists as books print them are read right or asked about, and no words go unmentioned."""

import random

import pytest

from mathcore import AmbiguityError
from mathcore.reading import read_numbers
from tests.support.readings import readings

CLASSES = [
    "Class interval 0-10 10-20 20-30\nNumber of students 1 2 1",
    "Marks: 0-10, 10-20, 20-30\nNo. of students: 1, 2, 1",
    "Class 0 – 10 10 – 20 20 – 30 Total\nFrequency 1 2 1 4",
    "0-10 1\n10-20 2\n20-30 1\nN = 4",
    "0-10 1\n10-20 2\n20-30 1\nΣf = 4",
]


def floats(numbers):
    return list(map(float, numbers))


@pytest.mark.parametrize(
    ("text", "numbers", "said"),
    [
        ("The marks of 4 students are 12, 15, 18 and 16.", [12, 15, 18, 16], "marks of 4"),
        ("Scores: 12, 15, 18. Find the mean.", [12, 15, 18], "Find the mean"),
        ("7. The ages of 3 boys are 12, 15 and 18.", [12, 15, 18], "“7.”"),
        ("3) 12, 15, 18", [12, 15, 18], "“3)”"),
        ("12 15 18 (n = 3)", [12, 15, 18], "n = 3"),
        ("2.5 lakh, 80 thousand, 1.2 crore", [250_000, 80_000, 12_000_000], ""),
        ("Rs.250 Rs.1,300", [250, 1300], "Rs."),
        ("Rs 250/-, ₹300/-", [250, 300], "Rs"),
        ("£1.20, 85p", [1.2, 0.85], "£0.85"),
        ("85p 90p", [85, 90], "pence"),
        ("5'4\", 6', 5 ft 11 in", [64, 72, 71], "inches"),
        ("98, 102*, 45", [98, 102, 45], "*"),
        ("10th, 90th", [10, 90], ""),
        ("950, 1 200, 13 000", [950, 1200, 13000], ""),
        ("5*3, sqrt(16), 1/2", [15, 4, 0.5], "“5*3” is 15; “sqrt(16)” is 4."),
        ("45%, 60%", [0.45, 0.6], "“45%” is 0.45"),
        ("Ann 12\nBen 15", [12, 15], "“Ann”, “Ben”"),
        ("Name of the pupil Ann Ben Cy\nMark 12 15 18", [12, 15, 18], "Name of the pupil"),
        ("12. 15. 18.", [12, 15, 18], ""),
    ],
)
def test_a_list_is_read_and_says_how(text, numbers, said):
    found = read_numbers(text, sample=True)
    assert floats(found) == numbers
    assert said in " ".join(found.notices)


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("12 500, 13 200, 980", [[12500, 13200, 980], [12, 500, 13, 200, 980]]),
        ("Pay: 12 500; 9 800", [[12500, 9800], [12, 500, 9, 800]]),
        ("12 500 13 200 9 800", [[12500, 13200, 9800], [12, 500, 13, 200, 9, 800]]),
        ("11 am, 12 pm, 1.30 p.m., 12:15am", [[11, 12, 13.5, 0.25], [660, 720, 810, 15]]),
        ("3. 12 15 18", [[12, 15, 18], [3, 12, 15, 18]]),
        ("2·5, 3·1, 4", [[2.5, 3.1, 4], [10, 3, 4]]),
        ("5(3), 6x2, 7", [[5, 5, 5, 6, 6, 7], [15, 12, 7]]),
        ("In 2020 the marks were 12, 15, 18", [[12, 15, 18], [2020, 12, 15, 18]]),
        ("Boys\n12 15\nGirls\n10 22 25", [[12, 15], [10, 22, 25], [12, 15, 10, 22, 25]]),
        ("A: 1 2 3 B: 4 5 6 7", [[1, 2, 3], [4, 5, 6, 7], [1, 2, 3, 4, 5, 6, 7]]),
        ("x 1 2 Total\nf 2 1 3", [[1, 2], [2, 1], [1, 1, 2], [1, 2, 2, 1]]),
        *((text, [[5, 15, 15, 25], [1, 2, 1]]) for text in CLASSES),
    ],
)
def test_each_reading_is_offered(text, ways):
    assert list(map(floats, readings(read_numbers, text, sample=True))) == ways


@pytest.mark.parametrize("text", CLASSES)
def test_classes_come_back_as_labels_where_they_are_wanted(text):
    for options in ({"sample": True, "classes": True}, {"counts": True}):
        found = read_numbers(text, **options)
        assert (found, list(found.labels)) == ([1, 2, 1], ["0-10", "10-20", "20-30"])


def test_a_size_that_is_not_the_total_is_no_class():
    with pytest.raises(AmbiguityError):
        read_numbers("0-10 1\n10-20 2\nN = 9", sample=True, classes=True)


def test_times_and_ordinals_beside_counts_stay_labels():
    assert read_numbers("1st 12\n2nd 15", counts=True).labels == ["1st", "2nd"]
    assert read_numbers("9am 12\n10am 15", counts=True).labels == ["9am", "10am"]


def test_no_line_of_words_is_dropped_in_silence():
    chance = random.Random(1)
    for _ in range(300):
        gap, size = chance.choice([" ", "\t", ", "]), chance.randint(2, 5)
        words = chance.sample(
            ["oak", "elm", "ash", "fir", "yew", "bay", "box"], chance.randint(1, 6)
        )
        numbers = [str(chance.randint(11, 99)) for _ in range(size)]
        label = chance.choice([[], ["height"], ["tree height"]])
        rows = [gap.join([*label, *numbers])] * chance.randint(1, 2)
        try:
            found = read_numbers(text := "\n".join([gap.join(words), *rows]), sample=True)
        except AmbiguityError:
            continue
        assert words[0] in " ".join([found.name, *found.notices]), text
