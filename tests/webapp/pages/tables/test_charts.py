"""What the charts of a table with long names, many groups and an outlier show."""

import re

import pytest

DEPTS = ["Department of Obstetrics and Gynaecology", "Accident & Emergency"]
ROWS = [f"{DEPTS[n % 2]},clinic {n % 30},{100 + n}\n" for n in range(60)]
ROWS += [f"{DEPTS[0]},dear,790\n", f"{DEPTS[0]},cheap,1\n"]


@pytest.fixture
def page(owner):
    path = owner.store("dept,clinic,cost\n" + "".join(ROWS))
    return lambda view, **query: owner.get(path + view, query_string=query)


def texts(response):
    return re.findall(r"<text [^>]*>([^<]*)</text>", response.text)


def test_a_cut_chart_of_means_has_the_groups_that_the_answer_names(page):
    groups = page("/groups", by="clinic", of="cost")
    assert {"dear", "cheap"} <= set(texts(groups))
    assert "the 12 highest and 12 lowest of 32 means" in groups.text
    assert "The highest bar is “dear”, at 790." in groups.text


def test_a_histogram_keeps_its_empty_bins_and_whole_labels(page):
    drawn = page("/columns", columns="cost", bins="cost: width 30")
    assert "30 bins, each with its upper edge" in drawn.text
    assert not any("…" in text for text in texts(drawn))


def test_stragglers_do_not_squeeze_the_rest_into_one_bar(page):
    answer = page("/columns.json", columns="cost").json["answer"]
    assert max(answer["distributions"][0]["counts"]) <= 20
    assert sum(answer["distributions"][0]["counts"]) == 62
    assert any(text.startswith("Above") for text in texts(page("/columns", columns="cost")))


def test_one_outlier_does_not_make_the_poorest_group_the_richest(owner):
    rows = [f"poor,{pay}" for pay in (10, 11, 12, 13, 9000)] + ["rich,50", "rich,60", "rich,70"]
    path = owner.store("town,pay\n" + "\n".join(rows))
    answer = owner.get(f"{path}/groups.json?by=town&of=pay").json["answer"]
    assert (answer["medians"], answer["median"]) == ([12, 60], 31.5)
    assert answer["quartiles"] == [[11, 12, 13], [55, 60, 65]]
    shown = owner.get(f"{path}/groups?by=town&of=pay").text
    assert "The two disagree." in shown
    assert shown.index("Box plot of pay by town") < shown.index("The mean of pay<")


def test_a_filter_takes_a_value_without_quotes(page):
    answer = page(".json", q=f"dept={DEPTS[0]}", where=f"dept!={DEPTS[1]}").json["answer"]
    assert (answer["numerator"], answer["denominator"]) == (32, 32)
