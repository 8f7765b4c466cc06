"""The Check page."""

import io
import re
from dataclasses import replace

import pandas as pd
from browsing import PHONE, confirm, download, settle, upload, visit
from playwright.sync_api import expect

from absq_core.analysis import saved
from absq_core.categories.clauses import cut_into_clauses

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


def test_answers_are_drawn_checks_that_a_reload_keeps_and_undo_takes_back(analyst, chain):
    drawn = chain.check_sheet(3, unit="review")
    analyst.visit("check").confirm().confirm("Food quality", "Service").confirm()
    marks = analyst.analysis.marks
    assert (marks["review"].unique() + 1).tolist() == drawn["review_id"].astype(int).tolist()
    assert marks["chance"].notna().all()
    suggested = [name in cell for cell in drawn["suggested"] for name in ("Food", "Service")]
    assert (marks["complaint"] != suggested).tolist() == [False, False, True, True, False, False]

    again = analyst.reload().visit("check")
    assert "rest on 3 reviews" in again.text
    assert again.click("Undo").confirm().analysis.marks["review"].equals(marks["review"])


def switched_on(user):
    return {one["label"] for group in user.card["groups"] for one in group if one["on"]}


def test_undo_shows_the_answer_that_was_given_so_that_it_can_be_amended(analyst):
    first = switched_on(analyst.visit("check")) ^ {"Food quality", "Service"}
    second = switched_on(analyst.confirm("Food quality", "Service")) ^ {"Service"}
    given = analyst.confirm("Service").analysis.marks
    assert switched_on(analyst.click("Undo")) == second
    assert switched_on(analyst.click("Undo")) == first
    assert not analyst.analysis.check_count
    amended = analyst.confirm("Service").confirm().analysis.marks
    changed = amended[amended["complaint"] != given["complaint"]]
    assert changed[["review", "category"]].to_numpy().tolist() == [[given["review"][0], SERVICE]]

    suggested = switched_on(analyst.set("Check", "Single opinions"))
    analyst.confirm(*suggested, "Not an opinion", "Food prices")
    assert switched_on(analyst.click("Undo")) == {"Not an opinion", "Food prices"}
    assert (
        switched_on(analyst.confirm(*suggested, "Not an opinion", "Food prices").click("Undo"))
        == suggested
    )


def test_an_answer_that_comes_twice_leaves_the_next_review_alone(analyst):
    first = analyst.visit("check").card["item"]
    analyst.confirm().send("answer", {"item": first, "marks": {FOOD: True}})
    assert analyst.analysis.check_count == 1


def test_it_says_when_enough_has_been_checked(user, chain):
    sheet = chain.check_sheet(99, unit="review")
    checked = chain.with_checks(sheet.assign(checked_complaints=sheet["suggested"]))
    assert not user.upload("chain.absq", saved.to_bytes(checked)).visit("check").app.success
    assert "100 reviews checked.** That is enough" in user.confirm().app.success[0].value


def test_reviews_are_checked_at_the_level_that_is_shown(analyst):
    analyst.set("Show categories", "entity").visit("check")
    assert [option["label"] for option in analyst.card["groups"][0]] == ["Food", "Service"]
    analysis = analyst.confirm("Food").analysis
    assert analysis.level == "category"
    assert analysis.at_level("entity").complaint_table.checked("FOOD").sum() == 1


def test_a_category_is_added_on_the_spot_and_undo_leaves_it(analyst):
    shown = analyst.visit("check").confirm().card["item"]
    analyst.send("add", "Parking").wait_for("Parking")
    assert analyst.card["item"] == shown
    assert analyst.confirm("Parking").analysis.complaint_table.checked("Parking").sum() == 1
    assert not analyst.click("Undo").click("Undo").analysis.check_count
    assert analyst.widget("Undo").disabled
    assert "Parking" in analyst.analysis.ids


