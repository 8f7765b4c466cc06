import pytest

from absq_core.corpus import Opinion, Passage, Span
from absq_core.errors import InputError
from absq_core.readers import read


def test_word_indices_become_characters():
    content = (
        b'" fresh , tasty fish\t4,5 FOOD#QUALITY 2 1,2\t4,5 FOOD#QUALITY 2 3,4\r\n'
        b"we came at six\r\nnever again\t-1,-1 RESTAURANT#GENERAL 0 -1,-1\r\n"
    )
    fish = [
        Opinion("FOOD#QUALITY", Span(16, 20), phrase, "positive") for phrase in [(2, 7), (10, 15)]
    ]
    assert list(read(content).passages()) == [
        Passage('" fresh , tasty fish', tuple(fish), is_sentence=True),
        Passage("we came at six", (), is_sentence=True),
        Passage("never again", (Opinion("RESTAURANT#GENERAL", None, None, "negative"),), "", True),
    ]


def test_indices_past_the_sentence_are_implicit_with_a_warning():
    corpus = read(b"good\t3,4 FOOD#QUALITY 2 0,1\n")
    assert next(corpus.opinions()).aspect is None
    assert "words 3 to 4" in corpus.warnings[0]


def test_a_broken_quadruple_names_its_line():
    with pytest.raises(InputError, match='line 2: "0,1 FOOD" is not an ACOS quadruple'):
        read(b"good\t-1,-1 FOOD#QUALITY 2 0,1\nsoup\t0,1 FOOD")


@pytest.mark.parametrize("line", ["good tea;{}", 'good tea,"{}"', '"good tea"\t"{}"'])
def test_a_file_resaved_by_a_spreadsheet_does_not_lose_its_labels_silently(line):
    with pytest.raises(InputError, match="line 1"):
        read(line.format("1,2 DRINKS#QUALITY 2 0,1").encode())


@pytest.mark.parametrize(
    ("top", "skipped", "reviews"),
    [
        ("Reviews of the restaurant\t\n\n", {"title": 1}, 2),
        ("# Exported: 2026-06-18\n# Source: survey\n", {"title": 2}, 2),
        ("we came at six .\n", {}, 3),
    ],
)
def test_a_title_is_skipped_and_an_unlabelled_first_sentence_is_not(top, skipped, reviews):
    corpus = read((top + "good tea\t1,2 DRINKS#QUALITY 2 0,1\n" * 2).encode())
    assert (corpus.skipped, len(corpus.reviews), corpus.reviews[0].id) == (skipped, reviews, "1")


def test_no_break_spaces_are_spaces():
    line = "good tea\t1,2 DRINKS#QUALITY 2 0,1"
    assert read(line.replace(" ", "\xa0").encode()).reviews == read(line.encode()).reviews
