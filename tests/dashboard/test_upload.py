from pathlib import Path

import pytest

from absq_core.analysis import saved
from absq_core.errors import ModelError
from state import workspace

CASES = Path(__file__).parents[1] / "cases"
SENTENCES = ("The soup was hot and very good.", "We waited far too long for the bill.")


def reviews(count):
    rows = (f"{SENTENCES[row % 2]},0{row % 9 + 1}/03/2024" for row in range(count))
    return "\n".join(["review,date", *rows]).encode()


def test_the_preview_comes_before_the_model_runs(user, network):
    user.upload("awkward.csv", (CASES / "awkward_reviews.csv").read_bytes())
    assert "17 reviews read · 1 row skipped (1 no text)" in user.text
    assert not network.calls
    user.click("Analyse").wait_for("<b>awkward.csv</b> · 17 reviews")
    assert len(network.calls) == 1


def test_corrections_reach_the_model(user, network):
    user.upload("dates.csv", reviews(5))
    label = "These dates could be read either way round"
    day_first = not user.widget(label).value
    user.set(label, day_first).click("Analyse").wait_for("<b>dates.csv</b>")
    assert network.calls[0].corpus.columns.day_first is day_first


ENCODING = "If letters look wrong, choose the file's encoding"


@pytest.mark.parametrize(("saved_as", "shown"), [("utf-8", []), ("cp1252", ["Windows-1252"])])
def test_the_encoding_is_shown_unless_it_is_utf_8(user, saved_as, shown):
    user.upload("a.csv", "review\nA fine café.".encode(saved_as))
    assert [box.value for box in user.app.selectbox if box.label == ENCODING] == shown


def test_a_refused_encoding_can_be_named(user, network):
    user.upload("cut.csv", "review\nCafé, thé et crème.\n".encode() + b"Weak tea\xe2\n")
    user.set(ENCODING, "Windows-1252").click("Analyse").wait_for("<b>cut.csv</b>")
    assert network.calls[0].corpus.reviews[1].text == "Weak teaâ"


def test_prose_that_is_not_read_is_named(user):
    user.upload("two.csv", "\n".join(["review,extra", *[",".join(SENTENCES)] * 4]).encode())
    assert 'Not read, though it holds text: "extra"' in user.text.replace("\\", "")


def test_a_column_can_be_said_not_to_be_the_date(user, network):
    user.upload("dates.csv", reviews(5)).set("Date", "").click("Analyse").wait_for("<b>dates.csv")
    assert network.calls[0].corpus.dates is None


def test_an_ambiguous_text_column_is_asked_about(user, network):
    user.upload("two.csv", "\n".join(["alpha,beta", *[",".join(SENTENCES)] * 4]).encode())
    assert "Which column holds the review?" in user.text
    user.set("Review text", ["beta"]).click("Analyse").wait_for("<b>two.csv</b>")
    assert network.calls[0].corpus.reviews[0].text == SENTENCES[1]


def test_short_answers_in_a_nameless_column_get_the_picker(user, network):
    rows = [f"{row},{answer}" for row, answer in enumerate(["good", "bad", "slow", "ok"] * 3)]
    user.upload("survey.csv", "\n".join(["Q1,Q3", *rows]).encode())
    assert "Which column holds the review?" in user.text
    assert "--" not in user.text
    user.set("Review text", ["Q3"]).click("Analyse").wait_for("<b>survey.csv</b> · 12 reviews")


def test_an_emptied_text_box_asks_for_a_column(user):
    user.upload("dates.csv", reviews(5)).set("Review text", [])
    assert "Which column holds the review?" in user.text
    assert "Analyse" not in [button.label for button in user.app.button]


def test_a_language_is_named_even_in_a_few_short_reviews(user):
    rows = ["La comida estaba muy fría", "El camarero fue muy amable", "No volveremos nunca más"]
    user.upload("opiniones.csv", "\n".join(["review", *rows]).encode()).set("Model", "restaurants")
    assert any("Spanish" in warning.value for warning in user.app.warning)


