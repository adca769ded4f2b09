import random
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webapp.datasets.importing import AmbiguousFileError, Options, read_bytes
from webapp.datasets.importing.formats import delimited_text


@pytest.fixture(scope="session")
def column(read):
    def column(*cells, **options):
        rows = "".join(f"{cell}\tx\n" for cell in cells)
        table, notices = read(f"v\tw\n{rows}", delimiter="tab", header="yes", **options)
        return table["v"], notices

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3,125", "9,5", "2"], [3.125, 9.5, 2]),
        (["1,234.5", "2,500"], [1234.5, 2500]),
        (["1.234,5", "2.500"], [1234.5, 2500]),
        (["1.234.567", "2.500"], [1234567, 2500]),
        (["1\u00a0234,5", "12 000"], [1234.5, 12000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["(3)", "4-", "−5", "+6", " 7 "], [-3, -4, -5, 6, 7]),
        (["$1,200.50", "-$3", "$-4", "($5)", "0"], [1200.5, -3, -4, -5, 0]),
        (["1,5 €", "(2) €"], [1.5, -2]),
        ([" $-   ", " $(12.00)", " $  5.50 "], [0, -12, 5.5]),
        (["- 5,25 €", " -   € "], [-5.25, 0]),
        (["kr 1 234,50", "kr 12,00"], [1234.5, 12]),
        (["1,000.5", "NA", "-2e-3", "(1E2)"], [1000.5, None, -0.002, -100]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["3kg", "4.5 kg"], [3, 4.5]),
        (["1e-3", "2.5E+02", ".5", "3."], [0.001, 250, 0.5, 3]),
        (["１２", "3"], [12, 3]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["1", "NA", "?", "-", "#DIV/0!", "None", "inf", ""], [1, *[None] * 7]),
    ],
)
def test_numbers_as_people_write_them(column, cells, values):
    assert column(*cells)[0] == values


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["02134", "10001"], "“02134” looks like a code"),
        (["12345678901234567890", "1"], "looks like a code"),
        (["1", "2", "about 3"], "“about 3” in data row 3 is not a number"),
        (["1", "2", "1e999"], "is not a number"),
        (["1", "2", "10²"], "is not a number"),
        (["1", "2", "(3"], "is not a number"),
        (["1.5", "2,5"], "written in different ways"),
        (["3 kg", "4 lb"], "units differ"),
        (["900", "1.2 M"], "units differ"),
        (["100.00", "50.00 DR"], "units differ"),
        (["+4915112345678", "+4915112345679"], "looks like a code"),
        (["9923372036854775807", "1"], "looks like a code"),
        (["1", "2", "1e400"], "is not a number"),
        (["1 Jan", "2 Jan"], ""),
        (["9 AM", "10 AM"], ""),
        (["2024-01-31 10:61"], ""),
        (["50%", "0.5"], "units differ"),
        (["2024-01-31", "2024-02-01", "2024-02-31"], "is not a date"),
        (["31/01/2024", "01/31/2024"], "written in different ways"),
        (["yes", "no", "None", "true"], ""),
        (["1st", "2nd"], ""),
        (["1.2.3", "1.2.4"], ""),
        (["008.45", "401.9"], "“008.45” looks like a code"),
        (["038", "250.01"], "“038” looks like a code"),
        (["192.168.100.200", "172.217.168.142"], "looks like a code"),
        (["+34 612 345 678", "+48 501 234 567"], "looks like a code"),
    ],
)
def test_what_is_not_safely_a_number_stays_as_typed(column, cells, cause):
    values, notices = column(*cells)
    assert values == cells
    assert cause in notices


@pytest.mark.parametrize(
    ("name", "cells", "amounts"),
    [
        ("app_version", ["1.9", "1.10", "2"], [1.9, 1.1, 2]),
        ("Section", ["3.1", "3.10", "3.11"], [3.1, 3.1, 3.11]),
        ("Phone number", ["612 345 678", "501 234 567"], [612345678, 501234567]),
        ("tel", ["612.345.678"], [612345678]),
    ],
)
def test_a_columns_name_settles_whether_it_holds_codes(read, name, cells, amounts):
    rows = "".join(f"{cell},x\n" for cell in cells)
    assert read(f"{name},w\n{rows}")[0][name] == cells
    assert read(f"{name},w\n{rows}", type={name: "number"})[0][name] == amounts
    table, notices = read(f"hotel,w\n{rows}")
    assert table["hotel"] == amounts
    assert "If it is a code, set the type to text" in notices


