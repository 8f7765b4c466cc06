import pytest
from hypothesis import given
from hypothesis import strategies as st

from absq_core.corpus import Span
from absq_core.text.clauses import split_clauses


def clauses(text, *points):
    spans = [Span(text.index(point), text.index(point) + len(point)) for point in points]
    return [span.of(text) for span in split_clauses(text, Span(0, len(text)), spans)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dirty towels, rude desk, no hot water", ["Dirty towels", "rude desk", "no hot water"]),
        ("The soup was fine but it cost 1,500 yen", ["The soup was fine", "it cost 1,500 yen"]),
        ("Well, the fries were cold, soggy", ["Well, the fries were cold, soggy"]),
        ("部屋は狭い、朝食もまずい", ["部屋は狭い", "朝食もまずい"]),
    ],
)
def test_each_point_is_a_clause(text, expected):
    assert clauses(text) == expected


def test_opinions_part_what_has_no_marks_and_join_what_has():
    assert clauses("rude staff cold food", "rude staff", "cold food") == ["rude staff", "cold food"]
    text = "the beds, old as they are, sag badly"
    assert clauses(text, "beds, old as they are, sag") == [text]


@given(
    st.lists(st.sampled_from(["cold", "but", "and", ",", " ", " ", "…", "の", "7"]), max_size=90)
)
def test_clauses_are_in_order_and_lose_no_word(pieces):
    text = "".join(pieces)
    spans = split_clauses(text, Span(0, len(text)))
    ends = [end for span in spans for end in span]
    assert ends == sorted(ends)
    assert "".join(span.of(text) for span in spans).count("の") == text.count("の")
