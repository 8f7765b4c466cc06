import numpy as np
import pytest

from absq_core.insights.tables.passages import passages

FOOD, SERVICE = "FOOD#QUALITY", "SERVICE#GENERAL"


@pytest.fixture(scope="module")
def analysis(simulated):
    sentiments = ["positive", "negative", "negative", "positive"] * 10
    return simulated(sentiments, [FOOD, SERVICE] * 20, review=np.arange(40) // 2, labelled=False)


def test_complaints_are_the_listed_reviews_with_their_quote_in_its_sentence(analysis):
    found = passages(analysis, SERVICE, "negative")
    listed = analysis.review_categories.query("complaint and category == @SERVICE")
    assert len(listed)
    assert sorted(found["review_id"]) == sorted(listed["review_id"])
    for row in found.itertuples():
        assert row.sentence[int(row.quote_start) :].startswith(row.quote)
        assert row.sentence in row.text
        assert row.sentence != row.text


def test_a_denied_complaint_is_under_no_category_but_a_search_finds_it(analysis):
    review, sentence = passages(analysis, SERVICE, "negative").loc[0, ["review", "sentence"]]
    denied = analysis.with_marks(review, {SERVICE: False, FOOD: False})
    assert review not in passages(denied, SERVICE)["review"].tolist()
    found = passages(denied, search=sentence).query("review == @review")
    assert found["category"].isna().tolist() == [True]


def test_every_answer_is_listed_and_can_be_taken_back(analysis):
    opinion = analysis.opinions["opinion_id"][0]
    edited = analysis.with_marks(3, {FOOD: True}).with_answer(opinion, "none")
    edited = edited.with_marks(5, {FOOD: False, SERVICE: True}, chance=0.1)
    assert edited.answers[["review", "answer", "drawn"]].to_numpy().tolist() == [
        [3, "complaint", False],
        [0, "none", False],
        [5, "complaint", True],
        [5, "no complaint", True],
    ]
    assert edited.without_marks(5).answers["review"].tolist() == [3, 0]
    plain = edited.without_marks(3).without_marks(5).without_answer(opinion)
    assert plain.answers.empty
    assert plain.complaints().equals(analysis.complaints())
