"""The shipped models on complaints that have no adjective to give them away."""

import pytest

import absq_core as absq

MODELS = pytest.mark.parametrize("model", ["restaurants", "hotels", "laptops", "general"])


def sentiments(file, model):
    opinions = absq.analyze(absq.read(file), model=model, themes=False).opinions
    return opinions.groupby("review_id")["sentiment"].agg(set)


@MODELS
def test_a_request_is_no_praise(cases, model):
    found = sentiments(cases / "requests_read_as_praise.csv", model)
    assert set().union(*found) == {"negative"}


@MODELS
def test_pros_are_praise_and_cons_complaints(cases, model):
    found = sentiments(cases / "pros_cons_lists.csv", model)
    assert found.tolist() == [{"positive", "negative"}] * 2


@MODELS
def test_a_score_gives_the_sentiment(cases, model):
    found = sentiments(cases / "scores_in_the_text.csv", model)
    assert found.to_dict() == {"low": {"negative"}, "high": {"positive"}}


@MODELS
def test_a_columns_name_decides_a_bare_noun(tmp_path, model):
    noun = "Keyboard" if model == "laptops" else "Breakfast"
    (tmp_path / "boxes.csv").write_text(f"liked,disliked\n{noun},Nothing\nNothing,{noun}\n")
    corpus = absq.read(tmp_path / "boxes.csv", text_columns=["liked", "disliked"])
    opinions = absq.analyze(corpus, model=model, themes=False).opinions
    assert opinions["sentiment"].tolist() == ["positive", "negative"]


@MODELS
def test_a_low_score_and_a_plea_are_complaints(tmp_path, model):
    (tmp_path / "a.csv").write_text("id,review\na,Food: 1/5\nb,Please add dark mode\n")
    assert sentiments(tmp_path / "a.csv", model).tolist() == [{"negative"}] * 2


@MODELS
def test_what_only_looks_like_a_plea_or_a_score_is_no_complaint(cases, model):
    assert set().union(*sentiments(cases / "not_a_plea_nor_a_score.csv", model)) == {"positive"}


@MODELS
def test_quotes_around_a_review_cost_it_no_opinion(cases, model):
    corpus = absq.read(cases / "review_in_quotes.csv")
    opinions = absq.analyze(corpus, model=model, themes=False).opinions
    quoted, plain = opinions.groupby("review_id")["sentiment"].agg(list)
    assert quoted == plain


@MODELS
def test_what_should_be_improved_is_no_praise(cases, model):
    found = sentiments(cases / "short_answers_to_what_to_improve.csv", model)
    assert set().union(*found) == {"negative"}
    assert len(found) >= (8 if model == "laptops" else 10)  # it passes over parking and waiting
