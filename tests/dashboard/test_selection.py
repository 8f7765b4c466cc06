"""One selection, in the address, which every page obeys."""

from dataclasses import replace
from datetime import date

import pytest
from dashboard_user import User

from absq_core.analysis import saved


@pytest.fixture
def rival(simulated):
    other = simulated(["negative"] * 60, "SERVICE#GENERAL")
    return replace(other, source=replace(other.source, name="rival.csv"))


def test_a_drill_down_is_a_filter_that_the_next_one_replaces(analyst):
    analyst.app.button(key="read-1").click()
    assert analyst.run().chips == ["branch: South"]
    assert "100 of 300 reviews" in analyst.text
    analyst.visit("overview").set("branch", ["North"]).visit("evidence").set("Sentiment", "all")
    assert "North · " in analyst.text
    assert "South · " not in analyst.text
    analyst.click("branch: North")
    assert "</b> · 300 reviews" in analyst.text
    assert not analyst.chips


def test_a_reload_keeps_the_selection_even_of_the_sample(user):
    user.visit("trend").set("branch", ["Harbour"]).set("Category", "FOOD#PRICES")
    again = user.reload().visit("evidence")
    assert again.chips == ["branch: Harbour"]
    assert again.widget("Category").value == "FOOD#PRICES"


@pytest.mark.parametrize(
    "show",
    [
        '{"category": "FO',
        '{"filters": {"start": "soon"}}',
        '{"file": "x", "category": "x", "by": "x", "period": "x", '
        '"filters": {"groups": [["x", ["y"]]]}}',
    ],
)
def test_an_address_that_does_not_fit_selects_everything(show):
    user = User(show=show).visit("trend")
    assert "</b> · 200 reviews" in user.text
    assert not user.app.error


def test_an_until_date_after_the_last_review_is_accepted(analyst):
    assert "300 of 300 reviews" in analyst.set("Until", date(2030, 1, 1)).text


def test_the_header_names_the_second_file_until_that_is_replaced(analyst, rival):
    analyst.visit("compare").set("Compare", True).upload("b.absq", saved.to_bytes(rival))
    there = User(analyst.token, analyst.browser, show='{"file": "second"}').visit("evidence")
    assert "<b>rival.csv</b> · 60 reviews · 60 opinions" in there.text
    third = replace(rival, source=replace(rival.source, name="third.csv"))
    there.visit("compare").upload("c.absq", saved.to_bytes(third))
    assert "rival.csv" not in there.visit("evidence").text


def test_a_lost_analysis_is_mentioned_only_until_it_is_reopened(chain):
    user = User("expired")
    assert "That analysis is gone" in user.visit("evidence").text
    assert "That analysis is gone" not in user.upload("a.absq", saved.to_bytes(chain)).text
