import numpy as np

from absq_core import charts, insights


def test_a_month_without_opinions_is_a_gap_in_line_and_band(analysis):
    chart = charts.trend(insights.trend(analysis, "month"))
    line = next(chart.select_traces({"name": "Positive"}))
    assert np.isnan(line.y).tolist() == [False, False, False, True, False]
    assert not any(x and x.startswith("2024-04") for x in chart.data[0].x)
    # May stands alone, where a band would have no width.
    assert np.isfinite(line.error_y.array).tolist() == [False, False, False, False, True]


def test_a_month_with_few_opinions_is_hollow_and_off_the_solid_line(simulated):
    dates = np.repeat(["2024-01-10", "2024-02-10", "2024-03-10"], [30, 30, 3])
    chart = charts.trend(insights.trend(simulated(["positive"] * 63, dates=dates), "month"))
    marks, line = (next(chart.select_traces({"mode": mode})) for mode in ("lines+markers", "lines"))
    assert [symbol.endswith("open") for symbol in marks.marker.symbol] == [False, False, True]
    assert np.isnan(line.y).tolist() == [False, False, True]


def test_only_a_real_change_is_flagged(simulated):
    sentiments = ["positive"] * 160 + ["negative"] * 80
    dates = np.repeat(["2024-01-10", "2024-02-10", "2024-03-10"], 80)
    chart = charts.trend(insights.trend(simulated(sentiments, dates=dates), "month"))
    [flag] = chart.layout.annotations
    assert "▼ worse" in flag.text
    assert flag.x.startswith("2024-03")