@pytest.mark.parametrize(
    ("name", "cells", "amounts"),
    [
        ("reading", ["012.50", "103.25"], [12.5, 103.25]),
        ("Conversion", ["2.50", "3.7"], [2.5, 3.7]),
        ("Question", ["3.50", "4.25"], [3.5, 4.25]),
        ("Mobile subscriptions", ["123 456 789"], [123456789]),
        ("change", ["+1 120 500 000"], [1120500000]),
        ("code", ["1.0", "2.0"], [1, 2]),
        ("mobile", ["612 345 678", "1 200"], [612345678, 1200]),
        ("budget", ["356.400.000.000", "362.000.000.000"], [356.4e9, 362e9]),
    ],
)
def test_amounts_that_resemble_codes_are_numbers(read, name, cells, amounts):
    assert read(f"{name},w\n" + "".join(f"{cell},x\n" for cell in cells))[0][name] == amounts


def test_a_chosen_type_says_what_it_loses(column):
    values, notices = column("01", "two", "3", type={"v": "number"})
    assert values == [1, None, 3]
    assert "1 cell, such as “two”" in notices


@pytest.mark.parametrize(
    ("cells", "missing"),
    [(["DE", "FR"], False), (["male", "female"], True), (["YES", "NO"], True), (["M", "F"], True)],
)
def test_na_is_a_value_only_among_two_letter_codes(column, cells, missing):
    values, notices = column(*cells, "NA")
    assert values[-1] == (None if missing else "NA")
    assert f"“NA” is read as {'missing' if missing else 'a value'}" in notices


def test_missing_values_can_be_named(column):
    assert column("1", "-999", missing={"v": "-999"})[0] == [1, None]
    assert column("a", "NA", "", missing={"1": ","})[0] == ["a", "NA", None]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31.01.24"),
        *("31 Jan 2024", "31-JAN-24", "January 31, 2024", "31st January 2024", "2024-01-31 00:00"),
        *("31jan2024", "Wednesday, January 31, 2024", "2024/01/31 1:00:00 AM GMT+1"),
    ],
)
def test_dates_as_people_write_them(column, cell):
    assert column(cell)[0] == [date(2024, 1, 31)]


def test_times_zones_and_serial_numbers(column):
    cells = ("1/31/2024 12:05 AM", "2024-01-31T10:00:00.25Z", "2024-01-31 10:00-03:30")
    times = [(0, 5), (10, 0, 0, 250_000), (13, 30)]
    assert column(*cells)[0] == [datetime(2024, 1, 31, *time) for time in times]
    assert "stands for a date" in column("45322")[1]
    assert column("45322", "20240131", type={"v": "date"})[0] == [date(2024, 1, 31)] * 2


@pytest.mark.parametrize(
    ("content", "asked"),
    [
        ('d,n\n01/02/2024,"1,234"', ["dates", "decimal"]),
        ("a;b\n1.234;2", ["decimal"]),
        ("a\tb\n1.234\t2\n1,234\t3", ["decimal"]),
        ("1,2\n3,4", ["delimiter"]),
        ("é".encode("cp1252"), ["encoding"]),
    ],
)
def test_what_is_ambiguous_is_asked(read, content, asked):
    with pytest.raises(AmbiguousFileError) as raised:
        read(content)
    assert [question.option for question in raised.value.questions] == asked


def test_a_columns_own_cells_outrank_an_option_and_other_columns(read):
    content = "a;b\n1,5;1.234\n2,5;2"
    table, notices = read(content)
    assert table == {"a": [1.5, 2.5], "b": [1234, 2]}
    assert "like the other columns" in notices
    assert read(content, decimal="point")[0] == {"a": [1.5, 2.5], "b": [1.234, 2]}


def test_text_is_trimmed_and_look_alikes_are_pointed_out(column):
    values, notices = column(" café ", "cafe\u0301", "Café")
    assert values == ["café", "café", "Café"]
    assert "are stored as different values" in notices


