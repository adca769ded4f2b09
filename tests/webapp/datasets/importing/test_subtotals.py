import random

import pytest

from tests.support.workbooks import saved, workbook
from webapp.datasets.importing.formats import delimited_text

HEAD = "region,item,amount\n"


@pytest.mark.parametrize(
    "total",
    [
        *("{} Total,", "Total {},", "Total for {},", "Subtotal,", "{},Total", "Total,"),
        *(",Sub-total:", "{} Ergebnis,", "Zwischensumme,", "{},Summe", "Total,All", "{} Result,"),
    ],
)
@pytest.mark.parametrize("foot", ["", "Grand Total,,127\n"])
def test_subtotals_are_left_out_however_they_are_labelled(read, total, foot):
    groups = {"North": [10, 20], "East": [7], "South": [40, 50]}
    content = HEAD
    for region, amounts in groups.items():
        content += "".join(f"{region},k{amount},{amount}\n" for amount in amounts)
        content += f"{total.format(region)},{sum(amounts)}\n"
    table, notices = read(content + foot)
    assert table["amount"] == [10, 20, 7, 40, 50]
    assert "3 rows of subtotals" in notices
    assert len(read(content + foot, footer="keep")[0]["amount"]) == 8 + bool(foot)


def test_in_a_sheet_they_do_not_count_towards_a_type(read):
    rows = [["year", "sales", "price"], [2023, 1.125, 4], [2023, 2.5, 6], ["2023 Total", 3.625, 5]]
    rows += [[], [2024, 4, 1], [2024, 5, 3], ["2024 Total", 9, 2], ["Grand Total", 12.625, 3.5]]
    table, _ = read(saved(workbook(Data=rows).save))
    assert table["year"] == [2023, 2023, 2024, 2024]
    assert table["sales"] == [1.125, 2.5, 4, 5]


def test_sums_are_checked_as_the_file_writes_numbers(read):
    content = "k;v\na;1.000,50 €\nb;2,25 €\nSumme;1.002,75 €\nc;3 €\nd;4 €\nSumme;7,00 €\n"
    assert read(content)[0]["v"] == [1000.5, 2.25, 3, 4]


@pytest.mark.parametrize(
    "content",
    [
        "loss,cost\nPartial,1\nPartial,2\nTotal,3\nPartial,5\n",
        "loss,cost\nPartial,4\nTotal,4\nPartial,2\nTotal,2\nPartial,1\n",
        "car,loss,cost\nKia,Partial,1\nFiat,Partial,2\nAudi,Total,3\nSeat,Total,3\n",
        "film,stars\nUp,4\nTotal Recall,4\nJaws,5\n",
        "firm,n\nShell,4\nBP,3\nTotal,9\nEni,2\n",
        "loss,note\nPartial,a\nTotal,a\nPartial,b\n",
    ],
)
def test_total_may_be_a_category(read, content):
    assert all(len(cells) == content.count("\n") - 1 for cells in read(content)[0].values())


@pytest.mark.parametrize("rows", [30, 3000])
def test_sums_that_come_about_by_chance_prove_nothing(read, rows):
    for seed in range(10):
        chance = random.Random(seed)
        kinds = chance.choices(["Total", "Partial", "Annular"], k=rows)
        body = "".join(f"{kind},{chance.randint(1, 5)}\n" for kind in kinds)
        assert read(f"eclipse,minutes\n{body}Total,3\nTotal,1\n")[0]["eclipse"][:-2] == kinds


def test_a_subtotal_that_does_not_add_up_is_kept_and_named(read):
    table, notices = read(f"{HEAD}N,a,1\nN,b,2\nN Total,,4\nS,a,5\nS,b,6\nS Total,,11\n")
    assert table["amount"] == [1, 2, 4, 5, 6]
    assert "“N Total 4” is no sum" in notices


@pytest.mark.parametrize("seed", range(5))
def test_nested_subtotals_are_found_across_chunks(read, monkeypatch, seed):
    monkeypatch.setattr(delimited_text, "CHUNK_BYTES", 2500)
    chance, lines, amounts = random.Random(seed), [HEAD], []
    for region in ("North", "South", "West"):
        start = len(amounts)
        for item in range(chance.randint(1, 12)):
            part = [chance.randint(-999, 9999) for _ in range(chance.choice([1, 3, 400]))]
            lines += [f"{region},k{item},{cents / 100:.2f}\n" for cents in part]
            lines.append(f",k{item} Total,{sum(part) / 100:.2f}\n")
            amounts += part
        lines.append(f"{region} Total,,{sum(amounts[start:]) / 100:.2f}\n")
    assert read("".join(lines))[0]["amount"] == [cents / 100 for cents in amounts]


def test_a_last_row_is_judged_with_others_of_its_label_far_above(read):
    parts = "Partial,2\n" * 20
    assert read(f"k,n\n{parts}Total,40\n{parts}Total,40\n")[0]["n"] == [2] * 40
    assert read(f"k,n\n{parts}Total,9\n{parts}Total,7\n")[0]["n"][20::21] == [9, 7]
