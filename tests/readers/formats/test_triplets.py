import pytest

from absq_core.corpus import Opinion, Span
from absq_core.errors import InputError
from absq_core.readers import read

M_ABSA = """\
Die Suppe war kalt.####[['Suppe', 'food quality', 'negative'], ['NULL', 'LAPTOP#PRICE', 'neutral']]
 ####[['Bar', 'drinks prices', 'negative']]

Wir kamen um sechs.####[]
L'eau est chère.#### [['L'eau', 'drinks prices', 'negative'], [vin', 'drinks prices', 'negative'] ]]
"""


def test_m_absa_keeps_line_numbers_and_reads_past_stray_quotes():
    corpus = read(M_ABSA.encode())
    first, unlabelled, last = corpus.passages()
    assert (corpus.format, [review.id for review in corpus.reviews]) == ("m-absa", ["1", "4", "5"])
    assert first.is_sentence
    assert first.opinions == (
        Opinion("FOOD#QUALITY", Span(4, 9), None, "negative"),
        Opinion("LAPTOP#PRICE", None, None, "neutral"),
    )
    assert unlabelled.opinions is None
    assert [opinion.aspect for opinion in last.opinions] == [Span(0, 5), None]


def test_dmaste_counts_words_inclusively():
    line = "The lid is very loose . Avoid .####[([1], [3, 4], 'NEG'), ([-1], [6], 'NEG')]####Home"
    corpus = read(line.encode())
    (passage,) = corpus.passages()
    assert (corpus.format, passage.is_sentence) == ("dmaste", False)
    assert passage.opinions == (
        Opinion(None, Span(4, 7), Span(11, 21), "negative"),
        Opinion(None, None, Span(24, 29), "negative"),
    )


def test_stars_before_a_review_are_its_rating():
    corpus = read(b"5 #### Works well .\n2 #### \n1 #### [Update] It broke .\n")
    assert [review.text for review in corpus.reviews] == ["Works well .", "[Update] It broke ."]
    assert (corpus.ratings.tolist(), corpus.has_opinions) == ([5, 1], False)


def test_a_line_without_labels_is_named():
    with pytest.raises(InputError, match="line 2"):
        read(b"Fine.####[]\nCut off in the mid")