def test_categories_are_ordered_and_identifiers_marked():
    content = b"n,age,name,sales\n1,>40,a,10\n2,<=30,b,70\n3,31..40,c,30\n4,>40,d,55"
    columns = read_bytes(content)[0].columns
    assert columns[1].categories == ("<=30", "31..40", ">40")
    assert [each.identifier for each in columns] == [True, False, True, False]


@given(st.lists(st.floats(-1e300, 1e300), min_size=1, max_size=8), st.sampled_from(".,"))
def test_any_float_comes_back_exactly(column, numbers, mark):
    cells = [repr(number).replace(".", mark) for number in numbers]
    assert column(*cells, decimal="point" if mark == "." else "comma")[0] == numbers


@given(st.lists(st.dates(date(1000, 1, 1)), min_size=1, max_size=8), st.booleans())
def test_any_date_comes_back_exactly(column, days, day_first):
    form, order = ("%d/%m/%Y", "day-first") if day_first else ("%m/%d/%Y", "month-first")
    assert column(*(day.strftime(form) for day in days), dates=order)[0] == days


@pytest.mark.parametrize("form", ["%d.%m.%Y %H:%M:%S", "%b %d, %Y %I:%M:%S %p", "%Y-%m-%dT%XZ"])
def test_a_long_table_of_varied_cells_comes_back_exactly(read, monkeypatch, form):
    monkeypatch.setattr(delimited_text, "CHUNK_BYTES", 200_000)
    chance, rows = random.Random(2), range(8000)
    table = {
        "at": [datetime(1990, 1, 1) + timedelta(0, chance.randrange(10**9)) for _ in rows],
        "sum": [chance.choice([None, chance.randint(-(10**9), 10**9) / 100]) for _ in rows],
        "key": [chance.choice([None, *[f"é{chance.getrandbits(64):x}"] * 9]) for _ in rows],
    }
    lines = ["at;sum;key"]
    for at, amount, key in zip(*table.values(), strict=True):
        spelt = "-" if amount is None else f"{amount:,.2f} €".translate({44: ".", 46: ","})
        lines.append(f"{at:{form}};{spelt};{key or 'NA'}")
    assert read("\n".join(lines))[0] == table


@pytest.mark.parametrize(
    "years",
    [[1955, 1962, 1980, 1990], [1938, 1945, 2005], [2025, 2035, 2045], [1998, 2024], [2031, 2032]],
)
def test_two_digit_years_are_past_unless_they_lead_on_from_the_present(years):
    text = "\n".join(["day", *(f"15/03/{year % 100:02}" for year in years)])
    assert [day.year for day in read_bytes(text.encode())[1]["day"].to_pylist()] == years


def test_months_in_other_languages_and_as_six_digits():
    text = "a;b\n3. März 2023;202303\n1 févr. 2023;202302\n5 de enero de 2023;202301"
    table = read_bytes(text.encode(), Options(type={"b": "date"}))[1]
    assert list(map(str, table["a"].to_pylist())) == ["2023-03-03", "2023-02-01", "2023-01-05"]
    assert list(map(str, table["b"].to_pylist())) == ["2023-03-01", "2023-02-01", "2023-01-01"]


def test_the_century_is_one_decision_for_the_column(read, monkeypatch):
    monkeypatch.setattr(delimited_text, "CHUNK_BYTES", 2500)
    table, _ = read("day,n\n" + "15/03/35,1\n" * 900 + "15/03/62,1\n" * 900)
    assert {day.year for day in table["day"]} == {1935, 1962}


@pytest.mark.parametrize("name", ["born", "Date of birth", "DOB", "patientDob", "Geburtsdatum"])
def test_a_birth_is_never_in_the_future(read, name):
    today = date.today()
    tomorrow = today + timedelta(1)
    old = date(tomorrow.year - 100, tomorrow.month, tomorrow.day)
    for days in ([old, today, date(1980, 1, 31)], [old + timedelta(n) for n in (-900, 900, 2000)]):
        cells = "\n".join(f"{day:%d/%m/%y}" for day in days)
        assert read(f"{name}\n{cells}", dates="day-first")[0][name] == days
