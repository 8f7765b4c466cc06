import pytest

from absq_core import charts


def test_the_truth_and_then_recommended_lead(analysis):
    names = ["CC", "Recommended"]
    chart = charts.side_by_side(analysis, categories=["SERVICE#GENERAL"], quantifiers=names)
    table = analysis.estimate(names, ["SERVICE#GENERAL"]).query("sentiment == 'positive'")
    counted, recommended = table["estimate"]
    true = table["true"].iloc[0]
    assert chart.data[0].hovertext == ("Truth", "Recommended", "CC")
    assert chart.data[0].x == pytest.approx([true, recommended, counted], abs=1e-4)
    assert chart.layout.shapes[0].x0 == pytest.approx(true)


def test_no_truth_is_invented_and_weak_estimates_are_marked(simulated):
    analysis = simulated(["positive"] * 5, "PARKING#GENERAL", labelled=False)
    chart = charts.side_by_side(analysis, quantifiers=["CC"])
    assert chart.data[0].hovertext == ("CC",)
    assert not chart.layout.shapes
    assert "too few, unknown to the model" in chart.layout.annotations[0].text
