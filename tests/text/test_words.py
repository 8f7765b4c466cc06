from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from absq_core.corpus import Span
from absq_core.text.words import split_words


@pytest.mark.parametrize(
    "spelling",
    [
        "i don ' t like the chef ' s creme brulee ! ! !",
        "I do n't like the chef 's crème brûlée !!!",
        "I DON’T  like the Chef’s CRÈME BRÛLÉE!!!!!!",
        "I don't like the chef's cre\u0300me bru\u0302le\u0301e!!!",
    ],
)
def test_every_source_spelling_gives_the_same_pieces(spelling):
    assert "".join(split_words(spelling).pieces) == " i don't like the chef's creme brulee!!!"
    assert len(split_words(spelling).pieces) == 9


@given(st.text())
def test_words_are_in_order_and_leave_out_only_spaces(text):
    spans = split_words(text).spans
    assert all(one.end <= other.start for one, other in pairwise(spans))
    assert "".join("".join(span.of(text) for span in spans).split()) == "".join(text.split())


def test_an_html_entity_is_the_mark_that_it_stands_for():
    assert split_words("Fish &amp; chips").pieces == split_words("fish & chips").pieces


def test_a_span_inside_a_word_takes_the_whole_word():
    words = split_words("The waiters were fine.")
    assert words.to_words(Span(5, 10)) == Span(1, 2)
    assert words.to_characters(Span(1, 3)) == Span(4, 16)
    assert words.to_words(Span(3, 4)) is None
