from datetime import date
from typing import get_args

import pytest
from dashboard_user import User

from absq_core.analysis import saved
from absq_core.inference.model import Model
from absq_core.insights.conclusions.finding import Kind
from absq_core.models import extractors
from widgets import model_picker
from widgets.finding_card import KICKERS


def test_filters_hold_on_every_page(analyst):
    analyst.set("branch", ["South"]).set("From", date(2024, 1, 31))
    pages = ("evidence", "compare", "trend", "categories", "check", "quantifiers", "export")
    for page in (*pages, "overview"):
        assert "90 of 300 reviews" in analyst.visit(page).text
    assert "</b> · 300 reviews" in analyst.click("Clear all").text


def test_filters_that_leave_nothing_say_so(analyst):
    analyst.set("From", date(2024, 6, 1)).set("Until", date(2024, 2, 1))
    assert "No review passes these filters" in analyst.text
    assert analyst.click("from 1 Jun 2024 until 1 Feb 2024").charts


def test_a_finding_leads_to_the_sentences_of_its_group(analyst):
    assert "Look at: South" in analyst.text
    analyst.app.button(key="read-1").click()
    analyst.run()
    assert analyst.widget("Category").value == "SERVICE#GENERAL"
    assert analyst.widget("Sentiment").value == "negative"
    assert "South · " in analyst.text
    assert "North · " not in analyst.text
    analyst.click("branch: South").set("Sentiment", "positive")
    assert "North · " in analyst.text


def test_every_kind_of_finding_has_a_kicker():
    assert set(KICKERS) == set(get_args(Kind))


def test_a_change_leads_to_the_sentences_since_it_began(user, simulated):
    dates = ["2024-01-10"] * 60 + ["2024-07-10"] * 60
    analysis = simulated(["positive"] * 60 + ["negative"] * 60, dates=dates)
    user.upload("slide.absq", saved.to_bytes(analysis)).app.button(key="read-1").click()
    user.run().set("Sentiment", "all")
    assert "10 Jul 2024 · " in user.text
    assert "10 Jan 2024 · " not in user.text


def test_searching_narrows_the_sentences(analyst):
    analyst.visit("evidence").set("Sentiment", "all").set("Search the sentences", "AWFUL")
    assert '<mark class="quote">The soup was awful' in analyst.text
    assert "great" not in analyst.text


def test_the_worse_group_is_called_worse(analyst):
    table = analyst.visit("compare").set("Category", "SERVICE#GENERAL").app.dataframe[0].value
    assert table.iloc[0][["group", "verdict"]].tolist() == ["South", "▼ worse"]


def test_two_extractors_read_the_same_reviews_after_a_warning(user, network, monkeypatch):
    monkeypatch.setattr(Model, "extractors", ["default", "jet", "tas-bert"])
    user.visit("quantifiers").open_tab("Two extractors")
    assert not user.app.warning
    assert "TAS-BERT is slow" in user.set("Second", "tas-bert").app.warning[0].value
    user.set("Reviews", 30).click("Run both").wait_for("the same 30 reviews")
    first, second = network.calls
    assert (first.extractor, second.extractor) == ("default", "tas-bert")
    assert first.corpus.reviews == second.corpus.reviews
    assert len(first.corpus.reviews) == 30
    assert set(user.app.dataframe[0].value["group"]) == {"Default", "TAS-BERT"}
    assert "verdict" not in user.app.dataframe[0].value
    assert "chance" not in " ".join(caption.value for caption in user.app.caption)
    assert "The truth" not in user.text
    evidence = User(user.token, user.browser, show='{"file": "tas-bert"}').visit("evidence")
    assert "30 reviews · 30 opinions" in evidence.text


def test_two_extractors_are_a_pair_that_runs_and_meet_the_truth(user, simulated, monkeypatch):
    monkeypatch.setattr(Model, "extractors", ["default", "double-propagation", "jet"])
    monkeypatch.setattr(extractors, "find_spec", lambda name: None)
    monkeypatch.setattr(model_picker, "installed_as", lambda profile: "restaurants")
    user.upload("labelled.absq", saved.to_bytes(simulated(["positive"] * 20)))
    user.visit("quantifiers").open_tab("Two extractors")
    assert user.widget("Second").options == ["JET", "Double-Propagation (needs spaCy)"]
    user.click("Run both").wait_for("labels for these reviews: 100% positive")
    assert user.set("Second", "double-propagation").widget("Run both").disabled


def test_errors_name_the_categories_with_too_few_labels(user, simulated):
    analysis = simulated(["positive", "negative"] * 8, ["FOOD#QUALITY"] * 12 + ["Parking"] * 4)
    user.upload("few.absq", saved.to_bytes(analysis)).visit("quantifiers").open_tab("Errors")
    assert "Too few labels to draw samples from, in these reviews: Parking" in user.text


def test_categories_that_the_model_was_not_tested_on_still_get_its_results(user, simulated):
    analysis = simulated(["positive", "negative"] * 8, "Parking", labelled=False)
    user.upload("own.absq", saved.to_bytes(analysis)).visit("quantifiers").open_tab("Errors")
    assert "none of the chosen categories" in user.text
    assert "Stored test results" in user.charts[0]
    assert not user.app.warning


def test_a_tried_review_is_not_shown_under_another_model(user):
    assert "1 opinion" in user.visit("try_review").click("Find the opinions").text
    assert "1 opinion" not in user.set("Model", "laptops").text


def test_a_paste_that_is_too_long_is_said_to_be(user):
    user.visit("try_review").set("Type or paste a review", "Good soup. " * 500)
    assert "too long: it has 5,500 characters" in user.text


@pytest.mark.parametrize("tab", ["Predicted against true", "Errors", "Shift and classifier"])
def test_the_sample_never_shows_accuracy_of_its_own(user, tab):
    user.visit("quantifiers")
    assert '"Truth"' not in user.charts[0]
    assert "stored test results" in user.open_tab(tab).text
    assert all("Stored test results" in chart for chart in user.charts)


def test_a_labelled_file_shows_its_own_truth_and_where_a_net_stands_in(user, simulated):
    analysis = simulated(["positive", "negative"] * 8, "FOOD#PRICES")
    user.upload("labelled.absq", saved.to_bytes(analysis)).visit("quantifiers")
    assert '"Truth"' in user.charts[0]
    assert "EntQuaNet stands in for AspEntQuaNet" in user.text
    user.set("Quantifiers", ["CC"]).open_tab("Errors")
    assert "stored test results" not in user.text
    assert "Training shares" in user.charts[0]
    assert "PACC" not in user.charts[0]
