import pandas as pd
import pytest

from absq_core import InputError
from absq_core.insights import complaint_trend, trend
from absq_core.insights.tables.periods import default_period, period_note, undated_reviews

FOOD = "FOOD#QUALITY"


def per_period(analysis, period=None):
    return trend(analysis, period).groupby("period", sort=False).first()


def test_a_step_is_flagged_and_a_gap_stays_empty(blocks):
    steady = [(FOOD, None, f"2024-{month:02}-15", 80, 20) for month in (1, 2, 3, 5)]
    table = per_period(blocks(*steady, (FOOD, None, "2024-06-30", 40, 60)), "month")
    assert table.index.tolist() == [f"2024-{month:02}" for month in range(1, 7)]
    assert table["n"].tolist() == [100, 100, 100, 0, 100, 100]
    expected = ["too few", "unclear", "unclear", "too few", "unclear", "worse"]
    assert table["verdict"].tolist() == expected
    assert table.loc["2024-04", ["estimate", "low", "high", "true", "net"]].isna().all()
    assert table["true"].dropna().tolist() == [0.8, 0.8, 0.8, 0.8, 0.4]


def test_complaints_that_grow_commoner_are_flagged_by_period(blocks):
    months = {"2024-01-15": 10, "2024-02-15": 10, "2024-04-15": 60, None: 5}
    wrong = [("Wrong order", None, day, 0, count) for day, count in months.items()]
    food = [(FOOD, None, day, 100 - count, 0) for day, count in months.items()]
    table = complaint_trend(blocks(*wrong, *food), "month", ["Wrong order"])
    assert table["reviews"].tolist() == [100, 100, 0, 100]
    assert table["estimate"].dropna().tolist() == pytest.approx([0.1, 0.1, 0.6], abs=0.05)
    assert table["verdict"].tolist() == ["too few", "unclear", "too few", "worse"]


def test_an_old_change_is_not_flagged_for_ever(blocks):
    months = [(FOOD, None, f"2024-{month:02}-15", 40, 60) for month in range(2, 7)]
    table = per_period(blocks((FOOD, None, "2024-01-15", 900, 100), *months), "month")
    assert table["verdict"].tolist()[-2:] == ["unclear", "unclear"]


@pytest.mark.parametrize(
    ("period", "label", "start", "end"),
    [
        ("week", "2024-12-30", "2024-12-30", "2025-01-05"),
        ("month", "2025-01", "2025-01-01", "2025-01-31"),
        ("quarter", "2025-Q1", "2025-01-01", "2025-03-31"),
    ],
)
def test_periods_are_named_and_bounded(simulated, period, label, start, end):
    row = trend(simulated(["positive"], dates=["2025-01-05 23:30"]), period).iloc[0]
    assert (row["period"], row["start"], row["end"]) == (label, *pd.to_datetime([start, end]))


def test_stray_and_missing_dates_are_left_out_and_counted(simulated):
    dates = ["1900-01-01", None, "2204-03-01", *["2024-03-04", "2024-03-12"] * 10]
    analysis = simulated(["positive"] * 23, dates=dates)
    assert per_period(analysis)["n"].to_dict() == {"2024-03-04": 10, "2024-03-11": 10}
    assert undated_reviews(analysis) == 3


def test_a_long_gap_between_many_reviews_is_one_row(simulated):
    analysis = simulated(["positive"] * 20, dates=["1900-01-01", "2024-03-04"] * 10)
    assert per_period(analysis, "week")["n"].tolist() == [10, 0, 10]


@pytest.mark.parametrize(
    ("reviews", "days", "expected"),
    [(3, 20, "week"), (900, 200, "week"), (900, 365, "month"), (90, 700, "quarter")],
)
def test_the_default_period_suits_the_span_and_the_volume(simulated, reviews, days, expected):
    dates = pd.date_range(
        pd.Timestamp("2022-01-03") - pd.Timedelta(days, "D"), "2022-01-03", reviews
    )
    assert default_period(simulated(["positive"] * reviews, dates=dates)) == expected


def test_dates_without_a_day_are_not_dealt_into_weeks_unawares(simulated):
    by_month = simulated(["positive"] * 400, dates=["2024-01-01", "2024-02-01"] * 200)
    assert default_period(by_month) == "month"
    assert "only the month" in period_note(by_month, "week")
    assert not period_note(by_month, "month")
    by_day = simulated(["positive"] * 400, dates=["2024-01-01", "2024-02-02"] * 200)
    assert default_period(by_day) == "week"
    assert not period_note(by_day, "week")


def test_what_cannot_have_a_trend(simulated):
    dated = simulated(["positive"], dates=["2024-01-01"])
    assert trend(dated.filter(end="2020-01-01")).empty
    assert trend(simulated(["positive"], dates=[None])).empty
    with pytest.raises(InputError, match="week, month, quarter"):
        trend(dated, "year")
    with pytest.raises(InputError, match="no date column"):
        trend(simulated(["positive"]))
