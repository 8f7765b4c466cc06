import pytest
from hypothesis import given
from hypothesis import strategies as st

from absq_core.text.sentences import split_sentences


def sentences(text):
    return [span.of(text) for span in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Loved the dumplings.", "The waitress ignored us.", "Music was loud."],
        ["food was good.", "service was slow!!", "never again"],
        ["We loved it.", "Come early."],
    ],
)
@pytest.mark.parametrize("glue", ["", " ", "\n", "\r\n\r\n"])
def test_sentences_are_found_whatever_stands_between_them(expected, glue):
    assert sentences(glue.join(expected)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Baker charged $5.50 for it, e.g. too much.",
        "See https://example.com/menu.html?day=monday or example.com for the menu.",
        "Great pizza! 😍😍",
        'It was a "never again!" kind of evening (approx. two hours).',
        "Was the bread warm? Not at all.",
        "We had been looking forward to this dinner for weeks and at last the\nsoup came.",
    ],
)
def test_one_sentence_stays_whole(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize("marks", ["“”", '""', "''", "‘’", "()", "[]", "«»", "„“"])
def test_sentences_are_found_inside_quotes_and_brackets(marks):
    opening, closing = marks
    expected = ["We went.", f"{opening}It's lovely.", "Dear.", f"He was rude.{closing}", "Avoid."]
    assert sentences(" ".join(expected)) == expected


def test_a_long_sentence_is_no_answer_to_the_question_before_it():
    expected = ["Why go?", "The terrace has a view of the whole bay."]
    assert sentences(" ".join(expected)) == expected


def test_list_items_are_sentences():
    assert sentences("- kind staff\n- noisy room • dear wine") == [
        "- kind staff",
        "- noisy room",
        "• dear wine",
    ]


def test_a_run_on_sentence_is_cut_where_it_turns():
    first, second = "we sat " * 14 + "down", "but " + "they stood " * 11 + "up"
    assert sentences(f"{first} {second}") == [first, second]


@given(
    st.lists(st.text() | st.sampled_from([". ", "\n", "word " * 30, "Abc.Def", "😍", "x" * 700]))
)
def test_no_text_is_dropped_and_no_sentence_is_long(parts):
    text = "".join(parts)
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(sentence.split()) <= 45 for sentence in found)
