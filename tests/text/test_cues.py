import pytest

from absq_core.text.cues import cued, with_pleas_spelt_out
from absq_core.text.words import split_words


def parts(text, heading=None):
    return [(span.of(text), cue) for span, cue in cued(text, heading)]


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Please add a decent map.", "cons"),
        ("Kindly consider including a nice map", "cons"),
        ("Lovely app, pls fix the map", "cons"),
        ("Please try the map.", None),
        ("Please add this to your map", None),
        ("Please offer our compliments to the cook", None),
        ("Food - 2.5 / 5", "cons"),
        ("Food 3/5.", None),
        ("Food:- 3,5/5", "pros"),
        ("Food was a 4 out of 10", "cons"),
        ("Food 11/10!", "pros"),
        ("Food 24/7", None),
        ("Food 1/5/2026", None),
        ("Slow waiters, overall 4/5", None),
        ("We came on 3/10", None),
        ("Food 5/10 minutes late", None),
        ("Food: 2/5 of it was cold", None),
        ("A fine drill, 1/5 the cost", None),
        ("5/5 for food, 1/5 for service", None),
    ],
)
def test_a_plea_or_a_score_implies_a_heading(text, cue):
    assert parts(text) == [(text, cue)]


def test_a_list_is_read_score_by_score():
    assert parts("Food: 1/5 | Room: 3/5, Staff 5/5!") == [
        ("Food: 1/5", "cons"),
        ("Room: 3/5", None),
        ("Staff 5/5!", "pros"),
    ]


def test_a_sentence_without_a_cue_keeps_its_heading():
    assert parts("The view", "pros") == [("The view", "pros")]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Pls add maps", " they need to add maps"),
        ("Tastier soup!", " they need tastier soup!"),
        ("Better than ever", " better than ever"),
        ("Cashier was kind", " cashier was kind"),
    ],
)
def test_a_spelt_out_plea_keeps_its_place_in_the_text(text, shown):
    words = split_words(text)
    spelt = with_pleas_spelt_out(text, words)
    assert ("".join(spelt.pieces), spelt.spans) == (shown, words.spans)
