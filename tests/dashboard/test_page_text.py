from types import SimpleNamespace

from page_text import highlighted, literal


def opinion(sentence, aspect=(None, None), phrase=(None, None), words=None):
    names = ("aspect_start", "aspect_end", "opinion_start", "opinion_end")
    offsets = dict(zip(names, (*aspect, *phrase), strict=True))
    return SimpleNamespace(sentence=sentence, sentiment="positive", opinion_words=words, **offsets)


def test_markdown_is_escaped_and_plain_words_are_not():
    assert literal("**$12** for [a](b)") == r"\*\*\$12\*\* for \[a\](b)"
    assert literal('reviews.csv has no column "date": choose one.') == (
        'reviews.csv has no column "date": choose one.'
    )


def test_the_marked_occurrence_is_the_one_at_the_offsets():
    shown = highlighted(opinion("<b>tea</b>, good tea", (17, 20), (12, 16), "good"))
    assert '&lt;b&gt;tea&lt;/b&gt;, <mark class="opinion">good</mark> ' in shown
    assert shown.count('<mark class="aspect">tea</mark>') == 1


def test_every_phrase_of_an_opinion_is_marked():
    shown = highlighted(opinion("fresh and tasty fish", (16, 20), (0, 5), "fresh; tasty"))
    assert shown.count('class="opinion"') == 2


def test_overlapping_spans_lose_no_text():
    shown = highlighted(opinion("hot dog", (0, 7), (0, 3), "hot"))
    assert '<mark class="aspect opinion">hot</mark><mark class="aspect"> dog</mark>' in shown
