from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import absq_core as absq
from absq_core.analysis import filing, saved
from absq_core.categories.clauses import cut_into_clauses
from absq_core.categories.themes import find_themes
from absq_core.cli.saving import users_work
from absq_core.inference.meanings import Meanings
from absq_core.inference.records import POSTERIORS
from absq_core.insights import problems
from absq_core.insights.tables.passages import theme_passages
from absq_core.insights.tables.problems import grave_reports, tracked_share, wider_shares

SAID = {
    "parking": [
        "Parking was too expensive.",
        "We had to pay extra for parking.",
        "The parking is expensive.",
        "Expensive parking for a single night.",
        "They charge a fortune for parking.",
    ],
    "wifi": [
        "The wifi kept dropping.",
        "Wifi kept dropping all evening.",
        "My wifi connection kept cutting out.",
        "Could not stay connected to the wifi.",
    ],
    "bed": ["The bed was uncomfortable.", "A very uncomfortable bed.", "The bed was far too hard."],
    "verdict": ["Never again.", "Terrible!", "Never again!", "Absolutely terrible."],
    "harm": ["We both got food poisoning.", "I am sick of waiting."],
}
TEXTS = [text for own in SAID.values() for text in own]


@pytest.fixture(scope="module")
def hotel(simulated):
    analysis = simulated(["negative"] * len(TEXTS), labelled=False)
    records = analysis.records.assign(sentence=pd.array(TEXTS, dtype=str))
    for name in ("aspect_start", "aspect_end", "opinion_start", "opinion_end"):
        records[name] = pd.array([None] * len(TEXTS), dtype="Int32")
    records[POSTERIORS] = [0.02, 0.03, 0.95]
    reviews = analysis.reviews.assign(text=records["sentence"])
    clauses, records["clause"] = cut_into_clauses(reviews["text"], records)
    return absq.refile(
        replace(analysis, records=records, reviews=reviews, clauses=clauses), "model"
    )


def listed(analysis):
    return dict(problems(analysis)[["problem", "reviews"]].to_numpy().tolist())


def test_problems_are_specific_ranked_and_quoted(hotel):
    table = problems(hotel)
    assert table["reviews"].tolist() == [5, 4, 3]
    for row, (word, texts) in zip(table.itertuples(), SAID.items(), strict=False):
        assert word in row.problem.lower()
        assert len(set(row.quotes) & set(texts)) == 2
        assert sorted(theme_passages(hotel, row.problem)["sentence"]) == sorted(texts)


def test_a_long_sentence_is_quoted_by_its_clause_in_a_filtered_analysis(simulated):
    analysis = simulated(["negative"] * 4)
    text = "The soup was awful, " + "incomprehensibly unrepresentative " * 5
    records = analysis.records.assign(sentence=text, theme="awful soup", p_negative=1.0)
    reviews = analysis.reviews.assign(text=text)
    clauses, records["clause"] = cut_into_clauses(reviews["text"], records)
    analysis = replace(analysis, records=records, reviews=reviews, clauses=clauses)
    part = analysis.subset(np.array([True, False, True, True]))
    assert problems(part)["quotes"].tolist() == [["The soup was awful…"]]


def test_one_grave_report_is_listed_and_a_figure_of_speech_is_not(hotel):
    found = grave_reports(hotel)[["problem", "quotes"]].to_numpy().tolist()
    assert found == [["Illness", ["We both got food poisoning."]]]


def test_a_corrected_opinion_leaves_its_problem(hotel):
    corrected = hotel.with_answer(hotel.opinions["opinion_id"][0], "neutral")
    assert problems(corrected)["reviews"].tolist() == [4, 4, 3]
    cleared = hotel.with_marks(0, dict.fromkeys(hotel.complaint_table.checkable, False))
    assert problems(cleared)["reviews"].tolist() == [4, 4, 3]


def test_a_review_that_has_no_such_complaint_leaves_the_problem(hotel):
    own = absq.refile(hotel, ["Parking", "Wifi", "Bed"])
    parking = problems(own)["problem"][0]
    for row in theme_passages(own, parking).itertuples():
        corrected = own.with_marks(row.review, {row.category: False})
        assert listed(corrected)[parking] == 4
        assert row.sentence not in problems(corrected)["quotes"].sum()


def test_a_catch_all_problem_says_that_its_category_is_larger(hotel):
    parking, *_ = listed(hotel)
    assert "Fees" not in wider_shares(hotel.rename_problem(parking, "Fees"))
    vague = hotel.rename_problem(parking, "Parking is costly or awkward")
    assert wider_shares(vague)["Parking is costly or awkward"].startswith("Only part of Food")


def test_edits_are_saved_and_are_the_users_work(hotel):
    parking, wifi, bed = listed(hotel)
    edited = hotel.rename_problem(parking, "Fees").rename_problem(bed, "Fees").dismiss_problem(wifi)
    edited = saved.load(saved.to_bytes(edited))
    assert listed(edited) == {"Fees": 8}
    assert edited.themes.iloc[0][["theme", "reviews"]].tolist() == ["Fees", 8]
    assert listed(edited.rename_problem("Fees", "Costs").without_dismissals()) == {
        "Costs": 8,
        wifi: 4,
    }
    assert users_work(edited) == ["your edits of problems"]
    with pytest.raises(absq.InputError, match="There is no problem"):
        edited.rename_problem(parking, "Anything")


def test_an_edited_problem_keeps_its_name_and_takes_in_later_reviews(hotel):
    is_later = hotel.clauses["review"] < 2
    earlier = hotel.clauses["theme"].mask(hotel.clauses["review"] < 5, "As first named")
    clauses = hotel.clauses.assign(theme=earlier.mask(is_later))
    found, _ = find_themes(clauses, hotel.records, {"As first named": "Fees"})
    assert found["review"][found["theme"] == "As first named"].tolist() == [0, 1, 2, 3, 4]


def test_a_tracked_problem_is_a_category_that_follows_its_name(hotel):
    wifi = list(listed(hotel))[1]
    tracked = filing.tracked(hotel, wifi, Meanings()).rename_problem(wifi, "Wifi")
    assert set(tracked.complaint_table.quotes("Wifi")["quote"]) == set(SAID["wifi"])
    assert tracked_share(tracked, "Wifi").startswith("Tracked: ")


@pytest.mark.parametrize(("early", "trend"), [(0, "rose"), (1, "")])
def test_a_trend_is_told_only_beyond_chance(simulated, early, trend):
    complains = (np.arange(320) % 4 == 0) & (np.arange(320) >= 160 * (1 - early))
    days = pd.date_range("2024-01-01", periods=320)
    analysis = simulated(np.where(complains, "negative", "positive"), dates=days)
    records = analysis.records.assign(theme=np.where(complains, "cold soup", "fine"))
    records[POSTERIORS] = np.eye(3)[2 * complains]
    (row,) = problems(replace(analysis, records=records)).itertuples()
    assert (row.history, row.trend) == ([early / 4] * 4 + [0.25] * 4, trend)
    assert pd.isna(row.since) if early else row.since == days[160]
