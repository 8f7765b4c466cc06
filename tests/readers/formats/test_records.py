import json

import pandas as pd
import pytest

from absq_core.errors import InputError
from absq_core.readers import read

GOOD, BAD = "The soup was lovely.", "Our waiter was rude."
THANKS = "Thank you so much for your kind words, and we hope to welcome you back very soon."
ROWS = [(GOOD, 5, "2024-03-14T09:30:00Z"), (BAD, 1, "2024-03-15T09:30:00Z")]
PLAIN = [{"text": text, "stars": stars, "date": date} for text, stars, date in ROWS]

DOCUMENTS = {
    "list": PLAIN,
    "envelope": {"message": "All is well.", "data": {"total": 2, "items": PLAIN}},
    "pages": [PLAIN[:1], PLAIN[1:]],
    "by place": {"Nord": PLAIN[:1], "Harbour": PLAIN[1:]},
    **{
        f"pandas {orient}": json.loads(pd.DataFrame(PLAIN).to_json(orient=orient))
        for orient in ("columns", "index", "split", "table")
    },
    "lists by column": pd.DataFrame(PLAIN).to_dict("list"),
    "takeout": {
        "type": "FeatureCollection",
        "features": [
            {
                "geometry": {"coordinates": [1.5, 2.5], "type": "Point"},
                "properties": {
                    "date": date,
                    "five_star_rating_published": stars,
                    "location": {"name": "Nord", "address": "1 The Quay, by the Old Bridge"},
                    "review_text_published": text,
                    "questions": [{"question": "Food", "rating": 4}],
                },
            }
            for text, stars, date in ROWS
        ],
    },
    "business profile": {
        "reviews": [
            {
                "reviewer": {"displayName": "Ann"},
                "starRating": {5: "FIVE", 1: "ONE"}[stars],
                "comment": text,
                "updateTime": "2025-01-01T00:00:00Z",
                "createTime": date,
                "reviewReply": {"comment": THANKS, "updateTime": "2025-01-01T00:00:00Z"},
            }
            for text, stars, date in ROWS
        ]
    },
    "places": {
        "editorialSummary": {"text": THANKS},
        "rating": 4.3,
        "reviews": [
            {
                "relativePublishTimeDescription": "a month ago",
                "rating": stars,
                "text": {"text": text, "languageCode": "en"},
                "originalText": {"text": text, "languageCode": "en"},
                "publishTime": date,
            }
            for text, stars, date in ROWS
        ],
    },
    "apify": [
        {
            "title": "Nord",
            "totalScore": 4.3,
            "scrapedAt": "2025-01-01T00:00:00Z",
            "text": text,
            "textTranslated": None,
            "publishAt": "a month ago",
            "publishedAtDate": date,
            "stars": stars,
            "rating": None,
            "responseFromOwnerText": THANKS,
            "reviewDetailedRating": {"Food": 3},
            "aspects": [{"aspect": "Food", "rating": 3}, {"aspect": "Service", "rating": 3}],
            "comments": [{"text": THANKS}],
        }
        for text, stars, date in ROWS
    ],
    "outscraper": [
        {
            "name": place,
            "rating": 4.3,
            "description": THANKS,
            "reviews_data": [{"review_text": text, "review_rating": stars, "review_date": date}],
        }
        for place, (text, stars, date) in zip(["Nord", "Harbour"], ROWS, strict=True)
    ],
    "amazon": [
        {"overall": stars, "reviewText": text, "summary": THANKS, "unixReviewTime": time}
        for (text, stars, _), time in zip(ROWS, [1710408600, 1710495000], strict=True)
    ],
}


@pytest.mark.parametrize("layout", DOCUMENTS)
def test_reviews_are_found_wherever_they_are_nested(layout):
    corpus = read(json.dumps(DOCUMENTS[layout], indent=1).encode(), name="export.json")
    assert [review.text for review in corpus.reviews] == [GOOD, BAD]
    assert corpus.ratings.tolist() == [5, 1]
    assert corpus.dates.tolist() == [pd.Timestamp(f"2024-03-{day} 09:30") for day in (14, 15)]
    assert not corpus.has_opinions


def test_the_enclosing_place_is_a_group():
    corpus = read(json.dumps(DOCUMENTS["outscraper"]).encode())
    assert corpus.fields[corpus.columns.groups[0]].tolist() == ["Nord", "Harbour"]


@pytest.mark.parametrize("document", [[GOOD, BAD], {"reviews": [GOOD, BAD]}])
def test_bare_strings(document):
    assert [review.text for review in read(json.dumps(document).encode()).reviews] == [GOOD, BAD]


def test_values_stay_as_written_and_empty_records_are_counted():
    content = (
        b'{"id": 12345678901234567890, "text": "null"}\n\n'
        b'{"id": 2, "text": null}\n{"id": "007", "text": "Good \\ud83d"}\n'
    )
    corpus = read(content)
    assert [(review.id, review.text) for review in corpus.reviews] == [
        ("12345678901234567890", "null"),
        ("007", "Good \ufffd"),
    ]
    assert corpus.skipped == {"no text": 1}


def test_nested_opinions():
    soup = {"target": "soup", "category": "food#quality", "polarity": "positive"}
    records = [
        {"id": "a", "text": GOOD, "opinions": [soup, {**soup, "target": None}]},
        {"id": "b", "text": "We came at six.", "opinions": []},
    ]
    first, second = read(json.dumps(records).encode()).reviews
    assert [opinion.aspect for opinion in first.passages[0].opinions] == [(4, 8), None]
    assert (second.id, second.passages[0].opinions) == ("b", ())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "Good."}\n{"text": "Ba', "line 2, column 10 is not valid JSON"),
        ("[]", "has no records"),
        ('{"status": 403, "retry": true}', "holds review text"),
        ("[" * 60 + "]" * 60, "nested more than 50"),
        ("[" * 100_000, "nested more than 50"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=message):
        read(content.encode(), name="a.json")
