import numpy as np
import pytest

from absq_core import charts, insights


def bars(chart, name):
    return next(chart.select_traces({"name": name}))


def test_a_difference_stands_beside_the_share_of_the_rest(simulated):
    sentiments = ["negative"] * 100 + ["positive", "positive", "positive", "negative"] * 50
    analysis = simulated(sentiments, fields={"branch": np.repeat(list("ABC"), 100)})
    table = insights.complaints(analysis, "branch")
    texts = [one.text for one in charts.differences(insights.differences(table)).layout.annotations]
    rest = table.loc[table["group"] != "A", "estimate"].mean()
    assert texts[texts.index("The rest") + 1] == f"{rest:.0%}"


def test_the_overview_draws_the_tables_shares_and_intervals(analysis):
    table, chart = insights.overview(analysis), charts.overview(analysis)
    assert chart.layout.yaxis.ticktext == ("Service", "Food quality", "Food prices")
    positive, negative = bars(chart, "Positive"), bars(chart, "Negative")
    assert positive.x == pytest.approx(table["positive"])
    assert np.add(positive.x, positive.error_x.array) == pytest.approx(table["positive_high"])
    assert np.negative(negative.x) == pytest.approx(table["negative"])
    assert np.subtract(negative.error_x.arrayminus, negative.x) == pytest.approx(
        table["negative_high"]
    )


def test_categories_that_nobody_complains_of_are_not_drawn(simulated):
    analysis = simulated(["negative"] * 30 + ["positive"], ["FOOD#QUALITY"] * 30 + ["FOOD#PRICES"])
    chart = charts.complaints(analysis)
    assert chart.layout.yaxis.ticktext == ("Food quality",)
    assert "no complaint was found in 1 of the categories" in chart.layout.meta["note"]


def test_few_opinions_are_hatched(analysis):
    assert bars(charts.overview(analysis), "Negative").marker.pattern.shape == ("", "", "/")


def test_a_bar_says_what_a_click_on_it_means(analysis):
    assert list(bars(charts.overview(analysis), "Negative").customdata[0]) == [
        "SERVICE#GENERAL",
        "negative",
    ]


def test_many_groups_are_cut_to_both_ends_and_the_worst_is_marked_in_words(simulated):
    sentiments = ["negative"] * 40 + ["positive"] * 3960
    analysis = simulated(sentiments, fields={"shop": [f"{n // 40:03}" for n in range(4000)]})
    chart = charts.groups(insights.compare(analysis, "shop"), by="shop")
    labels = chart.layout.yaxis.ticktext
    assert len(labels) == 24
    assert labels[0].startswith("000")
    assert "▼ worse" in labels[0]
    assert "of 100" in chart.layout.title.subtitle.text
