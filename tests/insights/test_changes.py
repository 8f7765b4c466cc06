from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from simulated_growth import simulate_growth as grown

from absq_core import export, insights
from absq_core.analysis.adding.addition import Addition
from absq_core.inference.records import POSTERIORS

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


def news(analysis):
    return [
        (one.category, one.theme, one.direction) for one in insights.what_changed(analysis).found
    ]


def test_nothing_is_said_until_something_is_added(simulated):
    assert insights.what_changed(simulated(["positive"] * 30)) is None


@pytest.mark.parametrize("sizes", [(600, 150), (1000, 30), (40, 400)])
def test_more_of_the_same_is_no_news(sizes):
    assert news(grown(sizes)) == []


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
    assert first.after == pytest.approx(added.complaints(None, [SERVICE])["estimate"].item())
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
    assert ("DRINKS#PRICES", None, "new") in news(
        planted(analysis, 12, model_category="DRINKS#PRICES")
    )


def test_an_old_change_is_not_reported_for_ever():
    analysis = grown((600, 200, 200, 200, 200), negative={SERVICE: 0.7})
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


def test_a_checked_month_does_not_differ_from_its_unchecked_copy(simulated):
    january = simulated(["negative", "positive", "positive"] * 100, labelled=False)
    both = simulated(["negative", "positive", "positive"] * 200, labelled=False)
    records = both.records.copy()
    records[POSTERIORS] = np.tile(january.records[POSTERIORS], (2, 1))
    both = replace(
        both,
        records=records,
        reviews=both.reviews.assign(batch=np.repeat([0, 1], 300)),
        source=replace(both.source, additions=(Addition("february.csv", 300, 0, 0),)),
    )
    # A user who finds twice the complaints that the model did, and corrects every opinion too.
    answers = np.tile(["negative", "negative", "positive"], 100)
    ids = both.opinions["opinion_id"][:300]
    both = both.with_checks(pd.DataFrame({"opinion_id": ids, "checked_sentiment": answers}))
    sheet = both.check_sheet(600, unit="review")
    sheet = sheet[sheet["review_id"].astype(int) <= 300]
    marks = np.where(sheet["review_id"].astype(int) % 3, FOOD, "none")
    both = both.with_checks(sheet.assign(checked_complaints=marks))
    assert both.complaint_table.checked(FOOD).tolist() == [True] * 300 + [False] * 300
    assert news(both) == []


def test_a_change_in_the_added_reviews_is_never_denied_by_the_trend():
    for seed in range(3):
        analysis = grown((300, 100), negative={SERVICE: 0.58}, seed=seed)
        days = pd.date_range("2025-01-01", periods=400)
        analysis = replace(analysis, reviews=analysis.reviews.assign(date=days))
        for category, *_ in news(analysis):
            assert insights.change(analysis, category).tone != "neutral"
    undated = grown((600, 300), negative={SERVICE: 0})
    assert insights.change(undated, SERVICE).title == "Service: fewer complaints"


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
