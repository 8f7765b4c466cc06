"""The pages give the same figure for the same thing, and lead from it to the sentences."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from absq_core.analysis import saved

SERVICE = "SERVICE#GENERAL"


@pytest.fixture
def decline(user, simulated):
    """Service fails from August, well after the middle of the year, and at both branches."""
    dates = pd.date_range("2025-01-01", "2025-10-31", periods=400).normalize()
    poor = (dates >= "2025-08-01") | (np.arange(400) % 7 == 0)
    analysis = simulated(
        np.where(poor, "negative", "positive"),
        SERVICE,
        dates=dates,
        fields={"branch": ["North", "South"] * 200},
        labelled=False,
    )
    return user.upload("decline.absq", saved.to_bytes(analysis))


def since_when(user):
    [card] = [html.value for html in user.app.get("html") if "Since when</small>" in html.value]
    return card


def test_trend_opens_with_the_overviews_verdict(decline):
    verdict = since_when(decline)
    assert "Since August 2025" in verdict
    assert since_when(decline.click("Trend")) == verdict


def test_a_filter_to_one_group_keeps_since_when(decline):
    assert "Getting worse" in since_when(decline.set("branch", ["South"]))


@pytest.mark.parametrize("measure", ["reviews", "opinions"])
def test_a_group_has_the_same_interval_on_compare_and_on_evidence(analyst, measure):
    analyst.visit("compare").set("Category", SERVICE).set("On", measure)
    hovers = json.loads(analyst.charts[0])["data"][-1]["hovertext"]
    [hover] = [text for text in hovers if "South" in text]
    share, interval = re.findall(r"(\d+%)[a-z ]*, (between \S+ and \d+%)", hover)[-1]
    analyst.visit("evidence").set("branch", ["South"])
    assert f"{share}</b><small>{interval}" in analyst.text


def test_check_shows_the_interval_that_evidence_does(analyst):
    analyst.set("branch", ["South"]).visit("check").confirm()
    [(share, interval)] = re.findall(r"(\d+%) <small>([^<]*)</small></span>Service", analyst.text)
    analyst.visit("evidence").set("Category", SERVICE)
    assert f"Reviews that complain</small><b>{share}</b><small>{interval}" in analyst.text


def test_compare_marks_as_many_groups_as_the_overview_counts(user, simulated):
    branches = np.repeat([f"Branch {number}" for number in range(10)], 60)
    poor = (np.arange(600) < 180) | (np.arange(600) % 9 == 0)
    sentiments = np.where(poor, "negative", "positive")
    analysis = simulated(sentiments, SERVICE, fields={"branch": branches}, labelled=False)
    overview = user.upload("ten.absq", saved.to_bytes(analysis)).text
    verdicts = user.click("Compare").app.dataframe[0].value["verdict"]
    assert (verdicts == "▼ worse").sum() == 3
    assert "one of 3 that are behind" in overview


def test_two_files_show_all_categories_with_the_real_difference_first(analyst, simulated):
    other = simulated(
        ["negative"] * 133 + ["positive"] * 67, np.repeat(["FOOD#QUALITY", SERVICE], 100)
    )
    other = replace(other, source=replace(other.source, name="rival.csv"))
    analyst.visit("compare").set("Compare", True).upload("b.absq", saved.to_bytes(other))
    bars = json.loads(analyst.charts[0])["data"][-1]["customdata"]
    assert [category for category, *_ in bars] == ["FOOD#QUALITY"] * 2 + [SERVICE] * 2
    assert {file for *_, file in bars} == {"rival.csv", "simulated.csv"}


def test_a_filter_that_empties_the_second_file_compares_nothing(analyst, simulated):
    other = simulated(["negative"] * 30, fields={"branch": ["East"] * 30})
    analyst.visit("compare").set("Compare", True).upload("b.absq", saved.to_bytes(other))
    assert "nothing was compared" in analyst.set("branch", ["South"]).text
    assert not analyst.charts


def test_a_search_covers_all_categories_and_either_apostrophe(user, simulated):
    analysis = simulated(["positive"] * 2, ["FOOD#QUALITY", SERVICE], labelled=False)
    sentences = ["The soup was great. Don’t go.", "The soup was great. Don't stay."]
    analysis = replace(analysis, records=analysis.records.assign(sentence=sentences))
    user.upload("two.absq", saved.to_bytes(analysis)).visit("evidence").set("Category", SERVICE)
    assert "2 opinions, the surest" in user.set("Search the sentences", "don't").text


def test_a_findings_theme_leads_to_its_sentences_and_where_they_are_said(analyst):
    analyst.app.button(key="theme-1-0").click()
    chip, group = analyst.run().chips
    assert (chip[:9], group) == ("problem: ", "branch: South")
    assert '<mark class="opinion">great</mark>' not in analyst.text
    assert re.search(r"<b>South</b>.*of its 100", analyst.text)
    assert analyst.set("Category", "FOOD#QUALITY").chips == [group]


def test_compare_offers_the_groups_that_a_drill_down_left_out(analyst):
    analyst.set("branch", ["South"]).visit("compare").set("Category", SERVICE)
    assert "nothing to compare" in analyst.text
    analyst.app.button(key="widen").click()
    assert len(analyst.run().app.dataframe[0].value) == 3


def test_an_analyst_meets_no_other_quantifier_and_no_flag(analyst):
    for page in ("overview", "evidence", "compare", "trend", "check", "export", "upload"):
        analyst.visit(page)
        labels = [*analyst.app.button, *analyst.app.get("download_button")]
        options = [name for group in analyst.app.get("button_group") for name in group.options]
        words = " ".join(
            [re.sub("<[^>]*>", "", analyst.text), *(b.label for b in labels), *options]
        )
        assert not re.search(
            r"PACC|QuaNet|quantifiers?\b(?! are)|extractor|aspect|interval|--\w", words
        ), page
