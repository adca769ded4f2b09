"""However its times are written, a series gets the forecast of its plain count of periods."""

import numpy as np
import pandas as pd
import pytest

from mathcore.reading.values.category_order import natural_order
from mathcore.reading.values.periods import is_period

TREND = "/lessons/trend"
Y = (100 + 4 * np.arange(18) + np.random.default_rng(1).integers(-9, 10, 18)).tolist()
MONTHS = pd.period_range("2022-09", periods=18, freq="M")
QUARTERS = pd.period_range("2019Q3", periods=18, freq="Q")
WEEKS = pd.date_range("2020-11-02", periods=18, freq="7D")
GERMAN = "Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez".split()  # noqa: SIM905
FRENCH = "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.".split()  # noqa: SIM905
SPANISH = "ene feb mar abr may jun jul ago sept oct nov dic".split()  # noqa: SIM905


def spelt(times, form):
    return [form(each) if callable(form) else each.strftime(form) for each in times]


def table(heading, times, order=range(18)):
    return "\n".join([f"{heading}\tSales", *(f"{times[row]}\t{Y[row]}" for row in order)])


def forecast(rows=range(18)):
    rows = list(rows)
    return np.polyval(np.polyfit(rows, np.array(Y)[rows], 1), max(rows) + 1)


def check(reply, unit, following, rows=range(18)):
    answer = reply["answer"]
    assert (answer["unit"], answer["times"][0]) == (unit, following)
    assert answer["forecasts"][0] == pytest.approx(forecast(rows))


def said(reply):
    return " ".join(reply["notices"])


MONTH_FORMS = [
    *("%Y-%m", "%YM%m", "%b-%y", "%b %Y", "%B %Y", "%Y %b", "%m/%Y", "%Y.%m", "%Y%m", "%m/%y"),
    *("%y-%b", "%b '%y", "%b%Y", "%m.%Y", "%Y-%b", "%B, %Y", "%Y_%m", "%m%Y", "%y/%m", "%Y %B"),
    lambda p: f"{p.year}/{p.month}",
    lambda p: f"{p.month}.{p.year}",
    lambda p: f"{GERMAN[p.month - 1]} {p.year % 100}",
    lambda p: f"{FRENCH[p.month - 1]}-{p.year % 100}",
    lambda p: f"{SPANISH[p.month - 1]} de {p.year}",
    lambda p: p.strftime("%b %Y") + " (p)" * (p.year == 2024),
]
QUARTER_FORMS = [
    *("%Y Q%q", "%YQ%q", "Q%q %Y", "Q%q-%y", "%qQ%y", "%Y-Q%q", "Q%q/%Y", "%y Q%q", "%Y.%q"),
    *("%Y-%q", "T%q %Y", "Qtr %q %Y", "%q. Quartal %Y", "%Y%q"),
    lambda p: f"{p.year} {['I', 'II', 'III', 'IV'][p.quarter - 1]}",
    lambda p: f"{p.start_time:%b}-{p.end_time:%b} {p.year}",
]
SERIES = [
    *((spelt(MONTHS, form), "months", "2024-03") for form in MONTH_FORMS),
    *((spelt(QUARTERS, form), "quarters", "2024 Q1") for form in QUARTER_FORMS),
    *((spelt(WEEKS, f), "weeks", "2021-W10") for f in ("%G-W%V", "%GW%V", "KW %V/%G", "%G%V")),
    (spelt(QUARTERS, "Q%q FY%y"), "quarters", "FY2024 Q1"),
    (spelt(MONTHS, "%Y%m01"), "months", "2024-03-01"),
    (spelt(MONTHS, lambda p: f"1 {FRENCH[p.month - 1]} {p.year}"), "months", "2024-03-01"),
    ([f"{2015 + k // 2} H{k % 2 + 1}" for k in range(18)], "half-years", "2024 H1"),
    ([f"{y}/{(y + 1) % 100:02}" for y in range(1995, 2013)], "years", "2013/14"),
    ([f"{y}-{y + 1}" for y in range(1995, 2013)], "years", "2013/14"),
    ([f"FY{y}" for y in range(1995, 2013)], "years", "FY2013"),
    ([f"Week {k}" for k in range(1, 19)], "weeks", "Week 19"),
    ([f"Day {k}" for k in range(18)], "days", "Day 18"),
    (spelt(pd.date_range("2023-01-20", periods=18), "%b-%d"), "days", "7 Feb"),
    (spelt(pd.date_range("2022-09", periods=18, freq="BME"), "%F"), "months", "2024-03-29"),
    (spelt(pd.date_range("2022-12", periods=18, freq="BMS"), "%F"), "months", "2024-06-03"),
    (spelt(pd.bdate_range("2024-01-03", periods=18), "%F"), "working days", "2024-01-29"),
]


