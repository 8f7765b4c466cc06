"""Surveys: their headers, questions and scores. The rows are invented."""

import pytest

from absq_core.readers import TextColumnNeeded, read

GOOD, BAD = "The soup was lovely.", "Our waiter was rude."


def from_lines(*lines):
    return read("\n".join(lines).encode() + b"\n", name="survey.csv")


def test_every_branch_of_a_survey_is_read(cases):
    corpus = read(cases / "nps_branching_questions.csv")
    assert {passage.column[:3] for passage in corpus.passages()} == {"Q#2", "Q#3"}
    assert (corpus.ratings.min(), corpus.ratings.max()) == (1, 10)
    assert corpus.columns.groups == ("plan", "NPS group")
    assert corpus.fields["NPS group"].tolist() == [f"{kind}s" for kind in corpus.fields["Label"]]


def test_comments_that_are_never_filled_together_are_branches():
    corpus = from_lines("score,Promoter comment,Detractor comment", f"9,{GOOD},", f"2,,{BAD}")
    assert [review.text for review in corpus.reviews] == [GOOD, BAD]


def test_short_answers_are_read_beside_long_ones_and_closed_questions_are_not():
    header = "Would you come back?,What is your job?,What should we improve?,Any other comments?"
    corpus = from_lines(header, f"Yes,Nurse,Price,{GOOD}", f"No,Pilot,Parking,{BAD}")
    assert corpus.columns.text == ("What should we improve?", "Any other comments?")


@pytest.mark.parametrize(
    "name", ["Why?", "Reason for score", "Improvements", "Was sollten wir verbessern?"]
)
def test_short_answers_are_known_by_their_columns_name(name):
    assert from_lines(f"NPS,{name}", "9,Price", "3,Slow app", "4,Bugs").columns.text == (name,)


def test_short_answers_may_recur():
    header = "What did you like?,How can we improve?"
    assert len(from_lines(header, *["Staff,Price", "Coffee,Noise"] * 10).columns.text) == 2


def test_a_passage_carries_the_question_behind_a_code(cases):
    passage = next(read(cases / "qualtrics_translated_header.csv").passages())
    assert (passage.column, passage.question[:18]) == ("Q1", "What did you think")


@pytest.mark.parametrize("rows", [5, 30])
def test_a_list_of_sectors_is_no_review(cases, rows):
    lines = (cases / "scores_only_no_comments.csv").read_text().splitlines()
    with pytest.raises(TextColumnNeeded, match=r"No column .* holds review text"):
        from_lines(*lines[: rows + 1])


@pytest.mark.parametrize(
    ("name", "scores", "groups"),
    [
        ("NPS", "0 6 7 8 9 10", "DDPaPaPrPr"),
        ("nps_score", "1 2", "DD"),
        ("Wie wahrscheinlich empfehlen Sie uns weiter?", "9 3", "PrD"),
        ("Would you recommend us?", "5 1", None),
        ("score", "10 3", None),
    ],
)
def test_nps_is_a_score_to_ten_for_recommending(name, scores, groups):
    corpus = from_lines(f"{name},comment", *(f"{score},{GOOD}" for score in scores.split()))
    assert corpus.columns.nps == bool(groups) == ("NPS group" in corpus.columns.groups)
    if groups:
        short = {"Detractors": "D", "Passives": "Pa", "Promoters": "Pr"}
        assert "".join(corpus.fields["NPS group"].map(short)) == groups
