import pytest

from absq_core.corpus import Opinion, Span
from absq_core.errors import InputError
from absq_core.readers import read


def table(*lines):
    return read("\n".join(lines).encode(), name="labels.csv")


def test_labelled_opinions(cases):
    corpus = read(cases / "labelled_opinions.csv")
    assert [review.id for review in corpus.reviews] == ["1", "3", "4", "5"]
    assert list(corpus.opinions()) == [
        Opinion("FOOD#QUALITY", Span(4, 8), None, "positive"),
        Opinion("FOOD#QUALITY", Span(25, 30), None, "negative"),
        Opinion("RESTAURANT#GENERAL", None, None, "positive"),
        Opinion("SERVICE#GENERAL", Span(4, 10), None, "neutral"),
        Opinion("AMBIENCE#GENERAL", Span(4, 11), None, "positive"),
    ]
    (warning,) = corpus.warnings
    assert warning.startswith("1 labelled span had wrong offsets")
    assert '"terrace"' in warning


@pytest.mark.parametrize(
    "header",
    [
        "text,target,from,to,category,polarity,opinion",
        "Sentence,Aspect Term,Start,End,Aspect Category,Sentiment,Opinion Words",
        "review,term,start_char,end_char,cat,label,opinion_phrase",
        "comment,aspect,aspectStart,aspectEnd,category,gold_label,opinionTerm",
    ],
)
def test_header_spellings(header):
    corpus = table(header, "Good soup.,soup,5.0,9.0,food # quality, Pos. ,Good")
    assert list(corpus.opinions()) == [Opinion("FOOD#QUALITY", Span(5, 9), Span(0, 4), "positive")]


def test_rows_with_one_id_are_one_review():
    corpus = table(
        "id,branch,date,stars,text,target,polarity",
        "a,Nord,2026-02-13,4,Good soup.,soup,positive",
        "b,Harbour,2026-02-14,1,Good soup.,soup,positive",
        "a,Nord,2026-02-13,4,We came at six.,,",
    )
    assert [[len(p.opinions) for p in review.passages] for review in corpus.reviews] == [
        [1, 0],
        [1],
    ]
    assert corpus.fields["branch"].tolist() == ["Nord", "Harbour"]
    assert (corpus.dates.dt.day.tolist(), corpus.ratings.tolist()) == ([13, 14], [4, 1])


def test_a_repeated_target_takes_successive_whole_words():
    text = "The steak was fine but my tea was hot and her tea was cold."
    corpus = table("text,target,polarity", f"{text},tea,positive", ",Tea,negative")
    assert [opinion.aspect for opinion in corpus.opinions()] == [(26, 29), (46, 49)]


def test_a_target_that_is_not_in_the_text_becomes_implicit():
    corpus = table("text,target,category", "Good soup.,soup,A#B", "Good soup.,wine,A#B")
    assert [opinion.aspect for opinion in corpus.opinions()] == [(5, 9), None]
    assert '"wine"' in corpus.warnings[0]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("text,category,x", "FOOD#QUALITY,", "FOOD#PRICES,"),
        ("text,aspect,sentiment", "Taste,positive", "Value,negative"),
        ("text,category,polarity", "food,positive", "price,negative"),
    ],
)
def test_categories_without_targets(header, first, second):
    corpus = table(header, f"Delicious!,{first}", f"Far too dear.,{second}")
    assert [(opinion.category, opinion.aspect) for opinion in corpus.opinions()] == [
        (row.split(",")[0].upper(), None) for row in (first, second)
    ]


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("review,category,stars", "Kitchen,5", "Garden,1"),
        ("review,category,sentiment", "Kitchen,positive", "Food,negative"),
        ("review,category,sentiment", "Drinks,positive", "Food,negative"),
        ("review,label,stars", "positive,5", "negative,1"),
        ("review,target,stars", "1,5", "0,1"),
        ("review,target,category", "positive,Kitchen", "negative,Garden"),
    ],
)
def test_an_export_with_a_category_or_a_sentiment_is_not_labelled(header, first, second):
    corpus = table(header, f"A good kettle.,{first}", f"It broke at once.,{second}")
    assert [passage.opinions for passage in corpus.passages()] == [None, None]
    assert list(corpus.fields) == header.split(",")[1:]


@pytest.mark.parametrize("codes", [("1", "0", "-1"), ("2", "1", "0.0")])
def test_numeric_sentiments(codes):
    corpus = table("text,target,polarity", *(f"The soup.,soup,{code}" for code in codes))
    assert [opinion.sentiment for opinion in corpus.opinions()] == [
        "positive",
        "neutral",
        "negative",
    ]


@pytest.mark.parametrize(
    ("labels", "message"),
    [(("0", "1"), "more than one way"), (("positive", "yum"), 'data row 2: "yum" is not a')],
)
def test_unclear_sentiments_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        table("text,target,polarity", *(f"The soup.,soup,{label}" for label in labels))


@pytest.mark.parametrize(("truth", "expected"), [("negative", "negative"), ("", None)])
def test_our_own_export_never_passes_its_predictions_off_as_truth(truth, expected):
    corpus = table(
        "review_id,sentence,aspect,aspect_start,aspect_end,category,opinion,opinion_start,"
        "opinion_end,sentiment,p_positive,p_neutral,p_negative,entropy,true_sentiment,text_column",
        f"7,'- bad soup,soup,6,10,FOOD#QUALITY,bad,2,5,positive,0.8,0.1,0.1,0.6,{truth},review",
    )
    (passage,) = corpus.passages()
    assert (corpus.reviews[0].id, passage.text) == ("7", "- bad soup")
    assert passage.opinions == (Opinion("FOOD#QUALITY", Span(6, 10), Span(2, 5), expected),)
    assert len(corpus.warnings) == (expected is None)
