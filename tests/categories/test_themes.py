import pandas as pd
import pytest

from absq_core.categories.themes.naming import bare_thing, common_thing, true_phrase
from absq_core.categories.themes.wording import cut_at_word, wording


def name_of(*texts, nouns=()):
    members = pd.DataFrame({"text": texts, "phrase": "", "merit": 1.0, "is_cut": False})
    return true_phrase(members, nouns, is_complaint=True)


def test_one_complaint_in_other_words_and_languages_is_one_theme(refiled):
    first = refiled.themes.iloc[0]
    assert first.iloc[:3].tolist() == ["Bad food", "negative", "Fries were cold"]
    themes = refiled.opinions.set_index("sentence")["theme"]
    assert themes["Las patatas fritas estaban frías."] == "Fries were cold"
    assert refiled.themes["n"].sum() == len(refiled.opinions)


def test_a_bare_verdict_is_a_theme_of_its_own_words(refiled):
    themes = refiled.opinions.set_index("sentence")["theme"]
    assert themes["Never again."] == "never again"
    assert themes.str.len().between(1, 60).all()


def test_praise_and_complaint_are_never_one_theme(written):
    themes = written(["<Cold> [beer]."] * 3, ["positive", "negative", "positive"]).themes
    assert themes[["sentiment", "n"]].to_numpy().tolist() == [["positive", 2], ["negative", 1]]


def test_a_corrected_opinion_leaves_the_theme_of_its_old_sentiment(refiled):
    opinions = refiled.opinions.set_index("sentence")
    corrected = refiled.with_answer(opinions["opinion_id"]["Cold fries again!"], "positive")
    themes = corrected.opinions.set_index("sentence")["theme"]
    assert (themes["Cold fries again!"], themes["The fries were cold."]) == (
        "cold fries",
        "Fries were cold",
    )


def test_a_phrase_keeps_its_negation_and_skips_a_long_gap(written):
    marked = [
        "It is not a <good> [place].",
        "The [soup], which came an hour after the bread did, was <cold>.",
        "[They] lost my coat.",
        "<Mieses> Preis-Leistungs-[Verhältnis]",
    ]
    assert wording(written(marked).records)["phrase"].tolist() == [
        "not a good place",
        "cold soup",
        "They lost my coat.",
        "Mieses Preis-Leistungs-Verhältnis",
    ]


def test_a_long_name_is_cut_in_any_script():
    assert cut_at_word("one two three four", 12) == "one two…"
    assert cut_at_word("一二三四五六七八九十", 5) == "一二三四…"


def test_a_name_is_a_whole_phrase_without_padding():
    assert name_of("And THE LIFT WAS BROKEN too!! 😡", "the lift was broken on the") == (
        "Lift was broken"
    )


@pytest.mark.parametrize(
    "unfit",
    ["Light bulb", "She was rude", "Alexa is deaf", "@support is useless", "the sound is shit"],
)
def test_a_bare_noun_a_brand_a_handle_or_an_oath_is_no_name(unfit):
    assert name_of(unfit, unfit, nouns={"alexa"}) == ""


def test_one_members_claim_does_not_name_a_theme_that_shares_only_its_subject():
    texts = [f"the speaker is {word}" for word in ("poor", "purple", "sticky", "wobbly", "wet")]
    assert name_of(*texts) == "Speaker is poor"
    assert name_of(*texts, *["the speaker is sticky"] * 4) == "Speaker is sticky"


def test_a_name_has_no_stray_quotation_mark():
    assert name_of(*["“free” bulb is missing"] * 2) == "Free bulb is missing"


def test_a_thing_is_a_noun_and_not_the_products_name():
    assert common_thing(["hard to set up", "it gave up"], "up") == ""
    aspects = ["the dot", "echo dot", "up", "the speaker", "set up"]
    things = [bare_thing(one, {"echo", "dot"}) for one in aspects]
    assert things == [
        "",
        "",
        "",
        "speaker",
        "set up",
    ]


def test_a_complaint_is_not_named_as_praise():
    assert name_of("good hub", "good hub", "the hub is not good") == "Hub is not good"


def test_a_theme_with_no_true_phrase_is_named_for_its_subject(written):
    faults = ["flickers", "has a dead pixel", "is too dim", "cracked", "is smaller than I like"]
    analysis = written([f"The [screen] <{fault}>." for fault in faults])
    assert set(analysis.opinions["theme"]) == {"Trouble with the screen"}
