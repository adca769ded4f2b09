"""Rows that describe a mark book, in a file and in a typed box. A bar is a new line."""

import random
import statistics

import pytest

from mathcore.errors import AmbiguityError
from mathcore.reading.lists import read_numbers
from mathcore.reading.matrices import read_matrix
from webapp.datasets.importing import read_bytes
from webapp.datasets.importing.formats import delimited_text

ONE, TWO = "Ann,62|Ben,71|Cat,55", "Ann,62,8|Ben,71,17|Cat,55,12"
MARKS = [62, 71, 55]


@pytest.fixture(params=["file", "typed"])
def marks(request, read):
    """The first column of numbers, and the notices."""

    def marks(content):
        content = content.replace("|", "\n")
        if request.param == "typed":
            grid = read_matrix(content.replace(",", "\t"))
            return [row[0] for row in grid.rows], " ".join(grid.notices)
        table, notices = read(content)
        return next(cells for cells in table.values() if not isinstance(cells[0], str)), notices

    return marks


@pytest.mark.parametrize("label", ["{},Average", "{} Average,", "{},Mean", ",Class avg.", "{},Ø"])
@pytest.mark.parametrize("foot", ["", "|,Average,82", "|Grand average,,79.2", "|,Highest,110"])
def test_groups_averages_are_no_pupils(marks, label, foot):
    a, b = f"A,Ann,60|A,Ben,70|{label.format('A')},65", "B,Cy,80|B,Di,90|B,Ed,110"
    found, notices = marks(f"Class,Pupil,Score|{a}|{b}|{label.format('B')},93.3{foot}")
    assert found == [60, 70, 80, 90, 110]
    assert "rows of averages" in notices


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2, 0)])
def test_statistics_beside_a_groups_average_go_with_it(marks, order):
    a = ["A,Average,65", "A,Highest,70", "A,Min,60"]
    b = ["B,Average,85", "B,Highest,90", "B,Min,80"]
    rows = ["A,Ann,60|A,Max,70", *(a[at] for at in order), "B,Cy,80|B,Di,90"]
    rows += [*(b[at] for at in order), "Overall,Average,75"]
    assert marks("|".join(["Class,Pupil,Score", *rows]))[0] == [60, 70, 80, 90]


def test_totals_and_averages_together(marks):
    rows = "A,60|A,70|A Total,130|{}B,80|B,90|B Total,170|{}Grand Total,300"
    for means in (("", ""), ("A Average,65|", "B Average,85|")):
        assert marks("Class,Score|" + rows.format(*means))[0] == [60, 70, 80, 90]


@pytest.mark.parametrize("seed", range(3))
def test_rounded_averages_are_found_across_chunks(read, monkeypatch, seed):
    monkeypatch.setattr(delimited_text, "CHUNK_BYTES", 2500)
    chance, lines, scores = random.Random(seed), ["class,pupil,score"], []
    for group in range(12):
        part = [chance.randint(20, 99) for _ in range(chance.choice([2, 7, 300]))]
        lines += [f"c{group},p{at},{score}" for at, score in enumerate(part)]
        lines += [f"c{group},away,", f"c{group},Mean,{statistics.mean(part):.{seed}f}"]
        scores += [*part, None]
    assert read("\n".join(lines))[0]["score"] == scores


@pytest.mark.parametrize(
    "label", ["Out of", "Max possible", "Points Possible", "Max marks", "Weight"]
)
@pytest.mark.parametrize("shape", ["Pupil,Mark|{},100|" + ONE, f"Pupil,Mark|{ONE}|{{}},100"])
def test_full_marks_are_no_pupil(marks, label, shape):
    found, notices = marks(shape.format(label))
    assert found == MARKS
    assert f"Left out: the row “{label} 100”" in notices


