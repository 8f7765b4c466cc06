from dataclasses import replace

import pytest
from browsing import analyse, chart, upload, visit
from playwright.sync_api import expect
from simulated_growth import simulate_growth

import absq_core as absq
from absq_core.analysis import growth, saved
from absq_core.corpus import Columns

DISHES = ("soup", "lamb", "pizza", "curry", "salad", "steak", "pasta", "fish", "cake", "rice")


def export(numbers, service):
    rows = (
        f"r{number},The {DISHES[number % 10]} was delicious. {service if number >= 20 else ''}"
        for number in numbers
    )
    return "\n".join(["id,review", *rows]).encode()


def offer(user, name, content):
    user.visit("upload").app.file_uploader[1].upload(name, content)
    return user.run()


def test_what_changed_leads_the_overview_and_opens_the_sentences(user):
    grown = simulate_growth((400, 200), negative={"SERVICE#GENERAL": 0.8})
    text = user.upload("year.absq", saved.to_bytes(grown)).text
    assert "Added 200 reviews from 1.csv" in text
    cards = [one.value for one in user.app.get("html") if 'class="finding' in one.value]
    assert "Service: more complaints" in cards[0]
    user.click("Read the sentences")
    assert user.app.session_state["selection"].category == "SERVICE#GENERAL"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("next.csv", export(range(3), ""), '"simulated", which is not on this machine'),
        ("next.csv", b"comment\nThe soup was very good indeed.", 'has no column "review"'),
        ("next.absq", b"", "Only a file of reviews can be added"),
    ],
)
def test_a_file_that_cannot_be_added_gets_one_message(analyst, network, name, content, message):
    assert offer(analyst, name, content).text.replace("\\", "").count(message) == 1
    assert not network.calls
    assert len(analyst.analysis.reviews) == 300


def test_a_replaced_review_is_named_and_comes_back_in_a_reopened_analysis(user, simulated):
    first = simulated(["positive"] * 2, fields={"id": ["r0", "r1"]}, labelled=False)
    first = replace(first, source=replace(first.source, columns=Columns(("review",), "id")))
    edited = absq.read(b"id,review\nr0,We left.\nr1,The soup was great.", name="b.csv")
    grown = growth._joined(first, growth.intake(first, edited), None)
    text = user.upload("year.absq", saved.to_bytes(grown)).text
    assert 'checks of it: "r0"' in text.replace("\\", "")
    user.visit("upload").click("Take it back")
    assert user.analysis.reviews["text"].equals(first.reviews["text"])


def test_adding_an_overlapping_export_in_the_browser(page):
    analyse(page, "january.csv", export(range(20), ""))
    visit(page, "New file")
    box = page.locator(".st-key-panel-add")
    upload(box, "february.csv", export(range(15, 40), "Our waiter was very rude."))
    expect(page.get_by_text("20 new · 5 already there")).to_be_visible()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".finding").first).to_contain_text("Service")
    expect(page.locator(".byline")).to_contain_text("40 reviews")
    page.reload()
    expect(page.get_by_role("heading", name="What changed")).to_be_visible()
    chart(page, "overview")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".byline")).to_contain_text("20 reviews")