@pytest.mark.parametrize(("times", "unit", "following"), SERIES, ids=[s[0][0] for s in SERIES])
def test_any_spelling_in_any_order(ask, times, unit, following):
    shuffled = np.random.default_rng(3).permutation(18)
    for order in (range(18), range(17, -1, -1), shuffled, [r for r in shuffled if r not in (2, 9)]):
        reply = ask(TREND, data=table("When", times, order))
        check(reply, unit, following, order)
        assert ("gap in time" in said(reply)) == (len(order) < 18)


@pytest.mark.parametrize(
    ("heading", "times", "unit", "following"),
    [
        ("When", spelt(MONTHS, "%b"), "months", "Mar (year 3)"),
        ("When", spelt(MONTHS, "15-%b"), "months", "Mar (year 3)"),
        ("Month", MONTHS.month, "months", "Mar (year 3)"),
        ("When", spelt(QUARTERS, "Q%q"), "quarters", "Q1 (year 6)"),
        ("When", spelt(WEEKS, "Week %V"), "weeks", "Week 10 (year 2)"),
        ("When", spelt(pd.date_range("2024-01-01", periods=18), "%a"), "days", "Friday (week 3)"),
        ("When", [f"{hour}:00" for hour in range(3, 21)], "hours", "21:00"),
        ("When", spelt(MONTHS, lambda p: f"{p.year}.{p.month}"), "months", "2024-03"),
        (
            "When",
            [p.strftime("%b %Y" if p.month == 1 else "%b") for p in MONTHS],
            "months",
            "2024-03",
        ),
        ("Year\tMonth", spelt(MONTHS, "%Y\t%B"), "months", "2024-03"),
        ("Month\tYear", spelt(MONTHS, "%m\t%Y"), "months", "2024-03"),
        ("Jahr\tMonat", [f"{p.year}\t{p.month}" for p in MONTHS], "months", "2024-03"),
        (
            "Year\tMonth",
            [f"{p.year if p.month == 1 else ''}\t{p.month}" for p in MONTHS],
            "months",
            "2024-03",
        ),
        ("Year\tMonth\tDay", [f"{p.year}\t{p.month}\t5" for p in MONTHS], "months", "2024-03-05"),
        ("Year\tQuarter", spelt(QUARTERS, "%Y\t%q"), "quarters", "2024 Q1"),
        (
            "Year\tQtr\tt",
            [f"{k // 4 + 1}\t{k % 4 + 1}\t{k + 1}" for k in range(18)],
            "quarters",
            "Year 5 Q3",
        ),
        ("Year\tWeek", spelt(WEEKS, "%G\t%V"), "weeks", "2021-W10"),
        (
            "Year\tMonth",
            [f"{(p - 3).year}\t{p.strftime('%b')}" for p in MONTHS],
            "months",
            "FY2023 Mar",
        ),
        (
            "Year\tSeason",
            [
                f"{2020 + k // 4}\t{['Spring', 'Summer', 'Fall', 'Winter'][k % 4]}"
                for k in range(18)
            ],
            "seasons",
            "2024 Autumn",
        ),
        ("Date\tYear\tMonth", spelt(MONTHS, "%Y-%m-01\t%Y\t%b"), "months", "2024-03-01"),
        ("id\tMonth", [f"{k + 1}\t{p}" for k, p in enumerate(MONTHS)], "months", "2024-03"),
    ],
)
def test_times_that_need_their_rows_or_other_columns(ask, heading, times, unit, following):
    for order in (range(18), range(17, -1, -1)):
        check(ask(TREND, data=table(heading, times, order)), unit, following)


def test_months_sorted_by_letter_are_put_back(ask):
    names = spelt(pd.period_range("2023-01", periods=12, freq="M"), "%b")
    reply = ask(TREND, data=table("Month", names, np.argsort(names)))
    check(reply, "months", "Jan (year 2)", range(12))


def test_a_few_months_twice_over_are_not_two_years(ask):
    reply = ask(TREND, data=table("Month", ["Jan", "Feb", "Mar"], [0, 1, 2, 0, 1, 2]))
    assert reply["answer"]["times"][0] == "Apr"
    assert "more than one row for Jan, Feb and Mar" in said(reply)


@pytest.mark.parametrize(
    "data",
    [
        "Year,Wins,Sales\n2020,12,5\n2021,3,6\n2022,7,9",
        "Month,Cost,Sales\nJan,1995,5\nFeb,1999,6\nMar,2004,9",
    ],
)
def test_amounts_are_not_taken_for_months_or_years(ask, data):
    assert ask(TREND, data=data, value="Sales")["answer"]["time"] == data.split(",")[0]


def test_years_of_two_digits_turn_the_century(ask):
    check(ask(TREND, data=table("Year", ["98", "99", "00", "01"], range(4))), None, 2002, range(4))


def test_repeats_and_cells_that_are_no_times_are_named(ask):
    rows = [*range(18), 4]
    reply = ask(TREND, data=table("Month", spelt(MONTHS, "%b %Y"), rows) + "\nMarhc 2024\t7")
    check(reply, "months", "2024-03", rows)
    assert "more than one row for 2023-01" in said(reply)
    assert "“Marhc 2024”" in said(reply)


