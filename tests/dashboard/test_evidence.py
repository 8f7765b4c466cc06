"""The Evidence page, and putting right what it shows."""

import re

SERVICE = "SERVICE#GENERAL"


def count(user, noun):
    return int(re.search(rf"(\d+) {noun}s, the surest", user.text)[1])


def test_a_complaint_is_moved_and_the_move_taken_back(analyst, chain):
    listed = chain.complaint_table.listed(SERVICE).sum()
    analyst.visit("evidence").set("Category", SERVICE).set("Sentiment", "negative")
    assert count(analyst, "complaint") == listed
    assert re.search("At a guess, .* of these complaints belong here", analyst.text)

    marks = analyst.choose("Change", "Belongs under Food quality").analysis.marks
    assert marks[["category", "complaint"]].to_numpy().tolist() == [
        [SERVICE, False],
        ["FOOD#QUALITY", True],
    ]
    assert marks["chance"].isna().all()
    assert count(analyst, "complaint") == listed - 1
    assert "Complains of Food quality. No complaint of Service" in analyst.text
    assert analyst.visit("check").widget("Undo").disabled
    assert count(analyst.visit("evidence").click("Take back"), "complaint") == listed


def test_what_is_no_opinion_can_be_found_again(analyst):
    before = count(analyst.visit("evidence").set("Sentiment", "positive"), "opinion")
    assert count(analyst.choose("Change", "Not an opinion"), "opinion") == before - 1
    later = analyst.reload().visit("evidence")
    assert "<b>Not an opinion</b>" in later.text
    assert count(later.click("Take back"), "opinion") == before