def test_a_file_too_small_to_show_its_subject_is_told_what_was_assumed(user):
    user.upload("few.csv", b"review\nIt was all right in the end.\nNot as good as I had hoped.")
    assert "Nothing shows what" in user.text


def test_labels_can_be_ignored(user, network):
    user.upload("labelled.csv", (CASES / "labelled_opinions.csv").read_bytes())
    user.set("Ignore the file's labels", True).click("Analyse").wait_for("<b>labelled.csv</b>")
    assert network.calls[0].ignore_labels


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.csv", b" "),
        ("paper.pdf", b"%PDF-1.4"),
        ("cut.xml", b"<Reviews><Re"),
        ("a.absq", b"x"),
    ],
)
def test_a_bad_file_gets_one_message_and_the_box_again(user, name, content):
    [error] = user.upload(name, content).app.error
    assert name in error.value
    assert user.app.file_uploader


def test_a_second_bad_file_replaces_the_message_of_the_first(user):
    [error] = user.upload("empty.csv", b" ").upload("a.absq", b"x").app.error
    assert "a.absq" in error.value


def test_a_long_run_shows_provisional_shares_and_outlives_a_refresh(user, network):
    network.go.clear()
    user.upload("big.csv", reviews(500)).click("Analyse").wait_for("From 60 reviews")
    assert user.charts
    refreshed = user.reload().visit("evidence")
    assert refreshed.app.get("progress")
    network.go.set()
    refreshed.wait_for("<b>big.csv</b> · 500 reviews")


def test_cancelling_stops_the_run_and_keeps_the_earlier_analysis(analyst, network):
    network.go.clear()
    analyst.upload("big.csv", reviews(100)).click("Analyse")
    run = analyst.app.session_state["work"].task.run
    analyst.click("Cancel")
    assert run.wait(60)
    assert run.result is None
    assert "300 reviews" in analyst.visit("overview").text


def test_a_result_that_nobody_waits_for_is_stored(user, network):
    network.go.clear()
    user.upload("big.csv", reviews(400)).click("Analyse")
    run = user.app.session_state["work"].task.run
    network.go.set()
    assert run.wait(60)
    [entry] = workspace.store().entries(user.browser)
    assert (entry.name, entry.reviews) == ("big.csv", 400)


def test_a_result_takes_nobody_out_of_the_analysis_that_they_went_back_to(analyst, network):
    network.go.clear()
    analyst.upload("big.csv", reviews(100)).click("Analyse").visit("evidence")
    network.go.set()
    assert "<b>simulated.csv</b>" in analyst.wait_for("big.csv: done").text
    assert "100 reviews" in analyst.visit("analyses").text


def test_a_second_tab_does_not_take_the_result_from_the_first(user, network):
    network.go.clear()
    user.upload("big.csv", reviews(100)).click("Analyse")
    other = user.reload()
    network.go.set()
    other.wait_for("<b>big.csv</b> · 100")
    assert "<b>big.csv</b> · 100" in user.run().text
    assert len(workspace.store().entries(user.browser)) == 1


def test_a_failed_run_is_one_message_and_can_be_tried_again(user, network):
    network.error = ModelError("The backbone could not be downloaded.")
    user.upload("few.csv", reviews(5)).click("Analyse")
    if not user.app.error:
        user.wait_for("The backbone could not be downloaded.")
    assert [error.value for error in user.app.error] == ["The backbone could not be downloaded."]
    network.error = None
    user.click("Analyse").wait_for("<b>few.csv</b>")


def test_a_saved_analysis_opens_without_the_model(user, chain, network):
    assert "300 reviews" in user.upload("renamed.zip", saved.to_bytes(chain)).text
    assert not network.calls


def test_the_preview_and_a_model_chosen_by_hand_outlast_a_visit_and_a_reload(user):
    user.upload("dates.csv", reviews(5)).set("Model", "laptops").visit("overview")
    again = user.reload().visit("upload")
    assert "5 reviews read" in again.text
    assert again.widget("Model").value == "laptops"
