from dataclasses import replace

import pandas as pd
import pytest

from absq_core import InputError
from absq_core.inference.records import POSTERIORS
from absq_core.insights import drivers, evidence
from absq_core.insights.tables.evidence import explain_share

FOOD = "FOOD#QUALITY"
SAID = [  # sentence, length of the aspect that starts it, opinion words, chance of negative
    ("Biryani was bland and cold.", 7, "bland; cold", 0.9),
    ("biryani: Bland (again).", 7, "Bland", 0.99),
    ("Biryanis are oily.", 8, "oily", 0.8),
    ("Naan was burnt.", 4, None, 0.7),
    ("Tasteless.", None, "Tasteless", 0.95),
    ("Naan was soft.", 4, "soft", 0.1),
]


@pytest.fixture(scope="module")
def analysis(simulated):
    dates = ["2024-01-01", "2024-02-02", "2024-03-03"]
    made = simulated(["negative"] * 6, review=[0, 1, 1, 2, 2, 2], dates=dates, ratings=[1, 2, 3])
    sentences, lengths, words, chances = zip(*SAID, strict=True)
    ends = pd.array(lengths, dtype="Int32")
    records = made.records.assign(
        sentence=sentences, aspect_start=0 * ends, aspect_end=ends, opinion_words=words
    )
    records[POSTERIORS] = [(1 - chance, 0, chance) for chance in chances]
    return replace(made, records=records)


def test_a_sentence_is_repeated_only_after_the_others(analysis):
    twice = replace(analysis, records=analysis.records.assign(sentence=list("AABCDE")))
    assert "".join(evidence(twice, FOOD, "negative")["sentence"]) == "ADBCA"


def test_evidence_is_surest_first_and_brings_its_review(analysis):
    table = evidence(analysis.filter(start="2024-02-01"), FOOD, "negative")
    assert table["p_negative"].tolist() == [0.99, 0.95, 0.8, 0.7]
    assert table["rating"].tolist() == [2, 3, 2, 3]
    assert table["text"].iloc[0] == analysis.reviews["text"][1]
    assert table["date"].iloc[0] == pd.Timestamp("2024-02-02")


@pytest.mark.parametrize(("search", "count"), [("", 6), (" BLAND ", 2), ("(again", 1), (".*", 0)])
def test_search_is_plain_text_in_any_case(analysis, search, count):
    assert len(evidence(analysis, FOOD, search=search)) == count


@pytest.mark.parametrize(
    ("sentence", "search", "found"),
    [
        ("They didn’t come.", "didn't", True),
        ("They didn't  come.", "DIDN’T COME", True),
        ("Das Café in der Straße", "cafe in der STRASSE", True),
        ("Ещё ХОЛОДНЫЙ", "еще холодный", True),
        ("ﾊﾞｯﾃﾘｰが弱い", "バッテリー", True),
        ("バス", "ハス", False),
        ("الخِدْمَة بطيئة", "الخدمة", True),
        ("İÇECEK sıcak", "içecek SICAK", True),
        ("खाना", "खना", False),
    ],
)
def test_search_is_blind_to_how_a_word_was_typed(analysis, sentence, search, found):
    records = analysis.records.assign(sentence=sentence, category=[FOOD, "Other"] * 3)
    assert len(evidence(replace(analysis, records=records), search=search)) == 6 * found


def test_drivers_merge_spellings_and_count_every_phrase(analysis):
    table = drivers(analysis, FOOD, "negative").fillna({"aspect": "none"})
    assert table.to_numpy().tolist() == [
        ["biryani", 3, 0.6, "bland, cold, oily"],
        ["none", 1, 0.2, "tasteless"],
        ["naan", 1, 0.2, ""],
    ]


def test_the_explanation_quotes_the_count_and_the_estimate(analysis):
    share = analysis.estimate(["Recommended"])["estimate"][2]
    text = explain_share(analysis, FOOD, "negative")
    assert "5 of 6, or 83%" in text
    assert f"{share:.0%}. A count" in text


def test_nothing_to_show_and_a_wrong_sentiment(analysis):
    assert evidence(analysis, "NOT#THERE").empty
    assert drivers(analysis, FOOD, "neutral").empty
    with pytest.raises(InputError, match="positive, neutral, negative"):
        evidence(analysis, FOOD, "angry")
