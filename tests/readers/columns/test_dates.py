import pandas as pd
import pytest

from absq_core.readers import read
from absq_core.readers.columns.dates import parse_dates


@pytest.mark.parametrize(
    "written",
    [
        *("2018-07-31", "2018/7/31", "20180731", "2018年7月31日", "43312", "1532995200"),
        *("31/07/2018", "7/31/18", "31.07.2018", "31. 7. 2018", "07 31, 2018", "1532995200000"),
        *("31-Jul-18", "July 31st, 2018", "Tuesday, 31 July 2018", "2018-Jul-31", "31JUL2018"),
        "Reviewed in the United States on July 31, 2018",
        *("31 de julio de 2018", "31. Juli 2018", "mar. 31 juil. 2018", "31 июля 2018 г."),
        *("Rezension aus Deutschland vom 31. Juli 2018", "31-lug-18", "2018. július 31."),
        *("31 Temmuz 2018", "2018년 7월 31일", "31 กรกฎาคม 2561", "٣١ يوليو 2018"),
    ],
)
def test_spellings_of_a_day(written):
    assert parse_dates([written]).values[0] == pd.Timestamp("2018-07-31")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2018-07-31T23:30:00.123-05:00", "2018-07-31 23:30"),
        ("2018-07-31T23:30:00Z", "2018-07-31 23:30"),
        ("7/31/2018 11:30 PM", "2018-07-31 23:30"),
        ("7/31/2018 12:05 a.m.", "2018-07-31 00:05"),
        ("Tue Jul 31 23:30:00 +0000 2018", "2018-07-31 23:30"),
        ("43312.4284722222", "2018-07-31 10:17"),
        ("2018-Jul-03", "2018-07-03"),
        ("03-Jul-18", "2018-07-03"),
        ("Jul 3, 18", "2018-07-03"),
        *((month, "2022-08-01") for month in ("August 2022", "Aug-22", "08/2022", "2022-08")),
        *((month, "2022-08-01") for month in ("agosto de 2022", "Séjour : août 2022", "ago-22")),
        ("3 Mart 2024 14:30", "2024-03-03 14:30"),
    ],
)
def test_times_stay_on_the_writers_clock_and_months_start_on_the_first(written, expected):
    assert parse_dates([written]).values[0] == pd.Timestamp(expected)


@pytest.mark.parametrize(
    "written",
    [
        "",
        "4.5",
        "4/5",
        "2019",
        "May",
        "31/02/2020",
        "2 days ago",
        "vor 3 Monaten",
        "MacBook Pro 2020",
    ],
)
def test_other_text_is_no_date(written):
    assert parse_dates([written]).values.isna().all()


def test_one_date_settles_the_order_for_the_column():
    dates = parse_dates(["01/02/2026", "13/02/2026"], day_first=False)
    assert (dates.values.dt.month.tolist(), dates.day_first) == ([2, 2], None)


def test_dots_are_read_day_first_and_slashes_month_first():
    assert parse_dates(["01.02.2026"]).day_first is True
    assert parse_dates(["01/02/2026"]).day_first is False
    assert parse_dates(["02/02/2026", "2026-01-02"]).day_first is None


def test_foreign_month_names(cases):
    dates = read(cases / "foreign_month_names.json").dates
    assert dates.astype(str).tolist() == ["2026-01-03", "2025-08-14", "2025-12-28"]


@pytest.mark.parametrize(("neighbour", "month"), [("3 stycznia 2024", 11), ("3 siječnja 2024", 10)])
def test_the_column_settles_whose_month_a_name_is(neighbour, month):
    assert parse_dates(["3 listopada 2024", neighbour]).values.dt.month.tolist() == [month, 1]


def test_a_date_out_of_range_is_told_the_range():
    (warning,) = read(b"date,review\n1900-01-01,Good tea.\n2026-01-01,Bad tea.\n").warnings
    assert "between 1950 and 2100" in warning


@pytest.mark.parametrize(
    "column", [["Mar 15", "Feb 28"], ["15 Mar", "28 Feb"], ["Mar-15", "Apr-2"], ["31/07/67"]]
)
def test_no_year_is_invented(column):
    assert parse_dates(column).values.isna().all()


def test_dates_without_a_year_are_explained(cases):
    (warning,) = read(cases / "dates_without_a_year.csv").warnings
    assert "have no year" in warning


@pytest.mark.parametrize("written", ["31 ก.ค. 67", "31/07/2567"])
def test_thai_years(written):
    assert parse_dates([written]).values[0] == pd.Timestamp("2024-07-31")
