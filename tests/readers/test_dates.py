import pandas as pd
import pytest

from absq_core.readers.dates import parse_dates


@pytest.mark.parametrize(
    "written",
    [
        *("2018-07-31", "2018/7/31", "20180731", "2018年7月31日", "43312", "1532995200"),
        *("31/07/2018", "7/31/18", "31.07.2018", "31. 7. 2018", "07 31, 2018", "1532995200000"),
        *("31-Jul-18", "July 31st, 2018", "Tuesday, 31 July 2018", "2018-Jul-31", "31JUL2018"),
        "Reviewed in the United States on July 31, 2018",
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
        ("2018-Jul-03", "2018-07-03"),
        ("03-Jul-18", "2018-07-03"),
        ("Jul 3, 18", "2018-07-03"),
        *((month, "2022-08-01") for month in ("August 2022", "Aug-22", "08/2022", "2022-08")),
    ],
)
def test_times_stay_on_the_writers_clock_and_months_start_on_the_first(written, expected):
    assert parse_dates([written]).values[0] == pd.Timestamp(expected)


@pytest.mark.parametrize("written", ["", "4.5", "4/5", "2019", "May", "31/02/2020", "2 days ago"])
def test_other_text_is_no_date(written):
    assert parse_dates([written]).values.isna().all()


def test_one_date_settles_the_order_for_the_column():
    dates = parse_dates(["01/02/2026", "13/02/2026"], day_first=False)
    assert (dates.values.dt.month.tolist(), dates.day_first) == ([2, 2], None)


def test_dots_are_read_day_first_and_slashes_month_first():
    assert parse_dates(["01.02.2026"]).day_first is True
    assert parse_dates(["01/02/2026"]).day_first is False
    assert parse_dates(["02/02/2026", "2026-01-02"]).day_first is None
