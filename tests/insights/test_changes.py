from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from simulated_growth import simulate_growth as grown

from absq_core import export, insights
from absq_core.insights.tables.significance import rate_changes

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


def news(analysis):
    return [
        (one.category, one.theme, one.direction) for one in insights.what_changed(analysis).found
    ]


def test_nothing_is_said_until_something_is_added(simulated):
    assert insights.what_changed(simulated(["positive"] * 30)) is None


def test_false_alarms_come_in_at_most_one_addition_in_twenty():
    sizes = [(600, 150), (200, 200), (1000, 30), (40, 400)]
    alarms = [bool(news(grown(sizes[seed % 4], seed=seed))) for seed in range(40)]
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize(
    ("share", "direction", "tone"), [(0.7, "rose", "bad"), (0, "fell", "good")]
)
def test_a_category_whose_complaints_moved_comes_first(share, direction, tone):
    analysis = grown((600, 300), negative={SERVICE: share})
    first = insights.what_changed(analysis).found[0]
    assert (first.category, first.theme, first.direction, first.tone) == (
        *(SERVICE, None, direction, tone),
    )
    added = analysis.subset((analysis.batches == 1).to_numpy())
    assert first.after == added.complaints(None, [SERVICE])["estimate"].item()
    assert f"{direction} from {first.before:.0%} of reviews to" in first.text
    assert {category for category, *_ in news(analysis)} == {SERVICE}


def planted(analysis, count, **columns):
    """With that many of the last file's plain complaints about food changed."""
    records = analysis.records.copy()
    is_added = records["review"].map(analysis.batches) == analysis.batches.max()
    rows = records.index[
        is_added & (records["model_category"] == FOOD) & (records["p_negative"] > 0.5)
    ]
    records.loc[rows[:count], list(columns)] = list(columns.values())
    return replace(analysis, records=records)


def test_a_new_theme_or_category_is_news_only_beyond_chance():
    analysis = grown((600, 200))
    assert news(planted(analysis, 2, theme="cold fries")) == []
    assert news(planted(analysis, 12, theme="cold fries")) == [(FOOD, "cold fries", "new")]
    assert ("DRINKS#PRICES", None, "new") in news(planted(analysis, 12, category="DRINKS#PRICES"))


def test_an_old_change_is_not_reported_for_ever():
    analysis = grown((3000, 200, 200, 200, 200), negative={SERVICE: 0.7})
    changes = insights.what_changed(analysis)
    assert not changes.found
    assert "set against the 600 reviews before, and no difference" in changes.summary


def test_too_few_reviews_are_not_called_unchanged():
    assert "too few reviews" in insights.what_changed(grown((200, 4))).summary


def test_it_leads_the_report_as_plain_text():
    report = export.report(planted(grown((600, 200)), 12, theme="<b>cold</b> fries"))
    section = report[report.index("<section") :].partition("</section>")[0]
    assert "What changed" in section
    assert "New: “&lt;b&gt;cold&lt;/b&gt; fries”" in section


def test_rates_are_tested_as_fisher_would_and_rare_things_cost_nothing():
    one_sided = fisher_exact([[5, 395], [8, 92]], alternative="less").pvalue
    counts = np.array([[1, 0]] * 1000 + [[5, 8]])
    assert rate_changes(counts, (400, 100), 2.001 * one_sided).tolist() == [1000]
    assert rate_changes(counts, (400, 100), 1.999 * one_sided).tolist() == []


@pytest.fixture(scope="module")
def year(simulated):
    """Fine for 100 reviews, mixed for 100, then poor for 100."""
    sentiments = ["positive"] * 100 + ["positive", "negative"] * 50 + ["negative"] * 100
    ids = {"id": [f"r{number}" for number in range(300)]}
    analysis = simulated(sentiments, fields=ids, dates=pd.date_range("2025-01-01", periods=300))
    columns = replace(analysis.source.columns, id="id", groups=())
    analysis = replace(analysis, source=replace(analysis.source, columns=columns))
    return lambda start, end: analysis.subset(np.isin(np.arange(300), range(start, end)))


@pytest.mark.parametrize(
    ("spans", "sizes", "note"),
    [
        ([(0, 200), (100, 300)], [100, 100], "share 100 reviews, so this sets the 100 that only a"),
        ([(0, 120), (0, 300)], [120, 180], "sets all of a against the 180 that only b has."),
        ([(0, 150), (150, 300)], [150, 150], ""),
        ([(0, 300), (0, 300)], [300, 300], "hold the same reviews"),
    ],
)
def test_two_files_are_compared_on_the_parts_that_differ(year, spans, sizes, note):
    files = {name: year(*span) for name, span in zip("ab", spans, strict=True)}
    said = insights.apart(files).note
    assert note in said
    assert bool(said) == bool(note)
    for table in (insights.compare_analyses(files), insights.compare_complaints(files)):
        assert table.groupby("group")["reviews"].first().tolist() == sizes


def test_short_texts_that_two_files_have_by_chance_are_not_shared_reviews(simulated):
    files = {"a": simulated(["positive"] * 20), "b": simulated(["positive", "negative"] * 20)}
    assert insights.apart(files) == (files, "")