def test_single_opinions_are_checked_too(analyst, chain):
    drawn = chain.check_sheet(2)
    analyst.visit("check").set("Check", "Single opinions").confirm()
    shown = [one["label"] for group in analyst.card["groups"] for one in group if one["on"]]
    checks = analyst.confirm(*shown, "Neutral", "Food prices").analysis.checks
    assert checks["opinion_id"].tolist() == drawn["opinion_id"].tolist()
    assert checks["sentiment"].tolist() == [drawn["sentiment"][0], "neutral"]
    assert checks["category"].fillna("").tolist() == ["", "FOOD#PRICES"]
    assert checks["chance"].notna().all()
    analyst.set("Check", "Your answers").click("Take back")
    assert analyst.analysis.checks["opinion_id"].tolist() == [drawn["opinion_id"][0]]


def test_the_ranges_say_when_they_leave_a_category_out(user, simulated):
    names = [*(f"KIND{number}#GENERAL" for number in range(20)), "OTHER"]
    user.upload("many.absq", saved.to_bytes(simulated(["negative"] * 21, names, labelled=False)))
    assert user.visit("check").text.count("<li>") == 20
    assert "The leading" not in user.text  # reviews are not asked about Other
    assert "The leading 20 of 21 categories" in user.set("Check", "Single opinions").text


def test_a_sheet_is_taken_or_refused_whole(analyst, chain):
    sheet = chain.check_sheet(12, unit="review").assign(checked_complaints=["none"] * 11 + ["Gas"])
    analyst.visit("check").upload("sheet.csv", sheet.to_csv(index=False).encode())
    assert "row 13" in analyst.text
    assert not analyst.analysis.check_count
    analyst.upload("sheet.csv", sheet[:11].to_csv(index=False).encode())
    assert "rest on 11 reviews" in analyst.text


def test_one_key_answers_in_a_browser(page, chain):
    lead = "😀 <b>$1</b> " + "We came by on a weekday. " * 170
    reviews = chain.reviews[:20].assign(text=lead + chain.reviews["text"])
    analysis = chain.subset(chain.reviews.index < 20)
    clauses, numbers = cut_into_clauses(reviews["text"], analysis.records)
    records = analysis.records.assign(clause=numbers, p_negative=1.0, p_positive=0.0, p_neutral=0.0)
    analysis = replace(analysis, reviews=reviews, clauses=clauses, records=records, unfiltered=None)
    upload(page, "long.absq", saved.to_bytes(analysis))
    expect(page.locator(".byline b")).to_have_text([chain.source.name])
    visit(page, "Check")
    text, card = page.locator(".check-text"), page.locator(".check")
    expect(text).to_contain_text("😀 <b>$1</b> We came")
    expect(text.locator("mark")).to_have_text(re.compile(r"^The soup was \w+\.$"))

    food = card.get_by_role("button", name="Food quality")
    was_on = food.get_attribute("aria-pressed") == "true"
    page.keyboard.press("+")
    page.keyboard.type("service\n")
    page.keyboard.press("1")
    expect(food).to_have_attribute("aria-pressed", str(not was_on).lower())
    expect(card.get_by_role("textbox")).to_have_value("")
    confirm(page, 1)

    # Struck again at the very moment at which the next review appears.
    expect(page.get_by_role("button", name="Confirm")).to_be_enabled()
    page.evaluate("""() => new MutationObserver((_, watching) => {
        watching.disconnect();
        document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "y", bubbles: true}));
    }).observe(document.querySelector(".check").parentElement, {childList: true})""")
    confirm(page, 2)
    page.keyboard.press("z")
    expect(page.locator(".st-key-panel-ranges")).to_contain_text("1 of 20")
    settle(page)

    page.set_viewport_size(PHONE)
    text.evaluate("text => text.scrollIntoView()")
    expect(page.get_by_role("button", name="Confirm")).to_be_in_viewport()
    page.get_by_text("Check in a spreadsheet instead").click()
    sheet = download(page, page.get_by_role("button", name="A sheet of 100 reviews"))
    assert len(pd.read_csv(io.BytesIO(sheet))) == 19