@pytest.mark.parametrize(
    "content",
    [
        f"Out of,100,20|Name,T1,T2|{TWO}",
        f"Name,T1,T2|Max,100,20|Weight,0.7,0.3|{TWO}",
        f"Name,T1,T2|Out of,70,20|{TWO}|Highest,71,17",
        f"Name,T1,T2|{TWO}|Max,71,17",
        f"Name,T1,T2|{TWO}|Min,55,8",
        f"Name,Mark|{ONE}|Max,71|Min,55",
        f"Name,Mark|{ONE}|Max,71|Average,62.7",
        f"Out of,100|{ONE}",
        *(
            f"Name,Mark|{ONE}|{row}"
            for row in ("Highest,71", "Lowest mark,55", "SD,8.02", "SD,6.5")
        ),
        *(
            f"Name,Mark|{ONE}|{mean},62.7"
            for mean in ("Ø", "Klassenschnitt", "Schnitt", "Class avg")
        ),
    ],
)
def test_a_row_is_proven_by_its_figures(marks, content):
    found, notices = marks(content)
    assert found == MARKS
    assert "Left out" in notices


@pytest.mark.parametrize(
    "content",
    [
        f"Name,T1,T2|{TWO}|Max,71,9",
        f"Name,T1,T2|{TWO}|Max,90,19",
        f"Name,T1,T2|Max,90,20|{TWO}",
        f"Name,Mark|{ONE}|Highest,60",
        f"Name,Mark|{ONE}|SD,40",
        "State,n|ND,5|NE,8|SD,2",
        "Size,n|L,3|M,4|S,1",
        "Measure,Ann,Ben|Height,170,180|Age,30,31|Weight,60,40",
        "Rating,Boys,Girls|Good,20,12|Poor,10,20|Average,15,16",
        "Rating,n|Good,20|Poor,10|Average,15|Good,8|Poor,4|Average,6",
        "Priority,n|Low,3|High,5|Highest,5",
    ],
)
def test_a_name_or_a_grade_stays(marks, content):
    assert len(marks(content)[0]) == content.count("|")


def test_a_grade_stays_above_a_total(marks):
    assert marks("Rating,n|Good,20|Poor,10|Average,15|Total,45")[0] == [20, 10, 15]


@pytest.mark.parametrize("rows", [f"{ONE}|Max,71", f"Out of,10|{ONE}", f"{ONE}|Out of,10"])
def test_a_doubtful_row_stays_with_a_note(marks, rows):
    found, notices = marks(f"Name,Mark|{rows}")
    assert len(found) == 4
    assert "counts as data" in notices


def test_every_row_can_be_kept(read):
    assert read("Pupil,Mark\nOut of,9\nAnn,6\nBen,7\n", footer="keep")[0]["Mark"] == [9, 6, 7]


def test_na_is_a_region_beside_others(read):
    assert read("region,n\nEU,1\nNA,2\nAPAC,3\n")[0]["region"] == ["EU", "NA", "APAC"]
    assert read("ok,n\nYES,1\nNA,2\nNO,3\n")[0]["ok"] == ["YES", None, "NO"]


def test_repeated_postcodes_are_identifiers_and_marks_with_a_word_are_not():
    rows = [f"{90210 + at % 2},{'abs' if at == 3 else 50 + at},{100 + at % 2}" for at in range(12)]
    reading, _ = read_bytes("\n".join(["Zip,Mark,Rent", *rows]).encode())
    assert [column.identifier for column in reading.columns] == [True, False, False]


@pytest.mark.parametrize("cells", [["800K", "900K", "1.0M"], ["1.2 million", "900 thousand"]])
def test_abbreviated_numbers_are_named(read, cells):
    table, notices = read("town,people\n" + "".join(f"t,{cell}\n" for cell in cells))
    assert table["people"] == cells
    assert f"“{cells[0]}”" in notices
    assert "in full" in notices


def test_a_question_about_one_cell_respells_the_whole_text():
    def answers(reader, typed):
        with pytest.raises(AmbiguityError) as caught:
            reader(typed, "x")
        return [reader(choice.changes["x"], "x") for choice in caught.value.choices]

    assert answers(read_numbers, "1, 2.5 × 103, 4") == [[1, 2500, 4], [1, 257.5, 4]]
    grids = answers(read_matrix, "1\t2.5 × 103\n3\t4")
    assert [grid.rows for grid in grids] == [[[1, 2500], [3, 4]], [[1, 257.5], [3, 4]]]
