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


@pytest.mark.parametrize(("bins", "count"), [("", 8), ("cost: width 30", 30)])
def test_a_histogram_keeps_its_empty_bins(page, bins, count):
    drawn = texts(page("/columns", columns="cost", bins=bins))
    assert sum(text.startswith(("≤", "(", "&gt;")) for text in drawn) == count


def test_a_filter_takes_a_value_without_quotes(page):
    answer = page(".json", q=f"dept={DEPTS[0]}", where=f"dept!={DEPTS[1]}").json["answer"]
    assert (answer["numerator"], answer["denominator"]) == (32, 32)