@pytest.mark.parametrize(
    ("times", "following"),
    [
        (["Jan-21", "Jan-22", "Jan-23"], ["2024-01", "24 Jan"]),
        (["202310", "202311", "202312"], ["2024-01", 202313]),
        (["2023/1", "2023/2", "2023/3"], ["2023 Q4", "2023-04"]),
        (["sty", "lut", "kwi"], [4]),
    ],
)
def test_what_the_cells_do_not_settle_is_asked(choices, times, following):
    replies = choices(TREND, data=table("Label", times, range(3))).values()
    assert [each["answer"]["times"][0] for each in replies] == following


def test_a_name_settles_it(ask):
    for heading, times in (
        ("Month", [202310, 202311, 202312]),
        ("Mes", ["2023/10", "2023/11", "2023/12"]),
    ):
        check(ask(TREND, data=table(heading, times, range(3))), "months", "2024-01", range(3))


def test_numbers_that_only_look_like_periods_stay_numbers(ask):
    for times in ([42005, 42006, 42007], [2020.25, 2020.5, 2020.75], [1, 2, 3]):
        answer = ask(TREND, data=table("Time", times, range(3)))["answer"]
        assert (answer["unit"], answer["times"][0]) == (None, 2 * times[2] - times[1])


def test_working_days_can_be_counted_as_days(ask):
    days = pd.bdate_range("2024-01-03", periods=18)
    answer = ask(TREND, data=table("Date", spelt(days, "%F")), time_as="days")["answer"]
    assert answer["coefficients"][::-1] == pytest.approx(np.polyfit((days - days[0]).days, Y, 1))


def test_several_ways_to_pick_columns_are_asked_about(choices):
    replies = choices(TREND, data="Month,Sales,Cost\n2023-01,5,9\n2023-02,7,4\n2023-03,8,3")
    assert [each["answer"]["value"] for each in replies.values()] == ["Sales", "Cost"]
    replies = choices(TREND, data="Sales,Cost\n5,9\n7,4\n18,3\n11,2")
    assert [each["answer"]["time"] for each in replies.values()] == ["Sales", *["(row number)"] * 2]


def across(*rows):
    return "\n".join("\t".join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("data", "unit", "following"),
    [
        (across(["Month", *MONTHS], ["Sales", *Y]), "months", "2024-03"),
        (across(MONTHS[::-1], Y[::-1]), "months", "2024-03"),
        (
            across(["", *spelt(MONTHS, "%b-%y"), "Total"], ["Sales", *Y, sum(Y)]),
            "months",
            "2024-03",
        ),
        (across(["", *spelt(QUARTERS, "Q%q")], ["Sales", *Y]), "quarters", "Q1 (year 6)"),
        (across(["Year", *range(2001, 2019)], ["Sales", *Y]), None, 2019),
        (across(["Week", *range(1, 19)], ["Sales", *Y]), None, 19),
        (across(range(1, 19), Y), None, 19),
        (
            across(
                ["Year", "Q1", "Q2", "Q3", "Q4"],
                *([2020 + k, *[*Y, "", ""][4 * k : 4 * k + 4]] for k in range(5)),
            ),
            "quarters",
            "2024 Q3",
        ),
        (
            across(
                ["Quarter", *range(2020, 2025)],
                *([f"Q{k + 1}", *[*Y, "", ""][k::4]] for k in range(4)),
            ),
            "quarters",
            "2024 Q3",
        ),
    ],
)
def test_a_series_that_runs_across(ask, data, unit, following):
    check(ask(TREND, data=data), unit, following)


def test_one_of_several_rows_is_asked_for(choices):
    replies = choices(TREND, data=across(["Shop", *MONTHS], ["North", *Y[::-1]], ["South", *Y]))
    check(replies["Value: “South”"], "months", "2024-03")


def test_the_page_says_what_it_picked_and_found(client):
    page = client.get(TREND, query_string={"data": "Month,Sales\n2023-02,7\n2023-01,10\n2023-03,4"})
    for words in ("Month (picked for you)", "Sales (picked for you)", "Sales falls by", "a month"):
        assert words in page.text


@pytest.mark.parametrize(
    "order",
    [
        *(spelt(MONTHS, form) for form in ("%b-%y", "%m/%Y", "%B %Y", "%Y-%m")),
        spelt(QUARTERS, "Q%q %Y"),
        spelt(pd.date_range("2023-01-20", periods=18), "%b-%d"),
        GERMAN,
        ["1-5", "6-10", "11-12"],
    ],
)
def test_periods_are_in_order_as_categories(order):
    assert list(natural_order(sorted(order))) == order


def test_only_a_part_of_a_certain_year_is_plainly_a_period():
    assert all(map(is_period, ["2023-01", "Jan-23", "2023 Q1", "FY2023", "2022/23"]))
    assert not any(map(is_period, ["Q1", "May", "10-12", "Week 15", "x10", "Sales 2023"]))
