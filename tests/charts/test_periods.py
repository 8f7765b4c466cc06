import numpy as np
import pandas as pd
import pytest

from absq_core import charts, insights


def test_a_month_without_opinions_is_a_gap_in_line_and_band(analysis):
    chart = charts.trend(insights.trend(analysis, "month"))
    line = next(chart.select_traces({"name": "Positive"}))
    assert np.isnan(line.y).tolist() == [False, False, False, True, False]
    assert not any(x and x.startswith("2024-04") for x in chart.data[0].x)
    # May stands alone, where a band would have no width.
    assert np.isfinite(line.error_y.array).tolist() == [False, False, False, False, True]


def test_a_month_with_few_opinions_is_hollow(simulated):
    dates = np.repeat(["2024-01-10", "2024-02-10", "2024-03-10"], [30, 30, 3])
    chart = charts.trend(insights.trend(simulated(["positive"] * 63, dates=dates), "month"))
    marks = next(chart.select_traces({"name": "Negative"}))
    assert [symbol.endswith("open") for symbol in marks.marker.symbol] == [False, False, True]


def test_the_date_of_a_change_is_marked(simulated):
    dates = np.repeat(["2024-01-10", "2024-02-10", "2024-03-10"], 80)
    analysis = simulated(["positive"] * 160 + ["negative"] * 80, dates=dates)
    table = insights.trend(analysis, "month")
    chart = charts.trend(table, change=insights.change(analysis, "FOOD#QUALITY"))
    (stretch,) = chart.select_shapes({"type": "rect"})
    assert stretch.x0 == "2024-03-10"
    assert "worse since about 10 March 2024" in stretch.label.text


def test_only_a_real_change_is_flagged(simulated):
    sentiments = ["positive"] * 160 + ["negative"] * 80
    dates = np.repeat(["2024-01-10", "2024-02-10", "2024-03-10"], 80)
    chart = charts.trend(insights.trend(simulated(sentiments, dates=dates), "month"))
    [flag] = chart.layout.annotations
    assert "▼ worse" in flag.text
    assert flag.x.startswith("2024-03")


@pytest.mark.parametrize(("months", "text"), [((10, 11), "▼"), ((10, 15), "▼ worse")])
def test_flags_keep_their_words_only_where_there_is_room(simulated, months, text):
    dates = pd.date_range("2022-01-01", periods=23, freq="MS")
    table = insights.trend(simulated(["positive"] * 23, dates=dates), "month")
    table.loc[table["start"].isin(dates[list(months)]), "verdict"] = "worse"
    assert [flag.text for flag in charts.trend(table).layout.annotations] == [f"<b>{text}</b>"] * 2
